//! Finds units and places by their ids, their names, or any part of a name that fits just one.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use super::syntax::Place;
use super::vocabulary::Ammunition;
use crate::error::likeliest;
use crate::id::UnitId;
use crate::scenario::{Field, Kind};
use crate::text::lexer::{self, Lexeme, Token};

/// Words that may stand inside a name but cannot start or end a mention of it.
const SMALL_WORDS: [&str; 16] =
    ["the", "of", "and", "to", "on", "in", "at", "a", "de", "du", "la", "le", "les", "von", "der", "if"];

/// What a unit is to the commander who is writing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Allegiance {
    Mine,
    /// On the same side, under another commander.
    Allied,
    Enemy,
}

#[derive(Debug, Clone)]
pub struct Listed {
    pub id: UnitId,
    pub name: String,
    pub kind: Kind,
    pub standing: Allegiance,
    pub in_play: bool,
}

/// Everything that one commander can name.
pub struct Roster {
    pub(super) units: Vec<Listed>,
    pub(super) field: Arc<Field>,
    pub(super) places: Vec<(String, Place)>,
    /// What the enemy is called: the side's id and name.
    pub(super) enemy_words: Vec<String>,
    pub(super) ammunition: &'static [Ammunition],
    pub(super) unit_names: Names,
    /// Every word in the ids and names of the writer's own units. It is worked out when a mail first needs it.
    own_words: OnceLock<BTreeSet<String>>,
    pub(super) place_names: Names,
}

impl Roster {
    pub fn new(units: Vec<Listed>, field: Arc<Field>, enemy: [&str; 2], ammunition: &'static [Ammunition]) -> Self {
        let features = field.terrain.iter().enumerate();
        let mut places: Vec<_> =
            features.filter_map(|(n, feature)| Some((feature.name.clone()?, Place::Feature(n)))).collect();
        let mut spellings: Vec<String> = places.iter().map(|(name, _)| lexer::spelling(name)).collect();
        for (n, objective) in field.objectives.iter().enumerate() {
            let spelling = lexer::spelling(&objective.name);
            if !spellings.contains(&spelling) {
                spellings.push(spelling);
                places.push((objective.name.clone(), Place::Objective(n)));
            }
        }
        Self {
            unit_names: Names::new(units.iter().map(|unit| (Some(unit.id), unit.name.as_str()))),
            place_names: Names::new(places.iter().map(|(name, _)| (None, name.as_str()))),
            own_words: OnceLock::new(),
            enemy_words: enemy.map(lexer::spelling).into(),
            ammunition,
            units,
            field,
            places,
        }
    }

    /// Whether `word` is a slip for a word in the name of one of the writer's units, or short for one: "fusilers", "grens".
    pub(super) fn is_nearly_own(&self, word: &str) -> bool {
        let stem = word.strip_suffix('s').unwrap_or(word);
        let is_short_for = |name: &str| {
            let mut letters = name.chars();
            let has_no_vowels = stem.len() > 3 && !stem.contains(['a', 'e', 'i', 'o', 'u']);
            name.starts_with(stem)
                || (name.len() > 4 && stem.starts_with(name))
                || (has_no_vowels && stem.chars().all(|letter| letters.any(|next| next == letter)))
        };
        let is_slip_for = |name: &str| name.len() > 3 && strsim::osa_distance(stem, name) <= name.len() / 4;
        let is_near = |name: &String| name.get(..1) == stem.get(..1) && (is_short_for(name) || is_slip_for(name));
        (3..30).contains(&stem.len()) && self.own_words().iter().any(is_near)
    }

    fn own_words(&self) -> &BTreeSet<String> {
        self.own_words.get_or_init(|| {
            let own = self.units.iter().filter(|unit| unit.standing == Allegiance::Mine);
            let tokens = own.flat_map(|unit| lexer::tokens(&format!("{} {}", unit.id, unit.name)));
            tokens.filter_map(|token| token.spelling()).collect()
        })
    }

