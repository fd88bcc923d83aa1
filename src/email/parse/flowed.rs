//! Joins the lines of `format=flowed` text (RFC 3676), in which a space at the end of a line shows
//! that the client wrapped it there.

const SIGNATURE_SEPARATOR: &str = "-- ";

/// What becomes of the space at the end of a wrapped line. `delsp=yes` says to delete it.
#[derive(Clone, Copy)]
pub enum TrailingSpace {
    Keep,
    Delete,
}

pub fn join_flowed_lines(text: &str, trailing_space: TrailingSpace) -> String {
    let mut joined = String::new();
    // How deeply the line before was quoted, if it was wrapped.
    let mut wrapped_depth = None;
    for line in text.lines() {
        let after_quotes = line.trim_start_matches('>');
        let depth = line.len() - after_quotes.len();
        let words = after_quotes.strip_prefix(' ').unwrap_or(after_quotes);
        let is_separator = words == SIGNATURE_SEPARATOR;

        if wrapped_depth != Some(depth) || is_separator {
            if wrapped_depth.is_some() {
                joined.push('\n');
            }
            joined += &"> ".repeat(depth);
        }
        if !is_separator && let Some(without_space) = words.strip_suffix(' ') {
            joined += match trailing_space {
                TrailingSpace::Keep => words,
                TrailingSpace::Delete => without_space,
            };
            wrapped_depth = Some(depth);
        } else {
            joined += words;
            joined.push('\n');
            wrapped_depth = None;
        }
    }
    joined + "\n"
}
