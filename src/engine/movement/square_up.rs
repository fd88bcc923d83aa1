//! Lines an attacker's front up with the side of the enemy that it struck, for the melee (R3).

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::rules::MovementRules;
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::{Footing, Ground};
use crate::geometry::{Block, Facing, INCH, Length, Pose, Segment};
use crate::model::{Aspect, Contact, Event};
use crate::scenario::Kind;

/// The space between two units that have squared up. The wider keeps an attacker clear of the
/// defender's neighbours.
const GAPS: [Length; 2] = [INCH / 2, 19 * INCH / 20];
/// The distance between the places that are tried along a side.
const PLACE_SPACING: Length = INCH / 2;
/// How far an attacker may be past the defender, and still go back to the side that it struck.
const LONGEST_OVERSHOOT: Length = 3 * INCH;

/// Lines each attacker up with the first enemy that it met in the events from number `since` on.
pub fn square_up(play: &mut Play, rules: &dyn MovementRules, since: usize) {
    let attacks = first_attacks(&play.battle, &play.events[since..]);
    if attacks.is_empty() {
        return;
    }
    let mut index = SpatialIndex::of(&play.battle);
    for attacker in play.in_priority_order(attacks.keys().copied().collect()) {
        let contact = attacks[&attacker];
        if let Some(pose) = squared_pose(&play.battle, &index, rules, attacker, contact) {
            play.emit(Event::SquaredUp {
                unit: contact.attacker,
                enemy: contact.defender,
                pose,
            });
            index.refresh(&play.battle, attacker);
        }
    }
}

/// The first contact that each attacker made.
fn first_attacks(battle: &Battle, events: &[Event]) -> BTreeMap<usize, Contact> {
    let mut attacks = BTreeMap::new();
    for event in events {
        if let Event::Contact(contact) = event
            && let Some(attacker) = battle.find(contact.attacker)
        {
            attacks.entry(attacker).or_insert(*contact);
        }
    }
    attacks
}

/// Where the attacker stands once it is square, if it is not so already and there is room.
fn squared_pose(
    battle: &Battle,
    index: &SpatialIndex,
    rules: &dyn MovementRules,
    attacker: usize,
    contact: Contact,
) -> Option<Pose> {
    let unit = &battle.units[attacker];
    let defender = battle.find(contact.defender)?;
    let mut opponents = battle.opponents_of(unit);
    opponents.sort_unstable();
    if unit.kind() == Kind::Artillery || !opponents.contains(&defender) {
        return None;
    }
    let own = &index.blocks[attacker];
    let theirs = &index.blocks[defender];
    if battle.field.grid.is_board() {
        return squared_on_board(own.pose, theirs.pose, contact);
    }
    let near = theirs.bounds.grown(own.width + own.depth);
    let attacker = TableAttacker {
        battle,
        index,
        unit: attacker,
        opponents,
        footing: rules
            .footing(&battle.field, &unit.piece, near)
            .excusing(own),
        ground: rules
            .going()
            .map(|going| going.ground(&battle.field, unit.kind(), own.pose.at)),
    };
    attacker.squared_on_table(theirs, contact.aspect)
}

/// R20: a charger turns to face its enemy.
fn squared_on_board(attacker: Pose, defender: Pose, contact: Contact) -> Option<Pose> {
    let facing = Facing::of(defender.at - attacker.at);
    if !contact.is_charge || facing == attacker.facing {
        return None;
    }
    Some(Pose { facing, ..attacker })
}

/// An attacker on a measured table, and all that limits where it may stand.
struct TableAttacker<'a> {
    battle: &'a Battle,
    index: &'a SpatialIndex,
    unit: usize,
    /// The enemies that it is in contact with, in order. It must touch these and no others.
    opponents: Vec<usize>,
    footing: Footing,
    ground: Option<Ground<'a>>,
}

