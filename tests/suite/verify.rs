//! `verify` as a referee uses it: near misses, the statuses of `--strict`, and long runs.

use std::fs;

use itertools::Itertools;
use tempfile::tempdir;

use crate::common::{Run, assert_refused_in, run_in, stdout, stdout_in, stop_at_a_snapshot};

fn verify(report: &str, flags: &str) -> Run {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("report"), report).unwrap();
    run_in(&folder, &format!("verify report {flags}"))
}

fn assert_ends(report: &str, flags: &str, status: i32, text: &str) {
    let run = verify(report, flags);
    assert!(
        run.status == Some(status) && run.stdout.contains(text),
        "{flags}: {}{}",
        run.stdout,
        run.stderr
    );
}

#[test]
fn every_near_miss_of_a_period_is_false() {
    for flags in ["--strict", "--strict --memory 100k --threads 1"] {
        let claim =
            |period, preperiod| format!("code,period,preperiod\n0.56,{period},{preperiod}\n");
        assert_ends(&claim(144, 326_640), flags, 0, "0 false, 1 confirmed");
        assert_ends(&claim(144, 326_639), flags, 1, "1 false");
        assert_ends(&claim(144, 326_641), flags, 1, "heap 326640 is no exception");
        assert_ends(&claim(288, 326_640), flags, 1, "a shorter one of length 144");
        assert_ends(&claim(72, 326_640), flags, 1, "1 false");
    }
    // These heaps follow a pattern for so long that only the last heap of its proof refutes it.
    assert_ends("code,period,preperiod\ncouples:9999,1,0\n", "--strict", 1, "fails at heap 10000");
    let bounded = |status, max_heap| format!("code,status,max_heap\n0.77,{status},{max_heap}\n");
    for (status, max_heap, exit) in
        [("open", 166, 0), ("open", 167, 1), ("periodic", 166, 1), ("periodic", 167, 0)]
    {
        assert_ends(&bounded(status, max_heap), "--strict", exit, "(octal census)");
    }
}

#[test]
fn a_claim_that_a_limit_leaves_untested_is_unchecked() {
    let invented = "code,class,period,preperiod,max_value\n0.6,0.37,1234567,7654321,999\n";
    let unchecked = "0 false, 0 confirmed, 0 partly confirmed, 1 unchecked";
    assert_ends(invented, "--budget 1M", 3, unchecked);
    for flags in ["--strict --budget 1M", "--strict --memory 1k", "--strict --time-limit 0.1s"] {
        assert_ends(invented, flags, 3, unchecked);
    }
    assert_ends("code,period\n", "--strict", 3, "0 confirmed");
}

#[test]
fn a_list_with_one_orbit_missing_is_incomplete() {
    for flags in ["", "--up-to-symmetry", "--max-value 1"] {
        let list = stdout(&format!("pure list --length 7..11 {flags}"));
        assert_ends(
            &list,
            "--strict",
            0,
            "checked: by a second search, that the list has every period",
        );
        let orbit = "0 1 0 1 0 1 0 1";
        let short = list.lines().filter(|row| !row.contains(&format!(",{orbit},"))).join("\n");
        assert_ends(&short, "--strict", 1, &format!("missing: sequence={orbit}\nreport"));
        assert_ends(&short, "", 1, "1 missing");
        assert_ends(&short, "--sample", 0, "not checked: that the list is complete");
    }
    let list = stdout("pure list --length 14");
    assert_ends(&list, "--strict --budget 1M", 3, "not checked: that the list has every");
    let counts = stdout("pure count --length 12");
    assert_ends(&counts, "--strict", 0, "1 confirmed");
    assert_ends(&counts.replace(",134,128,82,", ",133,127,81,"), "--strict", 1, "periods is 134");
}

#[test]
fn the_columns_of_a_hunt_are_claims_too() {
    let hunt = stdout("octal hunt 0.4 0.07 0.45 --time-limit 1h");
    assert_ends(&hunt, "--strict", 0, "3 confirmed");
    let row = hunt.lines().nth(2).unwrap();
    for (column, wrong) in [(9, "0.45"), (10, "0x5"), (11, "false"), (12, "53"), (13, "171")] {
        let mut cells = row.split(',').collect_vec();
        cells[column] = wrong;
        assert_ends(
            &hunt.replace(row, &cells.join(",")),
            "--strict",
            1,
            "false: line 3, code=0.4:",
        );
    }
}

#[test]
fn a_period_gives_the_counts_of_any_range() {
    for game in ["kayles", "0.156"] {
        let counts = stdout(&format!("octal histogram {game} --min-heap 4001 --max-heap 1e18"));
        assert_ends(&counts, "--strict", 0, "0 false");
    }
}

