//! Reads one clause: a verb, and what it takes.

use super::condition::whole_number;
use super::cursor::{Cursor, Found};
use super::direction::{direction_to_face, turn};
use super::drawn_up::DrawnUp;
use super::instruction::{Haste, Instruction};
use super::limit::{after_stay, fire_limit, limit};
use super::mission::{enemy_or_ground, friends, mission};
use super::movement::movement;
use super::place::sees_place_beside;
use super::target::{enemy, expected_enemy};
use super::timing::sees_timing;
use super::unit_name::skip_articles;
use super::verb::{expected_verb, sees_end_of_clause, sees_verb};
use super::vocabulary::{IN_PLACE, LEAD_INS, MissionVerb, PACES, TRAILERS, VERBS, Verb};
use crate::error::{Mistake, choose_from};
use crate::orders::syntax::{Ending, Extent, Fire, Move, Pace, Place, Step, Target, Task, Until};
use crate::scenario::Formation;

const BEFORE_FORMATION: &str = "into|in|to|as";

/// The instructions of one clause. There is at least one.
pub fn clause(cursor: &mut Cursor) -> Result<Vec<Instruction>, Mistake> {
    cursor.skip(LEAD_INS);
    if let Some(instructions) = without_verb(cursor) {
        return Ok(instructions);
    }
    let start = cursor.at;
    let verb = cursor.pick(VERBS).ok_or_else(|| expected_verb(cursor))?;
    let instructions = match verb {
        Verb::Go(Some(pace)) if is_last_word(cursor) => {
            carry_on_or_advance(Haste::At(pace), Some(pace), Extent::OneMove)
        }
        Verb::KeepGoing if is_last_word(cursor) => {
            carry_on_or_advance(Haste::AsBefore, None, Extent::Onward)
        }
        Verb::Go(_)
        | Verb::Head
        | Verb::KeepGoing
        | Verb::Retire
        | Verb::Sidestep
        | Verb::Follow
        | Verb::Occupy
        | Verb::Cross => movement(cursor, verb, start)?,
        Verb::CarryOn => carry_on(cursor, start)?,
        Verb::Hurry if sees_end_of_clause(cursor) => {
            vec![Instruction::CarryOn(Haste::Faster, None)]
        }
        Verb::Hurry => movement(cursor, Verb::Go(Some(Pace::QuickMarch)), start)?,
        Verb::Charge => {
            let target = target(cursor, "at|into|against|on")?;
            step(Step::Charge(target.unwrap_or(Target::Enemy(None))))
        }
        Verb::Face => step(Step::Face(direction_to_face(cursor)?)),
        Verb::Turn => step(turn(cursor)?),
        Verb::TurnBy(degrees) => step(Step::Turn(degrees)),
        Verb::Form => form(cursor, start)?,
        Verb::Adopt(formation) => {
            cursor.eat("the guns|guns|the battery");
            change_formation(cursor, Some(Step::Form(formation)))?
        }
        Verb::Deploy => match formation(cursor)? {
            Some(drawn_up) => take_up(cursor, &drawn_up)?,
            None => change_formation(cursor, Some(Step::Deploy))?,
        },
        Verb::LieDown => step(Step::LieDown),
        Verb::Rise => step(Step::Rise),
        Verb::Hold => hold(cursor, start)?,
        Verb::Rally => step(Step::Rally),
        Verb::Fire => vec![fire(cursor)?],
        Verb::HoldFire => {
            vec![fire_limit(cursor)?.map_or(Instruction::Fire(Fire::Hold), Instruction::Limit)]
        }
        Verb::Mission(MissionVerb::TakeCover)
            if !sees_end_of_clause(cursor) && !sees_verb(cursor) =>
        {
            occupy(cursor)?
        }
        Verb::Mission(verb) => mission(cursor, verb)?,
        Verb::Limit(verb) => vec![Instruction::Limit(limit(cursor, verb)?)],
        Verb::Rejoin => rejoin(cursor)?,
        Verb::CancelIfs => vec![Instruction::CancelIfs],
        Verb::CancelLimits => vec![Instruction::CancelLimits],
    };
    cursor.skip(TRAILERS);
    Ok(instructions)
}

