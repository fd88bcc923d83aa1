//! Settles who each clause is for, and how far back a late "if" reaches.

use super::clause::{Clause, Part, Time};
use super::party::{Role, likelier_role, party};
use super::reader::{Party, Reader, Thing};
use super::sense::{Action, Link};
use crate::error::Mistake;

/// A clause that names no troops is for those of the clause before, or of its condition, or of a later
/// clause. `subject` is who was ordered before any of them. Says whether every clause is for someone.
pub fn give_subjects<'a>(
    reader: &mut Reader<'a>,
    clauses: &mut [Clause<'a>],
    mut subject: Option<Party<'a>>,
) -> bool {
    let mut earlier = None;
    for position in 0..clauses.len() {
        let mut in_sentence = clauses[position + 1..]
            .iter()
            .take_while(|clause| !clause.is_first);
        let named_later = in_sentence.find_map(|clause| clause.subject.clone());
        let clause = &mut clauses[position];
        let watched = clause.watched_troops();
        // "If the vanguard is charged, it retires."
        let is_about_watched = clause.is_first
            && clause.leading_times > 0
            && (subject.is_none() || clause.has_pronoun);
        let own = clause
            .subject
            .clone()
            .or(watched.clone().filter(|_| is_about_watched));
        let mut own = own.or(named_later.filter(|_| subject.is_none()));
        if own.is_none() && subject.is_none() && clause.has_pronoun {
            own = spoken_of(reader, clause);
        }
        if clause.is_personal && clause.is_first && own.is_none() && !clause.has_pronoun {
            reader.doubt(
                clause.span.clone(),
                "this does not say which troops it is for",
                "Name them.",
            );
        }
        if let (Some(new), Some(last), false) = (&clause.subject, &subject, clause.is_first)
            && is_more_than(new, last)
        {
            let remedy = "If it is for other troops, give it a sentence of its own.";
            reader.doubt(
                clause.span.clone(),
                "it is not clear who this part is for",
                remedy,
            );
        }
        if let Some(own) = own.filter(|own| subject.as_ref() != Some(own)) {
            earlier = subject.replace(own);
        }
        let Some(troops) = &subject else {
            let remedy = "Start with the troops that it is for, or with \"all\".";
            reader.give_up(clause.span.clone(), "this order names no unit", remedy);
            return false;
        };
        clause.friends_before = watched
            .filter(|watched| watched != troops)
            .or(earlier.clone());
        clause.troops = Some(troops.clone());
    }
    true
}

/// Whether they are the same troops and others too. In "Ballard holds, nobody is to pass" that is only chance.
fn is_more_than(troops: &Party, others: &Party) -> bool {
    !troops.is_rest()
        && troops.units.len() > others.units.len()
        && others.units.iter().all(|unit| troops.has(unit.id))
}

/// "I am worried about Essex, so move him back": the writer's own troops, if just one lot has been named.
fn spoken_of<'a>(reader: &mut Reader<'a>, clause: &Clause<'a>) -> Option<Party<'a>> {
    let roster = reader.roster;
    let mut own = clause.things_before.iter().filter_map(|thing| match thing {
        Thing::Troops(troops) if likelier_role(troops, Role::Friend, roster) == Role::Friend => {
            Some(troops)
        }
        _ => None,
    });
    let only = own.next().filter(|_| own.next().is_none())?;
    party(reader, only, Role::Own, &clause.span)
}

/// "Turn and charge if they come" is all on that condition. "Move to K4 and charge if they come" is not.
pub fn spread_late_conditions(reader: &mut Reader, clauses: &mut [Clause]) {
    for position in 1..clauses.len() {
        let (before, rest) = clauses.split_at_mut(position);
        let (earlier, clause) = (&mut before[position - 1], &mut rest[0]);
        let is_joined = clause.link == Link::And && clause.subject.is_none() && !clause.is_first;
        let is_standing = [
            Action::Hold,
            Action::Stay,
            Action::Wait,
            Action::Defend,
            Action::Keep,
            Action::LieDown,
        ]
        .iter()
        .any(|action| earlier.does(*action));
        let mut late_times = clause.times.iter().enumerate().skip(clause.leading_times);
        let late_if = late_times.find(|(_, time)| matches!(time.value, Time::If(_)));
        let Some((index, time)) =
            late_if.filter(|_| is_joined && earlier.times.is_empty() && !is_standing)
        else {
            continue;
        };
        let has_own_goal =
            earlier.has_thing() || earlier.has(|part| matches!(part, Part::Amount(_)));
        let governs_both = if has_own_goal && earlier.does(Action::Retire) {
            let cause = "it is not clear what this \"if\" governs";
            let mistake = Mistake::new(time.span.clone(), cause, "Give it a sentence of its own.");
            reader.choose_from(mistake, vec![true, false])
        } else {
            !has_own_goal
        };
        if governs_both {
            earlier.times.push(clause.times.remove(index));
            earlier.leading_times += 1;
        }
    }
}
