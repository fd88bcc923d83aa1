//! Reads what follows a verb of movement: how far, which way, to where, by what route and at what
//! pace.

use super::coordinates::point;
use super::cursor::{Cursor, Found, HUNDREDTHS};
use super::direction::{direction_to_face, direction_to_move};
use super::distance::distance;
use super::drawn_up::DrawnUp;
use super::instruction::Instruction;
use super::place::{place, plain_place, required_place, required_plain_place, sees_start_of_place};
use super::timing::sees_timing;
use super::verb::sees_end_of_clause;
use super::vocabulary::{PACES, VERBS, Verb};
use crate::error::Mistake;
use crate::geometry::Length;
use crate::orders::syntax::{Direction, Extent, Goal, Move, Pace, Place, Step, Target};
use crate::scenario::Formation;

const AHEAD: Direction = Direction::Relative(0);
const BACK: Direction = Direction::Relative(180);

const BY_ROAD: &str = "by road|by the road|along the road|down the road|up the road|on the road|\
                       using the road";
const TO: &str = "to|into|onto|up to|down to|on to|in to|as far as|for|up onto|until";
const BEFORE_DISTANCE: &str = "by|another|a further";
/// Words that ask for no more than a move with no distance does.
const FULL_MOVE: &str = "up|full move|a full move|full distance|full";

/// The parts of one clause of movement, which may come in any order.
#[derive(Default)]
struct MoveParts {
    pace: Option<Pace>,
    distance: Option<Length>,
    direction: Option<Direction>,
    to: Option<Place>,
    via: Vec<Place>,
    across: Option<Place>,
    by_road: bool,
    keeps_facing: bool,
    is_onward: bool,
    drawn_up: DrawnUp,
    facing: Option<Direction>,
}

/// The steps of a move whose verb has been read. `start` is where the verb stood.
pub fn movement(
    cursor: &mut Cursor,
    verb: Verb,
    start: usize,
) -> Result<Vec<Instruction>, Mistake> {
    let mut parts = MoveParts::default();
    match verb {
        Verb::Go(pace) => parts.pace = pace,
        Verb::Occupy | Verb::Follow => {
            cursor.eat("in|at|on|along");
            let place = required_place(cursor)?;
            let gap = cursor.attempt(|cursor| {
                let may_have_gap = verb == Verb::Follow && cursor.eat("at");
                if may_have_gap {
                    distance(cursor)
                } else {
                    Ok(None)
                }
            })?;
            parts.to = Some(match gap {
                Some(_) => Place::Beside(Box::new(BACK), gap, Box::new(place)),
                None => place,
            });
        }
        Verb::Cross => parts.across = Some(required_plain_place(cursor)?),
        _ => {}
    }
    read_parts(cursor, &mut parts, verb)?;
    let verb = verb_as_read_back(cursor, &parts, verb);
    read_parts(cursor, &mut parts, verb)?;
    let last_goal = last_goal(cursor, &parts, verb, start)?;
    Ok(steps(parts, verb, last_goal))
}

fn read_parts(cursor: &mut Cursor, parts: &mut MoveParts, verb: Verb) -> Result<(), Mistake> {
    loop {
        if cursor.eat("until told otherwise") {
            parts.is_onward = true;
        } else if sees_timing(cursor)
            || !(read_manner(cursor, parts)?
                || read_route(cursor, parts, verb)?
                || read_destination(cursor, parts, verb)?)
        {
            return Ok(());
        }
    }
}

/// A read-back words "occupy" as a move "and face the enemy", and "follow" as one "behind a unit,
/// following it". Reads either ending.
fn verb_as_read_back(cursor: &mut Cursor, parts: &MoveParts, verb: Verb) -> Verb {
    let start = cursor.at;
    let says = |cursor: &mut Cursor, words| {
        cursor.eat(words)
            && (cursor.sees(BY_ROAD)
                || cursor.sees("via|in")
                || sees_timing(cursor)
                || sees_end_of_clause(cursor))
    };
    match &parts.to {
        Some(Place::Beside(side, ..))
            if **side == BACK && cursor.eat_mark(",") && says(cursor, "following it") =>
        {
            return Verb::Follow;
        }
        _ => cursor.at = start,
    }
    let is_to_ground =
        parts.to.as_ref().is_some_and(|to| !to.is_troops()) && matches!(verb, Verb::Go(_));
    if is_to_ground && says(cursor, "and face the enemy") {
        return Verb::Occupy;
    }
    cursor.at = start;
    verb
}

