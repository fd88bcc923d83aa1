//! Fits a clause to a verb of movement: to where, how far, which way, and by what route.

use super::amounts::Distance;
use super::clause::Part;
use super::deed::{Deed, Effect};
use super::frame::{Frame, Prepositions};
use super::reader::{Party, Precision, Spot, Thing};
use super::relative::{Relative, Side};
use super::sense::Preposition::{
    self, Across, Along, At, Beside, Beyond, By, For, From, Of, To, Toward, Via,
};
use super::sense::{Action, Measure, Sense, Way};
use super::spots::{SAME_PLACE, water};
use crate::geometry::{Facing, Grid};
use crate::orders::grammar::cursor::HUNDREDTHS;
use crate::orders::syntax::Pace;
use crate::scenario::Terrain;

const DESTINATION: Prepositions = &[
    Some(To),
    Some(For),
    None,
    Some(At),
    Some(Beside),
    Some(Along),
];

/// What a move has been told, once its parts have been taken.
#[derive(Default)]
struct Course {
    to: Option<Spot>,
    /// Whether it is only to go toward that.
    is_toward: bool,
    distance: Option<Distance>,
    /// In tidy words.
    direction: Option<String>,
    via: Vec<Spot>,
    by_road: bool,
    is_backward: bool,
}

pub fn movement(frame: &mut Frame, action: Action) -> Vec<Deed> {
    let mut course = Course {
        is_backward: action == Action::Retire,
        by_road: takes_road(frame),
        ..Course::default()
    };
    // "Get them out of the town" is a way back, wherever they stand.
    let is_leaving = frame.clause.has_preposition(&[Some(From)])
        && !frame.clause.has_word(Sense::Way(Way::Forward));
    while frame.one_place(&[Some(From)]).is_some() {}
    let mut deeds: Vec<Deed> = crossing(frame, action).into_iter().collect();
    while let Some(waypoint) = frame.one_place(&[Some(Via), Some(Across)]) {
        course.via.push(waypoint);
    }
    course.via.extend(cells_on_the_way(frame));
    check_numbers_are_clear(frame);
    read_destination(frame, &mut course);
    course.via.extend(frame.one_place(&[Some(By)]));
    read_direction(frame, &mut course);
    course.distance = frame.distance();
    if course.to.is_none() && course.distance.is_none() {
        if course
            .via
            .last()
            .is_some_and(|last| last.precision == Precision::Exact)
        {
            frame.doubt("this does not say where to go after that", "Add a place.");
        }
        course.to = course.via.pop().map(|last| far_side(frame, last));
    }
    // "Through the wood to its southern edge".
    let goal = course.to.as_ref().and_then(|to| to.feature);
    course
        .via
        .retain(|waypoint| waypoint.feature.is_none() || waypoint.feature != goal);
    if !deeds.is_empty() && course.to.is_none() && course.distance.is_none() {
        return deeds;
    }
    let has_goal = course.to.is_some() || course.distance.is_some() || course.direction.is_some();
    if !has_goal && is_leaving && action != Action::Retire {
        if frame.has_sequel {
            return deeds;
        }
        doubt_goal(frame);
        return movement(frame, Action::Retire);
    }
    if !has_goal && let Some(instead) = without_goal(frame, action, &course) {
        return instead;
    }
    reconcile_distance(frame, &mut course);
    let is_vague = course.to.is_none()
        && course.distance.is_none()
        && matches!(course.direction.as_deref(), None | Some("forward" | "back"))
        && frame.clause.parts.iter().all(|part| {
            matches!(
                part.value,
                Part::Word(Sense::Pace(_) | Sense::Haste | Sense::FullSpeed | Sense::ThisTurn)
            )
        });
    let words = words_of(frame, action, &course);
    deeds.push(
        Deed::new(Effect::Move, words)
            .going_to(course.to)
            .vague_if(is_vague),
    );
    deeds
}

/// "Advance 1,5" may mean an inch and a half, and "3 the ford" anything.
fn check_numbers_are_clear(frame: &mut Frame) {
    let may_be_decimal = |part: &Part| match part {
        Part::Thing(None, Thing::Place(spot)) => spot
            .words
            .split_once(',')
            .is_some_and(|(_, after)| after.len() == 1),
        _ => false,
    };
    let has_bare_number = frame
        .clause
        .has(|part| matches!(part, Part::Amount(amount) if amount.measure.is_none()));
    if has_bare_number
        && frame
            .clause
            .has(|part| matches!(part, Part::Thing(None, Thing::Place(_))))
    {
        frame.doubt(
            "this does not say what the number is for",
            "Write, say: advance 3 toward the ford.",
        );
    }
    if frame.clause.has(may_be_decimal) {
        frame.doubt(
            "this could be a distance or a place",
            "Write a distance as 1.5, and a place with \"to\".",
        );
    }
}

