//! Runs the engine under whichever rule set a battle uses. Each function fails if this release
//! cannot load that rule set.

use super::registry::{all_traits, load};
use crate::dice::Dice;
use crate::engine::waking::{self, SleepViews};
use crate::engine::{
    Battle, RulingAct, advice, forecast, round, ruling, terrain_queries, validate_orders,
};
use crate::error::Result;
use crate::id::{SideId, UnitId};
use crate::model::{Event, WakeReason};
use crate::orders::{Alarm, Line, Orders, Roster, Sheet};
use crate::scenario::{Scenario, UnitSpec};
use crate::view::{Advice, CombatEstimates, Forecast, TerrainQueries, View};
use std::collections::BTreeMap;

/// The battle that a scenario starts with, and the events that settle what is already so.
pub fn open(scenario: &Scenario) -> Result<(Battle, Vec<Event>)> {
    let rules = load(&scenario.settings, &scenario.field)?;
    Ok(round::open(&*rules, scenario))
}

/// Plays one round: a whole turn or, where live counter-moves are owed, half of one.
pub fn play_round(battle: Battle, dice: &mut dyn Dice) -> Result<(Battle, Vec<Event>)> {
    let rules = load(&battle.settings, &battle.field)?;
    Ok(round::play(&*rules, battle, dice))
}

/// Carries out the umpire's ruling, or says why it cannot be.
pub fn apply_ruling(battle: Battle, act: &RulingAct) -> Result<(Battle, Vec<Event>)> {
    let rules = load(&battle.settings, &battle.field)?;
    ruling::apply_ruling(&*rules, battle, act)
}

/// A unit to add to `battle`, from the keys that a scenario would give it.
pub fn recruit(scenario: &Scenario, battle: &Battle, keys: &toml::Table) -> Result<UnitSpec> {
    let rules = load(&battle.settings, &battle.field)?;
    ruling::recruit(&*rules, scenario, battle, keys, &all_traits())
}

/// The side that would win if the battle ended now, once these losses were taken. `None` is a draw.
pub fn side_ahead(battle: &Battle, losses: &BTreeMap<UnitId, u32>) -> Result<Option<SideId>> {
    let rules = load(&battle.settings, &battle.field)?;
    ruling::side_ahead(&*rules, battle, losses)
}

/// What the rules make of a view, for its report.
pub fn advise(view: &View) -> Result<Advice> {
    let rules = load(&view.settings, &view.field)?;
    Ok(advice::advise(&*rules, view))
}

/// Reads a submission against what the commander knows, and against the rules.
pub fn read_orders<'a>(
    view: &View,
    roster: &Roster,
    lines: impl IntoIterator<Item = Line<'a>>,
) -> Result<Sheet> {
    let mut sheets = read_each(view, roster, [lines])?;
    Ok(sheets.remove(0))
}

/// Reads several submissions, each on its own.
pub fn read_each<'a>(
    view: &View,
    roster: &Roster,
    sheets: impl IntoIterator<Item = impl IntoIterator<Item = Line<'a>>>,
) -> Result<Vec<Sheet>> {
    let rules = load(&view.settings, &view.field)?;
    Ok(validate_orders::read_each(&*rules, view, roster, sheets))
}

/// What will become of each of the commander's units, once `fresh` have replaced their orders.
pub fn forecast(view: &View, fresh: &BTreeMap<UnitId, Orders>) -> Result<Vec<Forecast>> {
    let rules = load(&view.settings, &view.field)?;
    Ok(forecast::forecast(&*rules, view, fresh))
}

/// Calls `work` with the rules' estimates and the terrain. Neither tells it more than `view` does.
pub fn with_estimates_and_terrain<T>(
    view: &View,
    work: impl FnOnce(&dyn CombatEstimates, &dyn TerrainQueries) -> T,
) -> Result<T> {
    let rules = load(&view.settings, &view.field)?;
    Ok(terrain_queries::with_estimates_and_terrain(
        &*rules, view, work,
    ))
}

/// Why the latest round wakes a sleeping commander, if it does.
pub fn why_wake(alarm: &Alarm, views: &SleepViews) -> Result<Option<WakeReason>> {
    let rules = load(&views.now.settings, &views.now.field)?;
    Ok(waking::why_wake(&*rules, alarm, views))
}
