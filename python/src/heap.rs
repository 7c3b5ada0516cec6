//! `mexhunt.heap`

use std::ops::RangeInclusive;

use mexhunt::heap::{Census, Game};
use mexhunt::reports::Report;
use mexhunt::{Error, Result};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{self, Count, invalid, members, parsed};
use crate::frame::{Frame, integers};
use crate::record;
use crate::work::{Task, exception, run, unsaved};

/// Take-and-break games: hexadecimal codes, subtraction sets, all-but sets, and all octal games.
#[pymodule(submodule, module = "mexhunt")]
pub mod heap {
    #[pymodule_export]
    use super::{census, play, solve, values};
}

/// Room for a value of each heap.
pub fn room_for(heaps: &RangeInclusive<u64>) -> Result<Vec<u64>> {
    let (mut values, count) =
        (Vec::new(), heaps.end().saturating_sub(*heaps.start()).saturating_add(1));
    let reserved = values.try_reserve_exact(Count(count).at_most(usize::MAX));
    reserved.map_err(|_| Error::OutOfMemory(format!("{count} values do not fit in memory")))?;
    Ok(values)
}

/// The nim-values of the heaps from `min_heap` to `max_heap`, both included, as an array.
#[pyfunction]
#[pyo3(signature = (game, max_heap, *, min_heap = 0, **options))]
fn values<'py>(
    py: Python<'py>,
    game: &str,
    max_heap: Count,
    #[pyo3(from_py_with = crate::arguments::count)] min_heap: u64,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (game, heaps) = (parsed(game)?, min_heap..=max_heap.0);
    let compute = move |task: &Task| {
        let mut all = room_for(&heaps)?;
        mexhunt::heap::stream_values(&game, heaps, &task.control, |_, values| {
            all.extend(values);
            Ok(())
        })?;
        Ok(all)
    };
    integers(py, run(py, unsaved(options)?, compute)?)
}

/// What the heaps up to `max_heap` show. Only the statuses `periodic` and `arithmetic` mean a proof.
#[pyfunction]
#[pyo3(signature = (game, max_heap, **options))]
fn solve<'py>(
    py: Python<'py>,
    game: &str,
    max_heap: Count,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let census = Census::of_games([parsed(game)?], max_heap.0);
    let findings = run(py, options, move |task| census.run(&task.control))?;
    let Some(entry) = findings.entries().next() else {
        return Err(exception(findings.omissions()[0].clone()));
    };
    let pattern = entry.pattern;
    let (period, saltus) = pattern.map(|it| (it.period, it.saltus)).unzip();
    let (code, status) = (entry.game.to_string(), entry.status.to_string());
    let (preperiod, digest) = (pattern.map(|it| it.preperiod), format!("x{:08x}", entry.digest));
    let fields = (code, status, period, saltus, preperiod, entry.max_value, entry.max_heap, digest);
    record(py, "HeapSolution", fields)
}

/// A frame with a row for each of `games`, or for each hexadecimal code with at most `digits` digits.
#[pyfunction]
#[pyo3(signature = (games = None, *, max_heap, digits = None, **options))]
fn census<'py>(
    py: Python<'py>,
    games: Option<&Bound<PyAny>>,
    max_heap: Count,
    digits: Option<Count>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let census = match (games, digits) {
        (Some(games), None) => Census::of_games(arguments::games(games)?, max_heap.0),
        (None, Some(digits)) => {
            Census::of_codes(digits.at_most(u32::MAX), max_heap.0).map_err(exception)?
        }
        _ => return Err(invalid("give either games or digits")),
    };
    let take = move |task: &Task| {
        let findings = census.run(&task.control)?;
        findings.omissions().iter().for_each(|cause| task.warn(format_args!("no row for {cause}")));
        Ok(Frame::from(&Report::from(&findings)))
    };
    run(py, options, take)?.into_pandas(py)
}

/// The value of a sum, given as pairs of a game and a heap, and up to `max_moves` winning moves.
///
/// The heaps can be of any size once their game's period is proved.
#[pyfunction]
#[pyo3(signature = (heaps, *, max_heap = None, max_moves = 100, **options))]
fn play<'py>(
    py: Python<'py>,
    heaps: &Bound<PyAny>,
    max_heap: Option<Count>,
    #[pyo3(from_py_with = crate::arguments::count)] max_moves: u64,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let pair = |pair: PyResult<(String, Count)>| {
        pair.and_then(|(game, heap)| Ok((parsed(&game)?, heap.0)))
    };
    let sum: Vec<(Game, u64)> = members(heaps)?.map(pair).collect::<PyResult<_>>()?;
    let (max_heap, max_moves) = (max_heap.map(|it| it.0), Count(max_moves).at_most(usize::MAX));
    let solve = move |task: &Task| mexhunt::heap::play(&sum, max_heap, max_moves, &task.control);
    let play = run(py, unsaved(options)?, solve)?;
    let moves = play
        .moves
        .into_iter()
        .map(|it| record(py, "Move", (it.game.to_string(), it.heap, it.leaves, it.cells)));
    record(py, "Play", (play.value, moves.collect::<PyResult<Vec<_>>>()?))
}
