//! Checks a campaign file and builds the campaign from it. `docs/campaigns.md` describes the file.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use super::sides::{add_zone, name_or_id, seat_id};
use super::syntax::toml_mistake;
use super::units::unit_id;
use super::{at_most, choose, id, name, prose, within};
use crate::error::{Mistake, Result};
use crate::id::{SideId, UnitId, Word};
use crate::scenario::file::Zone;
use crate::scenario::{Campaign, CampaignBattle, Commander, Scenario, Veteran};
use crate::text::lexer::spelling;
use crate::text::quotes;

type Text = Spanned<String>;
const END: &str = "end";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    title: Text,
    situation: Option<Text>,
    recovery: Option<Spanned<u32>>,
    rout_recovery: Option<Spanned<u32>>,
    side: Spanned<Vec<Side>>,
    #[serde(default)]
    unit: Vec<Spanned<Unit>>,
    battle: Spanned<Vec<Spanned<Battle>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Side {
    id: Text,
    name: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unit {
    id: Text,
    side: Text,
    name: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Battle {
    id: Text,
    scenario: Option<Text>,
    points: Option<Spanned<u32>>,
    /// For each of the campaign's sides or units, the scenario's.
    #[serde(default)]
    sides: BTreeMap<Text, Text>,
    #[serde(default)]
    units: BTreeMap<Text, Text>,
    #[serde(default)]
    zones: BTreeMap<Text, Zone>,
    #[serde(default)]
    drafts: BTreeMap<Text, Spanned<u32>>,
    next: Option<Text>,
    #[serde(default)]
    if_won_by: BTreeMap<Text, Text>,
}

/// Reads the text of a campaign. `load` gives the scenario of a name.
pub fn read_campaign(text: &str, file_name: &str, load: &dyn Fn(&str) -> Result<Scenario>) -> Result<Campaign> {
    let text = quotes::straightened(text);
    let advice = "Mend that line. `galloper campaign show august-1870 --source` prints a campaign to compare with.";
    let file = toml::from_str(&text).map_err(|error| toml_mistake(error, advice));
    let campaign = file.and_then(|file| build(&file, load));
    campaign.map_err(|mistake| mistake.locate(&text, 1).in_file(file_name))
}

fn build(file: &File, load: &dyn Fn(&str) -> Result<Scenario>) -> Result<Campaign, Mistake> {
    let [first, second] = &file.side.get_ref()[..] else {
        return Err(Mistake::new(file.side.span(), "a campaign has two sides", "Write two [[side]] sections."));
    };
    let one = seat_id(&first.id, &[])?;
    let sides = [(one, first), (seat_id(&second.id, &[one])?, second)];
    let seat = |(id, side): &(Word, &Side)| {
        Ok(Commander {
            id: (*id).into(),
            side: (*id).into(),
            name: name_or_id(side.name.as_ref(), *id)?,
            briefing: String::new(),
        })
    };
    let seats = [seat(&sides[0])?, seat(&sides[1])?];

    at_most(&file.unit, 1000, "units")?;
    let (mut spellings, mut units) = (HashSet::new(), Vec::new());
    for unit in file.unit.iter().map(Spanned::get_ref) {
        let id = unit_id(&unit.id, &mut spellings)?;
        units.push(Veteran {
            id,
            side: seats[rank_of(&unit.side, &seats)?].side,
            name: name_or_id(unit.name.as_ref(), id.word())?,
        });
    }

    let battles = file.battle.get_ref();
    at_most(battles, 50, "battles")?;
    if battles.is_empty() {
        return Err(Mistake::new(file.battle.span(), "this campaign has no battles", "Write a [[battle]] section."));
    }
    let mut legs: Vec<CampaignBattle> = Vec::new();
    for battle in battles.iter().map(Spanned::get_ref) {
        if battle.id.get_ref() == END || legs.iter().any(|leg| leg.id.as_str() == battle.id.get_ref()) {
            return Err(Mistake::new(
                battle.id.span(),
                format!("the id \"{}\" is taken", battle.id),
                "Choose another.",
            ));
        }
        let source = battle.scenario.as_ref().unwrap_or(&battle.id);
        let scenario =
            load(source.get_ref()).map_err(|error| Mistake::new(source.span(), error.cause, error.remedy))?;
        let mut scenario = under_sides(scenario, battle, &seats)?;
        let veterans = enlist(&mut scenario, battle, &units, &legs)?;
        for (side, zone) in &battle.zones {
            let rank = scenario.settings.rank(seats[rank_of(side, &seats)?].side);
            add_zone(&mut scenario, rank, zone)?;
        }
        let (mut drafts, place) = ([0; 2], |name: &Text| {
            choose(name, "battle", battles.iter().map(|other| other.get_ref().id.get_ref().as_str()).chain([END]))
        });
        for (side, percent) in &battle.drafts {
            drafts[rank_of(side, &seats)?] = within(percent, 0..=100, "a draft")?;
        }
        let mut next = [battle.next.as_ref().map(place).transpose()?.unwrap_or(battles.len()); 3];
        for (side, name) in &battle.if_won_by {
            next[rank_of(side, &seats)?] = place(name)?;
        }
        let points = battle.points.as_ref().map_or(Ok(1), |points| within(points, 0..=1000, "a battle's points"))?;
        legs.push(CampaignBattle {
            id: id(&battle.id)?,
            scenario,
            veterans,
            points,
            drafts,
            next: next.map(|leg| Some(leg).filter(|&leg| leg < battles.len())),
        });
    }
    check_roads(&legs, battles)?;
    if let Some(idle) = units.iter().position(|unit| legs.iter().all(|leg| !leg.veterans.contains(&unit.id))) {
        let remedy = format!("Add it to a battle's units, as in units = {{ {} = \"its id there\" }}.", units[idle].id);
        return Err(Mistake::new(
            file.unit[idle].get_ref().id.span(),
            format!("{} is in no battle", units[idle].id),
            remedy,
        ));
    }
    let share = |given: &Option<Spanned<u32>>, usual| {
        given.as_ref().map_or(Ok(usual), |given| within(given, 0..=100, "a recovery"))
    };
    let recovery = share(&file.recovery, 50)?;
    let (title, situation) = (name(&file.title)?, prose(file.situation.as_ref())?);
    Ok(Campaign { title, situation, recovery, rout_recovery: share(&file.rout_recovery, recovery / 2)?, units, legs })
}

fn rank_of(written: &Text, seats: &[Commander; 2]) -> Result<usize, Mistake> {
    choose(written, "side", seats.iter().map(|seat| seat.id.as_str()))
}

/// The scenario with the campaign's sides, each under one commander.
fn under_sides(mut scenario: Scenario, battle: &Battle, seats: &[Commander; 2]) -> Result<Scenario, Mistake> {
    let theirs = scenario.settings.sides.each_ref().map(|side| side.id);
    // Whether the campaign's first side is the scenario's second. One side that is known settles it.
    let mut is_swapped = (0..4).find(|pair| seats[pair / 2].side == theirs[pair % 2]).map(|pair| pair / 2 != pair % 2);
    for (ours, other) in &battle.sides {
        is_swapped = Some(
            rank_of(ours, seats)? != choose(other, "side in that scenario called", theirs.iter().map(SideId::as_str))?,
        );
    }
    let remedy = format!("Say which is which, as in sides = {{ {} = \"{}\" }}.", seats[0].id, theirs[0]);
    let is_swapped = is_swapped
        .ok_or_else(|| Mistake::new(battle.id.span(), "this scenario's sides are not the campaign's", remedy))?;
    let mut commanders = seats.clone();
    for (rank, old) in theirs.into_iter().enumerate() {
        // What all of a side's commanders are told is the side's own briefing.
        let briefings: Vec<&str> =
            scenario.commanders.iter().filter(|seat| seat.side == old).map(|seat| seat.briefing.as_str()).collect();
        let shared =
            briefings[0].split("\n\n").filter(|paragraph| briefings.iter().all(|other| other.contains(paragraph)));
        let seat = &mut commanders[rank ^ usize::from(is_swapped)];
        seat.briefing = shared.collect::<Vec<_>>().join("\n\n");
        let side = &mut Arc::make_mut(&mut scenario.settings).sides[rank];
        (side.id, side.name) = (seat.side, seat.name.clone());
    }
    for unit in scenario.units.iter_mut().map(Arc::make_mut) {
        unit.side = scenario.settings.sides[usize::from(unit.side == theirs[1])].id;
        unit.commander = unit.side.word().into();
    }
    Ok(Scenario { commanders: commanders.into(), ..scenario })
}

/// Gives the campaign's units their parts in a scenario, and returns their ids.
fn enlist(
    scenario: &mut Scenario,
    battle: &Battle,
    units: &[Veteran],
    earlier: &[CampaignBattle],
) -> Result<Vec<UnitId>, Mistake> {
    let mut parts: BTreeMap<usize, (&Veteran, &Text)> = BTreeMap::new();
    for (ours, theirs) in &battle.units {
        let veteran = &units[choose(ours, "unit in this campaign called", units.iter().map(|unit| unit.id.as_str()))?];
        let part = choose(theirs, "unit in that scenario called", scenario.units.iter().map(|unit| unit.id.as_str()))?;
        let (spec, wrong) = (&scenario.units[part], |cause: String| {
            Err(Mistake::new(theirs.span(), cause, "Choose another of the scenario's units."))
        });
        let mut before =
            earlier.iter().filter(|leg| leg.veterans.contains(&veteran.id)).flat_map(|leg| &leg.scenario.units);
        if spec.side != veteran.side {
            return wrong(format!("{theirs} is not on the side of {ours}"));
        } else if let Some(other) = before.find(|unit| unit.id == veteran.id && unit.kind != spec.kind) {
            return wrong(format!("{theirs} is {}, but {ours} is {}", spec.kind, other.kind));
        } else if let Some((other, _)) = parts.insert(part, (veteran, ours)) {
            return wrong(format!("{} plays {theirs} already", other.id));
        }
    }
    for (part, (veteran, _)) in &parts {
        let spec = Arc::make_mut(&mut scenario.units[*part]);
        (spec.id, spec.name) = (veteran.id, veteran.name.clone());
    }
    let namesakes =
        |id: UnitId| scenario.units.iter().filter(|unit| spelling(unit.id.as_str()) == spelling(id.as_str())).count();
    match parts.values().find(|(veteran, _)| namesakes(veteran.id) > 1) {
        Some((_, ours)) => Err(Mistake::new(
            ours.span(),
            format!("that scenario has another unit called {ours}"),
            "Give the campaign's unit another id.",
        )),
        None => Ok(parts.values().map(|(veteran, _)| veteran.id).collect()),
    }
}

/// Every battle must be on some road from the first to the end.
fn check_roads(legs: &[CampaignBattle], battles: &[Spanned<Battle>]) -> Result<(), Mistake> {
    let (mut is_reached, mut can_end): (Vec<bool>, _) =
        ((0..legs.len()).map(|leg| leg == 0).collect(), vec![false; legs.len()]);
    for (number, leg) in legs.iter().enumerate().cycle().take(legs.len() * legs.len()) {
        can_end[number] = leg.next.iter().any(|next| next.is_none_or(|next| can_end[next]));
        leg.next.iter().flatten().for_each(|&next| is_reached[next] |= is_reached[number]);
    }
    let blame = |flags: &[bool], cause: &str, remedy: &str| {
        let battle = flags.iter().position(|flag| !flag).map(|number| &battles[number].get_ref().id);
        battle.map_or(Ok(()), |id| Err(Mistake::new(id.span(), format!("{cause} {id}"), remedy)))
    };
    blame(
        &can_end,
        "the campaign cannot end once it reaches",
        "Let one result of it, or of a battle after it, lead to \"end\".",
    )?;
    blame(&is_reached, "no result leads to", "Name it in another battle's next or if_won_by, or remove it.")
}
