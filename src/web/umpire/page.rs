//! Lays out the umpire's page for one game, which shows everything and has all its forms.

use askama::Template;
use jiff::Timestamp;

use crate::email::format_time;
use crate::error::{Error, Result};
use crate::game::{Chapter, Record};
use crate::history::State;
use crate::id::CommanderId;
use crate::report::Report;
use crate::report::map::{self, Layers};
use crate::rules;
use crate::scenario::{Commander, Formation, Kind};
use crate::tick::{progress, runs_at, standing};
use crate::view::View;
use crate::web::access::UmpireAccess;
use crate::web::desk::held::HeldMailList;
use crate::web::desk_notes::DeskNotes;
use crate::web::extract::Query;
use crate::web::flash::FlashQuery;
use crate::web::keys;
use crate::web::last_form::LastForm;
use crate::web::responses::{HtmlPage, WebResult, blocking};
use crate::web::tick_errors::{self, DatedError};

#[derive(Template)]
#[template(path = "web/umpire.html")]
struct UmpirePage<'a> {
    name: &'a str,
    state: &'a State,
    view: View,
    report: Report,
    layers: Layers,
    progress: String,
    seats: Vec<SeatRow<'a>>,
    /// What the players have written to the umpire.
    read: Vec<MessageRow<'a>>,
    unread: Vec<MessageRow<'a>>,
    held_mail: HeldMailList,
    chapters: Vec<Chapter>,
    projector_key: String,
    unit_options: UnitOptions,
    tick_errors: Vec<DatedError>,
    /// Why the game is stopped, if its log has gone back.
    stoppage: Option<Error>,
    is_from_backup: bool,
    is_put_away: bool,
    last_form: LastForm,
}

pub async fn show(umpire: UmpireAccess, Query(query): Query<FlashQuery>) -> WebResult<HtmlPage> {
    let last_form = LastForm::with_flash(umpire.site.flash.find(&query));
    blocking(move || Ok(render(&umpire, last_form)?)).await
}

pub fn render(umpire: &UmpireAccess, last_form: LastForm) -> Result<HtmlPage> {
    let game = umpire.game()?;
    let record = &game.record;
    let state = &record.state;
    let notes = DeskNotes::read(&record.dir);
    let view = state.view(None);
    let held_mail = HeldMailList::new(&umpire.site, Some(umpire.game_name()))?;
    let advice = rules::advise(&view)?;
    let (read, unread) = message_rows(record)
        .into_iter()
        .partition(|message| notes.has_read(message.time));
    HtmlPage::render(&UmpirePage {
        name: umpire.game_name(),
        state,
        unit_options: UnitOptions::of(&view)?,
        report: Report::new(&view, &advice),
        layers: Layers::of(&view, &advice)?,
        view,
        progress: progress_and_outlook(state),
        seats: seat_rows(state, &held_mail),
        read,
        unread,
        held_mail,
        chapters: record.chapters(),
        projector_key: keys::projector_key(&game),
        tick_errors: tick_errors::list(&umpire.site),
        stoppage: record.check_not_gone_back().err(),
        is_from_backup: record.is_from_backup(),
        is_put_away: notes.is_put_away,
        last_form,
    })
}

/// How the round stands, and when it will run or why it will not. Unlike `tick::outlook` it does
/// not speak of ticks, which the server runs by itself.
fn progress_and_outlook(state: &State) -> String {
    let progress = progress(state);
    if state.round.is_some()
        && let Some(reason) = &state.clock.pause
    {
        return format!("{progress} Paused: {reason}");
    }
    let Some(time) = runs_at(state) else {
        return progress;
    };
    if time <= Timestamp::now() {
        format!("{progress} It runs as soon as the mail has been fetched.")
    } else {
        let time = format_time(time, state.zone_of(None));
        format!("{progress} It runs soon after {time}.")
    }
}

struct SeatRow<'a> {
    commander: &'a Commander,
    address: Option<String>,
    /// How they stand in the round, if one is open.
    status: Option<String>,
}

fn seat_rows<'a>(state: &'a State, held_mail: &HeldMailList) -> Vec<SeatRow<'a>> {
    let commanders = state.scenario().commanders.iter();
    commanders
        .map(|commander| SeatRow {
            commander,
            address: state.player(commander.id).address,
            status: seat_status(state, commander.id, held_mail),
        })
        .collect()
}

fn seat_status(state: &State, commander: CommanderId, held_mail: &HeldMailList) -> Option<String> {
    let round = state.round.as_ref()?;
    let status = standing(state, round, commander);
    if !held_mail.has_mail_from(commander) {
        Some(status.to_owned())
    } else if round.missing().contains(&commander) {
        Some("not in: their mail is held".to_owned())
    } else {
        Some(format!("{status}; a mail is held"))
    }
}

struct MessageRow<'a> {
    from: &'a str,
    time: Timestamp,
    /// The time in words.
    when: String,
    text: String,
}

fn message_rows(record: &Record) -> Vec<MessageRow<'_>> {
    let state = &record.state;
    let messages = record.messages_to_umpire().into_iter();
    messages
        .map(|message| MessageRow {
            from: state.table.name_of(message.from),
            time: message.time,
            when: format_time(message.time, state.zone_of(None)),
            text: message.text,
        })
        .collect()
}

/// What the rulings' lists offer, under this game's rules.
#[derive(Default)]
struct UnitOptions {
    kinds: Vec<Kind>,
    formations: Vec<Formation>,
}

impl UnitOptions {
    fn of(view: &View) -> Result<Self> {
        let mut options = Self::default();
        for (kind, unit_type) in rules::load(&view.settings, &view.field)?.unit_types() {
            options.kinds.push(kind);
            for formation in unit_type.formations {
                if !options.formations.contains(formation) {
                    options.formations.push(*formation);
                }
            }
        }
        Ok(options)
    }
}
