//! The `pure` commands, through the real binary.

use std::fs;
use std::io::{BufRead, BufReader};

use itertools::Itertools;

use crate::common::{
    assert_refused, assert_refused_in, run_in, start, stdout, stdout_in, stop_at_a_snapshot,
};

const COUNT_HEADER: &str =
    "length,value_limit,periods,primitive,orbits,counterexamples,max_value\n";

#[test]
fn list_prints_periods_in_order() {
    let expected = "length,sequence,max_value,primitive,conjecture\n\
        4,0 1 0 1,1,false,holds\n4,1 1 1 1,1,false,holds\n5,1 1 1 1 1,1,false,holds\n\
        5,2 3 3 2 1,3,true,holds\n";
    assert_eq!(stdout("pure list --length 4..5 --up-to-symmetry"), expected);
    assert_eq!(stdout("pure list --length 5,4"), format!("{expected}5,3 2 2 3 1,3,true,holds\n"));
}

#[test]
fn count_names_its_limit() {
    assert_eq!(stdout("pure count --length 5"), format!("{COUNT_HEADER}5,,3,2,2,0,3\n"));
    assert_eq!(
        stdout("pure count --length 64 --max-value 1"),
        format!("{COUNT_HEADER}64,1,2,0,2,0,1\n")
    );
    assert_eq!(
        stdout("pure count --length 5 --max-value 0"),
        format!("{COUNT_HEADER}5,0,0,0,0,0,\n")
    );
}

#[test]
fn threads_and_techniques_change_no_byte() {
    let expected = stdout("pure list --length 1..14 --threads 1");
    assert_eq!(stdout("pure list --length 1..14 --threads 3"), expected);
    assert_eq!(
        stdout("pure list --length 1..14 --without simd,hall --without multipliers"),
        expected
    );
}

#[test]
fn shards_merge_into_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    for command in ["pure count --length 1..13", "pure list --length 1..13"] {
        for shard in 0..3 {
            stdout_in(&folder, &format!("{command} --shard {shard}/3 --out {shard}.csv"));
        }
        assert_eq!(stdout_in(&folder, "merge 2.csv 0.csv 1.csv"), stdout(command));
    }
    stdout_in(&folder, "pure list --length 1..13 --up-to-symmetry --shard 1/3 --out 1.csv");
    assert_refused_in(&folder, "merge 0.csv 1.csv 2.csv", "mismatched");
}

/// Length 20 is the first with a value of 8 or more. The stored periods come from another method,
/// which searched for each largest value separately.
#[test]
fn shards_find_exactly_the_stored_periods_with_large_values() {
    let folder = tempfile::tempdir().unwrap();
    for shard in 0..3 {
        stdout_in(&folder, &format!("pure list --length 20 --shard {shard}/3 --out {shard}.csv"));
    }
    let merged = stdout_in(&folder, "merge 0.csv 1.csv 2.csv");
    let periods = merged.lines().skip(1).map(|row| row.split(',').nth(1).unwrap());
    let large =
        periods.filter(|period| period.split(' ').any(|it| it.parse::<u64>().unwrap() >= 8));
    let stored = include_str!("../released/large-values-20.csv").lines().skip(1);
    assert_eq!(large.sorted().collect_vec(), stored.sorted().collect_vec());
}

#[test]
fn a_unit_goes_on_from_its_snapshot() {
    let folder = tempfile::tempdir().unwrap();
    let question = "pure list --length 20 --shard 7/20";
    let snapshot =
        stop_at_a_snapshot(folder.path(), &format!("{question} --checkpoint-every 0.01ms"));
    assert_eq!(stdout_in(&folder, &format!("{question} --checkpoint saved")), stdout(question));
    assert!(!snapshot.exists());
}

