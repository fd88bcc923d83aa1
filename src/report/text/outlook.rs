//! The paragraph after a report's summary, on what may come next: an army that is near to
//! breaking, the enemy's threats, and the turns that are left.

use super::grammar::short_list;
use super::names::Narrator;
use crate::geometry::Length;
use crate::id::{SideId, UnitId};
use crate::model::{Aspect, Score};
use crate::scenario::SideIndex;
use crate::text::count;
use crate::view::{Advice, ArmyLosses, Threat, View};

/// The most dangers that the outlook names.
const MOST_DANGERS: usize = 3;
/// From how many turns before the end the outlook counts them down.
const COUNTDOWN_TURNS: u32 = 3;

/// `None` if there is nothing to say.
pub fn outlook(narrator: &Narrator, advice: &Advice) -> Option<String> {
    let view = narrator.view;
    if view.outcome.is_some() || view.track.is_deploying() {
        return None;
    }
    let mut sentences = Vec::new();
    for (side, losses) in view.settings.sides.iter().zip(advice.strains) {
        if let Some(losses) = losses {
            sentences.extend(breaking_warning(narrator, side.id, losses));
        }
    }
    if advice.threats.is_empty() {
        sentences.extend(distance_apart(narrator, advice));
    } else {
        sentences.push(threat_warning(view, &advice.threats));
    }
    sentences.extend(time_left(narrator));
    if sentences.is_empty() {
        None
    } else {
        Some(sentences.join(" "))
    }
}

/// For an army that is known to have broken, or to be near it.
fn breaking_warning(narrator: &Narrator, side: SideId, losses: ArmyLosses) -> Option<String> {
    if !losses.is_known {
        return None;
    }
    let army = match narrator.view.side() {
        Some(own) if own == side => "Your army".to_owned(),
        Some(_) => "The enemy's army".to_owned(),
        None => format!("The army of {}", narrator.side_name(side)),
    };
    if losses.is_broken() {
        return Some(format!(
            "{army} can fight no longer, and is beaten when this turn ends."
        ));
    }
    let margin = losses.limit - losses.lost;
    let is_in_last_third = margin * 3 <= losses.limit;
    let is_one_loss_away = margin == 1 && losses.lost > 0;
    if !is_in_last_third && !is_one_loss_away {
        return None;
    }
    let more = count(margin, &format!("more {}", losses.noun));
    Some(format!(
        "{army} is near to breaking: it will if it loses {more}."
    ))
}

/// One thing that could happen, and all the enemies who could do it.
struct SharedThreat {
    predicate: String,
    enemies: Vec<UnitId>,
}

fn threat_warning(view: &View, threats: &[Threat]) -> String {
    let mut dangers: Vec<SharedThreat> = Vec::new();
    for threat in threats {
        let (Threat::Charge { enemy, .. }
        | Threat::Objective { enemy, .. }
        | Threat::Fire { enemy, .. }) = *threat;
        let predicate = describe_threat(view, *threat);
        if let Some(same) = dangers
            .iter_mut()
            .find(|danger| danger.predicate == predicate)
        {
            same.enemies.push(enemy);
        } else if dangers.len() < MOST_DANGERS {
            dangers.push(SharedThreat {
                predicate,
                enemies: vec![enemy],
            });
        }
    }
    let clauses: Vec<String> = dangers
        .iter()
        .map(|danger| format!("{} {}", short_list(&danger.enemies), danger.predicate))
        .collect();
    format!("Beware: {}.", clauses.join("; "))
}

/// As it follows the enemy's name.
fn describe_threat(view: &View, threat: Threat) -> String {
    match threat {
        Threat::Charge { unit, aspect, .. } => match aspect {
            Aspect::Front => format!("could charge {unit}"),
            Aspect::Flank => format!("could charge {unit} in the flank"),
            Aspect::Rear => format!("could charge {unit} in the rear"),
        },
        Threat::Objective { objective, .. } => {
            format!("could dispute {}", view.field.objectives[objective].name)
        }
        Threat::Fire { unit, band, .. } => format!("could fire on {unit} at {band} range"),
    }
}

/// How far a unit is from the enemy nearest to it.
struct EnemyGap {
    unit: UnitId,
    enemy: UnitId,
    range: Length,
}

/// Where the armies are nearest, unless they are in contact.
fn distance_apart(narrator: &Narrator, advice: &Advice) -> Option<String> {
    let view = narrator.view;
    if !view.contacts.is_empty() {
        return None;
    }
    let mut gaps = Vec::new();
    for (piece, unit_advice) in view.pieces().zip(&advice.units) {
        if piece.stands()
            && let Some((enemy, range, _)) = unit_advice.nearest
        {
            gaps.push(EnemyGap {
                unit: piece.id(),
                enemy,
                range,
            });
        }
    }
    let EnemyGap { unit, enemy, range } = gaps.into_iter().min_by_key(|gap| gap.range)?;
    let range = narrator.range(range);
    Some(format!(
        "The armies are nearest where {unit} is {range} from {enemy}."
    ))
}

/// Near the end: how many turns are left, and who is ahead unless fog hides it.
fn time_left(narrator: &Narrator) -> Option<String> {
    let view = narrator.view;
    let turns_left = view.settings.turns.saturating_sub(view.track.turn);
    if view.track.is_midway() || turns_left > COUNTDOWN_TURNS {
        return None;
    }
    let countdown = if turns_left == 1 {
        "The next turn is the last".to_owned()
    } else {
        format!("Only {turns_left} turns are left")
    };
    if view.is_fogged {
        return Some(format!("{countdown}."));
    }
    let points = view.score.map(Score::total);
    let Some(ahead) = SideIndex::with_more(points) else {
        return Some(format!("{countdown}, and the score is level."));
    };
    let leader = narrator.side_name(view.settings.sides[ahead].id);
    let lead = count(points[ahead] - points[ahead.other()], "point");
    Some(format!("{countdown}, with {leader} {lead} ahead."))
}
