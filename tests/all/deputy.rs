//! The computer deputy: the orders that it gives, how well it plays, and when it takes a seat.
//! Simulation, in which it plays both sides, is tested here too.

use galloper::dice::Digest;
use galloper::game::{draft, load_scenario, numbered, opening, scenario_source};
use galloper::geometry::{INCH, Point};
use galloper::model::{Aspect, Event, Piece};
use galloper::orders::Step;
use galloper::rules::{self, built_in_scenarios};
use galloper::scenario::Formation;
use galloper::simulation::{fight, interval, simulate};
use galloper::view::View;
use serde_json::json;

use crate::battles::seeds;
use crate::club::{ANN, BOB, Club};
use crate::commands::Desk;
use crate::generate::{self, GAMES, rng};
use crate::host::FOG;
use crate::language::BROOK;
use crate::replays::whole_text;
use crate::rivals::deputy_wins;
use crate::table::{Table, id};

#[test]
fn all_that_it_writes_is_read_in_every_rule_set() {
    let mut scenarios: Vec<String> = built_in_scenarios()
        .into_iter()
        .map(|built_in| built_in.text.to_owned())
        .collect();
    for game in GAMES {
        for seed in seeds(4) {
            let fog = if seed % 2 == 0 { FOG } else { "" };
            let text = generate::scenario(&mut rng(seed), game, 8, 12).text();
            scenarios.push(format!("{fog}{text}"));
        }
    }
    for (number, text) in scenarios.into_iter().enumerate() {
        let checked = |view: &View| {
            let orders = draft(view)?;
            let sheet = rules::read_orders(view, &view.roster(), numbered(&orders))?;
            assert_eq!(sheet.faults, [], "battle {number}");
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

/// One turn of the deputy's unit `ours`, against the unit `theirs`, which stands and holds its
/// fire. The deputy comes from the north, and there is one objective, at 30,50.
struct Encounter {
    objective: Point,
    /// Our unit before the turn.
    before: Piece,
    /// Our unit after the turn.
    after: Piece,
    /// Their unit before the turn.
    enemy: Piece,
    /// What the deputy ordered.
    steps: Vec<Step>,
    events: Vec<Event>,
}

impl Encounter {
    /// `ours` and `theirs` are each unit's keys in the scenario.
    fn play(terrain: &str, ours: &str, theirs: &str) -> Self {
        let mut table = Table::new(&format!(
            "title = 't'\nturns = 12\ntable = {{ width = 60, depth = 90 }}\n\
             side = [{{ id = 'blue', edge = 'north' }}, {{ id = 'red', edge = 'south' }}]\n\
             terrain = [{terrain}]\n\
             objective = [{{ name = 'Mill', at = [30, 50], points = 3 }}]\n\
             unit = [{{ id = 'ours', side = 'blue', {ours} }}, \
             {{ id = 'theirs', side = 'red', {theirs} }}]"
        ));
        let before = table.unit("ours").piece.clone();
        let enemy = table.unit("theirs").piece.clone();
        let orders = draft(&table.0.view(Some(id("blue")))).unwrap();
        // In case the test fails.
        println!("{orders}");
        let sheet = table.order("blue", &orders);
        assert_eq!(sheet.faults, []);
        table.order("red", "all infantry: hold fire");
        let events = table.play(&mut Digest::default());
        Self {
            objective: table.0.battle().field.objectives[0].at,
            before,
            after: table.unit("ours").piece.clone(),
            enemy,
            steps: sheet.orders[&id("ours")].plain.steps.clone(),
            events,
        }
    }

    /// The side of the enemy that our unit charged, if it charged home.
    fn aspect_charged(&self) -> Option<Aspect> {
        self.events.iter().find_map(|event| match event {
            Event::Contact(contact)
                if contact.is_charge && contact.attacker == self.before.id() =>
            {
                Some(contact.aspect)
            }
            _ => None,
        })
    }
}

#[test]
fn it_marches_deploys_takes_cover_faces_its_flank_and_charges_only_at_good_odds() {
    assert_marches_in_column_while_out_of_range();
    assert_deploys_before_it_is_shot();
    assert_takes_the_best_cover_at_hand();
    assert_faces_cavalry_on_its_flank();
    assert_charges_a_rear_but_not_a_steady_line();
}

const COLUMN: &str = "kind = 'infantry', formation = 'column', at = [30, 15]";

fn assert_marches_in_column_while_out_of_range() {
    let turn = Encounter::play("", COLUMN, "kind = 'infantry', at = [30, 89]");
    assert_eq!(turn.after.formation, Formation::Column);
    let distance_left = |piece: &Piece| piece.pose.at.distance(turn.objective);
    let gained = distance_left(&turn.before) - distance_left(&turn.after);
    let quick_march = 4 * INCH;
    assert!(
        gained > quick_march,
        "it nears the objective faster than a line could"
    );
}

fn assert_deploys_before_it_is_shot() {
    let turn = Encounter::play("", COLUMN, "kind = 'infantry', at = [30, 48]");
    assert_ne!(turn.after.formation, Formation::Column);
}

fn assert_takes_the_best_cover_at_hand() {
    let ours = "kind = 'infantry', at = [30, 49]";
    let theirs = "kind = 'infantry', at = [30, 72]";
    assert!(
        Encounter::play("", ours, theirs).after.prone,
        "in the open, it lies down"
    );

    let wall = "{ kind = 'wall', path = [[20, 52], [40, 52]] }";
    let front = Encounter::play(wall, ours, theirs).after.pose.at;
    // R18: a wall shelters a unit within 1" of it, from fire that crosses it.
    assert!(
        (51 * INCH..52 * INCH).contains(&front.y),
        "{front} is not just behind the wall"
    );
    assert!(
        (20 * INCH..40 * INCH).contains(&front.x),
        "{front} is past the end of the wall"
    );
}

fn assert_faces_cavalry_on_its_flank() {
    let turn = Encounter::play(
        "",
        "kind = 'infantry', at = [30, 50]",
        "kind = 'cavalry', facing = 270, at = [52, 50]",
    );
    let degrees_off_enemy = |piece: &Piece| {
        let east = (turn.enemy.pose.at.x - piece.pose.at.x) as f64;
        let north = (piece.pose.at.y - turn.enemy.pose.at.y) as f64;
        let bearing = east.atan2(north).to_degrees().round() as i64;
        piece.pose.facing.angle_to(bearing.into())
    };
    assert!(
        degrees_off_enemy(&turn.before) > 45,
        "the enemy starts on its flank"
    );
    assert!(degrees_off_enemy(&turn.after) <= 10, "it faces the enemy");
}

fn assert_charges_a_rear_but_not_a_steady_line() {
    let ours = "kind = 'cavalry', at = [30, 36]";
    let from_behind = Encounter::play("", ours, "kind = 'infantry', facing = 180, at = [30, 50]");
    assert!(matches!(from_behind.steps[..], [Step::Charge(_), ..]));
    assert_eq!(from_behind.aspect_charged(), Some(Aspect::Rear));

    let head_on = Encounter::play("", ours, "kind = 'infantry', facing = 0, at = [30, 50]");
    assert!(
        !head_on
            .steps
            .iter()
            .any(|step| matches!(step, Step::Charge(_)))
    );
    assert_eq!(head_on.aspect_charged(), None);
}

#[test]
fn it_beats_random_orders_and_a_plain_advance_in_each_rule_set() {
    for name in ["ford", "wissembourg", "edgehill"] {
        let scenario = load_scenario(name).unwrap();
        for is_random in [true, false] {
            let wins = deputy_wins(&|_| scenario.clone(), is_random, 20);
            assert!(wins >= 14, "{name}: {wins} of 20");
        }
    }
}

#[test]
fn either_side_can_win_each_built_in_scenario() {
    for built_in in built_in_scenarios() {
        let scenario = load_scenario(built_in.name).unwrap();
        let tally = simulate(scenario, 40, Digest::of("balance"), || {}).unwrap();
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
    assert_eq!(rounded(interval(81, 263)), [2553, 3662]);
    assert_eq!(rounded(interval(0, 20)), [0, 1611]);

    let desk = Desk::with(BROOK);
    desk.ok("scenario new mine");
    desk.refuses("scenario new mine.toml", "exists already");
    let facts = desk.json("simulate mine.toml --games 12 --seed a --map m.svg");
    assert_eq!(facts, desk.json("simulate mine.toml --games 12 --seed a"));
    let results = [&facts["sides"][0], &facts["sides"][1], &facts["draws"]];
    let games: u64 = results
        .iter()
        .map(|result| result["wins"].as_u64().unwrap())
        .sum();
    assert_eq!(games, 12);
    assert!(facts["losses_by_square"].as_object().unwrap().len() > 2);
    assert!(desk.read("m.svg").contains("#c03000"));
    assert!(desk.ok("demo mine.toml --out played").contains("the end"));
    assert!(whole_text(&desk.read("played/replay.html")).contains("The mill"));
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
        assert_eq!(deputised(&club), is_taken_over);
        assert_eq!(
            club.last_to(ANN).says("French missed two deadlines"),
            is_taken_over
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
    assert!(!deputised(&club));
    assert_eq!(club.state().battle().track.turn, 3);
    deadline_passes(&club);
    assert!(!deputised(&club), "the count starts again");
}

#[test]
fn a_player_asks_for_a_draft_or_hands_over_while_away() {
    let club = Club::new();
    assert!(club.write(ANN, "suggest").says("fus1: "));
    assert!(!club.is_in("prussia"));
    assert!(
        club.write(ANN, "thanks").says("No orders were found"),
        "the draft in the quotation is not read"
    );
    assert!(
        club.write(ANN, "deputy")
            .says("The deputy will give your orders")
    );
    club.write(BOB, "ready");
    assert_eq!(club.state().battle().track.turn, 1);
    assert!(
        club.last_to(BOB)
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
    let club = Club::unopened(&scenario_source("spicheren").unwrap());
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
            .has_moved_at_all
    );
    assert!(club.state().round.is_some());
    club.write(ANN, "Good luck to you all.");
    assert!(club.state().player(id("francois")).has_resigned);
    assert!(club.write(ANN, "fusiliers: halt").says("You are in"));
    assert!(club.state().deputised().is_empty());
}
