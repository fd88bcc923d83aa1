//! Orders once they have been read. The log stores them in this form.

mod action;
mod condition;
mod mission;
mod order;
mod place;
mod progress;

pub use action::{Extent, Fire, Goal, Move, Pace};
pub use condition::{Alarm, Condition, Ending, Losses, Sign, Test, only_turn};
pub use mission::{
    Approach, Arrangement, Attack, Body, BodyShape, Limit, March, Mission, PostInBody, Task,
};
pub use order::{IfOrder, Order, Orders, Signal, Step, Until, current_until};
pub use place::{Direction, Group, Hand, Place, Target};
pub use progress::{Destination, OrderProgress};
