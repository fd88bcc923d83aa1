//! Reads the times that follow a clause, and parts an order into the stages that they make.

use super::cursor::{Cursor, Found};
use super::instruction::{Instruction, Spanned};
use super::timing::{end_time, start_time};
use super::vocabulary::OTHERWISE;
use crate::error::Mistake;
use crate::orders::syntax::{Ending, Extent, Goal, Move, Step, Task, Until};

/// When the clause that has just been read starts, and when it ends, in either order.
pub fn times_after_clause(
    cursor: &mut Cursor,
) -> Result<(Option<Ending>, Option<Ending>), Mistake> {
    let mut start = trailing_time(cursor)?;
    let end = cursor.attempt(|cursor| {
        cursor.eat_mark(",");
        end_time(cursor)
    })?;
    if start.is_none() && end.is_some() {
        start = trailing_time(cursor)?;
    }
    Ok((start, end))
}

/// A time that belongs to the clause before it. After a comma, that is only one with no clause of its
/// own to follow. So is one that has a colon after it.
fn trailing_time(cursor: &mut Cursor) -> Found<Ending> {
    cursor.attempt(|cursor| {
        let has_comma = cursor.eat_mark(",");
        let Some(time) = start_time(cursor)? else {
            return Ok(None);
        };
        let is_last = cursor.is_done() || cursor.sees_mark(".;") || cursor.sees(OTHERWISE);
        let leads_next = cursor.sees_mark(":") || (has_comma && !is_last);
        Ok(if leads_next { None } else { Some(time) })
    })
}

/// Makes a clause last until `ending`. Fails, with the cause, if it is not a thing that lasts.
pub fn end_with(values: &mut Vec<Instruction>, ending: Ending) -> Result<(), &'static str> {
    // A move with no distance lasts for one turn already.
    if let (Ending::Turns(1), Some(Instruction::Step(Step::Go(last)))) = (&ending, values.last())
        && matches!(last.goal, Goal::By(_, Extent::OneMove))
    {
        return Ok(());
    }
    for value in values.iter_mut() {
        match value {
            Instruction::Fire(fire) => *value = Instruction::Step(Task::Fire(*fire).into()),
            Instruction::Step(Step::Go(Move {
                goal: Goal::By(_, extent @ Extent::OneMove),
                ..
            })) => *extent = Extent::Onward,
            Instruction::Limit(_) => return Err("a limit lasts as long as its order"),
            Instruction::Rejoin | Instruction::CancelIfs | Instruction::CancelLimits => {
                return Err("that is done at once, and does not last");
            }
            _ => {}
        }
    }
    if matches!(values[..], [Instruction::CarryOn(..)]) {
        values.push(Instruction::When(ending));
        return Ok(());
    }
    let steps = values.iter().filter_map(Instruction::step);
    let covers = steps.skip_while(|step| step.is_drill()).count();
    values.push(Instruction::Step(Step::Until(Until { ending, covers })));
    Ok(())
}

/// A fire clause applies throughout, unless it is all that a later stage of the order has.
pub fn stage_fire(instructions: &mut [Spanned<Instruction>]) {
    let stages = instructions.split_inclusive_mut(|instruction| instruction.value.is_timing());
    for stage in stages.skip(1) {
        if stage.iter().any(|instruction| instruction.value.is_move()) {
            continue;
        }
        for instruction in stage {
            if let Instruction::Fire(fire) = instruction.value {
                instruction.value = Instruction::Step(Task::Fire(fire).into());
            }
        }
    }
}

pub fn is_about_fire(instruction: &Instruction) -> bool {
    matches!(instruction, Instruction::Fire(_))
        || instruction
            .step()
            .and_then(Step::task)
            .is_some_and(Task::is_fire)
}
