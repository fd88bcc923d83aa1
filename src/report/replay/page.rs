//! Collects the moments of a game into frames, and renders the page that `replay.js` steps through.

use askama::Template;
use serde::Serialize;

use super::luck::Luck;
use super::packing::{PackedTexts, packed};
use super::sides::ReplaySides;
use super::strength_chart::StrengthChart;
use crate::error::Result;
use crate::report::excerpts::score_line;
use crate::report::map;
use crate::report::render::rendered;
use crate::report::text::stage::step_name;
use crate::scenario::SideIndex;
use crate::view::View;

/// One moment, as one viewer has it.
pub struct Snapshot {
    pub view: View,
    /// What their report said of it, in HTML.
    pub story: String,
    /// Orders and rulings, each under a heading.
    pub papers: Vec<(String, String)>,
}

#[derive(Default)]
pub struct Replay {
    title: String,
    sides: ReplaySides,
    /// Whether the whole game is over, and not just one battle of a campaign.
    is_over: bool,
    frames: Vec<ReplayFrame>,
    /// Every picture and all the words. Frames refer to them by number.
    texts: PackedTexts,
    /// The number of the text that draws the current battle's terrain.
    ground: usize,
    chart: StrengthChart,
    luck: Luck,
}

/// One step of the replay.
#[derive(Serialize)]
struct ReplayFrame {
    /// The index of its turn on the strength chart.
    #[serde(rename = "turn")]
    chart_column: usize,
    title: String,
    /// The number of the text that draws the terrain.
    ground: usize,
    /// For the umpire, and then for each side.
    #[serde(rename = "eyes")]
    viewers: Vec<FrameTexts>,
}

/// The numbers of the texts that one viewer is shown in a frame.
#[derive(Clone, Serialize)]
#[serde(into = "[usize; 3]")]
struct FrameTexts {
    picture: usize,
    words: usize,
    score: usize,
}

impl From<FrameTexts> for [usize; 3] {
    fn from(texts: FrameTexts) -> Self {
        [texts.picture, texts.words, texts.score]
    }
}

/// All that `replay.js` reads.
#[derive(Serialize)]
struct ScriptData<'a> {
    frames: &'a [ReplayFrame],
    texts: &'a PackedTexts,
    #[serde(rename = "marks")]
    column_positions: Vec<f64>,
}

#[derive(Template)]
#[template(path = "papers.html")]
struct PapersHtml<'a> {
    papers: &'a [(String, String)],
}

#[derive(Template)]
#[template(path = "replay.html")]
struct ReplayHtml<'a> {
    replay: &'a Replay,
    data: String,
    script: &'static str,
}

impl Replay {
    /// Starts a battle. `view` is the umpire's.
    pub fn set(&mut self, title: &str, view: &View) -> Result<()> {
        if self.frames.is_empty() {
            self.title = title.to_owned();
            self.sides = ReplaySides::of(view);
        }
        self.ground = self.texts.add(&map::ground(view)?);
        self.chart.start_battle();
        Ok(())
    }

    /// Counts the dice of one step. `view` is the umpire's.
    pub fn count_luck(&mut self, view: &View) {
        self.luck.count(view, &self.sides);
    }

    /// Adds a moment, of which the first snapshot is the umpire's. A moment with nothing to tell
    /// gets no frame, unless it has a name.
    pub fn add(&mut self, name: Option<&str>, snapshots: &[Snapshot]) -> Result<()> {
        let umpire_view = &snapshots[0].view;
        self.is_over = is_game_over(umpire_view);
        let chart_column = self.chart.record(umpire_view, &self.sides);
        if name.is_none() && snapshots.iter().all(|snapshot| snapshot.story.is_empty()) {
            return Ok(());
        }
        let mut viewers = Vec::new();
        for snapshot in snapshots {
            let texts = self.add_texts(snapshot, viewers.first())?;
            viewers.push(texts);
        }
        self.frames.push(ReplayFrame {
            chart_column,
            title: frame_title(umpire_view, name),
            ground: self.ground,
            viewers,
        });
        Ok(())
    }

    /// `umpire_texts` are those of the same moment, unless this snapshot is the umpire's own.
    fn add_texts(
        &mut self,
        snapshot: &Snapshot,
        umpire_texts: Option<&FrameTexts>,
    ) -> Result<FrameTexts> {
        let Snapshot {
            view,
            story,
            papers,
        } = snapshot;
        let sees_everything = !view.is_fogged && !view.track.is_deploying();
        let picture = if sees_everything && let Some(umpire_texts) = umpire_texts {
            umpire_texts.picture
        } else {
            self.texts.add(&map::overlay(view, None)?)
        };
        let papers = rendered(&PapersHtml { papers })?;
        let words = self.texts.add(&(papers + story));
        let score = self.texts.add(&score_line(view)?);
        Ok(FrameTexts {
            picture,
            words,
            score,
        })
    }

    pub fn page(&self) -> Result<String> {
        let data = packed(&ScriptData {
            frames: &self.frames,
            texts: &self.texts,
            column_positions: self.chart.column_positions(),
        })?;
        rendered(&ReplayHtml {
            replay: self,
            data,
            script: include_str!("../../../templates/replay.js"),
        })
    }
}

fn is_game_over(view: &View) -> bool {
    let has_battle_to_come = view
        .campaign
        .as_ref()
        .is_some_and(|campaign| campaign.current.is_some());
    view.outcome.is_some() && !has_battle_to_come
}

/// "Turn 3 · First moves". `name` takes the place of the step's.
fn frame_title(view: &View, name: Option<&str>) -> String {
    let when = if view.track.turn == 0 {
        view.settings.title.clone()
    } else {
        format!("Turn {}", view.track.turn)
    };
    match name {
        Some(name) => format!("{when} · {name}"),
        None => format!("{when} · {}", step_name(view)),
    }
}
