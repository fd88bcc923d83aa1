//! What a word or phrase can mean in an order. `vocabulary.txt` lists the words for each sense,
//! under these names in snake case.

use serde::Deserialize;

use crate::id::Word;
use crate::orders::syntax::Pace;
use crate::scenario::{Formation, Kind, Terrain};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sense {
    Verb(Action),

    // What the ending of a word shows.
    Past,
    /// It ends in -ing.
    Ongoing,
    /// It ends in -s.
    Plural,

    // How a thing is done.
    Formation(Formation),
    TwoLines,
    Abreast,
    Leading,
    Pace(Pace),
    /// "Quickly", which is another pace for each kind of troops.
    Haste,
    FullSpeed,
    ByRoad,
    KeepsFacing,
    InPlace,
    InCover,
    OutOfRange,
    IntoRange,
    InFlank,
    InRear,
    AtWill,
    /// The end of "take the village under fire".
    UnderFire,
    /// "Until further orders".
    Onward,

    // Where.
    /// In degrees, clockwise from north.
    Compass(i64),
    Way(Way),
    Flank,
    Facing,
    Bearing,
    Preposition(Preposition),
    Terrain(Terrain),
    Edge,
    Bank,
    Objective,
    /// Of the grid.
    Row,
    /// A part of a place that stands for the whole: "the top of the hill".
    Heart,
    Far,
    Near,
    There,

    // How much, and when.
    Measure(Measure),
    Turn,
    ThisTurn,
    NextTurn,
    Half,
    OrMore,
    OrLess,
    MoreThan,
    AtLeast,

    // Who.
    Kind(Kind),
    /// Of no kind in particular: "men", "regiment".
    Troops,
    /// The word is for one unit, unless it is in the plural.
    Single,
    /// It may stand in a mention of anyone: "Colonel", "gallant".
    Title,
    Nation,
    /// Another way to say a word that is in the name of some unit.
    Name(Word),
    Ours,
    Theirs,
    Enemy,
    Any,
    Nearest,
    All,
    Army,
    Rest,
    Nobody,
    Except,
    It,
    They,
    We,
    Selves,

    // What holds a sentence together.
    Link(Link),
    Or,
    Opener(Opener),
    /// The "that" of "any horse that come near".
    Relative,
    Sign(SignWord),
    Not,
    /// It changes the meaning in some way that no order can say, so it is never skipped.
    Weighty,
    /// It takes back what went before.
    Retraction,
    Modal,
    /// It shows that something is asked for: "I'd like", "have", "could you".
    Wish,
    Please,
    Thanks,
    /// "Is", "are".
    Copula,
    Article,

    // What is no part of the order.
    Filler,
    /// An exhortation, which is kept as a note.
    Manner,
    /// It starts a reason, which is kept as a note.
    Reason,
    /// It starts a statement of the writer's plan.
    Intention,
    /// What troops are moved to escape. After "before", it makes a reason and not a time.
    Harm,
    /// It shows talk about the game, and not an order.
    Remark,
    Question,
}

impl Sense {
    pub fn is_direction(self) -> bool {
        matches!(self, Self::Compass(_) | Self::Way(_))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Move,
    /// Like `Move`, but it must be told where.
    Head,
    Retire,
    Sidestep,
    Leave,
    Cross,
    Follow,
    Join,
    Rejoin,
    FollowUp,
    Swap,
    Hurry,
    CarryOn,
    /// To carry on if there is somewhere to go, and otherwise to advance.
    KeepGoing,
    /// Its object is the troops who are ordered.
    Send,
    /// It only leads up to another verb.
    Begin,
    Cancel,
    Occupy,
    /// To occupy a place, or to attack troops.
    Take,
    Defend,
    Hold,
    Stay,
    Wait,
    Keep,
    Rest,
    TakeCover,
    Charge,
    Attack,
    /// Fire for those who can only fire, and an attack for those who cannot.
    Strike,
    Pursue,
    Fire,
    HoldFire,
    CounterBattery,
    Support,
    Screen,
    Watch,
    Scout,
    Relieve,
    KeepLevel,
    Face,
    Turn,
    TurnAbout,
    Form,
    /// To another formation, or another target.
    Switch,
    Deploy,
    Limber,
    Unlimber,
    LieDown,
    Rise,
    Rally,
    // No rule set has these.
    DigIn,
    FormSquare,
    Lacking,
}

impl Action {
    /// Whether it is done to the enemy.
    pub fn is_hostile(self) -> bool {
        matches!(
            self,
            Self::Charge
                | Self::Attack
                | Self::Strike
                | Self::Pursue
                | Self::Fire
                | Self::CounterBattery
        )
    }

    /// Whether it is done for friends, or with them.
    pub fn is_friendly(self) -> bool {
        matches!(
            self,
            Self::Follow
                | Self::Join
                | Self::Rejoin
                | Self::FollowUp
                | Self::Support
                | Self::Screen
                | Self::Relieve
                | Self::KeepLevel
                | Self::Defend
                | Self::Swap
        )
    }

    /// Whether it is a plain move.
    pub fn is_move(self) -> bool {
        matches!(
            self,
            Self::Move | Self::Head | Self::Retire | Self::Sidestep | Self::Send | Self::Hurry
        )
    }
}

/// As the troops face.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    Forward,
    Back,
    Left,
    Right,
}

impl Way {
    pub fn name(self) -> &'static str {
        match self {
            Self::Forward => "forward",
            Self::Back => "back",
            Self::Left => "left",
            Self::Right => "right",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Preposition {
    To,
    Toward,
    At,
    Against,
    Via,
    Along,
    Across,
    Beyond,
    From,
    With,
    Beside,
    Behind,
    InFrontOf,
    LeftOf,
    RightOf,
    ShortOf,
    Within,
    Between,
    Round,
    For,
    By,
    Of,
    LevelWith,
    InSupportOf,
}

/// What a number counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Inches,
    Yards,
    Cells,
    Metres,
    Centimetres,
    Unknown,
    Degrees,
    Turns,
    Moves,
    Bases,
    Percent,
    Figures,
}

/// What stands between two clauses. Where several do, the last of these counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    None,
    Colon,
    And,
    Comma,
    While,
    Semicolon,
    /// The end of a sentence.
    Stop,
    But,
    Then,
    /// "On arrival".
    Arrival,
    Otherwise,
    InThatCase,
}

/// What starts a condition.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Opener {
    If,
    Unless,
    When,
    Until,
    Before,
    AsLongAs,
}

/// What a condition says of troops, or of an objective.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SignWord {
    Within,
    Near,
    Adjacent,
    InRange,
    InChargeReach,
    UnderFire,
    Flanked,
    Loses,
    Breaks,
    Silenced,
    Limbered,
    Arrives,
    Reaches,
    Appears,
    Taken,
    Lost,
    /// An objective goes to whichever side does not have it.
    Falls,
}
