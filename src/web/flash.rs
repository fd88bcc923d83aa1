//! Flash messages: what a form did, kept for the page that it redirects to. That page asks for its
//! message with `?done=ID`.

use std::collections::VecDeque;
use std::sync::Mutex;

use serde::Deserialize;

use super::mutex::locked;
use crate::dice::Digest;

const MAX_MESSAGES: usize = 50;

struct FlashMessage {
    id: String,
    text: String,
}

/// The latest first.
#[derive(Default)]
pub struct FlashMessages(Mutex<VecDeque<FlashMessage>>);

#[derive(Deserialize)]
pub struct FlashQuery {
    done: Option<String>,
}

impl FlashMessages {
    /// Returns the message's id.
    pub fn add(&self, text: String) -> String {
        let id = format!("{:.8}", Digest::random());
        let mut messages = locked(&self.0);
        messages.push_front(FlashMessage {
            id: id.clone(),
            text,
        });
        messages.truncate(MAX_MESSAGES);
        id
    }

    pub fn find(&self, query: &FlashQuery) -> Option<String> {
        let id = query.done.as_deref()?;
        let messages = locked(&self.0);
        let message = messages.iter().find(|message| message.id == id)?;
        Some(message.text.clone())
    }
}
