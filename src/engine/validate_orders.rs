//! Checks a commander's orders against the rules, from their view alone. `orders` parses them.

use super::battle::Battle;
use super::contract::Rules;
use super::spatial_index::SpatialIndex;
use super::unit::Unit;
use super::{deployment, refusals};
use crate::id::UnitId;
use crate::model::Piece;
use crate::orders::{
    Attack, Extent, Fire, Limit, Line, Move, Order, Place, Refusal, Roster, Sheet, Step, Target,
    Task,
};
use crate::scenario::{Kind, UnitType};
use crate::view::View;

/// Reads several submissions, each on its own, and refuses the orders that the rules do not allow.
pub fn read_each<'a>(
    rules: &dyn Rules,
    view: &View,
    roster: &Roster,
    sheets: impl IntoIterator<Item = impl IntoIterator<Item = Line<'a>>>,
) -> Vec<Sheet> {
    let validator = OrderValidator::new(rules, view);
    let check = |id, order: &Order| validator.check(id, order);
    sheets
        .into_iter()
        .map(|lines| Sheet::read(lines, roster, check))
        .collect()
}

struct OrderValidator<'a> {
    rules: &'a dyn Rules,
    battle: Battle,
    unit_types: Vec<(Kind, UnitType)>,
    /// Built only while the armies are deploying.
    deployment_index: Option<SpatialIndex>,
}

impl<'a> OrderValidator<'a> {
    fn new(rules: &'a dyn Rules, view: &View) -> Self {
        let battle = Battle::imagined(view);
        let deployment_index = view.track.is_deploying().then(|| SpatialIndex::of(&battle));
        Self {
            rules,
            battle,
            unit_types: rules.unit_types(),
            deployment_index,
        }
    }

    fn check(&self, id: UnitId, order: &Order) -> Result<(), Refusal> {
        let Some(number) = self.battle.find(id) else {
            return Ok(());
        };
        let unit = &self.battle.units[number];
        self.check_counter_move(unit)?;
        self.rules.check(&unit.piece, order)?;
        self.check_ammunition(unit, order)?;
        let forward = self.battle.settings.side(unit.side()).edge.forward();
        refusals::no_retiring_forward(&unit.piece, order, forward)?;
        if let Some(index) = &self.deployment_index {
            deployment::check(&self.battle, index, self.rules, number, order)?;
        }
        self.check_targets(order)?;
        self.check_missions(unit, order)?;
        self.check_formations(unit, order)
    }

    /// R3: between the halves of a turn, only a unit that has yet to move can be ordered.
    fn check_counter_move(&self, unit: &Unit) -> Result<(), Refusal> {
        if !self.battle.track.is_midway() || unit.can_counter_move() {
            return Ok(());
        }
        let why = if unit.now.moves_second {
            "is pinned or scattered"
        } else {
            "has made its move this turn"
        };
        let cause = format!("{} {why}, and cannot counter-move", unit.id());
        let remedy = "Order it again when the turn's report comes.";
        Err(Refusal::new(cause, remedy.to_owned()))
    }

    /// A mission is refused if the unit could never do the plain thing that it comes to.
    fn check_missions(&self, unit: &Unit, order: &Order) -> Result<(), Refusal> {
        let piece = &unit.piece;
        for step in &order.steps {
            let Step::Mission(mission) = step else {
                continue;
            };
            let mut steps = vec![Step::Go(Move::forward(Extent::OneMove, mission.pace))];
            let mut fire = None;
            match &mission.task {
                Task::Bombard(_) => fire = Some(Fire::AtWill),
                Task::Fire(ordered) => fire = Some(*ordered),
                Task::Attack(Attack {
                    target: Place::Troops(target),
                    ..
                }) if piece.kind() != Kind::Artillery => steps.push(Step::Charge(*target)),
                Task::Attack(_) if piece.kind() != Kind::Artillery => {
                    steps.push(Step::Charge(Target::Enemy(None)))
                }
                Task::Pursue(target) => steps.push(Step::Charge(*target)),
                Task::Relieve(friend) if *friend == piece.id() => return Err(names_itself(piece)),
                task if task.friends() == [piece.id()] => return Err(names_itself(piece)),
                _ => {}
            }
            self.check(piece.id(), &Order::of(steps, fire))?;
        }
        if order.limits.iter().any(Limit::is_of_fire) {
            self.rules
                .check(piece, &Order::of(Vec::new(), Some(Fire::AtWill)))?;
        }
        Ok(())
    }

    fn check_targets(&self, order: &Order) -> Result<(), Refusal> {
        let charges_leader = order
            .steps
            .iter()
            .any(|step| matches!(step, Step::Charge(target) if self.is_leader(*target)));
        let fire_target = order.fire.and_then(Fire::target);
        if charges_leader || fire_target.is_some_and(|target| self.is_leader(target)) {
            let cause = "a leader cannot be attacked";
            let remedy = "Name the troops that he is with.";
            return Err(Refusal::new(cause.to_owned(), remedy.to_owned()));
        }
        Ok(())
    }

    fn is_leader(&self, target: Target) -> bool {
        let kind = match target {
            Target::Unit(id) => self.battle.unit(id).map(Unit::kind),
            Target::Enemy(kind) => kind,
        };
        kind == Some(Kind::Leader)
    }

    fn check_ammunition(&self, unit: &Unit, order: &Order) -> Result<(), Refusal> {
        let Some(Fire::With(ammunition, _)) = order.fire else {
            return Ok(());
        };
        if let Some(unit_type) = UnitType::find(&self.unit_types, unit.kind())
            && unit_type.ammunition.contains(&ammunition.as_str())
        {
            return Ok(());
        }
        let rule_set = self.battle.settings.rules.as_str();
        let remedy = "Write \"fire at\": the gunners choose their own shot.";
        Err(refusals::foreign(
            &format!("fire {ammunition}"),
            rule_set,
            remedy,
        ))
    }

    fn check_formations(&self, unit: &Unit, order: &Order) -> Result<(), Refusal> {
        for step in &order.steps {
            if let Step::Form(formation) = step
                && let Err(allowed) =
                    UnitType::check_formation(&self.unit_types, unit.kind(), *formation, "and")
            {
                let cause = format!(
                    "{} is {} and cannot be {} under the {} rules",
                    unit.id(),
                    unit.kind(),
                    formation.phrase(),
                    self.battle.settings.rules
                );
                return Err(Refusal::new(
                    cause,
                    format!("Its formations are {allowed}."),
                ));
            }
        }
        Ok(())
    }
}

fn names_itself(piece: &Piece) -> Refusal {
    Refusal::new(
        format!("{} cannot take its place from itself", piece.id()),
        "Name another unit.",
    )
}
