//! Frees a unit whose friends have closed the way to its post: the one in its way goes on to that
//! post, and it takes theirs.

use std::collections::BTreeSet;

use super::cohort::{Cohort, cohorts};
use super::layout::{INTERVAL, Member};
use super::survey::{AT_POST, Survey, is_near};
use crate::engine::standing_room::terrain_allows;
use crate::geometry::Pose;
use crate::model::Event;
use crate::orders::{OrderProgress, Task};

/// The events that exchange posts, for those of `movers` who need it. Each body makes one exchange
/// at a time.
pub fn exchange_posts(survey: &Survey, movers: &BTreeSet<usize>) -> Vec<Event> {
    let was_held_up = |&unit: &usize| survey.battle.units[unit].last.held_up_by.is_some();
    if !movers.iter().any(was_held_up) {
        return Vec::new();
    }
    let mut events = Vec::new();
    for cohort in cohorts(survey.battle) {
        if !matches!(cohort.mission.task, Task::March(_)) {
            continue;
        }
        let mut members = cohort.members.iter().filter(|unit| movers.contains(unit));
        let pair = members.find_map(|&unit| Some((unit, partner_of(survey, &cohort, unit)?)));
        if let Some((one, other)) = pair {
            events.push(take_post_of(survey, one, other));
            events.push(take_post_of(survey, other, one));
        }
    }
    events
}

/// The friend who held the unit up last turn, if the two can change posts.
fn partner_of(survey: &Survey, cohort: &Cohort, number: usize) -> Option<usize> {
    let unit = &survey.battle.units[number];
    let partner = survey.battle.find(unit.last.held_up_by?)?;
    let friend = &survey.battle.units[partner];
    let post = survey.post_of(number)?;
    let friends_post = survey.post_of(partner)?;
    let friend_at = friend.piece.pose.at;
    let has_named_post = |&(id, _): &_| id == unit.id() || id == friend.id();
    let [own_room, friends_room] = [number, partner].map(|unit| Member::of(survey, unit));
    let can_change = cohort.members.contains(&partner)
        && !cohort.mission.arrangement.posts.iter().any(has_named_post)
        && (own_room.width, own_room.depth) == (friends_room.width, friends_room.depth)
        && terrain_allows(survey.battle, survey.rules, &unit.piece, friends_post)
        && terrain_allows(survey.battle, survey.rules, &friend.piece, post);
    if !can_change || friend.is_pinned() || !is_near(survey.grid, friend_at, friends_post.at) {
        return None;
    }
    let is_walled_out = !unit.last.has_moved_at_all
        && !friend.last.has_moved_at_all
        && friend_at.distance(post.at) < unit.piece.pose.at.distance(post.at);
    let (aside, ahead) = post.relative(friends_post.at);
    let is_next_in_line = ahead.abs() <= AT_POST && aside.abs() <= own_room.width + 2 * INTERVAL;
    let must_close_up = is_next_in_line
        && unit.kind() == friend.kind()
        && is_shut_from_behind(survey, cohort, own_room, post);
    (is_walled_out || must_close_up).then_some(partner)
}

/// Whether troops who are not of the body stand just behind a post, so that it is only to be had
/// from the side.
fn is_shut_from_behind(survey: &Survey, cohort: &Cohort, member: Member, post: Pose) -> bool {
    let at = post.offset(0, -member.depth);
    let behind = member.block(survey, Pose { at, ..post });
    let friends = survey.index.friends_near(member.number, behind.bounds);
    friends.into_iter().any(|friend| {
        !cohort.members.contains(&friend) && survey.index.stands_on(survey.battle, friend, &behind)
    })
}

fn take_post_of(survey: &Survey, unit: usize, friend: usize) -> Event {
    let (_, progress) = survey.battle.units[unit].command.in_force();
    Event::Staged {
        unit: survey.piece(unit).id(),
        progress: OrderProgress {
            post: survey.post_of(friend),
            ..progress
        },
        cue: None,
    }
}
