//! Times the octal commands beside version 0.1.0, on one thread, and checks that the rows are equal.
//!
//! ```text
//! cargo bench --bench release                                    the standard cases
//! cargo bench --bench release -- 'solve 0.6 --max-heap 1M' ...   other commands
//! ```
//!
//! It builds that version's commit under `target/`, and so needs the project's git history. Times are
//! of whole processes: one run of the release, and the median of three of this build.

mod timing;

use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use mexhunt::octal::kernel::Backend;
use timing::{cases, time_mexhunt, timed};

const COMMIT: &str = "7881dce";
const CASES: [&str; 5] = [
    "census --digits 4 --lead 0,4 --max-heap 2^15",
    "census --digits 5 --lead 0,4 --max-heap 2^13",
    "solve 0.3454 --max-heap 2^18",
    "solve 0.3742 --max-heap 4M",
    "solve 0.454 --max-heap 500M",
];

fn build() -> PathBuf {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (source, archive) = (scratch.join(COMMIT), scratch.join(format!("{COMMIT}.tar")));
    let binary = source.join("target/release/mexhunt");
    if !binary.exists() {
        let mut git = Command::new("git");
        git.current_dir(env!("CARGO_MANIFEST_DIR"))
            .args(["archive", COMMIT, "--output"])
            .arg(&archive);
        assert!(git.status().unwrap().success(), "git does not have the commit {COMMIT}");
        tar::Archive::new(std::fs::File::open(archive).unwrap()).unpack(&source).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(source).env_remove("CARGO_TARGET_DIR").args([
            "build",
            "--release",
            "--locked",
        ]);
        assert!(cargo.status().unwrap().success(), "the release could not be built");
    }
    binary
}

fn main() {
    let release = build();
    // The portable back end is timed only if there is no other.
    let backends = Backend::available().into_iter().rev().map(Backend::name).collect_vec();
    let backends = &backends[..(backends.len() - 1).max(1)];
    println!(
        "| `mexhunt octal` | {} |",
        backends.iter().map(|name| format!("`{name}`")).join(" | ")
    );
    println!("|{}", " --- |".repeat(1 + backends.len()));
    for case in cases(&CASES) {
        let cell = |backend| {
            let arguments = format!("octal {case} --threads 1 --kernel {backend}");
            let (before, rows) = timed(&release, &arguments);
            let now = time_mexhunt(&arguments, |report| report == rows);
            format!("{before:.1} s to {now:.1} s, {:.1}x", before / now)
        };
        println!("| `{case}` | {} |", backends.iter().map(cell).join(" | "));
    }
}