/// "J3 to J4 to J5": all but the last, and but for where the troops stand.
fn cells_on_the_way(frame: &mut Frame) -> Vec<Spot> {
    let is_cell = |part: &Part| match part {
        Part::Thing(None | Some(To), Thing::Place(spot)) => spot.precision == Precision::Exact,
        _ => false,
    };
    let cells = frame
        .clause
        .parts
        .iter()
        .filter(|part| is_cell(&part.value))
        .count();
    let mut waypoints = Vec::new();
    for _ in 1..cells {
        waypoints
            .extend(frame.place_that(&[None, Some(To)], |spot| spot.precision == Precision::Exact));
    }
    waypoints.retain(|spot| !frame.is_at(spot));
    waypoints
}

fn takes_road(frame: &mut Frame) -> bool {
    let roster = frame.reader.roster;
    let is_road = |spot: &Spot| {
        spot.kind(roster) == Some(Terrain::Road) && spot.precision == Precision::Whole
    };
    let on_road = frame.place_that(&[Some(Along), Some(Via), Some(By), Some(At), None], is_road);
    frame.clause.take_word(Sense::ByRoad) || on_road.is_some()
}

/// "From D4" says only where the troops are.
pub fn leave_out_origin(frame: &mut Frame) {
    let roster = frame.reader.roster;
    let places: Vec<_> = frame.troops.units.iter().map(|unit| unit.pose.at).collect();
    let reached = frame.last_goal().cloned();
    let is_origin = |spot: &Spot| {
        spot.precision != Precision::Relative
            && places
                .iter()
                .any(|&at| spot.distance_to(at, roster) <= SAME_PLACE / 4)
            || reached
                .as_ref()
                .is_some_and(|reached| reached.meets(spot, roster))
    };
    while frame.place_that(&[Some(From)], is_origin).is_some() {}
}

/// "Cross the stream at H4", "over the river", "cross at the ford".
fn crossing(frame: &mut Frame, action: Action) -> Option<Deed> {
    let roster = frame.reader.roster;
    let is_told = action == Action::Cross;
    let is_barrier = |spot: &Spot| spot.is_line(roster);
    let is_gap = |spot: &Spot| matches!(spot.kind(roster), Some(Terrain::Ford | Terrain::Bridge));
    let mut line = frame.place_that(&[Some(Across), Some(Beyond)], is_barrier);
    if is_told && line.is_none() {
        line = frame.place_that(&[None, Some(Of)], is_barrier);
    }
    let mut at = None;
    if is_told || line.is_some() {
        at = frame.place_that(&[None, Some(Across), Some(At), Some(By), Some(Via)], is_gap);
        at = at.or_else(|| frame.one_place(&[Some(At), Some(By), Some(Via), Some(Beside)]));
    } else if !frame
        .clause
        .has(|part| matches!(part, Part::Thing(Some(To), _)))
    {
        at = frame.place_that(&[Some(Across)], is_gap);
    }
    if let Some(gap) = &at {
        let finer = frame.place_that(&[None, Some(At), Some(Beside)], |other| {
            other.meets(gap, roster)
        });
        at = finer
            .filter(|finer| finer.precision == Precision::Exact && !is_gap(gap))
            .or(at);
    }
    if !is_told && line.is_none() && at.is_none() {
        return None;
    }
    let line = line.or_else(|| water(frame.reader))?;
    frame.reader.context.remember(Thing::Place(line.clone()));
    let has_more = frame
        .clause
        .has(|part| matches!(part, Part::Thing(Some(To | Toward), _) | Part::Relative(_)));
    let manner = if has_more {
        String::new()
    } else {
        frame.manner()
    };
    let via = at.map(|at| format!(" at {}", at.words)).unwrap_or_default();
    Some(Deed::new(
        Effect::Move,
        format!("cross {}{via}{manner}", line.words),
    ))
}

