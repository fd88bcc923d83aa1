//! The move sheets and order slips that the umpire prints, to play with figures on a real table.

use std::collections::BTreeMap;

use galloper::game::Request;
use galloper::geometry::Grid;
use galloper::history::State;
use galloper::model::Piece;
use galloper::visibility::Viewer;
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IteratorRandom;
use scraper::ElementRef;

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
    losses: i64,
    /// Those that the game says it had by then.
    lost_before: Option<u32>,
}

impl Figures {
    fn assert_stands_as(&self, piece: &Piece, grid: &Grid) {
        let prone = if piece.prone { ", prone" } else { "" };
        let stance = format!(
            "{}, facing {}{prone}",
            piece.formation.name(),
            piece.pose.facing
        );
        assert_eq!(self.stance.to_lowercase(), stance);
        if grid.is_board() {
            assert_eq!(self.place, grid.cell(piece.pose.at).to_string());
            return;
        }
        let (across, down) = self.place.split_once(", ").unwrap();
        // A sheet rounds to a tenth of an inch.
        let x_error = coordinate(across, grid.width) - piece.pose.at.x;
        assert!(x_error.abs() <= 5, "{}: {across}", piece.id());
        let y_error = coordinate(down, grid.depth) - piece.pose.at.y;
        assert!(y_error.abs() <= 5, "{}: {down}", piece.id());
    }
}

/// Reads a measure such as `12.5" from south`, in hundredths of an inch, on an axis that long.
fn coordinate(measure: &str, axis_length: i64) -> i64 {
    let (inches, edge) = measure.split_once("\" from ").unwrap();
    let distance = (inches.parse::<f64>().unwrap() * 100.0).round() as i64;
    if edge == "west" || edge == "north" {
        distance
    } else {
        axis_length - distance
    }
}

/// What a sheet says to do with one unit.
struct SheetRow {
    unit: String,
    change: String,
    /// Empty if the unit has not moved.
    place: String,
    stance: String,
    strength: String,
}

impl SheetRow {
    fn read(row: ElementRef) -> Self {
        let unit = row.attr("data-unit").unwrap().to_owned();
        let cells: Vec<String> = row
            .child_elements()
            .map(|cell| cell.text().collect())
            .collect();
        let [_name, change, place, stance, strength] = cells.try_into().unwrap();
        Self {
            unit,
            change,
            place,
            stance,
            strength,
        }
    }

    /// Negative if figures are given back.
    fn losses(&self) -> i64 {
        let number = self
            .change
            .split(' ')
            .find_map(|word| word.parse().ok())
            .unwrap_or(0);
        let is_loss = self.change.starts_with("Take") || self.change.contains(" more");
        if is_loss { number } else { -number }
    }
}

/// A table of figures that is kept by following the sheets, and nothing else.
struct RealTable {
    /// The `table` in the link to its sheets.
    name: &'static str,
    viewer: Viewer,
    units: BTreeMap<String, Figures>,
    /// The heading of the last sheet that was followed.
    heading: Option<String>,
}

impl RealTable {
    fn new(name: &'static str, viewer: Viewer) -> Self {
        Self {
            name,
            viewer,
            units: BTreeMap::new(),
            heading: None,
        }
    }

    /// Follows the latest sheet, unless that has been done.
    fn follow_sheet(&mut self, served: &Served) {
        let page = served
            .get(&format!("{}g/sheet?table={}", served.desk, self.name))
            .body;
        let heading = words(&page, "h1");
        assert!(!heading.is_empty());
        if self.heading.as_ref() == Some(&heading) {
            return;
        }
        self.heading = Some(heading);
        for row in each(&page, "tr[data-unit]", SheetRow::read) {
            self.follow_row(row);
        }
    }

    fn follow_row(&mut self, row: SheetRow) {
        let before = self.units.remove(&row.unit);
        assert_eq!(
            before.is_none(),
            row.change == "Put on",
            "{}: {}",
            row.unit,
            row.change
        );
        if row.change == "Take the unit off" {
            return;
        }
        let mut figures = before.clone().unwrap_or_default();
        figures.losses += row.losses();
        figures.strength = row.strength;
        if !row.place.is_empty() {
            figures.place = row.place;
            figures.stance = row.stance;
        }
        assert_ne!(
            before.as_ref(),
            Some(&figures),
            "{} is listed, but has not changed",
            row.unit
        );
        self.units.insert(row.unit, figures);
    }

    fn assert_matches(&mut self, state: &State) {
        let heading = self.heading.as_deref().unwrap();
        let view = state.table.view_from(self.viewer);
        let pieces: BTreeMap<String, &Piece> = view
            .pieces()
            .filter(|piece| piece.is_on_table())
            .map(|piece| (piece.id().to_string(), piece))
            .collect();
        assert!(self.units.keys().eq(pieces.keys()), "{heading}");
        for (figures, piece) in self.units.values_mut().zip(pieces.into_values()) {
            let lost_before = *figures.lost_before.get_or_insert(piece.lost);
            let lost = i64::from(lost_before) + figures.losses;
            assert_eq!(lost, i64::from(piece.lost), "{heading}: {}", piece.id());
            figures.assert_stands_as(piece, &view.field.grid);
        }
    }

