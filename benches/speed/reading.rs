//! Times `check` on free English, from one turn's orders up to the largest submission.

use std::fs;

use crate::timing::{attempt, figure, keepable_folder, median, time};

const LINES: &str = include_str!("../../tests/fixtures/chat.tsv");

/// The lines of that kind, `order` or `chat`, that were written for the Prussians at the ford.
fn lines_of(kind: &str) -> Vec<&'static str> {
    let start = format!("ford\tprussia\t{kind}\t");
    LINES
        .lines()
        .filter_map(|row| row.strip_prefix(&start))
        .collect()
}

/// The lines over and over, to just short of that size.
fn repeated(lines: &[&str], kilobytes: usize) -> String {
    let mut text = String::new();
    for line in lines.iter().cycle() {
        if text.len() + line.len() >= 1000 * kilobytes {
            break;
        }
        text += line;
        text += "\n";
    }
    text
}

pub fn run() {
    let folder = keepable_folder();
    let home = folder.path();
    time(home, "new g --scenario ford");
    let (orders, chat) = (lines_of("order"), lines_of("chat"));
    let mut texts = vec![("40 lines of orders".to_owned(), orders[..40].join("\n"), 21)];
    for (name, lines) in [("orders", &orders), ("chat", &chat)] {
        for kilobytes in [10, 100, 1000] {
            texts.push((
                format!("{kilobytes} KB of {name}"),
                repeated(lines, kilobytes),
                3,
            ));
        }
    }
    println!("\n| Free English | `check`, ms on the clock |");
    println!("|---|--:|");
    for (name, text, runs) in texts {
        fs::write(home.join("o.txt"), text).unwrap();
        let times = (0..runs).map(|_| attempt(home, "check g --as prussia o.txt").cost.clock_ms);
        println!("| {name} | {} |", figure(median(times)));
    }
}
