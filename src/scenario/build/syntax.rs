//! Puts the TOML library's errors into a wargamer's words.

use crate::error::{Mistake, likeliest};

/// `advice` is the remedy when no likelier word can be offered.
pub fn toml_mistake(error: toml::de::Error, advice: &str) -> Mistake {
    // serde words these as "unknown field `x`, expected one of `a`, `b`".
    let mut quoted = error.message().split('`').skip(1).step_by(2);
    let near = error.message().starts_with("unknown").then(|| likeliest(quoted.next()?, quoted)).flatten();
    let remedy = match near {
        Some(near) => format!("Did you mean \"{near}\"?"),
        None => advice.to_owned(),
    };
    let cause = error
        .message()
        .replace("unknown variant", "there is no such choice as")
        .replace(
            "string values must be quoted, expected literal string",
            "write a number in figures, or put words in quotes",
        )
        .replace("u32", "a whole number")
        .replace("u8", "a whole number")
        .replace("i64", "a whole number");
    Mistake::new(error.span().unwrap_or(0..0), cause.replace("f64", "a number"), remedy)
}
