//! Draws a `View` in the manner of a nineteenth-century staff map. SVG is the source, and the PNG
//! is drawn from it. Start at `drawing`, which puts the parts together.

// The finished maps.
mod close_up;
mod document;
mod drawing;
mod handles;
mod raster;
mod reach;

// What is on the table.
mod grid_lines;
mod groups;
mod located_events;
mod melees;
mod moves;
mod patches;
mod place_names;
mod terrain;
mod troops;
mod unit_labels;

// What is around it.
mod key;
mod margins;

// What they are drawn with.
mod arrows;
mod colours;
mod flags;
mod jitter;
mod label;
mod label_placer;
mod layer;
mod page_point;
mod troop_layers;
mod typeface;
mod viewport;

pub use colours::INKS;
pub use drawing::{Layers, close_up_svg, ground, heat_svg, overlay, plan_svg, svg};
pub use place_names::place_labelled;
pub use raster::{Rasteriser, png};
pub use reach::reach;
