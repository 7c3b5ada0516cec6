//! The octal commands, as a user runs them.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use std::collections::HashMap;

use itertools::Itertools;

use crate::common::{Run, assert_refused, command, run_in, stdout, stdout_in};

/// Some columns of each row, joined by spaces.
fn columns(report: &str, wanted: &[usize]) -> Vec<String> {
    let pick = |row: &str| wanted.iter().map(|&i| row.split(',').nth(i).unwrap()).join(" ");
    report.lines().skip(1).map(pick).collect()
}

#[test]
fn named_games_have_their_published_periods() {
    let report = stdout(
        "octal solve kayles dawsons-chess dawsons-kayles she-loves-me 0.644 0.156 0.56 --max-heap 1e19",
    );
    let expected = [
        "0.77 12 71",
        "0.137 34 52",
        "0.07 34 53",
        "4.0 2 1",
        "0.644 442 3256",
        "0.156 349 3479",
        "0.56 144 326640",
    ];
    assert_eq!(columns(&report, &[0, 4, 5]), expected);
}

#[test]
fn a_game_is_periodic_from_its_proof_heap_exactly() {
    let status =
        |max_heap| columns(&stdout(&format!("octal solve 0.77 --max-heap {max_heap}")), &[3]);
    assert_eq!([status(166), status(167)].concat(), ["open", "periodic"]);
}

#[test]
fn the_digest_is_the_crc_of_the_values() {
    let values = columns(&stdout("octal values 0.6 --max-heap 300"), &[2]);
    let bytes =
        values.iter().flat_map(|value| value.parse::<u16>().unwrap().to_le_bytes()).collect_vec();
    let digest = columns(&stdout("octal solve 0.6 --max-heap 300"), &[8]);
    assert_eq!(digest, [format!("x{:08x}", crc32fast::hash(&bytes))]);
}

#[test]
fn a_census_passes_verify_and_ignores_the_method() {
    let folder = tempfile::tempdir().unwrap();
    for census in [
        "octal census --digits 3 --lead 0,4 --max-heap 300",
        "octal census --digits 2 --lead 4,0 --max-heap 5000",
    ] {
        let report = stdout(&format!("{census} --threads 1"));
        assert_eq!(report, stdout(&format!("{census} --threads 3 --kernel portable")));
        assert!(columns(&report, &[0]).is_sorted());
        std::fs::write(folder.path().join("census.csv"), &report).unwrap();
        let rows = report.lines().count() - 1;
        assert!(
            stdout_in(&folder, "verify census.csv").contains(&format!("0 false, {rows} confirmed"))
        );
    }
}

#[test]
fn officers_and_a_parity_game_have_their_known_spaces() {
    let report = stdout("octal stats officers 0.104 --max-heap 100k");
    assert_eq!(columns(&report, &[0, 7, 8, 9, 10])[0], "0.6 0x1ee false 1584 20627");
    assert_eq!(columns(&report, &[0, 8, 10])[1], "0.104 true 284");
}

#[test]
fn solve_deepens_the_open_rows_or_only_the_cheap_ones() {
    let folder = tempfile::tempdir().unwrap();
    stdout_in(&folder, "octal solve 0.77 0.007 0.127 --max-heap 1000 --out first.csv");
    let deepen = |flags| {
        columns(&stdout_in(&folder, &format!("octal solve --games first.csv {flags}")), &[0, 3])
    };
    assert_eq!(deepen("--max-heap 2000"), ["0.007 open", "0.127 open"]);
    assert_eq!(deepen("--max-heap 1M --max-rare 1000"), ["0.007 open", "0.127 periodic"]);
    std::fs::write(folder.path().join("first.csv"), "0,07\r\n\r\n# named\r\nKayles\r\n").unwrap();
    assert_eq!(deepen("--max-heap 200"), ["0.07 periodic", "0.77 periodic"]);
}

#[test]
fn a_proved_period_answers_for_huge_heaps() {
    let far =
        stdout("octal values 0.77 --min-heap 1200000000000000072 --max-heap 1200000000000000095");
    assert_eq!(
        columns(&far, &[2]),
        columns(&stdout("octal values 0.77 --min-heap 72 --max-heap 95"), &[2])
    );
    let counts = columns(&stdout("octal histogram 0.77 --max-heap 1e18"), &[4]);
    assert_eq!(
        counts.iter().map(|count| count.parse::<u64>().unwrap()).sum::<u64>(),
        10u64.pow(18) + 1
    );
    assert_eq!(columns(&stdout("octal play 0.77 1e18 1e18"), &[2, 3, 4]), [" 0 previous"]);
    assert_eq!(stdout("octal play 0.77 1e18 --max-moves 7").lines().count(), 8);
}

