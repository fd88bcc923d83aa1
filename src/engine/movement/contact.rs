//! Enemies who have met: noting the contact, and squaring up for the melee (R3).

use super::MovementRules;
use crate::engine::battle::Battle;
use crate::engine::play::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::geometry::{Block, Facing, INCH, Length, Obstacles, Pose, Segment};
use crate::id::UnitId;
use crate::model::{Aspect, Contact, Event};
use crate::scenario::Kind;

/// The space between two units that have squared up. The wider keeps an attacker clear of the defender's neighbours.
const GAPS: [Length; 2] = [INCH / 2, 19 * INCH / 20];

/// Enemies who are set down within reach of each other are in contact, if either passes `is_fresh`.
pub fn note_contacts(play: &mut Play, is_fresh: impl Fn(UnitId) -> bool) {
    let (index, turn) = (SpatialIndex::of(&play.battle), play.battle.track.turn_in_hand());
    for unit in play.battle.those(|unit| unit.stands() && unit.kind() != Kind::Leader) {
        for enemy in index.enemies_touching(&play.battle, unit, &index.blocks[unit]) {
            let (attacker, defender) = (play.battle.units[unit].id(), play.battle.units[enemy].id());
            let contact = Contact { attacker, defender, turn, is_charge: false, aspect: Aspect::Front };
            play.emit_all((is_fresh(attacker) || is_fresh(defender)).then_some(Event::Contact(contact)));
        }
    }
}

/// Lines each attacker up with the first enemy that it met in the events from number `since` on.
pub fn square_up(play: &mut Play, drill: &dyn MovementRules, since: usize) {
    let mut attacks = std::collections::BTreeMap::new();
    for event in &play.events[since..] {
        if let Event::Contact(contact) = event
            && let Some(attacker) = play.battle.find(contact.attacker)
        {
            attacks.entry(attacker).or_insert(*contact);
        }
    }
    if attacks.is_empty() {
        return;
    }
    let mut index = SpatialIndex::of(&play.battle);
    for attacker in play.in_turn(attacks.keys().copied().collect()) {
        let contact = attacks[&attacker];
        if let Some(pose) = squared(&play.battle, &index, drill, attacker, contact) {
            play.emit(Event::SquaredUp { unit: contact.attacker, enemy: contact.defender, pose });
            index.refresh(&play.battle, attacker);
        }
    }
}

/// One side of a unit: its middle, looking outward, and its length.
#[derive(Clone, Copy)]
struct Face {
    middle: Pose,
    length: Length,
}

impl Face {
    /// Front, right, rear, left.
    fn all_of(block: &Block) -> [Self; 4] {
        let edges = block.edges();
        [0, 1, 2, 3].map(|side| Self {
            middle: Pose { at: edges[side].middle(), facing: block.pose.facing.turned(90 * side as i64) },
            length: edges[side].length(),
        })
    }

    /// How far off its middle an attacker may stand, and have at least half of the narrower of them opposite the other.
    fn leeway(self, attacker: &Block) -> Length {
        self.length.max(attacker.width) / 2
    }

    fn is_square_to(self, attacker: &Block) -> bool {
        let (aside, ahead) = self.middle.relative(attacker.pose.at);
        attacker.pose.facing == self.middle.facing.reversed() && ahead >= 0 && aside.abs() <= self.leeway(attacker)
    }

    /// Where an attacker could stand against it: first with the narrower wholly opposite the other, then ever less so.
    fn places(self, attacker: &Block) -> Vec<Pose> {
        let whole = (self.length - attacker.width).abs() / 2;
        let liked = self.middle.relative(attacker.pose.at).0.clamp(-whole, whole);
        let steps = self.leeway(attacker) / (INCH / 2);
        let mut offsets: Vec<Length> = (-steps..=steps).map(|step| step * INCH / 2).chain([liked]).collect();
        offsets.sort_by_key(|offset| ((offset.abs() - whole).max(0), (offset - liked).abs()));
        let facing = self.middle.facing.reversed();
        let place = |aside: Length| GAPS.map(|gap| Pose { at: self.middle.offset(aside, gap), facing });
        offsets.into_iter().flat_map(place).collect()
    }
}

/// Where the attacker stands once it is square, if it is not so already and there is room.
fn squared(
    battle: &Battle,
    index: &SpatialIndex,
    drill: &dyn MovementRules,
    attacker: usize,
    contact: Contact,
) -> Option<Pose> {
    let (unit, own) = (&battle.units[attacker], &index.blocks[attacker]);
    let defender = battle.find(contact.defender)?;
    let theirs = &index.blocks[defender];
    let mut opponents = battle.opponents_of(unit);
    opponents.sort_unstable();
    if unit.kind() == Kind::Artillery || !opponents.contains(&defender) {
        return None;
    }
    if battle.field.grid.is_board() {
        let facing = Facing::of(theirs.pose.at - own.pose.at);
        return (contact.is_charge && facing != own.pose.facing).then_some(Pose { facing, ..own.pose });
    }

    let [front, right, rear, left] = Face::all_of(theirs);
    let mut nearest = [front, right, rear, left];
    nearest.sort_by_key(|face| -face.middle.relative(own.pose.at).1);
    let attacked = match contact.aspect {
        Aspect::Front => front,
        Aspect::Rear => rear,
        Aspect::Flank if theirs.pose.relative(unit.now.start.at).0 > 0 => right,
        Aspect::Flank => left,
    };
    let footing = drill.footing(&battle.field, &unit.piece, theirs.bounds.grown(own.width + own.depth)).excusing(own);
    let ground = drill.going().map(|going| going.ground(&battle.field, unit.kind(), own.pose.at));
    let has_room = |pose: &Pose| {
        let (block, way) = (own.placed(*pose), Segment::new(own.pose.at, pose.at));
        let is_on =
            |other: usize| other != attacker && battle.units[other].stands() && block.overlaps(&index.blocks[other]);
        footing.bears(&block)
            && !index.near(block.bounds).any(is_on)
            && index.enemies_touching(battle, attacker, &block) == opponents
            && ground.as_ref().is_none_or(|ground| ground.barring(way).is_none())
    };
    // It does not go round the enemy to get at the side that it attacked, if it has ended up before another.
    let is_at_hand = |face: &Face| face.middle.relative(own.pose.at).1 >= -theirs.depth.min(theirs.width) - 3 * INCH;
    for face in [attacked, nearest[0]].into_iter().filter(is_at_hand) {
        if face.is_square_to(own) {
            return None;
        }
        if let Some(pose) = face.places(own).into_iter().find(has_room) {
            return Some(pose);
        }
    }
    None
}
