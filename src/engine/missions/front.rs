//! Works out where the front of a body is to be, and which way it is to face, for a defence or
//! an attack, and at the end of a march.

use super::banks::{clear_of_line, is_on_crossing, on_one_bank};
use super::claims::{Claims, set_out};
use super::layout::{Member, Slot, arrange, as_they_stand, mean_pose};
use super::survey::Survey;
use crate::engine::movement;
use crate::geometry::{Facing, INCH, Length, Pose};
use crate::orders::{Approach, Attack, Destination, Goal, Mission, Place};
use crate::scenario::{Feature, Kind, Shape, Terrain};

/// A body keeps its front if the enemy is no more than this many degrees off it.
const STEADY_FRONT: i64 = 45;
/// The farthest that a body is drawn back to keep all of it on its own side of a stream.
const FARTHEST_SETBACK: Length = 12 * INCH;

/// A body, as it stands before it sets out.
pub struct BodyToPlace<'a> {
    pub(super) survey: &'a Survey<'a>,
    pub(super) members: &'a [Member],
    pub(super) mission: &'a Mission,
    pub(super) present: Pose,
    /// The unit from whose point of view places are read: foot if there are any, and the most central.
    pub(super) guide: usize,
}

impl<'a> BodyToPlace<'a> {
    pub fn new(survey: &'a Survey, members: &'a [Member], mission: &'a Mission) -> Self {
        let numbers: Vec<usize> = members.iter().map(|member| member.number).collect();
        let present = mean_pose(survey, &numbers);
        let unsuitability = |&number: &usize| {
            let piece = survey.piece(number);
            (
                piece.kind() != Kind::Infantry,
                piece.pose.at.distance_squared(present.at),
            )
        };
        let guide = numbers
            .iter()
            .copied()
            .min_by_key(unsuitability)
            .unwrap_or(numbers[0]);
        Self {
            survey,
            members,
            mission,
            present,
            guide,
        }
    }

    pub(super) fn aim(&self, goal: &Goal) -> Option<Destination> {
        let Survey {
            battle,
            index,
            rules,
            ..
        } = *self.survey;
        movement::aim(battle, index, rules, self.guide, goal)
    }

    pub fn occupy(&self, place: &Place, claims: &mut Claims) -> Option<Vec<(usize, Pose)>> {
        let goal = Goal::Occupy(place.clone());
        let mut end = self.aim(&goal)?;
        end.at = self.survey.objective_on_open(place).unwrap_or(end.at);
        Some(self.at_goal(&goal, end, None, claims))
    }

    pub fn attack(&self, attack: &Attack, claims: &mut Claims) -> Option<Vec<(usize, Pose)>> {
        let survey = self.survey;
        let target = survey
            .objective_on_open(&attack.target)
            .or_else(|| survey.locate(self.guide, &attack.target))?;
        let enemy = survey
            .index
            .troops_at(survey.battle, self.guide, &attack.target);
        let direct = self.present.facing.or_along(target - self.present.at);
        let facing = match attack.approach {
            None if enemy.is_none() => self.steadied(direct),
            None => direct,
            Some(Approach::From(side)) => side.reversed(),
            Some(Approach::InFlank) => {
                let front = enemy.map_or(survey.forward(self.guide), |enemy| {
                    survey.piece(enemy).pose.facing
                });
                let flanks = [front.turned(90), front.turned(-90)];
                flanks
                    .into_iter()
                    .min_by_key(|flank| flank.angle_to(direct))?
            }
        };
        let anchor = Pose {
            at: survey.grid.snap(target),
            facing,
        };
        let slots = self.slots(facing);
        // The enemy may move, so his ground is not kept from anyone.
        if enemy.is_some() {
            let post = |slot: &Slot| Pose {
                at: survey.grid.bounds().clamp(slot.pose(anchor).at),
                facing,
            };
            return Some(
                slots
                    .iter()
                    .map(|slot| (slot.member.number, post(slot)))
                    .collect(),
            );
        }
        Some(set_out(
            survey,
            &slots,
            self.with_unit_at_anchor(&slots, anchor),
            anchor.at,
            claims,
        ))
    }

