//! Judges whether a line that is not in the order language still tells the writer's own troops to
//! do something.
//!
//! Such a line stops its writer's orders from counting as complete, and any other is passed over.
//! It is judged by the shape of each sentence: to mention a unit, a place or a word such as "fire"
//! is not enough.

use super::commands::has_command;
use super::dictionary::WordClass::{And, Comma, Filler, Person, QuestionWord};
use super::indirect::{has_troops_and_action, is_buried_order, is_no_change};
use super::own_troops::mentions_own;
use super::questions::{EndMark, is_order_put_as_question, is_question};
use super::tagging::tag_words;
use super::words::{Words, after_word, skip, starts_with};
use crate::orders::grammar::line::without_comment;
use crate::orders::roster::Roster;
use crate::text::is_hex;
use crate::text::lexer::{self, Lexeme, Token};

/// The fewest hex digits that are taken for a hash.
const MIN_HASH_DIGITS: usize = 32;

pub fn tries_to_order(line: &str, roster: &Roster) -> bool {
    let line = without_comment(line);
    if is_title(line) || is_hash(line) {
        return false;
    }
    let tokens = lexer::tokens(line);
    for sentence in tokens.split_inclusive(ends_sentence) {
        let mut words = tag_words(line, sentence, roster);
        // The mark that ends the sentence has the class of a comma.
        words.pop_if(|last| last.class == Comma);
        if is_meant_as_order(&words, end_mark(sentence)) {
            return true;
        }
    }
    false
}

/// Whether the line names any of the writer's own troops.
pub fn names_own_troops(line: &str, roster: &Roster) -> bool {
    let tokens = lexer::tokens(line);
    mentions_own(&tag_words(line, &tokens, roster))
}

/// A receipt or a dice proof, which may happen to start like "7e Dragons".
fn is_hash(line: &str) -> bool {
    let line = line.trim();
    line.len() >= MIN_HASH_DIGITS && is_hex(line)
}

/// "3 Guards Close, March, Cambs": names with commas between them, as in an address or the heading
/// of a letter.
fn is_title(line: &str) -> bool {
    let is_lower_case_word =
        |word: &str| word.starts_with(char::is_lowercase) && !word.contains('.');
    let is_list = line.matches(',').count() > 1 && !line.contains([':', ';', '>']);
    is_list && line.contains(char::is_lowercase) && !line.split_whitespace().any(is_lower_case_word)
}

fn ends_sentence(token: &Token) -> bool {
    matches!(token.lexeme, Lexeme::Mark('.' | '?' | ';'))
}

fn end_mark(sentence: &[Token]) -> EndMark {
    match sentence.last() {
        Some(last) if last.lexeme == Lexeme::Mark('?') => EndMark::QuestionMark,
        _ => EndMark::Other,
    }
}

fn is_meant_as_order(sentence: Words, end: EndMark) -> bool {
    let words = skip(sentence, &[Filler, And, Comma]);
    if starts_with(words, &[QuestionWord]) {
        // Of such questions, only "How about ..." can be an order.
        let Some(proposal) = after_word(&words[1..], "about") else {
            return false;
        };
        return has_troops_and_action(skip(proposal, &[Person]));
    }
    if is_question(words, end) {
        return is_order_put_as_question(words, end);
    }
    has_command(sentence)
        || is_buried_order(sentence)
        || has_troops_and_action(sentence)
        || is_no_change(sentence)
}
