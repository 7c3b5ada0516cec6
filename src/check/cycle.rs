//! The tests of a claim that p is the least period and v the least preperiod.
//!
//! 1. G(n + p) = G(n) from n = v until n + p is the proof heap. Then it holds for ever.
//! 2. G(v - 1 + p) differs from G(v - 1), unless v = 0. Then v is the least preperiod.
//! 3. For each prime q that divides p, G(n + p/q) differs from G(n) somewhere within the first
//!    cycle, heaps v to v + p - 1. By 1 that recurs for ever, so p/q is no period. The least period
//!    divides p, and divides no p/q, so it is p.
//!
//! A true claim passes all three, so failing any one refutes it.

use super::buffer::HORIZON;
use super::claim::Verdict;
use super::game::Game;
use super::saved::{Reader, Writer};
use super::values::Values;

pub(super) struct Cycle {
    period: u64,
    preperiod: u64,
    /// G(v - 1), once it is known.
    last_exception: u16,
    /// The period, and then each p/q that has not yet passed test 3.
    lags: Vec<Lag>,
    /// Whether the period is too long to look back in memory, so that each lag needs its own
    /// values.
    needs_copies: bool,
    /// The memory of the leading values, and of each copy.
    pub(super) bytes_each: usize,
}

struct Lag {
    distance: u64,
    /// A copy of the values as they were before heap v, which goes on `distance` heaps behind.
    copy: Option<Values>,
}

impl Cycle {
    pub(super) fn new(game: &Game, period: u64, preperiod: u64, bytes: usize) -> Self {
        let divisors = [1].into_iter().chain(prime_factors(period));
        let lags: Vec<Lag> = divisors.map(|q| Lag { distance: period / q, copy: None }).collect();
        let heaps = game.proof_heap(period, preperiod).saturating_add(1);
        let needs_copies = !Values::new(game, bytes).buffer.reaches_back(period, heaps);
        let bytes_each = if needs_copies { bytes / (lags.len() + 1) } else { bytes };
        Self { period, preperiod, last_exception: 0, lags, needs_copies, bytes_each }
    }

    /// To be called before `values` computes each heap.
    pub(super) fn prepare(&mut self, values: &Values) {
        if self.needs_copies && values.heaps() == self.preperiod {
            self.lags.iter_mut().for_each(|lag| lag.copy = Some(values.clone()));
        }
    }

    /// Tests `value`, the latest of `values`.
    pub(super) fn test(
        &mut self,
        values: &Values,
        value: u16,
        steps: &mut u64,
    ) -> Result<(), Verdict> {
        let (heap, p, v) = (values.heaps() - 1, self.period, self.preperiod);
        if heap + 1 == v {
            self.last_exception = value;
        }
        let Some(past_v) = heap.checked_sub(v) else { return Ok(()) };
        for index in (0..self.lags.len()).rev() {
            let lag = &mut self.lags[index];
            if past_v >= lag.distance && lag.value(values, heap, steps)? != value {
                if lag.distance == p {
                    return Err(Verdict::False(format!("the period fails at heap {heap}")));
                }
                self.lags.remove(index);
            }
        }
        if past_v + 1 == p {
            if v > 0 && value == self.last_exception {
                let reason = format!("heap {} is no exception: heap {heap} has its value", v - 1);
                return Err(Verdict::False(reason));
            }
            if let Some(Lag { distance, .. }) = self.lags.get(1) {
                let reason = format!("the cycle repeats a shorter one of length {distance}");
                return Err(Verdict::False(reason));
            }
        }
        Ok(())
    }

    pub(super) fn store(&self, out: &mut Writer) {
        out.numbers(&[self.last_exception.into(), self.lags.len() as u64]);
        for lag in &self.lags {
            out.numbers(&[lag.distance, lag.copy.is_some().into()]);
            lag.copy.iter().for_each(|copy| copy.store(out));
        }
    }

    /// Reads what `store` wrote for the same game, claim and bytes.
    pub(super) fn load(&mut self, game: &Game, data: &mut Reader) -> Option<()> {
        self.last_exception = data.number()?;
        self.lags.truncate(data.number().filter(|&count| count > 0)?);
        for lag in &mut self.lags {
            lag.distance = data.number()?;
            if data.number::<u8>()? != 0 {
                lag.copy = Some(Values::load(game, self.bytes_each, data)?);
            }
        }
        Some(())
    }
}

impl Lag {
    /// G(heap - distance), to be asked for each heap in turn from v + distance on.
    fn value(&mut self, values: &Values, heap: u64, steps: &mut u64) -> Result<u16, Verdict> {
        let earlier = heap - self.distance;
        let value = match &mut self.copy {
            Some(copy) => copy.next(steps),
            None => {
                values.buffer.get(earlier).ok_or_else(|| format!("heap {earlier} is forgotten"))
            }
        };
        value.map_err(Verdict::Unsettled)
    }
}

/// The different primes that divide a period. One beyond the horizon is not factored, which could
/// take a minute: its first cycle never ends, so its claim is never found true.
pub(super) fn prime_factors(period: u64) -> Vec<u64> {
    let (mut primes, mut trial) = (Vec::new(), 2);
    let mut rest = if period <= HORIZON { period } else { 1 };
    while rest > 1 {
        let factor = if trial * trial > rest { rest } else { trial };
        if rest.is_multiple_of(factor) {
            primes.push(factor);
            rest /= factor;
        } else {
            trial += 1;
        }
    }
    primes.dedup();
    primes
}
