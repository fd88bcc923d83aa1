//! The two armies as one side knows them, and what it is worth to stand in a place.

use super::choice::{Choice, Deed};
use crate::geometry::{Block, Grid, INCH, Length, Point, Pose};
use crate::id::{SideId, UnitId};
use crate::model::{Aspect, Piece};
use crate::scenario::{Formation, Kind, Station};
use crate::view::{Capabilities, CombatEstimates, Stance, TerrainQueries, View, VisibleUnit};

/// A unit pays heed to only so many of the nearest enemies.
const HEEDED: usize = 6;
/// For so many turns, an enemy who has passed out of sight is taken to be still there.
const MEMORY: u32 = 4;

pub struct Friend<'a> {
    pub known: &'a VisibleUnit,
    pub arms: Capabilities,
    /// Where it will be after this turn, as far as that is settled.
    pub bound: Point,
    /// The ground that it will cover there.
    pub block: Block,
    pub is_pinned: bool,
}

pub struct Foe<'a> {
    pub piece: &'a Piece,
    pub arms: Capabilities,
    pub block: Block,
    pub is_seen: bool,
    /// How many friends are charging it or in a melee with it.
    pub chargers: i64,
    pub is_pinned: bool,
    /// How many have been told to fire at it.
    pub firers: i64,
}

pub struct Situation<'a> {
    pub view: &'a View,
    pub side: SideId,
    pub tactics: &'a dyn CombatEstimates,
    pub survey: &'a dyn TerrainQueries,
    pub grid: Grid,
    /// The side's units that stand, whoever commands them.
    pub friends: Vec<Friend<'a>>,
    pub foes: Vec<Foe<'a>>,
    /// Counting this one.
    pub turns_left: i64,
}

/// An enemy that matters to one unit.
pub struct Heeded {
    pub foe: usize,
    /// How far from it the nearest other friends will be.
    rivals: [Length; 3],
}

/// A turn in some place, in thousandths of a unit.
#[derive(Clone, Copy, Default)]
pub struct Exchange {
    pub dealt: i64,
    pub taken: i64,
    pub target: Option<usize>,
}

impl<'a> Situation<'a> {
    pub fn new(view: &'a View, side: SideId, tactics: &'a dyn CombatEstimates, survey: &'a dyn TerrainQueries) -> Self {
        let opponents =
            |unit: UnitId| view.contacts.iter().filter(|contact| contact.opponent_of(unit).is_some()).count() as i64;
        let friends = view.units.iter().filter(|known| known.piece.side() == side && known.piece.stands());
        let friends = friends.map(|known| Friend {
            known,
            arms: tactics.arms(&known.piece),
            bound: known.piece.pose.at,
            block: known.piece.block(),
            is_pinned: opponents(known.piece.id()) > 0,
        });
        let remembered =
            view.traces.iter().filter(|trace| trace.turn + MEMORY > view.track.turn).map(|trace| (&trace.piece, false));
        let foes = view.pieces().map(|piece| (piece, true)).chain(remembered);
        let foes = foes
            .filter(|(piece, _)| piece.side() != side && piece.is_on_table() && piece.kind() != Kind::Leader)
            .map(|(piece, is_seen)| {
                let chargers = opponents(piece.id());
                Foe {
                    piece,
                    arms: tactics.arms(piece),
                    block: piece.block(),
                    is_seen,
                    chargers,
                    is_pinned: chargers > 0,
                    firers: 0,
                }
            });
        let turns_left = i64::from(view.settings.turns.saturating_sub(view.track.turn));
        // Every tie between units then goes by seniority, as in the rules.
        let grid = view.field.grid;
        let mut friends: Vec<Friend> = friends.collect();
        friends.sort_by_cached_key(|friend| view.settings.seniority(&grid, &friend.known.piece.spec));
        let mut foes: Vec<Foe> = foes.collect();
        foes.sort_by_cached_key(|foe| view.settings.seniority(&grid, &foe.piece.spec));
        Self { view, side, tactics, survey, grid, friends, foes, turns_left }
    }