fn read_destination(frame: &mut Frame, course: &mut Course) {
    let roster = frame.reader.roster;

    if !frame
        .clause
        .has_place(&[Some(To)], |spot| spot.precision == Precision::Exact)
    {
        course.to = frame.relative_place();
        // "To the stream, on the left of the ford".
        if let Some(to) = &course.to {
            frame.place_that(&[Some(To), Some(At)], |spot| spot.meets(to, roster));
        }
    }
    if course.to.is_some() {
        return;
    }
    course.to = frame.place(&[Some(To), Some(For)]);
    if course.to.is_some() {
        // "Up the hill to J7".
        let goal = course.to.clone();
        frame.place_that(&[Some(Along)], |spot| {
            goal.as_ref().is_some_and(|goal| goal.meets(spot, roster))
        });
        return;
    }
    course.to = frame
        .place(DESTINATION)
        .or_else(|| troops_as_goal(frame, &[Some(To), Some(At), Some(Beside)]));
    if course.to.is_none() {
        course.to = frame
            .place(&[Some(Toward), Some(Preposition::Against)])
            .or_else(|| troops_as_goal(frame, &[Some(Toward)]));
        course.is_toward = course.to.is_some();
    }
    if course.to.is_none() {
        course.to = frame.one_place(&[Some(Beyond)]).map(|place| {
            let beyond = Relative {
                side: Side::Compass(roster.forward),
                distance: None,
                of: place,
                is_of_troops: false,
            };
            beyond.spot()
        });
    }
}

fn troops_as_goal(frame: &mut Frame, prepositions: Prepositions) -> Option<Spot> {
    // "Advance on the battery" is on the enemy's.
    let enemy = frame
        .enemy(&[Some(At)])
        .or_else(|| frame.sure_enemy(prepositions));
    let troops: Party = enemy.or_else(|| frame.friends(prepositions))?;
    if troops == frame.troops {
        frame.give_up(
            "a unit cannot go to itself",
            "Name another unit, or a place.",
        );
    }
    Some(Spot {
        at: troops.at().unwrap_or_default(),
        words: troops.words,
        feature: None,
        precision: Precision::Whole,
    })
}

fn read_direction(frame: &mut Frame, course: &mut Course) {
    let compass = frame.compass();
    let way = frame.way();
    if course.is_backward && way == Some(Way::Forward) {
        frame.give_up(
            "a unit cannot retire forward",
            "Write advance, or leave out \"forward\".",
        );
    }
    course.is_backward |= way == Some(Way::Back);
    // "Forward and to the left" is neither.
    if way == Some(Way::Forward) || way == Some(Way::Back) {
        frame
            .clause
            .take_word(Sense::Way(way.unwrap_or(Way::Forward)));
    }
    course.direction = match (compass, way) {
        (Some(degrees), _) => Some(Facing::from(degrees).compass().to_owned()),
        (None, Some(way)) => Some(way.name().to_owned()),
        (None, None) => None,
    };
    if frame.clause.take_word(Sense::Bearing) {
        let last_number = frame
            .clause
            .parts
            .iter()
            .rposition(|part| matches!(part.value, Part::Amount(_)));
        if let Some(position) = last_number
            && let Part::Amount(degrees) = frame.clause.parts.remove(position).value
        {
            course.direction = Some(format!("on a bearing of {}", degrees.number()));
        }
    }
    if course.to.is_some() && !course.is_toward {
        // "Toward the village as far as the stream".
        frame.one_place(&[Some(Toward)]);
        frame.enemy(&[Some(Toward)]);
    }
}

/// "Through the wood", with nowhere after it, ends at its far edge.
fn far_side(frame: &Frame, spot: Spot) -> Spot {
    let roster = frame.reader.roster;
    if !spot.is_area(roster) {
        return spot;
    }
    Spot {
        words: format!("the {} edge of {}", roster.forward.compass(), spot.words),
        precision: Precision::Relative,
        ..spot
    }
}

/// What a verb of movement comes to when it says neither where nor how far. `None` is a plain move.
fn without_goal(frame: &mut Frame, action: Action, course: &Course) -> Option<Vec<Deed>> {
    if let Some(friend) = frame.friends(&[Some(Via)]) {
        return Some(vec![Deed::new(
            Effect::Move,
            format!("move to in front of {}", friend.words),
        )]);
    }
    if frame.clause.take_word(Sense::InCover) {
        return Some(vec![Deed::new(Effect::Move, "take cover")]);
    }
    let has_pace = frame.clause.has(|part| {
        matches!(part, Part::Word(Sense::Haste | Sense::FullSpeed))
            || matches!(part, Part::Word(Sense::Pace(pace)) if *pace != Pace::March)
    });
    let only_hurries = action == Action::Hurry
        || (has_pace
            && action == Action::Move
            && frame.clause.parts.len() == 1
            && frame.is_alone());
    if only_hurries
        && frame
            .troops
            .units
            .iter()
            .any(|unit| unit.has_somewhere_to_go())
    {
        return Some(carry_on(frame, action == Action::Hurry));
    }
    if matches!(action, Action::Head | Action::Send | Action::Sidestep) && !course.by_road {
        // "Move up and fire", "go on".
        if (frame.has_sequel || frame.has_moved()) && !frame.clause.has_thing() {
            return Some(frame.note());
        }
        doubt_goal(frame);
    }
    None
}

