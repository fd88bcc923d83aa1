//! The lines in the order box that are not orders or messages, such as `help`.

use crate::error::{Error, Result};
use crate::orders::Line;
use crate::tick::Request;

const HELP: [&str; 7] = [
    "Tap a unit and then a place or an enemy, or type one order to a line, as in \"UNIT: advance 3; fire at UNIT\".",
    "Your briefing has the rules and the orders on one page. Besides orders, a line can say:",
    "\"to umpire: ...\" or \"to NAME: ...\" to send the rest of that line as a message.",
    "\"suggest\" for a draft of your orders.",
    "\"check\" to have the orders read back, but not stored.",
    "\"wait\" to ask for the turn not to run yet.",
    "\"withdraw the army\" to give this battle up.",
];

#[derive(Default)]
pub struct Sorted<'a> {
    /// The orders and messages, numbered as in the box.
    pub lines: Vec<Line<'a>>,
    pub remarks: Vec<String>,
    pub wants_suggestion: bool,
    pub is_only_check: bool,
}

impl Sorted<'_> {
    /// Whether it asks for help and has nothing to store. It must not then count as `ready`.
    pub fn is_only_question(&self) -> bool {
        !self.remarks.is_empty() && self.lines.iter().all(|(_, line)| line.trim().is_empty())
    }
}

pub fn sort(text: &str) -> Result<Sorted<'_>> {
    let mut sorted = Sorted::default();
    for (number, line) in (1..).zip(text.lines()) {
        match Request::parse(line) {
            None | Some(Request::Message(_) | Request::Withdraw) => sorted.lines.push((number, line)),
            Some(Request::Help) => sorted.remarks = HELP.map(str::to_owned).into(),
            Some(Request::Suggest) => sorted.wants_suggestion = true,
            Some(Request::Check) => sorted.is_only_check = true,
            Some(Request::Status | Request::Resend) if sorted.remarks.is_empty() => {
                sorted.remarks.push("Who is in is at the top of this page, and every report is below.".to_owned());
            }
            Some(Request::Status | Request::Resend) => {}
            Some(_) => {
                let cause = format!("\"{:.40}\" cannot be done from this page", line.trim());
                return Err(Error::new(
                    cause,
                    "To tell the umpire, start that line with \"to umpire:\". To give the battle up, write \"withdraw the army\".",
                ));
            }
        }
    }
    Ok(sorted)
}
