//! Where men in panic run to, and when they are safe (R14).

use super::Rifle;
use super::weapons::{BAND, MARKSMEN};
use crate::engine::terrain::Sight;
use crate::geometry::{Block, Facing, INCH, Length, Obstacles, Point, Pose, Segment};
use crate::scenario::{Kind, Terrain};

impl Rifle {
    /// Out of range, behind cover, or with friends between them and the nearest enemy who could reach them.
    pub(super) fn is_safe(&self, sight: &Sight, unit: usize, at: Point) -> bool {
        let (battle, index) = (sight.battle, sight.index);
        let spot = Block::new(Pose { at, facing: Facing::NORTH }, 0, 0);
        let threatens = |enemy: usize| {
            // Guns reach across most tables, so "out of range" is taken as out of rifle range.
            let reach = self
                .reach(&battle.units[enemy].piece)
                .map(|reach| reach.min(if battle.units[enemy].piece.spec.has_trait(MARKSMEN) { 4 } else { 3 } * BAND));
            let reach = reach.unwrap_or(self.top_speed(Kind::Cavalry) + index.contact());
            battle.units[enemy].stands() && self.grid.gap_to(&index.blocks[enemy], at) <= reach
        };
        let Some((_, enemy)) = index.nearest_enemy_to(unit, &spot, threatens) else { return true };
        let line = Segment::new(index.blocks[enemy].nearest(at), at);
        let is_screened = || {
            index.friends_near(unit, line.bounds()).into_iter().chain([unit]).any(|friend| sight.hides(friend, line))
        };
        self.going.is_covered(&battle.field, at, line.from)
            || !sight.is_ground_clear(line, [line.from, at])
            || is_screened()
    }

    /// Where a turn's flight ends: in cover if any is in reach, and otherwise toward the rear, perhaps off the table.
    pub(super) fn run_from(&self, sight: &Sight, unit: usize, from: Point) -> Point {
        let (battle, piece) = (sight.battle, &sight.battle.units[unit]);
        let speed = self.top_speed(piece.kind());
        let threat = sight.index.threat(battle, unit, from);
        let rear = battle.settings.side(piece.side()).edge.forward().reversed();
        let away = rear.or_along(from - threat);
        let is_open = |to: &Point| self.is_way_open(sight, unit, Segment::new(from, *to));
        let shelters = battle
            .field
            .areas(|kind| kind.is_close() && piece.kind() != Kind::Cavalry)
            .filter(|(_, area)| !area.contains(from));
        let shelter = (shelters.map(|(_, area)| area.edge().nearest(from).toward(area.centre(), INCH)))
            .filter(|&to| from.distance(to) <= speed && away.angle_to(away.or_along(to - from)) <= 90)
            .filter(is_open)
            .min_by_key(|&to| (to.distance_squared(from), battle.settings.station(&self.grid, piece.side(), to)));
        // As nearly toward the rear as does not take them past the enemy.
        let way = away.turned(away.turn_to(rear).clamp(-90, 90));
        let has_river_behind = |(_, river): (usize, &crate::geometry::Path)| {
            !river.crossings(Segment::new(from, from + way.step(speed))).is_empty()
        };
        let over_river = (battle.field.lines(|kind| kind == Terrain::River).any(has_river_behind)).then(|| {
            self.head_for(sight, unit, from, battle.field.grid.bounds().clamp(from + way.step(2 * speed)), speed)
        });
        let mut straight = [0, 30, -30, 60, -60, 90, -90].into_iter().map(|turn| from + way.turned(turn).step(speed));
        shelter.or(over_river.filter(|&to| to != from)).or_else(|| straight.find(is_open)).unwrap_or(from)
    }

    /// How far men out of the ranks get toward `goal`. They pass through friends, but not enemies.
    pub(super) fn head_for(&self, sight: &Sight, unit: usize, from: Point, goal: Point, mut left: Length) -> Point {
        let ground = self.going.ground(&sight.battle.field, sight.battle.units[unit].kind(), from);
        let mut at = from;
        for turning in ground.route(from, ground.nearest_open(goal).0).unwrap_or_default() {
            let leg = Segment::new(at, at.toward(turning, left));
            if !self.is_way_open(sight, unit, leg) {
                break;
            }
            (at, left) = (leg.to, left - leg.length());
        }
        at
    }

    fn is_way_open(&self, sight: &Sight, unit: usize, line: Segment) -> bool {
        let ground = self.going.ground(&sight.battle.field, sight.battle.units[unit].kind(), line.from);
        let bars = |enemy: usize| {
            sight.battle.units[enemy].stands()
                && sight.index.blocks[enemy].is_cut_by(line)
                && !sight.index.blocks[enemy].contains(line.from)
        };
        ground.barring(line).is_none() && !sight.index.enemies_near(unit, line.bounds()).into_iter().any(bars)
    }
}
