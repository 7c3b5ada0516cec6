//! What `status` and a stopped run say about a checkpoint.

use std::fs;

use itertools::Itertools;
use tempfile::tempdir;

use crate::common::{assert_refused_in, released_files, run_in, stdout_in};

/// A report as `status --out` marks it.
fn marked(report: &str) -> String {
    let marks = ["partial"].into_iter().chain(std::iter::repeat("true"));
    report.lines().zip(marks).map(|(line, mark)| format!("{line},{mark}\n")).collect()
}

#[test]
fn a_finished_checkpoint_holds_the_rows_of_its_report() {
    for (command, line) in [
        ("pure list --length 1..9", "done: all of length 1..9\nfound: no counterexample\n"),
        ("pure count --length 3,5..7 --max-value 1", "done: all of length 3,5..7\n"),
        ("octal census --digits 2 --max-heap 5000", "done: 64 of 64 codes have a row\n"),
        (
            "octal solve 0.4 0.6 0.77 --max-heap 500",
            "2 distinct games periodic, 1 open at heap 500\n",
        ),
        ("octal hunt 0.4 0.07 0.156 --time-limit 1h", "new: 0.156 has period 349 and"),
        ("octal stats 0.104 0.6 --min-heap 3 --max-heap 900", "done: 2 of 2 games\n"),
        ("octal histogram couples --max-heap 900", "found: couples to heap 900 has values up to"),
        ("heap census --digits 1 --max-heap 300", "done: 16 of 16 codes"),
        ("heap solve 0.3F 0.F6 S(2,4,7) --max-heap 300", "done: 3 of 3 codes"),
        ("nim table --piles 1..3 --players 3,4 --passes 0..2 --max-pile 3", "done: 114 rows\n"),
        ("nim table --game last --alliance 0,2,1/1,0,2/2,1,0 --piles 7 --max-pile 4", "16384 rows"),
    ] {
        let folder = tempdir().unwrap();
        let report = stdout_in(&folder, &format!("{command} --checkpoint saved"));
        let summary = stdout_in(&folder, "status saved --out rows.csv");
        assert!(summary.contains(line), "{command}: {summary}");
        assert!(
            fs::read_to_string(folder.path().join("rows.csv")).unwrap() == marked(&report),
            "{command}"
        );
    }
}

#[test]
fn a_finished_shard_does_not_claim_the_whole_length() {
    let folder = tempdir().unwrap();
    stdout_in(&folder, "pure count --length 9 --shard 0/2 --checkpoint saved --out part.csv");
    let summary = stdout_in(&folder, "status saved");
    assert!(summary.contains("done: this shard's units of length 9\n"), "{summary}");
}

#[test]
fn a_count_keeps_its_counterexamples_and_they_come_first() {
    let folder = tempdir().unwrap();
    stdout_in(&folder, "pure count --length 18 --max-value 5 --checkpoint saved");
    let listed = stdout_in(&folder, "pure list --length 18 --max-value 5 --counterexamples");
    let summary = stdout_in(&folder, "status saved");
    let found =
        format!("found: {} counterexamples of length 18, such as", listed.lines().count() - 1);
    assert!(summary.lines().nth(2).unwrap().starts_with(&found), "{summary}");
    assert_eq!(stdout_in(&folder, "status saved --out -"), marked(&listed));
}

#[test]
fn a_stopped_run_ends_with_the_status_and_its_rows_are_exact_and_marked() {
    let folder = tempdir().unwrap();
    let run = run_in(&folder, "octal stats 0.6 --max-heap 1T --checkpoint saved --time-limit 0.3s");
    let summary = stdout_in(&folder, "status saved --out rows.csv");
    assert!(run.status == Some(3) && run.stderr.ends_with(&summary), "{}", run.stderr);
    assert!(summary.contains("done: 0 of 1 games"), "{summary}");
    let rows = fs::read_to_string(folder.path().join("rows.csv")).unwrap();
    let max_heap = rows.lines().nth(1).unwrap().split(',').nth(2).unwrap();
    assert_eq!(
        rows,
        marked(&stdout_in(&folder, &format!("octal stats 0.6 --max-heap {max_heap}")))
    );
    let reader = run_in(&folder, "diff rows.csv rows.csv");
    assert!(
        reader.stderr.contains("rows.csv holds only the rows that an unfinished run had found")
    );

    let unsaved = run_in(&folder, "pure count --length 40 --time-limit 0.1s");
    let share =
        unsaved.stderr.lines().last().unwrap().strip_prefix("done: length 40, small values: ");
    let percent = share.and_then(|share| share.strip_suffix('%')?.parse::<f64>().ok());
    assert!(percent.is_some_and(|percent| percent < 100.0), "{}", unsaved.stderr);
}

#[test]
fn reading_changes_nothing_even_in_a_line_that_is_being_written() {
    let folder = tempdir().unwrap();
    stdout_in(&folder, "octal census --digits 1 --max-heap 50 --checkpoint saved");
    let (whole, units) = (stdout_in(&folder, "status saved"), folder.path().join("saved/units"));
    let longer = fs::read_to_string(&units).unwrap() + "0123abcd {\"unit\":";
    fs::write(&units, &longer).unwrap();
    assert_eq!(
        (stdout_in(&folder, "status saved"), fs::read_to_string(&units).unwrap()),
        (whole, longer)
    );
    assert_refused_in(&folder, "status .", "is not a checkpoint");
    assert_refused_in(&folder, "status missing", "cannot read the checkpoint missing");
    assert_refused_in(
        &folder,
        "status saved --out saved/units",
        "would replace a file of a checkpoint",
    );
}

#[test]
fn the_checkpoints_of_the_first_release_have_a_status_with_no_false_row() {
    let files = released_files("0.1.0");
    let folders = fs::read_dir(&files).unwrap().map(|entry| entry.unwrap().path());
    let folders = folders.filter(|folder| folder.join("question").exists()).collect_vec();
    assert!(folders.len() > 5);
    for folder in folders {
        stdout_in(&files, &format!("status {} --out rows.csv", folder.display()));
        let audit = run_in(&files, "verify rows.csv --budget 20M").stdout;
        assert!(audit.contains(": 0 false"), "{}: {audit}", folder.display());
    }
}
