//! Hands the sentences of a submission to their units, and asks the rules about each instruction.

use std::collections::{BTreeMap, BTreeSet};

use super::amending::{check_pace, with_handover};
use super::bodies::{Addressees, next_best};
use super::contradictions::check_sentence;
use super::grammar::instruction::{Haste, Instruction, Spanned};
use super::grammar::sentence::ParsedSentence;
use super::refusal::Refusal;
use super::roster::{Roster, RosterUnit};
use super::sweeps::{EarlierSteps, Sweeps};
use super::syntax::{
    Body, Condition, Goal, Group, IfOrder, Limit, Move, Order, Orders, Place, Step, Task,
};
use super::written::{Written, add_to};
use crate::error::Mistake;
use crate::id::UnitId;
use crate::scenario::{Kind, MAX_GROUP_UNITS};

/// Whether the rules allow that unit an order.
type RuleCheck<'a> = &'a dyn Fn(UnitId, &Order) -> Result<(), Refusal>;

/// What a submission has told each unit so far.
pub struct OrderBook<'a> {
    roster: &'a Roster,
    check: RuleCheck<'a>,
    written: BTreeMap<UnitId, Written<'a>>,
    sweeps: Sweeps,
}

/// A sentence's instructions as one unit is to have them, each with the words that it came from.
type Fitted = Vec<Spanned<Instruction>>;

impl<'a> OrderBook<'a> {
    pub fn new(roster: &'a Roster, check: RuleCheck<'a>) -> Self {
        Self {
            roster,
            check,
            written: BTreeMap::new(),
            sweeps: Sweeps::default(),
        }
    }

    /// Adds the sentences of one line, each for its units. If any has a mistake, none is added.
    pub fn add_line(
        &mut self,
        sentences: Vec<(&ParsedSentence, BTreeSet<UnitId>)>,
    ) -> Result<(), Mistake> {
        let mut changed = BTreeMap::new();
        for (sentence, units) in sentences {
            check_sentence(sentence, &units)?;
            let addressees = Addressees::new(sentence, units, self.roster);
            for (id, instructions) in self.fit(sentence, &addressees)? {
                let Some(unit) = self.roster.unit(id) else {
                    continue;
                };
                let earlier = || {
                    self.written
                        .get(&id)
                        .cloned()
                        .unwrap_or_else(|| Written::new(unit))
                };
                let written = changed.entry(id).or_insert_with(earlier);
                if self.sweeps.record(id, sentence) == EarlierSteps::Cancelled {
                    written.start_afresh();
                }
                match &sentence.when {
                    Some(when) => add_counter(written, when, instructions, &addressees)?,
                    None => {
                        add_plain(written, id, sentence, instructions, &addressees, self.check)?
                    }
                }
            }
        }
        self.written.extend(changed);
        Ok(())
    }

    /// Fits a sentence to each of its units. One that can do none of it is left out.
    fn fit(
        &self,
        sentence: &ParsedSentence,
        addressees: &Addressees,
    ) -> Result<BTreeMap<UnitId, Fitted>, Mistake> {
        let mut fitted: BTreeMap<UnitId, Fitted> = BTreeMap::new();
        for (position, instruction) in sentence.instructions.iter().enumerate() {
            let as_mistake = |refusal: Refusal| {
                Mistake::new(instruction.span.clone(), refusal.cause, refusal.remedy)
            };
            let mut excused = None;
            let mut can_anyone = addressees.is_shape_of_body(sentence, instruction);
            for &unit in &addressees.units {
                let Some(value) = addressees.fit(unit, sentence, position, self.roster) else {
                    continue;
                };
                let is_ride = value.step().and_then(Step::task) == Some(&Task::Ride);
                let value = self.before_battle(value);
                let value = match self.allows(unit, &value) {
                    Ok(()) => {
                        can_anyone |= !is_ride;
                        Some(value)
                    }
                    Err(refusal) if addressees.excuses(unit, sentence, instruction) => {
                        excused.get_or_insert(refusal);
                        next_best(&value).filter(|next_best| self.allows(unit, next_best).is_ok())
                    }
                    Err(refusal) => return Err(as_mistake(refusal)),
                };
                if let Some(value) = value {
                    fitted.entry(unit).or_default().push(Spanned {
                        value,
                        span: instruction.span.clone(),
                    });
                }
            }
            if let Some(refusal) = excused
                && !can_anyone
            {
                return Err(as_mistake(refusal));
            }
        }
        Ok(fitted)
    }

