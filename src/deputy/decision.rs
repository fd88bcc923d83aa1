//! What one unit will do this turn, before it is put into words.

use crate::geometry::Point;
use crate::view::{Speed, Stance};

/// What a move must be worth, over standing still, to be made.
pub const INERTIA: i64 = 15;

#[derive(Clone, Copy)]
pub struct Decision {
    pub action: PlannedAction,
    /// Where the unit will be afterwards.
    pub to: Point,
    pub stance: Stance,
    /// The foe to fire at or charge.
    pub target: Option<usize>,
    /// The foe to face.
    pub danger: Option<usize>,
    pub motive: Motive,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlannedAction {
    Stand,
    Rally,
    Move(Speed),
    Charge,
    /// A leader goes to the friend of that number.
    Join(usize),
}

/// Why, for the comment that follows the order.
#[derive(Clone, Copy)]
pub enum Motive {
    /// To take or keep the objective of that number or, with none, to find the enemy.
    Assignment(Option<usize>),
    Fire,
    Shelter,
    /// A charge has these odds.
    Odds(i64),
    Morale,
}

/// The best option that has been found so far.
pub struct BestDecision {
    pub worth: i64,
    pub decision: Decision,
}
