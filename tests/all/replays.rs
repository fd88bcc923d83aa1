//! What a replay holds.

use base64::Engine;
use galloper::export::replay;
use galloper::game::Record;
use galloper::history::Entry;
use galloper::report::{Report, story_html};
use galloper::rules;
use galloper::visibility::Viewer;
use serde_json::Value;

use crate::battles::seeds;
use crate::commands::Desk;
use crate::generate::GAMES;
use crate::host::Host;
use crate::night::{each, words};

/// A replay's frames, and the texts that they give by number.
pub fn unpacked(page: &str) -> (Vec<Value>, Vec<String>) {
    let bytes = base64::engine::general_purpose::STANDARD
        .decode(words(page, "#data"))
        .unwrap();
    let data: Value = serde_json::from_reader(flate2::read::GzDecoder::new(&bytes[..])).unwrap();
    let (mut fragments, mut texts) = (Vec::<&str>::new(), Vec::new());
    for pieces in data["texts"].as_array().unwrap() {
        let start = fragments.len();
        for piece in pieces.as_array().unwrap() {
            let number = |place: usize| piece[place].as_u64().unwrap() as usize;
            match piece.as_str() {
                Some(fragment) => fragments.push(fragment),
                None => (0..number(1))
                    .for_each(|_| fragments.push(fragments[fragments.len() - number(0)])),
            }
        }
        texts.push(fragments[start..].concat());
    }
    (data["frames"].as_array().unwrap().clone(), texts)
}

/// The page, with all that is packed in it.
pub fn whole_text(page: &str) -> String {
    let (frames, texts) = unpacked(page);
    format!("{page}{}{}", Value::from(frames), texts.concat())
}

/// Each paragraph, without the name that it starts with, which is given in full only the first time.
fn paragraphs(html: &str) -> Vec<String> {
    each(html, "p", |paragraph| {
        let html = paragraph.inner_html();
        html.split_once("</b>")
            .map_or(html.clone(), |(_, rest)| rest.to_owned())
    })
}

/// Returns how many paragraphs were compared.
fn compare_with_reports(record: &Record, name: &str) -> usize {
    let (frames, texts) = unpacked(&replay(&record.state).unwrap());
    let mut compared = 0;
    for (number, commit) in record.commits.iter().enumerate() {
        if !commit
            .entries
            .iter()
            .any(|entry| matches!(entry, Entry::Resolved(_)))
        {
            continue;
        }
        let state = record.state_at(number).unwrap();
        let title = format!("Turn {} ·", state.battle().track.turn_shown());
        let of_turn: Vec<&Value> = frames
            .iter()
            .filter(|frame| frame["title"].as_str().unwrap().starts_with(&title))
            .collect();
        for (viewer, side) in (1..).zip(&state.battle().settings.sides) {
            let part = |part: usize| -> Vec<&str> {
                of_turn
                    .iter()
                    .map(|frame| {
                        texts[frame["eyes"][viewer][part].as_u64().unwrap() as usize].as_str()
                    })
                    .collect()
            };
            let (told, view) = (
                paragraphs(&part(1).concat()),
                state.table.view_from(Viewer::Side(side.id)),
            );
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
                words(&part(1).concat(), ".callout").contains(&report.summary[0]),
                "{name}, {title}"
            );
            let points = format!("{} {}", report.scores[0].1, report.scores[1].1);
            assert!(
                part(2).iter().any(|score| words(score, "b + b") == points),
                "{name}, {title}"
            );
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
    for (game, seed) in GAMES
        .into_iter()
        .flat_map(|game| seeds(2).map(move |seed| (game, seed)))
    {
        let record = Host::generated(game, 6, 6, true, seed)
            .finished(seed)
            .record();
        assert!(compare_with_reports(&record, &format!("{game}, seed {seed}")) > 10);
    }
}

#[test]
fn a_replay_is_a_small_part_of_the_pictures_and_words_in_it() {
    let page = replay(
        &Host::generated("rifle", 40, 8, false, 1)
            .finished(1)
            .record()
            .state,
    )
    .unwrap();
    let size: usize = unpacked(&page).1.iter().map(String::len).sum();
    assert!(page.len() * 8 < size, "{} for {size}", page.len());
}
