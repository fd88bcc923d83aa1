//! Lists whom each plan could run into, so that playing the plans out need test nobody else.

use super::context::MoveContext;
use super::plan::MovePlan;
use crate::engine::spatial_index::Boxes;
use crate::geometry::Bounds;
use crate::scenario::Kind;

/// Someone whom a mover could run into.
#[derive(Clone, Copy)]
pub struct NearbyUnit {
    pub unit: usize,
    /// Its number among the plans, if it has one.
    pub mover: Option<usize>,
    pub is_enemy: bool,
}

/// One list for each plan, in order of unit. The plans must be in order of unit too.
pub fn neighbours_of_plans(context: MoveContext, plans: &[MovePlan]) -> Vec<Vec<NearbyUnit>> {
    let bounds: Vec<Bounds> = plans.iter().map(swept_bounds).collect();
    let boxes = Boxes::new(bounds.iter().copied().enumerate());
    let sweeps = SweptBounds {
        context,
        plans,
        bounds,
        boxes,
    };
    (0..plans.len())
        .map(|mover| sweeps.neighbours_of(mover))
        .collect()
}

fn swept_bounds(plan: &MovePlan) -> Bounds {
    let bounds = plan.frames.iter().map(|frame| frame.block.bounds);
    bounds.reduce(Bounds::joined).unwrap_or_default()
}

/// The ground that each plan passes over.
struct SweptBounds<'a> {
    context: MoveContext<'a>,
    plans: &'a [MovePlan],
    bounds: Vec<Bounds>,
    /// The same bounds, indexed.
    boxes: Boxes,
}

impl SweptBounds<'_> {
    /// An enemy counts if it could come into contact, and a friend only if it could be overlapped.
    fn neighbours_of(&self, mover: usize) -> Vec<NearbyUnit> {
        let MoveContext { battle, index, .. } = self.context;
        let own = self.plans[mover].unit();
        let mut neighbours = Vec::new();
        if self.is_leader(own) {
            return neighbours;
        }
        let swept = &self.bounds[mover];
        let mut consider = |unit: usize, mover: Option<usize>, ground: &Bounds| {
            let is_enemy = !index.are_friends(unit, own);
            if unit != own && !self.is_leader(unit) && (is_enemy || swept.meets(ground)) {
                neighbours.push(NearbyUnit {
                    unit,
                    mover,
                    is_enemy,
                });
            }
        };
        let reach = swept.grown(index.contact());
        for unit in index.near(reach) {
            if battle.units[unit].stands() && !self.has_plan(unit) {
                consider(unit, None, &index.blocks[unit].bounds);
            }
        }
        for other in self.boxes.meeting(reach) {
            consider(self.plans[other].unit(), Some(other), &self.bounds[other]);
        }
        neighbours.sort_by_key(|neighbour| neighbour.unit);
        neighbours
    }

    fn has_plan(&self, unit: usize) -> bool {
        self.plans
            .binary_search_by_key(&unit, MovePlan::unit)
            .is_ok()
    }

    /// Leaders run into nobody, and nobody runs into them.
    fn is_leader(&self, unit: usize) -> bool {
        self.context.battle.units[unit].kind() == Kind::Leader
    }
}
