//! How much of a unit is in cover, for its line in a report and its mark on the map.

use crate::model::Piece;
use crate::scenario::{Cover, Terrain};
use crate::view::View;

/// For each base that has men on it: what shelters it from an enemy ahead.
pub fn of_bases(view: &View, piece: &Piece) -> Vec<Option<Terrain>> {
    let Some(lining) = view.settings.lining().filter(|_| piece.stands()) else { return Vec::new() };
    if view.field.grid.is_board() {
        return vec![view.field.cover_in_cell(piece.pose.at); piece.manned_bases().count()];
    }
    let is_attacking = view.contacts.iter().any(|contact| contact.attacker == piece.id());
    let cover = Cover::at(&view.field, lining, &piece.block()).for_troops(piece.kind(), is_attacking);
    if cover.is_none() {
        return Vec::new();
    }
    let shelters = piece.manned_bases().map(|base| cover.shelter_toward(&base, piece.pose.facing));
    shelters.map(|feature| feature.map(|feature| feature.kind)).collect()
}

/// "in cover", or "with 4 of its 6 bases in cover".
pub fn words(view: &View, piece: &Piece) -> Option<String> {
    let bases = of_bases(view, piece);
    let covered = bases.iter().flatten().count();
    let how = match bases.iter().flatten().next()? {
        kind @ (Terrain::Wall | Terrain::Hedge) if !view.field.grid.is_board() => {
            format!("in cover behind the {}", kind.name())
        }
        _ => "in cover".to_owned(),
    };
    Some(if covered == bases.len() { how } else { format!("with {covered} of its {} bases {how}", bases.len()) })
}
