//! Counting, listing or finding the periods of several lengths, on all cores.
//!
//! A count and a list leave the same kind of outcome, so either can continue the other's checkpoint.

use super::sample::{FIRST_BUDGET, Sample};
use super::work::{self, Found, Keep, OneLength};
use super::{Counts, Error, Problem, Searcher, Unit, orbit};
use crate::batch::{self, Batch};
use crate::{Control, Result};

/// By Theorem 2 of `docs/pure-periods.md`. A count or a list does not use it, and so tests it.
const LEAST_PEAK_OF_COUNTEREXAMPLE: usize = 4;

/// A search of some lengths. A count or a list keeps a checkpoint, and takes shards.
///
/// ```
/// use mexhunt::{Control, pure::Enumeration};
///
/// let mut counts = Vec::new();
/// Enumeration::new(9..=12, None)?.count(&Control::default(), |_, found| {
///     counts.push(found.periods);
///     Ok(())
/// })?;
/// assert_eq!(counts, [13, 58, 51, 134]);
/// # Ok::<(), mexhunt::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Enumeration {
    problems: Vec<Problem>,
    value_limit: Option<u64>,
    search: Searcher,
    listed: Keep,
    last_value: Option<u64>,
    up_to_symmetry: bool,
}

impl Enumeration {
    /// The periods of these lengths, with no value above the limit if there is one.
    pub fn new(
        lengths: impl IntoIterator<Item = usize>,
        value_limit: Option<u64>,
    ) -> std::result::Result<Self, Error> {
        let problems = lengths.into_iter().map(|length| Problem::new(length, value_limit));
        Ok(Self {
            problems: problems.collect::<std::result::Result<_, _>>()?,
            value_limit,
            search: Searcher::default(),
            listed: Keep::Everything,
            last_value: None,
            up_to_symmetry: false,
        })
    }

    /// Searches in this way, which changes only the time taken.
    #[must_use]
    pub fn search(self, search: Searcher) -> Self {
        Self { search, ..self }
    }

    /// Gives only the periods that are not a palindrome followed by 1.
    #[must_use]
    pub fn only_counterexamples(self) -> Self {
        Self { listed: Keep::Counterexamples, ..self }
    }

    /// Gives only the periods that end in this value.
    #[must_use]
    pub fn ending_in(self, value: u64) -> Self {
        Self { last_value: Some(value), ..self }
    }

    /// Gives only the least period of each orbit.
    #[must_use]
    pub fn up_to_symmetry(self) -> Self {
        Self { up_to_symmetry: true, ..self }
    }

    /// Shows `visit` the counts of all the periods of each length, as soon as that length is done.
    pub fn count(
        &self,
        control: &Control,
        mut visit: impl FnMut(Problem, Counts) -> Result<()>,
    ) -> Result<()> {
        self.run(control, Keep::Nothing, |problem, found| visit(problem, found.counts))
    }

    /// Shows `visit` the periods of each length in ascending order, as soon as that length is done.
    pub fn list(
        &self,
        control: &Control,
        mut visit: impl FnMut(&[u64]) -> Result<()>,
    ) -> Result<()> {
        self.run(control, self.listed, |problem, Found { mut representatives, counts }| {
            representatives.retain(|period| self.has_wanted_end(period));
            let count = if self.up_to_symmetry { 0 } else { self.listed.periods(&counts) };
            require_memory(problem, count)?;
            let mut periods = match self.up_to_symmetry {
                true => representatives,
                false => representatives.iter().flat_map(|period| orbit(period)).collect(),
            };
            periods.sort_unstable();
            periods.iter().try_for_each(|period| visit(period))
        })
    }

