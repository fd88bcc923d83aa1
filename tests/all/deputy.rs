//! The computer deputy, and simulation.

use galloper::dice::Digest;
use galloper::game::{draft, load_scenario, numbered, opening};
use galloper::rules;
use galloper::rules::built_in_scenarios;
use galloper::simulation::{fight, interval, simulate};
use galloper::view::View;
use serde_json::json;

use crate::battles::seeds;
use crate::club::{ANN, BOB, Club};
use crate::commands::Desk;
use crate::generate::{self, GAMES, rng};
use crate::host::FOG;
use crate::language::BROOK;
use crate::rivals::deputy_wins;
use crate::table::{Table, id};

#[test]
fn all_that_it_writes_is_read_in_every_rule_set() {
    let built_in = built_in_scenarios()
        .into_iter()
        .map(|built_in| built_in.text.to_owned());
    let generated = GAMES.into_iter().flat_map(|game| {
        seeds(4).map(move |seed| {
            format!(
                "{}{}",
                if seed % 2 == 0 { FOG } else { "" },
                generate::scenario(&mut rng(seed), game, 8, 12).text()
            )
        })
    });
    for (number, text) in built_in.chain(generated).enumerate() {
        let checked = |view: &View| {
            let orders = draft(view)?;
            assert_eq!(
                rules::read_orders(view, &view.roster(), numbered(&orders))?.faults,
                [],
                "battle {number}"
            );
            Ok(orders)
        };
        let start = opening("g", rules::read_scenario(&text, Some("test")).unwrap())
            .unwrap()
            .table;
        let end = fight(
            start,
            [&mut { checked }, &mut { checked }],
            Digest::of(&text),
            |_, _| {},
        )
        .unwrap();
        assert!(
            end.battle().units.iter().any(|unit| unit.piece.lost > 0),
            "battle {number} was never fought"
        );
    }
}

/// What it tells blue's first unit, on a table with an objective in the south.
fn advice(terrain: &str, units: &str) -> String {
    let text = format!(
        "title = \"t\"\nturns = 12\ntable = {{ width = 60, depth = 90 }}\nside = [{{ id = \"blue\", edge = \"north\" }}, {{ id = \"red\", edge = \"south\" }}]\n\
         terrain = [{terrain}]\nobjective = [{{ name = \"Mill\", at = [30, 50], points = 3 }}]\nunit = [{}]",
        units
            .replace("B(", "{ id = \"ours\", side = \"blue\", ")
            .replace("R(", "{ id = \"theirs\", side = \"red\", ")
            .replace(')', " }")
    );
    draft(&Table::new(&text).0.view(Some(id("blue")))).unwrap()
}

#[test]
fn it_marches_deploys_takes_cover_faces_its_flank_and_charges_only_at_good_odds() {
    let column = |y: u32| {
        format!(
            "B(kind = \"infantry\", formation = \"column\", at = [30, 15]), R(kind = \"infantry\", at = [30, {y}])"
        )
    };
    assert!(
        advice("", &column(89)).starts_with("ours: column march to 30,19.8"),
        "out of range, it keeps the faster formation"
    );
    assert!(
        advice("", &column(48)).starts_with("ours: form "),
        "it deploys before it is shot"
    );
    let holding = "B(kind = \"infantry\", at = [30, 49]), R(kind = \"infantry\", at = [30, 72])";
    assert!(advice("", holding).contains("lie down"));
    assert!(
        advice("{ kind = \"wall\", path = [[20, 52], [40, 52]] }", holding).contains("to 30,51.8")
    );
    assert!(
        advice("", "B(kind = \"infantry\", at = [30, 50]), R(kind = \"cavalry\", facing = 270, at = [52, 50])")
            .contains("face theirs")
    );
    let horse = |facing: u32| {
        advice(
            "",
            &format!(
                "B(kind = \"cavalry\", at = [30, 36]), R(kind = \"infantry\", facing = {facing}, at = [30, 50])"
            ),
        )
    };
    assert!(horse(180).starts_with("ours: charge theirs"), "from behind");
    assert!(
        !horse(0).contains("charge"),
        "not into the fire of a steady line"
    );
}

#[test]
fn it_beats_random_orders_and_a_plain_advance_in_each_rule_set() {
    for (name, is_random) in ["ford", "wissembourg", "edgehill"]
        .into_iter()
        .flat_map(|name| [(name, true), (name, false)])
    {
        let scenario = load_scenario(name).unwrap();
        let wins = deputy_wins(&|_| scenario.clone(), is_random, 20);
        assert!(wins >= 14, "{name}: {wins} of 20");
    }
}

#[test]
fn either_side_can_win_each_built_in_scenario() {
    for built_in in built_in_scenarios() {
        let tally = simulate(
            load_scenario(built_in.name).unwrap(),
            40,
            Digest::of("balance"),
            || {},
        )
        .unwrap();
        assert!(
            tally.wins.iter().all(|&wins| wins >= 8),
            "{}: {:?}",
            built_in.name,
            tally.wins
        );
    }
}

