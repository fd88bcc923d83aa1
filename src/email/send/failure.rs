//! Why a mail was not sent. The caller decides from this whether to try it, or others, again.

use crate::error::Error;

/// What a failure is put down to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blame {
    /// Nothing can be sent for now.
    MailServer,
    /// The server broke off or was busy during this mail, and may do better with the next.
    Connection,
    Recipient,
    /// What is in this one mail.
    Content,
}

#[derive(Debug)]
pub struct SendFailure {
    pub blame: Blame,
    /// Whether it would be no use to try the same again.
    pub is_final: bool,
    pub error: Error,
}

impl SendFailure {
    /// A failure after which the mail is worth trying again.
    pub fn for_now(blame: Blame, error: Error) -> Self {
        Self {
            blame,
            is_final: false,
            error,
        }
    }

    pub(super) fn for_good(blame: Blame, error: Error) -> Self {
        Self {
            blame,
            is_final: true,
            error,
        }
    }
}
