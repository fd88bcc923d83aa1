//! Reads a condition: who it is about, and what is said of them. A pronoun in it is taken for
//! whoever that could be said of.

use super::amounts::turn_number;
use super::mention::Mention;
use super::party::{Role, can_be, likelier_role, party};
use super::reader::{Party, Reader, Spot, Thing};
use super::sense::{Action, Link, Sense, SignWord};
use super::signs::{Sign, sign};
use super::spots::Wanted;
use super::things::{plain_place, plain_thing};
use crate::error::Mistake;
use crate::scenario::Kind;

const MAX_TESTS: usize = 8;

#[derive(Debug, Clone, Default)]
pub struct Condition<'a> {
    /// In tidy words.
    pub words: String,
    /// The turn that it waits for, if that is all.
    pub turn: Option<i64>,
    /// The writer's own troops, if it starts by naming some. They may be the ones who are ordered.
    pub own_troops: Option<Party<'a>>,
    /// Whether it can be judged only if those are the ones.
    pub is_of_ordered: bool,
    /// Present if it only says that the troops who are ordered get to somewhere, or over something.
    pub own_progress: Option<Sign>,
}

impl Condition<'_> {
    pub fn of(words: String) -> Self {
        Self {
            words,
            ..Self::default()
        }
    }

    pub fn of_turn(turn: i64) -> Self {
        Self {
            turn: Some(turn),
            ..Self::of(format!("turn {turn}"))
        }
    }
}

/// Who a test is about.
#[derive(Clone)]
enum Watched<'a> {
    /// "They" or "it", or nobody is named.
    Unsaid,
    /// "We".
    Ordered,
    Enemy(Party<'a>),
    Friend(Party<'a>),
}

/// Tests, joined by "and" and "or".
pub fn condition<'a>(reader: &mut Reader<'a>) -> Option<Condition<'a>> {
    let mut watched = Watched::Unsaid;
    let mut whole = reader.attempt(|reader| test(reader, &mut watched))?;
    for _ in 1..MAX_TESTS {
        let joiner = if reader.sees(Sense::Or) { "or" } else { "and" };
        let next = reader.attempt(|reader| {
            reader
                .eat_any(&[Sense::Or, Sense::Link(Link::And)])
                .then_some(())?;
            reader.take(|word| word.opener());
            if joiner == "and" && starts_order(reader) {
                return None;
            }
            test(reader, &mut watched)
        });
        let Some(next) = next else { break };
        whole.words += &format!(" {joiner} {}", next.words);
        whole.is_of_ordered |= next.is_of_ordered;
        whole.turn = None;
        whole.own_progress = None;
    }
    Some(whole)
}

/// Whether what follows an "and" is something to do, and not more of the condition.
fn starts_order(reader: &Reader) -> bool {
    let roster = reader.roster;
    let mut words = reader.remaining().iter().skip_while(|word| {
        let is_own = word
            .troops
            .as_ref()
            .is_some_and(|troops| likelier_role(troops, Role::Friend, roster) == Role::Friend);
        word.is(Sense::Article) || is_own
    });
    words.next().is_none_or(|word| {
        let is_plain_verb = word.is_verb() && !word.is_any(&[Sense::Past, Sense::Ongoing]);
        is_plain_verb
            || word
                .preposition()
                .is_some_and(|_| !word.is(Sense::Sign(SignWord::Within)))
    })
}

/// What is said of the troops in "any horse that come within 12", who have been read.
pub fn said_of<'a>(reader: &mut Reader<'a>, enemy: Party<'a>) -> Option<Condition<'a>> {
    reader.attempt(|reader| {
        let sign = sign(reader, true)?;
        Some(Condition {
            own_progress: Some(sign.clone()),
            ..Condition::of(format!("{} {}", enemy.words, sign_words(&sign)?))
        })
    })
}

