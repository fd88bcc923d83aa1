//! Reduces lines to their letters and digits, which stay the same however a client wraps, quotes,
//! styles or links them. Texts are compared in this form.

use super::clues::unquoted;

/// How clients start what they write for a link or a picture.
const LINK_STARTS: [&str; 6] = ["<mailto:", "<http", "[mailto:", "[http", "[cid:", "[image:"];

/// The letters and digits of each line, in lower case, leaving out links such as `<mailto:...>`.
pub fn letters_by_line<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut links = LinkRemover::default();
    let mut letters = Vec::new();
    for line in lines {
        let text = links.remove_from(unquoted(line));
        letters.push(letters_of(&text));
    }
    letters
}

fn letters_of(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

#[derive(Default)]
struct LinkRemover {
    /// The bracket that will close the link, while inside one.
    closing_bracket: Option<char>,
}

impl LinkRemover {
    fn remove_from(&mut self, line: &str) -> String {
        if self
            .closing_bracket
            .is_some_and(|bracket| !continues_link(line, bracket))
        {
            self.closing_bracket = None;
        }
        let mut kept = String::new();
        for (at, character) in line.char_indices() {
            if let Some(bracket) = self.closing_bracket {
                if character == bracket {
                    self.closing_bracket = None;
                }
            } else if let Some(bracket) = closing_bracket_for(character)
                && LINK_STARTS
                    .iter()
                    .any(|start| line[at..].starts_with(start))
            {
                self.closing_bracket = Some(bracket);
            } else {
                kept.push(character);
            }
        }
        kept
    }
}

fn closing_bracket_for(opening: char) -> Option<char> {
    match opening {
        '<' => Some('>'),
        '[' => Some(']'),
        _ => None,
    }
}

/// A link that has been wrapped goes on in the next line's first word.
fn continues_link(line: &str, closing_bracket: char) -> bool {
    let before_bracket = line.split(closing_bracket).next().unwrap_or_default();
    !before_bracket.is_empty() && !before_bracket.contains(' ')
}
