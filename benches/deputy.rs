//! The deputy's strength against two simple rivals, and the balance of the built-in scenarios. `docs/deputy.md` has the results.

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

fn main() {
    let games: u64 = std::env::args()
        .find_map(|argument| argument.parse().ok())
        .unwrap_or(400);
    let duels = |scenario: &(dyn Fn(u64) -> Scenario + Sync)| {
        let rate = |is_random| 100 * rivals::deputy_wins(scenario, is_random, games) / games;
        let (random, advance) = rayon::join(|| rate(true), || rate(false));
        format!("{random}% | {advance}%")
    };
    println!(
        "| Battle | Beats random | Beats advance | First side wins | Second side wins | Battles a second |\n|---|--:|--:|--:|--:|--:|"
    );
    for built_in in built_in_scenarios() {
        let (scenario, start) = (load_scenario(built_in.name).unwrap(), Instant::now());
        let tally = simulate(scenario.clone(), games as u32, Digest::of("bench"), || {}).unwrap();
        let (speed, [first, second]) = (
            games as f64 / start.elapsed().as_secs_f64(),
            tally.wins.map(|wins| 100 * u64::from(wins) / games),
        );
        println!(
            "| `{}` ({}) | {} | {first}% | {second}% | {speed:.0} |",
            built_in.name,
            scenario.settings.rules,
            duels(&|_| scenario.clone())
        );
    }
    for game in generate::GAMES {
        let scenario = |seed| {
            read_scenario(
                &generate::scenario(&mut generate::rng(seed), game, 8, 14).text(),
                Some("generated"),
            )
            .unwrap()
        };
        println!("| Generated, {game} | {} | | | |", duels(&scenario));
    }
}
