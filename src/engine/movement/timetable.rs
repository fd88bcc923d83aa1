//! One unit's planned move, moment by moment, and the events that it comes to.

use super::Gait;
use super::plan::{Brief, Scene};
use crate::geometry::{Block, Facing, INCH, Length, Point};
use crate::model::{Event, Hindrance, Movement, OrderProgress};
use crate::orders::Pace;
use crate::scenario::Formation;

/// The unit at one moment. Between two stages it slides in a straight line, or stands still.
#[derive(Debug, Clone, Copy)]
pub struct Stage {
    pub time: i64,
    pub block: Block,
    pub formation: Formation,
    pub prone: bool,
    pub distance: Length,
    pub progress: OrderProgress,
    /// The fastest gait used so far, counting the way on to the next stage.
    pub gait: Option<Gait>,
    /// The enemy being charged on the way to the next stage.
    pub quarry: Option<usize>,
    pub carried: bool,
}

pub struct MovePlan {
    pub brief: Brief,
    pub stages: Vec<Stage>,
    /// Each with the time from which it applies.
    pub hindrances: Vec<(i64, Hindrance)>,
    /// Whether it keeps clear of every friend who is standing still.
    pub is_clear: bool,
}

/// How far a unit got with its plan.
pub struct End {
    pub time: i64,
    pub stage: Stage,
    /// False if it was stopped before it could do anything at all.
    pub has_begun: bool,
    pub in_contact: bool,
    /// The friend that it was waiting for when the move ran out.
    pub blocker: Option<usize>,
}

impl MovePlan {
    /// The last stage that has been reached by `time`.
    fn stage_at(&self, time: i64) -> usize {
        self.stages.partition_point(|stage| stage.time <= time).max(1) - 1
    }

    /// The unit at `time`, part of the way from one stage to the next.
    pub fn at(&self, time: i64) -> Stage {
        let number = self.stage_at(time);
        let stage = self.stages[number];
        let Some(next) = self
            .stages
            .get(number + 1)
            .filter(|next| next.block.pose.at != stage.block.pose.at && next.time > stage.time)
        else {
            return stage;
        };
        let from = stage.block.pose.at;
        let to = from + (next.block.pose.at - from).scaled((time - stage.time).max(0), (next.time - stage.time).max(1));
        Stage { block: stage.block.moved_to(to), distance: stage.distance + from.distance(to), ..stage }
    }

    /// The most that any leg so far has gone off `first`.
    pub fn sharpest_turn(&self, first: Facing) -> i64 {
        let ways = self.stages.windows(2).map(|pair| pair[1].block.pose.at - pair[0].block.pose.at);
        ways.filter(|way| way.x.abs() + way.y.abs() > INCH / 4)
            .map(|way| first.angle_to(Facing::of(way)))
            .max()
            .unwrap_or(0)
    }

    pub fn last_time(&self) -> i64 {
        self.stages.last().map_or(0, |stage| stage.time)
    }

    /// Whether it set off at the charge and met nobody.
    pub fn falls_short(&self, end: &End, scene: &Scene) -> bool {
        let is_charge = end.stage.gait.is_some_and(|gait| gait.pace == Some(Pace::Charge));
        let mut quarries = self.stages.iter().filter_map(|stage| stage.quarry);
        let has_caught =
            |n: usize| !scene.battle.units[n].stands() && scene.index.touch(&end.stage.block, &scene.index.blocks[n]);
        is_charge && !end.in_contact && !quarries.any(has_caught)
    }

    /// The terms of a second try, with `time` of the move gone.
    pub fn brief_after(&self, end: &End, time: i64) -> Brief {
        let arc = end.stage.gait.filter(|_| end.stage.distance > 0).map_or(180, |gait| gait.arc);
        Brief { time: time.max(self.brief.time), arc, is_second_try: true, ..Brief::new(self.brief.unit) }
    }

    /// What the unit did, given how far it got.
    pub fn events(&self, end: &End, scene: &Scene) -> Vec<Event> {
        let (before, mut after) = (&self.stages[0], end.stage);
        let unit = scene.battle.units[self.brief.unit].id();
        let passed = &self.stages[..=if end.has_begun { self.stage_at(end.time) } else { 0 }];
        let mut events = Vec::new();
        let (mut formation, mut prone) = (before.formation, before.prone);
        let mut changes = |stages: &[Stage], events: &mut Vec<Event>| {
            for stage in stages {
                if std::mem::replace(&mut prone, stage.prone) != stage.prone {
                    events.push(Event::Lay { unit, prone });
                }
                if std::mem::replace(&mut formation, stage.formation) != stage.formation {
                    events.push(Event::Formed { unit, formation });
                }
            }
        };
        let (early, late) = passed.split_at(passed.partition_point(|stage| stage.distance == 0));
        changes(early, &mut events);
        let facing = after.block.pose.facing;
        if let Some(gait) = after.gait.filter(|_| after.distance > 0) {
            let mut path: Vec<Point> = passed.iter().chain([&after]).map(|stage| stage.block.pose.at).collect();
            path.dedup();
            let (distance, charging) = (after.distance, passed.iter().any(|stage| stage.quarry.is_some()));
            events.push(Event::Moved(Movement {
                unit,
                path,
                facing,
                distance,
                pace: gait.pace,
                charging,
                rule: gait.rule,
            }));
        } else if facing != before.block.pose.facing {
            let piece = &scene.battle.units[self.brief.unit];
            let is_free = piece.now.start.facing.angle_to(facing) <= scene.drill.costs(&piece.piece).free_pivot;
            events.push(Event::Turned { unit, facing, is_free });
        }
        if after.distance == 0 && after.block.pose.at != before.block.pose.at {
            events.push(Event::Placed { unit, pose: after.block.pose });
        }
        changes(late, &mut events);
        if end.in_contact && after.quarry.is_some() {
            after.progress = after.progress.next();
        }
        if after.progress != before.progress {
            events.push(Event::Progressed { unit, progress: after.progress });
        }
        events.extend(after.carried.then_some(Event::Carried { unit }));
        let met = self.hindrances.iter().filter(|(time, _)| end.has_begun && *time <= end.time);
        events.extend(met.map(|&(_, by)| Event::Hindered { unit, by }));
        events
    }
}
