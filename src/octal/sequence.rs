//! A nim-sequence as it grows: exact values in bounded memory, and the proof of its period.

use serde::{Deserialize, Serialize};

use super::cycle::{History, Watch};
use super::engine::{Engine, Halt, LEAST_DEPTH, Window};
use super::game::MAX_VALUE;
use super::packed::Packed;
use super::period::{Outlook, outlook};
use super::space::Space;
use super::summary::Summary;
use super::tuning::Tuning;
use super::{Error, Game, Period};

/// Values are forgotten only once the last rare heap is this many times further back than it is
/// from the start. A later one means starting again, and the factor keeps that cheap in sum.
const CALM_FACTOR: u64 = 16;
/// Windows are at least this wide, which lets the guesser read back a whole batch.
const LEAST_WIDTH: usize = 1024;
/// The values on a page of a checkpoint. It is part of the format.
const PAGE: usize = 1 << 20;

#[derive(Clone)]
pub(crate) struct Sequence {
    game: Game,
    tuning: Tuning,
    engine: Engine,
    /// Present once values are being forgotten.
    watch: Option<Watch>,
    /// How many values have been shown to the caller. The engine is behind after a restart.
    shown: u64,
    /// Without a watch: no period can be proved with fewer values than this.
    next_test: u64,
    /// A period that is proved, or that will be unless a rare heap comes first.
    cycle: Option<Period>,
}

/// The mathematics of a sequence, as a checkpoint holds it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    shown: u64,
    /// The values from heap 0 fill this many pages, which are saved apart, and go on in `first`.
    pages: usize,
    first: Packed,
    rest: Option<Rest>,
}

impl Snapshot {
    pub(crate) fn pages(&self) -> usize {
        self.pages
    }
}

/// The heaps after the first, up to `end`, are all common in `space`.
#[derive(Serialize, Deserialize)]
struct Rest {
    space: Space,
    end: u64,
    latest: Packed,
    history: History,
}

impl Sequence {
    pub(crate) fn new(game: &Game, tuning: Tuning) -> Self {
        let engine = Engine::new(game.moves(), tuning);
        Self {
            game: game.clone(),
            tuning,
            engine,
            watch: None,
            shown: 0,
            next_test: 0,
            cycle: None,
        }
    }

    /// How many pages a snapshot would now refer to.
    pub(crate) fn pages(&self) -> usize {
        self.engine.first_count() / PAGE
    }

    pub(crate) fn page(&self, number: usize) -> Packed {
        Packed(self.engine.among_first(number * PAGE..(number + 1) * PAGE))
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        let pages = self.pages();
        let first = Packed(self.engine.among_first(pages * PAGE..self.engine.first_count()));
        let rest = self.engine.window().zip(self.watch.as_ref()).map(|(window, watch)| {
            let Window { space, latest, end } = window;
            Rest { space, end, latest: Packed(latest), history: watch.history().clone() }
        });
        Snapshot { shown: self.shown, pages, first, rest }
    }

    /// `first` holds the values on the snapshot's pages. `None` if they cannot be of this game.
    pub(crate) fn restore(
        game: &Game,
        tuning: Tuning,
        mut first: Vec<u16>,
        snapshot: Snapshot,
    ) -> Option<Self> {
        (snapshot.pages.checked_mul(PAGE) == Some(first.len())).then_some(())?;
        first.extend_from_slice(&snapshot.first);
        let moves = game.moves();
        (first.starts_with(&moves.prescribed) && first.iter().all(|&value| value <= MAX_VALUE))
            .then_some(())?;
        let (engine, watch) = match snapshot.rest {
            None => (Engine::from_values(moves, tuning, first), None),
            Some(Rest { space, end, latest: Packed(latest), history }) => {
                let depth = first.len();
                (latest.len() == depth && depth >= LEAST_DEPTH && end >= 2 * depth as u64)
                    .then_some(())?;
                let engine =
                    Engine::from_window(moves, tuning, first, Window { space, latest, end });
                history.is_plausible(engine.reach().max(LEAST_WIDTH), depth, end).then_some(())?;
                let watch = Watch::resume(history, engine.recent(), end);
                (engine, Some(watch))
            }
        };
        // The run may have been starting again for the sake of the next heap.
        let tuning = Tuning { kept: tuning.kept.max(snapshot.shown.saturating_add(1)), ..tuning };
        let mut sequence = Self { engine, watch, shown: snapshot.shown, ..Self::new(game, tuning) };
        sequence.look_for_period();
        Some(sequence)
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// How many values have been shown: those of heaps 0 to one less than this.
    pub(crate) fn shown(&self) -> u64 {
        self.shown
    }

    /// How many values [`Sequence::values`] can give.
    pub(crate) fn known(&self) -> u64 {
        self.shown.min(self.engine.end())
    }

    pub(crate) fn bytes(&self) -> usize {
        self.engine.bytes() + self.watch.as_ref().map_or(0, Watch::bytes)
    }

    /// Whether each further heap costs about the same, rather than more and more.
    pub(crate) fn is_sparse(&self) -> bool {
        self.engine.is_sparse()
    }

    /// The period, if the known values prove one. They do as soon as they reach its proof heap.
    pub(crate) fn period(&self) -> Option<Period> {
        self.cycle.filter(|&cycle| self.game.proof_heap(cycle) < self.known())
    }

    /// Works for a few milliseconds towards knowing the heaps below `limit`. `visit` gets each
    /// value once, in order, in stretches that come with their first heap.
    pub(crate) fn step(
        &mut self,
        limit: u64,
        threads: usize,
        mut visit: impl FnMut(u64, &[u16]) + Send,
    ) -> Result<(), Error> {
        let Self { engine, watch, shown, .. } = self;
        let mut end = engine.end();
        let mut show = |values: &[u16], end: u64| {
            let (first, stop) = (end - values.len() as u64, end.min(limit));
            if *shown < stop {
                visit(*shown, &values[(*shown - first) as usize..(stop - first) as usize]);
                *shown = stop;
            }
        };
        // Prescribed values are there from the start.
        show(engine.recent(), end);
        let may_guess =
            watch.is_some() || limit >= self.tuning.warm_up * u64::from(engine.max_value());
        let pause = match self.cycle {
            Some(cycle) => self.game.proof_heap(cycle).saturating_add(1),
            None if watch.is_none() => self.next_test,
            None => limit,
        };
        let limit = if pause > end { limit.min(pause) } else { limit };
        if end < limit && (self.cycle.is_some() || watch.is_some() || pause > end) {
            let step = engine.step(limit, threads, may_guess, |recent, fresh| {
                end += fresh as u64;
                watch.iter_mut().for_each(|watch| watch.observe(recent, fresh));
                show(recent, end);
            });
            match step {
                Ok(()) => {}
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Forgotten) => {
                    let verify = |watch: &Watch| {
                        let largest = watch.summary(engine, engine.end()).max_value;
                        engine.verify_from_afar(|heap| watch.values(engine, heap), largest)
                    };
                    match watch.as_ref().and_then(verify) {
                        Some(value) => {
                            engine.accept(value);
                            watch.iter_mut().for_each(|watch| watch.observe(engine.recent(), 1));
                            show(engine.recent(), engine.end());
                        }
                        None => self.start_again(),
                    }
                }
            }
        }
        self.look_for_period();
        self.forget_if_calm();
        Ok(())
    }

