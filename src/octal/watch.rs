//! Finds the period of a game whose values no longer fit in memory.
//!
//! With no new rare heaps, each value follows from a window of those before it, so a window that
//! comes again starts a cycle. Windows are kept at evenly spaced *milestones*, and a rolling hash
//! compares every new window with all of them at once. Values that are wanted later are replayed
//! from the nearest milestone.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::Period;
use super::engine::Engine;
use super::packed::Packed;
use super::summary::Summary;

/// Milestones hold about this many values in all, within these numbers of them.
const KEPT_VALUES: usize = 1 << 22;
const MILESTONES: (usize, usize) = (8, 4096);
const HASH_BASE: u64 = 0x9e37_79b9_7f4a_7c15;
const FILTER_BITS: u32 = 18;

#[derive(Clone, Serialize, Deserialize)]
struct Milestone {
    /// The heap after the window.
    end: u64,
    window: Packed,
    /// Of all the heaps before `end`.
    summary: Summary,
}

/// What a checkpoint keeps of the past.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct History {
    /// The first is at twice the window's length, and the others at multiples of `spacing`.
    milestones: Vec<Milestone>,
    spacing: u64,
    /// Of all the heaps so far.
    summary: Summary,
    /// The ends of the first two windows that were equal.
    recurrence: Option<(u64, u64)>,
}

#[derive(Clone)]
pub(super) struct Watch {
    history: History,
    width: usize,
    end: u64,
    /// Of the window before `end`.
    hash: u64,
    by_hash: HashMap<u64, Vec<usize>>,
    filter: Vec<u64>,
}

fn hash(window: &[u16]) -> u64 {
    window.iter().fold(0, |hash, &value| hash.wrapping_mul(HASH_BASE).wrapping_add(value.into()))
}

fn filter_bit(hash: u64) -> (usize, u64) {
    let bit = hash >> (64 - FILTER_BITS);
    (bit as usize / 64, 1 << (bit % 64))
}

impl Watch {
    /// Starts on all the `values` from heap 0, which are at least eight windows of `width`.
    pub(super) fn new(values: &[u16], width: usize) -> Self {
        let (start, end) = (&values[..2 * width], 2 * width as u64);
        let summary = Summary::of(start);
        let milestones = vec![Milestone { end, window: start[width..].into(), summary }];
        let spacing = (values.len() / most_milestones(width)).max(width).next_power_of_two() as u64;
        let mut watch =
            Self::resume(History { milestones, spacing, summary, recurrence: None }, start, end);
        watch.observe(values, values.len() - start.len());
        watch
    }

    /// Continues a history that has seen the heaps below `end`, of which `recent` are the last.
    pub(super) fn resume(history: History, recent: &[u16], end: u64) -> Self {
        let width = history.milestones[0].window.len();
        let hash = hash(&recent[recent.len() - width..]);
        let mut watch =
            Self { history, width, end, hash, by_hash: HashMap::new(), filter: Vec::new() };
        watch.reindex();
        watch
    }

    pub(super) fn history(&self) -> &History {
        &self.history
    }

    pub(super) fn bytes(&self) -> usize {
        2 * self.width * self.history.milestones.len()
    }

    fn reindex(&mut self) {
        self.by_hash.clear();
        self.filter = vec![0; 1 << FILTER_BITS >> 6];
        (0..self.history.milestones.len()).for_each(|milestone| self.index(milestone));
    }

    fn index(&mut self, milestone: usize) {
        let hash = hash(&self.history.milestones[milestone].window);
        self.by_hash.entry(hash).or_default().push(milestone);
        let (word, bit) = filter_bit(hash);
        self.filter[word] |= bit;
    }

    /// Takes in the last `fresh` of `recent`.
    pub(super) fn observe(&mut self, recent: &[u16], fresh: usize) {
        let mut at = recent.len() - fresh;
        while at < recent.len() {
            let spacing = self.history.spacing;
            let count = (spacing - self.end % spacing).min((recent.len() - at) as u64) as usize;
            if self.history.recurrence.is_none() {
                self.search(&recent[at - self.width..at + count]);
            }
            self.history.summary.extend(&recent[at..at + count]);
            at += count;
            self.end += count as u64;
            if self.end.is_multiple_of(spacing) {
                self.add_milestone(&recent[at - self.width..at]);
            }
        }
    }

