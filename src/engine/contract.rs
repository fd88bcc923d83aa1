//! What a rule set implements. The engine asks nothing else of it.

use super::battle::Battle;
use super::movement::MovementRules;
use super::play::Play;
use super::spatial_index::SpatialIndex;
use super::terrain::Sight;
use super::victory::Victory;
use crate::geometry::Length;
use crate::id::Word;
use crate::model::Piece;
use crate::orders::{Order, Refusal};
use crate::scenario::{Kind, UnitType};
use crate::view::FireForecast;

/// A turn is resolved in two halves, so that live counter-moves can be ordered between them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Half {
    First,
    Second,
}

/// A rule set under one scenario's house values.
pub trait Rules: MovementRules {
    /// The kinds of unit that a scenario may have, and what each is allowed.
    fn unit_types(&self) -> Vec<(Kind, UnitType)>;

    /// The rules on one page: a heading and a paragraph each.
    fn guide(&self) -> Vec<(&'static str, String)>;

    /// Refuses an order that this unit could never carry out.
    fn check(&self, piece: &Piece, order: &Order) -> Result<(), Refusal>;

    /// Whether enemies who touch stay in a melee from turn to turn.
    fn has_lasting_melees(&self) -> bool;

    /// How objectives are held, points are scored and armies break.
    fn victory(&self) -> &Victory;

    /// Whether the unit would move in the second half of a turn that began now.
    fn moves_second(&self, battle: &Battle, piece: &Piece) -> bool;

    /// Plays one half of a turn: moves, fire, melee and morale. The engine then scores the turn.
    fn resolve(&self, play: &mut Play, half: Half);

    /// Makes one half's moves and nothing else. Only a toss needs dice, so a forecast can use it.
    fn make_moves(&self, play: &mut Play, half: Half);

    /// Makes one half's moves in the first turn of a forecast. Returns the number and forecast fire
    /// of each unit that fires before all have moved.
    fn foresee(&self, play: &mut Play, half: Half) -> Vec<(usize, FireForecast)> {
        self.make_moves(play, half);
        Vec::new()
    }

    /// The lines of sight for fire in this position.
    fn sight<'a>(&self, battle: &'a Battle, index: &'a SpatialIndex) -> Sight<'a>;

    /// What the unit would fire at, as things stand.
    fn forecast_fire(&self, sight: &Sight, unit: usize) -> FireForecast;

    /// The range band of the unit's weapon at that distance. `None` if it is out of range.
    fn band(&self, piece: &Piece, range: Length) -> Option<Word>;
}
