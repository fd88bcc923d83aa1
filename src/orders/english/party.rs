//! Settles which troops a mention means, once its place in the sentence shows whose they must be.

use std::ops::Range;

use super::mention::{Candidate, Mention, Owner, Scope, Who};
use super::reader::{Party, Reader};
use crate::error::Mistake;
use crate::geometry::{Facing, INCH, Length, Point};
use crate::orders::roster::{Roster, RosterUnit};
use crate::scenario::Kind;
use crate::text::listed;

/// The most troops that are listed for a name which fits several.
const MAX_CHOICES: usize = 6;

/// Whose troops a mention must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// They take the writer's orders.
    Own,
    /// They are on the writer's side.
    Friend,
    Enemy,
}

impl Role {
    fn suits(self, unit: &RosterUnit) -> bool {
        unit.in_play
            && match self {
                Self::Own => unit.is_mine(),
                Self::Friend => !unit.is_enemy(),
                Self::Enemy => unit.is_enemy(),
            }
    }
}

/// Whether the mention can mean troops of that role.
pub fn can_be(mention: &Mention, role: Role, roster: &Roster) -> bool {
    !readings(mention, role, roster).is_empty()
}

/// The role that suits a mention best, where the sentence allows either side. With nothing to choose
/// between them, it is `usual`.
pub fn likelier_role(mention: &Mention, usual: Role, roster: &Roster) -> Role {
    let other = if usual == Role::Enemy {
        Role::Friend
    } else {
        Role::Enemy
    };
    let best = |role| best_candidates(mention, role, roster).first().map(rank);
    let is_other_better = mention.is_named && best(other) > best(usual);
    if can_be(mention, other, roster) && (is_other_better || !can_be(mention, usual, roster)) {
        other
    } else {
        usual
    }
}

/// The troops that are meant, with a doubt if that could be several. `span` is where they are mentioned.
pub fn party<'a>(
    reader: &mut Reader<'a>,
    mention: &Mention,
    role: Role,
    span: &Range<usize>,
) -> Option<Party<'a>> {
    let mut readings = readings(mention, role, reader.roster);
    let typed = reader.typed(span);
    if let Some(from) = reader.context.subject.as_ref().and_then(Party::at)
        && role != Role::Own
    {
        readings.sort_by_key(|party| party.at().map(|at| at.distance(from)));
    }
    readings.truncate(MAX_CHOICES);
    match &readings[..] {
        [] => return None,
        [only] if mention.is_guess => {
            let cause = format!("\"{typed:.40}\" is not a name that you know of");
            reader.doubt(span.clone(), cause, format!("Did you mean {}?", only.words));
        }
        [only]
            if mention.says_both
                && only
                    .units
                    .iter()
                    .filter(|unit| unit.kind != Kind::Leader)
                    .count()
                    > 2 =>
        {
            reader.doubt(
                span.clone(),
                format!("\"{typed:.40}\" fits more than two"),
                "Name them.",
            );
        }
        [_] => {}
        _ => {
            let choices = readings.iter().map(|party| match party.units[..] {
                [unit] => format!("{} ({})", unit.id, unit.name),
                _ => party.words.clone(),
            });
            let remedy = format!("Say which: {}.", listed(choices, "or"));
            let cause = format!("\"{typed:.40}\" fits more than one");
            return Some(reader.choose_from(Mistake::new(span.clone(), cause, remedy), readings));
        }
    }
    readings.pop()
}

/// "The guns on the hill": a mention of just that one of those it fits which is nearest to a point.
pub fn nearest_to(mention: &Mention, role: Role, at: Point, roster: &Roster) -> Option<Mention> {
    let is_meant = |&(number, unit): &(usize, &RosterUnit)| {
        let is_named = |candidate: &Candidate| candidate.who == Who::Unit(number);
        let fits = if mention.is_named {
            best_candidates(mention, role, roster).iter().any(is_named)
        } else {
            unit.is_of_kind(mention.kind)
        };
        fits && role.suits(unit) && unit.is_on_table && unit.kind != Kind::Leader
    };
    let units = roster.units.iter().enumerate().filter(is_meant);
    let (number, _) = units.min_by_key(|(_, unit)| unit.pose.at.distance(at))?;
    Some(mention_of_unit(number))
}

