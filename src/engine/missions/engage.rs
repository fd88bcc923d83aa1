//! How a unit deals with one enemy: it deploys in time, fires while that pays, and charges at good
//! odds.

use super::cohort::{body_of, next_mission};
use super::colonel::{Colonel, Decision};
use super::survey::{Survey, is_near};
use crate::engine::movement::{breaks_ground_limit, dangers_of};
use crate::geometry::{INCH, Length, Pose};
use crate::model::Reason;
use crate::orders::{Fire, Limit, Pace, Step, Target, Task};
use crate::scenario::Formation;
use crate::view::{Help, TerrainQueries, charge_reach};

/// The least odds at which a mission charges, in a hundred.
const CHARGE_ODDS: i64 = 60;
/// How near troops, and guns, come to an enemy without charging.
pub const NEAREST_APPROACH: Length = 3 * INCH;
const NEAREST_FOR_GUNS: Length = 14 * INCH;
/// An enemy within so many degrees of its line of march is in its way.
pub const IN_THE_WAY: i64 = 50;
/// How many moves ahead it looks, to deploy before it is under close fire.
const MOVES_TO_DEPLOY: i64 = 2;

/// Deals with one enemy. `post` is where the unit is bound, which keeps a body in its line.
pub fn engage(colonel: &Colonel, enemy: usize, post: Option<Pose>) -> Decision {
    let id = colonel.id_of(enemy);
    if colonel.capabilities.charge.is_none() {
        return bring_guns_to_bear(colonel, enemy, post);
    }
    let odds = odds_against(colonel, enemy);
    let is_worth_charging = i64::from(odds) >= CHARGE_ODDS;
    let is_free_to_charge = may_charge(colonel, enemy);
    if is_worth_charging && is_free_to_charge && is_in_charge_reach(colonel, enemy) {
        return Decision::new(
            vec![Step::Charge(Target::Unit(id))],
            Reason::Charging { enemy: id, odds },
        );
    }
    let held_back = if is_worth_charging {
        Reason::CannotCharge(id)
    } else {
        Reason::OddsTooPoor { enemy: id, odds }
    };
    let gap = colonel.gap(enemy);
    let nearest = nearest_without_charging(colonel, enemy);
    if !is_worth_charging || !is_free_to_charge {
        if gap <= nearest && (colonel.harm_to(enemy) > 0 || colonel.capabilities.bands.is_empty()) {
            return colonel.confront(enemy, held_back);
        }
        if does_fire_pay(colonel, enemy) {
            return colonel.confront(enemy, Reason::Firefight(id));
        }
    }
    let least_gap = colonel.survey.grid.length_or_one_cell(NEAREST_APPROACH);
    let stop = if colonel.capabilities.bands.is_empty() && !is_worth_charging {
        nearest - INCH / 2
    } else {
        least_gap
    };
    if gap <= least_gap {
        return colonel.confront(enemy, held_back);
    }
    deployed_in_time(
        colonel,
        Some(enemy),
        close_with(colonel, enemy, post, gap - stop),
    )
}

pub fn odds_against(colonel: &Colonel, enemy: usize) -> u8 {
    let survey = colonel.survey;
    let help = if survey.battle.units[enemy].is_pinned() {
        Help::Engaged
    } else {
        Help::None
    };
    let is_friend_at_hand = || {
        let reach = colonel.capabilities.charge.unwrap_or(0);
        let friends = survey
            .index
            .friends_near(colonel.number, survey.block(enemy).bounds.grown(reach));
        friends
            .into_iter()
            .any(|friend| would_join(colonel, friend, enemy))
    };
    survey.judgement().charge_odds(
        &colonel.unit.piece,
        survey.piece(enemy),
        help,
        is_friend_at_hand,
    ) as u8
}

/// Whether a friend is attacking too, and near enough to charge the same enemy.
fn would_join(colonel: &Colonel, friend: usize, enemy: usize) -> bool {
    let survey = colonel.survey;
    let unit = &survey.battle.units[friend];
    if !survey.share_commander(colonel.number, friend) || !unit.stands() || unit.is_pinned() {
        return false;
    }
    let is_attacking =
        next_mission(unit).is_some_and(|mission| matches!(mission.task, Task::Attack(_)));
    let reach = survey.rules.capabilities(&unit.piece).charge;
    is_attacking
        && reach.is_some_and(|reach| {
            survey
                .grid
                .is_within(reach, survey.block(friend), survey.block(enemy))
        })
}

/// Whether the limits of its order let it charge that enemy.
pub fn may_charge(colonel: &Colonel, enemy: usize) -> bool {
    let Survey {
        battle,
        index,
        rules,
        ..
    } = *colonel.survey;
    let in_contact = colonel
        .block()
        .moved_to(index.blocks[enemy].nearest(colonel.pose().at));
    !colonel.unit.command.limits().any(|limit| {
        *limit == Limit::NoCharge
            || breaks_ground_limit(&battle.field, limit, colonel.block(), &in_contact)
            || dangers_of(battle, index, rules, colonel.number, limit)
                .iter()
                .any(|danger| danger.enemy == enemy)
    })
}

fn is_in_charge_reach(colonel: &Colonel, enemy: usize) -> bool {
    let survey = colonel.survey;
    let block = survey.block(enemy);
    let reach = charge_reach(&colonel.unit.piece, &colonel.capabilities, block);
    reach.is_some_and(|reach| colonel.gap(enemy) <= reach)
        && survey
            .judgement()
            .is_charge_open(survey.grid, &colonel.unit.piece, block)
}

