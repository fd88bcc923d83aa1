//! Packs a replay's pictures and words small. `templates/replay.js` unpacks them.
//!
//! One picture differs from the last by a few units, but the two lie too far apart for gzip to
//! notice. So each text is cut into fragments, a shape or a line each, and a run of them that has
//! come before is given by its place.

use std::collections::HashMap;
use std::io::Write;

use base64::Engine;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use crate::error::{Error, Result};

/// A fragment ends after either of these. In an SVG path, each shape starts with an M.
const FRAGMENT_ENDS: [char; 2] = ['M', '\n'];

/// Out of 9.
const GZIP_LEVEL: u32 = 4;

#[derive(Serialize)]
#[serde(untagged)]
enum PackedPart {
    New(String),
    Repeat(RepeatedRun),
}

/// A run of fragments that has come before.
#[derive(Clone, Serialize)]
#[serde(into = "[usize; 2]")]
struct RepeatedRun {
    /// How many fragments back it starts.
    back: usize,
    length: usize,
}

impl From<RepeatedRun> for [usize; 2] {
    fn from(run: RepeatedRun) -> Self {
        [run.back, run.length]
    }
}

#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct PackedTexts {
    texts: Vec<Vec<PackedPart>>,
    /// The number of each different fragment.
    #[serde(skip)]
    numbers: HashMap<String, u32>,
    /// The numbers of the fragments of all the texts, one after another.
    #[serde(skip)]
    sequence: Vec<u32>,
    /// By a fragment's number, its latest place in the sequence.
    #[serde(skip)]
    latest_places: Vec<usize>,
}

impl PackedTexts {
    /// Returns the text's number.
    pub fn add(&mut self, text: &str) -> usize {
        let mut parts = Vec::new();
        for fragment in text.split_inclusive(FRAGMENT_ENDS) {
            match self.numbers.get(fragment) {
                Some(&number) => self.add_repeat(number, &mut parts),
                None => self.add_new(fragment, &mut parts),
            }
        }
        self.texts.push(parts);
        self.texts.len() - 1
    }

    fn add_new(&mut self, fragment: &str, parts: &mut Vec<PackedPart>) {
        let number = self.latest_places.len() as u32;
        self.numbers.insert(fragment.to_owned(), number);
        self.latest_places.push(self.sequence.len());
        self.sequence.push(number);
        parts.push(PackedPart::New(fragment.to_owned()));
    }

    /// Lengthens the run that the text ends in, if the fragment continues it. Otherwise starts one.
    fn add_repeat(&mut self, number: u32, parts: &mut Vec<PackedPart>) {
        let here = self.sequence.len();
        if let Some(PackedPart::Repeat(run)) = parts.last_mut()
            && self.sequence[here - run.back] == number
        {
            run.length += 1;
        } else {
            let back = here - self.latest_places[number as usize];
            parts.push(PackedPart::Repeat(RepeatedRun { back, length: 1 }));
        }
        self.sequence.push(number);
        self.latest_places[number as usize] = here;
    }
}

/// As JSON, through gzip, in base64.
pub fn packed(data: &impl Serialize) -> Result<String> {
    let json = serde_json::to_vec(data).map_err(Error::internal)?;
    let mut gzip = GzEncoder::new(Vec::new(), Compression::new(GZIP_LEVEL));
    gzip.write_all(&json).map_err(Error::internal)?;
    let compressed = gzip.finish().map_err(Error::internal)?;
    Ok(base64::engine::general_purpose::STANDARD.encode(compressed))
}
