//! Where every unit stands at one moment, indexed so that "who is near?" stays quick with thousands
//! of them. Units are given by their numbers in the battle.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::battle::Battle;
use super::unit::Unit;
use crate::geometry::{Block, Bounds, Grid, INCH, Length, Point, Pose};
use crate::orders::{Place, Target};
use crate::scenario::{Kind, PerSide, SideIndex, share_ground};

/// Farther than any table is long.
const FAR_OFF: Length = 1000 * INCH;
/// Covers the rounding of a block's centre and of a distance.
const ROUNDING: Length = 2;

type NumberedBox = GeomWithData<Rectangle<[i64; 2]>, usize>;

/// Numbered bounding boxes, which can be searched by area.
pub struct Boxes(RTree<NumberedBox>);

impl Boxes {
    pub fn new(boxes: impl Iterator<Item = (usize, Bounds)>) -> Self {
        let boxes = boxes.map(|(number, bounds)| numbered_box(number, bounds));
        Self(RTree::bulk_load(boxes.collect()))
    }

    /// The numbers of those that meet `bounds`, in no order that can be relied on.
    pub fn meeting(&self, bounds: Bounds) -> impl Iterator<Item = usize> + '_ {
        let area = AABB::from_corners(bounds.min.into(), bounds.max.into());
        self.0
            .locate_in_envelope_intersecting(area)
            .map(|found| found.data)
    }

    /// The number of each, and the square of its distance from `point`, the nearest first.
    fn by_distance_from(&self, point: Point) -> impl Iterator<Item = (usize, i64)> + '_ {
        let nearest_first = self.0.nearest_neighbor_iter_with_distance_2(point.into());
        nearest_first.map(|(found, distance_squared)| (found.data, distance_squared))
    }

    fn insert(&mut self, number: usize, bounds: Bounds) {
        self.0.insert(numbered_box(number, bounds));
    }

    fn remove(&mut self, number: usize, bounds: Bounds) {
        self.0.remove(&numbered_box(number, bounds));
    }
}

fn numbered_box(number: usize, bounds: Bounds) -> NumberedBox {
    let rectangle = Rectangle::from_corners(bounds.min.into(), bounds.max.into());
    GeomWithData::new(rectangle, number)
}

pub struct SpatialIndex {
    /// One for each unit of the battle.
    pub blocks: Vec<Block>,
    /// Each side's units on the table.
    boxes: PerSide<Boxes>,
    /// For each unit: its side.
    side_of: Vec<SideIndex>,
    /// For each unit: whether its enemy sees it.
    is_seen: Vec<bool>,
    grid: Grid,
    /// On a board, for each cell: the unit that stands in it.
    occupants: Vec<Option<u16>>,
}

impl SpatialIndex {
    pub fn of(battle: &Battle) -> Self {
        let units = &battle.units;
        let blocks: Vec<Block> = units.iter().map(|unit| unit.piece.block()).collect();
        let side_of: Vec<SideIndex> = units
            .iter()
            .map(|unit| battle.settings.index_of(unit.side()))
            .collect();
        let boxes = SideIndex::BOTH.map(|side| {
            let belongs = |&number: &usize| side_of[number] == side && is_indexed(&units[number]);
            let numbers = (0..units.len()).filter(belongs);
            Boxes::new(numbers.map(|number| (number, blocks[number].bounds)))
        });
        Self {
            blocks,
            boxes,
            side_of,
            is_seen: units.iter().map(|unit| unit.is_seen).collect(),
            grid: battle.field.grid,
            occupants: cell_occupants(battle),
        }
    }

    /// On a board: who stands in this point's cell.
    pub fn occupant(&self, point: Point) -> Option<usize> {
        let occupant = self.occupants.get(cell_number(&self.grid, point))?;
        occupant.map(usize::from)
    }

    /// R3: how near enemies are when they are in contact.
    pub fn contact(&self) -> Length {
        self.grid.length_or_one_cell(INCH)
    }

