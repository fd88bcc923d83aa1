//! The page for the wall. All that it shows comes from the view that both sides share.

use askama::Template;

use super::access::Room;
use super::cache::Open;
use super::responses::{Page, Reply, blocking};
use crate::error::Result;
use crate::game::Record;
use crate::model::Event;
use crate::report::{self, Report, map};
use crate::rules;
use crate::view::View;
use crate::visibility::Viewer;

/// One step of a round, with the title and the score as they then stood.
struct Frame {
    title: String,
    stage: String,
    score: String,
    troops: String,
    heading: String,
    words: String,
}

impl Frame {
    fn new(view: &View, heading: String, words: String) -> Result<Self> {
        Ok(Self {
            title: view.settings.title.clone(),
            stage: if view.track.turn == 0 { "Deployment".to_owned() } else { format!("Turn {}", view.track.turn) },
            score: score(view)?,
            troops: map::overlay(view, None)?,
            heading,
            words,
        })
    }
}

/// Under fog each side has its own idea of the score, so the wall has none.
fn score(view: &View) -> Result<String> {
    if view.is_fogged { Ok(String::new()) } else { report::score_line(view) }
}

/// What the wall plays before it shows the present.
#[derive(Default)]
struct Replay {
    round: u32,
    ground: String,
    frames: Vec<Frame>,
}

impl Replay {
    fn add(&mut self, view: &View, heading: String, words: String) -> Result<()> {
        if self.frames.is_empty() {
            self.ground = map::ground(view)?;
        }
        self.frames.push(Frame::new(view, heading, words)?);
        Ok(())
    }

    /// The latest round a step at a time, and then how a battle ended if another has begun since.
    fn of(record: &Record) -> Result<Self> {
        let (state, mut film) = (&record.state, Self::default());
        let began = state.place_of_latest_start();
        let latest = state.played().next_back();
        let is_between_battles = began > 0 && latest.is_none_or(|(place, _)| place < began);
        if let Some((place, played)) = latest {
            film.round = played.resolution.round;
            let is_last_round = played.resolution.events.iter().any(|event| matches!(event, Event::Over(_)));
            if !is_between_battles || is_last_round {
                state.scenes(place, |scene| {
                    let view = scene.view(Viewer::Room);
                    let words = report::story_html(&view)?;
                    if words.trim().is_empty() { Ok(()) } else { film.add(&view, report::step_name(&view), words) }
                })?;
            }
        }
        if is_between_battles {
            let view = record.state_after(Some(state.table.earlier_battles()), None)?.table.view_from(Viewer::Room);
            film.add(&view, "The end of the battle".to_owned(), report::despatch(&view)?)?;
        }
        Ok(film)
    }
}

#[derive(Template)]
#[template(path = "web/projector.html")]
struct Wall {
    view: View,
    report: Report,
    score: String,
    ground: String,
    troops: String,
    film: Replay,
    is_held: bool,
}

pub async fn show(Room(game): Room) -> Reply<Page> {
    blocking(move || Ok(game.page("projector".to_owned(), || page(&game))?)).await
}

fn page(game: &Open) -> Result<Page> {
    let mut view = game.public().state.view_as(Viewer::Room);
    view.call.take_if(|_| game.is_held());
    Page::of(&Wall {
        report: Report::new(&view, &rules::advise(&view)?),
        score: score(&view)?,
        ground: map::ground(&view)?,
        troops: map::overlay(&view, None)?,
        film: Replay::of(game.public())?,
        is_held: game.is_held(),
        view,
    })
}
