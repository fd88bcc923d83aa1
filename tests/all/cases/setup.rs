//! Turns the lines that set a case's table out into a scenario file.

use std::fmt::Write;

/// The parts of a scenario file that a case can fill in.
#[derive(Default)]
struct Sections {
    settings: String,
    table: String,
    house: String,
    /// Terrain, objectives and units.
    items: String,
}

impl Sections {
    fn add(&mut self, line: &str) {
        let (keyword, rest) = line.split_once(' ').unwrap();
        let words: Vec<&str> = rest.split_whitespace().collect();
        match keyword {
            "set" => writeln!(self.settings, "{rest}").unwrap(),
            "house" => writeln!(self.house, "{rest}").unwrap(),
            "table" => self.table = format!("width = {}\ndepth = {}", words[0], words[1]),
            "board" => self.table = format!("grid = \"{rest}\"\nwidth = 12\ndepth = 12"),
            "objective" => self.items += &objective(words[0], words[1]),
            "north" | "south" => self.items += &unit(keyword, rest),
            _ => self.items += &terrain(keyword, &words),
        }
    }
}

pub fn scenario(rules: &str, lines: &[&str]) -> String {
    let default_table = if rules == "ladder" {
        "width = 12\ndepth = 12"
    } else {
        "width = 72\ndepth = 48"
    };
    let mut sections = Sections {
        table: default_table.to_owned(),
        ..Sections::default()
    };
    for line in lines {
        sections.add(line);
    }
    let Sections {
        mut settings,
        table,
        mut house,
        items,
    } = sections;
    if !settings.contains("turns") {
        settings += "turns = 50\n";
    }
    if !house.contains("break_percent") {
        house += "break_percent = 100\n";
    }
    format!(
        "title = \"Case\"\nrules = \"{rules}\"\n{settings}\
         [table]\n{table}\n\
         [house]\n{house}\
         [[side]]\nid = \"north\"\nedge = \"north\"\n\
         [[side]]\nid = \"south\"\nedge = \"south\"\n\
         {items}"
    )
}

fn is_point(word: &str) -> bool {
    word.contains(',')
}

/// A point such as `10,20`, or a cell such as `C3`, in TOML.
fn place(word: &str) -> String {
    if is_point(word) {
        format!("[{word}]")
    } else {
        format!("\"{word}\"")
    }
}

fn objective(at: &str, points: &str) -> String {
    format!(
        "[[objective]]\nname = \"Flag {at}\"\nat = {}\npoints = {points}\n",
        place(at)
    )
}

fn terrain(kind: &str, words: &[&str]) -> String {
    let places = words
        .iter()
        .map(|word| place(word))
        .collect::<Vec<_>>()
        .join(", ");
    let has_points = words.iter().any(|word| is_point(word));
    let shape = match kind {
        "ford" | "bridge" => format!("at = {places}"),
        "wood" | "hill" | "village" if has_points => format!("outline = [{places}]"),
        "wood" | "hill" | "village" => format!("cells = [{places}]"),
        _ => format!("path = [{places}]"),
    };
    format!("[[terrain]]\nkind = \"{kind}\"\n{shape}\n")
}

fn unit(side: &str, text: &str) -> String {
    let (id, facts) = text.split_once(": ").unwrap();
    let keys: Vec<String> = facts.split(", ").map(unit_key).collect();
    format!(
        "[[unit]]\nid = \"{id}\"\nside = \"{side}\"\n{}\n",
        keys.join("\n")
    )
}

fn unit_key(fact: &str) -> String {
    let (key, value) = fact.split_once(' ').unwrap_or((fact, ""));
    match key {
        "infantry" | "cavalry" | "artillery" | "leader" => format!("kind = \"{fact}\""),
        "marksmen" | "prone" | "heavy" => format!("{fact} = true"),
        "at" => format!("at = {}", place(value)),
        "weapon" => format!("weapon = \"{value}\""),
        "bases" | "figures" | "facing" | "grade" | "arrives" => format!("{key} = {value}"),
        _ => format!("formation = \"{fact}\""),
    }
}
