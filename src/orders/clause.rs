//! Reads one clause: a verb, and what it takes.

use super::cursor::{Cursor, Found};
use super::syntax::{Direction, Fire, Place, Step, Target};
use super::vocabulary::{FORMATIONS, IN_PLACE, LEAD_INS, MAIN_VERBS, TAGS, VERBS, Verb};
use crate::error::{Mistake, choose_from, likeliest};
use crate::geometry::Facing;
use crate::scenario::Formation;
use crate::text::lexer::Lexeme;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Clause {
    Step(Step),
    Fire(Fire),
    Hold,
}

impl Cursor<'_> {
    pub fn sees_verb(&mut self) -> bool {
        self.would(|cursor| {
            cursor.skip(LEAD_INS);
            cursor.pick(VERBS).is_some()
        })
    }

    /// One clause as typed, which may stand for several: "march in column to D4".
    pub fn clause(&mut self) -> Result<Vec<Clause>, Mistake> {
        self.skip(LEAD_INS);
        let start = self.at;
        let verb = self.pick(VERBS).ok_or_else(|| self.no_verb())?;
        let step = |step| vec![Clause::Step(step)];
        let clauses = match verb {
            Verb::Go(_) | Verb::Head | Verb::KeepGoing | Verb::Retire | Verb::Sidestep => self.movement(verb, start)?,
            Verb::Follow | Verb::Occupy | Verb::Cross => self.movement(verb, start)?,
            Verb::Charge => step(Step::Charge(self.target("at|into|against|on")?.unwrap_or(Target::Enemy(None)))),
            Verb::Face => step(Step::Face(self.heading()?)),
            Verb::Turn => step(self.turn()?),
            Verb::TurnBy(degrees) => step(Step::Turn(degrees)),
            Verb::Form => {
                let formation = self.formation()?.ok_or_else(|| self.no_formation())?;
                self.take_up(Step::Form(formation))?
            }
            Verb::Adopt(formation) => {
                self.eat("the guns|guns|the battery");
                self.take_up(Step::Form(formation))?
            }
            Verb::Deploy => {
                let step = self.formation()?.map_or(Step::Deploy, Step::Form);
                self.take_up(step)?
            }
            Verb::LieDown => step(Step::LieDown),
            Verb::Rise => step(Step::Rise),
            Verb::Hold => self.hold()?,
            Verb::Rally => step(Step::Rally),
            Verb::Fire => vec![Clause::Fire(self.fire()?)],
            Verb::HoldFire => vec![Clause::Fire(Fire::Hold)],
        };
        self.skip(TAGS);
        Ok(clauses)
    }

    fn fire(&mut self) -> Result<Fire, Mistake> {
        let ammunition = self.pick(self.roster.ammunition);
        let target = if self.eat("at will|freely|away") { None } else { self.target("at|on|upon|into")? };
        let ammunition =
            ammunition.or(
                self.attempt(|cursor| Ok(cursor.eat("with").then(|| cursor.pick(cursor.roster.ammunition)).flatten()))?
            );
        Ok(ammunition.map_or(target.map_or(Fire::AtWill, Fire::At), |ammunition| Fire::With(ammunition.into(), target)))
    }

    pub fn no_verb(&self) -> Mistake {
        let remedy = match likeliest(self.word(), MAIN_VERBS.iter().copied()) {
            Some(verb) => format!("Did you mean \"{verb}\"?"),
            None => "Use a verb such as advance, march to, face, form, fire at, charge or hold.".to_owned(),
        };
        self.expected("an order", remedy)
    }

    /// The enemy that a verb is aimed at, unless the clause ends here.
    fn target(&mut self, prepositions: &str) -> Found<Target> {
        let is_promised = self.eat(prepositions);
        match self.enemy()? {
            None if is_promised || !self.is_at_break() => Err(self.no_enemy()),
            target => {
                self.eat("in range|with the bayonet");
                Ok(target)
            }
        }
    }

    /// Whether a clause could end here.
    pub fn is_at_break(&mut self) -> bool {
        matches!(self.peek(0), None | Some(Lexeme::Mark(_)))
            || self.sees("and|then|but|otherwise|else|or|while|after that|afterward")
            || self.sees(super::vocabulary::IF)
            || self.sees(TAGS)
    }

    /// Which way to face: a compass point, degrees, left or right, or something to look at.
    pub fn heading(&mut self) -> Result<Direction, Mistake> {
        if let Some(facing) = self.compass() {
            return Ok(Direction::Compass(facing));
        }
        if let Some(turn) = self.pick(super::vocabulary::RELATIVE) {
            return Ok(Direction::Relative(turn));
        }
        self.eat("toward|to|at");
        if let Some(facing) = self.compass() {
            return Ok(Direction::Compass(facing));
        }
        if self.would(|cursor| cursor.point().is_none() && matches!(cursor.plain_place(), Ok(None)))
            && let Some(degrees) = self.degrees()?
        {
            return Ok(Direction::Compass(Facing::from(degrees)));
        }
        let word = self.word();
        self.required(Self::plain_place).map(Direction::Toward).map_err(|mistake| {
            match likeliest(word, ["north", "east", "south", "west"]) {
                Some(point) => Mistake { remedy: format!("Did you mean \"{point}\"?"), ..mistake },
                None => mistake,
            }
        })
    }

    fn degrees(&mut self) -> Found<i64> {
        let start = self.at;
        let Some(hundredths) = self.number() else { return Ok(None) };
        self.eat("degree|deg");
        if hundredths > 36_000 || hundredths % 100 != 0 {
            return Err(self.mistake_from(
                start,
                "that is not a whole number of degrees from 0 to 360",
                "Write, say, 135.",
            ));
        }
        Ok(Some(hundredths / 100))
    }

    /// "Wheel left 45", "turn 30 degrees right", "turn south".
    fn turn(&mut self) -> Result<Step, Mistake> {
        const HANDS: super::vocabulary::Phrases<i64> = &[("right|to the right", 1), ("left|to the left", -1)];
        let start = self.at;
        self.eat("by");
        let before = self.degrees()?;
        let Some(hand) = self.pick(HANDS) else {
            if before.is_some() {
                return Err(self.mistake_from(
                    start,
                    "which way?",
                    "Add \"left\" or \"right\", or write \"face\" and a bearing.",
                ));
            }
            return self.heading().map(Step::Face);
        };
        self.eat("by");
        Ok(Step::Turn(hand * if before.is_some() { before } else { self.degrees()? }.unwrap_or(90)))
    }

    fn formation(&mut self) -> Found<Formation> {
        self.attempt(|cursor| {
            cursor.eat("into|in|to|as");
            cursor.skip_articles();
            let formation = cursor.pick(FORMATIONS);
            cursor.eat("formation");
            Ok(formation)
        })
    }

    fn no_formation(&mut self) -> Mistake {
        self.eat("into|in|to|as");
        self.expected(
            "a formation",
            choose_from(self.word(), ["line", "double line", "column", "skirmish", "foragers"]),
        )
    }

    /// A change of formation, perhaps somewhere else and facing some way: "form line at D4 facing south".
    fn take_up(&mut self, step: Step) -> Result<Vec<Clause>, Mistake> {
        let is_elsewhere =
            self.eat("at|on|in|along") || self.would(|cursor| matches!(cursor.place(), Ok(Some(Place::Beside(..)))));
        let mut clauses = if is_elsewhere { self.movement(Verb::Occupy, self.at)? } else { Vec::new() };
        let faced = clauses.pop_if(|last| matches!(last, Clause::Step(Step::Face(_))));
        clauses.push(Clause::Step(step));
        clauses.extend(faced);
        if self.eat("facing") {
            clauses.push(Clause::Step(Step::Face(self.heading()?)));
        }
        Ok(clauses)
    }

    /// "Hold", "hold your ground", "stay in line", "hold the ford".
    fn hold(&mut self) -> Result<Vec<Clause>, Mistake> {
        if self.eat(IN_PLACE) && !self.sees("at|in|on|behind")
            || self.is_at_break()
            || self.sees_verb() && !self.sees("ford|line")
        {
            return Ok(vec![Clause::Hold]);
        }
        match self.formation()? {
            Some(formation) => Ok(vec![Clause::Hold, Clause::Step(Step::Form(formation))]),
            None if self.eat("facing") => Ok(vec![Clause::Hold, Clause::Step(Step::Face(self.heading()?))]),
            None => self.movement(Verb::Occupy, self.at),
        }
    }
}
