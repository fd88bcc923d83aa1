//! Every integration test, in one binary so that it links once.

mod battles;
mod cases;
mod generate;
mod language;
mod table;
