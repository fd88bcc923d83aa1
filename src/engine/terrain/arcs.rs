//! A unit's arcs: where it may fire or charge (R7), and what counts as its front, flank and rear
//! (R16).

use crate::geometry::{Block, Facing, Grid, Pose};
use crate::model::{Aspect, Piece};

/// R7: how far off its facing a base may fire or charge.
pub const ARC: i64 = 30;
/// R20: on a board, an attack from no more than this far off the facing is on the front.
const BOARD_FRONT_UP_TO: i64 = 60;
/// R20: on a board, an attack from this far off the facing, or more, is on the rear.
const BOARD_REAR_FROM: i64 = 150;

/// R16: which side of `defender` most of the bases of `attacker` would be on, standing at `pose`.
pub fn aspect(grid: &Grid, attacker: &Piece, pose: Pose, defender: &Block) -> Aspect {
    if grid.is_board() {
        aspect_on_board(pose, defender.pose)
    } else {
        aspect_on_table(attacker, pose, defender)
    }
}

fn aspect_on_board(attacker: Pose, defender: Pose) -> Aspect {
    let bearing = Facing::of(attacker.at - defender.at);
    match defender.facing.angle_to(bearing) {
        ..=BOARD_FRONT_UP_TO => Aspect::Front,
        BOARD_REAR_FROM.. => Aspect::Rear,
        _ => Aspect::Flank,
    }
}

fn aspect_on_table(attacker: &Piece, pose: Pose, defender: &Block) -> Aspect {
    let bases = attacker.bases();
    let bases_opposite = |edge: Pose| {
        let fronts = attacker.spec.base.fronts(pose, attacker.formation, bases);
        fronts
            .filter(|&base| is_in_arc_of_edge(base, edge, defender))
            .count() as u32
    };
    let rear = Pose {
        at: defender.pose.offset(0, -defender.depth),
        facing: defender.pose.facing.reversed(),
    };
    if bases_opposite(defender.pose) * 2 >= bases {
        Aspect::Front
    } else if bases_opposite(rear) * 2 > bases {
        Aspect::Rear
    } else {
        Aspect::Flank
    }
}

/// Whether `base` is in the arc of some part of the front or rear of `block`, whose middle is
/// `edge`. It is if it is in the arc of the part nearest to it.
fn is_in_arc_of_edge(base: Pose, edge: Pose, block: &Block) -> bool {
    let (aside, _) = edge.relative(base.at);
    let nearest = edge.offset(aside.clamp(-block.width / 2, block.width / 2), 0);
    Pose {
        at: nearest,
        ..edge
    }
    .covers(ARC, base.at)
}