/// "The northern battery", "the leading battalion": of those that a mention fits, the one farthest that way.
pub fn farthest(mention: &Mention, role: Role, way: Facing, roster: &Roster) -> Option<Mention> {
    const FAR_OFF: Length = 100_000 * INCH;
    nearest_to(mention, role, way.step(FAR_OFF), roster)
}

/// `number` is its place in the roster.
pub fn mention_of_unit(number: usize) -> Mention {
    Mention {
        candidates: vec![Candidate {
            who: Who::Unit(number),
            hits: 1,
            is_exact: true,
        }],
        is_named: true,
        ..Mention::default()
    }
}

fn rank(candidate: &Candidate) -> (usize, bool) {
    (candidate.hits, candidate.is_exact)
}

/// The candidates of that role whose names fit best.
fn best_candidates(mention: &Mention, role: Role, roster: &Roster) -> Vec<Candidate> {
    let mut candidates = mention.candidates.clone();
    candidates.retain(|candidate| roster.units_of(candidate.who).any(|unit| role.suits(unit)));
    let most_hits = candidates.iter().map(|candidate| candidate.hits).max();
    candidates.retain(|candidate| Some(candidate.hits) == most_hits);
    // "The Corps artillery" is a unit of the corps.
    let is_unit = |candidate: &Candidate| matches!(candidate.who, Who::Unit(_));
    if mention.kind == Some(Kind::Artillery) && candidates.iter().any(is_unit) {
        candidates.retain(is_unit);
    }
    // "The 39th Fusiliers" is the whole of a group's name, though a battalion's id is "fusiliers".
    let is_whole_name =
        |candidate: &Candidate| !is_unit(candidate) && candidate.is_exact && candidate.hits > 1;
    if candidates.iter().any(is_whole_name) {
        candidates.retain(is_whole_name);
    }
    let means_all = mention.scope == Scope::All || mention.is_several;
    if !means_all && candidates.iter().any(|candidate| candidate.is_exact) {
        candidates.retain(|candidate| candidate.is_exact);
    }
    candidates
}

/// Whoever could be meant, likeliest first.
fn readings<'a>(mention: &Mention, role: Role, roster: &'a Roster) -> Vec<Party<'a>> {
    let wanted_owner = if role == Role::Enemy {
        Owner::Enemy
    } else {
        Owner::Ours
    };
    if mention.owner.is_some_and(|owner| owner != wanted_owner) {
        return Vec::new();
    }
    let candidates = best_candidates(mention, role, roster);
    let is_one_by_name = match candidates[..] {
        [only] => only.is_exact || mention.is_single,
        _ => false,
    };
    let is_by_name = mention.is_named
        || (is_one_by_name && mention.scope == Scope::Usual && !mention.is_several)
        || (mention.kind.is_none()
            && !candidates.is_empty()
            && mention.scope != Scope::Any
            && !mention.is_army
            && !mention.has_nation
            && mention.owner != Some(Owner::Enemy));
    if is_by_name {
        named(mention, &candidates, role, roster)
    } else if role == Role::Enemy {
        enemy_in_general(mention).into_iter().collect()
    } else {
        of_kind(mention, role, roster)
    }
}

