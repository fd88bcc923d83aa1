//! One turn of the missions that keep a unit out of the enemy's reach: scouting, falling back, and
//! giving ground to keep a limit.

use std::cmp::Reverse;

use super::colonel::{Colonel, Decision};
use super::survey::{Survey, is_near};
use crate::engine::movement::{Danger, breaks_ground_limit, dangers_of};
use crate::engine::standing_room::terrain_allows;
use crate::geometry::{Grid, INCH, Length, Pose};
use crate::model::Reason;
use crate::orders::{Limit, Place};
use crate::scenario::Kind;
use crate::view::Capabilities;

/// The farthest that a unit looks for somewhere safe, and the ways that it tries, in degrees from
/// straight away.
const FARTHEST_REFUGE: Length = 48 * INCH;
const WAYS_OUT: [i64; 5] = [0, 40, -40, 80, -80];
/// How far round it a unit takes note of enemies who might reach it.
const NEIGHBOURHOOD: Length = 60 * INCH;
/// A unit that has got clear goes this much farther, so that it need not move again at once.
const MARGIN: Length = INCH / 2;

/// The enemies in sight, each with the gap that `safe_gap` says to keep from it, if any.
pub fn dangers(
    colonel: &Colonel,
    safe_gap: impl Fn(usize, &Capabilities) -> Option<Length>,
) -> Vec<Danger> {
    let survey = colonel.survey;
    let mut dangers = Vec::new();
    for enemy in colonel.enemies_within(NEIGHBOURHOOD) {
        let capabilities = survey.rules.capabilities(survey.piece(enemy));
        dangers.extend(safe_gap(enemy, &capabilities).map(|gap| Danger { enemy, gap }));
    }
    dangers
}

/// The danger that the unit would be deepest inside at `pose`, and by how much.
pub fn worst_danger(colonel: &Colonel, dangers: &[Danger], pose: Pose) -> Option<(Length, usize)> {
    let survey = colonel.survey;
    let block = colonel.block().placed(pose);
    let near = dangers.iter().filter(|danger| {
        block
            .bounds
            .grown(danger.gap)
            .meets(&survey.block(danger.enemy).bounds)
    });
    let depths = near.map(|danger| {
        (
            danger.gap - survey.grid.gap(&block, survey.block(danger.enemy)),
            danger.enemy,
        )
    });
    depths
        .filter(|&(depth, _)| depth > 0)
        .max_by_key(|&(depth, enemy)| (depth, Reverse(enemy)))
}

/// The nearest place to `wanted` that is clear of the dangers, or else the least dangerous
/// that is straight away from them.
pub fn refuge(colonel: &Colonel, dangers: &[Danger], wanted: Pose) -> Pose {
    let survey = colonel.survey;
    let Some((depth, enemy)) = worst_danger(colonel, dangers, wanted) else {
        return wanted;
    };
    let away = wanted
        .facing
        .reversed()
        .or_along(wanted.at - survey.block(enemy).centre());
    let mut best = (depth, wanted);
    let mut distance = depth + MARGIN;
    let field = &survey.battle.field;
    // The steps grow, so that the search is short however far it has to go.
    while distance <= depth + FARTHEST_REFUGE {
        for turn in WAYS_OUT {
            let room = survey.grid.bounds().grown(
                -colonel
                    .block()
                    .width
                    .max(colonel.block().depth)
                    .min(Grid::CELL)
                    / 2,
            );
            let at = survey
                .grid
                .snap(room.clamp(wanted.at + away.turned(turn).step(distance)));
            let pose = Pose {
                at,
                facing: away.reversed(),
            };
            let block = colonel.block().placed(pose);
            let is_forbidden = colonel
                .unit
                .command
                .limits()
                .any(|limit| breaks_ground_limit(field, limit, colonel.block(), &block));
            if is_forbidden
                || !terrain_allows(survey.battle, survey.rules, &colonel.unit.piece, pose)
            {
                continue;
            }
            match worst_danger(colonel, dangers, pose) {
                None => return pose,
                Some((depth, _)) if turn == 0 && depth + INCH < best.0 => best = (depth, pose),
                Some(_) => {}
            }
        }
        distance += (distance / 2).max(2 * INCH);
    }
    best.1
}

