//! Fog of war: what is seen, and that nothing else gets out.

mod names;
mod scramble;
mod twin_games;

use std::collections::HashSet;
use std::mem::discriminant;

use galloper::game::{Format, Request, numbered, read_back, render};
use galloper::geometry::Point;
use galloper::history::{State, TimelineEntry};
use galloper::id::UnitId;
use galloper::model::Event;
use galloper::report::map::plan_svg;
use galloper::rules;
use galloper::store::Home;
use galloper::view::View;
use galloper::visibility::Viewer;
use serde_json::json;

use self::names::{strings_in, unit_with_id, units_named};
use self::scramble::{scrambled, unseen_all_turn};
use self::twin_games::{mail_to_north, play_twin_round};
pub use self::twin_games::{masked, twins};
use crate::battles::{games_and_seeds, seeds};
use crate::clients::Sent;
use crate::club::{ANN, BOB, Club};
use crate::commands::Desk;
use crate::generate::{GAMES, rng};
use crate::host::any_orders;
use crate::host::{FOG, Host};
use crate::table::id;

/// A hill lies across the middle of the west, and a wood in the south-east.
pub const MIST: &str = r#"title = "Mist"
turns = 12
fog = true
sight = 30
table = { width = 72, depth = 60 }
side = [{ id = "blue", edge = "north" }, { id = "red", edge = "south" }]
terrain = [
  { kind = "hill", outline = [[0, 20], [30, 20], [30, 24], [0, 24]] },
  { kind = "wood", name = "Black Wood", outline = [[48, 26], [72, 26], [72, 36], [48, 36]] },
]
objective = [{ name = "the mill", at = [10, 52], points = 3 }]
unit = [
  { id = "guard", side = "blue", kind = "infantry", marksmen = true, at = [58, 10] },
  { id = "scouts", side = "blue", kind = "cavalry", bases = 4, at = [10, 14] },
  { id = "lurkers", side = "red", kind = "infantry", name = "Francs-tireurs", at = [58, 26.5] },
  { id = "lancers", side = "red", kind = "cavalry", bases = 4, at = [10, 30] },
  { id = "rearguard", side = "red", kind = "infantry", at = [36, 56] },
  { id = "latecomers", side = "red", kind = "infantry", at = [60, 56], arrives = 9 },
]
"#;

fn units_shown(desk: &Desk, side: &str) -> Vec<String> {
    let table = desk.json(&format!("show g --as {side}"));
    table["units"]
        .as_array()
        .unwrap()
        .iter()
        .map(|unit| unit["id"].as_str().unwrap().to_owned())
        .collect()
}

