//! Fog of war: works out what each side sees. It is the same under every rule set, and
//! `docs/rules/fog.md` is the rulebook. `visibility` keeps from a player what they do not see.

use super::battle::Battle;
use super::play::Play;
use super::spatial_index::SpatialIndex;
use super::terrain::Sight;
use super::unit::Unit;
use crate::engine::terrain::SightDepths;
use crate::geometry::{Grid, INCH, Length, Segment};
use crate::model::Event;
use crate::scenario::{Settings, Terrain};

/// F1: how much wood can be seen through.
const WOOD_DEPTH: Length = 2 * INCH;
/// F1: how much of a village can be seen through.
const VILLAGE_DEPTH: Length = INCH;
/// F1: nothing hides an enemy this near.
const EARSHOT: Length = 2 * INCH;
/// F2: a unit this near to a trench is in it.
const TRENCH_REACH: Length = INCH;

/// Settles who sees whom.
pub fn look(play: &mut Play) {
    look_revealing(play, &[]);
}

/// Settles who sees whom. The units `revealed` are seen whatever the ground.
pub fn look_revealing(play: &mut Play, revealed: &[usize]) {
    if !play.battle.has_fog {
        return;
    }
    let battle = &play.battle;
    let index = SpatialIndex::of(battle);
    let sight = Sight::new(
        battle,
        &index,
        Some(SightDepths {
            wood: WOOD_DEPTH,
            village: VILLAGE_DEPTH,
        }),
    );
    let mut events = Vec::new();
    for (number, unit) in battle.units.iter().enumerate() {
        if !unit.piece.is_on_table() {
            continue;
        }
        let is_seen_now = revealed.contains(&number) || is_seen(&sight, number);
        if is_seen_now && !unit.is_seen {
            events.push(Event::Sighted {
                unit: unit.id(),
                at: unit.piece.pose.at,
            });
        } else if !is_seen_now && unit.is_seen {
            let as_last_seen = unit
                .last_seen
                .as_ref()
                .map_or(&unit.piece, |seen| &seen.piece);
            events.push(Event::Vanished {
                unit: unit.id(),
                at: as_last_seen.pose.at,
            });
        }
    }
    events.push(Event::Looked);
    play.emit_all(events);
}

/// F1: whether any enemy sees the unit.
fn is_seen(sight: &Sight, number: usize) -> bool {
    let Sight { battle, index, .. } = *sight;
    let unit = &battle.units[number];
    if unit.is_pinned() {
        return true;
    }
    let grid = &battle.field.grid;
    let block = &index.blocks[number];
    let earshot = grid.length_or_one_cell(EARSHOT);
    let reach = visible_within(battle, unit).max(earshot);
    let mut watchers = index.enemies_near(number, block.bounds.grown(reach));
    // The nearest is the likeliest to see it, which ends the search.
    watchers.sort_by_key(|&enemy| {
        battle.units[enemy]
            .piece
            .pose
            .at
            .distance_squared(unit.piece.pose.at)
    });
    watchers.into_iter().any(|watcher| {
        let gap = grid.gap(block, &index.blocks[watcher]);
        gap <= earshot || (gap <= reach && has_line_of_sight(sight, watcher, number))
    })
}

/// F1: a board has one line, from cell to cell. On a table, the ends of each front count too.
fn has_line_of_sight(sight: &Sight, watcher: usize, target: usize) -> bool {
    let Sight { battle, index, .. } = *sight;
    let watcher_at = battle.units[watcher].piece.pose.at;
    let target_at = battle.units[target].piece.pose.at;
    let is_clear =
        |from, to| sight.is_terrain_clear(Segment::new(from, to), [watcher_at, target_at]);
    if is_clear(watcher_at, target_at) {
        return true;
    }
    if battle.field.grid.is_board() {
        return false;
    }
    let target_block = &index.blocks[target];
    let watcher_front = &index.blocks[watcher].corners[..2];
    let target_front = &target_block.corners[..2];
    watcher_front
        .iter()
        .any(|&corner| is_clear(corner, target_block.nearest(corner)))
        || target_front
            .iter()
            .any(|&corner| is_clear(watcher_at, corner))
        || is_clear(watcher_at, target_block.nearest(watcher_at))
}

/// From how far off the unit can be seen.
fn visible_within(battle: &Battle, unit: &Unit) -> Length {
    let settings = &battle.settings;
    if is_in_hiding(battle, unit) {
        settings.cover_sight.min(settings.sight)
    } else {
        settings.sight
    }
}

/// F2: troops in cover are hidden until they fire.
fn is_in_hiding(battle: &Battle, unit: &Unit) -> bool {
    if unit.now.has_fired || unit.last.has_fired {
        return false;
    }
    let field = &battle.field;
    let at = unit.piece.pose.at;
    if field.grid.is_board() {
        let cover = field.in_cell(at, |kind| kind.is_close() || kind == Terrain::Trench);
        return cover.is_some();
    }
    let mut close_terrain = field.areas(Terrain::is_close);
    let mut trenches = field.lines(|kind| kind == Terrain::Trench);
    close_terrain.any(|(_, area)| area.contains(at))
        || trenches.any(|(_, trench)| trench.is_within(TRENCH_REACH, at))
}

/// The headings and paragraphs that fog and couriers add to a briefing.
pub fn guide(settings: &Settings, grid: &Grid) -> Vec<(&'static str, String)> {
    let mut paragraphs = Vec::new();
    if settings.fog {
        let text = format!(
            "You see only what your side's troops can: up to {} where no hill, wood or village is \
             in the way, and troops who lie in a wood, village or trench only within {}, until \
             they fire. You can name, fire at and react to only what is in sight. A hollow mark \
             shows where an enemy was last seen.",
            grid.span(settings.sight),
            grid.span(settings.cover_sight)
        );
        paragraphs.push(("Fog", text));
    }
    if let Some(ride) = settings.courier {
        let text = format!(
            "A message to an ally, written as \"to NAME: ...\", rides {} a turn and comes with \
             their report.",
            grid.span(ride)
        );
        paragraphs.push(("Couriers", text));
    }
    paragraphs
}
