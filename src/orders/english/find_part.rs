//! Gives each part and each time to the clause that it belongs to: the open one, or a new one.

use std::ops::Range;

use super::asides::purpose;
use super::clause::{Part, Time};
use super::conditions::said_of;
use super::gatherer::Gatherer;
use super::mention::{Mention, Scope, Who};
use super::parts::part;
use super::party::{Role, party};
use super::reader::{Party, Reader, Thing};
use super::sense::{Action, Link, Preposition, Sense, SignWord, Way};
use super::signs::Sign;
use super::things::skip_articles;
use super::times::times;
use super::word::Word;
use crate::orders::grammar::instruction::Spanned;

impl<'a> Gatherer<'_, 'a> {
    pub fn read_time(&mut self) -> bool {
        let start = self.reader.at;
        let Some(times) = times(self.reader) else {
            return false;
        };
        let span = self.reader.span_from(start);
        let ends_open_clause = times.iter().all(Time::is_end) && self.link < Link::Semicolon;
        if !self.open.has_content() || (!ends_open_clause && self.leads_next_clause(start, &span)) {
            self.close();
            self.open.leading_times += times.len();
            self.reader
                .skip(&[Sense::Link(Link::Comma), Sense::Link(Link::Colon)]);
            self.reader.eat(Sense::Link(Link::Then));
        } else {
            self.stay_in_clause();
        }
        for value in times {
            let span = span.clone();
            self.open.times.push(Spanned { value, span });
        }
        true
    }

    /// Whether the time that has just been read, from `start`, belongs to a clause that is still to come.
    fn leads_next_clause(&mut self, start: usize, span: &Range<usize>) -> bool {
        let is_pause = |word: &&Word| {
            matches!(word.link(), Some(Link::Comma | Link::Colon))
                || word.is_any(&[Sense::Please, Sense::Thanks])
        };
        let rest = self.reader.remaining();
        let Some(next) = rest.iter().find(|word| !is_pause(word)) else {
            return false;
        };
        if self.has_link() {
            return matches!(next.link(), None | Some(Link::Then));
        }
        let is_run_on = self.reader.words[start].text == "if"
            && (rest[0].is_verb() || rest[0].link() == Some(Link::Colon));
        if is_run_on {
            let remedy =
                "Give each \"if\" a line of its own, as in: unit if enemy within 12: form line";
            self.reader.doubt(
                span.clone(),
                "it is not clear what this \"if\" governs",
                remedy,
            );
        }
        is_run_on
    }

    /// "1st Battalion on the right", "with the rifles leading".
    pub fn read_post(&mut self) -> bool {
        let start = self.reader.at;
        let body = self.reader.context.subject.clone();
        let Some(body) = body.filter(|body| body.is_several() && self.open.has_content()) else {
            return false;
        };
        let post = self.reader.attempt(|reader| post(reader, &body));
        post.map(|post| self.add_part(Part::Post(post), start))
            .is_some()
    }

    pub fn read_part(&mut self) -> bool {
        let start = self.reader.at;
        let has_same_verb = self.link < Link::Semicolon || self.link == Link::Then;
        let Some(mut value) = part(self.reader, self.open.action().filter(|_| has_same_verb))
        else {
            return false;
        };
        if matches!(value, Part::Thing(None, _)) && self.is_other_subject(start) {
            self.close();
            self.check_is_passive(start);
        }
        let last = self.open.parts.last().map(|last| &last.value);
        let continues_route = self.has_link()
            && self.link <= Link::Comma
            && matches!(last, Some(Part::Thing(Some(Preposition::Via), _)));
        if let (Part::Thing(preposition @ None, _), true) = (&mut value, continues_route) {
            *preposition = Some(Preposition::Via);
        } else if self.starts_another_clause(&value) {
            self.close();
        }
        // "Out of rifle range" says whose range it is.
        let weapon = self.reader.previous().and_then(Word::kind);
        if let (Part::Word(Sense::OutOfRange), Some(kind)) = (&value, weapon) {
            self.add_part(Part::Word(Sense::Kind(kind)), start);
        }
        self.add_part(value, start);
        self.read_description();
        true
    }

    /// Whether the thing that has just been read, from `start`, stands where a subject would.
    fn is_other_subject(&self, start: usize) -> bool {
        let starts_clause =
            self.has_link() || (!self.open.has_content() && self.open.subject.is_none());
        let acts = [
            Sense::Modal,
            Sense::Copula,
            Sense::Remark,
            Sense::Link(Link::Colon),
        ];
        let is_acting = self
            .reader
            .peek(0)
            .is_some_and(|next| next.is_sure_verb() || next.is_any(&acts));
        starts_clause && is_acting && !self.reader.words[start].is(Sense::There)
    }

    /// Only in "the ford is to be held by the 74th" does anything but one's own troops come first.
    fn check_is_passive(&mut self, start: usize) {
        let reader = &mut *self.reader;
        let has_agent = reader
            .remaining()
            .iter()
            .any(|word| word.preposition() == Some(Preposition::By));
        if !has_agent || !reader.sees(Sense::Modal) {
            let span = reader.span_from(start);
            let cause = format!("\"{:.40}\" is not one of your units", reader.typed(&span));
            reader.give_up(span, cause, "Order only your own units.");
        }
    }

    /// "To E6, then E7" is two moves, but "to E6, by road" is one.
    fn starts_another_clause(&self, value: &Part) -> bool {
        let is_same_slot = |other: &Part| match (other, value) {
            (Part::Thing(one, _), Part::Thing(next, _)) => one == next || next.is_none(),
            (Part::Amount(_), Part::Amount(_)) => true,
            (Part::Word(one), Part::Word(next)) => {
                one.is_direction() && next.is_direction() && !self.open.does(Action::Turn)
            }
            _ => false,
        };
        let is_modifier = matches!(value, Part::Facing(_) | Part::Word(Sense::ThisTurn));
        // "Get up and into the village."
        let is_drill = self.open.actions.iter().all(|action| {
            matches!(
                action,
                Action::Rise | Action::Limber | Action::Rally | Action::TurnAbout
            )
        });
        let is_goal_after_drill = self.has_link()
            && is_drill
            && !self.open.actions.is_empty()
            && matches!(value, Part::Thing(Some(Preposition::To), _));
        is_goal_after_drill
            || (self.link > Link::While && !is_modifier)
            || (self.link > Link::Colon && self.open.has(is_same_slot))
    }

    /// What follows an enemy and says which is meant: "any horse that come within 12".
    fn read_description(&mut self) {
        let Some(Spanned {
            value: Part::Thing(_, Thing::Troops(mention)),
            span,
        }) = self.open.parts.last().cloned()
        else {
            return;
        };
        let start = self.reader.at;
        let has_load = self.open.has(|part| matches!(part, Part::Load(_)));
        let is_hostile = has_load || self.open.actions.iter().any(|action| action.is_hostile());
        if !is_hostile
            || !self
                .reader
                .peek(0)
                .is_some_and(|word| starts_description(word, &mention))
        {
            return;
        }
        let is_near = self.reader.sees(Sense::Sign(SignWord::Within))
            || self.reader.sees(Sense::Sign(SignWord::InRange));
        if mention.is_named && !is_near {
            // "The Zouaves lining the wall" are the Zouaves.
            return purpose(self.reader);
        }
        let found = self.reader.attempt(|reader| {
            reader.eat(Sense::Relative);
            let enemy = party(reader, &mention, Role::Enemy, &span)?;
            said_of(reader, enemy)
        });
        let Some(mut condition) = found else {
            purpose(self.reader);
            let span = self.reader.span_from(start);
            return self.reader.doubt(
                span,
                "a unit cannot choose its enemy in that way",
                "Name the enemy, or give a distance.",
            );
        };
        let is_fire = self.open.does(Action::Fire) || self.open.does(Action::Strike);
        let is_there_now = self.reader.words[start..self.reader.at]
            .iter()
            .any(|word| word.is(Sense::Copula));
        match condition.own_progress.take() {
            // Fire at whoever is at a place is fire at the place.
            Some(Sign::Arrival(Some(place)) | Sign::Crossing(place))
                if (is_fire || is_there_now) && !place.is_line(self.reader.roster) =>
            {
                self.add_part(
                    Part::Thing(Some(Preposition::At), Thing::Place(place)),
                    start,
                );
            }
            Some(Sign::OfEnemy(words)) if is_fire && words == "in range" => {}
            _ => self.open.times.push(Spanned {
                value: Time::If(condition),
                span: self.reader.span_from(start),
            }),
        }
    }
}

