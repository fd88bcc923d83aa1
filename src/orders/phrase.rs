//! A clause as it was typed, with just enough of its meaning for a draft to keep, move or replace
//! it.

use super::grammar::instruction::{Instruction, Spanned};
use super::grammar::sentence::ParsedSentence;
use super::syntax::{Fire, Step};
use crate::scenario::Formation;

/// What a clause is about. One that is about several things counts as the first of them here:
/// "march in column to D4" is chiefly a move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Move,
    Formation,
    Facing,
    Posture,
    Fire,
    Limit,
}

impl Topic {
    fn of(instruction: &Instruction) -> Self {
        match instruction {
            Instruction::Hold => Self::Move,
            Instruction::Step(
                Step::Go(_) | Step::Charge(_) | Step::Rally | Step::Mission(_) | Step::Until(_),
            )
            | Instruction::When(_)
            | Instruction::CarryOn(..)
            | Instruction::Rejoin => Self::Move,
            Instruction::Arrange(_) => Self::Formation,
            Instruction::Limit(_) | Instruction::CancelIfs | Instruction::CancelLimits => {
                Self::Limit
            }
            Instruction::Step(Step::Form(_) | Step::Deploy) => Self::Formation,
            Instruction::Step(Step::Face(_) | Step::Turn(_)) => Self::Facing,
            Instruction::Step(Step::LieDown | Step::Rise) => Self::Posture,
            Instruction::Fire(_) => Self::Fire,
        }
    }
}

#[derive(Clone)]
pub struct Phrase {
    pub text: String,
    pub topic: Topic,
    pub is_hold: bool,
    /// Whether, when it is tapped, it is meant for now and not for the end of a march.
    pub comes_first: bool,
    /// How many of the unit's steps it stands for.
    pub steps: usize,
}

impl Phrase {
    pub fn hold() -> Self {
        Self {
            text: "hold".to_owned(),
            topic: Topic::Move,
            is_hold: true,
            comes_first: false,
            steps: 0,
        }
    }

    /// A phrase for each clause of a sentence that was read from `line`.
    pub fn all_in(sentence: &ParsedSentence, line: &str) -> Vec<Self> {
        let clauses = sentence
            .instructions
            .chunk_by(|one, next| one.span == next.span);
        clauses.map(|clause| Self::new(clause, line)).collect()
    }

    fn new(clause: &[Spanned<Instruction>], line: &str) -> Self {
        let first = &clause[0];
        let prepares_to_move = match first.value {
            Instruction::Step(Step::Form(formation)) => formation != Formation::Unlimbered,
            Instruction::Step(Step::Rise) => true,
            _ => false,
        };
        let instructions = || clause.iter().map(|instruction| &instruction.value);
        Self {
            text: words_of(first, line).to_owned(),
            topic: instructions().map(Topic::of).min().unwrap_or(Topic::Move),
            is_hold: first.value == Instruction::Hold,
            comes_first: prepares_to_move && clause.len() == 1,
            steps: instructions()
                .filter(|instruction| matches!(instruction, Instruction::Step(_)))
                .count(),
        }
    }
}

/// "Hussars: form line; advance 3".
pub fn order_line(subject: &str, phrases: &[Phrase]) -> String {
    let clauses: Vec<&str> = phrases.iter().map(|phrase| phrase.text.as_str()).collect();
    format!("{subject}: {}", clauses.join("; "))
}

/// The words that an instruction was read from. What "unless" implies was never typed.
fn words_of<'a>(instruction: &Spanned<Instruction>, line: &'a str) -> &'a str {
    match instruction.value {
        _ if !instruction.span.is_empty() => &line[instruction.span.clone()],
        Instruction::Fire(Fire::Hold) => "hold fire",
        Instruction::Fire(_) => "fire at will",
        _ => "hold",
    }
}
