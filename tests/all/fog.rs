//! Fog of war: what is seen, and that nothing else gets out.

use std::sync::Arc;

use galloper::game::{Format, Request, numbered, read_back, render};
use galloper::geometry::{Point, Pose};
use galloper::history::{PlayedRound, Resolution, State};
use galloper::id::{SideId, UnitId};
use galloper::model::{Activity, Event, Status};
use galloper::rules;
use galloper::view::View;
use galloper::visibility::Viewer;
use rand::RngExt;
use serde_json::json;

use crate::battles::seeds;
use crate::clients::Sent;
use crate::club::{ANN, BOB, Club};
use crate::commands::Desk;
use crate::generate::{self, GAMES, rng};
use crate::host::{FOG, Host};
use crate::table::id;
use galloper::history::Witnessed;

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

fn ids(desk: &Desk, side: &str) -> Vec<String> {
    let table = desk.json(&format!("show g --as {side}"));
    table["units"]
        .as_array()
        .unwrap()
        .iter()
        .map(|unit| unit["id"].as_str().unwrap().to_owned())
        .collect()
}

fn report(desk: &Desk, side: &str) -> String {
    desk.ok(&format!("report g --as {side}"))
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn hills_cover_and_distance_hide_and_a_first_volley_comes_from_nowhere() {
    let desk = Desk::with(MIST);
    assert_eq!(ids(&desk, "blue"), ["guard", "scouts"]);
    assert_eq!(
        ids(&desk, "red"),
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
    assert!(
        !blue.contains("fired on guard")
            && !blue.contains("fired on lurkers")
            && !blue.contains("lancers"),
        "{blue}"
    );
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
        desk.file(
            "o.txt",
            format!("scouts: charge {unit}\n{unit}: halt\nguard if {unit} within 9: halt"),
        );
        desk.run("check g --as blue o.txt").1.replace(unit, "X")
    };
    assert_ne!(answer("lancers"), answer("pandurs"));
    desk.submit("red", "lancers: retire 30\nlurkers: hold fire");
    (0..3).for_each(|_| drop(desk.ok("resolve g --force")));
    assert_eq!(answer("lancers"), answer("pandurs"));
    assert_eq!(answer("lurkers"), answer("pandurs"));
    // It moves first, 4" a turn. From 38,34 its nearest corner is 25" from the guard's, and from 38,38 it is 30.7".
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
    (0..5).for_each(|_| drop(desk.ok("resolve g --force")));
    assert_eq!(desk.unit("show g", "scouts")["at"], json!([10, 14]));
    let holder =
        |flag: &str| desk.json(&format!("show g {flag}"))["objectives"][0]["held_by"].clone();
    assert_eq!(
        [holder(""), holder("--as red"), holder("--as blue")],
        [json!("red"), json!("red"), json!(null)]
    );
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
    let secrets = galloper::store::Home::new(Some(desk.0.path().to_owned()))
        .unwrap()
        .game("g")
        .unwrap()
        .secrets()
        .unwrap();
    let [first, second] = ["1", "2"].map(|nonce| secrets.of_round(nonce).to_string());
    desk.ok("resolve g --force");
    assert!(
        !desk.read("games/g/log.jsonl").contains(&first) && !report(&desk, "blue").contains(&first)
    );
    desk.ok("resolve g --force");
    assert!(
        desk.read("games/g/log.jsonl").contains(&first) && report(&desk, "blue").contains(&second)
    );
    assert_eq!(ids(&desk, "blue").len(), 6);
    assert!(
        !desk.ok("report g --as blue --turn 1").contains("lancers"),
        "an old report stays as it was"
    );
}

#[test]
fn a_ruling_on_a_hidden_unit_is_told_to_its_own_side_alone() {
    let club = Club::unopened(MIST);
    club.tick();
    let rule = |request: Request| {
        let mut game = club.game();
        game.rule(
            request.act(&game.state()).unwrap(),
            "a lame horse",
            club.now.get(),
        )
        .unwrap();
        drop(game);
        club.tick()
            .into_iter()
            .map(|sent| sent.to)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        rule(Request::Damage {
            unit: "lancers".to_owned(),
            losses: 1
        }),
        [BOB]
    );
    assert!(!club.write(ANN, "resend").says("lame") && !club.last_to(ANN).says("lame"));
    let to = Some("38,30".to_owned());
    assert_eq!(
        rule(Request::Move {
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
fn everything(view: &View, orders: &str) -> String {
    let reports = [Format::Text, Format::Html]
        .map(|format| String::from_utf8(render(view, format).unwrap()).unwrap());
    let reading = read_back(
        view,
        &rules::read_orders(view, &view.roster(), numbered(orders)).unwrap(),
    )
    .unwrap();
    let plan = galloper::report::map::plan_svg(view, &reading.forecasts).unwrap();
    reports.concat() + &reading.text().unwrap() + &plan
}

/// All that can be made from the view that both sides share.
fn on_the_wall(state: &State) -> Vec<u8> {
    render(&state.view_as(Viewer::Room), Format::Html).unwrap()
}

/// The same game, but for everything about the enemy that `side` cannot see, and all that those who stayed unseen did.
fn scrambled(state: &State, side: SideId, seed: u64) -> (State, usize) {
    let (mut state, mut rng) = (state.clone(), rng(seed));
    let table = &mut state.table;
    let is_glimpsed = |unit: UnitId,
                       Witnessed {
                           record: played,
                           in_sight: seen,
                       }: &Witnessed<Arc<PlayedRound>>| {
        let reveals = |event: &Event| {
            matches!(event, Event::Sighted { .. } | Event::Contact(_)) && event.concerns(unit)
        };
        seen.contains(&unit) || played.resolution.events.iter().any(reveals)
    };
    let hidden = table
        .battle()
        .units
        .iter()
        .filter(|unit| unit.side() != side && !unit.is_seen)
        .map(|unit| unit.id());
    let lurkers: Vec<UnitId> = hidden
        .filter(|&unit| {
            !table
                .current()
                .latest_rounds
                .iter()
                .any(|round| is_glimpsed(unit, round))
        })
        .collect();
    for Witnessed { record: played, .. } in &mut table.current_mut().latest_rounds {
        let is_kept = |event: &&Event| {
            !matches!(event, Event::Held { .. })
                && event.unit().is_none_or(|unit| !lurkers.contains(&unit))
        };
        let events = played
            .resolution
            .events
            .iter()
            .filter(is_kept)
            .cloned()
            .collect();
        let resolution = Arc::new(Resolution {
            events,
            ..(*played.resolution).clone()
        });
        *played = Arc::new(PlayedRound {
            round: played.round.clone(),
            resolution,
        });
    }
    let battle = &mut table.current_mut().battle;
    for unit in &mut battle.units {
        if unit.side() == side {
            (unit.is_seen, unit.last_seen) = (rng.random(), None);
            continue;
        }
        // Of what it did, only a charge that was watched is known.
        let watched = |activity: &Activity| Activity {
            is_seen_charging: activity.is_seen_charging,
            ..Activity::default()
        };
        (unit.command, unit.last, unit.now) = (
            Default::default(),
            watched(&unit.last),
            Activity {
                moves_second: rng.random(),
                ..watched(&unit.now)
            },
        );
        if !unit.is_seen {
            let piece = &mut unit.piece;
            piece.pose = Pose {
                at: Point::new(rng.random_range(0..4000), rng.random_range(0..4000)),
                facing: 77.into(),
            };
            (piece.present, piece.lost, piece.stragglers) = (1, piece.spec.figures - 1, Vec::new());
            piece.status =
                [Status::Active, Status::Destroyed, Status::Waiting][rng.random_range(0..3)];
            Arc::make_mut(&mut piece.spec).name = "Somebody else".to_owned();
        }
    }
    battle.holders.fill(None);
    battle.beliefs[battle.settings.index_of(side).other()].fill(Some(side));
    battle.score[rng.random_range(0..2)].losses += 7;
    (state, lurkers.len())
}

#[test]
fn what_a_side_is_shown_does_not_depend_on_what_it_cannot_see() {
    for game in GAMES {
        let (mut lurking, mut sightings) = (0, 0);
        for seed in seeds(4) {
            let host = Host::generated(game, 8, 8, true, seed);
            while host.round(seed) {
                let state = host.record().state;
                for (side, enemy) in [("north", "red"), ("south", "blue")] {
                    let view = state.view(Some(id(side)));
                    let probes: String = (0..8)
                        .map(|number| format!("all: face {enemy}{number}\n{enemy}{number}: halt\n"))
                        .collect();
                    let orders = generate::orders(&mut rng(seed), &view, 100) + &probes;
                    let (other, lurkers) = scrambled(&state, id(side), seed);
                    assert!(
                        everything(&view, &orders)
                            == everything(&other.view(Some(id(side))), &orders),
                        "{game}, seed {seed}, {side}"
                    );
                    assert!(
                        on_the_wall(&state) == on_the_wall(&other),
                        "{game}, seed {seed}, {side}"
                    );
                    lurking += lurkers;
                    sightings += view
                        .events
                        .iter()
                        .filter(|event| {
                            matches!(event, Event::Sighted { .. } | Event::Vanished { .. })
                        })
                        .count();
                }
            }
        }
        assert!(
            lurking > 30 && sightings > 10,
            "{game} was too clear to test anything: {lurking}, {sightings}"
        );
    }
}

/// A mail with every hash and key blanked out.
pub fn masked(text: &str) -> String {
    let mut words: Vec<String> = Vec::new();
    for word in text.split_inclusive(|c: char| !c.is_ascii_alphanumeric()) {
        let letters = word.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        let is_key = letters.len() == 12 && words.last().is_some_and(|last| last.ends_with('/'));
        let is_hash = letters.len() >= 16 && letters.bytes().all(|byte| byte.is_ascii_hexdigit());
        words.push(if is_key || is_hash {
            "#".to_owned()
        } else {
            word.to_owned()
        });
    }
    words.concat()
}

fn whole(sent: &Sent) -> (String, Vec<Vec<u8>>) {
    let mail = mail_parser::MessageParser::default()
        .parse(&sent.raw)
        .unwrap();
    (
        masked(
            &[&sent.subject, &sent.id, &sent.text, &sent.html]
                .map(String::as_str)
                .concat(),
        ),
        mail.attachments()
            .map(|part| part.decoded().into_owned())
            .collect(),
    )
}

/// Two scenarios that differ only in who is far behind the southern lines.
pub fn twins(game: &str, seed: u64) -> [String; 2] {
    let mut draft = generate::scenario(&mut rng(seed), game, 4, 9);
    let depth = draft
        .head
        .lines()
        .find(|line| line.starts_with("depth"))
        .unwrap()
        .to_owned();
    let deeper = if game.contains(' ') {
        "depth = 30"
    } else {
        "depth = 180"
    };
    draft.head = draft
        .head
        .replace(&depth, deeper)
        .replace("[house]", "[house]\nbreak_percent = 100");
    let rear = "[[objective]]\nname = \"Rear\"\nat = [30, 157]\npoints = 5\n";
    let ghost = |name: &str, kind: &str, x: u32| {
        format!("[[unit]]\nid = \"{name}\"\nside = \"south\"\nkind = \"{kind}\"\nat = [{x}, 165]\n")
    };
    let hidden = [
        ghost("ghost", "infantry", 10),
        ghost("ghost", "cavalry", 30) + &ghost("wraith", "infantry", 50),
    ];
    hidden.map(|hidden| format!("{}{rear}{hidden}", draft.text()))
}

/// Two games by mail that differ only far behind the southern lines: in who is there, what they do, and who writes.
#[test]
fn the_mail_of_twin_games_is_the_same_byte_for_byte() {
    for (game, seed) in GAMES
        .into_iter()
        .flat_map(|game| seeds(1).map(move |seed| (game, seed)))
    {
        let clubs = twins(game, seed).map(|scenario| Club::unopened(&format!("{FOG}{scenario}")));
        clubs.iter().for_each(|club| drop(club.tick()));
        for round in 0..5 {
            let [north, mut south] =
                ["north", "south"].map(|side| clubs[0].state().view(Some(id(side))));
            south.units.retain(|known| known.piece.id() != id("ghost"));
            let [north, south] =
                [north, south].map(|view| generate::orders(&mut rng(seed + round), &view, 100));
            for (club, twin) in clubs.iter().zip([
                "ghost: hold fire",
                "ghost: move to 30,151\nwraith: hold fire",
            ]) {
                club.write(ANN, &format!("{north}\nblue0: charge wraith\nstatus"));
                if twin.contains("wraith") {
                    let mut game = club.game();
                    game.rule(
                        Request::Damage {
                            unit: "wraith".to_owned(),
                            losses: 1,
                        }
                        .act(&game.state())
                        .unwrap(),
                        "fever",
                        club.now.get(),
                    )
                    .ok();
                    drop(game);
                    club.write(BOB, "status");
                }
                club.write(BOB, &format!("{south}\n{twin}"));
                [BOB, ANN]
                    .into_iter()
                    .for_each(|player| drop(club.write(player, "ready")));
            }
        }
        let [one, other] = clubs.each_ref().map(|club| {
            club.sent
                .borrow()
                .iter()
                .filter(|sent| sent.to == ANN)
                .map(whole)
                .collect::<Vec<_>>()
        });
        assert!(one.len() > 12 && clubs[0].state().last_round == 6, "{game}");
        assert_ne!(
            clubs[0].state().battle().holders,
            clubs[1].state().battle().holders,
            "{game}"
        );
        assert_eq!(one.len(), other.len(), "{game}, seed {seed}");
        for (one, other) in one.iter().zip(&other) {
            assert_eq!(one.0, other.0, "{game}, seed {seed}");
            assert!(one.1 == other.1, "{game}, seed {seed}: the maps differ");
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
    let act = Request::Damage {
        unit: "lurkers".to_owned(),
        losses: 1,
    }
    .act(&game.state())
    .unwrap();
    assert_eq!(game.rule(act, "a misfire", now).unwrap().told.len(), 2);
    game.roll_back(None, true, "a slip", now).unwrap();
    drop(game);
    let sent: Vec<Sent> = club
        .tick()
        .into_iter()
        .filter(|sent| sent.to == ANN)
        .collect();
    assert!(
        sent.len() == 2
            && sent
                .iter()
                .all(|sent| !sent.says("lurkers") && !sent.says("misfire"))
    );
}

#[test]
fn no_step_of_a_turn_shows_where_a_unit_slipped_out_of_sight_to() {
    let mut slipped = 0;
    for (game, seed) in GAMES
        .into_iter()
        .flat_map(|game| seeds(12).map(move |seed| (game, seed)))
    {
        let state = Host::generated(game, 8, 8, true, seed)
            .finished(seed)
            .record()
            .state;
        // Since the last look: where its enemy was shown each unit.
        let mut shown: Vec<(UnitId, Point)> = Vec::new();
        let watched = state.scenes(0, |scene| {
            for event in scene.events {
                if let Event::Vanished { unit, at } = event {
                    assert!(
                        shown
                            .iter()
                            .all(|(other, place)| other != unit || place == at),
                        "{game}, seed {seed}: {unit}"
                    );
                    slipped +=
                        usize::from(scene.table.battle().unit(*unit).unwrap().piece.pose.at != *at);
                }
                shown.retain(|_| *event != Event::Looked);
            }
            for side in ["north", "south"].map(id) {
                let view = scene.view(Viewer::Side(side));
                shown.extend(
                    view.pieces()
                        .filter(|piece| piece.side() != side)
                        .map(|piece| (piece.id(), piece.pose.at)),
                );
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
    for (game, seed) in GAMES
        .into_iter()
        .flat_map(|game| seeds(6).map(move |seed| (game, seed)))
    {
        let state = Host::generated(game, 8, 8, true, seed)
            .finished(seed)
            .record()
            .state;
        let mut table = state.table_until(0);
        for (place, beat) in state.timeline.iter().enumerate() {
            let mut fighters: Vec<UnitId> = table
                .battle()
                .contacts
                .iter()
                .flat_map(|met| [met.attacker, met.defender])
                .collect();
            table.advance(beat);
            if !matches!(beat, galloper::history::TimelineEntry::Played(_)) || !table.is_fogged() {
                continue;
            }
            let [north, south] =
                ["north", "south"].map(|side| table.view_of_round(Viewer::Side(id(side))).events);
            let contacts = north
                .iter()
                .filter(|event| matches!(event, Event::Contact(_)) && south.contains(event));
            fighters.extend(contacts.flat_map(Event::others));
            // The error only stops it at the end of the round.
            let _ = state.scenes(place, |scene| {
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
                    told += usize::from(!matches!(event, Event::Phase(_)));
                }
                if scene.is_last { Err(()) } else { Ok(()) }
            });
        }
    }
    assert!(told > 50, "{told}");
}
