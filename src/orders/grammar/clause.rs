//! Reads one clause: a verb, and what it takes.

use super::cursor::{Cursor, Found};
use super::direction::{direction_to_face, turn};
use super::movement::movement;
use super::place::sees_place_beside;
use super::target::{enemy, expected_enemy};
use super::unit_name::skip_articles;
use super::verb::{expected_verb, sees_verb};
use super::vocabulary::{FORMATIONS, IF, IN_PLACE, LEAD_INS, TRAILERS, VERBS, Verb};
use crate::error::{Mistake, choose_from};
use crate::orders::syntax::{Fire, Step, Target};
use crate::scenario::Formation;
use crate::text::lexer::Lexeme;

const BEFORE_FORMATION: &str = "into|in|to|as";

/// One thing that a clause tells a unit. A clause may hold several: "march in column to D4".
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Instruction {
    Step(Step),
    Fire(Fire),
    Hold,
}

/// The instructions of one clause. There is at least one.
pub fn clause(cursor: &mut Cursor) -> Result<Vec<Instruction>, Mistake> {
    cursor.skip(LEAD_INS);
    let start = cursor.at;
    let verb = cursor.pick(VERBS).ok_or_else(|| expected_verb(cursor))?;
    let instructions = match verb {
        Verb::Go(_)
        | Verb::Head
        | Verb::KeepGoing
        | Verb::Retire
        | Verb::Sidestep
        | Verb::Follow
        | Verb::Occupy
        | Verb::Cross => steps(movement(cursor, verb, start)?),
        Verb::Charge => {
            let target = target(cursor, "at|into|against|on")?;
            step(Step::Charge(target.unwrap_or(Target::Enemy(None))))
        }
        Verb::Face => step(Step::Face(direction_to_face(cursor)?)),
        Verb::Turn => step(turn(cursor)?),
        Verb::TurnBy(degrees) => step(Step::Turn(degrees)),
        Verb::Form => {
            let formation = formation(cursor)?.ok_or_else(|| expected_formation(cursor))?;
            steps(change_formation(cursor, Step::Form(formation))?)
        }
        Verb::Adopt(formation) => {
            cursor.eat("the guns|guns|the battery");
            steps(change_formation(cursor, Step::Form(formation))?)
        }
        Verb::Deploy => {
            let change = formation(cursor)?.map_or(Step::Deploy, Step::Form);
            steps(change_formation(cursor, change)?)
        }
        Verb::LieDown => step(Step::LieDown),
        Verb::Rise => step(Step::Rise),
        Verb::Hold => hold(cursor)?,
        Verb::Rally => step(Step::Rally),
        Verb::Fire => vec![Instruction::Fire(fire(cursor)?)],
        Verb::HoldFire => vec![Instruction::Fire(Fire::Hold)],
    };
    cursor.skip(TRAILERS);
    Ok(instructions)
}

fn step(step: Step) -> Vec<Instruction> {
    vec![Instruction::Step(step)]
}

fn steps(steps: Vec<Step>) -> Vec<Instruction> {
    steps.into_iter().map(Instruction::Step).collect()
}

fn sees_end_of_clause(cursor: &Cursor) -> bool {
    matches!(cursor.peek(0), None | Some(Lexeme::Mark(_)))
        || cursor.sees("and|then|but|otherwise|else|or|while|after that|afterward")
        || cursor.sees(IF)
        || cursor.sees(TRAILERS)
}

/// What follows "fire": "at will", "canister at the hussars", "at the hussars with canister".
fn fire(cursor: &mut Cursor) -> Result<Fire, Mistake> {
    let kinds = cursor.roster.ammunition;
    let named_before = cursor.pick(kinds);
    let target = if cursor.eat("at will|freely|away") {
        None
    } else {
        target(cursor, "at|on|upon|into")?
    };
    let named_after = cursor.attempt(|cursor| {
        if !cursor.eat("with") {
            return Ok(None);
        }
        Ok(cursor.pick(kinds))
    })?;
    Ok(match (named_before.or(named_after), target) {
        (Some(ammunition), target) => Fire::With(ammunition.into(), target),
        (None, Some(target)) => Fire::At(target),
        (None, None) => Fire::AtWill,
    })
}

/// The enemy that a verb is aimed at, unless the clause ends here.
fn target(cursor: &mut Cursor, prepositions: &str) -> Found<Target> {
    let has_preposition = cursor.eat(prepositions);
    let target = enemy(cursor)?;
    if target.is_none() && (has_preposition || !sees_end_of_clause(cursor)) {
        return Err(expected_enemy(cursor));
    }
    cursor.eat("in range|with the bayonet");
    Ok(target)
}

fn formation(cursor: &mut Cursor) -> Found<Formation> {
    cursor.attempt(|cursor| {
        cursor.eat(BEFORE_FORMATION);
        skip_articles(cursor);
        let formation = cursor.pick(FORMATIONS);
        cursor.eat("formation");
        Ok(formation)
    })
}

fn expected_formation(cursor: &mut Cursor) -> Mistake {
    cursor.eat(BEFORE_FORMATION);
    let choices = ["line", "double line", "column", "skirmish", "foragers"];
    cursor.expected("a formation", choose_from(cursor.word(), choices))
}

/// Makes `change`, perhaps somewhere else and facing some way: "form line at D4 facing south".
fn change_formation(cursor: &mut Cursor, change: Step) -> Result<Vec<Step>, Mistake> {
    let is_elsewhere = cursor.eat("at|on|in|along") || sees_place_beside(cursor);
    let mut steps = if is_elsewhere {
        occupy(cursor)?
    } else {
        Vec::new()
    };
    // The unit forms up before it turns.
    let last_turn = steps.pop_if(|last| matches!(last, Step::Face(_)));
    steps.push(change);
    steps.extend(last_turn);
    if cursor.eat("facing") {
        steps.push(Step::Face(direction_to_face(cursor)?));
    }
    Ok(steps)
}

/// Reads on as if "occupy" had been written here.
fn occupy(cursor: &mut Cursor) -> Result<Vec<Step>, Mistake> {
    let start = cursor.at;
    movement(cursor, Verb::Occupy, start)
}

/// What follows "hold" or "stay": nothing, "your ground", "in line", "the ford".
fn hold(cursor: &mut Cursor) -> Result<Vec<Instruction>, Mistake> {
    let is_in_place = cursor.eat(IN_PLACE) && !cursor.sees("at|in|on|behind");
    // "Ford" and "line" are verbs too, but not after "hold".
    if is_in_place || sees_end_of_clause(cursor) || (sees_verb(cursor) && !cursor.sees("ford|line"))
    {
        return Ok(vec![Instruction::Hold]);
    }
    let step = if let Some(formation) = formation(cursor)? {
        Step::Form(formation)
    } else if cursor.eat("facing") {
        Step::Face(direction_to_face(cursor)?)
    } else {
        return occupy(cursor).map(steps);
    };
    Ok(vec![Instruction::Hold, Instruction::Step(step)])
}
