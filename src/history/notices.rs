//! What the reports announce, and to whom.
//!
//! Each report is a *page*, known by the place in the timeline of what it reports. A notice goes on the next page that
//! is turned, and on any copy of the latest until then.

use crate::id::CommanderId;

/// Which rollbacks make a notice untrue.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lifetime {
    /// None does: it is about the players or the pace, or is a player's own message.
    Lasting,
    /// One that cuts the timeline to less than this length.
    Needs(usize),
    /// Any does, since it is about the rollback before.
    UntilRollback,
    /// None does, but it is about a pause and ends with that.
    UntilResumed,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Notice {
    text: String,
    /// `None` is everyone.
    to: Option<Vec<CommanderId>>,
    lifetime: Lifetime,
    /// For a message that goes by courier: the turn with whose report it comes.
    due: Option<u32>,
    page: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Notices {
    notices: Vec<Notice>,
    pages: Vec<usize>,
}

impl Notices {
    pub fn announce(&mut self, text: String, to: Option<Vec<CommanderId>>, lifetime: Lifetime) {
        let notice = Notice { text, to, lifetime, due: None, page: None };
        if self.notices.last() != Some(&notice) {
            self.notices.push(notice);
        }
    }

    pub fn send_by_courier(&mut self, text: String, to: CommanderId, due: u32) {
        self.notices.push(Notice { text, to: Some(vec![to]), lifetime: Lifetime::Lasting, due: Some(due), page: None });
    }

    /// A report goes out, with the couriers that are due by the end of `turn`.
    pub fn turn_page(&mut self, page: usize, turn: u32) {
        self.pages.push(page);
        for notice in &mut self.notices {
            if notice.page.is_none() && notice.due.is_none_or(|due| due <= turn) {
                notice.page = Some(page);
            }
        }
    }

    /// The timeline is cut to this length. The void reports may never have been sent, so whatever they carried that is
    /// still true goes with the next.
    pub fn take_back(&mut self, length: usize) {
        self.pages.retain(|&page| page < length);
        self.notices.retain(|notice| match notice.lifetime {
            Lifetime::Lasting | Lifetime::UntilResumed => true,
            Lifetime::Needs(needed) => needed <= length,
            Lifetime::UntilRollback => false,
        });
        for notice in &mut self.notices {
            notice.page = notice.page.filter(|&page| page < length);
        }
    }

    pub fn forget_pause(&mut self) {
        self.notices.retain(|notice| notice.lifetime != Lifetime::UntilResumed);
    }

    /// Those that every one of `readers` is told. With no readers, that is all.
    pub fn read_by(&self, readers: &[CommanderId]) -> Vec<String> {
        self.current(|to| readers.iter().all(|reader| to.contains(reader)))
    }

    /// Those that are addressed to nobody in particular.
    pub fn public(&self) -> Vec<String> {
        self.current(|_| false)
    }

    /// Those of the latest page. `may_read` is asked of each list of addressees.
    fn current(&self, may_read: impl Fn(&[CommanderId]) -> bool) -> Vec<String> {
        let is_current = |notice: &&Notice| match notice.page {
            Some(page) => self.pages.last() == Some(&page),
            None => notice.due.is_none(),
        };
        let is_for = |notice: &&Notice| notice.to.as_deref().is_none_or(&may_read);
        self.notices.iter().filter(is_current).filter(is_for).map(|notice| notice.text.clone()).collect()
    }
}
