//! Proves the guesses for a block of heaps.
//!
//! A guess is no option, and every common value below it is one. So it is the heap's value if
//! every rare value below it has a *witness*: a move that gives it. The guess and its witnesses
//! rest on the values of smaller heaps only, so the guesses of a block are true by induction.
//!
//! A small part a is a witness of x at every heap n with G(n - place - a) = G(a) xor x. With a
//! bitset of the heaps of each value, one shifted OR tries that for a whole block. The few heaps
//! that then still need a witness have their moves tried in turn. The choice of the small parts
//! affects only the speed.

use super::latest::Latest;
use super::meter::{Halt, Meter};
use super::plan::Plan;
use super::start::Start;
use std::cmp::Reverse;

/// The largest part that is tried for a whole block.
const LARGEST_SMALL_PART: usize = 1 << 14;
/// How many parts of each value are tried for a whole block.
const PARTS_PER_VALUE: usize = 16;
/// Once at most one heap in this many needs a witness, they are looked at one by one.
const FEW: usize = 256;
/// How many splits of one total are tried before those of the next.
const SPLITS_AT_ONCE: usize = 128;

pub(super) struct Witnesses<'a> {
    plan: &'a Plan,
    first: &'a [u16],
    /// The places of the moves that leave one heap, and of those that leave two.
    shrinks: Vec<usize>,
    splitting: Vec<usize>,
    last_place: usize,
    /// For a smaller part up to this one, the values of both parts are held.
    deepest: usize,
    /// No small part is larger. It is less than half of any total, so the parts are never equal.
    largest_small: usize,
    /// The small parts that have each value.
    small_parts: Vec<Vec<usize>>,
}

impl<'a> Witnesses<'a> {
    pub(super) fn new(plan: &'a Plan, start: &'a Start) -> Self {
        let last_place = plan.game.last_place() as usize;
        let deepest = plan.held() - last_place - 1;
        let largest_small = LARGEST_SMALL_PART.min(deepest / 2);
        let mut small_parts = Vec::<Vec<usize>>::new();
        for (part, &value) in start.first[..=largest_small].iter().enumerate().skip(1) {
            small_parts.resize(small_parts.len().max(usize::from(value) + 1), Vec::new());
            let parts = &mut small_parts[usize::from(value)];
            if plan.space.is_common(value, part as u64) && parts.len() < PARTS_PER_VALUE {
                parts.push(part);
            }
        }
        let (first, shrinks, splitting) = (&start.first[..], plan.places(1), plan.places(2));
        Self { plan, first, shrinks, splitting, last_place, deepest, largest_small, small_parts }
    }

    /// Proves the last `count` of `latest`, or fails at the first that it cannot prove. As many
    /// values as the plan holds must come before them.
    pub(super) fn prove(
        &self,
        latest: &Latest,
        count: usize,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let block = latest.next_heap() - count as u64..latest.next_heap();
        let lead = self.last_place + self.largest_small;
        // This starts `lead` heaps before the block, to cover the larger part of every small one.
        let by_value = ByValue::new(latest.last(lead + count));
        // In these bitsets, bit i stands for the block's heap i. It is set in `above` if the guess
        // is above the value in hand, and then needs a witness if that value is rare there.
        let (mut above, mut unproved) = (vec![0; count.div_ceil(64)], block.end);
        for value in (0..by_value.heaps.len() as u16).rev() {
            let is_rare = |i| u64::from(!self.plan.space.is_common(value, block.start + i));
            let rare = (is_rare(0) | (is_rare(1) << 1)) * 0x5555_5555_5555_5555;
            if rare != 0 {
                let mut settled: Vec<u64> = above.iter().map(|above| !(above & rare)).collect();
                self.try_small_parts(value, &by_value, &mut settled, meter)?;
                for heap in zeros(&settled).map(|i| block.start + i) {
                    if heap < unproved && !self.is_option(value, heap, latest, meter)? {
                        unproved = heap;
                    }
                }
            }
            or_shifted(&mut above, &by_value.heaps[usize::from(value)], lead);
        }
        if unproved == block.end {
            return Ok(());
        }
        let deepest = self.deepest;
        Err(Halt::Failed(format!("heap {unproved} is rare or needs two parts above {deepest}")))
    }

