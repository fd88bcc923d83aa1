//! The colours that several parts of the map share, as SVG writes them.

use crate::scenario::PerSide;

/// Each side's colour. The first side's bases are also solid, and the second's pale with a dark
/// edge.
pub const INKS: PerSide<&str> = ["#1f3f7a", "#a82820"];
/// What the second side's bases and flags are filled with.
pub const PALE_RED: &str = "#f0a99a";
pub const PAPER: &str = "#f4ecd6";
pub const SEPIA: &str = "#4a3a26";
pub const NEAR_BLACK: &str = "#2b2118";
