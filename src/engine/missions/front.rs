//! Works out where the front of a body is to be, and which way it is to face, for a march, a defence
//! or an attack.

use super::banks::{clear_of_line, extremes, is_cut_by_river, on_one_bank};
use super::claims::{Claims, set_out};
use super::cohort::steps_before_mission;
use super::layout::{Member, Slot, arrange, as_they_stand, mean_pose};
use super::survey::Survey;
use super::water::Water;
use crate::engine::movement;
use crate::geometry::{Facing, INCH, Length, Point, Pose, Segment};
use crate::orders::{
    Approach, Attack, BodyShape, Destination, Direction, Extent, Goal, Limit, March, Mission, Move,
    Place, Step,
};
use crate::scenario::{Feature, Kind, Shape, Terrain};

/// A body keeps its front if the enemy is no more than this many degrees off it.
const STEADY_FRONT: i64 = 45;
/// The farthest that a body is drawn back to keep all of it on its own side of a stream.
const FARTHEST_SETBACK: Length = 12 * INCH;
/// A column that a river would cut is swung aside by so many degrees at a time.
const SWING: i64 = 10;

/// A body, as it stands before it sets out.
pub struct BodyToPlace<'a> {
    survey: &'a Survey<'a>,
    members: &'a [Member],
    mission: &'a Mission,
    present: Pose,
    /// The unit from whose point of view places are read: foot if there are any, and the most central.
    guide: usize,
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

    fn aim(&self, goal: &Goal) -> Option<Destination> {
        let Survey {
            battle,
            index,
            rules,
            ..
        } = *self.survey;
        movement::aim(battle, index, rules, self.guide, goal)
    }

    pub fn march(&self, march: &March, claims: &mut Claims) -> Option<Vec<(usize, Pose)>> {
        let Survey {
            battle,
            index,
            rules,
            ..
        } = *self.survey;
        let goal = &march.order.goal;
        let end = match goal {
            Goal::By(direction, extent) => Destination {
                at: self.end_of_advance(direction, *extent)?,
                facing: None,
            },
            Goal::To(place @ Place::Feature(_)) => self.aim(&Goal::Occupy(place.clone()))?,
            _ => self.aim(goal)?,
        };
        if let Some(posts) = self.short_of_limit(end.at, claims) {
            return Some(posts);
        }
        let arrived = Pose {
            at: end.at,
            ..self.present
        };
        let ordered = march.facing.as_ref().and_then(|facing| {
            movement::bearing(battle, index, rules, self.guide, arrived, facing)
        });
        if let Goal::Across(Place::Feature(number)) = *goal
            && let Some(water) = Water::of(self.survey, number, self.home())
        {
            return Some(self.across(&water, end.at, ordered, claims));
        }
        let facing = if let Some(ordered) = ordered {
            ordered
        } else if march.order.keeps_facing {
            self.present.facing
        } else if self.mission.arrangement.shape == Some(BodyShape::Column) {
            self.facing_of_column(end.at)
        } else {
            return Some(self.at_goal(goal, end, None, claims));
        };
        Some(self.at_goal(goal, end, Some(facing), claims))
    }

    /// Where the guide stands.
    fn home(&self) -> Point {
        self.survey.piece(self.guide).pose.at
    }

    /// The last place that the body is to pass on its way.
    fn waypoint(&self) -> Option<Point> {
        let steps = steps_before_mission(&self.survey.battle.units[self.guide]);
        steps.iter().rev().find_map(|step| match step {
            Step::Go(Move {
                goal: Goal::Via(place),
                ..
            }) => self.survey.locate(self.guide, place),
            _ => None,
        })
    }

    /// The posts beyond some water, which is crossed at any waypoint, and otherwise near `end`.
    fn across(
        &self,
        water: &Water,
        end: Point,
        ordered: Option<Facing>,
        claims: &mut Claims,
    ) -> Vec<(usize, Pose)> {
        let mut edge = water.edge_near(self.waypoint().unwrap_or(end));
        edge.facing = self.steadied(edge.facing);
        let facing = ordered.unwrap_or(edge.facing);
        let slots = self.slots(facing);
        set_out(
            self.survey,
            &slots,
            water.far_bank(&slots, edge, facing),
            claims,
        )
    }

    /// The posts on the near bank, if the way to `end` is over water that the body may not cross.
    fn short_of_limit(&self, end: Point, claims: &mut Claims) -> Option<Vec<(usize, Pose)>> {
        let survey = self.survey;
        let mut limits = survey.battle.units[self.guide].command.limits();
        let (number, at) = limits.find_map(|limit| {
            let Limit::NoCrossing(number) = *limit else {
                return None;
            };
            Some((
                number,
                Water::of(survey, number, self.home())?.near_bank(end)?,
            ))
        })?;
        let bank = Destination { at, facing: None };
        Some(self.at_goal(&Goal::To(Place::Feature(number)), bank, None, claims))
    }

    /// The way that it goes, or the nearest to that which leaves all of it on one bank of a river.
    fn facing_of_column(&self, head: Point) -> Facing {
        let survey = self.survey;
        let from = self.waypoint().unwrap_or(self.present.at);
        let direct = self.present.facing.or_along(head - from);
        let slots = self.slots(direct);
        let anchor = |facing| Pose { at: head, facing };
        if !is_cut_by_river(survey, &slots, anchor(direct)) {
            return direct;
        }
        let has_room = |&facing: &Facing| {
            let anchor = on_one_bank(survey, &slots, anchor(facing));
            let points = extremes(survey, &slots, anchor);
            points.iter().all(|&at| survey.grid.bounds().contains(at))
                && !is_cut_by_river(survey, &slots, anchor)
        };
        let turns = (0..=180 / SWING).flat_map(|steps| [steps * SWING, -steps * SWING]);
        let mut facings = turns.map(|turn| direct.turned(turn));
        facings.find(has_room).unwrap_or(direct)
    }

    /// Where the middle of the body gets to by going some way in a direction.
    fn end_of_advance(&self, direction: &Direction, extent: Extent) -> Option<Point> {
        let survey = self.survey;
        let from = self.present;
        let longest = survey.grid.width + survey.grid.depth;
        let length = match extent {
            Extent::Length(length) => length,
            Extent::OneMove => self
                .members
                .iter()
                .map(|member| survey.stride(member.number, self.mission.pace))
                .min()?,
            Extent::Onward => longest,
        };
        let toward = match direction {
            Direction::Relative(turn) => from.at + from.facing.turned(*turn).step(longest),
            Direction::Compass(facing) => from.at + facing.step(longest),
            Direction::Toward(place) => survey.locate(self.guide, place)?,
        };
        let way = Segment::new(from.at, from.at.toward(toward, length));
        let on_table = way
            .samples(INCH)
            .take_while(|&at| survey.grid.bounds().contains(at));
        Some(on_table.last().unwrap_or(from.at))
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
            claims,
        ))
    }

    /// `facing` is any that the order settles.
    fn at_goal(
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
        if feature.is_none() && slots.len() > 1 {
            anchor = on_one_bank(survey, &slots, anchor);
        }
        set_out(survey, &slots, anchor, claims)
    }

    /// The body's present front if that is near enough to `wanted`, so that it does not wheel for
    /// every small change.
    fn steadied(&self, wanted: Facing) -> Facing {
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

    fn slots(&self, facing: Facing) -> Vec<Slot> {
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