#[test]
fn a_unit_that_was_saved_whole_is_not_cut_into_pieces() {
    let folder = tempfile::tempdir().unwrap();
    let command = "pure count --length 20 --checkpoint saved";
    assert_eq!(run_in(&folder, &format!("{command} --time-limit 1ms")).status, Some(3));
    // No search gives this outcome, so the count shows whether it was taken.
    let counts =
        r#"{"periods":1000000,"primitive":0,"orbits":0,"counterexamples":0,"max_value":null}"#;
    let label = "length 20, peak 8+ at 20, large 1:0 19:0 2:0 18:0 3:0 17:0 4:0 16:0";
    let line =
        format!(r#"{{"unit":"{label}","result":{{"counts":{counts},"representatives":[]}}}}"#);
    let line = format!("{:08x} {line}\n", crc32fast::hash(line.as_bytes()));
    fs::write(folder.path().join("saved/units"), line).unwrap();
    let periods = stdout_in(&folder, &format!("{command} --columns periods"));
    assert!(periods.lines().last().unwrap().parse::<u64>().unwrap() > 1_000_000);
    assert!(stdout_in(&folder, "status saved").contains("all of length 20"));
    let units = fs::read_to_string(folder.path().join("saved/units")).unwrap();
    assert!(units.contains(", piece 0/32") && !units.contains(&format!("{label}, piece")));
}

#[test]
fn count_and_list_share_a_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let saved = |command: &str| stdout_in(&folder, &format!("{command} --checkpoint saved"));
    let size = || {
        let files = fs::read_dir(folder.path().join("saved")).unwrap();
        files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>()
    };
    let counts = saved("pure count --length 12..14");
    assert_eq!(saved("pure list --length 12..14"), stdout("pure list --length 12..14"));

    let before = size();
    assert_eq!(saved("pure count --length 12..14"), counts);
    assert_eq!(saved("pure list --length 13"), stdout("pure list --length 13"));
    assert_eq!(saved("pure list --length 14 --counterexamples").lines().count(), 1);
    assert_eq!(size(), before, "no unit runs again");
    assert_refused_in(
        &folder,
        "pure count --length 12 --max-value 3 --checkpoint saved",
        "--max-value 3",
    );
}

#[test]
fn a_time_limit_stops_an_endless_search() {
    let run = run_in(".", "pure count --length 64 --time-limit 200ms");
    assert_eq!((run.status, run.stdout.as_str()), (Some(3), ""));
}

#[test]
fn check_shows_options_up_to_the_first_failure() {
    let header = "sequence,position,value,options,mex\n";
    assert_eq!(stdout("pure check 0,1"), format!("{header}0 1,1,0,1,0\n0 1,2,1,0,1\n"));

    let run = run_in(".", "pure check 1 2 18446744073709551615");
    let row = "1 2 18446744073709551615,1,1,0 18446744073709551614,1\n";
    assert_eq!(run.status, Some(1));
    assert!(run.stdout.starts_with(&format!("{header}{row}")));
    assert_eq!(run.stdout.lines().count(), 3);
    assert!(run.stderr.contains("position 2 holds 2, but the mex of its options is 1"));
}

#[test]
fn cnf_has_the_size_that_its_header_says() {
    for flags in ["--length 1", "--length 9", "--length 6 --max-value 2 --counterexamples"] {
        let dimacs = stdout(&format!("pure cnf {flags}"));
        let mut lines = dimacs.lines().filter(|line| !line.starts_with('c'));
        let header = lines.next().unwrap();
        let clauses = lines.inspect(|line| assert!(line.ends_with(" 0"))).collect_vec();
        let literals = clauses.iter().flat_map(|clause| clause.split_whitespace());
        let variables =
            literals.map(|literal| literal.parse::<i64>().unwrap().abs()).max().unwrap();
        assert_eq!(header, format!("p cnf {variables} {}", clauses.len()));
    }
}

#[test]
fn bad_input_is_refused_before_any_work() {
    assert_refused("pure count --length 0..40", "not 0");
    assert_refused("pure list --length 40..1M", "not 1000000");
    assert_refused("pure cnf --length 65", "from 1 to 64");
    assert_refused("pure count --length 9..3", "backwards");
    assert_refused("pure count --length 40 --without luck", "large-first");
    assert_refused("pure list --length 40 --out missing/list.csv", "no folder");
    assert_refused("pure cnf --length 5 --format csv", "DIMACS");
    assert_refused("pure check 1 -1", "`-1` is not a value");
    assert_refused("pure check 18446744073709551616", "not a value");
    assert_refused("pure check ,", "no values");
}

#[test]
fn a_last_value_keeps_exactly_the_periods_that_end_in_it() {
    let question = "pure list --length 18 --max-value 5";
    let all = stdout(question);
    for last in [0, 1, 2, 3, u64::MAX] {
        let ending = |row: &&str| row.split(',').nth(1).unwrap().ends_with(&format!(" {last}"));
        let listed = stdout(&format!("{question} --last-value {last}"));
        assert!(listed.lines().skip(1).eq(all.lines().filter(ending)), "{last}");
    }
}

#[test]
fn check_reads_exponents_lists_columns_and_reports() {
    let folder = tempfile::tempdir().unwrap();
    let expected = stdout("pure check 2 2 3 3 2 2 1");
    assert_eq!(stdout("pure check 2^2 (3)^2 2^{2} 1"), expected);
    for file in [
        "A period\n\n[2, 2, 3, 3,\n 2, 2, 1]\n",
        "value\r\n2\r\n2\r\n3\r\n3\r\n2\r\n2\r\n1",
        "length,sequence\n7,2 2 3 3 2 2 1\n",
        &expected,
    ] {
        std::fs::write(folder.path().join("file"), file).unwrap();
        assert_eq!(stdout_in(&folder, "pure check --file file"), expected, "{file}");
    }
    std::fs::write(folder.path().join("file"), "0 1\n1 2\n").unwrap();
    let run = run_in(&folder, "pure check --file file");
    assert!(run.status == Some(1) && run.stderr.ends_with("1 of 2 sequences are pure periods\n"));
    assert_refused("pure check 2^n 1", "`pure family` decides");
}

