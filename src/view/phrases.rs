//! Small pieces of wording that reports and rule sets share.

use crate::id::UnitId;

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

/// "4+", or "6".
pub fn score_needed(needs: u8) -> String {
    if needs == 6 {
        "6".to_owned()
    } else {
        format!("{needs}+")
    }
}

/// An enemy's id, where the fog may have left it out.
pub fn enemy_name(enemy: Option<UnitId>) -> String {
    match enemy {
        Some(enemy) => enemy.to_string(),
        None => "an unseen enemy".to_owned(),
    }
}

/// One whole number over another, to so many decimal places. The rules themselves use no floats.
pub fn quotient(over: i64, under: i64, places: usize) -> String {
    format!("{:.places$}", over as f64 / under as f64)
}
