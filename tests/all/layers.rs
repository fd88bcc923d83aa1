//! Checks the shape of the crate: imports run down the layers, and no files import each other in a
//! circle. It reads the sources as text and needs only the standard library.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each may import only those after it. So `report` cannot reach the state of a game.
const LAYERS: [&str; 25] = [
    "cli",
    "web",
    "tick",
    "audit",
    "export",
    "simulation",
    "game",
    "deputy",
    "visibility",
    "history",
    "campaign",
    "rules",
    "engine",
    "report",
    "view",
    "model",
    "orders",
    "scenario",
    "email",
    "store",
    "dice",
    "geometry",
    "id",
    "error",
    "text",
];

/// Layers that hold the whole state, which a deputy must not see although they are below it.
const HIDDEN_FROM_DEPUTY: [&str; 2] = ["visibility", "history"];

#[test]
fn every_top_level_module_is_a_layer() {
    for file in Sources::of_this_crate().files.values() {
        if let Some(layer) = file.layer() {
            assert!(LAYERS.contains(&layer), "add {layer} to LAYERS");
        }
    }
}

#[test]
fn imports_run_down_the_layers() {
    let faults = Sources::of_this_crate().forbidden_imports();
    assert!(
        faults.is_empty(),
        "\n{}\n",
        Vec::from_iter(faults).join("\n")
    );
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let sources = Sources::of_this_crate();
    let imports = sources.imports();
    let mut listing = String::new();
    for circle in circles(&imports) {
        listing += "\nThese files import each other:\n";
        for file in &circle {
            let others = Vec::from_iter(imports[file].intersection(&circle).copied());
            listing += &format!("  {file} -> {}\n", others.join(", "));
        }
    }
    assert!(listing.is_empty(), "{listing}");
}

#[test]
fn the_rules_use_no_floats_files_clock_or_chance_of_their_own() {
    const WORDS: [&str; 5] = ["f64", "f32", "jiff", "Instant", "SystemTime"];
    const PATHS: [&[&str]; 4] = [
        &["std", "fs"],
        &["rand"],
        &["crate", "store"],
        &["crate", "email"],
    ];
    for file in Sources::of_this_crate().files.values() {
        if !matches!(file.layer(), Some("rules" | "engine")) {
            continue;
        }
        for word in WORDS {
            let is_used = file.tokens.iter().any(|reply_key| reply_key.contains(word));
            assert!(!is_used, "{} uses {word}", file.name);
        }
        for path in file.imports.iter().chain(&file.reexports) {
            let is_banned = PATHS.iter().any(|banned| starts_with(path, banned));
            assert!(!is_banned, "{} uses {}", file.name, path.join("::"));
        }
    }
}

#[test]
fn only_its_mod_line_names_a_rule_set_outside_its_folder() {
    let sources = Sources::of_this_crate();
    let rule_sets: Vec<&str> = sources
        .files
        .values()
        .filter_map(|file| file.name.strip_prefix("rules/")?.strip_suffix("/mod.rs"))
        .collect();
    assert!(rule_sets.len() > 1, "{rule_sets:?}");
    for rule_set in rule_sets {
        let folder = format!("rules/{rule_set}/");
        for file in sources
            .files
            .values()
            .filter(|file| !file.name.starts_with(&folder))
        {
            let mentions = file
                .tokens
                .iter()
                .filter(|reply_key| *reply_key == rule_set)
                .count();
            let expected = usize::from(file.name == "rules/mod.rs");
            assert_eq!(mentions, expected, "{rule_set} in {}", file.name);
        }
    }
}

