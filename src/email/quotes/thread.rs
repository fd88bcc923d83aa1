//! What the caller must say about the mail that went before a reply.

/// A mail that this player sent before.
pub struct EarlierMail {
    pub text: String,
    pub is_of_this_round: bool,
    /// Whether the reply says that it answers this one.
    pub is_answered: bool,
}

/// What is known of the mail that went before. Nothing is asked for until it is needed.
pub trait Thread {
    /// The forms in which we sent the mail with that label; or with `None`, the latest few mails.
    fn ours(&self, label: Option<u32>) -> Vec<String>;
    /// The player's own earlier mails.
    fn theirs(&self) -> Vec<EarlierMail>;
    /// Whether the reply's headers name one of the player's own mails.
    fn answers_their_own(&self) -> bool;
    /// The name that the player's client gives them.
    fn writer(&self) -> Option<&str>;
    fn is_order(&self, line: &str) -> bool;
}
