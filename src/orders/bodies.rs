//! Fits a sentence to the units that it is for. Several that are sent to one place go as a body,
//! and a leader among them rides with them.

use std::collections::BTreeSet;

use super::grammar::instruction::{Instruction, Spanned};
use super::grammar::sentence::ParsedSentence;
use super::groups::KnownGroup;
use super::roster::{Roster, RosterUnit};
use super::syntax::{Body, Fire, Goal, March, Mission, Move, Step, Task};
use crate::id::UnitId;
use crate::scenario::Kind;

/// The units that one sentence is for.
pub struct Addressees {
    pub units: BTreeSet<UnitId>,
    /// Present if they go together.
    pub body: Option<Body>,
    /// Whether they were named as a group.
    pub is_group: bool,
    /// How many of them are not leaders.
    troops: usize,
}

impl Addressees {
    /// `units` are those that the sentence's subject comes to.
    pub fn new(sentence: &ParsedSentence, mut units: BTreeSet<UnitId>, roster: &Roster) -> Self {
        let mut name = sentence.subject.group.clone();
        if let Some(group) = group_led_in_attack(sentence, &units, roster) {
            units = group
                .units
                .iter()
                .copied()
                .filter(|&id| roster.unit(id).is_some_and(RosterUnit::takes_orders))
                .collect();
            name = Some(group.name.clone());
        }
        let is_group = name.is_some();
        let troops = units.iter().filter(|&&id| !is_leader(roster, id)).count();
        let goes_together = |instruction: &Spanned<Instruction>| match &instruction.value {
            Instruction::Step(Step::Go(order)) => is_group || is_to_place(order),
            Instruction::Step(Step::Mission(_)) => true,
            Instruction::Step(Step::Charge(_) | Step::Until(_)) | Instruction::When(_) => is_group,
            Instruction::Arrange(_) => {
                is_group
                    || sentence
                        .instructions
                        .iter()
                        .any(|other| other.value.is_move())
                    || !has_formation(sentence)
            }
            _ => false,
        };
        let is_body = troops > 0
            && units.len() > 1
            && !roster.is_deploying
            && sentence.instructions.iter().any(goes_together);
        let body = units.first().filter(|_| is_body).map(|&first| Body {
            name,
            first,
            size: units.len(),
        });
        Self {
            units,
            body,
            is_group,
            troops,
        }
    }

    /// What an instruction comes to for one of the units. `None` if it is not for that unit.
    pub fn fit(
        &self,
        unit: UnitId,
        sentence: &ParsedSentence,
        position: usize,
        roster: &Roster,
    ) -> Option<Instruction> {
        let instruction = &sentence.instructions[position];
        let next = sentence.instructions.get(position + 1);
        if self.body.is_none() {
            return match &instruction.value {
                Instruction::Arrange(_) => None,
                value => Some(value.clone()),
            };
        }
        if is_leader(roster, unit) {
            return (position == 0).then(|| Instruction::Step(Task::Ride.into()));
        }
        match &instruction.value {
            Instruction::Step(Step::Go(order)) if self.troops > 1 => {
                let is_on_the_way =
                    next.is_some_and(|next| next.span == instruction.span && next.value.is_move());
                if is_on_the_way
                    || matches!(
                        order.goal,
                        Goal::Via(_) | Goal::Follow(_) | Goal::FollowAt(..)
                    )
                {
                    return Some(instruction.value.clone());
                }
                let march = March {
                    order: Move {
                        pace: None,
                        ..order.clone()
                    },
                    facing: None,
                };
                let mission = Mission {
                    pace: order.pace,
                    ..Task::March(march).into()
                };
                Some(Instruction::Step(Step::Mission(Box::new(mission))))
            }
            Instruction::Arrange(_) if self.troops < 2 => None,
            value => Some(value.clone()),
        }
    }

    /// Whether a unit that cannot do as an instruction says is let off, so long as another can. A
    /// unit that is named by itself is not, unless the formation is also the shape of the body.
    pub fn excuses(
        &self,
        unit: UnitId,
        sentence: &ParsedSentence,
        instruction: &Spanned<Instruction>,
    ) -> bool {
        let is_swept_along =
            self.is_group || (self.body.is_some() && !sentence.subject.named.contains(&unit));
        is_swept_along || self.is_shape_of_body(sentence, instruction)
    }

    pub fn is_shape_of_body(
        &self,
        sentence: &ParsedSentence,
        instruction: &Spanned<Instruction>,
    ) -> bool {
        let arranges = |other: &Spanned<Instruction>| {
            other.span == instruction.span && matches!(other.value, Instruction::Arrange(_))
        };
        self.body.is_some()
            && matches!(instruction.value, Instruction::Step(Step::Form(_)))
            && sentence.instructions.iter().any(arranges)
    }
}

fn is_to_place(order: &Move) -> bool {
    matches!(order.goal, Goal::To(_) | Goal::Occupy(_) | Goal::Across(_))
}

fn has_formation(sentence: &ParsedSentence) -> bool {
    sentence
        .instructions
        .iter()
        .any(|instruction| matches!(instruction.value, Instruction::Step(Step::Form(_))))
}

fn is_leader(roster: &Roster, id: UnitId) -> bool {
    roster
        .unit(id)
        .is_some_and(|unit| unit.kind == Kind::Leader)
}

/// If the sentence tells one leader to charge or attack: the smallest group of troops that he is in.
fn group_led_in_attack<'a>(
    sentence: &ParsedSentence,
    units: &BTreeSet<UnitId>,
    roster: &'a Roster,
) -> Option<&'a KnownGroup> {
    let leader = units
        .first()
        .filter(|&&unit| units.len() == 1 && is_leader(roster, unit))?;

    if !sentence
        .instructions
        .iter()
        .filter_map(|instruction| instruction.value.step())
        .any(Step::goes_for_enemy)
    {
        return None;
    }
    let has_troops = |group: &&KnownGroup| {
        group.units.iter().any(|&id| {
            !is_leader(roster, id) && roster.unit(id).is_some_and(RosterUnit::takes_orders)
        })
    };
    let groups = roster
        .groups
        .known()
        .iter()
        .filter(|group| group.units.contains(leader));
    groups
        .filter(has_troops)
        .min_by_key(|group| group.units.len())
}

/// What a unit that is let off an instruction does instead: the same at its own pace, or for guns to
/// fire on what the rest charge.
pub fn next_best(instruction: &Instruction) -> Option<Instruction> {
    let step = match instruction.step()? {
        Step::Go(order) if order.pace.is_some() => Step::Go(Move {
            pace: None,
            ..order.clone()
        }),
        Step::Mission(mission) if mission.pace.is_some() => Step::Mission(Box::new(Mission {
            pace: None,
            ..(**mission).clone()
        })),
        Step::Charge(target) => Task::Fire(Fire::At(*target)).into(),
        _ => return None,
    };
    Some(Instruction::Step(step))
}