#[test]
fn a_memory_limit_stops_with_the_work_saved() {
    let folder = tempfile::tempdir().unwrap();
    let question = "octal solve 0.167 --max-heap 2M";
    let run = run_in(&folder, &format!("{question} --checkpoint saved --memory 2M"));
    assert_eq!(run.status, Some(3));
    assert!(run.stderr.contains("--memory") && run.stderr.contains("saved"), "{}", run.stderr);
    assert_eq!(stdout_in(&folder, &format!("{question} --checkpoint saved")), stdout(question));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = command(".", "octal values 0.167 --max-heap 10G");
    let mut child = child.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let header = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let run = Run::from(child.wait_with_output().unwrap());
    assert_eq!(
        (header.as_str(), run.status, run.stderr.as_str()),
        ("code,heap,value", Some(0), "")
    );
}

#[test]
fn bad_input_gets_one_line() {
    for (arguments, cause) in [
        ("solve 0.8 --max-heap 9", "0.8 is not an octal game"),
        ("solve 77 --max-heap 9", "0.77"),
        ("solve 0.7", "--max-heap"),
        ("solve 0.7 --max-heap 1e30", "too large"),
        ("solve 0.007 --max-heap 1G --out nowhere/a.csv", "there is no folder nowhere"),
        ("solve 0.007 --max-heap 1G --format bfile", "only `octal values`"),
        ("solve --games nothing.csv --max-heap 9", "cannot read nothing.csv"),
        ("census --digits 9 --max-heap 9", "1 to 8 digits"),
        ("census --digits 2 --lead 1 --max-heap 9", "--lead"),
        ("census --digits 2 --max-heap 9 --shard 2/2", "0 <= I < N"),
        ("values 0.7 --min-heap 9 --max-heap 3", "is above"),
        ("values 0.7 --max-heap 1e18", "rows"),
        ("period 0.6 --max-heap 100", "prove no period"),
        ("play 0.6 1e18 --max-heap 100", "prove no period"),
        ("play split:1 5", "cannot be played"),
        ("stats 0.77 --max-heap 9 --mask 3 --parity", "one parity"),
    ] {
        assert_refused(&format!("octal {arguments}"), cause);
    }
}

/// Whether the player to move wins Treblecross, by the game tree. The marks are bits.
fn wins_treblecross(cells: u32, marks: u32, known: &mut HashMap<u32, bool>) -> bool {
    if let Some(&wins) = known.get(&marks) {
        return wins;
    }
    let mut options = (0..cells).map(|cell| marks | 1 << cell).filter(|&next| next != marks);
    let wins = options
        .any(|next| next & next >> 1 & next >> 2 != 0 || !wins_treblecross(cells, next, known));
    *known.entry(marks).or_insert(wins)
}

#[test]
fn treblecross_is_played_on_boards_and_its_moves_are_cells() {
    for cells in 3..=13 {
        let known = &mut HashMap::new();
        let winning = (1..=cells).filter(|cell| !wins_treblecross(cells, 1 << (cell - 1), known));
        let expected = winning.map(|cell| format!("{cells} -> cell {cell}")).sorted().collect_vec();
        for command in ["octal", "heap"] {
            let moves = columns(&stdout(&format!("{command} play treblecross {cells}")), &[2]);
            assert_eq!(
                moves.into_iter().filter(|it| !it.is_empty()).sorted().collect_vec(),
                expected
            );
        }
    }
    assert_refused("octal play treblecross 9 2", "at least 3 cells");
}

#[test]
fn only_a_heap_that_differs_from_the_cycle_is_an_exception() {
    for (question, exceptions) in
        [("octal period 0.137", 7), ("heap period 0.137", 7), ("heap period 0.8", 1)]
    {
        let roles = columns(&stdout(&format!("{question} --max-heap 999")), &[3]);
        let marked = stdout(&format!("{question} --max-heap 999 --wrap")).matches('*').count();
        assert_eq!(
            [roles.iter().filter(|role| *role == "exception").count(), marked],
            [exceptions; 2]
        );
    }
}
