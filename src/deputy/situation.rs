//! The two armies as one side knows them, with what its units have decided so far this turn.
//! Throughout the deputy, a `friend` or `foe` of type `usize` is an index into these lists.

use super::decision::{Decision, PlannedAction};
use crate::geometry::{Block, Grid, INCH, Length, Point, Pose};
use crate::id::{SideId, UnitId};
use crate::model::Piece;
use crate::scenario::{Formation, Kind, Station};
use crate::view::{Capabilities, CombatEstimates, Judgement, Speed, TerrainQueries, View};

/// For this many turns, an enemy who has passed out of sight is taken to be still there.
const TURNS_REMEMBERED: u32 = 4;
/// How far ahead the enemy is supposed to be when none is known.
const UNKNOWN_ENEMY_DISTANCE: Length = 24 * INCH;

/// Friends that are nearer together than this are in each other's way.
const CROWDED_ON_BOARD: Length = INCH;
const CROWDED_ON_TABLE: Length = 9 * INCH / 2;
/// Friends support each other up to this far apart.
const SUPPORT_RANGE_ON_BOARD: Length = Grid::CELL * 3 / 2;
const SUPPORT_RANGE_ON_TABLE: Length = 13 * INCH;

/// The open ground that a speed covers in a turn.
pub fn stride(speed: Speed) -> Length {
    let (_verb, length) = speed;
    length
}

/// One of the side's own units.
pub struct Friend<'a> {
    pub piece: &'a Piece,
    pub capabilities: Capabilities,
    /// Where it will be after this turn, as far as that is settled.
    pub destination: Point,
    /// The ground that it will cover there.
    pub block: Block,
    /// Whether it is in a melee.
    pub is_pinned: bool,
    /// Whether it has a counter-move to make.
    pub moves_second: bool,
}

impl Friend<'_> {
    pub fn at(&self) -> Point {
        self.piece.pose.at
    }

    pub fn is_leader(&self) -> bool {
        self.piece.kind() == Kind::Leader
    }

    pub fn is_foot_or_horse(&self) -> bool {
        matches!(self.piece.kind(), Kind::Infantry | Kind::Cavalry)
    }
}

/// An enemy unit that is in sight, or was lately.
pub struct Foe<'a> {
    pub piece: &'a Piece,
    pub capabilities: Capabilities,
    pub block: Block,
    pub is_seen: bool,
    /// Whether it is in a melee.
    pub is_pinned: bool,
    /// How many friends are charging it or in a melee with it.
    pub chargers: i64,
    /// How many friends have been told to fire at it.
    pub firers: i64,
}

impl Foe<'_> {
    pub fn at(&self) -> Point {
        self.piece.pose.at
    }

    /// Whether it can fire or charge.
    pub fn is_free(&self) -> bool {
        !self.is_pinned && self.piece.stands()
    }
}

pub struct Situation<'a> {
    pub view: &'a View,
    pub side: SideId,
    pub estimates: &'a dyn CombatEstimates,
    pub terrain: &'a dyn TerrainQueries,
    pub grid: Grid,
    /// The side's units that stand, whoever commands them.
    pub friends: Vec<Friend<'a>>,
    /// The enemy's troops, without their leaders.
    pub foes: Vec<Foe<'a>>,
    /// Counting this one.
    pub turns_left: i64,
}

impl<'a> Situation<'a> {
    pub fn new(
        view: &'a View,
        side: SideId,
        estimates: &'a dyn CombatEstimates,
        terrain: &'a dyn TerrainQueries,
    ) -> Self {
        let grid = view.field.grid;
        // Every tie between units then goes by seniority, as in the rules.
        let mut friends = friends_in(view, side, estimates);
        friends.sort_by_cached_key(|friend| view.settings.seniority(&grid, &friend.piece.spec));
        let mut foes = foes_in(view, side, estimates);
        foes.sort_by_cached_key(|foe| view.settings.seniority(&grid, &foe.piece.spec));
        Self {
            view,
            side,
            estimates,
            terrain,
            grid,
            friends,
            foes,
            turns_left: i64::from(view.settings.turns.saturating_sub(view.track.turn)),
        }
    }

    /// Lets those who decide later allow for this decision.
    pub fn record(&mut self, friend: usize, decision: &Decision) {
        let threat = decision.danger.map(|foe| self.foes[foe].at());
        let block = self.block_at(friend, decision.to, decision.stance.formation, threat);
        self.friends[friend].block = block;
        self.friends[friend].destination = decision.to;
        if let Some(foe) = decision.target {
            if decision.action == PlannedAction::Charge {
                self.foes[foe].chargers += 1;
            } else {
                self.foes[foe].firers += 1;
            }
        }
    }

