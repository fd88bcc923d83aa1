//! Finds a mention of troops, however loose: "the 39th", "Byron's men", "both French batteries".
//!
//! Each word of a mention says something of whoever is meant, in any order, and the mention runs on
//! for as long as anyone fits all that has been said. Which side is meant is settled later, in `party`.

use super::directory::{Name, SMALL_WORDS, Spellings};
use super::line::{TokenLine, aliases_in};
use super::mention::{Candidate, Mention, Owner, Scope, Who};
use super::sense::Sense;
use crate::orders::roster::{Roster, RosterUnit};
use crate::scenario::Kind;
use crate::text::lexer::Lexeme;

const MAX_TOKENS: usize = 14;
const ROMAN_NUMERALS: [&str; 4] = ["i", "ii", "iii", "iv"];

/// What one word or phrase says of the troops who are meant.
#[derive(Default)]
struct Clue {
    length: usize,
    spellings: Spellings,
    senses: Vec<Sense>,
    /// Whether it is a title that stands for its bearer, as "the Prince" does.
    is_rank_of_one: bool,
    is_both: bool,
}

impl Clue {
    fn has(&self, sense: Sense) -> bool {
        self.senses.contains(&sense)
    }

    fn kind(&self) -> Option<Kind> {
        self.senses.iter().find_map(|sense| match sense {
            Sense::Kind(kind) => Some(*kind),
            _ => None,
        })
    }

    fn is_verb(&self) -> bool {
        self.senses
            .iter()
            .any(|sense| matches!(sense, Sense::Verb(_)))
    }

    /// Whether it says who is meant only by being in their name.
    fn is_only_name(&self) -> bool {
        self.kind().is_none() && !self.senses.iter().any(|sense| is_general(*sense))
    }

    /// Whether it is a word of the vocabulary that could not be a noun for troops.
    fn is_common(&self) -> bool {
        let is_small = |sense: &Sense| {
            matches!(
                sense,
                Sense::Way(_)
                    | Sense::Formation(_)
                    | Sense::Filler
                    | Sense::Preposition(_)
                    | Sense::Compass(_)
            )
        };
        self.senses.iter().any(is_small) && !self.senses.contains(&Sense::Leading)
    }

    /// Whether a mention can end with it.
    fn can_end(&self) -> bool {
        let ending = [
            Sense::Troops,
            Sense::Nation,
            Sense::Enemy,
            Sense::Any,
            Sense::Nearest,
            Sense::Army,
            Sense::Rest,
        ];
        let is_name =
            !self.spellings.words.is_empty() && (!self.has(Sense::Title) || self.is_rank_of_one);
        is_name || self.kind().is_some() || ending.iter().any(|sense| self.has(*sense))
    }
}

/// Whether it can be said of troops of any name and kind.
fn is_general(sense: Sense) -> bool {
    matches!(
        sense,
        Sense::Troops
            | Sense::Title
            | Sense::Nation
            | Sense::Ours
            | Sense::Theirs
            | Sense::Enemy
            | Sense::Any
            | Sense::Nearest
            | Sense::All
            | Sense::Army
            | Sense::Rest
    )
}

/// The troops that are mentioned from that token on, and how many tokens that takes.
pub fn mention_at(line: &TokenLine, start: usize, roster: &Roster) -> Option<(usize, Mention)> {
    if let Some(found) = part_of_army(line, start, roster) {
        return Some(found);
    }
    let (length, mut clues, mut fitting) = gather(line, start, roster);
    if clues.is_empty() {
        return None;
    }
    // In "the 1st and 2nd battalions", the last word is said of both.
    if clues.len() == 1 && is_numeral(line, start) && joins_numeral(line, start + length) {
        let (_, later, _) = gather(line, start + length + 1, roster);
        for clue in later.into_iter().skip(1) {
            if let Some(narrower) = narrowed(&fitting, &clue, roster) {
                fitting = narrower;
                clues.push(clue);
            }
        }
    }
    let mention = mention_of(&clues, &fitting, roster);
    // "Their left" is not the group whose id is "left-horse".
    let mut names = clues.iter().filter(|clue| clue.is_only_name());
    let is_chance = mention.is_named
        && names.clone().count() > 0
        && names.all(Clue::is_common)
        && mention
            .candidates
            .iter()
            .all(|candidate| !candidate.is_exact && candidate.hits < 2);
    (!is_chance).then_some((length, mention))
}