pub fn doubt_goal(frame: &mut Frame) {
    let examples = frame.reader.roster.field.grid.example_places();
    let remedy = format!("Add a direction, a name from the map, or {examples}.");
    frame.doubt("this does not say where to go", remedy);
}

pub fn carry_on(frame: &mut Frame, is_faster: bool) -> Vec<Deed> {
    let manner = frame.manner();
    let words = if is_faster && manner.is_empty() {
        "hurry up".to_owned()
    } else {
        format!("carry on{}", manner.replacen(" in ", "; in ", 1))
    };
    vec![Deed::new(Effect::CarryOn, words)]
}

/// "Forward 2 to F5" is a move to F5 if that is how far it is.
fn reconcile_distance(frame: &mut Frame, course: &mut Course) {
    let (Some(to), Some(distance), false) = (&course.to, &course.distance, course.is_toward) else {
        return;
    };
    let roster = frame.reader.roster;
    let grid = &roster.field.grid;
    let reached = frame.last_goal().map(|goal| goal.at);
    let from = reached.or(frame.troops.at()).unwrap_or_default();
    let gap = if grid.is_board() && to.precision == Precision::Exact {
        grid.steps(from, to.at) * Grid::CELL
    } else {
        to.distance_to(from, roster)
    };
    let slack = if to.precision == Precision::Exact && grid.is_board() {
        0
    } else {
        3 * Grid::CELL / 4
    };
    let is_consistent = (gap - distance.length).abs() <= slack;
    let cause = "this gives both a distance and a place to stop";
    course.is_toward = !is_consistent
        && frame.choose(
            cause,
            "Drop one, or write \"toward\" for \"to\".",
            vec![false, true],
        );
    if !course.is_toward {
        course.distance = None;
    }
}

fn words_of(frame: &mut Frame, action: Action, course: &Course) -> String {
    let pace = frame.pace();
    let keeps_facing = frame.clause.take_word(Sense::KeepsFacing);
    let is_onward =
        frame.clause.take_word(Sense::Onward) && course.to.is_none() && course.distance.is_none();
    let is_sideways = action == Action::Sidestep
        && course.to.is_none()
        && !frame.reader.roster.field.grid.is_board();
    let mut words = match pace {
        _ if course.is_backward => "retire",
        _ if is_sideways => "sidestep",
        Some(pace) => pace.name(),
        None if course.to.is_none()
            && course
                .direction
                .as_deref()
                .is_none_or(|way| way == "forward") =>
        {
            "advance"
        }
        None => "move",
    }
    .to_owned();
    if let Some(distance) = &course.distance {
        words += &format!(" {}", distance.words);
    }
    match (&course.to, course.direction.as_deref()) {
        (Some(to), _) if course.is_toward => words += &format!(" toward {}", to.words),
        (Some(to), _) => words += &format!(" to {}", to.words),
        (None, Some("forward")) if pace.is_none() => {}
        (None, Some("back")) | (None, None) if course.is_backward => {}
        (None, Some(direction)) => words += &format!(" {direction}"),
        (None, None) if pace.is_some() && course.distance.is_none() => words += " forward",
        (None, None) => {}
    }
    if !course.via.is_empty() {
        let waypoints: Vec<&str> = course.via.iter().map(|spot| spot.words.as_str()).collect();
        words += &format!(" via {}", waypoints.join(" and "));
    }
    if course.by_road {
        words += " by road";
    }
    if keeps_facing && !course.is_backward {
        words += " without turning";
    }
    if let Some(pace) =
        pace.filter(|pace| (course.is_backward || is_sideways) && *pace != Pace::March)
    {
        words += &format!(
            " at {}",
            if pace == Pace::ColumnMarch {
                "column march".to_owned()
            } else {
                format!("the {}", pace.name())
            }
        );
    }
    if is_onward {
        words += " until told otherwise";
    }
    words += &frame.drawn_up();
    let moves = frame.clause.take(|part| match part {
        Part::Amount(amount) if amount.measure == Some(Measure::Moves) => Some(*amount),
        _ => None,
    });
    match moves {
        Some(moves) if moves.value.hundredths != HUNDREDTHS || course.to.is_some() => {
            format!("{words} for {} turns", moves.value.number())
        }
        _ => words,
    }
}