/// With nobody named, it is about whoever the test before it was.
fn test<'a>(reader: &mut Reader<'a>, watched: &mut Watched<'a>) -> Option<Condition<'a>> {
    reader.skip(&[Sense::Filler]);
    let of_time = reader.attempt(|reader| {
        reader.skip(&[Sense::It, Sense::Copula]);
        turn_number(reader)
    });
    if let Some(turn) = of_time {
        return Some(Condition::of_turn(turn));
    }
    if let Some(words) = reader.attempt(objective_test) {
        return Some(Condition::of(words));
    }
    if reader.peek(1).is_some_and(|word| word.is(Sense::Copula)) {
        reader.eat(Sense::There).then(|| reader.eat(Sense::Copula));
    }
    let mut is_denied = reader.eat(Sense::Not);
    let start = reader.at;
    if reader.eat(Sense::Nobody) {
        is_denied = true;
        *watched = Watched::Enemy(party(reader, &Mention::enemy(), Role::Enemy, &(0..0))?);
    } else if let Some(named) = reader.attempt(who) {
        *watched = named;
    }
    reader.skip(&[Sense::Copula, Sense::Modal]);
    if reader.peek(1).is_some_and(|word| word.is(Sense::Not)) {
        reader.eat(Sense::Sign(SignWord::Loses));
    }
    is_denied ^= reader.eat(Sense::Not);
    let may_be_enemy = matches!(watched, Watched::Unsaid)
        && reader.at > start
        && reader
            .peek(0)
            .is_some_and(|word| !word.is(Sense::Past) && !word.is(Sense::InFlank));
    let sign = sign(reader, may_be_enemy || matches!(watched, Watched::Enemy(_)))?;
    let is_only_of_enemy = matches!(&sign, Sign::OfEnemy(words) if !words.starts_with("charging"));
    if matches!(watched, Watched::Friend(_))
        && is_only_of_enemy
        && reader.words[..reader.at]
            .last()
            .is_some_and(|word| word.is(Sense::Sign(SignWord::Adjacent)))
    {
        return None;
    }
    let span = reader.span_from(start);
    let mut condition = match settled(reader, watched, &sign) {
        Watched::Enemy(troops) => {
            Condition::of(format!("{} {}", troops.words, denied(&sign, is_denied)?))
        }
        Watched::Friend(troops) => test_of_friends(troops, &sign, is_denied)?,
        Watched::Ordered | Watched::Unsaid => test_of_ordered(reader, &sign, is_denied)?,
    };
    let is_unclear = matches!((&*watched, &sign), (Watched::Unsaid, Sign::Losses(_)))
        && reader.words[start].is_any(&[Sense::It, Sense::They])
        && reader
            .context
            .things
            .iter()
            .any(|thing| matches!(thing, Thing::Troops(_)));
    if is_unclear {
        let remedy = "Name the unit, or write \"we lose\" for the one that is ordered.";
        let mistake = Mistake::new(span, "it is not clear whose losses these are", remedy);
        if reader.choose_from(mistake, vec![true, false])
            && let Watched::Enemy(troops) | Watched::Friend(troops) =
                settled(reader, watched, &Sign::Arrival(None))
        {
            condition = Condition::of(format!("{} {}", troops.words, denied(&sign, is_denied)?));
        }
    }
    condition.words = condition.words.trim().to_owned();
    Some(condition)
}

fn who<'a>(reader: &mut Reader<'a>) -> Option<Watched<'a>> {
    if reader.eat(Sense::We) {
        return Some(Watched::Ordered);
    }
    let is_contraction = reader.sees(Sense::Copula) && !reader.peek(1)?.is_thing();
    let is_article =
        reader.sees(Sense::Article) && reader.peek(1).is_some_and(|next| next.troops.is_some());
    if !is_article && reader.eat_any(&[Sense::It, Sense::They]) || is_contraction {
        return Some(Watched::Unsaid);
    }
    let start = reader.at;
    let Thing::Troops(mention) = plain_thing(reader, Wanted::Enemy)? else {
        return None;
    };
    let span = reader.span_from(start);
    let roster = reader.roster;
    let is_own_id = mention.owner.is_none()
        && !mention.says_theirs
        && !mention.has_nation
        && mention
            .candidates
            .iter()
            .any(|candidate| candidate.is_exact)
        && party(reader, &mention, Role::Enemy, &span).is_some_and(|enemy| enemy.units.is_empty());
    // "Until the infantry come up" is of one's own.
    let comes_up = !mention.is_named
        && reader
            .remaining()
            .iter()
            .take(2)
            .any(|word| word.is(Sense::Sign(SignWord::Arrives)));
    let usual = if (is_own_id || comes_up) && can_be(&mention, Role::Friend, roster) {
        Role::Friend
    } else {
        Role::Enemy
    };
    let role = likelier_role(&mention, usual, roster);
    let troops = party(reader, &mention, role, &span)?;
    Some(if role == Role::Enemy {
        Watched::Enemy(troops)
    } else {
        Watched::Friend(troops)
    })
}