#[test]
fn the_checker_finds_circles_however_they_are_written() {
    let ways_to_import_b = [
        "use super::b::B;",
        "use crate::game::{c::C, b::{self, B as Other}};",
        "use super::Renamed;",
        "use super::FromGlob;",
        "fn f() { self::super::b::f() }",
        "fn f<'a>(_: &'a str) -> char { crate::game::b::f('\"'); '\\'' }",
        "mod inner { use super::super::b::B; }",
    ];
    for a in ways_to_import_b {
        assert_eq!(made_up_circles(a), [["game/a.rs", "game/b.rs"]], "{a}");
    }
    let through_parent = made_up_circles("use super::Shared;");
    assert_eq!(through_parent, [["game/a.rs", "game/b.rs", "game/mod.rs"]]);
}

#[test]
fn the_checker_ignores_what_is_not_an_import() {
    let harmless = [
        "use super::c::C;",
        "pub(crate) use super::b::B;",
        "// super::b::B\n/* /* */ super::b::B */",
        r##"const A: [&str; 2] = ["\" super::b::B", r#"" super::b::B"#];"##,
        "#[cfg(test)] mod tests { fn f() {} use crate::game::b::B; }",
    ];
    for a in harmless {
        assert!(made_up_circles(a).is_empty(), "{a}");
    }
}

#[test]
fn the_checker_finds_forbidden_imports() {
    let sources = Sources::new([
        ("game/mod.rs", "use crate::history::State;"),
        (
            "deputy/mod.rs",
            "use crate::{engine::Battle, history::State};",
        ),
        ("report/map.rs", "pub use super::super::engine::Battle;"),
    ]);
    let expected = [
        "deputy/mod.rs imports history",
        "report/map.rs imports engine",
    ];
    assert_eq!(Vec::from_iter(sources.forbidden_imports()), expected);
}

/// The circles in a small crate where `b.rs` imports `a.rs`, whose text is given.
fn made_up_circles(a: &str) -> Vec<Vec<String>> {
    let parent = "mod a; mod b; mod c; pub use b::B as Renamed; pub use c::*; pub use b::*;
                  pub struct Shared(b::B);";
    let sources = Sources::new([
        ("game/mod.rs", parent),
        ("game/a.rs", a),
        (
            "game/b.rs",
            "use super::a::A; pub struct B; pub struct FromGlob;",
        ),
        ("game/c.rs", "pub struct C;"),
    ]);
    let mut found = Vec::new();
    for circle in circles(&sources.imports()) {
        found.push(circle.into_iter().map(str::to_owned).collect());
    }
    found
}

/// The segments of a Rust path, such as `crate::geometry::Point`.
type RustPath = Vec<String>;

/// For each file, the files that it imports.
type Imports<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

fn starts_with(path: &[String], prefix: &[&str]) -> bool {
    path.get(..prefix.len())
        .is_some_and(|start| start == prefix)
}

/// Each largest set of files that can all reach each other.
fn circles<'a>(imports: &Imports<'a>) -> BTreeSet<BTreeSet<&'a str>> {
    let mut reach = Imports::new();
    for file in imports.keys() {
        reach.insert(file, reachable_from(file, imports));
    }
    let mut circles = BTreeSet::new();
    for (file, reached) in &reach {
        let mut circle = reached.clone();
        circle.retain(|other| reach[other].contains(file));
        if !circle.is_empty() {
            circles.insert(circle);
        }
    }
    circles
}

fn reachable_from<'a>(start: &str, imports: &Imports<'a>) -> BTreeSet<&'a str> {
    let mut reached = BTreeSet::new();
    let mut waiting = Vec::from_iter(imports[start].iter().copied());
    while let Some(file) = waiting.pop() {
        if reached.insert(file) {
            waiting.extend(&imports[file]);
        }
    }
    reached
}

/// The files of a crate, by the path of their module from `crate`.
struct Sources {
    files: BTreeMap<RustPath, SourceFile>,
}

