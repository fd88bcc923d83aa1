//! Checks the two sides and their commanders.

use toml::Spanned;

use super::values::{self, START_OF_FILE, at_most, choose, id_is_taken, name_or_id, prose};
use crate::error::Mistake;
use crate::id::{SideId, Word};
use crate::scenario::file::{self, ScenarioFile};
use crate::scenario::settings::Settings;
use crate::scenario::side::{Commander, Side};
use crate::scenario::side_index::{PerSide, SideIndex};

const MAX_COMMANDERS: usize = 50;
/// Words that stand where a commander's id could.
const RESERVED_SEAT_IDS: [&str; 2] = ["umpire", "all"];

pub fn sides(file: &ScenarioFile) -> Result<PerSide<Side>, Mistake> {
    let [written_first, written_second] = &file.side[..] else {
        let span = file.side.last().map_or(START_OF_FILE, Spanned::span);
        let cause = format!("a battle has two sides, and this has {}", file.side.len());
        return Err(Mistake::new(span, cause, "Write two [[side]] sections."));
    };
    let first = side(written_first.get_ref(), &[])?;
    let second = side(written_second.get_ref(), &[first.id.word()])?;
    if second.edge.forward() != first.edge.forward().reversed() {
        let span = written_second.get_ref().edge.span();
        let remedy = format!("Write edge = \"{}\".", first.edge.forward());
        return Err(Mistake::new(
            span,
            "the sides must have opposite edges",
            remedy,
        ));
    }
    Ok([first, second])
}

fn side(written: &file::SideSection, taken: &[Word]) -> Result<Side, Mistake> {
    let id = seat_id(&written.id, taken)?;
    Ok(Side {
        id: id.into(),
        name: name_or_id(&written.name, id)?,
        edge: *written.edge.get_ref(),
        zone: None,
    })
}

/// The first side's commanders and then the second's. A side that has none written gets one.
pub fn commanders(file: &ScenarioFile, settings: &Settings) -> Result<Vec<Commander>, Mistake> {
    at_most(&file.commander, MAX_COMMANDERS, "commanders")?;
    let mut commanders: Vec<Commander> = Vec::new();
    for (side, written_side) in settings.sides.iter().zip(&file.side) {
        let briefing = prose(&written_side.get_ref().briefing)?;
        for written in file.commander.iter().map(Spanned::get_ref) {
            if side_of(&written.side, settings)? != side.id {
                continue;
            }
            let mut taken: Vec<Word> = commanders.iter().map(|other| other.id.word()).collect();
            taken.push(settings.enemy_of(side.id).id.word());
            commanders.push(commander(written, side.id, &briefing, &taken)?);
        }
        if commanders.iter().all(|commander| commander.side != side.id) {
            commanders.push(Commander {
                id: side.id.word().into(),
                side: side.id,
                name: side.name.clone(),
                briefing,
            });
        }
    }
    Ok(commanders)
}

fn commander(
    written: &file::CommanderSection,
    side: SideId,
    side_briefing: &str,
    taken: &[Word],
) -> Result<Commander, Mistake> {
    let id = seat_id(&written.id, taken)?;
    let own_briefing = prose(&written.briefing)?;
    let briefing = format!("{side_briefing}\n\n{own_briefing}");
    Ok(Commander {
        id: id.into(),
        side,
        name: name_or_id(&written.name, id)?,
        briefing: briefing.trim().to_owned(),
    })
}

pub fn side_of(written: &Spanned<String>, settings: &Settings) -> Result<SideId, Mistake> {
    let ids = settings.sides.each_ref().map(|side| side.id);
    Ok(ids[choose_side(written, "side", ids)?])
}

/// Which of two sides was written.
pub fn choose_side(
    written: &Spanned<String>,
    what: &str,
    ids: PerSide<SideId>,
) -> Result<SideIndex, Mistake> {
    let position = choose(written, what, ids.iter().map(SideId::as_str))?;
    Ok(SideIndex::BOTH[position])
}

/// The id of a side or commander. It also names report files, and some systems ignore letter case.
pub fn seat_id(written: &Spanned<String>, taken: &[Word]) -> Result<Word, Mistake> {
    let id = values::id(written)?;
    let lowercase = id.as_str().to_lowercase();
    let mut taken = taken.iter().map(Word::as_str).chain(RESERVED_SEAT_IDS);
    if taken.any(|other| other.to_lowercase() == lowercase) {
        return Err(id_is_taken(written));
    }
    Ok(id)
}
