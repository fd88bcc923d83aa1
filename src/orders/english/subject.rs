//! Reads the troops who are ordered: "the hussars", "Gerard, Byron and the guns", "everyone but the
//! rifles".

use super::mention::{Mention, Owner, Scope};
use super::party::{Role, can_be, nearest_to, party, party_of};
use super::reader::{Party, Reader};
use super::sense::{Link, Preposition, Sense, Way};
use super::spots::SAME_PLACE;
use super::things::{picked_troops, plain_place, skip_articles};
use super::word::Word;
use crate::geometry::Pose;
use crate::orders::roster::{Roster, RosterUnit};
use crate::orders::syntax::Place;
use crate::scenario::Kind;

/// The mention of the writer's own troops that a word may be.
pub fn own_mention(word: &Word, roster: &Roster) -> Option<Mention> {
    let is_all =
        word.is(Sense::All) && word.number.is_none() && word.troops.is_none() && !word.is_verb();
    if is_all {
        return Some(everyone());
    }
    word.troops
        .clone()
        .filter(|troops| can_be(troops, Role::Own, roster) && !troops.says_theirs)
}

pub fn everyone() -> Mention {
    Mention {
        is_army: true,
        scope: Scope::All,
        ..Mention::default()
    }
}

pub fn subject<'a>(reader: &mut Reader<'a>) -> Option<Party<'a>> {
    let mut troops = list(reader)?;
    if let Some(left_out) = exception(reader) {
        troops.leave_out(&left_out);
    }
    Some(troops)
}

/// "Except the guns", "but not the rifles".
pub fn exception<'a>(reader: &mut Reader<'a>) -> Option<Party<'a>> {
    reader.attempt(|reader| {
        reader.eat(Sense::Link(Link::Comma));
        let is_but = reader.sees(Sense::Link(Link::But));
        reader
            .eat_any(&[Sense::Except, Sense::Link(Link::But)])
            .then_some(())?;
        let left_out = list(reader)?;
        // "Everyone advances but the guns fire" has two orders.
        let has_own_order = is_but
            && reader.words[..reader.at].iter().any(Word::is_verb)
            && reader.peek(0).is_some_and(|word| word.link().is_none());
        (!has_own_order).then_some(left_out)
    })
}

fn list<'a>(reader: &mut Reader<'a>) -> Option<Party<'a>> {
    let mut troops = item(reader)?;
    while let Some(more) = reader.attempt(further_item) {
        troops.add(more);
    }
    Some(troops)
}

fn further_item<'a>(reader: &mut Reader<'a>) -> Option<Party<'a>> {
    let joiners = [
        Sense::Link(Link::And),
        Sense::Link(Link::Comma),
        Sense::Preposition(Preposition::With),
    ];
    let start = reader.at;
    reader.skip(&joiners);
    let word = reader.peek(0)?;
    let is_verb = word.is_verb()
        && reader
            .peek(1)
            .is_some_and(|next| next.is_thing() || next.is(Sense::Article));
    // "Hussars, guard the guns" and "Guns, all fire" name nobody more.
    if reader.at == start || is_verb || word.troops.is_none() && !word.is(Sense::Article) {
        return None;
    }
    let is_with = reader.words[reader.at - 1].is(Sense::Preposition(Preposition::With));
    if is_with && reader.at > start + 1 {
        return None;
    }
    let more = item(reader)?;
    // "Rupert with the cavaliers" sends one after the other.
    let has_verb = reader
        .peek(0)
        .is_some_and(|word| word.is_verb() || word.is(Sense::Modal));
    (!is_with || has_verb).then_some(more)
}

fn item<'a>(reader: &mut Reader<'a>) -> Option<Party<'a>> {
    reader.attempt(|reader| {
        let start = reader.at;
        skip_articles(reader);
        let picked = reader.attempt(|reader| picked_troops(reader, Role::Own));
        let word = if picked.is_some() {
            reader.previous()?
        } else {
            reader.take(Some)?
        };
        let is_vague = |troops: &&Mention| {
            troops.owner != Some(Owner::Enemy) && !troops.has_nation && !troops.says_theirs
        };
        let located = word
            .troops
            .as_ref()
            .filter(is_vague)
            .and_then(|troops| reader.attempt(|reader| located(reader, troops)));
        let mention = picked
            .or(located)
            .or_else(|| own_mention(word, reader.roster))?;
        let mut troops = party(reader, &mention, Role::Own, &reader.span_from(start))?;
        if reader.words[start].text == "that" && !mention.is_named {
            let span = reader.span_from(start);
            reader.doubt(span, "it is not clear which troops these are", "Name them.");
        }
        reader.attempt(|reader| starting_point(reader, &troops));
        if let Some(wing) = reader.attempt(|reader| on_wing(reader, &troops)) {
            troops = wing;
        }
        if let Some(command) = reader.attempt(|reader| with_his(reader, &troops)) {
            troops = command;
        }
        // "The 74th (reserve)" names them twice.
        while reader
            .attempt(|reader| same_again(reader, &troops))
            .is_some()
        {}
        Some(troops)
    })
}

