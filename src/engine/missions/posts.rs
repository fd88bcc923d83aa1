//! Gives each unit the post that its mission sends it to. A post is recorded, so that it stays put
//! while the unit marches.

use std::collections::{BTreeMap, BTreeSet};

use super::banks::is_with_body;
use super::claims::Claims;
use super::cohort::{Cohort, cohorts};
use super::front::BodyToPlace;
use super::layout::{INTERVAL, Member};
use super::survey::Survey;
use crate::engine::movement::spots_around;
use crate::geometry::{INCH, Length, Point, Pose};
use crate::id::{CommanderId, UnitId};
use crate::model::Event;
use crate::orders::{BodyShape, Goal, March, Mission, Move, OrderProgress, Place, Task};
use crate::scenario::{Kind, Terrain};
use crate::view::TerrainQueries;

/// Defenders shift their posts when the enemy is more than this many degrees off their front.
const OUTFLANKED: i64 = 70;
/// How far a unit will go to take cover.
const FARTHEST_COVER: Length = 24 * INCH;

/// The events that give posts to those who need them. Only cohorts with a unit in `movers` count.
pub fn assign(survey: &Survey, movers: &BTreeSet<usize>) -> Vec<Event> {
    let mut cohorts = cohorts(survey.battle);
    let mut claims: BTreeMap<CommanderId, Claims> = BTreeMap::new();
    let commander_of = |cohort: &Cohort| survey.piece(cohort.members[0]).spec.commander;
    cohorts.retain(|cohort| takes_post(&cohort.mission.task));
    let is_due = |cohort: &Cohort| cohort.members.iter().any(|member| movers.contains(member));
    let needs: Vec<Need> = cohorts
        .iter()
        .map(|cohort| {
            if is_due(cohort) {
                need_of(survey, cohort)
            } else {
                Need::Nothing
            }
        })
        .collect();
    if needs.iter().all(|need| *need == Need::Nothing) {
        return Vec::new();
    }
    for (cohort, need) in cohorts.iter().zip(&needs) {
        let claims = claims.entry(commander_of(cohort)).or_default();
        claims.vacate(cohort.members.iter().copied());
        for &member in &cohort.members {
            if *need != Need::AllPosts
                && let Some(post) = survey.post_of(member)
            {
                claims.claim(Member::of(survey, member).block(survey, post));
            }
        }
    }
    let mut events = Vec::new();
    for (cohort, need) in cohorts.iter().zip(needs) {
        let claims = claims.entry(commander_of(cohort)).or_default();
        let posts = match need {
            Need::Nothing => Vec::new(),
            Need::AllPosts => lay_out(survey, cohort, claims).unwrap_or_default(),
            Need::PostsForNewcomers => fall_in(survey, cohort, claims),
        };
        for (member, post) in posts {
            let unit = &survey.battle.units[member];
            let (_, progress) = unit.command.in_force();
            if progress.post != Some(post) {
                let progress = OrderProgress {
                    post: Some(post),
                    ..progress
                };
                events.push(Event::Staged {
                    unit: unit.id(),
                    progress,
                    cue: None,
                });
            }
        }
    }
    events
}

fn takes_post(task: &Task) -> bool {
    matches!(
        task,
        Task::March(_)
            | Task::Attack(_)
            | Task::Defend(_)
            | Task::TakeCover
            | Task::Relieve(_)
            | Task::HandOver(_)
    )
}

#[derive(PartialEq, Eq)]
enum Need {
    Nothing,
    AllPosts,
    /// Some have joined a body that has its posts already.
    PostsForNewcomers,
}

fn need_of(survey: &Survey, cohort: &Cohort) -> Need {
    let with_posts = cohort
        .members
        .iter()
        .filter(|&&member| survey.post_of(member).is_some())
        .count();
    if with_posts == 0 || are_posts_stale(survey, cohort) {
        Need::AllPosts
    } else if with_posts < cohort.members.len() {
        Need::PostsForNewcomers
    } else {
        Need::Nothing
    }
}

fn are_posts_stale(survey: &Survey, cohort: &Cohort) -> bool {
    let first = cohort.members[0];
    let is_in_sight = |troops: &Place| {
        survey
            .index
            .troops_at(survey.battle, first, troops)
            .is_some()
    };
    match &cohort.mission.task {
        Task::Attack(attack) => is_in_sight(&attack.target),
        Task::March(March {
            order: Move {
                goal: Goal::To(place),
                ..
            },
            ..
        }) => is_in_sight(place),
        Task::Defend(_) => cohort
            .members
            .iter()
            .all(|&member| is_outflanked(survey, member)),
        _ => false,
    }
}

/// Whether the enemy is coming at a post from the side, and is far enough off to shift it.
fn is_outflanked(survey: &Survey, unit: usize) -> bool {
    let Some(post) = survey.post_of(unit) else {
        return false;
    };
    let Some((gap, enemy)) = survey.nearest_enemy(unit) else {
        return false;
    };
    let charge = survey
        .rules
        .capabilities(survey.piece(enemy))
        .charge
        .unwrap_or(0);
    gap > charge && !post.covers(OUTFLANKED, survey.block(enemy).centre())
}

/// `None` if the place is troops that are not to be seen.
fn lay_out(survey: &Survey, cohort: &Cohort, claims: &mut Claims) -> Option<Vec<(usize, Pose)>> {
    let members: Vec<Member> = cohort
        .members
        .iter()
        .map(|&member| Member::of(survey, member))
        .collect();
    let body = BodyToPlace::new(survey, &members, cohort.mission);
    let posts = match &cohort.mission.task {
        Task::March(march) => body.march(march, claims)?,
        Task::Defend(place) => garrison(survey, &members, cohort.mission, place, claims)?,
        Task::Attack(attack) => body.attack(attack, claims)?,
        task => members
            .iter()
            .filter_map(|&member| Some((member.number, own_post(survey, member, task, claims)?)))
            .collect(),
    };
    Some(posts)
}

