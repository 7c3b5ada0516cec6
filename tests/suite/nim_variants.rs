//! The commands on Nim under other rules: alliances, Last Nim, ordinary Nim and subtraction games.

use std::fs;

use itertools::Itertools;
use mexhunt::Control;
use mexhunt::reports::{Hints, Report};
use tempfile::{TempDir, tempdir};

use crate::common::{assert_refused, run_in, stdout, stdout_in};

/// The status of `verify --strict` on a report, and on a copy whose last line has been changed.
fn verdicts(folder: &TempDir, question: &str, [old, new]: [&str; 2]) -> [Option<i32>; 2] {
    let report = stdout(question);
    let (head, last) = report.trim_end().rsplit_once('\n').unwrap();
    assert!(last.contains(old), "{last}");
    [report.clone(), format!("{head}\n{}\n", last.replacen(old, new, 1))].map(|text| {
        fs::write(folder.path().join("a.csv"), text).unwrap();
        run_in(folder, "verify --strict a.csv").status
    })
}

#[test]
fn other_rules_add_their_columns_and_can_be_verified() {
    let folder = tempdir().unwrap();
    let plain = "nim grid --piles 1..4 --players 3";
    assert_eq!(stdout(&format!("{plain} --game small --alliance standard")), stdout(plain));
    let grid = format!("{plain} --game last --alliance li");
    assert!(
        stdout(&grid)
            .starts_with("piles,players,passes,values,theorem,game,alliance,first_player\n")
    );
    assert_eq!(verdicts(&folder, &grid, [",1 ", ","]), [Some(0), Some(1)]);
    let solve = "nim solve --players 2 --game last --alliance li --first-player 1";
    assert_eq!(verdicts(&folder, solve, [",li,", ",standard,"]), [Some(0), Some(1)]);

    stdout_in(&folder, &format!("{plain} --out plain.csv"));
    stdout_in(&folder, &format!("{grid} --out grid.csv"));
    let compared = run_in(&folder, "diff plain.csv grid.csv").stdout;
    assert!(
        compared.contains("only-old")
            && compared.lines().skip(1).all(|line| line.starts_with("only-")),
        "{compared}"
    );
    assert!(stdout_in(&folder, "plot grid.csv").contains("Last Nim (alliance li) with s = 0"));
}

/// Cells that differ in meaning from this one of a column.
fn damaged(cell: &str, name: &str, column: &[&str]) -> Vec<String> {
    // Many positions are in each state, but the example of another is not.
    if name == "example" {
        return column.iter().filter(|&&other| other != cell).map(ToString::to_string).collect();
    }
    let numbers = cell.split_whitespace().map(|it| it.parse::<u64>().unwrap()).collect_vec();
    let mut copies = vec![[&numbers[..], &[99]].concat()];
    for (place, &number) in numbers.iter().enumerate() {
        let with = |new: &[u64]| [&numbers[..place], new, &numbers[place + 1..]].concat();
        copies.extend([with(&[number ^ 1]), with(&[])]);
    }
    copies.retain(|copy| copy.len() == 1 || copy.len() > 1 && ["values", "next"].contains(&name));
    copies.iter().map(|copy| copy.iter().join(" ")).collect()
}

#[test]
fn tables_and_grids_are_confirmed_in_full_and_damage_to_any_answer_is_noticed() {
    let folder = tempdir().unwrap();
    let verification = |lines: &[String]| {
        let file = folder.path().join("report.csv");
        fs::write(&file, lines.join("\n")).unwrap();
        let report = Report::read(file, &Hints::default()).unwrap();
        report.verify(4_000_000_000, &Control::default().threads(1)).unwrap()
    };
    for question in [
        "solve --players 3",
        "solve --players 3 --play normal",
        "solve --alliance 1,0/0,1 --game last --first-player 1",
        "grid --game last --players 3 --piles 3..5 --passes 1,10^18",
        "grid --alliance 0,1,2/0,2,1/2,1,0 --first-player 2 --piles 2..4 --passes 0..2",
    ] {
        let lines = stdout(&format!("nim {question}")).lines().map(String::from).collect_vec();
        assert!(verification(&lines).confirms_all(), "{question}");
        let answers = ["values", "preperiod", "period", "next", "example"];
        let columns = lines[0].split(',').enumerate().filter(|(_, name)| answers.contains(name));
        for ((column, name), row) in columns.cartesian_product(1..lines.len()) {
            let (mut copy, cells) = (lines.clone(), lines[row].split(',').collect_vec());
            let all = lines[1..].iter().map(|line| line.split(',').nth(column).unwrap());
            for cell in damaged(cells[column], name, &all.collect_vec()) {
                copy[row] = [&cells[..column], &[&cell], &cells[column + 1..]].concat().join(",");
                assert!(verification(&copy).found_fault(), "{question}: {}", copy[row]);
            }
        }
    }
    let solution = fs::read_to_string("results/nim/solution.csv").unwrap();
    assert!(verification(&[solution]).confirms_all());
}

#[test]
fn a_game_with_no_finite_table_is_refused() {
    assert_refused("nim solve --game nim --players 2", "no finite table");
    assert_refused("nim grid --game nim --players 2 --piles 2", "no finite table");
    assert_refused("nim solve --game last --players 3", "new states kept coming");
    assert_refused("nim grid --players 3 --piles 2 --first-player 3", "first player");
    assert_refused("nim solve --alliance li", "--players is needed");
}

#[test]
fn ordinary_nim_without_passes_takes_huge_piles() {
    let answer = |flags| {
        stdout(&format!("nim value --game nim {flags} --columns value,best_moves")).split_off(17)
    };
    // The nim-sum of 500, 600 and 700 is 272.
    assert_eq!(answer("--players 2 500 600 700"), "0,500->228\n");
    assert_eq!(answer("--players 2 --alliance li 500 600 700"), "1,500->228\n");
    assert_eq!(answer("--players 3 --alliance li 500 600 700"), "2,600->500 700->500\n");
    assert_eq!(answer("--players 3 --alliance li 10^18 10^18 10^18").split(',').next(), Some("0"));
    assert_refused("nim value --game nim --players 3 500 600 700", "limit");
    assert_refused("nim value --game nim --players 2 --passes 1 500 600 700", "limit");

    let table = "nim table --game nim --players 2 --piles 1 --max-pile 10^8 --shard 1/2000";
    let folder = tempdir().unwrap();
    stdout_in(&folder, &format!("{table} --out a.csv"));
    let rows = fs::read_to_string(folder.path().join("a.csv")).unwrap();
    let won = rows.lines().filter(|row| row.ends_with(",0,1/2000")).count();
    assert!(won > 0 && won == rows.lines().count() - 1);
}

#[test]
fn subtraction_games_have_proved_periods() {
    let question = "nim subtraction 1,3,4 S(2..5,9) --players 2..4 --passes 0..3 --alliance li";
    assert!(stdout(question).contains("\n1 3 4,li,0,2,0,7,0,0 1 0 1 1 1 1\n"));
    assert_eq!(verdicts(&tempdir().unwrap(), question, [",0 0 ", ",0 1 "]), [Some(0), Some(1)]);
    assert_refused("nim subtraction 0,1 --players 2", "a member of the set must be from 1");
    assert_refused("nim subtraction 1..10^18 --players 2", "to 1000000");
    assert_refused("nim subtraction 1 --players 2..10^9", "list of players");
    assert_refused("nim subtraction 1..10^6 --players 2", "no period is proved");
}
