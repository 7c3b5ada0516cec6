//! `mexhunt.octal`

use mexhunt::octal::{Census, Game, Hunt, Stats, stream_values};
use mexhunt::reports::Report;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{self, Count, Set, invalid, parsed};
use crate::frame::Cell::{Number, Text};
use crate::frame::{Frame, integers};
use crate::heap::room_for;
use crate::record;
use crate::work::{Task, exception, run, unsaved};

/// Octal games and their relatives. A game is a string, such as "0.77", "kayles" or "grundy".
#[pymodule(submodule, module = "mexhunt")]
pub mod octal {
    #[pymodule_export]
    use super::{census, histogram, hunt, solve, stats, values};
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
        stream_values(&game, heaps, &task.control, |_, values| {
            all.extend(values.iter().map(|&value| u64::from(value)));
            Ok(())
        })?;
        Ok(all)
    };
    integers(py, run(py, unsaved(options)?, compute)?)
}

/// What the heaps up to `max_heap` show. The period is None unless they prove it.
#[pyfunction]
#[pyo3(signature = (game, max_heap, **options))]
fn solve<'py>(
    py: Python<'py>,
    game: &str,
    max_heap: Count,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let census = Census::of_games([parsed(game)?], max_heap.0).map_err(exception)?;
    let findings = run(py, options, move |task| census.run(&task.control))?;
    let Some(entry) = findings.entries().next() else {
        return Err(exception(findings.omissions()[0].clone().into()));
    };
    let (period, preperiod) = entry.period.map(|it| (it.period, it.preperiod)).unzip();
    let (code, class) = (entry.game.to_string(), entry.class.to_string());
    let status = if period.is_some() { "periodic" } else { "open" };
    let (shift, digest) = (entry.shift, format!("x{:08x}", entry.digest));
    let fields =
        (code, class, shift, status, period, preperiod, entry.max_value, entry.max_heap, digest);
    record(py, "OctalSolution", fields)
}

/// The games of a census or a hunt.
enum Roster {
    Games(Vec<Game>),
    Codes(u32, Vec<u8>),
}

impl Roster {
    fn new(
        games: Option<&Bound<PyAny>>,
        digits: Option<Count>,
        lead: Option<Set>,
    ) -> PyResult<Self> {
        match (games, digits, lead) {
            (Some(games), None, None) => arguments::games(games).map(Self::Games),
            (None, Some(digits), lead) => {
                let leads = lead.map_or(vec![0], |set| set.0).into_iter();
                let leads = leads.map(|lead| Count(lead).at_most(u8::MAX)).collect();
                Ok(Self::Codes(digits.at_most(u32::MAX), leads))
            }
            _ => Err(invalid("give either games, or digits and perhaps lead")),
        }
    }
}

/// A frame with a row for each of `games`, or for each code with at most `digits` digits.
///
/// `lead` is what comes before the point: 0, which is the default, 4, or (0, 4).
#[pyfunction]
#[pyo3(signature = (games = None, *, max_heap, digits = None, lead = None, **options))]
fn census<'py>(
    py: Python<'py>,
    games: Option<&Bound<PyAny>>,
    max_heap: Count,
    digits: Option<Count>,
    lead: Option<Set>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let roster = Roster::new(games, digits, lead)?;
    let take = move |task: &Task| {
        let census = match roster {
            Roster::Games(games) => Census::of_games(games, max_heap.0),
            Roster::Codes(digits, leads) => Census::of_codes(digits, &leads, max_heap.0),
        };
        let findings = census?.run(&task.control)?;
        findings.omissions().iter().for_each(|cause| task.warn(format_args!("no row for {cause}")));
        Ok(Frame::from(&Report::from(&findings)))
    };
    run(py, options, take)?.into_pandas(py)
}

/// Spends `time_limit` seconds on the games where a proof is likeliest, and gives a frame of them all.
///
/// The games are given as for `census`. With a checkpoint, the next call continues the hunt.
#[pyfunction]
#[pyo3(signature = (games = None, *, digits = None, lead = None, **options))]
fn hunt<'py>(
    py: Python<'py>,
    games: Option<&Bound<PyAny>>,
    digits: Option<Count>,
    lead: Option<Set>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let roster = Roster::new(games, digits, lead)?;
    let limit = options.map(|options| options.get_item("time_limit")).transpose()?.flatten();
    if limit.is_none_or(|limit| limit.is_none()) {
        return Err(invalid("a hunt needs a time_limit"));
    }
    let take = move |task: &Task| {
        let hunt = match roster {
            Roster::Games(games) => Hunt::of_games(games),
            Roster::Codes(digits, leads) => Hunt::of_codes(digits, &leads),
        };
        let found = hunt?.run(&task.control, |_| ())?;
        found.shortfall().inspect(|cause| task.warn(cause));
        Ok(Frame::from(&Report::from(&found)))
    };
    run(py, options, take)?.into_pandas(py)
}

/// A frame of how often each value occurs among the heaps from `min_heap` to `max_heap`.
#[pyfunction]
#[pyo3(signature = (game, max_heap, *, min_heap = 0, **options))]
fn histogram<'py>(
    py: Python<'py>,
    game: &str,
    max_heap: Count,
    #[pyo3(from_py_with = crate::arguments::count)] min_heap: u64,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (game, first, Count(last)) = (parsed::<Game>(game)?, min_heap, max_heap);
    let count = move |task: &Task| {
        let mut frame = Frame::new("code$ min_heap max_heap value count first_heap last_heap");
        let code = game.to_string();
        for (value, heaps) in mexhunt::octal::histogram(&game, first..=last, &task.control)? {
            let question = [Text(&code), Number(first), Number(last), Number(value.into())];
            frame.push(question.into_iter().chain([
                Number(heaps.count),
                heaps.first().into(),
                heaps.last().into(),
            ]))?;
        }
        Ok(frame)
    };
    run(py, options, count)?.into_pandas(py)
}

/// A frame with the largest value, the zeros and the rare heaps of each game.
#[pyfunction]
#[pyo3(signature = (games, max_heap, *, min_heap = 0, **options))]
fn stats<'py>(
    py: Python<'py>,
    games: &Bound<PyAny>,
    max_heap: Count,
    #[pyo3(from_py_with = crate::arguments::count)] min_heap: u64,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (games, first, Count(last)) = (arguments::games::<Game>(games)?, min_heap, max_heap);
    let count = move |task: &Task| {
        let mut frame = Frame::new(
            "code$ min_heap max_heap max_value max_value_heap zeros last_zero mask$ parity? \
             rare_heaps last_rare_heap",
        );
        for found in Stats::new(games, first..=last)?.run(&task.control)? {
            let Ok(it) = found.inspect_err(|cause| task.warn(format_args!("no row for {cause}")))
            else {
                continue;
            };
            frame.push([
                Text(&it.game.to_string()),
                Number(first),
                Number(last),
                Number(it.max_value.into()),
                Number(it.max_value_heap),
                Number(it.zeros.count),
                it.zeros.last().into(),
                Text(&format!("{:#x}", it.mask)),
                Number(it.parity.into()),
                Number(it.rare.count),
                it.rare.last().into(),
            ])?;
        }
        Ok(frame)
    };
    run(py, options, count)?.into_pandas(py)
}
