//! Packs a replay's pictures and words small. `templates/replay.js` unpacks them.
//!
//! One picture differs from the last by a few units, but the two lie too far apart for gzip to notice. So each text
//! is cut into fragments, a shape or a line each, and a run of them that has come before is given by its place.

use std::collections::HashMap;
use std::io::Write;

use base64::Engine;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use crate::error::{Error, Result};

#[derive(Serialize)]
#[serde(untagged)]
enum Piece {
    New(String),
    /// How many fragments back the run starts, and how many it has.
    Copy(usize, usize),
}

#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Texts {
    texts: Vec<Vec<Piece>>,
    /// The number of each different fragment.
    #[serde(skip)]
    numbers: HashMap<String, u32>,
    /// The fragments of all the texts, one after another.
    #[serde(skip)]
    sequence: Vec<u32>,
    /// For each fragment, its latest place in the sequence.
    #[serde(skip)]
    latest: Vec<usize>,
}

impl Texts {
    /// Returns the text's number.
    pub fn add(&mut self, text: &str) -> usize {
        let mut pieces = Vec::new();
        // In a path, each shape starts with an M.
        for fragment in text.split_inclusive(['M', '\n']) {
            let here = self.sequence.len();
            let Some(&number) = self.numbers.get(fragment) else {
                let number = self.latest.len() as u32;
                self.numbers.insert(fragment.to_owned(), number);
                self.sequence.push(number);
                self.latest.push(here);
                pieces.push(Piece::New(fragment.to_owned()));
                continue;
            };
            match pieces.last_mut() {
                Some(Piece::Copy(back, length)) if self.sequence[here - *back] == number => *length += 1,
                _ => pieces.push(Piece::Copy(here - self.latest[number as usize], 1)),
            }
            self.sequence.push(number);
            self.latest[number as usize] = here;
        }
        self.texts.push(pieces);
        self.texts.len() - 1
    }
}

/// As JSON, through gzip, in base64.
pub fn packed(data: &impl Serialize) -> Result<String> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::new(4));
    gzip.write_all(&serde_json::to_vec(data).map_err(Error::internal)?).map_err(Error::internal)?;
    Ok(base64::engine::general_purpose::STANDARD.encode(gzip.finish().map_err(Error::internal)?))
}
