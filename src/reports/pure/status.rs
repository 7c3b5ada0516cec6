//! The status of a search for pure periods.

use itertools::Itertools;

use super::{PureCount, PureList};
use crate::Result;
use crate::batch::CheckpointReader;
use crate::pure::{SavedLength, conjecture_holds, orbit};
use crate::reports::subject::StatusSummary;
use crate::table::spaced;

pub(crate) fn summarise(
    checkpoint: &CheckpointReader,
    max_value: Option<u64>,
) -> Result<StatusSummary> {
    let lengths = SavedLength::read_all(checkpoint, max_value)?;
    let is_finished = |saved: &&SavedLength| saved.units.0 == saved.units.1;
    let finished = lengths.iter().filter(is_finished).map(|saved| saved.problem.length());
    let finished = finished.map(|length| (length, length));
    let runs = finished.coalesce(|a, b| if a.1 + 1 == b.0 { Ok((a.0, b.1)) } else { Err((a, b)) });
    let runs = runs.map(|(first, last)| [first, last].iter().dedup().join("..")).join(",");
    let is_whole = checkpoint.shard().is_none();
    let share = if is_whole { "all" } else { "this shard's units" };
    let mut done = Vec::from_iter((!runs.is_empty()).then(|| format!("{share} of length {runs}")));
    for SavedLength { problem, units, .. } in lengths.iter().filter(|saved| !is_finished(saved)) {
        done.push(format!("{} of the {} units of length {}", units.0, units.1, problem.length()));
    }
    done.extend(done.is_empty().then(|| "no unit".to_owned()));

    let failing = lengths.iter().filter(|saved| saved.counts.counterexamples > 0);
    let mut found = failing.map(describe_counterexamples).collect_vec();
    found.extend(found.is_empty().then(|| "no counterexample".to_owned()));
    let periods: u64 = lengths.iter().map(|saved| saved.counts.periods).sum();
    found.push(format!("{periods} periods in all"));

    // The counts of a shard, or of an unfinished length, are only a part, and so get no row.
    let rows = move || {
        let kept = lengths.iter().flat_map(|saved| {
            saved.representatives.iter().flat_map(|period| orbit(period)).sorted_unstable()
        });
        let counted = lengths.iter().filter(|saved| is_whole && saved.units.0 == saved.units.1);
        Ok(match lengths.iter().any(|saved| !saved.representatives.is_empty()) {
            true => StatusSummary::table(None, kept.map(|period| PureList::new(&period))),
            false => StatusSummary::table(
                None,
                counted.map(|saved| PureCount::new(saved.problem, saved.counts)),
            ),
        })
    };
    Ok(StatusSummary { done, found, rows: Box::new(rows) })
}

fn describe_counterexamples(saved: &SavedLength) -> String {
    let least = saved.representatives.iter().filter(|period| !conjecture_holds(period)).min();
    let example = least.map_or_else(String::new, |period| format!(", such as {}", spaced(period)));
    let (count, length) = (saved.counts.counterexamples, saved.problem.length());
    format!("{count} counterexamples of length {length}{example}")
}
