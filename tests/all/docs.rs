//! The examples in the docs are real.

use crate::commands::Desk;
use crate::table::Table;

fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(format!("{}/{page}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
        .replace("\r\n", "\n");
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
    for block in ["README.md", "docs/player.md", "docs/orders.md"]
        .into_iter()
        .flat_map(|page| blocks(page, "orders"))
    {
        block
            .lines()
            .for_each(|line| assert_eq!(table.read("prussia", line).faults, [], "{line}"));
    }
}

/// Every command, with those under it.
fn commands(desk: &Desk, parent: &str) -> Vec<(String, String)> {
    let help = desk.ok(&format!("{parent} --help"));
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap_or_default()
        .split("\n\n")
        .next()
        .unwrap();
    let names = listed
        .lines()
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name));
    let under: Vec<_> = names
        .flat_map(|name| commands(desk, &format!("{parent} {name}")))
        .collect();
    if under.is_empty() {
        vec![(parent.trim().to_owned(), help)]
    } else {
        under
    }
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let desk = Desk(tempfile::TempDir::new().unwrap());
    let (all, script) = (commands(&desk, ""), desk.ok("completions bash"));
    let lacking: Vec<_> = all
        .iter()
        .filter(|(name, help)| !help.contains(&format!("  galloper {name}")))
        .map(|(name, _)| name)
        .collect();
    assert!(all.len() > 40 && lacking.is_empty(), "{lacking:?}");
    assert!(
        all.iter()
            .all(|(name, _)| script.contains(name.rsplit(' ').next().unwrap()))
    );
}

#[test]
fn the_readme_plays_a_game_from_files() {
    let desk = Desk(tempfile::TempDir::new().unwrap());
    desk.file("prussia.orders", &blocks("README.md", "orders")[0]);
    for line in blocks("README.md", "sh")[1].lines() {
        let (input, command) = line.split_once("galloper ").unwrap();
        desk.file("piped", input.split('"').nth(1).unwrap_or_default());
        desk.ok(&command
            .strip_suffix(" -")
            .map_or(command.to_owned(), |command| format!("{command} piped")));
    }
    assert!(desk.read("report.html").contains("Turn 1 of 18"));
}

#[test]
fn the_notices_name_every_crate() {
    let notices = Desk(tempfile::TempDir::new().unwrap()).ok("notices");
    let names: Vec<&str> = notices.split([' ', ',', '\n']).collect();
    let locked = include_str!("../../Cargo.lock")
        .lines()
        .filter_map(|line| line.strip_prefix("name = \"")?.strip_suffix('"'));
    let lacking: Vec<&str> = locked
        .filter(|name| *name != "galloper" && !names.contains(name))
        .collect();
    assert!(
        lacking.is_empty() && notices.contains("Bitstream"),
        "add these to docs/notices.md: {lacking:?}"
    );
}

#[test]
fn the_example_campaign_is_good() {
    let plan = galloper::game::GameSource::pasted(&blocks("docs/campaigns.md", "toml")[0]);
    assert_eq!(
        plan.map(|plan| plan.outline()),
        Ok("The road to Metz (2 battles, 1 named unit)".to_owned())
    );
}

#[test]
fn the_example_scenarios_can_be_played() {
    for block in blocks("docs/scenarios.md", "toml")
        .iter()
        .filter(|block| block.starts_with("title"))
    {
        let mut table = Table::new(block);
        table.play(&mut galloper::dice::Digest::default());
        assert_eq!(table.0.battle().track.turn, 1);
    }
}
