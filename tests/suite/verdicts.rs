//! The verdicts of `verify` as a report, their shards, and long games in stretches.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use tempfile::{TempDir, tempdir};

use crate::common::{Run, assert_refused_in, run_in, stdout_in};

const SHARDS: usize = 3;

/// A folder with a command's report as `report.csv`.
fn with_report(command: &str) -> TempDir {
    let folder = tempdir().unwrap();
    stdout_in(&folder, &format!("{command} --out report.csv"));
    folder
}

fn edit(folder: impl AsRef<Path>, file: &str, old: &str, new: &str) {
    let text = fs::read_to_string(folder.as_ref().join(file)).unwrap();
    assert!(text.contains(old), "{text}");
    fs::write(folder.as_ref().join(file), text.replacen(old, new, 1)).unwrap();
}

fn run_shard(folder: &TempDir, flags: &str, shard: usize) -> Run {
    run_in(folder, &format!("verify report.csv {flags} --shard {shard}/{SHARDS} --out {shard}.csv"))
}

fn merge(folder: &TempDir) -> Run {
    run_in(folder, &format!("merge {}", (0..SHARDS).map(|it| format!("{it}.csv")).join(" ")))
}

/// The verdicts, on which a whole run and its shards must agree, as they must on this status.
fn verdicts(folder: &TempDir, flags: &str, status: i32) -> String {
    let whole = run_in(folder, &format!("verify report.csv {flags} --format csv"));
    assert_eq!(whole.status, Some(status), "{}{}", whole.stdout, whole.stderr);
    (0..SHARDS).for_each(|shard| drop(run_shard(folder, flags, shard)));
    let merged = merge(folder);
    assert_eq!((merged.status, &merged.stdout), (whole.status, &whole.stdout), "{}", merged.stderr);
    whole.stdout
}

#[test]
fn shards_merge_into_the_verdicts_of_a_whole_run() {
    for (command, claims) in [
        ("octal census --digits 2 --max-heap 300", 64),
        ("heap solve 0.3F lasker 0.77 --max-heap 200", 3),
        ("octal stats 0.6 0.07 --max-heap 500", 2),
        ("octal values 0.07 --max-heap 20", 21),
        ("pure count --length 1..11", 11),
        // The last claim is that none is missing.
        ("pure list --length 9", 14),
        ("nim table --piles 2 --players 3..4 --passes 1 --max-pile 2", 6),
    ] {
        let rows = verdicts(&with_report(command), "--strict", 0);
        assert_eq!([rows.lines().count() - 1, rows.matches(",confirmed,").count()], [claims; 2]);
    }
}

#[test]
fn a_false_claim_is_false_after_a_merge() {
    for (command, old, new, line) in [
        (
            "octal solve 0.77 0.07 --max-heap 300",
            ",34,53,",
            ",34,54,",
            "false,heap 53 is no exception",
        ),
        ("pure count --length 10..11", "11,,51,", "11,,50,", "false,\"periods is 51, not 50\""),
        ("pure list --length 5", "5,2 3 3 2 1,3,true,holds\n", "", "false,the list lacks a row"),
    ] {
        let folder = with_report(command);
        edit(&folder, "report.csv", old, new);
        let rows = verdicts(&folder, "--strict", 1);
        assert!(rows.contains(line), "{rows}");
    }
}

#[test]
fn whatever_is_not_confirmed_has_a_row() {
    for (text, line) in [
        ("code,period,preperiod,colour\n0.77,12,71,red\n", "the column `colour`,,unchecked"),
        ("code,period,preperiod\n", "the report,,unchecked"),
        ("code,status\n0.6,open\n", "code=0.6,status=open,unchecked"),
    ] {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("report.csv"), text).unwrap();
        let rows = verdicts(&folder, "--strict", 3);
        assert!(rows.contains(line), "{rows}");
    }
}

#[test]
fn a_count_needs_the_pieces_of_every_shard() {
    let folder = with_report("pure count --length 11");
    verdicts(&folder, "--strict", 0);
    assert_refused_in(&folder, "merge 0.csv 2.csv", "missing shards of `verify");
    assert_refused_in(&folder, "verify 0.csv", "0.csv is one shard");

    assert_eq!(run_shard(&folder, "--budget 10", 1).status, Some(3));
    let merged = merge(&folder);
    assert!(merged.stdout.contains("unchecked,\"no shard has finished length 11"));
    assert_eq!(merged.status, Some(3));

    assert_eq!(run_shard(&folder, "--strict", 1).status, Some(0));
    edit(&folder, "1.csv.shard", "[[1,2,4,", "[[1,2,5,");
    assert_refused_in(&folder, "merge 0.csv 1.csv 2.csv", "run shard 1/3 again");
}

