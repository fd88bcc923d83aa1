//! Move sheets and order slips.

use std::collections::BTreeMap;

use galloper::game::Request;
use galloper::history::State;
use galloper::model::Piece;
use galloper::visibility::Viewer;
use rand::RngExt;
use rand::seq::IteratorRandom;

use crate::battles::seeds;
use crate::fog::MIST;
use crate::generate::{self, GAMES, rng};
use crate::host::{FOG, Host, NOW};
use crate::language::BROOK;
use crate::night::{Night, each, words};
use crate::served::Served;

/// A unit on a real table, as the sheets have left it.
#[derive(Debug, Default, Clone, PartialEq)]
struct Figures {
    place: String,
    stance: String,
    strength: String,
    /// The losses that have been taken since it was put on.
    toll: i64,
    /// Those that the game says it had by then.
    lost_before: Option<u32>,
}

#[derive(Default)]
struct RealTable {
    units: BTreeMap<String, Figures>,
    /// The heading of the last sheet that was followed.
    sheet: String,
}

impl RealTable {
    fn follow(&mut self, page: &str) {
        if std::mem::replace(&mut self.sheet, words(page, "h1")) == self.sheet {
            return;
        }
        let rows = each(page, "tr[data-unit]", |row| {
            let cells: Vec<String> = row
                .child_elements()
                .map(|cell| cell.text().collect())
                .collect();
            (
                row.attr("data-unit").unwrap().to_owned(),
                <[String; 5]>::try_from(cells).unwrap(),
            )
        });
        for (unit, [_, change, place, stance, strength]) in rows {
            let before = self.units.remove(&unit);
            assert_eq!(before.is_none(), change == "Put on", "{unit}: {change}");
            if change == "Take the unit off" {
                continue;
            }
            let mut figures = Figures {
                strength,
                ..before.clone().unwrap_or_default()
            };
            let number: i64 = change
                .split(' ')
                .find_map(|word| word.parse().ok())
                .unwrap_or(0);
            figures.toll += if change.starts_with("Take") || change.contains(" more") {
                number
            } else {
                -number
            };
            if !place.is_empty() {
                (figures.place, figures.stance) = (place, stance);
            }
            assert_ne!(
                before.as_ref(),
                Some(&figures),
                "{unit} is listed, but has not changed"
            );
            self.units.insert(unit, figures);
        }
    }

    fn compare(&mut self, state: &State, viewer: Viewer) {
        let view = state.table.view_from(viewer);
        let pieces: BTreeMap<String, &Piece> = view
            .pieces()
            .filter(|piece| piece.is_on_table())
            .map(|piece| (piece.id().to_string(), piece))
            .collect();
        assert!(self.units.keys().eq(pieces.keys()), "{}", self.sheet);
        let grid = &view.field.grid;
        for (figures, piece) in self.units.values_mut().zip(pieces.into_values()) {
            let lost = i64::from(*figures.lost_before.get_or_insert(piece.lost)) + figures.toll;
            assert_eq!(
                lost,
                i64::from(piece.lost),
                "{}: {}",
                self.sheet,
                piece.id()
            );
            let prone = if piece.prone { ", prone" } else { "" };
            let stance = format!(
                "{}, facing {}{prone}",
                piece.formation.name(),
                piece.pose.facing
            );
            assert_eq!(figures.stance.to_lowercase(), stance);
            if grid.is_board() {
                assert_eq!(figures.place, grid.cell(piece.pose.at).to_string());
                continue;
            }
            let axes = [(piece.pose.at.x, grid.width), (piece.pose.at.y, grid.depth)];
            for (measure, (true_place, whole)) in figures.place.split(", ").zip(axes) {
                let (inches, edge) = measure.split_once("\" from ").unwrap();
                let length = (inches.parse::<f64>().unwrap() * 100.0).round() as i64;
                let place = if ["west", "north"].contains(&edge) {
                    length
                } else {
                    whole - length
                };
                assert!((place - true_place).abs() <= 5, "{}: {measure}", piece.id());
            }
        }
    }
}

