//! `mexhunt.pure`

use mexhunt::pure::{Enumeration, Family};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Count, List, Set, invalid, parsed};
use crate::frame::Cell::Number;
use crate::frame::{Frame, integers};
use crate::record;
use crate::work::{Task, run, unsaved};

/// Pure periods: sequences in which each value is the mex of its options, taken cyclically.
#[pymodule(submodule, module = "mexhunt")]
pub mod pure {
    #[pymodule_export]
    use super::{conjecture_holds, count, family, find, is_period, periods};
}

fn enumeration(
    lengths: Vec<u64>,
    max_value: Option<Count>,
    counterexamples: bool,
) -> PyResult<Enumeration> {
    let lengths = lengths.into_iter().map(|length| Count(length).at_most(usize::MAX));
    let enumeration = Enumeration::new(lengths, max_value.map(|it| it.0)).map_err(invalid)?;
    Ok(if counterexamples { enumeration.only_counterexamples() } else { enumeration })
}

fn in_rows(py: Python, values: Vec<u64>, length: Count) -> PyResult<Bound<PyAny>> {
    integers(py, values)?.call_method1("reshape", (-1, length.0))
}

/// All the pure periods of a length, in ascending order, as the rows of an array.
#[pyfunction]
#[pyo3(signature = (length, *, max_value = None, counterexamples = false, up_to_symmetry = false, **options))]
fn periods<'py>(
    py: Python<'py>,
    length: Count,
    max_value: Option<Count>,
    counterexamples: bool,
    up_to_symmetry: bool,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let enumeration = enumeration(vec![length.0], max_value, counterexamples)?;
    let enumeration = if up_to_symmetry { enumeration.up_to_symmetry() } else { enumeration };
    let list = move |task: &Task| {
        let mut values = Vec::new();
        enumeration.list(&task.control, |period| {
            values.extend(period);
            Ok(())
        })?;
        Ok(values)
    };
    in_rows(py, run(py, options, list)?, length)
}

/// Any `first` periods of a length, as the rows of an array. If there are fewer, there are no more.
#[pyfunction]
#[pyo3(signature = (length, *, first = 1, max_value = None, counterexamples = false, **options))]
fn find<'py>(
    py: Python<'py>,
    length: Count,
    #[pyo3(from_py_with = crate::arguments::count)] first: u64,
    max_value: Option<Count>,
    counterexamples: bool,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let enumeration = enumeration(vec![length.0], max_value, counterexamples)?;
    let search = move |task: &Task| {
        let mut values = Vec::new();
        enumeration.find(&task.control, first, |_, period| {
            values.extend(period.unwrap_or_default());
            Ok(())
        })?;
        Ok(values)
    };
    in_rows(py, run(py, unsaved(options)?, search)?, length)
}

/// A frame with the numbers of periods of each length.
#[pyfunction]
#[pyo3(signature = (lengths, *, max_value = None, **options))]
fn count<'py>(
    py: Python<'py>,
    lengths: Set,
    max_value: Option<Count>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let enumeration = enumeration(lengths.0, max_value, false)?;
    let count = move |task: &Task| {
        let mut frame =
            Frame::new("length value_limit periods primitive orbits counterexamples max_value");
        enumeration.count(&task.control, |question, counts| {
            frame.push([
                Number(question.length() as u64),
                question.value_limit().into(),
                Number(counts.periods),
                Number(counts.primitive),
                Number(counts.orbits),
                Number(counts.counterexamples),
                counts.max_value.into(),
            ])
        })?;
        Ok(frame)
    };
    run(py, options, count)?.into_pandas(py)
}

/// Whether a sequence is a pure period.
#[pyfunction]
fn is_period(py: Python, sequence: List) -> PyResult<bool> {
    run(py, None, move |_| Ok(mexhunt::pure::is_pure_period(&sequence.0)))
}

/// Whether a sequence is a palindrome followed by 1.
#[pyfunction]
fn conjecture_holds(sequence: List) -> bool {
    mexhunt::pure::conjecture_holds(&sequence.0)
}

/// Decides a pattern such as "2^n 3 3 2^n 1" for all n from `start` on.
#[pyfunction]
#[pyo3(signature = (pattern, *, start = 1))]
fn family<'py>(
    py: Python<'py>,
    pattern: &str,
    #[pyo3(from_py_with = crate::arguments::count)] start: u64,
) -> PyResult<Bound<'py, PyAny>> {
    let family = parsed::<Family>(pattern)?;
    let start = start.try_into().map_err(|_| invalid("start is below 2**32"))?;
    let it = run(py, None, move |_| Ok(family.decide(start)))?;
    record(py, "Decision", (it.first_failure, it.first_palindrome, it.first_counterexample))
}
