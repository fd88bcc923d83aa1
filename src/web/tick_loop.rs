//! Fetches, answers and sends mail on a loop, and keeps what went wrong until the umpire has seen
//! it.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use jiff::Timestamp;

use super::mutex::locked;
use crate::error::Error;
use crate::store::Home;
use crate::tick::TickRunner;

/// However often the loop is woken, it leaves the mail server alone for this long.
const MIN_PAUSE: Duration = Duration::from_secs(1);

const MAX_ERRORS: usize = 20;

#[derive(Clone)]
pub struct RecordedError {
    pub error: Error,
    pub since: Timestamp,
    /// Whether the latest tick met it too.
    pub is_current: bool,
}

#[derive(Default)]
pub struct TickLoop {
    is_woken: Mutex<bool>,
    wake_signal: Condvar,
    /// The latest first.
    errors: Mutex<Vec<RecordedError>>,
}

impl TickLoop {
    pub fn run(&self, home: &Home, interval: Duration) -> ! {
        loop {
            *locked(&self.is_woken) = false;
            self.record_tick(tick_once(home));
            std::thread::sleep(MIN_PAUSE);
            self.wait_until_woken(interval.saturating_sub(MIN_PAUSE));
        }
    }

    fn wait_until_woken(&self, timeout: Duration) {
        let guard = locked(&self.is_woken);
        drop(
            self.wake_signal
                .wait_timeout_while(guard, timeout, |is_woken| !*is_woken),
        );
    }

    /// Asks for a tick soon, because something may be due.
    pub fn wake(&self) {
        *locked(&self.is_woken) = true;
        self.wake_signal.notify_one();
    }

    /// Something went wrong that only the umpire can put right.
    pub fn record_error(&self, error: Error) {
        add_error(&mut locked(&self.errors), error);
    }

    /// The latest first.
    pub fn errors(&self) -> Vec<RecordedError> {
        locked(&self.errors).clone()
    }

    pub fn clear_errors(&self) {
        locked(&self.errors).clear();
    }

    fn record_tick(&self, errors: Vec<Error>) {
        let mut recorded = locked(&self.errors);
        for earlier in recorded.iter_mut() {
            earlier.is_current = false;
        }
        for error in errors {
            add_error(&mut recorded, error);
        }
    }
}

/// Returns what went wrong. Not even a panic may stop the loop.
fn tick_once(home: &Home) -> Vec<Error> {
    let tick = || TickRunner::open(home, &Timestamp::now)?.tick();
    match catch_unwind(AssertUnwindSafe(tick)) {
        Ok(Ok(tally)) => tally.troubles,
        Ok(Err(error)) => vec![error],
        Err(_) => vec![Error::internal("a pass of the post stopped short")],
    }
}

fn add_error(recorded: &mut Vec<RecordedError>, error: Error) {
    if let Some(earlier) = recorded.iter_mut().find(|earlier| earlier.error == error) {
        earlier.is_current = true;
        return;
    }
    let _ = writeln!(std::io::stderr(), "error: {error}");
    let latest = RecordedError {
        error,
        since: Timestamp::now(),
        is_current: true,
    };
    recorded.insert(0, latest);
    recorded.truncate(MAX_ERRORS);
}
