//! How much of a unit is in cover, for its line in a report and its mark on the map.

use crate::model::Piece;
use crate::scenario::{Cover, Terrain};
use crate::view::View;

/// For each base that has men on it: what shelters it from an enemy ahead. The list may be empty
/// if nothing shelters any of them.
pub fn of_bases(view: &View, piece: &Piece) -> Vec<Option<Terrain>> {
    let Some(lining) = view.settings.lining() else {
        return Vec::new();
    };
    if !piece.stands() {
        return Vec::new();
    }
    if view.field.grid.is_board() {
        return vec![view.field.cover_in_cell(piece.pose.at); piece.manned_bases().count()];
    }
    let is_attacking = view
        .contacts
        .iter()
        .any(|contact| contact.attacker == piece.id());
    let cover =
        Cover::at(&view.field, lining, &piece.block()).for_troops(piece.kind(), is_attacking);
    if cover.is_none() {
        return Vec::new();
    }
    let mut shelters = Vec::new();
    for base in piece.manned_bases() {
        let feature = cover.shelter_toward(&base, piece.pose.facing);
        shelters.push(feature.map(|feature| feature.kind));
    }
    shelters
}

/// "in cover", or "with 4 of its 6 bases in cover". `None` if none of them is.
pub fn words(view: &View, piece: &Piece) -> Option<String> {
    let shelters = of_bases(view, piece);
    let first = shelters.iter().flatten().next()?;
    let is_barrier = matches!(first, Terrain::Wall | Terrain::Hedge);
    let how = if is_barrier && !view.field.grid.is_board() {
        format!("in cover behind the {}", first.name())
    } else {
        "in cover".to_owned()
    };
    let covered = shelters.iter().flatten().count();
    if covered == shelters.len() {
        return Some(how);
    }
    Some(format!(
        "with {covered} of its {} bases {how}",
        shelters.len()
    ))
}
