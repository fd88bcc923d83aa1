//! Stores the orders from a player's page. A phone may send a form twice or late, so each is stored
//! once, and never over a newer one.

use jiff::Timestamp;
use serde::Deserialize;

use super::feedback::Feedback;
use super::order_box::OrderBox;
use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::game::{EnteredBy, Game, Record};
use crate::id::CommanderId;
use crate::orders::Line;
use crate::tick;
use crate::web::access::PlayerAccess;
use crate::web::fields::TextField;
use crate::web::site::Site;

const PARTLY_STORED: &str =
    "Any good lines are stored, but you are NOT in. Mend the rest, and send again.";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct OrderForm {
    pub orders: TextField,
    #[serde(rename = "act")]
    pub button: OrderButton,
    /// The words of an offered reading, if the button that was pressed is one.
    pub reading: Option<String>,
    /// The round that they were written for.
    round: u32,
    /// Tells this form from another with the same words.
    ticket: String,
    /// How many times orders had been sent from this seat when the form was written.
    #[serde(rename = "after")]
    earlier_submissions: Option<usize>,
}

/// The variants' names are hashed into `OrderForm::id`, which the log keeps.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OrderButton {
    #[default]
    Check,
    Suggest,
    Send,
    Ready,
    /// Ready, and asleep until contact.
    Sleep,
}

impl OrderForm {
    /// The same each time that the form is sent, so that the log can tell whether it has come
    /// before.
    pub fn id(&self, commander: CommanderId) -> Digest {
        let Self {
            round,
            button,
            ticket,
            ..
        } = self;
        let text = self.orders.text();
        Digest::of(format!(
            "page {commander} {round} {button:?} {ticket:?} {text}"
        ))
    }
}

/// Stores the orders, and plays the round if that makes it due.
pub fn submit(player: &PlayerAccess, form: &OrderForm, order_box: OrderBox) -> Result<Feedback> {
    let site = &player.site;
    let commander = player.commander;
    let mut game = Game::open(&site.home, player.game.name())?;
    let now = Timestamp::now();
    check_still_seated(player, &game)?;
    let lines = lines_to_store(form, &order_box);
    let id = form.id(commander);
    if game.state().mail.received.contains(&id) {
        return feedback_on_repeat(game.record(), commander, form, &lines);
    }
    game.record()
        .check_form_is_accepted(commander, form.round)?;
    check_not_superseded(form, &game, commander)?;

    let reading = game.submit(commander, &lines, EnteredBy::Page(id), now)?;
    if reading.is_blank() {
        let remedy = "Write some, or press “Send, ready” if your standing orders will do.";
        return Err(Error::new("there were no orders to send", remedy));
    }
    let receipt = game.state().receipt;
    if let Err(error) = game.play_ready_rounds(now) {
        site.tick_loop.record_error(error);
    }
    let is_played = !is_round_open(game.record(), form.round);
    start_mail(site, &game.release(), id, now);

    let mut feedback = if is_played {
        Feedback::default()
    } else {
        Feedback::of(&reading)?
    };
    feedback.remarks = [reading.remarks, order_box.remarks].concat();
    let confirmation = if !reading.sheet.faults.is_empty() {
        PARTLY_STORED
    } else if reading.sheet.is_blank() {
        // There were only messages.
        return Ok(feedback);
    } else if is_played {
        "Your orders were stored, and the round has been played."
    } else {
        "Your orders are stored."
    };
    Ok(feedback.with_confirmation(format!("{confirmation} Receipt {receipt:.16}.")))
}

/// A form can be slow to arrive, and its link may have been replaced meanwhile.
fn check_still_seated(player: &PlayerAccess, game: &Game) -> Result<()> {
    let tenure_of_link = player.game.record.state.player(player.commander).tenure;
    if game.state().player(player.commander).tenure != tenure_of_link {
        return Err(Error::new("this seat has changed hands", "Ask the umpire."));
    }
    Ok(())
}

/// A form that was given up for lost may still arrive, after the one that replaced it.
fn check_not_superseded(form: &OrderForm, game: &Game, commander: CommanderId) -> Result<()> {
    if let Some(earlier) = form.earlier_submissions
        && earlier != game.state().submissions_by(commander)
    {
        return Err(Error::new(
            "other orders have been sent for you since these were written",
            "Nothing was stored. Read these back, and send them again if you still mean to.",
        ));
    }
    Ok(())
}

/// The button's words go first, so that a "wait" or "withdraw the army" in the text overrules
/// it. A gap in the numbers keeps the first line of the text from joining it.
fn lines_to_store<'a>(form: &OrderForm, order_box: &OrderBox<'a>) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    if form.button == OrderButton::Ready {
        lines.push((0, "ready"));
    }
    if form.button == OrderButton::Sleep {
        lines.push((0, "wake me on contact"));
    }
    for &(number, line) in &order_box.lines {
        lines.push((number + 1, line));
    }
    lines
}

/// In a game by mail, passes on the form's messages to the umpire, and has whatever is due sent.
fn start_mail(site: &Site, record: &Record, form_id: Digest, now: Timestamp) {
    if record.state.clock.schedule.is_none() {
        return;
    }
    if let Err(error) = tick::pass_to_umpire(&site.home, record, form_id, now) {
        site.tick_loop.record_error(error);
    }
    site.tick_loop.wake();
}

fn is_round_open(record: &Record, round: u32) -> bool {
    record
        .state
        .round
        .as_ref()
        .is_some_and(|open| open.opening.round == round)
}

/// The feedback on a form that has been taken before.
fn feedback_on_repeat(
    record: &Record,
    commander: CommanderId,
    form: &OrderForm,
    lines: &[Line],
) -> Result<Feedback> {
    if is_round_open(record, form.round) {
        let feedback = Feedback::of(&record.check(commander, lines)?)?;
        let confirmation = if feedback.has_faults {
            PARTLY_STORED
        } else {
            "This did arrive, and was stored once."
        };
        return Ok(feedback.with_confirmation(confirmation.to_owned()));
    }
    let submission = record.submission_in(form.id(commander));
    let has_faults = submission.is_some_and(|submission| submission.unread.is_some());
    let is_played = record
        .state
        .played()
        .any(|(_, played)| played.round.takes_key_of(form.round));
    let confirmation = if has_faults {
        "Your orders did arrive, but some lines could NOT be read. That round has since closed."
    } else if is_played {
        "Your orders did arrive, and that round has been played with them."
    } else {
        "Your orders did arrive, but the umpire has since closed that round or taken it back."
    };
    let mut feedback = Feedback::default().with_confirmation(confirmation.to_owned());
    feedback.has_faults = has_faults;
    Ok(feedback)
}
