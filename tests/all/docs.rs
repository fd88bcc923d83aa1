//! Checks that the examples in the docs and the help work, and that the notices are complete.

use crate::commands::Desk;
use crate::table::Table;

/// The code blocks in that language on a page of the docs.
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
    for page in [
        "README.md",
        "docs/player.md",
        "docs/orders.md",
        "docs/command.md",
    ] {
        for block in blocks(page, "orders") {
            for line in block.lines() {
                assert_eq!(table.read("prussia", line).faults, [], "{line}");
            }
        }
    }
}

struct CommandHelp {
    /// Such as `umpire move`.
    name: String,
    help: String,
}

/// The names that a command's help lists under it.
fn subcommands(help: &str) -> Vec<&str> {
    let Some((_, rest)) = help.split_once("Commands:\n") else {
        return Vec::new();
    };
    let list = rest.split("\n\n").next().unwrap();
    list.lines()
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect()
}

/// Every command from `parent` down that has none under it.
fn commands(desk: &Desk, parent: &str) -> Vec<CommandHelp> {
    let help = desk.ok(&format!("{parent} --help"));
    let names = subcommands(&help);
    if names.is_empty() {
        let name = parent.trim().to_owned();
        return vec![CommandHelp { name, help }];
    }
    names
        .iter()
        .flat_map(|name| commands(desk, &format!("{parent} {name}")))
        .collect()
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let desk = Desk(tempfile::TempDir::new().unwrap());
    let all = commands(&desk, "");
    let script = desk.ok("completions bash");
    let lacking: Vec<_> = all
        .iter()
        .filter(|command| {
            !command
                .help
                .contains(&format!("  galloper {}", command.name))
        })
        .map(|command| &command.name)
        .collect();
    assert!(all.len() > 40 && lacking.is_empty(), "{lacking:?}");
    for command in &all {
        let last_word = command.name.rsplit(' ').next().unwrap();
        assert!(script.contains(last_word), "{}", command.name);
    }
}

#[test]
fn the_readme_plays_a_game_from_files() {
    let desk = Desk(tempfile::TempDir::new().unwrap());
    desk.file("prussia.orders", &blocks("README.md", "orders")[0]);
    for line in blocks("README.md", "sh")[1].lines() {
        let (input, command) = line.split_once("galloper ").unwrap();
        // What the README echoes into a command is given to it as a file.
        desk.file("piped", input.split('"').nth(1).unwrap_or_default());
        match command.strip_suffix(" -") {
            Some(command) => desk.ok(&format!("{command} piped")),
            None => desk.ok(command),
        };
    }
    assert!(desk.read("report.html").contains("Turn 1 of 18"));
}

#[test]
fn the_notices_name_every_crate() {
    let notices = Desk(tempfile::TempDir::new().unwrap()).ok("notices");
    let names: Vec<&str> = notices.split([' ', ',', '\n']).collect();
    let locked: Vec<&str> = include_str!("../../Cargo.lock")
        .lines()
        .filter_map(|line| line.strip_prefix("name = \"")?.strip_suffix('"'))
        .collect();
    assert!(locked.contains(&"galloper"));
    let lacking: Vec<&str> = locked
        .into_iter()
        .filter(|name| *name != "galloper" && !names.contains(name))
        .collect();
    assert!(
        lacking.is_empty() && notices.contains("Bitstream"),
        "add these to docs/notices.md: {lacking:?}"
    );
}

#[test]
fn the_example_campaign_is_good() {
    let source = galloper::game::GameSource::pasted(&blocks("docs/campaigns.md", "toml")[0]);
    assert_eq!(
        source.map(|source| source.outline()),
        Ok("The road to Metz (2 battles, 1 named unit)".to_owned())
    );
}

#[test]
fn the_example_scenarios_can_be_played() {
    let mut scenarios = blocks("docs/scenarios.md", "toml");
    scenarios.retain(|block| block.starts_with("title"));
    assert!(!scenarios.is_empty());
    for block in &scenarios {
        let mut table = Table::new(block);
        table.play(&mut galloper::dice::Digest::default());
        assert_eq!(table.0.battle().track.turn, 1);
    }
}

fn read_file(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// What a page of the docs has between backticks.
fn quoted_in(page: &str) -> Vec<String> {
    read_file(page)
        .split('`')
        .skip(1)
        .step_by(2)
        .map(str::to_owned)
        .collect()
}

#[test]
fn the_files_that_the_architecture_names_exist() {
    let quoted = [
        quoted_in("docs/architecture.md"),
        quoted_in("docs/rule-sets.md"),
    ]
    .concat();
    let paths: Vec<&String> = quoted
        .iter()
        .filter(|text| text.starts_with("src/") || text.starts_with("tests/"))
        .collect();
    assert!(paths.len() > 20, "{paths:?}");
    for path in paths {
        assert!(
            std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
                .join(path)
                .exists(),
            "{path}"
        );
    }
}

#[test]
fn the_page_on_rule_sets_has_the_whole_contract() {
    let documented = quoted_in("docs/rule-sets.md");
    for (file, name) in [
        ("src/engine/contract.rs", "Rules"),
        ("src/engine/movement/rules.rs", "MovementRules"),
        ("src/view/estimates.rs", "CombatEstimates"),
        ("src/view/wording.rs", "Wording"),
    ] {
        let source = read_file(file);
        let (_, rest) = source.split_once(&format!("pub trait {name}")).unwrap();
        let (body, _) = rest.split_once("\n}").unwrap();
        let methods: Vec<&str> = body
            .split("    fn ")
            .skip(1)
            .filter_map(|rest| rest.split(['(', '<']).next())
            .collect();
        assert!(methods.len() > 2, "{name}");
        for method in methods {
            assert!(
                documented.iter().any(|text| text == method),
                "{name}::{method}"
            );
        }
    }
}
