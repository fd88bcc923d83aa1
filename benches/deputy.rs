//! The deputy's strength against two simple rivals, and the balance of the built-in scenarios.
//! `docs/deputy.md` has the results.

#[expect(dead_code, reason = "it needs only some of what the tests do")]
#[path = "../tests/all/generate.rs"]
mod generate;
#[path = "../tests/all/rivals.rs"]
mod rivals;

use std::time::Instant;

use galloper::dice::Digest;
use galloper::game::load_scenario;
use galloper::rules::{built_in_scenarios, read_scenario};
use galloper::scenario::Scenario;
use galloper::simulation::simulate;

const DEFAULT_GAMES: u64 = 400;

/// Two cells of the table: how often the deputy beats random orders, and a plain advance.
fn duels(scenario: &(dyn Fn(u64) -> Scenario + Sync), games: u64) -> String {
    let percent_won = |is_random| 100 * rivals::deputy_wins(scenario, is_random, games) / games;
    let (random, advance) = rayon::join(|| percent_won(true), || percent_won(false));
    format!("{random}% | {advance}%")
}

fn print_built_in(name: &str, games: u64) {
    let scenario = load_scenario(name).unwrap();
    let start = Instant::now();
    let tally = simulate(scenario.clone(), games as u32, Digest::of("bench"), || {}).unwrap();
    let speed = games as f64 / start.elapsed().as_secs_f64();
    let [first, second] = tally.wins.map(|wins| 100 * u64::from(wins) / games);
    let duels = duels(&|_| scenario.clone(), games);
    let rules = &scenario.settings.rules;
    println!("| `{name}` ({rules}) | {duels} | {first}% | {second}% | {speed:.0} |");
}

fn print_generated(rules: &str, games: u64) {
    let scenario = |seed| {
        let draft = generate::scenario(&mut generate::rng(seed), rules, 8, 14);
        read_scenario(&draft.text(), Some("generated")).unwrap()
    };
    println!("| Generated, {rules} | {} | | | |", duels(&scenario, games));
}

fn main() {
    let games = std::env::args()
        .find_map(|argument| argument.parse().ok())
        .unwrap_or(DEFAULT_GAMES);
    println!(
        "| Battle | Beats random | Beats advance | First side wins | Second side wins \
         | Battles a second |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for built_in in built_in_scenarios() {
        print_built_in(built_in.name, games);
    }
    for rules in generate::GAMES {
        print_generated(rules, games);
    }
}
