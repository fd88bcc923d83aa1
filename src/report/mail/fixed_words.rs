//! The words of mail that are the same in every game.

// The audit recognises mail that has been sent by these three, so they must not change.
/// How the subject of a read-back of stored orders ends.
pub const ORDERS_RECEIVED: &str = "orders received";
/// How it ends if a line had a fault.
pub const SOME_NOT_READ: &str = "a line was NOT read";
/// Part of the answer to a resignation.
pub const RESIGNED: &str = "You have resigned.";

/// The answer to "help", a paragraph each.
pub const HELP: [&str; 12] = [
    "Reply to any mail of the open turn, and type above or below the quoted text. Besides orders, \
     a line can say:",
    "\"ready\": my orders will do, so run the turn as soon as everyone agrees.",
    "\"wake me on contact\", \"wake me on turn 6\" or \"wake me when the ford is taken\": I am ready \
     each turn until then, and want one report for them all.",
    "\"wait\": do not run the turn before the deadline.",
    "\"check\": read this mail's orders back, but do not store them.",
    "\"status\" for who is in, or \"resend\" for the latest report again.",
    "\"away until 5 March\" to put deadlines off, and \"back\" on an early return.",
    "\"time zone Europe/Paris\" to be told deadlines in your own time.",
    "\"to umpire: ...\" or \"to NAME: ...\" to send the rest of that line as a message.",
    "\"suggest\" for a draft of your orders, or \"deputy\" to have the computer play until you \
     write again.",
    "\"withdraw the army\" to give this battle of a campaign up, and save the troops. You are \
     asked to confirm it.",
    "\"resign\" to give the game up. You are asked to confirm that too.",
];
