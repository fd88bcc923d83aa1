//! Finds each unit room for its post, on ground that no other has been given.

use std::collections::BTreeSet;

use super::banks::{is_with_body, stands_astride};
use super::layout::{Member, Slot};
use super::survey::Survey;
use crate::engine::movement::spots_around;
use crate::engine::standing_room::terrain_allows;
use crate::geometry::{Block, Bounds, Grid, INCH, Length, Point, Pose};
use crate::scenario::share_ground;

/// How far from its place in the arrangement a unit looks for room.
const SEARCH_RADIUS: Length = 24 * INCH;

/// The ground that is spoken for, while posts are given out.
#[derive(Default)]
pub struct Claims {
    blocks: Vec<Block>,
    /// The units whose present ground does not count, because they are leaving it.
    leaving: BTreeSet<usize>,
}

impl Claims {
    pub fn claim(&mut self, block: Block) {
        self.blocks.push(block);
    }

    pub fn vacate(&mut self, units: impl IntoIterator<Item = usize>) {
        self.leaving.extend(units);
    }

    /// Claims the first of `places` that has room for the member, facing as `wanted` does.
    pub fn claim_first(
        &mut self,
        survey: &Survey,
        member: Member,
        wanted: Pose,
        places: impl Iterator<Item = Point>,
    ) -> Option<Pose> {
        let Survey {
            battle,
            index,
            rules,
            grid,
            ..
        } = *survey;
        let piece = survey.piece(member.number);
        let near = member.block(survey, wanted).bounds.grown(2 * SEARCH_RADIUS);
        let footing = rules.footing(&battle.field, piece, near);
        let claimed: Vec<&Block> = self
            .blocks
            .iter()
            .filter(|block| block.bounds.meets(&near))
            .collect();
        let has_room = |pose: &Pose| {
            let block = member.block(survey, *pose);
            let is_in_the_way = |friend: usize| {
                !self.leaving.contains(&friend) && index.stands_on(battle, friend, &block)
            };
            grid.bounds().contains(pose.at)
                && !claimed
                    .iter()
                    .any(|other| share_ground(grid, other, &block))
                && footing.allows(&block)
                && terrain_allows(battle, rules, piece, *pose)
                && !index
                    .friends_near(member.number, block.bounds)
                    .into_iter()
                    .any(is_in_the_way)
        };
        let on_table = places.filter(|&at| grid.bounds().grown(INCH).contains(at));
        let pose = on_table
            .map(|at| Pose {
                at: grid.snap(at),
                ..wanted
            })
            .find(has_room)?;
        self.claim(member.block(survey, pose));
        Some(pose)
    }

    /// Claims the place with room that is nearest to `wanted`, looking to the rear first.
    pub fn claim_near(&mut self, survey: &Survey, member: Member, wanted: Pose) -> Pose {
        let wanted = Pose {
            at: survey.grid.bounds().clamp(wanted.at),
            ..wanted
        };
        let places = spots_around(wanted.at, wanted.facing.reversed(), SEARCH_RADIUS);
        self.claim_first(survey, member, wanted, places)
            .unwrap_or(wanted)
    }

    /// The same, but with elbow room and at a place that `suits`, if there is one.
    pub fn claim_near_where(
        &mut self,
        survey: &Survey,
        member: Member,
        wanted: Pose,
        suits: impl Fn(&Point) -> bool,
    ) -> Pose {
        let places = spots_around(wanted.at, wanted.facing.reversed(), SEARCH_RADIUS).filter(suits);
        self.claim_first(survey, member.with_elbow_room(), wanted, places)
            .unwrap_or_else(|| self.claim_near(survey, member, wanted))
    }
}

/// The post of each slot, with the body's front at `anchor` or as near as the table allows. They
/// are on the same bank of any river as `goal`.
pub fn set_out(
    survey: &Survey,
    slots: &[Slot],
    anchor: Pose,
    goal: Point,
    claims: &mut Claims,
) -> Vec<(usize, Pose)> {
    let goal = Pose { at: goal, ..anchor };
    let may_use_both_banks = stands_astride(survey, slots);
    let is_on_bank = |at: &Point| may_use_both_banks || is_with_body(survey, goal, *at);
    let front = kept_on_table(survey, slots, anchor);
    let wanted = |slot: &Slot| slot.pose(front);
    // Those whose own places are free take them first, so that one who is displaced moves nobody else.
    let mut posts = Vec::new();
    let mut displaced = Vec::new();
    for slot in slots {
        match claims.claim_first(
            survey,
            slot.member,
            wanted(slot),
            std::iter::once(wanted(slot).at).filter(is_on_bank),
        ) {
            Some(post) => posts.push((slot.member.number, post)),
            None => displaced.push(slot),
        }
    }
    for slot in displaced {
        let post = claims.claim_near_where(survey, slot.member, wanted(slot), is_on_bank);
        posts.push((slot.member.number, post));
    }
    posts
}

fn kept_on_table(survey: &Survey, slots: &[Slot], anchor: Pose) -> Pose {
    let mut corners = Vec::new();
    for slot in slots {
        let pose = slot.pose(anchor);
        if survey.grid.is_board() {
            corners.push(pose.at);
        } else {
            corners.extend(slot.member.block(survey, pose).corners);
        }
    }
    let margin = if survey.grid.is_board() {
        Grid::CELL / 2
    } else {
        INCH / 10
    };
    let table = survey.grid.bounds().grown(-margin);
    let body = Bounds::around(corners);
    let shift = (table.clamp(body.min) - body.min) + (table.clamp(body.max) - body.max);
    Pose {
        at: anchor.at + shift,
        ..anchor
    }
}
