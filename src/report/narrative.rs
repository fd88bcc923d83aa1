//! The turn step by step, in plain sentences, each with its dice and its clause.

use super::phrases::score;
use super::telling::Teller;
use crate::id::Id;
use crate::orders::Pace;
use crate::scenario::Formation;
use crate::view::{Aspect, Cause, Contact, Event, Fighter, Mood, Movement, Phase, Status, Trial, Volley};
use crate::words::{capitalised, count, listed};

pub struct Section {
    pub heading: String,
    pub items: Vec<Item>,
}

/// What one unit did in one step, or one fight.
#[derive(Default)]
pub struct Item {
    unit: Option<Id>,
    /// 0 or 1: whose it is.
    pub rank: Option<usize>,
    /// The name that starts the first sentence.
    pub subject: String,
    pub text: String,
    /// The dice, and what was needed.
    pub workings: Vec<String>,
    pub rules: Vec<Id>,
}

impl Item {
    pub fn clauses(&self) -> String {
        if self.rules.is_empty() {
            String::new()
        } else {
            format!(" [{}]", self.rules.iter().map(Id::as_str).collect::<Vec<_>>().join(", "))
        }
    }
}

/// One event in words.
enum Words {
    /// It follows the unit's name, or "It".
    Did(String),
    /// A whole sentence that belongs with the unit.
    Aside(String),
}

struct Told {
    words: Words,
    workings: Vec<String>,
    rules: Vec<Id>,
}

fn did(text: impl Into<String>, rule: impl Into<Id>) -> Option<Told> {
    Some(Told { words: Words::Did(text.into()), workings: Vec::new(), rules: vec![rule.into()] })
}

fn aside(text: impl Into<String>, rule: impl Into<Id>) -> Option<Told> {
    Some(Told { words: Words::Aside(text.into()), workings: Vec::new(), rules: vec![rule.into()] })
}

