//! Reports, shards and checkpoints that a release wrote still open, whole.
//!
//! `released/make.sh` had the released binary write them, for the questions in `questions.txt`.

use std::fs;

use itertools::Itertools;

use crate::common::{assert_refused_in, released_files, run_in, stdout_in};

/// The name and the command of each question that was kept in this way.
fn questions(way: char) -> impl Iterator<Item = (&'static str, String)> {
    let lines = include_str!("../released/questions.txt").lines().filter(|l| !l.starts_with('#'));
    lines.filter_map(move |line| {
        let mut words = line.split_whitespace();
        let (name, ways) = words.next_tuple().unwrap();
        ways.contains(way).then(|| (name, words.join(" ")))
    })
}

#[test]
fn each_question_gets_the_released_bytes() {
    let folder = released_files();
    // These have since gained rows, a role or a column.
    let is_changed = |name| ["period", "max-rare", "nim-value", "nim-line"].contains(&name);
    for (name, command) in questions('r').filter(|(name, _)| !is_changed(*name)) {
        for format in ["csv", "table", "markdown"] {
            let released = fs::read_to_string(folder.path().join(format!("{name}.{format}")));
            assert_eq!(
                stdout_in(&folder, &format!("{command} --format {format}")),
                released.unwrap()
            );
        }
    }
}

#[test]
fn each_report_opens_with_all_its_rows() {
    let folder = released_files();
    for (name, _) in questions('r') {
        let rows = fs::read_to_string(folder.path().join(format!("{name}.csv"))).unwrap();
        let rows = rows.lines().count() - 1;
        for format in ["csv", "table", "markdown"] {
            let compared =
                stdout_in(&folder, &format!("diff {name}.{format} {name}.csv --format table"));
            assert_eq!(
                compared,
                format!("equal rows: {rows}; no differences\n"),
                "{name}.{format}"
            );
        }
        if name != "claims" {
            let audit = stdout_in(&folder, &format!("verify {name}.csv"));
            assert!(audit.contains(" 0 false,") && audit.contains(" 0 unchecked"), "{audit}");
        }
    }
    stdout_in(&folder, "diff values.bfile values.csv");
}

#[test]
fn released_shards_merge_with_each_other_and_with_new_ones() {
    let folder = released_files();
    for (name, command) in questions('s') {
        let whole = fs::read_to_string(folder.path().join(format!("{name}.csv"))).unwrap();
        let shard = format!("{command} --shard 1/2");
        stdout_in(&folder, &format!("{shard} --out fresh"));
        stdout_in(&folder, &format!("{shard} --out continued --checkpoint {name}.saved-1"));
        for second in [&format!("{name}.1.csv"), "continued", "fresh"] {
            let merge = format!("merge {name}.0.csv {second}");
            // A new shard of a census has other games than the released one with its number.
            let has_dense_rows = name == "max-rare" && !second.starts_with(name);
            if second == "fresh" && whole.starts_with("code,class") || has_dense_rows {
                assert_refused_in(&folder, &merge, "mismatched shards");
            } else {
                assert_eq!(stdout_in(&folder, &merge), whole);
            }
        }
    }
}

#[test]
fn a_released_checkpoint_keeps_its_work_and_goes_further() {
    let folder = released_files();
    // The release kept nothing of the dense games, which now have rows.
    for (name, command) in questions('c').filter(|(name, _)| *name != "max-rare") {
        let is_octal = command.starts_with("octal");
        // No game can take one step in so little memory, so every value is from the checkpoint.
        let memory = if is_octal { "--memory 1" } else { "" };
        let units = folder.path().join(format!("{name}.saved/units"));
        let before = fs::read_to_string(&units).unwrap();
        let run = run_in(&folder, &format!("{command} --checkpoint {name}.saved {memory} --quiet"));
        let released = fs::read_to_string(folder.path().join(format!("{name}.csv"))).unwrap();
        assert_eq!((run.status, run.stdout, run.stderr), (Some(0), released, String::new()));
        let added = fs::read_to_string(&units).unwrap().split_off(before.len());
        assert!(added.lines().all(|line| line.contains("grundy")), "{name}: {added}");

        if is_octal {
            let (question, bound) = command.rsplit_once(' ').unwrap();
            let deeper =
                format!("{question} {}", if bound.ends_with('k') { "21M" } else { "9000" });
            let continued = stdout_in(&folder, &format!("{deeper} --checkpoint {name}.saved"));
            assert_eq!(continued, stdout_in(&folder, &deeper));
        }
    }
}

#[test]
fn a_released_snapshot_in_bounded_memory_needs_no_finished_unit() {
    let folder = released_files();
    fs::remove_file(folder.path().join("bounded.saved/units")).unwrap();
    let (_, command) = questions('c').find(|(name, _)| *name == "bounded").unwrap();
    assert_eq!(
        stdout_in(&folder, &format!("{command} --checkpoint bounded.saved --memory 1")),
        fs::read_to_string(folder.path().join("bounded.csv")).unwrap()
    );
}
