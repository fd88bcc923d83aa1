//! What changed in a turn, as sentences that each have a weight. The summary prints the heaviest.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::narrator::Narrator;
use super::wording::{agreeing, removed, some_of, sounds_plural};
use crate::geometry::{Pose, Segment};
use crate::id::{SideId, UnitId};
use crate::model::{ActionKind, Cause, Event, Fighter, Movement, Status};
use crate::scenario::{Formation, Shape, Terrain};
use crate::text::capitalised;
use crate::view::Headline;

/// The percentage of a unit that fire must cost it to be among the chief news of a turn.
const HEAVY_FIRE: u32 = 15;

/// From the least to the most newsworthy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    March,
    Position,
    Crossing,
    /// With the percentage of the unit that it cost.
    Fire(u32),
    Rally,
    Sighting,
    Arrival,
    /// The same, from `HEAVY_FIRE` up.
    HeavyFire(u32),
    Flight,
    Melee,
    UnitLost,
    Objective,
}

pub struct News {
    pub weight: Weight,
    /// The number of the event that it tells of.
    pub when: usize,
    /// The units that the sentence begins with. With none, `deed` is the whole of it.
    units: Vec<UnitId>,
    deed: String,
}

impl News {
    fn of(weight: Weight, unit: UnitId, deed: impl Into<String>) -> Self {
        Self::of_all(weight, vec![unit], deed.into())
    }

    fn of_all(weight: Weight, units: Vec<UnitId>, deed: String) -> Self {
        Self { weight, when: 0, units, deed }
    }

    pub fn sentence(&self, narrator: &Narrator) -> String {
        let subject = match self.units[..] {
            [] => return self.deed.clone(),
            [unit] => narrator.mention(unit),
            _ => some_of(&self.units),
        };
        let deed = agreeing(self.units.len() > 1 || sounds_plural(self.units[0]), &self.deed);
        capitalised(&format!("{subject} {deed}."))
    }
}

/// For each unit, those whose fire it has yet to take the losses of.
#[derive(Default)]
pub struct Firers {
    firers: HashMap<UnitId, Vec<UnitId>>,
    /// Those with an unseen enemy among them, so that no list would be whole.
    under_unseen_fire: BTreeSet<UnitId>,
}

impl Firers {
    pub fn note(&mut self, event: &Event) {
        match event {
            Event::Fired { unit, target, volleys, .. } if volleys.iter().any(|volley| volley.hits > 0) => {
                self.add(*target, *unit)
            }
            // A shot that falls on the ground strikes whoever is there, and any other its target.
            Event::Acted(shot) if shot.kind == ActionKind::Fire && !shot.patches.is_empty() => {
                for victim in shot.victims.iter().filter(|victim| victim.hits > 0) {
                    self.add(victim.unit, shot.unit);
                }
            }
            Event::Acted(_) => {
                if let Some((firer, target)) = event.shot() {
                    self.add(target, firer);
                }
            }
            Event::FiredOn { unit, .. } => {
                self.under_unseen_fire.insert(*unit);
            }
            _ => {}
        }
    }

    fn add(&mut self, target: UnitId, firer: UnitId) {
        self.firers.entry(target).or_default().push(firer);
    }

    pub fn take(&mut self, unit: UnitId) -> Vec<UnitId> {
        let firers = self.firers.remove(&unit).unwrap_or_default();
        if self.under_unseen_fire.remove(&unit) { Vec::new() } else { firers }
    }
}

/// What fire did to one unit in the turn.
#[derive(Default)]
struct Toll {
    fell: u32,
    left_ranks: u32,
    /// What else came of it, as it follows the unit's name.
    aftermath: Option<&'static str>,
    when: usize,
    firers: Vec<UnitId>,
}

