//! Deploying within a zone, before the first turn.

use super::battle::{Battle, Unit};
use super::play::Play;
use super::spatial_index::SpatialIndex;
use super::{Rules, movement};
use crate::geometry::{Block, Bounds, INCH, Pose};
use crate::model::{Event, OrderProgress, Piece, Status};
use crate::orders::{Goal, Move, Order, Refusal, Step};
use crate::scenario::{Formation, Kind, share_ground};

fn zone_of(battle: &Battle, unit: &Unit) -> Option<Bounds> {
    battle.settings.side(unit.side()).zone
}

/// Whether the ground lets it stand there.
fn is_open(battle: &Battle, rules: &dyn Rules, piece: &Piece, pose: Pose) -> bool {
    let field = &battle.field;
    rules.going().is_none_or(|going| match field.grid.is_board() {
        true => super::terrain::board::bars(field.lie(pose.at), piece.kind()).is_none(),
        false => {
            piece.kind() == Kind::Infantry
                || going.is_on_road(field, pose.at)
                || !field.areas(|kind| kind.is_close()).any(|(_, area)| area.contains(pose.at))
        }
    })
}

/// The unit as these steps would set it down, with no regard to other troops.
fn set_out(battle: &Battle, index: &SpatialIndex, rules: &dyn Rules, number: usize, steps: &[Step]) -> Piece {
    let mut piece = battle.units[number].piece.clone();
    for step in steps {
        match step {
            Step::Go(order) => {
                if let Some(spot) = movement::aim(battle, index, rules, number, &order.goal) {
                    // The enemy has yet to deploy too, so only lining a feature turns it.
                    piece.pose = Pose {
                        at: spot.at,
                        facing: spot.facing.filter(|_| is_lining(order)).unwrap_or(piece.pose.facing),
                    };
                }
            }
            Step::Face(direction) => {
                piece.pose.facing =
                    movement::bearing(battle, index, rules, number, piece.pose, direction).unwrap_or(piece.pose.facing)
            }
            Step::Turn(degrees) => piece.pose.facing = piece.pose.facing.turned(*degrees),
            Step::Form(formation) => piece.formation = *formation,
            Step::Deploy => piece.formation = piece.spec.deployed(),
            Step::LieDown | Step::Rise => piece.prone = *step == Step::LieDown,
            Step::Charge(_) | Step::Rally => {}
        }
    }
    piece
}

fn is_lining(order: &Move) -> bool {
    matches!(order.goal, Goal::To(crate::orders::Place::Feature(_)) | Goal::Occupy(crate::orders::Place::Feature(_)))
}

/// Refuses what cannot be done in deploying.
pub fn check(
    battle: &Battle,
    index: &SpatialIndex,
    rules: &dyn Rules,
    number: usize,
    order: &Order,
) -> Result<(), Refusal> {
    let (unit, grid) = (&battle.units[number], &battle.field.grid);
    let zone = zone_of(battle, unit).filter(|_| unit.piece.status == Status::Active);
    let zone = zone.ok_or_else(|| {
        (format!("{} has its place already", unit.id()), "Give it orders when the first turn opens.".to_owned())
    })?;
    let is_march = |step: &Step| {
        matches!(step, Step::Charge(_) | Step::Rally | Step::Go(Move { goal: Goal::Follow(_) | Goal::Via(_), .. }))
    };
    if order.fire.is_some() || order.steps.iter().any(is_march) {
        let example =
            format!("deploy at {} facing {}", grid.cell(zone.min.midway(zone.max)), unit.piece.pose.facing.compass());
        let remedy = format!("Say only where it stands, as in \"{example}\". Orders for turn 1 come next.");
        return Err(("the armies are still deploying".to_owned(), remedy));
    }
    let placed = set_out(battle, index, rules, number, &order.steps);
    match order.steps.iter().any(|step| matches!(step, Step::Go(_))) {
        true if !zone.contains(placed.pose.at) => Err((
            format!("{} is outside your zone", grid.cell(placed.pose.at)),
            format!("Choose a place from {}.", grid.extent(zone)),
        )),
        true if !is_open(battle, rules, &placed, placed.pose) => {
            Err((format!("{} cannot stand there", unit.id()), "Choose open ground, or a road.".to_owned()))
        }
        _ => Ok(()),
    }
}

/// Sets down each unit that has orders, at its place or the nearest in the zone with room.
pub fn place(play: &mut Play, rules: &dyn Rules) {
    let is_ordered = |unit: &Unit| unit.stands() && !unit.command.plain_steps().is_empty();
    let ordered = play.in_turn(play.battle.those(is_ordered));
    let (battle, index) = (&play.battle, SpatialIndex::of(&play.battle));
    let fixed = battle.units.iter().filter(|unit| unit.stands() && unit.kind() != Kind::Leader && !is_ordered(unit));
    let (mut taken, mut events): (Vec<Block>, _) = (fixed.map(|unit| unit.piece.block()).collect(), Vec::new());
    for number in ordered {
        let (unit, grid) = (&battle.units[number], &battle.field.grid);
        let (wanted, zone) = (
            set_out(battle, &index, rules, number, unit.command.plain_steps()),
            zone_of(battle, unit).unwrap_or_default(),
        );
        let footing = rules.footing(&battle.field, &wanted, grid.bounds());
        let pose_at = |at| Pose { at: grid.snap(at), ..wanted.pose };
        let has_room = |at, formation: Formation| {
            let block = wanted.block_as(pose_at(at), formation);
            let is_on = |other: &Block| share_ground(grid, other, &block);
            grid.bounds().contains(at)
                && footing.bears(&block)
                && is_open(battle, rules, &wanted, block.pose)
                && (unit.kind() == Kind::Leader || !taken.iter().any(is_on))
        };
        let is_allowed = |at| zone.contains(grid.snap(at)) || at == unit.piece.pose.at;
        let near = |test: &dyn Fn(_) -> bool, centre, reach| {
            movement::nearest_spot(centre, wanted.pose.facing.reversed(), reach * INCH, test)
        };
        let at = near(&|at| is_allowed(at) && has_room(at, wanted.formation), wanted.pose.at, 24);
        let pose = pose_at(
            at.or_else(|| near(&|at| has_room(at, wanted.formation), unit.piece.pose.at, 60))
                .unwrap_or(unit.piece.pose.at),
        );
        taken.extend((unit.kind() != Kind::Leader).then(|| wanted.block_as(pose, wanted.formation)));
        let (id, done) = (unit.id(), unit.command.orders.plain.steps.len());
        events.push(Event::Arrived { unit: id, pose });
        events.extend(
            (wanted.formation != unit.piece.formation)
                .then_some(Event::Formed { unit: id, formation: wanted.formation }),
        );
        events.extend((wanted.prone != unit.piece.prone).then_some(Event::Lay { unit: id, prone: wanted.prone }));
        events.extend(
            (pose.at != wanted.pose.at)
                .then_some(Event::Hindered { unit: id, by: crate::model::Hindrance::MakingRoom }),
        );
        events.push(Event::Progressed { unit: id, progress: OrderProgress { done, ..OrderProgress::default() } });
    }
    play.emit_all(events);
}

pub fn deploy(play: &mut Play, rules: &dyn Rules) {
    place(play, rules);
    play.emit(Event::Deployed);
    complete(play, rules);
}

/// Settles what is already so once everyone is on the table.
pub fn complete(play: &mut Play, rules: &dyn Rules) {
    if rules.has_lasting_melees() {
        movement::note_contacts(play, |_| true);
    }
    rules.victory().reckon(play, 0);
}
