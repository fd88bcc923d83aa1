//! Works out why an SMTP server rejected a mail, from its reply code (RFC 5321), its enhanced code
//! (RFC 3463) and, where servers differ, its words.

use super::failure::{Blame, SendFailure};
use crate::error::Error;

const SERVICE_CLOSING: u16 = 421;
/// Reply codes below this are temporary.
const FIRST_PERMANENT_CODE: u16 = 500;
const STORAGE_EXCEEDED: u16 = 552;
const AUTHENTICATION_CODES: [u16; 3] = [530, 535, 538];

// Enhanced codes, without the 4 or 5 that says whether they are temporary.
const MAILBOX_FULL: &str = ".2.2";
const MESSAGE_TOO_LARGE: &str = ".3.4";
const CONGESTION: &str = ".4.5";

const MAILBOX_FULL_PHRASES: &[&str] = &["mailbox full", "mailbox is full", "over quota"];
const LIMIT_PHRASES: &[&str] = &[
    "daily",
    "per day",
    "per hour",
    "sending limit",
    "sending quota",
    "rate limit",
    "too many m",
];
const ACCOUNT_PHRASES: &[&str] = &["relay", "authenticat", "sender address"];

/// The most characters of a server's reply that go into an error.
const MAX_REPLY: usize = 300;

/// The step of SMTP at which a server said no.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SmtpStep {
    Sender,
    Recipient,
    Data,
}

pub struct SmtpRejection<'a> {
    pub step: SmtpStep,
    pub code: u16,
    /// What follows the code.
    pub text: &'a str,
}

impl SmtpRejection<'_> {
    /// What this means for a mail that is addressed to `to`.
    pub fn failure(&self, to: &str) -> SendFailure {
        let reply = format!("{} {:.MAX_REPLY$}", self.code, self.text);
        if self.is_mailbox_full() {
            mailbox_full(to, &reply)
        } else if self.is_over_limit() {
            over_limit(self.step, &reply)
        } else if self.code == SERVICE_CLOSING {
            server_busy(self.step, &reply)
        } else if self.is_about_account() {
            account_refused(self.step, &reply)
        } else if self.code < FIRST_PERMANENT_CODE {
            deferred(self.step, to, &reply)
        } else if self.step == SmtpStep::Recipient {
            recipient_refused(to, &reply)
        } else {
            content_refused(to, &reply)
        }
    }

    fn is_mailbox_full(&self) -> bool {
        if self.step == SmtpStep::Sender {
            return false;
        }
        self.has_enhanced_code(MAILBOX_FULL)
            || self.mentions(MAILBOX_FULL_PHRASES)
            || (self.code == STORAGE_EXCEEDED && self.step == SmtpStep::Recipient)
    }

    fn is_over_limit(&self) -> bool {
        self.has_enhanced_code(CONGESTION) || self.mentions(LIMIT_PHRASES)
    }

    fn is_about_account(&self) -> bool {
        match self.step {
            SmtpStep::Sender => !self.has_enhanced_code(MESSAGE_TOO_LARGE),
            SmtpStep::Recipient => {
                AUTHENTICATION_CODES.contains(&self.code) || self.mentions(ACCOUNT_PHRASES)
            }
            SmtpStep::Data => false,
        }
    }

    fn has_enhanced_code(&self, code: &str) -> bool {
        let first_word = self.text.split_whitespace().next();
        first_word.and_then(|word| word.strip_prefix(['4', '5'])) == Some(code)
    }

    fn mentions(&self, phrases: &[&str]) -> bool {
        // A server may repeat an address, a host or a link, which could have any word in it.
        let is_plain = |word: &&str| !word.trim_end_matches('.').contains(['.', '@', '/']);
        let words: Vec<&str> = self.text.split_whitespace().filter(is_plain).collect();
        let prose = words.join(" ").to_lowercase();
        phrases.iter().any(|phrase| prose.contains(phrase))
    }
}

/// Past the first step, what seems to be the server's trouble may be with only this mail or
/// recipient.
fn blame_for_server_trouble(step: SmtpStep) -> Blame {
    if step == SmtpStep::Sender {
        Blame::MailServer
    } else {
        Blame::Connection
    }
}

fn mailbox_full(to: &str, reply: &str) -> SendFailure {
    let error = Error::new(
        format!("mail to {to} cannot be delivered yet: {reply}"),
        "It is kept, and tried again for five days. Tell them that their mailbox is full.",
    );
    SendFailure::for_now(Blame::Recipient, error)
}

fn over_limit(step: SmtpStep, reply: &str) -> SendFailure {
    let error = Error::new(
        format!("the mail server will take no more for now: {reply}"),
        "Nothing is lost: the mail is kept, and goes when the server's limit allows.",
    );
    SendFailure::for_now(blame_for_server_trouble(step), error)
}

fn server_busy(step: SmtpStep, reply: &str) -> SendFailure {
    let error = Error::new(
        format!("the mail server is busy or closing: {reply}"),
        "Nothing is lost: the next tick tries again.",
    );
    SendFailure::for_now(blame_for_server_trouble(step), error)
}

fn account_refused(step: SmtpStep, reply: &str) -> SendFailure {
    let blame = if step == SmtpStep::Sender {
        Blame::MailServer
    } else {
        Blame::Recipient
    };
    let error = Error::new(
        format!("the mail server will not send for this account: {reply}"),
        "Nothing is lost: the mail is kept. \
         If it goes on, test the account with `galloper setup --check`.",
    )
    .on_page("Nothing is lost: the mail is kept.");
    SendFailure::for_now(blame, error)
}

fn deferred(step: SmtpStep, to: &str, reply: &str) -> SendFailure {
    let blame = if step == SmtpStep::Recipient {
        Blame::Recipient
    } else {
        Blame::Content
    };
    let error = Error::new(
        format!("mail to {to} was put off: {reply}"),
        "It is kept, and tried again for five days.",
    );
    SendFailure::for_now(blame, error)
}

fn recipient_refused(to: &str, reply: &str) -> SendFailure {
    let error = Error::new(
        format!("mail to {to} was refused: {reply}"),
        "Check the address.",
    );
    SendFailure::for_good(Blame::Recipient, error)
}

fn content_refused(to: &str, reply: &str) -> SendFailure {
    let error = Error::new(
        format!("a mail to {to} was refused: {reply}"),
        "The server objects to something in that one mail, such as a link. Other mail still goes.",
    );
    SendFailure::for_good(Blame::Content, error)
}
