//! Seeded random scenarios and orders. The benchmarks use them too.
//!
//! Drawing numbers in another order changes every generated battle, and so what each seed tests.

use std::fmt::Write;

use galloper::game::numbered;
use galloper::geometry::Point;
use galloper::model::Piece;
use galloper::orders::Allegiance;
use galloper::rules::read_orders;
use galloper::scenario::Kind;
use galloper::view::View;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

pub fn rng(seed: u64) -> StdRng {
    StdRng::seed_from_u64(seed)
}

fn pick<'a>(rng: &mut StdRng, words: &[&'a str]) -> &'a str {
    words.choose(rng).unwrap()
}

/// A scenario in the parts whose order must not matter.
pub struct Draft {
    pub head: String,
    pub sides: Vec<String>,
    pub units: Vec<String>,
}

impl Draft {
    pub fn text(&self) -> String {
        [self.head.clone(), self.sides.concat(), self.units.concat()].concat()
    }
}

/// Each rule set, on each thing that it is played on.
pub const GAMES: [&str; 5] = [
    "rifle",
    "rifle squares",
    "rifle hexes",
    "ladder hexes",
    "pike",
];

/// Two armies of `each` units in ranks, facing each other over broken ground.
/// `game` is one of `GAMES`.
pub fn scenario(rng: &mut StdRng, game: &str, each: usize, turns: u32) -> Draft {
    scenario_among(rng, game, each, turns, 3 + each / 8)
}

/// The inches that each unit is given across the table, and from front to back.
const FILE_WIDTH: usize = 17;
const RANK_DEPTH: usize = 13;

/// The room that two armies need.
struct Ground {
    /// How many units stand side by side.
    files: usize,
    /// In inches.
    width: usize,
    depth: usize,
}

impl Ground {
    fn for_armies_of(units: usize) -> Self {
        let most_files = (units * 3).isqrt().max(4);
        let files = units.div_ceil(2).clamp(4, most_files);
        let ranks = units.div_ceil(files);
        Self {
            files,
            width: files * FILE_WIDTH,
            depth: 2 * ranks * RANK_DEPTH + 20,
        }
    }

    fn middle(&self) -> usize {
        self.depth / 2
    }
}

/// The same, among so many woods, hills, villages and walls.
pub fn scenario_among(
    rng: &mut StdRng,
    game: &str,
    each: usize,
    turns: u32,
    features: usize,
) -> Draft {
    let (rules, grid) = game.split_once(' ').unwrap_or((game, "measured"));
    let ground = Ground::for_armies_of(each);
    let counter_moves = pick(rng, &["sealed", "sealed", "live"]);
    let mut head = format!(
        "title = \"Random\"\nrules = \"{rules}\"\nturns = {turns}\n\
         counter_moves = \"{counter_moves}\"\n"
    );
    head += &table_section(grid, &ground);
    let house = if rules == "pike" && rng.random() {
        "terrain = true"
    } else {
        ""
    };
    writeln!(head, "[house]\n{house}").unwrap();
    head += &water_and_crossings(rng, &ground);
    for number in 1..=features {
        head += &feature(rng, &ground, number);
    }
    let sides =
        ["north", "south"].map(|side| format!("[[side]]\nid = \"{side}\"\nedge = \"{side}\"\n"));
    Draft {
        head,
        sides: sides.into(),
        units: armies(rng, rules, &ground, each),
    }
}

fn table_section(grid: &str, ground: &Ground) -> String {
    let mut width = ground.width;
    let mut depth = ground.depth;
    if grid != "measured" {
        // A board is measured in cells of 6". Columns of hexes interlock.
        let column_width = if grid == "hexes" { 5 } else { 6 };
        width = width / column_width + 1;
        depth = depth / 6 + 1;
    }
    format!("[table]\ngrid = \"{grid}\"\nwidth = {width}\ndepth = {depth}\n")
}

/// Water between the armies, with a road and an objective at each crossing.
fn water_and_crossings(rng: &mut StdRng, ground: &Ground) -> String {
    let Ground { width, depth, .. } = *ground;
    let middle = ground.middle();
    let kinds = [
        ("stream", "ford"),
        ("stream", "bridge"),
        ("river", "bridge"),
    ];
    let (water, crossing) = kinds.choose(rng).unwrap();
    let west_bend = width / 4;
    let east_bend = width * 3 / 4;
    let mut text = format!(
        "[[terrain]]\nkind = \"{water}\"\n\
         path = [[0, {}], [{west_bend}, {middle}], [{east_bend}, {middle}], [{width}, {}]]\n",
        middle - 2,
        middle + 2
    );
    for x in (west_bend..=east_bend).step_by(30) {
        text += &format!(
            "[[terrain]]\nkind = \"{crossing}\"\nat = [{x}, {middle}]\n\
             [[terrain]]\nkind = \"road\"\npath = [[{x}, 0], [{x}, {depth}]]\n\
             [[objective]]\nname = \"Post {x}\"\nat = [{x}, {middle}]\npoints = 2\n"
        );
    }
    text
}

