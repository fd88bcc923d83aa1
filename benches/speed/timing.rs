//! Runs the binary, and says what that cost.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use galloper::store::Home;
use wait4::Wait4;

pub const FLAG: &str = "--time";

/// Milliseconds of CPU, milliseconds on the clock, and peak megabytes.
pub type Cost = [f64; 3];

pub fn home_at(folder: &Path) -> Home {
    Home::new(Some(folder.to_owned())).unwrap()
}

/// A child is charged with the memory of whoever starts it, so a small fresh copy of this program does the starting.
pub fn attempt(home: &Path, arguments: &str) -> (Option<i32>, Cost, String) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command
        .current_dir(home)
        .env("GALLOPER_HOME", home)
        .arg(FLAG)
        .args(arguments.split(' '))
        .output()
        .unwrap();
    let (code, cost) = serde_json::from_slice(&output.stdout).unwrap();
    (
        code,
        cost,
        String::from_utf8_lossy(&output.stderr).into_owned(),
    )
}

pub fn run(home: &Path, arguments: &str) -> Cost {
    let (code, cost, errors) = attempt(home, arguments);
    assert_eq!(code, Some(0), "{arguments}: {errors}");
    cost
}

/// Nothing is allowed more than two gigabytes, or two minutes of CPU.
pub fn stand_by(arguments: &[String]) {
    #[cfg(target_os = "linux")]
    for (resource, most) in [
        (rlimit::Resource::DATA, 2 << 30),
        (rlimit::Resource::CPU, 120),
    ] {
        resource.set(most, most).unwrap();
    }
    let start = Instant::now();
    let child = Command::new(env!("CARGO_BIN_EXE_galloper"))
        .args(arguments)
        .stdout(Stdio::null())
        .spawn();
    let used = child.and_then(|child| child.wait4()).unwrap();
    let (cpu, clock) = (used.rusage.utime + used.rusage.stime, start.elapsed());
    let cost = [
        cpu.as_secs_f64() * 1e3,
        clock.as_secs_f64() * 1e3,
        used.rusage.maxrss as f64 / 1e6,
    ];
    println!("{}", serde_json::json!([used.status.code(), cost]));
}

pub fn percentile(values: impl IntoIterator<Item = f64>, percent: usize) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() * percent / 100).min(values.len() - 1)]
}

/// The median times, and the most memory.
pub fn typical(costs: &[Cost]) -> Cost {
    [(0, 50), (1, 50), (2, 100)]
        .map(|(part, percent)| percentile(costs.iter().map(|cost| cost[part]), percent))
}

pub fn figure(value: f64) -> String {
    if value < 20.0 {
        format!("{value:.1}")
    } else {
        format!("{value:.0}")
    }
}
