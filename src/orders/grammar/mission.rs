//! Reads what follows the verb of a mission.

use super::coordinates::compass;
use super::cursor::Cursor;
use super::drawn_up::DrawnUp;
use super::group_name::{are_enemies, match_groups, mentioned_group};
use super::instruction::Instruction;
use super::limit::whose_range;
use super::place::{plain_place, required_place, sees_place_beside, sees_start_of_place};
use super::target::enemy;
use super::unit_name::{match_units_preferring, one_unit, skip_articles};
use super::verb::sees_end_of_clause;
use super::vocabulary::{MissionVerb, PACES, Phrases};
use crate::error::Mistake;
use crate::geometry::Grid;
use crate::orders::syntax::{Approach, Attack, Hand, Mission, Place, Step, Target, Task};

const FLANKS: Phrases<Hand> = &[
    ("left flank|left", Hand::Left),
    ("right flank|right", Hand::Right),
];

/// The mission, and any formation or arrangement that goes with it.
pub fn mission(cursor: &mut Cursor, verb: MissionVerb) -> Result<Vec<Instruction>, Mistake> {
    let mut mission = Mission::from(task(cursor, verb)?);
    let mut drawn_up = DrawnUp::default();
    loop {
        if let Some(pace) = cursor.pick(PACES) {
            mission.pace = Some(pace);
        } else if !drawn_up.read(cursor) && !read_manner_of_attack(cursor, &mut mission.task)? {
            break;
        }
    }
    if let Task::Attack(Attack { target: place, .. }) | Task::Defend(place) | Task::Scout(place) =
        &mission.task
    {
        cursor.antecedents.place = Some(place.clone());
    }
    Ok(drawn_up.around(vec![Step::Mission(Box::new(mission))]))
}

fn task(cursor: &mut Cursor, verb: MissionVerb) -> Result<Task, Mistake> {
    Ok(match verb {
        MissionVerb::Attack => {
            cursor.eat("at|on|against|into");
            let target = if cursor.sees("from|in flank|together with") || sees_end_of_clause(cursor)
            {
                Place::Troops(Target::Enemy(None))
            } else {
                enemy_or_ground(cursor)?
            };
            Task::Attack(Attack {
                target,
                approach: None,
                with: None,
            })
        }
        MissionVerb::Defend => defence(cursor)?,
        MissionVerb::Support => Task::Support(Some(friends(cursor)?)),
        MissionVerb::FollowUp => Task::Support(None),
        MissionVerb::FormOn(hand) => Task::FormOn(friends(cursor)?, hand),
        MissionVerb::Screen => match flank(cursor) {
            Some(hand) => Task::CoverFlank(hand),
            None => Task::Screen(friends(cursor)?),
        },
        MissionVerb::Scout => Task::Scout(place_to_scout(cursor)?),
        MissionVerb::TakeCover => Task::TakeCover,
        MissionVerb::GetOutOfRange => Task::FallBack(whose_range(cursor)?),
        MissionVerb::Relieve => {
            let start = cursor.at;
            let Place::Troops(Target::Unit(friend)) = friends(cursor)? else {
                return Err(cursor.mistake_from(
                    start,
                    "one unit relieves one other",
                    "Give each a line of its own.",
                ));
            };
            Task::Relieve(friend)
        }
        MissionVerb::Pursue => Task::Pursue(enemy(cursor)?.unwrap_or(Target::Enemy(None))),
    })
}

/// "The left flank", "our right". Not "the left wing", which is troops.
fn flank(cursor: &mut Cursor) -> Option<Hand> {
    let start = cursor.at;
    cursor.eat("the|our|my");
    let hand = if match_groups(cursor).is_some() {
        None
    } else {
        cursor.pick(FLANKS)
    };
    if hand.is_none() {
        cursor.at = start;
    }
    hand
}

