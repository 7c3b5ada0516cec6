//! Reports, shards and checkpoints that each release wrote still open, whole.
//!
//! `released/make.sh` had the released binaries write them, for the questions in `questions.txt`.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use tempfile::TempDir;

use crate::common::{assert_refused_in, released_files, run_in, stdout, stdout_in};

const RELEASES: [&str; 2] = ["0.1.0", "0.2.0"];

/// The name and the command of each question that a release kept in this way.
fn questions(folder: &TempDir, way: char) -> Vec<(&'static str, String)> {
    let lines =
        include_str!("../released/questions.txt").lines().filter(|line| !line.starts_with('#'));
    let kept = lines.filter_map(|line| {
        let mut words = line.split_whitespace();
        let (name, ways) = words.next_tuple().unwrap();
        (ways.contains(way) && folder.path().join(format!("{name}.csv")).exists())
            .then(|| (name, words.join(" ")))
    });
    kept.collect()
}

fn read(folder: impl AsRef<Path>, name: &str) -> String {
    fs::read_to_string(folder.as_ref().join(name)).unwrap()
}

/// A report without the two last columns, if it has the repeats that the releases lacked.
fn without_repeats(report: &str) -> String {
    let cut = if report.contains(",repeat_length\n") { 3 } else { 1 };
    report.lines().map(|line| format!("{}\n", line.rsplitn(cut, ',').last().unwrap())).collect()
}

#[test]
fn each_report_opens_with_all_its_rows() {
    for folder in RELEASES.map(released_files) {
        for (name, _) in questions(&folder, 'r') {
            let rows = read(&folder, &format!("{name}.csv")).lines().count() - 1;
            let files =
                ["csv", "table", "markdown", "jsonl"].map(|format| format!("{name}.{format}"));
            for file in files.iter().filter(|file| folder.path().join(file).exists()) {
                let compared =
                    stdout_in(&folder, &format!("diff {file} {name}.csv --format table"));
                assert!(
                    compared.starts_with(&format!("equal rows: {rows}; no differences")),
                    "{file}: {compared}"
                );
            }
            if name != "claims" {
                let flags = if name == "pure-find" { "--sample" } else { "" };
                let verdict = stdout_in(&folder, &format!("verify {name}.csv {flags}"));
                assert!(verdict.contains(&format!(" 0 false, {rows} confirmed")), "{verdict}");
            }
        }
        stdout_in(&folder, "diff values.bfile values.csv");
    }
}

#[test]
fn released_shards_merge_with_each_other_and_with_new_ones_of_their_scheme() {
    for (release, folder) in RELEASES.into_iter().zip(RELEASES.map(released_files)) {
        for (name, command) in questions(&folder, 's') {
            let whole = read(&folder, &format!("{name}.csv"));
            assert_eq!(
                stdout_in(&folder, &format!("merge {name}.0.csv {name}.1.csv")),
                whole,
                "{name}"
            );
            for shard in 0..2 {
                stdout_in(
                    &folder,
                    &format!(
                        "{command} --shard {shard}/2 --checkpoint {name}.saved-{shard} --out new-{shard}"
                    ),
                );
            }
            assert_eq!(stdout_in(&folder, "merge new-0 new-1"), stdout(&command), "{name}");
            let has_other_scheme = ["large-values", "max-rare", "heap-census", "heap-solve"]
                .contains(&name)
                || release == "0.1.0" && whole.starts_with("code,class");
            let mixed = format!("merge {name}.0.csv new-1");
            match has_other_scheme {
                true => assert_refused_in(&folder, &mixed, "is cut by"),
                false => assert_eq!(without_repeats(&stdout_in(&folder, &mixed)), whole, "{name}"),
            }
        }
    }
}

