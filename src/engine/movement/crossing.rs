//! Finds the ford or bridge by which a way crosses a river. A crossing is given as a pose: its
//! middle, facing straight over the river the way that the unit goes.

use super::planner::Planner;
use crate::geometry::{INCH, Path, Point, Pose, Segment};
use crate::scenario::{Field, Terrain};

/// The crossing that is nearest to where `line` goes over a river.
pub fn crossing_by(field: &Field, line: Segment) -> Option<Pose> {
    let mut rivers = field.lines(|kind| kind == Terrain::River);
    rivers.find_map(|(_, river)| crossing_of_river(field, river, line))
}

fn crossing_of_river(field: &Field, river: &Path, line: Segment) -> Option<Pose> {
    let over = *river.crossings(line).first()?;
    let crossing = field
        .crossings()
        .min_by_key(|crossing| crossing.distance_squared(over))?;
    let (_, leg) = river.nearest_leg(crossing);
    let turn = if leg.way().cross(line.way()) > 0 {
        90
    } else {
        -90
    };
    Some(Pose {
        at: leg.nearest(crossing),
        facing: leg.bearing().turned(turn),
    })
}

/// The first crossing on the unit's way through `route`.
pub fn crossing_on(planner: &Planner, route: &[Point]) -> Option<Pose> {
    Segment::legs(planner.position(), route).find_map(|leg| crossing_by(planner.field(), leg))
}

/// The crossing that the unit's front has passed, and its tail has not.
pub fn crossing_astride(planner: &Planner) -> Option<Pose> {
    let behind_tail = planner.pose().offset(0, -planner.now.block.depth - INCH);
    crossing_by(
        planner.field(),
        Segment::new(behind_tail, planner.position()),
    )
}