/// A pace or a formation by itself: "at the double", "in two lines".
fn without_verb(cursor: &mut Cursor) -> Option<Vec<Instruction>> {
    if let Some(pace) = cursor.pick(PACES) {
        return Some(vec![Instruction::CarryOn(Haste::At(pace), None)]);
    }
    let mut drawn_up = DrawnUp::default();
    drawn_up.read(cursor).then(|| drawn_up.around(Vec::new()))
}

/// Whether nothing follows but a full stop or a courtesy.
fn is_last_word(cursor: &mut Cursor) -> bool {
    cursor.look_ahead(|cursor| {
        while cursor.eat_mark(".,") || cursor.eat(TRAILERS) {}
        cursor.is_done()
    })
}

/// For words that keep a unit going if it has somewhere to go, and otherwise send it forward.
fn carry_on_or_advance(haste: Haste, pace: Option<Pace>, extent: Extent) -> Vec<Instruction> {
    let advance = Step::Go(Move::forward(extent, pace));
    vec![Instruction::CarryOn(haste, Some(advance))]
}

/// What follows "carry on", which stood at `start`: nothing, a pace, or a new place to go.
fn carry_on(cursor: &mut Cursor, start: usize) -> Result<Vec<Instruction>, Mistake> {
    let after_verb = cursor.at;
    let haste = cursor.pick(PACES).map_or(Haste::AsBefore, Haste::At);
    if sees_end_of_clause(cursor) {
        return Ok(vec![Instruction::CarryOn(haste, None)]);
    }
    cursor.at = after_verb;
    movement(cursor, Verb::Head, start)
}

/// What follows "rejoin". A unit can only go back to the body that it left, so the name adds nothing.
fn rejoin(cursor: &mut Cursor) -> Result<Vec<Instruction>, Mistake> {
    if !cursor.eat("the group|its group|their group|the others|the line")
        && !sees_end_of_clause(cursor)
    {
        friends(cursor)?;
    }
    Ok(vec![Instruction::Rejoin])
}

/// What follows "form", or "switch", which stood at `start` and may be a change of target.
fn form(cursor: &mut Cursor, start: usize) -> Result<Vec<Instruction>, Mistake> {
    if let Some(drawn_up) = formation(cursor)? {
        return take_up(cursor, &drawn_up);
    }
    if cursor
        .typed_from(start)
        .to_lowercase()
        .starts_with("switch")
        && cursor.sees("to")
    {
        return Ok(vec![fire(cursor)?]);
    }
    Err(expected_formation(cursor))
}

fn take_up(cursor: &mut Cursor, drawn_up: &DrawnUp) -> Result<Vec<Instruction>, Mistake> {
    let mut instructions = change_formation(cursor, drawn_up.formation.map(Step::Form))?;
    instructions.extend(drawn_up.arrangement());
    Ok(instructions)
}

fn step(step: Step) -> Vec<Instruction> {
    vec![Instruction::Step(step)]
}

/// What follows "fire": "at will", "canister at the hussars", "at the hussars with canister", "on
/// the village".
fn fire(cursor: &mut Cursor) -> Result<Instruction, Mistake> {
    let kinds = cursor.roster.ammunition;
    let named_before = cursor.pick(kinds);
    let mut target = None;
    if !cursor.eat("at will|freely|away")
        && !sees_timing(cursor)
        && (cursor.eat("at|on|upon|into|to") || !sees_end_of_clause(cursor))
    {
        let start = cursor.at;
        match enemy_or_ground(cursor)? {
            Place::Troops(enemy) => target = Some(enemy),
            _ if named_before.is_some() => {
                return Err(cursor.mistake_from(
                    start,
                    "a load is chosen for one unit, not a place",
                    "Write \"bombard\" and the place, and the load as a clause of its own.",
                ));
            }
            place => {
                cursor.antecedents.place = Some(place.clone());
                return Ok(Instruction::Step(Task::Bombard(place).into()));
            }
        }
        cursor.eat("in range");
    }
    let named_after = cursor.attempt(|cursor| {
        if !cursor.eat("with") {
            return Ok(None);
        }
        Ok(cursor.pick(kinds))
    })?;
    Ok(Instruction::Fire(
        match (named_before.or(named_after), target) {
            (Some(ammunition), target) => Fire::With(ammunition.into(), target),
            (None, Some(target)) => Fire::At(target),
            (None, None) => Fire::AtWill,
        },
    ))
}

