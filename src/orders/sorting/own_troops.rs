//! Finds the writer's own troops in free English, where they may be named loosely.

use super::dictionary::WordClass::*;
use super::tagging::TaggedWord;
use super::words::{Words, after_word, ends_with, has_goal, skip, starts_with, starts_with_word};

/// How sure it is that some words mean the writer's own troops, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// A word like the name of a unit: "grens".
    Possible,
    /// Troops in general: "the cavalry", "the left wing".
    Likely,
    /// A unit by its name or id.
    Sure,
}

/// A mention of the writer's own troops.
#[derive(Clone, Copy)]
pub struct TroopsMention<'a> {
    pub certainty: Certainty,
    /// The words that follow it.
    pub rest: Words<'a>,
}

impl TroopsMention<'_> {
    pub fn is_sure(&self) -> bool {
        self.certainty == Certainty::Sure
    }
}

/// The writer's own troops, if the words start by naming them.
pub fn leading_troops(words: Words<'_>) -> Option<TroopsMention<'_>> {
    let is_whole_line =
        after_word(words, "whole").is_some_and(|rest| starts_with_word(rest, "line"));
    let mut rest = if is_whole_line {
        words
    } else {
        skip(words, &[Determiner])
    };
    let mut follows_determiner = rest.len() < words.len();
    let mut certainty = None;
    while let [word, after @ ..] = rest {
        let is_wing = word.is("left right whole") && starts_with_word(after, "wing flank line");
        let is_name = is_wing || matches!(word.class, OwnUnit | NearlyOwn | Troops);
        let has_name = certainty.is_some();
        // After one name, a word that could be another name or a verb is the verb.
        let is_verb = has_name && word.is_verb() && !word.is("guard guards");
        if is_name && !is_verb {
            // "The hussars' charge" is a thing, and not the hussars.
            if word.is_possessive && !starts_with_name(after) {
                return None;
            }
            certainty = certainty.max(Some(certainty_of(word)));
            rest = if is_wing { &after[1..] } else { after };
            continue;
        }

        let is_part_of_mention = if has_name {
            word.is("else")
        } else {
            // "The big guns", "2/39 Fusiliers".
            let is_adjective = word.class == Unknown
                && follows_determiner
                && starts_with(after, &[OwnUnit, Troops]);
            is_adjective || (word.class == Number && starts_with(after, &[And, Number]))
        };
        if !is_part_of_mention && !links_to_name(word, after) {
            break;
        }
        follows_determiner = false;
        rest = after;
    }
    Some(TroopsMention {
        certainty: certainty?,
        rest,
    })
}

fn certainty_of(name: &TaggedWord) -> Certainty {
    match name.class {
        OwnUnit => Certainty::Sure,
        // The last two are the "left" of "left wing" and the "whole" of "whole line".
        Troops | Manoeuvre | Determiner => Certainty::Likely,
        _ => Certainty::Possible,
    }
}

fn starts_with_name(words: Words) -> bool {
    starts_with(skip(words, &[Determiner]), &[OwnUnit, NearlyOwn, Troops])
}

/// Whether `word` leads on to a name: "all of the foot", "Gerard and Byron".
fn links_to_name(word: &TaggedWord, after: Words) -> bool {
    match word.class {
        And => starts_with_name(after) || starts_with(after, &[Number]),
        Number | Determiner => starts_with_name(after),
        _ => word.is("of") && starts_with_name(after),
    }
}

/// Whether the writer's own troops are named anywhere.
pub fn mentions_own(words: Words) -> bool {
    words.iter().enumerate().any(|(at, word)| {
        let before = &words[..at];
        match word.class {
            OwnUnit => !ends_with_other_owner(before),
            Troops => ends_with(before, &[Determiner]) && !word.is("rest centre center"),
            NearlyOwn => ends_with(before, &[Determiner]) && has_goal(&words[at..]),
            _ => false,
        }
    })
}

/// Whether a name after these words would be someone else's: "your hussars", "enemy hussars".
pub fn ends_with_other_owner(words: Words) -> bool {
    ends_with(words, &[NotMine, OtherUnit])
}
