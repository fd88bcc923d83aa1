//! Undoes what a word processor does to TOML, so that a file edited in one can still be read.

/// Straightens the curly quotes that open and close strings, and the odd spaces between them. What
/// is inside a string or a comment is kept as typed, and so is the column of every character.
pub fn straightened(text: &str) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    let mut position = 0;
    while position < characters.len() {
        let rest = &mut characters[position..];
        position += match straight(rest[0]) {
            '#' => rest.iter().take_while(|&&next| next != '\n').count(),
            '"' | '\'' => straighten_string(rest),
            other => {
                rest[0] = other;
                1
            }
        };
    }
    characters.into_iter().collect()
}

fn straight(typed: char) -> char {
    match typed {
        '“' | '”' | '„' => '"',
        '‘' | '’' => '\'',
        space if space.is_whitespace() && !space.is_ascii() => ' ',
        other => other,
    }
}

/// Whether each of these is `quote`, straight or curly.
fn are_all_like(quote: char, characters: &[char]) -> bool {
    characters.iter().all(|&typed| straight(typed) == quote)
}

/// Straightens the quotes of the string that `text` starts with, and returns the string's length.
fn straighten_string(text: &mut [char]) -> usize {
    let quote = straight(text[0]);
    let opens_curly = text[0] != quote;
    let is_multiline = text
        .get(..3)
        .is_some_and(|three| are_all_like(quote, three));
    let quote_count = if is_multiline { 3 } else { 1 };
    text[..quote_count].fill(quote);

    let mut position = quote_count;
    while let Some(next) = text.get(position..position + quote_count) {
        if next[0] == '\n' && !is_multiline {
            break;
        }
        let end = position + quote_count;
        let closes_straight = next.iter().all(|&typed| typed == quote);
        // A curly quote may be an apostrophe, so it closes a string only where a value can end.
        let closes_curly =
            opens_curly && are_all_like(quote, next) && can_follow_value(&text[end..]);
        if closes_straight || closes_curly {
            text[position..end].fill(quote);
            return end;
        }
        let is_escape = next[0] == '\\' && quote == '"';
        position += if is_escape { 2 } else { 1 };
    }
    position
}

fn can_follow_value(text: &[char]) -> bool {
    let next = text
        .iter()
        .map(|&typed| straight(typed))
        .find(|&next| next != ' ');
    matches!(next, None | Some('\n' | '\t' | '#' | ',' | ']' | '}'))
}
