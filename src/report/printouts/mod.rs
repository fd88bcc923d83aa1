//! What an umpire prints for a game with real figures. The web pages lay these out.

mod move_sheet;
mod order_slip;

pub use move_sheet::MoveSheet;
pub use order_slip::OrderSlip;