    /// Whether they are near enough to be in contact.
    pub fn touch(&self, a: &Block, b: &Block) -> bool {
        self.grid.is_within(self.contact(), a, b)
    }

    /// The enemies that stand in contact with `block`, in order.
    pub fn enemies_touching(&self, battle: &Battle, unit: usize, block: &Block) -> Vec<usize> {
        let mut enemies = self.enemies_near(unit, block.bounds.grown(self.contact()));
        enemies.retain(|&enemy| {
            battle.units[enemy].stands() && self.touch(block, &self.blocks[enemy])
        });
        enemies
    }

    /// Whether `unit` could be put down there: on no friend, and in contact with no enemy.
    pub fn has_room(&self, battle: &Battle, unit: usize, block: &Block) -> bool {
        let overlaps = |friend: usize| self.stands_on(battle, friend, block);
        let is_on_friend = self
            .friends_near(unit, block.bounds)
            .into_iter()
            .any(overlaps);
        !is_on_friend && self.enemies_touching(battle, unit, block).is_empty()
    }

    /// Whether `other` stands on any of that ground.
    pub fn stands_on(&self, battle: &Battle, other: usize, block: &Block) -> bool {
        battle.units[other].stands() && share_ground(&self.grid, block, &self.blocks[other])
    }

    /// Catches up with one unit that has moved.
    pub fn refresh(&mut self, battle: &Battle, number: usize) {
        let unit = &battle.units[number];
        if self.grid.is_board() {
            let old_cell = cell_number(&self.grid, self.blocks[number].pose.at);
            self.occupants[old_cell].take_if(|occupant| usize::from(*occupant) == number);
            if unit.stands() {
                let new_cell = cell_number(&self.grid, unit.piece.pose.at);
                self.occupants[new_cell] = Some(number as u16);
            }
        }
        let boxes = &mut self.boxes[self.side_of[number]];
        boxes.remove(number, self.blocks[number].bounds);
        self.blocks[number] = unit.piece.block();
        if is_indexed(unit) {
            boxes.insert(number, self.blocks[number].bounds);
        }
    }

    pub fn are_friends(&self, a: usize, b: usize) -> bool {
        self.side_of[a] == self.side_of[b]
    }

    fn enemy_boxes(&self, unit: usize) -> &Boxes {
        &self.boxes[self.side_of[unit].other()]
    }

    /// F3: whether `unit` knows where `other` is, and so can act on it.
    pub fn knows(&self, unit: usize, other: usize) -> bool {
        self.is_seen[other] || self.are_friends(unit, other)
    }

    /// The enemies in sight that may be in `bounds`, in order.
    pub fn known_enemies_near(&self, unit: usize, bounds: Bounds) -> Vec<usize> {
        sorted(
            self.enemy_boxes(unit)
                .meeting(bounds)
                .filter(|&enemy| self.is_seen[enemy]),
        )
    }