/// "The left wing", "the second line", perhaps with a kind of troops after it.
fn part_of_army(line: &TokenLine, start: usize, roster: &Roster) -> Option<(usize, Mention)> {
    // "Two lines" is not the second.
    let found = roster
        .groups
        .find(&line.tokens[start..])
        .filter(|_| line.whole_number(start).is_none())?;
    let number = found.candidates[0];
    if number < roster.groups.known().len() {
        return None;
    }
    let kind = clue_at(line, start + found.fit.tokens, roster).and_then(|clue| clue.kind());
    let mention = Mention {
        candidates: vec![Candidate {
            who: Who::Group(number),
            hits: found.fit.tokens,
            is_exact: true,
        }],
        is_named: true,
        kind,
        ..Mention::default()
    };
    Some((found.fit.tokens + usize::from(kind.is_some()), mention))
}

/// The number of tokens in the mention, its clues, and the names that fit them all.
fn gather(line: &TokenLine, start: usize, roster: &Roster) -> (usize, Vec<Clue>, Vec<usize>) {
    let mut clues: Vec<Clue> = Vec::new();
    let mut fitting = Vec::new();
    let mut whole = (0, 0, Vec::new());
    let mut at = start;
    while at < line.tokens.len().min(start + MAX_TOKENS) {
        if !clues.is_empty() && is_connector(line, at, &clues) {
            at += 1;
            continue;
        }
        let Some(clue) = clue_at(line, at, roster) else {
            break;
        };
        if clues.is_empty() {
            fitting = (0..roster.directory().troops.names.len()).collect();
        }
        let follows_noun = whole.1 > 0;
        if follows_noun && starts_something_else(line, at, &clue, &fitting, roster) {
            break;
        }
        match narrowed(&fitting, &clue, roster) {
            Some(narrower) => fitting = narrower,
            // There may be no "enemy cavalry" in sight, but the words still mean something.
            None if !clue.is_only_name() && !clues.iter().any(Clue::is_only_name) => {
                fitting.clear()
            }
            None => break,
        }
        at += clue.length;
        let can_end = clue.can_end();
        clues.push(clue);
        if can_end {
            whole = (at - start, clues.len(), fitting.clone());
        }
    }
    clues.truncate(whole.1);
    (whole.0, clues, whole.2)
}

/// "Of", or the stroke of "2/39", or the full stop of "Bav. Jäger".
fn is_connector(line: &TokenLine, at: usize, clues: &[Clue]) -> bool {
    let text = line.texts[at].as_str();
    let is_before_numeral = is_numeral(line, at + 1);
    match text {
        "and" | "a" => line.is(at + 1, "pied") || line.is(at + 1, "cheval"),
        "on" => line.is(at + 1, "horse"),
        "from" => clues.last().is_some_and(|clue| clue.has(Sense::Single)),
        "the" => line.is(at - 1, "of") || clues.iter().all(|clue| !clue.can_end()),
        "/" => is_before_numeral,
        // "1st Battalion, 39th Fusiliers".
        "," => is_before_numeral && clues.last().is_some_and(|clue| clue.has(Sense::Single)),
        "." => clues.last().is_some_and(|clue| {
            is_shortened(line, at - 1, clue) || is_german_ordinal(line, at - 1)
        }),
        _ => SMALL_WORDS.contains(&text),
    }
}

/// "The 5. Bavarians", "2. Bataillon".
fn is_german_ordinal(line: &TokenLine, at: usize) -> bool {
    let is_number = line.whole_number(at).is_some()
        || line.texts[at].chars().all(|letter| "ivx".contains(letter));
    let follows_article = at > 0 && (line.is(at - 1, "the") || line.is(at - 1, "my"));
    let is_before_word = matches!(line.lexeme(at + 2), Some(Lexeme::Word(_)));
    is_number
        && line.is(at + 1, ".")
        && is_before_word
        && (follows_article || at == 0 && line.senses(at + 2).contains(&Sense::Single))
}

fn is_shortened(line: &TokenLine, at: usize, clue: &Clue) -> bool {
    let typed = &line.texts[at];
    let mut words = clue.spellings.words.iter();
    words.any(|word| word.len() > typed.len() && word.starts_with(typed))
}

