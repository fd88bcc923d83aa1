//! Walks an HTML document, and gives the writer each tag and each piece of visible text.

use ego_tree::iter::Edge;
use scraper::{Html, Node};

use super::style::{TextStyle, styles_from_sheets};
use super::writer::TextWriter;

/// A line for each paragraph or row, however long, with `>` before what is quoted.
pub fn html_to_text(html: &str) -> String {
    let page = Html::parse_document(html);
    let sheet_styles = styles_from_sheets(&page);
    let mut writer = TextWriter::default();
    // The style of each element that is open, outermost first.
    let mut styles: Vec<TextStyle> = Vec::new();
    for edge in page.tree.root().traverse() {
        let inherited = styles.last().copied().unwrap_or_default();
        match edge {
            Edge::Open(node) => match node.value() {
                Node::Text(text) if !inherited.is_hidden => writer.write(text, inherited),
                Node::Element(element) => {
                    let from_sheets = sheet_styles.get(&node.id()).copied().unwrap_or_default();
                    styles.push(inherited.union(TextStyle::of(element)).union(from_sheets));
                    writer.open_tag(element.name());
                }
                _ => {}
            },
            Edge::Close(node) => {
                if let Node::Element(element) = node.value() {
                    styles.pop();
                    writer.close_tag(element.name());
                }
            }
        }
    }
    writer.finish()
}
