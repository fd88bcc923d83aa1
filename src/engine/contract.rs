//! All that the engine asks of a rule set.

use super::battle::Battle;
use super::movement;
use super::play::Play;
use super::spatial_index::SpatialIndex;
use super::terrain::Sight;
use super::victory::Victory;
use crate::geometry::Length;
use crate::id::Word;
use crate::model::Piece;
use crate::orders::{Order, Refusal};
use crate::scenario::{Kind, UnitType};
use crate::view::{CombatEstimates, FireForecast};

/// A turn is resolved in two halves, so that live counter-moves can be ordered between them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Half {
    First,
    Second,
}

/// A rule set under one scenario's house values.
pub trait Rules: movement::MovementRules + CombatEstimates {
    fn unit_types(&self) -> Vec<(Kind, UnitType)>;

    /// The rules on one page: a heading and a paragraph each.
    fn guide(&self) -> Vec<(&'static str, String)>;

    /// Whether this unit could ever carry out this order.
    fn check(&self, piece: &Piece, order: &Order) -> Result<(), Refusal>;

    /// Whether enemies who touch stay in a melee from turn to turn.
    fn has_lasting_melees(&self) -> bool;
    fn victory(&self) -> &Victory;

    fn moves_second(&self, battle: &Battle, piece: &Piece) -> bool;

    fn resolve(&self, play: &mut Play, half: Half);

    /// Makes one half's moves and nothing else. It needs dice only for a toss, so a forecast can use it.
    fn make_moves(&self, play: &mut Play, half: Half);

    /// The same for the turn in hand. Returns what each unit that fires before all have moved would fire at.
    fn foresee(&self, play: &mut Play, half: Half) -> Vec<(usize, FireForecast)> {
        self.make_moves(play, half);
        Vec::new()
    }

    fn sight<'a>(&self, battle: &'a Battle, index: &'a SpatialIndex) -> Sight<'a>;

    /// What the unit would fire at, as things stand.
    fn prospect(&self, sight: &Sight, unit: usize) -> FireForecast;

    /// The range band of the unit's weapon at that distance.
    fn band(&self, piece: &Piece, range: Length) -> Option<Word>;
}
