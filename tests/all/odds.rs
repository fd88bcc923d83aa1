//! The odds in a read-back, against every way that the dice can fall.

use galloper::dice::Dice;
use galloper::game::read_back;

use crate::table::{Table, id};

/// Gives each label the die that it names by its end, and any other a 1.
struct Fixed([(&'static str, u8); 2]);

impl Dice for Fixed {
    fn roll(&mut self, label: &str, count: usize, _: u8) -> Vec<u8> {
        vec![
            self.0
                .iter()
                .find(|(end, _)| label.ends_with(end))
                .map_or(1, |(_, die)| *die);
            count
        ]
    }
}

/// The read-back of north's orders, and the table after each pair of dice.
fn enumerate(
    rules: &str,
    units: &str,
    orders: &str,
    labels: [&'static str; 2],
    sides: [u8; 2],
) -> (String, Vec<Table>) {
    let sides_text =
        "side = [{ id = \"north\", edge = \"north\" }, { id = \"south\", edge = \"south\" }]";
    let text = format!(
        "title = \"T\"\nrules = \"{rules}\"\nturns = 9\ntable = {{ width = 48, depth = 48 }}\n{sides_text}\nunit = [{units}]"
    );
    let table = Table::new(&text);
    let reading = read_back(
        &table.0.view(Some(id("north"))),
        &table.read("north", orders),
    )
    .unwrap()
    .text()
    .unwrap();
    let play = |one, other| {
        let mut table = Table::new(&text);
        table.order("north", orders);
        table.order("south", "all infantry: hold fire");
        table.play(&mut Fixed([(labels[0], one), (labels[1], other)]));
        table
    };
    let tables = (1..=sides[0])
        .flat_map(|one| (1..=sides[1]).map(move |other| (one, other)))
        .map(|(one, other)| play(one, other));
    (
        reading.split_whitespace().collect::<Vec<_>>().join(" "),
        tables.collect(),
    )
}

fn pair(north: &str, south: &str) -> String {
    format!(
        "{{ id = \"ours\", side = \"north\", {north} }}, {{ id = \"theirs\", side = \"south\", {south} }}"
    )
}

fn count(tables: &[Table], test: impl Fn(&Table) -> bool) -> usize {
    tables.iter().filter(|table| test(table)).count()
}

// Luck of -2 to +2 comes up 1, 2, 3, 2 and 1 times in 9.

#[test]
fn the_shooting_ladder() {
    let units = pair(
        "kind = \"infantry\", at = \"C3\"",
        "kind = \"infantry\", at = \"C5\"",
    );
    let (reading, tables) = enumerate("ladder", &units, "ours: fire", ["own", "opposing"], [3, 3]);
    assert!(
        reading.contains(
            "1 in 9: 2 DP, prone. 2 in 9: 1 DP, retires, prone. 3 in 9: 1 DP, prone. 2 in 9: prone. 1 in 9: nothing."
        ),
        "{reading}"
    );
    assert_eq!(
        [0, 1, 2].map(|dps| count(&tables, |table| table.unit("theirs").piece.lost == dps)),
        [3, 5, 1]
    );
    assert_eq!(count(&tables, |table| table.unit("theirs").piece.prone), 8);
}

#[test]
fn the_melee_ladder() {
    let units = pair(
        "kind = \"cavalry\", grade = 3, at = \"C3\"",
        "kind = \"infantry\", at = \"C6\"",
    );
    let (reading, tables) = enumerate(
        "ladder",
        &units,
        "ours: charge theirs",
        ["own", "opposing"],
        [3, 3],
    );
    assert!(reading.contains("3 in 9: defender 2 DP, retires. 3 in 9: defender 1 DP, retires. 2 in 9: attacker 1 DP; defender 1 DP. 1 in 9: attacker 1 DP, retires."), "{reading}");
    assert_eq!(
        [(0, 2), (0, 1), (1, 1), (1, 0)].map(|dps| count(&tables, |table| (
            table.unit("ours").piece.lost,
            table.unit("theirs").piece.lost
        ) == dps)),
        [3, 3, 2, 1]
    );
}

#[test]
fn the_rallying_ladder() {
    let units = pair(
        "kind = \"infantry\", grade = 1, prone = true, at = \"C3\"",
        "kind = \"infantry\", at = \"C20\"",
    );
    let (reading, tables) = enumerate("ladder", &units, "ours: rally", ["own", "opposing"], [3, 3]);
    assert!(
        reading.contains("3 in 9: sheds 1 DP, rises. 3 in 9: rises. 3 in 9: nothing."),
        "{reading}"
    );
    assert_eq!(count(&tables, |table| table.unit("ours").piece.prone), 3);
}

#[test]
fn roundshot_and_the_chance_of_hitting_friends() {
    // The friend is wide enough to catch every swing, and lies wholly under the first red band: one colour in three.
    let friend =
        "{ id = \"friend\", side = \"north\", kind = \"infantry\", bases = 3, at = [20.25, 11.5] }";
    let units = format!(
        "{friend}, {}",
        pair(
            "kind = \"artillery\", at = [20.25, 4]",
            "kind = \"infantry\", at = [20.25, 28]"
        )
    );
    let (reading, tables) = enumerate(
        "pike",
        &units,
        "ours: fire at theirs\nfriend: hold fire",
        ["swing", "colour"],
        [6, 3],
    );
    assert!(
        reading.contains("The chance of hitting friends is 33%"),
        "{reading}"
    );
    assert_eq!(
        count(&tables, |table| table.unit("friend").piece.lost > 0),
        6
    );
    let hits: u32 = tables
        .iter()
        .map(|table| table.unit("theirs").piece.lost)
        .sum();
    assert!(
        hits > 0 && reading.contains(&format!("expect {:.1} hits", f64::from(hits) / 18.0)),
        "{reading}"
    );
}
