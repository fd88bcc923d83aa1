//! Reads places, directions and the troops that an order is aimed at.

use super::cursor::{Cursor, Found};
use super::names::{Allegiance, Exactness, Fit, Listed};
use super::syntax::{Direction, Place, Target};
use super::vocabulary::{ARTICLES, COMPASS, KINDS, SIDES, TERRAINS};
use crate::error::Mistake;
use crate::geometry::{Cell, Facing, Inches, Point};
use crate::text::lexer::Lexeme;
use crate::text::listed;

impl<'a> Cursor<'a> {
    /// The units that the words here name best, among those that pass `test`. Consumes nothing.
    pub fn units_here(&self, test: impl Fn(&Listed) -> bool) -> Option<(Fit, Vec<&'a Listed>)> {
        let units = &self.roster.units;
        let (fit, found) = self.roster.unit_names.find(&self.tokens[self.at..], |n| test(&units[n]))?;
        Some((fit, found.into_iter().map(|n| &units[n]).collect()))
    }

    /// Skips "the", "my" and the like, unless the word is some unit's id.
    pub fn skip_articles(&mut self) {
        // The A of A3 is a column.
        while self.sees(ARTICLES)
            && !self.would(|cursor| {
                cursor.cell().is_some()
                    && cursor.tokens[cursor.at - 2].span.end == cursor.tokens[cursor.at - 1].span.start
            })
            && self.units_here(|_| true).is_none_or(|(fit, _)| fit.exactness != Exactness::Id)
        {
            self.eat(ARTICLES);
        }
    }

    /// Like `units_here` among all units, but where some that pass `test` fit as many words, those.
    pub fn units_preferring(&self, test: impl Fn(&Listed) -> bool) -> Option<(Fit, Vec<&'a Listed>)> {
        let any = self.units_here(|_| true)?;
        let is_as_good = |fit: &Fit| fit.tokens == any.0.tokens && (any.0.exactness != Exactness::Id || *fit == any.0);
        Some(self.units_here(|unit| unit.in_play && test(unit)).filter(|(fit, _)| is_as_good(fit)).unwrap_or(any))
    }

