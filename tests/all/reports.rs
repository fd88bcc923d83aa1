//! Reports and maps: snapshots of their wording, and checks of their layout in random battles.

use galloper::game::{Format, read_back, render};
use galloper::report::map::png;
use galloper::rules::advise;
use galloper::view::View;

use crate::battles::{fight, seeds};
use crate::commands::Desk;
use crate::generate::{self, GAMES, rng};
use crate::language::BROOK;
use crate::table::{Table, id};

const HASH_DIGITS: usize = 64;
const MAIL_COLUMNS: usize = 72;

/// The receipt is the hash of a commit, which has a random nonce in it.
fn without_receipt(report: &str) -> String {
    let heading = report.rfind("Receipt").expect("no receipt was found");
    let mut words = report[heading..].split(|c: char| !c.is_ascii_hexdigit());
    let hash = words.find(|word| word.len() == HASH_DIGITS).unwrap();
    report.replace(hash, "(receipt)")
}

fn without_maps(html: &str) -> String {
    assert!(
        html.contains("<svg") && html.contains("</svg>"),
        "no map was found"
    );
    html.split("</svg>")
        .map(|part| part.split("<svg").next().unwrap())
        .collect()
}

#[test]
fn reports_read_as_they_did() {
    let desk = Desk::with(BROOK);
    insta::assert_snapshot!(
        "briefing",
        without_receipt(&desk.ok("report g --as france"))
    );
    let orders = "fus1: column march to the ford\n\
                  jag: occupy Grimont Wood\n\
                  guns: unlimber; fire at line2\n\
                  hus: gallop 12; charge mit\n\
                  gren1 if losses 1: lie down\n\
                  fus2: advance 30 cm";
    insta::assert_snapshot!(
        "read-back",
        without_receipt(&desk.submit("prussia", orders).1)
    );
    for _ in 0..3 {
        desk.ok("resolve g --force");
    }
    insta::assert_snapshot!(
        "report-text",
        without_receipt(&desk.ok("report g --as prussia"))
    );
    let html = desk.ok("report g --as france --format html");
    insta::assert_snapshot!("report-html", without_receipt(&without_maps(&html)));
}

/// The rectangle that a label is written on, in pixels.
#[derive(Debug)]
struct LabelBox {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
}

impl LabelBox {
    fn parse(tag: &str) -> Self {
        let left = attribute(tag, "x");
        let top = attribute(tag, "y");
        Self {
            left,
            top,
            right: left + attribute(tag, "width"),
            bottom: top + attribute(tag, "height"),
        }
    }

    fn is_apart_from(&self, other: &Self) -> bool {
        // The map rounds to whole pixels.
        const SLACK: f64 = 1.0;
        self.right <= other.left + SLACK
            || other.right <= self.left + SLACK
            || self.bottom <= other.top + SLACK
            || other.bottom <= self.top + SLACK
    }
}

fn attribute(tag: &str, name: &str) -> f64 {
    let (_, rest) = tag.split_once(&format!(" {name}=\"")).unwrap();
    let (value, _) = rest.split_once('"').unwrap();
    value.parse().unwrap()
}

fn assert_labels_keep_apart(svg: &str, seed: u64) {
    let tags = svg.lines().filter(|line| line.starts_with("<rect x"));
    let labels: Vec<LabelBox> = tags.map(LabelBox::parse).collect();
    assert!(
        labels.len() >= 2,
        "seed {seed}: no labels were found to compare"
    );
    for (index, label) in labels.iter().enumerate() {
        assert!(
            labels[..index]
                .iter()
                .all(|earlier| label.is_apart_from(earlier)),
            "seed {seed}: labels overlap at {label:?}"
        );
    }
}

fn assert_units_are_labelled(view: &View, svg: &str, seed: u64) {
    for piece in view.pieces().filter(|piece| piece.is_on_table()) {
        let unit = piece.id();
        assert!(
            svg.contains(&format!(">{unit}<")) || svg.contains(&format!(">{unit} ")),
            "seed {seed}: {unit} has no label"
        );
    }
}

fn rendered(view: &View, format: Format) -> String {
    String::from_utf8(render(view, format).unwrap()).unwrap()
}

#[test]
fn in_random_battles_text_fits_a_mail_labels_keep_apart_and_the_examples_are_good_orders() {
    for seed in seeds(10) {
        let game = GAMES[seed as usize % GAMES.len()];
        let scenario = generate::scenario(&mut rng(seed), game, 12, 8);
        let mut examples_read = 0;
        fight(&scenario, seed, ["north", "south"], |_, _, table| {
            let view = table.0.view(Some(id("north")));

            let text = rendered(&view, Format::Text);
            assert!(text.lines().count() > 1, "seed {seed}: the report is empty");
            assert_eq!(
                text.lines()
                    .find(|line| line.chars().count() > MAIL_COLUMNS),
                None
            );

            let examples = advise(&view).unwrap().examples;
            assert_eq!(
                table.read("north", &examples.join("\n")).faults,
                [],
                "seed {seed}"
            );
            examples_read += examples.len();

            let svg = rendered(&view, Format::Svg);
            assert_labels_keep_apart(&svg, seed);
            assert_units_are_labelled(&view, &svg, seed);
        });
        assert!(examples_read > 0, "seed {seed}: no report had an example");
    }
}

#[test]
fn names_stay_text_in_pages_and_maps() {
    let markup = "<script>alert('x')</script> & ]]>";
    let mut scenario = BROOK.to_owned();
    for name in [
        "The ford at Sainte-Barbe",
        "Grimont Wood",
        "15th Hussars",
        "Prussians",
    ] {
        assert!(scenario.contains(name), "the scenario has no {name}");
        scenario = scenario.replace(name, markup);
    }
    let desk = Desk::with(&scenario);
    for format in ["html", "svg"] {
        let page = desk.ok(&format!("report g --format {format}"));
        assert!(!page.contains("<script"), "{format}");
        assert!(
            page.contains("script") && page.contains("alert("),
            "the {format} shows none of the names"
        );
    }
}

#[test]
fn the_png_has_its_lettering() {
    let desk = Desk::with(BROOK);
    let svg = desk.ok("report g --format svg");
    let is_lettering = |line: &str| line.starts_with("<text");
    assert!(svg.lines().any(is_lettering), "no lettering was found");
    let unlettered: String = svg.lines().filter(|line| !is_lettering(line)).collect();
    assert!(png(&svg).unwrap() != png(&unlettered).unwrap());
}

#[test]
fn the_forecast_of_a_large_army_says_how_far_it_has_looked() {
    let unit = |number: u32, side: &str, y: u32| {
        let x = 8 + number * 12;
        format!(
            "[[unit]]\nid = '{side}{number}'\nside = '{side}'\n\
             kind = 'infantry'\nat = [{x}, {y}]\n"
        )
    };
    let head = "title = 'x'\nturns = 99\ntable = { width = 1300, depth = 200 }\n\
                side = [{ id = 'blue', edge = 'north' }, { id = 'red', edge = 'south' }]\n";
    let blues: String = (0..100).map(|number| unit(number, "blue", 5)).collect();
    let red = unit(0, "red", 195);
    let table = Table::new(&format!("{head}{blues}{red}"));
    let view = table.0.view(Some(id("blue")));
    let read = |orders: &str| {
        read_back(&view, &table.read("blue", orders))
            .unwrap()
            .text()
            .unwrap()
    };
    // 60" at 3" a turn. 800 moves are eight more turns for a hundred units.
    assert!(read("blue0: march 60").contains("It all takes 20 turns"));
    assert!(read("all: march 60").contains("It takes more than 9 turns"));
}
