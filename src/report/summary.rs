//! The turn in two or three sentences, and the score.

use super::telling::Teller;
use super::wording::removed;
use crate::id::Id;
use crate::scenario::Wound;
use crate::view::{Attempt, Climb, Deed, Event, Outcome, Trial};
use crate::words::{capitalised, count, listed};

/// No volley is bigger news than this.
const HEAVIEST_FIRE: u32 = 50;

impl Teller<'_> {
    pub fn summary(&self) -> String {
        let view = self.view;
        if view.turn_shown() == 0 && view.outcome.is_none() {
            return "The armies are drawn up, and the battle can begin.".to_owned();
        }
        let mut news: Vec<(u32, String)> = view.events.iter().filter_map(|event| self.news(event)).collect();
        news.sort_by_key(|(weight, _)| std::cmp::Reverse(*weight));
        // One volley stands for all the turn's fire.
        news.dedup_by_key(|(_, sentence)| sentence.clone());
        let mut volleys = 0;
        news.retain(|(weight, _)| {
            volleys += u32::from(*weight <= HEAVIEST_FIRE);
            *weight > HEAVIEST_FIRE || volleys == 1
        });
        let mut sentences: Vec<String> = view.outcome.iter().map(|outcome| self.outcome(outcome)).collect();
        sentences.extend(news.into_iter().map(|(_, sentence)| sentence).take(2 - sentences.len()));
        if sentences.len() < 2 && view.outcome.is_none() {
            sentences.push(self.manoeuvres());
        }
        sentences.push(if view.midway { "Counter-moves come next.".to_owned() } else { self.losses() });
        sentences.join(" ")
    }

    /// A sentence, and how much it matters.
    fn news(&self, event: &Event) -> Option<(u32, String)> {
        let name = |unit: &Id| self.name(*unit);
        Some(match event {
            Event::Held { objective, side: side @ Some(_) } => (90, self.held(*objective, *side)?),
            Event::Removed { unit, status, .. } => (80, format!("{} {}.", name(unit), removed(*status))),
            Event::Fought { sides, winner } => {
                let first = winner.map_or(0, |winner| self.view.terms.rank(winner));
                let names = |rank: usize| listed(sides[rank].iter().take(3).map(|fighter| name(&fighter.unit)), "and");
                let place = self.place(self.piece(sides[first].first()?.unit)?.pose.at);
                match winner {
                    Some(_) => (70, format!("{} broke {} hand to hand in {place}.", names(first), names(1 - first))),
                    None => (60, format!("{} and {} are locked in a melee in {place}.", names(0), names(1))),
                }
            }
            Event::Overrun { unit, by, .. } => (65, format!("{} overran {}.", name(by), name(unit))),
            Event::Contact(contact) if self.view.midway => {
                (60, format!("{} closed with {}.", name(&contact.attacker), name(&contact.defender)))
            }
            Event::Tested { unit, trial: Trial::Charge { by, .. }, passed: false, .. } => {
                (55, format!("Men of {} ran before the charge of {}.", name(unit), name(by)))
            }
            Event::Fired { unit, target, volleys, .. } => {
                let hits = Some(volleys.iter().map(|volley| volley.hits).sum::<u32>()).filter(|&hits| hits > 0)?;
                (hits.min(HEAVIEST_FIRE), format!("{} scored {} on {}.", name(unit), count(hits, "hit"), name(target)))
            }
            Event::Sighted { unit, at } if self.view.seat.is_some() => {
                (57, format!("{} came into view at {}.", name(unit), self.place(*at)))
            }
            Event::FiredOn { unit, .. } => (56, format!("{} came under fire from an unseen enemy.", name(unit))),
            Event::Arrived { unit, .. } => (58, format!("{} came on.", name(unit))),
            Event::Climbed(Climb {
                attempt: Attempt { unit, target: Some(target), deed: Deed::Melee, .. }, ..
            }) => (70, format!("{} charged {}.", name(unit), name(target))),
            Event::Struck { unit, target, .. } => {
                (HEAVIEST_FIRE, format!("{} and {} were locked in a melee.", name(unit), name(target)))
            }
            Event::Retired { unit, .. } => (10, format!("{} was driven back.", name(unit))),
            Event::Cannonade(shot) => {
                let (victim, hits) = shot.struck.iter().max_by_key(|(_, hits)| hits)?;
                (
                    *hits.min(&HEAVIEST_FIRE),
                    format!("{} scored {} on {}.", name(&shot.unit), count(hits, "hit"), name(victim)),
                )
            }
            _ => return None,
        })
    }

    fn manoeuvres(&self) -> String {
        let view = self.view;
        let forward = view.terms.sides.each_ref().map(|side| {
            let moves = view
                .events
                .iter()
                .filter_map(|event| if let Event::Moved(movement) = event { Some(movement) } else { None });
            let ours = moves.filter(|movement| self.piece(movement.unit).is_some_and(|piece| piece.side == side.id));
            let gains = ours.filter_map(|movement| {
                let start = crate::geometry::Pose { at: *movement.path.first()?, facing: side.edge.forward() };
                Some(start.relative(*movement.path.last()?).1)
            });
            let deed = match gains.reduce(|sum, gain| sum + gain) {
                None if view.is_veiled && view.side() != Some(side.id) => "were not seen to move",
                None => "held their ground",
                Some(200..) => "advanced",
                Some(..-199) => "fell back",
                Some(_) => "shifted their ground",
            };
            (self.side(side.id), deed)
        });
        let [(first, one), (second, other)] = forward;
        if one == other {
            format!("Both sides {one}.")
        } else {
            capitalised(&format!("{first} {one}, while {second} {other}."))
        }
    }

    fn losses(&self) -> String {
        let mut lost = [0, 0];
        for event in &self.view.events {
            if let Event::Lost { unit, figures, .. } = event
                && let Some(piece) = self.piece(*unit)
            {
                lost[self.view.terms.rank(piece.side)] += figures;
            }
        }
        let [first, second] = self.view.terms.sides.each_ref().map(|side| self.side(side.id));
        let wound = self.view.pieces().next().map(|piece| piece.base.wound).unwrap_or_default();
        let (verb, none) = if wound == Wound::Figure { ("lost", "nobody") } else { ("took", "none") };
        let amount = |figures: u32| if figures == 0 { none.to_owned() } else { count(figures, wound.noun()) };
        match lost {
            [0, 0] if self.view.is_veiled => "Nobody was seen to fall.".to_owned(),
            [one, other] if self.view.is_veiled => {
                format!("As far as could be seen, {first} {verb} {}, and {second} {}.", amount(one), amount(other))
            }
            [0, 0] => "Nobody fell.".to_owned(),
            [one, other] => capitalised(&format!("{first} {verb} {}, and {second} {}.", amount(one), amount(other))),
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
                self.side(self.view.terms.enemy_of(outcome.winner.unwrap_or_default()).id)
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
            let (side, score) = (&view.terms.sides[rank], view.score[rank]);
            let held = view.field.objectives.iter().zip(&view.holders).filter(|(_, holder)| **holder == Some(side.id));
            let mut parts: Vec<String> =
                held.map(|(objective, _)| format!("{} for {}", objective.points, objective.name)).collect();
            parts.extend((score.losses > 0).then(|| format!("{} for enemy losses", score.losses)));
            parts.extend(view.is_veiled.then(|| "as far as is known; losses count at the end".to_owned()));
            (side.name.clone(), score.total(), parts.join(", "))
        })
    }
}
