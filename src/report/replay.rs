//! A whole game on one page, a step at a time.

use std::collections::HashMap;

use askama::Template;
use serde::Serialize;

use super::luck::Luck;
use super::story::story_html;
use super::telling::Teller;
use super::{map, rendered};
use crate::error::{Error, Result};
use crate::id::Id;
use crate::scenario::Kind;
use crate::view::View;

/// One moment, as one onlooker has it.
pub struct Shot {
    pub view: View,
    /// Orders and rulings, each under a heading.
    pub papers: Vec<(String, String)>,
}

#[derive(Serialize)]
struct Frame {
    /// Frames of one turn have the same number.
    turn: usize,
    title: String,
    ground: usize,
    /// For each onlooker, the picture and the words.
    eyes: Vec<[usize; 2]>,
}

#[derive(Serialize)]
struct Data<'a> {
    frames: &'a [Frame],
    parts: Vec<&'a str>,
    marks: Vec<f64>,
}

#[derive(Default)]
pub struct Film {
    title: String,
    sides: [String; 2],
    /// A campaign's scenarios may list the sides in either order.
    first_side: Id,
    is_over: bool,
    frames: Vec<Frame>,
    /// Pictures and words, each kept once.
    parts: HashMap<String, usize>,
    ground: usize,
    /// At the end of each turn: its name, and the percentage of each side that is left.
    strengths: Vec<(String, [u32; 2])>,
    luck: Luck,
}

#[derive(Template)]
#[template(path = "papers.html")]
struct Papers<'a> {
    papers: &'a [(String, String)],
    outcome: Option<String>,
}

#[derive(Template)]
#[template(path = "replay.html")]
struct Page<'a> {
    film: &'a Film,
    data: String,
    script: &'static str,
}

impl Film {
    fn keep(&mut self, part: String) -> usize {
        let next = self.parts.len();
        *self.parts.entry(part).or_insert(next)
    }

    /// Starts a battle. `view` is the umpire's.
    pub fn set(&mut self, title: &str, view: &View) -> Result<()> {
        if self.frames.is_empty() {
            (self.title, self.sides) = (title.to_owned(), view.terms.sides.each_ref().map(|side| side.name.clone()));
            self.first_side = view.terms.sides[0].id;
        }
        self.ground = self.keep(map::ground(view)?);
        self.strengths.push(("0".to_owned(), [100; 2]));
        Ok(())
    }

    /// Adds a moment, of which the first shot is the umpire's. One with nothing to tell is left out, unless it has a name.
    pub fn add(&mut self, name: Option<&str>, shots: &[Shot]) -> Result<()> {
        let whole = &shots[0].view;
        self.luck.count(whole, self.first_side);
        self.is_over =
            whole.outcome.is_some() && whole.campaign.as_ref().is_none_or(|campaign| campaign.current.is_none());
        if self.strengths.last().is_some_and(|(turn, _)| *turn != whole.turn.to_string()) {
            self.strengths.push((whole.turn.to_string(), [0; 2]));
        }
        let turn = self.strengths.len() - 1;
        self.strengths[turn].1 = strength(whole, self.first_side);
        if name.is_none() && whole.outcome.is_none() && story_html(whole)?.trim().is_empty() {
            return Ok(());
        }
        let mut eyes: Vec<[usize; 2]> = Vec::new();
        for Shot { view, papers } in shots {
            let outcome = view
                .outcome
                .as_ref()
                .map(|outcome| [vec![Teller::new(view).outcome(outcome)], super::standings(view)].concat().join(" "));
            let words = story_html(view)? + &rendered(&Papers { papers, outcome })?;
            let shared = eyes.first().map(|[picture, _]| *picture).filter(|_| !view.is_veiled && !view.is_deploying);
            eyes.push([
                shared.map_or_else(|| map::overlay(view, None).map(|picture| self.keep(picture)), Ok)?,
                self.keep(words),
            ]);
        }
        let when = if whole.turn == 0 { whole.terms.title.clone() } else { format!("Turn {}", whole.turn) };
        let title = format!("{when} · {}", name.map_or_else(|| super::step_name(whole), str::to_owned));
        self.frames.push(Frame { turn, title, ground: self.ground, eyes });
        Ok(())
    }

    /// Where a turn is on the strength chart.
    fn x(&self, turn: usize) -> f64 {
        44.0 + 540.0 * turn as f64 / (self.strengths.len().max(2) - 1) as f64
    }

    fn line(&self, rank: usize) -> String {
        let points = self
            .strengths
            .iter()
            .enumerate()
            .map(|(turn, (_, left))| format!("{:.0},{}", self.x(turn), 210 - 2 * left[rank].min(100)));
        points.collect::<Vec<_>>().join(" ")
    }

    /// The turns that are named under it.
    fn ticks(&self) -> impl Iterator<Item = (f64, &str)> {
        let turns = self.strengths.iter().enumerate().step_by(self.strengths.len().div_ceil(14).max(1));
        turns.map(|(turn, (name, _))| (self.x(turn), name.as_str()))
    }

    pub fn page(&self) -> Result<String> {
        let mut parts = vec![""; self.parts.len()];
        self.parts.iter().for_each(|(part, &place)| parts[place] = part);
        let marks: Vec<f64> = (0..self.strengths.len()).map(|turn| self.x(turn).round()).collect();
        let mut data = serde_json::to_string(&Data { frames: &self.frames, parts, marks }).map_err(Error::internal)?;
        // Inside a script, only these two can end the element or change how its end is found.
        for (harmful, harmless) in [("</", "<\\/"), ("<!", "\\u003c!")] {
            data = data.replace(harmful, harmless);
        }
        rendered(&Page { film: self, data, script: include_str!("../../templates/replay.js") })
    }
}

/// The percentage of each side's troops that is neither lost nor gone.
fn strength(view: &View, first_side: Id) -> [u32; 2] {
    [true, false].map(|is_first| {
        let troops = view.pieces().filter(|piece| (piece.side == first_side) == is_first && piece.kind != Kind::Leader);
        let (left, all) = troops.fold((0, 0), |(left, all), piece| {
            (left + if piece.status.is_gone() { 0 } else { piece.survivors() }, all + piece.figures)
        });
        left * 100 / all.max(1)
    })
}
