//! Each run starts where the others ended, follows up its repeats, and says what it added.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use mexhunt::Control;
use mexhunt::octal::Hunt;
use mexhunt::reports::Report;
use tempfile::{TempDir, tempdir};

use crate::common::{assert_refused_in, run_in, stdout, stdout_in};
use crate::long_runs::lines_in;

/// No game can take one step in so little memory, so every value must come from a snapshot.
const NO_STEP: &str = "--memory 1";

fn read(folder: impl AsRef<Path>, name: &str) -> String {
    fs::read_to_string(folder.as_ref().join(name)).unwrap()
}

fn cell(report: &str, column: &str) -> u64 {
    let (header, row) = report.lines().next_tuple().unwrap();
    header.split(',').zip(row.split(',')).find(|it| it.0 == column).unwrap().1.parse().unwrap()
}

#[test]
fn every_command_takes_up_the_values_that_any_other_left() {
    // These are codes of one distinct game, with two shifts.
    let first = [
        "octal solve 0.6",
        "heap solve 0.37 0.77",
        "octal stats 0.6",
        "octal histogram 0.37",
        "octal values 0.6",
    ];
    let later = [
        "octal solve 0.37 0.6 --max-heap 2000",
        "octal stats 0.6 --min-heap 7 --max-heap 2500",
        "octal histogram 0.6 --max-heap 100",
        "heap values 0.6 --min-heap 2900 --max-heap 2990",
        "octal play 0.6 2345 77",
        "plot 0.6 --max-heap 2900",
    ];
    let fresh = later.map(stdout);
    for command in first {
        let folder = tempdir().unwrap();
        assert_eq!(run_in(&folder, &format!("{} {NO_STEP}", later[0])).status, Some(3));
        stdout_in(&folder, &format!("{command} --max-heap 3000 --checkpoint saved"));
        for (command, fresh) in later.iter().zip(&fresh) {
            assert_eq!(
                stdout_in(&folder, &format!("{command} --checkpoint saved {NO_STEP}")),
                *fresh
            );
            stdout_in(&folder, "status saved");
        }
        let hunted = run_in(
            &folder,
            &format!("octal hunt 0.37 --time-limit 1h --checkpoint saved {NO_STEP}"),
        );
        assert!(cell(&hunted.stdout, "max_heap") >= 2999, "{command}");
    }
}

#[test]
fn a_hunt_with_other_games_is_the_same_hunt_and_serves_a_census() {
    let folder = tempdir().unwrap();
    let hunt = |games: &str| {
        run_in(&folder, &format!("octal hunt {games} --checkpoint saved --time-limit 0.3s"))
    };
    // A game is saved when the time ends in the middle of its round.
    let saved = |_| {
        hunt("0.007");
        let lines = lines_in(&folder.path().join("saved/units"));
        lines.iter().filter_map(|line| line["result"]["heaps"].as_u64()).max()
    };
    let depth = (0..50).filter_map(saved).find(|&heaps| heaps > 3000).unwrap();
    assert!(hunt("0.77 0.07").stderr.contains("new: 2 distinct games solved, 0 taken further"));
    assert!(!hunt("--digits 2").stderr.contains("solved: 0.77 "));
    let census = format!("octal solve 0.007 --max-heap {}", depth / 2);
    assert_eq!(
        stdout_in(&folder, &format!("{census} --checkpoint saved {NO_STEP}")),
        stdout(&census)
    );
}

#[test]
fn a_period_in_the_checkpoint_settles_the_codes_that_are_added_or_left() {
    let folder = tempdir().unwrap();
    let hunt = |games: &str| format!("octal hunt {games} --time-limit 1h");
    let census_cells =
        |report: &str| report.lines().map(|row| row.split(',').take(10).join(",")).collect_vec();
    stdout_in(&folder, &hunt("0.376 0.07 --checkpoint saved"));
    // 0.3761 has a later proof than 0.376, which is costly. The other codes are cheap, and have shifts of their own.
    for (games, memory) in [("0.376 0.3761", NO_STEP), ("0.07 0.4", ""), ("0.137", "")] {
        let run = run_in(&folder, hunt(&format!("{games} --checkpoint saved {memory}")).trim());
        assert!(run.status == Some(0) && !run.stderr.contains("solved: "), "{}", run.stderr);
        assert_eq!(census_cells(&run.stdout), census_cells(&stdout(&hunt(games))));
        assert!(stdout_in(&folder, "status saved").contains("new: 0 distinct games solved"));
    }
}