fn named<'a>(
    mention: &Mention,
    candidates: &[Candidate],
    role: Role,
    roster: &'a Roster,
) -> Vec<Party<'a>> {
    let mut units = Vec::new();
    let mut groups = Vec::new();
    for candidate in candidates {
        match candidate.who {
            Who::Unit(number) => units.push(&roster.units[number]),
            Who::Group(number) => groups.extend(group_party(number, mention, role, roster)),
        }
    }
    let means_all = mention.scope == Scope::All || mention.is_several;
    // "The 39th" fits both its battalions, and so means the regiment.
    let is_whole_group = |group: &Party| {
        !means_all || units.is_empty() || group.units.len() == units.len() || !mention.is_several
    };
    if groups.len() == 1 && (units.len() != 1 || means_all) && is_whole_group(&groups[0]) {
        return groups;
    }
    if means_all && !units.is_empty() && role != Role::Enemy {
        return vec![party_of(units)];
    }
    if let [unit] = units[..] {
        return vec![party_of(vec![unit])];
    }
    let mut readings: Vec<Party> = units.iter().map(|unit| party_of(vec![unit])).collect();
    if units.len() > 1 && role == Role::Own {
        readings.push(party_of(units));
    }
    readings.extend(groups);
    readings
}

/// "The horse of the right wing" is only some of a group.
fn group_party<'a>(
    number: usize,
    mention: &Mention,
    role: Role,
    roster: &'a Roster,
) -> Option<Party<'a>> {
    let mut units: Vec<&RosterUnit> = roster.units_of(Who::Group(number)).collect();
    units.retain(|unit| role.suits(unit));
    let is_wanted = |unit: &&RosterUnit| unit.is_of_kind(mention.kind) || unit.kind == Kind::Leader;
    if role == Role::Own && !units.iter().all(is_wanted) {
        units.retain(|unit| unit.is_of_kind(mention.kind));
        return (!units.is_empty()).then(|| party_of(units));
    }
    let words = match roster.groups.known().get(number) {
        Some(group) => group.handle().to_owned(),
        None => roster.group(number).name,
    };
    Some(Party {
        words,
        units,
        is_group: true,
    })
}

pub fn party_of(units: Vec<&RosterUnit>) -> Party<'_> {
    let ids: Vec<&str> = units.iter().map(|unit| unit.id.as_str()).collect();
    Party {
        words: ids.join(", "),
        units,
        is_group: false,
    }
}

/// "The enemy", "the French cavalry", "whoever is nearest".
fn enemy_in_general<'a>(mention: &Mention) -> Option<Party<'a>> {
    let says_enemy = mention.owner == Some(Owner::Enemy) || mention.has_nation;
    let words = match mention.kind {
        _ if mention.is_army && mention.scope != Scope::Any && !says_enemy => return None,
        Some(Kind::Leader) => "enemy leaders".to_owned(),
        Some(kind) => format!("enemy {kind}"),
        None if says_enemy || mention.scope == Scope::Any => "enemy".to_owned(),
        None => return None,
    };
    Some(Party {
        words,
        units: Vec::new(),
        is_group: false,
    })
}

/// "The cavalry", "everyone", "the rest of the foot".
fn of_kind<'a>(mention: &Mention, role: Role, roster: &'a Roster) -> Vec<Party<'a>> {
    let is_everyone = mention.is_army || matches!(mention.scope, Scope::All | Scope::Rest);
    if mention.scope == Scope::Any || (mention.kind.is_none() && !is_everyone) {
        return Vec::new();
    }
    let mut units: Vec<&RosterUnit> = roster.units.iter().collect();
    units.retain(|unit| role.suits(unit) && unit.is_of_kind(mention.kind));
    // "Both regiments" are never the whole army.
    if mention.is_several
        && mention.kind.is_none()
        && !mention.is_army
        && mention.scope == Scope::All
    {
        units.retain(|unit| unit.kind == Kind::Infantry);
        return vec![party_of(units)];
    }
    let kind = match mention.kind {
        Some(Kind::Leader) => " leaders".to_owned(),
        Some(kind) => format!(" {kind}"),
        None => String::new(),
    };
    let words = match (mention.scope, &units[..]) {
        (_, []) => return Vec::new(),
        (Scope::Rest, _) => format!("all other{kind}"),
        (_, [unit]) => unit.id.to_string(),
        (Scope::Usual, _) if mention.is_single => {
            return units.into_iter().map(|unit| party_of(vec![unit])).collect();
        }
        _ => format!("all{kind}"),
    };
    vec![Party {
        words,
        units,
        is_group: false,
    }]
}
