//! Which units an event names. The fog decides who is told of it from this.
//!
//! `Event::parties` spells out every field of every event, with no wildcard and no `..`, so that a
//! new event or field does not compile until someone has said whether it names a unit. The same goes
//! for the records inside an event that an enemy may be shown.

#![deny(clippy::wildcard_enum_match_arm)]

use super::action::{Action, Marker, Victim};
use super::event::{Event, Phase};
use super::fire::{Shot, Volley};
use super::melee::{Contact, Fighter};
use super::movement::Movement;
use super::stragglers::Stragglers;
use crate::id::UnitId;

/// The units that an event names.
#[derive(Debug, Default)]
pub struct Parties {
    /// The one that it is chiefly about.
    pub unit: Option<UnitId>,
    /// Any others that take part in it.
    pub others: Vec<UnitId>,
    /// Any that it names besides. The fog takes each out of the event, unless it can be seen.
    pub mentioned: Vec<UnitId>,
}

impl Parties {
    /// Every unit that is named, in whatever way.
    pub fn named(&self) -> impl Iterator<Item = UnitId> {
        let Self {
            unit,
            others,
            mentioned,
        } = self;
        unit.iter().chain(others).chain(mentioned).copied()
    }

    fn of(unit: UnitId, others: impl IntoIterator<Item = UnitId>) -> Self {
        Self {
            unit: Some(unit),
            others: others.into_iter().collect(),
            mentioned: Vec::new(),
        }
    }

    fn only(unit: UnitId) -> Self {
        Self::of(unit, None)
    }

    fn among(others: Vec<UnitId>) -> Self {
        Self {
            unit: None,
            others,
            mentioned: Vec::new(),
        }
    }

    fn mentioning(mut self, units: impl IntoIterator<Item = UnitId>) -> Self {
        self.mentioned.extend(units);
        self
    }

    fn of_action(action: &Action) -> Self {
        let Action {
            name: _,
            kind: _,
            unit,
            target,
            provoked_by,
            factors: _,
            rolls: _,
            passed: _,
            victims,
            patches: _,
            rule: _,
        } = action;
        let mut parties = Self::of(*unit, *target).mentioning(*provoked_by);
        for Victim {
            unit,
            hits,
            rolls: _,
        } in victims
        {
            if Some(*unit) == *target {
                continue;
            }
            if *hits > 0 {
                parties.others.push(*unit);
            } else {
                parties.mentioned.push(*unit);
            }
        }
        parties
    }

    fn of_melee<'a>(fighters: impl Iterator<Item = &'a Fighter>) -> Self {
        let mut units = Vec::new();
        for Fighter {
            unit,
            points: _,
            aspect: _,
            bonus: _,
            roll: _,
        } in fighters
        {
            units.push(*unit);
        }
        Self::among(units)
    }

    fn of_fire(unit: UnitId, target: UnitId, volleys: &[Volley]) -> Self {
        for Volley {
            shot,
            roll: _,
            confirming: _,
            hits: _,
        } in volleys
        {
            let Shot {
                bases: _,
                dice: _,
                range: _,
                band: _,
                needs: _,
                shelter: _,
                confirm: _,
                moved: _,
                exposure: _,
            } = shot;
        }
        Self::of(unit, Some(target))
    }

    fn of_stragglers(unit: UnitId, stragglers: &Stragglers) -> Self {
        let Stragglers {
            number: _,
            figures: _,
            at: _,
            mood: _,
        } = stragglers;
        Self::only(unit)
    }
}