#[test]
fn threads_change_no_verdict_and_shards_share_out_the_rows() {
    for (question, budget) in [
        ("octal census --digits 2 --lead 0,4 --max-heap 3000", "9M"),
        ("pure count --length 1..14", "3M"),
        ("nim table --piles 1..4 --players 3..6 --passes 0..3 --max-pile 5", "100k"),
    ] {
        let report = stdout(question);
        let outputs = [1, 2, 7].map(|threads| {
            verify(&report, &format!("--budget {budget} --threads {threads}")).stdout
        });
        assert!(outputs.iter().all_equal() && outputs[0].contains("0 false"), "{outputs:?}");
        assert_ends(&report, &format!("--strict --budget {budget}"), 3, "0 false");
        let confirmed = |shard| {
            let run = verify(&report, &format!("--strict --shard {shard}/3"));
            assert_eq!(run.status, Some(0), "{}", run.stdout);
            run.stdout
                .split(" false, ")
                .nth(1)
                .unwrap()
                .split(' ')
                .next()
                .unwrap()
                .parse::<usize>()
                .unwrap()
        };
        assert_eq!((0..3).map(confirmed).sum::<usize>(), report.lines().count() - 1);
    }
}

#[test]
fn a_stopped_verification_goes_on_from_its_checkpoint() {
    let folder = tempdir().unwrap();
    stdout_in(&folder, "octal hunt 0.77 0.1005 --time-limit 1h --out report");
    stop_at_a_snapshot(folder.path(), "verify report --strict");
    // A fresh run gets through fewer than 100 heaps with this budget, and a resumed one stays where it is.
    let command = "verify report --strict --checkpoint saved";
    let short = run_in(&folder, &format!("{command} --budget 1k")).stdout;
    let reached =
        short.split(" heaps, for want of budget").next().unwrap().rsplit(' ').next().unwrap();
    assert!(reached.parse::<u64>().is_ok_and(|heaps| heaps > 1000), "{short}");

    let finished = stdout_in(&folder, command);
    assert!(finished.contains("2 confirmed"));
    assert_eq!(finished, stdout_in(&folder, "verify report --strict"));
    assert!(stdout_in(&folder, "status saved").contains("found: 0 false rows, 2 confirmed"));
    stdout_in(&folder, "octal solve 0.77 --max-heap 200 --out report");
    assert_refused_in(&folder, command, "answers a different question");
}

#[test]
fn only_a_whole_report_claims_that_no_period_is_missing() {
    let typed = "sequence\n2 3 3 2 1\n";
    assert_ends(&stdout("pure find --length 11..12 --first 3"), "--strict", 0, "6 confirmed");
    assert_ends(typed, "--strict", 0, "1 confirmed");
    assert_ends(typed, "--complete", 1, "missing: sequence=1 1 1 1 1");
}

#[test]
fn a_column_that_may_change_a_claim_keeps_it_from_being_confirmed() {
    let with = |column| format!("code,period,preperiod,{column}\n0.77,12,71,x\n");
    assert_ends(&with("variant"), "--strict", 3, "not checked: the column `variant`");
    assert_ends(&with("Notes"), "", 0, "1 confirmed");
}

#[test]
fn a_pattern_is_looked_for_if_the_row_leaves_some_of_it_out() {
    for (row, status) in [
        ("0.8,,3,1,", 0),
        ("0.8,,6,2,", 1),
        ("0.8,,3,,", 1),
        ("0.77,,12,0,", 0),
        ("0.9,periodic,,,40", 1),
    ] {
        let (table, counts) =
            (format!("code,status,period,saltus,max_heap\n{row}\n"), format!(": {status} false"));
        assert_ends(&table, "", status, &counts);
    }
    let early = stdout("heap solve 0.28 --max-heap 212").replace(",212,", ",211,");
    assert_ends(&early, "", 1, "max_heap is too small");
}

#[test]
fn under_a_budget_each_stopped_run_gets_further() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("report"), "code,period,preperiod\n0.6,1234567,7654321000\n")
        .unwrap();
    let heaps = [(); 3].map(|()| {
        let run = run_in(&folder, "verify report --budget 1T --checkpoint saved --time-limit 0.3s");
        assert_eq!(run.status, Some(3));
        let snapshot = fs::read_dir(folder.path().join("saved")).unwrap().flatten();
        let snapshot = snapshot.filter(|file| file.path().extension() == Some("snapshot".as_ref()));
        snapshot.map(|file| file.metadata().unwrap().len()).sum::<u64>()
    });
    assert!(0 < heaps[0] && heaps[0] < heaps[1] && heaps[1] < heaps[2], "{heaps:?}");
}