impl Narrator<'_> {
    /// The heaviest first.
    pub fn news(&self) -> Vec<News> {
        let mut all: Vec<News> = Vec::new();
        let mut places: HashMap<(Option<SideId>, String), usize> = HashMap::new();
        for (when, event) in self.view.events.iter().enumerate() {
            let Some(news) = self.news_of(event).map(|news| News { when, ..news }) else { continue };
            // Units of one side that did the same share a sentence.
            let side = news.units.first().and_then(|&unit| self.piece(unit)).map(|piece| piece.side());
            let place = *places.entry((side, news.deed.clone())).or_insert(all.len());
            match all.get_mut(place) {
                Some(earlier) if news.units.iter().all(|unit| !earlier.units.contains(unit)) => {
                    earlier.units.extend(news.units)
                }
                Some(_) => {}
                None => all.push(news),
            }
        }
        all.extend(self.heaviest_fire());
        if all.len() < 3 {
            all.extend(self.view.settings.sides.iter().filter_map(|side| self.manoeuvres(side.id)));
        }
        all.sort_by_key(|news| std::cmp::Reverse(news.weight));
        all
    }

    fn news_of(&self, event: &Event) -> Option<News> {
        let whereabouts = |unit: UnitId| self.piece(unit).map(|piece| self.whereabouts(piece.pose.at));
        Some(match event {
            Event::Held { objective, side: side @ Some(_) } => {
                News::of_all(Weight::Objective, Vec::new(), self.held(*objective, *side)?)
            }
            Event::Removed { unit, status, .. } => News::of(Weight::UnitLost, *unit, self.end_of(*unit, *status)),
            Event::Fought { sides, winner } => self.fight(sides, *winner)?,
            Event::Overrun { unit, by, .. } if self.piece(*unit)?.is_on_table() => {
                News::of(Weight::Melee, *by, format!("overran {unit} {}", self.where_it_fought(*by)?))
            }
            Event::Contact(contact) if self.view.contacts.contains(contact) => {
                let verb = if contact.is_charge { "charged home on" } else { "closed with" };
                let deed = format!("{verb} {} {}", contact.defender, whereabouts(contact.defender)?);
                News::of(Weight::Melee, contact.attacker, deed)
            }
            Event::Reformed { unit, pose } => {
                News::of(Weight::Rally, *unit, format!("rallied {}", self.whereabouts(pose.at)))
            }
            Event::Sighted { unit, at } if self.view.seat.is_some() && self.known(*unit).is_some() => {
                News::of(Weight::Sighting, *unit, format!("came into view {}", self.whereabouts(*at)))
            }
            Event::FiredOn { unit, from } => News::of(
                Weight::Sighting,
                *unit,
                format!("came under fire from an unseen enemy to the {}", from.compass()),
            ),
            Event::Arrived { unit, .. } => News::of(Weight::Arrival, *unit, "reached the field"),
            Event::Formed { unit, formation: Formation::Unlimbered } => {
                News::of(Weight::Position, *unit, format!("unlimbered {}", whereabouts(*unit)?))
            }
            Event::Moved(movement) => self.ground_gained(movement)?,
            _ => match self.view.wording.headline(event, self)? {
                Headline::Melee(deed) => News::of(Weight::Melee, event.unit()?, deed),
                Headline::Flight { deed, .. } => News::of(Weight::Flight, event.unit()?, deed),
                Headline::LeftRanks(_) | Headline::AfterFire(_) => return None,
            },
        })
    }

    /// How a unit left play, and what brought it to that.
    fn end_of(&self, unit: UnitId, status: Status) -> String {
        let (mut cause, mut overrun_by) = (None, None);
        for event in self.view.events.iter().filter(|event| event.unit() == Some(unit)) {
            match event {
                Event::Lost { cause: latest, .. } => cause = Some(*latest),
                Event::Overrun { by, .. } => overrun_by = Some(by),
                _ => {}
            }
        }
        match (status, overrun_by, cause) {
            (Status::Fled, _, Some(Cause::Fire)) => "fled the field under fire".to_owned(),
            (Status::Fled, _, Some(Cause::Melee)) => "broke in a melee and fled the field".to_owned(),
            (Status::Destroyed | Status::Captured, Some(by), _) => format!("{} by {by}", removed(status)),
            (Status::Destroyed, _, Some(Cause::Fire)) => "was destroyed by fire".to_owned(),
            (Status::Destroyed | Status::Captured, _, Some(Cause::Melee)) => format!("{} in a melee", removed(status)),
            _ => removed(status).to_owned(),
        }
    }

    fn fight(&self, sides: &[Vec<Fighter>; 2], winner: Option<SideId>) -> Option<News> {
        let first = winner.map_or(0, |winner| self.view.settings.rank(winner));
        let units = |rank: usize| sides[rank].iter().map(|fighter| fighter.unit).collect::<Vec<_>>();
        let place = self.where_it_fought(*units(first).first()?)?;
        let enemies = some_of(&units(1 - first));
        let deed = match winner {
            Some(_) => format!("broke {enemies} hand to hand {place}"),
            None => format!("fought {enemies} to a standstill {place}"),
        };
        Some(News::of_all(Weight::Melee, units(first), deed))
    }

    /// It may have run since.
    fn where_it_fought(&self, unit: UnitId) -> Option<String> {
        let left_from = self.view.events.iter().find_map(|event| match event {
            Event::Detached { unit: left, group, .. } if *left == unit => Some(group.at),
            _ => None,
        });
        Some(self.whereabouts(left_from.unwrap_or(self.piece(unit)?.pose.at)))
    }

    /// A move that crossed water, or ended on ground worth having.
    fn ground_gained(&self, movement: &Movement) -> Option<News> {
        let (from, to) = (*movement.path.first()?, *movement.path.last()?);
        let legs = || Segment::legs(from, &movement.path[1..]);
        self.view.field.terrain.iter().find_map(|feature| match &feature.shape {
            Shape::Path(water) if feature.kind.is_water() && legs().any(|leg| !water.crossings(leg).is_empty()) => {
                Some(News::of(Weight::Crossing, movement.unit, format!("crossed {}", feature.title())))
            }
            Shape::Outline(area) if area.contains(to) && !area.contains(from) => {
                let verb = if feature.kind == Terrain::Hill { "climbed" } else { "entered" };
                Some(News::of(Weight::Position, movement.unit, format!("{verb} {}", feature.title())))
            }
            _ => None,
        })
    }

    /// The units still in play that suffered heavily from fire, or else the one on each side that suffered most.
    fn heaviest_fire(&self) -> Vec<News> {
        let (mut tolls, mut firers) = (BTreeMap::<UnitId, Toll>::new(), Firers::default());
        for (when, event) in self.view.events.iter().enumerate() {
            firers.note(event);
            match event {
                Event::Lost { unit, figures, cause: Cause::Fire, .. } => {
                    let toll = tolls.entry(*unit).or_default();
                    toll.fell += figures;
                    toll.when = when;
                    toll.firers.extend(firers.take(*unit));
                }
                Event::Retired { unit, .. } => tolls.entry(*unit).or_default().aftermath = Some("was driven back"),
                _ => match (self.view.wording.headline(event, self), event.unit()) {
                    (
                        Some(Headline::LeftRanks(figures) | Headline::Flight { left_under_fire: figures, .. }),
                        Some(unit),
                    ) => tolls.entry(unit).or_default().left_ranks += figures,
                    (Some(Headline::AfterFire(deed)), Some(unit)) => {
                        tolls.entry(unit).or_default().aftermath = Some(deed)
                    }
                    _ => {}
                },
            }
        }
        let news = |(unit, toll): (&UnitId, &Toll)| {
            let piece = self.piece(*unit).filter(|piece| toll.fell > 0 && piece.status == Status::Active)?;
            let mut deed = self.lost(*unit, toll.fell, Cause::Fire, &toll.firers)?;
            let mut percent = (2 * toll.fell + toll.left_ranks) * 50 / piece.spec.figures.max(1);
            if self.has_lost_its_ranks(*unit) {
                deed += ", which emptied the ranks";
                percent = 100;
            } else if toll.left_ranks > 0 && piece.stands() {
                deed += &format!(", and {} more left the ranks", toll.left_ranks);
            } else if let Some(aftermath) = toll.aftermath {
                deed += &format!(", and {}", agreeing(sounds_plural(*unit), aftermath));
            }
            let weight = if percent >= HEAVY_FIRE { Weight::HeavyFire(percent) } else { Weight::Fire(percent) };
            Some((piece.side(), News { when: toll.when, ..News::of(weight, *unit, deed) }))
        };
        let mut all: Vec<(SideId, News)> = tolls.iter().filter_map(news).collect();
        all.sort_by_key(|(_, news)| std::cmp::Reverse(news.weight));
        let mut sides_told = BTreeSet::new();
        all.retain(|(side, news)| sides_told.insert(*side) || matches!(news.weight, Weight::HeavyFire(_)));
        all.into_iter().map(|(_, news)| news).collect()
    }

    /// Which way a side moved on the whole, and who is now foremost or hindmost.
    fn manoeuvres(&self, side: SideId) -> Option<News> {
        let view = self.view;
        let facing = view.settings.side(side).edge.forward();
        let forwardness = |at| Pose { facing, ..Pose::default() }.relative(at).1;
        let mut moves = Vec::new();
        for event in &view.events {
            if let Event::Moved(movement) = event
                && self.piece(movement.unit).is_some_and(|piece| piece.side() == side)
            {
                moves.push((movement.unit, *movement.path.first()?, *movement.path.last()?));
            }
        }
        let gained: i64 = moves.iter().map(|&(_, from, to)| forwardness(to) - forwardness(from)).sum();
        let name = self.side(side);
        let deed = match moves.iter().max_by_key(|&&(_, _, to)| forwardness(to)) {
            None if view.is_fogged && view.side() != Some(side) => format!("Nothing was seen of any move by {name}."),
            // In the middle of a turn, those who have not moved may yet.
            None if view.track.is_midway() => return None,
            None => format!("{name} stood fast."),
            Some(&(unit, _, at)) => {
                let way = match gained / moves.len() as i64 {
                    100.. => "came on",
                    ..-199 => "gave ground",
                    _ => "shifted ground",
                };
                match moves.iter().all(|(other, ..)| *other == unit) {
                    true => format!("{name} moved only {unit}, now {}.", self.whereabouts(at)),
                    false => format!("{name} {way}, with {unit} foremost, {}.", self.whereabouts(at)),
                }
            }
        };
        Some(News::of_all(Weight::March, Vec::new(), capitalised(&deed)))
    }
}
