//! What the reports announce, and to whom.

use crate::id::Id;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Notice {
    pub text: String,
    /// `None` is everyone.
    pub to: Option<Vec<Id>>,
    /// For a ruling: its place in the timeline.
    pub beat: Option<usize>,
}

/// A player's message that is still on the road.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Dispatch {
    pub notice: Notice,
    pub due: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Notices {
    /// For the latest report.
    shown: Vec<Notice>,
    /// Since then: for any copy of that report, and for the next.
    fresh: Vec<Notice>,
    riding: Vec<Dispatch>,
    /// Those that came with the latest report.
    delivered: Vec<Dispatch>,
}

impl Notices {
    pub fn announce(&mut self, text: String, to: Option<Vec<Id>>) {
        let notice = Notice { text, to, beat: None };
        if self.fresh.last() != Some(&notice) {
            self.fresh.push(notice);
        }
    }

    pub fn announce_ruling(&mut self, text: String, to: Vec<Id>, beat: usize) {
        self.fresh.push(Notice { text, to: Some(to), beat: Some(beat) });
    }

    pub fn dispatch(&mut self, text: String, to: Id, due: u32) {
        self.riding.push(Dispatch { notice: Notice { text, to: Some(vec![to]), beat: None }, due });
    }

    /// A report goes out, with the couriers that are due by the end of `turn`.
    pub fn turn_page(&mut self, turn: u32) {
        self.shown = std::mem::take(&mut self.fresh);
        self.delivered = self.riding.extract_if(.., |dispatch| dispatch.due <= turn).collect();
    }

    /// The latest report is void, and may never have been sent. What it carried goes with the next, except for rulings from
    /// `place` on, which may name a unit that is hidden again.
    pub fn take_back(&mut self, place: usize) {
        self.riding.splice(0..0, self.delivered.drain(..));
        self.fresh.splice(0..0, self.shown.drain(..));
        self.fresh.retain(|notice| notice.beat.is_none_or(|beat| beat < place));
    }

    /// Those that every one of `readers` is told. With no readers, that is all.
    pub fn read_by(&self, readers: &[Id]) -> Vec<String> {
        let all = self.shown.iter().chain(self.delivered.iter().map(|dispatch| &dispatch.notice)).chain(&self.fresh);
        let is_for =
            |notice: &&Notice| notice.to.as_ref().is_none_or(|to| readers.iter().all(|reader| to.contains(reader)));
        all.filter(is_for).map(|notice| notice.text.clone()).collect()
    }
}
