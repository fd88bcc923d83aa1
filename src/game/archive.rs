//! What a game leaves behind: its export and its replay.

use super::Record;
use crate::error::Result;
use crate::history::{Beat, Eye, Scene, State};
use crate::report::{Film, Shot};
use crate::store::chain::public_part;

impl Record {
    /// The first so many commits, without addresses or the words of mail.
    pub fn export(&self, commits: usize) -> Result<String> {
        public_part(&self.dir.log(), commits)
    }
}

/// The whole game as one page.
pub fn replay(state: &State) -> Result<String> {
    let mut film = Film::default();
    // Orders are gathered, and shown as their turn begins.
    let mut written: Vec<(crate::id::Id, String, String)> = Vec::new();
    let [first, second] = state.course_until(0).battle.terms.sides.each_ref().map(|side| Eye::Side(side.id));
    let eyes = [Eye::Umpire, first, second];
    let mut beats = state.timeline.iter().skip(1);
    state.scenes(0, |scene| {
        let scenario = &scene.course.start.scenario;

        let shots = |papers: &dyn Fn(Eye) -> Vec<(String, String)>| {
            eyes.map(|eye| Shot { view: scene.view(eye), papers: papers(eye) })
        };
        let may_read = |eye: Eye, commander| {
            eye == Eye::Umpire
                || scenario.commanders.iter().any(|seat| seat.id == commander && eye == Eye::Side(seat.side))
        };
        let Scene { beat, is_last, .. } = *scene;
        let next = if is_last { beats.next() } else { None };
        match beat {
            Beat::Started(_) => {
                film.set(&state.title(), &scene.view(Eye::Umpire))?;
                film.add(
                    Some("The armies"),
                    &shots(&|_| vec![("The situation".to_owned(), scenario.terms.situation.replace('\n', " "))]),
                )?;
            }
            Beat::Ordered(submission) => {
                let hand = if submission.by_deputy { " (by the deputy)" } else { "" };
                let heading = format!("Orders: {}{hand}", scene.course.name_of(submission.commander));
                written.push((submission.commander, heading, submission.text.clone()));
            }
            Beat::Played(_) => film.add(None, &shots(&|_| Vec::new()))?,
            Beat::Ruled(ruling) => {
                let paper = ("Ruling".to_owned(), ruling.words(&scene.course.battle));
                let papers = |eye| {
                    ruling.told.iter().any(|&told| may_read(eye, told)).then(|| paper.clone()).into_iter().collect()
                };
                film.add(Some("The umpire"), &shots(&papers))?;
            }
            Beat::Closed(_) => film.add(Some("The end"), &shots(&|_| Vec::new()))?,
        }
        if !written.is_empty() && matches!(next, Some(Beat::Played(_) | Beat::Closed(_))) {
            let papers = |eye| {
                written
                    .iter()
                    .filter(|(by, ..)| may_read(eye, *by))
                    .map(|(_, heading, text)| (heading.clone(), text.clone()))
                    .collect()
            };
            let mut shots = shots(&papers);
            shots
                .iter_mut()
                .for_each(|shot| shot.view.turn = scene.course.battle.turn + u32::from(!shot.view.is_deploying));
            film.add(Some("Orders"), &shots)?;
            written.clear();
        }
        Ok(())
    })?;
    film.page()
}
