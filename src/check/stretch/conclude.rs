//! The verdict, from the evidence of all the stretches.
//!
//! Stretch 0 is true, for it assumes nothing. If a stretch is true, the next is too, provided that
//! its entry is what this one ended with. Once they all chain in that way, the values are true up
//! to the claim's last heap, and no heap after the last rare one is rare.
//!
//! **If the windows from heaps a and a + d are equal, then G(n + d) = G(n) from n = a until n + d
//! is the last heap.** For each value after a window is its guess, which follows from the window.
//! And if the parity counts then d is even, because both windows end with the same common value.

use super::super::claim::{PeriodClaim, Verdict};
use super::super::crc;
use super::super::cycle::prime_factors;
use super::evidence::{Evidence, Findings};
use super::plan::{Plan, middle};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Conclusion {
    pub(crate) verdict: Verdict,
    /// Whether the stretches chain, so that the values they showed are true whatever the verdict.
    pub(crate) is_chained: bool,
    /// The period and the length of the longest repeat at the end of an open claim's values, unless
    /// that takes more values than a stretch holds.
    pub(crate) repeat: Option<(u64, u64)>,
}

impl Plan {
    /// The conclusion from one piece of evidence for each stretch, in any order.
    pub(crate) fn conclude(&self, evidence: &[Evidence]) -> Conclusion {
        let chain = match self.chain(evidence) {
            Ok(chain) => chain,
            Err(reason) => {
                let verdict = Verdict::Unsettled(reason);
                return Conclusion { verdict, is_chained: false, repeat: None };
            }
        };
        let tested = match self.claim {
            PeriodClaim::Periodic { period, preperiod } => {
                self.test_cycle(&chain, period, preperiod)
            }
            PeriodClaim::Open { max_heap } => self.test_open(&chain, max_heap),
        };
        let verdict = tested.err().unwrap_or_else(|| self.confirmation(&chain));
        Conclusion { verdict, is_chained: true, repeat: chain.last().and_then(|last| last.repeat) }
    }

    /// The findings of all the stretches in order, or why they do not chain.
    fn chain<'a>(&self, evidence: &'a [Evidence]) -> Result<Vec<&'a Findings>, String> {
        let mut by_stretch = BTreeMap::new();
        for Evidence { plan, stretch, findings } in evidence {
            if *plan != self.id || *stretch >= self.stretches() {
                return Err(format!("stretch {stretch} is of another game, claim or hints"));
            } else if by_stretch.insert(*stretch, findings).is_some() {
                return Err(format!("stretch {stretch} is given twice"));
            }
        }
        let mut chain: Vec<&Findings> = Vec::new();
        for stretch in 0..self.stretches() {
            let heaps = self.heaps(stretch);
            let fault =
                |what: &str| format!("stretch {stretch}, from heap {}, {what}", heaps.start);
            let this = by_stretch.get(&stretch).ok_or_else(|| fault("is missing"))?;
            let this = this.as_ref().map_err(|reason| fault(&format!("failed: {reason}")))?;
            if let Some(before) = chain.last() {
                if this.entry != before.exit {
                    return Err(fault("does not start as the one before it ends"));
                } else if this.first != before.first {
                    return Err(fault("has other first values than the one before it"));
                } else if this.sought != before.sought {
                    return Err(fault("looked for another window than the one before it"));
                }
            }
            if this.compared.len() != self.compared_within(heaps.clone()).count() {
                return Err(fault("lacks the windows that the claim needs"));
            }
            chain.push(this);
        }
        Ok(chain)
    }

    /// The three tests of `cycle`, on windows. The last heap is the proof heap.
    ///
    /// 1. If the windows from v and v + p are equal, p holds until the proof heap, and so for ever.
    /// 2. Then those from v - 1 and v - 1 + p can differ only in G(v - 1) and G(v - 1 + p).
    /// 3. If those from v and v + p/q differ, that recurs for ever, so p/q is no period. If they
    ///    are equal, p/q holds until the proof heap of p, which is later than its own.
    fn test_cycle(&self, chain: &[&Findings], p: u64, v: u64) -> Result<(), Verdict> {
        let digests = chain.iter().flat_map(|findings| &findings.compared);
        let windows: BTreeMap<_, _> = self.compared.iter().zip(digests).collect();
        let recurs = |heap: u64, distance: u64| windows[&heap] == windows[&(heap + distance)];
        let reason = if !recurs(v, p) {
            format!("the period fails within {} heaps from heap {}", self.window, v + p)
        } else if v > 0 && recurs(v - 1, p) {
            format!("heap {} is no exception: heap {} has its value", v - 1, v - 1 + p)
        } else if let Some(q) = prime_factors(p).into_iter().find(|q| recurs(v, p / q)) {
            format!("the cycle repeats a shorter one of length {}", p / q)
        } else {
            return Ok(());
        };
        Err(Verdict::False(reason))
    }

    /// If `max_heap` proves a period p with preperiod v, then v + p is at most the middle heap, and
    /// any window from there on also occurs p heaps earlier. So the claim is true if some window
    /// first occurs from the middle on. And a window that occurs twice gives a period that holds
    /// until `max_heap`, which refutes the claim if that is far enough to prove it.
    ///
    /// Both hold for any window, so it does not matter where the sought one came from.
    fn test_open(&self, chain: &[&Findings], max_heap: u64) -> Result<(), Verdict> {
        let mut occurrences = chain.iter().flat_map(|findings| &findings.occurrences).copied();
        match (occurrences.next(), occurrences.next()) {
            (Some(first), _) if first >= middle(&self.game, max_heap) => Ok(()),
            (Some(first), Some(second)) if first < second => {
                let period = second - first;
                let holds = format!("the period {period} holds from heap {first}");
                Err(if self.game.proof_heap(period, first) <= max_heap {
                    Verdict::False(format!("{holds}, and is proved"))
                } else {
                    Verdict::Unsettled(format!("{holds}, and is proved if it starts early enough"))
                })
            }
            _ => {
                let heap = self.sought.unwrap_or_default();
                Err(Verdict::Unsettled(format!("the state at heap {heap} is false")))
            }
        }
    }

    fn confirmation(&self, chain: &[&Findings]) -> Verdict {
        let (mut max_value, mut digest) = (0, 0);
        for (stretch, findings) in chain.iter().enumerate() {
            // If a periodic claim is true, later values only repeat those that the digest covers.
            max_value = findings.max_value.max(max_value);
            digest = crc::join(digest, findings.crc, 2 * self.digested(self.heaps(stretch)));
        }
        Verdict::True { max_value, digest }
    }
}