impl Sources {
    fn new<'a>(texts: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut files = BTreeMap::new();
        for (name, text) in texts {
            let file = SourceFile::parse(name, text);
            files.insert(file.module.clone(), file);
        }
        Self { files }
    }

    fn of_this_crate() -> Self {
        let mut texts = BTreeMap::new();
        let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        read_folder(&src, "", &mut texts);
        texts.remove("main.rs");
        Self::new(
            texts
                .iter()
                .map(|(name, text)| (name.as_str(), text.as_str())),
        )
    }

    fn forbidden_imports(&self) -> BTreeSet<String> {
        let mut faults = BTreeSet::new();
        for file in self.files.values() {
            let Some(layer) = file.layer() else { continue };
            for path in file.imports.iter().chain(&file.reexports) {
                if let [root, imported, ..] = path.as_slice()
                    && root == "crate"
                    && !may_import(layer, imported)
                {
                    faults.insert(format!("{} imports {imported}", file.name));
                }
            }
        }
        faults
    }

    fn imports(&self) -> Imports<'_> {
        let mut imports = Imports::new();
        for file in self.files.values() {
            let mut imported = BTreeSet::new();
            for path in &file.imports {
                if let Some(other) = self.defining_file(path)
                    && other.name != file.name
                {
                    imported.insert(other.name.as_str());
                }
            }
            imports.insert(&file.name, imported);
        }
        imports
    }

    /// The file that defines what `path` names, or `None` if that is in another crate.
    fn defining_file(&self, path: &[String]) -> Option<&SourceFile> {
        let mut prefixes = (1..=path.len()).rev().map(|length| &path[..length]);
        let file = prefixes.find_map(|prefix| self.files.get(prefix))?;
        let [name, rest @ ..] = &path[file.module.len()..] else {
            return Some(file);
        };
        if let Some(target) = file.aliases.get(name) {
            return self.defining_file(&[target, rest].concat());
        }
        if file.defines(name) {
            return Some(file);
        }
        for reexport in &file.reexports {
            if let [module @ .., last] = reexport.as_slice()
                && last == "*"
                && self.files.contains_key(module)
                && let Some(other) =
                    self.defining_file(&[module, std::slice::from_ref(name)].concat())
                && other.defines(name)
            {
                return Some(other);
            }
        }
        Some(file)
    }
}

fn may_import(layer: &str, imported: &str) -> bool {
    if layer == "deputy" && HIDDEN_FROM_DEPUTY.contains(&imported) {
        return false;
    }
    let mut from_layer_down = LAYERS.iter().skip_while(|&&other| other != layer);
    from_layer_down.any(|&other| other == imported)
}

/// Adds the text of every Rust file under `folder`, with `prefix` before its name.
fn read_folder(folder: &Path, prefix: &str, texts: &mut BTreeMap<String, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let entry = entry.unwrap();
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            read_folder(&entry.path(), &format!("{name}/"), texts);
        } else if name.ends_with(".rs") {
            texts.insert(name, fs::read_to_string(entry.path()).unwrap());
        }
    }
}

/// What one file names. Its paths start with `crate` or with the name of another crate or a type.
#[derive(Default)]
struct SourceFile {
    /// Its path under `src`.
    name: String,
    module: RustPath,
    tokens: Vec<String>,
    /// The names of the modules that it declares.
    children: Vec<String>,
    /// Paths in private `use` items and in code.
    imports: Vec<RustPath>,
    /// Paths in `pub use` items.
    reexports: Vec<RustPath>,
    /// The path behind each name that a `use` item brings in.
    aliases: BTreeMap<String, RustPath>,
}

impl SourceFile {
    fn parse(name: &str, text: &str) -> Self {
        let mut module = vec!["crate".to_owned()];
        for segment in name.trim_end_matches(".rs").split('/') {
            if segment != "mod" && name != "lib.rs" {
                module.push(segment.to_owned());
            }
        }
        let tokens = tokenize(text);
        let mut file = Self {
            name: name.to_owned(),
            module: module.clone(),
            tokens: tokens.clone(),
            ..Self::default()
        };
        for pair in tokens.windows(2) {
            if pair[0] == "mod" {
                file.children.push(pair[1].clone());
            }
        }
        let mut paths_in_code = Vec::new();
        file.read_module(&tokens, &module, &mut paths_in_code);
        // A `use` item may come after the code that relies on it.
        for path in paths_in_code {
            match file.aliases.get(&path[0]) {
                Some(target) => file.imports.push([target, &path[1..]].concat()),
                None => file.imports.push(path),
            }
        }
        file
    }

