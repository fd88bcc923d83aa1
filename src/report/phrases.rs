//! Orders, and what hinders them, put back into words.

use super::narrator::Narrator;
use crate::model::{CannotFire, Exposure, Hindrance, Shelter, Shot};
use crate::orders::{
    Condition, Counter, Direction, Extent, Fire, Goal, Losses, Move, Order, Place, Sign, Step, Target, Test,
};
use crate::scenario::{Formation, Terrain};
use crate::text::count;
use crate::view::{Tense, score_needed};

impl Narrator<'_> {
    pub fn order(&self, steps: &[Step], fire: Option<Fire>) -> String {
        let mut parts: Vec<String> = Vec::new();
        let mut via = Vec::new();
        for step in steps {
            match step {
                Step::Go(Move { goal: Goal::Via(place), .. }) => via.push(self.named(place)),
                _ if via.is_empty() => parts.push(self.step(step)),
                _ => parts.push(format!("{} via {}", self.step(step), std::mem::take(&mut via).join(" and "))),
            }
        }
        let moves = if parts.is_empty() { "hold".to_owned() } else { parts.join(", then ") };
        match fire {
            None => moves,
            Some(fire) => format!("{moves}; {}", fire_words(fire)),
        }
    }

    pub fn counter(&self, counter: &Counter) -> String {
        let Order { steps, fire } = &counter.then;
        format!("if {}: {}", self.condition(&counter.when), self.order(steps, *fire))
    }

    fn step(&self, step: &Step) -> String {
        match step {
            Step::Go(order) => self.movement(order),
            Step::Charge(target) => format!("charge {}", target_name(*target, "the nearest")),
            Step::Face(Direction::Toward(place)) => format!("face {}", self.named(place)),
            Step::Face(direction) => format!("face {}", self.direction(direction)),
            Step::Turn(180) => "turn about".to_owned(),
            Step::Turn(degrees) => format!("turn {}° {}", degrees.abs(), if *degrees < 0 { "left" } else { "right" }),
            Step::Form(Formation::Limbered) => "limber".to_owned(),
            Step::Form(Formation::Unlimbered) => "unlimber".to_owned(),
            Step::Form(formation) => format!("form {}", formation.name()),
            Step::Deploy => "deploy".to_owned(),
            Step::LieDown => "lie down".to_owned(),
            Step::Rise => "rise".to_owned(),
            Step::Rally => "rally".to_owned(),
        }
    }

    fn movement(&self, order: &Move) -> String {
        let verb = order.pace.map_or("move", |pace| pace.name());
        let words = match &order.goal {
            Goal::To(place) | Goal::Via(place) if order.keeps_facing => {
                format!("{verb} to {} without turning", self.named(place))
            }
            Goal::To(place) | Goal::Via(place) => format!("{verb} to {}", self.named(place)),
            Goal::Occupy(place) => format!("{verb} to {} and face the enemy", self.named(place)),
            Goal::Across(place) => format!("{verb} across {}", self.named(place)),
            Goal::Follow(unit) => format!("{verb} behind {unit}, following it"),
            Goal::By(direction, Extent::Length(length)) => {
                format!("{verb} {} {}", self.length(*length), self.direction(direction))
            }
            Goal::By(direction, Extent::OneMove) => format!("{verb} {} for one turn", self.direction(direction)),
            Goal::By(direction, Extent::Onward) => format!("{verb} {} until told otherwise", self.direction(direction)),
        };
        if order.by_road { words + " by road" } else { words }
    }

    fn direction(&self, direction: &Direction) -> String {
        match direction {
            Direction::Relative(0) => "forward".to_owned(),
            Direction::Relative(90) => "right".to_owned(),
            Direction::Relative(270) => "left".to_owned(),
            Direction::Relative(_) => "back".to_owned(),
            Direction::Compass(facing) => facing.to_string(),
            Direction::Toward(place) => format!("toward {}", self.named(place)),
        }
    }

    fn named(&self, place: &Place) -> String {
        let field = &self.view.field;
        match place {
            Place::Point(point) => point.to_string(),
            Place::Cell(cell) => cell.to_string(),
            Place::Feature(number) => field.terrain.get(*number).map(|feature| feature.title()).unwrap_or_default(),
            Place::Objective(number) => {
                field.objectives.get(*number).map(|objective| objective.name.clone()).unwrap_or_default()
            }
            Place::Troops(target) => target_name(*target, "the nearest"),
            Place::Near(reach, place) => format!("within {} of {}", self.length(*reach), self.named(place)),
            Place::Beside(side, Some(Place::EDGE), place) => {
                format!("the {} edge of {}", self.direction(side), self.named(place))
            }
            Place::Beside(side, distance, place) => {
                let side = match **side {
                    Direction::Relative(0) => "in front of".to_owned(),
                    Direction::Relative(180) => "behind".to_owned(),
                    _ => format!("{} of", self.direction(side)),
                };
                format!(
                    "{} {side} {}",
                    distance.map_or("just".to_owned(), |distance| self.length(distance)),
                    self.named(place)
                )
            }
        }
    }

    fn condition(&self, condition: &Condition) -> String {
        let all = |tests: &Vec<Test>| tests.iter().map(|test| self.test(test)).collect::<Vec<_>>().join(" and ");
        condition.iter().map(all).collect::<Vec<_>>().join(", or ")
    }

    fn test(&self, test: &Test) -> String {
        let signs = |signs: &[Sign]| signs.iter().map(|sign| self.sign(sign)).collect::<Vec<_>>().join(" and ");
        match test {
            Test::Seen(who, shown) => format!("{} is {}", target_name(*who, "any"), signs(shown)),
            Test::NotSeen(Target::Unit(unit), shown) => format!("{unit} is not {}", signs(shown)),
            Test::NotSeen(who, shown) => format!("{} is {}", target_name(*who, "no"), signs(shown)),
            Test::UnderFire => "it was fired on last turn".to_owned(),
            Test::Lost(Losses::Figures(figures)) => format!("its losses are {figures} or more"),
            Test::Lost(Losses::Bases(bases)) => format!("it has lost {} or more", count(bases, "base")),
            Test::Lost(Losses::Percent(percent)) => format!("its losses are {percent}% or more"),
        }
    }

    fn sign(&self, sign: &Sign) -> String {
        match sign {
            Sign::Within(reach) => format!("within {}", self.length(*reach)),
            Sign::InRange => "in range".to_owned(),
            Sign::Charging => "charging".to_owned(),
            Sign::ChargingUs => "charging it".to_owned(),
            Sign::OnFlank => "on its flank or rear".to_owned(),
            Sign::At(place, None) => format!("at {}", self.named(place)),
            Sign::At(place, Some(reach)) => format!("within {} of {}", self.length(*reach), self.named(place)),
        }
    }

    /// A sentence in no tense, so that it serves both a forecast and a report.
    pub fn hindrance(&self, hindrance: Hindrance) -> String {
        match hindrance {
            Hindrance::Friend(friend) => format!("Held up by {friend}."),
            Hindrance::Round(friend) => format!("Going round {friend}."),
            Hindrance::MakingWay(friend) => format!("Standing aside to let {friend} by."),
            Hindrance::MakingRoom => "Shifting ground to find room for it.".to_owned(),
            Hindrance::Pinned => "Pinned by the enemy, and unable to move.".to_owned(),
            Hindrance::NoRoom => "No room to turn or change formation, so that step is dropped.".to_owned(),
            Hindrance::NoWay => "No way there: nothing leads across or round.".to_owned(),
            Hindrance::Barred(Terrain::River) => {
                "Barred from the river except at a ford or bridge, so stopping at its bank.".to_owned()
            }
            Hindrance::Barred(terrain) => {
                format!("Barred from the {} except by road, so stopping at its edge.", terrain.name())
            }
            Hindrance::Slowed(terrain) => format!("Slowed by the {}.", terrain.name()),
            Hindrance::TargetGone if self.view.settings.fog => {
                "The unit that it was making for is not in sight, so that step is dropped.".to_owned()
            }
            Hindrance::TargetGone => {
                "The unit that it was making for is not on the table, so that step is dropped.".to_owned()
            }
            Hindrance::TooSharp(pace) => {
                format!("Too sharp a turn for a {}, so at the fastest gait that allows it.", pace.name())
            }
            Hindrance::ChargeShort => "Out of reach for a charge, so closing at the best other pace.".to_owned(),
            Hindrance::TableEdge => "Going no farther than the edge of the table.".to_owned(),
            Hindrance::Diverted(friend) => format!("Making for another crossing, since {friend} blocks the nearest."),
            Hindrance::NoRoad => "No road leads that way, so going across country.".to_owned(),
            Hindrance::TooWide => "Too wide for the gap ahead, so forming column until it arrives.".to_owned(),
            Hindrance::KeepingCover => "Drawing back as it turns, to stay in cover.".to_owned(),
            Hindrance::Wheeling => "Too sharp a turn at this pace, so the rest waits for the next move.".to_owned(),
            Hindrance::NoTime => "Changing formation next turn, as too little of this move is left.".to_owned(),
            Hindrance::Scattered => "Scattered, so its orders wait until it has formed again.".to_owned(),
            Hindrance::NoRoomToArrive => "No room to come on, so waiting a turn.".to_owned(),
            Hindrance::RetiringForward => "That place lies ahead of it, so this is an advance.".to_owned(),
            Hindrance::ForcedFormation => self.view.wording.forced_formation().to_owned(),
        }
    }

    pub fn balk(&self, balk: CannotFire, tense: Tense) -> String {
        let (is, are, has) = match tense {
            Tense::Present => ("is", "are", "has"),
            Tense::Past => ("was", "were", "had"),
        };
        match balk {
            CannotFire::MovedTooFar => format!("it {has} moved too far"),
            CannotFire::Charging => format!("it {is} charging"),
            CannotFire::Limbered => format!("it {is} limbered"),
            CannotFire::GunsMoved => "guns cannot fire in a turn when they move, unlimber or turn far".to_owned(),
            CannotFire::TooFewMen => format!("too few men {are} in the ranks"),
            CannotFire::NoTarget => format!("no enemy {is} in range and arc"),
            CannotFire::OutOfRange(enemy, range) => format!("{enemy} {is} out of range, at {}", self.range(range)),
            CannotFire::OutOfArc(enemy) => format!("{enemy} {is} outside its arc"),
            CannotFire::OutOfSight(enemy) => format!("it {has} no clear view of {enemy}"),
            CannotFire::TooSheltered(enemy) => format!("{enemy} {is} too well sheltered at this range"),
            CannotFire::Rallying => format!("it {is} rallying"),
            CannotFire::Special { reason, enemy } => self.view.wording.cannot_fire(reason, enemy, tense),
            CannotFire::Abandoned(enemy) => format!("nobody {is} with the guns of {enemy}"),
            CannotFire::InMelee(enemy) => format!("{enemy} {is} in a melee"),
            CannotFire::TargetGone if self.view.settings.fog => {
                format!("the enemy that it was given {is} not in sight")
            }
            CannotFire::TargetGone => format!("the enemy that it was given {is} not on the table"),
            CannotFire::NoneOfKind(kind) => format!("no enemy {kind} {is} in range and arc"),
        }
    }

    /// "6 bases at 10" (close range): 12 dice needing 3+".
    pub fn shot(&self, shot: &Shot) -> String {
        let band = match shot.shelter {
            None => format!("{} range", shot.band),
            Some(Shelter::Prone) => format!("as {} range: target prone", shot.band),
            Some(Shelter::GoneToGround) => format!("as {} range: its men have gone to ground", shot.band),
            Some(Shelter::Skirmishing) => format!("as {} range: target skirmishing", shot.band),
            Some(Shelter::Cover) => format!("as {} range: target in cover", shot.band),
        };
        let band = match shot.exposure {
            None => band,
            Some(Exposure::Outside) => format!("{band}; aiming at bases that stand outside their cover"),
            Some(Exposure::WrongSideOf(wall)) => {
                format!("{band}; no cover, as the fire does not cross the {}", wall.name())
            }
        };
        let (bases, moved) = (count(shot.bases, "base"), if shot.moved { " that moved," } else { "" });
        format!(
            "{bases}{moved} at {} ({band}): {} needing {}",
            self.range(shot.range),
            count(shot.dice, "die"),
            score_needed(shot.needs)
        )
    }
}

pub fn fire_words(fire: Fire) -> String {
    match fire {
        Fire::AtWill => "fire at will".to_owned(),
        Fire::With(shot, None) => format!("fire {} at will", shot),
        Fire::With(shot, Some(target)) => format!("fire {} at {}", shot, target_name(target, "the nearest")),
        Fire::Hold => "hold fire".to_owned(),
        Fire::At(target) => format!("fire at {}", target_name(target, "the nearest")),
    }
}

fn target_name(target: Target, which: &str) -> String {
    match target {
        Target::Unit(unit) => unit.to_string(),
        Target::Enemy(None) => format!("{which} enemy"),
        Target::Enemy(Some(kind)) => format!("{which} enemy {kind}"),
    }
}
