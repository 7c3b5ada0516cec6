//! Rechecks the reports on pure periods.

use hashbrown::HashSet;
use itertools::Itertools;

use crate::Result;
use crate::check::pure::{conjecture_holds, first_failure, is_primitive, mex, options, orbit};
use crate::check::search::{pieces, search};
use crate::reports::pure::{PureCheck, PureCount, PureFamily, PureList};
use crate::reports::subject::Subject;
use crate::table::{Field, Kind, Row, Rows, spaced};
use crate::verify::{RowCheck, Task, TaskContext, Verifier};

/// About how many steps the definition takes for each option of each position.
const STEPS_PER_OPTION: u64 = 4;
/// The search's look at a split takes as long as about this many steps elsewhere.
const STEPS_PER_SPLIT: u64 = 12;
const ROWS_PER_TASK: usize = 1024;

/// Tries each row that has a sequence against the definition.
fn check_sequences<'a, K: Kind>(
    rows: Rows<'a, K>,
    field: Field<K, Vec<u64>>,
    verifier: &mut Verifier,
    try_row: fn(Row<'a, K>, &[u64]) -> Result<RowCheck<'a, K>>,
) -> Result<()> {
    let count = rows.require(field)?.iter().len();
    let task = |first: usize| {
        let numbers = first..count.min(first + ROWS_PER_TASK);
        let (label, places) = (format!("rows {numbers:?}"), numbers.clone().collect());
        let work = Box::new(move |task: &mut TaskContext| {
            for row in numbers.clone().map(|number| rows.row(number)) {
                let sequence = row.required(field)?;
                let options = (sequence.len() as u64).saturating_pow(2);
                if task.spend(options.saturating_mul(STEPS_PER_OPTION)) {
                    task.record(try_row(row, &sequence)?);
                }
            }
            Ok(())
        });
        Task { label, weight: 1.0, rows: places, work }
    };
    verifier.checked("each sequence against the definition of a pure period");
    verifier.run((0..count).step_by(ROWS_PER_TASK).map(task).collect())
}

impl Subject for PureCheck {
    fn verify(rows: Rows<Self>, verifier: &mut Verifier) -> Result<()> {
        check_sequences(rows, Self::sequence, verifier, |row, sequence| {
            let position = usize::try_from(row.required(Self::position)?).unwrap_or(0);
            let Some(&value) = position.checked_sub(1).and_then(|index| sequence.get(index)) else {
                return Ok(RowCheck::of(row).test(Err("there is no such position".to_owned())));
            };
            let options = options(sequence, position);
            let check =
                RowCheck::of(row).expect(Self::value, value).expect(Self::mex, mex(&options));
            Ok(check.expect(Self::options, options))
        })
    }
}

impl Subject for PureFamily {
    fn verify(rows: Rows<Self>, verifier: &mut Verifier) -> Result<()> {
        let mut tasks = Vec::new();
        for row in rows.require(Self::pattern)?.iter() {
            let family = row.required(Self::pattern)?;
            let from = row.get(Self::from).unwrap_or(1).try_into();
            let from = from.map_err(|_| row.error("n starts below 2^32"))?;
            let work = Box::new(move |task: &mut TaskContext| {
                let (members, length) = family.checked_extent();
                if task.spend(STEPS_PER_OPTION * (members * length * length) as u64) {
                    let decision =
                        family.decide_by(from, |it| first_failure(it).is_none(), conjecture_holds);
                    let truth = Self::new(&family, from, decision);
                    let check = RowCheck::of(row).expect(Self::lengths, truth.lengths);
                    task.record(
                        check
                            .expect(Self::first_failure, truth.first_failure)
                            .expect(Self::conjecture, truth.conjecture)
                            .expect(Self::surely_primitive, truth.surely_primitive),
                    );
                }
                Ok(())
            });
            tasks.push(Task { label: row.key(), weight: 1.0, rows: vec![row.index], work });
        }
        verifier.checked("the members that speak for each family, against the definition");
        verifier.did_not_check("that they speak for all, which the manual proves");
        verifier.run(tasks)
    }
}

