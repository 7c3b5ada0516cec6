//! Finds the period that a run of values is closest to proving.

use crate::rules::{Game, Pattern};

/// What the values so far say about periods.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum PeriodTest {
    Proved(Pattern),
    /// No period can be proved with fewer values than this.
    NotBefore(u64),
}

/// Values that are compared at once.
const PROBE: usize = 16;

/// Tries every period against the end of `values`, in about linear time.
pub(super) fn test_periods(game: &Game, values: &[u16]) -> PeriodTest {
    let known = values.len();
    // Only periods that could be proved within a quarter more values are looked for. A proof needs
    // at least 2v + 2p values, so such a period is at most 5/8 of the known values long, and the
    // last 3/8 of them already repeat earlier ones.
    let mut soonest = known + known / 4 + 1;
    let longest = (known * 5 / 8 + 1).min(known);
    let repeated = known - longest;
    // Probes are places in that last stretch where a false period is likely to break. They are
    // compared first, and move to wherever the longest agreement so far, the record, ended.
    let (mut probes, mut record) = ([known.saturating_sub(PROBE); 2], 0);
    let mut p = 1;
    while p <= longest {
        let holds_at = |place: usize, p: usize| {
            place >= p && values[place - p..][..PROBE] == values[place..][..PROBE]
        };
        if repeated >= PROBE {
            match (p..longest + 1).find(|&p| holds_at(probes[0], p) && holds_at(probes[1], p)) {
                Some(likely) => p = likely,
                None => break,
            }
        }
        let pairs = values[p..].iter().rev().zip(values[..known - p].iter().rev());
        let agreeing = pairs.take_while(|(later, earlier)| later == earlier).count();
        if agreeing > record && repeated >= PROBE {
            record = agreeing;
            // One of the two heaps that disagree is an exception to a long pattern.
            probes = [agreeing, agreeing + p].map(|back| known - (back + 1).clamp(PROBE, repeated));
        }
        let period = Pattern::ordinary(p as u64, (known - p - agreeing) as u64);
        let needed = game.proof_heap(period) as usize + 1;
        if needed <= known {
            return PeriodTest::Proved(period);
        }
        soonest = soonest.min(needed);
        // By Fine and Wilf, no longer period up to `agreeing` holds any further back.
        p = p.max(agreeing) + 1;
    }
    PeriodTest::NotBefore(soonest as u64)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn by_trying_all(game: &Game, values: &[u16]) -> Option<Pattern> {
        (1..values.len()).find_map(|p| {
            let last_exception = (0..values.len() - p).rfind(|&n| values[n] != values[n + p]);
            let preperiod = last_exception.map_or(0, |n| n as u64 + 1);
            let period = Pattern::ordinary(p as u64, preperiod);
            (game.proof_heap(period) < values.len() as u64).then_some(period)
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn a_period_is_seen_at_the_first_heap_that_proves_it(
            game in "0\\.4|0\\.0007|grundy|couples:40",
            start in prop::collection::vec(0..2u16, 0..40),
            motif in prop::collection::vec(0..2u16, 1..5),
            (repeats, odd_one) in (1..12usize, 0..3u16),
        ) {
            let game: Game = game.parse().unwrap();
            // A cycle made of a repeated motif holds many false periods.
            let cycle = [motif.repeat(repeats), vec![odd_one]].concat();
            let values = [start, cycle.repeat(250 / cycle.len())].concat();
            let mut bound = 0;
            for known in 1..=values.len() {
                match (test_periods(&game, &values[..known]), by_trying_all(&game, &values[..known])) {
                    (PeriodTest::NotBefore(soonest), None) => bound = bound.max(soonest),
                    (found, expected) => {
                        prop_assert_eq!(Some(found), expected.map(PeriodTest::Proved));
                        prop_assert!(known as u64 >= bound);
                        break;
                    }
                }
            }
        }
    }
}
