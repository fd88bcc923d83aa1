//! Checks that a replay says what the reports said, and that it is packed small.

use base64::Engine;
use galloper::export::replay;
use galloper::game::Record;
use galloper::history::{Entry, State};
use galloper::report::{Report, story_html};
use galloper::rules;
use galloper::visibility::Viewer;
use serde_json::Value;

use crate::battles::seeds;
use crate::commands::Desk;
use crate::generate::GAMES;
use crate::host::Host;
use crate::night::{each, words};

/// A frame gives these texts for each viewer, at these indexes.
const STORY: usize = 1;
const SCORE: usize = 2;

/// Each text is a list of pieces. A piece is a new fragment, or else `[distance, count]`, which
/// repeats `count` fragments from that far back.
fn unpack_texts(packed: &[Value]) -> Vec<String> {
    let mut fragments: Vec<&str> = Vec::new();
    let mut texts = Vec::new();
    for pieces in packed {
        let start = fragments.len();
        for piece in pieces.as_array().unwrap() {
            if let Some(fragment) = piece.as_str() {
                fragments.push(fragment);
                continue;
            }
            let distance = piece[0].as_u64().unwrap() as usize;
            let count = piece[1].as_u64().unwrap();
            for _ in 0..count {
                fragments.push(fragments[fragments.len() - distance]);
            }
        }
        texts.push(fragments[start..].concat());
    }
    texts
}

/// A replay's frames, and the texts that they give by number.
pub fn unpacked(page: &str) -> (Vec<Value>, Vec<String>) {
    let bytes = base64::engine::general_purpose::STANDARD
        .decode(words(page, "#data"))
        .unwrap();
    let data: Value = serde_json::from_reader(flate2::read::GzDecoder::new(&bytes[..])).unwrap();
    let texts = unpack_texts(data["texts"].as_array().unwrap());
    (data["frames"].as_array().unwrap().clone(), texts)
}

/// The page, with all that is packed in it.
pub fn whole_text(page: &str) -> String {
    let (frames, texts) = unpacked(page);
    format!("{page}{}{}", Value::from(frames), texts.concat())
}

/// Each paragraph, without the name that it starts with, which is given in full only the first
/// time.
fn paragraphs(html: &str) -> Vec<String> {
    each(html, "p", |paragraph| {
        let html = paragraph.inner_html();
        html.split_once("</b>")
            .map_or(html.clone(), |(_, rest)| rest.to_owned())
    })
}

/// Compares the turn that has just been played with each side's report. Returns how many paragraphs
/// were compared.
fn compare_turn(state: &State, frames: &[Value], texts: &[String], name: &str) -> usize {
    let title = format!("Turn {} ·", state.battle().track.turn_shown());
    let of_turn: Vec<&Value> = frames
        .iter()
        .filter(|frame| frame["title"].as_str().unwrap().starts_with(&title))
        .collect();
    let mut compared = 0;
    // The umpire is viewer 0.
    for (viewer, side) in (1..).zip(&state.battle().settings.sides) {
        let text = |frame: &Value, part: usize| {
            let number = frame["eyes"][viewer][part].as_u64().unwrap();
            texts[number as usize].as_str()
        };
        let replayed: String = of_turn.iter().map(|frame| text(frame, STORY)).collect();
        let told = paragraphs(&replayed);
        let view = state.table.view_from(Viewer::Side(side.id));
        // The second report of a turn tells its first moves over again.
        let story = if state.table.is_over() {
            view.clone()
        } else {
            state.table.view_of_round(Viewer::Side(side.id))
        };
        for paragraph in paragraphs(&story_html(&story).unwrap()) {
            assert!(
                told.contains(&paragraph),
                "{name}, {title} {}: {paragraph}",
                side.id
            );
            compared += 1;
        }
        let report = Report::new(&view, &rules::advise(&view).unwrap());
        assert!(
            words(&replayed, ".callout").contains(&report.summary[0]),
            "{name}, {title}"
        );
        let points = format!("{} {}", report.scores[0].1, report.scores[1].1);
        let shows_points = |frame: &&Value| words(text(frame, SCORE), "b + b") == points;
        assert!(of_turn.iter().any(shows_points), "{name}, {title}");
    }
    compared
}

/// Returns how many paragraphs were compared.
fn compare_with_reports(record: &Record, name: &str) -> usize {
    let (frames, texts) = unpacked(&replay(&record.state).unwrap());
    let mut compared = 0;
    for (number, commit) in record.commits.iter().enumerate() {
        if commit
            .entries
            .iter()
            .any(|entry| matches!(entry, Entry::Resolved(_)))
        {
            let state = record.state_at(number).unwrap();
            compared += compare_turn(&state, &frames, &texts, name);
        }
    }
    compared
}

#[test]
fn a_sides_replay_says_what_its_reports_said() {
    let desk = Desk(tempfile::TempDir::new().unwrap());
    desk.ok("demo spicheren --out played");
    let home = galloper::store::Home::new(Some(desk.0.path().join("played"))).unwrap();
    assert!(compare_with_reports(&Record::read(&home, "spicheren").unwrap(), "spicheren") > 300);
    for game in GAMES {
        for seed in seeds(2) {
            let record = Host::generated(game, 6, 6, true, seed)
                .finished(seed)
                .record();
            assert!(compare_with_reports(&record, &format!("{game}, seed {seed}")) > 10);
        }
    }
}

#[test]
fn a_replay_is_a_small_part_of_the_pictures_and_words_in_it() {
    let record = Host::generated("rifle", 40, 8, false, 1)
        .finished(1)
        .record();
    let page = replay(&record.state).unwrap();
    let (_, texts) = unpacked(&page);
    let size: usize = texts.iter().map(String::len).sum();
    assert!(page.len() * 8 < size, "{} for {size}", page.len());
}
