//! Lays out the text of an HTML page as lines, and makes each row of a table read as an order.

use super::style::TextStyle;

/// Follows each character that is struck out.
pub const STRIKE: char = '\u{336}';

/// The elements that start and end a line.
const BLOCK_TAGS: [&str; 27] = [
    "p",
    "div",
    "blockquote",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "ul",
    "ol",
    "li",
    "dl",
    "dt",
    "dd",
    "table",
    "caption",
    "tr",
    "td",
    "th",
    "pre",
    "hr",
    "address",
    "center",
    "section",
    "article",
    "footer",
];
/// The longest first cell of a row that can be the name of what the row is about.
const MAX_LABEL: usize = 80;

#[derive(Default)]
struct TextLine {
    text: String,
    is_quoted: bool,
}

/// A row of a table that is being read.
#[derive(Default)]
struct OpenRow {
    /// The number of the first line of each cell.
    cell_starts: Vec<usize>,
    /// A row with a table in it only lays the page out.
    holds_table: bool,
}

#[derive(Default)]
pub struct TextWriter {
    lines: Vec<TextLine>,
    current: TextLine,
    /// Outermost first.
    rows: Vec<OpenRow>,
}

impl TextWriter {
    pub fn write(&mut self, text: &str, style: TextStyle) {
        for character in text.chars() {
            if character == '\n' && style.keeps_line_ends {
                self.end_line();
            } else if !character.is_ascii_whitespace() {
                self.current.text.push(character);
                if style.is_struck {
                    self.current.text.push(STRIKE);
                }
                self.current.is_quoted = style.is_quoted;
            } else if !self.current.text.is_empty() && !self.current.text.ends_with(' ') {
                self.current.text.push(' ');
            }
        }
    }

    pub fn open_tag(&mut self, name: &str) {
        if name == "br" {
            self.end_line();
        } else if BLOCK_TAGS.contains(&name) {
            self.end_block();
        }
        if name == "tr" {
            self.rows.push(OpenRow::default());
        } else if let Some(row) = self.rows.last_mut() {
            match name {
                "td" | "th" => row.cell_starts.push(self.lines.len()),
                "table" => row.holds_table = true,
                _ => {}
            }
        }
    }

    pub fn close_tag(&mut self, name: &str) {
        if BLOCK_TAGS.contains(&name) {
            self.end_block();
        }
        if name == "tr"
            && let Some(row) = self.rows.pop()
            && !row.holds_table
        {
            self.rewrite_row(&row);
        }
    }

    pub fn finish(mut self) -> String {
        self.end_block();
        let mut text = String::new();
        for line in &self.lines {
            if line.is_quoted {
                text += "> ";
            }
            text += &line.text;
            text.push('\n');
        }
        text
    }

    fn end_line(&mut self) {
        let mut line = std::mem::take(&mut self.current);
        line.text.truncate(line.text.trim_end().len());
        self.lines.push(line);
    }

    fn end_block(&mut self) {
        if !self.current.text.is_empty() {
            self.end_line();
        }
    }

    /// Makes `Hussars | walk 2` into `Hussars: walk 2`.
    fn rewrite_row(&mut self, row: &OpenRow) {
        let Some(texts) = labelled_lines(&self.cells_of(row)) else {
            return;
        };
        let row_start = row.cell_starts[0];
        let is_quoted = self.lines[row_start..].iter().any(|line| line.is_quoted);
        self.lines.truncate(row_start);
        for text in texts {
            self.lines.push(TextLine { text, is_quoted });
        }
    }

    /// The lines of each cell of the row that has just ended, leaving out whatever is blank.
    fn cells_of(&self, row: &OpenRow) -> Vec<Vec<&str>> {
        let mut cells = Vec::new();
        for (column, &start) in row.cell_starts.iter().enumerate() {
            let end = row
                .cell_starts
                .get(column + 1)
                .copied()
                .unwrap_or(self.lines.len());
            let cell: Vec<&str> = self.lines[start..end]
                .iter()
                .map(|line| line.text.trim())
                .filter(|text| !text.is_empty())
                .collect();
            if !cell.is_empty() {
                cells.push(cell);
            }
        }
        cells
    }
}

/// The row as lines that start "label: ". `None` unless it is a label followed by other cells.
fn labelled_lines(cells: &[Vec<&str>]) -> Option<Vec<String>> {
    let is_numbered = cells.len() > 2 && is_row_number(&cells[0]);
    let cells = if is_numbered { &cells[1..] } else { cells };
    let (first, rest) = cells.split_first()?;
    let [label] = first[..] else { return None };
    if rest.is_empty() || label.len() > MAX_LABEL {
        return None;
    }
    let label = label.trim_end_matches(':');
    let lines = match rest {
        [only_cell] => only_cell
            .iter()
            .map(|line| format!("{label}: {line}"))
            .collect(),
        _ => vec![format!("{label}: {}", rest.concat().join("; "))],
    };
    Some(lines)
}

fn is_row_number(cell: &[&str]) -> bool {
    let [text] = cell else { return false };
    text.chars().all(|c| c.is_ascii_digit() || c == '.')
}