/// "The battery on the hill fires": where they are now only says who is meant.
fn located(reader: &mut Reader, mention: &Mention) -> Option<Mention> {
    reader
        .eat(Sense::Preposition(Preposition::At))
        .then_some(())?;
    let place = plain_place(reader)?;
    reader.peek(0).filter(|word| {
        word.is_verb()
            || word.is_any(&[Sense::Modal, Sense::Link(Link::Colon)])
            || word.text == "to"
    })?;
    let roster = reader.roster;
    // "The guns at G1" may be any of the artillery, whatever their ids.
    let nearest = nearest_to(mention, Role::Own, place.at, roster)?;
    let unit = roster.units_of(nearest.candidates[0].who).next()?;
    (place.distance_to(unit.pose.at, roster) <= SAME_PLACE / 2).then_some(nearest)
}

/// "The cavalry on my left": those of them that are in that half of the table.
fn on_wing<'a>(reader: &mut Reader<'a>, troops: &Party<'a>) -> Option<Party<'a>> {
    reader
        .eat(Sense::Preposition(Preposition::At))
        .then_some(())?;
    reader.eat(Sense::Article);
    let hand = match reader.take(Word::way)? {
        Way::Left => -1,
        Way::Right => 1,
        _ => return None,
    };
    reader.eat(Sense::Flank);
    reader.peek(0).filter(|word| {
        word.is_verb()
            || word.is_any(&[Sense::Modal, Sense::Link(Link::Colon)])
            || word.text == "to"
    })?;
    let table = reader.roster.field.grid.bounds();
    let middle = Pose {
        at: table.min.midway(table.max),
        facing: reader.roster.forward,
    };
    let mut units = troops.units.clone();
    units.retain(|unit| middle.relative(unit.pose.at).0.signum() == hand);
    (!units.is_empty()).then(|| party_of(units))
}

/// "Rifles C2 to C3": the first is where they are.
fn starting_point(reader: &mut Reader, troops: &Party) -> Option<()> {
    reader.eat(Sense::Link(Link::Colon));
    let place = reader.take(|word| word.place.as_ref())?;
    let cell = reader.roster.field.grid.cell(troops.at()?);
    let goes_on = reader.sees(Sense::Preposition(Preposition::To));
    (place.candidates == [Place::Cell(cell)] && goes_on).then_some(())
}

/// "General Bothmer with his infantry": some of a group, or all of it.
pub fn with_his<'a>(reader: &mut Reader<'a>, troops: &Party<'a>) -> Option<Party<'a>> {
    reader.eat(Sense::Preposition(Preposition::With));
    reader.eat(Sense::All);
    skip_articles(reader);
    let mention = reader.take(|word| word.troops.as_ref())?;
    let roster = reader.roster;
    let is_same = mention.candidates.iter().any(|candidate| {
        let mut units = roster
            .units_of(candidate.who)
            .filter(|unit| unit.in_play)
            .peekable();
        units.peek().is_some()
            && units
                .map(|unit| unit.id)
                .eq(troops.units.iter().map(|unit| unit.id))
    });
    if is_same && mention.is_named && (troops.is_group || mention.says_theirs) {
        return Some(troops.clone());
    }
    if mention.says_both && !mention.is_named && troops.units.len() == 2 {
        return Some(troops.clone());
    }
    if !mention.says_theirs || mention.is_named || troops.kind() == Some(Kind::Leader) {
        return None;
    }
    let mut units = troops.units.clone();
    units.retain(|unit| unit.is_of_kind(mention.kind));
    if units.len() == troops.units.len() {
        Some(troops.clone())
    } else {
        (!units.is_empty()).then(|| party_of(units))
    }
}

fn same_again(reader: &mut Reader, troops: &Party) -> Option<()> {
    let roster = reader.roster;
    let word = reader.take(Some).filter(|word| !word.is_verb())?;
    let mention = word
        .troops
        .as_ref()
        .filter(|troops| troops.is_named || troops.kind.is_some())?;
    let [unit] = troops.units[..] else {
        return None;
    };
    let mut named = mention
        .candidates
        .iter()
        .flat_map(|candidate| roster.units_of(candidate.who));
    named.any(|other| other.id == unit.id).then_some(())
}

impl<'a> Party<'a> {
    fn add(&mut self, more: Party<'a>) {
        let is_new = |unit: &&RosterUnit| self.units.iter().all(|own| own.id != unit.id);
        let new: Vec<_> = more.units.into_iter().filter(is_new).collect();
        if !new.is_empty() {
            self.words += &format!(", {}", more.words);
            self.units.extend(new);
        }
    }

    pub fn leave_out(&mut self, others: &Party) {
        let joiner = if self.words.contains(" except ") {
            "and"
        } else {
            "except"
        };
        self.words += &format!(" {joiner} {}", others.words);
        self.units
            .retain(|unit| others.units.iter().all(|other| other.id != unit.id));
    }
}