/// Reads a pace, "by road", a formation or a facing. Says whether there was one.
fn read_manner(cursor: &mut Cursor, parts: &mut MoveParts) -> Result<bool, Mistake> {
    if let Some(pace) = cursor.pick(PACES) {
        parts.pace = Some(pace);
    } else if cursor.eat(BY_ROAD) {
        parts.by_road = true;
    } else if cursor.eat("without turning") {
        parts.keeps_facing = true;
    } else if cursor.eat("facing") {
        parts.facing = Some(direction_to_face(cursor)?);
    } else {
        return Ok(parts.drawn_up.read(cursor));
    }
    Ok(true)
}

/// Reads places to go by, or something to cross. Says whether there was any.
fn read_route(cursor: &mut Cursor, parts: &mut MoveParts, verb: Verb) -> Result<bool, Mistake> {
    if cursor.eat("via|through|by way of") || (verb == Verb::Cross && cursor.eat("at|by")) {
        parts.via.push(required_place(cursor)?);
        while cursor.look_ahead(|cursor| cursor.eat_list_separator(",") && sees_fixed_place(cursor))
        {
            cursor.eat_list_separator(",");
            parts.via.push(required_place(cursor)?);
        }
        cursor.antecedents.place = parts.via.last().cloned();
        return Ok(true);
    }
    if parts.across.is_none() && cursor.eat("across|over") {
        // "Move over to D4" crosses nothing.
        if !cursor.sees("to") {
            parts.across = Some(required_plain_place(cursor)?);
        }
        return Ok(true);
    }
    Ok(false)
}

/// Reads a place to go to, a direction or a distance. Says whether there was one.
fn read_destination(
    cursor: &mut Cursor,
    parts: &mut MoveParts,
    verb: Verb,
) -> Result<bool, Mistake> {
    let start = cursor.at;
    let is_first = parts.to.is_none() && parts.distance.is_none() && parts.direction.is_none();
    if is_first && let Some(place) = bare_place(cursor, verb)? {
        parts.to = Some(place);
    } else if parts.direction.is_none()
        && let Some(direction) = direction_to_move(cursor)?
    {
        parts.direction = Some(direction);
    } else if parts.to.is_none() && cursor.eat(TO) {
        read_after_to(cursor, parts, start)?;
    } else if parts.distance.is_none() && sees_distance(cursor) {
        cursor.eat(BEFORE_DISTANCE);
        let Some(distance) = distance(cursor)? else {
            return Err(cursor.expected("a distance", "Write, say, advance 3."));
        };
        parts.distance = Some(distance);
    } else {
        return Ok(is_first && cursor.eat(FULL_MOVE));
    }
    Ok(true)
}

fn sees_distance(cursor: &mut Cursor) -> bool {
    cursor.sees(BEFORE_DISTANCE) || cursor.look_ahead(Cursor::number).is_some()
}

/// Reads what follows the "to", or word like it, that stood at `start`.
fn read_after_to(cursor: &mut Cursor, parts: &mut MoveParts, start: usize) -> Result<(), Mistake> {
    if !sees_start_of_place(cursor)
        && let Some(distance) = distance(cursor)?
    {
        // "Up to", "until" and "for" can take a distance.
        let takes_distance = cursor.typed_from(start).starts_with(['u', 'U', 'f', 'F']);
        if !takes_distance || parts.distance.is_some() {
            return Err(cursor.mistake_from(
                start,
                "that is a distance, not a place",
                "Drop the word \"to\".",
            ));
        }
        parts.distance = Some(distance);
    } else {
        parts.to = Some(required_place(cursor)?);
    }
    Ok(())
}

/// Whether a cell, a point or something on the map stands here, and is not also a verb.
fn sees_fixed_place(cursor: &mut Cursor) -> bool {
    if cursor.sees_any(VERBS) {
        return false;
    }
    match cursor.look_ahead(plain_place) {
        Ok(Some(Place::Troops(_) | Place::Group(_)) | None) | Err(_) => false,
        Ok(Some(_)) => true,
    }
}

/// A place with no "to" before it: "move D4", "retire behind the wall".
fn bare_place(cursor: &mut Cursor, verb: Verb) -> Found<Place> {
    // "1,5" may be a distance with a decimal comma.
    if let Some(point) = cursor.look_ahead(point)
        && point.x < 20 * HUNDREDTHS
        && point.y < 10 * HUNDREDTHS
    {
        return Err(cursor.mistake_from(
            cursor.at,
            "this could be a distance or a place",
            "Write a distance with a point, as in 1.5, and a place after \"to\".",
        ));
    }
    let is_relative = matches!(
        cursor.look_ahead(place),
        Ok(Some(Place::Beside(..) | Place::Near(..)))
    );
    if is_relative || (verb != Verb::Cross && sees_fixed_place(cursor)) {
        place(cursor)
    } else {
        Ok(None)
    }
}