    fn layer(&self) -> Option<&str> {
        self.module.get(1).map(String::as_str)
    }

    fn defines(&self, name: &str) -> bool {
        const KEYWORDS: [&str; 7] = ["struct", "enum", "trait", "type", "fn", "const", "static"];
        let mut pairs = self.tokens.windows(2);
        pairs.any(|pair| pair[1] == name && KEYWORDS.contains(&pair[0].as_str()))
    }

    /// Reads the tokens of the whole file, or of a module written inside it.
    fn read_module(
        &mut self,
        mut tokens: &[String],
        module: &[String],
        paths_in_code: &mut Vec<RustPath>,
    ) {
        while let Some(first) = tokens.first() {
            let length = if starts_with(tokens, &["#", "[", "cfg", "(", "test", ")", "]"]) {
                item_length(tokens)
            } else if first == "mod" {
                let length = item_length(tokens);
                let inner = [module, &tokens[1..2]].concat();
                self.read_module(&tokens[2..length], &inner, paths_in_code);
                length
            } else if let Some(start) = use_tree_start(tokens) {
                let length = tokens
                    .iter()
                    .position(|reply_key| reply_key == ";")
                    .unwrap();
                for (alias, path) in flatten_use_tree(&tokens[start..length]) {
                    let path = self.absolute(&path, module);
                    self.aliases.insert(alias, path.clone());
                    if first == "pub" {
                        self.reexports.push(path);
                    } else {
                        self.imports.push(path);
                    }
                }
                length
            } else if first == "." && tokens.get(2).is_some_and(|after| after != "::") {
                // A field or a method, whatever else has that name.
                if is_word(&tokens[1]) { 2 } else { 1 }
            } else if is_word(first) {
                let path = leading_path(tokens);
                let length = 2 * path.len() - 1;
                if path.len() > 1 {
                    paths_in_code.push(self.absolute(&path, module));
                } else if first.starts_with(char::is_uppercase)
                    || tokens.get(1).is_some_and(|next| next == "(")
                {
                    paths_in_code.push(path);
                }
                length
            } else {
                1
            };
            tokens = &tokens[length..];
        }
    }

    /// `path`, as written in `module`, with any leading `self`, `super` or child spelt out.
    fn absolute(&self, path: &[String], module: &[String]) -> RustPath {
        if !matches!(path[0].as_str(), "self" | "super") && !self.children.contains(&path[0]) {
            return path.to_vec();
        }
        let mut absolute = module.to_vec();
        for segment in path {
            if segment == "super" {
                absolute.pop();
            } else if segment != "self" {
                absolute.push(segment.clone());
            }
        }
        absolute
    }
}

/// How many tokens make up the item that `tokens` starts with.
fn item_length(tokens: &[String]) -> usize {
    let mut depth = 0;
    for (index, reply_key) in tokens.iter().enumerate() {
        match reply_key.as_str() {
            "{" | "[" | "(" => depth += 1,
            "}" | "]" | ")" => depth -= 1,
            _ => {}
        }
        if depth <= 0 && (reply_key == "}" || reply_key == ";") {
            return index + 1;
        }
    }
    tokens.len()
}

