//! Goes through a whole game for its replay, as the umpire and each side saw it.
//!
//! The maps are drawn a step at a time. The words are cut from the report of the whole round, so
//! that a side's replay says what its reports said.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::history::{Ruling, Start, State, Submission, TableState, TimelineEntry};
use crate::id::CommanderId;
use crate::model::Event;
use crate::report::{Replay, Snapshot, despatch, story_by_step, story_html};
use crate::scenario::Scenario;
use crate::view::View;
use crate::visibility::{Scene, Viewer};

/// The whole game as one page.
pub fn replay(state: &State) -> Result<String> {
    let table = state.table_until(0);
    let [first, second] = &table.battle().settings.sides;
    let mut builder = ReplayBuilder {
        replay: Replay::default(),
        title: state.table.title(),
        viewers: [
            Viewer::Umpire,
            Viewer::Side(first.id),
            Viewer::Side(second.id),
        ],
        table_after: table,
        round: None,
        orders: Vec::new(),
    };
    state.scenes(0, |scene| builder.add_scene(scene))?;
    builder.replay.page()
}

/// Something to read beside the map, such as orders or a ruling.
struct Paper {
    heading: String,
    text: String,
    readers: Vec<CommanderId>,
}

impl Paper {
    /// The umpire reads everything, and a side reads what any of its commanders may.
    fn is_shown_to(&self, viewer: Viewer, scenario: &Scenario) -> bool {
        let commanders = scenario.commanders.iter();
        let mut readers = commanders.filter(|commander| self.readers.contains(&commander.id));
        viewer == Viewer::Umpire || readers.any(|reader| viewer == Viewer::Side(reader.side))
    }
}

/// A round whose steps are being added.
struct RoundInProgress {
    /// For each viewer, the words of each step.
    stories: Vec<BTreeMap<usize, String>>,
    steps_begun: usize,
}

/// Turns a game's scenes into the frames of a replay. Each entry of the timeline is one scene,
/// except a round, which has one for each step.
struct ReplayBuilder {
    replay: Replay,
    title: String,
    /// The umpire, and then each side.
    viewers: [Viewer; 3],
    /// The table as it will stand when the current entry of the timeline is over.
    table_after: TableState,
    round: Option<RoundInProgress>,
    /// The orders that wait to be shown as their round begins.
    orders: Vec<Paper>,
}

impl ReplayBuilder {
    fn add_scene(&mut self, scene: &Scene) -> Result<()> {
        let entry = scene.entry;
        let is_round = matches!(entry, TimelineEntry::Played(_));
        if self.round.is_none() {
            if is_round || matches!(entry, TimelineEntry::Closed(_)) {
                self.add_orders()?;
            }
            self.table_after.advance(entry);
        }
        match entry {
            TimelineEntry::Started(start) => self.add_start(scene, start)?,
            TimelineEntry::Ordered(submission) => self.keep_orders(scene, submission),
            TimelineEntry::Played(_) => self.add_step(scene)?,
            TimelineEntry::Ruled(ruling) => self.add_ruling(scene, ruling)?,
            TimelineEntry::Closed(_) => {}
        }
        if scene.is_last && (is_round || self.ends_battle()) {
            self.add_report(scene)?;
        }
        Ok(())
    }

    /// Whether the current entry of the timeline leaves the battle over.
    fn ends_battle(&self) -> bool {
        self.table_after.battle().outcome.is_some()
    }

    fn add_start(&mut self, scene: &Scene, start: &Start) -> Result<()> {
        self.replay.set(&self.title, &scene.view(Viewer::Umpire))?;
        let scenario = &start.scenario;
        let paper = Paper {
            heading: "The situation".to_owned(),
            text: scenario.settings.situation.replace('\n', " "),
            readers: scenario
                .commanders
                .iter()
                .map(|commander| commander.id)
                .collect(),
        };
        self.add_papers("The armies", |viewer| scene.view(viewer), &[paper])
    }

