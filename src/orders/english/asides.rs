//! Finds the words of an order that only comment on it: a reason, an exhortation, a remark. They are
//! kept as notes. Nothing that could change the order is ever taken for one.

use super::party::{Role, likelier_role};
use super::reader::{Reader, Thing};
use super::sense::{Link, Opener, Sense, SignWord};
use super::word::Word;

/// Reads a reason, if one starts here: "so as to pin them", "before they are cut off".
pub fn reason(reader: &mut Reader) -> bool {
    let words = up_to_break(reader.remaining());
    let Some((first, rest)) = words.split_first() else {
        return false;
    };
    let is_escape =
        first.is(Sense::Opener(Opener::Before)) && rest.iter().any(|word| word.is(Sense::Harm));
    if !first.is(Sense::Reason) && !is_escape {
        return false;
    }
    keep_as_note(reader, words.len());
    true
}

/// Keeps everything up to the next break as a note, as for "to guard the baggage".
pub fn purpose(reader: &mut Reader) {
    keep_as_note(reader, up_to_break(reader.remaining()).len());
}

/// Reads a whole phrase between commas that has nothing to obey: "they've had enough".
pub fn aside(reader: &mut Reader) -> bool {
    let words = up_to_break(reader.remaining());
    if words.is_empty() {
        return false;
    }
    let is_all_known = words
        .iter()
        .all(|word| !word.is_unknown() && !word.is_any(&[Sense::Remark, Sense::Copula]));
    let is_one_unknown_word = matches!(words, [only] if only.is_unknown());
    // "No heroics".
    let is_idle = |word: &Word| word.is_unknown() || word.is(Sense::Filler);
    let is_motto = words.len() > 1 && words[0].is(Sense::Not) && words[1..].iter().all(is_idle);
    if is_motto {
        keep_as_note(reader, words.len());
        return true;
    }
    // "It is best if ..." leads up to its condition.
    let is_cut_short = reader
        .peek(words.len())
        .is_some_and(|next| next.link().is_none());
    if (is_all_known && words[0].text != "having")
        || is_one_unknown_word
        || is_cut_short
        || words.iter().any(is_weighty)
    {
        return false;
    }
    // "Having done all that honour requires".
    let is_bygone = words[0].text == "having"
        && words
            .get(1)
            .is_some_and(|next| !next.is_verb() || next.is(Sense::Remark));
    let is_aside = is_bygone || is_remark(words) || !words.iter().any(is_about_game);
    if is_aside {
        for troops in words
            .iter()
            .filter_map(|word| word.troops.clone())
            .filter(|troops| troops.is_named || troops.kind.is_some())
        {
            reader.context.remember(Thing::Troops(troops));
        }
        keep_as_note(reader, words.len());
    }
    is_aside
}

/// A note with a number or a square in it may hide a part of the order.
fn keep_as_note(reader: &mut Reader, length: usize) {
    let start = reader.at;
    reader.at += length;
    let span = reader.span_from(start);
    let words = &reader.words[start..reader.at];
    let roster = reader.roster;
    let is_order_to_others = words.array_windows().any(|[one, next]| {
        let is_own = one.troops.as_ref().is_some_and(|troops| {
            troops.is_named && likelier_role(troops, Role::Friend, roster) == Role::Friend
        });
        is_own
            && next.is_verb()
            && !next.is_any(&[Sense::Past, Sense::Ongoing])
            && !words[0].is(Sense::Reason)
    });
    let has_figure = words
        .iter()
        .any(|word| word.number.is_some() && word.senses.is_empty() || word.is(Sense::Retraction));
    // "Having broken them" and "these being silenced" say when.
    let is_condition = words
        .iter()
        .any(|word| word.text == "having" || word.text == "being")
        && words.iter().any(|word| {
            (word.is(Sense::Past) && !word.is(Sense::Remark))
                || word.is_any(&[Sense::Harm, Sense::It, Sense::They])
        });
    if has_figure || is_order_to_others || is_condition {
        let cause = format!(
            "\"{:.60}\" may be a part of the order, or only a reason",
            reader.typed(&span)
        );
        reader.doubt(
            span,
            cause,
            "If it is a part, give it a sentence of its own.",
        );
    } else {
        let is_named = |word: &Word| {
            word.place.is_some() || word.troops.as_ref().is_some_and(|troops| troops.is_named)
        };
        let is_reason = words[0].is(Sense::Reason) || words[0].preposition().is_some();
        if is_reason && words.iter().any(is_named) {
            reader.reasons_with_names.push(span.clone());
        }
        reader.notes.push(span);
    }
}

/// The words up to a mark, a condition, "then", "but", or an "and" with more orders after it.
fn up_to_break(words: &[Word]) -> &[Word] {
    let is_break = |at: usize| {
        let word = &words[at];
        let starts_more = || {
            words.get(at + 1).is_some_and(|next| {
                next.is_verb()
                    || next.troops.is_some()
                    || next.opener().is_some()
                    || next.is(Sense::Not)
            })
        };
        match word.link() {
            Some(Link::And | Link::While) => starts_more(),
            Some(_) => true,
            None => {
                at > 0
                    && (word.opener().is_some() || word.is_any(&[Sense::NextTurn, Sense::Except]))
            }
        }
    };
    let end = (0..words.len()).find(|&at| is_break(at));
    &words[..end.unwrap_or(words.len())]
}

fn is_weighty(word: &Word) -> bool {
    let weighty = [
        Sense::Not,
        Sense::Weighty,
        Sense::Retraction,
        Sense::Except,
        Sense::Or,
        Sense::NextTurn,
        Sense::Nobody,
    ];
    word.is_any(&weighty) || word.opener().is_some() || word.number.is_some()
}

fn is_about_game(word: &Word) -> bool {
    let is_manner = |sense: &Sense| {
        matches!(
            sense,
            Sense::Formation(_)
                | Sense::Pace(_)
                | Sense::Compass(_)
                | Sense::Way(_)
                | Sense::Facing
                | Sense::Flank
                | Sense::InFlank
                | Sense::InRear
                | Sense::InPlace
                | Sense::OutOfRange
                | Sense::InCover
                | Sense::ByRoad
        )
    };
    let is_troops = word
        .troops
        .as_ref()
        .is_some_and(|troops| troops.is_named || troops.kind.is_some());
    let is_verb = word.is_verb() && !word.is(Sense::Past);
    is_troops
        || is_verb
        || word.place.is_some()
        || word.load.is_some()
        || word.senses.iter().any(is_manner)
}

/// Whether it says how things are or were: somebody, and then "is", "have" or a verb in the past.
fn is_remark(words: &[Word]) -> bool {
    let mut rest = words.iter().skip_while(|word| {
        word.is_thing()
            || word.is_any(&[
                Sense::Article,
                Sense::It,
                Sense::They,
                Sense::We,
                Sense::Filler,
            ])
    });
    let Some(first) = rest.next() else {
        return false;
    };
    let asks_for_something = words.iter().any(|word| {
        word.is_any(&[Sense::Modal, Sense::Wish, Sense::Please])
            && !word.is_any(&[Sense::Copula, Sense::Sign(SignWord::Loses)])
    });
    let goes_on_to_verb = rest
        .next()
        .is_some_and(|next| next.is_verb() && next.is(Sense::Ongoing) && first.is(Sense::Copula));
    let tells = first.is_any(&[Sense::Remark, Sense::Copula])
        || (words[0].is(Sense::Copula) && !first.is_verb());
    tells && !asks_for_something && !goes_on_to_verb
}
