//! Checks and carries out the orders that set units down in their zones, before the first turn.

use super::battle::Battle;
use super::contract::Rules;
use super::movement::{self, nearest_spot};
use super::play::Play;
use super::spatial_index::SpatialIndex;
use super::standing_room::terrain_allows;
use super::unit::Unit;
use crate::geometry::{Block, Bounds, INCH, Length, Pose};
use crate::model::{Event, Hindrance, Piece, Status};
use crate::orders::{Goal, Move, Order, OrderProgress, Place, Refusal, Step};
use crate::scenario::{Kind, share_ground};

/// How far from the place in its orders a unit looks for room.
const SEARCH_RADIUS: Length = 24 * INCH;
/// If it finds none, how far from its place in the scenario it looks.
const FALLBACK_RADIUS: Length = 60 * INCH;

/// Refuses what cannot be done in deploying.
pub fn check(
    battle: &Battle,
    index: &SpatialIndex,
    rules: &dyn Rules,
    number: usize,
    order: &Order,
) -> Result<(), Refusal> {
    let unit = &battle.units[number];
    let grid = &battle.field.grid;
    let zone = match zone_of(battle, unit) {
        Some(zone) if unit.piece.status == Status::Active => zone,
        _ => {
            let cause = format!("{} has its place already", unit.id());
            let remedy = "Give it orders when the first turn opens.";
            return Err(Refusal::new(cause, remedy.to_owned()));
        }
    };
    if order.fire.is_some() || !order.limits.is_empty() || order.steps.iter().any(needs_a_turn) {
        let cell = grid.cell(zone.min.midway(zone.max));
        let facing = unit.piece.pose.facing.compass();
        let remedy = format!(
            "Say only where it stands, as in \"deploy at {cell} facing {facing}\". \
             Orders for turn 1 come next."
        );
        return Err(Refusal::new(
            "the armies are still deploying".to_owned(),
            remedy,
        ));
    }
    if !order.steps.iter().any(|step| matches!(step, Step::Go(_))) {
        return Ok(());
    }
    let placed = as_ordered(battle, index, rules, number, &order.steps);
    if !zone.contains(placed.pose.at) {
        let cause = format!("{} is outside your zone", grid.cell(placed.pose.at));
        return Err(Refusal::new(
            cause,
            format!("Choose a place from {}.", grid.extent(zone)),
        ));
    }
    if !terrain_allows(battle, rules, &placed, placed.pose) {
        let cause = format!("{} cannot stand there", unit.id());
        return Err(Refusal::new(
            cause,
            "Choose open ground, or a road.".to_owned(),
        ));
    }
    Ok(())
}

/// Plays the deployment round.
pub fn deploy(play: &mut Play, rules: &dyn Rules) {
    place_units(play, rules);
    play.emit(Event::Deployed);
    settle_opening_position(play, rules);
}

/// Records the contacts, sightings and held objectives, once everyone is on the table.
pub fn settle_opening_position(play: &mut Play, rules: &dyn Rules) {
    if rules.has_lasting_melees() {
        movement::note_contacts(play, |_| true);
    }
    rules.victory().end_turn(play, 0);
}

/// Sets down each unit that has orders, at its place or the nearest in the zone with room.
pub fn place_units(play: &mut Play, rules: &dyn Rules) {
    let has_orders = |unit: &Unit| unit.stands() && !unit.command.plain_steps().is_empty();
    let ordered = play.in_priority_order(play.battle.numbers_where(has_orders));
    let battle = &play.battle;
    let index = SpatialIndex::of(battle);
    let mut taken = Vec::new();
    for unit in &battle.units {
        if unit.stands() && unit.kind() != Kind::Leader && !has_orders(unit) {
            taken.push(unit.piece.block());
        }
    }
    let mut events = Vec::new();
    for number in ordered {
        let unit = &battle.units[number];
        let wanted = as_ordered(battle, &index, rules, number, unit.command.plain_steps());
        let pose = find_room(battle, rules, unit, &wanted, &taken);
        if unit.kind() != Kind::Leader {
            taken.push(wanted.block_as(pose, wanted.formation));
        }
        record_placement(&mut events, unit, &wanted, pose);
    }
    play.emit_all(events);
}

