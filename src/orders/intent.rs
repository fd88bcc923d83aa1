//! Judges whether a line that is not in the order language still tells the writer's own troops to do something.
//!
//! Such a line keeps its writer from being in, and any other is passed over. It is judged by the shape of each
//! sentence: to mention a unit, a place or a word such as "fire" is not enough.

use super::names::Roster;
use super::parts_of_speech::Part::{self, *};
use super::parts_of_speech::{Word, words_of};
use super::sheet::without_comment;
use crate::text::is_hex;
use crate::text::lexer::{self, Lexeme};

/// No more of a sentence than this many words and marks is looked at.
const MAX_TOKENS: usize = 80;

pub fn tries_to_order(line: &str, roster: &Roster) -> bool {
    let line = without_comment(line);
    if is_a_title(line) || is_a_digest(line) {
        return false;
    }
    let tokens = lexer::tokens(line);
    let mut sentences = tokens.split_inclusive(|token| matches!(token.lexeme, Lexeme::Mark('.' | '?' | ';')));
    sentences.any(|tokens| {
        let is_question = tokens.last().is_some_and(|token| token.lexeme == Lexeme::Mark('?'));
        let mut words = words_of(line, &tokens[..tokens.len().min(MAX_TOKENS)], roster);
        words.pop_if(|last| last.part == Comma);
        is_order(&words, is_question)
    })
}

/// A receipt or a dice proof, which may happen to start like "7e Dragons".
fn is_a_digest(line: &str) -> bool {
    line.trim().len() >= 32 && is_hex(line.trim())
}

/// "3 Guards Close, March": names with commas between them, as in an address or the heading of a letter.
fn is_a_title(line: &str) -> bool {
    let is_small_word = |word: &str| word.starts_with(char::is_lowercase) && !word.contains('.');
    let has_commas = line.matches(',').count() > 1 && !line.contains([':', ';', '>']);
    has_commas && line.contains(char::is_lowercase) && !line.split_whitespace().any(is_small_word)
}

/// Whether the line names any of the writer's own troops.
pub fn names_own_troops(line: &str, roster: &Roster) -> bool {
    let tokens = lexer::tokens(line);
    mentions_own(&words_of(line, &tokens[..tokens.len().min(MAX_TOKENS)], roster))
}

fn has(words: &[Word], parts: &[Part]) -> bool {
    words.iter().any(|word| parts.contains(&word.part))
}

fn starts_with(words: &[Word], parts: &[Part]) -> bool {
    words.first().is_some_and(|word| parts.contains(&word.part))
}

fn starts_with_word(words: &[Word], choices: &str) -> bool {
    words.first().is_some_and(|word| word.is(choices))
}

fn skipping<'w, 'a>(words: &'w [Word<'a>], parts: &[Part]) -> &'w [Word<'a>] {
    &words[words.iter().take_while(|word| parts.contains(&word.part)).count()..]
}

/// Up to the first comma or condition, after which a reason or an aside may follow.
fn main_clause<'w, 'a>(words: &'w [Word<'a>]) -> &'w [Word<'a>] {
    let ends = |word: &Word| {
        matches!(word.part, Comma | If | Asking)
            || word.is("so because before while but whichever whoever whatever wherever")
    };
    &words[..words.iter().position(ends).unwrap_or(words.len())]
}

/// Whether it names somewhere to go, or someone to go at.
fn has_goal(words: &[Word]) -> bool {
    has(words, &[Place, Cell, Other, MovementRules])
}

/// Whether it tells of how things are or were.
fn is_remark(words: &[Word]) -> bool {
    let clause = main_clause(words);
    has(clause, &[Remark, Is, Feeling]) || is_of_another_time(clause)
}

fn is_of_another_time(words: &[Word]) -> bool {
    let is_last =
        |pair: &[Word]| pair[0].is("last previous") && pair[1].is("turn game time week year round battle night");
    let is_as_before = words.iter().any(|word| word.is("same as"));
    has(words, &[Elsewhen]) || (words.windows(2).any(is_last) && !is_as_before)
}

