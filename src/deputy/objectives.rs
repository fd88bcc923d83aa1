//! How each objective stands for one side, and whether that side is ahead. Units are assigned
//! from this.

use super::situation::{Situation, stride};
use crate::geometry::{INCH, Length, Point};
use crate::id::SideId;
use crate::scenario::Kind;

/// Enemies this near to an objective are counted as being at it.
const NEAR_OBJECTIVE: Length = 16 * INCH;
/// The length of a vector that stands for a direction. A much shorter one would round badly.
const DIRECTION_LENGTH: Length = 100;

pub struct ObjectiveStatus {
    /// Its index among the field's objectives.
    pub number: usize,
    pub at: Point,
    pub points: i64,
    pub is_ours: bool,
    /// Whether nobody has taken it yet.
    pub is_unclaimed: bool,
    pub enemies_near: i64,
    /// If it is ours: the enemies who could get there in time, and have nothing nearer to go for.
    pub threats: i64,
}

/// The objectives that carry points, the most valuable first.
pub fn assess(situation: &Situation) -> Vec<ObjectiveStatus> {
    let view = situation.view;
    let mut statuses = Vec::new();
    for (number, (objective, &holder)) in
        view.field.objectives.iter().zip(&view.holders).enumerate()
    {
        if objective.points > 0 {
            statuses.push(status_of(situation, number, holder));
        }
    }
    statuses.sort_by_key(|status| (-status.points, situation.station(status.at)));
    count_threats(situation, &mut statuses);
    statuses
}

/// Whether the side is winning, if every objective that it does not hold goes to the enemy.
pub fn is_ahead(situation: &Situation, objectives: &[ObjectiveStatus]) -> bool {
    let view = situation.view;
    let side = view.settings.index_of(situation.side);
    let mut lead = i64::from(view.score[side].losses) - i64::from(view.score[side.other()].losses);
    for objective in objectives {
        if objective.is_ours {
            lead += objective.points;
        } else {
            lead -= objective.points;
        }
    }
    lead > 0
}

fn status_of(situation: &Situation, number: usize, holder: Option<SideId>) -> ObjectiveStatus {
    let objective = &situation.view.field.objectives[number];
    let is_ours = holder == Some(situation.side);
    let known_enemies = situation
        .foes
        .iter()
        .filter(|foe| foe.piece.stands() && foe.at().distance(objective.at) <= NEAR_OBJECTIVE)
        .count() as i64;
    // Under fog, whatever lies in the enemy's half is taken to be guarded.
    let is_presumed_guarded =
        situation.view.is_fogged && !is_ours && is_in_enemy_half(situation, objective.at);
    ObjectiveStatus {
        number,
        at: objective.at,
        points: objective.points.into(),
        is_ours,
        is_unclaimed: holder.is_none() && !is_presumed_guarded,
        enemies_near: if is_presumed_guarded {
            known_enemies.max(1)
        } else {
            known_enemies
        },
        threats: 0,
    }
}

fn is_in_enemy_half(situation: &Situation, at: Point) -> bool {
    let middle = Point::new(situation.grid.width / 2, situation.grid.depth / 2);
    let forward = situation.view.settings.side(situation.side).edge.forward();
    (at - middle).dot(forward.step(DIRECTION_LENGTH)) > 0
}

/// Counts each enemy against the nearest objective of ours that it could reach in time.
fn count_threats(situation: &Situation, objectives: &mut [ObjectiveStatus]) {
    let holding_reach = situation.terrain.holding_reach();
    for foe in &situation.foes {
        if !foe.piece.stands() || foe.piece.kind() == Kind::Artillery {
            continue;
        }
        let longest_march = stride(foe.capabilities.brisk) * situation.turns_left;
        let nearest = objectives
            .iter_mut()
            .filter(|objective| objective.is_ours)
            .filter(|objective| foe.at().distance(objective.at) - holding_reach <= longest_march)
            .min_by_key(|objective| foe.at().distance(objective.at));
        if let Some(objective) = nearest {
            objective.threats += 1;
        }
    }
}
