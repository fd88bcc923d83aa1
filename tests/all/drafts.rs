//! What a tap does to the text in the order box.

use galloper::game::numbered;
use galloper::id::UnitId;
use galloper::orders::{Allegiance, Draft, Step};
use galloper::rules;
use galloper::view::View;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, IteratorRandom};

use crate::battles::{games_and_seeds, seeds};
use crate::generate::{self, rng};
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
        ("hus: blunder 2", "hus: blunder 2\nhus: trot to K4"),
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

/// Good orders, in which some lines speak to several units or go on to the next line.
fn mixed_orders(rng: &mut StdRng, view: &View) -> String {
    let awkward = [
        "all: advance 3",
        "blue0 and blue1: retire 2; face 90",
        "all infantry: hold fire",
        "blue2: hold",
        "Blue3:\nface 10",
        "everyone else: advance 2; face 45",
        "blue1: hold",
    ];
    let mut text = String::new();
    for line in awkward.sample(rng, 3) {
        text += &format!("{line}\n");
    }
    text += &generate::orders(rng, view, 60);
    generate::accepted(view, &text)
}

fn any_own_unit(rng: &mut StdRng, view: &View) -> UnitId {
    let mine = view
        .pieces()
        .filter(|piece| view.allegiance_of(piece) == Allegiance::Mine);
    mine.choose(rng).unwrap().id()
}

/// The steps that are moves, and then the rest.
fn split_moves(steps: &[Step]) -> (Vec<Step>, Vec<Step>) {
    steps
        .iter()
        .cloned()
        .partition(|step| matches!(step, Step::Go(_) | Step::Charge(_) | Step::Rally))
}

#[test]
fn a_tap_changes_one_units_move_and_nothing_else() {
    let mut checked = 0;
    for (game, seed) in games_and_seeds(60) {
        let mut rng = rng(seed);
        let table = Table::new(&generate::scenario(&mut rng, game, 5, 9).text());
        let view = table.0.view(Some(id("north")));
        let roster = view.roster();
        let read = |text: &str| rules::read_orders(&view, &roster, numbered(text)).unwrap();
        let text = mixed_orders(&mut rng, &view);
        let unit = any_own_unit(&mut rng, &view);
        let context = format!("{game}, seed {seed}, {unit}:\n{text}");

        let draft = Draft::new(&text, unit, &roster);
        let mut before = read(&text);
        let mut after = read(&draft.with("advance 1"));
        let cleared = read(&draft.cleared());
        if !before.faults.is_empty() {
            continue;
        }
        checked += 1;
        let old = before.orders.remove(&unit).unwrap_or_default();

        let holding_fire = read(&draft.with("hold fire"));
        if holding_fire.faults.is_empty()
            && let Some(orders) = holding_fire.orders.get(&unit)
        {
            assert_eq!(orders.plain.steps, old.plain.steps, "{context}");
        }

        let new = after.orders.remove(&unit).unwrap();
        assert!(after == before && cleared == before, "{context}");
        let (_, old_other_steps) = split_moves(&old.plain.steps);
        let (new_moves, new_other_steps) = split_moves(&new.plain.steps);
        let tap_alone = read(&format!("{unit}: advance 1"));
        assert_eq!(new_moves, tap_alone.orders[&unit].plain.steps, "{context}");
        assert_eq!(new.counters, old.counters, "{context}");
        assert_eq!(new.plain.fire, old.plain.fire, "{context}");
        assert_eq!(new_other_steps, old_other_steps, "{context}");
    }
    assert!(checked > 0, "every draft had a fault");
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
    let mut checked = 0;
    for seed in seeds(1500) {
        let mut rng = rng(seed);
        let text = typed
            .sample(&mut rng, 4)
            .copied()
            .collect::<Vec<_>>()
            .join("\n");
        let unit = id(["hus", "fus1", "guns", "jag"].choose(&mut rng).unwrap());
        let tapped = Draft::new(&text, unit, &roster).with("advance 1");
        let mut before = table.read("prussia", &text);
        let mut after = table.read("prussia", &tapped);
        if before.faults.is_empty() {
            before.orders.remove(&unit);
            after.orders.remove(&unit);
            // Tidy words have no notes.
            after.notes.clone_from(&before.notes);
            assert!(before == after, "seed {seed}, {unit}:\n{text}\n\n{tapped}");
            checked += 1;
        }
    }
    assert!(checked > 0, "every jumble had a fault");
}
