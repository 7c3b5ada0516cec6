//! Finds the pattern of a subtraction or all-but game by waiting for a window to recur, which proves it
//! by Theorem 3 of `docs/heap-games.md`.
//!
//! As in Brent's method, the awaited window is replaced each time that the heap doubles. The last is the
//! one at the bound, which must recur within as many heaps again if the heaps up to the bound prove a
//! pattern. Two walks, a period apart, then find the preperiod.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::cursor::Cursor;
use super::set::Set;
use crate::base::cycle::{borders, extend_match};
use crate::heap::grundy::finding::Finding;
use crate::heap::grundy::summary::Summary;
use crate::rules::Pattern;

/// The whole state of a search, as a snapshot holds it.
#[derive(Serialize, Deserialize)]
pub(super) struct Recurrence {
    /// The bound, as a number of values.
    end: u64,
    /// Of the values that the wait has passed, as far as the bound.
    summary: Summary,
    stage: Stage,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stage {
    Waiting(Cursor, Option<Awaited>),
    Comparing(Comparison),
}

impl Recurrence {
    /// It goes on from the `saved` one, if that serves this bound.
    pub(super) fn for_bound(max_heap: u64, saved: Option<Self>) -> Self {
        let end = max_heap.saturating_add(1);
        match saved.filter(|saved| saved.serves(end)) {
            Some(saved) => Self { end, ..saved },
            None => Self {
                end,
                summary: Summary::default(),
                stage: Stage::Waiting(Cursor::default(), None),
            },
        }
    }

    /// How many values it has passed, as far as its bound.
    pub(super) fn heaps(&self) -> u64 {
        if let Stage::Waiting(cursor, _) = &self.stage {
            cursor.heaps.min(self.end)
        } else {
            self.end
        }
    }

    /// Until it passes its bound, a wait is the same for any other.
    fn serves(&self, end: u64) -> bool {
        self.end == end
            || matches!(&self.stage, Stage::Waiting(cursor, _) if cursor.heaps <= self.end.min(end))
    }

    pub(super) fn fraction(&self) -> f64 {
        match &self.stage {
            Stage::Waiting(cursor, _) => cursor.heaps as f64 / (2.0 * self.end as f64),
            Stage::Comparing(_) => 1.0,
        }
    }

    /// Works for a few milliseconds.
    pub(super) fn step(&mut self, set: &Set) -> Option<Finding> {
        let (end, open) = (self.end, Finding { summary: self.summary, ..Finding::default() });
        let (cursor, awaited) = match &mut self.stage {
            Stage::Waiting(cursor, awaited) => (cursor, awaited),
            Stage::Comparing(comparison) => {
                let is_in_time = |pattern| set.game.first_sight(pattern) < end;
                return match comparison.step(set)? {
                    pattern if is_in_time(pattern) => comparison.conclude(set, end),
                    _ => Some(open),
                };
            }
        };
        let first = set.window as u64 + 1;
        let renewal = |awaited: &Option<Awaited>| match awaited.as_ref().map(|it| it.heaps) {
            Some(heaps) if heaps == end => end.saturating_mul(2),
            heaps => heaps.map_or(first, |heaps| heaps.saturating_mul(2)).min(end),
        };
        if cursor.heaps == renewal(awaited) {
            if cursor.heaps > end || cursor.heaps < first {
                return Some(open);
            }
            *awaited = Some(Awaited::new(set, cursor));
        }
        let start = cursor.heaps;
        let values = cursor.advance(set, set.stretch(renewal(awaited) - start));
        if start < end {
            self.summary = self.summary.and(values);
        }
        let pattern = awaited.as_mut()?.find(set, start, values)?;
        self.stage = Stage::Comparing(Comparison::new(pattern));
        None
    }
}

/// A window, and how much of it the latest values repeat.
#[derive(Serialize, Deserialize)]
struct Awaited {
    /// How many values there were at its end, and the last of them.
    heaps: u64,
    value: u64,
    /// Its values, or in an all-but game the steps to them.
    terms: Vec<u64>,
    #[serde(skip)]
    borders: Vec<usize>,
    matched: usize,
    latest: u64,
}

fn term(set: &Set, before: u64, value: u64) -> u64 {
    if set.is_cofinite { value.wrapping_sub(before) } else { value }
}

impl Awaited {
    fn new(set: &Set, cursor: &Cursor) -> Self {
        let values = cursor.last(set.window + 1);
        let terms = values.windows(2).map(|pair| term(set, pair[0], pair[1])).collect_vec();
        let (heaps, value) = (cursor.heaps, values[set.window]);
        Self { heaps, value, matched: terms.len(), terms, borders: Vec::new(), latest: value }
    }

