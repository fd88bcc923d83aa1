//! What the rules can tell one commander, from their view alone.

use std::collections::HashMap;

use super::battle::Battle;
use super::layout::Layout;
use super::{deployment, examples, fog, load, threats, vetoes};
use crate::error::Result;
use crate::id::Id;
use crate::orders::{Fire, Line, Order, Roster, Sheet, Step, Target, Veto};
use crate::scenario::Kind;
use crate::view::{Advice, Known, Outlook, View};
use crate::words::listed;

pub fn advise(view: &View) -> Result<Advice> {
    let rules = load(&view.terms, &view.field)?;
    let battle = Battle::imagined(view);
    let layout = Layout::of(&battle);
    let outlook = |known: &Known| {
        let piece = &known.piece;
        let is_ours = view.side().is_none_or(|side| side == piece.side);
        let nearest = battle.find(piece.id).filter(|_| is_ours && piece.is_on_table());
        let nearest = nearest.and_then(|number| layout.nearest_enemy_to(number, &layout.blocks[number], |_| true));
        let is_placed_already = view.is_deploying && !piece.is_on_table();
        Outlook {
            nearest: nearest.map(|(gap, enemy)| (battle.units[enemy].id, gap, rules.band(piece, gap))),
            moves_second: if view.midway { known.so_far.moves_second } else { rules.moves_second(&battle, piece) },
            takes_orders: battle.unit(piece.id).is_some_and(|unit| battle.takes_orders(unit)) && !is_placed_already,
        }
    };
    let units: Vec<Outlook> = view.units.iter().map(outlook).collect();
    let guide = rules.guide().into_iter().chain(fog::guide(&view.terms, &view.field.grid)).collect();
    Ok(Advice {
        examples: examples::for_position(view, &units, &battle, &*rules),
        strains: threats::strains(view, &*rules),
        threats: threats::threats(view, &battle, &layout, &*rules),
        units,
        guide,
    })
}

/// Reads a submission against what the commander knows, and against the rules.
pub fn read_orders<'a>(view: &View, roster: &Roster, lines: impl IntoIterator<Item = Line<'a>>) -> Result<Sheet> {
    Ok(read_each(view, roster, [lines])?.remove(0))
}

/// The same for several, each on its own.
pub fn read_each<'a>(
    view: &View,
    roster: &Roster,
    sheets: impl IntoIterator<Item = impl IntoIterator<Item = Line<'a>>>,
) -> Result<Vec<Sheet>> {
    let rules = load(&view.terms, &view.field)?;
    let (battle, musters) = (Battle::imagined(view), rules.musters());
    let layout = view.is_deploying.then(|| Layout::of(&battle));
    let formations: HashMap<_, _> = musters.iter().map(|(kind, muster)| (*kind, muster.formations)).collect();
    let check = |id: Id, order: &Order| -> Result<(), Veto> {
        let Some(unit) = battle.unit(id) else { return Ok(()) };
        if view.midway && !unit.can_counter_move() {
            let why = if unit.now.moves_second { "is pinned or scattered" } else { "has made its move this turn" };
            return Err((
                format!("{id} {why}, and cannot counter-move"),
                "Order it again when the turn's report comes.".to_owned(),
            ));
        }
        rules.check(unit, order)?;
        vetoes::no_retiring_forward(unit, order, view.terms.side(unit.side).edge.forward())?;
        if let Some((layout, number)) = layout.as_ref().zip(battle.find(id)) {
            deployment::check(&battle, layout, &*rules, number, order)?;
        }
        let targets =
            order.steps.iter().filter_map(|step| if let Step::Charge(target) = step { Some(*target) } else { None });
        for target in targets.chain(order.fire.and_then(Fire::target)) {
            if matches!(target, Target::Unit(id) if battle.unit(id).is_some_and(|enemy| enemy.kind == Kind::Leader))
                || target == Target::Enemy(Some(Kind::Leader))
            {
                return Err(("a leader cannot be attacked".to_owned(), "Name the troops that he is with.".to_owned()));
            }
        }
        let known = formations.get(&unit.kind).copied().unwrap_or_default();
        for step in &order.steps {
            if let Step::Form(formation) = step
                && !known.contains(formation)
            {
                let remedy = format!("Its formations are {}.", listed(known.iter().map(|known| known.name()), "and"));
                return Err((
                    format!(
                        "{id} is {} and cannot be {} under the {} rules",
                        unit.kind,
                        formation.phrase(),
                        view.terms.rules
                    ),
                    remedy,
                ));
            }
        }
        Ok(())
    };
    Ok(sheets.into_iter().map(|lines| Sheet::read(lines, roster, check)).collect())
}
