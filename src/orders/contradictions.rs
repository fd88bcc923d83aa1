//! Refuses a sentence whose parts cannot all be obeyed.

use super::grammar::instruction::{Instruction, Spanned};
use super::grammar::sentence::ParsedSentence;
use super::syntax::{Limit, Step};
use crate::error::Mistake;
use crate::id::UnitId;
use std::collections::BTreeSet;

/// Fails if the sentence contradicts itself, or gives a post to a unit that it is not for.
pub fn check_sentence(sentence: &ParsedSentence, units: &BTreeSet<UnitId>) -> Result<(), Mistake> {
    let mut first_fire = None;
    for Spanned { value, span } in &sentence.instructions {
        let fault = |cause: String, remedy: &str| Err(Mistake::new(span.clone(), cause, remedy));
        match value {
            // A later line may overrule an earlier one's fire, as after `all`, but not its own.
            Instruction::Fire(fire) if *first_fire.get_or_insert(fire) != fire => {
                return fault(
                    "a unit has one fire order, which applies throughout".to_owned(),
                    "Keep just one, or say when to change, with \"until\".",
                );
            }
            Instruction::Arrange(arrangement)
                if let Some((outsider, _)) = arrangement
                    .posts
                    .iter()
                    .find(|(unit, _)| !units.contains(unit)) =>
            {
                return fault(
                    format!("{outsider} is not one of the units that this order is for"),
                    "Add it to them, or give it a line of its own.",
                );
            }
            Instruction::CarryOn(_, None)
            | Instruction::Rejoin
            | Instruction::CancelIfs
            | Instruction::CancelLimits
                if sentence.when.is_some() =>
            {
                return fault(
                    "that changes the plain order, so it cannot be part of an \"if\" order"
                        .to_owned(),
                    "Write \"when\" for \"if\", or say where the unit is to go.",
                );
            }
            _ => {}
        }
    }
    let steps = || {
        sentence
            .instructions
            .iter()
            .filter_map(|instruction| instruction.value.step())
    };
    let mut instructions = sentence.instructions.iter();
    let rejoin = instructions
        .clone()
        .find(|instruction| instruction.value == Instruction::Rejoin);
    if let Some(rejoin) = rejoin
        && instructions.any(|other| other.value.is_move() || other.value.is_timing())
    {
        return Err(Mistake::new(
            rejoin.span.clone(),
            "a unit rejoins at once, so that cannot wait or go with a move",
            "Send \"rejoin\" when the time comes, or end this order with \"then form on\" and a unit of the group.",
        ));
    }
    let no_charge = sentence
        .instructions
        .iter()
        .find(|instruction| instruction.value == Instruction::Limit(Limit::NoCharge));
    if let Some(limit) = no_charge
        && steps().any(|step| matches!(step, Step::Charge(_)))
    {
        return Err(Mistake::new(
            limit.span.clone(),
            "this line says both to charge and not to",
            "Drop one of the two.",
        ));
    }
    Ok(())
}