#[test]
fn a_code_that_is_added_does_not_make_earlier_work_new() {
    let folder = tempdir().unwrap();
    let hunt = |games: &str| {
        run_in(&folder, &format!("octal hunt {games} --checkpoint saved --time-limit 1s"))
    };
    let depth = cell(&hunt("0.37").stdout, "max_heap");
    // 0.6 has a shift of its own, and so no row in the checkpoint.
    let summary = hunt("0.37 0.6").stderr;
    let after = |text| summary.split_once(text).and_then(|(_, rest)| rest.split(' ').next());
    let from = after("went from heap ").map(|heap| heap.parse::<u64>().unwrap());
    assert!(from.is_none_or(|from| from >= depth), "{summary}");
    assert_eq!(from.is_some(), summary.contains("1 taken further"), "{summary}");
}

#[test]
fn counts_from_a_snapshot_of_forgotten_values_are_those_from_heap_zero() {
    let folder = tempdir().unwrap();
    // The code has a shift, and its rare heaps depend on the heap's parity.
    stdout_in(&folder, "octal solve 0.0104 0.106 --max-heap 9M --checkpoint saved");
    for heaps in
        ["--max-heap 9100k", "--min-heap 5 --max-heap 9200k", "--min-heap 8M --max-heap 8999k"]
    {
        let stats = format!("octal histogram 0.106 {heaps}");
        assert_eq!(stdout_in(&folder, &format!("{stats} --checkpoint saved")), stdout(&stats));
    }
}

#[test]
fn a_huge_heap_is_played_from_a_stored_period() {
    let played = stdout("octal play 0.376 1e18 5 --max-moves 1");
    assert_eq!(played, stdout("octal play 0.376 1e18 5 --max-moves 1 --max-heap 5M"));
    assert_eq!(run_in(".", "octal play 0.106 1e18").status, Some(3));
}

/// A table of a sparse game and a dense one, with their snapshots.
fn with_snapshots() -> TempDir {
    let folder = tempdir().unwrap();
    stdout_in(&folder, "octal solve 0.104 --max-heap 5M --checkpoint saved --out sparse.csv");
    stdout_in(&folder, "octal solve 0.007 --max-heap 66k --out dense.csv");
    stdout_in(&folder, "merge --best sparse.csv dense.csv --out table.csv");
    let refresh = "octal snapshots --games table.csv --checkpoint saved --min-time 0.001s";
    assert!(run_in(&folder, refresh).stderr.starts_with("wrote 2 snapshots and removed 0"));
    assert!(run_in(&folder, refresh).stderr.starts_with("wrote 0 snapshots and removed 0"));
    folder
}

#[test]
fn stored_snapshots_give_the_bytes_of_a_run_from_heap_zero() {
    let folder = with_snapshots();
    let files = || {
        fs::read_dir(folder.path().join("snapshots"))
            .unwrap()
            .map(|it| fs::read(it.unwrap().path()).unwrap())
    };
    let before = files().collect_vec();
    for question in ["values 0.007 --min-heap 65900 --max-heap 66k", "solve 0.104 --max-heap 5M"] {
        let stored =
            stdout_in(&folder, &format!("octal {question} --snapshots snapshots {NO_STEP}"));
        assert_eq!(stored, stdout(&format!("octal {question}")));
    }
    for question in
        ["solve 0.104 --max-heap 6M", "stats 0.104 --max-heap 5500k", "solve 0.007 --max-heap 67k"]
    {
        assert_eq!(
            stdout_in(&folder, &format!("octal {question} --snapshots snapshots")),
            stdout(&format!("octal {question}"))
        );
    }
    // The folder beside a table is used unasked.
    assert_eq!(
        stdout_in(&folder, &format!("octal solve --games dense.csv --max-heap 66k {NO_STEP}")),
        read(&folder, "dense.csv")
    );
    // This memory is enough for the first round alone.
    let hunt = "octal hunt 0.104 --snapshots snapshots --time-limit 1h --memory 100k";
    assert_eq!(cell(&run_in(&folder, hunt).stdout, "max_heap"), 5_000_000);
    assert!(files().eq(before));
}