impl TableAttacker<'_> {
    /// Tries the side that it attacked, and then the one that it has ended up before.
    fn squared_on_table(&self, defender: &Block, aspect: Aspect) -> Option<Pose> {
        let own = &self.index.blocks[self.unit];
        let mut sides = BlockSide::all_of(defender);
        let [front, right, rear, left] = sides;
        let start = self.battle.units[self.unit].now.start;
        let (started_to_the_right, _) = defender.pose.relative(start.at);
        let attacked = match aspect {
            Aspect::Front => front,
            Aspect::Rear => rear,
            Aspect::Flank if started_to_the_right > 0 => right,
            Aspect::Flank => left,
        };
        sides.sort_by_key(|side| Reverse(side.distance_outside(own)));
        let nearest = sides[0];

        // It does not go right round the enemy to get at a side.
        let farthest_behind = defender.depth.min(defender.width) + LONGEST_OVERSHOOT;
        for side in [attacked, nearest] {
            if side.distance_outside(own) < -farthest_behind {
                continue;
            }
            if side.is_square_to(own) {
                return None;
            }
            if let Some(pose) = side
                .places(own)
                .into_iter()
                .find(|&pose| self.has_room(pose))
            {
                return Some(pose);
            }
        }
        None
    }

    fn has_room(&self, pose: Pose) -> bool {
        let Self {
            battle,
            index,
            unit,
            ..
        } = *self;
        let own = &index.blocks[unit];
        let block = own.placed(pose);
        let way = Segment::new(own.pose.at, pose.at);
        let is_in_the_way = |other: usize| other != unit && index.stands_on(battle, other, &block);
        self.footing.allows(&block)
            && !index.near(block.bounds).any(is_in_the_way)
            && index.enemies_touching(battle, unit, &block) == self.opponents
            && self
                .ground
                .as_ref()
                .is_none_or(|ground| ground.is_open(way))
    }
}

/// One of the four sides of a unit.
#[derive(Clone, Copy)]
struct BlockSide {
    /// Looking outward.
    middle: Pose,
    length: Length,
}

impl BlockSide {
    /// Front, right, rear, left.
    fn all_of(block: &Block) -> [Self; 4] {
        let edges = block.edges();
        std::array::from_fn(|number| {
            let edge = edges[number];
            let facing = block.pose.facing.turned(90 * number as i64);
            Self {
                middle: Pose {
                    at: edge.middle(),
                    facing,
                },
                length: edge.length(),
            }
        })
    }

    /// How far out from this side the attacker's front is. It is negative behind the side.
    fn distance_outside(self, attacker: &Block) -> Length {
        let (_, ahead) = self.middle.relative(attacker.pose.at);
        ahead
    }

    /// How far off the middle an attacker may stand, and have at least half of the narrower of
    /// them opposite the other.
    fn leeway(self, attacker: &Block) -> Length {
        self.length.max(attacker.width) / 2
    }

    fn is_square_to(self, attacker: &Block) -> bool {
        let (aside, ahead) = self.middle.relative(attacker.pose.at);
        attacker.pose.facing == self.middle.facing.reversed()
            && ahead >= 0
            && aside.abs() <= self.leeway(attacker)
    }

    /// Where an attacker could stand against it: first with the narrower wholly opposite the
    /// other, and then ever less so.
    fn places(self, attacker: &Block) -> Vec<Pose> {
        let wholly_opposite = (self.length - attacker.width).abs() / 2;
        let (aside, _) = self.middle.relative(attacker.pose.at);
        let preferred = aside.clamp(-wholly_opposite, wholly_opposite);
        let steps = self.leeway(attacker) / PLACE_SPACING;
        let mut offsets: Vec<Length> = (-steps..=steps).map(|step| step * PLACE_SPACING).collect();
        offsets.push(preferred);
        offsets.sort_by_key(|offset| {
            let overhang = (offset.abs() - wholly_opposite).max(0);
            (overhang, (offset - preferred).abs())
        });
        let facing = self.middle.facing.reversed();
        let mut places = Vec::new();
        for offset in offsets {
            for gap in GAPS {
                places.push(Pose {
                    at: self.middle.offset(offset, gap),
                    facing,
                });
            }
        }
        places
    }
}
