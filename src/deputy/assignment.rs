//! Shares the objectives out among a side's units. Single units are detached first, to guard what
//! the side holds and to seize what nobody defends. All the rest make one main effort.

use super::objectives::{self, ObjectiveStatus};
use super::situation::{Situation, stride};
use crate::geometry::{Length, Point};
use crate::scenario::Kind;

// What a turn's march toward an assignment is worth.
const LEISURELY_PULL: i64 = 45;
const BRISK_PULL: i64 = 130;
/// For the guard of an objective that has enemies near it.
const ALARMED_PULL: i64 = 2 * BRISK_PULL;
/// For when time is short.
const URGENT_PULL: i64 = 520;

/// The most guards that one objective gets.
const MAX_GUARDS_WHEN_AHEAD: i64 = 2;
const MAX_GUARDS_OTHERWISE: i64 = 1;
/// A side that is not ahead can spare only one unit in this many for guard duty.
const UNITS_PER_GUARD: usize = 3;
/// Horse can seize a place, but foot are wanted to keep it. So horse count as this many turns
/// further from guard duty.
const CAVALRY_GUARD_PENALTY: i64 = 3;
/// A detachment with no more than this many turns to spare must race.
const RACE_MARGIN: i64 = 2;

/// A side that is ahead attacks only with this many units to each defender.
const SAFE_SUPERIORITY: i64 = 2;
/// The turns that any attack is reckoned to take, besides the march and one for each defender.
const TURNS_TO_ASSAULT: i64 = 4;
/// Keeps the fractions when points are divided by turns.
const POINTS_SCALE: i64 = 1000;
/// Troops under fire go slowly, so an attack starts to hurry once the turns left are fewer than
/// this many times its march, plus `TURNS_IN_HAND`.
const SLOWDOWN_UNDER_FIRE: i64 = 2;
const TURNS_IN_HAND: i64 = 4;

// Distances from an objective, in multiples of the distance at which troops hold it.
const SECOND_GUARD_LEASH: i64 = 2;
const DEFENDING_FOOT_LEASH: i64 = 3;
const DEFENDING_OTHERS_LEASH: i64 = 6;
/// Guns as near as this to an objective of ours stay to guard it.
const GUNS_STAY_WITHIN: i64 = 4;

/// Where one unit is wanted, and how badly.
#[derive(Clone, Copy)]
pub struct Assignment {
    pub at: Point,
    /// Within this distance of there, the unit stands where it likes.
    pub leash: Length,
    /// What a turn's march toward there is worth.
    pub pull: i64,
    /// The index among the field's objectives. With none, the unit is seeking the enemy.
    pub objective: Option<usize>,
    pub is_defensive: bool,
    /// Whether it matters who gets there first.
    pub is_race: bool,
}

/// One for each of the situation's friends.
pub fn assign(situation: &Situation) -> Vec<Assignment> {
    let objectives = objectives::assess(situation);
    let assigner = Assigner {
        situation,
        objectives: &objectives,
        is_ahead: objectives::is_ahead(situation, &objectives),
        holding_reach: situation.terrain.holding_reach(),
    };
    let mut main_body: Vec<usize> = (0..situation.friends.len())
        .filter(|&friend| situation.friends[friend].is_foot_or_horse())
        .collect();
    let detachments = assigner.detach_from(&mut main_body);
    let to_attack = assigner.objective_to_attack(&main_body);
    let to_defend = assigner.objective_to_defend();
    detachments
        .into_iter()
        .enumerate()
        .map(|(friend, detachment)| {
            detachment.unwrap_or_else(|| assigner.main_effort(friend, to_attack, to_defend))
        })
        .collect()
}

struct Assigner<'a> {
    situation: &'a Situation<'a>,
    /// The most valuable first.
    objectives: &'a [ObjectiveStatus],
    is_ahead: bool,
    /// How near troops must be to hold an objective.
    holding_reach: Length,
}

