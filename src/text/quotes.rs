//! Undoes what a word processor does to TOML.

/// Straightens the curly quotes that open and close strings, and the odd spaces between them. What is inside a string
/// is kept as typed, and so is the column of every character.
pub fn straightened(text: &str) -> String {
    let straight = |c: char| match c {
        '“' | '”' | '„' => '"',
        '‘' | '’' => '\'',
        c if c.is_whitespace() && !c.is_ascii() => ' ',
        c => c,
    };
    let mut letters: Vec<char> = text.chars().collect();
    let mut at = 0;
    while let Some(&typed) = letters.get(at) {
        let quote = straight(typed);
        letters[at] = quote;
        if quote == '#' {
            at += letters[at..].iter().take_while(|&&c| c != '\n').count();
        } else if quote == '"' || quote == '\'' {
            let is_triple = letters.get(at..at + 3).is_some_and(|three| three.iter().all(|&c| straight(c) == quote));
            let fence = if is_triple { 3 } else { 1 };
            letters[at..at + fence].fill(quote);
            at += fence;
            while let Some(next) = letters.get(at..at + fence).filter(|next| is_triple || next[0] != '\n') {
                // A curly quote ends a string only where a value can end, since it may also be an apostrophe.
                let ends_value = || {
                    let mut after = letters[at + fence..].iter().map(|&c| straight(c)).skip_while(|&c| c == ' ');
                    after.next().is_none_or(|c| "\n\t#,]}".contains(c))
                };
                if next.iter().all(|&c| c == quote)
                    || (next.iter().all(|&c| straight(c) == quote) && typed != quote && ends_value())
                {
                    letters[at..at + fence].fill(quote);
                    at += fence;
                    break;
                }
                at += if next[0] == '\\' && quote == '"' { 2 } else { 1 };
            }
        } else {
            at += 1;
        }
    }
    letters.into_iter().collect()
}
