//! Times `tick`, over a very large Maildir and mbox of other people's mail.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use crate::timing::{Cost, RUNS, time, time_repeatedly};

const MAILS: usize = 100_000;
const ROWS: [&str; 3] = ["the first time", "nothing new", "one new mail"];

/// About 4.3 kB.
fn letter(number: usize) -> String {
    let text = "Nothing to do with any game.\n".repeat(145);
    format!("From: someone@example.org\nSubject: Dinner {number}\n\n{text}")
}

/// Gives a cost for each of [`ROWS`]. `deliver` adds the mails of those numbers.
fn measure(setting: &str, deliver: fn(&Path, Range<usize>)) -> [Cost; 3] {
    let folder = tempfile::TempDir::new().unwrap();
    let home = folder.path();
    let mailbox = folder.path().join("mailbox");
    time(
        home,
        "new g --scenario ford --player prussia=ann@example.org --player france=bob@example.org",
    );
    time(home, "tick");
    fs::write(
        home.join("galloper.toml"),
        format!("[mail]\n{setting} = \"mailbox\""),
    )
    .unwrap();
    deliver(&mailbox, 0..MAILS);
    // A folder that has only just changed is always listed again.
    std::thread::sleep(Duration::from_secs(4));
    let first = time(home, "tick");
    let idle = time_repeatedly(home, "tick", RUNS);
    let mut one_new = Vec::new();
    for number in MAILS..MAILS + RUNS {
        deliver(&mailbox, number..number + 1);
        one_new.push(time(home, "tick"));
    }
    [first, idle, Cost::typical(&one_new)]
}

/// Old mail is in `cur`, where a mail client puts what it has seen.
fn to_maildir(maildir: &Path, numbers: Range<usize>) {
    let folder = maildir.join(if numbers.start == 0 { "cur" } else { "new" });
    fs::create_dir_all(&folder).unwrap();
    for number in numbers {
        fs::write(folder.join(format!("{number}.example.org")), letter(number)).unwrap();
    }
}

fn to_mbox(mbox: &Path, numbers: Range<usize>) {
    let mut file = BufWriter::new(
        File::options()
            .create(true)
            .append(true)
            .open(mbox)
            .unwrap(),
    );
    for number in numbers {
        writeln!(
            file,
            "From someone Mon Jan  4 12:05:00 2027\n{}",
            letter(number)
        )
        .unwrap();
    }
    file.flush().unwrap();
}

pub fn run() {
    let maildir = measure("maildir", to_maildir);
    let mbox = measure("mbox", to_mbox);
    println!(
        "\n| ms on the clock / ms of CPU / peak MB | A Maildir of 100,000 \
         | An mbox of 100,000 (430 MB) |"
    );
    println!("|---|--:|--:|");
    for (row, name) in ROWS.iter().enumerate() {
        println!("| `tick`: {name} | {} | {} |", maildir[row], mbox[row]);
    }
}