    fn units_with_losses(&self) -> usize {
        self.units
            .values()
            .filter(|figures| figures.losses != 0)
            .count()
    }
}

/// Makes a ruling, rolls back or plays a round.
fn act_at_random(host: &Host, state: &State, rng: &mut StdRng, seed: u64) {
    let unit = state
        .battle()
        .units
        .iter()
        .choose(rng)
        .unwrap()
        .id()
        .to_string();
    let request = match rng.random_range(0..12) {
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
            return;
        }
        _ => {
            host.round(seed);
            return;
        }
    };
    // Some rulings cannot be made of that unit, and change nothing.
    let _ = host.game().rule(request.act(state).unwrap(), "so", NOW);
}

/// Between rounds the umpire rules and rolls back, and opens the sheets at some moments and not at
/// others. Returns how often a unit with losses was compared.
fn keep_tables(host: &Host, tables: &mut [RealTable], seed: u64) -> usize {
    let served = Served::new(host.desk.0.path());
    let mut rng = rng(seed);
    let mut with_losses = 0;
    for table in tables.iter_mut() {
        table.follow_sheet(&served);
        table.assert_matches(&host.record().state);
    }
    for _ in 0..24 {
        let state = host.record().state;
        for table in tables.iter_mut() {
            if rng.random_ratio(2, 3) {
                table.follow_sheet(&served);
                table.assert_matches(&state);
                with_losses += table.units_with_losses();
            }
        }
        // Looking back at an old sheet must not use up a new one.
        served.get(&format!("{}g/sheet?number=1", served.desk));
        if state.round.is_none() {
            break;
        }
        act_at_random(host, &state, &mut rng, seed);
    }
    with_losses
}

#[test]
fn a_table_that_is_kept_from_the_sheets_alone_matches_the_game() {
    let mut with_losses = 0;
    for seed in seeds(1) {
        let edgehill = format!(
            "counter_moves = 'live'\n{}",
            include_str!("../../games/edgehill.toml")
        );
        with_losses += keep_tables(
            &Host::new(&edgehill, seed),
            &mut [RealTable::new("", Viewer::Umpire)],
            seed,
        );
        for game in GAMES {
            let text = generate::scenario(&mut rng(seed), game, 6, 12)
                .text()
                .replace("\"sealed\"", "\"live\"");
            let mut tables = [
                RealTable::new("umpire", Viewer::Umpire),
                RealTable::new("north", Viewer::Commander("north".into())),
                RealTable::new("", Viewer::Room),
            ];
            with_losses +=
                keep_tables(&Host::new(&format!("{FOG}{text}"), seed), &mut tables, seed);
        }
    }
    assert!(with_losses > 100, "{with_losses}");
}

#[test]
fn a_sheet_gives_the_tables_size_and_the_kind_of_troops_and_says_if_it_is_secret() {
    let brook = Night::new(BROOK).paper("sheet");
    assert!(words(&brook, "main").contains("72\" from west to east, and 48\" from north to south"));
    assert!(words(&brook, "[data-unit=hus]").contains("4 bases of cavalry"));
    let ladder = Night::of("wissembourg").paper("sheet");
    assert!(ladder.contains(" hexes."));
    assert!(words(&ladder, "[data-unit=guns]").contains("Artillery"));

    let mist = Night::new(MIST);
    assert!(!mist.paper("sheet").contains("SECRET"));
    assert!(!mist.paper("sheet").contains("lurkers"));
    assert!(
        words(&mist.paper("sheet?table=umpire"), ".secret")
            .contains("SECRET: for the umpire alone")
    );
    let blue = mist.paper("sheet?table=blue");
    assert!(blue.contains("SECRET"));
    assert!(blue.contains("scouts"));
    assert!(!blue.contains("lurkers"));
}

#[test]
fn slips_fit_the_round_and_tell_reinforcements_from_troops_on_the_table() {
    let mist = Night::new(MIST).paper("slips");
    let rows = each(&mist, "tr", |row| row.text().collect::<String>());
    let row = |unit: &str| rows.iter().find(|row| row.starts_with(unit));
    assert!(
        row("latecomers")
            .unwrap()
            .contains("not on the table yet. Due on turn 9 at K10")
    );
    assert!(row("rearguard").unwrap().contains("at G10"));

    let deploying = words(&Night::of("august-1870").paper("slips"), ".slip");
    assert!(deploying.contains("anywhere from C5 to L10"));
    assert!(!deploying.contains("Standing order"));

    let live = Night::new(&format!("counter_moves = 'live'\n{BROOK}"));
    live.umpire("force", &[]);
    let offers = |seat| live.page(seat).matches("May counter-move now").count();
    let may_counter_move = offers(0) + offers(1);
    let slips = live.paper("slips");
    assert!((1..11).contains(&may_counter_move));
    assert!(slips.contains("counter-moves for turn 1"));
    assert_eq!(each(&slips, "td > b", |_| ()).len(), may_counter_move);
    live.umpire("end", &[]);
    assert!(live.paper("slips").contains("The fighting is over"));
}
