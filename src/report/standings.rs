//! How a campaign stands, in words.

use super::narrator::Narrator;
use crate::text::count;
use crate::view::View;

/// A paragraph each. There are none outside a campaign.
pub fn standings(view: &View) -> Vec<String> {
    let Some(campaign) = &view.campaign else { return Vec::new() };
    let narrator = Narrator::new(view);
    let [first, second] =
        view.settings.sides.each_ref().map(|side| format!("{} {}", side.name, campaign.points(side.id)));
    let mut lines = vec![format!("{}: {first}, {second}.", campaign.title)];
    for (number, (title, winner, points)) in (1..).zip(&campaign.fought) {
        let result = winner.map_or("drawn".to_owned(), |side| {
            format!("won by {}, for {}", narrator.side(side), count(points, "point"))
        });
        lines.push(format!("{number}. {title}: {result}."));
    }
    lines.push(match &campaign.current {
        Some((title, points)) => {
            let when = if view.outcome.is_some() { "next" } else { "being fought" };
            format!("{}. {title}: {when}, for {}.", campaign.fought.len() + 1, count(points, "point"))
        }
        None => campaign_result(view).unwrap_or_default(),
    });
    let army: Vec<String> = campaign.army.iter().map(|(name, strength)| format!("{name} {strength}%")).collect();
    lines.extend((!army.is_empty()).then(|| format!("Units that carry their losses on: {}.", army.join("; "))));
    let [usual, routed] = campaign.recovery;
    lines.extend((view.outcome.is_none() && view.track.turn_shown() == 0).then(|| {
        format!(
            "Between battles they make good {usual}% of their losses, or {routed}% if the army was broken. \
             To give a battle up before that happens, write \"withdraw the army\"."
        )
    }));
    lines
}

/// Who has won the campaign, if there is one and it is over.
pub fn campaign_result(view: &View) -> Option<String> {
    let campaign = view.campaign.as_ref().filter(|campaign| campaign.current.is_none())?;
    Some(match campaign.winner(&view.settings, view.outcome.as_ref()) {
        Some(side) => format!("The campaign is over: victory to {}!", Narrator::new(view).side(side)),
        None => "The campaign is over, and drawn.".to_owned(),
    })
}
