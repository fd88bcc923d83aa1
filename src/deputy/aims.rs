//! Shares the objectives out among a side's units.

use super::situation::Situation;
use crate::geometry::{INCH, Length, Point};
use crate::scenario::Kind;

/// Enemies this near to an objective are defending it.
const DEFENDED: Length = 16 * INCH;
/// What a turn's march toward an aim is worth, in thousandths of a unit: at leisure, briskly, and when time is short.
const PULLS: [i64; 3] = [45, 130, 520];

#[derive(Clone, Copy)]
pub struct Aim {
    pub at: Point,
    /// Within this distance of it, a unit stands where it likes.
    pub leash: Length,
    pub pull: i64,
    pub objective: Option<usize>,
    pub is_defensive: bool,
    /// Whether it matters who gets there first.
    pub is_race: bool,
}

/// One objective as things stand.
struct Prize {
    number: usize,
    at: Point,
    points: i64,
    is_ours: bool,
    /// Whether nobody has taken it yet.
    is_open: bool,
    defenders: i64,
    /// The enemies who could get there in time, and have nothing nearer to go for.
    threats: i64,
}

/// One for each of the situation's friends.
pub fn assign(situation: &Situation) -> Vec<Aim> {
    let Situation { view, friends, foes, turns_left, side, .. } = situation;
    let (reach, forward) = (situation.survey.holding_reach(), view.settings.side(*side).edge.forward());
    let middle = Point::new(situation.grid.width / 2, situation.grid.depth / 2);
    let objectives =
        view.field.objectives.iter().zip(&view.holders).enumerate().filter(|(_, (objective, _))| objective.points > 0);
    let mut prizes: Vec<Prize> = objectives
        .map(|(number, (objective, holder))| {
            let near = foes
                .iter()
                .filter(|foe| foe.piece.stands() && foe.piece.pose.at.distance(objective.at) <= DEFENDED)
                .count() as i64;
            // Under fog, whatever lies in the enemy's half is taken to be guarded.
            let is_suspect =
                view.is_fogged && *holder != Some(*side) && (objective.at - middle).dot(forward.step(100)) > 0;
            Prize {
                number,
                at: objective.at,
                points: objective.points.into(),
                is_ours: *holder == Some(*side),
                is_open: holder.is_none() && !is_suspect,
                defenders: near.max(is_suspect.into()),
                threats: 0,
            }
        })
        .collect();
    prizes.sort_by_key(|prize| (-prize.points, situation.station(prize.at)));
    for foe in foes.iter().filter(|foe| foe.piece.stands() && foe.piece.kind() != Kind::Artillery) {
        let ours = prizes.iter_mut().filter(|prize| {
            prize.is_ours && foe.piece.pose.at.distance(prize.at) - reach <= foe.arms.brisk.1 * turns_left
        });
        ours.min_by_key(|prize| foe.piece.pose.at.distance(prize.at)).into_iter().for_each(|prize| prize.threats += 1);
    }

    let rank = view.settings.rank(*side);
    let losses = i64::from(view.score[rank].losses) - i64::from(view.score[1 - rank].losses);
    let lead =
        losses + prizes.iter().map(|prize| if prize.is_ours { prize.points } else { -prize.points }).sum::<i64>();

    let turns_to = |friend: usize, at: Point| {
        (friends[friend].known.piece.pose.at.distance(at) - reach).max(0) / friends[friend].arms.brisk.1.max(1) + 1
    };
    let kind = |friend: usize| friends[friend].known.piece.kind();
    let mut free: Vec<usize> =
        (0..friends.len()).filter(|&friend| matches!(kind(friend), Kind::Infantry | Kind::Cavalry)).collect();
    let mut aims: Vec<Option<Aim>> = vec![None; friends.len()];
    // A side that is behind can spare few men for guard duty.
    let mut guards = if lead > 0 { free.len() } else { free.len() / 3 };
    for prize in &prizes {
        let wanted = match (prize.is_ours, prize.defenders) {
            (true, _) => {
                (prize.threats.max(view.is_fogged.into()).min(if lead > 0 { 2 } else { 1 }) as usize).min(guards)
            }
            (false, defenders) => usize::from(defenders == 0 || prize.is_open),
        };
        for nth in 0..wanted {
            // Horse can seize a place, but foot are wanted to keep it.
            let cost = |&place: &usize| {
                turns_to(free[place], prize.at) + 3 * i64::from(prize.is_ours && kind(free[place]) == Kind::Cavalry)
            };
            let Some(place) = (0..free.len()).min_by_key(cost).filter(|place| cost(place) <= *turns_left) else {
                break;
            };
            // Whoever gets there first keeps it while it is disputed, so that is worth a race.
            let is_race = prize.is_open || turns_to(free[place], prize.at) + 2 >= *turns_left;
            let (pull, leash) = match (prize.is_ours, nth) {
                (true, 0) => (PULLS[1] + if prize.defenders > 0 { PULLS[1] } else { 0 }, reach * 5 / 6),
                (true, _) => (PULLS[0], 2 * reach),
                (false, _) => (PULLS[1 + usize::from(is_race)], reach * 5 / 6),
            };
            aims[free.swap_remove(place)] = Some(Aim {
                at: prize.at,
                leash,
                pull,
                objective: Some(prize.number),
                is_defensive: prize.is_ours,
                is_race: is_race && !prize.is_ours,
            });
            guards -= usize::from(prize.is_ours);
        }
    }

    let soonest = |at: Point| free.iter().map(|&friend| turns_to(friend, at)).sum::<i64>() / free.len().max(1) as i64;
    let is_worth_it = |prize: &&Prize| {
        !prize.is_ours && soonest(prize.at) <= *turns_left && (lead <= 0 || free.len() as i64 >= 2 * prize.defenders)
    };
    let attack = prizes
        .iter()
        .filter(is_worth_it)
        .max_by_key(|prize| prize.points * 1000 / (4 + soonest(prize.at) + prize.defenders));
    let defence = prizes
        .iter()
        .filter(|prize| prize.is_ours && lead > 0)
        .max_by_key(|prize| (prize.threats * prize.points, prize.points));
    let main_effort = |friend: usize| {
        let at = friends[friend].known.piece.pose.at;
        let nearest = || foes.iter().map(|foe| foe.piece.pose.at).min_by_key(|there| there.distance_squared(at));
        // Guns that stand by an objective of ours stay to guard it.
        let guarded = prizes.iter().find(|prize| {
            kind(friend) == Kind::Artillery && prize.is_ours && lead > 0 && prize.at.distance(at) <= 4 * reach
        });
        match (attack.filter(|_| guarded.is_none()), guarded.or(defence)) {
            (Some(prize), _) => {
                // It starts with time in hand, since troops under fire go slowly.
                let turns = turns_to(friend, prize.at);
                // Horse are thrown away on an enemy who is ready for them.
                let most = PULLS[if kind(friend) == Kind::Cavalry && *turns_left > turns + 1 { 1 } else { 2 }];
                let haste = if lead > 0 { 0 } else { (2 * turns + 4 - turns_left).clamp(0, turns + 1) };
                Aim {
                    at: prize.at,
                    leash: reach / 2,
                    pull: PULLS[0] + (most - PULLS[0]) * haste / (turns + 1),
                    objective: Some(prize.number),
                    is_defensive: false,
                    is_race: false,
                }
            }
            (None, Some(prize)) => Aim {
                at: prize.at,
                leash: if kind(friend) == Kind::Infantry { 3 } else { 6 } * reach,
                pull: PULLS[0],
                objective: Some(prize.number),
                is_defensive: true,
                is_race: false,
            },
            (None, None) => {
                let onward = situation.grid.bounds().clamp(at + forward.step(24 * INCH));
                Aim {
                    at: nearest().unwrap_or(onward),
                    leash: reach / 2,
                    pull: PULLS[usize::from(lead <= 0)],
                    objective: None,
                    is_race: false,
                    is_defensive: false,
                }
            }
        }
    };
    (0..friends.len()).map(|friend| aims[friend].unwrap_or_else(|| main_effort(friend))).collect()
}