/// Whether the clue, which follows a whole mention, is a verb or the start of another mention.
fn starts_something_else(
    line: &TokenLine,
    at: usize,
    clue: &Clue,
    fitting: &[usize],
    roster: &Roster,
) -> bool {
    let names = &roster.directory().troops.names;
    let is_in_name = fitting
        .iter()
        .any(|&number| names[number].is_titled(&clue.spellings.words));
    let phrase = line.look_up(at);
    let is_longer_phrase = phrase.length > clue.length && !is_in_name;
    let starts_afresh = [
        Sense::Ours,
        Sense::Theirs,
        Sense::All,
        Sense::Any,
        Sense::Army,
    ]
    .iter()
    .any(|sense| clue.has(*sense));
    let follows_small_word = matches!(line.texts[at - 1].as_str(), "of" | "the")
        || line.is(at, "whole")
        || line.senses(at - 1).iter().any(|sense| {
            matches!(
                sense,
                Sense::Any | Sense::Nearest | Sense::Rest | Sense::All
            )
        });
    is_longer_phrase || (clue.is_verb() && !is_in_name) || (starts_afresh && !follows_small_word)
}

fn is_numeral(line: &TokenLine, at: usize) -> bool {
    matches!(
        line.lexeme(at),
        Some(Lexeme::Ordinal(_) | Lexeme::Number(_))
    )
}

fn joins_numeral(line: &TokenLine, at: usize) -> bool {
    ["and", "&", "+", ","].iter().any(|mark| line.is(at, mark)) && is_numeral(line, at + 1)
}

fn clue_at(line: &TokenLine, at: usize, roster: &Roster) -> Option<Clue> {
    let spelling = line.tokens.get(at)?.spelling()?;
    let directory = &roster.directory().troops;
    if let Some(number) = ROMAN_NUMERALS
        .iter()
        .position(|numeral| *numeral == spelling)
        && line.is(at + 1, "/")
    {
        return Some(name_clue(1, vec![(number + 1).to_string()]));
    }
    let mut clue = Clue {
        length: 1,
        spellings: line.spellings(at, directory),
        senses: line.senses(at),
        is_both: spelling == "both",
        is_rank_of_one: ["prince", "earl"].contains(&spelling.as_str()),
    };
    if clue.is_rank_of_one && !clue.spellings.words.is_empty() && at > 0 && line.is(at - 1, "the") {
        clue.senses.clear();
    }
    let phrase = line.look_up(at);
    let aliases = aliases_in(&phrase.senses, directory);
    if phrase.length > 1 && !aliases.is_empty() && !directory.has(&spelling) {
        return Some(name_clue(phrase.length, aliases));
    }
    let says_who = |sense: &Sense| is_general(*sense) || matches!(sense, Sense::Kind(_));
    if phrase.length > 1 && phrase.senses.iter().any(says_who) {
        clue.length = phrase.length;
        clue.spellings.words.clear();
        clue.senses = phrase.senses;
    }
    if roster.enemy_words.contains(&spelling) {
        clue.senses.push(Sense::Enemy);
    }
    if matches!(line.lexeme(at), Some(Lexeme::Number(_))) {
        if is_number_of_unit(line, at, roster) {
            clue.senses.clear();
        } else if at > 0
            && ["the", "my", "all", "last", "our", "those"].contains(&line.texts[at - 1].as_str())
            && line.texts[at].starts_with(char::is_alphabetic)
        {
            // "The two batteries", "my one dragoon".
            clue.spellings.words.clear();
            clue.senses.push(Sense::Title);
        } else {
            return None;
        }
    }
    if SMALL_WORDS.contains(&spelling.as_str()) {
        return None;
    }
    let is_clue = !clue.spellings.words.is_empty() || clue.senses.iter().any(says_who);
    is_clue.then_some(clue)
}

fn name_clue(length: usize, words: Vec<String>) -> Clue {
    Clue {
        length,
        spellings: Spellings {
            words,
            is_guess: false,
        },
        ..Clue::default()
    }
}

/// A bare number is a distance, but for the likes of "2/39", "fus 2", "1 Foot Guards" and "the 63".
fn is_number_of_unit(line: &TokenLine, at: usize, roster: &Roster) -> bool {
    let follows = |text: &str| at > 0 && line.is(at - 1, text);
    let names = &roster.directory().troops.names;
    let shares_name_with = |other: usize| {
        let (Some(own), Some(other)) = (line.tokens[at].spelling(), line.tokens.get(other)) else {
            return false;
        };
        let pair = [own, other.spelling().unwrap_or_default()];
        names
            .iter()
            .any(|name| name.is_whole_id(|word| pair.contains(word)) && name.has_any(&pair[..1]))
    };
    let is_large = line.whole_number(at).is_some_and(|number| number > 12);
    let opens_line = at == 0 && line.tokens.len() > 1 && !line.is(1, ".");
    line.is(at + 1, "/")
        || follows("/")
        || follows("de")
        || follows("regiment")
        || ((follows("the") || follows("my")) && is_large)
        || opens_line
        || is_german_ordinal(line, at)
        || (at > 0 && shares_name_with(at - 1))
}

