//! What the rules can tell one commander, from their view alone.

use super::battle::Battle;
use super::contract::Rules;
use super::spatial_index::SpatialIndex;
use super::{deployment, examples, fog, refusals, threats};
use crate::error::Result;
use crate::id::UnitId;
use crate::orders::{Fire, Line, Order, Refusal, Roster, Sheet, Step, Target};
use crate::scenario::{Kind, UnitType};
use crate::view::{Advice, UnitAdvice, View, VisibleUnit};

pub fn advise(rules: &dyn Rules, view: &View) -> Advice {
    let battle = Battle::imagined(view);
    let index = SpatialIndex::of(&battle);
    let outlook = |known: &VisibleUnit| {
        let piece = &known.piece;
        let is_ours = view.side().is_none_or(|side| side == piece.side());
        let nearest = battle.find(piece.id()).filter(|_| is_ours && piece.is_on_table());
        let nearest = nearest.and_then(|number| index.nearest_enemy_to(number, &index.blocks[number], |_| true));
        let is_placed_already = view.track.is_deploying() && !piece.is_on_table();
        UnitAdvice {
            nearest: nearest.map(|(gap, enemy)| (battle.units[enemy].id(), gap, rules.band(piece, gap))),
            moves_second: if view.track.is_midway() {
                known.so_far.moves_second
            } else {
                rules.moves_second(&battle, piece)
            },
            takes_orders: battle.unit(piece.id()).is_some_and(|unit| battle.takes_orders(unit)) && !is_placed_already,
        }
    };
    let units: Vec<UnitAdvice> = view.units.iter().map(outlook).collect();
    let guide = rules.guide().into_iter().chain(fog::guide(&view.settings, &view.field.grid)).collect();
    Advice {
        examples: examples::for_position(view, &units, &battle, rules),
        strains: threats::strains(view, rules),
        threats: threats::threats(view, &battle, &index, rules),
        units,
        guide,
    }
}

/// The same for several, each on its own.
pub fn read_each<'a>(
    rules: &dyn Rules,
    view: &View,
    roster: &Roster,
    sheets: impl IntoIterator<Item = impl IntoIterator<Item = Line<'a>>>,
) -> Vec<Sheet> {
    let (battle, unit_types) = (Battle::imagined(view), rules.unit_types());
    let index = view.track.is_deploying().then(|| SpatialIndex::of(&battle));
    let check = |id: UnitId, order: &Order| -> Result<(), Refusal> {
        let Some(unit) = battle.unit(id) else { return Ok(()) };
        if view.track.is_midway() && !unit.can_counter_move() {
            let why = if unit.now.moves_second { "is pinned or scattered" } else { "has made its move this turn" };
            return Err((
                format!("{id} {why}, and cannot counter-move"),
                "Order it again when the turn's report comes.".to_owned(),
            ));
        }
        rules.check(&unit.piece, order)?;
        refusals::no_retiring_forward(&unit.piece, order, view.settings.side(unit.side()).edge.forward())?;
        if let Some((index, number)) = index.as_ref().zip(battle.find(id)) {
            deployment::check(&battle, index, rules, number, order)?;
        }
        let targets =
            order.steps.iter().filter_map(|step| if let Step::Charge(target) = step { Some(*target) } else { None });
        for target in targets.chain(order.fire.and_then(Fire::target)) {
            if matches!(target, Target::Unit(id) if battle.unit(id).is_some_and(|enemy| enemy.kind() == Kind::Leader))
                || target == Target::Enemy(Some(Kind::Leader))
            {
                return Err(("a leader cannot be attacked".to_owned(), "Name the troops that he is with.".to_owned()));
            }
        }
        if let Some(Fire::With(shot, _)) = order.fire {
            let unit_type = UnitType::find(&unit_types, unit.kind());
            if !unit_type.is_some_and(|unit_type| unit_type.ammunition.contains(&shot.as_str())) {
                let remedy = "Write \"fire at\": the gunners choose their own shot.";
                return Err(refusals::foreign(&format!("fire {shot}"), view.settings.rules.as_str(), remedy));
            }
        }
        for step in &order.steps {
            if let Step::Form(formation) = step
                && let Err(allowed) = UnitType::check_formation(&unit_types, unit.kind(), *formation, "and")
            {
                let cause = format!(
                    "{id} is {} and cannot be {} under the {} rules",
                    unit.kind(),
                    formation.phrase(),
                    view.settings.rules
                );
                return Err((cause, format!("Its formations are {allowed}.")));
            }
        }
        Ok(())
    };
    sheets.into_iter().map(|lines| Sheet::read(lines, roster, check)).collect()
}
