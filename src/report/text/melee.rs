//! Tells a melee: who won it, and how each unit's total was made up.

use crate::id::SideId;
use crate::model::{Aspect, Fighter};
use crate::scenario::{PerSide, SideIndex};
use crate::text::listed;
use crate::view::{Told, View};

/// The side of a melee that is named first: the winner, if there is one.
pub fn named_first(view: &View, winner: Option<SideId>) -> SideIndex {
    winner.map_or(SideIndex::First, |winner| view.settings.index_of(winner))
}

pub fn tell_melee(view: &View, sides: &PerSide<Vec<Fighter>>, winner: Option<SideId>) -> Told {
    let first_side = named_first(view, winner);
    let first = &sides[first_side];
    let second = &sides[first_side.other()];
    let first_names = listed(first.iter().map(|fighter| fighter.unit), "and");
    let second_names = listed(second.iter().map(|fighter| fighter.unit), "and");
    let first_total: u32 = first.iter().map(Fighter::total).sum();
    let second_total: u32 = second.iter().map(Fighter::total).sum();
    let text = if winner.is_some() {
        format!("{first_names} beat {second_names}, {first_total} to {second_total}.")
    } else {
        format!(
            "{first_names} and {second_names} fought to a standstill, {first_total} all. \
             The melee goes on."
        )
    };
    let workings = first.iter().chain(second).map(fighter_working).collect();
    Told {
        workings,
        ..Told::aside(text)
    }
}

fn fighter_working(fighter: &Fighter) -> String {
    let Fighter {
        unit,
        points,
        aspect,
        bonus,
        roll,
    } = fighter;
    let bonus = match aspect {
        Aspect::Front => String::new(),
        Aspect::Flank => format!(" + {bonus} for the flank"),
        Aspect::Rear => format!(" + {bonus} for the rear"),
    };
    format!(
        "{unit}: {points} for its men{bonus} + dice {roll} = {}.",
        fighter.total()
    )
}