/// Who a pronoun stands for, given what is said of them.
fn settled<'a>(reader: &mut Reader<'a>, watched: &Watched<'a>, sign: &Sign) -> Watched<'a> {
    if !matches!(watched, Watched::Unsaid) || matches!(sign, Sign::OfOrdered(_) | Sign::Losses(_)) {
        return watched.clone();
    }
    let roster = reader.roster;
    let is_yet_to_come = reader
        .context
        .subject
        .as_ref()
        .is_some_and(|troops| troops.units.iter().all(|unit| !unit.is_on_table));
    if is_yet_to_come
        && matches!(sign, Sign::Arrival(None) | Sign::OfAnyone(_))
        && reader.previous().is_some_and(|word| {
            word.is_any(&[
                Sense::Sign(SignWord::Arrives),
                Sense::Sign(SignWord::Appears),
                Sense::There,
            ])
        })
    {
        return Watched::Ordered;
    }
    let mut mentions = reader
        .context
        .things
        .iter()
        .rev()
        .filter_map(|thing| match thing {
            Thing::Troops(troops) => Some(troops.clone()),
            Thing::Place(_) => None,
        });
    let is_enemy = |troops: &Mention| likelier_role(troops, Role::Enemy, roster) == Role::Enemy;
    let mention = match sign {
        Sign::OfAnyone(words) if words == "is sighted" => {
            Some(mentions.find(is_enemy).unwrap_or_else(Mention::enemy))
        }
        // "Follow the vanguard, but stop when they reach the stream" could be of either.
        Sign::Arrival(Some(_)) | Sign::Crossing(_) => mentions.next().filter(is_enemy),
        Sign::OfEnemy(_) => Some(mentions.find(is_enemy).unwrap_or_else(Mention::enemy)),
        _ => mentions.next(),
    };
    let Some(mention) = mention else {
        return Watched::Ordered;
    };
    let role = likelier_role(&mention, Role::Enemy, roster);
    match party(reader, &mention, role, &reader.span_from(reader.at - 1)) {
        Some(troops) if role == Role::Enemy => Watched::Enemy(troops),
        Some(troops) => Watched::Friend(troops),
        None => Watched::Ordered,
    }
}

/// The words that follow the name of the troops, unless it cannot be said of others.
fn sign_words(sign: &Sign) -> Option<String> {
    Some(match sign {
        Sign::OfOrdered(_) => return None,
        Sign::OfEnemy(words) | Sign::OfAnyone(words) => words.clone(),
        Sign::Losses(words) => format!("has lost {words}"),
        Sign::Arrival(Some(place)) => format!("is at {}", place.words),
        Sign::Arrival(None) => "arrives".to_owned(),
        Sign::Crossing(line) => format!("crosses {}", line.words),
    })
}

fn denied(sign: &Sign, is_denied: bool) -> Option<String> {
    let words = sign_words(sign)?;
    if !is_denied {
        return Some(words);
    }
    let after_verb = ["is ", "has "]
        .iter()
        .find_map(|verb| words.strip_prefix(verb));
    Some(format!("is not {}", after_verb.unwrap_or(&words)))
}

