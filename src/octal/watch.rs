//! Finds the period of a game whose values no longer fit in memory.
//!
//! With no new rare heaps, each value follows from a window of those before it, so a window that
//! comes again starts a cycle. Windows are kept at evenly spaced *milestones*, and a rolling hash
//! compares every new window with all of them at once. Values that are wanted later are replayed
//! from the nearest milestone. Very wide windows would fill the memory and slow each save, so those
//! milestones keep only hashes, and replays start from the first values.

use hashbrown::HashMap;
use itertools::Either;
use serde::{Deserialize, Serialize};

use super::Period;
use super::engine::Engine;
use super::packed::Packed;
use super::summary::Summary;
use super::tuning::Tuning;

/// Milestones hold about this many values in all, within these numbers of them.
const KEPT_VALUES: usize = 1 << 22;
const MILESTONES: (usize, usize) = (8, 4096);
/// The hash is part of the format of checkpoints.
const HASH_BASE: u64 = 0x9e37_79b9_7f4a_7c15;
const FILTER_BITS: u32 = 20;
/// The hash rolls by this many values at once, and so each milestone is indexed at as many offsets.
const STRIDE: usize = 4;

#[derive(Clone, Serialize, Deserialize)]
struct Milestone {
    /// The heap after the window.
    end: u64,
    window: Option<Packed>,
    /// See [`hashes`]. Version 0.1.0 kept none.
    hashes: Option<[u64; STRIDE + 1]>,
    /// Of all the heaps before `end`.
    summary: Summary,
}

/// What a checkpoint keeps of the past.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct History {
    /// The first is at twice the window's length, and the others at multiples of `spacing`.
    milestones: Vec<Milestone>,
    spacing: u64,
    /// The length of a window. Version 0.1.0 did not say.
    width: Option<usize>,
    /// Of all the heaps so far.
    summary: Summary,
    /// The ends of the first two windows that were equal, or whose hashes were.
    recurrence: Option<(u64, u64)>,
}

#[derive(Clone)]
pub(super) struct Watch {
    history: History,
    width: usize,
    keeps_windows: bool,
    end: u64,
    /// Of the last whole strides before `end`: as many as fit a window at any offset.
    hash: u64,
    /// Each milestone, with the number of its last values that a hash leaves out.
    by_hash: HashMap<u64, Vec<(usize, usize)>>,
    /// A bit for the top of each of those hashes, which is far quicker to look up.
    filter: Vec<u64>,
}

fn strides(values: &[u16]) -> impl Iterator<Item = u64> {
    values
        .as_chunks::<STRIDE>()
        .0
        .iter()
        .map(|stride| stride.iter().rev().fold(0, |word, &value| word << 16 | u64::from(value)))
}

/// How many strides of a window are hashed.
fn span(width: usize) -> usize {
    (width + 1 - STRIDE) / STRIDE
}

/// Of the strides that end `offset` values before the window does.
fn hash(window: &[u16], offset: usize) -> u64 {
    let end = window.len() - offset;
    let hashed = &window[end - STRIDE * span(window.len())..end];
    strides(hashed).fold(0, |hash, stride| hash.wrapping_mul(HASH_BASE).wrapping_add(stride))
}

/// The hash of a window at each offset, and then its first stride, which those may leave out.
fn hashes(window: &[u16]) -> [u64; STRIDE + 1] {
    std::array::from_fn(|offset| match offset {
        STRIDE => strides(window).next().unwrap_or(0),
        _ => hash(window, offset),
    })
}

/// Two windows had the same hashes and other values. True recurrences may have gone unseen since.
pub(super) struct FalseAlarm;

fn filter_bit(hash: u64) -> (usize, u64) {
    let bit = hash >> (64 - FILTER_BITS);
    (bit as usize / 64, 1 << (bit % 64))
}

impl Milestone {
    fn new(end: u64, window: &[u16], keeps_window: bool, summary: Summary) -> Self {
        Self {
            end,
            window: keeps_window.then(|| window.into()),
            hashes: Some(hashes(window)),
            summary,
        }
    }
}

impl Watch {
    /// Starts on all the `values` from heap 0, which are at least four windows of `width`.
    pub(super) fn new(tuning: &Tuning, values: &[u16], width: usize) -> Self {
        let (start, end, keeps_windows) =
            (&values[..2 * width], 2 * width as u64, width <= tuning.widest_window);
        let summary = Summary::of(start);
        let milestones = vec![Milestone::new(end, &start[width..], keeps_windows, summary)];
        let spacing =
            values.len().div_ceil(most_milestones(width, keeps_windows)).max(width) as u64;
        let history =
            History { milestones, spacing, width: Some(width), summary, recurrence: None };
        let mut watch = Self::resume(history, tuning, start, end);
        watch.observe(values, values.len() - start.len());
        watch
    }