    /// Shows `visit` any `wanted` periods of each length, as they are found and on any thread. If a length
    /// has too few, `visit` gets them all and then `None`.
    ///
    /// ```
    /// use mexhunt::{Control, pure::Enumeration};
    ///
    /// let mut found = Vec::new();
    /// Enumeration::new(17..=18, None)?.only_counterexamples().find(&Control::default(), 1, |_, period| {
    ///     found.push(period.map(<[u64]>::len));
    ///     Ok(())
    /// })?;
    /// assert_eq!(found, [None, Some(18)]);
    /// # Ok::<(), mexhunt::Error>(())
    /// ```
    pub fn find(
        &self,
        control: &Control,
        wanted: u64,
        mut visit: impl FnMut(Problem, Option<&[u64]>) -> Result<()> + Send,
    ) -> Result<()> {
        if wanted == 0 {
            return Err(crate::Error::invalid("at least one period of each length must be wanted"));
        }
        let batch = Batch::plain(control)?;
        let is_needed = |unit: &Unit| {
            let is_refuted = matches!(self.listed, Keep::Counterexamples)
                && unit.largest_value() < LEAST_PEAK_OF_COUNTEREXAMPLE;
            !is_refuted && self.last_value.is_none_or(|value| unit.may_end_in(value))
        };
        for &problem in &self.problems {
            let (units, mut left) = (problem.units(), wanted);
            let mut take = |orbit: &[Vec<u64>]| {
                let is_wanted = self.listed.wants(&orbit[0]) && self.has_wanted_end(&orbit[0]);
                let shown = if self.up_to_symmetry { &orbit[..1] } else { orbit };
                for period in shown.iter().filter(|_| is_wanted) {
                    if left > 0 {
                        left -= 1;
                        visit(problem, Some(period))?;
                    }
                }
                Ok(left > 0)
            };
            let sample = Sample::new((self.search, FIRST_BUDGET), &units, &is_needed, &mut take);
            if !sample.take_enough(&batch, &title(problem), batch.threads())? {
                visit(problem, None)?;
            }
        }
        Ok(())
    }

    /// The multipliers keep the last value, so one member of an orbit decides for all.
    fn has_wanted_end(&self, period: &[u64]) -> bool {
        self.last_value.is_none_or(|last| period.ends_with(&[last]))
    }

    pub(crate) fn question(&self) -> batch::Question {
        batch::Question::Pure { max_value: self.value_limit }
    }

    fn run(
        &self,
        control: &Control,
        keep: Keep,
        mut visit: impl FnMut(Problem, Found) -> Result<()>,
    ) -> Result<()> {
        let batch = Batch::sharded(control, self.question())?;
        let last_value = self.last_value.filter(|_| !matches!(keep, Keep::Nothing));
        for &problem in &self.problems {
            let (units, mut all) = (problem.units(), Found::default());
            // A unit with large values can take hundreds of times as long as one without. So the two sorts
            // are two tasks, each with its own estimate of the time left.
            let tasks: &[_] = match units.with_large(true).next() {
                None => &[(false, "")],
                Some(_) => &[(false, ", small values"), (true, ", large values")],
            };
            let is_whole = |unit: &Unit| batch.has_outcome(&unit.to_string());
            let uncut = &work::uncut(&units, control.shard, is_whole);
            for &(has_large, which) in tasks {
                let search = self.search;
                let job = OneLength { units: &units, uncut, has_large, search, keep, last_value };
                batch.run(&(title(problem) + which), &job, |_, found| {
                    let Found { counts, mut representatives } = found.unwrap_or_default();
                    representatives.retain(|period| keep.wants(period));
                    all.counts += counts;
                    let kept = all.representatives.len();
                    if kept + representatives.len() > all.representatives.capacity() {
                        require_memory(problem, 2 * kept as u64)?;
                    }
                    all.representatives.extend(representatives);
                    Ok(())
                })?;
            }
            visit(problem, all)?;
        }
        Ok(())
    }
}

/// Refuses to hold so many more periods, unless they fit.
fn require_memory(problem: Problem, periods: u64) -> Result<()> {
    let each = (2 * size_of::<Vec<u64>>() + problem.length() * size_of::<u64>()) as u64;
    crate::base::memory::require(periods * each, format_args!("the periods of {}", title(problem)))
}

fn title(problem: Problem) -> String {
    format!("length {}", problem.length())
}
