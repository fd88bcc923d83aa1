//! Reads a campaign: checks its sides and units, and loads a scenario for each of its battles.

use std::collections::HashSet;

use toml::Spanned;

use super::campaign_roles::{assign_sides, assign_veterans, campaign_side};
use super::campaign_routes::{END, check_routes, next_battles};
use super::sides::seat_id;
use super::syntax::SourceFile;
use super::units::unit_id;
use super::values::{self, at_most, id_is_taken, name_or_id, optional_within, within};
use super::zones::add_zone;
use crate::error::{Mistake, Result};
use crate::id::Word;
use crate::scenario::campaign::{Campaign, CampaignBattle, Veteran};
use crate::scenario::campaign_file::{BattleSection, CampaignFile, CampaignSideSection};
use crate::scenario::definition::Scenario;
use crate::scenario::limits::MAX_BATTLE_POINTS;
use crate::scenario::side::Commander;
use crate::scenario::side_index::PerSide;
use crate::text::quotes;

const MAX_VETERANS: usize = 1000;
const MAX_BATTLES: usize = 50;
const DEFAULT_BATTLE_POINTS: u32 = 1;
const DEFAULT_RECOVERY_PERCENT: u32 = 50;

const EXAMPLE: &str =
    "`galloper campaign show august-1870 --source` prints a campaign to compare with.";

/// Reads the text of a campaign. `load` gives the scenario of a name.
pub fn read_campaign(
    text: &str,
    file_name: Option<&str>,
    load: &dyn Fn(&str) -> Result<Scenario>,
) -> Result<Campaign> {
    let text = quotes::straightened(text);
    let source = SourceFile {
        name: file_name,
        text: &text,
    };
    let locate = |mistake| source.locate(mistake);

    let file: CampaignFile =
        toml::from_str(&text).map_err(|error| source.locate_syntax_error(error.into(), EXAMPLE))?;
    let mut builder = CampaignBuilder::new(&file).map_err(locate)?;
    for written in file.battle.get_ref().iter().map(Spanned::get_ref) {
        builder.check_id_is_free(&written.id).map_err(locate)?;
        let name = written.scenario.as_ref().unwrap_or(&written.id);
        let scenario = load(name.get_ref()).map_err(|error| source.blame(name.span(), error))?;
        builder.add_battle(written, scenario).map_err(locate)?;
    }
    builder.finish().map_err(locate)
}

/// A campaign whose battles are being added one by one.
struct CampaignBuilder<'a> {
    file: &'a CampaignFile,
    /// The one commander of each side.
    commanders: PerSide<Commander>,
    veterans: Vec<Veteran>,
    battles: Vec<CampaignBattle>,
}

impl<'a> CampaignBuilder<'a> {
    fn new(file: &'a CampaignFile) -> Result<Self, Mistake> {
        let commanders = commanders(file)?;
        let veterans = veterans(file, &commanders)?;
        at_most(file.battle.get_ref(), MAX_BATTLES, "battles")?;
        if file.battle.get_ref().is_empty() {
            let cause = "this campaign has no battles";
            return Err(Mistake::new(
                file.battle.span(),
                cause,
                "Write a [[battle]] section.",
            ));
        }
        Ok(Self {
            file,
            commanders,
            veterans,
            battles: Vec::new(),
        })
    }

    fn check_id_is_free(&self, written: &Spanned<String>) -> Result<(), Mistake> {
        let id = written.get_ref();
        if id == END || self.battles.iter().any(|battle| battle.id.as_str() == id) {
            return Err(id_is_taken(written));
        }
        Ok(())
    }

    fn add_battle(
        &mut self,
        written: &BattleSection,
        mut scenario: Scenario,
    ) -> Result<(), Mistake> {
        let commanders = &self.commanders;
        assign_sides(&mut scenario, written, commanders)?;
        let veterans = assign_veterans(&mut scenario, written, &self.veterans, &self.battles)?;
        for (side, zone) in &written.zones {
            let side = commanders[campaign_side(side, commanders)?].side;
            let index_in_scenario = scenario.settings.index_of(side);
            add_zone(&mut scenario, index_in_scenario, zone)?;
        }
        let mut drafts: PerSide<u32> = [0, 0];
        for (side, percent) in &written.drafts {
            let percent = within(percent, 0..=100, "a draft")?;
            drafts[campaign_side(side, commanders)?] = percent;
        }
        let next = next_battles(written, self.file, commanders)?;
        let points = optional_within(&written.points, 0..=MAX_BATTLE_POINTS, "a battle's points")?;
        self.battles.push(CampaignBattle {
            id: values::id(&written.id)?,
            scenario,
            veterans,
            points: points.unwrap_or(DEFAULT_BATTLE_POINTS),
            drafts,
            next,
        });
        Ok(())
    }

    fn finish(self) -> Result<Campaign, Mistake> {
        let file = self.file;
        check_routes(&self.battles, file)?;
        self.check_every_veteran_fights()?;
        let recovery = optional_within(&file.recovery, 0..=100, "a recovery")?;
        let recovery = recovery.unwrap_or(DEFAULT_RECOVERY_PERCENT);
        let title = values::name(&file.title)?;
        let situation = values::prose(&file.situation)?;
        let rout_recovery = optional_within(&file.rout_recovery, 0..=100, "a recovery")?;
        Ok(Campaign {
            title,
            situation,
            recovery,
            rout_recovery: rout_recovery.unwrap_or(recovery / 2),
            units: self.veterans,
            battles: self.battles,
        })
    }

    fn check_every_veteran_fights(&self) -> Result<(), Mistake> {
        for (veteran, written) in self.veterans.iter().zip(&self.file.unit) {
            let id = veteran.id;
            if !self
                .battles
                .iter()
                .any(|battle| battle.veterans.contains(&id))
            {
                let cause = format!("{id} is in no battle");
                let remedy = format!(
                    "Add it to a battle's units, as in units = {{ {id} = \"its id there\" }}."
                );
                return Err(Mistake::new(written.get_ref().id.span(), cause, remedy));
            }
        }
        Ok(())
    }
}

fn commanders(file: &CampaignFile) -> Result<PerSide<Commander>, Mistake> {
    let [first, second] = &file.side.get_ref()[..] else {
        let cause = "a campaign has two sides";
        return Err(Mistake::new(
            file.side.span(),
            cause,
            "Write two [[side]] sections.",
        ));
    };
    let first_id = seat_id(&first.id, &[])?;
    let second_id = seat_id(&second.id, &[first_id])?;
    Ok([commander(first, first_id)?, commander(second, second_id)?])
}

/// Each battle's scenario supplies the briefing.
fn commander(written: &CampaignSideSection, id: Word) -> Result<Commander, Mistake> {
    Ok(Commander {
        id: id.into(),
        side: id.into(),
        name: name_or_id(&written.name, id)?,
        briefing: String::new(),
    })
}

fn veterans(file: &CampaignFile, commanders: &PerSide<Commander>) -> Result<Vec<Veteran>, Mistake> {
    at_most(&file.unit, MAX_VETERANS, "units")?;
    let mut spellings = HashSet::new();
    let mut veterans = Vec::new();
    for written in file.unit.iter().map(Spanned::get_ref) {
        let id = unit_id(&written.id, &mut spellings)?;
        let side = commanders[campaign_side(&written.side, commanders)?].side;
        let name = name_or_id(&written.name, id.word())?;
        veterans.push(Veteran { id, side, name });
    }
    Ok(veterans)
}