/// The nearest pose to `wanted` that is clear of the ground already `taken`.
fn find_room(
    battle: &Battle,
    rules: &dyn Rules,
    unit: &Unit,
    wanted: &Piece,
    taken: &[Block],
) -> Pose {
    let grid = &battle.field.grid;
    let footing = rules.footing(&battle.field, wanted, grid.bounds());
    let pose_at = |at| Pose {
        at: grid.snap(at),
        ..wanted.pose
    };
    let has_room = |at| {
        let block = wanted.block_as(pose_at(at), wanted.formation);
        let overlaps = |other: &Block| share_ground(grid, other, &block);
        grid.bounds().contains(at)
            && footing.allows(&block)
            && terrain_allows(battle, rules, wanted, block.pose)
            && (unit.kind() == Kind::Leader || !taken.iter().any(overlaps))
    };
    let zone = zone_of(battle, unit);
    let scenario_place = unit.piece.pose.at;
    let is_allowed =
        |at| zone.is_some_and(|zone| zone.contains(grid.snap(at))) || at == scenario_place;
    let rearward = wanted.pose.facing.reversed();
    let found = nearest_spot(wanted.pose.at, rearward, SEARCH_RADIUS, |at| {
        is_allowed(at) && has_room(at)
    })
    .or_else(|| nearest_spot(scenario_place, rearward, FALLBACK_RADIUS, has_room));
    pose_at(found.unwrap_or(scenario_place))
}

fn record_placement(events: &mut Vec<Event>, before: &Unit, wanted: &Piece, pose: Pose) {
    let unit = before.id();
    events.push(Event::Arrived { unit, pose });
    if wanted.formation != before.piece.formation {
        events.push(Event::Formed {
            unit,
            formation: wanted.formation,
        });
    }
    if wanted.prone != before.piece.prone {
        events.push(Event::Lay {
            unit,
            prone: wanted.prone,
        });
    }
    if pose.at != wanted.pose.at {
        events.push(Event::Hindered {
            unit,
            by: Hindrance::MakingRoom,
        });
    }
    let progress = OrderProgress {
        done: before.command.orders.plain.steps.len(),
        ..OrderProgress::default()
    };
    events.push(Event::Progressed { unit, progress });
}

/// The unit as these steps would set it down, with no regard to other troops.
fn as_ordered(
    battle: &Battle,
    index: &SpatialIndex,
    rules: &dyn Rules,
    number: usize,
    steps: &[Step],
) -> Piece {
    let mut piece = battle.units[number].piece.clone();
    for step in steps {
        match step {
            Step::Go(Move { goal, .. }) => {
                let Some(destination) = movement::aim(battle, index, rules, number, goal) else {
                    continue;
                };
                piece.pose.at = destination.at;
                // The enemy has yet to deploy too, so only lining a feature turns it.
                if is_feature(goal)
                    && let Some(facing) = destination.facing
                {
                    piece.pose.facing = facing;
                }
            }
            Step::Face(direction) => {
                let facing = movement::bearing(battle, index, rules, number, piece.pose, direction);
                piece.pose.facing = facing.unwrap_or(piece.pose.facing);
            }
            Step::Turn(degrees) => piece.pose.facing = piece.pose.facing.turned(*degrees),
            Step::Form(formation) => piece.formation = *formation,
            Step::Deploy => piece.formation = piece.spec.deployed(),
            Step::LieDown => piece.prone = true,
            Step::Rise => piece.prone = false,
            Step::Charge(_) | Step::Rally | Step::Mission(_) | Step::Until(_) => {}
        }
    }
    piece
}

fn is_feature(goal: &Goal) -> bool {
    matches!(
        goal,
        Goal::To(Place::Feature(_)) | Goal::Occupy(Place::Feature(_))
    )
}

/// Whether the step makes sense only once the battle has begun.
fn needs_a_turn(step: &Step) -> bool {
    match step {
        Step::Charge(_) | Step::Rally | Step::Mission(_) | Step::Until(_) => true,
        Step::Go(Move { goal, .. }) => {
            matches!(goal, Goal::Follow(_) | Goal::FollowAt(..) | Goal::Via(_))
        }
        _ => false,
    }
}

fn zone_of(battle: &Battle, unit: &Unit) -> Option<Bounds> {
    battle.settings.side(unit.side()).zone
}
