//! Looks for quoted lines in the text that they may have come from. Every line here has been
//! reduced to its letters by `letters_by_line`.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::letters::letters_by_line;

/// So many letters in a row do not match by chance.
const DISTINCTIVE_LENGTH: usize = 30;
/// The most searches through one text. A true quotation needs few, and any line past them counts as
/// not found.
const MAX_SEARCHES: usize = 1000;

/// A line, with those of its neighbours that are not blank.
pub struct LineInContext<'a> {
    pub above: Option<&'a str>,
    pub line: &'a str,
    pub below: Option<&'a str>,
}

/// A text that may have been quoted.
pub struct OriginalText {
    letters: String,
    /// Where in `letters` each line starts or ends.
    line_breaks: BTreeSet<usize>,
    searches_made: Cell<usize>,
}

impl OriginalText {
    pub fn new(text: &str) -> Self {
        let mut letters = String::new();
        let mut line_breaks = BTreeSet::from([0]);
        for line in letters_by_line(text.lines()) {
            letters += &line;
            line_breaks.insert(letters.len());
        }
        Self {
            letters,
            line_breaks,
            searches_made: Cell::new(0),
        }
    }

    pub fn contains(&self, line: &str) -> bool {
        self.offsets_of(line).next().is_some()
    }

    /// Whether the line is a whole line of this text, or a piece of one that goes on in the lines
    /// above and below it. "walk 1" is no quotation of "walk 12".
    pub fn has_line(&self, quoted: &LineInContext) -> bool {
        self.offsets_of(quoted.line)
            .any(|start| self.has_line_at(quoted, start))
    }

    fn has_line_at(&self, quoted: &LineInContext, start: usize) -> bool {
        let end = start + quoted.line.len();
        let start_fits = self.line_breaks.contains(&start)
            || quoted
                .above
                .is_some_and(|above| self.letters[..start].ends_with(above))
            || quoted.line.len() >= DISTINCTIVE_LENGTH;
        let end_fits = self.line_breaks.contains(&end)
            || quoted
                .below
                .is_some_and(|below| self.letters[end..].starts_with(below));
        start_fits && end_fits && !self.is_example_at(start)
    }

    /// The indexes of those `lines` that do not come in this text where they should.
    pub fn foreign_lines(&self, lines: &[&str]) -> Vec<usize> {
        let mut remaining = lines
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, line)| !line.is_empty())
            .peekable();
        let mut position = 0;
        let mut foreign = Vec::new();
        while let Some((index, line)) = remaining.next() {
            if self.letters[position..].starts_with(line) {
                position += line.len();
                continue;
            }
            let next_line = remaining.peek().map(|&(_, next)| next);
            let Some(start) = self.find_after_cut(line, next_line, position) else {
                foreign.push(index);
                continue;
            };
            if self.is_example_at(start) {
                foreign.push(index);
            }
            position = start + line.len();
        }
        foreign
    }

    /// Where a quotation picks up again. A short line counts only if the next follows it here too.
    fn find_after_cut(
        &self,
        line: &str,
        next_line: Option<&str>,
        position: usize,
    ) -> Option<usize> {
        if let Some(next) = next_line
            && let Some(start) = self.find_from(&format!("{line}{next}"), position)
        {
            return Some(start);
        }
        let start = self.find_from(line, position)?;
        if line.len() < DISTINCTIVE_LENGTH {
            return None;
        }
        Some(start)
    }

    /// The first match from `position` on, or else the first of all.
    fn find_from(&self, text: &str, position: usize) -> Option<usize> {
        let mut first = None;
        for start in self.offsets_of(text) {
            if start >= position {
                return Some(start);
            }
            first.get_or_insert(start);
        }
        first
    }

    fn offsets_of<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        self.searches_made.set(self.searches_made.get() + 1);
        let may_search = self.searches_made.get() <= MAX_SEARCHES;
        let haystack = if may_search {
            self.letters.as_bytes()
        } else {
            &[]
        };
        memchr::memmem::find_iter(haystack, text.as_bytes())
    }

    /// Deleting just the "e.g." makes one of our examples into the player's own order.
    fn is_example_at(&self, offset: usize) -> bool {
        self.letters[..offset].ends_with("eg")
    }
}
