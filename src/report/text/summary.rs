//! The paragraph that heads a report: what changed in the turn, and what it cost.

use super::names::Narrator;
use super::news::{Importance, gather_news};
use super::stage::stage;
use super::standings::campaign_result;
use crate::model::{Cause, Event, Outcome};
use crate::scenario::{LossUnit, PerSide};
use crate::text::{capitalised, count, listed};
use crate::view::View;

#[derive(Clone, Copy)]
pub enum SummaryLength {
    /// For the head of a report.
    Full,
    /// For a line or two that stand for the report.
    Brief,
}

impl SummaryLength {
    /// How many pieces of news it has room for. The end of the battle counts as one.
    fn most_news(self) -> usize {
        match self {
            Self::Full => 5,
            Self::Brief => 2,
        }
    }
}

/// "Turn 3 of 18. The French took the ford. ..."
pub fn headline(view: &View) -> String {
    let brief = summary(&Narrator::new(view), SummaryLength::Brief);
    let battle = format!("{}. {brief}", stage(view));
    match campaign_result(view) {
        Some(campaign) => format!("{battle} {campaign}"),
        None => battle,
    }
}

pub fn summary(narrator: &Narrator, length: SummaryLength) -> String {
    let view = narrator.view;
    if view.track.turn_shown() == 0 && view.outcome.is_none() {
        return "The armies are drawn up, and the battle can begin.".to_owned();
    }
    let mut sentences = Vec::new();
    if let Some(outcome) = &view.outcome {
        sentences.push(describe_outcome(narrator, outcome));
    }
    let room_left = length.most_news() - sentences.len();
    sentences.extend(chief_news(narrator, room_left));
    sentences.extend(loss_sentences(narrator));
    if view.track.is_midway() && view.outcome.is_none() {
        sentences.push("Counter-moves come next.".to_owned());
    }
    sentences.join(" ")
}

/// The most important news, in the order in which it happened.
fn chief_news(narrator: &Narrator, most: usize) -> Vec<String> {
    let mut news = gather_news(narrator);
    if narrator.view.outcome.is_some() {
        // Mere movement does not matter once the battle is over.
        news.retain(|news| news.importance > Importance::Crossing);
    }
    news.truncate(most);
    news.sort_by_key(|news| news.event_number);
    news.iter().map(|news| news.sentence(narrator)).collect()
}

/// What the fighting cost each side, and then what the umpire's rulings did.
fn loss_sentences(narrator: &Narrator) -> Vec<String> {
    let view = narrator.view;
    let in_fighting = total_losses(narrator, |cause| cause != Cause::Ruling);
    let by_ruling = total_losses(narrator, |cause| cause == Cause::Ruling);
    let is_after_whole_turn = view.track.turn_shown() > 0 && !view.track.is_midway();
    let mut sentences = Vec::new();
    if let Some(losses) = in_fighting {
        let opening = if view.is_fogged {
            "As far as could be seen"
        } else {
            "In all"
        };
        sentences.push(format!("{opening}, {losses}."));
    } else if is_after_whole_turn && by_ruling.is_none() {
        let nobody = if view.is_fogged {
            "Nobody was seen to fall."
        } else {
            "Nobody fell."
        };
        sentences.push(nobody.to_owned());
    }
    if let Some(losses) = by_ruling {
        sentences.push(format!("By the umpire's ruling, {losses}."));
    }
    sentences
}

/// "the French lost 3 figures, and the Prussians nobody". `None` if neither side lost any.
fn total_losses(narrator: &Narrator, is_counted: impl Fn(Cause) -> bool) -> Option<String> {
    let view = narrator.view;
    let mut lost: PerSide<u32> = [0, 0];
    for event in &view.events {
        if let Event::Lost {
            unit,
            figures,
            cause,
            ..
        } = event
            && is_counted(*cause)
            && let Some(piece) = narrator.piece(*unit)
        {
            lost[view.settings.index_of(piece.side())] += figures;
        }
    }
    let [first, second] = view
        .settings
        .sides
        .each_ref()
        .map(|side| narrator.side_name(side.id));
    let loss_unit = view
        .pieces()
        .next()
        .map(|piece| piece.spec.base.loss_unit)
        .unwrap_or_default();
    let counts_figures = loss_unit == LossUnit::Figure;
    let verb = if counts_figures { "lost" } else { "took" };
    let none = if counts_figures { "nobody" } else { "none" };
    let amount = |figures: u32| count(figures, loss_unit.noun());
    match lost {
        [0, 0] => None,
        [one, 0] => Some(format!(
            "{first} {verb} {}, and {second} {none}",
            amount(one)
        )),
        [0, other] => Some(format!(
            "{second} {verb} {}, and {first} {none}",
            amount(other)
        )),
        [one, other] => Some(format!(
            "{first} {verb} {}, and {second} {other}",
            amount(one)
        )),
    }
}

fn describe_outcome(narrator: &Narrator, outcome: &Outcome) -> String {
    let why = capitalised(&why_it_ended(narrator, outcome));
    match outcome.winner {
        Some(winner) => format!("{why}: victory to {}!", narrator.side_name(winner)),
        None => format!("{why}, and the battle is drawn."),
    }
}

fn why_it_ended(narrator: &Narrator, outcome: &Outcome) -> String {
    if let [side] = outcome.broken[..] {
        format!("{} could take no more", narrator.side_name(side))
    } else if !outcome.broken.is_empty() {
        "both armies are spent".to_owned()
    } else if !outcome.withdrawn.is_empty() {
        let sides = outcome
            .withdrawn
            .iter()
            .map(|&side| narrator.side_name(side));
        format!("{} withdrew from the field", listed(sides, "and"))
    } else if outcome.is_ruled {
        "the umpire ended the battle".to_owned()
    } else if outcome.conceded {
        let loser = match outcome.winner {
            Some(winner) => narrator.side_name(narrator.view.settings.enemy_of(winner).id),
            None => "a side".to_owned(),
        };
        format!("{loser} resigned")
    } else {
        "the day is over".to_owned()
    }
}