/// Those who are well placed already stay where they are, unless they were given an arrangement.
fn garrison(
    survey: &Survey,
    members: &[Member],
    mission: &Mission,
    place: &Place,
    claims: &mut Claims,
) -> Option<Vec<(usize, Pose)>> {
    let (staying, coming): (Vec<Member>, Vec<Member>) = members.iter().partition(|member| {
        mission.arrangement.is_as_it_stands() && is_well_placed(survey, member.number, place)
    });
    let mut posts = Vec::new();
    for member in staying {
        let pose = survey.piece(member.number).pose;
        claims.claim(member.block(survey, pose));
        posts.push((member.number, pose));
    }
    if !coming.is_empty() {
        posts.extend(BodyToPlace::new(survey, &coming, mission).occupy(place, claims)?);
    }
    Some(posts)
}

/// Whether the unit is deployed on a hill that it is to defend, and faces the enemy. A wood or a
/// village is another matter, since only its edge has a field of fire.
fn is_well_placed(survey: &Survey, unit: usize, place: &Place) -> bool {
    let Place::Feature(number) = place else {
        return false;
    };
    let piece = survey.piece(unit);
    let Some(feature) = survey.battle.field.terrain.get(*number) else {
        return false;
    };
    let threat = survey.index.threat(survey.battle, unit, piece.pose.at);
    feature.kind == Terrain::Hill
        && feature.nearest(piece.pose.at) == piece.pose.at
        && piece.formation == piece.spec.deployed()
        && piece.pose.covers(OUTFLANKED, threat)
}

/// Each newcomer takes the nearest free place beside or behind a unit that has its post.
fn fall_in(survey: &Survey, cohort: &Cohort, claims: &mut Claims) -> Vec<(usize, Pose)> {
    let posted = |&member: &usize| Some((Member::of(survey, member), survey.post_of(member)?));
    let neighbours: Vec<(Member, Pose)> = cohort.members.iter().filter_map(posted).collect();
    let is_column = cohort.mission.arrangement.shape == Some(BodyShape::Column);
    let mut posts = Vec::new();
    for &number in cohort
        .members
        .iter()
        .filter(|&&member| survey.post_of(member).is_none())
    {
        let member = Member::of(survey, number);
        let from = survey.piece(number).pose.at;
        let interval = if survey.grid.is_board() { 0 } else { INTERVAL };
        let mut places = Vec::new();
        for (neighbour, post) in &neighbours {
            let aside = (neighbour.width + member.width) / 2 + interval;
            places.push((is_column, post.offset(-aside, 0)));
            places.push((is_column, post.offset(aside, 0)));
            places.push((!is_column, post.offset(0, -neighbour.depth - 2 * interval)));
        }
        places.sort_by_key(|&(is_second_best, at)| (is_second_best, at.distance_squared(from)));
        let (_, first_post) = neighbours[0];
        let is_on_bank = |at: &Point| is_with_body(survey, first_post, *at);
        let places = places.into_iter().map(|(_, at)| at).filter(is_on_bank);
        let post = claims
            .claim_first(survey, member, first_post, places)
            .unwrap_or_else(|| claims.claim_near_where(survey, member, first_post, is_on_bank));
        posts.push((number, post));
    }
    posts
}

/// The post for a mission that each unit carries out by itself.
fn own_post(survey: &Survey, member: Member, task: &Task, claims: &mut Claims) -> Option<Pose> {
    let friend_called = |id: UnitId| {
        survey
            .battle
            .find(id)
            .filter(|&friend| survey.piece(friend).stands())
    };
    match *task {
        Task::TakeCover => nearest_cover(survey, member, claims),
        Task::Relieve(friend) => Some(survey.piece(friend_called(friend)?).pose),
        Task::HandOver(relief) => {
            let pose = survey.piece(member.number).pose;
            let back = survey
                .grid
                .length_or_one_cell(Member::of(survey, friend_called(relief)?).depth + 3 * INCH);
            Some(claims.claim_near(
                survey,
                member,
                Pose {
                    at: pose.offset(0, -back),
                    ..pose
                },
            ))
        }
        _ => None,
    }
}

/// Foot look for something to line. Other troops, and foot with nothing near, get out of sight.
fn nearest_cover(survey: &Survey, member: Member, claims: &mut Claims) -> Option<Pose> {
    let piece = survey.piece(member.number);
    let from = piece.pose;
    let threat = survey.index.threat(survey.battle, member.number, from.at);
    if piece.kind() == Kind::Infantry {
        if survey.terrain.is_covered(from.at, threat) {
            return Some(from);
        }
        let features = survey.battle.field.terrain.iter().enumerate();
        let nearest = features
            .filter(|(_, feature)| feature.kind.is_close() || feature.kind.is_barrier())
            .filter(|(_, feature)| feature.nearest(from.at).distance(from.at) <= FARTHEST_COVER)
            .filter_map(|(number, _)| survey.terrain.post_in(piece, number))
            .min_by_key(|post| post.at.distance_squared(from.at));
        if let Some(post) = nearest {
            let wanted = Pose {
                at: post.at,
                facing: post.facing.unwrap_or(from.facing),
            };
            return Some(claims.claim_near(survey, member, wanted));
        }
    }
    let away = from.facing.or_along(threat - from.at).reversed();
    let hidden = spots_around(from.at, away, FARTHEST_COVER).filter(|&at| {
        at.distance(threat) + INCH >= from.at.distance(threat)
            && !survey.terrain.can_see(threat, at)
    });
    claims.claim_first(survey, member, from, hidden)
}
