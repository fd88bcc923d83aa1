//! Gives the lines of an HTML mail as its writer saw them.
//!
//! A general converter will not do. It takes an indent for a quotation, marks a heading as a comment is marked, parts
//! a unit from its order in a table, and obeys text that a style has struck out.

use std::collections::HashMap;

use ego_tree::NodeId;
use ego_tree::iter::Edge;
use scraper::node::Element;
use scraper::{Html, Node, Selector};
use simplecss::{Declaration, DeclarationTokenizer, StyleSheet};

/// Follows each character that is struck out.
pub const STRIKE: char = '\u{336}';

const BLOCKS: [&str; 27] = [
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
/// The most rules of a style sheet that are applied.
const MAX_RULES: usize = 50;
/// The longest first cell of a row that can be the name of what the row is about.
const MAX_LABEL: usize = 80;

/// As much of an element's style as bears on what it says.
#[derive(Clone, Copy, Default, PartialEq)]
struct Look {
    is_hidden: bool,
    is_struck: bool,
    keeps_line_ends: bool,
    is_quoted: bool,
}

impl Look {
    fn declared<'a>(declarations: impl IntoIterator<Item = Declaration<'a>>) -> Self {
        let mut look = Self::default();
        for Declaration { name, value, .. } in declarations {
            let (name, value) = (name.to_ascii_lowercase(), value.to_ascii_lowercase());
            look.is_hidden |= name == "display" && value == "none";
            look.is_struck |= name.starts_with("text-decoration") && value.contains("line-through");
            look.keeps_line_ends |= name == "white-space" && value.starts_with("pre");
        }
        look
    }

    fn of(element: &Element) -> Self {
        let name = element.name();
        let by_name = Self {
            is_hidden: ["head", "style", "script", "title", "template"].contains(&name),
            is_struck: ["s", "strike", "del"].contains(&name),
            keeps_line_ends: name == "pre",
            is_quoted: name == "blockquote" && is_citation(element),
        };
        by_name.and(Self::declared(DeclarationTokenizer::from(element.attr("style").unwrap_or_default())))
    }

    fn and(self, other: Self) -> Self {
        Self {
            is_hidden: self.is_hidden || other.is_hidden,
            is_struck: self.is_struck || other.is_struck,
            keeps_line_ends: self.keeps_line_ends || other.keeps_line_ends,
            is_quoted: self.is_quoted || other.is_quoted,
        }
    }
}

/// Editors make a blockquote to indent text too. One that quotes says so, or has a bar down its side.
fn is_citation(blockquote: &Element) -> bool {
    let has = |attribute: &str, word: &str| {
        blockquote.attr(attribute).is_some_and(|value| value.to_lowercase().contains(word))
    };
    has("type", "cite") || has("class", "quote") || (has("style", "border-left") && has("style", "solid"))
}

/// What the page's own style sheets do to its elements.
fn styled(page: &Html) -> HashMap<NodeId, Look> {
    let is_sheet =
        |node: &ego_tree::NodeRef<Node>| node.value().as_element().is_some_and(|element| element.name() == "style");
    let texts =
        page.tree.nodes().filter(is_sheet).flat_map(|sheet| sheet.children()).filter_map(|node| node.value().as_text());
    let css = texts.map(|text| text.replace("<!--", "").replace("-->", "")).collect::<String>();
    let sheet = StyleSheet::parse(&css);
    let rules = sheet.rules.iter().map(|rule| (&rule.selector, Look::declared(rule.declarations.iter().copied())));
    let mut looks: HashMap<NodeId, Look> = HashMap::new();
    for (selector, look) in rules.filter(|(_, look)| *look != Look::default()).take(MAX_RULES) {
        let Ok(selector) = Selector::parse(&selector.to_string()) else { continue };
        for element in page.select(&selector) {
            let known = looks.entry(element.id()).or_default();
            *known = known.and(look);
        }
    }
    looks
}

#[derive(Default)]
struct Line {
    text: String,
    is_quoted: bool,
}

/// A row of a table that is being read.
#[derive(Default)]
struct Row {
    /// The number of the first line of each cell.
    cells: Vec<usize>,
    /// A row with a table in it only lays the page out.
    holds_table: bool,
}

