//! Goes through a whole game for its replay, as the umpire and each side saw it.
//!
//! The pictures are taken a step at a time. The words are cut from the report of the whole round, so that a side's
//! replay says what its reports said.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::history::{State, TableState, TimelineEntry};
use crate::id::CommanderId;
use crate::model::Event;
use crate::report::{Replay, Snapshot, despatch, story_by_step, story_html};
use crate::view::View;
use crate::visibility::{Scene, Viewer};

/// A heading and its text, with the commanders who may read it.
struct Paper {
    heading: String,
    text: String,
    readers: Vec<CommanderId>,
}

struct Filming {
    film: Replay,
    title: String,
    /// The umpire's, and then each side's.
    eyes: [Viewer; 3],
    /// The game as it will stand when the beat in hand is over.
    ahead: TableState,
    /// For each eye, the words of each step of the round in hand. There are none between rounds.
    stories: Vec<BTreeMap<usize, String>>,
    /// How many steps of that round have begun.
    step: usize,
    /// The orders that wait to be shown as their round begins.
    orders: Vec<Paper>,
}

/// The whole game as one page.
pub fn replay(state: &State) -> Result<String> {
    let ahead = state.table_until(0);
    let [first, second] = ahead.battle().settings.sides.each_ref().map(|side| Viewer::Side(side.id));
    let mut filming = Filming {
        film: Replay::default(),
        title: state.table.title(),
        eyes: [Viewer::Umpire, first, second],
        ahead,
        stories: Vec::new(),
        step: 0,
        orders: Vec::new(),
    };
    state.scenes(0, |scene| filming.take(scene))?;
    filming.film.page()
}

impl Filming {
    fn take(&mut self, scene: &Scene) -> Result<()> {
        if self.stories.is_empty() {
            if matches!(scene.beat, TimelineEntry::Played(_) | TimelineEntry::Closed(_)) {
                self.show_orders()?;
            }
            self.ahead.advance(scene.beat);
        }
        match scene.beat {
            TimelineEntry::Started(start) => {
                self.film.set(&self.title, &scene.view(Viewer::Umpire))?;
                let text = start.scenario.settings.situation.replace('\n', " ");
                let readers = start.scenario.commanders.iter().map(|seat| seat.id).collect();
                let paper = Paper { heading: "The situation".to_owned(), text, readers };
                self.show("The armies", |viewer| scene.view(viewer), &[paper])?;
            }
            TimelineEntry::Ordered(submission) => {
                let hand = if submission.by_deputy { " (by the deputy)" } else { "" };
                let heading = format!("Orders: {}{hand}", scene.table.name_of(submission.commander));
                self.orders.push(Paper { heading, text: submission.text.clone(), readers: vec![submission.commander] });
            }
            TimelineEntry::Played(_) => self.show_step(scene)?,
            TimelineEntry::Ruled(ruling) => {
                let text = ruling.words(&scene.table.battle());
                let paper = Paper { heading: "Ruling".to_owned(), text, readers: ruling.told.clone() };
                self.show("The umpire", |viewer| scene.view(viewer), &[paper])?;
            }
            TimelineEntry::Closed(_) => {}
        }
        let ends_round = matches!(scene.beat, TimelineEntry::Played(_)) && scene.is_last;
        let ends_battle = scene.is_last && self.ahead.battle().outcome.is_some();
        if ends_round || ends_battle {
            self.show_report(scene)?;
        }
        Ok(())
    }

    /// Adds a moment at which there is only something to read.
    fn show(&mut self, name: &str, view: impl Fn(Viewer) -> View, papers: &[Paper]) -> Result<()> {
        let seats = &self.ahead.scenario().commanders;
        let shot = |viewer: Viewer| {
            let is_ours =
                |reader: &CommanderId| seats.iter().any(|seat| seat.id == *reader && viewer == Viewer::Side(seat.side));
            let theirs = papers.iter().filter(|paper| viewer == Viewer::Umpire || paper.readers.iter().any(is_ours));
            let papers = theirs.map(|paper| (paper.heading.clone(), paper.text.clone())).collect();
            Snapshot { view: view(viewer), story: String::new(), papers }
        };
        self.film.add(Some(name), &self.eyes.map(shot))
    }

    fn show_orders(&mut self) -> Result<()> {
        let orders = std::mem::take(&mut self.orders);
        if orders.is_empty() {
            return Ok(());
        }
        let table = self.ahead.clone();
        let turn = table.battle().track.turn_of_record();
        self.show(
            "Orders",
            |viewer| View { track: table.battle().track.labelled(turn), ..table.table_from(viewer) },
            &orders,
        )
    }

    fn show_step(&mut self, scene: &Scene) -> Result<()> {
        if self.stories.is_empty() {
            self.step = 0;
            for viewer in self.eyes {
                self.stories.push(story_by_step(&self.ahead.view_of_round(viewer))?);
            }
        }
        self.step += scene.events.iter().filter(|event| matches!(event, Event::Phase(_))).count();
        // F6: the report of a battle's last round hides nothing.
        let is_lifted = self.ahead.battle().outcome.is_some();
        let mut shots = Vec::new();
        for (viewer, stories) in self.eyes.into_iter().zip(&mut self.stories) {
            let view = scene.view(if is_lifted { Viewer::Umpire } else { viewer });
            shots.push(Snapshot { view, story: stories.remove(&self.step).unwrap_or_default(), papers: Vec::new() });
        }
        if scene.is_last {
            self.stories.clear();
        }
        self.film.count_luck(&shots[0].view);
        self.film.add(None, &shots)
    }

    /// Adds the map and the despatch of the report that follows this scene.
    fn show_report(&mut self, scene: &Scene) -> Result<()> {
        let battle = &self.ahead.battle();
        let is_one_round =
            matches!(scene.beat, TimelineEntry::Played(_)) && self.ahead.current().latest_rounds.len() == 1;
        let tells_more = battle.has_fog && battle.outcome.is_some() && !is_one_round;
        let mut shots = Vec::new();
        for viewer in self.eyes {
            let view = self.ahead.view_from(viewer);
            let mut story = despatch(&view)?;
            if tells_more {
                story += &story_html(&view)?;
            }
            shots.push(Snapshot {
                view: View { track: view.track.labelled(scene.turn), ..view },
                story,
                papers: Vec::new(),
            });
        }
        self.film.add(Some(if battle.outcome.is_some() { "The end" } else { "The report" }), &shots)
    }
}
