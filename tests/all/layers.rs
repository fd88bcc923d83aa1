//! The order in which modules may import each other.

use std::path::{Path, PathBuf};

/// Each may use only those after it. So `report` and `deputy` cannot reach `rules` or `history`, where the whole state is.
const LAYERS: [&str; 22] = [
    "cli",
    "web",
    "office",
    "audit",
    "simulation",
    "game",
    "history",
    "rules",
    "deputy",
    "report",
    "view",
    "orders",
    "scenario",
    "post",
    "store",
    "dice",
    "geometry",
    "lexer",
    "quotes",
    "words",
    "id",
    "error",
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

fn each_file(layer: &str, mut check: impl FnMut(&Path, &str)) {
    for file in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)) {
        check(&file, &std::fs::read_to_string(&file).unwrap());
    }
}

#[test]
fn imports_run_down_the_layers() {
    for (depth, layer) in LAYERS.iter().enumerate() {
        each_file(layer, |file, text| {
            for rest in text.split("crate::").skip(1) {
                let path = if rest.starts_with('{') {
                    rest.split('}').next()
                } else {
                    rest.split(|c: char| !c.is_alphabetic()).next()
                };
                let mut used = path.unwrap().split(['{', ',']).map(str::trim).filter(|name| !name.is_empty());
                assert!(used.all(|name| LAYERS[depth..].contains(&name)), "{file:?} uses crate::{path:?}");
            }
        });
    }
}

#[test]
fn the_rules_use_no_floats_files_clock_or_chance_of_their_own() {
    each_file("rules", |file, text| {
        let code = text.replace("\"f64\"", "");
        assert_eq!(
            ["f64", "f32", "std::fs", "jiff", "Instant", "rand::", "crate::store", "crate::email"]
                .iter()
                .find(|word| code.contains(**word)),
            None,
            "{file:?}"
        );
    });
}
