//! What a commander has to fear next: the enemy's reach, the armies' nerve and the clock.

use super::narrator::Narrator;
use crate::model::Aspect;
use crate::text::{capitalised, count, plural};
use crate::view::{Advice, ArmyLosses, Threat};

/// The most threats that a summary names.
const THREATS: usize = 3;
/// From how many turns before the end the summary counts them down.
const LAST_TURNS: u32 = 3;

/// How near one army is to breaking, as a report shows it.
pub struct Gauge {
    pub words: String,
    /// How much of the way it has gone, in percent, if that is known.
    pub percent: Option<u32>,
}

pub fn gauge(strain: ArmyLosses) -> Gauge {
    let ArmyLosses { lost, all, limit, percent, noun, is_known } = strain;
    if !is_known {
        let words = format!(
            "Seen to have lost {}. It breaks at {percent}% of a strength that you do not know.",
            count(lost, noun)
        );
        return Gauge { words, percent: None };
    }
    if all == 0 {
        return Gauge { words: "No troops are left. The army is broken.".to_owned(), percent: Some(100) };
    }
    let tally = format!("Lost {lost} of {}.", count(all, noun));
    let words = match limit.saturating_sub(lost) {
        0 => format!("{tally} The army is broken."),
        left if lost == 0 => format!("No {} lost of {all}. It breaks at {left}.", plural(noun)),
        left => format!("{tally} It breaks at {limit}: {left} more."),
    };
    Gauge { words, percent: Some((lost * 100).checked_div(limit).map_or(100, |share| share.min(100))) }
}

impl Narrator<'_> {
    /// A paragraph, unless there is nothing to say.
    pub fn outlook(&self, advice: &Advice) -> Option<String> {
        if self.view.outcome.is_some() || self.view.track.is_deploying() {
            return None;
        }
        let mut sentences: Vec<String> = Vec::new();
        for (side, strain) in self.view.settings.sides.iter().zip(advice.strains) {
            let Some(strain) = strain.filter(|strain| strain.is_known) else { continue };
            let army = match self.view.side() {
                Some(own) if own == side.id => "Your army".to_owned(),
                Some(_) => "The enemy's army".to_owned(),
                None => format!("The army of {}", self.side(side.id)),
            };
            match strain.limit.saturating_sub(strain.lost) {
                0 => sentences.push(format!("{army} can fight no longer, and is beaten when this turn ends.")),
                left if left * 3 <= strain.limit || (left == 1 && strain.lost > 0) => {
                    sentences.push(format!(
                        "{army} is near to breaking: it will if it loses {}.",
                        count(left, &format!("more {}", strain.noun))
                    ));
                }
                _ => {}
            }
        }
        sentences.extend(self.threats(&advice.threats));
        if advice.threats.is_empty() {
            sentences.extend(self.distance_apart(advice));
        }
        sentences.extend(self.time_left());
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    fn threats(&self, threats: &[Threat]) -> Vec<String> {
        // Enemies who threaten the same share a sentence.
        let mut dangers: Vec<(String, Vec<_>)> = Vec::new();
        for threat in threats {
            let (enemy, danger) = match *threat {
                Threat::Charge { enemy, unit, aspect: Aspect::Front } => (enemy, format!("could charge {unit}")),
                Threat::Charge { enemy, unit, aspect: Aspect::Flank } => {
                    (enemy, format!("could charge {unit} in the flank"))
                }
                Threat::Charge { enemy, unit, aspect: Aspect::Rear } => {
                    (enemy, format!("could charge {unit} in the rear"))
                }
                Threat::Objective { enemy, objective } => {
                    (enemy, format!("could dispute {}", self.view.field.objectives[objective].name))
                }
                Threat::Fire { enemy, unit, band } => (enemy, format!("could fire on {unit} at {band} range")),
            };
            match dangers.iter().position(|(known, _)| *known == danger) {
                Some(place) => dangers[place].1.push(enemy),
                None if dangers.len() < THREATS => dangers.push((danger, vec![enemy])),
                None => {}
            }
        }
        let clauses: Vec<String> =
            dangers.iter().map(|(danger, enemies)| format!("{} {danger}", super::wording::some_of(enemies))).collect();
        (!clauses.is_empty()).then(|| format!("Beware: {}.", clauses.join("; "))).into_iter().collect()
    }

    fn distance_apart(&self, advice: &Advice) -> Option<String> {
        let ours = self.view.pieces().zip(&advice.units).filter(|(piece, _)| piece.stands());
        let gaps = ours.filter_map(|(piece, outlook)| outlook.nearest.map(|(enemy, gap, _)| (gap, piece.id(), enemy)));
        let (gap, unit, enemy) = gaps.min_by_key(|(gap, ..)| *gap).filter(|_| self.view.contacts.is_empty())?;
        Some(format!("The armies are nearest where {unit} is {} from {enemy}.", self.range(gap)))
    }

    fn time_left(&self) -> Option<String> {
        let view = self.view;
        let left = match view.settings.turns.saturating_sub(view.track.turn) {
            _ if view.track.is_midway() => return None,
            1 => "The next turn is the last".to_owned(),
            turns if turns <= LAST_TURNS => format!("Only {turns} turns are left"),
            _ => return None,
        };
        let [first, second] = view.score.map(|score| score.total());
        let leader = view.settings.sides[usize::from(second > first)].id;
        Some(capitalised(&match first.abs_diff(second) {
            _ if view.is_fogged => format!("{left}."),
            0 => format!("{left}, and the score is level."),
            lead => format!("{left}, with {} {} ahead.", self.side(leader), count(lead, "point")),
        }))
    }
}
