//! Keeps the sides in one order through a replay, since a campaign's scenarios may list them in
//! either.

use crate::id::SideId;
use crate::scenario::{PerSide, SideIndex};
use crate::view::View;

/// The sides in the order of the replay's first battle.
#[derive(Default)]
pub struct ReplaySides {
    pub names: PerSide<String>,
    first: Option<SideId>,
}

impl ReplaySides {
    pub fn of(view: &View) -> Self {
        let sides = &view.settings.sides;
        Self {
            names: sides.each_ref().map(|side| side.name.clone()),
            first: Some(sides[SideIndex::First].id),
        }
    }

    pub fn index_of(&self, side: SideId) -> SideIndex {
        if self.first == Some(side) {
            SideIndex::First
        } else {
            SideIndex::Second
        }
    }
}
