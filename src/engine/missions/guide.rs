//! Finds the friend that a unit's mission has it take its place from.

use std::cmp::Reverse;

use super::cohort::{body_of, next_mission};
use super::colonel::Colonel;
use crate::geometry::{INCH, Length, Pose};
use crate::orders::{Hand, Task};
use crate::scenario::{Formation, Kind};

/// How far off a unit looks for a friend to support.
const FARTHEST_FRIEND: Length = 48 * INCH;

/// The friend that the unit's mission has it take its place from, if it has one.
pub fn guide_of(colonel: &Colonel, task: &Task) -> Option<usize> {
    let survey = colonel.survey;
    match task {
        Task::Support(Some(friends)) | Task::FormOn(friends, None) | Task::Screen(friends) => {
            survey
                .index
                .troops_at(survey.battle, colonel.number, friends)
        }
        Task::FormOn(friends, Some(hand)) => {
            let members = friends
                .units()
                .iter()
                .filter_map(|&id| survey.battle.find(id));
            outermost(colonel, members, *hand)
        }
        Task::Support(None) => friend_ahead(colonel),
        Task::CoverFlank(hand) => flank_of_line(colonel, *hand),
        Task::Relieve(friend) => survey
            .battle
            .find(*friend)
            .filter(|&friend| survey.piece(friend).stands()),
        Task::Ride => {
            let is_of_body = |&other: &usize| {
                is_troops(colonel, other)
                    && body_of(&survey.battle.units[other]) == body_of(colonel.unit)
            };
            colonel.nearest_of((0..survey.battle.units.len()).filter(is_of_body))
        }
        _ => None,
    }
}

/// Whether it is some other unit that stands, and no leader. Guns keep their place in the line while
/// their gunners are driven off.
fn is_troops(colonel: &Colonel, other: usize) -> bool {
    let piece = colonel.survey.piece(other);
    let is_in_place =
        piece.stands() || (piece.formation == Formation::Unlimbered && piece.is_on_table());
    other != colonel.number && is_in_place && piece.kind() != Kind::Leader
}

/// The unit that is farthest out on that hand, as the army faces.
fn outermost(colonel: &Colonel, units: impl Iterator<Item = usize>, hand: Hand) -> Option<usize> {
    let survey = colonel.survey;
    let army = Pose {
        facing: survey.forward(colonel.number),
        ..colonel.pose()
    };
    let troops = units.filter(|&unit| is_troops(colonel, unit));
    troops.max_by_key(|&unit| {
        (
            army.relative(survey.piece(unit).pose.at).0 * hand.sign(),
            Reverse(unit),
        )
    })
}

/// The end of the side's line of foot and guns. With none, it is the end of its horse.
fn flank_of_line(colonel: &Colonel, hand: Hand) -> Option<usize> {
    let survey = colonel.survey;
    let is_in_line = |&friend: &usize| {
        let is_detached = || {
            survey.share_commander(colonel.number, friend)
                && next_mission(&survey.battle.units[friend]).is_some_and(|mission| {
                    matches!(mission.task, Task::CoverFlank(_) | Task::Scout(_))
                })
        };
        survey.index.are_friends(colonel.number, friend) && !is_detached()
    };
    let line = (0..survey.battle.units.len()).filter(is_in_line);
    let foot_and_guns = line
        .clone()
        .filter(|&friend| survey.piece(friend).kind() != Kind::Cavalry);
    outermost(colonel, foot_and_guns, hand).or_else(|| outermost(colonel, line, hand))
}

/// The nearest friend that is farther forward, preferring one of its own kind.
fn friend_ahead(colonel: &Colonel) -> Option<usize> {
    let survey = colonel.survey;
    let army = Pose {
        facing: survey.forward(colonel.number),
        ..colonel.pose()
    };
    let friends = survey.index.friends_near(
        colonel.number,
        colonel.block().bounds.grown(FARTHEST_FRIEND),
    );
    let troops = friends
        .into_iter()
        .filter(|&friend| is_troops(colonel, friend));
    troops.min_by_key(|&friend| {
        let piece = survey.piece(friend);
        let (_, ahead) = army.relative(piece.pose.at);
        (
            ahead <= 0,
            piece.kind() != colonel.unit.kind(),
            colonel.gap(friend),
            friend,
        )
    })
}