    /// Sets the bits of some heaps of the block that have `value` as an option.
    fn try_small_parts(
        &self,
        value: u16,
        by_value: &ByValue,
        settled: &mut [u64],
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        // Bit i stands for the total that the block's heap i leaves after the last place is taken.
        // It is set if a split of that total gives the value.
        let mut totals = vec![0; settled.len() + self.last_place / 64 + 1];
        for &larger in &by_value.most_frequent {
            let parts = self.small_parts.get(larger ^ usize::from(value));
            let Some(parts) = parts.filter(|parts| !parts.is_empty()) else { continue };
            let needy: usize = settled.iter().map(|word| word.count_zeros() as usize).sum();
            if needy <= 64 * settled.len() / FEW {
                break;
            }
            for part in parts {
                or_shifted(&mut totals, &by_value.heaps[larger], self.largest_small - part);
            }
            for place in &self.splitting {
                or_shifted(settled, &totals, self.last_place - place);
            }
            meter.charge(((parts.len() + self.splitting.len()) * settled.len()) as u64)?;
        }
        Ok(())
    }

    /// Whether a move from `heap` gives `value`, of the moves whose parts are held.
    fn is_option(
        &self,
        value: u16,
        heap: u64,
        latest: &Latest,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let below = latest.below(heap, self.plan.held());
        if self.shrinks.iter().any(|place| below[below.len() - place] == value) {
            return Ok(true);
        }
        for least in (1..=self.deepest).step_by(SPLITS_AT_ONCE) {
            for &place in &self.splitting {
                let total = heap - place as u64;
                let half = (total - u64::from(!self.plan.game.allows_equal_parts())) / 2;
                let most = half.min(self.deepest.min(least + SPLITS_AT_ONCE - 1) as u64) as usize;
                let Some(smaller) = self.first.get(least..=most) else { continue };
                let larger = &below[below.len() - place - most..][..smaller.len()];
                meter.charge(smaller.len() as u64 / 4)?;
                let options = smaller.iter().zip(larger.iter().rev()).map(|(a, b)| a ^ b);
                if options.fold(false, |found, option| found | (option == value)) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// Where each value stands in a run of values.
struct ByValue {
    /// A padded bitset for each value up to the largest.
    heaps: Vec<Vec<u64>>,
    /// The values that occur, from the most frequent down.
    most_frequent: Vec<usize>,
}

impl ByValue {
    fn new(values: &[u16]) -> Self {
        let width = usize::from(values.iter().copied().fold(0, u16::max)) + 1;
        let mut heaps = vec![vec![0_u64; values.len() / 64 + 3]; width];
        for (i, &value) in values.iter().enumerate() {
            heaps[usize::from(value)][i / 64] |= 1 << (i % 64);
        }
        let count = |value: usize| heaps[value].iter().map(|word| word.count_ones()).sum::<u32>();
        let mut most_frequent: Vec<usize> = (0..width).collect();
        most_frequent.sort_by_cached_key(|&value| Reverse(count(value)));
        most_frequent.truncate(most_frequent.partition_point(|&value| count(value) > 0));
        Self { heaps, most_frequent }
    }
}

/// Sets bit i of `target` wherever `source` has bit i + `shift`. A word is read past the last that
/// is needed, so `source` must be padded.
fn or_shifted(target: &mut [u64], source: &[u64], shift: usize) {
    let (source, bits) = (&source[shift / 64..][..=target.len()], shift % 64);
    for (word, (low, high)) in target.iter_mut().zip(source.iter().zip(&source[1..])) {
        *word |= (low >> bits) | (high << 1 << (63 - bits));
    }
}

/// The positions of the bits that are not set, in order.
fn zeros(words: &[u64]) -> impl Iterator<Item = u64> {
    let open = (0..).zip(words).filter(|&(_, &word)| word != u64::MAX);
    open.flat_map(|(index, &word)| {
        // Each step sets the lowest bit that is not set.
        let rest = std::iter::successors(Some(word), |&word| Some(word | word.wrapping_add(1)));
        rest.take_while(|&word| word != u64::MAX)
            .map(move |word| 64 * index + u64::from(word.trailing_ones()))
    })
}
