//! Where every unit stands at one moment, indexed so that "who is near?" stays quick with thousands of them.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::battle::{Battle, Unit};
use crate::geometry::{Block, Bounds, Grid, INCH, Length, Point};
use crate::orders::Target;
use crate::scenario::{Kind, share_ground};

type Entry = GeomWithData<Rectangle<[i64; 2]>, usize>;

/// Numbered boxes.
pub struct Boxes(RTree<Entry>);

impl Boxes {
    pub fn new(boxes: impl Iterator<Item = (usize, Bounds)>) -> Self {
        Self(RTree::bulk_load(boxes.map(|(number, bounds)| Self::entry(number, bounds)).collect()))
    }

    fn entry(number: usize, bounds: Bounds) -> Entry {
        GeomWithData::new(Rectangle::from_corners(bounds.min.into(), bounds.max.into()), number)
    }

    /// Those that meet `bounds`, in no order that can be relied on.
    pub fn meeting(&self, bounds: Bounds) -> impl Iterator<Item = usize> + '_ {
        self.0
            .locate_in_envelope_intersecting(AABB::from_corners(bounds.min.into(), bounds.max.into()))
            .map(|entry| entry.data)
    }
}

pub struct SpatialIndex {
    /// One for each unit of the battle.
    pub blocks: Vec<Block>,
    /// Each side's units on the table.
    sides: [Boxes; 2],
    ranks: Vec<usize>,
    seen: Vec<bool>,
    grid: Grid,
    /// On a board, for each cell: the unit that stands in it.
    cells: Vec<Option<u16>>,
}

impl SpatialIndex {
    pub fn of(battle: &Battle) -> Self {
        let blocks: Vec<Block> = battle.units.iter().map(|unit| unit.piece.block()).collect();
        let ranks: Vec<usize> = battle.units.iter().map(|unit| battle.settings.rank(unit.side())).collect();
        let sides = [0, 1].map(|rank| {
            let units = (0..blocks.len()).filter(|&n| ranks[n] == rank && Self::is_indexed(&battle.units[n]));
            Boxes::new(units.map(|n| (n, blocks[n].bounds)))
        });
        let grid = battle.field.grid;
        let mut cells = vec![None; if grid.is_board() { grid.number(grid.last()) + 1 } else { 0 }];
        for (number, unit) in battle.units.iter().enumerate().filter(|(_, unit)| grid.is_board() && unit.stands()) {
            cells[grid.number(grid.cell(unit.piece.pose.at))] = Some(number as u16);
        }
        Self { blocks, sides, ranks, seen: battle.units.iter().map(|unit| unit.is_seen).collect(), grid, cells }
    }

    /// On a board: who stands in this point's cell.
    pub fn occupant(&self, point: Point) -> Option<usize> {
        self.cells.get(self.grid.number(self.grid.cell(point)))?.map(usize::from)
    }

    /// Leaders are left out, so that nothing ever runs into one, aims at one or is hidden by one.
    fn is_indexed(unit: &Unit) -> bool {
        unit.piece.is_on_table() && unit.kind() != Kind::Leader
    }

    /// R3: how near enemies are when they are in contact.
    pub fn contact(&self) -> Length {
        self.grid.or_cell(INCH)
    }

    pub fn touch(&self, a: &Block, b: &Block) -> bool {
        self.grid.is_within(self.contact(), a, b)
    }

    /// The enemies that stand in contact with `block`, in order.
    pub fn enemies_touching(&self, battle: &Battle, unit: usize, block: &Block) -> Vec<usize> {
        let mut enemies = self.enemies_near(unit, block.bounds.grown(self.contact()));
        enemies.retain(|&enemy| battle.units[enemy].stands() && self.touch(block, &self.blocks[enemy]));
        enemies
    }

    /// Whether `unit` could be put down there: on no friend, and in contact with no enemy.
    pub fn has_room(&self, battle: &Battle, unit: usize, block: &Block) -> bool {
        let is_on =
            |friend: usize| battle.units[friend].stands() && share_ground(&self.grid, block, &self.blocks[friend]);
        !self.friends_near(unit, block.bounds).into_iter().any(is_on)
            && self.enemies_touching(battle, unit, block).is_empty()
    }

