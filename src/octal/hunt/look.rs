//! What the values so far show about a distinct game: enough for the rows of all its codes.

use serde::{Deserialize, Serialize};

use crate::octal::census::{Entry, Finding, Member};
use crate::octal::sequence::Sequence;
use crate::octal::summary::Summary;
use crate::octal::{Period, Rarity};

/// What a checkpoint keeps of a stint.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Look {
    /// The last heap of the reduced code that was looked at.
    pub(super) depth: u64,
    /// The time that it took to get there from heap 0.
    pub(super) seconds: f64,
    /// Whether further heaps cost about the same each.
    pub(super) is_sparse: bool,
    pub(super) sights: Vec<Sight>,
}

/// The row of the codes that have one shift.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Sight {
    pub(super) shift: usize,
    pub(super) max_heap: u64,
    pub(super) finding: Finding,
    pub(super) rarity: Option<Rarity>,
}

impl Look {
    /// At the proof heap if there is a period, and otherwise at the last of the values, of which
    /// there is at least one.
    pub(super) fn at(sequence: &Sequence, members: &[Member], seconds: f64) -> Self {
        let depth = sequence.known() - 1;
        let sight = |member: &Member| {
            let proof_heap = member.period(sequence).map(|period| member.game.proof_heap(period));
            let max_heap = proof_heap.unwrap_or(depth + member.shift as u64);
            let (finding, rarity) =
                (member.finding(sequence, max_heap), Some(sequence.rarity(member, max_heap)));
            Sight { shift: member.shift, max_heap, finding, rarity }
        };
        let sights = members.iter().map(sight).collect();
        Self { depth, seconds, is_sparse: sequence.is_sparse(), sights }
    }

    /// What a periodic row says about the other codes of its game, which differ only in their first
    /// zeros. `None` if the cycle may reach back into those, as it does only in the easiest games.
    pub(super) fn from_stored(entry: &Entry, members: &[Member]) -> Option<Self> {
        let Period { period, preperiod } = entry.period?;
        let preperiod = preperiod.checked_sub(entry.shift).filter(|&heaps| heaps > 0)?;
        let (heaps, zeros) = (preperiod + period, |count| Summary::of(&vec![0; count]));
        let own = Summary { max_value: entry.max_value.try_into().ok()?, crc32: entry.digest };
        let unshifted = own.after(zeros(entry.shift as usize), heaps);
        let sight = |&Member { shift, ref game, .. }: &Member| {
            let period = Period { period, preperiod: preperiod + shift as u64 };
            let finding =
                Finding { period: Some(period), summary: zeros(shift).then(unshifted, heaps) };
            Sight { shift, max_heap: game.proof_heap(period), finding, rarity: None }
        };
        let sights = members.iter().map(sight).collect();
        Some(Self { depth: heaps, seconds: 0.0, is_sparse: false, sights })
    }

    pub(super) fn is_periodic(&self) -> bool {
        self.sights.iter().any(|sight| sight.finding.period.is_some())
    }

    pub(super) fn rare_heaps(&self) -> Option<u64> {
        Some(self.sights.first()?.rarity?.rare_heaps)
    }
}
