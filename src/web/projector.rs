//! The page for the wall. All that it shows comes from the view that both sides share.

use askama::Template;

use super::http::{self, Answer, Visit};
use super::shelf::Open;
use crate::error::{Error, Result};
use crate::history::{Beat, Eye};
use crate::report::{self, Report, map};
use crate::rules;
use crate::view::View;

struct Frame {
    title: String,
    troops: String,
    words: String,
}

#[derive(Template)]
#[template(path = "web/projector.html")]
struct Page {
    view: View,
    report: Report,
    ground: String,
    troops: String,
    /// The latest round, a step at a time, and the ground that it was fought on.
    frames: Vec<Frame>,
    fought_on: String,
    round: u32,
    is_held: bool,
}

pub fn answer(game: &Open, name: &str, visit: &Visit) -> Result<Answer> {
    if visit.is_post || !name.is_empty() {
        return Ok(http::missing());
    }
    game.page(String::new(), || {
        let state = &game.public().state;
        let (mut frames, mut fought_on, latest) = (Vec::new(), String::new(), state.played().next_back());
        if let Some((place, _)) = latest {
            state.scenes(place, |scene| {
                let view = Some(scene)
                    .filter(|scene| matches!(scene.beat, Beat::Played(_)))
                    .map(|scene| scene.view(Eye::Room));
                let Some(view) = view else { return Ok::<_, Error>(()) };
                let words = report::story_html(&view)?;
                if fought_on.is_empty() {
                    fought_on = map::ground(&view)?;
                }
                if !words.trim().is_empty() {
                    frames.push(Frame { title: report::step_name(&view), troops: map::overlay(&view, None)?, words });
                }
                Ok(())
            })?;
        }
        let mut view = state.view_as(Eye::Room);
        view.call.take_if(|_| game.is_held());
        http::page(&Page {
            report: Report::new(&view, &rules::advise(&view)?),
            ground: map::ground(&view)?,
            troops: map::overlay(&view, None)?,
            round: latest.map_or(0, |(_, played)| played.resolution.round),
            is_held: game.is_held(),
            view,
            frames,
            fought_on,
        })
    })
}
