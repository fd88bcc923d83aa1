//! Answers the order form: reads it back, adds the deputy's draft to it, or has it stored.

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};

use super::feedback::Feedback;
use super::order_box::OrderBox;
use super::page;
use super::submit::{OrderButton, OrderForm, submit};
use crate::error::Result;
use crate::game;
use crate::id::{UnitId, Word};
use crate::orders::{MAX_MEGABYTES, Sheet, with_offer_written_out};
use crate::report::rendered;
use crate::web::access::PlayerAccess;
use crate::web::extract::Form;
use crate::web::responses::{WebResult, blocking};

type PostedOrders = Form<OrderForm, MAX_MEGABYTES>;

/// The read-back alone, as the player types.
pub async fn check(player: PlayerAccess, form: PostedOrders) -> WebResult<Html<String>> {
    blocking(move || {
        let feedback = read_back(&player, form.value.orders.text());
        Ok(Html(rendered(&feedback)?))
    })
    .await
}

/// Says whether a form whose response was lost did arrive. If so, it responds as if the form had
/// been sent again.
pub async fn confirm_arrival(player: PlayerAccess, form: PostedOrders) -> WebResult {
    let id = form.value.id(player.commander);
    if player.game.record.state.mail.received.contains(&id) {
        take(player, form).await
    } else {
        Ok(StatusCode::NO_CONTENT.into_response())
    }
}

pub async fn take(player: PlayerAccess, form: PostedOrders) -> WebResult {
    blocking(move || respond(&player, &form.value)).await
}

fn respond(player: &PlayerAccess, form: &OrderForm) -> WebResult {
    let text = form.orders.text();
    let order_box = match OrderBox::parse(text) {
        Ok(order_box) => order_box,
        Err(error) => return show_result(player, text, Feedback::refused(error)),
    };
    if let Some(words) = &form.reading {
        return match with_reading(player, &order_box, text, words) {
            Ok(draft) => show_draft(player, &draft),
            Err(error) => show_result(player, text, Feedback::refused(error)),
        };
    }
    if form.button == OrderButton::Suggest || order_box.wants_suggestion {
        return match with_suggestions(player, &order_box) {
            Ok(draft) => show_draft(player, &draft),
            Err(error) => show_result(player, text, Feedback::refused(error)),
        };
    }
    if form.button == OrderButton::Check
        || order_box.wants_check_only
        || order_box.is_only_question()
    {
        return show_draft(player, text);
    }
    let feedback = submit(player, form, order_box).unwrap_or_else(Feedback::refused);
    show_result(player, text, feedback)
}

/// The page with `draft` in the box and read back, but not stored.
fn show_draft(player: &PlayerAccess, draft: &str) -> WebResult {
    let feedback = read_back(player, draft);
    let page = page::render(&player.game, player.commander, None, draft, feedback)?;
    Ok(page.into_response())
}

/// The page after `text` was stored or refused. Unless all of it was stored, it comes back in the
/// box.
fn show_result(player: &PlayerAccess, text: &str, feedback: Feedback) -> WebResult {
    let is_refused = feedback.refusal.is_some();
    let status = if is_refused {
        StatusCode::CONFLICT
    } else {
        StatusCode::OK
    };
    let draft = if is_refused || feedback.has_faults {
        text
    } else {
        ""
    };
    // The game may have changed since the request began.
    let game = player.site.game(player.game.name())?;
    let page = page::render(&game, player.commander, None, draft, feedback)?;
    Ok((status, page).into_response())
}

fn read_back(player: &PlayerAccess, text: &str) -> Feedback {
    try_read_back(player, text).unwrap_or_else(Feedback::refused)
}

fn try_read_back(player: &PlayerAccess, text: &str) -> Result<Feedback> {
    let order_box = OrderBox::parse(text)?;
    let reading = player
        .game
        .public()
        .check(player.commander, &order_box.lines)?;
    let mut feedback = Feedback::of(&reading)?;
    feedback.remarks.extend(order_box.remarks);
    if order_box.wants_suggestion {
        let remark = "Press “Suggest” to put the deputy's draft in the box.";
        feedback.remarks.push(remark.to_owned());
    }
    if order_box.wants_check_only {
        let remark = "With the line \"check\" in the box, nothing is stored.";
        feedback.remarks.push(remark.to_owned());
    }
    Ok(feedback)
}

/// The text with an offered reading in place of the words that it is a reading of.
fn with_reading(
    player: &PlayerAccess,
    order_box: &OrderBox,
    text: &str,
    words: &str,
) -> Result<String> {
    let reading = player
        .game
        .public()
        .check(player.commander, &order_box.lines)?;
    Ok(with_offer_written_out(
        text,
        words,
        &reading.sheet,
        &reading.view.roster(),
    ))
}

/// The player's lines, and then the deputy's for every other unit.
fn with_suggestions(player: &PlayerAccess, order_box: &OrderBox) -> Result<String> {
    let reading = player
        .game
        .public()
        .check(player.commander, &order_box.lines)?;
    let deputy_draft = game::draft(&reading.view)?;
    let typed: Vec<&str> = order_box.lines.iter().map(|(_, line)| *line).collect();
    let added: Vec<&str> = deputy_draft
        .lines()
        .filter(|line| !is_for_unit_in(&reading.sheet, line))
        .collect();
    let text = format!("{}\n{}", typed.join("\n").trim_end(), added.join("\n"));
    Ok(text.trim().to_owned())
}

/// Whether a line of the deputy's is for a unit that the player has ordered, or tried to.
fn is_for_unit_in(sheet: &Sheet, line: &str) -> bool {
    let Some(first_word) = line.split([':', ' ']).next().and_then(Word::new) else {
        return false;
    };
    let unit = UnitId::from(first_word);
    sheet.orders.contains_key(&unit) || sheet.unmended.contains(&unit)
}
