//! The `heap` commands, and what the other commands do with their reports.

use std::fs;

use tempfile::tempdir;

use crate::common::{
    assert_refused, assert_refused_in, run_in, stdout, stdout_in, stop_at_a_snapshot,
};

const GAMES: &str = "0.28 0.3F lasker 0.0C! 0.G S(2,4,7) all-but(2,3) subtract-a-square kayles 0.6";

#[test]
fn ninety_hexadecimal_codes_are_proved_and_the_checker_confirms_every_row() {
    let folder = tempdir().unwrap();
    let census = stdout_in(&folder, "heap census --digits 2 --max-heap 1500");
    let is_beyond_octal = |row: &&str| row.split(',').next().unwrap().contains(|digit| digit > '7');
    let rows = census.lines().skip(1).filter(is_beyond_octal);
    let proved = rows.filter(|row| row.contains(",periodic,") || row.contains(",arithmetic,"));
    assert!(proved.count() >= 90 && census.contains("\n0.F6,apparent,43,32,604,"));
    fs::write(folder.path().join("census.csv"), census).unwrap();
    assert!(stdout_in(&folder, "verify --strict census.csv").contains("0 false, 256 confirmed"));
}

#[test]
fn an_octal_game_has_the_row_that_octal_gives_it() {
    let cells = |report: String, columns: [usize; 7]| -> Vec<_> {
        let pick = |row: &str| columns.map(|at| row.split(',').nth(at).unwrap().to_owned());
        report.lines().map(pick).collect()
    };
    let question = "solve kayles 0.07 0.6 4.7 grundy couples:4 0.156 --max-heap 9000";
    assert_eq!(
        cells(stdout(&format!("heap {question}")), [0, 1, 2, 4, 5, 6, 7]),
        cells(stdout(&format!("octal {question}")), [0, 3, 4, 5, 6, 7, 8])
    );
}

#[test]
fn every_report_is_read_back_from_every_format_and_confirmed() {
    let folder = tempdir().unwrap();
    for command in [
        &format!("solve {GAMES} --max-heap 300"),
        "values 4.[3] --min-heap 69990 --max-heap 70000",
        "values subtract-a-square --max-heap 200",
        "period 0.28 --max-heap 300",
        "period S(2,4,7) --max-heap 300",
        "play lasker 3 5 8",
        "play 0.3F 10^18 + kayles 5 7 + S(2,4,7) 100 --max-moves 3",
    ] {
        stdout_in(&folder, &format!("heap {command} --out report.csv"));
        stdout_in(&folder, "verify --strict report.csv");
        for format in ["table", "markdown"] {
            stdout_in(&folder, &format!("heap {command} --format {format} --out other"));
            stdout_in(&folder, "diff report.csv other");
        }
        if !command.starts_with("play") {
            assert!(stdout_in(&folder, "plot report.csv").ends_with("</svg>\n"), "{command}");
        }
    }
}

#[test]
fn every_near_miss_of_a_pattern_is_false() {
    let folder = tempdir().unwrap();
    for row in [
        "0.28,arithmetic,53,16,0,300",
        "0.28,arithmetic,53,16,2,300",
        "0.28,arithmetic,106,32,1,900",
        "0.28,arithmetic,53,17,1,300",
        "0.28,periodic,53,16,1,300",
        "0.28,open,,,,300",
        "0.F6,arithmetic,43,32,604,1900",
        "0.F6,apparent,43,32,604,1929",
        "\"S(2,4,7)\",periodic,3,0,7,300",
    ] {
        let report = format!("code,status,period,saltus,preperiod,max_heap\n{row}\n");
        fs::write(folder.path().join("typed.csv"), report).unwrap();
        let run = run_in(&folder, "verify typed.csv");
        assert!(run.status == Some(1) && run.stdout.contains(": 1 false"), "{row}: {}", run.stdout);
    }
}

#[test]
fn shards_and_checkpoints_give_the_bytes_of_a_fresh_run() {
    let folder = tempdir().unwrap();
    let solve = |flags: &str| stdout_in(&folder, &format!("heap solve {GAMES} {flags}"));
    for max_heap in [40, 500, 100] {
        let bound = format!("--max-heap {max_heap}");
        assert_eq!(solve(&format!("{bound} --checkpoint saved")), solve(&bound));
    }
    for shard in 0..3 {
        solve(&format!("--max-heap 500 --shard {shard}/3 --out {shard}.csv"));
    }
    assert_eq!(stdout_in(&folder, "merge 2.csv 0.csv 1.csv"), solve("--max-heap 500"));
}

#[test]
fn a_code_that_is_stopped_goes_on_from_its_snapshot() {
    let (folder, command) = (tempdir().unwrap(), "heap solve 0.F6 --max-heap 5000");
    let snapshot = fs::read_to_string(stop_at_a_snapshot(folder.path(), command)).unwrap();
    let heaps = snapshot.split(['[', ']']).nth(1).unwrap().split(',').count();
    // With no memory for another value, the game stops at the first heap that it lacks.
    let run = run_in(&folder, &format!("{command} --checkpoint saved --memory 1"));
    assert!(run.stderr.contains(&format!("heaps up to {heaps} fill")), "{heaps}: {}", run.stderr);
    assert_eq!(stdout_in(&folder, &format!("{command} --checkpoint saved")), stdout(command));
}