/// If the words start by naming the writer's own troops: how surely, and what follows.
fn troops<'w, 'a>(words: &'w [Word<'a>]) -> Option<(Part, &'w [Word<'a>])> {
    let is_whole_line = starts_with_word(words, "whole") && starts_with_word(&words[1..], "line");
    let mut rest = if is_whole_line { words } else { skipping(words, &[Determiner]) };
    let mut is_definite = rest.len() < words.len();
    let mut surest = None;
    while let [word, after @ ..] = rest {
        let is_side = word.is("left right whole") && starts_with_word(after, "wing flank line");
        let is_named = matches!(word.part, Own | NearlyOwn | Troops) || is_side;
        let names_more = starts_with(skipping(after, &[Determiner]), &[Own, NearlyOwn, Troops]);
        // "The big guns", "2/39 Fusiliers", "all of the foot", "Gerard and Byron".
        let leads_to_name = match word.part {
            Unknown => is_definite && surest.is_none() && starts_with(after, &[Own, Troops]),
            Number => names_more || (surest.is_none() && starts_with(after, &[And, Number])),
            And => names_more || starts_with(after, &[Number]),
            Determiner => names_more,
            _ => word.is("of") && names_more,
        };
        if is_named && !(surest.is_some() && word.is_verb() && !word.is("guard guards")) {
            surest = match (surest, word.part) {
                (Some(Own), _) | (_, Own) => Some(Own),
                (Some(Troops), _) | (_, Troops | MovementRules | Determiner) => Some(Troops),
                _ => Some(NearlyOwn),
            };
            // "The hussars' charge" is a thing, and not the hussars.
            if word.is_possessive && !names_more {
                return None;
            }
            rest = if is_side { &after[1..] } else { after };
        } else if leads_to_name || (surest.is_some() && word.is("else")) {
            is_definite = false;
            rest = after;
        } else {
            break;
        }
    }
    surest.map(|part| (part, rest))
}

/// Whether the writer's own troops are named anywhere.
fn mentions_own(words: &[Word]) -> bool {
    (0..words.len()).any(|at| {
        let before = at.checked_sub(1).map(|before| &words[before]);
        let is_theirs = before.is_some_and(|word| matches!(word.part, NotMine | Other));
        let is_definite = before.is_some_and(|word| word.part == Determiner);
        match words[at].part {
            Own => !is_theirs,
            Troops => is_definite && !words[at].is("rest centre center"),
            NearlyOwn => is_definite && has_goal(&words[at..]),
            _ => false,
        }
    })
}

fn is_order(words: &[Word], is_question: bool) -> bool {
    let opening = skipping(words, &[Filler, And, Comma]);
    if starts_with(opening, &[Asking]) {
        return starts_with_word(&opening[1..], "about") && is_all_business(skipping(&opening[2..], &[Person]));
    }
    let is_inverted =
        starts_with(opening, &[Is, Do, May]) || starts_with_word(opening, "will shall was were did has have");
    if is_question || (is_inverted && !starts_with_word(opening, "do dont have")) {
        let mut clauses =
            opening.split(|word| word.part == Comma).skip(1).filter(|clause| starts_with_word(clause, "could"));
        return is_polite_request(opening, is_question)
            || clauses.any(|clause| is_polite_request(clause, is_question))
            || (!is_inverted && is_addressed(opening));
    }
    let starts_clause =
        |at: &usize| *at == 0 || matches!(words[at - 1].part, Comma | Colon) || words[at - 1].is("then so but");
    let mut starts = (0..words.len()).filter(starts_clause);
    starts.any(|at| is_command(words, at)) || is_buried_order(words) || is_all_business(words) || is_no_change(words)
}