    fn add_ruling(&mut self, scene: &Scene, ruling: &Ruling) -> Result<()> {
        let paper = Paper {
            heading: "Ruling".to_owned(),
            text: ruling.words(scene.table.battle()),
            readers: ruling.told.clone(),
        };
        self.add_papers("The umpire", |viewer| scene.view(viewer), &[paper])
    }

    fn keep_orders(&mut self, scene: &Scene, submission: &Submission) {
        let name = scene.table.name_of(submission.commander);
        let author = if submission.by_deputy {
            " (by the deputy)"
        } else {
            ""
        };
        self.orders.push(Paper {
            heading: format!("Orders: {name}{author}"),
            text: submission.text.clone(),
            readers: vec![submission.commander],
        });
    }

    fn add_orders(&mut self) -> Result<()> {
        let orders = std::mem::take(&mut self.orders);
        if orders.is_empty() {
            return Ok(());
        }
        let table = self.table_after.clone();
        let track = table.battle().track;
        let track = track.labelled(track.turn_of_record());
        let view_for = |viewer| View {
            track,
            ..table.table_from(viewer)
        };
        self.add_papers("Orders", view_for, &orders)
    }

    /// Adds a frame in which there is only something to read.
    fn add_papers(
        &mut self,
        name: &str,
        view_for: impl Fn(Viewer) -> View,
        papers: &[Paper],
    ) -> Result<()> {
        let scenario = self.table_after.scenario();
        let mut snapshots = Vec::new();
        for viewer in self.viewers {
            let shown = papers
                .iter()
                .filter(|paper| paper.is_shown_to(viewer, scenario));
            snapshots.push(Snapshot {
                view: view_for(viewer),
                story: String::new(),
                papers: shown
                    .map(|paper| (paper.heading.clone(), paper.text.clone()))
                    .collect(),
            });
        }
        self.replay.add(Some(name), &snapshots)
    }

    fn begin_round(&self) -> Result<RoundInProgress> {
        let mut stories = Vec::new();
        for viewer in self.viewers {
            stories.push(story_by_step(&self.table_after.view_of_round(viewer))?);
        }
        Ok(RoundInProgress {
            stories,
            steps_begun: 0,
        })
    }

    fn add_step(&mut self, scene: &Scene) -> Result<()> {
        let mut round = match self.round.take() {
            Some(round) => round,
            None => self.begin_round()?,
        };
        let phases = scene
            .events
            .iter()
            .filter(|event| matches!(event, Event::Phase(_)));
        round.steps_begun += phases.count();

        let mut snapshots = Vec::new();
        for (viewer, stories) in self.viewers.into_iter().zip(&mut round.stories) {
            // F6: the report of a battle's last round hides nothing.
            let sees_as = if self.ends_battle() {
                Viewer::Umpire
            } else {
                viewer
            };
            snapshots.push(Snapshot {
                view: scene.view(sees_as),
                story: stories.remove(&round.steps_begun).unwrap_or_default(),
                papers: Vec::new(),
            });
        }
        if !scene.is_last {
            self.round = Some(round);
        }
        let umpires_view = &snapshots[0].view;
        self.replay.count_luck(umpires_view);
        self.replay.add(None, &snapshots)
    }

    /// Adds the map and the despatch of the report that follows this scene.
    fn add_report(&mut self, scene: &Scene) -> Result<()> {
        let table = &self.table_after;
        // When the fog lifts, the last report tells its whole turn. That is news unless the steps
        // just shown were all of it.
        let was_all_shown = matches!(scene.entry, TimelineEntry::Played(_))
            && table.current().latest_rounds.len() == 1;
        let retells_turn = table.battle().has_fog && self.ends_battle() && !was_all_shown;

        let mut snapshots = Vec::new();
        for viewer in self.viewers {
            let mut view = table.view_from(viewer);
            let mut story = despatch(&view)?;
            if retells_turn {
                story += &story_html(&view)?;
            }
            view.track = view.track.labelled(scene.turn);
            snapshots.push(Snapshot {
                view,
                story,
                papers: Vec::new(),
            });
        }
        let name = if self.ends_battle() {
            "The end"
        } else {
            "The report"
        };
        self.replay.add(Some(name), &snapshots)
    }
}