#[test]
fn a_released_checkpoint_keeps_its_work_and_goes_further() {
    for (release, folder) in RELEASES.into_iter().zip(RELEASES.map(released_files)) {
        // The releases kept nothing of the dense games of `max-rare`, which now have rows.
        for (name, command) in
            questions(&folder, 'c').into_iter().filter(|(name, _)| *name != "max-rare")
        {
            let (saved, released) =
                (format!("{name}.saved"), read(&folder, &format!("{name}.csv")));
            let is_doubted = release == "0.1.0" && command.contains("grundy");
            let units = || {
                read(&folder, &format!("{saved}/units"))
                    .lines()
                    .filter(|it| !it.contains("reach "))
                    .count()
            };
            let (status, before) = (stdout_in(&folder, &format!("status {saved}")), units());
            let run = run_in(&folder, &format!("{command} --checkpoint {saved} --quiet"));
            assert_eq!(
                (run.status, without_repeats(&run.stdout), run.stderr.is_empty()),
                (Some(0), released, !is_doubted),
                "{name}"
            );
            assert_eq!(run.stdout, stdout(&command), "{name}");
            // Work that is done again adds a line. An open octal game needs its last values again, for its repeat.
            let lacks_repeat = command.starts_with("octal") && run.stdout.contains(",open,");
            assert!(lacks_repeat || units() == before, "{name}");
            assert!(read(&folder, &format!("{saved}/question")).contains("\"format\":2"));
            assert!(
                is_doubted || stdout_in(&folder, &format!("status {saved}")) == status,
                "{name}: {status}"
            );

            if let Some((question, bound)) = command.split_once("--max-heap ") {
                let deeper = format!(
                    "{question} --max-heap {}",
                    if bound.ends_with('k') { "21M" } else { "4500" }
                );
                assert_eq!(
                    stdout_in(&folder, &format!("{deeper} --checkpoint {saved}")),
                    stdout(&deeper),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn a_released_snapshot_in_bounded_memory_needs_no_finished_unit() {
    for folder in RELEASES.map(released_files) {
        fs::remove_file(folder.path().join("bounded.saved/units")).unwrap();
        // No game can take one step in so little memory, so every value is from the checkpoint.
        let question = "octal solve 0.354 --max-heap 8500k --checkpoint bounded.saved --memory 1";
        assert_eq!(without_repeats(&stdout_in(&folder, question)), read(&folder, "bounded.csv"));
    }
}

#[test]
fn the_values_of_released_statistics_serve_other_commands() {
    let folder = released_files("0.2.0");
    for (saved, question) in
        [("stats", "values 0.104 --max-heap 900"), ("histogram", "solve grundy --max-heap 600")]
    {
        let resumed =
            stdout_in(&folder, &format!("octal {question} --checkpoint {saved}.saved --memory 1"));
        assert_eq!(resumed, stdout(&format!("octal {question}")));
    }
}

#[test]
fn a_migration_that_is_cut_short_is_made_again() {
    for folder in RELEASES.map(released_files) {
        for (name, command) in
            questions(&folder, 'c').into_iter().filter(|(name, _)| *name != "max-rare")
        {
            let header = folder.path().join(format!("{name}.saved/question"));
            let (old, question) =
                (fs::read(&header).unwrap(), format!("{command} --checkpoint {name}.saved"));
            stdout_in(&folder, &question);
            let units = read(&folder, &format!("{name}.saved/units"));
            fs::write(header, old).unwrap();
            assert_eq!(
                without_repeats(&stdout_in(&folder, &question)),
                read(&folder, &format!("{name}.csv"))
            );
            assert_eq!(read(&folder, &format!("{name}.saved/units")), units, "{name}");
        }
    }
}

#[test]
fn a_run_that_a_release_stopped_goes_on_from_its_snapshot() {
    let folder = released_files("0.2.0");
    // With no memory for a step, a game stops at the heap that its snapshot has reached.
    let reached = |command: &str| {
        let said = run_in(&folder, &format!("{command} --memory 1 --quiet")).stderr;
        said.split("heaps up to ")
            .nth(1)
            .and_then(|rest| rest.split(' ').next()?.parse::<u64>().ok())
            .expect(&said)
    };
    assert!(reached("heap solve 0.F6 --max-heap 1M --checkpoint stopped-code") > 1000);
    assert!(reached("heap solve 0.007 --max-heap 1G --checkpoint stopped-octal") > 1000);
    assert!(reached("octal hunt 0.007 0.77 --time-limit 1h --checkpoint stopped-hunt") > 1000);
    for (saved, question) in [
        ("code", "heap solve 0.F6 --max-heap 4000"),
        ("octal", "heap solve 0.007 --max-heap 90k"),
        ("set", "heap solve S(22,51,84,113,135) --max-heap 20M"),
    ] {
        assert_eq!(
            stdout_in(&folder, &format!("{question} --checkpoint stopped-{saved}")),
            stdout(question)
        );
    }
    stdout_in(
        &folder,
        "octal hunt 0.007 0.77 --time-limit 0.3s --checkpoint stopped-hunt --out hunted.csv",
    );
    let compared = run_in(&folder, "diff stopped-hunt.csv hunted.csv").stdout;
    assert!(compared.lines().skip(1).all(|line| line.starts_with("progress")), "{compared}");
    stdout_in(&folder, "verify open.csv --strict --checkpoint stopped-verify");
    for name in ["census", "heap-solve", "pure-count", "nim-table"] {
        let status = stdout_in(&folder, &format!("status {name}.verified"));
        // The pieces of a search judge no row, so they cannot show that none is false.
        let is_search = name == "pure-count";
        assert_eq!(status.contains("found: 0 false rows"), !is_search, "{status}");
        assert_eq!(status.contains(" parts of claims"), is_search, "{status}");
        assert!(!status.contains("done: 0"), "{status}");
        stdout_in(&folder, &format!("verify {name}.csv --checkpoint {name}.verified"));
    }
}
