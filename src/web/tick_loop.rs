//! Fetches, answers and sends mail on a loop, and keeps what went wrong until the umpire has seen it.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use jiff::Timestamp;

use super::cache::locked;
use crate::error::Error;
use crate::store::Home;
use crate::tick::Office;

/// However often it is called, it leaves the mail server alone for this long.
const REST: Duration = Duration::from_secs(1);

const MAX_TROUBLES: usize = 20;

#[derive(Clone)]
pub struct Trouble {
    pub error: Error,
    pub since: Timestamp,
    /// Whether the latest pass met it too.
    pub is_current: bool,
}

#[derive(Default)]
pub struct TickLoop {
    is_called: Mutex<bool>,
    bell: Condvar,
    troubles: Mutex<Vec<Trouble>>,
}

impl TickLoop {
    /// Asks for a pass soon, because something may be due.
    pub fn call(&self) {
        *locked(&self.is_called) = true;
        self.bell.notify_one();
    }

    /// Something went wrong that only the umpire can mend.
    pub fn note(&self, error: Error) {
        Self::add(&mut locked(&self.troubles), error);
    }

    fn add(troubles: &mut Vec<Trouble>, error: Error) {
        if let Some(known) = troubles.iter_mut().find(|known| known.error == error) {
            known.is_current = true;
            return;
        }
        let _ = writeln!(std::io::stderr(), "error: {error}");
        troubles.insert(0, Trouble { error, since: Timestamp::now(), is_current: true });
        troubles.truncate(MAX_TROUBLES);
    }

    /// The latest first.
    pub fn troubles(&self) -> Vec<Trouble> {
        locked(&self.troubles).clone()
    }

    pub fn forget_troubles(&self) {
        locked(&self.troubles).clear();
    }

    fn note_pass(&self, errors: Vec<Error>) {
        let mut troubles = locked(&self.troubles);
        for trouble in troubles.iter_mut() {
            trouble.is_current = false;
        }
        for error in errors {
            Self::add(&mut troubles, error);
        }
    }

    pub fn make_rounds(&self, home: &Home, every: Duration) -> ! {
        loop {
            *locked(&self.is_called) = false;
            let pass = catch_unwind(AssertUnwindSafe(|| Office::open(home, &Timestamp::now)?.tick()));
            let pass = pass.unwrap_or_else(|_| Err(Error::internal("a pass of the post stopped short")));
            self.note_pass(pass.map_or_else(|error| vec![error], |tally| tally.troubles));
            std::thread::sleep(REST);
            drop(
                self.bell
                    .wait_timeout_while(locked(&self.is_called), every.saturating_sub(REST), |is_called| !*is_called),
            );
        }
    }
}