    /// The ground that a friend would cover at `at`, facing `threat` or else the way that it came.
    pub fn block_at(
        &self,
        friend: usize,
        at: Point,
        formation: Formation,
        threat: Option<Point>,
    ) -> Block {
        let piece = self.friends[friend].piece;
        let direction = match threat {
            Some(threat) => threat - at,
            None => at - piece.pose.at,
        };
        let facing = piece.pose.facing.or_along(direction);
        piece.block_as(Pose { at, facing }, formation)
    }

    /// Every friend but this one.
    pub fn other_friends(&self, friend: usize) -> impl Iterator<Item = &Friend<'a>> {
        let before = &self.friends[..friend];
        let after = &self.friends[friend + 1..];
        before.iter().chain(after)
    }

    /// Every friend but this one and the leaders.
    pub fn other_troops(&self, friend: usize) -> impl Iterator<Item = &Friend<'a>> {
        self.other_friends(friend)
            .filter(|other| !other.is_leader())
    }

    /// Whether no other troops will be on that ground.
    pub fn has_room(&self, friend: usize, block: &Block) -> bool {
        self.grid.is_board()
            || !self
                .other_troops(friend)
                .any(|other| other.block.overlaps(block))
    }

    /// How many other troops will be within supporting distance of `at`. `None` if one of them
    /// will be on the very spot.
    pub fn supporters(&self, friend: usize, at: Point) -> Option<i64> {
        let is_board = self.grid.is_board();
        let crowded = if is_board {
            CROWDED_ON_BOARD
        } else {
            CROWDED_ON_TABLE
        };
        let range = if is_board {
            SUPPORT_RANGE_ON_BOARD
        } else {
            SUPPORT_RANGE_ON_TABLE
        };
        let mut supporters = 0;
        for other in self.other_troops(friend) {
            let distance_squared = other.destination.distance_squared(at);
            if distance_squared < crowded * crowded {
                return None;
            }
            if distance_squared <= range * range {
                supporters += 1;
            }
        }
        Some(supporters)
    }

    /// Settles a tie between places.
    pub fn station(&self, at: Point) -> Station {
        self.view.settings.station(&self.grid, self.side, at)
    }

    pub fn range(&self, at: Point, foe: usize) -> Length {
        self.grid.gap_to(&self.foes[foe].block, at)
    }

    pub fn judgement(&self) -> Judgement<'a> {
        Judgement {
            estimates: self.estimates,
            terrain: self.terrain,
        }
    }

    /// Where a unit at `from` looks for the enemy when it knows of none. It may be off the table.
    pub fn supposed_enemy(&self, from: Point) -> Point {
        let forward = self.view.settings.side(self.side).edge.forward();
        from + forward.step(UNKNOWN_ENEMY_DISTANCE)
    }
}

fn friends_in<'a>(
    view: &'a View,
    side: SideId,
    estimates: &dyn CombatEstimates,
) -> Vec<Friend<'a>> {
    view.units
        .iter()
        .filter(|unit| unit.piece.side() == side && unit.piece.stands())
        .map(|unit| Friend {
            piece: &unit.piece,
            capabilities: estimates.capabilities(&unit.piece),
            destination: unit.piece.pose.at,
            block: unit.piece.block(),
            is_pinned: melee_opponents(view, unit.piece.id()) > 0,
            moves_second: unit.so_far.moves_second,
        })
        .collect()
}

fn foes_in<'a>(view: &'a View, side: SideId, estimates: &dyn CombatEstimates) -> Vec<Foe<'a>> {
    let seen = view.pieces().map(|piece| (piece, true));
    let remembered = view
        .last_seen
        .iter()
        .filter(|last_seen| last_seen.turn + TURNS_REMEMBERED > view.track.turn)
        .map(|last_seen| (&last_seen.piece, false));

    let mut foes = Vec::new();
    for (piece, is_seen) in seen.chain(remembered) {
        if piece.side() == side || !piece.is_on_table() || piece.kind() == Kind::Leader {
            continue;
        }
        let chargers = melee_opponents(view, piece.id());
        foes.push(Foe {
            piece,
            capabilities: estimates.capabilities(piece),
            block: piece.block(),
            is_seen,
            is_pinned: chargers > 0,
            chargers,
            firers: 0,
        });
    }
    foes
}

fn melee_opponents(view: &View, unit: UnitId) -> i64 {
    let contacts = view.contacts.iter();
    contacts
        .filter(|contact| contact.opponent_of(unit).is_some())
        .count() as i64
}
