//! What every rule set shares: arcs, sight and the ground.

pub mod board;
mod footing;
mod going;
pub mod shelter;
mod sight;

pub use footing::Footing;
pub use going::{Going, Ground, Toll};
pub use sight::Sight;

use crate::geometry::{Block, Facing, Grid, Obstacles, Pose, Segment};
use crate::model::{Aspect, Piece};
use crate::scenario::{Field, Kind};

/// R7: how far off its facing a base may fire or charge.
pub const ARC: i64 = 30;

/// Whether the ground lets that kind of unit go straight along `line`. Without `going`, it always does.
pub fn is_way_open(field: &Field, going: Option<&Going>, kind: Kind, line: Segment) -> bool {
    let Some(going) = going else { return true };
    if !field.grid.is_board() {
        return going.ground(field, kind, line.from).barring(line).is_none();
    }
    let mut cells = field.grid.between(line).map(|[cell, _]| cell).chain([line.to]);
    cells.all(|cell| board::bars(field.lie(cell), kind).is_none()) && !board::Hop::new(field, line).swims()
}

/// R16: which side of `defender` most of the bases of `attacker` are on, were it standing at `pose`.
pub fn aspect(grid: &Grid, attacker: &Piece, pose: Pose, defender: &Block) -> Aspect {
    if grid.is_board() {
        return match defender.pose.facing.angle_to(Facing::of(pose.at - defender.pose.at)) {
            ..=60 => Aspect::Front,
            150.. => Aspect::Rear,
            _ => Aspect::Flank,
        };
    }
    // A point is in the arc of some part of an edge if it is in the arc of the part nearest to it.
    let is_facing = |edge: Pose, base: &Pose| {
        let across = edge.relative(base.at).0.clamp(-defender.width / 2, defender.width / 2);
        Pose { at: edge.offset(across, 0), ..edge }.covers(ARC, base.at)
    };
    let rear = Pose { at: defender.pose.offset(0, -defender.depth), facing: defender.pose.facing.reversed() };
    let count = |edge: Pose| {
        attacker
            .spec
            .base
            .fronts(pose, attacker.formation, attacker.bases())
            .filter(|base| is_facing(edge, base))
            .count() as u32
    };
    match attacker.bases() {
        bases if count(defender.pose) * 2 >= bases => Aspect::Front,
        bases if count(rear) * 2 > bases => Aspect::Rear,
        _ => Aspect::Flank,
    }
}