/// "Hussars: charge?"
fn is_addressed(words: &[Word]) -> bool {
    troops(words).is_some_and(|(part, rest)| {
        let told = skipping(rest, &[Colon, Comma, Arrow]);
        part == Own && (told.first().is_some_and(Word::is_verb) || (starts_with_word(told, "to") && has_goal(told)))
    })
}

/// "Could the guns fire on the hill?" is an order, and "Can guns fire over infantry?" is not.
fn is_polite_request(words: &[Word], is_question: bool) -> bool {
    let asks_leave = |pair: &[Word]| pair[0].is("possible ok okay alright right") && pair[1].is("for if to");
    if let Some(asking) = words.windows(2).take(6).position(asks_leave) {
        let asked = &words[asking + 2..];
        return is_imperative(asked) || troops(asked).is_some_and(|(part, rest)| part == Own && !rest.is_empty());
    }
    let opening = skipping(words, &[Please]);
    let [modal, rest @ ..] = opening else { return false };
    if modal.part != May && !modal.is("will shall") {
        return false;
    }
    let is_urged =
        has(words, &[Please]) || words.windows(2).any(|pair| pair[0].is("for this") && pair[1].is("me turn"));
    let weighs_cases = rest.iter().any(|word| word.is("or if"));
    if starts_with(rest, &[Person]) {
        let asked = skipping(&rest[1..], &[Please, Filler]);
        let asked = if starts_with_word(asked, "mind") { &asked[1..] } else { asked };
        return is_imperative(asked) && (is_urged || !weighs_cases);
    }
    let is_definite = starts_with(rest, &[Determiner])
        || (starts_with(rest, &[Own]) && is_question)
        || starts_with_word(rest, "all everyone everybody");
    let Some((_, told)) = troops(rest).filter(|_| is_definite) else { return false };
    let is_told = skipping(told, &[Filler]).first().is_some_and(|word| word.is_verb() || word.is("line"));
    let is_entreated = modal.is("might would")
        && (has_goal(told) || has(told, &[Causative]))
        && !has(told, &[Remark, Person])
        && !starts_with_word(told, "have");
    is_urged
        || (is_entreated && !weighs_cases)
        || (is_told && !weighs_cases && (has_goal(told) || modal.is("could") || !is_question))
}

/// Whether the clause that starts at `at` is an order.
fn is_command(sentence: &[Word], at: usize) -> bool {
    let before = &sentence[..at];
    let clause = skipping(&sentence[at..], &[Filler, Please, And, Comma]);
    if let Some((part, rest)) = troops(clause)
        && is_told(
            part,
            rest,
            at == 0
                || starts_with(before, &[If])
                || (has_goal(before) && !is_remark(before) && !has(before, &[Person])),
        )
    {
        return true;
    }
    // "If the vanguard is charged, it forms square."
    let refers_back = starts_with(clause, &[Pronoun]) && starts_with(before, &[If]) && mentions_own(before);
    if refers_back {
        return is_told(Troops, &clause[1..], false);
    }
    if is_wish(clause) || is_imperative(clause) {
        return true;
    }
    // A unit has been named before, or none is.
    let has_label = before.last().is_some_and(|word| word.part == Colon) && before.len() < 6;
    let is_bare = at == 0 || has_label || (mentions_own(before) && !is_remark(before));
    is_bare && is_bare_order(clause)
}

