//! No run within a limit of 100 MB aborts, and `--memory` bounds the whole process.

use std::fs;
use std::process::Command;

use tempfile::tempdir;

use crate::common::{Run, run_in, start};

fn run_under(limit: &str, arguments: &str) -> Run {
    let line = format!("{limit}; exec \"$0\" \"$@\"");
    let mut shell = Command::new("sh");
    shell.args(["-c", &line, env!("CARGO_BIN_EXE_mexhunt")]).args(arguments.split(' '));
    shell.output().unwrap().into()
}

#[test]
fn a_game_that_outgrows_the_limit_stops_alone() {
    for limit in ["ulimit -v 100000", "ulimit -d 100000", "export SLURM_MEM_PER_NODE=100"] {
        let run =
            run_under(limit, "heap solve all-but(3,5000000) 0.28 --max-heap 50M --threads 64");
        assert!(
            run.status == Some(3) && run.stdout.contains("0.28,arithmetic,53"),
            "{}",
            run.stderr
        );
        assert!(run.stderr.contains("all-but(3,5000000): the heaps up to"), "{}", run.stderr);
    }
}

#[test]
fn work_that_cannot_fit_is_refused_at_once() {
    for question in [
        "octal census --digits 8 --max-heap 10",
        "octal hunt --digits 7 --lead 0,4 --time-limit 1h",
        "heap census --digits 5 --max-heap 10",
    ] {
        let run = run_under("ulimit -v 100000", question);
        assert!(run.status == Some(3) && run.stderr.contains("would take about"), "{}", run.stderr);
    }
}

#[test]
fn a_hunt_on_many_threads_runs_its_time_in_little_address_space() {
    let run =
        run_under("ulimit -v 100000", "octal hunt --digits 4 --time-limit 3s --threads 32 --quiet");
    assert_eq!((run.status, run.stdout.lines().count()), (Some(0), 4097), "{}", run.stderr);
}

#[test]
fn a_hunt_whose_games_all_outgrow_the_memory_says_so() {
    let run = run_in(".", "octal hunt 0.6 0.77 --time-limit 1h --memory 50k");
    assert!(run.status == Some(3) && run.stderr.contains("ended early"), "{}", run.stderr);
    assert!(run.stdout.contains("0.6,0.37,1,open") && run.stdout.contains("0.77,0.77,0,periodic"));
}

#[test]
fn the_flag_bounds_the_resident_memory() {
    const LIMIT: u64 = 60_000_000;
    // `play` keeps all its values, and so fills whatever it is given.
    let folder = tempdir().unwrap();
    let mut child = start(&folder, &format!("octal play 0.167 9G --max-heap 9G --memory {LIMIT}"));
    let (status, mut peak) = (format!("/proc/{}/status", child.id()), 0);
    while child.try_wait().unwrap().is_none() {
        let text = fs::read_to_string(&status).unwrap_or_default();
        let line = text.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak =
            line.map_or(peak, |it| 1024 * it.trim_end_matches("kB").trim().parse::<u64>().unwrap());
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert_eq!(child.wait().unwrap().code(), Some(3));
    assert!((LIMIT / 4..LIMIT).contains(&peak), "{peak}");
}

#[test]
fn a_line_that_cannot_be_read_within_the_limit_is_refused() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("long.csv");
    fs::write(&file, format!("code,heap,value\n0.77,1,{}\n", "1".repeat(20_000_000))).unwrap();
    let run = run_under("ulimit -v 100000", &format!("show {}", file.display()));
    assert!(run.status == Some(3) && run.stderr.contains("long.csv"), "{}", run.stderr);
}
