//! News of the units that suffered most from fire, added up over the turn.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::item::{Importance, News};
use crate::id::UnitId;
use crate::model::{Cause, Event, Piece, Status};
use crate::report::text::grammar::agreeing;
use crate::report::text::losses::{Firers, describe_loss, has_lost_its_ranks};
use crate::report::text::names::Narrator;
use crate::view::Headline;

/// The percentage of a unit that fire must cost it to be among the chief news of a turn.
const HEAVY_FIRE_PERCENT: u32 = 15;

/// What fire did to one unit in the turn.
#[derive(Default)]
struct FireDamage {
    casualties: u32,
    left_ranks: u32,
    /// What else came of it, as it follows the unit's name.
    aftermath: Option<&'static str>,
    /// The number of the event that gave its latest casualties.
    event_number: usize,
    firers: Vec<UnitId>,
}

/// The units still in play that suffered heavily from fire, or else the one on each side that
/// suffered most.
pub fn heaviest_fire(narrator: &Narrator) -> Vec<News> {
    let mut candidates = Vec::new();
    for (unit, damage) in damage_by_unit(narrator) {
        if let Some(piece) = narrator.piece(unit)
            && piece.status == Status::Active
            && damage.casualties > 0
            && let Some(news) = news_of_damage(narrator, piece, &damage)
        {
            candidates.push((piece.side(), news));
        }
    }
    candidates.sort_by_key(|(_, news)| Reverse(news.importance));

    let mut sides_told = BTreeSet::new();
    let mut chosen = Vec::new();
    for (side, news) in candidates {
        let is_worst_of_its_side = sides_told.insert(side);
        if is_worst_of_its_side || matches!(news.importance, Importance::HeavyFire { .. }) {
            chosen.push(news);
        }
    }
    chosen
}

fn damage_by_unit(narrator: &Narrator) -> BTreeMap<UnitId, FireDamage> {
    let view = narrator.view;
    let mut by_unit: BTreeMap<UnitId, FireDamage> = BTreeMap::new();
    let mut firers = Firers::default();
    for (event_number, event) in view.events.iter().enumerate() {
        firers.record(event);
        match event {
            Event::Lost {
                unit,
                figures,
                cause: Cause::Fire,
                ..
            } => {
                let damage = by_unit.entry(*unit).or_default();
                damage.casualties += figures;
                damage.event_number = event_number;
                damage.firers.extend(firers.take(*unit));
            }
            Event::Retired { unit, .. } => {
                by_unit.entry(*unit).or_default().aftermath = Some("was driven back");
            }
            _ => {
                if let Some(headline) = view.wording.headline(event, narrator)
                    && let Some(unit) = event.unit()
                {
                    by_unit.entry(unit).or_default().add_headline(&headline);
                }
            }
        }
    }
    by_unit
}

impl FireDamage {
    /// Takes in what the rule set says of one of its own events.
    fn add_headline(&mut self, headline: &Headline) {
        match headline {
            Headline::LeftRanks(figures) => self.left_ranks += figures,
            Headline::Flight {
                left_under_fire, ..
            } => self.left_ranks += left_under_fire,
            Headline::AfterFire(deed) => self.aftermath = Some(deed),
            Headline::Melee(_) => {}
        }
    }

    /// A man who left the ranks counts half as much as one who fell.
    fn percent_of(&self, piece: &Piece) -> u32 {
        (100 * self.casualties + 50 * self.left_ranks) / piece.spec.figures.max(1)
    }
}

fn news_of_damage(narrator: &Narrator, piece: &Piece, damage: &FireDamage) -> Option<News> {
    let unit = piece.id();
    let mut predicate = describe_loss(
        narrator,
        unit,
        damage.casualties,
        Cause::Fire,
        &damage.firers,
    )?;
    let mut percent_lost = damage.percent_of(piece);
    if has_lost_its_ranks(narrator, unit) {
        predicate += ", which emptied the ranks";
        percent_lost = 100;
    } else if damage.left_ranks > 0 && piece.stands() {
        predicate += &format!(", and {} more left the ranks", damage.left_ranks);
    } else if let Some(aftermath) = damage.aftermath {
        predicate += &format!(", and {}", agreeing(&[unit], aftermath));
    }
    let importance = if percent_lost >= HEAVY_FIRE_PERCENT {
        Importance::HeavyFire { percent_lost }
    } else {
        Importance::Fire { percent_lost }
    };
    Some(News {
        event_number: damage.event_number,
        ..News::of_unit(importance, unit, predicate)
    })
}
