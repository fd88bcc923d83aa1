//! Fog of war: what each side sees. It is the same under every rule set. `docs/rules/fog.md` is the rulebook.

use super::battle::{Battle, Unit};
use super::play::Play;
use super::spatial_index::SpatialIndex;
use super::terrain::Sight;
use crate::geometry::{Grid, INCH, Length, Segment};
use crate::model::Event;
use crate::scenario::{Settings, Terrain};

/// F1: how much wood, and how much of a village, can be seen through.
const DEPTHS: (Length, Length) = (2 * INCH, INCH);
/// F1: nothing hides an enemy this near.
const EARSHOT: Length = 2 * INCH;

/// Settles who sees whom.
pub fn look(play: &mut Play) {
    look_with(play, &[]);
}

/// The same, where the units `met` are seen whatever the ground.
pub fn look_with(play: &mut Play, met: &[usize]) {
    if !play.battle.has_fog {
        return;
    }
    let (battle, index) = (&play.battle, SpatialIndex::of(&play.battle));
    let sight = Sight::new(battle, &index, Some(DEPTHS));
    let changes = battle.units.iter().enumerate().filter(|(_, unit)| unit.piece.is_on_table()).filter_map(
        |(number, unit)| match (unit.is_seen, met.contains(&number) || is_seen(&sight, number)) {
            (false, true) => Some(Event::Sighted { unit: unit.id(), at: unit.piece.pose.at }),
            (true, false) => {
                let at = unit.trace.as_ref().map_or(unit.piece.pose.at, |trace| trace.piece.pose.at);
                Some(Event::Vanished { unit: unit.id(), at })
            }
            _ => None,
        },
    );
    let changes: Vec<Event> = changes.chain([Event::Looked]).collect();
    play.emit_all(changes);
}

// F2
fn is_in_hiding(battle: &Battle, unit: &Unit) -> bool {
    let (field, at) = (&battle.field, unit.piece.pose.at);
    let is_covered = match field.grid.is_board() {
        true => field.in_cell(at, |kind| kind.is_close() || kind == Terrain::Trench).is_some(),
        false => {
            field.areas(Terrain::is_close).any(|(_, area)| area.contains(at))
                || field.lines(|kind| kind == Terrain::Trench).any(|(_, trench)| trench.is_within(INCH, at))
        }
    };
    is_covered && !unit.now.has_fired && !unit.last.has_fired
}

// F1
fn is_seen(sight: &Sight, number: usize) -> bool {
    let (battle, index) = (sight.battle, sight.index);
    let (unit, block, grid, settings) =
        (&battle.units[number], &index.blocks[number], &battle.field.grid, &battle.settings);
    let earshot = grid.or_cell(EARSHOT);
    let reach =
        if is_in_hiding(battle, unit) { settings.cover_sight.min(settings.sight) } else { settings.sight }.max(earshot);
    let mut watchers = index.enemies_near(number, block.bounds.grown(reach));
    watchers.sort_by_key(|&enemy| battle.units[enemy].piece.pose.at.distance_squared(unit.piece.pose.at));
    let sees = |&enemy: &usize| {
        let (theirs, stances) = (&index.blocks[enemy], [battle.units[enemy].piece.pose.at, unit.piece.pose.at]);
        let is_clear = |from, to| sight.is_terrain_clear(Segment::new(from, to), stances);
        let wings = theirs.corners[..2].iter().map(|&viewer| (viewer, block.nearest(viewer)));
        let ends = block.corners[..2]
            .iter()
            .chain([&block.nearest(stances[0])])
            .map(|&to| (stances[0], to))
            .collect::<Vec<_>>();
        let gap = grid.gap(block, theirs);
        gap <= earshot
            || (gap <= reach
                && (is_clear(stances[0], stances[1])
                    || (!grid.is_board() && wings.chain(ends).any(|(from, to)| is_clear(from, to)))))
    };
    unit.is_pinned() || watchers.iter().any(sees)
}

/// The paragraphs that fog and couriers add to a briefing.
pub fn guide(settings: &Settings, grid: &Grid) -> impl Iterator<Item = (&'static str, String)> {
    let fog = settings.fog.then(|| {
        format!(
            "You see only what your side's troops can: up to {} where no hill, wood or village is in the way, and troops \
             who lie in a wood, village or trench only within {}, until they fire. You can name, fire at and react to \
             only what is in sight. A hollow mark shows where an enemy was last seen.",
            grid.span(settings.sight),
            grid.span(settings.cover_sight)
        )
    });
    let courier = settings.courier.map(|ride| {
        format!(
            "A message to an ally, written as \"to NAME: ...\", rides {} a turn and comes with their report.",
            grid.span(ride)
        )
    });
    [("Fog", fog), ("Couriers", courier)].into_iter().filter_map(|(heading, text)| Some((heading, text?)))
}