    /// `facing` is any that the order settles.
    pub(super) fn at_goal(
        &self,
        goal: &Goal,
        end: Destination,
        facing: Option<Facing>,
        claims: &mut Claims,
    ) -> Vec<(usize, Pose)> {
        let survey = self.survey;
        let feature = match goal {
            Goal::To(Place::Feature(number))
            | Goal::Occupy(Place::Feature(number))
            | Goal::Across(Place::Feature(number)) => survey.battle.field.terrain.get(*number),
            _ => None,
        };
        let is_lined =
            feature.is_some_and(|feature| feature.kind.is_close() || feature.kind.is_barrier());
        let lining = if is_lined || goal_is_friend(survey, self.guide, goal) {
            end.facing
        } else {
            None
        };
        let toward_enemy = || {
            self.steadied(
                self.present
                    .facing
                    .or_along(survey.index.threat(survey.battle, self.guide, end.at) - end.at),
            )
        };
        let facing = facing.or(lining).unwrap_or_else(toward_enemy);
        let mut anchor = Pose { at: end.at, facing };

        let is_advance = matches!(goal, Goal::By(..));
        let slots = if is_advance && self.mission.arrangement.is_as_it_stands() {
            as_they_stand(survey, self.members, self.frame(facing))
        } else {
            self.slots(facing)
        };
        match feature {
            Some(Feature {
                kind,
                shape: Shape::Path(line),
                ..
            }) if !kind.is_barrier() && *kind != Terrain::Road => {
                anchor = clear_of_line(survey, &slots, anchor, line, FARTHEST_SETBACK);
            }
            Some(feature) if is_lined => anchor = self.lining(&slots, anchor, feature),
            _ if survey.grid.is_board() => anchor = self.with_unit_at_anchor(&slots, anchor),
            _ => {}
        }
        if feature.is_none() && slots.len() > 1 && !is_on_crossing(survey, end.at) {
            anchor = on_one_bank(survey, &slots, anchor);
        }
        set_out(survey, &slots, anchor, end.at, claims)
    }

    /// The body's present front if that is near enough to `wanted`, so that it does not wheel for
    /// every small change.
    pub(super) fn steadied(&self, wanted: Facing) -> Facing {
        let forward = self.survey.forward(self.guide);
        let choices = [forward, self.present.facing];
        let is_steady = |facing: &Facing| {
            facing.angle_to(wanted) <= STEADY_FRONT
                && facing.angle_to(self.present.facing) <= STEADY_FRONT
        };
        choices.into_iter().find(is_steady).unwrap_or(wanted)
    }

    /// Where and how the body is taken to stand, to be set out with that facing. One that is to face
    /// about does not change ends.
    fn frame(&self, facing: Facing) -> Pose {
        let present = self.present;
        if !self.mission.arrangement.is_as_it_stands()
            || present.facing.angle_to(facing) > 90
            || self.survey.grid.is_board()
        {
            return Pose { facing, ..present };
        }
        present
    }

    pub(super) fn slots(&self, facing: Facing) -> Vec<Slot> {
        arrange(
            self.survey,
            self.members,
            &self.mission.arrangement,
            self.frame(facing),
        )
    }

    /// Centres the body on what it is to line. If it is too wide, it has one unit in the middle of that.
    fn lining(&self, slots: &[Slot], anchor: Pose, feature: &Feature) -> Pose {
        let points = match &feature.shape {
            Shape::Outline(area) => area.corners(),
            Shape::Path(line) => line.points(),
            Shape::At(_) => return anchor,
        };
        let offsets = points.iter().map(|&point| anchor.relative(point).0);
        let (left, right) = (
            offsets.clone().min().unwrap_or(0),
            offsets.max().unwrap_or(0),
        );
        let half_front = slots
            .iter()
            .map(|slot| slot.right.abs() + slot.member.width / 2)
            .max()
            .unwrap_or(0);
        // A base or so may overhang each end.
        let half_front = half_front - 3 * INCH / 2;
        if slots.len() == 1 || self.survey.grid.is_board() || 2 * half_front > right - left {
            return self.with_unit_at_anchor(slots, anchor);
        }
        let shift = 0.clamp(left + half_front, right - half_front);
        Pose {
            at: anchor.offset(shift, 0),
            ..anchor
        }
    }

    /// Shifts the body so that one of its units is on the very spot: foot if it has any, in front, and
    /// near the middle.
    fn with_unit_at_anchor(&self, slots: &[Slot], anchor: Pose) -> Pose {
        let is_foot = |slot: &Slot| self.survey.piece(slot.member.number).kind() == Kind::Infantry;
        let best = slots
            .iter()
            .min_by_key(|slot| (!is_foot(slot), slot.right.abs() + 3 * slot.back.abs()));
        match best {
            Some(slot) => Pose {
                at: anchor.offset(-slot.right, slot.back),
                ..anchor
            },
            None => anchor,
        }
    }
}

fn goal_is_friend(survey: &Survey, unit: usize, goal: &Goal) -> bool {
    let Goal::To(place) = goal else {
        return false;
    };
    let troops = survey.index.troops_at(survey.battle, unit, place);
    troops.is_some_and(|other| survey.index.are_friends(unit, other))
}
