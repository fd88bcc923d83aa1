//! What the reports announce, and to whom.
//!
//! A report is known here by the index in the timeline of the entry that it reports. A notice goes
//! in the next report, and until then in any copy of the latest.

use crate::id::CommanderId;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Addressees {
    Everyone,
    Only(Vec<CommanderId>),
}

impl Addressees {
    fn includes_all(&self, readers: &[CommanderId]) -> bool {
        match self {
            Self::Everyone => true,
            Self::Only(commanders) => readers.iter().all(|reader| commanders.contains(reader)),
        }
    }
}

/// What makes a notice untrue, so that it is dropped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Expiry {
    /// Nothing does: it is about the players or the schedule, or is a player's own message.
    Never,
    /// A rollback that leaves the timeline shorter than this.
    TimelineShorterThan(usize),
    /// Any rollback, since it is about the rollback before.
    NextRollback,
    /// The end of the pause that it is about.
    EndOfPause,
}

/// Which couriers arrive with a report.
#[derive(Clone, Copy)]
pub(super) enum Couriers {
    DueByTurn(u32),
    All,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Notice {
    text: String,
    audience: Addressees,
    expiry: Expiry,
    /// For a message that goes by courier: the turn with whose report it comes.
    courier_due: Option<u32>,
    /// The report that carries it, once one does.
    report: Option<usize>,
}

impl Notice {
    fn has_arrived(&self, couriers: Couriers) -> bool {
        match (self.courier_due, couriers) {
            (Some(due), Couriers::DueByTurn(turn)) => due <= turn,
            (None, _) | (_, Couriers::All) => true,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Notices {
    notices: Vec<Notice>,
    /// Every report that stands, oldest first.
    reports: Vec<usize>,
}

impl Notices {
    /// Adds a notice, unless it repeats the last.
    pub fn announce(&mut self, text: String, audience: Addressees, expiry: Expiry) {
        let notice = Notice {
            text,
            audience,
            expiry,
            courier_due: None,
            report: None,
        };
        if self.notices.last() != Some(&notice) {
            self.notices.push(notice);
        }
    }

    /// Adds a message that comes with the report of turn `due`.
    pub fn send_by_courier(&mut self, text: String, to: CommanderId, due: u32) {
        self.notices.push(Notice {
            text,
            audience: Addressees::Only(vec![to]),
            expiry: Expiry::Never,
            courier_due: Some(due),
            report: None,
        });
    }

    /// Puts the notices that are waiting in a new report.
    pub fn add_report(&mut self, report: usize, couriers: Couriers) {
        self.reports.push(report);
        for notice in &mut self.notices {
            if notice.report.is_none() && notice.has_arrived(couriers) {
                notice.report = Some(report);
            }
        }
    }

    /// Follows a rollback that cuts the timeline to `length`. The void reports may never have been
    /// sent, so whatever they carried that is still true goes in the next.
    pub fn roll_back(&mut self, length: usize) {
        self.reports.retain(|&report| report < length);
        self.notices.retain(|notice| match notice.expiry {
            Expiry::Never | Expiry::EndOfPause => true,
            Expiry::TimelineShorterThan(needed) => needed <= length,
            Expiry::NextRollback => false,
        });
        for notice in &mut self.notices {
            if notice.report.is_some_and(|report| report >= length) {
                notice.report = None;
            }
        }
    }

    pub fn end_pause(&mut self) {
        self.notices
            .retain(|notice| notice.expiry != Expiry::EndOfPause);
    }

    /// The current notices that every one of `readers` is told. With no readers, that is all.
    pub fn read_by(&self, readers: &[CommanderId]) -> Vec<String> {
        self.current_texts(|audience| audience.includes_all(readers))
    }

    /// One reader's current notices, and those of every report from `first_report` on.
    pub fn read_since(&self, reader: CommanderId, first_report: Option<usize>) -> Vec<String> {
        let is_unread = |notice: &Notice| {
            self.is_current(notice) || (first_report.is_some() && notice.report >= first_report)
        };
        let notices = self
            .notices
            .iter()
            .filter(|notice| is_unread(notice) && notice.audience.includes_all(&[reader]));
        notices.map(|notice| notice.text.clone()).collect()
    }

    /// The current notices that are addressed to nobody in particular.
    pub fn public(&self) -> Vec<String> {
        self.current_texts(|audience| *audience == Addressees::Everyone)
    }

    fn current_texts(&self, is_wanted: impl Fn(&Addressees) -> bool) -> Vec<String> {
        self.notices
            .iter()
            .filter(|notice| self.is_current(notice) && is_wanted(&notice.audience))
            .map(|notice| notice.text.clone())
            .collect()
    }

    /// Whether a copy of the latest report would carry it.
    fn is_current(&self, notice: &Notice) -> bool {
        match notice.report {
            Some(report) => self.reports.last() == Some(&report),
            None => notice.courier_due.is_none(),
        }
    }
}