    /// Catches up with one unit that has moved.
    pub fn refresh(&mut self, battle: &Battle, unit: usize) {
        if self.grid.is_board() {
            let [was, is] = [self.blocks[unit].pose.at, battle.units[unit].piece.pose.at]
                .map(|at| self.grid.number(self.grid.cell(at)));
            self.cells[was].take_if(|occupant| usize::from(*occupant) == unit);
            self.cells[is] = battle.units[unit].stands().then_some(unit as u16).or(self.cells[is]);
        }
        let side = &mut self.sides[self.ranks[unit]].0;
        side.remove(&Boxes::entry(unit, self.blocks[unit].bounds));
        self.blocks[unit] = battle.units[unit].piece.block();
        if Self::is_indexed(&battle.units[unit]) {
            side.insert(Boxes::entry(unit, self.blocks[unit].bounds));
        }
    }

    pub fn are_friends(&self, a: usize, b: usize) -> bool {
        self.ranks[a] == self.ranks[b]
    }

    /// F3: whether `unit` knows where `other` is, and so can act on it.
    pub fn knows(&self, unit: usize, other: usize) -> bool {
        self.seen[other] || self.are_friends(unit, other)
    }

    /// The enemies in sight that may be in `bounds`, in order.
    pub fn known_enemies_near(&self, unit: usize, bounds: Bounds) -> Vec<usize> {
        sorted(self.sides[1 - self.ranks[unit]].meeting(bounds).filter(|&enemy| self.seen[enemy]))
    }

    /// Units of either side that may be in `bounds`, in no order that can be relied on.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = usize> + '_ {
        self.sides.iter().flat_map(move |side| side.meeting(bounds))
    }

    /// The other units of its side that may be in `bounds`, in order.
    pub fn friends_near(&self, unit: usize, bounds: Bounds) -> Vec<usize> {
        sorted(self.sides[self.ranks[unit]].meeting(bounds).filter(|&other| other != unit))
    }

    /// Its enemies that may be in `bounds`, in order.
    pub fn enemies_near(&self, unit: usize, bounds: Bounds) -> Vec<usize> {
        sorted(self.sides[1 - self.ranks[unit]].meeting(bounds))
    }

    /// The enemy in sight of `unit`'s side that is nearest to `block` that passes `test`, and the gap to it.
    pub fn nearest_enemy_to(
        &self,
        unit: usize,
        block: &Block,
        test: impl Fn(usize) -> bool,
    ) -> Option<(Length, usize)> {
        let centre = block.centre();
        let radius = centre.distance(block.corners[0]) + 2;
        // Squares that are so many apart by their corners are farther than that as the crow flies.
        let slack = |gap: Length| if self.grid.is_board() { gap / 2 } else { 0 };
        let mut best: Option<(Length, usize)> = None;
        for (entry, squared) in self.sides[1 - self.ranks[unit]].0.nearest_neighbor_iter_with_distance_2(centre.into())
        {
            if best.is_some_and(|(gap, _)| squared > (gap + slack(gap) + radius).pow(2)) {
                break;
            }
            if self.seen[entry.data] && test(entry.data) {
                let found = (self.grid.gap(block, &self.blocks[entry.data]), entry.data);
                best = Some(best.map_or(found, |best| best.min(found)));
            }
        }
        best
    }

    /// The unit that an order means, if it is on the table. "Nearest" passes over those that fail `test`.
    pub fn target(&self, battle: &Battle, unit: usize, target: Target, test: impl Fn(&Unit) -> bool) -> Option<usize> {
        match target {
            Target::Unit(id) => {
                battle.find(id).filter(|&other| battle.units[other].piece.is_on_table() && self.knows(unit, other))
            }
            Target::Enemy(kind) => {
                let fits = |other: usize| {
                    test(&battle.units[other]) && kind.is_none_or(|kind| battle.units[other].kind() == kind)
                };
                self.nearest_enemy_to(unit, &self.blocks[unit], fits).map(|(_, other)| other)
            }
        }
    }

    /// Where the enemy is, as seen from `from`: the nearest that stands, or else far off toward their edge.
    pub fn threat(&self, battle: &Battle, unit: usize, from: Point) -> Point {
        let spot = Block::new(crate::geometry::Pose { at: from, ..self.blocks[unit].pose }, 0, 0);
        match self.nearest_enemy_to(unit, &spot, |other| battle.units[other].stands()) {
            Some((_, enemy)) => self.blocks[enemy].centre(),
            None => from + battle.settings.side(battle.units[unit].side()).edge.forward().step(100_000),
        }
    }
}

fn sorted(numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut numbers: Vec<usize> = numbers.collect();
    numbers.sort_unstable();
    numbers
}
