//! What a tap does to the text in the order box.

use galloper::game::numbered;
use galloper::orders::{Allegiance, Draft, Step};
use galloper::rules;
use rand::seq::{IndexedRandom, IteratorRandom};

use crate::battles::seeds;
use crate::generate::{self, GAMES, rng};
use crate::language::BROOK;
use crate::table::{Table, id};

#[test]
fn a_new_clause_replaces_the_units_own_on_that_topic_however_it_was_written() {
    let roster = Table::new(BROOK).0.view(Some(id("prussia"))).roster();
    for (before, after) in [
        ("", "hus: trot to K4"),
        ("jag: lie down", "jag: lie down\nhus: trot to K4"),
        (
            "hus: form line; walk to 60,9; face drag  # safer ground\njag: rise",
            "hus: form line; trot to K4; face drag\njag: rise",
        ),
        (
            "The 15th Hussars advance 3, then charge drag",
            "hus: trot to K4",
        ),
        (
            "hus: hold\nhus if charged: retire 3",
            "hus: trot to K4\nhus if charged: retire 3",
        ),
        (
            "hus: walk 2, but halt if enemy within 8",
            "hus: trot to K4\nhus if enemy within 8: halt",
        ),
        (
            "Hussars:\n- walk 2\n- form column\n\nto france: hus: walk 2",
            "hus: trot to K4; form column\n\nto france: hus: walk 2",
        ),
        (
            "jag, hus and guns: advance 3",
            "jag, guns: advance 3\nhus: trot to K4",
        ),
        (
            "all: advance 3",
            "all except hus: advance 3\nhus: trot to K4",
        ),
        (
            "all except guns: advance 3",
            "all except guns and hus: advance 3\nhus: trot to K4",
        ),
        (
            "everyone else: form column",
            "everyone else except hus: form column\nhus: form column; trot to K4",
        ),
        ("hus: wlak 2", "hus: wlak 2\nhus: trot to K4"),
    ] {
        assert_eq!(
            Draft::new(before, id("hus"), &roster).with("trot to K4"),
            format!("{after}\n"),
            "{before}"
        );
    }
    let draft = Draft::new(
        "jag: rise\nfus1: advance 3; fire at mit\nfus1 if charged: halt",
        id("fus1"),
        &roster,
    );
    assert_eq!(
        draft.with("hold fire"),
        "jag: rise\nfus1: advance 3; hold fire\nfus1 if charged: halt\n"
    );
    assert!(
        draft
            .with("form line")
            .contains("fus1: form line; advance 3; fire at mit")
    );
    assert!(
        draft
            .with("lie down")
            .contains("fus1: advance 3; fire at mit; lie down")
    );
    assert_eq!(
        draft.without("advance 3"),
        "jag: rise\nfus1: fire at mit\nfus1 if charged: halt\n"
    );
    assert_eq!(draft.cleared(), "jag: rise\n");
}

#[test]
fn a_tap_changes_one_units_move_and_nothing_else() {
    for (game, seed) in GAMES
        .into_iter()
        .flat_map(|game| seeds(60).map(move |seed| (game, seed)))
    {
        let mut rng = rng(seed);
        let view = Table::new(&generate::scenario(&mut rng, game, 5, 9).text())
            .0
            .view(Some(id("north")));
        let roster = view.roster();
        let shared = [
            "all: advance 3",
            "blue0 and blue1: retire 2; face 90",
            "all infantry: hold fire",
            "blue2: hold",
            "Blue3:\nface 10",
            "everyone else: advance 2; face 45",
            "blue1: hold",
        ];
        let mut parts: Vec<String> = shared
            .sample(&mut rng, 3)
            .map(|line| format!("{line}\n"))
            .collect();
        parts.push(generate::orders(&mut rng, &view, 60));
        let text = generate::accepted(&view, &parts.concat());
        let read = |text: &str| rules::read_orders(&view, &roster, numbered(text)).unwrap();
        let unit = view
            .pieces()
            .filter(|piece| view.allegiance_of(piece) == Allegiance::Mine)
            .choose(&mut rng)
            .unwrap()
            .id();
        let draft = Draft::new(&text, unit, &roster);
        let [mut before, mut after, cleared] =
            [text.clone(), draft.with("advance 1"), draft.cleared()].map(|text| read(&text));
        if !before.faults.is_empty() {
            continue;
        }
        let fired = read(&draft.with("hold fire"));
        if let Some(orders) = fired.orders.get(&unit).filter(|_| fired.faults.is_empty()) {
            let steps = before
                .orders
                .get(&unit)
                .map(|orders| orders.plain.steps.clone());
            assert_eq!(
                orders.plain.steps,
                steps.unwrap_or_default(),
                "{game}, seed {seed}, {unit}:\n{text}"
            );
        }
        let (old, new) = (
            before.orders.remove(&unit).unwrap_or_default(),
            after.orders.remove(&unit).unwrap(),
        );
        assert!(
            after == before && cleared == before,
            "{game}, seed {seed}, {unit}:\n{text}"
        );
        let is_move = |step: &&Step| matches!(step, Step::Go(_) | Step::Charge(_) | Step::Rally);
        assert!(
            new.plain
                .steps
                .iter()
                .filter(is_move)
                .eq(&read(&format!("{unit}: advance 1")).orders[&unit]
                    .plain
                    .steps)
        );
        assert_eq!(
            (new.counters, new.plain.fire),
            (old.counters, old.plain.fire),
            "{game}, seed {seed}"
        );
        let rest = |steps: &[Step]| {
            steps
                .iter()
                .filter(|step| !is_move(step))
                .cloned()
                .collect::<Vec<_>>()
        };
        assert_eq!(
            rest(&new.plain.steps),
            rest(&old.plain.steps),
            "{game}, seed {seed}, {unit}:\n{text}"
        );
    }
}

#[test]
fn a_tap_leaves_other_units_orders_alone_in_any_jumble_of_typed_lines() {
    let table = Table::new(BROOK);
    let roster = table.0.view(Some(id("prussia"))).roster();
    let typed = include_str!("../fixtures/typed.txt")
        .lines()
        .map(|line| line.split(" => ").next().unwrap());
    let typed: Vec<&str> = typed
        .chain(["Hussars:", "if enemy within 9:", "then halt", "", "é: ½ ,,"])
        .collect();
    for seed in seeds(1500) {
        let mut rng = rng(seed);
        let text = typed
            .sample(&mut rng, 4)
            .copied()
            .collect::<Vec<_>>()
            .join("\n");
        let unit = id(["hus", "fus1", "guns", "jag"].choose(&mut rng).unwrap());
        let tapped = Draft::new(&text, unit, &roster).with("advance 1");
        let [mut before, mut after] = [&text, &tapped].map(|text| table.read("prussia", text));
        if before.faults.is_empty() {
            before.orders.remove(&unit);
            after.orders.remove(&unit);
            assert!(before == after, "seed {seed}, {unit}:\n{text}\n\n{tapped}");
        }
    }
}
