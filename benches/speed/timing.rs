//! Runs the binary, and measures the time and memory that it takes. Every part of the benchmark
//! uses this.

use std::fmt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use galloper::store::Home;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use wait4::Wait4;

/// Makes this program a launcher: see [`attempt`].
pub const LAUNCHER_FLAG: &str = "--time";
/// How many times a quick command is run, to find its typical cost.
pub const RUNS: usize = 9;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cost {
    pub cpu_ms: f64,
    pub clock_ms: f64,
    pub peak_mb: f64,
}

impl Cost {
    /// The median times, and the most memory.
    pub fn typical(costs: &[Self]) -> Self {
        Self {
            cpu_ms: median(costs.iter().map(|cost| cost.cpu_ms)),
            clock_ms: median(costs.iter().map(|cost| cost.clock_ms)),
            peak_mb: most(costs.iter().map(|cost| cost.peak_mb)),
        }
    }

    pub fn worst(costs: &[Self]) -> Self {
        Self {
            cpu_ms: most(costs.iter().map(|cost| cost.cpu_ms)),
            clock_ms: most(costs.iter().map(|cost| cost.clock_ms)),
            peak_mb: most(costs.iter().map(|cost| cost.peak_mb)),
        }
    }
}

/// A cell of a table.
impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let clock = figure(self.clock_ms);
        let cpu = figure(self.cpu_ms);
        write!(f, "{clock} / {cpu} / {:.0}", self.peak_mb)
    }
}

/// How a command ended.
pub struct Attempt {
    /// `None` if a signal killed it.
    pub exit_code: Option<i32>,
    pub cost: Cost,
    pub stderr: String,
}

pub fn home_at(folder: &Path) -> Home {
    Home::new(Some(folder.to_owned())).unwrap()
}

/// A temporary folder, which is left behind if `GALLOPER_KEEP` is set.
pub fn keepable_folder() -> TempDir {
    let mut folder = TempDir::new().unwrap();
    folder.disable_cleanup(std::env::var_os("GALLOPER_KEEP").is_some());
    folder
}

/// Runs a command that may fail. A child is charged with the memory of whoever starts it, so a
/// small fresh copy of this program launches it.
pub fn attempt(home: &Path, arguments: &str) -> Attempt {
    let output = Command::new(std::env::current_exe().unwrap())
        .current_dir(home)
        .env("GALLOPER_HOME", home)
        .arg(LAUNCHER_FLAG)
        .args(arguments.split(' '))
        .output()
        .unwrap();
    let (exit_code, cost) = serde_json::from_slice(&output.stdout).unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    Attempt {
        exit_code,
        cost,
        stderr,
    }
}

/// Runs a command that must succeed.
pub fn time(home: &Path, arguments: &str) -> Cost {
    let attempt = attempt(home, arguments);
    assert_eq!(
        attempt.exit_code,
        Some(0),
        "{arguments}: {}",
        attempt.stderr
    );
    attempt.cost
}

/// Runs a command several times, and gives its typical cost.
pub fn time_repeatedly(home: &Path, arguments: &str, runs: usize) -> Cost {
    let costs: Vec<Cost> = (0..runs).map(|_| time(home, arguments)).collect();
    Cost::typical(&costs)
}

/// The launcher's work: runs the binary, and prints its exit code and cost for [`attempt`].
pub fn launch(arguments: &[String]) {
    #[cfg(target_os = "linux")]
    limit_resources();
    let start = Instant::now();
    let ended = Command::new(env!("CARGO_BIN_EXE_galloper"))
        .args(arguments)
        .stdout(Stdio::null())
        .spawn()
        .and_then(|child| child.wait4())
        .unwrap();
    let clock = start.elapsed();
    let cpu = ended.rusage.utime + ended.rusage.stime;
    let cost = Cost {
        cpu_ms: cpu.as_secs_f64() * 1e3,
        clock_ms: clock.as_secs_f64() * 1e3,
        peak_mb: ended.rusage.maxrss as f64 / 1e6,
    };
    println!("{}", serde_json::json!([ended.status.code(), cost]));
}

#[cfg(target_os = "linux")]
fn limit_resources() {
    const MAX_BYTES: u64 = 2 << 30;
    const MAX_CPU_SECONDS: u64 = 120;
    rlimit::Resource::DATA.set(MAX_BYTES, MAX_BYTES).unwrap();
    rlimit::Resource::CPU
        .set(MAX_CPU_SECONDS, MAX_CPU_SECONDS)
        .unwrap();
}

pub fn percentile(values: impl IntoIterator<Item = f64>, percent: usize) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    let index = values.len() * percent / 100;
    values[index.min(values.len() - 1)]
}

pub fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    percentile(values, 0)
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    percentile(values, 50)
}

pub fn most(values: impl IntoIterator<Item = f64>) -> f64 {
    percentile(values, 100)
}

/// A number for a table, with a decimal place only if it is small.
pub fn figure(value: f64) -> String {
    if value < 20.0 {
        format!("{value:.1}")
    } else {
        format!("{value:.0}")
    }
}
