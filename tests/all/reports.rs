//! Reports and maps.

use galloper::game::{Format, render};
use galloper::rules::advise;

use crate::battles::{fight, seeds};
use crate::commands::Desk;
use crate::generate;
use crate::language::BROOK;
use crate::table::id;

/// The receipt is the hash of a commit, which has a random nonce in it.
fn masked(report: &str) -> String {
    let at = report.rfind("Receipt").unwrap();
    let hash = report[at..]
        .split(|c: char| !c.is_ascii_hexdigit())
        .find(|word| word.len() == 64)
        .unwrap();
    report.replace(hash, "(receipt)")
}

#[test]
fn reports_read_as_they_did() {
    let desk = Desk::with(BROOK);
    insta::assert_snapshot!("briefing", masked(&desk.ok("report g --as france")));
    let orders = "fus1: column march to the ford\njag: occupy Grimont Wood\nguns: unlimber; fire at line2\nhus: gallop 12; charge mit\ngren1 if losses 1: lie down\nfus2: advance 30 cm";
    insta::assert_snapshot!("read-back", masked(&desk.submit("prussia", orders).1));
    (0..3).for_each(|_| drop(desk.ok("resolve g --force")));
    insta::assert_snapshot!("report-text", masked(&desk.ok("report g --as prussia")));
    let html = desk.ok("report g --as france --format html");
    let without_maps: String = html
        .split("</svg>")
        .map(|part| part.split("<svg").next().unwrap())
        .collect();
    insta::assert_snapshot!("report-html", masked(&without_maps));
}

fn attribute(tag: &str, name: &str) -> f64 {
    tag.split(&format!(" {name}=\""))
        .nth(1)
        .unwrap()
        .split('"')
        .next()
        .unwrap()
        .parse()
        .unwrap()
}

#[test]
fn in_random_battles_text_fits_a_mail_labels_keep_apart_and_the_examples_are_good_orders() {
    for seed in seeds(10) {
        fight(
            &generate::scenario(
                &mut generate::rng(seed),
                generate::GAMES[seed as usize % 5],
                12,
                8,
            ),
            seed,
            ["north", "south"],
            |_, _, table| {
                let view = table.0.view(Some(id("north")));
                let [text, svg] = [Format::Text, Format::Svg]
                    .map(|format| String::from_utf8(render(&view, format).unwrap()).unwrap());
                assert_eq!(text.lines().find(|line| line.chars().count() > 72), None);
                assert_eq!(
                    table
                        .read("north", &advise(&view).unwrap().examples.join("\n"))
                        .faults,
                    [],
                    "seed {seed}"
                );
                let plates: Vec<[f64; 4]> = svg
                    .lines()
                    .filter(|line| line.starts_with("<rect x"))
                    .map(|tag| ["x", "y", "width", "height"].map(|name| attribute(tag, name)))
                    .collect();
                for (number, a) in plates.iter().enumerate() {
                    let is_apart = |b: &[f64; 4], axis: usize| {
                        a[axis] + a[axis + 2] <= b[axis] + 1.0
                            || b[axis] + b[axis + 2] <= a[axis] + 1.0
                    };
                    assert!(
                        plates[..number]
                            .iter()
                            .all(|b| is_apart(b, 0) || is_apart(b, 1)),
                        "seed {seed}: labels overlap at {a:?}"
                    );
                }
                for piece in view.pieces().filter(|piece| piece.is_on_table()) {
                    assert!(
                        [format!(">{}<", piece.id()), format!(">{} ", piece.id())]
                            .iter()
                            .any(|label| svg.contains(label)),
                        "seed {seed}: {} has no label",
                        piece.id()
                    );
                }
            },
        );
    }
}

#[test]
fn names_stay_text_in_pages_and_maps() {
    let nasty = "<script>alert('x')</script> & ]]>";
    let desk = Desk::with(
        &[
            "The ford at Sainte-Barbe",
            "Grimont Wood",
            "15th Hussars",
            "Prussians",
        ]
        .iter()
        .fold(BROOK.to_owned(), |text, name| text.replace(name, nasty)),
    );
    for format in ["html", "svg"] {
        let page = desk.ok(&format!("report g --format {format}"));
        assert!(!page.contains("<script") && page.contains("script"));
    }
}

#[test]
fn the_png_has_its_lettering() {
    let desk = Desk::with(BROOK);
    let svg = desk.ok("report g --format svg");
    let bare: String = svg
        .lines()
        .filter(|line| !line.starts_with("<text"))
        .collect();
    assert!(
        galloper::report::map::png(&svg).unwrap() != galloper::report::map::png(&bare).unwrap()
    );
}

#[test]
fn the_forecast_of_a_large_army_says_how_far_it_has_looked() {
    let unit = |number: u32, side: &str, y: u32| {
        format!(
            "[[unit]]\nid = \"{side}{number}\"\nside = \"{side}\"\nkind = \"infantry\"\nat = [{}, {y}]\n",
            8 + number * 12
        )
    };
    let head = "title = 'x'\nturns = 99\ntable = { width = 1300, depth = 200 }\nside = [{ id = 'blue', edge = 'north' }, { id = 'red', edge = 'south' }]\n";
    let table = crate::table::Table::new(&format!(
        "{head}{}{}",
        (0..100)
            .map(|number| unit(number, "blue", 5))
            .collect::<String>(),
        unit(0, "red", 195)
    ));
    let words = |orders: &str| {
        galloper::game::read_back(
            &table.0.view(Some("blue".into())),
            &table.read("blue", orders),
        )
        .unwrap()
        .text()
        .unwrap()
    };
    // 60" at 3" a turn. 800 moves are eight more turns for a hundred units.
    assert!(
        words("blue0: march 60").contains("It all takes 20 turns")
            && words("all: march 60").contains("It takes more than 9 turns")
    );
}
