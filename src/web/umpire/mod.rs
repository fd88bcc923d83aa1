//! The umpire's page for one game. Its forms are in the files beside this one.

pub mod clock;
pub mod printouts;
pub mod rulings;
pub mod seats;
pub mod sheets;
pub mod turns;

use askama::Template;
use jiff::Timestamp;
use serde::Deserialize;

use super::access::Umpire;
use super::action::{Action, Outcome, Sent};
use super::desk::held::Tray;
use super::desk::{After, troubles};
use super::forms::{Kept, Query};
use super::keys;
use super::notebook::Notebook;
use super::responses::{Page, Reply, blocking};
use crate::email::moment;
use crate::error::{Error, Result};
use crate::game::{Chapter, Record};
use crate::history::State;
use crate::report::Report;
use crate::report::map::{self, Layers};
use crate::rules;
use crate::scenario::{Commander, Formation, Kind};
use crate::tick::{progress, runs_at, standing};
use crate::view::View;

struct Seat<'a> {
    commander: &'a Commander,
    address: Option<String>,
    standing: String,
}

struct Message<'a> {
    from: &'a str,
    time: Timestamp,
    when: String,
    text: String,
}

#[derive(Template)]
#[template(path = "web/umpire.html")]
struct Layout<'a> {
    name: &'a str,
    state: &'a State,
    view: View,
    report: Report,
    layers: Layers,
    progress: String,
    seats: Vec<Seat<'a>>,
    /// What the players have written to the umpire.
    read: Vec<Message<'a>>,
    unread: Vec<Message<'a>>,
    tray: Tray,
    chapters: Vec<Chapter>,
    room_key: String,
    kinds: Vec<Kind>,
    formations: Vec<Formation>,
    troubles: Vec<(String, Error)>,
    /// Why the game is stopped, if its log has gone back.
    stoppage: Option<Error>,
    is_from_backup: bool,
    is_put_away: bool,
    kept: Kept,
}

pub async fn show(umpire: Umpire, Query(after): Query<After>) -> Reply<Page> {
    blocking(move || Ok(page(&umpire, after.kept(&umpire.site))?)).await
}

/// How the round stands, and when it will run or why it will not.
fn progress_of(state: &State) -> String {
    let outlook = match (&state.clock.pause, runs_at(state)) {
        (Some(reason), _) if state.round.is_some() => format!(" Paused: {reason}"),
        (_, Some(time)) if time <= Timestamp::now() => " It runs as soon as the mail has been fetched.".to_owned(),
        (_, Some(time)) => format!(" It runs soon after {}.", moment(time, state.zone_of(None))),
        (_, None) => String::new(),
    };
    progress(state) + &outlook
}

fn seats<'a>(state: &'a State, tray: &Tray) -> Vec<Seat<'a>> {
    let seat = |commander: &'a Commander| {
        let standing = match &state.round {
            None => String::new(),
            Some(round) => match (standing(state, round, commander.id), tray.has_mail_from(commander.id)) {
                (_, true) if round.missing().contains(&commander.id) => "not in: their mail is held".to_owned(),
                (standing, true) => format!("{standing}; a mail is held"),
                (standing, false) => standing.to_owned(),
            },
        };
        Seat { commander, address: state.player(commander.id).address, standing }
    };
    state.scenario().commanders.iter().map(seat).collect()
}

fn messages(record: &Record) -> Vec<Message<'_>> {
    let state = &record.state;
    let messages = record.messages_to_umpire().into_iter().map(|message| Message {
        from: state.table.name_of(message.from),
        time: message.time,
        when: moment(message.time, state.zone_of(None)),
        text: message.text,
    });
    messages.collect()
}

pub fn page(umpire: &Umpire, kept: Kept) -> Result<Page> {
    let (site, game) = (&umpire.site, umpire.open()?);
    let (state, notebook) = (&game.whole.state, Notebook::of(&game.whole.dir));
    let (view, tray) = (state.view(None), Tray::new(site, umpire.game.as_deref())?);
    let advice = rules::advise(&view)?;
    let (read, unread) = messages(&game.whole).into_iter().partition(|message| notebook.has_read(message.time));
    let (mut kinds, mut formations) = (Vec::new(), Vec::new());
    for (kind, unit_type) in rules::load(&view.settings, &view.field)?.unit_types() {
        kinds.push(kind);
        for formation in unit_type.formations {
            if !formations.contains(formation) {
                formations.push(*formation);
            }
        }
    }
    Page::of(&Layout {
        name: umpire.game_name(),
        state,
        report: Report::new(&view, &advice),
        layers: Layers::of(&view, &advice)?,
        view,
        progress: progress_of(state),
        seats: seats(state, &tray),
        read,
        unread,
        tray,
        chapters: game.whole.chapters(),
        room_key: keys::of_room(&game),
        kinds,
        formations,
        troubles: troubles(site),
        stoppage: game.whole.check_not_gone_back().err(),
        is_from_backup: game.whole.is_from_backup(),
        is_put_away: notebook.is_put_away,
        kept,
    })
}

#[derive(Deserialize)]
pub struct MarkRead {
    /// The time of the latest that the page showed, so that one which has just come stays unread.
    until: Timestamp,
}

impl Action for MarkRead {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        Notebook::change(&sent.umpire.open()?.whole.dir, |notebook| {
            notebook.read_until = Some(self.until);
            Ok(Outcome::Done("The messages are marked as read.".to_owned()))
        })
    }
}

#[derive(Deserialize)]
pub struct PutAway {}

impl Action for PutAway {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        let record = &sent.umpire.open()?.whole;
        if !record.state.table.is_over() {
            return Err(Error::new("this game is not over", "End it first, and then put it away."));
        }
        Notebook::change(&record.dir, |notebook| {
            notebook.is_put_away = true;
            notebook.read_until = Some(sent.now);
            Ok(())
        })?;
        let words = format!("{} is put away. Nothing is deleted, and it is still in backups.", record.dir.name);
        Ok(Outcome::GoTo(format!("../?done={}", sent.umpire.site.keep_news(words))))
    }
}

#[derive(Deserialize)]
pub struct BringBack {}

impl Action for BringBack {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        Notebook::change(&sent.umpire.open()?.whole.dir, |notebook| {
            notebook.is_put_away = false;
            Ok(Outcome::Done("The game is back among the others on the desk.".to_owned()))
        })
    }
}
