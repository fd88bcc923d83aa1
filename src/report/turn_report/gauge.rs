//! The bar under each side's score, which shows how near its army is to breaking.

use crate::text::{count, plural};
use crate::view::ArmyLosses;

pub struct ArmyGauge {
    pub words: String,
    /// How much of the way to breaking it has gone, if that is known.
    pub percent: Option<u32>,
}

impl ArmyGauge {
    pub(super) fn new(losses: ArmyLosses) -> Self {
        Self {
            words: describe(losses),
            percent: percent_to_breaking(losses),
        }
    }
}

fn describe(losses: ArmyLosses) -> String {
    let ArmyLosses {
        lost,
        all,
        limit,
        percent,
        noun,
        is_known,
    } = losses;
    if !is_known {
        let seen = count(lost, noun);
        return format!(
            "Seen to have lost {seen}. It breaks at {percent}% of a strength that you do not know."
        );
    }
    if all == 0 {
        return "No troops are left. The army is broken.".to_owned();
    }
    let tally = format!("Lost {lost} of {}.", count(all, noun));
    if losses.is_broken() {
        format!("{tally} The army is broken.")
    } else if lost == 0 {
        format!("No {} lost of {all}. It breaks at {limit}.", plural(noun))
    } else {
        format!("{tally} It breaks at {limit}: {} more.", limit - lost)
    }
}

fn percent_to_breaking(losses: ArmyLosses) -> Option<u32> {
    if !losses.is_known {
        None
    } else if losses.all == 0 || losses.is_broken() {
        Some(100)
    } else {
        Some(losses.lost * 100 / losses.limit)
    }
}