/// The side's latest report, on one line.
fn report(desk: &Desk, side: &str) -> String {
    desk.ok(&format!("report g --as {side}"))
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn hills_cover_and_distance_hide_and_a_first_volley_comes_from_nowhere() {
    let desk = Desk::with(MIST);
    assert_eq!(units_shown(&desk, "blue"), ["guard", "scouts"]);
    assert_eq!(
        units_shown(&desk, "red"),
        ["guard", "lurkers", "lancers", "rearguard", "latecomers"]
    );
    desk.ok("resolve g --force");
    let blue = report(&desk, "blue");
    assert!(
        blue.contains("guard was fired on by an unseen enemy, somewhere to the south."),
        "{blue}"
    );
    assert!(
        blue.contains("lurkers came into view at J5 (in Black Wood)."),
        "{blue}"
    );
    for unseen in ["fired on guard", "fired on lurkers", "lancers"] {
        assert!(!blue.contains(unseen), "{blue}");
    }
    assert!(report(&desk, "red").contains("fired on guard"));
    desk.ok("resolve g --force");
    assert!(
        report(&desk, "blue").contains("fired on lurkers"),
        "it answers once it sees them"
    );
}

#[test]
fn an_enemy_lost_from_sight_is_marked_where_it_was_and_cannot_be_named() {
    let desk = Desk::with(&MIST.replace("at = [10, 30]", "at = [38, 30]"));
    let answer = |unit: &str| {
        let orders = format!("scouts: charge {unit}\n{unit}: halt\nguard if {unit} within 9: halt");
        desk.file("o.txt", orders);
        desk.run("check g --as blue o.txt").1.replace(unit, "X")
    };
    assert_ne!(answer("lancers"), answer("pandurs"));
    desk.submit("red", "lancers: retire 30\nlurkers: hold fire");
    for _ in 0..3 {
        desk.ok("resolve g --force");
    }
    assert_eq!(answer("lancers"), answer("pandurs"));
    assert_eq!(answer("lurkers"), answer("pandurs"));
    // It moves first, 4" a turn. From 38,34 its nearest corner is 25" from the guard's,
    // and from 38,38 it is 30.7".
    assert_eq!(
        desk.json("show g --as blue")["last_seen"],
        json!([{ "id": "lancers", "at": [38, 34], "turn": 1 }])
    );
    assert!(report(&desk, "blue").contains("Last seen on turn 1 at G6"));
    assert!(
        desk.ok("report g --as blue --format svg")
            .contains("lancers? turn 1")
    );
}

#[test]
fn unseen_enemies_are_not_reacted_to_and_what_they_take_is_not_known() {
    let desk = Desk::with(MIST);
    desk.submit("blue", "scouts if enemy within 20: retire 4");
    desk.submit("red", "lancers: retire 18\nlurkers: hold fire");
    for _ in 0..5 {
        desk.ok("resolve g --force");
    }
    assert_eq!(desk.unit("show g", "scouts")["at"], json!([10, 14]));
    let holder =
        |flag: &str| desk.json(&format!("show g {flag}"))["objectives"][0]["held_by"].clone();
    assert_eq!(holder(""), json!("red"));
    assert_eq!(holder("--as red"), json!("red"));
    assert_eq!(holder("--as blue"), json!(null));
    assert_eq!(
        desk.json("show g --as blue")["score"],
        json!({ "blue": 0, "red": 0 })
    );
}

#[test]
fn secrets_are_kept_until_the_end_and_then_the_fog_lifts() {
    let desk = Desk::with(
        &MIST
            .replace("turns = 12", "turns = 2")
            .replace(", arrives = 9", ""),
    );
    let home = Home::new(Some(desk.0.path().to_owned())).unwrap();
    let secrets = home.game("g").unwrap().secrets().unwrap();
    let [first, second] = ["1", "2"].map(|nonce| secrets.of_round(nonce).to_string());
    desk.ok("resolve g --force");
    assert!(!desk.read("games/g/log.jsonl").contains(&first));
    assert!(!report(&desk, "blue").contains(&first));
    desk.ok("resolve g --force");
    assert!(desk.read("games/g/log.jsonl").contains(&first));
    assert!(report(&desk, "blue").contains(&second));
    assert_eq!(units_shown(&desk, "blue").len(), 6);
    assert!(
        !desk.ok("report g --as blue --turn 1").contains("lancers"),
        "an old report stays as it was"
    );
}

#[test]
fn a_ruling_on_a_hidden_unit_is_told_to_its_own_side_alone() {
    let club = Club::unopened(MIST);
    club.tick();
    let told_of = |request: Request| {
        let mut game = club.game();
        let act = request.act(game.state()).unwrap();
        game.rule(act, "a lame horse", club.now.get()).unwrap();
        drop(game);
        club.tick()
            .into_iter()
            .map(|sent| sent.to)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        told_of(Request::Damage {
            unit: "lancers".to_owned(),
            losses: 1
        }),
        [BOB]
    );
    assert!(!club.write(ANN, "resend").says("lame"));
    assert!(!club.last_to(ANN).says("lame"));
    let to = Some("38,30".to_owned());
    assert_eq!(
        told_of(Request::Move {
            unit: "lancers".to_owned(),
            to,
            facing: None,
            formation: None
        }),
        [ANN, BOB]
    );
    assert!(
        club.last_to(ANN)
            .says("The umpire moved lancers. Reason: a lame horse")
    );
}

/// All that can be made from a view: each report, and the answer to these orders.
fn all_output(view: &View, orders: &str) -> String {
    let reports = [Format::Text, Format::Html]
        .map(|format| String::from_utf8(render(view, format).unwrap()).unwrap());
    let sheet = rules::read_orders(view, &view.roster(), numbered(orders)).unwrap();
    let reading = read_back(view, &sheet).unwrap();
    let plan = plan_svg(view, &reading.forecasts).unwrap();
    reports.concat() + &reading.text().unwrap() + &plan
}

/// All that can be made from the view that both sides share.
fn shared_screen(state: &State) -> Vec<u8> {
    render(&state.view_as(Viewer::Room), Format::Html).unwrap()
}

/// Eight units a side for eight turns, under fog.
fn foggy_battle(game: &str, seed: u64) -> Host {
    Host::generated(game, 8, 8, true, seed)
}

/// Orders that name each enemy, whether or not it is in sight.
fn probes(enemy_prefix: &str) -> String {
    let probe =
        |number| format!("all: face {enemy_prefix}{number}\n{enemy_prefix}{number}: halt\n");
    (0..8).map(probe).collect()
}

#[test]
fn what_a_side_is_shown_does_not_depend_on_what_it_cannot_see() {
    let is_sighting =
        |event: &&Event| matches!(event, Event::Sighted { .. } | Event::Vanished { .. });
    for game in GAMES {
        let mut unseen = 0;
        let mut sightings = 0;
        for seed in seeds(4) {
            let host = foggy_battle(game, seed);
            while host.round(seed) {
                let state = host.record().state;
                for (side, enemy_prefix) in [("north", "red"), ("south", "blue")] {
                    let view = state.view(Some(id(side)));
                    let orders = any_orders(&mut rng(seed), &view, 100) + &probes(enemy_prefix);
                    let other = scrambled(&state, id(side), seed);
                    let other_view = other.view(Some(id(side)));
                    assert!(
                        all_output(&view, &orders) == all_output(&other_view, &orders),
                        "{game}, seed {seed}, {side}"
                    );
                    assert!(
                        shared_screen(&state) == shared_screen(&other),
                        "{game}, seed {seed}, {side}"
                    );
                    unseen += unseen_all_turn(&state, id(side)).len();
                    sightings += view.events.iter().filter(is_sighting).count();
                }
            }
        }
        assert!(
            unseen > 30 && sightings > 10,
            "{game} was too clear to test anything: {unseen}, {sightings}"
        );
    }
}

fn events_of_game(state: &State) -> Vec<&Event> {
    let mut events = Vec::new();
    for entry in &state.timeline {
        if let TimelineEntry::Played(played) = entry {
            events.extend(&played.resolution.events);
        }
    }
    events
}

/// The fog decides who is told of an event from its parties, so a unit left out of them could leak.
#[test]
fn every_unit_that_an_event_names_is_among_its_parties() {
    let mut kinds = HashSet::new();
    let mut names_checked = 0;
    for (game, seed) in games_and_seeds(4) {
        let state = foggy_battle(game, seed).finished(seed).record().state;
        for event in events_of_game(&state) {
            // These go only to the unit's commander.
            if matches!(
                event,
                Event::Countered { .. }
                    | Event::Hindered { .. }
                    | Event::Decided { .. }
                    | Event::Staged { .. }
            ) {
                continue;
            }
            kinds.insert(discriminant(event));
            let parties = event.parties();
            let json = json!(event);
            for text in strings_in(&json) {
                let Some(unit) = unit_with_id(state.battle(), text) else {
                    continue;
                };
                assert!(
                    parties.unit == Some(unit)
                        || parties.others.contains(&unit)
                        || parties.mentioned.contains(&unit),
                    "{game}, seed {seed}: {unit} is not among {parties:?} of {json}"
                );
                names_checked += 1;
            }
        }
    }
    assert!(
        kinds.len() >= 20,
        "only {} kinds of event were seen",
        kinds.len()
    );
    assert!(names_checked > 500, "only {names_checked} names were found");
}

#[test]
fn no_event_in_a_view_names_an_enemy_that_was_out_of_sight_all_turn() {
    for game in GAMES {
        let mut unseen_enemies = 0;
        let mut enemies_named = 0;
        for seed in seeds(4) {
            let host = foggy_battle(game, seed);
            // The last round is left out, since the fog lifts when the battle ends.
            while host.round(seed) {
                let state = host.record().state;
                let battle = state.battle();
                for commander in &state.scenario().commanders {
                    let unseen = unseen_all_turn(&state, commander.side);
                    unseen_enemies += unseen.len();
                    for event in &state.view(Some(commander.id)).events {
                        // These quote the commander's own order.
                        if matches!(event, Event::Countered { .. } | Event::Staged { .. }) {
                            continue;
                        }
                        for unit in units_named(event, battle) {
                            assert!(
                                !unseen.contains(&unit),
                                "{game}, seed {seed}: {} is told of {unit} in {event:?}",
                                commander.id
                            );
                            if battle.unit(unit).unwrap().side() != commander.side {
                                enemies_named += 1;
                            }
                        }
                    }
                }
            }
        }
        assert!(
            unseen_enemies > 30,
            "{game}: only {unseen_enemies} enemies were unseen"
        );
        assert!(
            enemies_named > 10,
            "{game}: only {enemies_named} enemies were named"
        );
    }
}

/// Two games by mail that differ only far behind the southern lines: in who is there, what they
/// do, and who writes.
#[test]
fn the_mail_of_twin_games_is_the_same_byte_for_byte() {
    for (game, seed) in games_and_seeds(1) {
        let clubs = twins(game, seed).map(|scenario| Club::unopened(&format!("{FOG}{scenario}")));
        for club in &clubs {
            club.tick();
        }
        for round in 0..5 {
            play_twin_round(&clubs, seed + round);
        }
        let [one, other] = clubs.each_ref().map(mail_to_north);
        assert!(one.len() > 12, "{game}");
        assert_eq!(clubs[0].state().last_round, 6, "{game}");
        assert_ne!(
            clubs[0].state().battle().holders,
            clubs[1].state().battle().holders,
            "{game}"
        );
        assert_eq!(one.len(), other.len(), "{game}, seed {seed}");
        for (one, other) in one.iter().zip(&other) {
            assert_eq!(one.masked_text, other.masked_text, "{game}, seed {seed}");
            assert!(
                one.attachments == other.attachments,
                "{game}, seed {seed}: the maps differ"
            );
        }
    }
}

#[test]
fn nothing_of_a_held_turn_that_is_rolled_back_gets_out() {
    let club = Club::unopened(MIST);
    club.tick();
    let now = club.now.get();
    // The lurkers fire in the first turn, and so are seen.
    club.game().set_needs_approval(true, now).unwrap();
    club.game().resolve(None, true, now).unwrap();
    club.receive(club.reply(ANN, "gmail", "suggest"));
    let mut game = club.game();
    let request = Request::Damage {
        unit: "lurkers".to_owned(),
        losses: 1,
    };
    let act = request.act(game.state()).unwrap();
    assert_eq!(game.rule(act, "a misfire", now).unwrap().told.len(), 2);
    game.roll_back(None, true, "a slip", now).unwrap();
    drop(game);
    let sent: Vec<Sent> = club
        .tick()
        .into_iter()
        .filter(|sent| sent.to == ANN)
        .collect();
    assert_eq!(sent.len(), 2);
    assert!(
        sent.iter()
            .all(|sent| !sent.says("lurkers") && !sent.says("misfire"))
    );
}

#[test]
fn no_step_of_a_turn_shows_where_a_unit_slipped_out_of_sight_to() {
    let mut slipped = 0;
    for (game, seed) in games_and_seeds(12) {
        let state = foggy_battle(game, seed).finished(seed).record().state;
        // Since the last look: where its enemy was shown each unit.
        let mut shown: Vec<(UnitId, Point)> = Vec::new();
        let watched = state.scenes(0, |scene| {
            for event in scene.events {
                match event {
                    Event::Vanished { unit, at } => {
                        assert!(
                            shown
                                .iter()
                                .all(|(other, place)| other != unit || place == at),
                            "{game}, seed {seed}: {unit}"
                        );
                        if scene.table.battle().unit(*unit).unwrap().piece.pose.at != *at {
                            slipped += 1;
                        }
                    }
                    Event::Looked => shown.clear(),
                    _ => {}
                }
            }
            for side in ["north", "south"].map(id) {
                let view = scene.view(Viewer::Side(side));
                let enemies = view.pieces().filter(|piece| piece.side() != side);
                shown.extend(enemies.map(|piece| (piece.id(), piece.pose.at)));
            }
            Ok::<_, ()>(())
        });
        watched.unwrap();
    }
    assert!(slipped > 20);
}

#[test]
fn each_step_on_the_wall_tells_only_of_melees_that_both_sides_are_told_of() {
    let mut told = 0;
    for (game, seed) in games_and_seeds(6) {
        let state = foggy_battle(game, seed).finished(seed).record().state;
        let mut table = state.table_until(0);
        for (index, entry) in state.timeline.iter().enumerate() {
            let melees = table.battle().contacts.iter();
            let mut fighters: Vec<UnitId> = melees
                .flat_map(|contact| [contact.attacker, contact.defender])
                .collect();
            table.advance(entry);
            if !matches!(entry, TimelineEntry::Played(_)) || !table.is_fogged() {
                continue;
            }
            let north = table.view_of_round(Viewer::Side(id("north"))).events;
            let south = table.view_of_round(Viewer::Side(id("south"))).events;
            let contacts = north
                .iter()
                .filter(|event| matches!(event, Event::Contact(_)) && south.contains(event));
            fighters.extend(contacts.flat_map(Event::others));
            // The error only stops it at the end of the round.
            let _ = state.scenes(index, |scene| {
                let view = scene.view(Viewer::Room);
                assert!(
                    view.pieces().all(|piece| fighters.contains(&piece.id())),
                    "{game}, seed {seed}"
                );
                for event in &view.events {
                    assert!(
                        north.contains(event) && south.contains(event),
                        "{game}, seed {seed}: {event:?}"
                    );
                    if !matches!(event, Event::Phase(_)) {
                        told += 1;
                    }
                }
                if scene.is_last { Err(()) } else { Ok(()) }
            });
        }
    }
    assert!(told > 50, "{told}");
}
