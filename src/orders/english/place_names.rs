//! Finds a mention of something on the map: "Grimont wd", "the village of Radway", "the bridge",
//! "G5", "24,18".

use super::directory::SMALL_WORDS;
use super::line::TokenLine;
use super::sense::Sense;
use crate::geometry::{Cell, Point};
use crate::orders::roster::{NamedPlace, Roster};
use crate::orders::syntax::Place;
use crate::scenario::Terrain;
use crate::text::lexer::Lexeme;

const MAX_TOKENS: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PlaceMention {
    /// What fits it equally well. There is at least one.
    pub candidates: Vec<Place>,
    /// Whether a word of it is only rather like a name.
    pub is_guess: bool,
}

impl PlaceMention {
    fn of(place: Place) -> Self {
        Self {
            candidates: vec![place],
            is_guess: false,
        }
    }
}

/// The place that is mentioned from that token on, and how many tokens that takes.
pub fn place_at(line: &TokenLine, at: usize, roster: &Roster) -> Option<(usize, PlaceMention)> {
    if let Some(cell) = cell_at(line, at, roster) {
        return Some((2, PlaceMention::of(Place::Cell(cell))));
    }
    if let Some(point) = point_at(line, at) {
        return Some((3, PlaceMention::of(Place::Point(point))));
    }
    let named = name_at(line, at, roster);
    let by_kind = kind_at(line, at, roster);
    match (named, by_kind) {
        (Some(named), Some(by_kind)) if by_kind.0 >= named.0 => {
            // "The heights" are those of that name, but "the wood" may be any.
            let is_plain_word = by_kind.1.candidates.iter().any(|place| {
                terrain_of(place, roster)
                    .is_some_and(|kind| line.texts[at].starts_with(kind.name()))
            });
            let is_one_of_few = named.1.candidates.len() < by_kind.1.candidates.len();
            let is_whole_name = is_whole_name(line, at, &named.1, roster);
            if is_whole_name || (is_one_of_few && !is_plain_word) {
                Some(named)
            } else {
                Some(by_kind)
            }
        }
        (named, by_kind) => named.or(by_kind),
    }
}

/// Whether the one word at `at` is all the name of the place, as in "the ford".
fn is_whole_name(line: &TokenLine, at: usize, mention: &PlaceMention, roster: &Roster) -> bool {
    let spelling = line.tokens[at].spelling();
    let names = roster.places.iter().zip(&roster.directory().places.names);
    names.into_iter().any(|(named, name)| {
        mention.candidates == [named.place.clone()]
            && name.is_whole_name(|word| Some(word) == spelling.as_ref())
    })
}

fn cell_at(line: &TokenLine, at: usize, roster: &Roster) -> Option<Cell> {
    let Lexeme::Word(column) = line.lexeme(at)? else {
        return None;
    };
    let row = line.whole_number(at + 1)?;
    let cell = Cell::parse(&format!("{column}{row}"))?;
    let is_on_table = roster.field.grid.has(cell);
    let follows_to = at > 0 && ["to", "at", "square", "hex"].contains(&line.texts[at - 1].as_str());
    let is_cell = if line.touches_next(at) {
        // One that is off the table is still a cell, to be refused as such. "T3" is a turn.
        is_on_table || (column.len() == 1 && column != "t")
    } else {
        column.len() == 1 && is_on_table && follows_to
    };
    is_cell.then_some(cell)
}

fn point_at(line: &TokenLine, at: usize) -> Option<Point> {
    let (&Lexeme::Number(x), &Lexeme::Number(y)) = (line.lexeme(at)?, line.lexeme(at + 2)?) else {
        return None;
    };
    let follows_to = at > 0 && ["to", "at"].contains(&line.texts[at - 1].as_str());
    let is_point = line.is(at + 1, ",") && (line.touches_next(at + 1) || follows_to);
    is_point.then_some(Point::new(x, y))
}

fn terrain_of(place: &Place, roster: &Roster) -> Option<Terrain> {
    match place {
        Place::Feature(number) => Some(roster.field.terrain[*number].kind),
        _ => None,
    }
}

/// "The wall": every feature of that kind.
fn kind_at(line: &TokenLine, at: usize, roster: &Roster) -> Option<(usize, PlaceMention)> {
    let phrase = line.look_up(at);
    let mut candidates = Vec::new();
    for (number, feature) in roster.field.terrain.iter().enumerate() {
        if phrase.senses.contains(&Sense::Terrain(feature.kind)) {
            candidates.push(Place::Feature(number));
        }
    }
    if phrase.senses.contains(&Sense::Objective) {
        let is_objective = |place: &&NamedPlace| {
            roster
                .field
                .objectives
                .iter()
                .any(|objective| objective.name == place.name)
        };
        candidates.extend(
            roster
                .places
                .iter()
                .filter(is_objective)
                .map(|named| named.place.clone()),
        );
    }
    if candidates.is_empty() {
        return None;
    }
    if line.is(at, "town") {
        keep_largest(&mut candidates, roster);
    }
    let mention = PlaceMention {
        candidates,
        is_guess: false,
    };
    Some((phrase.length, mention))
}

/// Of several villages, "the town" is any that is larger than the rest.
fn keep_largest(villages: &mut Vec<Place>, roster: &Roster) {
    let size = |place: &Place| match place {
        Place::Feature(number) => {
            let bounds = roster.field.terrain[*number].shape.bounds();
            bounds.min.distance(bounds.max)
        }
        _ => 0,
    };
    let largest = villages.iter().map(size).max().unwrap_or(0);
    villages.retain(|village| size(village) == largest);
}

fn name_at(line: &TokenLine, start: usize, roster: &Roster) -> Option<(usize, PlaceMention)> {
    let directory = &roster.directory().places;
    let mut fitting: Vec<usize> = (0..directory.names.len()).collect();
    let mut said: Vec<String> = Vec::new();
    let mut is_guess = false;
    let mut found = None;
    for at in start..line.tokens.len().min(start + MAX_TOKENS) {
        if SMALL_WORDS.contains(&line.texts[at].as_str()) {
            if at == start || line.is(at, "and") || (line.is(at, "the") && !line.is(at - 1, "of")) {
                break;
            }
            continue;
        }
        let spellings = line.spellings(at, directory);
        let senses = line.senses(at);
        // "The slopes of the Geisberg" are a part of it.
        if at == start && senses.contains(&Sense::Edge) && line.is(at + 1, "of") {
            break;
        }
        fitting.retain(|&number| {
            let kind = terrain_of(&roster.places[number].place, roster);
            let is_its_kind = kind.is_some_and(|kind| senses.contains(&Sense::Terrain(kind)));
            directory.names[number].has_any(&spellings.words) || is_its_kind
        });
        if fitting.is_empty() || matches!(line.lexeme(at), Some(Lexeme::Number(_))) && at == start {
            break;
        }
        is_guess |= spellings.is_guess && !spellings.words.is_empty();
        said.extend(spellings.words);
        let mut best = fitting.clone();
        best.retain(|&number| directory.names[number].has_any(&said));
        let is_whole =
            |&number: &usize| directory.names[number].is_whole_name(|word| said.contains(word));
        if best.iter().any(is_whole) {
            best.retain(is_whole);
        }
        if !best.is_empty() {
            let places = best
                .iter()
                .map(|&number| roster.places[number].place.clone());
            let mention = PlaceMention {
                candidates: places.collect(),
                is_guess,
            };
            // "North" alone is not "the north battery".
            let is_direction = senses.iter().any(|sense| sense.is_direction());
            if !is_direction || at > start {
                found = Some((at + 1 - start, mention));
            }
        }
    }
    found
}
