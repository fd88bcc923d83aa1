//! The words of the order language. Each entry lists its synonyms, separated by `|`. The longest
//! phrase that fits wins.

use crate::orders::syntax::{Hand, Pace, Signal};
use crate::scenario::{Formation, Kind, Terrain};

/// A table of synonyms, and what each set of them means.
pub type Phrases<T> = &'static [(&'static str, T)];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Go(Option<Pace>),
    /// Like `Go`, but it never means "straight ahead", so it must be told where.
    Head,
    KeepGoing,
    Retire,
    Sidestep,
    Follow,
    Occupy,
    Cross,
    Charge,
    Face,
    Turn,
    TurnBy(i64),
    Form,
    Adopt(Formation),
    Deploy,
    LieDown,
    Rise,
    Rally,
    Hold,
    Fire,
    HoldFire,
    Mission(MissionVerb),
    Limit(LimitVerb),
    CarryOn,
    Hurry,
    Rejoin,
    CancelIfs,
    CancelLimits,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MissionVerb {
    Attack,
    Defend,
    Support,
    FollowUp,
    FormOn(Option<Hand>),
    Screen,
    Scout,
    TakeCover,
    GetOutOfRange,
    Relieve,
    Pursue,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LimitVerb {
    NoCrossing,
    NoLeaving,
    NoCharge,
    /// Before a distance, or "out of range".
    Keep,
    OutOf,
}

pub const VERBS: Phrases<Verb> = &[
    (
        "advance|move|proceed|push|press|come|forward|move out|push on|press on|move on|work",
        Verb::Go(None),
    ),
    ("go|head|make|get|return|ride", Verb::Head),
    ("march|march on", Verb::Go(Some(Pace::March))),
    (
        "quick march|quickmarch|double|double march|double time|quick time|run|rush",
        Verb::Go(Some(Pace::QuickMarch)),
    ),
    ("column march", Verb::Go(Some(Pace::ColumnMarch))),
    ("walk", Verb::Go(Some(Pace::Walk))),
    ("trot|canter", Verb::Go(Some(Pace::Trot))),
    ("gallop", Verb::Go(Some(Pace::Gallop))),
    (
        "keep advancing|keep going|keep moving|keep marching|continue advancing|\
         continue the advance",
        Verb::KeepGoing,
    ),
    (
        "retire|retreat|withdraw|fall back|pull back|drop back|back off|back up|give ground|\
         step back",
        Verb::Retire,
    ),
    ("sidestep|side step|shift|shuffle", Verb::Sidestep),
    (
        "follow|follow behind|lead|accompany|escort|keep up with|stay with|stay behind|\
         keep behind",
        Verb::Follow,
    ),
    (
        "occupy|take|seize|capture|garrison|man|enter|secure|guard|line|\
         take position",
        Verb::Occupy,
    ),
    ("take up position|take up positions", Verb::Occupy),
    ("cross|cross over|ford", Verb::Cross),
    (
        "charge|ride down|counter charge|countercharge|bayonet charge",
        Verb::Charge,
    ),
    (
        "face|turn to face|wheel to face|pivot to face|front",
        Verb::Face,
    ),
    ("turn|wheel|pivot|rotate|swing", Verb::Turn),
    (
        "about turn|about face|turn about|turn around|turn round|face about",
        Verb::TurnBy(180),
    ),
    ("right turn|right wheel|right face", Verb::TurnBy(90)),
    ("left turn|left wheel|left face", Verb::TurnBy(-90)),
    (
        "form|form up|reform|re form|change|change formation|adopt|switch|get into|go into|\
         shake out",
        Verb::Form,
    ),
    (
        "skirmish|spread out|extend",
        Verb::Adopt(Formation::Skirmish),
    ),
    ("forage", Verb::Adopt(Formation::Foragers)),
    ("line up", Verb::Adopt(Formation::Line)),
    ("double line", Verb::Adopt(Formation::DoubleLine)),
    (
        "limber|limber up|hitch up",
        Verb::Adopt(Formation::Limbered),
    ),
    (
        "unlimber|un limber|come into action|go into action|set up",
        Verb::Adopt(Formation::Unlimbered),
    ),
    ("deploy", Verb::Deploy),
    (
        "lie down|lay down|lie prone|lie flat|go prone|prone|get down|go to ground|\
         hit the dirt|drop prone",
        Verb::LieDown,
    ),
    ("stay down|stay prone|remain prone", Verb::LieDown),
    ("rise|stand up|get up", Verb::Rise),
    ("rally|regroup|recover|reorganise|reorganize", Verb::Rally),
    (
        "hold|halt|stop|stay|stay put|stand|stand fast|stand firm|stand still|stand by|\
         stay still|remain|wait",
        Verb::Hold,
    ),
    (
        "hold fast|hold still|sit tight|do nothing|do not move|dont move|no move",
        Verb::Hold,
    ),
    (
        "fire|shoot|open fire|return fire|give fire|fire back|engage|shell|bombard|target|\
         volley|commence firing|snipe|switch fire|shift fire",
        Verb::Fire,
    ),
    (
        "keep firing|continue firing|carry on firing|keep shooting|concentrate fire|firing",
        Verb::Fire,
    ),
    (
        "hold fire|hold your fire|hold their fire|hold its fire|cease fire|ceasefire|cease firing",
        Verb::HoldFire,
    ),
    (
        "do not fire|dont fire|do not shoot|dont shoot|stop firing|no firing|without firing",
        Verb::HoldFire,
    ),
    ("attack|assault|storm", Verb::Mission(MissionVerb::Attack)),
    ("defend", Verb::Mission(MissionVerb::Defend)),
    ("support", Verb::Mission(MissionVerb::Support)),
    ("follow up", Verb::Mission(MissionVerb::FollowUp)),
    (
        "form on the left of|form up on the left of|form to the left of|form left of",
        Verb::Mission(MissionVerb::FormOn(Some(Hand::Left))),
    ),
    (
        "form on the right of|form up on the right of|form to the right of|form right of",
        Verb::Mission(MissionVerb::FormOn(Some(Hand::Right))),
    ),
    (
        "keep level with|stay level with|keep abreast of|conform to|dress on",
        Verb::Mission(MissionVerb::FormOn(None)),
    ),
    ("screen|cover|protect", Verb::Mission(MissionVerb::Screen)),
    (
        "scout|reconnoitre|reconnoiter",
        Verb::Mission(MissionVerb::Scout),
    ),
    (
        "take cover|find cover|seek cover",
        Verb::Mission(MissionVerb::TakeCover),
    ),
    (
        "fall back out of|retire out of|withdraw out of|pull back out of|get out of|move out of",
        Verb::Mission(MissionVerb::GetOutOfRange),
    ),
    ("relieve", Verb::Mission(MissionVerb::Relieve)),
    ("pursue|chase", Verb::Mission(MissionVerb::Pursue)),
    (
        "do not cross|dont cross|not cross|never cross|without crossing",
        Verb::Limit(LimitVerb::NoCrossing),
    ),
    (
        "do not leave|dont leave|never leave|without leaving",
        Verb::Limit(LimitVerb::NoLeaving),
    ),
    (
        "do not charge|dont charge|never charge|no charging|without charging",
        Verb::Limit(LimitVerb::NoCharge),
    ),
    ("keep|keeping|staying", Verb::Limit(LimitVerb::Keep)),
    (
        "out of|keep out of|stay out of|keeping out of|staying out of",
        Verb::Limit(LimitVerb::OutOf),
    ),
    (
        "carry on|continue|as before|carry on as before|continue as before",
        Verb::CarryOn,
    ),
    ("hurry|hurry up|faster|go faster|speed up", Verb::Hurry),
    ("rejoin", Verb::Rejoin),
    (
        "cancel if|cancel ifs|cancel if orders|cancel all ifs|cancel the ifs",
        Verb::CancelIfs,
    ),
    (
        "cancel limits|cancel all limits|cancel the limits",
        Verb::CancelLimits,
    ),
];

/// The verbs that are suggested in place of a misspelt one.
pub const MAIN_VERBS: &[&str] = &[
    "advance", "march", "move", "walk", "trot", "gallop", "charge", "attack", "retire", "retreat",
    "withdraw", "follow", "occupy", "face", "wheel", "form", "deploy", "skirmish", "limber",
    "unlimber", "hold", "halt", "fire", "shoot", "rally", "defend", "support", "screen", "scout",
    "bombard", "relieve", "pursue", "rejoin",
];

/// Words before a verb that change nothing.
pub const LEAD_INS: &str =
    "to|will|shall|should|must|is to|are to|please|now|also|just|immediately|continue to|you";
/// Words after a clause that change nothing.
pub const TRAILERS: &str =
    "please|now|immediately|at once|thanks|thank you|as well|too|there|instead|for now";
pub const ARTICLES: &str = "the|a|an|my|our|your|that|those|their|its";
/// Words after "hold" that mean where the unit already is.
pub const IN_PLACE: &str = "position|positions|in position|in place|ground|here|where you are|\
     where they are|where it is|your ground|their ground|its ground|your position|\
     their position|its position|current position|the line|in reserve";
pub const IF: &str = "if|only if|whenever|in case";
/// Words that start a condition which fires once.
pub const WHEN: &str = "when|once|as soon as|after";
/// Words that start a condition, or a time.
pub const BEFORE_CONDITION: &str = "if|only if|whenever|in case|unless|when|once|as soon as|after|on turn|in turn|from turn|at turn|on arrival";

/// Whose range it is, before the word "range".
pub const WEAPONS: Phrases<Kind> = &[
    ("rifle|musket|musketry|small arms|infantry", Kind::Infantry),
    ("gun|cannon|artillery", Kind::Artillery),
];

pub const PACES: Phrases<Pace> = &[
    (
        "at the double|at quick march|at the quick march|at a quick march|quickly|fast|\
         at a run|at the run",
        Pace::QuickMarch,
    ),
    ("at column march|by column march", Pace::ColumnMarch),
    ("at the march|at a march", Pace::March),
    ("at the walk|at a walk", Pace::Walk),
    ("at the trot|at a trot|at a canter", Pace::Trot),
    ("at the gallop|at a gallop", Pace::Gallop),
];

pub const FORMATIONS: Phrases<Formation> = &[
    (
        "line|single line|firing line|line of battle|battle line",
        Formation::Line,
    ),
    ("double line|2 ranks|2 lines", Formation::DoubleLine),
    (
        "column|march column|column of march|column of route",
        Formation::Column,
    ),
    (
        "skirmish|skirmish order|skirmish line|skirmishers|open order|extended order",
        Formation::Skirmish,
    ),
    ("foragers|forage order", Formation::Foragers),
];

/// In degrees, clockwise from north.
pub const COMPASS: Phrases<i64> = &[
    ("north|n|northward|northern", 0),
    ("north east|northeast|ne", 45),
    ("east|e|eastward|eastern", 90),
    ("south east|southeast|se", 135),
    ("south|s|southward|southern", 180),
    ("south west|southwest|sw", 225),
    ("west|w|westward|western", 270),
    ("north west|northwest|nw", 315),
];

/// In degrees, clockwise from the way that the unit faces.
pub const RELATIVE: Phrases<i64> = &[
    (
        "forward|ahead|straight ahead|straight on|straight forward|onward|to the front",
        0,
    ),
    ("right|to the right", 90),
    ("back|backward|to the rear|straight back", 180),
    ("left|to the left", 270),
];

/// Sides of a place, clockwise from the way that it (or else the player's army) faces.
pub const SIDES: Phrases<i64> = &[
    ("in front of|ahead of", 0),
    ("right of|to the right of|on the right of", 90),
    ("behind|in rear of|to the rear of", 180),
    ("left of|to the left of|on the left of", 270),
];

pub const KINDS: Phrases<Kind> = &[
    ("infantry|inf|foot|battalions", Kind::Infantry),
    ("cavalry|cav|horse|horsemen", Kind::Cavalry),
    ("artillery|arty|guns|batteries|cannon", Kind::Artillery),
    ("leaders|generals", Kind::Leader),
];

pub const TERRAINS: Phrases<Terrain> = &[
    ("hill|ridge|height|high ground", Terrain::Hill),
    ("wood|forest|trees|copse", Terrain::Wood),
    ("village|town|hamlet", Terrain::Village),
    ("stream|brook", Terrain::Stream),
    ("river", Terrain::River),
    ("road", Terrain::Road),
    ("wall", Terrain::Wall),
    ("hedge", Terrain::Hedge),
    ("trench", Terrain::Trench),
    ("ford", Terrain::Ford),
    ("bridge", Terrain::Bridge),
];

pub const SIGNALS: Phrases<Signal> = &[
    (
        "ready|i am ready|im ready|we are ready|all ready|no change|no new orders|orders stand",
        Signal::Ready,
    ),
    (
        "wait|please wait|not ready|wait for the deadline",
        Signal::Wait,
    ),
    (
        "withdraw the army|withdraw my army|withdraw our army|the army withdraws|quit the field",
        Signal::Withdraw,
    ),
];

pub const OTHERWISE: &str = "otherwise|else|or else|but|if not|in which case";
