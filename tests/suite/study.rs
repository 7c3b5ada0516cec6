//! Near-periods, lists, questions to a table, figures, and LaTeX that fits.

use std::fs;

use itertools::Itertools;

use crate::common::*;

const PERIODS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/results/pure/periods.csv");

#[test]
fn shifts_are_ranked_and_checked() {
    let folder = tempfile::tempdir().unwrap();
    let best = stdout(
        "octal shifts kayles --min-heap 71 --max-heap 999 --columns shift,matches,fraction,longest_run",
    );
    assert!(best.contains("longest_run\n12,917,1.000000,917\n24,905,1.000000,905\n"), "{best}");
    assert_checked(
        folder.path(),
        "octal shifts 0.167 --max-heap 20k --max-shift 200",
        ["\n62,", "\n201,"],
    );
    assert_refused("octal shifts 0.167 --max-heap 100 --max-shift 101", "from 1 to 100");
    assert_refused("octal shifts 0.3F --max-heap 100", "not an octal game");
}

#[test]
fn any_game_is_counted_also_past_its_proof() {
    let folder = tempfile::tempdir().unwrap();
    assert_checked(
        folder.path(),
        "heap histogram S(2,4,7) --min-heap 3 --max-heap 10^18",
        [",3,", ",4,"],
    );
    assert_checked(
        folder.path(),
        "heap stats nim --max-heap 100k",
        [",100000,1,0,", ",100000,2,0,"],
    );
    assert_eq!(stdout("heap stats 0.6 --max-heap 9k"), stdout("octal stats 0.6 --max-heap 9k"));
    assert_eq!(run_in(".", "heap histogram nim --max-heap 10^18").status, Some(3));
    assert_refused("octal heaps 0.6 --max-heap 9 --rare --records", "cannot be used with");
}

#[test]
fn a_table_is_compared_sorted_and_limited() {
    let folder = tempfile::tempdir().unwrap();
    stdout_in(&folder, "octal solve 0.4 0.6 0.77 0.07 0.156 4.0 --max-heap 10k --out r.csv");
    let codes = |flags: &str| {
        stdout_in(&folder, &format!("show r.csv --columns code {flags}")).lines().skip(1).join(" ")
    };
    assert_eq!(codes("--where period>12"), "0.4 0.07 0.156");
    assert_eq!(codes("--where period<=12 --where period!=2"), "0.77");
    assert_eq!(codes("--where preperiod>=1k"), "0.156");
    assert_eq!(codes("--sort period:desc,code"), "0.156 0.07 0.4 0.77 4.0 0.6");
    assert_eq!(codes("--sort period --distinct --limit 4"), "4.0 0.77 0.4 0.156");
    assert_refused_in(&folder, "show r.csv --where period>", "nothing");
    assert_refused_in(&folder, "show r.csv --sort period:down", "COLUMN:desc");
}

#[test]
fn pure_periods_are_asked_about_their_values() {
    let folder = tempfile::tempdir().unwrap();
    let short = fs::read_to_string(PERIODS).unwrap().lines().take(10_000).join("\n");
    fs::write(folder.path().join("p.csv"), short).unwrap();
    let periods = |flags: &str| {
        let rows = stdout_in(&folder, &format!("show p.csv --columns sequence {flags}"));
        rows.lines()
            .skip(1)
            .map(|row| row.split(' ').map(|it| it.parse::<u64>().unwrap()).collect_vec())
            .collect_vec()
    };
    let all = periods("");
    let expected = all.iter().filter(|it| !it.contains(&1)).cloned().collect_vec();
    assert!(!expected.is_empty() && periods("--where contains!=1") == expected);
    let is_wanted = |it: &&Vec<u64>| it.iter().unique().count() == 4 && it.contains(&6);
    assert_eq!(
        periods("--where different_values=4 --where contains=6"),
        all.iter().filter(is_wanted).cloned().collect_vec()
    );
}

#[test]
fn figures_come_in_three_formats_and_show_what_is_known() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [("f.svg", &b"<svg"[..]), ("f.pdf", b"%PDF"), ("f.png", b"\x89PNG")] {
        stdout_in(&folder, &format!("plot kayles --max-heap 100 --out {name}"));
        assert!(fs::read(folder.path().join(name)).unwrap().starts_with(start), "{name}");
    }
    stdout_in(&folder, "octal shifts 0.167 --max-heap 20k --max-shift 100 --out shifts.csv");
    stdout_in(&folder, "octal period kayles --max-heap 999 --out period.csv");
    stdout_in(&folder, "octal solve 0.56 0.6 --max-heap 999 --out old.csv");
    stdout_in(&folder, "octal hunt 0.77 0.6 --time-limit 500ms --out hunt.csv");
    for (source, shown) in [
        ("kayles --max-heap 100", "period 12 from 71"),
        ("period.csv", "preperiod"),
        ("S(2,4,7) --max-heap 5000 --wrap 30", "heap size modulo 30"),
        ("officers --max-heap 100k --histogram", "rare (mask 0x1ee)"),
        ("shifts.csv", "the best shift, 62"),
        ("hunt.csv --since old.csv", "1 distinct games solved, 1 taken further"),
        ("hunt.csv --map", "proved periodic"),
    ] {
        assert!(stdout_in(&folder, &format!("plot {source}")).contains(shown), "{source}");
    }
    let is_logarithmic =
        |flags: &str| stdout(&format!("plot kayles --max-heap 1M {flags}")).contains("logarithmic");
    assert_eq!(["", "--linear", "--histogram --linear"].map(is_logarithmic), [true, false, false]);
    assert_refused_in(&folder, "plot shifts.csv --wrap 5", "--wrap does not apply");
    assert_refused("plot kayles --max-heap 1M --wrap 12", "fewer heaps");
}

#[test]
fn a_long_cycle_is_folded_and_a_wide_table_is_refused() {
    let folded = stdout("octal period 0.07 --max-heap 999 --wrap --format latex");
    let starts =
        folded.lines().filter_map(|line| line.split_once('+')).map(|it| it.0.trim()).join(" ");
    assert_eq!(starts, "0 17 34 51 68 85");
    assert_refused(
        "nim grid --piles 1..9 --players 5 --passes 0..60 --across passes --format latex",
        "too wide for a page",
    );
}
