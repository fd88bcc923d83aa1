//! The post on a loop.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use jiff::Timestamp;

use super::shelf::locked;
use crate::error::Error;
use crate::office::Office;
use crate::store::Home;

/// However often it is called, it leaves the mail server alone for this long.
const REST: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Postman {
    is_called: Mutex<bool>,
    bell: Condvar,
    troubles: Mutex<Vec<Error>>,
}

impl Postman {
    /// Asks for a pass soon, because something may be due.
    pub fn call(&self) {
        *locked(&self.is_called) = true;
        self.bell.notify_one();
    }

    /// Something went wrong that only the umpire can mend.
    pub fn note(&self, trouble: Error) {
        let _ = writeln!(std::io::stderr(), "error: {trouble}");
        locked(&self.troubles).push(trouble);
    }

    /// What went wrong in the last pass.
    pub fn troubles(&self) -> Vec<Error> {
        locked(&self.troubles).clone()
    }

    pub fn make_rounds(&self, home: &Home, every: Duration) -> ! {
        loop {
            *locked(&self.is_called) = false;
            let pass = catch_unwind(AssertUnwindSafe(|| Office::open(home, &Timestamp::now)?.tick()));
            let pass = pass.unwrap_or_else(|_| Err(Error::internal("a pass of the post stopped short")));
            let troubles = pass.map_or_else(|error| vec![error], |tally| tally.troubles);
            let known = std::mem::replace(&mut *locked(&self.troubles), troubles.clone());
            for trouble in troubles.iter().filter(|trouble| !known.contains(trouble)) {
                let _ = writeln!(std::io::stderr(), "error: {trouble}");
            }
            std::thread::sleep(REST);
            drop(
                self.bell
                    .wait_timeout_while(locked(&self.is_called), every.saturating_sub(REST), |is_called| !*is_called),
            );
        }
    }
}
