//! Looks for the verb that starts a clause, which is how other readers see where a phrase ends.

use super::cursor::Cursor;
use super::vocabulary::{LEAD_INS, MAIN_VERBS, VERBS};
use crate::error::{Mistake, likeliest};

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
