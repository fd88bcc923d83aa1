//! The order form: reads it back, adds the deputy's draft to it, or stores it.

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use jiff::Timestamp;
use serde::Deserialize;

use super::answer::Answer;
use super::page;
use super::requests::{Sorted, sort};
use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::game::{self, Game, Hand, Record};
use crate::id::{CommanderId, UnitId, Word};
use crate::orders::{Line, MAX_MEGABYTES};
use crate::report::rendered;
use crate::tick;
use crate::web::access::Player;
use crate::web::forms::{Form, Typed};
use crate::web::responses::{Reply, blocking};

const SOME_NOT_READ: &str = "Any good lines are stored, but you are NOT in. Mend the rest, and send again.";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Orders {
    orders: Typed,
    act: Button,
    /// The round that they were written for.
    round: u32,
    /// Tells this sending from another of the same words.
    ticket: String,
    /// How many times orders had been sent from this seat before.
    after: Option<usize>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Button {
    #[default]
    Check,
    Suggest,
    Send,
    Ready,
}

impl Orders {
    /// The same each time that the form is sent, so that the log can tell whether it has come before.
    fn id(&self, seat: CommanderId) -> Digest {
        Digest::of(format!("page {seat} {} {:?} {:?} {}", self.round, self.act, self.ticket, self.orders.text()))
    }
}

type Posted = Form<Orders, MAX_MEGABYTES>;

/// The read-back alone, as the player types.
pub async fn check(player: Player, form: Posted) -> Reply<Html<String>> {
    blocking(move || Ok(Html(rendered(&read_back(&player, form.value.orders.text()))?))).await
}

/// Says whether a form whose answer was lost did arrive. If so, it answers as if the form had been sent again.
pub async fn trace(player: Player, form: Posted) -> Reply {
    if player.game.whole.state.mail.received.contains(&form.value.id(player.seat)) {
        take(player, form).await
    } else {
        Ok(StatusCode::NO_CONTENT.into_response())
    }
}

/// Whatever was not stored comes back in the box.
pub async fn take(player: Player, Form { value: form, .. }: Posted) -> Reply {
    blocking(move || {
        let text = form.orders.text();
        let show =
            |draft: &str, answer| Ok(page::make(&player.game, player.seat, None, draft, answer)?.into_response());
        let answer = match sort(text) {
            Ok(sorted) if form.act == Button::Suggest || sorted.wants_suggestion => match suggested(&player, &sorted) {
                Ok(draft) => return show(&draft, read_back(&player, &draft)),
                Err(error) => Err(error),
            },
            Ok(sorted) if form.act == Button::Check || sorted.is_only_check || sorted.is_only_question() => {
                return show(text, read_back(&player, text));
            }
            sorted => sorted.and_then(|sorted| send(&player, &form, sorted)),
        };
        let answer = answer.unwrap_or_else(Answer::refused);
        let status = if answer.refusal.is_some() { StatusCode::CONFLICT } else { StatusCode::OK };
        let left = if answer.refusal.is_some() || answer.has_faults { text } else { "" };
        let game = player.site.shelf.open(&player.site.home, &player.game.whole.dir.name)?;
        Ok((status, page::make(&game, player.seat, None, left, answer)?).into_response())
    })
    .await
}

fn read_back(player: &Player, text: &str) -> Answer {
    let read = |sorted: Sorted| {
        let mut answer = Answer::to(&player.game.public().check(player.seat, &sorted.lines)?)?;
        answer.remarks.extend(sorted.remarks);
        if sorted.wants_suggestion {
            answer.remarks.push("Press “Suggest” to put the deputy's draft in the box.".to_owned());
        }
        if sorted.is_only_check {
            answer.remarks.push("With the line \"check\" in the box, nothing is stored.".to_owned());
        }
        Ok(answer)
    };
    sort(text).and_then(read).unwrap_or_else(Answer::refused)
}

/// The player's lines, and then the deputy's for every other unit.
fn suggested(player: &Player, sorted: &Sorted) -> Result<String> {
    let record = player.game.public();
    let own = record.check(player.seat, &sorted.lines)?;
    let is_free = |line: &&str| {
        let Some(word) = line.split([':', ' ']).next().and_then(Word::new) else { return true };
        let unit = UnitId::from(word);
        !own.sheet.orders.contains_key(&unit) && !own.sheet.unmended.contains(&unit)
    };
    let typed: Vec<&str> = sorted.lines.iter().map(|(_, line)| *line).collect();
    let draft = game::draft(&own.view)?;
    let added: Vec<&str> = draft.lines().filter(is_free).collect();
    Ok(format!("{}\n{}", typed.join("\n").trim_end(), added.join("\n")).trim().to_owned())
}

fn send(player: &Player, form: &Orders, sorted: Sorted) -> Result<Answer> {
    let Player { site, seat, .. } = player;
    let (mut game, now) = (Game::open(&site.home, &player.game.whole.dir.name)?, Timestamp::now());
    // A form can be slow to arrive, and its link may have died meanwhile.
    if game.state().player(*seat).tenure != player.game.whole.state.player(*seat).tenure {
        return Err(Error::new("this seat has changed hands", "Ask the umpire."));
    }
    // It goes first, so that a "wait" or "withdraw the army" in the text overrules it. The gap keeps the first line from joining it.
    let ready = (form.act == Button::Ready).then_some((0, "ready"));
    let lines: Vec<_> =
        ready.into_iter().chain(sorted.lines.iter().map(|&(number, line)| (number + 1, line))).collect();
    let id = form.id(*seat);
    if game.state().mail.received.contains(&id) {
        return answer_again(game.record(), *seat, form, &lines);
    }
    game.record().admit(*seat, form.round)?;
    // A form that was given up for lost may still arrive, after the one that replaced it.
    if form.after.is_some_and(|after| after != game.state().submissions_by(*seat)) {
        let remedy = "Nothing was stored. Read these back, and send them again if you still mean to.";
        return Err(Error::new("other orders have been sent for you since these were written", remedy));
    }
    let reading = game.submit(*seat, &lines, Hand::Page(id), now)?;
    if reading.is_blank() {
        let remedy = "Write some, or press “Send, ready” if your standing orders will do.";
        return Err(Error::new("there were no orders to send", remedy));
    }
    let receipt = game.state().receipt;
    if let Err(error) = game.play_on(now) {
        site.postman.note(error);
    }
    let is_played = !is_open(game.record(), form.round);
    let record = game.release();
    if record.state.clock.schedule.is_some() {
        if let Err(error) = tick::pass_to_umpire(&site.home, &record, id, now) {
            site.postman.note(error);
        }
        site.postman.call();
    }
    let mut answer = if is_played { Answer::default() } else { Answer::to(&reading)? };
    answer.remarks = [reading.remarks.clone(), sorted.remarks].concat();
    let words = match reading.sheet.faults.len() {
        0 if reading.sheet.is_blank() => return Ok(answer),
        0 if is_played => "Your orders were stored, and the round has been played.",
        0 => "Your orders are stored.",
        _ => SOME_NOT_READ,
    };
    Ok(answer.stored_as(format!("{words} Receipt {receipt:.16}.")))
}

fn is_open(record: &Record, round: u32) -> bool {
    record.state.round.as_ref().is_some_and(|open| open.opening.round == round)
}

/// The answer to a form that has been taken before.
fn answer_again(record: &Record, seat: CommanderId, form: &Orders, lines: &[Line]) -> Result<Answer> {
    if is_open(record, form.round) {
        let answer = Answer::to(&record.check(seat, lines)?)?;
        let words = if answer.has_faults { SOME_NOT_READ } else { "This did arrive, and was stored once." };
        return Ok(answer.stored_as(words.to_owned()));
    }
    let mut answer = Answer::default();
    answer.has_faults = record.submission_in(form.id(seat)).is_some_and(|sent| sent.unread.is_some());
    let is_played = record.state.played().any(|(_, played)| played.round.takes_key_of(form.round));
    let words = match (answer.has_faults, is_played) {
        (true, _) => "Your orders did arrive, but some lines could NOT be read. That round has since closed.",
        (false, true) => "Your orders did arrive, and that round has been played with them.",
        (false, false) => "Your orders did arrive, but the umpire has since closed that round or taken it back.",
    };
    Ok(answer.stored_as(words.to_owned()))
}
