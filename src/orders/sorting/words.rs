//! Small questions about a run of tagged words, from which the shapes of sentences are built.
//!
//! Where a function takes `choices`, they are words separated by spaces.

use super::dictionary::WordClass::{self, *};
use super::tagging::TaggedWord;

/// A sentence, or a part of one.
pub type Words<'a> = &'a [TaggedWord<'a>];

pub fn has(words: Words, classes: &[WordClass]) -> bool {
    words.iter().any(|word| classes.contains(&word.class))
}

pub fn has_word(words: Words, choices: &str) -> bool {
    words.iter().any(|word| word.is(choices))
}

/// Whether one of the choices in `first` is followed by one of those in `second`.
pub fn has_pair(words: Words, first: &str, second: &str) -> bool {
    words
        .array_windows()
        .any(|[one, next]| one.is(first) && next.is(second))
}

pub fn starts_with(words: Words, classes: &[WordClass]) -> bool {
    words
        .first()
        .is_some_and(|word| classes.contains(&word.class))
}

pub fn starts_with_word(words: Words, choices: &str) -> bool {
    words.first().is_some_and(|word| word.is(choices))
}

pub fn starts_with_verb(words: Words) -> bool {
    words.first().is_some_and(TaggedWord::is_verb)
}

pub fn ends_with(words: Words, classes: &[WordClass]) -> bool {
    words
        .last()
        .is_some_and(|word| classes.contains(&word.class))
}

/// What follows the first word, if that is one of `choices`.
pub fn after_word<'a>(words: Words<'a>, choices: &str) -> Option<Words<'a>> {
    let (first, rest) = words.split_first()?;
    first.is(choices).then_some(rest)
}

/// Drops the first word, if it is one of `choices`.
pub fn skip_word<'a>(words: Words<'a>, choices: &str) -> Words<'a> {
    after_word(words, choices).unwrap_or(words)
}

/// Drops words from the start for as long as they are of these classes.
pub fn skip<'a>(words: Words<'a>, classes: &[WordClass]) -> Words<'a> {
    let skipped = words
        .iter()
        .take_while(|word| classes.contains(&word.class))
        .count();
    &words[skipped..]
}

/// Up to the first comma or condition, after which a reason or an aside may follow.
pub fn main_clause(words: Words<'_>) -> Words<'_> {
    let end = words.iter().position(|word| {
        matches!(word.class, Comma | If | QuestionWord)
            || word.is("so because before while but whichever whoever whatever wherever")
    });
    &words[..end.unwrap_or(words.len())]
}

/// Whether it names somewhere to go, or someone to go at.
pub fn has_goal(words: Words) -> bool {
    has(words, &[Place, Cell, OtherUnit, Manoeuvre])
}

/// Whether it speaks of the players or what is theirs: "I", "you", "his".
pub fn is_personal(words: Words) -> bool {
    has(words, &[Person, NotMine])
}

/// Whether it tells of how things are or were.
pub fn is_remark(words: Words) -> bool {
    let clause = main_clause(words);
    has(clause, &[Remark, Is, Feeling]) || is_of_another_time(clause)
}

/// "Yesterday" or "last turn", but not "same as last turn".
pub fn is_of_another_time(words: Words) -> bool {
    if has(words, &[OtherTime]) {
        return true;
    }
    has_pair(
        words,
        "last previous",
        "turn game time week year round battle night",
    ) && !has_word(words, "same as")
}
