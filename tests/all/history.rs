//! The commands that look back over a game: `log`, `why` and `replay`.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::commands::Desk;
use crate::fog::MIST;

/// The lurkers fire on the guard in each of three turns: 6 bases at 16.5", each with 2 dice
/// that need 5.
fn skirmish() -> Desk {
    let desk = Desk::with(&MIST.replace("Francs-tireurs", "</script><img src=x onerror=alert(1)>"));
    desk.submit(
        "blue",
        "scouts: trot to 10,19 # </pre><b>bold</b>\neveryone else hold fire",
    );
    desk.submit("red", "lancers: retire 8");
    for _ in 0..3 {
        desk.ok("resolve g --force");
    }
    desk
}

#[test]
fn the_log_is_filtered_by_turn_unit_and_kind() {
    let desk = skirmish();
    let rows = |filter: &str| {
        let rows = desk.json(&format!("log g {filter}"));
        let turn_and_kind = |row: &Value| json!([row["turn"], row["kind"]]);
        Value::from_iter(rows.as_array().unwrap().iter().map(turn_and_kind))
    };
    assert_eq!(
        rows("--unit lancers"),
        json!([[1, "orders"], [1, "move"], [2, "move"]])
    );
    assert_eq!(
        rows("--kind result"),
        json!([[1, "result"], [2, "result"], [3, "result"]])
    );
    assert_eq!(
        rows("--turn 1 --unit lurkers --kind fire,sighting"),
        json!([[1, "fire"], [1, "sighting"]])
    );
    desk.refuses("log g --unit lancrs", "Did you mean \"lancers\"");
}

#[test]
fn why_gives_the_orders_modifiers_dice_and_clauses() {
    let desk = skirmish();
    let why = |arguments: &str| {
        desk.ok(&format!("why g {arguments}"))
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let guard = why("guard --turn 1");
    for words in [
        "Blue wrote: everyone else hold fire",
        "Its order: hold; hold fire.",
        "6 bases at 16.5\" (medium range): 12 dice needing 5+, rolled",
        "[R9]",
    ] {
        assert!(guard.contains(words), "{words}: {guard}");
    }
    assert!(!guard.contains("scouts"));
    assert!(!guard.contains("Turn 2"));
    assert!(why("scouts").contains("== Turn 3 =="));
    assert!(!why("scouts").contains("everyone else"));
    desk.refuses("why g guard --turn 4", "from 1 to 3");
}

#[test]
fn the_replay_steps_through_the_game_as_either_side_saw_it() {
    let desk = skirmish();
    desk.ok("umpire end g --reason dusk");
    desk.ok("replay g");
    let Some(browser) = Browser::new(390, 844) else {
        return;
    };
    browser.open(&format!(
        "file://{}",
        desk.0.path().join("g-replay.html").display()
    ));
    browser.wait_for("#title", "The armies");
    let shows = |unit: &str| browser.text("#troops").contains(unit);
    assert!(shows("lancers"));
    assert!(shows("scouts"));
    browser.click("#on");
    assert!(browser.text("#words").contains("lancers: retire 8"));
    assert!(browser.text("#words").contains("</pre><b>bold</b>"));
    browser.click("[data-eye='1']");
    assert!(!shows("lancers"));
    assert!(shows("scouts"));
    assert!(!browser.text("#words").contains("lancers"));
    let mut titles = Vec::new();
    while !browser.text("#title").contains("Fire") {
        browser.click("#on");
        titles.push(browser.text("#title"));
    }
    assert_eq!(
        titles,
        [
            "Turn 1 · First moves",
            "Turn 1 · Counter-moves",
            "Turn 1 · Fire"
        ]
    );
    assert!(browser.text("#words").contains("unseen enemy"));
    assert!(!browser.text("#words").contains("rolled"));
    browser.click("[data-eye='2']");
    let said = browser.text("#words");
    assert!(said.contains("12 dice needing 5+, rolled"));
    assert!(browser.text("#words").contains("<img src=x"));
    for _ in 0..4 {
        browser.click("#turn-on");
    }
    assert!(browser.text("#score").contains("Blue 0"));
    browser.wait_for("#words", "The umpire ended the battle");
    // 36 dice at one chance in three.
    assert!(browser.text("#luck").contains("Too few dice"));
    assert!(browser.text("#luck").contains("12.0"));
    assert_eq!(
        browser.script(
            "[document.images.length, document.querySelectorAll('#chart polyline').length]"
        ),
        json!([0, 2])
    );
    assert_eq!(
        browser.script("performance.getEntriesByType('resource').length"),
        json!(0)
    );
    browser.assert_sound();
}