#[test]
fn a_damaged_or_foreign_snapshot_is_refused() {
    let folder = with_snapshots();
    let (path, hunt) = (
        folder.path().join("snapshots/0.104.snapshot.gz"),
        "octal hunt --games table.csv --time-limit 1h",
    );
    let sound = fs::read(&path).unwrap();
    for place in [1, 20, sound.len() / 2, sound.len() - 6] {
        let mut flipped = sound.clone();
        flipped[place] ^= 4;
        for bytes in [&flipped, &sound[..place]] {
            fs::write(&path, bytes).unwrap();
            assert_refused_in(
                &folder,
                "octal values 0.104 --max-heap 5M --snapshots snapshots",
                "it is damaged",
            );
        }
    }
    assert_refused_in(&folder, hunt, "it is damaged");
    fs::write(&path, &sound).unwrap();
    fs::write(folder.path().join("snapshots/0.167.snapshot.gz"), &sound).unwrap();
    assert_refused_in(
        &folder,
        "octal solve 0.167 --max-heap 6M --snapshots snapshots",
        "it is of 0.104",
    );
    assert_refused_in(
        &folder,
        "octal solve 0.167 --max-heap 6M --snapshots saved",
        "is a checkpoint",
    );
    assert_refused_in(&folder, "octal solve 0.167 --max-heap 6M --snapshots none", "none");

    let table = read(&folder, "table.csv");
    let digest = table.lines().last().unwrap().split(',').nth(8).unwrap();
    fs::write(folder.path().join("table.csv"), table.replace(digest, "x00000000")).unwrap();
    assert_refused_in(&folder, hunt, "0.104.snapshot.gz is refused: 0.104 has digest");
}

#[test]
fn a_solved_game_loses_its_snapshot() {
    let folder = tempdir().unwrap();
    for (bound, said) in
        [("200k", "wrote 1 snapshots and removed 0"), ("700k", "wrote 0 snapshots and removed 1")]
    {
        stdout_in(&folder, &format!("octal solve 0.56 --max-heap {bound} --out table.csv"));
        assert!(
            run_in(&folder, "octal snapshots --games table.csv --min-time 0.0001s")
                .stderr
                .starts_with(said)
        );
    }
}

/// Their cycles hold rare values, so that they look dense.
const LONG_CYCLES: [(&str, u64, u64); 3] =
    [("0.112612", 587, 3705), ("0.111204", 6025, 8205), ("0.712762", 38, 12_712)];

#[test]
fn solve_names_the_bound_that_would_prove_a_repeat() {
    for (game, period, preperiod) in LONG_CYCLES.into_iter().chain([("0.56", 144, 326_640)]) {
        let solve = |bound: u64| run_in(".", &format!("octal solve {game} --max-heap {bound}"));
        let bound = (period + preperiod) * 3 / 2;
        let open = solve(bound);
        assert_eq!(cell(&open.stdout, "repeat_period"), period);
        assert_eq!(cell(&open.stdout, "repeat_length"), bound + 1 - period - preperiod);
        let needed: u64 = open
            .stderr
            .split("--max-heap ")
            .nth(1)
            .unwrap()
            .split(' ')
            .next()
            .unwrap()
            .parse()
            .unwrap();
        assert!(
            solve(needed).stdout.contains("periodic") && solve(needed - 1).stdout.contains("open")
        );
    }
}

#[test]
fn a_hunt_follows_up_repeats_before_any_sparse_game() {
    let folder = tempdir().unwrap();
    stdout_in(&folder, "octal solve 0.104 0.106 0.1624 --max-heap 300 --out table.csv");
    for (game, period, preperiod) in LONG_CYCLES {
        stdout_in(
            &folder,
            &format!(
                "octal solve {game} --max-heap {} --out one.csv",
                (period + preperiod) * 3 / 2
            ),
        );
        stdout_in(&folder, "merge --best one.csv --out table.csv");
    }
    let table = Report::read_census(folder.path().join("table.csv")).unwrap();
    let (cancel, count) = (Arc::new(AtomicBool::new(false)), AtomicUsize::new(0));
    let control = Control::default().threads(1).cancel_on(cancel.clone());
    let hunt = Hunt::of_games([]).unwrap().starting_from(&table).unwrap();
    let results =
        hunt.run(&control, |_| cancel.store(count.fetch_add(1, Relaxed) == 2, Relaxed)).unwrap();
    let gains = results.gains();
    assert_eq!((gains.solved.len(), gains.open.len()), (3, 3));
    assert!(gains.open.iter().all(|row| row.entry.max_heap < 2000), "{gains:?}");
}

