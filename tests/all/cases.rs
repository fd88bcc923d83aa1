//! Runs the plain-text rule cases in `tests/cases`. `tests/cases/README.md` describes their form.

use std::collections::VecDeque;
use std::fmt::Write;

use galloper::dice::Dice;
use galloper::geometry::{Inches, Point};
use galloper::model::{Action, Event, Mood};
use serde_json::{Value, json};

use crate::table::{Table, id};

/// Dice that a case has given, by the start of their label. Others miss, pass their test, or show 3 in a melee.
#[derive(Default)]
struct Loaded(Vec<(String, VecDeque<u8>)>);

impl Dice for Loaded {
    fn roll(&mut self, label: &str, count: usize, sides: u8) -> Vec<u8> {
        let usual = match label {
            _ if label.starts_with("fire")
                || label.ends_with("blows")
                || label.ends_with("nerve")
                || label.contains("/near-")
                || label.contains("/far-") =>
            {
                1
            }
            _ if label.starts_with("shooting") && label.ends_with("own") => 1,
            _ if label.ends_with("fight") => 3,
            _ => sides,
        };
        let mut given = self.0.iter_mut().find(|(start, _)| {
            format!("{label}/").starts_with(&format!("{start}/"))
                || label.starts_with(&format!("{start}-"))
        });
        (0..count)
            .map(|_| {
                given
                    .as_mut()
                    .and_then(|(_, dice)| dice.pop_front())
                    .unwrap_or(usual)
            })
            .collect()
    }
}

fn spot(word: &str) -> String {
    if word.contains(',') {
        format!("[{word}]")
    } else {
        format!("\"{word}\"")
    }
}

fn scenario(rules: &str, setup: &[&str]) -> String {
    let (mut head, mut table, mut house, mut body) = (
        String::new(),
        "width = 72\ndepth = 48".to_owned(),
        String::new(),
        String::new(),
    );
    if rules == "ladder" {
        table = "width = 12\ndepth = 12".to_owned();
    }
    for line in setup {
        let (kind, rest) = line.split_once(' ').unwrap();
        let words: Vec<&str> = rest.split_whitespace().collect();
        let spots = || {
            words
                .iter()
                .map(|word| spot(word))
                .collect::<Vec<_>>()
                .join(", ")
        };
        match kind {
            "set" => writeln!(head, "{rest}"),
            "house" => writeln!(house, "{rest}"),
            "table" => {
                table = format!("width = {}\ndepth = {}", words[0], words[1]);
                Ok(())
            }
            "board" => {
                table = format!("grid = \"{rest}\"\nwidth = 12\ndepth = 12");
                Ok(())
            }
            "objective" => writeln!(
                body,
                "[[objective]]\nname = \"Flag {}\"\nat = {}\npoints = {}",
                words[0],
                spot(words[0]),
                words[1]
            ),
            "ford" | "bridge" => writeln!(body, "[[terrain]]\nkind = \"{kind}\"\nat = {}", spots()),
            "wood" | "hill" | "village" if !rest.contains(',') => {
                writeln!(
                    body,
                    "[[terrain]]\nkind = \"{kind}\"\ncells = [{}]",
                    spots()
                )
            }
            "wood" | "hill" | "village" => writeln!(
                body,
                "[[terrain]]\nkind = \"{kind}\"\noutline = [{}]",
                spots()
            ),
            "north" | "south" => {
                let (unit, facts) = rest.split_once(": ").unwrap();
                let facts = facts.split(", ").map(|fact| {
                    match fact.split_once(' ').unwrap_or((fact, "")) {
                        ("infantry" | "cavalry" | "artillery" | "leader", _) => {
                            format!("kind = \"{fact}\"")
                        }
                        ("marksmen" | "prone" | "heavy", _) => format!("{fact} = true"),
                        ("at", place) => format!("at = {}", spot(place)),
                        ("weapon", weapon) => format!("weapon = \"{weapon}\""),
                        (key @ ("bases" | "figures" | "facing" | "grade" | "arrives"), number) => {
                            format!("{key} = {number}")
                        }
                        _ => format!("formation = \"{fact}\""),
                    }
                });
                writeln!(
                    body,
                    "[[unit]]\nid = \"{unit}\"\nside = \"{kind}\"\n{}",
                    facts.collect::<Vec<_>>().join("\n")
                )
            }
            _ => writeln!(body, "[[terrain]]\nkind = \"{kind}\"\npath = [{}]", spots()),
        }
        .unwrap();
    }
    if !head.contains("turns") {
        head += "turns = 50\n";
    }
    if !house.contains("break_percent") {
        house += "break_percent = 100\n";
    }
    let sides = ["north", "south"]
        .map(|side| format!("[[side]]\nid = \"{side}\"\nedge = \"{side}\"\n"))
        .concat();
    format!(
        "title = \"Case\"\nrules = \"{rules}\"\n{head}[table]\n{table}\n[house]\n{house}{sides}{body}"
    )
}

