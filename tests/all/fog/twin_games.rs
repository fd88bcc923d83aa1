//! Two games that differ only in what the north cannot see, and how to compare what it is sent.

use galloper::game::Request;

use crate::clients::Sent;
use crate::club::{ANN, BOB, Club};
use crate::generate::{self, rng};
use crate::host::any_orders;
use crate::table::id;

/// A mail with every hash and key blanked out.
pub fn masked(text: &str) -> String {
    const KEY_LENGTH: usize = 12;
    const SHORTEST_HASH: usize = 16;
    let mut words: Vec<&str> = Vec::new();
    for word in text.split_inclusive(|c: char| !c.is_ascii_alphanumeric()) {
        let letters = word.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        let is_key =
            letters.len() == KEY_LENGTH && words.last().is_some_and(|last| last.ends_with('/'));
        let is_hash =
            letters.len() >= SHORTEST_HASH && letters.bytes().all(|byte| byte.is_ascii_hexdigit());
        words.push(if is_key || is_hash { "#" } else { word });
    }
    words.concat()
}

/// All that a player could learn from one mail.
pub struct MailContents {
    pub masked_text: String,
    pub attachments: Vec<Vec<u8>>,
}

impl MailContents {
    fn of(sent: &Sent) -> Self {
        let mail = mail_parser::MessageParser::default()
            .parse(&sent.raw)
            .unwrap();
        let text = [&sent.subject, &sent.id, &sent.text, &sent.html]
            .map(String::as_str)
            .concat();
        Self {
            masked_text: masked(&text),
            attachments: mail
                .attachments()
                .map(|part| part.decoded().into_owned())
                .collect(),
        }
    }
}

pub fn mail_to_north(club: &Club) -> Vec<MailContents> {
    let sent = club.sent.borrow();
    sent.iter()
        .filter(|sent| sent.to == ANN)
        .map(MailContents::of)
        .collect()
}

/// Two scenarios that differ only in who is far behind the southern lines.
pub fn twins(game: &str, seed: u64) -> [String; 2] {
    let mut draft = generate::scenario(&mut rng(seed), game, 4, 9);
    let depth = draft
        .head
        .lines()
        .find(|line| line.starts_with("depth"))
        .unwrap()
        .to_owned();
    let is_board = game.contains(' ');
    let deeper = if is_board {
        "depth = 30"
    } else {
        "depth = 180"
    };
    draft.head = draft
        .head
        .replace(&depth, deeper)
        .replace("[house]", "[house]\nbreak_percent = 100");
    let rear = "[[objective]]\nname = \"Rear\"\nat = [30, 157]\npoints = 5\n";
    let unit = |name: &str, kind: &str, x: u32| {
        format!("[[unit]]\nid = \"{name}\"\nside = \"south\"\nkind = \"{kind}\"\nat = [{x}, 165]\n")
    };
    let hidden = [
        unit("ghost", "infantry", 10),
        unit("ghost", "cavalry", 30) + &unit("wraith", "infantry", 50),
    ];
    hidden.map(|hidden| format!("{}{rear}{hidden}", draft.text()))
}

/// Plays a round of both twins. They get the same orders, but for those to the hidden units.
pub fn play_twin_round(clubs: &[Club; 2], seed: u64) {
    let north_view = clubs[0].state().view(Some(id("north")));
    let mut south_view = clubs[0].state().view(Some(id("south")));
    south_view
        .units
        .retain(|unit| unit.piece.id() != id("ghost"));
    let north = any_orders(&mut rng(seed), &north_view, 100);
    let south = any_orders(&mut rng(seed), &south_view, 100);
    let hidden_orders = [
        "ghost: hold fire",
        "ghost: move to 30,151\nwraith: hold fire",
    ];
    for (club, hidden) in clubs.iter().zip(hidden_orders) {
        club.write(ANN, &format!("{north}\nblue0: charge wraith\nstatus"));
        if hidden.contains("wraith") {
            let mut game = club.game();
            let request = Request::Damage {
                unit: "wraith".to_owned(),
                losses: 1,
            };
            let act = request.act(game.state()).unwrap();
            game.rule(act, "fever", club.now.get()).ok();
            drop(game);
            club.write(BOB, "status");
        }
        club.write(BOB, &format!("{south}\n{hidden}"));
        club.write(BOB, "ready");
        club.write(ANN, "ready");
    }
}
