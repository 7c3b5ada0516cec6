//! `mexhunt nim`, and `verify` on its reports.

use std::fs::{self, File};

use tempfile::tempdir;

use crate::common::{
    Run, assert_refused, assert_refused_in, command, released_files, run_in, stdout, stdout_in,
};

const TABLE: &str = "nim table --piles 1..6 --players 3..8 --passes 0..16 --max-pile 6";
const MATRIX: &str = "0 1 2\n0 2 1\n2 0 1\n";

fn last_row(report: &str) -> &str {
    report.lines().last().unwrap()
}

#[test]
fn a_table_is_the_same_with_any_threads_shards_or_checkpoint() {
    let folder = tempdir().unwrap();
    let run = |flags: &str| stdout_in(&folder, &format!("{TABLE} {flags}"));
    let whole = run("--threads 1");
    assert_eq!(run("--count"), format!("{}\n", whole.lines().count() - 1));
    assert!(run("--threads 2") == whole);

    stdout_in(&folder, &format!("{} --checkpoint saved", TABLE.replace("1..6", "2..4")));
    assert!(run("--checkpoint saved") == whole);
    let other = format!("{TABLE} --checkpoint saved --alliance li");
    assert_refused_in(&folder, &other, "--alliance 'standard'");

    for shard in 0..3 {
        run(&format!("--shard {shard}/3 --out {shard}.csv"));
    }
    assert!(stdout_in(&folder, "merge 2.csv 0.csv 1.csv") == whole);
}

#[test]
fn a_time_limit_stops_a_huge_table() {
    let huge = "nim table --piles 10 --players 3 --max-pile 40 --time-limit 50ms";
    assert_eq!(run_in(".", huge).status, Some(3));
}

#[test]
fn piles_come_in_any_order_from_arguments_a_file_or_stdin() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("piles.csv");
    fs::write(&file, "\u{feff}Pile\r\n5\r\n0\r\n2\r\n2\r\n").unwrap();
    let question = "nim value --players 3 --passes 5";
    let expected = stdout(&format!("{question} 2 0 5 2"));
    assert_eq!(last_row(&expected), "small,standard,0,3,3,5,2 2 5,0,0,2->0,misere");
    assert_eq!(stdout_in(&folder, &format!("{question} --file piles.csv")), expected);
    let piped = command(".", question).stdin(File::open(file).unwrap()).output().unwrap();
    assert_eq!(Run::from(piped).stdout, expected);
}

#[test]
fn a_matrix_that_equals_a_preset_is_that_preset() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("li.csv"), "Normal play\n1;0\n1;0\n").unwrap();
    let from_file = stdout_in(&folder, "nim value --game nim --alliance li.csv 1 2 3");
    assert_eq!(from_file, stdout("nim value --game nim --alliance li --players 2 1 2 3"));
    assert!(last_row(&from_file).starts_with("nim,li,0,3,2,0,1 2 3,0,1,1->0 2->0..1 3->0..2"));
}

#[test]
fn bad_input_is_refused() {
    for (arguments, cause) in [
        ("value --players 1 3", "players must be from 2"),
        ("value 3", "--players is needed"),
        ("value --players 3 -4", "`-4` is not a count"),
        ("value --players 3", "stdin has no line of numbers"),
        ("value --players 3 --first-player 3 1", "first player must be from 0 to 2"),
        ("value --players 3 --game misere 1", "not a game"),
        ("value --players 3 --alliance nowhere.csv 1", "not a file"),
        ("value --players 3 --game nim 10^18", "limit"),
        ("table --piles 9..3 --players 3 --max-pile 2", "backwards"),
        ("table --piles 0 --players 3 --max-pile 2", "piles must be from 1"),
        ("table --piles 1..10^18 --players 3 --max-pile 1", "piles must be from 1"),
        ("table --piles 2 --players 3 --max-pile 0", "largest pile"),
        ("table --piles 12 --players 3 --max-pile 50", "would have 1742058970275 rows"),
        ("table --piles 99 --players 2..10^18 --passes 0..10^18 --max-pile 99", "more than"),
        ("table --piles 1 --players 2..10^9 --max-pile 1", "players"),
        ("table --piles 2 --players 3 --max-pile 2 --out no/folder.csv", "no folder"),
        ("grid --piles 1 --players 2..10^18", "from 2 to 256"),
        ("grid --piles 1 --players 2 --passes 0..10^18", "rows"),
        ("solve --players 1..5", "from 2 to 256"),
    ] {
        assert_refused(&format!("nim {arguments}"), cause);
    }

    let folder = tempdir().unwrap();
    fs::write(folder.path().join("good"), MATRIX).unwrap();
    fs::write(folder.path().join("bad"), MATRIX.replace("0 2 1", "\n0 2 2")).unwrap();
    assert_refused_in(&folder, "nim value --alliance bad 1", "bad, line 3: the row of player 1");
    assert_refused_in(&folder, "nim value --alliance good --players 4 1", "is for 3 players");
}