/// Those of `fitting` that the clue fits too, unless there are none.
fn narrowed(fitting: &[usize], clue: &Clue, roster: &Roster) -> Option<Vec<usize>> {
    let names = &roster.directory().troops.names;
    let fits = |&number: &usize| {
        let mut units = roster.units_of(who_is(number, roster));
        if names[number].has_any(&clue.spellings.words) {
            true
        } else if clue.has(Sense::Enemy) {
            units.any(RosterUnit::is_enemy)
        } else if clue.has(Sense::Ours) {
            units.any(|unit| !unit.is_enemy())
        } else if let Some(kind) = clue.kind() {
            units.any(|unit| unit.kind == kind)
        } else {
            !clue.is_only_name()
        }
    };
    let narrower: Vec<usize> = fitting.iter().copied().filter(fits).collect();
    (!narrower.is_empty()).then_some(narrower)
}

/// The directory lists the units, and then the groups.
fn who_is(number: usize, roster: &Roster) -> Who {
    match number.checked_sub(roster.units.len()) {
        None => Who::Unit(number),
        Some(group) => Who::Group(group),
    }
}

fn mention_of(clues: &[Clue], fitting: &[usize], roster: &Roster) -> Mention {
    let any_has = |sense: Sense| clues.iter().any(|clue| clue.has(sense));
    let is_said = |word: &String| clues.iter().any(|clue| clue.spellings.words.contains(word));
    // "The Guard infantry" are more than the unit whose id is "guards", and "the Corps guns" may not be "guns".
    let names = &roster.directory().troops.names;
    let says_more_than = |name: &Name| {
        clues
            .iter()
            .filter(|clue| !name.has_any(&clue.spellings.words))
            .any(|clue| {
                let is_collective = clue.kind() == Some(Kind::Infantry) && !clue.has(Sense::Single);
                let is_of_another = fitting.iter().any(|&other| {
                    other < roster.units.len() && names[other].has_any(&clue.spellings.words)
                });
                is_collective || is_of_another
            })
    };
    let mut candidates = Vec::new();
    for &number in fitting {
        let name = &roster.directory().troops.names[number];
        let in_name = clues
            .iter()
            .filter(|clue| name.has_any(&clue.spellings.words));
        let hits = in_name.count();
        if hits > 0 {
            candidates.push(Candidate {
                who: who_is(number, roster),
                hits,
                is_exact: name.is_whole_name(is_said)
                    || (name.is_whole_id(is_said) && !says_more_than(name)),
            });
        }
    }
    // "The horse artillery" are not all the artillery.
    let kinds: Vec<Kind> = clues.iter().filter_map(Clue::kind).collect();
    let has_two_kinds = kinds.iter().any(|kind| *kind != kinds[0]) && !candidates.is_empty();
    let is_named = has_two_kinds || clues.iter().any(Clue::is_only_name);
    let owner = if any_has(Sense::Ours) {
        Some(Owner::Ours)
    } else if !is_named && any_has(Sense::Enemy) {
        Some(Owner::Enemy)
    } else {
        None
    };
    let scope = if any_has(Sense::Rest) {
        Scope::Rest
    } else if any_has(Sense::Any) || any_has(Sense::Nearest) {
        Scope::Any
    } else if any_has(Sense::All) {
        Scope::All
    } else {
        Scope::Usual
    };
    let counted = clues.iter().rfind(|clue| clue.has(Sense::Single));
    Mention {
        candidates,
        is_named,
        kind: kinds.last().copied().filter(|_| !has_two_kinds),
        says_both: clues.iter().any(|clue| clue.is_both),
        says_theirs: any_has(Sense::Theirs),
        owner,
        scope,
        is_single: counted.is_some_and(|clue| !clue.has(Sense::Plural)),
        is_several: counted.is_some_and(|clue| clue.has(Sense::Plural)),
        is_army: any_has(Sense::Army),
        has_nation: any_has(Sense::Nation),
        is_guess: clues
            .iter()
            .any(|clue| clue.spellings.is_guess && clue.is_only_name()),
    }
}