fn feature(rng: &mut StdRng, ground: &Ground, number: usize) -> String {
    let west = rng.random_range(1..ground.width - 13);
    let north = rng.random_range(1..ground.depth - 11);
    let kind = pick(rng, &["wood", "hill", "village", "wall", "hedge", "trench"]);
    let east = west + rng.random_range(6..12);
    let south = north + rng.random_range(5..10);
    let shape = match kind {
        "wood" | "hill" | "village" => format!(
            "outline = [[{west}, {}], [{east}, {north}], [{east}, {south}], [{}, {south}]]",
            north + 1,
            west + 2
        ),
        _ => format!("path = [[{west}, {north}], [{east}, {}]]", north + 1),
    };
    format!("[[terrain]]\nkind = \"{kind}\"\nname = \"{kind} {number}\"\n{shape}\n")
}

fn armies(rng: &mut StdRng, rules: &str, ground: &Ground, each: usize) -> Vec<String> {
    let mut units = Vec::new();
    for (side, prefix) in [("north", "blue"), ("south", "red")] {
        for number in 0..each {
            let x = number % ground.files * FILE_WIDTH + 8;
            let from_middle = 9 + number / ground.files * RANK_DEPTH;
            let y = if side == "north" {
                ground.middle() - from_middle
            } else {
                ground.middle() + from_middle
            };
            let troops = troops(rng, rules, number);
            let late = if number % 8 == 7 { "arrives = 2\n" } else { "" };
            units.push(format!(
                "[[unit]]\nid = \"{prefix}{number}\"\nside = \"{side}\"\n\
                 at = [{x}.5, {y}]\n{troops}\n{late}"
            ));
        }
    }
    units
}

/// The keys that say what kind of troops a unit is.
fn troops(rng: &mut StdRng, rules: &str, number: usize) -> String {
    let kind = pick(
        rng,
        &[
            "infantry",
            "infantry",
            "infantry",
            "infantry",
            "cavalry",
            "artillery",
        ],
    );
    match (rules, kind) {
        ("pike", "artillery") if number % 2 == 1 => "kind = \"leader\"".to_owned(),
        ("ladder", "infantry") => {
            let weapon = pick(rng, &["dreyse", "chassepot"]);
            let grade = rng.random_range(1..=3);
            format!("kind = \"infantry\"\nweapon = \"{weapon}\"\ngrade = {grade}")
        }
        ("pike" | "ladder", _) => format!("kind = \"{kind}\""),
        (_, "infantry") => {
            let formation = pick(rng, &["line", "line", "double line", "column", "skirmish"]);
            format!("kind = \"infantry\"\nformation = \"{formation}\"")
        }
        (_, "cavalry") => {
            let bases = rng.random_range(4..=6);
            let formation = pick(rng, &["line", "column", "foragers"]);
            format!("kind = \"cavalry\"\nbases = {bases}\nformation = \"{formation}\"")
        }
        _ => {
            let weapon = pick(rng, &["rifled", "smoothbore", "mitrailleuse"]);
            format!("kind = \"artillery\"\nweapon = \"{weapon}\"")
        }
    }
}

const CONDITIONS: [&str; 6] = [
    "enemy within 8",
    "enemy cavalry within 16",
    "charged",
    "enemy on flank",
    "losses over 4",
    "under fire",
];

/// Orders for about `percent` of the seat's units. The rules may refuse some.
pub fn orders(rng: &mut StdRng, view: &View, percent: u32) -> String {
    let mut pieces: Vec<_> = view.pieces().filter(|piece| piece.is_on_table()).collect();
    pieces.sort_by_key(|piece| piece.id());
    let (mine, others): (Vec<_>, Vec<_>) = pieces
        .into_iter()
        .partition(|piece| view.allegiance_of(piece) == Allegiance::Mine);
    let mut text = String::new();
    for piece in &mine {
        if !rng.random_ratio(percent, 100) {
            continue;
        }
        let unit = piece.id();
        if others.is_empty() {
            writeln!(text, "{unit}: advance {}", rng.random_range(1..9)).unwrap();
            continue;
        }
        let enemy = one_near(rng, piece, &others);
        let friend = one_near(rng, piece, &mine);
        let order = plain_order(rng, view, piece, enemy, friend);
        writeln!(text, "{unit}: {order}").unwrap();
        if rng.random_ratio(1, 4) {
            let condition = pick(rng, &CONDITIONS);
            let attack = attack(piece, enemy);
            let response = pick(rng, &["retire 3", "face nearest", &attack]);
            writeln!(text, "{unit} if {condition}: {response}").unwrap();
        }
    }
    text
}

