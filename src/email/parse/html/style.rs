//! Reads as much of a page's styles as changes what its text says: what is hidden, struck out,
//! preformatted or quoted.

use std::collections::HashMap;

use ego_tree::NodeId;
use scraper::node::Element;
use scraper::{Html, Selector};
use simplecss::{Declaration, DeclarationTokenizer, StyleSheet};

/// The most rules of a style sheet that are applied.
const MAX_RULES: usize = 50;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct TextStyle {
    pub is_hidden: bool,
    pub is_struck: bool,
    pub keeps_line_ends: bool,
    pub is_quoted: bool,
}

impl TextStyle {
    /// What an element's own tag and `style` attribute say.
    pub fn of(element: &Element) -> Self {
        let name = element.name();
        let from_tag = Self {
            is_hidden: ["head", "style", "script", "title", "template"].contains(&name),
            is_struck: ["s", "strike", "del"].contains(&name),
            keeps_line_ends: name == "pre",
            is_quoted: name == "blockquote" && is_citation(element),
        };
        let declarations = DeclarationTokenizer::from(element.attr("style").unwrap_or_default());
        from_tag.union(Self::from_css(declarations))
    }

    fn from_css<'a>(declarations: impl IntoIterator<Item = Declaration<'a>>) -> Self {
        let mut style = Self::default();
        for declaration in declarations {
            let name = declaration.name.to_ascii_lowercase();
            let value = declaration.value.to_ascii_lowercase();
            if name == "display" && value == "none" {
                style.is_hidden = true;
            } else if name.starts_with("text-decoration") && value.contains("line-through") {
                style.is_struck = true;
            } else if name == "white-space" && value.starts_with("pre") {
                style.keeps_line_ends = true;
            }
        }
        style
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            is_hidden: self.is_hidden || other.is_hidden,
            is_struck: self.is_struck || other.is_struck,
            keeps_line_ends: self.keeps_line_ends || other.keeps_line_ends,
            is_quoted: self.is_quoted || other.is_quoted,
        }
    }
}

/// Editors use a blockquote to indent text too. One that quotes says so, or has a bar at its side.
fn is_citation(blockquote: &Element) -> bool {
    let has = |attribute: &str, word: &str| {
        blockquote
            .attr(attribute)
            .is_some_and(|value| value.to_lowercase().contains(word))
    };
    has("type", "cite")
        || has("class", "quote")
        || (has("style", "border-left") && has("style", "solid"))
}

/// What the page's own style sheets do to its elements.
pub fn styles_from_sheets(page: &Html) -> HashMap<NodeId, TextStyle> {
    let css = css_in(page);
    let sheet = StyleSheet::parse(&css);
    let rules_that_matter = sheet
        .rules
        .iter()
        .map(|rule| (rule, TextStyle::from_css(rule.declarations.iter().copied())))
        .filter(|(_, style)| *style != TextStyle::default());
    let mut styles: HashMap<NodeId, TextStyle> = HashMap::new();
    for (rule, style) in rules_that_matter.take(MAX_RULES) {
        let Ok(selector) = Selector::parse(&rule.selector.to_string()) else {
            continue;
        };
        for element in page.select(&selector) {
            let so_far = styles.entry(element.id()).or_default();
            *so_far = so_far.union(style);
        }
    }
    styles
}

/// The text of every `<style>`, without the HTML comment marks that some clients put round it.
fn css_in(page: &Html) -> String {
    let mut css = String::new();
    for node in page.tree.nodes() {
        let is_sheet = node
            .value()
            .as_element()
            .is_some_and(|element| element.name() == "style");
        if !is_sheet {
            continue;
        }
        for text in node.children().filter_map(|child| child.value().as_text()) {
            css += &text.replace("<!--", "").replace("-->", "");
        }
    }
    css
}
