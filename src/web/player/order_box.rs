//! Sorts the text in the order box into orders and messages, and requests such as `help`.

use crate::error::{Error, Result};
use crate::orders::Line;
use crate::tick::MailCommand;

const HELP_LINES: [&str; 8] = [
    "Tap a unit and then a place or an enemy, or type one order to a line, as in \
     \"UNIT: advance 3; fire at UNIT\".",
    "Your briefing has the rules and the orders on one page. Besides orders, a line can say:",
    "\"to umpire: ...\" or \"to NAME: ...\" to send the rest of that line as a message.",
    "\"suggest\" for a draft of your orders.",
    "\"check\" to have the orders read back, but not stored.",
    "\"wake me on turn 6\" to be ready each turn until then. “Sleep” sends, and wakes you on contact.",
    "\"wait\" to ask for the turn not to run yet.",
    "\"withdraw the army\" to give this battle up.",
];

const WHERE_STATUS_IS: &str = "Who is in is at the top of this page, and every report is below.";

#[derive(Default)]
pub struct OrderBox<'a> {
    /// The orders and messages, numbered as in the box.
    pub lines: Vec<Line<'a>>,
    /// The answers to `help` and the like.
    pub remarks: Vec<String>,
    pub wants_suggestion: bool,
    pub wants_check_only: bool,
}

impl<'a> OrderBox<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let mut parsed = Self::default();
        for (number, line) in (1..).zip(text.lines()) {
            match MailCommand::parse(line) {
                None | Some(MailCommand::Message(_) | MailCommand::Withdraw) => {
                    parsed.lines.push((number, line));
                }
                Some(MailCommand::Help) => parsed.remarks = HELP_LINES.map(str::to_owned).into(),
                Some(MailCommand::Suggest) => parsed.wants_suggestion = true,
                Some(MailCommand::Check) => parsed.wants_check_only = true,
                Some(MailCommand::Status | MailCommand::Resend) => {
                    if parsed.remarks.is_empty() {
                        parsed.remarks.push(WHERE_STATUS_IS.to_owned());
                    }
                }
                Some(_) => return Err(only_by_mail(line)),
            }
        }
        Ok(parsed)
    }

    /// Whether it asks for help and has nothing to store. It must not then count as `ready`.
    pub fn is_only_question(&self) -> bool {
        !self.remarks.is_empty() && self.lines.iter().all(|(_, line)| line.trim().is_empty())
    }
}

fn only_by_mail(line: &str) -> Error {
    Error::new(
        format!("\"{:.40}\" cannot be done from this page", line.trim()),
        "To tell the umpire, start that line with \"to umpire:\". To give the battle up, write \
         \"withdraw the army\".",
    )
}
