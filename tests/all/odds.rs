//! The odds in a read-back, against every way that the dice can fall.

use galloper::dice::Dice;
use galloper::game::read_back;

use crate::table::{Table, id};

/// A die whose every face is tried.
#[derive(Clone, Copy)]
struct VariedDie {
    /// How its label ends.
    purpose: &'static str,
    sides: u8,
}

/// Luck of -2 to +2 comes up 1, 2, 3, 2 and 1 times in 9.
const LADDER_DICE: [VariedDie; 2] = [
    VariedDie {
        purpose: "own",
        sides: 3,
    },
    VariedDie {
        purpose: "opposing",
        sides: 3,
    },
];

/// Shows each of `dice` with its face, and any other die with a 1.
struct FixedDice {
    dice: [VariedDie; 2],
    faces: [u8; 2],
}

impl Dice for FixedDice {
    fn roll(&mut self, label: &str, count: usize, _: u8) -> Vec<u8> {
        let index = self
            .dice
            .iter()
            .position(|die| label.ends_with(die.purpose));
        let face = index.map_or(1, |index| self.faces[index]);
        vec![face; count]
    }
}

/// What north was told of its orders, and all that could come of them.
struct AllResults {
    read_back: String,
    /// The table after each pair of faces.
    tables: Vec<Table>,
}

impl AllResults {
    fn of(rules: &str, units: &str, orders: &str, dice: [VariedDie; 2]) -> Self {
        let scenario = format!(
            "title = 'T'\nrules = '{rules}'\nturns = 9\ntable = {{ width = 48, depth = 48 }}\n\
             side = [{{ id = 'north', edge = 'north' }}, {{ id = 'south', edge = 'south' }}]\n\
             unit = [{units}]"
        );
        let start = Table::new(&scenario);
        let view = start.0.view(Some(id("north")));
        let text = read_back(&view, &start.read("north", orders))
            .unwrap()
            .text()
            .unwrap();
        let mut tables = Vec::new();
        for first in 1..=dice[0].sides {
            for second in 1..=dice[1].sides {
                let mut table = Table::new(&scenario);
                table.order("north", orders);
                table.order("south", "all infantry: hold fire");
                table.play(&mut FixedDice {
                    dice,
                    faces: [first, second],
                });
                tables.push(table);
            }
        }
        Self {
            read_back: text.split_whitespace().collect::<Vec<_>>().join(" "),
            tables,
        }
    }

    #[track_caller]
    fn assert_says(&self, words: &str) {
        assert!(self.read_back.contains(words), "{}", self.read_back);
    }

    fn count(&self, test: impl Fn(&Table) -> bool) -> usize {
        self.tables.iter().filter(|table| test(table)).count()
    }
}

/// North's unit `ours` and south's unit `theirs`, each with these keys.
fn pair(ours: &str, theirs: &str) -> String {
    format!(
        "{{ id = 'ours', side = 'north', {ours} }}, \
         {{ id = 'theirs', side = 'south', {theirs} }}"
    )
}

fn lost(table: &Table, unit: &str) -> u32 {
    table.unit(unit).piece.lost
}

#[test]
fn the_shooting_ladder() {
    let units = pair(
        "kind = 'infantry', at = 'C3'",
        "kind = 'infantry', at = 'C5'",
    );
    let results = AllResults::of("ladder", &units, "ours: fire", LADDER_DICE);
    results.assert_says(
        "1 in 9: 2 DP, prone. 2 in 9: 1 DP, retires, prone. 3 in 9: 1 DP, prone. \
         2 in 9: prone. 1 in 9: nothing.",
    );
    let times_losing = |dps| results.count(|table| lost(table, "theirs") == dps);
    assert_eq!([0, 1, 2].map(times_losing), [3, 5, 1]);
    assert_eq!(results.count(|table| table.unit("theirs").piece.prone), 8);
}

#[test]
fn the_melee_ladder() {
    let units = pair(
        "kind = 'cavalry', grade = 3, at = 'C3'",
        "kind = 'infantry', at = 'C6'",
    );
    let results = AllResults::of("ladder", &units, "ours: charge theirs", LADDER_DICE);
    results.assert_says(
        "3 in 9: defender 2 DP, retires. 3 in 9: defender 1 DP, retires. \
         2 in 9: attacker 1 DP; defender 1 DP. 1 in 9: attacker 1 DP, retires.",
    );
    let times_losing = |ours, theirs| {
        results.count(|table| lost(table, "ours") == ours && lost(table, "theirs") == theirs)
    };
    assert_eq!(times_losing(0, 2), 3);
    assert_eq!(times_losing(0, 1), 3);
    assert_eq!(times_losing(1, 1), 2);
    assert_eq!(times_losing(1, 0), 1);
}

#[test]
fn the_rallying_ladder() {
    let units = pair(
        "kind = 'infantry', grade = 1, prone = true, at = 'C3'",
        "kind = 'infantry', at = 'C20'",
    );
    let results = AllResults::of("ladder", &units, "ours: rally", LADDER_DICE);
    results.assert_says("3 in 9: sheds 1 DP, rises. 3 in 9: rises. 3 in 9: nothing.");
    assert_eq!(results.count(|table| table.unit("ours").piece.prone), 3);
}

#[test]
fn roundshot_and_the_chance_of_hitting_friends() {
    // The friend is wide enough to catch every swing, and lies wholly under the first red band: one
    // colour in three.
    let friend =
        "{ id = 'friend', side = 'north', kind = 'infantry', bases = 3, at = [20.25, 11.5] }";
    let gun_and_target = pair(
        "kind = 'artillery', at = [20.25, 4]",
        "kind = 'infantry', at = [20.25, 28]",
    );
    let units = format!("{friend}, {gun_and_target}");
    let dice = [
        VariedDie {
            purpose: "swing",
            sides: 6,
        },
        VariedDie {
            purpose: "colour",
            sides: 3,
        },
    ];
    let results = AllResults::of(
        "pike",
        &units,
        "ours: fire at theirs\nfriend: hold fire",
        dice,
    );
    results.assert_says("The chance of hitting friends is 33%");
    assert_eq!(results.count(|table| lost(table, "friend") > 0), 6);
    let hits: u32 = results
        .tables
        .iter()
        .map(|table| lost(table, "theirs"))
        .sum();
    assert!(hits > 0);
    let average = f64::from(hits) / results.tables.len() as f64;
    results.assert_says(&format!("expect {average:.1} hits"));
}
