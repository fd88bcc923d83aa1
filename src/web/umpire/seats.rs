//! The forms that deal with a player: their orders, their mail, and who they are.

use serde::Deserialize;

use crate::email::{self, Config, Schedule};
use crate::error::{Error, Result};
use crate::game::{COMPUTER, Game, Hand, numbered};
use crate::id::CommanderId;
use crate::text::listed;
use crate::tick::standing;
use crate::web::action::{Action, Outcome, Sent};
use crate::web::forms::Typed;

/// The commander who was chosen, and their name.
fn chosen(game: &Game, commander: &Typed) -> Result<(CommanderId, String)> {
    let seat = game.state().commander(commander.required("a commander")?)?;
    Ok((seat.id, seat.name.clone()))
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EnterOrders {
    commander: Typed,
    text: Typed,
    reason: Typed,
}

impl Action for EnterOrders {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        sent.change(|game| {
            let ((commander, name), lines) = (chosen(game, &self.commander)?, numbered(self.text.text()));
            let reading = game.record().check(commander, &lines)?;
            if let Some(fault) = reading.sheet.faults.first() {
                return Err(fault.in_file(""));
            }
            if reading.is_blank() {
                return Err(Error::new("there were no orders to enter", "Write some, or \"ready\"."));
            }
            let reason = self.reason.required("a reason, which the players are told")?;
            let reading = game.submit(commander, &lines, Hand::Umpire { reason }, sent.now)?;
            let mut words = vec![format!(
                "Entered for {name}: {}.",
                standing(&game.state(), game.state().open_round()?, commander)
            )];
            for unit in reading.read_back()?.units {
                words.push(format!("{}: {}.", unit.id, unit.order));
                words.extend(unit.cautions().cloned());
            }
            words.extend(reading.remarks);
            Ok(Outcome::Done(words.join("\n")))
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Narrate {
    /// A commander, or "all".
    commander: Typed,
    text: Typed,
}

impl Action for Narrate {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        let reader = self.commander.required("someone to tell")?;
        let readers = if reader == "all" { Vec::new() } else { vec![reader.to_owned()] };
        sent.change(|game| {
            let ruling = game.narrate(&readers, self.text.required("something to tell them")?, sent.now)?;
            let told = listed(ruling.told.iter().map(|&id| game.state().table.name_of(id)), "and");
            Ok(Outcome::Done(format!("Told {told}: “{}”", ruling.reason)))
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Successor {
    Person,
    Computer,
    Mail,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Replace {
    commander: Typed,
    by: Option<Successor>,
    address: Typed,
    reason: Typed,
}

impl Replace {
    /// What `Game::seat` is to be given, and the same in words.
    fn successor(&self, config: &Config) -> Result<(String, String)> {
        let refused = |cause: &str, remedy: &str| Err(Error::new(cause, format!("Nothing was done. {remedy}")));
        match (self.by, self.address.given()) {
            (None, _) => refused("this needs to know who takes the seat", "Choose one of the three."),
            (Some(Successor::Person), None) => Ok(("person".to_owned(), "someone with a new link".to_owned())),
            (Some(Successor::Computer), None) => Ok((COMPUTER.to_owned(), "the computer".to_owned())),
            (Some(Successor::Mail), _) if !config.can_send() => {
                refused("there is no mail account to write to them from", "Set up mail on the desk first.")
            }
            (Some(Successor::Mail), _) => {
                let address = email::address(self.address.required("their email address")?)?.to_string();
                Ok((address.clone(), address))
            }
            (Some(_), Some(_)) => refused("only someone who plays by mail has an address", "Clear it, or choose mail."),
        }
    }
}

impl Action for Replace {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        let config = Config::read(&sent.umpire.site.home)?;
        sent.change(|game| {
            let (commander, name) = chosen(game, &self.commander)?;
            let ((address, who), pace) = (self.successor(&config)?, Schedule::parse(None, &config)?);
            if !sent.is_sure() {
                let mut question = format!("Give the seat of {name} to {who}? Its link and reply keys stop working.");
                if self.by == Some(Successor::Mail) && game.state().clock.schedule.is_none() {
                    question += &format!(" This becomes a game by mail for good, and its turns fall due {pace}.");
                }
                return Ok(Outcome::Question(question));
            }
            game.seat(commander, &address, pace, self.reason.given(), sent.now)?;
            let next = match self.by {
                Some(Successor::Person) => " The link is under “Links and QR codes”.",
                Some(Successor::Mail) => " They are being sent the briefing and the latest report.",
                _ => "",
            };
            Ok(Outcome::Done(format!("{name} is now played by {who}.{next}")))
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Resend {
    commander: Typed,
}

impl Action for Resend {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        sent.change(|game| {
            let (commander, name) = chosen(game, &self.commander)?;
            game.resend(commander, sent.now)?;
            Ok(Outcome::Done(format!("The latest report is being sent to {name} again.")))
        })
    }
}
