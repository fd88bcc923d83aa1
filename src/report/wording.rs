//! Each event in words, with its dice and its clause.

use super::narrator::Narrator;
use super::phrases::{Tense, score};
use crate::id::{RuleNumber, SideId, UnitId};
use crate::model::{
    Aspect, Cannonade, Cause, Contact, Deed, Event, Fighter, Load, Mood, Movement, Phase, Status, Trial, Volley,
};
use crate::orders::Pace;
use crate::scenario::{Formation, LossUnit};
use crate::text::{capitalised, count, listed};

/// One event in words.
pub enum Words {
    /// It follows the unit's name, or "It".
    Did(String),
    /// A whole sentence that belongs with the unit.
    Aside(String),
}

pub struct Told {
    pub words: Words,
    pub workings: Vec<String>,
    pub rules: Vec<RuleNumber>,
}

fn did(text: impl Into<String>, rule: impl Into<RuleNumber>) -> Option<Told> {
    Some(Told { words: Words::Did(text.into()), workings: Vec::new(), rules: vec![rule.into()] })
}

fn aside(text: impl Into<String>, rule: impl Into<RuleNumber>) -> Option<Told> {
    Some(Told { words: Words::Aside(text.into()), workings: Vec::new(), rules: vec![rule.into()] })
}