    /// While the armies deploy, to defend a place is only to stand there.
    fn before_battle(&self, instruction: Instruction) -> Instruction {
        let place = match (&instruction, instruction.step().and_then(Step::task)) {
            (_, Some(Task::Defend(place))) => place.clone(),
            (Instruction::Limit(Limit::StayIn(area)), _) => Place::Feature(*area),
            _ => return instruction,
        };
        if !self.roster.is_deploying {
            return instruction;
        }
        Instruction::Step(Step::Go(Move::to(Goal::Occupy(place), None)))
    }

    fn allows(&self, unit: UnitId, instruction: &Instruction) -> Result<(), Refusal> {
        let check = |order: &Order| (self.check)(unit, order);
        let mut order = Order::default();
        match instruction {
            Instruction::CarryOn(Haste::At(pace), _) => return check_pace(*pace, &check),
            Instruction::Rejoin if self.body_to_rejoin(unit).is_none() => {
                return Err(Refusal::new(
                    format!("{unit} has no group's order to rejoin"),
                    "Give the whole group its order again.",
                ));
            }
            // The rules know a march as the move that it was.
            Instruction::Step(Step::Mission(mission)) if let Task::March(march) = &mission.task => {
                order.steps.push(Step::Go(Move {
                    pace: mission.pace,
                    ..march.order.clone()
                }));
            }
            _ => add_to(&mut order, instruction.clone())?,
        }
        check(&order)
    }

    /// The units whose standing order the unit would share again: those of the body that it left, or
    /// else of a body in one of its groups.
    fn body_to_rejoin(&self, id: UnitId) -> Option<Vec<&'a RosterUnit>> {
        let roster = self.roster;
        let body_of = |unit: &'a RosterUnit| unit.orders.as_ref()?.plain.body.as_ref();
        let members_of = |body: &Body| {
            let is_member = |unit: &&'a RosterUnit| {
                unit.id != id && unit.kind != Kind::Leader && body_of(unit) == Some(body)
            };
            Some(roster.commanded().filter(is_member).collect::<Vec<_>>())
                .filter(|members| !members.is_empty())
        };
        let own = roster.unit(id)?.orders.as_deref();
        let mut remembered = own
            .into_iter()
            .flat_map(|orders| orders.left.iter().chain(&orders.plain.body));
        remembered.find_map(members_of).or_else(|| {
            let groups = roster
                .groups
                .known()
                .iter()
                .filter(|group| group.units.contains(&id));
            let comrades = groups
                .flat_map(|group| &group.units)
                .filter_map(|&other| roster.unit(other));
            comrades.filter_map(body_of).find_map(members_of)
        })
    }

    /// Each unit's orders as they are to be stored.
    pub fn finish(mut self) -> BTreeMap<UnitId, Orders> {
        for (id, mut written) in std::mem::take(&mut self.written) {
            if written.is_rejoining && written.body().is_none() {
                self.rejoin(id, &mut written);
            }
            self.written.insert(id, written);
        }
        let field = &self.roster.field;
        let written = std::mem::take(&mut self.written);
        let mut orders: BTreeMap<UnitId, Orders> = written
            .into_iter()
            .map(|(id, written)| (id, written.resulting_orders(field)))
            .collect();
        self.add_handovers(&mut orders);
        orders
    }

    /// If the body has finished its order, the unit goes and stands beside it.
    fn rejoin(&self, id: UnitId, written: &mut Written) {
        let members = self.body_to_rejoin(id).unwrap_or_default();
        let Some(order) = members
            .first()
            .and_then(|member| member.orders.as_ref())
            .map(|orders| &orders.plain)
        else {
            return;
        };
        let Some(body) = order.body.clone() else {
            return;
        };
        let fit = |step: &Step| {
            let instruction = Instruction::Step(step.clone());
            let mut choices = [Some(instruction.clone()), next_best(&instruction)]
                .into_iter()
                .flatten();
            choices
                .find(|choice| self.allows(id, choice).is_ok())?
                .step()
                .cloned()
        };
        let mut steps: Vec<Step> = order.steps.iter().filter_map(fit).collect();
        if self
            .roster
            .unit(id)
            .is_some_and(|unit| unit.kind == Kind::Leader)
        {
            steps = vec![Task::Ride.into()];
        } else if !steps.iter().any(Step::is_move) {
            let units = members
                .iter()
                .take(MAX_GROUP_UNITS)
                .map(|member| member.id)
                .collect();
            let name = body.name.clone().unwrap_or_else(|| "the others".to_owned());
            steps = vec![Task::FormOn(Place::Group(Group { name, units }), None).into()];
        }
        written.take_up(steps, &order.limits, body);
    }

    /// A unit that is to be relieved gives up its place, unless it has been given new orders too.
    fn add_handovers(&self, orders: &mut BTreeMap<UnitId, Orders>) {
        let mut handovers = Vec::new();
        for (&relief, own) in orders.iter() {
            for (position, step) in own.plain.steps.iter().enumerate() {
                if let Some(&Task::Relieve(relieved)) = step.task()
                    && !orders.contains_key(&relieved)
                    && let Some(unit) = self
                        .roster
                        .unit(relieved)
                        .filter(|unit| unit.takes_orders())
                    && self
                        .allows(relieved, &Instruction::Step(Task::HandOver(relief).into()))
                        .is_ok()
                {
                    let earlier = unit.orders.as_deref().cloned().unwrap_or_default();
                    handovers.push((
                        relieved,
                        with_handover(earlier, relief, &own.plain.steps[..position]),
                    ));
                }
            }
        }
        orders.extend(handovers);
    }
}

