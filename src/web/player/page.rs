//! Lays out a player's page: the map, the order box and the report.

use askama::Template;

use super::answer::Answer;
use crate::error::Result;
use crate::game::Chapter;
use crate::id::CommanderId;
use crate::orders::{Allegiance, Signal};
use crate::report::Report;
use crate::report::map::{self, Layers};
use crate::rules;
use crate::view::{CallForOrders, View};
use crate::web::cache::Open;
use crate::web::responses::Page;

#[derive(Template)]
#[template(path = "web/player.html")]
struct Layout<'a> {
    view: &'a View,
    report: Report,
    layers: Layers,
    chapters: Vec<Chapter>,
    is_latest: bool,
    is_held: bool,
    is_over: bool,
    /// Whether any of their units can be ordered now.
    has_units: bool,
    /// Whether a round runs as soon as everyone is ready.
    is_prompt: bool,
    /// How many times they have sent orders.
    submissions: usize,
    draft: &'a str,
    answer: Answer,
}

impl Layout<'_> {
    /// The call that orders can be sent for.
    fn call(&self) -> Option<&CallForOrders> {
        self.view.call.as_ref().filter(|call| !call.is_locked)
    }

    /// Its number, or 0.
    fn round(&self) -> u32 {
        self.call().map_or(0, |call| call.round)
    }

    fn count_in(&self) -> usize {
        self.view.call.iter().flat_map(|call| &call.roll).filter(|(_, is_in)| *is_in).count()
    }

    /// How the last battle of a campaign ended, and its last report, until the fighting in this one begins.
    fn last_battle(&self) -> Option<(String, &Chapter)> {
        let fought = self.view.campaign.as_ref()?.fought.len();
        let is_fresh = fought > 0 && self.view.track.turn_shown() == 0 && self.view.outcome.is_none();
        let chapter = self.chapters.iter().rfind(|chapter| is_fresh && chapter.battle == fought)?;
        // The first line has the points, and then each battle has one.
        Some((format!("Battle {} {}", self.report.standings.get(fought)?, self.report.standings.first()?), chapter))
    }

    /// What to do on the map: with no unit chosen, and then with one.
    fn hints(&self) -> [&'static str; 2] {
        match self.call() {
            None => ["Tap a unit to see its reach.", ""],
            Some(_) if !self.has_units && self.view.track.is_midway() => {
                ["You have nothing to counter-move this turn.", ""]
            }
            Some(_) if !self.has_units => ["You have nothing to order in this round.", ""],
            Some(_) if self.view.track.is_deploying() => {
                ["Tap a unit, then its place in the shaded zone.", "tap its place in the shaded zone."]
            }
            Some(_) if self.view.track.is_midway() => {
                ["Tap a unit that is ringed, to counter-move it.", "tap a place or an enemy."]
            }
            Some(_) => ["Tap one of your units, then a place or an enemy.", "tap a place or an enemy."],
        }
    }

    /// How the player stands in this round.
    fn standing(&self) -> &'static str {
        let Some(call) = self.call() else { return "" };
        let others = call.roll.iter().filter(|(_, is_in)| !is_in).count();
        let others = others.saturating_sub(usize::from(!call.is_in));
        match call.signal {
            Some(Signal::Withdraw) => "Your army is to withdraw. Send orders to stay.",
            Some(Signal::Wait) => "You have asked for the turn to wait.",
            Some(Signal::Ready) if call.is_in => "You are ready. You can change your orders until the turn runs.",
            _ if !call.is_owed => "Nothing is needed from you. You can still send a message.",
            _ if call.was_ready => "You are no longer ready. Press “Send, ready” again.",
            _ if self.is_prompt && others == 0 && call.is_in => "You are in. “Send, ready” may play the turn at once.",
            _ if self.is_prompt && others == 0 => "You are not in yet. “Send, ready” may play the turn at once.",
            _ if call.is_in => "You are in. Press “Send, ready” when you have finished.",
            _ => "You are not in yet. With an empty box, standing orders carry on.",
        }
    }
}

pub fn make(game: &Open, seat: CommanderId, chapter: Option<Chapter>, draft: &str, answer: Answer) -> Result<Page> {
    let record = game.public();
    let earlier = chapter.map(|chapter| record.chapter_for(seat, chapter)).transpose()?;
    let mut view = record.watched_by(earlier.as_ref().unwrap_or(&record.state), seat);
    view.call.take_if(|_| chapter.is_some() || game.is_held());
    let advice = rules::advise(&view)?;
    let mut units = view.pieces().zip(&advice.units);
    let clock = &record.state.clock;
    Page::of(&Layout {
        has_units: units.any(|(piece, outlook)| outlook.takes_orders && view.allegiance_of(piece) == Allegiance::Mine),
        report: Report::on_screen(&view, &advice),
        layers: Layers::of(&view, &advice)?,
        chapters: record.chapters(),
        is_latest: chapter.is_none(),
        is_held: game.is_held(),
        is_over: record.state.table.is_over(),
        is_prompt: clock.room.is_prompt || clock.schedule.is_some(),
        submissions: record.state.submissions_by(seat),
        view: &view,
        draft,
        answer,
    })
}