/// Whether what follows the name of some troops tells them to do something.
fn is_told(subject: Part, rest: &[Word], opens_sentence: bool) -> bool {
    let rest = skipping(rest, &[Filler, Please]);
    let [first, after @ ..] = rest else { return false };
    let is_sure = subject == Own;
    let clause = main_clause(rest);
    let starts_with_verb = |words: &[Word]| {
        let words = skipping(words, &[Filler, Please, Not]);
        words.first().is_some_and(|word| word.is_verb() || (word.part == Causative && has_goal(words)))
    };
    let names_deed = |words: &[Word]| {
        let words = skipping(words, &[Filler, Please, Not]);
        let is_plain =
            !starts_with(words, &[Remark, Is, Feeling, Elsewhen, Person]) && !starts_with_word(words, "have like");
        starts_with_verb(words) || (is_plain && !words.is_empty() && (is_sure || has_goal(words)))
    };
    match first.part {
        _ if is_of_another_time(clause) => false,
        Colon | Arrow => {
            starts_with_verb(after)
                || (subject != NearlyOwn && opens_sentence && is_labelled_order(after) && (is_sure || has_goal(after)))
        }
        Comma if starts_with(after, &[Arrow]) => has_goal(after),
        Comma => is_sure && after.split(|word| word.part == Comma).any(starts_with_verb),
        If => is_sure && has(after, &[Verb, Colon]) && !has(after, &[Person]),
        Must => match after {
            [have, to, deed @ ..] if have.is("have need") && to.is("to") => names_deed(deed),
            [to, deed @ ..] if to.is("to") => names_deed(deed),
            deed => names_deed(deed),
        },
        Do if after.iter().take(2).any(|word| word.is("same likewise")) => true,
        May | Do | Not => starts_with_verb(after) && !first.is("might would"),
        Is => match skipping(after, &[Not, Filler]) {
            [to, deed @ ..] if to.is("to") => names_deed(deed),
            [how, to, deed @ ..] if to.is("to") && how.is("going ordered directed desired instructed requested") => {
                names_deed(deed)
            }
            [on, no, _, to, deed @ ..] if on.is("on under") && no.is("no") && to.is("to") => names_deed(deed),
            [doing, rest @ ..] => {
                doing.is_verb_in_ing() && has(main_clause(rest), &[Place, Cell]) && !has(rest, &[Person, NotMine])
            }
            [] => false,
        },
        Preposition if first.is("to") => names_deed(after),
        _ if first.is("had") => starts_with_word(after, "better") && names_deed(&after[1..]),
        _ if first.is("carry carries keep keeps") && starts_with_word(after, "on going firing moving still") => true,
        _ if first.is("have has") => starts_with_word(after, "to") && starts_with_verb(&after[1..]),
        _ if first.is_verb() || first.is_misspelt_verb() => {
            // "Everyone stay safe" is not about the game.
            let is_terse = main_clause(after).len() < 4;
            let is_short_order = is_sure
                || (subject == NearlyOwn && is_terse)
                || (subject == Troops && !has(main_clause(after), &[Unknown]));
            !has(main_clause(after), &[Remark, Is]) && (is_short_order || has_goal(after))
        }
        _ if is_remark(rest) || !opens_sentence => false,
        Number if is_sure && after.len() < 6 && !has(after, &[Own, Other, Place, Cell]) => {
            has(after, &[Filler, MovementRules])
        }
        Preposition | Number => {
            !first.is("of for with as from")
                && has_goal_or_friend(clause)
                && (is_sure || rest.len() < 6 || has(rest, &[Place, Cell]))
        }
        Cell | MovementRules => is_sure || clause.len() < 5,
        Place => is_sure && clause.len() < 3,
        // "Fusiliers pick off the Zouaves".
        Unknown | Causative => is_sure && !has(clause, &[Person]) && (has_goal_or_friend(after) || clause.len() < 3),
        _ => false,
    }
}

fn has_goal_or_friend(words: &[Word]) -> bool {
    has_goal(words) || has(words, &[Own, Troops])
}

/// What follows "Hussars:".
fn is_labelled_order(words: &[Word]) -> bool {
    !words.is_empty() && !is_remark(words) && !starts_with(words, &[Person]) && !has(words, &[NotMine])
}