#[test]
fn a_family_fails_with_its_least_n_and_its_report_can_be_verified() {
    let run = run_in(".", "pure family 0 1 4 1 4 2 (1 2)^n 5 1 2 6 0 2 --from 2");
    assert!(run.status == Some(1) && run.stdout.ends_with(",2,2n+12,2,,\n"), "{}", run.stdout);
    let folder = tempfile::tempdir().unwrap();
    let found = stdout("pure family --discover 2 3 3 2 1");
    assert!(found.contains("\n2^n 3 3 2^n 1,1,2n+3,,holds,true\n"), "{found}");
    for (report, status) in [(found.clone(), 0), (found.replace("holds", "fails"), 1)] {
        std::fs::write(folder.path().join("report"), report).unwrap();
        assert_eq!(run_in(&folder, "verify report --strict").status, Some(status));
    }
}

#[test]
fn find_gives_rows_of_the_list_and_says_when_there_are_no_more() {
    let filters = ["", "--counterexamples", "--last-value 2", "--max-value 4 --up-to-symmetry"];
    for filter in filters {
        let listed = stdout(&format!("pure list --length 17..18 {filter}"));
        let listed = listed.replace('\n', ",true\n").replacen(",true", ",sample", 1);
        let all = run_in(".", &format!("pure find --length 17..18 --first 1M {filter}"));
        assert_eq!(all.stdout.lines().sorted().join("\n"), listed.lines().sorted().join("\n"));
        assert!(
            all.stderr.ends_with("length 18 has no more such periods: the search was exhaustive\n")
        );
        assert_eq!(all.stderr.contains("17 has no such period"), !listed.contains("\n17,"));

        let some = run_in(".", &format!("pure find --length 18 --first 7 {filter}"));
        assert_eq!((some.stdout.lines().unique().count(), some.stderr.as_str()), (8, ""));
        assert!(some.stdout.lines().all(|row| listed.lines().contains(&row)));
    }
    assert_refused("pure find --length 5 --first 0", "at least one");
    assert_refused("pure find --length 60..65", "not 65");
}

#[test]
fn find_prints_each_period_at_once() {
    let mut child = start(".", "pure find --length 20,64 --counterexamples --last-value 4");
    let first = BufReader::new(child.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(first.starts_with("20,") && first.ends_with(",fails,true"), "{first}");
}

#[test]
fn a_find_that_is_stopped_keeps_its_rows() {
    let folder = tempfile::tempdir().unwrap();
    let run = run_in(
        &folder,
        "pure find --length 5,64 --last-value 1 --first 1G --time-limit 1s --out some.csv",
    );
    assert_eq!(run.status, Some(3), "{}", run.stderr);
    assert!(fs::read_to_string(folder.path().join("some.csv")).unwrap().contains("5,2 3 3 2 1,"));
}

#[test]
fn a_sample_stays_one_and_can_be_compared() {
    let folder = tempfile::tempdir().unwrap();
    stdout_in(&folder, "pure find --length 9 --first 99 --out some.jsonl");
    stdout_in(&folder, "pure list --length 9 --out all.csv");
    let compared = stdout_in(&folder, "diff some.jsonl all.csv --format table");
    assert_eq!(compared, "equal rows: 13; no differences\n");
    let shown = stdout_in(&folder, "show some.jsonl --where length=9 --columns length");
    assert_eq!(shown, "length,sample\n".to_owned() + &"9,true\n".repeat(13));
}

#[test]
fn a_find_that_is_stopped_loses_no_row_of_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let stop = |lengths, name| {
        let flags = format!("--length {lengths} --first 1G --time-limit 1s --out {name}");
        let run = run_in(&folder, &format!("pure find {flags}"));
        assert_eq!(run.status, Some(3), "{}", run.stderr);
        run
    };
    stdout_in(&folder, "pure list --length 5,7 --out old.md");
    stop("5..6,64", "old.md");
    let rows = stdout_in(&folder, "show old.md");
    for row in stdout("pure list --length 5..7").lines().skip(1) {
        assert_eq!(rows.lines().filter(|line| *line == format!("{row},true")).count(), 1, "{row}");
    }

    stdout_in(&folder, "pure list --length 7 --out old.tex");
    let (before, run) = (read("old.tex"), stop("5,64", "old.tex"));
    assert_eq!(read("old.tex"), before);
    assert!(run.stderr.contains("left as it was") && run.stdout.contains("5,2 3 3 2 1,"));
}