#[test]
fn a_game_that_others_took_further_is_hunted_only_if_it_is_named() {
    let unnamed = run_in(".", "octal hunt --digits 1 --time-limit 1h");
    assert!(
        unnamed.status == Some(0) && unnamed.stderr.contains("left alone: 0.6, which"),
        "{}",
        unnamed.stderr
    );
    let named = run_in(".", "octal hunt 0.37 --digits 1 --time-limit 0.3s");
    assert!(!named.stderr.contains("left alone") && named.stdout.len() > unnamed.stdout.len());
}

#[test]
fn the_morning_names_only_what_the_night_added() {
    let folder = tempdir().unwrap();
    stdout_in(&folder, "octal solve 0.77 0.156 0.104 --max-heap 1000 --out old.csv");
    let hunt = "octal hunt --games old.csv --checkpoint saved --time-limit 0.5s --out new.csv";
    let said = run_in(&folder, hunt).stderr;
    let news = |text: &str| {
        text.lines().filter(|it| it.starts_with("new: ") || it.starts_with("closest: ")).join("\n")
    };
    let expected = "new: 1 distinct games solved, 1 taken further\nnew: 0.156 has period 349 and preperiod 3479\n\
        new: 0.104 went from heap 1000 to ";
    assert!(
        news(&said).starts_with(expected) && said.contains("closest: 0.104 has 20 rare heaps"),
        "{said}"
    );
    let status = stdout_in(&folder, "status saved");
    assert!(
        status.contains("found: 2 distinct games periodic, 1 open") && !status.contains("0.77 has"),
        "{status}"
    );
    assert_eq!(
        [news(&status), news(&run_in(&folder, "diff old.csv new.csv").stderr)],
        [news(&said), news(&said)]
    );
    let again = run_in(&folder, &hunt.replace("0.5s", "0.000001s")).stderr;
    assert!(again.contains("new: 0 distinct games solved, 0 taken further"), "{again}");
}

#[test]
fn only_what_is_new_is_verified() {
    let folder = tempdir().unwrap();
    let write = |name: &str, text: String| fs::write(folder.path().join(name), text).unwrap();
    stdout_in(&folder, "octal solve 0.77 0.156 0.104 0.6 --max-heap 1000 --out old.csv");
    stdout_in(&folder, "octal solve 0.156 0.104 0.07 --max-heap 9000 --out night.csv");
    stdout_in(&folder, "merge --best old.csv night.csv --out new.csv");
    let verify = |arguments: &str| run_in(&folder, &format!("verify {arguments}"));
    assert!(
        stdout_in(&folder, "verify new.csv --since old.csv")
            .contains("3 confirmed, 0 partly confirmed, 0 unchecked, 2 not new")
    );
    assert!(stdout_in(&folder, "verify new.csv --since new.csv").contains("0 confirmed"));
    write("false.csv", read(&folder, "new.csv").replace(",3479,", ",3480,"));
    assert!(verify("false.csv --since new.csv").stdout.starts_with("false: line 4, code=0.156"));

    stdout_in(&folder, "octal solve 0.77 0.156 0.104 0.6 --max-heap 9000 --out deeper.csv");
    let changes = run_in(&folder, "diff old.csv deeper.csv").stdout;
    for (text, status) in [
        (changes.clone(), 0),
        (changes.replace("0.156,status,open,periodic", "0.156,max_heap,1000,9000"), 1),
        (
            changes.replace(
                "0.104,max_heap,1000,9000",
                "0.104,period,,7\nprogress,code=0.104,max_heap,1000,9000",
            ),
            1,
        ),
        (run_in(&folder, "diff old.csv new.csv").stdout, 3),
    ] {
        write("changes.csv", text);
        let run = verify("changes.csv");
        assert_eq!(run.status, Some(status), "{}{}", run.stdout, run.stderr);
    }
}