#[test]
fn verdicts_are_compared_like_any_report() {
    let folder = with_report("pure count --length 11");
    run_in(&folder, "verify report.csv --budget 10 --out old.csv");
    stdout_in(&folder, "verify report.csv --out new.csv");
    let differences = stdout_in(&folder, "diff old.csv new.csv --fail-on contradiction");
    assert!(differences.lines().nth(1).unwrap().starts_with("progress,"), "{differences}");
    assert_refused_in(&folder, "verify new.csv", "these are verdicts");
}

const IN_STRETCHES: &str = "--strict --states states";

/// The same, with a state at every million heaps of its games.
fn with_states(command: &str) -> TempDir {
    let folder = with_report(command);
    stdout_in(&folder, "octal states --games report.csv --every 1M");
    folder
}

fn assert_in_stretches(folder: &TempDir, code: &str) {
    let text = stdout_in(folder, &format!("verify report.csv {IN_STRETCHES}"));
    let is_chain = |line: &str| line.contains(code) && line.ends_with("which chain from heap 0");
    assert!(text.lines().any(is_chain), "{text}");
}

#[test]
fn a_period_is_confirmed_or_refuted_in_stretches() {
    let folder = with_states("octal solve 0.1005 0.77 --max-heap 3M");
    assert_in_stretches(&folder, "0.1005");
    assert_eq!(verdicts(&folder, IN_STRETCHES, 0).matches(",confirmed,").count(), 2);
    edit(&folder, "report.csv", ",1294723,", ",1294724,");
    assert!(verdicts(&folder, IN_STRETCHES, 1).contains("heap 1294723 is no exception"));
}

#[test]
fn open_rows_and_counts_are_confirmed_in_stretches() {
    // The second has zeros before the values of its class.
    let folder = with_states("octal solve 0.106 0.454 --max-heap 3M");
    assert_in_stretches(&folder, "0.454");
    assert_in_stretches(&folder, "0.106");
    stdout_in(&folder, "octal stats 0.106 --min-heap 7 --max-heap 3M --out report.csv");
    assert_in_stretches(&folder, "0.106");
    edit(&folder, "report.csv", ",1103", ",1104");
    assert!(verdicts(&folder, IN_STRETCHES, 1).contains("last_rare_heap is 1103"));
}

#[test]
fn nothing_is_confirmed_from_a_false_state_or_without_a_stretch() {
    let folder = with_states("octal solve 0.106 --max-heap 4M");
    let path = folder.path().join("states/0.106.states");
    let sound = fs::read(&path).unwrap();
    let start = sound.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    let each = (sound.len() - start) / 4;

    // The second state, with its checksum, takes the place of the first.
    let mut bytes = sound.clone();
    bytes.copy_within(start + each..start + 2 * each, start);
    fs::write(&path, &bytes).unwrap();
    let rows = verdicts(&folder, IN_STRETCHES, 3);
    assert!(rows.contains("stretch 1, from heap 2048576, does not start as the one"), "{rows}");

    bytes[start] ^= 1;
    fs::write(&path, &bytes).unwrap();
    let damaged = run_in(&folder, &format!("verify report.csv {IN_STRETCHES} --checkpoint saved"));
    assert!(damaged.status == Some(3) && damaged.stdout.contains("heap 1000000 is missing"));
    fs::write(&path, &sound[..sound.len() - 1]).unwrap();
    assert_refused_in(&folder, "verify report.csv --states states", "0.106.states is damaged");
    fs::write(&path, sound).unwrap();
    stdout_in(&folder, &format!("verify report.csv {IN_STRETCHES} --checkpoint saved"));

    (0..SHARDS).for_each(|shard| drop(run_shard(&folder, IN_STRETCHES, shard)));
    assert_eq!(run_shard(&folder, "--budget 1M --states states", 1).status, Some(3));
    let merged = merge(&folder);
    assert!(merged.status == Some(3) && merged.stdout.contains("stretch 1\""), "{}", merged.stdout);
    run_shard(&folder, "--budget 1M", 1);
    assert_refused_in(&folder, "merge 0.csv 1.csv 2.csv", "mismatched shards");
}
