//! Verifies one stretch, and notes what the verdict will need of its values.
//!
//! Its *entry* is the values that it holds before its first heap: a state, and the guesses after
//! it. Its findings are true if those values are, and if no earlier heap past the last rare one is
//! rare. The entry of stretch 0 is empty.

use super::super::{crc, repeat};
use super::digest::{Digest, little_endian};
use super::evidence::{Evidence, Findings};
use super::guess::Guesser;
use super::latest::{Latest, MOST_SURPLUS};
use super::meter::{Halt, Meter};
use super::occurrences::Occurrences;
use super::plan::{Plan, State};
use super::start::Start;
use super::witness::Witnesses;
use std::ops::Range;

/// This many heaps are guessed, and then proved together.
const BLOCK: usize = 1 << 16;

impl Plan {
    /// The evidence of one stretch, or None if `spend` says stop. `visit` is shown each value once,
    /// in order, in slices with their first heap. They are true only if the stretches chain.
    pub(crate) fn check(
        &self,
        start: &Start,
        stretch: usize,
        state_at: &dyn Fn(u64) -> Option<State>,
        spend: &mut dyn FnMut(u64) -> bool,
        visit: &mut dyn FnMut(u64, &[u16]),
    ) -> Option<Evidence> {
        let heaps = self.heaps(stretch);
        let findings = Meter::run(spend, |meter| {
            if start.plan != self.id || heaps.is_empty() {
                return Err(Halt::Failed("it or its start belongs to another plan".into()));
            }
            self.verify(start, heaps, state_at, meter, visit)
        })?;
        Some(Evidence { plan: self.id, stretch, findings })
    }

    fn verify(
        &self,
        start: &Start,
        heaps: Range<u64>,
        state_at: &dyn Fn(u64) -> Option<State>,
        meter: &mut Meter,
        visit: &mut dyn FnMut(u64, &[u16]),
    ) -> Result<Findings, Halt> {
        let sought = self.sought.map(|heap| self.window_below(heap, state_at)).transpose()?;
        let mut latest = match heaps.start {
            0 => Latest::new(0, Vec::new()),
            first => {
                let heap = first - self.depth as u64;
                Latest::new(heap, self.window_below(heap, state_at)?)
            }
        };
        let room = self.held() + self.held().min(MOST_SURPLUS) + BLOCK;
        latest.values.reserve_exact(room - latest.values.len());
        let mut guesser = Guesser::new(self, start, &latest);
        guesser.extend(&mut latest, heaps.start, meter)?;

        let mut findings = Findings {
            first: start.digest,
            entry: Digest::of_values(&latest.values, meter)?,
            sought: sought.as_ref().map(|window| Digest::of_values(window, meter)).transpose()?,
            ..Findings::default()
        };
        let mut occurrences = sought.map(Occurrences::new);

        // Stretch 0 begins with the first values, which need no proof.
        let witnesses = Witnesses::new(self, start);
        let first_unknown = heaps.start.max(self.held() as u64);
        let known = blocks(heaps.start..first_unknown);
        for block in known.chain(blocks(first_unknown..heaps.end)) {
            let count = (block.end - block.start) as usize;
            latest.keep(self.held());
            if block.start < first_unknown {
                latest.values.extend(&start.first[block.start as usize..][..count]);
            } else {
                guesser.extend(&mut latest, block.end, meter)?;
                witnesses.prove(&latest, count, meter)?;
            }
            visit(block.start, latest.last(count));
            occurrences.iter_mut().for_each(|occurrences| occurrences.look(&latest, count));
            self.note(block, &latest, &mut findings, meter)?;
        }

        let held = latest.last(self.held());
        findings.exit = Digest::of_values(held, meter)?;
        findings.occurrences = occurrences.map_or(Vec::new(), |occurrences| occurrences.found);
        if self.sought.is_some() && heaps == self.heaps(self.stretches() - 1) {
            findings.repeat = longest_repeat(held);
        }
        Ok(findings)
    }

    /// The window that the state at `heap` ends with.
    fn window_below(
        &self,
        heap: u64,
        state_at: &dyn Fn(u64) -> Option<State>,
    ) -> Result<Vec<u16>, Halt> {
        let fail = |what| Halt::Failed(format!("the state at heap {heap} is {what}"));
        let state = state_at(heap).filter(|state| state.heap == heap);
        let mut values = state.ok_or_else(|| fail("missing"))?.latest;
        values.drain(..values.len().checked_sub(self.window).ok_or_else(|| fail("too short"))?);
        Ok(values)
    }

    /// Adds a block, which ends `latest`, to the findings.
    fn note(
        &self,
        block: Range<u64>,
        latest: &Latest,
        findings: &mut Findings,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let values = latest.last((block.end - block.start) as usize);
        let digested = &values[..self.digested(block.clone()) as usize];
        findings.max_value = values.iter().copied().fold(findings.max_value, u16::max);
        findings.crc = crc::extend(findings.crc, &little_endian(digested));
        for first in self.compared_within(block) {
            let window = latest.below(first + self.window as u64, self.window);
            findings.compared.push(Digest::of_values(window, meter)?);
        }
        meter.charge(values.len() as u64)
    }
}

fn blocks(heaps: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    let end = heaps.end;
    heaps.step_by(BLOCK).map(move |first| first..end.min(first + BLOCK as u64))
}

/// The longest repeat at the end of all the values, if the last ones are enough to tell: they must
/// fill the range in which its period is sought, and the repeat must begin among them.
fn longest_repeat(last: &[u16]) -> Option<(u64, u64)> {
    let repeat = (last.len() >= repeat::WINDOW).then(|| repeat::longest_repeat(last));
    repeat.filter(|(period, length)| period + length < last.len() as u64)
}