    /// Continues a history that has seen the heaps below `end`, of which `recent` are the last.
    pub(super) fn resume(mut history: History, tuning: &Tuning, recent: &[u16], end: u64) -> Self {
        let width = *history.width.insert(history.width());
        let keeps_windows = width <= tuning.widest_window;
        for milestone in &mut history.milestones {
            if let Milestone { end, window: Some(window), hashes: None, summary } = milestone {
                *milestone = Milestone::new(*end, window, keeps_windows, *summary);
            }
        }
        let hash = hash(&recent[recent.len() - width..], end as usize % STRIDE);
        let mut watch = Self {
            history,
            width,
            keeps_windows,
            end,
            hash,
            by_hash: HashMap::new(),
            filter: Vec::new(),
        };
        watch.reindex();
        watch
    }

    pub(super) fn history(&self) -> &History {
        &self.history
    }

    pub(super) fn bytes(&self) -> usize {
        2 * self.width
            * self.history.milestones.iter().filter(|milestone| milestone.window.is_some()).count()
    }

    fn reindex(&mut self) {
        self.by_hash.clear();
        self.filter = vec![0; 1 << FILTER_BITS >> 6];
        (0..self.history.milestones.len()).for_each(|milestone| self.index(milestone));
    }

    fn index(&mut self, milestone: usize) {
        for (offset, &hash) in
            self.history.milestones[milestone].hashes.iter().flatten().take(STRIDE).enumerate()
        {
            self.by_hash.entry(hash).or_default().push((milestone, offset));
            let (word, bit) = filter_bit(hash);
            self.filter[word] |= bit;
        }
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
        let span = span(self.width);
        let leaving = HASH_BASE.wrapping_pow(span as u32);
        // The place in `values` at which the hashed strides end.
        let mut place = self.width - self.end as usize % STRIDE;
        let mut steps = strides(&values[place - STRIDE * span..]).zip(strides(&values[place..]));
        let (mut hash, filter) = (self.hash, &self.filter[..1 << FILTER_BITS >> 6]);
        loop {
            let (word, bit) = filter_bit(hash);
            if filter[word] & bit != 0
                && let Some(recurrence) = self.recurrence(hash, values, place)
            {
                self.history.recurrence = Some(recurrence);
                return;
            }
            let Some((old, new)) = steps.next() else { break };
            hash = hash
                .wrapping_mul(HASH_BASE)
                .wrapping_add(new.wrapping_sub(leaving.wrapping_mul(old)));
            place += STRIDE;
        }
        self.hash = hash;
    }

    /// The first new window that ends within a stride from `place` and equals a milestone's.
    #[cold]
    fn recurrence(&self, hash: u64, values: &[u16], place: usize) -> Option<(u64, u64)> {
        let recurrence = |&(milestone, offset): &(usize, usize)| {
            let (milestone, fresh) =
                (&self.history.milestones[milestone], (place + offset).checked_sub(self.width)?);
            let window = values.get(fresh..fresh + self.width)?;
            let is_equal = fresh > 0
                && milestone.window.as_deref().map_or_else(
                    || milestone.hashes == Some(hashes(window)),
                    |kept| kept == window,
                );
            is_equal.then_some((milestone.end, self.end + fresh as u64))
        };
        self.by_hash.get(&hash)?.iter().filter_map(recurrence).min_by_key(|&(_, later)| later)
    }

    fn add_milestone(&mut self, window: &[u16]) {
        let History { milestones, spacing, summary, .. } = &mut self.history;
        milestones.push(Milestone::new(self.end, window, self.keeps_windows, *summary));
        if milestones.len() <= most_milestones(self.width, self.keeps_windows) {
            return self.index(self.history.milestones.len() - 1);
        }
        *spacing *= 2;
        let first = milestones[0].end;
        milestones
            .retain(|milestone| milestone.end == first || milestone.end.is_multiple_of(*spacing));
        self.reindex();
    }

    /// The milestones that end at or before `heap`, the last first.
    fn before(&self, heap: u64) -> impl Iterator<Item = &Milestone> {
        let milestones = &self.history.milestones;
        milestones[..milestones.partition_point(|milestone| milestone.end <= heap)].iter().rev()
    }

    /// The last window that ends at or before `heap`, and its end.
    fn window_before(&self, heap: u64) -> Option<(&[u16], u64)> {
        self.before(heap).find_map(|milestone| Some((milestone.window.as_deref()?, milestone.end)))
    }

