//! Times mexhunt beside ogsolve, and checks that they agree.
//!
//! ```text
//! cargo bench --bench ogsolve                       the standard cases
//! cargo bench --bench ogsolve -- 0.6:5000000 ...    other games, each to a heap
//! cargo bench --bench ogsolve -- 3-digits:65536     a census, with both leads
//! ```
//!
//! It installs ogsolve under `target/`, built for this CPU. Times are of whole processes:
//! one run of ogsolve, and the median of three of mexhunt, whose runs are short. ogsolve has no census,
//! so it is run on one code of each class, with the method that is best for a sample of them.

mod timing;

use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use mexhunt::Control;
use mexhunt::octal::kernel::Backend;
use mexhunt::octal::{Census, Game, Solution};
use timing::{cases, time_mexhunt, timed};

const VERSION: &str = "0.0.7";
const METHODS: [&str; 5] = ["rc", "rcs", "rc2", "rc2s", "naive"];
/// The open games of a census on which the methods are raced.
const SAMPLE: usize = 12;
/// A game that is proved sooner stops at its proof, in both tools.
const CASES: [&str; 7] = [
    "4-digits:16384",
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

/// Races the methods on ever more heaps, up to a share of them, and drops those far behind.
fn best_method(ogsolve: &Path, games: &[&Game], last: u64, shares: &[u64]) -> &'static str {
    let mut methods = METHODS.to_vec();
    for heaps in shares.iter().map(|share| last / share) {
        let run = |game, method| timed(ogsolve, &format!("{game} -m {method} -n {heaps}")).0;
        let trial = |method| (games.iter().map(|game| run(game, method)).sum::<f64>(), method);
        let times = methods.into_iter().map(trial).sorted_by(|a, b| a.0.total_cmp(&b.0));
        let bound = 2.0 * times.as_slice()[0].0 + 0.2;
        methods = times.filter(|&(time, _)| time <= bound).map(|(_, method)| method).collect();
    }
    methods[0]
}

/// A game's values up to a bound, or to its proof.
struct Case {
    game: Game,
    solution: Solution,
    last: u64,
}

impl Case {
    fn new(game: Game, max_heap: u64) -> Self {
        let solution = Solution::new(&game, max_heap).unwrap();
        let last = solution.period().map_or(max_heap, |period| game.proof_heap(period));
        Self { game, solution, last }
    }

    fn values(&self) -> impl Iterator<Item = u32> {
        (0..=self.last).map(|heap| self.solution.value(heap).unwrap() as u32)
    }

    /// The seconds that ogsolve takes to find the same values.
    fn time_ogsolve(&self, ogsolve: &Path, method: &str) -> f64 {
        let Self { game, solution, last } = self;
        let (seconds, summary) = timed(ogsolve, &format!("{game} -m {method} -n {last}"));
        let checksum = u32::from_str_radix(field(&summary, "checksum:").unwrap(), 16).unwrap();
        assert_eq!(checksum, fletcher(self.values()), "the values of {game} differ");
        let number = |label| field(&summary, label).map(|number| number.parse::<u64>().unwrap());
        let period = solution.period().map(|proved| (proved.period, proved.preperiod));
        assert_eq!(number("period of length").zip(number("pre-period")), period, "{game}");
        seconds
    }

    /// The digest in a row with these values.
    fn digest(&self) -> String {
        let count = self.solution.period().map_or(self.last + 1, |p| p.period + p.preperiod);
        let values = self.values().take(count as usize);
        let bytes = values.flat_map(|value| (value as u16).to_le_bytes()).collect_vec();
        format!(",x{:08x},", crc32fast::hash(&bytes))
    }
}

/// Times a command in each setting. Its rows must have the `digests` of the values that were compared.
fn print_row(name: &str, last: u64, theirs: (f64, &str), command: &str, digests: &[String]) {
    let (theirs, method) = theirs;
    let ours = settings().map(|(backend, threads)| {
        let arguments =
            format!("octal {command} --max-heap {last} --kernel {backend} --threads {threads}");
        let check = |report: &str| digests.iter().all(|digest| report.contains(digest));
        let seconds = time_mexhunt(&arguments, check);
        format!("{seconds:.2} s, {:.1}x", theirs / seconds)
    });
    println!("| {name} | {last} | {theirs:.2} s ({method}) | {} |", ours.format(" | "));
}

fn compare_game(ogsolve: &Path, code: &str, max_heap: u64) {
    let case = Case::new(code.parse().unwrap(), max_heap);
    let method = best_method(ogsolve, &[&case.game], case.last, &[1024, 256, 64, 16, 4]);
    let theirs = (case.time_ogsolve(ogsolve, method), method);
    print_row(code, case.last, theirs, &format!("solve {code}"), &[case.digest()]);
}

fn compare_census(ogsolve: &Path, digits: u32, max_heap: u64) {
    let findings = Census::of_codes(digits, &[0, 4], max_heap).unwrap().run(&Control::default());
    let entries =
        findings.unwrap().entries().unique_by(|entry| entry.game.standard_form().0).collect_vec();
    let open = entries.iter().filter(|entry| entry.period.is_none()).collect_vec();
    let sample =
        open.iter().step_by(open.len().div_ceil(SAMPLE)).map(|entry| entry.game.standard_form().0);
    let method =
        best_method(ogsolve, &sample.collect_vec().iter().collect_vec(), max_heap, &[4, 1]);
    let (mut theirs, mut digests) = (0.0, Vec::new());
    for entry in entries {
        let case = Case::new(entry.game, max_heap);
        theirs += case.time_ogsolve(ogsolve, method);
        digests.push(case.digest());
    }
    let command = format!("census --digits {digits} --lead 0,4");
    print_row(&format!("{digits} digits"), max_heap, (theirs, method), &command, &digests);
}

fn main() {
    let ogsolve = install();
    let headings = settings().map(|(backend, threads)| format!("`{backend}`, {threads}"));
    println!("| Game | Last heap | ogsolve {VERSION} | {} |", headings.format(" | "));
    println!("|{}", " --- |".repeat(3 + settings().count()));
    for case in cases(&CASES) {
        let (name, max_heap) = case.split_once(':').expect("a case is CODE:HEAP");
        let max_heap = max_heap.parse().expect("a heap is a number");
        match name.strip_suffix("-digits") {
            Some(digits) => compare_census(&ogsolve, digits.parse().unwrap(), max_heap),
            None => compare_game(&ogsolve, name, max_heap),
        }
    }
}
