//! A whole game on one page, a step at a time.

use askama::Template;
use serde::Serialize;

use super::luck::Luck;
use super::narrator::Narrator;
use super::packing::{Texts, packed};
use super::summary::IN_FULL;
use super::{map, rendered};
use crate::error::Result;
use crate::id::SideId;
use crate::scenario::Kind;
use crate::view::View;

/// One moment, as one onlooker has it.
pub struct Snapshot {
    pub view: View,
    /// What their report said of it, in HTML.
    pub story: String,
    /// Orders and rulings, each under a heading.
    pub papers: Vec<(String, String)>,
}

#[derive(Serialize)]
struct Frame {
    /// Frames of one turn have the same number.
    turn: usize,
    title: String,
    ground: usize,
    /// For each onlooker, the picture, the words and the score.
    eyes: Vec<[usize; 3]>,
}

#[derive(Serialize)]
struct Data<'a> {
    frames: &'a [Frame],
    texts: &'a Texts,
    marks: Vec<f64>,
}

#[derive(Default)]
pub struct Replay {
    title: String,
    sides: [String; 2],
    /// A campaign's scenarios may list the sides in either order.
    first_side: Option<SideId>,
    is_over: bool,
    frames: Vec<Frame>,
    /// Pictures and words.
    texts: Texts,
    ground: usize,
    /// At the end of each turn: its name, and the percentage of each side that is left.
    strengths: Vec<(String, [u32; 2])>,
    luck: Luck,
}

#[derive(Template)]
#[template(path = "papers.html")]
struct Papers<'a> {
    papers: &'a [(String, String)],
}

#[derive(Template)]
#[template(path = "despatch.html")]
struct Despatch {
    summary: String,
    standings: Vec<String>,
}

#[derive(Template)]
#[template(path = "score.html")]
struct Score {
    scores: [(String, u32, String); 2],
}

/// Each side's points, in HTML.
pub fn score_line(view: &View) -> Result<String> {
    rendered(&Score { scores: Narrator::new(view).scores() })
}

/// What heads the report of this view, in HTML.
pub fn despatch(view: &View) -> Result<String> {
    let standings = if view.outcome.is_some() { super::standings(view) } else { Vec::new() };
    rendered(&Despatch { summary: Narrator::new(view).summary(IN_FULL), standings })
}

#[derive(Template)]
#[template(path = "replay.html")]
struct Page<'a> {
    film: &'a Replay,
    data: String,
    script: &'static str,
}

impl Replay {
    /// Starts a battle. `view` is the umpire's.
    pub fn set(&mut self, title: &str, view: &View) -> Result<()> {
        if self.frames.is_empty() {
            (self.title, self.sides) = (title.to_owned(), view.settings.sides.each_ref().map(|side| side.name.clone()));
            self.first_side = Some(view.settings.sides[0].id);
        }
        self.ground = self.texts.add(&map::ground(view)?);
        self.strengths.push(("0".to_owned(), [100; 2]));
        Ok(())
    }

    /// Counts the dice of one step. `view` is the umpire's.
    pub fn count_luck(&mut self, view: &View) {
        self.luck.count(view, self.first_side);
    }

    /// Adds a moment, of which the first shot is the umpire's. One with nothing to tell is left out, unless it has a name.
    pub fn add(&mut self, name: Option<&str>, shots: &[Snapshot]) -> Result<()> {
        let whole = &shots[0].view;
        self.is_over =
            whole.outcome.is_some() && whole.campaign.as_ref().is_none_or(|campaign| campaign.current.is_none());
        if self.strengths.last().is_some_and(|(turn, _)| *turn != whole.track.turn.to_string()) {
            self.strengths.push((whole.track.turn.to_string(), [0; 2]));
        }
        let turn = self.strengths.len() - 1;
        self.strengths[turn].1 = strength(whole, self.first_side);
        if name.is_none() && shots.iter().all(|shot| shot.story.is_empty()) {
            return Ok(());
        }
        let mut eyes: Vec<[usize; 3]> = Vec::new();
        for Snapshot { view, story, papers } in shots {
            let picture = match eyes.first() {
                Some([umpires, ..]) if !view.is_fogged && !view.track.is_deploying() => *umpires,
                _ => self.texts.add(&map::overlay(view, None)?),
            };
            let words = self.texts.add(&(rendered(&Papers { papers })? + story));
            let score = self.texts.add(&score_line(view)?);
            eyes.push([picture, words, score]);
        }
        let when =
            if whole.track.turn == 0 { whole.settings.title.clone() } else { format!("Turn {}", whole.track.turn) };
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
        let marks: Vec<f64> = (0..self.strengths.len()).map(|turn| self.x(turn).round()).collect();
        let data = packed(&Data { frames: &self.frames, texts: &self.texts, marks })?;
        rendered(&Page { film: self, data, script: include_str!("../../templates/replay.js") })
    }
}

/// The percentage of each side's troops that is neither lost nor gone.
fn strength(view: &View, first_side: Option<SideId>) -> [u32; 2] {
    [true, false].map(|is_first| {
        let troops = view
            .pieces()
            .filter(|piece| (Some(piece.side()) == first_side) == is_first && piece.kind() != Kind::Leader);
        let (left, all) = troops.fold((0, 0), |(left, all), piece| {
            (left + if piece.status.is_gone() { 0 } else { piece.survivors() }, all + piece.spec.figures)
        });
        left * 100 / all.max(1)
    })
}
