//! The examples in the docs are real.

use crate::table::Table;

fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(format!("{}/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap().replace("\r\n", "\n");
    let found: Vec<String> = text
        .split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().to_owned())
        .collect();
    assert!(!found.is_empty(), "{page} has no {language}");
    found
}

#[test]
fn the_example_orders_are_read() {
    let table = Table::new(&galloper::game::scenario_source("ford").unwrap());
    for block in ["README.md", "docs/player.md", "docs/orders.md"].into_iter().flat_map(|page| blocks(page, "orders")) {
        block.lines().for_each(|line| assert_eq!(table.read("prussia", line).faults, [], "{line}"));
    }
}

#[test]
fn the_example_scenarios_can_be_played() {
    for block in blocks("docs/scenarios.md", "toml").iter().filter(|block| block.starts_with("title")) {
        let mut table = Table::new(block);
        table.play(&mut galloper::dice::Digest::default());
        assert_eq!(table.0.battle.turn, 1);
    }
}