    /// Consumes a name that must fit just one unit, still in play.
    pub fn just_one(&mut self, fit: Fit, units: &[&'a Listed]) -> Result<&'a Listed, Mistake> {
        let start = self.at;
        self.at += fit.tokens;
        match units {
            [unit] if unit.in_play => Ok(unit),
            [unit] => Err(self.mistake_from(start, format!("{} has left the battle", unit.id), "Name another unit.")),
            _ => Err(self.ambiguous(start, units.iter().map(|unit| format!("{} ({})", unit.id, unit.name)))),
        }
    }

    fn ambiguous(&self, start: usize, choices: impl Iterator<Item = String>) -> Mistake {
        let cause = format!("\"{}\" fits more than one", self.typed_from(start));
        self.mistake_from(start, cause, format!("Say which: {}.", listed(choices.take(6), "or")))
    }

    /// "The enemy", "enemy cavalry", "nearest", or a unit by name.
    pub fn troops(&mut self) -> Found<Target> {
        self.attempt(|cursor| {
            cursor.skip_articles();
            let is_nearest = cursor.eat("nearest|closest|any|anything|anyone|whatever is nearest");
            let named = cursor.units_preferring(|unit| unit.standing == Allegiance::Enemy);
            let is_enemy = named.as_ref().is_none_or(|(fit, _)| fit.tokens == 1) && cursor.enemy_word();
            let start = cursor.at;
            let kind = cursor.pick(KINDS);
            let after_kind = std::mem::replace(&mut cursor.at, start);
            let named = match is_enemy || is_nearest {
                true => cursor.units_here(|unit| unit.standing == Allegiance::Enemy),
                false => named,
            };
            // "The guns" are the enemy's, unless one of theirs has just that name.
            let named = named.filter(|(fit, units)| {
                let is_theirs = units[0].standing == Allegiance::Enemy && fit.exactness != Exactness::Part;
                kind.is_none() || start + fit.tokens > after_kind || (is_theirs && !is_nearest)
            });
            if let Some((fit, units)) = named {
                return Ok(Some(Target::Unit(cursor.just_one(fit, &units)?.id)));
            }
            cursor.at = after_kind;
            let is_generic = is_nearest || is_enemy || kind.is_some();
            if is_generic {
                cursor.eat("unit|troops|target");
            }
            Ok(is_generic.then_some(Target::Enemy(kind)))
        })
    }

    fn enemy_word(&mut self) -> bool {
        let spelling = self.tokens.get(self.at).and_then(|token| token.spelling());
        let is_their_name = spelling.is_some_and(|word| self.roster.enemy_words.contains(&word));
        self.at += usize::from(is_their_name);
        is_their_name || self.eat("enemy|enemies|foe|hostile")
    }

    /// Troops to shoot at or charge.
    pub fn enemy(&mut self) -> Found<Target> {
        let start = self.at;
        let target = self.troops()?;
        let is_friend = |id| self.roster.units.iter().any(|unit| unit.id == id && unit.standing != Allegiance::Enemy);
        match target {
            Some(Target::Unit(id)) if is_friend(id) => Err(self.mistake_from(
                start,
                format!("{id} is on your own side"),
                "Name an enemy unit, or say \"nearest\".",
            )),
            target => Ok(target),
        }
    }

    pub fn no_enemy(&mut self) -> Mistake {
        self.skip_articles();
        if self.would(|cursor| matches!(cursor.plain_place(), Ok(Some(_)))) {
            return self.mistake(
                "only troops can be charged or fired at, not a place",
                "Name the enemy who is there, or write \"occupy\" and the place.",
            );
        }
        let remedy = match self.roster.likeliest(self.word(), |unit| unit.standing == Allegiance::Enemy, false) {
            Some(near) => format!("Did you mean {near}?"),
            None => "Name an enemy unit as the report does, or say \"nearest\".".to_owned(),
        };
        self.expected("an enemy unit that you know of", remedy)
    }

    pub fn compass(&mut self) -> Option<Facing> {
        let start = self.at;
        self.eat("due|to the|the");
        // A lone letter before a number is a grid square, and "North Wood" may be a place.
        let found = if self.would(|cursor| cursor.cell().is_some()) { None } else { self.would_name_more() };
        if found.is_none() {
            self.at = start;
        }
        found.map(Facing::from)
    }

    fn would_name_more(&mut self) -> Option<i64> {
        let start = self.at;
        let named = self.roster.place_names.find(&self.tokens[start..], |_| true).map_or(0, |(fit, _)| fit.tokens);
        self.pick(COMPASS).filter(|_| self.at - start >= named)
    }

    pub fn place(&mut self) -> Found<Place> {
        self.attempt(|cursor| {
            if cursor.eat("within") {
                let example = format!("Write, say, within 3 of {}.", cursor.roster.field.grid.middle());
                let distance = cursor.length()?.ok_or_else(|| cursor.expected("a distance", example))?;
                cursor.eat("of|from");
                return Ok(Some(Place::Near(distance, Box::new(cursor.required(Self::plain_place)?))));
            }
            match cursor.attempt(Self::beside)? {
                None => cursor.plain_place(),
                beside => Ok(beside),
            }
        })
    }

    pub fn required(&mut self, read: fn(&mut Self) -> Found<Place>) -> Result<Place, Mistake> {
        read(self)?.ok_or_else(|| {
            self.skip_articles();
            let remedy = match self.roster.likeliest(self.word(), |_| true, true) {
                Some(near) => format!("Did you mean {near}?"),
                None => format!("Use a name from the map, or {}.", self.roster.field.grid.example_places()),
            };
            self.expected("a place or unit that you know of", remedy)
        })
    }

    /// "North of the ford", "3 behind fus1".
    fn beside(&mut self) -> Found<Place> {
        if self.would(|cursor| cursor.point().is_some()) {
            return Ok(None);
        }
        self.eat("just");
        let distance = self.length()?;
        let side = match self.pick(SIDES) {
            Some(turn) => Direction::Relative(turn),
            None => match self.compass() {
                Some(facing) if distance.is_none() && self.eat("edge of|side of") => {
                    let place = Box::new(self.required(Self::plain_place)?);
                    return Ok(Some(Place::Beside(Box::new(Direction::Compass(facing)), Some(Place::EDGE), place)));
                }
                Some(facing) if self.eat("of") => Direction::Compass(facing),
                _ => return Ok(None),
            },
        };
        Ok(Some(Place::Beside(Box::new(side), distance, Box::new(self.required(Self::plain_place)?))))
    }

    pub fn plain_place(&mut self) -> Found<Place> {
        self.attempt(|cursor| {
            cursor.skip_articles();
            if cursor.eat("edge of|top of|crest of|centre of|center of|middle of|square|grid|grid square|hex") {
                cursor.skip_articles();
            }
            let (start, grid) = (cursor.at, cursor.roster.field.grid);
            let named = cursor.roster.place_names.find(&cursor.tokens[start..], |_| true);
            let unit = cursor.units_here(|_| true).map(|(fit, _)| fit);
            let is_named =
                |tokens| named.as_ref().map(|(fit, _)| *fit).max(unit).is_some_and(|fit| fit.tokens > tokens);
            let spot = match (cursor.point(), is_named(2)) {
                (Some(point), _) => Some((Place::Point(point), grid.bounds().contains(point))),
                (None, false) => cursor.cell().map(|cell| (Place::Cell(cell), grid.has(cell))),
                (None, true) => None,
            };
            match (spot, named) {
                (Some((place, true)), _) => Ok(Some(place)),
                (Some(_), _) => {
                    let (last, width, depth) = (grid.last(), Inches(grid.width), Inches(grid.depth));
                    let remedy = format!("The table runs from A1 to {last}, or 0,0 to {width},{depth}.");
                    Err(cursor.mistake_from(start, format!("{} is off the table", cursor.typed_from(start)), remedy))
                }
                (None, Some((fit, places))) if Some(fit) >= unit => cursor.named_place(fit, &places).map(Some),
                (None, _) => match cursor.by_kind(unit.map_or(0, |fit| fit.tokens))? {
                    None => cursor.troops_as_place(),
                    place => Ok(place),
                },
            }
        })
    }

    fn named_place(&mut self, fit: Fit, found: &[usize]) -> Result<Place, Mistake> {
        let (start, places) = (self.at, &self.roster.places);
        // "The wood" is no one wood if there are several, whatever they are called.
        if let Some(place) = if fit.exactness == Exactness::Part { self.by_kind(fit.tokens - 1)? } else { None } {
            return Ok(place);
        }
        self.at += fit.tokens;
        match found {
            [only] => Ok(places[*only].1.clone()),
            _ => Err(self.ambiguous(start, found.iter().map(|&n| places[n].0.clone()))),
        }
    }

    /// "The wall", where the table has just one, if that takes more than `tokens` words.
    fn by_kind(&mut self, tokens: usize) -> Found<Place> {
        self.attempt(|cursor| {
            let (start, field) = (cursor.at, &cursor.roster.field);
            let Some(kind) = cursor.pick(TERRAINS).filter(|_| cursor.at - start > tokens) else { return Ok(None) };
            let found: Vec<_> = field.terrain.iter().enumerate().filter(|(_, feature)| feature.kind == kind).collect();
            let choices = found.iter().map(|(_, feature)| match &feature.name {
                Some(name) => name.clone(),
                None => field.grid.cell(feature.centre()).to_string(),
            });
            match found[..] {
                [] => Ok(None),
                [(number, _)] => Ok(Some(Place::Feature(number))),
                _ => Err(cursor.ambiguous(start, choices)),
            }
        })
    }

    /// As a place, a unit of either side is named exactly: "guns" may well be one's own.
    fn troops_as_place(&mut self) -> Found<Place> {
        let is_kind = self.would(|cursor| cursor.pick(KINDS).is_some());
        let target = match self.units_here(|_| true) {
            Some((fit, units)) if fit.exactness != Exactness::Part || fit.tokens > 1 || !is_kind => {
                Some(Target::Unit(self.just_one(fit, &units)?.id))
            }
            _ if is_kind => return Err(self.mistake("whose?", "Name the unit, or say \"enemy\" before its kind.")),
            _ => self.troops()?,
        };
        Ok(target.map(Place::Troops))
    }

    pub fn point(&mut self) -> Option<Point> {
        let (Some(&Lexeme::Number(x)), Some(Lexeme::Mark(',')), Some(&Lexeme::Number(y))) =
            (self.peek(0), self.peek(1), self.peek(2))
        else {
            return None;
        };
        self.at += 3;
        Some(Point::new(x, y))
    }

    pub fn cell(&mut self) -> Option<Cell> {
        let (Some(Lexeme::Word(letters)), Some(Lexeme::Number(row))) = (self.peek(0), self.peek(1)) else {
            return None;
        };
        let is_joined = self.tokens[self.at].span.end == self.tokens[self.at + 1].span.start;
        let cell = Cell::parse(&format!("{letters}{}", row / 100)).filter(|_| row % 100 == 0)?;
        (is_joined || letters.len() == 1).then(|| {
            self.at += 2;
            cell
        })
    }
}
