//! The forms that deal with a player: their orders, their mail, and who they are.

use serde::Deserialize;

use super::wording::{ANNOUNCED_REASON, commander_names};
use crate::email::{self, Config, Schedule};
use crate::error::{Error, Result};
use crate::game::{COMPUTER, EnteredBy, Game, Reading, numbered};
use crate::id::CommanderId;
use crate::tick::standing;
use crate::web::action::{ActionOutcome, PostedForm, UmpireAction};
use crate::web::fields::TextField;

/// The commander who was chosen, and their name.
fn chosen_commander(game: &Game, field: &TextField) -> Result<(CommanderId, String)> {
    let commander = game.state().commander(field.required("a commander")?)?;
    Ok((commander.id, commander.name.clone()))
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EnterOrders {
    commander: TextField,
    text: TextField,
    reason: TextField,
}

impl UmpireAction for EnterOrders {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        posted.change_game(|game| {
            let (commander, name) = chosen_commander(game, &self.commander)?;
            let lines = numbered(self.text.text());
            let reading = game.record().check(commander, &lines)?;
            if let Some(fault) = reading.sheet.faults.first() {
                return Err(fault.on_line());
            }
            if reading.is_blank() {
                return Err(Error::new(
                    "there were no orders to enter",
                    "Write some, or \"ready\".",
                ));
            }
            let reason = self.reason.required(ANNOUNCED_REASON)?;
            let reading =
                game.submit(commander, &lines, EnteredBy::Umpire { reason }, posted.now)?;
            let status = standing(game.state(), game.state().open_round()?, commander);
            let mut message = vec![format!("Entered for {name}: {status}.")];
            message.extend(read_back_lines(reading)?);
            Ok(ActionOutcome::Done(message.join("\n")))
        })
    }
}

fn read_back_lines(reading: Reading) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for unit in reading.read_back()?.units {
        lines.push(format!("{}: {}.", unit.id, unit.order));
        lines.extend(unit.cautions().cloned());
    }
    lines.extend(reading.remarks);
    Ok(lines)
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Narrate {
    /// A commander, or "all".
    commander: TextField,
    text: TextField,
}

impl UmpireAction for Narrate {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let reader = self.commander.required("someone to tell")?;
        let readers = if reader == "all" {
            Vec::new()
        } else {
            vec![reader.to_owned()]
        };
        posted.change_game(|game| {
            let text = self.text.required("something to tell them")?;
            let ruling = game.narrate(&readers, text, posted.now)?;
            let told = commander_names(game.state(), &ruling.told);
            Ok(ActionOutcome::Done(format!(
                "Told {told}: “{}”",
                ruling.reason
            )))
        })
    }
}

/// Who is to take a seat.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SuccessorKind {
    /// Someone in the room.
    Person,
    Computer,
    Mail,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ReplacePlayer {
    commander: TextField,
    #[serde(rename = "by")]
    kind: Option<SuccessorKind>,
    address: TextField,
    reason: TextField,
}

struct Successor {
    kind: SuccessorKind,
    /// What `Game::seat` is to be given.
    player: String,
    /// The same in words.
    description: String,
}

impl ReplacePlayer {
    fn successor(&self, config: &Config) -> Result<Successor> {
        let Some(kind) = self.kind else {
            return Err(nothing_done(
                "this needs to know who takes the seat",
                "Choose one of the three.",
            ));
        };
        if kind != SuccessorKind::Mail && self.address.non_blank().is_some() {
            return Err(nothing_done(
                "only someone who plays by mail has an address",
                "Clear it, or choose mail.",
            ));
        }
        let successor = |player: &str, description: &str| Successor {
            kind,
            player: player.to_owned(),
            description: description.to_owned(),
        };
        match kind {
            SuccessorKind::Person => Ok(successor("person", "someone with a new link")),
            SuccessorKind::Computer => Ok(successor(COMPUTER, "the computer")),
            SuccessorKind::Mail => {
                let address = self.mail_address(config)?;
                Ok(successor(&address, &address))
            }
        }
    }

    fn mail_address(&self, config: &Config) -> Result<String> {
        if !config.can_send() {
            return Err(nothing_done(
                "there is no mail account to write to them from",
                "Set up mail on the desk first.",
            ));
        }
        let address = email::address(self.address.required("their email address")?)?;
        Ok(address.to_string())
    }
}

fn nothing_done(cause: &str, remedy: &str) -> Error {
    Error::new(cause, format!("Nothing was done. {remedy}"))
}

impl UmpireAction for ReplacePlayer {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let config = Config::read(&posted.umpire.site.home)?;
        posted.change_game(|game| {
            let (commander, name) = chosen_commander(game, &self.commander)?;
            let Successor {
                kind,
                player,
                description,
            } = self.successor(&config)?;
            let schedule = Schedule::parse(None, &config)?;
            if !posted.is_confirmed() {
                let mut question = format!(
                    "Give the seat of {name} to {description}? Its link and reply keys stop \
                     working."
                );
                if kind == SuccessorKind::Mail && game.state().clock.schedule.is_none() {
                    question += &format!(
                        " This becomes a game by mail for good, and its turns fall due {schedule}."
                    );
                }
                return Ok(ActionOutcome::Question(question));
            }
            game.seat(
                commander,
                &player,
                schedule,
                self.reason.non_blank(),
                posted.now,
            )?;
            let next = match kind {
                SuccessorKind::Person => " The link is under “Links and QR codes”.",
                SuccessorKind::Mail => " They are being sent the briefing and the latest report.",
                SuccessorKind::Computer => "",
            };
            Ok(ActionOutcome::Done(format!(
                "{name} is now played by {description}.{next}"
            )))
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Resend {
    commander: TextField,
}

impl UmpireAction for Resend {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        posted.change_game(|game| {
            let (commander, name) = chosen_commander(game, &self.commander)?;
            game.resend(commander, posted.now)?;
            Ok(ActionOutcome::Done(format!(
                "The latest report is being sent to {name} again."
            )))
        })
    }
}
