//! The page for a projector in the room. All that it shows comes from the view that both sides
//! share.

use askama::Template;

use super::access::ProjectorAccess;
use super::cached_game::CachedGame;
use super::responses::{HtmlPage, WebResult, blocking};
use crate::error::Result;
use crate::game::Record;
use crate::history::State;
use crate::model::Event;
use crate::report::{self, Report, map};
use crate::rules;
use crate::view::View;
use crate::visibility::Viewer;

#[derive(Template)]
#[template(path = "web/projector.html")]
struct ProjectorPage {
    view: View,
    report: Report,
    score: String,
    ground: String,
    troops: String,
    slideshow: Slideshow,
    awaits_approval: bool,
}

pub async fn show(ProjectorAccess(game): ProjectorAccess) -> WebResult<HtmlPage> {
    blocking(move || Ok(game.page("projector".to_owned(), || render(&game))?)).await
}

fn render(game: &CachedGame) -> Result<HtmlPage> {
    let mut view = game.public().state.view_as(Viewer::Room);
    if game.awaits_approval() {
        view.call = None;
    }
    HtmlPage::render(&ProjectorPage {
        report: Report::new(&view, &rules::advise(&view)?),
        score: score(&view)?,
        ground: map::ground(&view)?,
        troops: map::overlay(&view, None)?,
        slideshow: Slideshow::of(game.public())?,
        awaits_approval: game.awaits_approval(),
        view,
    })
}

/// Under fog each side has its own idea of the score, so the projector shows none.
fn score(view: &View) -> Result<String> {
    if view.is_fogged {
        Ok(String::new())
    } else {
        report::score_line(view)
    }
}

/// One step of a round, with the title and the score as they then stood.
struct Slide {
    title: String,
    stage: String,
    score: String,
    troops: String,
    heading: String,
    story: String,
}

impl Slide {
    fn new(view: &View, heading: String, story: String) -> Result<Self> {
        let stage = match view.track.turn {
            0 => "Deployment".to_owned(),
            turn => format!("Turn {turn}"),
        };
        Ok(Self {
            title: view.settings.title.clone(),
            stage,
            score: score(view)?,
            troops: map::overlay(view, None)?,
            heading,
            story,
        })
    }
}

/// What the projector plays before it shows the present.
#[derive(Default)]
struct Slideshow {
    /// The latest round. The page's script starts the slides when it changes.
    round: u32,
    ground: String,
    slides: Vec<Slide>,
}

impl Slideshow {
    /// The latest round a step at a time, and then how a battle ended if another has begun since.
    fn of(record: &Record) -> Result<Self> {
        let state = &record.state;
        let battle_start = state.index_of_latest_start();
        let latest = state.played().next_back();
        let is_between_battles =
            battle_start > 0 && latest.is_none_or(|(index, _)| index < battle_start);

        let mut slideshow = Self::default();
        if let Some((index, played)) = latest {
            slideshow.round = played.resolution.round;
            let events = &played.resolution.events;
            let ended_battle = events.iter().any(|event| matches!(event, Event::Over(_)));
            if !is_between_battles || ended_battle {
                slideshow.add_steps(state, index)?;
            }
        }
        if is_between_battles {
            let ended = record.state_after(Some(state.table.earlier_battles()), None)?;
            let view = ended.table.view_from(Viewer::Room);
            let heading = "The end of the battle".to_owned();
            slideshow.add(&view, heading, report::despatch(&view)?)?;
        }
        Ok(slideshow)
    }

    /// Adds each step that has something to tell, from this index of the timeline on.
    fn add_steps(&mut self, state: &State, first: usize) -> Result<()> {
        state.scenes(first, |scene| {
            let view = scene.view(Viewer::Room);
            let story = report::story_html(&view)?;
            if story.trim().is_empty() {
                return Ok(());
            }
            self.add(&view, report::step_name(&view), story)
        })
    }

    fn add(&mut self, view: &View, heading: String, story: String) -> Result<()> {
        if self.slides.is_empty() {
            self.ground = map::ground(view)?;
        }
        self.slides.push(Slide::new(view, heading, story)?);
        Ok(())
    }
}