/// "I'd like the guns on the hill", "It is time the dragoons charged".
fn is_wish(words: &[Word]) -> bool {
    let Some(wishing) = words
        .iter()
        .take(6)
        .position(|word| word.is("like want require rather prefer time pleasure intend wish grateful obliged"))
    else {
        return false;
    };
    let (before, wish) = (&words[..wishing], &words[wishing]);
    let is_mine = starts_with_word(before, "i id we wed it its") && !has(before, &[Remark, Do, Not]);
    let is_liking = wish.is("like") && !before.iter().any(|word| word.is("id wed would should"));
    let wished = &words[wishing + 1..];
    let wished = if starts_with_word(wished, "for if") { &wished[1..] } else { wished };
    if !is_mine || is_liking {
        return false;
    }
    match troops(wished) {
        Some((_, rest)) if wish.is("wish") => starts_with_word(rest, "to"),
        Some((part, rest)) => {
            (part == Own || has_goal(rest) || has(rest, &[Verb])) && !rest.is_empty() && !starts_with(rest, &[Is])
        }
        None => starts_with_word(wished, "to") && is_imperative(&wished[1..]),
    }
}

/// "Send the hussars to K4", "I'll move the guns up", "Don't let the hussars cross".
fn is_imperative(words: &[Word]) -> bool {
    let mut rest = words;
    while let [word, after @ ..] = rest {
        let is_going = word.is("going") && starts_with_word(after, "to");
        let is_lead_in =
            word.is("i we ill im am are will shall lets try to") || matches!(word.part, Do | Not | Filler | Please);
        if !is_going && !is_lead_in {
            break;
        }
        rest = after;
    }
    let has_speaker = starts_with_word(words, "i we im");
    let [verb, after @ ..] = rest else { return false };
    let clause = main_clause(after);
    // "Sending the grenadiers over was a mistake."
    if is_of_another_time(clause) || (verb.is_verb_in_ing() && is_remark(clause)) {
        return false;
    }
    let is_known =
        verb.is_verb() || verb.part == Causative || verb.is_verb_in_ing() || (verb.is("have") && !has_speaker);
    // The troops are its object, though perhaps after a word such as "up".
    let object = if starts_with(after, &[Preposition, MovementRules]) { &after[1..] } else { after };
    let Some((part, rest)) = troops(object) else {
        let is_plain =
            (verb.is_verb() || verb.part == Causative) && !verb.is("tell give come call get") && !has_speaker;
        return is_plain && mentions_own(clause) && !is_remark(clause) && !has(clause, &[Person, NotMine]);
    };
    let is_sure = part == Own || has_goal(clause) || (starts_with(object, &[Determiner]) && verb.is_verb());
    if is_known {
        let is_told = starts_with_word(rest, "to") || rest.first().is_some_and(Word::is_verb);
        return (is_sure || (is_told && part == Troops)) && !starts_with(rest, &[Is, Remark, Person]);
    }
    let is_unknown_verb =
        verb.part == Unknown && !verb.text.ends_with("ing") && !verb.text.ends_with('s') && !has_speaker;
    let is_definite = starts_with(object, &[Determiner]) || verb.is_misspelt_verb();
    is_unknown_verb && is_definite && is_sure && !is_remark(clause) && !has(clause, &[Person, NotMine])
}

/// "Advance to the ford", with no unit: it has a verb and a goal, and nothing that is foreign to the game.
fn is_bare_order(words: &[Word]) -> bool {
    let words = if starts_with_word(words, "general") { &words[1..] } else { words };
    let [verb, after @ ..] = words else { return false };
    let clause = main_clause(after);
    let is_foreign = |word: &Word| matches!(word.part, Unknown | Person | NotMine | Remark | Is | Feeling | Elsewhen);
    let has_measure = matches!(clause, [number] | [number, _] if number.part == Number) && !verb.is("turn march");
    let has_object = has_goal(clause) || has_measure || starts_with_word(clause, "fire");
    verb.is_verb() && has_object && (has(clause, &[Cell]) || !clause.iter().any(is_foreign))
}