/// Gets clear of the dangers. `None` if it is clear already.
pub fn give_ground(colonel: &Colonel, dangers: &[Danger]) -> Option<Decision> {
    let (_, enemy) = worst_danger(colonel, dangers, colonel.pose())?;
    let refuge = refuge(colonel, dangers, colonel.pose());
    Some(Decision::new(
        vec![colonel.go_to(refuge, colonel.brisk_pace())],
        Reason::GivingGround(colonel.id_of(enemy)),
    ))
}

/// The enemies that the limits of its order keep it from.
pub fn dangers_under_limits(colonel: &Colonel) -> Vec<Danger> {
    let Survey {
        battle,
        index,
        rules,
        ..
    } = *colonel.survey;
    let limits = colonel.unit.command.limits();
    limits
        .flat_map(|limit| dangers_of(battle, index, rules, colonel.number, limit))
        .collect()
}

/// Gives ground to any enemy who has come nearer than a limit of its order allows.
pub fn keep_limits(colonel: &Colonel) -> Option<Decision> {
    give_ground(colonel, &dangers_under_limits(colonel))
}

pub fn fall_back(colonel: &Colonel, kind: Option<Kind>) -> Decision {
    let Survey {
        battle,
        index,
        rules,
        ..
    } = *colonel.survey;
    let mut dangers = dangers_of(
        battle,
        index,
        rules,
        colonel.number,
        &Limit::OutOfRange(kind),
    );
    // Guns that cannot see the unit are no reason to leave the field.
    dangers.retain(|danger| {
        battle.units[danger.enemy].kind() != Kind::Artillery || colonel.can_see(danger.enemy)
    });
    give_ground(colonel, &dangers).unwrap_or(Decision::stand(Reason::InPlace))
}

pub fn scout(colonel: &Colonel, place: &Place) -> Decision {
    let survey = colonel.survey;
    let settings = &survey.battle.settings;
    let sight = if settings.fog {
        settings.sight
    } else {
        NEIGHBOURHOOD
    };
    let margin = survey.grid.length_or_one_cell(INCH);
    // It would rather be within an enemy's reach than lose sight of him.
    let dangers = dangers(colonel, |_, capabilities| {
        Some((capabilities.reach() + margin).min(sight - margin))
    });
    if let Some(decision) = give_ground(colonel, &dangers) {
        return decision;
    }
    // Without fog every enemy is seen from the start, so it goes on until it nears one's reach.
    let watched = colonel
        .nearest_enemy()
        .filter(|&enemy| settings.fog && colonel.gap(enemy) <= sight && colonel.can_see(enemy));
    let goal = match watched {
        Some(enemy) if 4 * colonel.gap(enemy) <= 3 * sight => {
            return colonel.confront(enemy, Reason::Watching(colonel.id_of(enemy)));
        }
        Some(enemy) => Some(survey.block(enemy).centre()),
        None => survey.locate(colonel.number, place),
    };
    let at = colonel.pose().at;
    let Some(goal) = goal.filter(|&goal| !is_near(survey.grid, at, goal)) else {
        return Decision::stand(Reason::InPlace);
    };
    let goal = Pose {
        at: goal,
        facing: colonel.pose().facing.or_along(goal - at),
    };
    let room = |danger: &Danger| (colonel.gap(danger.enemy) - danger.gap, danger.enemy);
    let is_ahead = |danger: &&Danger| colonel.bearing_of(danger.enemy).angle_to(goal.facing) < 90;
    let nearest = dangers.iter().filter(is_ahead).map(room).min();
    if let Some((room, enemy)) = nearest
        && room < margin
    {
        return colonel.confront(enemy, Reason::Watching(colonel.id_of(enemy)));
    }
    let reason = watched.map_or(Reason::Marching, |enemy| {
        Reason::Watching(colonel.id_of(enemy))
    });
    Decision {
        most: nearest.map(|(room, _)| room),
        ..Decision::new(vec![colonel.go_to(goal, colonel.brisk_pace())], reason)
    }
}
