//! Seeded random scenarios and orders. The benchmarks use them too.

use std::fmt::Write;

use galloper::orders::Allegiance;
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

/// Two armies of `each` units in ranks, facing each other over broken ground. `game` is one of `GAMES`.
pub fn scenario(rng: &mut StdRng, game: &str, each: usize, turns: u32) -> Draft {
    scenario_among(rng, game, each, turns, 3 + each / 8)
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
    let files = each.div_ceil(2).clamp(4, (each * 3).isqrt().max(4));
    let ranks = each.div_ceil(files);
    let (width, depth) = (files * 17, ranks * 26 + 20);
    let counter_moves = pick(rng, &["sealed", "sealed", "live"]);
    let mut head = format!(
        "title = \"Random\"\nrules = \"{rules}\"\nturns = {turns}\ncounter_moves = \"{counter_moves}\"\n"
    );
    let (across, down) = if grid == "measured" {
        (width, depth)
    } else {
        (
            width / if grid == "hexes" { 5 } else { 6 } + 1,
            depth / 6 + 1,
        )
    };
    let terrain = if rules == "pike" && rng.random() {
        "terrain = true"
    } else {
        ""
    };
    writeln!(
        head,
        "[table]\ngrid = \"{grid}\"\nwidth = {across}\ndepth = {down}\n[house]\n{terrain}"
    )
    .unwrap();
    let middle = depth / 2;
    let (water, crossing) = *[
        ("stream", "ford"),
        ("stream", "bridge"),
        ("river", "bridge"),
    ]
    .choose(rng)
    .unwrap();
    writeln!(
        head,
        "[[terrain]]\nkind = \"{water}\"\npath = [[0, {}], [{}, {middle}], [{}, {middle}], [{width}, {}]]",
        middle - 2,
        width / 4,
        width * 3 / 4,
        middle + 2
    )
    .unwrap();
    for x in (width / 4..=width * 3 / 4).step_by(30) {
        writeln!(head, "[[terrain]]\nkind = \"{crossing}\"\nat = [{x}, {middle}]\n[[terrain]]\nkind = \"road\"\npath = [[{x}, 0], [{x}, {depth}]]").unwrap();
        writeln!(
            head,
            "[[objective]]\nname = \"Post {x}\"\nat = [{x}, {middle}]\npoints = 2"
        )
        .unwrap();
    }
    for number in 0..features {
        let (x, y, kind) = (
            rng.random_range(1..width - 13),
            rng.random_range(1..depth - 11),
            pick(rng, &["wood", "hill", "village", "wall", "hedge", "trench"]),
        );
        let (east, south) = (x + rng.random_range(6..12), y + rng.random_range(5..10));
        let shape = match kind {
            "wood" | "hill" | "village" => {
                format!(
                    "outline = [[{x}, {}], [{east}, {y}], [{east}, {south}], [{}, {south}]]",
                    y + 1,
                    x + 2
                )
            }
            _ => format!("path = [[{x}, {y}], [{east}, {}]]", y + 1),
        };
        writeln!(
            head,
            "[[terrain]]\nkind = \"{kind}\"\nname = \"{kind} {}\"\n{shape}",
            number + 1
        )
        .unwrap();
    }
    let mut units = Vec::new();
    for (side, prefix, away) in [("north", "blue", -1), ("south", "red", 1)] {
        for number in 0..each {
            let (x, y) = (
                number % files * 17 + 8,
                middle as i64 + away * (9 + (number / files) as i64 * 13),
            );
            let facts = match pick(
                rng,
                &[
                    "infantry",
                    "infantry",
                    "infantry",
                    "infantry",
                    "cavalry",
                    "artillery",
                ],
            ) {
                "artillery" if rules == "pike" && number % 2 == 1 => "kind = \"leader\"".to_owned(),
                kind if rules == "pike" => format!("kind = \"{kind}\""),
                "infantry" if rules == "ladder" => format!(
                    "kind = \"infantry\"\nweapon = \"{}\"\ngrade = {}",
                    pick(rng, &["dreyse", "chassepot"]),
                    rng.random_range(1..=3)
                ),
                kind if rules == "ladder" => format!("kind = \"{kind}\""),
                "infantry" => format!(
                    "kind = \"infantry\"\nformation = \"{}\"",
                    pick(rng, &["line", "line", "double line", "column", "skirmish"])
                ),
                "cavalry" => format!(
                    "kind = \"cavalry\"\nbases = {}\nformation = \"{}\"",
                    rng.random_range(4..=6),
                    pick(rng, &["line", "column", "foragers"])
                ),
                _ => format!(
                    "kind = \"artillery\"\nweapon = \"{}\"",
                    pick(rng, &["rifled", "smoothbore", "mitrailleuse"])
                ),
            };
            let late = if number % 8 == 7 { "arrives = 2\n" } else { "" };
            units.push(format!(
                "[[unit]]\nid = \"{prefix}{number}\"\nside = \"{side}\"\nat = [{x}.5, {y}]\n{facts}\n{late}"
            ));
        }
    }
    Draft {
        head,
        units,
        sides: ["north", "south"]
            .map(|side| format!("[[side]]\nid = \"{side}\"\nedge = \"{side}\"\n"))
            .into(),
    }
}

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
        if others.is_empty() {
            writeln!(text, "{}: advance {}", piece.id(), rng.random_range(1..9)).unwrap();
            continue;
        }
        let near = |rng: &mut StdRng, pieces: &[&galloper::model::Piece]| {
            pieces
                .sample(rng, 4)
                .min_by_key(|other| other.pose.at.distance(piece.pose.at))
                .unwrap()
                .id()
        };
        let (enemy, friend) = (near(rng, &others), near(rng, &mine));
        let offset = galloper::geometry::Point::new(
            rng.random_range(-1500..1500),
            rng.random_range(-2000..2000),
        );
        let cell = view.field.grid.cell(piece.pose.at + offset);
        let place = view
            .field
            .terrain
            .iter()
            .filter_map(|feature| feature.name.clone())
            .collect::<Vec<_>>()
            .choose(rng)
            .cloned()
            .unwrap_or(cell.to_string());
        let (pace, formation) = match piece.kind() {
            _ if view.settings.rules.as_str() == "pike" => ("move", "face nearest"),
            Kind::Infantry if view.settings.rules.as_str() == "ladder" => (
                "move",
                pick(
                    rng,
                    &["form line", "skirmish", "lie down", "rally", "rally"],
                ),
            ),
            Kind::Cavalry if view.settings.rules.as_str() == "ladder" => ("move", "rally"),
            Kind::Infantry => (
                pick(rng, &["march", "quick march", "column march"]),
                pick(
                    rng,
                    &[
                        "form line",
                        "form column",
                        "form double line",
                        "skirmish",
                        "lie down",
                    ],
                ),
            ),
            Kind::Cavalry => (
                pick(rng, &["walk", "trot", "gallop"]),
                pick(rng, &["form line", "form column", "form foragers"]),
            ),
            _ => ("move", "unlimber"),
        };
        let attack = if piece.kind() == Kind::Artillery {
            format!("unlimber; fire at {enemy}")
        } else {
            format!("charge {enemy}")
        };
        let fire = if piece.kind() == Kind::Cavalry {
            ""
        } else {
            pick(rng, &["", "; fire", "; fire at nearest", "; hold fire"])
        };
        let order = match rng.random_range(0..12) {
            0..=3 => attack.clone(),
            4 | 5 => format!("{pace} to {cell}; {formation}{fire}"),
            6 => format!("{formation}; {pace} {}{fire}", rng.random_range(1..20)),
            7 => format!("occupy {place}{fire}"),
            8 => format!("retire {}; face {enemy}", rng.random_range(1..6)),
            9 => format!("follow {friend}"),
            10 => format!("{pace} to {enemy} via {cell}"),
            _ => format!("face {}{fire}", rng.random_range(0..360)),
        };
        writeln!(text, "{}: {order}", piece.id()).unwrap();
        if rng.random_ratio(1, 4) {
            let when = pick(
                rng,
                &[
                    "enemy within 8",
                    "enemy cavalry within 16",
                    "charged",
                    "enemy on flank",
                    "losses over 4",
                    "under fire",
                ],
            );
            writeln!(
                text,
                "{} if {when}: {}",
                piece.id(),
                pick(rng, &["retire 3", "face nearest", &attack])
            )
            .unwrap();
        }
    }
    text
}

/// The lines of `orders` that the rules accept, and then `ready`.
pub fn accepted(view: &View, orders: &str) -> String {
    let lines = galloper::game::numbered(orders);
    let roster = view.roster();
    let faults = lines.chunks(90).flat_map(|lines| {
        galloper::rules::read_orders(view, &roster, lines.to_vec())
            .unwrap()
            .faults
    });
    let bad: Vec<usize> = faults.map(|fault| fault.line).collect();
    let good = lines
        .iter()
        .filter(|(number, _)| !bad.contains(number))
        .map(|(_, line)| *line);
    good.chain(["ready"]).collect::<Vec<_>>().join("\n")
}
