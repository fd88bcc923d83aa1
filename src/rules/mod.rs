//! The rules of war. Nothing here reads a file or a clock, and nothing uses a float.

mod advice;
mod apply;
mod arrivals;
mod battle;
pub mod campaign;
mod condition;
mod counsel;
mod deployment;
mod examples;
mod fog;
mod forecast;
mod house;
mod ladder;
mod layout;
mod march;
mod pike;
mod rifle;
mod ruling;
mod sequence;
mod table;
mod targeting;
mod threats;
mod toss;
mod vetoes;
mod victory;
mod volley;

pub use advice::{advise, read_each, read_orders};
pub use battle::{Battle, Play, Unit};
pub use counsel::consult;
pub use forecast::forecast;
pub use ruling::{Act, drawn_onto_table, recruit, rule, side_ahead};

use crate::dice::{Dice, Digest};
use crate::error::{Error, Result};
use crate::geometry::{Grid, Lattice, Length};
use crate::id::Id;
use crate::orders::{Order, Veto};
use crate::scenario::{self, CounterMoves, Field, HouseValues, Kind, Muster, Rulebook, Scenario, Terms};
use crate::view::{Event, Piece, Prospect, Tactics};
use layout::Layout;
use table::Sight;
use victory::Victory;

/// Every rule set. The first is the default.
const RULE_SETS: &[RuleSet] = &[rifle::RULE_SET, ladder::RULE_SET, pike::RULE_SET];

pub struct RuleSet {
    pub name: &'static str,
    /// Rises whenever the same orders and dice could give another result.
    pub revision: u32,
    lattices: &'static [Lattice],
    /// The usual house values, as TOML.
    house: &'static str,
    load: Loader,
}

type Loader = fn(&HouseValues, Grid) -> Result<Box<dyn Rules>, String>;

/// A turn is resolved in two halves, so that live counter-moves can be ordered between them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Half {
    First,
    Second,
}

/// A rule set under one scenario's house values.
pub trait Rules: march::Drill + Tactics {
    fn musters(&self) -> Vec<(Kind, Muster)>;

    /// The rules on one page: a heading and a paragraph each.
    fn guide(&self) -> Vec<(&'static str, String)>;

    /// Whether this unit could ever carry out this order.
    fn check(&self, piece: &Piece, order: &Order) -> Result<(), Veto>;

    /// Whether enemies who touch stay in a melee from turn to turn.
    fn has_lasting_melees(&self) -> bool;
    fn victory(&self) -> &Victory;

    fn moves_second(&self, battle: &Battle, piece: &Piece) -> bool;

    fn resolve(&self, play: &mut Play, half: Half);

    /// Makes one half's moves and nothing else. It needs dice only for a toss, so a forecast can use it.
    fn make_moves(&self, play: &mut Play, half: Half);

    /// The same for the turn in hand. Returns what each unit that fires before all have moved would fire at.
    fn foresee(&self, play: &mut Play, half: Half) -> Vec<(usize, Prospect)> {
        self.make_moves(play, half);
        Vec::new()
    }

    fn sight<'a>(&self, battle: &'a Battle, layout: &'a Layout) -> Sight<'a>;

    /// What the unit would fire at, as things stand.
    fn prospect(&self, sight: &Sight, unit: usize) -> Prospect;

    /// The range band of the unit's weapon at that distance.
    fn band(&self, piece: &Piece, range: Length) -> Option<Id>;
}

impl Rulebook for RuleSet {
    fn name(&self) -> &'static str {
        self.name
    }

    fn lattices(&self) -> &'static [Lattice] {
        self.lattices
    }

    fn house_values(&self) -> HouseValues {
        toml::from_str(self.house).expect("the built-in house values are TOML")
    }

    fn musters(&self, house: &HouseValues, grid: Grid) -> Result<Vec<(Kind, Muster)>, String> {
        Ok((self.load)(house, grid)?.musters())
    }
}

pub fn read_scenario(text: &str, file_name: &str) -> Result<Scenario> {
    scenario::read(text, file_name, &RULE_SETS.iter().map(|set| set as &dyn Rulebook).collect::<Vec<_>>())
}

pub fn rule_set(terms: &Terms) -> Result<&'static RuleSet> {
    RULE_SETS.iter().find(|set| set.name == terms.rules.as_str()).ok_or_else(|| {
        Error::new(
            format!("this game uses the rules \"{}\", which this release lacks", terms.rules),
            "Upgrade Galloper.",
        )
    })
}

/// The rules that a game is played under.
pub fn load(terms: &Terms, field: &Field) -> Result<Box<dyn Rules>> {
    (rule_set(terms)?.load)(&terms.house, field.grid)
        .map_err(|cause| Error::new(format!("this game's house values cannot be used: {cause}"), "Upgrade Galloper."))
}

/// The battle that a scenario starts with, and the events that settle what is already so.
pub fn open(scenario: &Scenario) -> Result<(Battle, Vec<Event>)> {
    let (rules, mut no_dice) = (load(&scenario.terms, &scenario.field)?, Digest::default());
    let mut play = Play::new(Battle::new(scenario), &mut no_dice);
    if !play.battle.is_deploying {
        deployment::complete(&mut play, &*rules);
    }
    Ok((play.battle, play.events))
}

/// Plays one round: a whole turn or, where live counter-moves are owed, half of one.
pub fn play_round(battle: Battle, dice: &mut dyn Dice) -> Result<(Battle, Vec<Event>)> {
    let rules = load(&battle.terms, &battle.field)?;
    let mut play = Play::new(battle, dice);
    if play.battle.is_deploying {
        deployment::deploy(&mut play, &*rules);
        return Ok((play.battle, play.events));
    }
    let is_resumed = play.battle.midway;
    if !is_resumed {
        rules.resolve(&mut play, Half::First);
    }
    if is_resumed || play.battle.terms.counter_moves == CounterMoves::Sealed || play.battle.owing().is_empty() {
        rules.resolve(&mut play, Half::Second);
        let turn = play.battle.turn_in_hand();
        rules.victory().reckon(&mut play, turn);
    }
    Ok((play.battle, play.events))
}
