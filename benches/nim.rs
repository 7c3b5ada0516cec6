//! Times the Nim commands, and `nim table` against the csv crate alone: `cargo bench --bench nim`.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use itertools::{Itertools, iproduct};
use mexhunt::nim::Solution;

const RUNS: usize = 9;
const TABLE: &str = "table --piles 1..5 --players 3..5 --passes 0..3 --max-pile 30";

fn nim(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mexhunt"));
    command.args(["--quiet", "nim"]).args(arguments.split(' '));
    command
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn output(arguments: &str) -> String {
    String::from_utf8(nim(arguments).output().unwrap().stdout).unwrap()
}

/// The time of a command whose output is thrown away.
fn time_command(arguments: &str) -> Duration {
    time(|| assert!(nim(arguments).stdout(Stdio::null()).status().unwrap().success()))
}

fn fastest(arguments: &str) -> Duration {
    (0..RUNS).map(|_| time_command(arguments)).min().unwrap()
}

/// The commands use the formula, so the closure is an independent source of answers.
fn value(solution: &Solution, ascending: &[u64], passes: u64) -> u64 {
    let add = |state: usize, &pile: &u64| {
        let next = solution.states()[state].next();
        next[next.len().min(pile as usize) - 1]
    };
    solution.states()[ascending.iter().rev().fold(0, add)].value(passes)
}

/// The rows with one number of piles. All is computed and spelt before the clock starts.
struct Section {
    positions: Vec<String>,
    /// The piles, players and passes, and the digit of each position's value.
    runs: Vec<([String; 3], Vec<u8>)>,
}

fn section(piles: usize) -> Section {
    let positions = (1..=30).combinations_with_replacement(piles).collect_vec();
    let run = |(players, passes)| {
        let solution = Solution::new(players).unwrap();
        let digits = positions.iter().map(|piles| b'0' + value(&solution, piles, passes) as u8);
        ([piles as u64, players, passes].map(|number| number.to_string()), digits.collect())
    };
    Section {
        runs: iproduct!(3..=5, 0..=3).map(run).collect(),
        positions: positions.iter().map(|piles| piles.iter().join(" ")).collect(),
    }
}

fn write_with_csv(sections: &[Section], output: impl Write) {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(output);
    let header = "game alliance first_player piles players passes position value";
    writer.write_record(header.split(' ')).unwrap();
    for Section { positions, runs } in sections {
        for (numbers, digits) in runs {
            let [piles, players, passes] = numbers.each_ref().map(String::as_bytes);
            for (position, &digit) in positions.iter().zip(digits) {
                let position = position.as_bytes();
                let row: [&[u8]; 8] =
                    [b"small", b"standard", b"0", piles, players, passes, position, &[digit]];
                writer.write_record(row).unwrap();
            }
        }
    }
    writer.flush().unwrap();
}

fn table() {
    let sections = (1..=5).map(section).collect_vec();
    let mut expected = Vec::new();
    write_with_csv(&sections, &mut expected);
    let null = || File::create(if cfg!(windows) { "NUL" } else { "/dev/null" }).unwrap();
    let rows = expected.iter().filter(|&&byte| byte == b'\n').count() - 1;
    for threads in [1, 2] {
        let arguments = format!("{TABLE} --threads {threads}");
        assert!(output(&arguments).as_bytes() == expected, "the table differs from the solution's");
        // In turns, so that a busy spell on the machine slows both.
        let (mut alone, mut whole) = (Duration::MAX, Duration::MAX);
        for _ in 0..RUNS {
            alone = alone.min(time(|| write_with_csv(&sections, null())));
            whole = whole.min(time_command(&arguments));
        }
        let ratio = whole.div_duration_f64(alone);
        println!("nim {arguments}: {whole:.2?}");
        println!("  the csv crate alone, {rows} rows: {alone:.2?}; a ratio of {ratio:.2}");
    }
}

fn million_piles() {
    let sizes = [1, 2, 3, 10u64.pow(18)];
    let piles = (0..1_000_000).map(|place| sizes[place * place % 7 % 4] + place as u64 % 2);
    let mut file = BufWriter::new(tempfile::NamedTempFile::new().unwrap());
    writeln!(file, "{}", piles.clone().format("\n")).unwrap();
    file.flush().unwrap();
    let path = file.get_ref().path().display();
    let arguments = format!("value --players 7 --passes 10^18 --file {path}");
    let (output, time) = (output(&arguments), fastest(&arguments));
    let expected = value(&Solution::new(7).unwrap(), &piles.sorted().collect_vec(), sizes[3]);
    assert_eq!(output.rsplit(',').nth(2), Some(expected.to_string().as_str()));
    println!("nim value, a million piles and 10^18 passes: {time:.2?}");
}

fn main() {
    table();
    million_piles();
    let states = 3 + (3..=64).map(|players| 4 * players - 3).sum::<usize>();
    for (arguments, rows) in [
        ("solve --players 2..64", states),
        ("grid --piles 1..50 --players 2..51 --passes 0..99", 250_000),
    ] {
        let (output, time) = (output(arguments), fastest(arguments));
        assert_eq!(output.lines().count(), rows + 1);
        assert!(!output.contains("contradicts"));
        println!("nim {arguments}: {time:.2?}");
    }
}