impl Subject for PureList {
    fn verify(rows: Rows<Self>, verifier: &mut Verifier) -> Result<()> {
        check_sequences(rows, Self::sequence, verifier, |row, sequence| {
            let failure = |j| Err(format!("position {j} is not the mex of its options"));
            Ok(RowCheck::of(row)
                .test(first_failure(sequence).map_or(Ok(()), failure))
                .expect(Self::length, sequence.len() as u64)
                .expect(Self::max_value, sequence.iter().copied().max().unwrap_or(0))
                .expect(Self::primitive, is_primitive(sequence))
                .expect(Self::conjecture, Self::verdict_of(conjecture_holds(sequence))))
        })?;
        // What `pure list` writes is all the periods of its lengths. Other lists are selections.
        let (table, has_palindrome) =
            (rows.table(), rows.iter().any(|row| !Self::is_counterexample(row)));
        let is_whole_report = table.require(0..Self::SCHEMA.columns.len()).is_ok()
            && !table.is_partial
            && !table.is_sample;
        if verifier.is_complete.unwrap_or(is_whole_report && has_palindrome) {
            let listed = rows.iter().filter_map(|row| row.get(Self::sequence));
            return find_missing(listed.collect(), verifier);
        }
        verifier
            .did_not_check("that the list is complete, which it does not claim: see --complete");
        Ok(())
    }
}

/// A task for each piece of the search of one length, unless that is too long to search.
fn search_tasks(length: u64, limit: Option<u64>) -> Option<Vec<Task<'static>>> {
    let values = limit.map_or_else(String::new, |limit| format!(", values to {limit}"));
    let task = |(number, piece)| Task {
        label: format!("length {length}{values}, piece {number}"),
        // The time about trebles with each length.
        weight: 3f64.powi(length as i32),
        rows: Vec::new(),
        work: Box::new(move |task: &mut TaskContext| {
            let mut spend = |splits: u64| {
                let (steps, left) = (STEPS_PER_SPLIT * splits.max(1), task.steps_left());
                if steps > left {
                    task.give_up();
                }
                task.spend(steps.min(left)) && steps <= left
            };
            let periods = if spend(0) { search(&piece, spend) } else { None }.unwrap_or_default();
            task.outcome.orbits = periods.into_iter().filter(|it| orbit(it)[0] == *it).collect();
            Ok(())
        }),
    };
    Some(pieces(length.try_into().ok()?, limit)?.into_iter().enumerate().map(task).collect())
}

/// A list does not say how it was made. So it is taken to claim the least that fits it: the lengths that it
/// has, values up to its largest, and if it has no others only counterexamples, only one last
/// value, or only least members.
fn find_missing(mut listed: HashSet<Vec<u64>>, verifier: &mut Verifier) -> Result<()> {
    listed.retain(|sequence| first_failure(sequence).is_none());
    let limit = listed.iter().flatten().copied().max().unwrap_or(0);
    let has_failures_only = !listed.iter().any(|period| conjecture_holds(period));
    let has_least_only = listed.iter().all(|period| orbit(period)[0] == *period);
    let last_value =
        listed.iter().map(|period| period.last().copied()).all_equal_value().ok().flatten();
    let mut ending = String::new();
    let (mut searched, mut unsearched) = (Vec::new(), Vec::new());
    for length in listed.iter().map(|period| period.len() as u64).unique().sorted_unstable() {
        let tasks = search_tasks(length, Some(limit));
        let can_search = tasks.is_some();
        let tasks = tasks.into_iter().flatten().filter(|_| verifier.takes(&[])).collect_vec();
        let outcomes = verifier.run_all(&tasks)?;
        let is_whole = can_search && outcomes.iter().all(Option::is_some);
        (if is_whole { &mut searched } else { &mut unsearched }).push(length);
        let orbits = outcomes.into_iter().flatten().flat_map(|outcome| outcome.orbits);
        let wanted = orbits.filter(|period| !has_failures_only || !conjecture_holds(period));
        let (wanted, others): (Vec<_>, Vec<_>) =
            wanted.partition(|period| last_value.is_none_or(|last| period.ends_with(&[last])));
        if let Some(last) = last_value.filter(|_| !others.is_empty()) {
            ending = format!(" that ends in {last}");
        }
        let members = if has_least_only { 1 } else { usize::MAX };
        let periods =
            wanted.into_iter().flat_map(|period| orbit(&period).into_iter().take(members));
        let missing = periods.filter(|period| !listed.contains(period)).sorted_unstable();
        missing.for_each(|it| verifier.lacks(format!("sequence={}", spaced(it))));
    }
    let what = if has_failures_only { "counterexample" } else { "period" };
    let symmetry = if has_least_only { ", up to symmetry" } else { "" };
    let claim = |lengths: &[u64]| {
        let lengths = lengths.iter().join(",");
        format!(
            "the list has every {what} of length {lengths} with values up to {limit}{ending}{symmetry}"
        )
    };
    let all = searched.iter().chain(&unsearched).copied().sorted_unstable().collect_vec();
    verifier.searched_for_missing(claim(&all), unsearched.is_empty());
    if !searched.is_empty() {
        verifier.checked(format_args!("by a second search, that {}", claim(&searched)));
    }
    if !unsearched.is_empty() {
        verifier.did_not_check(format_args!("that {}", claim(&unsearched)));
    }
    verifier.did_not_check("other lengths, and larger values: a `pure count` claims those");
    Ok(())
}