fn starts_description(word: &Word, troops: &Mention) -> bool {
    let describing = [
        Sense::Relative,
        Sense::Copula,
        Sense::Sign(SignWord::Within),
        Sense::Sign(SignWord::InRange),
    ];
    let is_participle =
        word.is_verb() && word.is(Sense::Ongoing) && !word.is_any(&[Sense::Facing, Sense::Manner]);
    let is_said_of_whoever = troops.scope == Scope::Any
        && word.link().is_none()
        && (word.is_verb() || word.is(Sense::Sign(SignWord::Reaches)));
    word.is_any(&describing) || is_participle || is_said_of_whoever
}

/// In tidy words.
fn post(reader: &mut Reader, body: &Party) -> Option<String> {
    reader.eat(Sense::Preposition(Preposition::With));
    skip_articles(reader);
    let mention = reader.take(|word| word.troops.as_ref())?;
    let units = &reader.roster.units;
    let unit = mention
        .candidates
        .iter()
        .find_map(|candidate| match candidate.who {
            Who::Unit(number) if body.has(units[number].id) => Some(units[number].id),
            _ => None,
        })?;
    let post = if reader.eat(Sense::Leading) {
        "leading".to_owned()
    } else {
        reader
            .eat(Sense::Preposition(Preposition::At))
            .then_some(())?;
        reader.eat(Sense::Article);
        let side = reader
            .take(Word::way)
            .filter(|way| matches!(way, Way::Left | Way::Right))?;
        format!("on the {}", side.name())
    };
    reader.ends_phrase().then(|| format!("{unit} {post}"))
}
