//! How a rule set puts its own things into words and pictures. A `View` carries a `Wording`, so
//! that reports need know no rule set.

use std::fmt::Debug;

use super::phrases::Tense;
use super::told::{DiceRolled, Headline, Odds, ResultRow, Told};
use crate::geometry::Length;
use crate::id::{UnitId, Word};
use crate::model::{Action, Event, Marker, Piece};
use crate::scenario::Settings;
use crate::text::count;

/// A rule set gives only the methods that it has a use for.
pub trait Wording: Debug + Sync {
    /// What kind of troops they are: "6 bases of infantry".
    fn troops(&self, piece: &Piece) -> String {
        format!("{} of {}", count(piece.bases(), "base"), piece.kind())
    }

    /// How much of the unit is left: "15 of 18 men".
    fn strength(&self, piece: &Piece, naming: &dyn Naming) -> String {
        format!(
            "{} of {}",
            piece.present,
            naming.amount(piece.id(), piece.spec.figures)
        )
    }

    /// What a marker means, for the list of units.
    fn marker(&self, _marker: Marker) -> Option<String> {
        None
    }

    /// An event, for the story of the turn. `usual` is how any rule set would have it told.
    fn tell(&self, _event: &Event, usual: Option<Told>, _naming: &dyn Naming) -> Option<Told> {
        usual
    }

    /// What an event adds to the summary of the turn.
    fn headline(&self, _event: &Event, _naming: &dyn Naming) -> Option<Headline> {
        None
    }

    /// An event that is foreseen, as it follows "it will".
    fn intention(&self, _event: &Event) -> Option<&'static str> {
        None
    }

    /// The odds of an action. `diverted` says why it is not at the target that was ordered.
    fn describe_odds(
        &self,
        _action: &Action,
        _diverted: Option<String>,
        _naming: &dyn Naming,
    ) -> Odds {
        Odds::default()
    }

    /// The rule set's own reason why a unit cannot fire, as it follows a colon.
    fn cannot_fire(&self, reason: Word, _enemy: Option<UnitId>, _tense: Tense) -> String {
        reason.to_string()
    }

    /// Why a unit takes up a formation that it was not ordered to.
    fn explain_forced_formation(&self) -> &'static str {
        "Changing formation, as the rules require."
    }

    /// Tables of results for the briefing, each with its title.
    fn tables(&self, _settings: &Settings) -> Vec<(String, Vec<ResultRow>)> {
        Vec::new()
    }

    /// The dice of an action, for the replay's account of each side's luck.
    fn luck(&self, _action: &Action, _naming: &dyn Naming) -> Vec<DiceRolled> {
        Vec::new()
    }

    /// What the key under the map explains.
    fn map_key(&self) -> MapKey {
        MapKey {
            has_leaders: false,
            has_open_order: true,
            has_stragglers: true,
        }
    }

    /// How the map draws an action's patches, from the lowest to the topmost.
    fn patch_styles(&self) -> &'static [PatchStyle] {
        &[]
    }
}

/// For a game whose rule set this release lacks.
#[derive(Debug)]
pub struct UsualWording;

impl Wording for UsualWording {}

/// What a report lends a rule set to write with. It knows only what the reader does.
pub trait Naming {
    fn settings(&self) -> &Settings;
    fn is_fogged(&self) -> bool;
    fn piece(&self, unit: UnitId) -> Option<&Piece>;
    /// "3 men", or "2 hits": so many of what that unit's losses are counted in.
    fn amount(&self, unit: UnitId, figures: u32) -> String;
    /// In inches, or in cells.
    fn length(&self, length: Length) -> String;
}

/// Which symbols the key under the map explains.
pub struct MapKey {
    /// There is room to show either a leader or a unit that lies prone.
    pub has_leaders: bool,
    pub has_open_order: bool,
    pub has_stragglers: bool,
}

/// How the map draws one kind of `Patch`.
pub struct PatchStyle {
    pub name: &'static str,
    /// Colours, as SVG writes them.
    pub fill: &'static str,
    pub edge: &'static str,
    /// In tenths of a pixel.
    pub edge_width: u8,
    /// Whether a patch that runs off the table is drawn all the same.
    pub may_overhang: bool,
}
