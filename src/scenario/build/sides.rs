//! Checks the two sides and their commanders.

use std::sync::Arc;

use toml::Spanned;

use super::{at_most, choose, id, name, prose};
use crate::error::Mistake;
use crate::geometry::{Bounds, Grid};
use crate::id::{SideId, Word};
use crate::scenario::file::{self, File, Spot};
use crate::scenario::{Commander, Scenario, Settings, Side};
use crate::text::capitalised;

pub fn sides(file: &File) -> Result<[Side; 2], Mistake> {
    let [first, second] = &file.side[..] else {
        let cause = format!("a battle has two sides, and this has {}", file.side.len());
        return Err(Mistake::new(file.side.last().map_or(0..0, Spanned::span), cause, "Write two [[side]] sections."));
    };
    let side = |written: &file::Side, taken: &[Word]| {
        let id = seat_id(&written.id, taken)?;
        Ok(Side {
            id: id.into(),
            name: name_or_id(written.name.as_ref(), id)?,
            edge: *written.edge.get_ref(),
            zone: None,
        })
    };
    let (first, written) = (side(first.get_ref(), &[])?, second.get_ref());
    let second = side(written, &[first.id.word()])?;
    if second.edge.forward() != first.edge.forward().reversed() {
        let remedy = format!("Write edge = \"{}\".", first.edge.forward());
        return Err(Mistake::new(written.edge.span(), "the sides must have opposite edges", remedy));
    }
    Ok([first, second])
}

pub fn commanders(file: &File, settings: &Settings) -> Result<Vec<Commander>, Mistake> {
    at_most(&file.commander, 50, "commanders")?;
    let mut commanders: Vec<Commander> = Vec::new();
    for (rank, side) in settings.sides.iter().enumerate() {
        let briefing = prose(file.side[rank].get_ref().briefing.as_ref())?;
        for written in file.commander.iter().map(Spanned::get_ref) {
            if side_of(&written.side, settings)? == side.id {
                let taken: Vec<Word> = commanders
                    .iter()
                    .map(|other| other.id.word())
                    .chain([settings.sides[1 - rank].id.word()])
                    .collect();
                let id = seat_id(&written.id, &taken)?;
                let briefing = format!("{briefing}\n\n{}", prose(written.briefing.as_ref())?).trim().to_owned();
                commanders.push(Commander {
                    id: id.into(),
                    side: side.id,
                    name: name_or_id(written.name.as_ref(), id)?,
                    briefing,
                });
            }
        }
        if commanders.iter().all(|commander| commander.side != side.id) {
            commanders.push(Commander { id: side.id.word().into(), side: side.id, name: side.name.clone(), briefing });
        }
    }
    Ok(commanders)
}

/// Gives the side of that rank a zone to deploy in, which must be clear of the enemy and of theirs.
pub fn add_zone(scenario: &mut Scenario, rank: usize, written: &file::Zone) -> Result<(), Mistake> {
    let grid = &scenario.field.grid;
    let mut corners = Vec::new();
    for spot in written.get_ref() {
        let (at, is_square) =
            (super::ground::point(spot, grid)?, matches!(spot.get_ref(), Spot::Cell(_)) && !grid.is_board());
        // A square is meant whole, and on a board so are the half rows of its hexes.
        let bounds = Bounds::around([at]).grown(if is_square || grid.is_board() { Grid::CELL / 2 } else { 0 });
        corners.extend([bounds.min, bounds.max].map(|corner| grid.bounds().clamp(corner)));
    }
    let (zone, enemy) = (Bounds::around(corners), &scenario.settings.sides[1 - rank]);
    let inside =
        scenario.units.iter().find(|unit| unit.side == enemy.id && unit.arrives == 0 && zone.contains(unit.start.at));
    let intruder = inside.map(|unit| format!("the enemy's {}", unit.id));
    if let Some(what) =
        intruder.or(enemy.zone.filter(|theirs| theirs.grown(-1).meets(&zone)).map(|_| "the enemy's zone".to_owned()))
    {
        return Err(Mistake::new(written.span(), format!("this zone takes in {what}"), "Make it smaller."));
    }
    Arc::make_mut(&mut scenario.settings).sides[rank].zone = Some(zone);
    Ok(())
}

pub fn side_of(written: &Spanned<String>, settings: &Settings) -> Result<SideId, Mistake> {
    Ok(settings.sides[choose(written, "side", settings.sides.iter().map(|side| side.id.as_str()))?].id)
}

pub fn name_or_id(written: Option<&Spanned<String>>, id: Word) -> Result<String, Mistake> {
    written.map_or(Ok(capitalised(id.as_str())), name)
}

/// An id that will also name report files, on systems that ignore letter case.
pub fn seat_id(written: &Spanned<String>, taken: &[Word]) -> Result<Word, Mistake> {
    let id = id(written)?;
    let mut taken = taken.iter().map(Word::as_str).chain(["umpire", "all"]);
    if taken.any(|other| other.to_lowercase() == id.as_str().to_lowercase()) {
        return Err(Mistake::new(written.span(), format!("the id \"{id}\" is taken"), "Choose another."));
    }
    Ok(id)
}