    /// A late rare heap needs every value, to confirm it and then as the other part of its splits.
    fn start_again(&mut self) {
        let tuning = Tuning { kept: self.engine.end().saturating_mul(2), ..self.tuning };
        *self = Self { shown: self.shown, ..Self::new(&self.game, tuning) };
    }

    fn look_for_period(&mut self) {
        match &self.watch {
            _ if self.cycle.is_some() => {}
            Some(watch) => self.cycle = watch.cycle(&self.engine),
            None if self.engine.end() < self.next_test => {}
            None => match outlook(&self.game, self.engine.recent()) {
                Outlook::Proved(period) => self.cycle = Some(period),
                Outlook::NotBefore(values) => self.next_test = values,
            },
        }
    }

    fn forget_if_calm(&mut self) {
        let end = self.engine.end();
        let is_calm = |engine: &Engine| {
            engine.is_sparse() && end >= CALM_FACTOR * engine.reach().max(LEAST_WIDTH) as u64
        };
        let may_forget = self.watch.is_none() && end >= self.tuning.kept && end == self.shown;
        if !may_forget || self.cycle.is_some() || !is_calm(&self.engine) {
            return;
        }
        self.engine.refit();
        if is_calm(&self.engine) {
            let width = self.engine.reach().max(LEAST_WIDTH);
            self.watch = Some(Watch::new(self.engine.recent(), width));
            self.engine.forget((end as usize / 8).max(LEAST_DEPTH));
            self.look_for_period();
        }
    }

    /// All the known values, unless some have been forgotten.
    pub(crate) fn all_values(&self) -> Option<&[u16]> {
        self.watch.is_none().then(|| &self.engine.recent()[..self.known() as usize])
    }

    /// The known values from `heap` on. Forgotten ones are computed again.
    pub(crate) fn values(&self, heap: u64) -> impl Iterator<Item = u16> {
        match &self.watch {
            None => itertools::Either::Left(
                self.engine.recent()[heap as usize..self.known() as usize].iter().copied(),
            ),
            Some(watch) => itertools::Either::Right(watch.values(&self.engine, heap)),
        }
    }

    /// The values from `heap` on for ever, if a period is proved and `heap` is not yet known.
    pub(crate) fn cycle_from(&self, heap: u64) -> impl Iterator<Item = u16> {
        let known = self.known();
        self.period().into_iter().flat_map(move |Period { period, .. }| {
            let first = known - period + (heap - known) % period;
            self.values(first)
                .chain(std::iter::repeat_with(move || self.values(known - period)).flatten())
        })
    }

    /// Of the heaps below `end`, which are known.
    pub(crate) fn summary(&self, end: u64) -> Summary {
        match &self.watch {
            None => Summary::of(&self.engine.recent()[..end as usize]),
            Some(watch) => watch.summary(&self.engine, end),
        }
    }

    /// Whether every space leaves more than `most` rare heaps from heap 1 to below `end`.
    pub(crate) fn is_denser_than(&self, most: usize, end: u64) -> bool {
        self.engine.rare_heaps() > most
            && self.all_values().is_none_or(|values| {
                Space::fit(&values[..end.min(self.known()) as usize], &self.game.moves()).1 > most
            })
    }
}
