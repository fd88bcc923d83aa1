//! How a campaign stands, in words.

use super::names::Narrator;
use crate::text::count;
use crate::view::{Standings, View};

/// A paragraph each. There are none outside a campaign.
pub fn standings(view: &View) -> Vec<String> {
    let Some(campaign) = &view.campaign else {
        return Vec::new();
    };
    let mut lines = vec![totals(view, campaign)];
    lines.extend(battles_fought(view, campaign));
    lines.extend(current_battle(view, campaign));
    lines.extend(campaign_result(view));
    lines.extend(veterans(campaign));
    if view.outcome.is_none() && view.track.turn_shown() == 0 {
        lines.push(recovery_rule(campaign));
    }
    lines
}

/// Who has won the campaign, if there is one and it is over.
pub fn campaign_result(view: &View) -> Option<String> {
    let campaign = view.campaign.as_ref()?;
    if campaign.current.is_some() {
        return None;
    }
    let Some(winner) = campaign.winner(&view.settings, view.outcome.as_ref()) else {
        return Some("The campaign is over, and drawn.".to_owned());
    };
    let winner = Narrator::new(view).side_name(winner);
    Some(format!("The campaign is over: victory to {winner}!"))
}

fn totals(view: &View, campaign: &Standings) -> String {
    let sides = view.settings.sides.each_ref();
    let [first, second] = sides.map(|side| format!("{} {}", side.name, campaign.points(side.id)));
    format!("{}: {first}, {second}.", campaign.title)
}

fn battles_fought(view: &View, campaign: &Standings) -> Vec<String> {
    let narrator = Narrator::new(view);
    let mut lines = Vec::new();
    for (number, (title, winner, points)) in (1..).zip(&campaign.fought) {
        let result = match winner {
            Some(side) => format!(
                "won by {}, for {}",
                narrator.side_name(*side),
                count(points, "point")
            ),
            None => "drawn".to_owned(),
        };
        lines.push(format!("{number}. {title}: {result}."));
    }
    lines
}

fn current_battle(view: &View, campaign: &Standings) -> Option<String> {
    let (title, points) = campaign.current.as_ref()?;
    let number = campaign.fought.len() + 1;
    let when = if view.outcome.is_some() {
        "next"
    } else {
        "being fought"
    };
    Some(format!(
        "{number}. {title}: {when}, for {}.",
        count(points, "point")
    ))
}

fn veterans(campaign: &Standings) -> Option<String> {
    if campaign.army.is_empty() {
        return None;
    }
    let units: Vec<String> = campaign
        .army
        .iter()
        .map(|(name, strength)| format!("{name} {strength}%"))
        .collect();
    Some(format!(
        "Units that carry their losses on: {}.",
        units.join("; ")
    ))
}

fn recovery_rule(campaign: &Standings) -> String {
    let [usual, routed] = campaign.recovery;
    format!(
        "Between battles they make good {usual}% of their losses, or {routed}% if the army was \
         broken. To give a battle up before that happens, write \"withdraw the army\"."
    )
}