    /// Lets those who choose later reckon with this choice.
    pub fn commit(&mut self, friend: usize, choice: &Choice) {
        let threat = choice.danger.map(|foe| self.foes[foe].piece.pose.at);
        self.friends[friend].block = self.block_at(friend, choice.to, choice.stance.formation, threat);
        self.friends[friend].bound = choice.to;
        match (choice.deed, choice.target) {
            (Deed::Charge, Some(foe)) => self.foes[foe].chargers += 1,
            (_, Some(foe)) => self.foes[foe].firers += 1,
            _ => {}
        }
    }

    /// The ground that a friend would cover at `at`, facing `threat` or else the way that it came.
    pub fn block_at(&self, friend: usize, at: Point, formation: Formation, threat: Option<Point>) -> Block {
        let piece = &self.friends[friend].known.piece;
        let facing = piece.pose.facing.or_along(threat.map_or(at - piece.pose.at, |threat| threat - at));
        piece.block_as(Pose { at, facing }, formation)
    }

    /// Whether no other friend will be on that ground.
    pub fn has_room(&self, friend: usize, block: &Block) -> bool {
        let is_in_the_way = |(other, rival): (usize, &Friend)| {
            other != friend && rival.block.overlaps(block) && rival.known.piece.kind() != Kind::Leader
        };
        self.grid.is_board() || !self.friends.iter().enumerate().any(is_in_the_way)
    }

    /// Settles a tie between places.
    pub fn station(&self, at: Point) -> Station {
        self.view.settings.station(&self.grid, self.side, at)
    }

    pub fn range(&self, at: Point, foe: usize) -> Length {
        self.grid.gap_to(&self.foes[foe].block, at)
    }

    /// The nearest first.
    pub fn heeded_by(&self, friend: usize) -> Vec<Heeded> {
        let at = self.friends[friend].known.piece.pose.at;
        let mut foes: Vec<usize> = (0..self.foes.len()).collect();
        foes.sort_by_cached_key(|&foe| self.foes[foe].piece.pose.at.distance_squared(at));
        let heed = |foe: usize| {
            let mut rivals = [Length::MAX; 3];
            let others = self
                .friends
                .iter()
                .enumerate()
                .filter(|(other, rival)| *other != friend && rival.known.piece.kind() != Kind::Leader);
            for (_, other) in others {
                rivals[2] = rivals[2].min(other.bound.distance_squared(self.foes[foe].piece.pose.at));
                rivals.sort_unstable();
            }
            Heeded { foe, rivals }
        };
        foes.into_iter().take(HEEDED).map(heed).collect()
    }

    fn stance_of(&self, foe: &Piece, from: Point) -> Stance {
        Stance { formation: foe.formation, prone: foe.prone, is_covered: self.survey.is_covered(foe.pose.at, from) }
    }

    pub fn odds(&self, friend: usize, foe: usize) -> i64 {
        let (piece, enemy) = (&self.friends[friend].known.piece, &self.foes[foe]);
        // One who is being fought already has no front to spare.
        let aspect =
            self.survey.aspect(piece, enemy.piece).max(if enemy.chargers > 0 { Aspect::Flank } else { Aspect::Front });
        let odds = self.tactics.odds(piece, enemy.piece, aspect, self.stance_of(enemy.piece, piece.pose.at));
        let can_join = |(other, ally): (usize, &Friend)| {
            let is_free = other != friend && ally.bound == ally.known.piece.pose.at && !ally.is_pinned;
            is_free && ally.arms.charge.is_some_and(|reach| self.range(ally.bound, foe) <= reach)
        };
        let help = if enemy.chargers > 0 {
            20
        } else {
            10 * i64::from(odds >= 45 && self.friends.iter().enumerate().any(can_join))
        };
        (odds + help * i64::from(odds > 10)).min(100)
    }