impl Assigner<'_> {
    /// Takes units out of `main_body`, to guard or seize objectives. The result has a place for
    /// each friend.
    fn detach_from(&self, main_body: &mut Vec<usize>) -> Vec<Option<Assignment>> {
        let mut detachments = vec![None; self.situation.friends.len()];
        let mut spare_guards = main_body.len();
        if !self.is_ahead {
            spare_guards /= UNITS_PER_GUARD;
        }
        for objective in self.objectives {
            for already_sent in 0..self.detachments_wanted(objective, spare_guards) {
                let Some(friend) = self.take_quickest(main_body, objective) else {
                    break;
                };
                if objective.is_ours {
                    detachments[friend] = Some(self.guard(objective, already_sent));
                    spare_guards -= 1;
                } else {
                    detachments[friend] = Some(self.seize(friend, objective));
                }
            }
        }
        detachments
    }

    fn detachments_wanted(&self, objective: &ObjectiveStatus, spare_guards: usize) -> usize {
        if !objective.is_ours {
            let is_there_for_the_taking = objective.enemies_near == 0 || objective.is_unclaimed;
            return if is_there_for_the_taking { 1 } else { 0 };
        }
        // Fog may hide a threat.
        let least = if self.situation.view.is_fogged { 1 } else { 0 };
        let most = if self.is_ahead {
            MAX_GUARDS_WHEN_AHEAD
        } else {
            MAX_GUARDS_OTHERWISE
        };
        let guards = objective.threats.clamp(least, most) as usize;
        guards.min(spare_guards)
    }

    /// Removes the unit that is best placed for the objective, unless none can be there in time.
    fn take_quickest(
        &self,
        main_body: &mut Vec<usize>,
        objective: &ObjectiveStatus,
    ) -> Option<usize> {
        let (index, turns) = main_body
            .iter()
            .map(|&friend| self.turns_to_take_post(friend, objective))
            .enumerate()
            .min_by_key(|&(_, turns)| turns)?;
        if turns > self.situation.turns_left {
            return None;
        }
        // The order that this leaves settles later ties.
        Some(main_body.swap_remove(index))
    }

    fn turns_to_take_post(&self, friend: usize, objective: &ObjectiveStatus) -> i64 {
        let turns = self.turns_to_reach(friend, objective);
        if objective.is_ours && self.kind_of(friend) == Kind::Cavalry {
            turns + CAVALRY_GUARD_PENALTY
        } else {
            turns
        }
    }

    /// The first guard holds the objective, and any other stays at hand.
    fn guard(&self, objective: &ObjectiveStatus, already_sent: usize) -> Assignment {
        if already_sent > 0 {
            return defending(
                objective,
                SECOND_GUARD_LEASH * self.holding_reach,
                LEISURELY_PULL,
            );
        }
        let pull = if objective.enemies_near > 0 {
            ALARMED_PULL
        } else {
            BRISK_PULL
        };
        defending(objective, self.holding_leash(), pull)
    }

    fn seize(&self, friend: usize, objective: &ObjectiveStatus) -> Assignment {
        // Whoever gets there first keeps it while it is disputed, so that is worth a race.
        let is_race = objective.is_unclaimed
            || self.turns_to_reach(friend, objective) + RACE_MARGIN >= self.situation.turns_left;
        Assignment {
            at: objective.at,
            leash: self.holding_leash(),
            pull: if is_race { URGENT_PULL } else { BRISK_PULL },
            objective: Some(objective.number),
            is_defensive: false,
            is_race,
        }
    }

    /// The one that gives the most points for the time that it would take.
    fn objective_to_attack(&self, main_body: &[usize]) -> Option<&ObjectiveStatus> {
        self.objectives
            .iter()
            .filter(|objective| self.is_worth_attacking(objective, main_body))
            .max_by_key(|objective| {
                let march = self.mean_turns_to_reach(main_body, objective);
                let turns = TURNS_TO_ASSAULT + march + objective.enemies_near;
                objective.points * POINTS_SCALE / turns
            })
    }

    fn is_worth_attacking(&self, objective: &ObjectiveStatus, main_body: &[usize]) -> bool {
        let is_safe = main_body.len() as i64 >= SAFE_SUPERIORITY * objective.enemies_near;
        !objective.is_ours
            && self.mean_turns_to_reach(main_body, objective) <= self.situation.turns_left
            && (is_safe || !self.is_ahead)
    }

    /// The one with the most at stake. Only a side that is ahead can afford to defend.
    fn objective_to_defend(&self) -> Option<&ObjectiveStatus> {
        if !self.is_ahead {
            return None;
        }
        self.objectives
            .iter()
            .filter(|objective| objective.is_ours)
            .max_by_key(|objective| (objective.threats * objective.points, objective.points))
    }

    /// The assignment of a unit that is not detached.
    fn main_effort(
        &self,
        friend: usize,
        to_attack: Option<&ObjectiveStatus>,
        to_defend: Option<&ObjectiveStatus>,
    ) -> Assignment {
        if let Some(objective) = self.objective_covered_by_guns(friend) {
            self.defend(friend, objective)
        } else if let Some(objective) = to_attack {
            self.attack(friend, objective)
        } else if let Some(objective) = to_defend {
            self.defend(friend, objective)
        } else {
            self.seek_enemy(friend)
        }
    }

    fn objective_covered_by_guns(&self, friend: usize) -> Option<&ObjectiveStatus> {
        if self.kind_of(friend) != Kind::Artillery || !self.is_ahead {
            return None;
        }
        let at = self.situation.friends[friend].at();
        let near = GUNS_STAY_WITHIN * self.holding_reach;
        self.objectives
            .iter()
            .find(|objective| objective.is_ours && objective.at.distance(at) <= near)
    }

    fn attack(&self, friend: usize, objective: &ObjectiveStatus) -> Assignment {
        Assignment {
            at: objective.at,
            leash: self.attacking_leash(),
            pull: self.attacking_pull(friend, objective),
            objective: Some(objective.number),
            is_defensive: false,
            is_race: false,
        }
    }

    /// It grows evenly as time runs out, unless the side is ahead.
    fn attacking_pull(&self, friend: usize, objective: &ObjectiveStatus) -> i64 {
        if self.is_ahead {
            return LEISURELY_PULL;
        }
        let turns_left = self.situation.turns_left;
        let march = self.turns_to_reach(friend, objective);
        // Horse are thrown away on an enemy who is ready for them, so they hurry only at the last.
        let is_held_back = self.kind_of(friend) == Kind::Cavalry && turns_left > march + 1;
        let most_pull = if is_held_back {
            BRISK_PULL
        } else {
            URGENT_PULL
        };

        let turns_wanted = SLOWDOWN_UNDER_FIRE * march + TURNS_IN_HAND;
        let most_turns_short = march + 1;
        let turns_short = (turns_wanted - turns_left).clamp(0, most_turns_short);
        LEISURELY_PULL + (most_pull - LEISURELY_PULL) * turns_short / most_turns_short
    }

    fn defend(&self, friend: usize, objective: &ObjectiveStatus) -> Assignment {
        let multiple = if self.kind_of(friend) == Kind::Infantry {
            DEFENDING_FOOT_LEASH
        } else {
            DEFENDING_OTHERS_LEASH
        };
        defending(objective, multiple * self.holding_reach, LEISURELY_PULL)
    }

    fn seek_enemy(&self, friend: usize) -> Assignment {
        let situation = self.situation;
        let from = situation.friends[friend].at();
        let nearest_foe = situation
            .foes
            .iter()
            .map(|foe| foe.at())
            .min_by_key(|at| at.distance_squared(from));
        let onward = situation
            .grid
            .bounds()
            .clamp(situation.supposed_enemy(from));
        Assignment {
            at: nearest_foe.unwrap_or(onward),
            leash: self.attacking_leash(),
            pull: if self.is_ahead {
                LEISURELY_PULL
            } else {
                BRISK_PULL
            },
            objective: None,
            is_defensive: false,
            is_race: false,
        }
    }

    /// Keeps a unit safely within the distance at which it holds an objective.
    fn holding_leash(&self) -> Length {
        self.holding_reach * 5 / 6
    }

    /// Draws a unit right in.
    fn attacking_leash(&self) -> Length {
        self.holding_reach / 2
    }

    /// At least one.
    fn turns_to_reach(&self, friend: usize, objective: &ObjectiveStatus) -> i64 {
        let unit = &self.situation.friends[friend];
        let distance = (unit.at().distance(objective.at) - self.holding_reach).max(0);
        distance / stride(unit.capabilities.brisk).max(1) + 1
    }

    fn mean_turns_to_reach(&self, friends: &[usize], objective: &ObjectiveStatus) -> i64 {
        let total: i64 = friends
            .iter()
            .map(|&friend| self.turns_to_reach(friend, objective))
            .sum();
        total / friends.len().max(1) as i64
    }

    fn kind_of(&self, friend: usize) -> Kind {
        self.situation.friends[friend].piece.kind()
    }
}

fn defending(objective: &ObjectiveStatus, leash: Length, pull: i64) -> Assignment {
    Assignment {
        at: objective.at,
        leash,
        pull,
        objective: Some(objective.number),
        is_defensive: true,
        is_race: false,
    }
}
