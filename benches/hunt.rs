//! Hunts the codes of 4 digits from nothing, on two threads, beside a census whose bound is doubled
//! until the same time is up. Both are compared with the stored table.
//!
//! ```text
//! cargo bench --bench hunt           five minutes each
//! cargo bench --bench hunt -- 60     so many seconds each
//! ```

// Only the choice of cases is used here.
#[allow(dead_code)]
mod timing;

use std::time::{Duration, Instant};

use mexhunt::octal::{Census, Hunt};
use mexhunt::reports::{Change, Report, Status};
use mexhunt::{Control, Error};
use tempfile::tempdir;

const TABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/results/octal/games-4.csv");
const LEADS: [u8; 2] = [0, 4];

fn hunt(control: Control, time: Duration) -> Report {
    Report::from(
        &Hunt::of_codes(4, &LEADS).unwrap().run(&control.time_limit(time), |_| ()).unwrap(),
    )
}

/// Each census goes on from the checkpoint of the one before, and the last keeps what it has finished.
fn doubling(control: Control, time: Duration) -> Report {
    let (start, folder) = (Instant::now(), tempdir().unwrap());
    let control = control.checkpoint(folder.path(), Duration::from_secs(60));
    for exponent in 8.. {
        let control = control.clone().time_limit(time.saturating_sub(start.elapsed()));
        match Census::of_codes(4, &LEADS, 1 << exponent).unwrap().run(&control) {
            Err(Error::TimeLimit) => break,
            findings => drop(findings.unwrap()),
        }
    }
    Status::read(folder.path()).unwrap().into_report().unwrap()
}

fn main() {
    let stored = Report::read_census(TABLE).unwrap();
    println!("| Schedule | Seconds | Stored solutions that it lacks | Further solutions |");
    println!("|{}", " --- |".repeat(4));
    for seconds in timing::cases(&["300"]) {
        let time = Duration::from_secs(seconds.parse().unwrap());
        for (name, schedule) in [("hunt", hunt as fn(_, _) -> _), ("doubling", doubling)] {
            let found = schedule(Control::default().threads(2), time);
            let differences = stored.diff(&found).unwrap().differences;
            let contradiction = differences.iter().find(|it| it.change == Change::Contradiction);
            assert!(contradiction.is_none(), "{contradiction:?}");
            let (lacking, further) = (found.newly_solved(&stored), stored.newly_solved(&found));
            println!("| {name} | {seconds} | {} | {} |", lacking.len(), further.len());
        }
    }
}