/// An order after some other words: "On receipt of this the Grenadiers will form column".
fn is_buried_order(words: &[Word]) -> bool {
    let is_opinion =
        has(words, &[Feeling, Asking]) || words.iter().any(|word| word.is("think guess reckon doubt sure says"));
    if is_opinion || is_of_another_time(words) {
        return false;
    }
    let has_condition = starts_with(words, &[If]) || starts_with_word(words, "should");
    (1..words.len()).any(|at| {
        if has_condition && words[at].part == Pronoun && mentions_own(&words[..at]) {
            return is_told(Troops, &words[at + 1..], false);
        }
        let Some((Own, rest)) = troops(&words[at..]) else {
            // "Tin cans march to D4": whoever they are, they are being sent somewhere.
            return words[at].is_verb()
                && has(&words[at..], &[Cell])
                && !is_remark(words)
                && !has(words, &[Person, NotMine]);
        };
        let is_theirs = matches!(words[at - 1].part, NotMine | Other);
        let is_in_condition = words[..at].iter().rev().take(2).any(|word| word.part == If);
        let is_firm = starts_with(rest, &[Must]) || (starts_with(rest, &[Is]) && starts_with_word(&rest[1..], "to"));
        let is_plain =
            rest.first().is_some_and(|word| word.is_verb() || word.is("to")) && (has_condition || !is_remark(words));
        !is_theirs && !is_in_condition && (is_firm || is_plain) && is_told(Own, rest, false)
    })
}

/// A sentence of any shape that has the writer's troops and something for them to do, and nothing that makes it a remark.
/// To pass over an order does more harm than to stop at a line of chat.
fn is_all_business(words: &[Word]) -> bool {
    let leads_to_deed = |at: usize| starts_with_word(&words[at + 1..], "to necessary essential vital");
    let is_remark_at = |at: usize| match words[at].part {
        // "The ford is to be held", "The guns, having unlimbered, will fire".
        Is | Remark if at > 0 && words[at - 1].is("be having") => false,
        Is if words[at].is("be") => false,
        Is | Remark => !words[at].is("is are were") || !leads_to_deed(at),
        part => matches!(part, Feeling | NotMine | Asking),
    };
    let is_noun = |at: usize| at > 0 && (words[at - 1].is("the a an") || words[at - 1].is_possessive);
    let is_deed = |at: usize| matches!(words[at].part, Verb | Causative) && !is_noun(at);
    let is_told_to = (1..words.len()).any(|at| (words[at - 1].is("to") || words[at - 1].part == Own) && is_deed(at));
    let is_personal = has(words, &[Person, May]) && !((is_told_to || has(words, &[Please])) && has_goal(words));
    let names_troops = mentions_own(words) || words.iter().any(|word| word.is("everyone everybody every"));
    if !names_troops || is_personal || (0..words.len()).any(is_remark_at) || is_of_another_time(words) {
        return false;
    }
    let opens_with_verb = starts_with(words, &[Unknown])
        && starts_with(skipping(&words[1..], &[Determiner]), &[Other, Place])
        && !words[0].text.ends_with("ing");
    let opens_with_own = troops(words).is_some_and(|(part, _)| part == Own);
    let has_way = words
        .windows(3)
        .any(|three| three[0].is("to into onto up along toward towards") && has(&three[1..], &[Place, Cell]));
    let is_passive = words.windows(2).any(|pair| pair[0].is("be") && pair[1].part == Remark);
    let has_deed = is_passive || (0..words.len()).any(is_deed);
    opens_with_verb || (opens_with_own && (has_deed || has_way)) || (has_deed && has_goal(words))
}

/// "No change for the guns", "Leave them where they are".
fn is_no_change(words: &[Word]) -> bool {
    let has_pair = |first: &str, second: &str| words.windows(2).any(|pair| pair[0].is(first) && pair[1].is(second));
    let is_unchanged =
        has_pair("no", "change") || has_pair("same", "as again order orders target") || has_pair("as", "before");
    let stays = starts_with_word(words, "leave keep") && has_pair("where", "they it he");
    let names_troops =
        mentions_own(words) || has_pair("for", "my") || starts_with_word(words, "all everyone everybody");
    stays || (is_unchanged && names_troops && !has(words, &[Remark, Is, Feeling, Person]))
}
