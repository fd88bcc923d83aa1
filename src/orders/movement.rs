//! Reads what follows a verb of movement: how far, which way, to where, by what route and at what pace.

use super::clause::Clause;
use super::cursor::Cursor;
use super::syntax::{Direction, Extent, Goal, Move, Pace, Place, Step};
use super::vocabulary::{FORMATIONS, PACES, RELATIVE, Verb};
use crate::error::Mistake;
use crate::geometry::Length;
use crate::scenario::Formation;

/// The parts of one clause of movement, which may come in any order.
#[derive(Default)]
struct Parts {
    pace: Option<Pace>,
    distance: Option<Length>,
    direction: Option<Direction>,
    to: Option<Place>,
    via: Vec<Place>,
    across: Option<Place>,
    by_road: bool,
    formation: Option<Formation>,
    facing: Option<Direction>,
}

impl Cursor<'_> {
    /// `start` is where the verb stood.
    pub fn movement(&mut self, verb: Verb, start: usize) -> Result<Vec<Clause>, Mistake> {
        let mut parts = Parts::default();
        match verb {
            Verb::Go(pace) => parts.pace = pace,
            Verb::Occupy | Verb::Follow => {
                self.eat("in|at|on|along");
                parts.to = Some(self.required(Self::place)?);
            }
            Verb::Cross => parts.across = Some(self.required(Self::plain_place)?),
            _ => {}
        }
        while self.part(&mut parts, verb)? {}
        let is_backward = verb == Verb::Retire || parts.direction == Some(Direction::Relative(180));
        let extent = match parts.distance {
            Some(length) => Extent::Length(length),
            None if verb == Verb::KeepGoing => Extent::Onward,
            None => Extent::OneMove,
        };
        let mut goals: Vec<Goal> = parts.via.into_iter().map(Goal::Via).collect();
        goals.extend(parts.across.map(Goal::Across));
        let refuse = |cause: &str, remedy: &str| Err(self.mistake_from(start, cause, remedy));
        let mut keeps_facing = verb == Verb::Retire || verb == Verb::Sidestep;
        match (parts.to, parts.direction) {
            (Some(_), _) if parts.distance.is_some() => {
                return refuse(
                    "this gives both a distance and a place to stop",
                    "Drop one, or write \"toward\" for \"to\".",
                );
            }
            (Some(Place::Troops(super::Target::Unit(unit))), _) if verb == Verb::Follow => {
                goals.push(Goal::Follow(unit))
            }
            (Some(_), _) if verb == Verb::Follow => {
                return refuse("only a named unit can be followed", "Name one, or write: march to PLACE by road.");
            }
            (Some(Place::Troops(_)), _) if verb == Verb::Occupy => {
                return refuse(
                    "only a place can be taken or held",
                    "To attack troops write \"charge\", and to join them \"move to\".",
                );
            }
            (Some(place), _) if verb == Verb::Occupy => goals.push(Goal::Occupy(place)),
            (Some(place), _) => goals.push(Goal::To(place)),
            (None, Some(Direction::Toward(place))) if parts.distance.is_none() => goals.push(Goal::To(place)),
            (None, Some(Direction::Relative(0))) if verb == Verb::Retire => {
                return refuse("a unit cannot retire forward", "Drop the direction to go back, or write \"advance\".");
            }
            (None, Some(direction)) => {
                keeps_facing |= matches!(direction, Direction::Relative(_));
                goals.push(Goal::By(direction, extent));
            }
            (None, None) if matches!(goals.last(), Some(Goal::Across(_))) && parts.distance.is_none() => {}
            (None, None) if matches!(verb, Verb::Head | Verb::Sidestep) || !goals.is_empty() => {
                return refuse(
                    "this does not say where to go",
                    &format!(
                        "Add a place or a direction, such as \"to {}\" or \"2 east\".",
                        self.roster.field.grid.middle()
                    ),
                );
            }
            (None, None) => {
                keeps_facing = true;
                goals.push(Goal::By(Direction::Relative(if is_backward { 180 } else { 0 }), extent));
            }
        }
        let pace = match (parts.pace, parts.formation) {
            (Some(Pace::March), Some(Formation::Column)) => Some(Pace::ColumnMarch),
            (pace, _) => pace,
        };
        let moves = goals.into_iter().map(|goal| Step::Go(Move { pace, goal, by_road: parts.by_road, keeps_facing }));
        let steps = parts.formation.map(Step::Form).into_iter().chain(moves).chain(parts.facing.map(Step::Face));
        Ok(steps.map(Clause::Step).collect())
    }

    /// Reads one more part, if there is one.
    fn part(&mut self, parts: &mut Parts, verb: Verb) -> Result<bool, Mistake> {
        let start = self.at;
        let is_first = parts.to.is_none() && parts.distance.is_none() && parts.direction.is_none();
        if let Some(pace) = self.pick(PACES) {
            parts.pace = Some(pace);
        } else if self.eat("by road|by the road|along the road|down the road|up the road|on the road|using the road") {
            parts.by_road = true;
        } else if self.would(|cursor| cursor.eat("in|as") && cursor.pick(FORMATIONS).is_some()) {
            self.at += 1;
            parts.formation = self.pick(FORMATIONS);
            self.eat("formation");
        } else if self.eat("facing") {
            parts.facing = Some(self.heading()?);
        } else if self.eat("via|through|by way of") || (verb == Verb::Cross && self.eat("at|by")) {
            parts.via.push(self.required(Self::place)?);
            while self.would(|cursor| (cursor.mark(",") | cursor.eat("and")) && cursor.is_at_spot()) {
                let _ = self.mark(",") | self.eat("and");
                parts.via.push(self.required(Self::place)?);
            }
        } else if parts.across.is_none() && self.eat("across|over") {
            // "Move over to D4" crosses nothing.
            if !self.sees("to") {
                parts.across = Some(self.required(Self::plain_place)?);
            }
        } else if let Some(place) = if is_first { self.bare_place(verb)? } else { None } {
            parts.to = Some(place);
        } else if let Some(direction) = if parts.direction.is_none() { self.direction()? } else { None } {
            parts.direction = Some(direction);
        } else if parts.to.is_none() && self.eat("to|into|onto|up to|down to|on to|in to|as far as|for|up onto|until") {
            match self.length_only()? {
                Some(length)
                    if parts.distance.is_none() && self.typed_from(start).starts_with(['u', 'U', 'f', 'F']) =>
                {
                    parts.distance = Some(length);
                }
                Some(_) => {
                    return Err(self.mistake_from(start, "that is a distance, not a place", "Drop the word \"to\"."));
                }
                None => parts.to = Some(self.required(Self::place)?),
            }
        } else if parts.distance.is_none()
            && self.would(|cursor| cursor.eat("by|another|a further") | cursor.number().is_some())
        {
            self.eat("by|another|a further");
            parts.distance = Some(self.length()?.ok_or_else(|| self.expected("a distance", "Write, say, advance 3."))?);
        } else {
            return Ok(is_first && self.eat("up|full move|a full move|full distance|full"));
        }
        Ok(true)
    }

    /// Whether a square, a point or a named place stands here, as in a list of places to go by.
    fn is_at_spot(&mut self) -> bool {
        self.would(|cursor| cursor.pick(super::vocabulary::VERBS).is_none())
            && self
                .would(|cursor| matches!(cursor.plain_place(), Ok(Some(place)) if !matches!(place, Place::Troops(_))))
    }

    /// A place with no "to" before it: "move D4", "retire behind the wall".
    fn bare_place(&mut self, verb: Verb) -> Result<Option<Place>, Mistake> {
        let (start, mut point) = (self.at, None);
        self.would(|cursor| {
            point = cursor.point();
            true
        });
        if point.is_some_and(|point| point.x < 2000 && point.y < 1000) {
            return Err(self.mistake_from(
                start,
                "this could be a distance or a place",
                "Write a distance with a point, as in 1.5, and a place after \"to\".",
            ));
        }
        let is_beside = self.would(|cursor| matches!(cursor.place(), Ok(Some(Place::Beside(..) | Place::Near(..)))));
        if is_beside || (verb != Verb::Cross && self.is_at_spot()) { self.place() } else { Ok(None) }
    }

    /// A distance that is not the start of a place.
    fn length_only(&mut self) -> Result<Option<Length>, Mistake> {
        if self.would(|cursor| !matches!(cursor.place(), Ok(None))) { Ok(None) } else { self.length() }
    }

    fn direction(&mut self) -> Result<Option<Direction>, Mistake> {
        if self.would(|cursor| cursor.eat("to") && matches!(cursor.place(), Ok(Some(Place::Beside(..))))) {
            return Ok(None);
        }
        if let Some(turn) = self.pick(RELATIVE) {
            return Ok(Some(Direction::Relative(turn)));
        }
        if let Some(facing) = self.compass() {
            return Ok(Some(Direction::Compass(facing)));
        }
        if !self.eat("toward|on|against|in the direction of") {
            return Ok(None);
        }
        Ok(Some(match self.would(|cursor| matches!(cursor.place(), Ok(None))).then(|| self.compass()).flatten() {
            Some(facing) => Direction::Compass(facing),
            None => Direction::Toward(self.required(Self::place)?),
        }))
    }
}
