//! What the benchmarks of whole processes share.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

/// The seconds that a program takes, and its stdout.
pub fn timed(program: &Path, arguments: &str) -> (f64, String) {
    let start = Instant::now();
    let output = Command::new(program).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{arguments}");
    (start.elapsed().as_secs_f64(), String::from_utf8(output.stdout).unwrap())
}

/// The median seconds of three runs of this build of mexhunt, whose stdout must pass `check`.
pub fn time_mexhunt(arguments: &str, check: impl Fn(&str) -> bool) -> f64 {
    let mut times = [(); 3].map(|()| {
        let (seconds, report) = timed(Path::new(env!("CARGO_BIN_EXE_mexhunt")), arguments);
        assert!(check(&report), "{arguments} gives other rows");
        seconds
    });
    times.sort_by(f64::total_cmp);
    times[1]
}

/// The cases that were named after `--`, or else the standard ones.
pub fn cases(standard: &[&str]) -> Vec<String> {
    let given: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if given.is_empty() { standard.iter().map(|&case| case.to_owned()).collect() } else { given }
}
