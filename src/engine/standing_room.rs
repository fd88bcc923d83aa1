//! Whether the ground lets a unit stand somewhere, for deployments and the posts of missions.

use super::battle::Battle;
use super::contract::Rules;
use super::terrain::board;
use crate::geometry::Pose;
use crate::model::Piece;
use crate::scenario::Kind;

/// Whether the ground lets the unit stand there.
pub fn terrain_allows(battle: &Battle, rules: &dyn Rules, piece: &Piece, pose: Pose) -> bool {
    let Some(going) = rules.going() else {
        return true;
    };
    let field = &battle.field;
    if field.grid.is_board() {
        return board::barred_by(field.cell_terrain(pose.at), piece.kind()).is_none();
    }
    if piece.kind() == Kind::Infantry || going.is_on_road(field, pose.at) {
        return true;
    }
    let mut close_terrain = field.areas(|kind| kind.is_close());
    !close_terrain.any(|(_, area)| area.contains(pose.at))
}
