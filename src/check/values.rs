//! The nim-sequence of a game, heap by heap from heap 0.
//!
//! G(n) is the least value that is no option of n. The only short cut is that of `space`: once the
//! splits with a rare part have been looked at, a common value that has not been seen is no option.
//! A rare value is looked for until a split gives it, or until every split has been tried. If that
//! needs a forgotten value, the heap is unsettled. Nothing is ever guessed.

use super::buffer::ValueBuffer;
use super::game::Game;
use super::marks::{BLOCK, Marks};
use super::saved::{Reader, Writer};
use super::space::Space;
use super::splits::Splits;

/// The steps charged for each heap besides its splits, so that steps roughly measure time.
const STEPS_PER_HEAP: u64 = 32;
/// A game with more rare heaps than this is treated as dense, which bounds their list.
const MOST_RARE: usize = 1 << 18;
const FORGOTTEN: &str = "needs more values than fit in memory";

#[derive(Clone)]
pub(super) struct Values {
    game: Game,
    /// The places of the moves that leave 0, 1 and 2 heaps.
    places: [Vec<u64>; 3],
    pub(super) buffer: ValueBuffer,
    space: Space,
    /// Every rare heap from 1 on, with its value, in order. Empty in the dense space.
    rare: Vec<(u64, u16)>,
    /// The first rare heap from here on has the space chosen afresh.
    next_choice: u64,
    /// The splits of the latest totals, in a ring whose length is a power of two.
    splits: Vec<Splits>,
    /// The options of the heap in hand that are no splits. Like the sets of the splits, it has a
    /// *width* that is a power of two above every value so far, and hence above every option.
    unsplit: Marks,
}

impl Values {
    /// The values get `bytes` of memory, at two bytes each. The tables besides are usually a few
    /// kilobytes, and at most about 25 MB for a game that was parsed.
    pub(super) fn new(game: &Game, bytes: usize) -> Self {
        let span = game.last_place() as usize + 1;
        Self {
            game: game.clone(),
            places: [0, 1, 2].map(|parts| game.places(parts)),
            buffer: ValueBuffer::new(bytes, span),
            space: Space::DENSE,
            rare: Vec::new(),
            next_choice: 16,
            splits: vec![Splits::unused(BLOCK); span.next_power_of_two()],
            unsplit: Marks::new(BLOCK),
        }
    }

    /// The number of values so far, which is also the next heap.
    pub(super) fn heaps(&self) -> u64 {
        self.buffer.heaps()
    }

    /// The value of the next heap, or why it is unsettled. `steps` gains 1 for each option looked
    /// at, and a little for the bookkeeping.
    pub(super) fn next(&mut self, steps: &mut u64) -> Result<u16, String> {
        let heap = self.heaps();
        let mut spent = STEPS_PER_HEAP + (self.unsplit.width() / BLOCK) as u64;
        let value = self.game.given(heap).map_or_else(|| self.mex(heap, &mut spent), Ok);
        let value = value.and_then(|value| self.record(heap, value, &mut spent).map(|()| value));
        *steps = steps.saturating_add(spent);
        value.map_err(|reason| format!("heap {heap} {reason}"))
    }

    fn mex(&mut self, heap: u64, steps: &mut u64) -> Result<u16, &'static str> {
        let Self { game, places: [takes, shrinks, splitting], buffer, rare, splits, .. } = self;
        self.unsplit.clear();
        self.unsplit.extend(takes.contains(&heap).then_some(0));
        for &place in shrinks.iter().filter(|&&place| place < heap) {
            self.unsplit.extend([buffer.get(heap - place).ok_or(FORGOTTEN)?]);
            *steps += 1;
        }

        // The totals that this heap can leave in two parts, and where their splits are kept.
        let totals = splitting.iter().filter(|&&place| place + 2 <= heap).map(|place| heap - place);
        let last_slot = splits.len() - 1;
        let slot = |total: u64| total as usize & last_slot;
        for total in totals.clone() {
            let splits = &mut splits[slot(total)];
            if splits.total != total {
                splits.start(total, game, buffer, rare).ok_or(FORGOTTEN)?;
                *steps += rare.len() as u64 + splits.scan_more(game, buffer);
            }
        }