#[derive(Default)]
struct Writer {
    lines: Vec<Line>,
    open: Line,
    rows: Vec<Row>,
}

/// A line for each paragraph or row, however long, with `>` before what is quoted.
pub fn html_to_text(html: &str) -> String {
    let page = Html::parse_document(html);
    let styled = styled(&page);
    let (mut writer, mut looks) = (Writer::default(), Vec::<Look>::new());
    for edge in page.tree.root().traverse() {
        let look = looks.last().copied().unwrap_or_default();
        match edge {
            Edge::Open(node) => match node.value() {
                Node::Text(text) if !look.is_hidden => writer.write(text, look),
                Node::Element(element) => {
                    looks.push(look.and(Look::of(element)).and(styled.get(&node.id()).copied().unwrap_or_default()));
                    writer.open(element.name());
                }
                _ => {}
            },
            Edge::Close(node) => {
                if let Node::Element(element) = node.value() {
                    looks.pop();
                    writer.close(element.name());
                }
            }
        }
    }
    writer.end_block();
    writer.lines.iter().map(|line| format!("{}{}\n", if line.is_quoted { "> " } else { "" }, line.text)).collect()
}

impl Writer {
    fn write(&mut self, text: &str, look: Look) {
        for letter in text.chars() {
            if letter == '\n' && look.keeps_line_ends {
                self.end_line();
            } else if !letter.is_ascii_whitespace() {
                self.open.text.push(letter);
                self.open.text.extend(look.is_struck.then_some(STRIKE));
                self.open.is_quoted = look.is_quoted;
            } else if !self.open.text.is_empty() && !self.open.text.ends_with(' ') {
                self.open.text.push(' ');
            }
        }
    }

    fn end_line(&mut self) {
        let mut line = std::mem::take(&mut self.open);
        line.text.truncate(line.text.trim_end().len());
        self.lines.push(line);
    }

    fn end_block(&mut self) {
        if !self.open.text.is_empty() {
            self.end_line();
        }
    }

    fn open(&mut self, name: &str) {
        if name == "br" {
            self.end_line();
        } else if BLOCKS.contains(&name) {
            self.end_block();
        }
        match (name, self.rows.last_mut()) {
            ("tr", _) => self.rows.push(Row::default()),
            ("td" | "th", Some(row)) => row.cells.push(self.lines.len()),
            ("table", Some(row)) => row.holds_table = true,
            _ => {}
        }
    }

    fn close(&mut self, name: &str) {
        if BLOCKS.contains(&name) {
            self.end_block();
        }
        if let Some(row) = self.rows.pop_if(|_| name == "tr").filter(|row| !row.holds_table) {
            self.join_cells(&row);
        }
    }

    /// Makes `Hussars | walk 2` into `Hussars: walk 2`.
    fn join_cells(&mut self, row: &Row) {
        let ends = row.cells.iter().skip(1).copied().chain([self.lines.len()]);
        let cell = |(&start, end): (&usize, usize)| -> Vec<&str> {
            self.lines[start..end].iter().map(|line| line.text.trim()).filter(|text| !text.is_empty()).collect()
        };
        let mut cells: Vec<Vec<&str>> = row.cells.iter().zip(ends).map(cell).filter(|cell| !cell.is_empty()).collect();
        let is_row_number =
            |cell: &[&str]| matches!(cell, [text] if text.chars().all(|c| c.is_ascii_digit() || c == '.'));
        if cells.len() > 2 && is_row_number(&cells[0]) {
            cells.remove(0);
        }
        let [label, rest @ ..] = &cells[..] else { return };
        if rest.is_empty() || label.len() > 1 || label[0].len() > MAX_LABEL {
            return;
        }
        let label = label[0].trim_end_matches(':');
        let texts: Vec<String> = match rest {
            [lines] => lines.iter().map(|line| format!("{label}: {line}")).collect(),
            _ => vec![format!("{label}: {}", rest.concat().join("; "))],
        };
        let is_quoted = self.lines.drain(row.cells[0]..).any(|line| line.is_quoted);
        self.lines.extend(texts.into_iter().map(|text| Line { text, is_quoted }));
    }
}
