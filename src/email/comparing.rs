//! Finds a quoted line in the text that it came from, however a client has wrapped, styled or linked it.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::zones::unquoted;

/// So many letters in a row do not match by chance.
const DISTINCTIVE: usize = 30;
/// The most searches through one text. A true quotation needs few, and any line past them counts as not found.
const MAX_SEARCHES: usize = 1000;

/// What is left of a text however it is wrapped, quoted or styled.
fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The letters of each line, without what clients write for a link or a picture, such as `<mailto:...>`.
pub fn letters_by_line<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    const LINKS: [&str; 6] = ["<mailto:", "<http", "[mailto:", "[http", "[cid:", "[image:"];
    // The bracket that will close the link which is being passed.
    let mut close = None;
    let without_links = |line: &str| {
        let line = unquoted(line);
        // A link that has been wrapped goes on in the next line's first word.
        close =
            close.filter(|&close| line.split(close).next().is_some_and(|tail| !tail.is_empty() && !tail.contains(' ')));
        let mut kept = String::new();
        for (at, letter) in line.char_indices() {
            match (close, letter) {
                (Some(bracket), _) => close = (letter != bracket).then_some(bracket),
                (None, '<' | '[') if LINKS.iter().any(|link| line[at..].starts_with(link)) => {
                    close = Some(if letter == '<' { '>' } else { ']' });
                }
                (None, _) => kept.push(letter),
            }
        }
        letters(&kept)
    };
    lines.into_iter().map(without_links).collect()
}

/// A text that may have been quoted.
pub struct Source {
    letters: String,
    /// Where in those each line starts or ends.
    breaks: BTreeSet<usize>,
    searches: Cell<usize>,
}

impl Source {
    pub fn new(text: &str) -> Self {
        let mut source = Self { letters: String::new(), breaks: [0].into(), searches: Cell::new(0) };
        for line in letters_by_line(text.lines()) {
            source.letters += &line;
            source.breaks.insert(source.letters.len());
        }
        source
    }

    fn places_of<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        self.searches.set(self.searches.get() + 1);
        let searched = if self.searches.get() <= MAX_SEARCHES { self.letters.as_bytes() } else { &[] };
        memchr::memmem::find_iter(searched, text.as_bytes())
    }

    /// A cut of just the "e.g." makes one of our examples into the player's own order.
    fn is_example_at(&self, at: usize) -> bool {
        self.letters[..at].ends_with("eg")
    }

    pub fn contains(&self, line: &str) -> bool {
        self.places_of(line).next().is_some()
    }

    /// Whether `line` is a whole line of this text, or a piece of one that goes on in the lines `above` and `below` it.
    /// "walk 1" is no quotation of "walk 12".
    pub fn has_line(&self, [above, line, below]: [&str; 3]) -> bool {
        self.places_of(line).any(|start| {
            let end = start + line.len();
            let starts_well =
                self.breaks.contains(&start) || (!above.is_empty() && self.letters[..start].ends_with(above));
            let ends_well = self.breaks.contains(&end) || (!below.is_empty() && self.letters[end..].starts_with(below));
            (starts_well || line.len() >= DISTINCTIVE) && ends_well && !self.is_example_at(start)
        })
    }

    /// Which of `lines` do not come in this text where they should.
    pub fn foreign_lines(&self, lines: &[String]) -> Vec<usize> {
        let lines: Vec<(usize, &String)> = lines.iter().enumerate().filter(|(_, line)| !line.is_empty()).collect();
        let (mut at, mut foreign) = (0, Vec::new());
        for (place, &(number, line)) in lines.iter().enumerate() {
            if self.letters[at..].starts_with(line.as_str()) {
                at += line.len();
                continue;
            }
            // After a cut, a short line is ours only if its neighbour follows it in our text too.
            let find = |text: &str| self.places_of(text).min_by_key(|&start| (start < at, start));
            let with_next = lines.get(place + 1).and_then(|(_, next)| find(&format!("{line}{next}")));
            let found = with_next.or_else(|| find(line).filter(|_| line.len() >= DISTINCTIVE));
            if found.is_none_or(|start| self.is_example_at(start)) {
                foreign.push(number);
            }
            at = found.map_or(at, |start| start + line.len());
        }
        foreign
    }
}