/// How near it goes while the odds are against a charge. Troops with firearms go to their best
/// range, and others stay out of the enemy's.
fn nearest_without_charging(colonel: &Colonel, enemy: usize) -> Length {
    let survey = colonel.survey;
    if let Some(close_range) = colonel.capabilities.close_range() {
        return close_range;
    }
    let theirs = survey
        .rules
        .capabilities(survey.piece(enemy))
        .medium_range()
        .unwrap_or(0);
    theirs.max(colonel.capabilities.charge.unwrap_or(0)) + survey.grid.length_or_one_cell(2 * INCH)
}

/// Fire pays if it does more harm than it draws, and at least half of what it would do from close by.
fn does_fire_pay(colonel: &Colonel, enemy: usize) -> bool {
    let survey = colonel.survey;
    let dealt = colonel.harm_to(enemy);
    let Some(close_range) = colonel.capabilities.close_range() else {
        return false;
    };
    let held_until =
        |limit: &Limit| matches!(*limit, Limit::FireWithin(reach) if reach < colonel.gap(enemy));
    if dealt == 0
        || colonel.unit.command.fire() == Some(Fire::Hold)
        || colonel.unit.command.limits().any(held_until)
    {
        return false;
    }
    let (own, theirs) = (&colonel.unit.piece, survey.piece(enemy));
    let taken = survey.judgement().harm(theirs, own, colonel.gap(enemy));
    let from_close_by = survey
        .judgement()
        .harm(own, theirs, close_range.min(NEAREST_APPROACH));
    dealt > taken && 2 * dealt > from_close_by
}

/// Guns come into action at medium range, and once in action stay so while they can hit.
pub fn is_target_for_guns(colonel: &Colonel, enemy: usize) -> bool {
    let medium_range = colonel.capabilities.medium_range().unwrap_or(0);
    let is_near_enough = colonel.gap(enemy) <= medium_range || !colonel.is_undeployed();
    is_near_enough && colonel.harm_to(enemy) > 0
}

fn bring_guns_to_bear(colonel: &Colonel, enemy: usize, post: Option<Pose>) -> Decision {
    let gap = colonel.gap(enemy);

    let least_gap = colonel
        .capabilities
        .close_range()
        .unwrap_or(0)
        .min(NEAREST_FOR_GUNS);
    if is_target_for_guns(colonel, enemy) || gap <= least_gap {
        return colonel.confront(enemy, Reason::Bombarding(colonel.id_of(enemy)));
    }
    close_with(colonel, enemy, post, gap - least_gap)
}

/// Goes toward an enemy by no more than `most`, firing if it can.
pub fn close_with(colonel: &Colonel, enemy: usize, post: Option<Pose>, most: Length) -> Decision {
    let survey = colonel.survey;
    let at = colonel.pose().at;
    let nearest_part = survey.block(enemy).nearest(at);
    let direct = Pose {
        at: nearest_part,
        facing: colonel.pose().facing.or_along(nearest_part - at),
    };
    // It keeps to its own line for as long as that brings it nearer.
    let leads_there = |post: &Pose| {
        let is_far = colonel.gap(enemy) > colonel.capabilities.charge.unwrap_or(0);
        let is_on_the_way = Pose { at, ..direct }.covers(IN_THE_WAY / 2, post.at);
        is_far
            && is_on_the_way
            && !is_near(survey.grid, at, post.at)
            && post.facing.angle_to(direct.facing) <= IN_THE_WAY / 2
    };
    let goal = post.filter(leads_there).unwrap_or(direct);
    let fire = colonel
        .fire_at(enemy)
        .filter(|_| colonel.capabilities.steady.is_some() && !colonel.is_undeployed());
    let keeps_in_line = fire.is_some() || body_of(colonel.unit).is_some();
    let pace = if keeps_in_line {
        colonel.pace
    } else {
        colonel.brisk_pace()
    };
    let most = most.max(survey.grid.length_or_one_cell(INCH / 2));
    Decision {
        steps: vec![colonel.go_to(goal, pace)],
        fire,
        most: Some(
            colonel
                .allowance
                .map_or(most, |allowance| allowance.min(most)),
        ),
        reason: Reason::Closing(colonel.id_of(enemy)),
    }
}

/// Has a column deploy before it goes on, if it would soon be under close fire. One that is passing
/// a defile cannot.
pub fn deployed_in_time(
    colonel: &Colonel,
    enemy: Option<usize>,
    mut decision: Decision,
) -> Decision {
    let survey = colonel.survey;
    let piece = &colonel.unit.piece;
    let Some(enemy) = enemy else {
        return decision;
    };
    let theirs = survey.rules.capabilities(survey.piece(enemy));
    let (_, stride) = colonel.capabilities.brisk;
    let danger = theirs.close_range().max(theirs.charge).unwrap_or(0) + MOVES_TO_DEPLOY * stride;
    let is_in_defile = colonel.progress.resume.is_some()
        || survey
            .terrain
            .is_at_bridge(piece, survey.piece(enemy).pose.at);
    if colonel.gap(enemy) > danger || is_in_defile {
        return decision;
    }
    // A column's own pace would put it back into column.
    for step in &mut decision.steps {
        if let Step::Go(order) = step
            && order.pace == Some(Pace::ColumnMarch)
        {
            order.pace = Some(Pace::QuickMarch);
        }
    }
    if piece.formation == Formation::Column {
        decision.steps.insert(0, Step::Deploy);
        decision.reason = Reason::Deploying(colonel.id_of(enemy));
    }
    decision
}
