//! Why a mail did not go, and so what is to be done about it.

use crate::error::Error;

/// What a failure is put down to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blame {
    /// Nothing can be sent for now.
    Server,
    /// It broke off or was busy in the middle of this mail, and may do better with the next.
    Connection,
    Recipient,
    /// What is in this one mail.
    Content,
}

#[derive(Debug)]
pub struct Failure {
    pub blame: Blame,
    /// Whether it would be no use to try the same again.
    pub is_final: bool,
    pub error: Error,
}

impl Failure {
    pub fn for_now(blame: Blame, error: Error) -> Self {
        Self { blame, is_final: false, error }
    }
}

/// The step of SMTP at which a server said no.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Sender,
    Recipient,
    Data,
}

/// Reads a refusal by its reply code (RFC 5321), its enhanced code (RFC 3463) and, where servers differ, its words.
pub(super) fn refusal(step: Step, code: u16, words: &str, to: &str) -> Failure {
    // A server may repeat an address, a host or a link, which could have any word in it.
    let plain = words.split_whitespace().filter(|word| !word.trim_end_matches('.').contains(['.', '@', '/']));
    let plain = plain.collect::<Vec<_>>().join(" ").to_lowercase();
    let says = |signs: &[&str]| signs.iter().any(|sign| plain.contains(sign));
    // "5.1.1" without its class.
    let detail = words.split_whitespace().next().and_then(|code| code.strip_prefix(['4', '5'])).unwrap_or_default();
    let said = format!("{code} {words:.300}");
    let failure =
        |blame, is_final, cause: String, remedy: &str| Failure { blame, is_final, error: Error::new(cause, remedy) };

    let is_mailbox_full = step != Step::Sender
        && (detail == ".2.2"
            || says(&["mailbox full", "mailbox is full", "over quota"])
            || (code == 552 && step == Step::Recipient));
    let is_over_limit = detail == ".4.5"
        || says(&["daily", "per day", "per hour", "sending limit", "sending quota", "rate limit", "too many m"]);
    let is_about_account = [530, 535, 538].contains(&code) || says(&["relay", "authenticat", "sender address"]);
    let is_too_large = detail == ".3.4";

    // Past its first step, what seems to be the server's trouble may be with only this mail or recipient.
    let servers = if step == Step::Sender { Blame::Server } else { Blame::Connection };

    if is_mailbox_full {
        let remedy = "It is kept, and tried again for five days. Tell them that their mailbox is full.";
        failure(Blame::Recipient, false, format!("mail to {to} cannot be delivered yet: {said}"), remedy)
    } else if is_over_limit {
        let remedy = "Nothing is lost: the mail is kept, and goes when the server's limit allows.";
        failure(servers, false, format!("the mail server will take no more for now: {said}"), remedy)
    } else if code == 421 {
        failure(
            servers,
            false,
            format!("the mail server is busy or closing: {said}"),
            "Nothing is lost: the next tick tries again.",
        )
    } else if (step == Step::Sender && !is_too_large) || (step == Step::Recipient && is_about_account) {
        let remedy =
            "Nothing is lost: the mail is kept. If it goes on, test the account with `galloper setup --check`.";
        let blame = if step == Step::Sender { Blame::Server } else { Blame::Recipient };
        failure(blame, false, format!("the mail server will not send for this account: {said}"), remedy)
    } else if code < 500 {
        let blame = if step == Step::Recipient { Blame::Recipient } else { Blame::Content };
        failure(blame, false, format!("mail to {to} was put off: {said}"), "It is kept, and tried again for five days.")
    } else if step == Step::Recipient {
        failure(Blame::Recipient, true, format!("mail to {to} was refused: {said}"), "Check the address.")
    } else {
        let remedy = "The server objects to something in that one mail, such as a link. Other mail still goes.";
        failure(Blame::Content, true, format!("a mail to {to} was refused: {said}"), remedy)
    }
}