/// The enemy that a verb is aimed at, unless the clause ends here.
fn target(cursor: &mut Cursor, prepositions: &str) -> Found<Target> {
    if sees_timing(cursor) {
        return Ok(None);
    }
    let has_preposition = cursor.eat(prepositions);
    let target = enemy(cursor)?;
    if target.is_none() && (has_preposition || !sees_end_of_clause(cursor)) {
        return Err(expected_enemy(cursor));
    }
    cursor.eat("in range|with the bayonet");
    Ok(target)
}

fn formation(cursor: &mut Cursor) -> Found<DrawnUp> {
    cursor.attempt(|cursor| {
        cursor.eat(BEFORE_FORMATION);
        skip_articles(cursor);
        let mut drawn_up = DrawnUp::default();
        Ok(drawn_up.read_name(cursor).then_some(drawn_up))
    })
}

fn expected_formation(cursor: &mut Cursor) -> Mistake {
    cursor.eat(BEFORE_FORMATION);
    let choices = ["line", "double line", "column", "skirmish", "foragers"];
    cursor.expected("a formation", choose_from(cursor.word(), choices))
}

/// Makes `change`, perhaps somewhere else and facing some way: "form line at D4 facing south".
fn change_formation(
    cursor: &mut Cursor,
    change: Option<Step>,
) -> Result<Vec<Instruction>, Mistake> {
    let is_elsewhere =
        !sees_timing(cursor) && (cursor.eat("at|on|in|along") || sees_place_beside(cursor));
    let mut instructions = if is_elsewhere {
        occupy(cursor)?
    } else {
        Vec::new()
    };
    // The unit forms up before it turns.
    let last_turn = instructions.pop_if(|last| matches!(last, Instruction::Step(Step::Face(_))));
    instructions.extend(change.map(Instruction::Step));
    instructions.extend(last_turn);
    if cursor.eat("facing") {
        instructions.push(Instruction::Step(Step::Face(direction_to_face(cursor)?)));
    }
    Ok(instructions)
}

/// Reads on as if "occupy" had been written here.
fn occupy(cursor: &mut Cursor) -> Result<Vec<Instruction>, Mistake> {
    let start = cursor.at;
    movement(cursor, Verb::Occupy, start)
}

/// What follows "hold" or "stay", which stood at `start`: nothing, "your ground", "in line", "the ford".
fn hold(cursor: &mut Cursor, start: usize) -> Result<Vec<Instruction>, Mistake> {
    let verb = cursor.typed_from(start).to_lowercase();
    if (verb.starts_with("stay") || verb.starts_with("remain"))
        && let Some(limit) = after_stay(cursor)?
    {
        return Ok(vec![Instruction::Limit(limit)]);
    }
    // "Wait two turns" is "wait for two turns".
    if cursor.look_ahead(|cursor| cursor.number().is_some() && cursor.eat("turn")) {
        let ending = Ending::Turns(whole_number(cursor, "a number of turns")?);
        cursor.eat("turn");
        return Ok(vec![
            Instruction::Hold,
            Instruction::Step(Step::Until(Until { ending, covers: 0 })),
        ]);
    }
    let is_in_place = cursor.eat(IN_PLACE) && !cursor.sees("at|in|on|behind");
    // "Ford" and "line" are verbs too, but not after "hold".
    if is_in_place || sees_end_of_clause(cursor) || (sees_verb(cursor) && !cursor.sees("ford|line"))
    {
        return Ok(vec![Instruction::Hold]);
    }
    let step = if let Some(drawn_up) = formation(cursor)? {
        Step::Form(drawn_up.formation.unwrap_or(Formation::DoubleLine))
    } else if cursor.eat("facing") {
        Step::Face(direction_to_face(cursor)?)
    } else {
        return occupy(cursor);
    };
    Ok(vec![Instruction::Hold, Instruction::Step(step)])
}
