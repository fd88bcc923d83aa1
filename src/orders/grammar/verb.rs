//! Looks for the verb that starts a clause, which is how other readers see where a phrase ends.

use super::cursor::Cursor;
use super::vocabulary::{BEFORE_CONDITION, LEAD_INS, MAIN_VERBS, TRAILERS, VERBS};
use crate::error::{Mistake, likeliest};
use crate::text::lexer::Lexeme;

/// Whether a verb stands here, perhaps after words such as "will". Consumes nothing.
pub fn sees_verb(cursor: &mut Cursor) -> bool {
    cursor.look_ahead(|cursor| {
        cursor.skip(LEAD_INS);
        cursor.sees_any(VERBS)
    })
}

pub fn expected_verb(cursor: &Cursor) -> Mistake {
    let remedy = match likeliest(cursor.word(), MAIN_VERBS.iter().copied()) {
        Some(verb) => format!("Did you mean \"{verb}\"?"),
        None => {
            "Use a verb such as advance, march to, face, form, fire at, charge or hold.".to_owned()
        }
    };
    cursor.expected("an order", remedy)
}

pub fn sees_end_of_clause(cursor: &Cursor) -> bool {
    matches!(cursor.peek(0), None | Some(Lexeme::Mark(_)))
        || cursor.sees("and|then|but|otherwise|else|or|while|after that|afterward")
        || cursor.sees(BEFORE_CONDITION)
        || cursor.sees("until|till|for")
        || cursor.sees(TRAILERS)
}
