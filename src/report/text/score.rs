//! Each side's points, and where they come from.

use crate::scenario::{PerSide, SideIndex};
use crate::view::View;

/// A side's name, its points, and where they come from.
pub type SideScore = (String, u32, String);

pub fn scores(view: &View) -> PerSide<SideScore> {
    SideIndex::BOTH.map(|side| {
        let name = view.settings.sides[side].name.clone();
        (name, view.score[side].total(), breakdown(view, side))
    })
}

/// "2 for the ford, 3 for enemy losses".
fn breakdown(view: &View, side: SideIndex) -> String {
    let side_id = view.settings.sides[side].id;
    let mut parts = Vec::new();
    for (objective, holder) in view.field.objectives.iter().zip(&view.holders) {
        if *holder == Some(side_id) {
            parts.push(format!("{} for {}", objective.points, objective.name));
        }
    }
    let for_losses = view.score[side].losses;
    if for_losses > 0 {
        parts.push(format!("{for_losses} for enemy losses"));
    }
    if view.is_fogged {
        parts.push("as far as is known; losses count at the end".to_owned());
    }
    parts.join(", ")
}