/// The reasons of that kind that an event gives, each by the name that it has in the log.
fn reasons(kind: &str, event: &Event) -> Vec<String> {
    let values = match (kind, event) {
        ("excuse", Event::Balked { why, .. }) => vec![json!(why)],
        ("hindered", Event::Hindered { by, .. }) => vec![json!(by)],
        ("exposes", Event::Fired { volleys, .. }) => volleys
            .iter()
            .map(|volley| json!(volley.shot.exposure))
            .collect(),
        _ => Vec::new(),
    };
    let name = |value: &Value| {
        value
            .as_str()
            .or_else(|| Some(value.as_object()?.keys().next()?))
            .map(str::to_owned)
    };
    values.iter().filter_map(name).collect()
}

/// What is really so of `fact`'s subject, in the words that a case would use for it.
fn observe(table: &Table, events: &[Event], unit: &str, fact: &str) -> String {
    let (battle, key) = (&table.0.battle(), fact.split(' ').next().unwrap());
    if unit == "battle" {
        return match (key, &battle.outcome) {
            ("score", _) => format!(
                "score {} {}",
                battle.score[0].total(),
                battle.score[1].total()
            ),
            ("awaits", _) => {
                format!(
                    "awaits {}",
                    battle
                        .owing()
                        .iter()
                        .map(|id| id.as_str())
                        .collect::<Vec<_>>()
                        .join(" ")
                )
            }
            (_, None) => "goes on".to_owned(),
            (_, Some(outcome)) => outcome
                .winner
                .map_or("drawn".to_owned(), |side| format!("won by {side}")),
        };
    }
    let piece = table.unit(unit);
    let apart = |test: fn(Mood) -> bool| {
        piece
            .piece
            .stragglers
            .iter()
            .filter(|group| test(group.mood))
            .map(|group| group.figures)
            .sum::<u32>()
    };
    let own = || events.iter().filter(|event| event.unit() == Some(id(unit)));
    let volleys = || {
        own().filter_map(|event| {
            if let Event::Fired {
                target, volleys, ..
            } = event
            {
                Some((target, volleys))
            } else {
                None
            }
        })
    };
    let actions = || {
        own().filter_map(|event| {
            if let Event::Acted(action) = event {
                Some(&**action)
            } else {
                None
            }
        })
    };
    let action = |names: &[&str]| actions().find(|action| names.contains(&action.name.as_str()));
    let value = match key {
        "at" if !fact.contains(',') => battle.field.grid.cell(piece.piece.pose.at).to_string(),
        "at" => piece.piece.pose.at.to_string(),
        "near" => {
            let (x, y) = fact[5..].split_once(',').unwrap();
            let [x, y] = [x, y].map(|inches| (inches.parse::<f64>().unwrap() * 100.0) as i64);
            if piece.piece.pose.at.distance(Point::new(x, y)) <= 35 {
                fact[5..].to_owned()
            } else {
                piece.piece.pose.at.to_string()
            }
        }
        "moved" => Inches(piece.now.distance).to_string(),
        "pace" => piece.now.pace.map_or("none", |pace| pace.name()).to_owned(),
        "facing" => piece.piece.pose.facing.degrees().to_string(),
        "in" => piece.piece.formation.name().to_owned(),
        "lost" => piece.piece.lost.to_string(),
        "bases" => piece.piece.bases().to_string(),
        "present" => piece.piece.present.to_string(),
        "ground" => apart(Mood::is_down).to_string(),
        "fleeing" => apart(|mood| mood == Mood::Fleeing).to_string(),
        "rallied" => apart(|mood| mood == Mood::Rallied).to_string(),
        "group" => piece
            .piece
            .stragglers
            .first()
            .map_or("none".to_owned(), |group| group.at.to_string()),
        "is" => piece.piece.status_name().to_owned(),
        "tests" => actions()
            .filter(|action| action.passed.is_some())
            .count()
            .to_string(),
        "excuse" | "hindered" | "exposes" => {
            let found: Vec<String> = own().flat_map(|event| reasons(key, event)).collect();
            let wanted = &fact[key.len() + 1..];
            if found.iter().any(|reason| reason == wanted) {
                wanted.to_owned()
            } else {
                found.join("+")
            }
        }
        "steps" => piece.command.plain_steps().len().to_string(),
        "pinned" | "free" => return if piece.is_pinned() { "pinned" } else { "free" }.to_owned(),
        "prone" | "upright" => {
            return if piece.piece.prone {
                "prone"
            } else {
                "upright"
            }
            .to_owned();
        }
        "first" | "second" => {
            return if piece.now.moves_second {
                "second"
            } else {
                "first"
            }
            .to_owned();
        }
        "total" => (events
            .iter()
            .filter_map(|event| {
                if let Event::Fought { sides, .. } = event {
                    Some(sides)
                } else {
                    None
                }
            })
            .flatten())
        .find(|side| side.iter().any(|fighter| fighter.unit == piece.id()))
        .map_or("none".to_owned(), |side| {
            side.iter()
                .map(|fighter| fighter.total())
                .sum::<u32>()
                .to_string()
        }),
        "climbs" => {
            action(&["shooting", "melee", "rallying"]).map_or("nothing".to_owned(), |climb| {
                let from = sum_of_factors(climb);
                let to = from + climb.rolls[0].total() as i32 - climb.rolls[1].total() as i32;
                format!("{} from {from} to {to}", climb.name)
            })
        }
        "blows" => action(&["blows"])
            .map_or(0, |blows| blows.rolls[0].dice.len())
            .to_string(),
        "morale" => action(&["nerve"]).map_or("untested".to_owned(), |test| {
            sum_of_factors(test).to_string()
        }),
        "loads" => action(&["roundshot", "canister"]).map_or("nothing".to_owned(), load_of),
        "expects" => {
            let sixths = |needs: u8| f64::from(7 - needs) / 6.0;
            let shots = volleys()
                .flat_map(|(_, volleys)| volleys)
                .map(|volley| volley.shot);
            let expected: f64 = shots
                .map(|shot| {
                    f64::from(shot.dice) * sixths(shot.needs) * shot.confirm.map_or(1.0, sixths)
                })
                .sum();
            ((expected * 100.0).round() / 100.0 + 0.0).to_string()
        }
        "fires" | "silent" => {
            let Some((target, volleys)) = volleys().next() else {
                return "silent".to_owned();
            };
            let shots = volleys
                .iter()
                .map(|volley| format!("{}d{}", volley.shot.dice, volley.shot.needs));
            format!("{} at {target}", shots.collect::<Vec<_>>().join("+"))
        }
        _ => panic!("a case cannot expect \"{fact}\""),
    };
    format!("{key} {value}")
}

