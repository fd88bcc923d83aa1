//! What a rule set's `Wording` hands to a report: sentences, headlines, odds and tallies of dice.

use crate::dice::Roll;
use crate::id::RuleNumber;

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
        Self {
            sentence,
            workings: Vec::new(),
            rules: Vec::new(),
            scale: Vec::new(),
        }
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
        Self {
            heading: Self::HITS,
            dice: roll.dice.len(),
            faces: one_for_each_success(|face| face >= needs),
            got: roll.successes(needs).into(),
        }
    }

    /// One ordinary die, of which so many faces pass.
    pub fn morale_test(passing_faces: i64, passed: bool) -> Self {
        Self {
            heading: Self::MORALE,
            dice: 1,
            faces: one_for_each_success(|face| i64::from(face) <= passing_faces),
            got: if passed { 1 } else { 0 },
        }
    }
}

/// What each face of an ordinary die is worth, where a success counts for one.
fn one_for_each_success(succeeds: impl Fn(u8) -> bool) -> Vec<i32> {
    (1..=6)
        .map(|face| if succeeds(face) { 1 } else { 0 })
        .collect()
}