/// Enemy troops, a group of them, or a piece of ground.
pub fn enemy_or_ground(cursor: &mut Cursor) -> Result<Place, Mistake> {
    let start = cursor.at;
    let place = cursor.look_ahead(plain_place);
    if !matches!(
        &place,
        Ok(Some(
            Place::Feature(_)
                | Place::Objective(_)
                | Place::Cell(_)
                | Place::Point(_)
                | Place::Group(_)
        ))
    ) && !sees_place_beside(cursor)
        && let Some(target) = enemy(cursor)?
    {
        return Ok(Place::Troops(target));
    }
    let place = required_place(cursor)?;
    if let Place::Group(group) = &place
        && !are_enemies(cursor, &group.units)
    {
        return Err(cursor.mistake_from(
            start,
            format!("{} is on your own side", group.name),
            "Name an enemy, or a place.",
        ));
    }
    Ok(place)
}

/// What follows "defend".
fn defence(cursor: &mut Cursor) -> Result<Task, Mistake> {
    if let Some(hand) = flank(cursor) {
        return Ok(Task::CoverFlank(hand));
    }
    cursor.eat("in|at|on|along");
    let start = cursor.at;
    let place = required_place(cursor)?;
    if place.is_troops() {
        let remedy =
            "To attack troops write \"attack\", and to help friends \"support\" or \"screen\".";
        return Err(cursor.mistake_from(start, "only a place can be defended", remedy));
    }
    Ok(Task::Defend(place))
}

/// A unit or a group of the writer's own side.
pub fn friends(cursor: &mut Cursor) -> Result<Place, Mistake> {
    let start = cursor.at;
    skip_articles(cursor);
    let place = if let Some(group) = mentioned_group(cursor)? {
        Place::Group(group)
    } else if let Some(units) = match_units_preferring(cursor, |unit| !unit.is_enemy()) {
        Place::Troops(Target::Unit(one_unit(cursor, &units)?.id))
    } else {
        let remedy = match cursor
            .roster
            .suggest_unit(cursor.word(), |unit| !unit.is_enemy())
        {
            Some(meant) => format!("Did you mean {meant}?"),
            None => "Name a unit or a group as the report does.".to_owned(),
        };
        return Err(cursor.expected("a unit or a group of your own side", remedy));
    };
    if are_enemies(cursor, place.units()) {
        return Err(cursor.mistake_from(
            start,
            "those are the enemy's troops",
            "Name a unit or a group of your own side.",
        ));
    }
    cursor.antecedents.has_friend = true;
    Ok(place)
}

/// With no place, it is the middle of the enemy's edge of the table.
fn place_to_scout(cursor: &mut Cursor) -> Result<Place, Mistake> {
    cursor.eat("toward|to|as far as");
    let mut way = cursor.roster.forward;
    if !sees_start_of_place(cursor)
        && let Some(compass) = compass(cursor)
    {
        way = compass;
    } else if !cursor.eat("ahead|forward") && !sees_end_of_clause(cursor) {
        return required_place(cursor);
    }
    let table = cursor.roster.field.grid.bounds().grown(-Grid::CELL / 2);
    let edge = table.clamp(table.min.midway(table.max) + way.step(table.max.x + table.max.y));
    Ok(Place::Cell(cursor.roster.field.grid.nearest_cell(edge)))
}

/// "From the east", "in flank" or "together with the guard". Says whether there was one.
fn read_manner_of_attack(cursor: &mut Cursor, task: &mut Task) -> Result<bool, Mistake> {
    let Task::Attack(attack) = task else {
        return Ok(false);
    };
    let start = cursor.at;
    cursor.eat_mark(",");
    if cursor.eat("in flank|in the flank|on the flank|from the flank|from a flank") {
        attack.approach = Some(Approach::InFlank);
    } else if cursor.eat("together with|along with|alongside|in concert with") {
        attack.with = Some(friends(cursor)?);
    } else if cursor.look_ahead(|cursor| {
        cursor.eat("with") && friends(cursor).is_ok() && sees_end_of_clause(cursor)
    }) {
        cursor.eat("with");
        attack.with = Some(friends(cursor)?);
    } else if !cursor.sees("from turn") && cursor.eat("from") {
        let remedy = "Write, say, from the east, or in flank.";
        let side =
            compass(cursor).ok_or_else(|| cursor.expected("a point of the compass", remedy))?;
        attack.approach = Some(Approach::From(side));
    } else {
        cursor.at = start;
        return Ok(false);
    }
    Ok(true)
}
