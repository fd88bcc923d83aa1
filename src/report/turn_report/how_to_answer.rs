//! The paragraph that tells a commander how to give their next orders.

use crate::view::{Advice, View};

/// How the reader's orders reach the game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AnswerRoute {
    /// From the web page that shows the report.
    Page,
    /// In a reply to the mail.
    Reply,
    /// By any means to the umpire, who enters them.
    ToUmpire,
}

/// `None` if the reader owes no orders.
pub fn how_to_answer(view: &View, advice: &Advice, route: AnswerRoute) -> Option<String> {
    let call = view.call.as_ref()?;
    if !call.is_owed {
        return None;
    }
    let mut sentences = Vec::new();
    if let Some(zone) = view.zone_to_deploy_in() {
        let extent = view.field.grid.extent(zone);
        sentences.push(format!(
            "First set your troops out, anywhere in the shaded zone from {extent}. A unit with no \
             order stays where the map shows it."
        ));
    } else if view.track.is_midway() {
        sentences.push("Only units that may counter-move can be ordered now.".to_owned());
    }
    let send = match route {
        AnswerRoute::Page => "Tap the map, or type",
        AnswerRoute::Reply => "Reply with",
        AnswerRoute::ToUmpire => "Send the umpire",
    };
    sentences.push(format!(
        "{send} your orders, one to a line, or just \"ready\" if the standing orders will do."
    ));
    if route == AnswerRoute::Reply {
        sentences.push("Write \"help\" for what else you can say.".to_owned());
    }
    if !advice.examples.is_empty() {
        sentences.push("For example:".to_owned());
    }
    Some(sentences.join(" "))
}
