//! Times commands beside version 0.1.0, on one thread, and checks that the rows are equal.
//!
//! ```text
//! cargo bench --bench release                                          the standard cases
//! cargo bench --bench release -- 'octal solve 0.6 --max-heap 1M' ...   other commands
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
const CASES: [&str; 10] = [
    "octal census --digits 4 --lead 0,4 --max-heap 2^15",
    "octal census --digits 5 --lead 0,4 --max-heap 2^13",
    "octal solve 0.3454 --max-heap 2^18",
    "octal solve 0.3742 --max-heap 4M",
    "octal solve 0.454 --max-heap 500M",
    "octal solve 0.007 --max-heap 2^18",
    "pure list --length 22",
    "pure list --length 24 --shard 7/1000",
    "pure list --length 24 --shard 400/1000",
    "pure list --length 24 --shard 801/1000",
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
    println!("| Command | Version 0.1.0 | This build | Ratio |\n| --- | ---: | ---: | ---: |");
    for case in cases(&CASES) {
        let commands = match case.starts_with("octal") {
            true => backends.iter().map(|name| format!("{case} --kernel {name}")).collect(),
            false => vec![case],
        };
        for command in commands {
            let arguments = format!("{command} --threads 1");
            let (before, rows) = timed(&release, &arguments);
            let now = time_mexhunt(&arguments, |report| report == rows);
            println!("| `{command}` | {before:.1} s | {now:.1} s | {:.1} |", before / now);
        }
    }
}