fn add_counter(
    written: &mut Written,
    when: &Spanned<Condition>,
    instructions: Fitted,
    addressees: &Addressees,
) -> Result<(), Mistake> {
    // A leader stays with his troops whichever order they follow.
    if instructions
        .iter()
        .any(|instruction| instruction.value.step().and_then(Step::task) == Some(&Task::Ride))
    {
        return Ok(());
    }
    let mut then = Order {
        body: addressees.body.clone(),
        ..Order::default()
    };
    let first_span = instructions
        .first()
        .map_or(when.span.clone(), |first| first.span.clone());
    for Spanned { value, span } in instructions {
        let value = match value {
            Instruction::CarryOn(_, Some(step)) => Instruction::Step(step),
            other => other,
        };
        add_to(&mut then, value)
            .map_err(|refusal| Mistake::new(span, refusal.cause, refusal.remedy))?;
    }
    let counter = IfOrder {
        when: when.value.clone(),
        then,
    };
    written
        .add_counter(counter)
        .map_err(|refusal| Mistake::new(first_span, refusal.cause, refusal.remedy))
}

/// Of two moves for one unit, one of which is a body's, that for fewer units counts. Any others are
/// made one after the other.
fn add_plain(
    written: &mut Written,
    id: UnitId,
    sentence: &ParsedSentence,
    instructions: Fitted,
    addressees: &Addressees,
    check: RuleCheck,
) -> Result<(), Mistake> {
    let size = addressees.units.len();
    let sets_it_going = |instruction: &Spanned<Instruction>| {
        instruction.value == Instruction::Hold
            || instruction
                .value
                .step()
                .is_some_and(|step| step.is_move() || step.task().is_some())
    };
    if instructions.iter().any(sets_it_going) {
        let is_next_stage = instructions[0].value.is_timing()
            || matches!(instructions[0].value, Instruction::CarryOn(..));
        match (written.ordered_among, &addressees.body) {
            (Some(earlier), Some(body))
                if earlier < size && !sentence.subject.named.contains(&id) =>
            {
                written.stay_out_of(body);
                return Ok(());
            }
            (Some(earlier), _) if earlier > size && written.body().is_some() && !is_next_stage => {
                written.start_afresh()
            }
            _ => {}
        }
        written.ordered_among = Some(size);
    }
    for Spanned { value, span } in instructions {
        let added = written.add(value, addressees.body.as_ref(), &|order| check(id, order));
        added.map_err(|refusal| Mistake::new(span, refusal.cause, refusal.remedy))?;
    }
    Ok(())
}
