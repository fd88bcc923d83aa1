//! The despatch that heads a report: what changed in the turn, what it cost, and the score.

use super::narrator::Narrator;
use crate::model::{Cause, Event, Outcome};
use crate::scenario::LossUnit;
use crate::text::{capitalised, count, listed};

/// How many pieces of news go into a report's despatch, and into a line that stands for it.
pub const IN_FULL: usize = 5;
pub const IN_BRIEF: usize = 2;

impl Narrator<'_> {
    /// With at most `most` pieces of news.
    pub fn summary(&self, most: usize) -> String {
        let view = self.view;
        let is_fought = view.track.turn_shown() > 0;
        if !is_fought && view.outcome.is_none() {
            return "The armies are drawn up, and the battle can begin.".to_owned();
        }
        let mut sentences: Vec<String> = view.outcome.iter().map(|outcome| self.outcome(outcome)).collect();
        let mut news = self.news();
        news.retain(|news| view.outcome.is_none() || news.weight > super::news::Weight::Crossing);
        news.truncate(most - sentences.len());
        news.sort_by_key(|news| news.when);
        sentences.extend(news.iter().map(|news| news.sentence(self)));
        let ruled = self.losses(|cause| cause == Cause::Ruling);
        match self.losses(|cause| cause != Cause::Ruling) {
            Some(losses) if view.is_fogged => sentences.push(format!("As far as could be seen, {losses}.")),
            Some(losses) => sentences.push(format!("In all, {losses}.")),
            None if view.track.is_midway() || ruled.is_some() || !is_fought => {}
            None if view.is_fogged => sentences.push("Nobody was seen to fall.".to_owned()),
            None => sentences.push("Nobody fell.".to_owned()),
        }
        sentences.extend(ruled.map(|losses| format!("By the umpire's ruling, {losses}.")));
        if view.track.is_midway() && view.outcome.is_none() {
            sentences.push("Counter-moves come next.".to_owned());
        }
        sentences.join(" ")
    }

    /// "the French lost 3 figures, and the Prussians nobody", counting the causes that pass `test`.
    fn losses(&self, test: impl Fn(Cause) -> bool) -> Option<String> {
        let mut lost = [0, 0];
        for event in &self.view.events {
            if let Event::Lost { unit, figures, cause, .. } = event
                && let Some(piece) = self.piece(*unit).filter(|_| test(*cause))
            {
                lost[self.view.settings.rank(piece.side())] += figures;
            }
        }
        let [first, second] = self.view.settings.sides.each_ref().map(|side| self.side(side.id));
        let wound = self.view.pieces().next().map(|piece| piece.spec.base.wound).unwrap_or_default();
        let (verb, none) = if wound == LossUnit::Figure { ("lost", "nobody") } else { ("took", "none") };
        let amount = |figures: u32| count(figures, wound.noun());
        match lost {
            [0, 0] => None,
            [one, 0] => Some(format!("{first} {verb} {}, and {second} {none}", amount(one))),
            [0, other] => Some(format!("{second} {verb} {}, and {first} {none}", amount(other))),
            [one, other] => Some(format!("{first} {verb} {}, and {second} {other}", amount(one))),
        }
    }

    pub fn outcome(&self, outcome: &Outcome) -> String {
        let why = match outcome.broken[..] {
            [] if !outcome.withdrawn.is_empty() => capitalised(&format!(
                "{} withdrew from the field",
                listed(outcome.withdrawn.iter().map(|&side| self.side(side)), "and")
            )),
            [] if outcome.is_ruled => "The umpire ended the battle".to_owned(),
            [] if outcome.conceded => capitalised(&format!(
                "{} resigned",
                outcome.winner.map_or("a side".to_owned(), |winner| self.side(self.view.settings.enemy_of(winner).id))
            )),
            [] => "The day is over".to_owned(),
            [side] => capitalised(&format!("{} could take no more", self.side(side))),
            _ => "Both armies are spent".to_owned(),
        };
        outcome.winner.map_or(format!("{why}, and the battle is drawn."), |winner| {
            format!("{why}: victory to {}!", self.side(winner))
        })
    }

    /// For each side: its name, its points, and where they come from.
    pub fn scores(&self) -> [(String, u32, String); 2] {
        let view = self.view;
        [0, 1].map(|rank| {
            let (side, score) = (&view.settings.sides[rank], view.score[rank]);
            let held = view.field.objectives.iter().zip(&view.holders).filter(|(_, holder)| **holder == Some(side.id));
            let mut parts: Vec<String> =
                held.map(|(objective, _)| format!("{} for {}", objective.points, objective.name)).collect();
            parts.extend((score.losses > 0).then(|| format!("{} for enemy losses", score.losses)));
            parts.extend(view.is_fogged.then(|| "as far as is known; losses count at the end".to_owned()));
            (side.name.clone(), score.total(), parts.join(", "))
        })
    }
}
