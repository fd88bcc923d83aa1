//! Held mail, as the desk and each game's page show it, and the forms that accept or dismiss it.

use jiff::Timestamp;
use serde::Deserialize;

use crate::error::{Result, without_commands};
use crate::id::CommanderId;
use crate::tick::{Glance, Held, Office, glance_at, held_mail, standing};
use crate::web::action::{Action, Outcome, Sent};
use crate::web::forms::Typed;
use crate::web::site::Site;

/// The most that are shown at once.
const MAX_SHOWN: usize = 30;

pub struct Shown {
    pub held: Held,
    pub reason: String,
    pub glance: Glance,
    /// The commanders that it could be taken for: each as `game/commander`, and in words.
    pub choices: Vec<(String, String)>,
    /// The one that it seems to be from.
    pub likeliest: String,
}

pub struct Tray {
    pub shown: Vec<Shown>,
    pub all: usize,
}

impl Tray {
    /// The mail of one game, or all of it.
    pub fn new(site: &Site, game: Option<&str>) -> Result<Self> {
        let mut held = held_mail(&site.home)?;
        held.retain(|held| game.is_none() || held.game.as_deref() == game);
        let all = held.len();
        let shown = held.into_iter().take(MAX_SHOWN).map(|held| shown(site, held));
        Ok(Self { shown: shown.collect::<Result<_>>()?, all })
    }

    pub fn has_mail_from(&self, commander: CommanderId) -> bool {
        self.shown.iter().any(|mail| mail.glance.writer == Some(commander))
    }
}

fn shown(site: &Site, held: Held) -> Result<Shown> {
    let game = held.game.as_ref().and_then(|name| site.shelf.open(&site.home, name).ok());
    let glance = glance_at(&site.home, &held, game.as_ref().map(|game| &game.whole));
    let names = match &game {
        Some(game) => vec![game.whole.dir.name.clone()],
        None => site.home.games()?,
    };
    let mut choices = Vec::new();
    for name in &names {
        let spine = site.shelf.spine(&site.home, name).ok().filter(|spine| !spine.is_over);
        for (seat, commander) in spine.into_iter().flat_map(|spine| spine.persons) {
            choices.push((format!("{name}/{seat}"), format!("{commander}, in {name}")));
        }
    }
    let likeliest = glance.writer.map(|seat| format!("{}/{seat}", names[0])).unwrap_or_default();
    let reason = without_commands(&format!("{}.", held.reason));
    Ok(Shown { held, reason, glance, choices, likeliest })
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Accept {
    id: Typed,
    /// As `game/commander`.
    seat: Typed,
    reason: Typed,
}

impl Action for Accept {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        let seat = self.seat.required("the commander whose mail it is")?;
        let (game, commander) = seat.split_once('/').unwrap_or((seat, ""));
        let (site, id) = (&sent.umpire.site, self.id.required("a mail")?);
        let mail = held_mail(&site.home)?.into_iter().find(|held| held.id == id).map(|held| shown(site, held));
        if let Some(mail) = mail.transpose()?.filter(|mail| mail.likeliest != seat && !sent.is_sure()) {
            let choice = mail.choices.iter().find(|(value, _)| value == seat).map_or(seat, |(_, words)| words);
            return Ok(Outcome::Question(format!(
                "This mail from {} has neither the key nor the address of {choice}, who will be sent its orders. Is it theirs?",
                mail.held.from
            )));
        }
        let office = Office::for_held_mail(&site.home, &Timestamp::now)?;
        let name = office.accept(id, Some(game.to_owned()), Some(commander.to_owned()), self.reason.given())?;
        let state = &site.shelf.open(&site.home, game)?.whole.state;
        let writer = state.commander(commander)?.id;
        let standing = state.round.as_ref().map_or("the game is over", |round| standing(state, round, writer));
        Ok(Outcome::Done(format!(
            "The mail was read as coming from {name}, who is being sent its read-back. Now: {standing}."
        )))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Dismiss {
    id: Typed,
}

impl Action for Dismiss {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        let id = self.id.required("a mail")?;
        if !sent.is_sure() {
            return Ok(Outcome::Question("Dismiss this mail for good? Any orders in it will not be read.".to_owned()));
        }
        Office::for_held_mail(&sent.umpire.site.home, &Timestamp::now)?.dismiss(id)?;
        Ok(Outcome::Done("The mail is dismissed. Nothing in it was acted on.".to_owned()))
    }
}