/// The nearest to `piece` of a few of the `candidates`.
fn one_near<'a>(rng: &mut StdRng, piece: &Piece, candidates: &[&'a Piece]) -> &'a Piece {
    let few = candidates.sample(rng, 4);
    few.min_by_key(|other| other.pose.at.distance(piece.pose.at))
        .unwrap()
}

fn attack(piece: &Piece, enemy: &Piece) -> String {
    if piece.kind() == Kind::Artillery {
        format!("unlimber; fire at {}", enemy.id())
    } else {
        format!("charge {}", enemy.id())
    }
}

fn pace(rng: &mut StdRng, rules: &str, kind: Kind) -> &'static str {
    match (rules, kind) {
        ("pike" | "ladder", _) => "move",
        (_, Kind::Infantry) => pick(rng, &["march", "quick march", "column march"]),
        (_, Kind::Cavalry) => pick(rng, &["walk", "trot", "gallop"]),
        _ => "move",
    }
}

/// Something for a unit to do on the spot, such as a change of formation.
fn drill(rng: &mut StdRng, rules: &str, kind: Kind) -> &'static str {
    match (rules, kind) {
        ("pike", _) => "face nearest",
        ("ladder", Kind::Infantry) => pick(
            rng,
            &["form line", "skirmish", "lie down", "rally", "rally"],
        ),
        ("ladder", Kind::Cavalry) => "rally",
        (_, Kind::Infantry) => pick(
            rng,
            &[
                "form line",
                "form column",
                "form double line",
                "skirmish",
                "lie down",
            ],
        ),
        (_, Kind::Cavalry) => pick(rng, &["form line", "form column", "form foragers"]),
        _ => "unlimber",
    }
}

fn plain_order(
    rng: &mut StdRng,
    view: &View,
    piece: &Piece,
    enemy: &Piece,
    friend: &Piece,
) -> String {
    let offset = Point::new(rng.random_range(-1500..1500), rng.random_range(-2000..2000));
    let cell = view.field.grid.cell(piece.pose.at + offset);
    let names: Vec<_> = view
        .field
        .terrain
        .iter()
        .filter_map(|feature| feature.name.as_ref())
        .collect();
    let place = names
        .choose(rng)
        .map_or_else(|| cell.to_string(), ToString::to_string);
    let rules = view.settings.rules.as_str();
    let pace = pace(rng, rules, piece.kind());
    let drill = drill(rng, rules, piece.kind());
    let fire = if piece.kind() == Kind::Cavalry {
        ""
    } else {
        pick(rng, &["", "; fire", "; fire at nearest", "; hold fire"])
    };
    match rng.random_range(0..12) {
        0..=3 => attack(piece, enemy),
        4 | 5 => format!("{pace} to {cell}; {drill}{fire}"),
        6 => format!("{drill}; {pace} {}{fire}", rng.random_range(1..20)),
        7 => format!("occupy {place}{fire}"),
        8 => format!("retire {}; face {}", rng.random_range(1..6), enemy.id()),
        9 => format!("follow {}", friend.id()),
        10 => format!("{pace} to {} via {cell}", enemy.id()),
        _ => format!("face {}{fire}", rng.random_range(0..360)),
    }
}

/// The lines of `orders` that the rules accept, and then `ready`.
pub fn accepted(view: &View, orders: &str) -> String {
    // Few enough that every fault among them is reported.
    const LINES_AT_A_TIME: usize = 90;
    let lines = numbered(orders);
    let roster = view.roster();
    let mut refused = Vec::new();
    for chunk in lines.chunks(LINES_AT_A_TIME) {
        let sheet = read_orders(view, &roster, chunk.to_vec()).unwrap();
        refused.extend(sheet.faults.iter().map(|fault| fault.line));
    }
    let good = lines
        .iter()
        .filter(|(number, _)| !refused.contains(number))
        .map(|(_, line)| *line);
    good.chain(["ready"]).collect::<Vec<_>>().join("\n")
}