    /// Units of either side that may be in `bounds`, in no order that can be relied on.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = usize> + '_ {
        self.boxes.iter().flat_map(move |side| side.meeting(bounds))
    }

    /// The other units of its side that may be in `bounds`, in order.
    pub fn friends_near(&self, unit: usize, bounds: Bounds) -> Vec<usize> {
        sorted(
            self.boxes[self.side_of[unit]]
                .meeting(bounds)
                .filter(|&other| other != unit),
        )
    }

    /// Its enemies that may be in `bounds`, in order.
    pub fn enemies_near(&self, unit: usize, bounds: Bounds) -> Vec<usize> {
        sorted(self.enemy_boxes(unit).meeting(bounds))
    }

    /// Of the enemies that `unit`'s side sees and that pass `test`, the nearest to `block`: the gap
    /// to it, and its number. The more senior wins a tie.
    pub fn nearest_enemy_to(
        &self,
        unit: usize,
        block: &Block,
        test: impl Fn(usize) -> bool,
    ) -> Option<(Length, usize)> {
        let centre = block.centre();
        let radius = centre.distance(block.corners[0]) + ROUNDING;
        let mut best: Option<(Length, usize)> = None;
        for (enemy, distance_squared) in self.enemy_boxes(unit).by_distance_from(centre) {
            if let Some((best_gap, _)) = best
                && distance_squared > (self.longest_straight_line(best_gap) + radius).pow(2)
            {
                break;
            }
            if self.is_seen[enemy] && test(enemy) {
                let found = (self.grid.gap(block, &self.blocks[enemy]), enemy);
                if best.is_none_or(|best| found < best) {
                    best = Some(found);
                }
            }
        }
        best
    }

    /// The most that a gap can be as the crow flies. A board counts a diagonal as one cell.
    fn longest_straight_line(&self, gap: Length) -> Length {
        if self.grid.is_board() {
            gap + gap / 2
        } else {
            gap
        }
    }

    /// The unit that an order means, if it is on the table. "Nearest" skips those that fail `test`.
    pub fn target(
        &self,
        battle: &Battle,
        unit: usize,
        target: Target,
        test: impl Fn(&Unit) -> bool,
    ) -> Option<usize> {
        match target {
            Target::Unit(id) => {
                let other = battle.find(id)?;
                let is_known = battle.units[other].piece.is_on_table() && self.knows(unit, other);
                is_known.then_some(other)
            }
            Target::Enemy(kind) => {
                let fits = |number: usize| {
                    let enemy = &battle.units[number];
                    test(enemy) && kind.is_none_or(|kind| enemy.kind() == kind)
                };
                let (_, nearest) = self.nearest_enemy_to(unit, &self.blocks[unit], fits)?;
                Some(nearest)
            }
        }
    }

    /// The unit that a place means, if it is troops. Of a group, it is the nearest that stands.
    pub fn troops_at(&self, battle: &Battle, unit: usize, place: &Place) -> Option<usize> {
        if let Place::Troops(target) = place {
            return self.target(battle, unit, *target, Unit::stands);
        }
        let members = place.units().iter().filter_map(|&id| battle.find(id));
        members
            .filter(|&other| {
                other != unit && battle.units[other].stands() && self.knows(unit, other)
            })
            .min_by_key(|&other| {
                (
                    self.grid.gap(&self.blocks[unit], &self.blocks[other]),
                    other,
                )
            })
    }

    /// Where the enemy is, as seen from `from`: the nearest that stands, or else far off toward
    /// their edge.
    pub fn threat(&self, battle: &Battle, unit: usize, from: Point) -> Point {
        let pose = Pose {
            at: from,
            ..self.blocks[unit].pose
        };
        let spot = Block::new(pose, 0, 0);
        let stands = |enemy: usize| battle.units[enemy].stands();
        if let Some((_, enemy)) = self.nearest_enemy_to(unit, &spot, stands) {
            return self.blocks[enemy].centre();
        }
        let side = battle.settings.side(battle.units[unit].side());
        from + side.edge.forward().step(FAR_OFF)
    }
}

/// Leaders are left out, so that nothing ever runs into one, aims at one or is hidden by one.
fn is_indexed(unit: &Unit) -> bool {
    unit.piece.is_on_table() && unit.kind() != Kind::Leader
}

/// For each cell of a board, the unit that stands in it. A measured table has no cells to fill.
fn cell_occupants(battle: &Battle) -> Vec<Option<u16>> {
    let grid = &battle.field.grid;
    if !grid.is_board() {
        return Vec::new();
    }
    let mut occupants = vec![None; grid.number(grid.last()) + 1];
    for (number, unit) in battle.units.iter().enumerate() {
        if unit.stands() {
            occupants[cell_number(grid, unit.piece.pose.at)] = Some(number as u16);
        }
    }
    occupants
}

fn cell_number(grid: &Grid, point: Point) -> usize {
    grid.number(grid.cell(point))
}

fn sorted(numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut numbers: Vec<usize> = numbers.collect();
    numbers.sort_unstable();
    numbers
}