    /// Rolls the window along `values`, which start with the current one.
    fn search(&mut self, values: &[u16]) {
        let leaving = HASH_BASE.wrapping_pow(self.width as u32);
        let mut hash = self.hash;
        let filter = &self.filter[..1 << FILTER_BITS >> 6];
        for (i, (&old, &new)) in values.iter().zip(&values[self.width..]).enumerate() {
            let change = u64::from(new).wrapping_sub(leaving.wrapping_mul(old.into()));
            hash = hash.wrapping_mul(HASH_BASE).wrapping_add(change);
            let (word, bit) = filter_bit(hash);
            if filter[word] & bit != 0
                && let Some(earlier) = self.milestone_with(hash, &values[i + 1..][..self.width])
            {
                self.history.recurrence = Some((earlier, self.end + i as u64 + 1));
                return;
            }
        }
        self.hash = hash;
    }

    #[cold]
    fn milestone_with(&self, hash: u64, window: &[u16]) -> Option<u64> {
        let mut suspects = self.by_hash.get(&hash)?.iter().map(|&i| &self.history.milestones[i]);
        suspects.find(|milestone| *milestone.window == *window).map(|milestone| milestone.end)
    }

    fn add_milestone(&mut self, window: &[u16]) {
        let History { milestones, spacing, summary, .. } = &mut self.history;
        milestones.push(Milestone { end: self.end, window: window.into(), summary: *summary });
        if milestones.len() <= most_milestones(self.width) {
            return self.index(self.history.milestones.len() - 1);
        }
        *spacing *= 2;
        let first = milestones[0].end;
        milestones
            .retain(|milestone| milestone.end == first || milestone.end.is_multiple_of(*spacing));
        self.reindex();
    }

    /// The last milestone that ends at or before `heap`.
    fn milestone_before(&self, heap: u64) -> Option<&Milestone> {
        let milestones = &self.history.milestones;
        milestones[..milestones.partition_point(|milestone| milestone.end <= heap)].last()
    }

    /// The values from `heap` to the last that was observed.
    pub(super) fn values<'a>(
        &'a self,
        engine: &'a Engine,
        heap: u64,
    ) -> impl Iterator<Item = u16> + 'a {
        let (milestone, first) = match self.milestone_before(heap) {
            Some(milestone) => (milestone, 0),
            None => (&self.history.milestones[0], 2 * self.width),
        };
        let start = milestone.end - first as u64;
        let values = engine
            .first_values()
            .take(first)
            .chain(engine.replay(&milestone.window, milestone.end));
        values.take((self.end - start) as usize).skip((heap - start) as usize)
    }

    /// Of the heaps below `end`, which have all been observed.
    pub(super) fn summary(&self, engine: &Engine, end: u64) -> Summary {
        if end == self.end {
            return self.history.summary;
        }
        let (start, mut summary) =
            self.milestone_before(end).map_or_else(Default::default, |m| (m.end, m.summary));
        summary.extend_from(self.values(engine, start).take((end - start) as usize));
        summary
    }

    /// The period that the values will keep unless a rare heap comes, once a window has recurred.
    pub(super) fn cycle(&self, engine: &Engine) -> Option<Period> {
        let (earlier, later) = self.history.recurrence?;
        let period = later - earlier;
        // The preperiod follows the last heap that differs from the heap a period later. Look for it
        // one milestone back at a time: it is near, or an earlier window would have recurred first.
        let mut start = earlier;
        loop {
            let end = start;
            start = self.milestone_before(end - 1).map_or(0, |milestone| milestone.end);
            let pairs = self.values(engine, start).zip(self.values(engine, start + period));
            let exceptions = (start..end).zip(pairs).filter(|(_, (a, b))| a != b);
            match exceptions.last() {
                Some((heap, _)) => return Some(Period { period, preperiod: heap + 1 }),
                None if start == 0 => return Some(Period { period, preperiod: 0 }),
                None => {}
            }
        }
    }
}

fn most_milestones(width: usize) -> usize {
    (KEPT_VALUES / width).clamp(MILESTONES.0, MILESTONES.1)
}

impl History {
    /// Whether this could be the history of `end` heaps, with a window of at most `depth` / 2.
    pub(super) fn is_plausible(&self, reach: usize, depth: usize, end: u64) -> bool {
        let Some(first) = self.milestones.first() else { return false };
        let width = first.window.len();
        (reach..=depth / 2).contains(&width)
            && first.end == 2 * width as u64
            && self.spacing > 0
            && self.milestones.is_sorted_by_key(|milestone| milestone.end)
            && self.milestones.iter().all(|m| m.window.len() == width && m.end <= end)
            && self
                .recurrence
                .is_none_or(|(earlier, later)| 0 < earlier && earlier < later && later <= end)
    }
}