#[test]
fn verify_accepts_each_report_and_finds_a_wrong_cell_in_any_column() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("matrix"), MATRIX).unwrap();
    let verify = |report: &str| {
        fs::write(folder.path().join("report.csv"), report).unwrap();
        run_in(&folder, "verify report.csv")
    };
    for (arguments, first_fact) in [
        ("table --piles 1..3 --players 2..4 --passes 0..4 --max-pile 12", 7),
        ("table --game last --alliance matrix --first-player 2 --piles 3 --max-pile 4", 7),
        ("value --game nim --alliance li --players 3 --passes 2 3 5 7", 7),
        ("value --alliance matrix --first-player 1 --passes 4 --line 2 3 9", 7),
        ("grid --piles 1..7 --players 2..5 --passes 0..9", 3),
        ("solve --players 2..5", 2),
    ] {
        let report = stdout_in(&folder, &format!("nim {arguments}"));
        let run = verify(&report);
        assert_eq!(run.status, Some(0), "{arguments}: {}", run.stdout);
        assert!(run.stdout.contains(" 0 unchecked"), "{arguments}: {}", run.stdout);

        let (above, last) = report.trim_end().rsplit_once('\n').unwrap();
        for column in first_fact..last.split(',').count() {
            let mut cells: Vec<_> = last.split(',').collect();
            cells[column] = match cells[column] {
                "normal" | "neither" => "misere",
                "1" => "0",
                _ => "1",
            };
            let run = verify(&format!("{above}\n{}\n", cells.join(",")));
            assert_eq!(run.status, Some(1), "{arguments}, column {column}: {}", run.stdout);
        }
    }
}

#[test]
fn verify_says_what_is_out_of_its_reach() {
    let folder = tempdir().unwrap();
    stdout_in(&folder, "nim value --players 3 10^18 --out huge.csv");
    let verification = run_in(&folder, "verify huge.csv").stdout;
    assert!(
        verification.contains("0 confirmed, 0 partly confirmed, 1 unchecked"),
        "{verification}"
    );
}

#[test]
fn a_row_says_which_play_it_is_and_a_flag_asks_for_one() {
    for (flags, answer) in [
        ("--players 2", "1,misere"),
        ("--players 2 --play misère --alliance standard", "1,misere"),
        ("--players 2 --play normal", "0,normal"),
        ("--alliance 0,1,2/0,2,1/0,1,2 --play misere", "0,misere"),
        ("--alliance 0,1/1,0", "1,neither"),
    ] {
        let report = stdout(&format!("nim value --game nim 1 1 1 {flags} --columns winner,play"));
        assert_eq!(last_row(&report), answer, "{flags}");
    }
    assert!(stdout("nim value --players 3 --line 4").contains(",best_moves,line,play\n"));
    for question in
        ["value 2 4", "table --piles 2 --max-pile 3", "grid --piles 3", "solve", "subtraction 2,3"]
    {
        let ask = |flags| format!("nim {question} --players 3 {flags}");
        assert_eq!(stdout(&ask("--play normal")), stdout(&ask("--alliance li")));
        assert_refused(&ask("--play normal --alliance standard"), "is misere, not normal");
        assert_refused(&ask("--play misere --alliance 0,1,2/1,0,2/0,1,2"), "is neither, not");
    }
}

#[test]
fn a_typed_table_is_checked_in_the_play_that_it_names() {
    let folder = tempdir().unwrap();
    let status = |table: &str| {
        fs::write(folder.path().join("typed.csv"), table).unwrap();
        run_in(&folder, "verify typed.csv --strict").status.unwrap()
    };
    let row = |cells| format!("game,players,passes,position,play,value\nnim,2,0,2 3,{cells}\n");
    let rows = ["normal,1", "normal,0", "Misère,0", "misere,1", "neither,0"];
    assert_eq!(rows.map(|cells| status(&row(cells))), [0, 1, 0, 1, 2]);
    // Each of these is true in misère play alone.
    for table in [
        "set,players,play,values,period\n1 2,2,normal,0 1 0,3\n",
        "piles,players,passes,play,values\n2,3,0,normal,0 2\n",
    ] {
        assert_eq!(status(&table.replace("play,", "").replace("normal,", "")), 0, "{table}");
        assert_ne!(status(table), 0, "{table}");
    }
}

#[test]
fn a_report_without_the_play_agrees_with_one_that_has_it() {
    let folder = released_files("0.1.0");
    for (name, question) in [
        ("nim-value", "--players 3 --passes 5 2 2 5"),
        ("nim-line", "--game nim --play normal --players 2 --passes 1 --line 3 5 7"),
    ] {
        stdout_in(&folder, &format!("nim value {question} --out new.csv"));
        let compared = stdout_in(&folder, &format!("diff {name}.csv new.csv --format table"));
        assert!(compared.contains("equal rows: 1; no differences"), "{compared}");
        assert!(stdout_in(&folder, &format!("verify {name}.csv")).contains(" 1 confirmed"));
    }
    // This is the question under which version 0.2.0 saves that work.
    stdout_in(&folder, "verify nim-value.csv --checkpoint checked");
    assert!(stdout_in(&folder, "status checked").contains("with checksum 6c220915)"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_question_that_does_not_fit_in_memory_is_refused() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("piles"), "7\n".repeat(2_000_000)).unwrap();
    fs::write(folder.path().join("a.csv"), "players,passes,position,value\n3,0,2000000,1\n")
        .unwrap();
    for question in [
        "nim value --game nim --players 3 6000 6000",
        "nim value --players 3 --file piles",
        "nim table --game nim --players 3 --piles 1 --max-pile 15M",
        "nim solve --game last --players 3",
        "nim grid --piles 1000 --players 200..256",
        "nim grid --players 2..60 --piles 1..150 --passes 0..110 --across passes",
        "nim table --players 3 --piles 9000 --max-pile 2 --format table",
        "verify a.csv --strict",
    ] {
        let line = format!("ulimit -v 100000; exec \"$0\" {question} --out report");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &line, env!("CARGO_BIN_EXE_mexhunt")]).current_dir(&folder);
        let run = Run::from(shell.output().unwrap());
        let said =
            run.stderr + &fs::read_to_string(folder.path().join("report")).unwrap_or_default();
        assert!(run.status == Some(3) && said.contains("memory"), "{question}: {said}");
    }
}
