//! Reports, read-backs and rulings say what happened, and why.

use std::collections::HashMap;
use std::sync::Arc;

use galloper::dice::Digest;
use galloper::game::{Format, Request, draft, load_scenario, numbered, opening, read_back, render};
use galloper::history::Witnessed;
use galloper::id::UnitId;
use galloper::model::Event;
use galloper::report::map;
use galloper::rules::{self, built_in_scenarios};
use galloper::simulation::fight;
use galloper::view::View;
use galloper::visibility::Viewer;
use serde_json::json;

use crate::commands::Desk;
use crate::host::FOG;
use crate::table::{Table, id};

/// `units` are each an id and the rest of its keys. Those whose id starts with `b` are blue, who
/// come from the north.
fn scenario(head: &str, units: &[(&str, &str)]) -> String {
    let mut text = format!(
        "{head}\ntitle = 't'\nturns = 12\n\
         side = [{{ id = 'blue', name = 'Blues', edge = 'north' }}, \
         {{ id = 'red', name = 'Reds', edge = 'south' }}]\n"
    );
    if !head.contains("table") {
        text += "table = { width = 72, depth = 60 }\n";
    }
    for (unit, keys) in units {
        let side = if unit.starts_with('b') { "blue" } else { "red" };
        let kind = if keys.contains("kind") {
            ""
        } else {
            "kind = 'infantry'"
        };
        let keys = keys.replace("; ", "\n");
        text += &format!("[[unit]]\nid = '{unit}'\nside = '{side}'\n{kind}\n{keys}\n");
    }
    text
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_says(text: &str, words: &str) {
    assert!(
        on_one_line(text).contains(words),
        "\"{words}\" is not in:\n{text}"
    );
}

const LADDER: &str = "rules = 'ladder'\ntable = { width = 14, depth = 10 }";

/// Three units, out of each other's range.
const APART: [(&str, &str); 3] = [
    ("bert", "at = [20, 5]"),
    ("rex", "at = [20, 55]"),
    ("roy", "at = [50, 55]"),
];

#[test]
fn an_umpire_who_ends_a_battle_gives_it_to_the_side_that_is_ahead_after_the_rulings() {
    let desk = Desk::with(&scenario("", &APART));
    desk.ok("umpire damage g rex 13 --reason Flood");
    // A point for every six figures.
    assert_says(
        &desk.ok("report g --as blue"),
        "Blues: 2 (2 for enemy losses)",
    );
    let said = desk.ok("umpire end g --reason Late");
    assert_says(&said, "victory to the Blues");
    assert_says(&said, "By the umpire's ruling, the Reds lost 13 figures");
    assert!(!said.contains("Nobody fell"));
    assert_says(
        &desk.ok("log g --kind loss"),
        "rex lost 13 men by the umpire's ruling",
    );
    assert_eq!(
        desk.json("audit g")["interventions"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

/// Other tests assert that these words are absent, which proves nothing if they are reworded.
#[test]
fn a_quiet_turn_a_bad_line_and_a_blocked_march_are_each_said_to_be() {
    let river = "terrain = [{ kind = 'river', path = [[0, 30], [72, 30]] }]";
    let desk = Desk::with(&scenario(river, &APART));
    desk.ok("resolve g --force");
    assert_says(&desk.ok("report g --as blue"), "Nobody fell");
    assert_says(&desk.submit("blue", "bert: blunder 3").1, "NOT READ");
    assert_says(
        &desk.submit("blue", "bert: march to 20,40").1,
        "No way there",
    );
}

#[test]
fn a_side_whose_units_were_all_removed_is_beaten_under_every_rule_set() {
    for head in ["", "rules = 'pike'", LADDER] {
        let desk = Desk::with(&scenario(head, &APART));
        desk.ok("umpire remove g rex --reason Recalled");
        desk.ok("resolve g --force");
        assert_eq!(desk.json("show g")["over"], json!(false), "{head}");
        desk.ok("umpire remove g roy --reason Recalled");
        assert_says(
            &desk.ok("report g --as red"),
            "Your army can fight no longer",
        );
        assert_says(
            &desk.ok("resolve g --force"),
            "The Reds could take no more: victory to the Blues!",
        );
    }
}

#[test]
fn losses_that_are_entered_are_reported_and_audited_and_a_rounded_share_is_said_to_be() {
    let desk = Desk(tempfile::TempDir::new().unwrap());
    desk.ok("campaign new g --campaign august-1870");
    desk.ok("resolve g --force");
    let view = desk.json("show g");
    let unit = view["units"][0]["id"].as_str().unwrap();
    let said = desk.ok(&format!(
        "campaign result g --winner france --loss {unit}=40%"
    ));
    assert!(!said.contains("Nobody fell"), "{said}");
    assert_says(&said, &format!("from {unit}"));
    assert_says(
        &desk.json("audit g")["interventions"].to_string(),
        &format!("from {unit}"),
    );

    let ladder = Table::new(&scenario(LADDER, &APART));
    let reason = |share: &str| {
        let request = Request::End {
            winner: None,
            losses: vec![format!("rex={share}")],
        };
        request.reason(&ladder.0, "Fought.").unwrap()
    };
    assert_eq!(
        reason("40%"),
        "Fought. (40% of rex is rounded to 1 DP, or 33%.)"
    );
    assert_eq!(
        reason("10%"),
        "Fought. (10% of rex is rounded to 0 DPs, or 0%.)"
    );
    assert_eq!(reason("67%"), "Fought.");
    assert_eq!(reason("1"), "Fought.");
}

#[test]
fn in_the_middle_of_a_turn_the_read_back_knows_of_last_turns_fire() {
    let units = [("bert", "at = [50, 10]"), ("rex", "at = [50, 45]")];
    let desk = Desk::with(&scenario("counter_moves = 'live'", &units));
    for _ in 0..3 {
        desk.ok("resolve g --force");
    }
    assert_says(
        &desk.submit("blue", "bert if under fire: retire 3").1,
        "This turn it will march 3\"",
    );
}

#[test]
fn the_read_back_names_each_stored_order_that_a_new_one_cancels() {
    let mut table = Table::new(&scenario("", &APART));
    table.order("blue", "bert: march to D5; hold fire");
    let view = table.0.view(Some(id("blue")));
    let words = |orders: &str| {
        read_back(&view, &table.read("blue", orders))
            .unwrap()
            .text()
            .unwrap()
    };
    assert_says(
        &words("bert: retire 2"),
        "This cancels its earlier order \"march to D5\".",
    );
    assert_says(
        &words("bert: retire 2"),
        "This cancels its earlier order \"hold fire\".",
    );
    assert!(!words("bert: form column").contains("cancels"));
}

#[test]
fn why_says_what_kept_the_guns_from_firing_and_tells_the_halves_of_a_turn_apart() {
    let hill = "counter_moves = 'live'\n\
         terrain = [{ kind = 'hill', outline = [[5, 25], [35, 25], [35, 32], [5, 32]] }]";
    let desk = Desk::with(&scenario(
        hill,
        &[("big", "kind = 'artillery'; at = [20, 5]"), APART[1]],
    ));
    desk.submit("blue", "big: fire at rex");
    for _ in 0..2 {
        desk.ok("resolve g --force");
    }
    let why = desk.ok("why g big");
    for words in [
        "== Turn 1, first half ==",
        "== Turn 1, second half ==",
        "did not fire: it had no clear view of rex",
    ] {
        assert_says(&why, words);
    }
    assert_says(&desk.ok("report g --as blue"), "did not fire");
    assert!(
        !desk.ok("report g --as red").contains("did not fire"),
        "the enemy is not told what it was meant to do"
    );
}

#[test]
fn a_report_says_how_near_each_army_is_to_breaking_and_under_fog_only_what_is_known() {
    // The Reds have 36 figures, and break at half.
    let desk = Desk::with(&scenario("", &APART));
    desk.ok("resolve g --force");
    desk.ok("umpire damage g rex 14 --reason Flood");
    for reader in ["blue", "red"] {
        assert_says(
            &desk.ok(&format!("report g --as {reader}")),
            "Lost 14 of 36 figures. It breaks at 18: 4 more.",
        );
    }
    assert_says(
        &desk.ok("report g --as red"),
        "Your army is near to breaking: it will if it loses 4 more figures.",
    );

    let foggy = Desk::with(&scenario(
        FOG,
        &[
            ("bert", "at = [20, 2]"),
            ("rex", "at = [70, 58]; bases = 4"),
        ],
    ));
    foggy.ok("umpire damage g rex 4 --reason Flood");
    assert_says(
        &foggy.ok("report g --as blue"),
        "Seen to have lost 0 figures.",
    );
}

#[test]
fn the_despatch_warns_of_a_charge_in_the_flank() {
    let desk = Desk::with(&scenario(
        "",
        &[
            ("bert", "at = [30, 20]"),
            ("rex", "kind = 'cavalry'; at = [48, 20]; facing = 270"),
        ],
    ));
    desk.ok("resolve g --force");
    assert_says(
        &desk.ok("report g --as blue"),
        "Beware: rex could charge bert in the flank.",
    );
}

#[test]
fn under_the_ladder_guns_and_horse_are_never_said_to_be_prone() {
    let units = [
        ("big", "kind = 'artillery'; at = 'C2'; grade = 3"),
        ("bang", "kind = 'artillery'; at = 'K2'; grade = 3"),
        ("rex", "kind = 'cavalry'; at = 'C5'; prone = true"),
        ("roy", "kind = 'artillery'; at = 'K5'; grade = 1"),
    ];
    let desk = Desk::with(&scenario(LADDER, &units));
    let reading = desk.submit("blue", "big: fire at rex\nbang: fire at roy").1;
    assert_says(&reading, "loses its next shot");
    desk.ok("resolve g --force");
    let report = desk.ok("report g");
    assert!(
        !reading.contains("prone") && !report.contains("prone"),
        "{reading}{report}"
    );
}

#[test]
fn the_examples_in_a_hint_are_on_the_table() {
    for head in [
        "table = { width = 14, depth = 14 }",
        "table = { grid = 'hexes', width = 3, depth = 3 }",
    ] {
        let table = Table::new(&scenario(
            head,
            &[("bert", "at = 'A1'"), ("rex", "at = 'C3'")],
        ));
        for mistake in [
            "bert: move to",
            "bert: head",
            "bert: move to within",
            "bert: move to Narnia",
        ] {
            let remedy = table.read("blue", mistake).faults.remove(0).remedy;
            let words = remedy
                .split([' ', '"'])
                .map(|word| word.trim_end_matches('.'));
            let places: Vec<&str> = words
                .filter(|word| word.len() > 1 && word.ends_with(|c: char| c.is_ascii_digit()))
                .collect();
            assert!(!places.is_empty(), "{remedy}");
            for place in places {
                assert_eq!(
                    table.read("blue", &format!("bert: move to {place}")).faults,
                    [],
                    "{remedy}"
                );
            }
        }
    }
}

#[derive(PartialEq)]
enum Fog {
    AsInScenario,
    Always,
}

/// Each commander's view after each round of each built-in scenario, as the deputy plays it.
fn each_report(fog: Fog, mut check: impl FnMut(&View)) {
    for built_in in built_in_scenarios() {
        let mut scenario = load_scenario(built_in.name).unwrap();
        if fog == Fog::Always {
            Arc::make_mut(&mut scenario.settings).fog = true;
        }
        let start = opening("g", scenario).unwrap().table;
        let mut seen = start.battle().in_sight();
        fight(
            start,
            [&mut draft, &mut draft],
            Digest::of(built_in.name),
            |table, events| {
                let mut table = table.clone();
                let in_sight = std::mem::replace(&mut seen, table.battle().in_sight());
                table.current_mut().ruled_losses = vec![Witnessed {
                    record: events.to_vec(),
                    in_sight,
                }];
                for seat in &table.scenario().commanders {
                    check(&table.view_from(Viewer::Commander(seat.id)));
                }
            },
        )
        .unwrap();
    }
}

fn text_report(view: &View) -> String {
    let text = String::from_utf8(render(view, Format::Text).unwrap()).unwrap();
    on_one_line(&text)
}

#[test]
fn in_whole_battles_a_long_name_comes_once_and_every_example_does_what_it_says() {
    let mut long_names = 0;
    each_report(Fog::AsInScenario, |view| {
        let text = text_report(view);
        for piece in view.pieces() {
            let long_name = format!("{} ({})", piece.spec.name, piece.id());
            let times = text.matches(&long_name).count();
            assert!(times <= 1, "{}: {text}", piece.id());
            long_names += times;
        }
        // The examples are written for troops that have no other orders.
        let mut view = view.clone();
        for unit in &mut view.units {
            if let Some(command) = &mut unit.command {
                *command = Default::default();
            }
        }
        let examples = rules::advise(&view).unwrap().examples.join("\n");
        let sheet = rules::read_orders(&view, &view.roster(), numbered(&examples)).unwrap();
        let reading = on_one_line(&read_back(&view, &sheet).unwrap().text().unwrap());
        for trouble in ["NOT READ", "No way there", "instead:", "No room to"] {
            assert!(!reading.contains(trouble), "{examples}: {reading}");
        }
    });
    assert!(long_names > 0, "no long name was found");
}

fn losses_told(view: &View, of: UnitId) -> u32 {
    let figures = |event: &Event| match event {
        Event::Lost { unit, figures, .. } if *unit == of => *figures,
        _ => 0,
    };
    view.events.iter().map(figures).sum()
}

#[test]
fn under_fog_a_unit_last_seen_has_the_losses_that_it_was_seen_to_take() {
    let mut checked = 0;
    let mut known_losses = HashMap::new();
    each_report(Fog::Always, |view| {
        let seat = view.seat.as_ref().unwrap().id;
        let key = |unit: UnitId| (view.settings.title.clone(), seat, unit);
        let last_seen = || view.last_seen.iter().map(|last_seen| &last_seen.piece);
        // Under `ladder`, rallying wins losses back.
        if view.settings.rules.as_str() != "ladder" {
            for piece in last_seen() {
                let key = key(piece.id());
                let before = known_losses.get(&key).copied().unwrap_or(0);
                let taken = losses_told(view, piece.id());
                assert!(piece.lost >= before + taken, "{key:?}");
                if taken > 0 {
                    checked += 1;
                }
            }
        }
        for piece in view.pieces().chain(last_seen()) {
            known_losses.insert(key(piece.id()), piece.lost);
        }
        if view.is_fogged {
            let text = text_report(view);
            let enemy = &view.settings.enemy_of(view.side().unwrap()).name;
            for objective in &view.field.objectives {
                assert!(
                    !text.contains(&format!("{enemy} took {}", objective.name)),
                    "{text}"
                );
            }
        }
    });
    assert!(
        checked > 0,
        "no unit was lost from sight in the turn in which it was hit"
    );
}

#[test]
fn a_turn_of_fighting_has_a_close_up_that_names_whoever_was_hit_hardest() {
    let desk = Desk::with(&scenario(
        "",
        &[
            ("bert", "at = [60, 40]"),
            ("rex", "at = [60, 50]"),
            ("roy", "at = [8, 55]"),
        ],
    ));
    desk.refuses("report g --close-up --format svg", "no fighting");
    desk.ok("resolve g --force");
    let close_up = desk.ok("report g --as blue --close-up --format svg");
    assert!(close_up.contains(">rex −"), "{close_up}");
    assert!(close_up.contains(">bert −"), "{close_up}");
    assert!(!close_up.contains(">roy"), "{close_up}");
    assert_eq!(
        desk.ok("report g --as blue --format html")
            .matches("<svg")
            .count(),
        2
    );
    assert!(!map::png(&close_up).unwrap().is_empty());
}

#[test]
fn a_unit_that_the_umpire_moves_into_a_corner_keeps_its_bases_on_the_table() {
    let desk = Desk::with(&scenario("", &APART));
    desk.ok("umpire move g bert --to 1,2 --reason Misplaced");
    // A line of six bases is 9" wide.
    assert_eq!(desk.unit("show g", "bert")["at"], json!([4.5, 2]));
}

#[test]
fn a_read_back_warns_a_charger_of_the_volley_that_it_will_meet() {
    let desk = Desk::with(&scenario(
        "",
        &[("bert", "at = [20, 25]"), ("rex", "at = [20, 30]")],
    ));
    let said = desk.submit("blue", "bert: charge rex").1;
    assert_says(&said, "Before the melee, rex can fire on it: 6 bases at");
    // Twelve dice needing 3.
    assert_says(&said, "Expect 8.0 hits");
}

#[test]
fn a_read_back_says_why_an_order_has_no_end() {
    let river = "terrain = [{ kind = 'river', path = [[0, 40], [72, 40]] }, \
                 { kind = 'bridge', at = [60, 40] }]";
    let units = [
        ("bert", "at = [10, 5]"),
        ("bill", "at = [10, 2]"),
        ("bob", "at = [60, 30]; formation = 'column'"),
        ("boris", "at = [60, 43]; formation = 'column'"),
        ("rex", "at = [20, 58]"),
    ];
    let desk = Desk::with(&scenario(river, &units));
    // Twelve turns at 3" a turn come to 36".
    assert_says(
        &desk.submit("blue", "bert: march to 60,5").1,
        "The battle ends first",
    );
    assert_says(
        &desk.submit("blue", "bill: follow bert").1,
        "It follows until told otherwise",
    );
    assert_says(
        &desk.submit("blue", "bob: march to 60,55").1,
        "it cannot finish this order",
    );
}
