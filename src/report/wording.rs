//! Each event in words, with its dice and its clause.

use super::narrator::Narrator;
use crate::id::{SideId, UnitId};
use crate::model::{Aspect, Cause, Contact, Event, Fighter, Mood, Movement, Phase, Status, Volley};
use crate::orders::Pace;
use crate::scenario::{Formation, LossUnit};
use crate::text::{capitalised, count, listed};
use crate::view::{Tense, Told, score_needed};

/// The clauses that every rule set borrows, under the numbers that they have in the first rulebook.
const TIES: &str = "R2";
const MOVES: &str = "R3";
const OBJECTIVES: &str = "R19";

impl Narrator<'_> {
    /// `None` for an event that is not worth a word.
    pub fn tell(&self, event: &Event) -> Option<Told> {
        self.view.wording.tell(event, self.tell_as_usual(event), self)
    }

    fn tell_as_usual(&self, event: &Event) -> Option<Told> {
        let told = match event {
            Event::Countered { counter, .. } => {
                let (_, counter) = counter.as_ref()?;
                Told::did(format!("acted on its order \"{}\"", self.counter(counter))).citing(MOVES)
            }
            Event::Tossed { caller, roll, winner } => {
                let text =
                    format!("The sides were level, so a die gave {} first choice of ground.", self.side(*winner));
                Told::aside(text).with_working(format!("Rolled {roll}; {} needed 4+.", self.side(*caller))).citing(TIES)
            }
            Event::Balked { why, is_switched: false, .. } => {
                Told::did(format!("did not fire: {}", self.balk(*why, Tense::Past)))
            }
            Event::Balked { why, .. } => Told::did(format!("took another target: {}", self.balk(*why, Tense::Past))),
            Event::Hindered { by, .. } => Told::aside(self.hindrance(*by)),
            Event::Formed { formation: Formation::Limbered, .. } => Told::did("limbered up"),
            Event::Formed { formation: Formation::Unlimbered, .. } => Told::did("unlimbered"),
            Event::Formed { formation: Formation::Skirmish, .. } => Told::did("spread out as skirmishers"),
            Event::Formed { formation, .. } => Told::did(format!("formed {}", formation.name())),
            Event::Lay { prone, .. } => Told::did(if *prone { "went prone" } else { "stood up" }),
            Event::Turned { facing, .. } => Told::did(format!("turned to face {facing}")),
            Event::Moved(movement) => Told::did(self.moved(movement)?).citing(movement.rule),
            Event::DroppedBack { .. } => Told::did("dropped back"),
            Event::Arrived { pose, .. } if self.view.track.turn_shown() == 0 => {
                Told::did(format!("took post at {}", self.place(pose.at)))
            }
            Event::Arrived { pose, .. } => Told::did(format!("came on at {}", self.place(pose.at))),
            Event::SquaredUp { enemy, .. } => Told::did(format!("squared up to {enemy}")).citing(MOVES),
            Event::Reformed { unit, pose } if self.piece(*unit)?.formation == Formation::Unlimbered => {
                Told::did(format!("came back into action at {}", self.place(pose.at)))
            }
            Event::Reformed { pose, .. } => {
                Told::did(format!("formed again at {}, facing {}", self.place(pose.at), pose.facing.compass()))
            }
            Event::Placed { unit, pose } if self.has_lost_its_ranks(*unit) => Told::aside(format!(
                "With nobody left in its ranks, it is where most of its men are: {}.",
                self.place(pose.at)
            )),
            // The flight or the hindrance that goes with it says where and why.
            Event::Placed { .. } => return None,
            Event::Retired { pose, .. } => Told::did(format!("retired to {}", self.place(pose.at))),
            Event::Recovered { unit, figures } if self.piece(*unit)?.spec.base.wound == LossUnit::Figure => {
                Told::did(format!("got back {}", self.men(*unit, *figures)))
            }
            Event::Recovered { unit, figures } => Told::did(format!("shed {}", self.men(*unit, *figures))),
            Event::Contact(contact) => Told::did(contacted(contact)).citing(MOVES),
            Event::Fired { target, volleys, rule, .. } => self.fired(*target, volleys).citing(*rule),
            Event::Lost { unit, figures, cause: Cause::Flight, .. } => {
                Told::aside(format!("{} ran off the table.", self.men(*unit, *figures)))
            }
            Event::Lost { unit, figures, cause, .. } => Told::did(self.lost(*unit, *figures, *cause, &[])?),
            Event::Detached { unit, group, rule } => {
                let deed = if group.mood.is_down() { "went to ground" } else { "ran for the rear" };
                Told::aside(format!("{} {deed}.", self.men(*unit, group.figures))).citing(*rule)
            }
            Event::Regrouped { unit, group, from } => {
                let deed = match group.mood {
                    Mood::Fleeing => "fell back to",
                    Mood::Rallied if group.at == *from => "rallied in",
                    Mood::Rallied => "marched back as far as",
                    Mood::Heartened | Mood::GoneToGround => "took heart, and will rejoin next turn from",
                };
                Told::aside(format!("{} {deed} {}.", self.men(*unit, group.figures), self.place(group.at)))
            }
            Event::Rejoined { unit, figures, rule, .. } => Told {
                rules: rule.iter().copied().collect(),
                ..Told::aside(format!("{} returned to the ranks.", self.men(*unit, *figures)))
            },
            Event::Fought { sides, winner } => self.fought(sides, *winner),
            Event::Overrun { by, rule, .. } => Told::did(format!("was overrun by {by}")).citing(*rule),
            Event::Removed { status, rule, .. } => {
                Told { rules: rule.iter().copied().collect(), ..Told::did(removed(*status)) }
            }
            Event::Held { objective, side } => Told::aside(self.held(*objective, *side)?).citing(OBJECTIVES),
            Event::Sighted { at, .. } => {
                Told::did(format!("{} at {}", self.seen("came into view", "was sighted"), self.place(*at))).citing("F1")
            }
            Event::Vanished { at, .. } => {
                let deed =
                    self.seen("passed out of sight, and was last seen", "was lost to the enemy's sight, last seen");
                Told::did(format!("{deed} at {}", self.place(*at))).citing("F1")
            }
            Event::FiredOn { from, .. } => {
                Told::did(format!("was fired on by an unseen enemy, somewhere to the {}", from.compass())).citing("F4")
            }
            // Only the rule set knows what these mean.
            Event::Acted(_) | Event::Marked { .. } => return None,
            Event::Began { .. }
            | Event::Phase(_)
            | Event::Progressed { .. }
            | Event::Carried { .. }
            | Event::Parted { .. }
            | Event::Ended { .. }
            | Event::Over(_)
            | Event::Scored(_)
            | Event::Looked
            | Event::Deployed
            | Event::Learned { .. }
            | Event::Joined(_) => return None,
        };
        Some(told)
    }

    fn fired(&self, target: UnitId, volleys: &[Volley]) -> Told {
        let result = match volleys.iter().map(|volley| volley.hits).sum() {
            0 => "and missed".to_owned(),
            hits => format!("and scored {}", count::<u32>(hits, "hit")),
        };
        let mut told = Told::did(format!("fired on {target} {result}"));
        for Volley { shot, roll, confirming, .. } in volleys {
            let mut working = format!("{}, rolled {roll}.", self.shot(shot));
            if let Some((roll, needs)) = confirming.as_ref().zip(shot.confirm) {
                working += &format!(" A galloping target: needing {} to confirm, rolled {roll}.", score_needed(needs));
            }
            told.workings.push(working);
        }
        told
    }

    pub fn heading(&self, phase: Phase) -> String {
        match phase {
            Phase::FirstMoves => "First moves".to_owned(),
            Phase::CounterMoves => "Counter-moves".to_owned(),
            Phase::Named(name) => capitalised(name.as_str()),
            Phase::OfSide(side, name) => format!("{}: {name}", self.view.settings.side(side).name),
            Phase::Reckoning => "Objectives".to_owned(),
            Phase::Rulings => "The umpire's rulings".to_owned(),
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

    fn fought(&self, sides: &[Vec<Fighter>; 2], winner: Option<SideId>) -> Told {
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
        Told { workings: sides[first].iter().chain(&sides[1 - first]).map(working).collect(), ..Told::aside(text) }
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

pub fn removed(status: Status) -> &'static str {
    match status {
        Status::Captured => "was captured",
        Status::Fled => "fled the field",
        Status::Withdrawn => "was taken off the table",
        _ => "was destroyed",
    }
}
