//! Messages between commanders, and the couriers who carry them.

use crate::geometry::Point;
use crate::history::{Letter, Postal, State};
use crate::id::Id;
use crate::lexer::spelling;
use crate::scenario::{Kind, Scenario};
use crate::words::listed;

const MAX_CHARACTERS: usize = 2000;

/// A line of the form `to NAME: words`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    pub to: String,
    pub text: String,
}

impl Message {
    pub fn parse(line: &str) -> Option<Self> {
        let (to, text) = line.trim().split_once(':')?;
        let is_addressed = to.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("to ")) && to.len() <= 90;
        is_addressed.then(|| Self { to: to[3..].trim().to_owned(), text: text.trim().to_owned() })
    }

    pub fn is_for_umpire(&self) -> bool {
        ["umpire", "the umpire"].contains(&self.to.to_lowercase().as_str())
    }

    /// The commanders that it is for: one, a whole side, or all.
    pub fn addressees(&self, scenario: &Scenario) -> Vec<Id> {
        let plain = |name: &str| spelling(name).trim_start_matches("the ").to_owned();
        let wanted = plain(&self.to);
        let is_called = |names: [&str; 2]| names.into_iter().any(|name| plain(name) == wanted);
        let called = scenario.commanders.iter().filter(|commander| {
            let side = scenario.terms.side(commander.side);
            is_called([commander.id.as_str(), &commander.name])
                || is_called([side.id.as_str(), &side.name])
                || is_called(["all", "everyone"])
        });
        called.map(|commander| commander.id).collect()
    }
}

/// What sending some messages comes to.
#[derive(Default)]
pub struct Posted {
    /// For the sender.
    pub remarks: Vec<String>,
    /// Each with who it is for.
    pub texts: Vec<(Id, String)>,
    pub entries: Vec<Postal>,
}

/// Where a commander is: with their leader, or else amid their troops.
fn headquarters(state: &State, commander: Id) -> Option<Point> {
    let units = || state.battle.units.iter().filter(|unit| unit.commander == commander);
    let leader = units().find(|unit| unit.kind == Kind::Leader && unit.is_on_table());
    let is_on = units().any(|unit| unit.is_on_table());
    let points: Vec<Point> = units().filter(|unit| unit.is_on_table() || !is_on).map(|unit| unit.pose.at).collect();
    let sum = points.iter().copied().reduce(|sum, point| sum + point);
    leader.map(|leader| leader.pose.at).or(sum.map(|sum| sum.scaled(1, points.len() as i64)))
}

/// How many turns a message takes. Only allies use couriers: words to the enemy are table talk.
fn turns_on_the_road(state: &State, from: Id, to: Id) -> Option<u32> {
    let side = |id: Id| state.commander(id.as_str()).ok().map(|commander| commander.side);
    let ride = state.battle.terms.courier.filter(|_| side(from) == side(to) && state.round.is_some())?;
    Some((headquarters(state, from)?.distance(headquarters(state, to)?) / ride) as u32)
}

pub fn post_messages<'a>(state: &State, from: Id, messages: impl IntoIterator<Item = &'a Message>) -> Posted {
    let mut posted = Posted::default();
    for message in messages {
        let others: Vec<Id> = message.addressees(state.scenario()).into_iter().filter(|&other| other != from).collect();
        if message.text.is_empty() {
            posted.remarks.push("No message was sent: write it on the same line, after the colon.".to_owned());
            continue;
        }
        if others.is_empty() {
            let names = state.scenario().commanders.iter().map(|commander| commander.id).filter(|&id| id != from);
            let names = listed(names.chain(["umpire".into()]), "or");
            posted.remarks.push(format!(
                "There is nobody called \"{}\", so that message was not sent. Write to {names}.",
                message.to
            ));
        }
        for to in others {
            let (name, text): (_, String) = (state.name_of(to), message.text.chars().take(MAX_CHARACTERS).collect());
            let turns = turns_on_the_road(state, from, to).unwrap_or(0);
            let due = state.battle.turn + turns;
            posted.remarks.push(match turns {
                0 => format!("Sent to {name}: \"{text}\""),
                _ => format!("A courier is riding to {name}, and arrives with the report of turn {due}: \"{text}\""),
            });
            let entry = match turns == 0 && state.player(to).address.is_some() {
                true => Postal::Owed { to, letter: Letter::Message { from } },
                false => Postal::Dispatched { from, to, due },
            };
            posted.texts.push((to, text));
            posted.entries.extend((!posted.entries.contains(&entry)).then_some(entry));
        }
    }
    posted
}