impl Narrator<'_> {
    pub fn tell(&self, event: &Event) -> Option<Told> {
        match event {
            Event::Countered { counter, .. } => {
                let (_, counter) = counter.as_ref()?;
                did(format!("acted on its order \"{}\"", self.counter(counter)), "R3")
            }
            Event::Tossed { caller, roll, winner } => {
                let text =
                    format!("The sides were level, so a die gave {} first choice of ground.", self.side(*winner));
                let workings = vec![format!("Rolled {roll}; {} needed 4+.", self.side(*caller))];
                Some(Told { workings, ..aside(text, "R2")? })
            }
            Event::Balked { why, is_switched: false, .. } => {
                did(format!("did not fire: {}", self.balk(*why, Tense::Past)), "")
            }
            Event::Balked { why, .. } => did(format!("took another target: {}", self.balk(*why, Tense::Past)), ""),
            Event::Hindered { by, .. } => aside(self.hindrance(*by), ""),
            Event::Formed { formation: Formation::Limbered, .. } => did("limbered up", ""),
            Event::Formed { formation: Formation::Unlimbered, .. } => did("unlimbered", ""),
            Event::Formed { formation: Formation::Skirmish, .. } => did("spread out as skirmishers", ""),
            Event::Formed { formation, .. } => did(format!("formed {}", formation.name()), ""),
            Event::Lay { prone, .. } => did(if *prone { "went prone" } else { "stood up" }, ""),
            Event::Turned { facing, .. } => did(format!("turned to face {facing}"), ""),
            Event::Moved(movement) => did(self.moved(movement)?, movement.rule),
            Event::DroppedBack { .. } => did("dropped back 1\" to fire", "R5"),
            Event::Arrived { pose, .. } if self.view.track.turn_shown() == 0 => {
                did(format!("took post at {}", self.place(pose.at)), "")
            }
            Event::Arrived { pose, .. } => did(format!("came on at {}", self.place(pose.at)), ""),
            Event::SquaredUp { enemy, .. } => did(format!("squared up to {enemy}"), "R3"),
            Event::Reformed { unit, pose } if self.piece(*unit)?.formation == Formation::Unlimbered => {
                did(format!("came back into action at {}", self.place(pose.at)), "R17")
            }
            Event::Reformed { pose, .. } => {
                did(format!("formed again at {}, facing {}", self.place(pose.at), pose.facing.compass()), "R14")
            }
            Event::Placed { unit, pose } if self.has_lost_its_ranks(*unit) => aside(
                format!("With nobody left in its ranks, it is where most of its men are: {}.", self.place(pose.at)),
                "R14",
            ),
            // The flight or the hindrance that goes with it says where and why.
            Event::Placed { .. } => None,
            Event::Climbed(climb) => {
                let deed = match (climb.attempt.deed, climb.attempt.target) {
                    (Deed::Shooting, Some(target)) => format!("shot at {target}"),
                    (_, Some(target)) => format!("attacked {target}"),
                    (_, None) => "tried to rally".to_owned(),
                };
                Some(Told {
                    workings: vec![self.ascent(climb)],
                    ..did(format!("{deed}, {}", self.outcome_of(climb)), climb.rule)?
                })
            }
            Event::Retired { pose, .. } => did(format!("retired to {}", self.place(pose.at)), ""),
            Event::Cornered { .. } => did("could not retire", "L6"),
            Event::Silenced { .. } => did("was shaken, and loses its next shot", "L5"),
            Event::Recovered { unit, figures } if self.piece(*unit)?.spec.base.wound == LossUnit::Figure => {
                did(format!("got back {}", self.men(*unit, *figures)), "")
            }
            Event::Recovered { unit, figures } => did(format!("shed {}", self.men(*unit, *figures)), ""),
            Event::Cannonade(shot) => self.cannonade(shot),
            Event::Struck { target, roll, hits, rule, .. } => {
                let workings = vec![format!("{} needing 6, rolled {roll}.", count(roll.dice.len(), "die"))];
                Some(Told { workings, ..did(format!("fought {target} and scored {}", count(hits, "hit")), *rule)? })
            }
            Event::Contact(contact) => did(contacted(contact), "R3"),
            Event::Fired { target, volleys, rule, .. } => self.fired(*target, volleys, *rule),
            Event::Lost { unit, figures, cause: Cause::Flight, .. } => {
                aside(format!("{} ran off the table.", self.men(*unit, *figures)), "R14")
            }
            Event::Lost { unit, figures, cause, .. } => did(self.lost(*unit, *figures, *cause, &[])?, ""),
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
            Event::Overrun { by, rule, .. } if rule.as_str() == "R16" => {
                did(format!("was overrun by {by}, since open order cannot stand against formed troops"), *rule)
            }
            Event::Overrun { by, rule, .. } => did(format!("was overrun by {by}"), *rule),
            Event::Removed { status, rule, .. } => did(removed(*status), *rule),
            Event::Held { objective, side } => aside(self.held(*objective, *side)?, "R19"),
            Event::Began { .. } | Event::Phase(_) | Event::Progressed { .. } | Event::Carried { .. } => None,
            Event::Resting { .. } | Event::Parted { .. } | Event::Ended { .. } | Event::Over(_) => None,
            Event::Scored(_) => None,
            Event::Looked | Event::Deployed | Event::Learned { .. } | Event::Joined(_) => None,
            Event::Sighted { at, .. } => {
                did(format!("{} at {}", self.seen("came into view", "was sighted"), self.place(*at)), "F1")
            }
            Event::Vanished { at, .. } => did(
                format!(
                    "{} at {}",
                    self.seen("passed out of sight, and was last seen", "was lost to the enemy's sight, last seen"),
                    self.place(*at)
                ),
                "F1",
            ),
            Event::FiredOn { from, .. } => {
                did(format!("was fired on by an unseen enemy, somewhere to the {}", from.compass()), "F4")
            }
        }
    }

    /// Whether the last men in its ranks fell this turn, and did not run.
    pub fn has_lost_its_ranks(&self, unit: UnitId) -> bool {
        if !self.piece(unit).is_some_and(|piece| piece.is_scattered()) {
            return false;
        }
        let last = self.view.events.iter().rev().find_map(|event| match event {
            Event::Lost { unit: struck, group: None, .. } if *struck == unit => Some(true),
            Event::Detached { unit: struck, .. } if *struck == unit => Some(false),
            _ => None,
        });
        last == Some(true)
    }

    /// The wording for one side, or for the umpire.
    fn seen(&self, by_us: &'static str, by_either: &'static str) -> &'static str {
        if self.view.seat.is_some() { by_us } else { by_either }
    }

    pub fn held(&self, objective: usize, side: Option<SideId>) -> Option<String> {
        let name = &self.view.field.objectives.get(objective)?.name;
        // F5: a side finds out who holds a place, but not since when.
        let is_discovery = self.view.is_fogged && (side.is_none() || side != self.view.side());
        Some(capitalised(&match side {
            Some(side) if is_discovery => format!("{name} was found to be held by {}.", self.side(side)),
            Some(side) => format!("{} took {name}.", self.side(side)),
            None if is_discovery => format!("{name} was found abandoned."),
            None => format!("{name} was abandoned."),
        }))
    }

    /// "lost 2 men to the fire of guns and rifles". `firers` may be none, if it is not known who they were.
    pub fn lost(&self, unit: UnitId, figures: u32, cause: Cause, firers: &[UnitId]) -> Option<String> {
        let amount = self.men(unit, figures);
        let is_men = self.piece(unit)?.spec.base.wound == LossUnit::Figure;
        let loss = if is_men { format!("lost {amount}") } else { format!("took {amount}") };
        let link = if is_men { "to" } else { "from" };
        Some(match cause {
            Cause::Fire if firers.is_empty() => format!("{loss} {link} fire"),
            Cause::Fire => format!("{loss} {link} the fire of {}", some_of(firers)),
            Cause::Melee => format!("{loss} in the melee"),
            Cause::Flight => format!("{loss} off the table"),
            Cause::Ruling => format!("{loss} by the umpire's ruling"),
        })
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
        Some(format!("{verb} {} {way} to {}", self.distance(movement), self.place(to)))
    }

    fn fired(&self, target: UnitId, volleys: &[Volley], rule: RuleNumber) -> Option<Told> {
        let result = match volleys.iter().map(|volley| volley.hits).sum() {
            0 => "and missed".to_owned(),
            hits => format!("and scored {}", count::<u32>(hits, "hit")),
        };
        let mut told = did(format!("fired on {target} {result}"), rule)?;
        for Volley { shot, roll, confirming, .. } in volleys {
            let confirmed = confirming.as_ref().zip(shot.confirm);
            let confirmed = confirmed.map(|(roll, needs)| {
                format!(" A galloping target: needing {} to confirm, rolled {roll}.", score(needs))
            });
            told.workings.push(format!("{}, rolled {roll}.{}", self.shot(shot), confirmed.unwrap_or_default()));
            told.rules.extend(
                shot.shelter
                    .filter(|_| rule.as_str().starts_with('R'))
                    .map(|_| RuleNumber::from("R10"))
                    .into_iter()
                    .chain(shot.confirm.map(|_| RuleNumber::from("R11"))),
            );
        }
        Some(told)
    }

    fn cannonade(&self, shot: &Cannonade) -> Option<Told> {
        let own = self.piece(shot.unit)?.side();
        let victim = |(unit, hits): &(UnitId, u32)| {
            let whose = if self.piece(*unit).is_some_and(|piece| piece.side() == own) { "its own side's " } else { "" };
            format!("{} on {whose}{unit}", count(hits, "hit"))
        };
        let result = if shot.struck.is_empty() {
            if self.view.is_fogged { "and was seen to strike nobody" } else { "and struck nobody" }.to_owned()
        } else {
            format!("and scored {}", listed(shot.struck.iter().map(victim), "and"))
        };
        let (load, workings) = match &shot.load {
            Load::Roundshot { swing, aside, die, colour } => {
                let stick = if *aside == 0 {
                    "stayed true".to_owned()
                } else {
                    format!("swung {} {}", self.length(aside.abs()), if *aside < 0 { "left" } else { "right" })
                };
                (
                    "roundshot",
                    vec![format!(
                        "Rolled {swing}: the stick {stick}. Colour die {die}: {} bands strike, and the green.",
                        format!("{colour:?}").to_lowercase()
                    )],
                )
            }
            Load::Canister(rolls) => (
                "canister",
                rolls
                    .iter()
                    .map(|(unit, needs, roll)| {
                        format!(
                            "{} of {unit} under the cone, needing {}, rolled {roll}.",
                            count(roll.dice.len(), "figure"),
                            score(*needs)
                        )
                    })
                    .collect(),
            ),
        };
        Some(Told { workings, ..did(format!("fired {load} at {} {result}", shot.target), shot.rule)? })
    }

    pub fn heading(&self, phase: Phase) -> String {
        let of = |side: SideId, what: &str| format!("{}: {what}", self.view.settings.side(side).name);
        match phase {
            Phase::FirstMoves => "First moves".to_owned(),
            Phase::CounterMoves => "Counter-moves".to_owned(),
            Phase::Fire | Phase::Melee | Phase::Morale | Phase::Rallying => format!("{phase:?}"),
            Phase::Cannon(side) => of(side, "cannon"),
            Phase::Moves(side) => of(side, "moves"),
            Phase::Combat(side) => of(side, "melee and fire"),
            Phase::Nerve(side) => of(side, "morale"),
            Phase::Reckoning => "Objectives".to_owned(),
            Phase::Rulings => "The umpire's rulings".to_owned(),
        }
    }

    fn tested(&self, unit: UnitId, trial: Trial, passed: bool) -> (String, String, &'static str) {
        match trial {
            Trial::LongRange { from } => {
                let from = enemy(from);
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
                    if passed { "needed 4+" } else { "needed 4+, or twice as many as fell leave the ranks" }.to_owned(),
                    "R13",
                )
            }
            Trial::Nerve { bases, is_led, weariness, experience } => {
                let extras =
                    [(i32::from(is_led), "leader"), (-(weariness as i32), "long melee"), (experience, "experience")];
                let extras: String =
                    extras.iter().filter(|(by, _)| *by != 0).map(|(by, why)| format!(", {why} {by:+}")).collect();
                let needs =
                    format!("needed {} or less ({}{extras})", trial.morale().unwrap_or(0), count(bases, "base"));
                (if passed { "stood firm" } else { "broke" }.to_owned(), needs, "P8")
            }
            Trial::Charge { by, figures } => {
                let text = format!("{} the charge of {by}", if passed { "stood to meet" } else { "flinched from" });
                (
                    text,
                    format!(
                        "needed 6, or else {figures} run on a 5, {} on 3 or 4, and {} on 1 or 2, as {figures} charged home",
                        2 * figures,
                        3 * figures
                    ),
                    "R15",
                )
            }
        }
    }

    fn fought(&self, sides: &[Vec<Fighter>; 2], winner: Option<SideId>) -> Option<Told> {
        let totals = sides.each_ref().map(|side| side.iter().map(Fighter::total).sum::<u32>());
        let first = winner.map_or(0, |winner| self.view.settings.rank(winner));
        let names = |rank: usize| listed(sides[rank].iter().map(|fighter| fighter.unit), "and");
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

fn contacted(contact: &Contact) -> String {
    let (verb, defender) = (if contact.is_charge { "charged home on" } else { "came up against" }, contact.defender);
    match contact.aspect {
        Aspect::Front => format!("{verb} {defender}"),
        Aspect::Flank => format!("{verb} the flank of {defender}"),
        Aspect::Rear => format!("{verb} the rear of {defender}"),
    }
}

/// "a, b and c", or with too many for a sentence "a, b, c and 4 more".
pub fn some_of(units: &[UnitId]) -> String {
    const MOST: usize = 4;
    if units.len() <= MOST {
        return listed(units, "and");
    }
    let named = units[..MOST - 1].iter().map(UnitId::to_string);
    listed(named.chain([format!("{} more", units.len() - MOST + 1)]), "and")
}

/// A deed as it follows a name that may be a plural, as in "hussars were destroyed".
pub fn agreeing(is_plural: bool, deed: &str) -> String {
    match deed.strip_prefix("was ") {
        Some(rest) if is_plural => format!("were {rest}"),
        _ => deed.to_owned(),
    }
}

pub fn sounds_plural(unit: UnitId) -> bool {
    unit.as_str().ends_with('s') && !unit.as_str().ends_with("ss")
}

/// A view blanks the id of an enemy that cannot be seen.
pub fn enemy(unit: UnitId) -> String {
    if unit == UnitId::from("") { "an unseen enemy".to_owned() } else { unit.to_string() }
}

pub fn removed(status: Status) -> &'static str {
    match status {
        Status::Captured => "was captured",
        Status::Fled => "fled the field",
        Status::Withdrawn => "was taken off the table",
        _ => "was destroyed",
    }
}
