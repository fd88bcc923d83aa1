//! Works out where a body's march ends, and which way it then faces.

use super::banks::{extremes, is_cut_by_river, on_one_bank};
use super::claims::{Claims, set_out};
use super::cohort::steps_before_mission;
use super::front::BodyToPlace;
use super::survey::Survey;
use super::water::Water;
use crate::engine::movement;
use crate::geometry::{Facing, INCH, Point, Pose, Segment};
use crate::orders::{
    BodyShape, Destination, Direction, Extent, Goal, Limit, March, Move, Place, Step,
};

/// A column that a river would cut is swung aside by so many degrees at a time.
const SWING: i64 = 10;

impl BodyToPlace<'_> {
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
        let front = water.far_bank(&slots, edge, facing);
        set_out(self.survey, &slots, front, front.at, claims)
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
}