    /// What a turn at `at` would give and cost. `stance` says nothing of cover.
    pub fn exchange(&self, friend: usize, heeded: &[Heeded], at: Point, stance: Stance) -> Exchange {
        let Friend { known: VisibleUnit { piece, .. }, arms, .. } = &self.friends[friend];
        let reach = |arms: &Capabilities| arms.bands.last().map_or(-1, |(_, reach)| *reach);
        let mut exchange = Exchange::default();
        for Heeded { foe, rivals } in heeded {
            let (enemy, range) = (&self.foes[*foe], self.range(at, *foe));
            let (there, is_free) = (enemy.piece.pose.at, !enemy.is_pinned && enemy.piece.stands());
            // The enemy will not stand still either.
            let closer = (range - enemy.arms.steady.map_or(0, |(_, stride)| stride / 2)).max(INCH);
            let is_in_range = (!enemy.is_pinned && range <= reach(arms)) || (is_free && closer <= reach(&enemy.arms));
            let may_charge = is_free && enemy.arms.charge.is_some_and(|reach| range <= reach);
            // For horse, a charge that will be on offer next turn is as good as a shot.
            let is_poised = piece.kind() == Kind::Cavalry
                && enemy.piece.stands()
                && arms.charge.is_some_and(|reach| range <= reach);
            if is_poised && self.survey.can_reach(piece, there) {
                exchange.dealt = exchange
                    .dealt
                    .max((self.odds(friend, *foe) - 60) * if enemy.piece.kind() == Kind::Artillery { 9 } else { 5 });
            }
            if !is_in_range && !may_charge {
                continue;
            }
            let stance = Stance { is_covered: self.survey.is_covered(at, there), ..stance };
            let is_ahead = enemy.arms.arc.is_none_or(|arc| enemy.piece.pose.covers(arc + 15, at));
            let mut suffered = 0;
            if is_in_range && self.survey.can_see(at, there) {
                let harm = self.tactics.harm(piece, enemy.piece, range, self.stance_of(enemy.piece, at));
                // Fire tells most on guns, on the shaken, and where others are firing too.
                let weight = 100
                    + 40 * i64::from(enemy.piece.kind() == Kind::Artillery)
                    + 12 * enemy.firers.min(3)
                    + 50 * i64::from(enemy.piece.lost) / i64::from(enemy.piece.spec.figures.max(1))
                    - 50 * i64::from(!enemy.is_seen);
                if !enemy.is_pinned && !enemy.piece.is_abandoned() && harm * weight / 100 > exchange.dealt {
                    (exchange.dealt, exchange.target) = (harm * weight / 100, Some(*foe));
                }
                suffered = i64::from(is_free)
                    * self.tactics.harm(enemy.piece, piece, closer, stance)
                    * if is_ahead { 10 } else { 5 }
                    / 10;
            }
            if may_charge && self.survey.can_reach(enemy.piece, at) {
                suffered = suffered.max(
                    (self.tactics.odds(enemy.piece, piece, Aspect::Front, stance) - 50) * if is_ahead { 6 } else { 3 },
                );
            }
            // It shares an enemy's attention with every friend who is about as near.
            let sharers = rivals.iter().filter(|&&rival| rival / 3 <= at.distance_squared(there) / 2).count() as i64;
            exchange.taken += suffered / (1 + sharers);
        }
        exchange
    }

    /// How many other troops will be within supporting distance of there; `None` if one will be on the very spot.
    pub fn supports(&self, friend: usize, at: Point) -> Option<i64> {
        let (elbow, arm) = if self.grid.is_board() { (INCH, Grid::CELL * 3 / 2) } else { (9 * INCH / 2, 13 * INCH) };
        let others = self
            .friends
            .iter()
            .enumerate()
            .filter(|(other, rival)| *other != friend && rival.known.piece.kind() != Kind::Leader);
        others
            .map(|(_, other)| other.bound.distance_squared(at))
            .try_fold(0, |count, squared| (squared >= elbow * elbow).then_some(count + i64::from(squared <= arm * arm)))
    }
}
