//! Where men in panic run to, and when they are safe (R14). `stragglers.rs` decides who runs.

use super::house::Rifle;
use super::movement::top_speed;
use super::weapons;
use crate::engine::Unit;
use crate::engine::terrain::Sight;
use crate::geometry::{Block, Facing, INCH, Length, Obstacles, Point, Pose, Segment};
use crate::scenario::{Kind, Terrain};

/// The turns, in degrees, that running men try in order when the way ahead is barred.
const SWERVES: [i64; 7] = [0, 30, -30, 60, -60, 90, -90];

/// The ground and the enemy, as they bear on one unit's stragglers.
pub struct FlightGround<'a> {
    pub rules: &'a Rifle,
    pub sight: &'a Sight<'a>,
    /// That of the unit.
    pub number: usize,
}

impl FlightGround<'_> {
    pub fn unit(&self) -> &Unit {
        &self.sight.battle.units[self.number]
    }

    /// Whether men there are out of range, or have cover or friends between them and the nearest
    /// enemy who could reach them.
    pub fn is_safe(&self, at: Point) -> bool {
        let index = self.sight.index;
        let spot = Block::new(
            Pose {
                at,
                facing: Facing::NORTH,
            },
            0,
            0,
        );
        let nearest = index.nearest_enemy_to(self.number, &spot, |enemy| self.threatens(enemy, at));
        let Some((_, enemy)) = nearest else {
            return true;
        };
        let line = Segment::new(index.blocks[enemy].nearest(at), at);
        self.rules
            .going
            .is_covered(&self.sight.battle.field, at, line.from)
            || !self.sight.is_ground_clear(line, [line.from, at])
            || self.is_screened_by_friends(line)
    }

    fn threatens(&self, enemy: usize, at: Point) -> bool {
        let index = self.sight.index;
        let unit = &self.sight.battle.units[enemy];
        if !unit.stands() {
            return false;
        }
        let reach = match weapons::bands(&self.rules.house, &unit.piece).reach() {
            // Guns reach across most tables, so "out of range" is taken as out of rifle range.
            Some(reach) => reach.min(weapons::rifle_range(&unit.piece)),
            None => top_speed(self.rules, Kind::Cavalry) + index.contact(),
        };
        self.rules.grid.gap_to(&index.blocks[enemy], at) <= reach
    }

    fn is_screened_by_friends(&self, line: Segment) -> bool {
        let friends = self.sight.index.friends_near(self.number, line.bounds());
        friends
            .into_iter()
            .any(|friend| self.sight.hides(friend, line))
            || self.sight.hides(self.number, line)
    }

    /// Where a turn's flight ends: in cover if any is in reach, and otherwise toward the rear,
    /// perhaps off the table.
    pub fn run_from(&self, from: Point) -> Point {
        let battle = self.sight.battle;
        let speed = top_speed(self.rules, self.unit().kind());
        let threat = self.sight.index.threat(battle, self.number, from);
        let rear = battle
            .settings
            .side(self.unit().side())
            .edge
            .forward()
            .reversed();
        let away = rear.or_along(from - threat);
        if let Some(cover) = self.cover_in_reach(from, away, speed) {
            return cover;
        }
        // As nearly toward the rear as does not take them past the enemy.
        let heading = away.turned(away.turn_to(rear).clamp(-90, 90));
        if self.crosses_river(Segment::new(from, from + heading.step(speed))) {
            let far_bank = battle
                .field
                .grid
                .bounds()
                .clamp(from + heading.step(2 * speed));
            let to = self.head_for(from, far_bank, speed);
            if to != from {
                return to;
            }
        }
        for swerve in SWERVES {
            let to = from + heading.turned(swerve).step(speed);
            if self.is_way_open(Segment::new(from, to)) {
                return to;
            }
        }
        from
    }

    /// The nearest place just inside a wood or village that men on foot can reach without turning
    /// back toward the enemy.
    fn cover_in_reach(&self, from: Point, away: Facing, speed: Length) -> Option<Point> {
        if self.unit().kind() == Kind::Cavalry {
            return None;
        }
        let battle = self.sight.battle;
        let side = self.unit().side();
        battle
            .field
            .areas(|terrain| terrain.is_close())
            .filter(|(_, area)| !area.contains(from))
            .map(|(_, area)| area.edge().nearest(from).toward(area.centre(), INCH))
            .filter(|&to| from.distance(to) <= speed)
            .filter(|&to| away.angle_to(away.or_along(to - from)) <= 90)
            .filter(|&to| self.is_way_open(Segment::new(from, to)))
            .min_by_key(|&to| {
                let tie_break = battle.settings.station(&self.rules.grid, side, to);
                (to.distance_squared(from), tie_break)
            })
    }

    fn crosses_river(&self, line: Segment) -> bool {
        let mut rivers = self
            .sight
            .battle
            .field
            .lines(|terrain| terrain == Terrain::River);
        rivers.any(|(_, river)| !river.crossings(line).is_empty())
    }

    /// How far men out of the ranks get toward `goal`. They pass through friends, but not enemies.
    pub fn head_for(&self, from: Point, goal: Point, speed: Length) -> Point {
        let ground = self
            .rules
            .going
            .ground(&self.sight.battle.field, self.unit().kind(), from);
        let route = ground.route(from, ground.nearest_open(goal).0);
        let mut at = from;
        let mut move_left = speed;
        for waypoint in route.unwrap_or_default() {
            let leg = Segment::new(at, at.toward(waypoint, move_left));
            if !self.is_way_open(leg) {
                break;
            }
            at = leg.to;
            move_left -= leg.length();
        }
        at
    }

    fn is_way_open(&self, line: Segment) -> bool {
        let ground =
            self.rules
                .going
                .ground(&self.sight.battle.field, self.unit().kind(), line.from);
        if ground.blocking(line).is_some() {
            return false;
        }
        let enemies = self.sight.index.enemies_near(self.number, line.bounds());
        !enemies
            .into_iter()
            .any(|enemy| self.bars_the_way(enemy, line))
    }

    fn bars_the_way(&self, enemy: usize, line: Segment) -> bool {
        let block = &self.sight.index.blocks[enemy];
        self.sight.battle.units[enemy].stands()
            && block.is_cut_by(line)
            && !block.contains(line.from)
    }
}
