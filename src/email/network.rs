//! Waits for a server, but never for longer than a limit on the whole of each exchange.
//!
//! A timeout on the socket would not do: a server that keeps saying "still here" would hold a pass up for ever.

use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

use super::config::Server;
use crate::error::{Error, Result};

const USUAL_SECONDS: u16 = 30;

pub struct Network {
    runtime: Runtime,
    /// How long a server may take over an ordinary command.
    pub timeout: Duration,
}

impl Network {
    pub fn new(server: &Server) -> Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build().map_err(Error::internal)?;
        let seconds = server.timeout_seconds.unwrap_or(USUAL_SECONDS).max(1);
        Ok(Self { runtime, timeout: Duration::from_secs(seconds.into()) })
    }

    /// The error is in words.
    pub fn wait<T>(&self, limit: Duration, work: impl Future<Output = T>) -> Result<T, String> {
        let done = self.runtime.block_on(async { tokio::time::timeout(limit, work).await });
        done.map_err(|_| format!("it gave no answer within {} s", limit.as_secs()))
    }
}
