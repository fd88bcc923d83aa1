//! A campaign file as written, with the place of each value. `docs/campaigns.md` describes it.
//!
//! serde quotes the names of these structs in its errors, so users see them.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::file::Zone;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CampaignFile {
    pub title: Spanned<String>,
    pub situation: Option<Spanned<String>>,
    pub recovery: Option<Spanned<u32>>,
    pub rout_recovery: Option<Spanned<u32>>,
    pub side: Spanned<Vec<CampaignSideSection>>,
    #[serde(default)]
    pub unit: Vec<Spanned<VeteranSection>>,
    pub battle: Spanned<Vec<Spanned<BattleSection>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[side]] section")]
pub struct CampaignSideSection {
    pub id: Spanned<String>,
    pub name: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[unit]] section")]
pub struct VeteranSection {
    pub id: Spanned<String>,
    pub side: Spanned<String>,
    pub name: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[battle]] section")]
pub struct BattleSection {
    pub id: Spanned<String>,
    /// The scenario's name, if it is not the battle's id.
    pub scenario: Option<Spanned<String>>,
    pub points: Option<Spanned<u32>>,
    /// For each of the campaign's sides, the scenario's.
    #[serde(default)]
    pub sides: BTreeMap<Spanned<String>, Spanned<String>>,
    /// For each of the campaign's units, the scenario's.
    #[serde(default)]
    pub units: BTreeMap<Spanned<String>, Spanned<String>>,
    #[serde(default)]
    pub zones: BTreeMap<Spanned<String>, Zone>,
    #[serde(default)]
    pub drafts: BTreeMap<Spanned<String>, Spanned<u32>>,
    /// The battle that follows, unless `if_won_by` names another.
    pub next: Option<Spanned<String>>,
    #[serde(default)]
    pub if_won_by: BTreeMap<Spanned<String>, Spanned<String>>,
}