#[test]
fn a_subtraction_game_that_is_stopped_goes_on_from_its_snapshot() {
    let (folder, command) = (tempdir().unwrap(), "heap solve S(22,51,84,113,135) --max-heap 20M");
    let (resumed, marked) = (format!("{command} --checkpoint saved"), tempdir().unwrap());
    stop_at_a_snapshot(folder.path(), command);
    assert_eq!(stdout_in(&folder, &resumed), stdout(command));

    // No heap has a value above 5, so a larger one in the row can come only from the snapshot.
    let file = stop_at_a_snapshot(marked.path(), command);
    let line = fs::read_to_string(&file).unwrap();
    let text =
        line.trim_end().split_once(' ').unwrap().1.replace("\"max_value\":", "\"max_value\":77");
    fs::write(file, format!("{:08x} {text}\n", crc32fast::hash(text.as_bytes()))).unwrap();
    let row = stdout_in(&marked, &resumed);
    assert!(row.contains(",open,,,,77"), "{row}");
}

#[test]
fn a_deeper_census_is_progress_and_another_pattern_is_a_contradiction() {
    let folder = tempdir().unwrap();
    stdout_in(&folder, "heap solve 0.28 0.F6 0.8 --max-heap 100 --out old.csv");
    let new = stdout_in(&folder, "heap solve 0.28 0.8 0.F6 --max-heap 300");
    fs::write(folder.path().join("new.csv"), &new).unwrap();
    let changes = stdout_in(&folder, "diff old.csv new.csv --fail-on contradiction");
    assert!(changes.contains("progress,code=0.28,status,open,arithmetic"), "{changes}");
    assert_eq!(stdout_in(&folder, "merge --best new.csv old.csv"), new);

    fs::write(folder.path().join("wrong.csv"), new.replace(",53,16,", ",53,32,")).unwrap();
    assert!(run_in(&folder, "diff new.csv wrong.csv").stdout.contains("contradiction,code=0.28"));
    assert_refused_in(&folder, "merge --best new.csv wrong.csv", "0.28");
}

#[test]
fn a_malformed_game_gets_one_line() {
    for (game, cause) in [
        ("0.W", "`W` is not a digit"),
        ("1.3", "a multiple of 4"),
        ("0.3[", "a tail is some digits in brackets"),
        ("0.3[1]2", "at the end"),
        ("S()", "its set is empty"),
        ("S(3..1)", "runs backwards"),
        ("S(10000001)", "from 1 to 10000000"),
        ("S(1..1000001)", "1000000"),
        (&format!("0.{}", "F".repeat(256)), "255"),
    ] {
        assert_refused(&format!("heap solve {game} --max-heap 10"), cause);
    }
    assert_refused("heap census --digits 6 --max-heap 10", "1 to 5 digits");
    assert_refused("heap period 0.F6 --max-heap 1500", "0.F6");
    assert_refused("octal solve 0.3F --max-heap 10", "`mexhunt heap`");
}

#[test]
fn a_hunt_takes_any_game_and_its_report_folds_with_those_of_octal() {
    let folder = tempdir().unwrap();
    let hunt =
        "heap hunt 0.3F 0.28 0.07 S(2,4,7) all-but(2,3,7) --time-limit 1h --checkpoint saved";
    let first = run_in(&folder, &format!("{hunt} --out hunt.csv"));
    assert!(
        first.stderr.contains("solved: 0.28 has period 53, saltus 16 and preperiod 1"),
        "{}",
        first.stderr
    );
    let (again, report) =
        (run_in(&folder, hunt), fs::read_to_string(folder.path().join("hunt.csv")).unwrap());
    assert!(again.stdout == report && !again.stderr.contains("solved: "));
    assert!(stdout_in(&folder, "verify hunt.csv").contains("(heap hunt): 0 false, 5 confirmed"));

    stdout_in(&folder, "octal solve 0.07 0.6 --max-heap 100 --out census.csv");
    assert!(
        run_in(&folder, "diff census.csv hunt.csv --format table")
            .stdout
            .contains("Newly solved games (5)")
    );
    let best = stdout_in(&folder, "merge --best census.csv hunt.csv");
    assert!(
        report.lines().all(|line| best.contains(line)) && best.contains("\n0.6,0.37,1,open,,,,"),
        "{best}"
    );
    let continued = run_in(&folder, "heap hunt --games hunt.csv --time-limit 1h");
    assert!(continued.stdout == report && !continued.stderr.contains("solved: "));
    assert_refused_in(
        &folder,
        "octal hunt --games hunt.csv --time-limit 1h",
        "is not an octal game",
    );
}