    /// The period and saltus, if the window recurs among the `values` of the heaps from `start` on.
    fn find(&mut self, set: &Set, start: u64, values: &[u64]) -> Option<Pattern> {
        if self.borders.is_empty() {
            self.borders = borders(&self.terms);
        }
        let place = values.iter().position(|&value| {
            let term = term(set, std::mem::replace(&mut self.latest, value), value);
            self.matched = extend_match(&self.terms, &self.borders, self.matched, term);
            self.matched == self.terms.len()
        })?;
        let period = start + place as u64 + 1 - self.heaps;
        Some(Pattern { period, saltus: values[place] - self.value, preperiod: 0 })
    }
}

/// Two walks from heap 0, the lead a period ahead of the lag.
#[derive(Serialize, Deserialize)]
struct Comparison {
    /// Its preperiod follows the last exception so far.
    pattern: Pattern,
    lead: Cursor,
    lag: Cursor,
    /// Of all that the lead has passed, and of the heaps up to the end of the pattern's first cycle.
    passed: Summary,
    first_cycle: Summary,
}

impl Comparison {
    fn new(pattern: Pattern) -> Self {
        let ([lead, lag], [passed, first_cycle]) = Default::default();
        Self { pattern, lead, lag, passed, first_cycle }
    }

    /// Gives the pattern, once a whole window has had no exception.
    fn step(&mut self, set: &Set) -> Option<Pattern> {
        let Pattern { period, saltus, preperiod } = self.pattern;
        if self.lag.heaps >= preperiod + set.window as u64 {
            return Some(self.pattern);
        } else if self.lead.heaps < period {
            self.lead_on(set, period - self.lead.heaps);
            self.first_cycle = self.passed;
            return None;
        }
        let (start, count) = (self.lag.heaps, set.stretch(self.lead.heaps.max(set.window as u64)));
        let (later, earlier) = (self.lead.advance(set, count), self.lag.advance(set, count));
        if let Some(place) = (0..count).rfind(|&place| later[place] != earlier[place] + saltus) {
            self.pattern.preperiod = start + place as u64 + 1;
            self.first_cycle = self.passed.and(&later[..=place]);
        }
        self.passed = self.passed.and(later);
        None
    }

    fn lead_on(&mut self, set: &Set, most: u64) {
        self.passed = self.passed.and(self.lead.advance(set, set.stretch(most)));
    }

    /// Gives the finding, once the lead is a whole number of periods from the bound. The largest value so
    /// far is always in the last window, and so it too grows by the saltus.
    fn conclude(&mut self, set: &Set, end: u64) -> Option<Finding> {
        let [period, saltus] = [self.pattern.period, self.pattern.saltus].map(i128::from);
        let distance = i128::from(end) - i128::from(self.lead.heaps);
        if saltus > 0 && distance % period != 0 {
            self.lead_on(set, distance.rem_euclid(period) as u64);
            return None;
        }
        // No value is above its heap.
        let max_value = (i128::from(self.passed.max_value) + distance / period * saltus) as u64;
        let summary = Summary { max_value, ..self.first_cycle };
        Some(Finding { period: Some(self.pattern), summary, ..Finding::default() })
    }
}
