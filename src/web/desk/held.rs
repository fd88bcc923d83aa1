//! Held mail, as the desk and each game's page show it, and the forms that accept or dismiss it.

use jiff::Timestamp;
use serde::Deserialize;

use crate::error::Result;
use crate::id::CommanderId;
use crate::tick::{Held, HeldMailPreview, TickRunner, held_mail, preview_held_mail, standing};
use crate::web::action::{ActionOutcome, PostedForm, UmpireAction};
use crate::web::fields::TextField;
use crate::web::last_form::LastForm;
use crate::web::site::Site;

/// The most that are shown at once.
const MAX_SHOWN: usize = 30;

pub struct HeldMailList {
    pub shown: Vec<HeldMailItem>,
    pub total: usize,
}

impl HeldMailList {
    /// The mail of one game, or all of it.
    pub fn new(site: &Site, game: Option<&str>) -> Result<Self> {
        let mut mails = held_mail(&site.home)?;
        if game.is_some() {
            mails.retain(|held| held.game.as_deref() == game);
        }
        let total = mails.len();
        let mut shown = Vec::new();
        for held in mails.into_iter().take(MAX_SHOWN) {
            shown.push(HeldMailItem::new(site, held)?);
        }
        Ok(Self { shown, total })
    }

    pub fn has_mail_from(&self, commander: CommanderId) -> bool {
        self.shown
            .iter()
            .any(|mail| mail.glance.writer == Some(commander))
    }
}

/// A commander whom a held mail could be from.
pub struct SenderOption {
    /// As `game/commander`.
    pub seat: String,
    pub label: String,
}

pub struct HeldMailItem {
    pub held: Held,
    pub reason: String,
    pub glance: HeldMailPreview,
    pub senders: Vec<SenderOption>,
    /// The seat that it seems to be from, as `game/commander`.
    likeliest_seat: Option<String>,
}

impl HeldMailItem {
    fn new(site: &Site, held: Held) -> Result<Self> {
        let game = held.game.as_ref().and_then(|name| site.game(name).ok());
        let glance = preview_held_mail(&site.home, &held, game.as_ref().map(|game| &game.record));
        let game_names = match &game {
            Some(game) => vec![game.name().to_owned()],
            None => site.home.games()?,
        };
        let senders = possible_senders(site, &game_names);
        let likeliest_seat = glance
            .writer
            .map(|writer| format!("{}/{writer}", game_names[0]));
        let reason = without_commands(&format!("{}.", held.reason));
        Ok(Self {
            held,
            reason,
            glance,
            senders,
            likeliest_seat,
        })
    }

    fn seems_to_be_from(&self, seat: &str) -> bool {
        self.likeliest_seat.as_deref() == Some(seat)
    }

    /// Whether the list of senders starts on this seat. Each mail's form is named by its id.
    pub fn is_selected(&self, seat: &str, last_form: &LastForm) -> bool {
        if last_form.is(&self.held.id) {
            last_form.fields.text("seat") == seat
        } else {
            self.seems_to_be_from(seat)
        }
    }

    fn question_about_sender(&self, seat: &str) -> String {
        let sender = self.senders.iter().find(|sender| sender.seat == seat);
        let label = sender.map_or(seat, |sender| &sender.label);
        format!(
            "This mail from {} has neither the key nor the address of {label}, who will be sent \
             its orders. Is it theirs?",
            self.held.from
        )
    }
}

/// Each person who plays in one of these games, unless it is over.
fn possible_senders(site: &Site, game_names: &[String]) -> Vec<SenderOption> {
    let mut senders = Vec::new();
    for game in game_names {
        let Ok(summary) = site.game_summary(game) else {
            continue;
        };
        if summary.is_over {
            continue;
        }
        for (commander, name) in summary.humans {
            senders.push(SenderOption {
                seat: format!("{game}/{commander}"),
                label: format!("{name}, in {game}"),
            });
        }
    }
    senders
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AcceptMail {
    id: TextField,
    /// As `game/commander`.
    seat: TextField,
    reason: TextField,
}

impl UmpireAction for AcceptMail {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let site = &posted.umpire.site;
        let seat = self.seat.required("the commander whose mail it is")?;
        let id = self.id.required("a mail")?;
        if let Some(held) = held_mail(&site.home)?
            .into_iter()
            .find(|held| held.id == id)
        {
            let mail = HeldMailItem::new(site, held)?;
            if !mail.seems_to_be_from(seat) && !posted.is_confirmed() {
                return Ok(ActionOutcome::Question(mail.question_about_sender(seat)));
            }
        }

        let (game, commander) = seat.split_once('/').unwrap_or((seat, ""));
        let tick = TickRunner::for_held_mail(&site.home, &Timestamp::now)?;
        let name = tick.accept(
            id,
            Some(game.to_owned()),
            Some(commander.to_owned()),
            self.reason.non_blank(),
        )?;

        let state = &site.game(game)?.record.state;
        let writer = state.commander(commander)?.id;
        let status = match &state.round {
            Some(round) => standing(state, round, writer),
            None => "the game is over",
        };
        Ok(ActionOutcome::Done(format!(
            "The mail was read as coming from {name}, who is being sent its read-back. \
             Now: {status}."
        )))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DismissMail {
    id: TextField,
}

impl UmpireAction for DismissMail {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let id = self.id.required("a mail")?;
        if !posted.is_confirmed() {
            let question = "Dismiss this mail for good? Any orders in it will not be read.";
            return Ok(ActionOutcome::Question(question.to_owned()));
        }
        TickRunner::for_held_mail(&posted.umpire.site.home, &Timestamp::now)?.dismiss(id)?;
        let message = "The mail is dismissed. Nothing in it was acted on.";
        Ok(ActionOutcome::Done(message.to_owned()))
    }
}

/// The journal keeps the reason for holding a mail as it was worded for the terminal. A page leaves
/// out each sentence of it that names a command.
fn without_commands(text: &str) -> String {
    let is_plain = |sentence: &&str| !sentence.contains("`galloper") && !sentence.contains(" --");
    text.split_inclusive(". ")
        .filter(is_plain)
        .collect::<String>()
        .trim_end()
        .to_owned()
}
