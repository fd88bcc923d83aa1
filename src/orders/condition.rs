//! Reads the condition of an `if` order.

use super::cursor::{Cursor, Found};
use super::names::Allegiance;
use super::syntax::{Condition, Losses, Sign, Target, Test};
use super::vocabulary::Phrases;
use crate::error::Mistake;

const EXAMPLES: &str = "Write, say: if enemy within 4, if under fire, if charged, or if losses 2.";
const MAX_TESTS: usize = 8;

impl Cursor<'_> {
    pub fn condition(&mut self) -> Result<Condition, Mistake> {
        let start = self.at;
        let first = self.test()?.ok_or_else(|| match self.roster.likeliest(self.word(), |_| true, false) {
            Some(near) => self.expected("a condition", format!("Did you mean {near}?")),
            None => self.expected("a condition", EXAMPLES),
        })?;
        let mut condition = vec![vec![first]];
        for _ in 0..MAX_TESTS {
            let is_alternative = self.sees("or");
            let next = self.attempt(|cursor| {
                if !cursor.eat("and|or|or if|and if") || cursor.sees_verb() { Ok(None) } else { cursor.test() }
            })?;
            match (next, condition.last_mut()) {
                (None, _) => return Ok(condition),
                (Some(test), Some(all)) if !is_alternative => all.push(test),
                (Some(test), _) => condition.push(vec![test]),
            }
        }
        Err(self.mistake_from(start, "this condition is too long", format!("Join at most {MAX_TESTS} tests.")))
    }

    fn test(&mut self) -> Found<Test> {
        self.attempt(|cursor| {
            if let Some(test) = cursor.attempt(Self::own_state)? {
                return Ok(Some(test));
            }
            cursor.eat("there is|there are|theres");
            let mut is_denied = cursor.eat("no");
            let Some(who) = cursor.watched()? else { return Ok(None) };
            let mut signs = Vec::new();
            while signs.len() < MAX_TESTS {
                let before = cursor.at;
                let is_joined = !signs.is_empty() && cursor.eat("and");
                cursor.skip("is|are|come|get|move|has come|have come|appear|still|approach|advance to|move to");
                let is_negative = signs.is_empty() && cursor.eat("not|isnt|arent");
                // After "and", a verb starts the order: "if enemy within 8 and charging" goes on, "and charge" does not.
                match if is_joined && cursor.sees("charge") { None } else { cursor.sign(signs.is_empty())? } {
                    Some(sign) => signs.push(sign),
                    None if signs.is_empty() => return Err(cursor.expected("something that can be seen", EXAMPLES)),
                    None => {
                        cursor.at = before;
                        break;
                    }
                }
                is_denied ^= is_negative;
            }
            Ok(Some(if is_denied { Test::NotSeen(who, signs) } else { Test::Seen(who, signs) }))
        })
    }

    /// Who a condition is about. One's own unit counts only when named exactly.
    fn watched(&mut self) -> Found<Target> {
        match self.units_here(|_| true) {
            Some((fit, units))
                if fit.exactness == super::names::Exactness::Id && units[0].standing != Allegiance::Enemy =>
            {
                Ok(Some(Target::Unit(self.just_one(fit, &units)?.id)))
            }
            _ => self.troops(),
        }
    }

    fn sign(&mut self, is_first: bool) -> Found<Sign> {
        if self.eat("in range|within range|into range") {
            return Ok(Some(Sign::InRange));
        }
        if self.eat("within|closer than|nearer than|less than|inside|to within") {
            let distance = self.length()?.ok_or_else(|| self.expected("a distance", "Write, say, within 4."))?;
            self.eat("away");
            let is_of_place = self.eat("of|from") && !self.eat("us|me|it|them|you");
            return Ok(Some(match is_of_place {
                true => Sign::At(self.required(Self::plain_place)?, Some(distance)),
                false => Sign::Within(distance),
            }));
        }
        if self.eat("charging") || (is_first && self.eat("charge|attack")) {
            return Ok(Some(if self.eat("us|me|it|them|you|at us") { Sign::ChargingUs } else { Sign::Charging }));
        }
        let is_on_flank = self.attempt(|cursor| {
            cursor.eat("on|in|at|to|round|threaten");
            cursor.eat("a|the|my|our|its|their|your|either");
            Ok(cursor.eat("flank|flanking|flank or rear|outflank").then_some(()))
        })?;
        if is_on_flank.is_some() {
            self.eat("us|me");
            return Ok(Some(Sign::OnFlank));
        }
        if self.eat("at|in|on|near|reach|enter|occupy|occupies|into|onto|has reached|have reached") {
            return Ok(Some(Sign::At(self.required(Self::plain_place)?, None)));
        }
        Ok(None)
    }

    /// "If charged", "if under fire", "if losses over 6", "if we lose half".
    fn own_state(&mut self) -> Found<Test> {
        const SHARES: Phrases<u32> = &[("half|a half", 50), ("a quarter|quarter", 25)];
        self.eat("we|i|it|they|you|own|my|our|its|their");
        self.skip("is|are|am|has|have|get|come|been|being");
        if self.eat("charged|attacked") {
            let by = if self.eat("by") { self.enemy()?.ok_or_else(|| self.no_enemy())? } else { Target::Enemy(None) };
            return Ok(Some(Test::Seen(by, vec![Sign::ChargingUs])));
        }
        if self.eat("flanked|outflanked") {
            return Ok(Some(Test::Seen(Target::Enemy(None), vec![Sign::OnFlank])));
        }
        if self.eat("under fire|fired on|fired upon|fired at|shot at") {
            return Ok(Some(Test::UnderFire));
        }
        if !self.eat("losses|loss|casualties|lost|lose|take|taken|suffer|suffered") {
            return Ok(None);
        }
        self.skip("is|are|of");
        let is_beyond = self.eat("over|above|exceed|more than|greater than") || self.mark(">");
        let is_beyond = !self.mark("=") && is_beyond;
        self.eat("reach|at least");
        let more = u32::from(is_beyond);
        let losses = if let Some(share) = self.pick(SHARES) {
            self.eat("strength|its strength|their strength|our strength");
            Losses::Percent(share + more)
        } else if self.eat("a base") {
            Losses::Bases(1 + more)
        } else if self.eat("any|a casualty") || self.sees("casualties|losses") {
            Losses::Figures(1)
        } else {
            let start = self.at;
            let number = self.number().ok_or_else(|| self.expected("a number of losses", EXAMPLES))?;
            if number % 100 != 0 {
                return Err(self.mistake_from(start, "losses are whole numbers", EXAMPLES));
            }
            let number = (number / 100) as u32 + more;
            self.eat("or more");
            match (self.mark("%") || self.eat("percent|per cent"), self.eat("base")) {
                (true, _) => Losses::Percent(number),
                (_, true) => Losses::Bases(number),
                _ => Losses::Figures(number),
            }
        };
        let _ = self.eat("figure|men|casualties|losses|hit|dp|dps") | self.eat("or more");
        Ok(Some(Test::Lost(losses)))
    }
}
