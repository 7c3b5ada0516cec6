//! Times mexhunt beside ogsolve, and checks that they agree.
//!
//! ```text
//! cargo bench --bench ogsolve                       the standard cases
//! cargo bench --bench ogsolve -- 0.6:5000000 ...    other games, each to a heap
//! ```
//!
//! It installs ogsolve under `target/`, built for this CPU. Times are of whole processes:
//! one run of ogsolve, and the median of three of mexhunt, whose runs are short.

mod timing;

use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use mexhunt::octal::kernel::Backend;
use mexhunt::octal::{Game, Solution};
use timing::{cases, time_mexhunt, timed};

const VERSION: &str = "0.0.7";
const METHODS: [&str; 5] = ["rc", "rcs", "rc2", "rc2s", "naive"];
/// A game that is proved sooner stops at its proof, in both tools.
const CASES: [&str; 6] = [
    "0.6:10000000",
    "0.376:5000000",
    "0.167:50000000",
    "0.354:21000000",
    "0.104:50000000",
    "0.007:262144",
];

fn install() -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ogsolve");
    let binary = root.join("bin/ogsolve");
    if !binary.exists() {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["install", "ogsolve", "--version", VERSION, "--root"]).arg(&root);
        cargo.env_remove("CARGO_TARGET_DIR").env("RUSTFLAGS", "-C target-cpu=native");
        assert!(cargo.status().unwrap().success(), "ogsolve could not be installed");
    }
    binary
}

/// The word after `label`.
fn field<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    text.split_once(label)?.1.split_whitespace().next()
}

/// Fletcher's checksum with sums modulo 2^16, which is what ogsolve prints for its values.
fn fletcher(values: impl Iterator<Item = u32>) -> u32 {
    let (low, high) = values.fold((0, 0), |(low, high), value| {
        let low = (low + value) % 65536;
        (low, (high + low) % 65536)
    });
    high << 16 | low
}

/// Each back end of this CPU with a number of threads, the fastest first.
fn settings() -> impl Iterator<Item = (&'static str, usize)> {
    let most_threads = |backend| if backend == Backend::Portable { 1 } else { 2 };
    let backends = Backend::available().into_iter().rev();
    backends.flat_map(move |backend| (1..=most_threads(backend)).map(move |n| (backend.name(), n)))
}

/// Races the methods on ever more heaps, up to a quarter of them, and drops those far behind.
fn best_method(ogsolve: &Path, code: &str, last: u64) -> &'static str {
    let mut methods = METHODS.to_vec();
    for heaps in [1024, 256, 64, 16, 4].map(|share| last / share) {
        let trial = |method| (timed(ogsolve, &format!("{code} -m {method} -n {heaps}")).0, method);
        let times = methods.into_iter().map(trial).sorted_by(|a, b| a.0.total_cmp(&b.0));
        let bound = 2.0 * times.as_slice()[0].0 + 0.2;
        methods = times.filter(|&(time, _)| time <= bound).map(|(_, method)| method).collect();
    }
    methods[0]
}

fn compare(ogsolve: &Path, code: &str, max_heap: u64) {
    let game: Game = code.parse().unwrap();
    let solution = Solution::new(&game, max_heap).unwrap();
    let last = solution.period().map_or(max_heap, |period| game.proof_heap(period));
    let values = || (0..=last).map(|heap| solution.value(heap).unwrap());

    let method = best_method(ogsolve, code, last);
    let (theirs, summary) = timed(ogsolve, &format!("{code} -m {method} -n {last}"));
    let checksum = u32::from_str_radix(field(&summary, "checksum:").unwrap(), 16).unwrap();
    assert_eq!(checksum, fletcher(values()), "the values of {code} differ");
    let number = |label| field(&summary, label).map(|number| number.parse::<u64>().unwrap());
    let period = solution.period().map(|proved| (proved.period, proved.preperiod));
    assert_eq!(number("period of length").zip(number("pre-period")), period, "{code}");

    // The timed runs must have computed those same values.
    let count = period.map_or(last + 1, |(period, preperiod)| period + preperiod) as usize;
    let bytes = values().take(count).flat_map(|value| (value as u16).to_le_bytes()).collect_vec();
    let digest = format!(",x{:08x}\n", crc32fast::hash(&bytes));
    let ours = settings().map(|(backend, threads)| {
        let arguments =
            format!("octal solve {code} --max-heap {last} --kernel {backend} --threads {threads}");
        let seconds = time_mexhunt(&arguments, |report| report.ends_with(&digest));
        format!("{seconds:.2} s, {:.1}x", theirs / seconds)
    });
    println!("| {code} | {last} | {theirs:.2} s ({method}) | {} |", ours.format(" | "));
}

fn main() {
    let ogsolve = install();
    let headings = settings().map(|(backend, threads)| format!("`{backend}`, {threads}"));
    println!("| Game | Last heap | ogsolve {VERSION} | {} |", headings.format(" | "));
    println!("|{}", " --- |".repeat(3 + settings().count()));
    for case in cases(&CASES) {
        let (code, max_heap) = case.split_once(':').expect("a case is CODE:HEAP");
        compare(&ogsolve, code, max_heap.parse().expect("a heap is a number"));
    }
}