impl Teller<'_> {
    pub fn narrative(&self) -> Vec<Section> {
        let mut sections: Vec<Section> = Vec::new();
        // `if` orders are all chosen before anyone moves, but each is told with its own unit's move.
        let mut choices = std::collections::BTreeMap::new();
        for event in &self.view.events {
            match event {
                Event::Phase(phase) => {
                    self.flush(&mut sections, &mut choices);
                    sections.push(Section { heading: heading(*phase).to_owned(), items: Vec::new() });
                }
                Event::Countered { unit, .. } => drop(choices.insert(*unit, event)),
                _ => {
                    let chosen = event.unit().and_then(|unit| choices.remove(&unit));
                    chosen.into_iter().chain([event]).for_each(|event| self.add(&mut sections, event));
                }
            }
        }
        self.flush(&mut sections, &mut choices);
        sections.retain(|section| !section.items.is_empty());
        sections
    }

    fn flush(&self, sections: &mut [Section], choices: &mut std::collections::BTreeMap<Id, &Event>) {
        std::mem::take(choices).into_values().for_each(|event| self.add(sections, event));
    }

    fn add(&self, sections: &mut [Section], event: &Event) {
        let (Some(section), Some(told)) = (sections.last_mut(), self.tell(event)) else { return };
        let unit = if let Event::Contact(contact) = event { Some(contact.attacker) } else { event.unit() };
        let is_same_story = unit.is_some()
            && section.items.last().is_some_and(|last| {
                last.unit == unit && last.workings.is_empty() || last.unit == unit && told.workings.is_empty()
            });
        if !is_same_story {
            let rank = unit.and_then(|unit| self.piece(unit)).map(|piece| self.view.terms.rank(piece.side));
            section.items.push(Item {
                unit,
                rank,
                subject: unit.map(|unit| self.name(unit)).unwrap_or_default(),
                ..Item::default()
            });
        }
        let Some(item) = section.items.last_mut() else { return };
        item.text += &match (told.words, is_same_story) {
            (Words::Did(text), false) => format!(" {text}."),
            (Words::Did(text), true) => format!(" It {text}."),
            (Words::Aside(text), false) if unit.is_some() => format!(": {text}"),
            (Words::Aside(text), false) => text,
            (Words::Aside(text), true) => format!(" {text}"),
        };
        item.workings.extend(told.workings);
        for rule in told.rules {
            if !item.rules.contains(&rule) && rule != Id::default() {
                item.rules.push(rule);
            }
        }
    }

    fn tell(&self, event: &Event) -> Option<Told> {
        match event {
            Event::Countered { counter, .. } => {
                let (_, counter) = counter.as_ref()?;
                did(format!("acted on its order \"{}\"", self.counter(counter)), "R3")
            }
            Event::Hindered { by, .. } => aside(self.hindrance(*by), ""),
            Event::Formed { formation: Formation::Limbered, .. } => did("limbered up", "R17"),
            Event::Formed { formation: Formation::Unlimbered, .. } => did("unlimbered", "R17"),
            Event::Formed { formation: Formation::Skirmish, .. } => did("spread out as skirmishers", "R1"),
            Event::Formed { formation, .. } => did(format!("formed {}", formation.name()), "R1"),
            Event::Lay { prone, .. } => did(if *prone { "lay down" } else { "stood up" }, "R1"),
            Event::Turned { facing, .. } => did(format!("turned to face {facing}"), ""),
            Event::Moved(movement) => did(self.moved(movement)?, movement.rule),
            Event::DroppedBack { .. } => did("dropped back 1\" to fire", "R5"),
            Event::Contact(contact) => did(contacted(contact), "R3"),
            Event::Fired { target, volleys, rule, .. } => self.fired(*target, volleys, *rule),
            Event::Lost { unit, figures, cause: Cause::Flight, .. } => {
                aside(format!("{} ran off the table.", self.men(*unit, *figures)), "R14")
            }
            Event::Lost { unit, figures, .. } => did(format!("lost {}", self.men(*unit, *figures)), ""),
            Event::Tested { unit, trial, roll, passed } => {
                let (text, needs, rule) = self.tested(*unit, *trial, *passed);
                Some(Told { workings: vec![format!("Rolled {roll}; {needs}.")], ..did(text, rule)? })
            }
            Event::Detached { unit, group, rule } => {
                let deed = if group.mood.is_down() { "went to ground" } else { "ran for the rear" };
                aside(format!("{} {deed}.", self.men(*unit, group.figures)), *rule)
            }
            Event::Regrouped { unit, group, from } => {
                let deed = match group.mood {
                    Mood::Fleeing => "fell back to",
                    Mood::Rallied if group.at == *from => "rallied in",
                    Mood::Rallied => "marched back as far as",
                    Mood::Heartened | Mood::GoneToGround => "took heart, and will rejoin next turn from",
                };
                aside(
                    format!("{} {deed} {}.", self.men(*unit, group.figures), self.place(group.at)),
                    if group.mood.is_down() { "R13" } else { "R14" },
                )
            }
            Event::Rejoined { unit, figures, rule, .. } => {
                aside(format!("{} returned to the ranks.", self.men(*unit, *figures)), *rule)
            }
            Event::Fought { sides, winner } => self.fought(sides, *winner),
            Event::Overrun { by, rule, .. } if rule.as_str() == "R14" => did(format!("was ridden down by {by}"), *rule),
            Event::Overrun { by, rule, .. } => did(format!("was swept away by {by}"), *rule),
            Event::Removed { status, rule, .. } => did(removed(*status), *rule),
            Event::Held { objective, side } => aside(self.held(*objective, *side)?, "R19"),
            Event::Began { .. } | Event::Phase(_) | Event::Progressed { .. } | Event::Carried { .. } => None,
            Event::Placed { .. } | Event::Parted { .. } | Event::Ended { .. } | Event::Over(_) => None,
        }
    }

    pub fn held(&self, objective: usize, side: Option<Id>) -> Option<String> {
        let name = &self.view.field.objectives.get(objective)?.name;
        Some(capitalised(
            &side.map_or(format!("{name} was abandoned."), |side| format!("{} took {name}.", self.side(side))),
        ))
    }

    fn moved(&self, movement: &Movement) -> Option<String> {
        let verb = match movement.pace {
            None => "moved",
            Some(Pace::March) => "marched",
            Some(Pace::QuickMarch) => "quick-marched",
            Some(Pace::ColumnMarch) => "marched in column",
            Some(Pace::Walk) => "walked",
            Some(Pace::Trot) => "trotted",
            Some(Pace::Gallop) => "galloped",
            Some(Pace::Charge) => "charged",
        };
        let (from, to) = (*movement.path.first()?, *movement.path.last()?);
        let way = crate::geometry::Facing::of(to - from).compass();
        Some(format!("{verb} {} {way} to {}", self.distance(movement.distance), self.place(to)))
    }

    fn fired(&self, target: Id, volleys: &[Volley], rule: Id) -> Option<Told> {
        let result = match volleys.iter().map(|volley| volley.hits).sum() {
            0 => "and missed".to_owned(),
            hits => format!("for {}", count::<u32>(hits, "hit")),
        };
        let mut told = did(format!("fired on {target} {result}"), rule)?;
        for Volley { shot, roll, confirming, .. } in volleys {
            let confirmed = confirming.as_ref().zip(shot.confirm);
            let confirmed = confirmed.map(|(roll, needs)| {
                format!(" A galloping target: needing {} to confirm, rolled {roll}.", score(needs))
            });
            told.workings.push(format!("{}, rolled {roll}.{}", self.shot(shot), confirmed.unwrap_or_default()));
            told.rules
                .extend(shot.shelter.map(|_| Id::from("R10")).into_iter().chain(shot.confirm.map(|_| Id::from("R11"))));
        }
        Some(told)
    }

    fn tested(&self, unit: Id, trial: Trial, passed: bool) -> (String, String, &'static str) {
        match trial {
            Trial::LongRange { from } => {
                let text = if passed {
                    format!("pressed on under long-range fire from {from}")
                } else {
                    format!("was checked by long-range fire from {from}, and must deploy and answer it next turn")
                };
                (text, "needed 4+".to_owned(), "R12")
            }
            Trial::Hits { casualties } => {
                let text = format!(
                    "{} after losing {}",
                    if passed { "stood firm" } else { "wavered" },
                    self.men(unit, casualties)
                );
                (
                    text,
                    if passed { "needed 4+" } else { "needed 4+, or twice as many leave the ranks" }.to_owned(),
                    "R13",
                )
            }
            Trial::Charge { by, figures } => {
                let text = format!("{} the charge of {by}", if passed { "stood to meet" } else { "flinched from" });
                (
                    text,
                    format!(
                        "needed 6. For each of the {figures} chargers, 1 man runs on a 5, 2 on 3 or 4, and 3 on less"
                    ),
                    "R15",
                )
            }
        }
    }

    fn fought(&self, sides: &[Vec<Fighter>; 2], winner: Option<Id>) -> Option<Told> {
        let totals = sides.each_ref().map(|side| side.iter().map(Fighter::total).sum::<u32>());
        let first = winner.map_or(0, |winner| self.view.terms.rank(winner));
        let names = |rank: usize| listed(sides[rank].iter().map(|fighter| self.name(fighter.unit)), "and");
        let text = match winner {
            Some(_) => {
                format!("{} beat {}, {} to {}.", names(first), names(1 - first), totals[first], totals[1 - first])
            }
            None => {
                format!("{} and {} fought to a standstill, {} all. The melee goes on.", names(0), names(1), totals[0])
            }
        };
        let working = |fighter: &Fighter| {
            let bonus = match fighter.aspect {
                Aspect::Front => String::new(),
                Aspect::Flank => format!(" + {} for the flank", fighter.bonus),
                Aspect::Rear => format!(" + {} for the rear", fighter.bonus),
            };
            format!(
                "{}: {} for its men{bonus} + dice {} = {}.",
                fighter.unit,
                fighter.points,
                fighter.roll,
                fighter.total()
            )
        };
        Some(Told {
            workings: sides[first].iter().chain(&sides[1 - first]).map(working).collect(),
            ..aside(text, "R16")?
        })
    }
}

fn heading(phase: Phase) -> &'static str {
    match phase {
        Phase::FirstMoves => "First moves",
        Phase::CounterMoves => "Counter-moves",
        Phase::Fire => "Fire",
        Phase::Melee => "Melee",
        Phase::Morale => "Morale",
        Phase::Reckoning => "Objectives",
    }
}

fn contacted(contact: &Contact) -> String {
    let (verb, defender) = (if contact.is_charge { "charged home on" } else { "came up against" }, contact.defender);
    match contact.aspect {
        Aspect::Front => format!("{verb} {defender}"),
        Aspect::Flank => format!("{verb} the flank of {defender}"),
        Aspect::Rear => format!("{verb} the rear of {defender}"),
    }
}

pub fn removed(status: Status) -> &'static str {
    match status {
        Status::Captured => "was captured",
        Status::Fled => "fled the field",
        _ => "was destroyed",
    }
}
