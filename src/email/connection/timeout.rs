//! Waits for a server, but never for longer than a limit on the whole of each exchange.
//!
//! A timeout on the socket would not do: a server that keeps saying "still here" would hold up a
//! tick for ever.

use std::fmt;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

use crate::email::config::MailServer;
use crate::error::{Error, Result};

/// How long a server is given to answer LOGOUT or QUIT.
pub const GOODBYE_TIMEOUT: Duration = Duration::from_secs(2);
const DEFAULT_TIMEOUT_SECONDS: u16 = 30;

/// Runs the mail libraries' async calls on this thread, each with a time limit.
pub struct TimedRuntime {
    runtime: Runtime,
    /// How long a server may take over an ordinary command.
    pub timeout: Duration,
}

pub struct TimedOut {
    limit: Duration,
}

impl TimedRuntime {
    pub fn new(server: &MailServer) -> Result<Self> {
        let runtime = Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(Error::internal)?;
        let seconds = server
            .timeout_seconds
            .unwrap_or(DEFAULT_TIMEOUT_SECONDS)
            .max(1);
        Ok(Self {
            runtime,
            timeout: Duration::from_secs(seconds.into()),
        })
    }

    /// Waits as long as an ordinary command may take.
    pub fn wait<T>(&self, work: impl Future<Output = T>) -> Result<T, TimedOut> {
        self.wait_up_to(self.timeout, work)
    }

    pub fn wait_up_to<T>(
        &self,
        limit: Duration,
        work: impl Future<Output = T>,
    ) -> Result<T, TimedOut> {
        let outcome = self
            .runtime
            .block_on(async { tokio::time::timeout(limit, work).await });
        outcome.map_err(|_| TimedOut { limit })
    }
}

impl fmt::Display for TimedOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "it gave no answer within {} s", self.limit.as_secs())
    }
}
