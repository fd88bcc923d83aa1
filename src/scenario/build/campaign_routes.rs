//! Checks which battle of a campaign leads to which.

use toml::Spanned;

use super::campaign_roles::campaign_side;
use super::values::choose;
use crate::error::Mistake;
use crate::scenario::campaign::CampaignBattle;
use crate::scenario::campaign_file::{BattleSection, CampaignFile};
use crate::scenario::side::Commander;
use crate::scenario::side_index::PerSide;

/// What a file writes in place of a battle's id to end the campaign.
pub const END: &str = "end";

/// What follows each result of a battle, in the form of `CampaignBattle::next`.
pub fn next_battles(
    battle: &BattleSection,
    file: &CampaignFile,
    commanders: &PerSide<Commander>,
) -> Result<[Option<usize>; 3], Mistake> {
    let by_default = match &battle.next {
        Some(written) => battle_number(written, file)?,
        None => None,
    };
    let mut if_won_by: PerSide<Option<usize>> = [by_default, by_default];
    for (side, written) in &battle.if_won_by {
        let next = battle_number(written, file)?;
        if_won_by[campaign_side(side, commanders)?] = next;
    }
    let [if_first_wins, if_second_wins] = if_won_by;
    Ok([if_first_wins, if_second_wins, by_default])
}

/// `None` for the end of the campaign.
fn battle_number(written: &Spanned<String>, file: &CampaignFile) -> Result<Option<usize>, Mistake> {
    let battles = file.battle.get_ref();
    let ids = battles
        .iter()
        .map(|battle| battle.get_ref().id.get_ref().as_str());
    let number = choose(written, "battle", ids.chain([END]))?;
    if number < battles.len() {
        Ok(Some(number))
    } else {
        Ok(None)
    }
}

/// Every battle must be on some route from the first to the end.
pub fn check_routes(battles: &[CampaignBattle], file: &CampaignFile) -> Result<(), Mistake> {
    let id_of = |number: usize| &file.battle.get_ref()[number].get_ref().id;
    if let Some(id) = first_that_cannot_end(battles).map(id_of) {
        let cause = format!("the campaign cannot end once it reaches {id}");
        let remedy = "Let one result of it, or of a battle after it, lead to \"end\".";
        return Err(Mistake::new(id.span(), cause, remedy));
    }
    if let Some(id) = first_unreachable(battles).map(id_of) {
        let cause = format!("no result leads to {id}");
        let remedy = "Name it in another battle's next or if_won_by, or remove it.";
        return Err(Mistake::new(id.span(), cause, remedy));
    }
    Ok(())
}

fn first_that_cannot_end(battles: &[CampaignBattle]) -> Option<usize> {
    let mut can_end = vec![false; battles.len()];
    // Each pass looks at least one battle further back from the end.
    for _ in 0..battles.len() {
        for (number, battle) in battles.iter().enumerate() {
            can_end[number] = battle
                .next
                .iter()
                .any(|next| next.is_none_or(|next| can_end[next]));
        }
    }
    can_end.iter().position(|&can_end| !can_end)
}

fn first_unreachable(battles: &[CampaignBattle]) -> Option<usize> {
    let mut is_reached = vec![false; battles.len()];
    let mut to_visit = vec![0];
    while let Some(number) = to_visit.pop() {
        if !is_reached[number] {
            is_reached[number] = true;
            to_visit.extend(battles[number].next.iter().flatten());
        }
    }
    is_reached.iter().position(|&is_reached| !is_reached)
}