/// Where the move ends. `None` if it ends as soon as the unit is across something.
fn last_goal(
    cursor: &Cursor,
    parts: &MoveParts,
    verb: Verb,
    start: usize,
) -> Result<Option<Goal>, Mistake> {
    if let Some(place) = &parts.to {
        if parts.distance.is_some() {
            return Err(cursor.mistake_from(
                start,
                "this gives both a distance and a place to stop",
                "Drop one, or write \"toward\" for \"to\".",
            ));
        }
        return goal_at(cursor, place, verb, start).map(Some);
    }
    let extent = match parts.distance {
        Some(length) => Extent::Length(length),
        None if verb == Verb::KeepGoing || parts.is_onward => Extent::Onward,
        None => Extent::OneMove,
    };
    if let Some(direction) = &parts.direction {
        if let Direction::Toward(place) = direction
            && parts.distance.is_none()
        {
            return Ok(Some(Goal::To(place.clone())));
        }
        if *direction == AHEAD && verb == Verb::Retire {
            let remedy = "Drop the direction to go back, or write \"advance\".";
            return Err(cursor.mistake_from(start, "a unit cannot retire forward", remedy));
        }
        return Ok(Some(Goal::By(direction.clone(), extent)));
    }
    if parts.across.is_some() && parts.distance.is_none() {
        return Ok(None);
    }
    let has_route = parts.across.is_some() || !parts.via.is_empty();
    if has_route || matches!(verb, Verb::Head | Verb::Sidestep) {
        let example = cursor.roster.field.grid.middle();
        let remedy = format!("Add a place or a direction, such as \"to {example}\" or \"2 east\".");
        return Err(cursor.mistake_from(start, "this does not say where to go", remedy));
    }
    let direction = if verb == Verb::Retire { BACK } else { AHEAD };
    Ok(Some(Goal::By(direction, extent)))
}

/// What `verb` does with `place`.
fn goal_at(cursor: &Cursor, place: &Place, verb: Verb, start: usize) -> Result<Goal, Mistake> {
    match (verb, place) {
        (Verb::Follow, Place::Troops(Target::Unit(unit))) => Ok(Goal::Follow(*unit)),
        (Verb::Follow, Place::Beside(side, gap, friend))
            if let Place::Troops(Target::Unit(unit)) = **friend
                && **side == BACK =>
        {
            Ok(gap.map_or(Goal::Follow(unit), |gap| Goal::FollowAt(unit, gap)))
        }
        (Verb::Follow, _) => Err(cursor.mistake_from(
            start,
            "only a named unit can be followed",
            "Name one, write \"support\" for a group, or write: march to PLACE by road.",
        )),
        (Verb::Occupy, Place::Troops(_) | Place::Group(_)) => Err(cursor.mistake_from(
            start,
            "only a place can be taken or held",
            "To attack troops write \"charge\", and to join them \"move to\".",
        )),
        (Verb::Occupy, _) => Ok(Goal::Occupy(place.clone())),
        _ => Ok(Goal::To(place.clone())),
    }
}

/// Any change of formation, then a move to each goal, then any change of facing.
fn steps(parts: MoveParts, verb: Verb, last_goal: Option<Goal>) -> Vec<Instruction> {
    let keeps_facing = parts.keeps_facing
        || matches!(verb, Verb::Retire | Verb::Sidestep)
        || matches!(last_goal, Some(Goal::By(Direction::Relative(_), _)));
    let pace = match (parts.pace, parts.drawn_up.formation) {
        (Some(Pace::March), Some(Formation::Column)) => Some(Pace::ColumnMarch),
        (pace, _) => pace,
    };
    let waypoints = parts.via.into_iter().map(Goal::Via);
    let crossing = parts.across.map(Goal::Across);

    let mut steps = Vec::new();
    for goal in waypoints.chain(crossing).chain(last_goal) {
        steps.push(Step::Go(Move {
            pace,
            goal,
            by_road: parts.by_road,
            keeps_facing,
        }));
    }
    steps.extend(parts.facing.map(Step::Face));
    parts.drawn_up.around(steps)
}