    /// The id or place name that `word` is most likely a slip for, among the units that pass `test`.
    pub(super) fn likeliest(&self, word: &str, test: impl Fn(&Listed) -> bool, with_places: bool) -> Option<String> {
        let units = self.units.iter().filter(|unit| unit.in_play && test(unit));
        let places = self.places.iter().filter(|_| with_places).map(|(name, _)| (name.as_str(), name.as_str()));
        let named =
            units.flat_map(|unit| [unit.id.as_str(), &unit.name].map(|name| (name, unit.id.as_str()))).chain(places);
        let words: Vec<(&str, &str)> = named
            .flat_map(|(name, meant)| name.split([' ', ',', '-']).chain([name]).map(move |part| (part, meant)))
            .filter(|(part, meant)| part == meant || part.len() > 3)
            .collect();
        let near = likeliest(word, words.iter().map(|(part, _)| *part))?;
        words.iter().find(|(part, _)| *part == near).map(|(_, meant)| (*meant).to_owned())
    }
}

/// How well some tokens name something: by how many they are, and then by how exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    pub tokens: usize,
    pub exactness: Exactness,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exactness {
    Part,
    Whole,
    Id,
}

pub struct Names {
    ids: HashMap<String, usize>,
    words: Vec<Vec<String>>,
    /// For each word, the names that have it. The first word of each id is here too.
    having: HashMap<String, Vec<usize>>,
}

impl Names {
    fn new<'a>(named: impl Iterator<Item = (Option<UnitId>, &'a str)>) -> Self {
        let mut names = Self { ids: HashMap::new(), words: Vec::new(), having: HashMap::new() };
        for (number, (id, name)) in named.enumerate() {
            if let Some(id) = id.map(|id| lexer::spelling(id.as_str())) {
                names.having.entry(id.split(' ').next().unwrap_or_default().to_owned()).or_default();
                names.ids.insert(id, number);
            }
            let words: Vec<String> = lexer::tokens(name).iter().filter_map(Token::spelling).collect();
            for word in &words {
                let having = names.having.entry(word.clone()).or_default();
                if having.last() != Some(&number) {
                    having.push(number);
                }
            }
            names.words.push(words);
        }
        names
    }

    /// The best fit for the start of `tokens` among the names that pass `test`, and every name that fits so well.
    pub fn find(&self, tokens: &[Token], test: impl Fn(usize) -> bool) -> Option<(Fit, Vec<usize>)> {
        let having = self.having.get(&tokens.first()?.spelling()?)?.iter();
        let is_in_name = |token: &&Token| !matches!(token.lexeme, Lexeme::Mark(mark) if !",/&".contains(mark));
        let typed: Vec<Option<String>> = tokens.iter().take(16).take_while(is_in_name).map(Token::spelling).collect();
        let mut fits: Vec<(Fit, usize)> =
            having.filter(|&&n| test(n)).filter_map(|&n| Some((fit(tokens, &typed, &self.words[n])?, n))).collect();
        let mut id = String::new();
        for (length, word) in typed.iter().map_while(Option::as_ref).take(6).enumerate() {
            id += word;
            let named = self.ids.get(&id).filter(|&&n| test(n));
            fits.extend(named.map(|&n| (Fit { tokens: length + 1, exactness: Exactness::Id }, n)));
            id.push(' ');
        }
        let best = fits.iter().map(|(fit, _)| *fit).max()?;
        Some((best, fits.into_iter().filter(|(fit, _)| *fit == best).map(|(_, n)| n).collect()))
    }
}

/// How far `tokens` go on giving words of `name`, in the name's order.
fn fit(tokens: &[Token], typed: &[Option<String>], name: &[String]) -> Option<Fit> {
    let is_small = |word: &str| SMALL_WORDS.contains(&word);
    let (mut rest, mut matched, mut best) = (name.iter(), 0, None);
    for (index, (token, word)) in tokens.iter().zip(typed).enumerate() {
        let Some(word) = word else {
            if matches!(token.lexeme, Lexeme::Mark(',' | '/' | '&')) { continue } else { break }
        };
        if (index == 0 && is_small(word) && name[0] != *word) || !rest.any(|part| part == word) {
            break;
        }
        if !is_small(word) {
            matched += 1;
            let is_whole = matched == name.iter().filter(|part| !is_small(part)).count();
            // A bare number is a distance, though "the 39th" is a name.
            if index > 0 || !matches!(token.lexeme, Lexeme::Number(_)) {
                best = Some(Fit {
                    tokens: index + 1,
                    exactness: if is_whole { Exactness::Whole } else { Exactness::Part },
                });
            }
        }
    }
    best
}