impl Event {
    pub fn parties(&self) -> Parties {
        match self {
            Self::Phase(
                Phase::FirstMoves
                | Phase::CounterMoves
                | Phase::Named(_)
                | Phase::OfSide(_, _)
                | Phase::Reckoning
                | Phase::Rulings,
            )
            | Self::Tossed {
                caller: _,
                roll: _,
                winner: _,
            }
            | Self::Held {
                objective: _,
                side: _,
            }
            | Self::Learned {
                side: _,
                objective: _,
                holder: _,
            }
            | Self::Looked
            | Self::Deployed
            | Self::Ended { turn: _, score: _ }
            | Self::Scored(_)
            | Self::Over(_) => Parties::default(),

            Self::Carried { unit }
            | Self::Progressed { unit, progress: _ }
            | Self::Formed { unit, formation: _ }
            | Self::Lay { unit, prone: _ }
            | Self::Turned {
                unit,
                facing: _,
                is_free: _,
            }
            | Self::Moved(Movement {
                unit,
                path: _,
                facing: _,
                distance: _,
                pace: _,
                charging: _,
                rule: _,
            })
            | Self::DroppedBack {
                unit,
                to: _,
                distance: _,
            }
            | Self::Placed { unit, pose: _ }
            | Self::Reformed { unit, pose: _ }
            | Self::Arrived { unit, pose: _ }
            | Self::Retired {
                unit,
                from: _,
                pose: _,
            }
            | Self::Recovered { unit, figures: _ }
            | Self::Lost {
                unit,
                figures: _,
                group: _,
                cause: _,
            }
            | Self::Rejoined {
                unit,
                group: _,
                figures: _,
                rule: _,
            }
            | Self::Parted { unit }
            | Self::Removed {
                unit,
                status: _,
                rule: _,
            }
            | Self::Sighted { unit, at: _ }
            | Self::Vanished { unit, at: _ }
            | Self::FiredOn { unit, from: _ } => Parties::only(*unit),
            Self::Joined(spec) => Parties::only(spec.id),

            // These go to the unit's own commander alone. They quote that commander's order, or
            // name only friends and the enemies that were in sight.
            Self::Countered { unit, counter: _ }
            | Self::Decided { unit, choice: _ }
            | Self::Staged {
                unit,
                progress: _,
                cue: _,
            }
            | Self::Hindered { unit, by: _ } => Parties::only(*unit),

            Self::SquaredUp {
                unit,
                enemy,
                pose: _,
            }
            | Self::Overrun {
                unit,
                by: enemy,
                rule: _,
            } => Parties::of(*unit, Some(*enemy)),
            Self::Balked {
                unit,
                why,
                is_switched: _,
            } => Parties::of(*unit, why.enemy()),
            Self::Fired {
                unit,
                target,
                volleys,
                rule: _,
            } => Parties::of_fire(*unit, *target, volleys),
            Self::Detached {
                unit,
                group,
                rule: _,
            }
            | Self::Regrouped {
                unit,
                group,
                from: _,
            } => Parties::of_stragglers(*unit, group),
            Self::Acted(action) => Parties::of_action(action),
            Self::Marked {
                unit,
                marker:
                    Marker {
                        name: _,
                        provoked_by,
                    },
            } => Parties::only(*unit).mentioning(*provoked_by),
            Self::Began { turn: _, second } => {
                Parties::default().mentioning(second.iter().copied())
            }
            Self::Contact(Contact {
                attacker,
                defender,
                turn: _,
                is_charge: _,
                aspect: _,
            }) => Parties::among(vec![*attacker, *defender]),
            Self::Fought { sides, winner: _ } => Parties::of_melee(sides.iter().flatten()),
        }
    }

    /// The one unit that this is chiefly about.
    pub fn unit(&self) -> Option<UnitId> {
        self.parties().unit
    }

    /// The other units that take part in it.
    pub fn others(&self) -> Vec<UnitId> {
        self.parties().others
    }

    /// The unit that this is chiefly about, and then the others that take part.
    pub fn participants(&self) -> impl Iterator<Item = UnitId> {
        let parties = self.parties();
        parties.unit.into_iter().chain(parties.others)
    }

    /// The unit in whose story it is told.
    pub fn subject(&self) -> Option<UnitId> {
        if let Self::Contact(contact) = self {
            return Some(contact.attacker);
        }
        self.unit()
    }

    pub fn concerns(&self, unit: UnitId) -> bool {
        self.participants().any(|participant| participant == unit)
    }
}