    /// The values from `heap` to the last that was observed.
    pub(super) fn values<'a>(
        &'a self,
        engine: &'a Engine,
        heap: u64,
    ) -> impl Iterator<Item = u16> + 'a {
        if heap >= engine.base() {
            return Either::Left(
                engine.recent()[(heap - engine.base()) as usize..].iter().copied(),
            );
        }
        let (kept, first) = (self.window_before(heap), engine.first_count());
        // A replay is costly to start, and the first values may be all that is wanted.
        let replay = std::iter::once_with(move || match kept {
            Some((window, end)) => engine.replay(window.into(), end),
            None => engine.replay(engine.among_first(first - self.width..first), first as u64),
        });
        let (start, unreplayed) = kept.map_or((0, first), |(_, end)| (end, 0));
        let values = engine.first_values().take(unreplayed).chain(replay.flatten());
        Either::Right(values.take((self.end - start) as usize).skip((heap - start) as usize))
    }

    /// Of the heaps below `end`, which have all been observed.
    pub(super) fn summary(&self, engine: &Engine, end: u64) -> Summary {
        if end == self.end {
            return self.history.summary;
        }
        let (start, mut summary) =
            self.before(end).next().map_or_else(Default::default, |m| (m.end, m.summary));
        summary.extend_from(self.values(engine, start).take((end - start) as usize));
        summary
    }

    /// The period that the values will keep unless a rare heap comes, once a window has recurred.
    pub(super) fn cycle(&self, engine: &Engine) -> Result<Option<Period>, FalseAlarm> {
        let Some((earlier, later)) = self.history.recurrence else { return Ok(None) };
        let period = later - earlier;
        let preperiod = self.preperiod(engine, earlier, period);
        let is_equal = preperiod + self.width as u64 <= earlier;
        is_equal.then_some(Some(Period { period, preperiod })).ok_or(FalseAlarm)
    }

    /// The heap after the last one below `end` that differs from the heap a period later. It looks
    /// one milestone back at a time: that heap is near, or an earlier window would have recurred first.
    fn preperiod(&self, engine: &Engine, mut end: u64, period: u64) -> u64 {
        while end > 0 {
            let start = self.window_before(end - 1).map_or(0, |(_, start)| start);
            let pairs = self.values(engine, start).zip(self.values(engine, start + period));
            match (start..end).zip(pairs).filter(|(_, (a, b))| a != b).last() {
                Some((heap, _)) => return heap + 1,
                None => end = start,
            }
        }
        0
    }
}

fn most_milestones(width: usize, keeps_windows: bool) -> usize {
    if keeps_windows {
        (KEPT_VALUES / width).clamp(MILESTONES.0, MILESTONES.1)
    } else {
        MILESTONES.1
    }
}

impl History {
    fn width(&self) -> usize {
        let of_first = || Some(self.milestones.first()?.window.as_ref()?.len());
        self.width.or_else(of_first).unwrap_or(0)
    }

    pub(super) fn max_value(&self) -> u16 {
        self.summary.max_value
    }

    /// Whether this could be the history of `end` heaps, with a window of at most `depth` values.
    pub(super) fn is_plausible(&self, reach: usize, depth: usize, end: u64) -> bool {
        let width = self.width();
        let is_whole = |Milestone { window, hashes, .. }: &Milestone| {
            window.as_ref().map_or(hashes.is_some(), |window| window.len() == width)
        };
        (reach..=depth).contains(&width)
            && self.milestones.first().is_some_and(|first| first.end == 2 * width as u64)
            && self.spacing > 0
            && self.milestones.is_sorted_by_key(|milestone| milestone.end)
            && self.milestones.iter().all(|milestone| is_whole(milestone) && milestone.end <= end)
            && self
                .recurrence
                .is_none_or(|(earlier, later)| 0 < earlier && earlier < later && later <= end)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn a_recurrence_is_seen_at_the_first_window_that_makes_one(
            start in prop::collection::vec(0..2u16, 0..200),
            cycle in prop::collection::vec(0..2u16, 1..9),
            (width, piece) in (16..24usize, 1..11usize),
            keeps_windows: bool,
        ) {
            let values = [start, cycle.repeat(400)].concat();
            let tuning = Tuning { widest_window: if keeps_windows { width } else { 0 }, ..Tuning::default() };
            let mut watch = Watch::new(&tuning, &values[..8 * width], width);
            for end in (8 * width + piece..values.len()).step_by(piece) {
                watch.observe(&values[..end], piece);
            }
            let repeats = |later: usize| {
                let mut earlier = watch.history.milestones.iter().filter(|milestone| milestone.end < later as u64);
                let window = |end: usize| &values[end - width..end];
                Some((earlier.find(|milestone| window(milestone.end as usize) == window(later))?.end, later as u64))
            };
            prop_assert_eq!(watch.history.recurrence, (width..values.len()).find_map(repeats));
            prop_assert!(watch.history.recurrence.is_some());
        }
    }
}
