//! Finds the least value that no split gives, by going round the splits with eight at a time.
//!
//! A value that is found hands its slot to the next candidate, which then needs one full lap from
//! wherever the sweep is. The least value to complete a lap is the answer.

use crate::octal::kernel::{Backend, TARGETS, Targets};

/// A value that is not yet known to be an option.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) value: u16,
    /// It is known to be no option, and needs no lap.
    pub(super) is_absent: bool,
    pub(super) commons_below: u32,
}

#[derive(Clone, Copy)]
struct Slot {
    candidate: Candidate,
    rank: u32,
    /// How far the sweep will have gone when this candidate has had its lap.
    deadline: usize,
}

/// The first of `candidates` that is no xor of a pair in `splits`, and how many came before it.
/// The candidates ascend, and end by repeating one that is absent and that no pair gives.
#[inline]
pub(super) fn sweep<'a>(
    backend: Backend,
    splits: impl Iterator<Item = (&'a [u16], &'a [u16])> + Clone,
    mut candidates: impl FnMut() -> Candidate,
) -> (u32, Candidate) {
    let first = candidates();
    let lap: usize = splits.clone().map(|(larger, _)| larger.len()).sum();
    if first.is_absent || lap == 0 {
        return (0, first);
    }
    let enlist = |candidate: Candidate, rank, travelled| Slot {
        candidate,
        rank,
        deadline: if candidate.is_absent { 0 } else { travelled + lap },
    };
    let mut slots: [Slot; TARGETS] = std::array::from_fn(|rank| {
        enlist(if rank == 0 { first } else { candidates() }, rank as u32, 0)
    });
    let mut targets = Targets::new(slots.map(|slot| slot.candidate.value));
    let (mut travelled, mut enlisted, mut least) = (0, TARGETS as u32, slots[0]);
    for (mut larger, mut smaller) in splits.cycle() {
        while !larger.is_empty() {
            if least.deadline <= travelled {
                return (least.rank, least.candidate);
            }
            let start = larger.len().saturating_sub(least.deadline - travelled);
            let found = backend.find_any_xor(&larger[start..], &smaller[start..], &targets);
            let rest = start + found.unwrap_or(0);
            travelled += larger.len() - rest;
            if found.is_some() {
                let slot = targets.slot_of(larger[rest] ^ smaller[rest]);
                slots[slot] = enlist(candidates(), enlisted, travelled);
                targets.set(slot, slots[slot].candidate.value);
                enlisted += 1;
                least = slots[targets.slot_of(targets.least())];
            }
            (larger, smaller) = (&larger[..rest], &smaller[..rest]);
        }
    }
    (least.rank, least.candidate)
}