/// Between rounds the umpire rules and rolls back, and opens the sheets at some moments and not at others.
fn keep_tables(host: &Host, tables: &[(&str, Viewer)], seed: u64) -> usize {
    let (served, mut rng) = (Served::new(host.desk.0.path()), rng(seed));
    let mut kept: Vec<RealTable> = tables.iter().map(|_| RealTable::default()).collect();
    let mut tolls = 0;
    for ((name, viewer), table) in tables.iter().zip(&mut kept) {
        table.follow(
            &served
                .get(&format!("{}g/sheet?table={name}", served.desk))
                .body,
        );
        table.compare(&host.record().state, *viewer);
    }
    for _ in 0..24 {
        let state = host.record().state;
        for ((name, viewer), table) in tables
            .iter()
            .zip(&mut kept)
            .filter(|_| rng.random_ratio(2, 3))
        {
            table.follow(
                &served
                    .get(&format!("{}g/sheet?table={name}", served.desk))
                    .body,
            );
            table.compare(&state, *viewer);
            tolls += table
                .units
                .values()
                .filter(|figures| figures.toll != 0)
                .count();
        }
        // Looking back at an old sheet must not use up a new one.
        served.get(&format!("{}g/sheet?number=1", served.desk));
        let unit = state
            .battle()
            .units
            .iter()
            .choose(&mut rng)
            .unwrap()
            .id()
            .to_string();
        let request = match rng.random_range(0..12) {
            _ if state.round.is_none() => break,
            0 | 1 => Request::Damage { unit, losses: 1 },
            2 => Request::Restore { unit, losses: None },
            3 => Request::Move {
                unit,
                to: None,
                facing: Some("east".to_owned()),
                formation: None,
            },
            4 => Request::Remove { unit },
            5 if state.battle().track.turn > 1 => {
                host.game().roll_back(None, true, "so", NOW).unwrap();
                continue;
            }
            _ => {
                host.round(seed);
                continue;
            }
        };
        // Some rulings cannot be made of that unit, and change nothing.
        let _ = host.game().rule(request.act(&state).unwrap(), "so", NOW);
    }
    tolls
}

#[test]
fn a_table_that_is_kept_from_the_sheets_alone_matches_the_game() {
    let mut tolls = 0;
    for seed in seeds(1) {
        let edgehill = format!(
            "counter_moves = 'live'\n{}",
            include_str!("../../games/edgehill.toml")
        );
        tolls += keep_tables(&Host::new(&edgehill, seed), &[("", Viewer::Umpire)], seed);
        for game in GAMES {
            let text = generate::scenario(&mut rng(seed), game, 6, 12)
                .text()
                .replace("\"sealed\"", "\"live\"");
            let tables = [
                ("umpire", Viewer::Umpire),
                ("north", Viewer::Commander("north".into())),
                ("", Viewer::Room),
            ];
            tolls += keep_tables(&Host::new(&format!("{FOG}{text}"), seed), &tables, seed);
        }
    }
    assert!(tolls > 100, "{tolls}");
}

#[test]
fn a_sheet_gives_the_tables_size_and_the_kind_of_troops_and_says_if_it_is_secret() {
    let brook = Night::new(BROOK).paper("sheet");
    assert!(words(&brook, "main").contains("72\" from west to east, and 48\" from north to south"));
    assert!(words(&brook, "[data-unit=hus]").contains("4 bases of cavalry"));
    let ladder = Night::of("wissembourg").paper("sheet");
    assert!(ladder.contains(" hexes.") && words(&ladder, "[data-unit=guns]").contains("Artillery"));

    let mist = Night::new(MIST);
    assert!(!mist.paper("sheet").contains("SECRET") && !mist.paper("sheet").contains("lurkers"));
    assert!(
        words(&mist.paper("sheet?table=umpire"), ".secret")
            .contains("SECRET: for the umpire alone")
    );
    let blue = mist.paper("sheet?table=blue");
    assert!(blue.contains("SECRET") && blue.contains("scouts") && !blue.contains("lurkers"));
}

#[test]
fn slips_fit_the_round_and_tell_reinforcements_from_troops_on_the_table() {
    let mist = Night::new(MIST).paper("slips");
    let row = |unit: &str| {
        each(&mist, "tr", |row| row.text().collect::<String>())
            .into_iter()
            .find(|row| row.starts_with(unit))
    };
    assert!(
        row("latecomers")
            .unwrap()
            .contains("not on the table yet. Due on turn 9 at K10")
    );
    assert!(row("rearguard").unwrap().contains("at G10"));

    let deploying = words(&Night::of("august-1870").paper("slips"), ".slip");
    assert!(deploying.contains("anywhere from C5 to L10") && !deploying.contains("Standing order"));

    let live = Night::new(&format!("counter_moves = 'live'\n{BROOK}"));
    live.umpire("force", &[]);
    let may_counter_move: usize = [0, 1]
        .map(|seat| live.page(seat).matches("May counter-move now").count())
        .iter()
        .sum();
    let slips = live.paper("slips");
    assert!((1..11).contains(&may_counter_move) && slips.contains("counter-moves for turn 1"));
    assert_eq!(each(&slips, "td > b", |_| ()).len(), may_counter_move);
    live.umpire("end", &[]);
    assert!(live.paper("slips").contains("The fighting is over"));
}