fn test_of_friends<'a>(troops: Party<'a>, sign: &Sign, is_denied: bool) -> Option<Condition<'a>> {
    let mut condition = match sign {
        Sign::OfOrdered(words) if !is_denied => Condition {
            is_of_ordered: true,
            ..Condition::of(words.clone())
        },
        _ => {
            let said = denied(sign, is_denied)?;
            let words = match troops.words.strip_prefix("all ") {
                Some(kind) => format!("our {kind} {said}"),
                None if troops.is_group => format!("{} {said}", troops.words),
                None => {
                    let each: Vec<String> = troops
                        .units
                        .iter()
                        .map(|unit| format!("{} {said}", unit.id))
                        .collect();
                    each.join(" and ")
                }
            };
            Condition::of(words)
        }
    };
    if matches!(sign, Sign::Arrival(_) | Sign::Crossing(_)) && !is_denied {
        condition.own_progress = Some(sign.clone());
    }
    condition.own_troops = Some(troops);
    Some(condition)
}

fn test_of_ordered<'a>(reader: &Reader<'a>, sign: &Sign, is_denied: bool) -> Option<Condition<'a>> {
    match sign {
        Sign::OfOrdered(_) | Sign::Losses(_) if is_denied => None,
        Sign::OfOrdered(words) => Some(Condition::of(words.clone())),
        Sign::Losses(words) => Some(Condition::of(format!("we lose {words}"))),
        // "When we are within 12" is of the enemy.
        Sign::OfEnemy(_) => Some(Condition::of(format!("enemy {}", denied(sign, is_denied)?))),
        _ => test_of_friends(reader.context.subject.clone()?, sign, is_denied),
    }
}

/// "The ford is taken", "we lose the village", "Roncourt has fallen".
fn objective_test(reader: &mut Reader) -> Option<String> {
    let takes = [Sense::Verb(Action::Take), Sense::Verb(Action::Hold)];
    if reader.eat(Sense::We) {
        let is_lost = reader
            .typed(&reader.span_from(reader.at))
            .to_lowercase()
            .starts_with("los");
        reader
            .eat_any(&[takes[0], takes[1], Sense::Sign(SignWord::Loses)])
            .then_some(())?;
        let place = plain_place(reader)?;
        return Some(format!(
            "{} is {}",
            place.words,
            if is_lost { "lost" } else { "taken" }
        ));
    }
    let place = plain_place(reader)?;
    while reader.peek(1).is_some_and(|next| next.link().is_none()) && !says_fate(reader) {
        reader
            .eat_any(&[
                Sense::Copula,
                Sense::Remark,
                Sense::Sign(SignWord::Loses),
                Sense::Filler,
            ])
            .then_some(())?;
    }
    let not = if reader.eat(Sense::Not) { "not " } else { "" };
    let is_lost = if reader.eat(Sense::Sign(SignWord::Lost)) {
        true
    } else if reader.eat_any(&[Sense::Sign(SignWord::Taken), Sense::Sign(SignWord::Falls)]) {
        // Whoever is there now can only lose it.
        is_garrisoned(reader, &place)
            && !reader
                .typed(&reader.previous()?.span)
                .eq_ignore_ascii_case("ours")
    } else {
        return None;
    };
    Some(format!(
        "{} is {not}{}",
        place.words,
        if is_lost { "lost" } else { "taken" }
    ))
}

fn says_fate(reader: &Reader) -> bool {
    let fates = [SignWord::Lost, SignWord::Taken, SignWord::Falls].map(Sense::Sign);
    reader
        .peek(0)
        .is_some_and(|word| word.is_any(&fates) || word.is(Sense::Not))
}

/// Whether the troops nearest to the place are the writer's side's, and are in it.
fn is_garrisoned(reader: &Reader, place: &Spot) -> bool {
    let roster = reader.roster;
    let troops = roster
        .units
        .iter()
        .filter(|unit| unit.is_on_table && unit.kind != Kind::Leader);
    let nearest = troops.min_by_key(|unit| place.distance_to(unit.pose.at, roster));
    nearest.is_some_and(|unit| !unit.is_enemy() && place.distance_to(unit.pose.at, roster) == 0)
}