/// If `tokens` starts with a `use` item, the index of the token after `use`.
fn use_tree_start(tokens: &[String]) -> Option<usize> {
    let keyword = if starts_with(tokens, &["pub", "("]) {
        tokens.iter().position(|reply_key| reply_key == ")")? + 1
    } else if starts_with(tokens, &["pub"]) {
        1
    } else {
        0
    };
    // `use<..>` is a bound on a return type.
    if tokens.get(keyword)? == "use" && tokens.get(keyword + 1)? != "<" {
        Some(keyword + 1)
    } else {
        None
    }
}

/// Each name that a tree such as `a::{b, c::{self, d as e}}` brings in, with its whole path.
fn flatten_use_tree(tree: &[String]) -> Vec<(String, RustPath)> {
    let mut names = Vec::new();
    let mut path = RustPath::new();
    // The length of `path` at each brace that is still open.
    let mut open_braces = Vec::new();
    let mut tokens = tree.iter().peekable();
    while let Some(reply_key) = tokens.next() {
        match reply_key.as_str() {
            "::" => {}
            "{" => open_braces.push(path.len()),
            "}" => path.truncate(open_braces.pop().unwrap()),
            "," => path.truncate(*open_braces.last().unwrap()),
            "as" => names.push((tokens.next().unwrap().clone(), path.clone())),
            _ => {
                if reply_key != "self" || path.is_empty() {
                    path.push(reply_key.clone());
                }
                if tokens.peek().is_none_or(|&next| next == "," || next == "}") {
                    names.push((path.last().unwrap().clone(), path.clone()));
                }
            }
        }
    }
    names
}

/// The path that `tokens` starts with.
fn leading_path(tokens: &[String]) -> RustPath {
    let mut path = vec![tokens[0].clone()];
    for pair in tokens[1..].chunks(2) {
        match pair {
            [colons, name] if colons == "::" && is_word(name) => path.push(name.clone()),
            _ => break,
        }
    }
    path
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn is_word(reply_key: &str) -> bool {
    reply_key.starts_with(is_word_character)
}

/// Splits Rust into words, `::` and single marks, leaving out comments, strings and characters.
fn tokenize(mut text: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        if let Some(length) = comment_length(text).or_else(|| literal_length(text)) {
            text = &text[length..];
            continue;
        }
        let length = if is_word_character(first) {
            text.find(|next| !is_word_character(next))
                .unwrap_or(text.len())
        } else if text.starts_with("::") {
            2
        } else {
            first.len_utf8()
        };
        if !first.is_whitespace() {
            tokens.push(text[..length].to_owned());
        }
        text = &text[length..];
    }
    tokens
}

/// The length in bytes of the comment that `text` starts with.
fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    let mut rest = text.strip_prefix("/*")?;
    while !rest.starts_with("*/") {
        let first = rest.chars().next()?;
        rest = &rest[comment_length_if_block(rest).unwrap_or(first.len_utf8())..];
    }
    Some(text.len() - rest.len() + "*/".len())
}

/// Block comments nest, but `//` means nothing inside one.
fn comment_length_if_block(text: &str) -> Option<usize> {
    if text.starts_with("/*") {
        comment_length(text)
    } else {
        None
    }
}

/// The length in bytes of the string or character that `text` starts with.
fn literal_length(text: &str) -> Option<usize> {
    if let Some(raw) = text.strip_prefix('r').or_else(|| text.strip_prefix("br")) {
        let after_hashes = raw.trim_start_matches('#');
        let closing = format!("\"{}", &raw[..raw.len() - after_hashes.len()]);
        let (_, rest) = after_hashes.strip_prefix('"')?.split_once(&closing)?;
        return Some(text.len() - rest.len());
    }
    let mut characters = text.chars();
    let quote = characters.next()?;
    let is_character =
        quote == '\'' && (text.starts_with("'\\") || text.chars().nth(2) == Some('\''));
    if quote != '"' && !is_character {
        return None;
    }
    loop {
        let character = characters.next()?;
        if character == quote {
            return Some(text.len() - characters.as_str().len());
        }
        if character == '\\' {
            characters.next();
        }
    }
}