#[test]
fn simulation_gives_rates_with_wilson_intervals_and_repeats_with_a_seed() {
    // Newcombe (1998), table II: 81 of 263, and 0 of 20.
    let rounded = |ends: [f64; 2]| ends.map(|end| (end * 1e4).round() as u32);
    assert_eq!(
        [rounded(interval(81, 263)), rounded(interval(0, 20))],
        [[2553, 3662], [0, 1611]]
    );
    let desk = Desk::with(BROOK);
    desk.ok("scenario new mine");
    desk.refuses("scenario new mine.toml", "exists already");
    let facts = desk.json("simulate mine.toml --games 12 --seed a --map m.svg");
    assert_eq!(facts, desk.json("simulate mine.toml --games 12 --seed a"));
    let wins = [
        &facts["sides"][0]["wins"],
        &facts["sides"][1]["wins"],
        &facts["draws"]["wins"],
    ]
    .map(|wins| wins.as_u64().unwrap());
    assert_eq!(wins.iter().sum::<u64>(), 12);
    assert!(
        facts["losses_by_square"].as_object().unwrap().len() > 2
            && desk.read("m.svg").contains("#c03000")
    );
    assert!(
        desk.ok("demo mine.toml --out played").contains("the end")
            && crate::replays::whole_text(&desk.read("played/replay.html")).contains("The mill")
    );
}

#[test]
fn a_newcomer_plays_the_computer_from_its_own_suggestions() {
    let desk = Desk(tempfile::TempDir::new().unwrap());
    desk.ok("new g --scenario skirmish --player france=computer --seed solo");
    desk.refuses("resolve g", "waiting for prussia\n");
    while desk.json("show g")["over"] == json!(false) {
        assert_eq!(
            desk.submit("prussia", &desk.ok("suggest g --as prussia")).0,
            0
        );
        desk.ok("resolve g");
    }
    assert_ne!(desk.unit("show g", "chasseurs")["at"], json!([24, 31]));
    assert_eq!(desk.json("audit g")["interventions"], json!([]));
}

fn deadline_passes(club: &Club) {
    club.wait(4 * 24 * 60);
    club.tick();
}

#[test]
fn it_takes_over_at_the_second_missed_deadline_until_the_player_writes() {
    let club = Club::new();
    let stale = club.reply(BOB, "gmail", "Sorry, I was in hospital.");
    let deputised = |club: &Club| club.state().deputised().contains(&id("france"));
    for is_taken_over in [false, true] {
        club.write(ANN, "ready");
        deadline_passes(&club);
        assert_eq!(
            (
                deputised(&club),
                club.last_to(ANN).says("French missed two deadlines")
            ),
            (is_taken_over, is_taken_over)
        );
    }
    club.write(ANN, "ready");
    assert_eq!(
        club.state().battle().track.turn,
        3,
        "nobody waits for the deputy"
    );
    assert!(
        club.last_to(BOB)
            .says("The computer deputy gives the orders of French")
    );
    assert!(club.exchange(BOB, stale).says("You have your command back"));
    club.write(ANN, "ready");
    assert_eq!(
        (deputised(&club), club.state().battle().track.turn),
        (false, 3)
    );
    deadline_passes(&club);
    assert!(!deputised(&club), "the count starts again");
}

#[test]
fn a_player_asks_for_a_draft_or_hands_over_while_away() {
    let club = Club::new();
    assert!(club.write(ANN, "suggest").says("fus1: ") && !club.is_in("prussia"));
    assert!(
        club.write(ANN, "thanks").says("No orders were found"),
        "the draft in the quotation is not read"
    );
    assert!(
        club.write(ANN, "deputy")
            .says("The deputy will give your orders")
    );
    club.write(BOB, "ready");
    assert!(
        club.state().battle().track.turn == 1
            && club
                .last_to(BOB)
                .says("Prussians is away, so the computer deputy takes over")
    );
    club.write(BOB, "deputy");
    club.wait(120);
    club.tick();
    assert_eq!(
        club.state().battle().track.turn,
        1,
        "with both away, the game keeps its usual pace"
    );
    deadline_passes(&club);
    assert_eq!(club.state().battle().track.turn, 2);
}

#[test]
fn it_plays_on_for_one_of_several_commanders_who_resigns() {
    let club = Club::unopened(
        galloper::game::scenario_source("spicheren")
            .unwrap()
            .as_str(),
    );
    club.tick();
    club.write(ANN, "resign");
    club.write(ANN, "confirm");
    club.game().resolve(None, true, club.now.get()).unwrap();
    club.tick();
    assert!(
        club.state()
            .battle()
            .unit(id("fusiliers"))
            .unwrap()
            .now
            .stirred
            && club.state().round.is_some()
    );
    club.write(ANN, "Good luck to you all.");
    assert!(club.state().player(id("francois")).has_resigned);
    assert!(
        club.write(ANN, "fusiliers: halt").says("You are in")
            && club.state().deputised().is_empty()
    );
}
