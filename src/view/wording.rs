//! How a rule set puts its own things into words and pictures. A `View` carries one, so that reports
//! need know no rule set.

use std::fmt::Debug;

use crate::dice::Roll;
use crate::geometry::Length;
use crate::id::{RuleNumber, UnitId, Word};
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
        format!("{} of {}", piece.present, naming.amount(piece.id(), piece.spec.figures))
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
    fn odds(&self, _action: &Action, _diverted: Option<String>, _naming: &dyn Naming) -> Odds {
        Odds::default()
    }

    /// The rule set's own reason why a unit cannot fire, as it follows a colon.
    fn cannot_fire(&self, reason: Word, _enemy: Option<UnitId>, _tense: Tense) -> String {
        reason.to_string()
    }

    /// Why a unit takes up a formation that it was not ordered to.
    fn forced_formation(&self) -> &'static str {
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
        MapKey { has_leaders: false, has_open_order: true, has_stragglers: true }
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

/// A forecast is in the present, and a report in the past.
#[derive(Debug, Clone, Copy)]
pub enum Tense {
    Present,
    Past,
}

impl Tense {
    /// Whichever form of a verb suits.
    pub fn pick(self, present: &'static str, past: &'static str) -> &'static str {
        match self {
            Self::Present => present,
            Self::Past => past,
        }
    }
}

pub enum Sentence {
    /// It follows the unit's name, or "It".
    Did(String),
    /// A whole sentence that belongs with the unit.
    Aside(String),
}

/// One event in words.
pub struct Told {
    pub sentence: Sentence,
    /// The dice, and what was needed.
    pub workings: Vec<String>,
    pub rules: Vec<RuleNumber>,
    /// The results that the dice could have given, from the lowest up.
    pub scale: Vec<ResultRow>,
}

impl Told {
    fn new(sentence: Sentence) -> Self {
        Self { sentence, workings: Vec::new(), rules: Vec::new(), scale: Vec::new() }
    }

    pub fn did(text: impl Into<String>) -> Self {
        Self::new(Sentence::Did(text.into()))
    }

    pub fn aside(text: impl Into<String>) -> Self {
        Self::new(Sentence::Aside(text.into()))
    }

    pub fn citing(mut self, rule: impl Into<RuleNumber>) -> Self {
        self.rules.push(rule.into());
        self
    }

    pub fn with_working(mut self, working: String) -> Self {
        self.workings.push(working);
        self
    }
}

/// One row of a table of results.
pub struct ResultRow {
    /// The scores that it is for: "3 to 4".
    pub scores: String,
    pub result: String,
    pub is_reached: bool,
}

/// Something for the summary to say of an event's unit. Any words follow the unit's name.
pub enum Headline {
    Melee(String),
    /// It ran, and so many of those who did had left the ranks because of fire.
    Flight {
        deed: &'static str,
        left_under_fire: u32,
    },
    /// So many men left its ranks because of fire.
    LeftRanks(u32),
    /// What else came of the fire that it suffered.
    AfterFire(&'static str),
}

/// What a read-back says of an action.
#[derive(Default)]
pub struct Odds {
    pub lines: Vec<String>,
    pub warnings: Vec<String>,
}

/// Some dice that were all rolled for the same thing.
pub struct DiceRolled {
    /// What they are added up under.
    pub heading: &'static str,
    pub dice: usize,
    /// What each face of such a die is worth. They are all as likely.
    pub faces: Vec<i32>,
    /// What the dice were worth as they fell.
    pub got: i64,
}

impl DiceRolled {
    pub const HITS: &str = "Hits scored";
    pub const MORALE: &str = "Morale tests passed";

    /// Ordinary dice that each hit on `needs` or more.
    pub fn to_hit(roll: &Roll, needs: u8) -> Self {
        let faces = (1..=6).map(|face| i32::from(face >= needs)).collect();
        Self { heading: Self::HITS, dice: roll.dice.len(), faces, got: roll.successes(needs).into() }
    }

    /// One ordinary die, of which so many faces pass.
    pub fn morale_test(passing_faces: i64, passed: bool) -> Self {
        let faces = (1..=6).map(|face| i32::from(face <= passing_faces)).collect();
        Self { heading: Self::MORALE, dice: 1, faces, got: passed.into() }
    }
}

pub struct MapKey {
    /// There is room to show either a leader or a unit that lies prone.
    pub has_leaders: bool,
    pub has_open_order: bool,
    pub has_stragglers: bool,
}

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

/// "4+", or "6".
pub fn score_needed(needs: u8) -> String {
    if needs == 6 { "6".to_owned() } else { format!("{needs}+") }
}

/// An enemy's id, where the fog may have left it out.
pub fn enemy_name(enemy: Option<UnitId>) -> String {
    enemy.map_or("an unseen enemy".to_owned(), |enemy| enemy.to_string())
}

/// One whole number over another, to so many decimal places. The rules themselves use no floats.
pub fn quotient(over: i64, under: i64, places: usize) -> String {
    format!("{:.places$}", over as f64 / under as f64)
}
