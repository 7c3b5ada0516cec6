//! What a command computes, a program can compute, watch and cancel.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use itertools::Itertools;
use mexhunt::octal::{self, Census, Game, Solution, Stats};
use mexhunt::reports::{self, Format, Hints, Report};
use mexhunt::{Control, Error, Result, heap, nim, papers, pure};

use crate::common::stdout_in;

fn game(name: &str) -> Game {
    name.parse().unwrap()
}

/// Calls that would not end for days.
const ENDLESS: [fn(&Control) -> Result<()>; 15] = [
    |control| pure::Enumeration::new([64], None)?.count(control, |_, _| Ok(())),
    |control| Census::of_codes(3, &[0], 1 << 40)?.run(control).map(drop),
    |control| Stats::new([game("0.007")], 0..=1 << 40)?.run(control).map(drop),
    |control| octal::histogram(&game("0.007"), 0..=1 << 40, control).map(drop),
    |control| octal::stream_values(&game("0.77"), 0..=1 << 60, control, |_, _| Ok(())),
    |control| {
        octal::stream_solution(&game("0.007"), 1 << 40, control, |_, _, _, _| Ok(())).map(drop)
    },
    |control| Solution::compute(&game("0.007"), 1 << 40, control).map(drop),
    |control| reports::Plot::default().values(&game("0.007"), 0..=1 << 40, control).map(drop),
    |control| heap::Census::of_games(["0.F6".parse()?], 1 << 40)?.run(control).map(drop),
    |control| heap::stream_values(&"lasker".parse()?, 0..=1 << 60, control, |_, _| Ok(())),
    |control| heap::Sum::solve(&[("0.F6".parse()?, 1 << 20)], Some(1 << 20), control).map(drop),
    |control| {
        let game = "S(22,51,84,113,135)".parse()?;
        heap::Census::of_games([game], 1 << 60)?.run(control).map(drop)
    },
    |control| papers::Selection::named(["couples-histogram"])?.reproduce(control).map(drop),
    |control| {
        let rules = nim::Rules::new(nim::Game::Small, nim::Alliance::standard(3)?);
        nim::Table::new(&rules, 0, 10..=10, 0..=9, 40)?.run(control, |_| Ok(()))
    },
    |control| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "code,period\n0.007,5\n").unwrap();
        Report::read(&file, &Hints::default())?.verify(u64::MAX, control).map(drop)
    },
];

#[test]
fn every_long_call_reports_progress_and_can_be_cancelled_or_timed() {
    for (number, call) in ENDLESS.iter().enumerate() {
        let (cancel, news) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
        let (flag, log, caller) = (cancel.clone(), news.clone(), std::thread::current().id());
        let control = Control::default().cancel_on(cancel).on_progress(move |progress| {
            assert!(
                (0.0..=1.0).contains(&progress.fraction) && std::thread::current().id() == caller
            );
            log.lock().unwrap().push(progress.is_over);
            flag.store(true, Relaxed);
        });
        assert_eq!(call(&control), Err(Error::Cancelled), "call {number}");
        assert_eq!(news.lock().unwrap().last(), Some(&true));
        let timed = Control::default().time_limit(Duration::from_millis(20));
        assert_eq!(call(&timed), Err(Error::TimeLimit), "call {number}");
    }
}

#[test]
fn the_progress_of_a_verification_names_each_long_claim() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    stdout_in(&folder, "pure count --length 9..10 --out counts.csv");
    let tasks = Arc::new(Mutex::new(Vec::new()));
    let log = tasks.clone();
    let control =
        Control::default().on_progress(move |it| log.lock().unwrap().push(it.task.clone()));
    Report::read(folder.path().join("counts.csv"), &Hints::default())?.verify_strictly(&control)?;
    let tasks = tasks.lock().unwrap();
    assert_eq!(tasks.iter().dedup().collect_vec(), ["verify length 9", "verify length 10"]);
    Ok(())
}

#[test]
fn a_census_is_that_of_the_command_and_shares_its_checkpoint() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let control = Control::default().checkpoint(folder.path().join("saved"), Duration::MAX);
    let findings = Census::of_codes(2, &[4, 0], 500)?.run(&control)?;
    Report::from(&findings).write(folder.path().join("report"), Format::Csv)?;
    let saved = stdout_in(
        &folder,
        "octal census --digits 2 --lead 0,4 --max-heap 500 --checkpoint saved --memory 1",
    );
    assert_eq!(std::fs::read_to_string(folder.path().join("report")).unwrap(), saved);

    let report = Report::read(folder.path().join("report"), &Hints::default())?;
    let lines = report.rows().map(|row| row.flatten().join(","));
    assert!([report.columns().join(",")].into_iter().chain(lines).eq(saved.lines()));
    assert!(Census::of_codes(9, &[0], 1).is_err() && Census::of_codes(2, &[1], 1).is_err());
    Ok(())
}

#[test]
fn the_first_error_of_a_visitor_ends_the_work() {
    let enough = || Err(Error::Invalid("enough".to_owned()));
    let control = Control::default();
    assert_eq!(
        octal::stream_values(&game("0.007"), 0..=1 << 40, &control, |_, _| enough()),
        enough()
    );
    assert_eq!(
        pure::Enumeration::new([3, 64], None).unwrap().list(&control, |_| enough()),
        enough()
    );
}