impl Subject for PureCount {
    fn draw(rows: Rows<Self>, plot: &crate::reports::Plot) -> Result<crate::figure::Figure> {
        super::plot::draw(rows, plot.scale)
    }

    fn verify(rows: Rows<Self>, verifier: &mut Verifier) -> Result<()> {
        let mut problems = Vec::new();
        for row in rows.require(Self::length)?.iter() {
            problems.push((row.required(Self::length)?, row.get(Self::value_limit).flatten(), row));
        }
        problems.sort_unstable_by_key(|&(length, limit, _)| (length, limit.unwrap_or(u64::MAX)));
        let mut unsearched = 0;
        for (length, limit, row) in problems {
            let tasks = search_tasks(length, limit).unwrap_or_default();
            let Some(outcomes) =
                verifier.run_parts(&format!("length {length}"), &[row.index], tasks)?
            else {
                continue;
            };
            let outcomes = Option::<Vec<_>>::from_iter(outcomes).filter(|all| !all.is_empty());
            unsearched += usize::from(outcomes.is_none());
            verifier.record(match outcomes {
                Some(all) => {
                    try_counts(row, &all.into_iter().flat_map(|it| it.orbits).collect_vec())
                }
                None => try_consistency(row, limit.unwrap_or(u64::MAX).min(length.div_ceil(2))),
            });
        }
        verifier.checked("counts by a second exhaustive search");
        if unsearched > 0 {
            verifier.did_not_check(format_args!("{unsearched} count(s), beyond their consistency"));
        }
        Ok(())
    }
}

fn try_counts<'a>(row: Row<'a, PureCount>, orbits: &[Vec<u64>]) -> RowCheck<'a, PureCount> {
    let periods = orbits.iter().flat_map(|least| orbit(least)).collect_vec();
    let count =
        |test: fn(&[u64]) -> bool| periods.iter().filter(|period| test(period)).count() as u64;
    RowCheck::of(row)
        .expect(PureCount::periods, periods.len() as u64)
        .expect(PureCount::primitive, count(is_primitive))
        .expect(PureCount::orbits, orbits.len() as u64)
        .expect(PureCount::counterexamples, count(|period| !conjecture_holds(period)))
        .expect(PureCount::max_value, periods.iter().flatten().copied().max())
}

/// Invented counts can be consistent, so this can refute a row but confirms none of it.
fn try_consistency(row: Row<PureCount>, largest: u64) -> RowCheck<PureCount> {
    let parts = [PureCount::primitive, PureCount::orbits, PureCount::counterexamples];
    let excess = parts.into_iter().find(|&part| {
        row.get(part).zip(row.get(PureCount::periods)).is_some_and(|(part, all)| part > all)
    });
    RowCheck::of(row).refute(match excess {
        Some(part) => Err(format!("{} exceeds periods", part.name())),
        None if row.get(PureCount::max_value).flatten() > Some(largest) => {
            Err(format!("no value can exceed {largest}"))
        }
        None => Ok(()),
    })
}
