//! Before each half's moves: moves orders on, gives out posts, and has each unit with a mission
//! choose what it will do.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::claims::Claims;
use super::cohort::{cohorts, next_mission};
use super::colonel::Colonel;
use super::decide::decide;
use super::exchange::exchange_posts;
use super::guide::guide_of;
use super::survey::Survey;
use super::{posts, timing};
use crate::engine::contract::{Half, Rules};
use crate::engine::play::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::unit::Unit;
use crate::geometry::Length;
use crate::id::CommanderId;
use crate::model::Event;
use crate::orders::Step;

/// The most stages that one order passes in a single turn.
const MOST_STAGES: usize = 4;

pub fn prepare_moves(play: &mut Play, rules: &dyn Rules, movers: &[usize], half: Half) {
    let movers: BTreeSet<usize> = movers
        .iter()
        .copied()
        .filter(|&unit| needs_judgement(&play.battle.units[unit]))
        .collect();
    if movers.is_empty() {
        return;
    }
    let index = SpatialIndex::of(&play.battle);
    for _ in 0..MOST_STAGES {
        let cues = timing::cues(&Survey::new(&play.battle, &index, rules, half), &movers);
        if cues.is_empty() {
            break;
        }
        play.emit_all(cues);
    }
    let posts = posts::assign(&Survey::new(&play.battle, &index, rules, half), &movers);
    play.emit_all(posts);
    let exchanges = exchange_posts(&Survey::new(&play.battle, &index, rules, half), &movers);
    play.emit_all(exchanges);

    let mut chooser = Chooser::new(&Survey::new(&play.battle, &index, rules, half), &movers);
    while !chooser.undecided.is_empty() {
        let choices = chooser.next_wave(&Survey::new(&play.battle, &index, rules, half));
        play.emit_all(choices);
    }
}

fn needs_judgement(unit: &Unit) -> bool {
    let command = &unit.command;
    command.limits().next().is_some() || !command.steps_in_force().iter().all(Step::is_plain)
}

/// Has units choose in waves, so that one who takes its place from a friend knows where that friend
/// is going.
struct Chooser {
    /// Each with the friend that it takes its place from.
    undecided: BTreeMap<usize, Option<usize>>,
    allowances: BTreeMap<usize, Length>,
    claims: BTreeMap<CommanderId, Claims>,
}

impl Chooser {
    fn new(survey: &Survey, movers: &BTreeSet<usize>) -> Self {
        let mut undecided = BTreeMap::new();
        for &number in movers {
            let unit = &survey.battle.units[number];
            if !unit.is_pinned() {
                let guide = next_mission(unit).and_then(|mission| {
                    guide_of(&Colonel::new(survey, number, None), &mission.task)
                });
                undecided.insert(
                    number,
                    guide.filter(|&guide| survey.share_commander(number, guide)),
                );
            }
        }
        let bodies = cohorts(survey.battle)
            .into_iter()
            .filter(|cohort| cohort.members.len() > 1);
        let allowances = bodies
            .flat_map(|cohort| cohort.allowances(survey))
            .collect();
        Self {
            undecided,
            allowances,
            claims: BTreeMap::new(),
        }
    }

    fn next_wave(&mut self, survey: &Survey) -> Vec<Event> {
        let is_free =
            |guide: &Option<usize>| guide.is_none_or(|guide| !self.undecided.contains_key(&guide));
        let mut wave: Vec<usize> = self
            .undecided
            .iter()
            .filter(|(_, guide)| is_free(guide))
            .map(|(&unit, _)| unit)
            .collect();
        // Those who are left take their places from each other, in a ring.
        if wave.is_empty() {
            wave = self.undecided.keys().copied().collect();
        }
        // The nearest to a friend takes the nearest place by it.
        wave.sort_by_key(|unit| {
            self.undecided[unit]
                .map(|guide| survey.grid.gap(survey.block(*unit), survey.block(guide)))
        });
        let mut events = Vec::new();
        for number in wave {
            self.undecided.remove(&number);
            let colonel = Colonel::new(survey, number, self.allowances.get(&number).copied());
            let claims = self
                .claims
                .entry(colonel.unit.piece.spec.commander)
                .or_default();
            if let Some(choice) = decide(&colonel, claims) {
                events.push(Event::Decided {
                    unit: colonel.unit.id(),
                    choice: Arc::new(choice),
                });
            }
        }
        events
    }
}