fn sum_of_factors(action: &Action) -> i32 {
    action.factors.iter().map(|factor| factor.value).sum()
}

/// "roundshot", or the dice of canister: "3d4 on a+2d5 on b".
fn load_of(shot: &Action) -> String {
    if shot.name == "roundshot" {
        return shot.name.to_string();
    }
    let mut rolls = Vec::new();
    for victim in &shot.victims {
        for to_hit in &victim.rolls {
            rolls.push(format!(
                "{}d{} on {}",
                to_hit.roll.dice.len(),
                to_hit.needs,
                victim.unit
            ));
        }
    }
    rolls.join("+")
}

fn run(rules: &str, lines: &[&str]) -> Result<(), String> {
    let is_play = |line: &&str| {
        ["order ", "dice ", "play", "refuse ", "expect "]
            .iter()
            .any(|start| line.starts_with(start))
    };
    let (setup, script) = lines.split_at(lines.iter().position(is_play).ok_or("it plays nothing")?);
    if !script
        .iter()
        .any(|line| line.starts_with("expect ") || line.starts_with("refuse "))
    {
        return Err("it expects nothing".to_owned());
    }
    let (mut table, mut dice, mut events) = (
        Table::new(&scenario(rules, setup)),
        Loaded::default(),
        Vec::new(),
    );
    let mut orders: Vec<&str> = Vec::new();
    let side_of = |table: &Table, order: &str| {
        table
            .unit(order.split([':', ' ', ',']).next().unwrap())
            .side()
            .to_string()
    };
    for line in script {
        let (kind, rest) = line.split_once(' ').unwrap_or((line, "1"));
        match kind {
            "order" => orders.push(rest),
            "refuse" => {
                let (order, cause) = rest.split_once(" -> ").unwrap();
                let faults = table.read(&side_of(&table, order), order).faults;
                if !faults.iter().any(|fault| fault.cause.contains(cause)) {
                    return Err(format!("{line}: but the faults were {faults:?}"));
                }
            }
            "dice" => {
                let (label, faces) = rest.split_once(": ").unwrap();
                dice.0.push((
                    label.to_owned(),
                    faces.split(' ').map(|face| face.parse().unwrap()).collect(),
                ));
            }
            "play" => {
                for side in ["north", "south"] {
                    let text: Vec<&str> = orders
                        .iter()
                        .copied()
                        .filter(|order| side_of(&table, order) == side)
                        .collect();
                    if let Some(fault) = table.order(side, &text.join("\n")).faults.first() {
                        return Err(fault.in_file("order").to_string());
                    }
                }
                orders.clear();
                for _ in 0..rest.parse::<u32>().unwrap() {
                    events = table.play(&mut dice);
                    if std::env::var("GALLOPER_CASE").is_ok() {
                        println!("{}", json!(events));
                    }
                }
                if let Some((label, _)) = dice.0.drain(..).find(|(_, faces)| !faces.is_empty()) {
                    return Err(format!("the dice for {label} were not all rolled"));
                }
            }
            _ => {
                let (unit, facts) = rest.split_once(": ").unwrap();
                if let Some((fact, found)) = facts
                    .split(", ")
                    .map(|fact| (fact, observe(&table, &events, unit, fact)))
                    .find(|(fact, found)| fact != found)
                {
                    return Err(format!("{unit}: expected \"{fact}\" but found \"{found}\""));
                }
            }
        }
    }
    Ok(())
}

fn run_all(rules: &str) {
    let (mut failures, mut count) = (Vec::new(), 0);
    for file in std::fs::read_dir(format!(
        "{}/tests/cases/{rules}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
    {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        for case in format!("\n{text}").split("\ncase ").skip(1) {
            let lines: Vec<&str> = case
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty() && !line.starts_with('#'))
                .collect();
            if std::env::var("GALLOPER_CASE").is_ok_and(|words| !lines[0].contains(&words)) {
                continue;
            }
            failures.extend(
                run(rules, &lines[1..])
                    .err()
                    .map(|failure| format!("{}: {failure}", lines[0])),
            );
            count += 1;
        }
    }
    assert!(count > 0);
    assert!(
        failures.is_empty(),
        "{} of {count} cases failed:\n{}",
        failures.len(),
        failures.join("\n")
    );
}

#[test]
fn rifle_cases_come_out_as_the_rulebook_says() {
    run_all("rifle");
}

#[test]
fn ladder_cases_come_out_as_the_rulebook_says() {
    run_all("ladder");
}

#[test]
fn pike_cases_come_out_as_the_rulebook_says() {
    run_all("pike");
}
