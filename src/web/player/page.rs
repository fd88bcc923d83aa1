//! Lays out a player's page: the map, the order box and the report.

use askama::Template;

use super::feedback::Feedback;
use crate::error::Result;
use crate::game::Chapter;
use crate::id::CommanderId;
use crate::orders::{Allegiance, Signal};
use crate::report::Report;
use crate::report::map::{self, Layers};
use crate::rules;
use crate::view::{CallForOrders, View};
use crate::web::cached_game::CachedGame;
use crate::web::responses::HtmlPage;

/// Shows the latest report, or else the earlier one of `chapter`. `draft` goes in the order box.
pub fn render(
    game: &CachedGame,
    commander: CommanderId,
    chapter: Option<Chapter>,
    draft: &str,
    feedback: Feedback,
) -> Result<HtmlPage> {
    let record = game.public();
    let mut view = match chapter {
        Some(chapter) => record.page_view(&record.chapter_for(commander, chapter)?, commander),
        None => record.page_view(&record.state, commander),
    };
    if chapter.is_some() || game.awaits_approval() {
        view.call = None;
    }
    let advice = rules::advise(&view)?;
    let has_units_to_order = view
        .pieces()
        .zip(&advice.units)
        .any(|(piece, unit_advice)| {
            unit_advice.takes_orders && view.allegiance_of(piece) == Allegiance::Mine
        });
    let clock = &record.state.clock;
    HtmlPage::render(&PlayerPage {
        view: &view,
        report: Report::on_screen(&view, &advice),
        layers: Layers::of(&view, &advice)?,
        chapters: record.chapters(),
        is_latest: chapter.is_none(),
        awaits_approval: game.awaits_approval(),
        is_over: record.state.table.is_over(),
        has_units_to_order,
        runs_when_ready: clock.room.is_prompt || clock.schedule.is_some(),
        submissions: record.state.submissions_by(commander),
        draft,
        feedback,
    })
}

#[derive(Template)]
#[template(path = "web/player.html")]
struct PlayerPage<'a> {
    view: &'a View,
    report: Report,
    layers: Layers,
    chapters: Vec<Chapter>,
    is_latest: bool,
    awaits_approval: bool,
    is_over: bool,
    has_units_to_order: bool,
    /// Whether a round runs as soon as everyone is ready.
    runs_when_ready: bool,
    /// How many times they have sent orders.
    submissions: usize,
    draft: &'a str,
    feedback: Feedback,
}

impl PlayerPage<'_> {
    /// The call that orders can be sent for.
    fn call(&self) -> Option<&CallForOrders> {
        self.view.call.as_ref().filter(|call| !call.is_locked)
    }

    /// The number of its round, for the page's scripts. They take 0 to mean that none is open.
    fn round_for_scripts(&self) -> u32 {
        self.call().map_or(0, |call| call.round)
    }

    /// How many commanders have sent their orders.
    fn count_in(&self) -> usize {
        let Some(call) = &self.view.call else {
            return 0;
        };
        call.roll.iter().filter(|(_, is_in)| *is_in).count()
    }

    /// How the last battle of a campaign ended, and its last report, until the fighting in this one
    /// begins.
    fn last_battle(&self) -> Option<(String, &Chapter)> {
        let fought = self.view.campaign.as_ref()?.fought.len();
        if fought == 0 || self.view.track.turn_shown() > 0 || self.view.outcome.is_some() {
            return None;
        }
        let chapter = self
            .chapters
            .iter()
            .rfind(|chapter| chapter.battle == fought)?;
        // The first line has the points, and then each battle has one.
        let points = self.report.standings.first()?;
        let result = self.report.standings.get(fought)?;
        Some((format!("Battle {result} {points}"), chapter))
    }

    /// What to do on the map while no unit is chosen.
    fn map_hint(&self) -> &'static str {
        if self.call().is_none() {
            return "Tap a unit to see its reach.";
        }
        let track = &self.view.track;
        if !self.has_units_to_order {
            if track.is_midway() {
                return "You have nothing to counter-move this turn.";
            }
            return "You have nothing to order in this round.";
        }
        if track.is_deploying() {
            "Tap a unit, then its place in the shaded zone."
        } else if track.is_midway() {
            "Tap a unit that is ringed, to counter-move it."
        } else {
            "Tap one of your units, then a place or an enemy."
        }
    }

    /// What to do on the map once a unit is chosen.
    fn chosen_unit_hint(&self) -> Option<&'static str> {
        if self.call().is_none() || !self.has_units_to_order {
            None
        } else if self.view.track.is_deploying() {
            Some("tap its place in the shaded zone.")
        } else {
            Some("tap a place or an enemy.")
        }
    }

    /// How the player stands in this round.
    fn status(&self, call: &CallForOrders) -> &'static str {
        match call.signal {
            Some(Signal::Ready) if call.is_asleep => {
                return "You are asleep, and so ready each turn. Send orders to wake.";
            }
            Some(Signal::Withdraw) => return "Your army is to withdraw. Send orders to stay.",
            Some(Signal::Wait) => return "You have asked for the turn to wait.",
            Some(Signal::Ready) if call.is_in => {
                return "You are ready. You can change your orders until the turn runs.";
            }
            Some(Signal::Ready) | None => {}
        }
        if !call.is_owed {
            return "Nothing is needed from you. You can still send a message.";
        }
        if call.was_ready {
            return "You are no longer ready. Press “Send, ready” again.";
        }
        let may_run_at_once = self.runs_when_ready && are_all_others_in(call);
        if may_run_at_once && call.is_in {
            "You are in. “Send, ready” may play the turn at once."
        } else if may_run_at_once {
            "You are not in yet. “Send, ready” may play the turn at once."
        } else if call.is_in {
            "You are in. Press “Send, ready” when you have finished."
        } else {
            "You are not in yet. With an empty box, standing orders carry on."
        }
    }
}

fn are_all_others_in(call: &CallForOrders) -> bool {
    let missing = call.roll.iter().filter(|(_, is_in)| !is_in).count();
    // The roll has this player on it too.
    if call.is_in {
        missing == 0
    } else {
        missing <= 1
    }
}