        let mut least = 0;
        loop {
            // Every value below `least` is an option, so it is the mex as soon as it cannot be one.
            least = self.unsplit.mex(totals.clone().map(|t| &splits[slot(t)].found), least);
            let value = u16::try_from(least).map_err(|_| "has a value above 65535")?;
            if least == self.unsplit.width() || self.space.is_common(value, heap) {
                return Ok(value);
            }
            let more: u64 = totals.clone().map(|t| splits[slot(t)].scan_more(game, buffer)).sum();
            *steps += more;
            if more == 0 {
                let tried_all = totals.clone().all(|t| splits[slot(t)].is_complete(game));
                return if tried_all { Ok(value) } else { Err(FORGOTTEN) };
            }
        }
    }

    fn record(&mut self, heap: u64, value: u16, steps: &mut u64) -> Result<(), &'static str> {
        self.buffer.push(value)?;
        let sparse = self.space != Space::DENSE;
        if usize::from(value) >= self.unsplit.width() {
            let width = 2 << value.ilog2();
            self.unsplit.widen(width);
            self.splits.iter_mut().for_each(|splits| splits.found.widen(width));
            // No earlier value has this one's top bit, so the mask may gain that bit without
            // changing what any earlier heap is called. That keeps a late record value common.
            if sparse && !self.space.is_common(value, heap) {
                self.space.mask |= 1 << value.ilog2();
            }
        }
        // Rare heaps matter only as parts of splits.
        if self.space.is_common(value, heap) || heap == 0 || self.places[2].is_empty() {
            return Ok(());
        }
        if sparse {
            self.rare.push((heap, value));
        }
        if heap >= self.next_choice || self.rare.len() > MOST_RARE {
            self.next_choice = heap + heap / 8;
            self.choose_space(steps);
        }
        Ok(())
    }

    fn choose_space(&mut self, steps: &mut u64) {
        let Some(values) = self.buffer.all() else { return };
        let width = self.unsplit.width();
        let space = Space::best(&self.game, values, width, MOST_RARE.min(values.len() / 4));
        *steps += (values.len() + width) as u64;
        if space != self.space {
            let is_rare =
                |&(heap, value): &_| space != Space::DENSE && !space.is_common(value, heap);
            self.rare = (0..).zip(values.iter().copied()).skip(1).filter(is_rare).collect();
            // These were started with the old rare heaps.
            self.splits.fill(Splits::unused(width));
            self.space = space;
        }
    }

    pub(super) fn store(&self, out: &mut Writer) {
        let (mask, parity) = (self.space.mask.into(), self.space.phase.is_some().into());
        out.numbers(&[self.unsplit.width().ilog2().into(), mask, parity, self.next_choice]);
        self.buffer.store(out);
        self.splits.iter().for_each(|splits| splits.store(out));
        out.numbers(&[self.rare.len() as u64]);
        self.rare.iter().for_each(|&(heap, value)| out.numbers(&[heap, value.into()]));
    }

    /// Reads what `store` wrote for the same game and bytes.
    pub(super) fn load(game: &Game, bytes: usize, data: &mut Reader) -> Option<Self> {
        let mut this = Self::new(game, bytes);
        let width = 1 << data.number::<u8>().filter(|bits| (4..=16).contains(bits))?;
        let (mask, parity) = (data.number()?, data.number::<u8>()? != 0);
        this.unsplit = Marks::new(width);
        this.space = Space { mask, phase: game.phase().filter(|_| parity) };
        this.next_choice = data.number()?;
        this.buffer.load(data, width)?;
        for splits in &mut this.splits {
            *splits = Splits::load(data, width)?;
        }
        for _ in 0..data.number::<u64>()? {
            let previous = this.rare.last().map_or(0, |&(heap, _)| heap);
            let heap = data.number().filter(|&heap| previous < heap && heap < this.heaps())?;
            this.rare.push((heap, data.number().filter(|&value| usize::from(value) < width)?));
        }
        Some(this)
    }
}
