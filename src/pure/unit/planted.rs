//! Plants known periods that are too long to search for, to see that no rule cuts them.
//!
//! The unit that owns a period is worked out here from the documented rule. A longer prefix than
//! usual then leaves only a few positions to search.

use std::sync::atomic::AtomicBool;

use super::*;
use crate::pure::relabelling::SMALL;
use crate::pure::{Searcher, Technique, is_pure_period, orbit};

const KNOWN: [&str; 11] = [
    "0 1 2 3 1 3 4 1 3 4 5 3 1 3 2 1 4 2",
    "1 1 3 4 3 3 3 5 1 2 2 4 7 3 3 3 5 3 1 5 3",
    "0 1 4 2 8 1 5 2 1 2 1 2 5 1 8 2 4 1 0 1",
    "0 1 4 3 9 1 5 3 1 3 1 3 5 1 9 3 4 1 0 1",
    "1 2 1 2 4 3 1 3 8 5 5 8 3 1 3 4 2 1 2 1 1",
    "10 3 0 1 1 4 0 8 1 7 0 7 1 1 3 5 3 1 1 7 0 7 1 8 0 4 1 1 0 3 10 1",
    "11 2 0 1 1 4 0 8 1 6 0 6 1 1 2 5 2 1 1 6 0 6 1 8 0 4 1 1 0 2 11 1",
    "12 1 6 2 2 9 0 7 2 1 5 3 1 1 9 3 0 1 0 3 9 1 1 3 5 1 2 7 0 9 2 2 6 1 12 1",
    "13 1 6 2 2 8 0 7 2 1 5 3 1 1 8 3 0 1 0 3 8 1 1 3 5 1 2 7 0 8 2 2 6 1 13 1",
    "14 6 2 3 5 1 0 1 1 8 10 7 0 3 3 8 4 2 4 1 9 11 1 5 \
     1 11 9 1 4 2 4 8 3 3 0 7 10 8 1 1 0 1 5 3 2 6 14 1",
    "16 6 1 1 0 2 9 3 4 1 10 3 2 2 5 1 5 9 1 2 2 7 2 4 10 5 8 4 \
     8 5 10 4 2 7 2 2 1 9 5 1 5 2 2 3 10 1 4 3 9 2 0 1 1 6 16 1",
];

/// The known periods, and their repetitions up to the greatest length.
fn known() -> impl Iterator<Item = Vec<u64>> {
    KNOWN.into_iter().flat_map(|text| {
        let period = text.split(' ').map(|value| value.parse().unwrap()).collect_vec();
        assert!(is_pure_period(&period), "{text}");
        (1..=64 / period.len()).map(move |times| period.repeat(times))
    })
}

/// The owner of a period, with a prefix of the given depth or else of the usual one.
fn owner(period: &[u64], depth: Option<usize>) -> Unit {
    let k = period.len();
    let largest = *period.iter().max().unwrap() as usize;
    let peak = Peak::up_to(largest).last().unwrap();
    let at_peak = (1..=k).filter(|j| peak.values().contains(&(period[j - 1] as usize)));
    let anchor = at_peak.map(|j| gcd(j, k)).min().unwrap();
    let block = Block::new(Problem::new(k, None).unwrap(), peak, anchor);

    let read = |a: &Vec<u64>| {
        block.reading_order.iter().map(|p| a[(p + k - 1) % k] as usize).collect_vec()
    };
    let grades = |values: &[usize]| values.iter().map(|&v| *peak.grade(v).start()).collect_vec();
    let leader = orbit(period).iter().map(read).max_by_key(|v| (grades(v), v.clone())).unwrap();
    let values = &leader[1..=depth.unwrap_or(block.depth)];
    let symbol =
        |&value: &usize| if peak.is_large() { usize::from(value >= SMALL) } else { value / 2 };
    let prefix = values.iter().map(symbol).collect_vec();
    // A pooled prefix says too little to make the search short.
    let planted = block.reading_order[1..].iter().copied().zip(values.iter().copied());
    let planted = planted.filter(|_| peak == Peak::Pooled && depth.is_some()).collect();
    Unit { block: Arc::new(block), index: 0, prefix: prefix.into(), piece: Piece::WHOLE, planted }
}

fn times_found(search: Searcher, unit: &Unit, period: &Vec<u64>) -> usize {
    let mut times = 0;
    let note = |orbit: &[Vec<u64>]| times += usize::from(orbit.contains(period));
    search.run(unit, &AtomicBool::new(false), note).unwrap();
    times
}

#[test]
fn no_rule_cuts_a_known_period() {
    for period in known() {
        let is_pooled = period.iter().any(|&value| value >= SMALL as u64);
        let (k, free) = (period.len(), if is_pooled { 9 } else { 13 });
        let unit = owner(&period, Some(k - free));
        assert_eq!(times_found(Searcher::default(), &unit, &period), 1, "{unit}");

        let unit = owner(&period, Some(k - free + 4));
        // Without exclusion, even a prefix of halves leaves 2^k sequences.
        let singly =
            Technique::ALL.iter().filter(|&&t| t != Technique::Exclusion).map(|&t| vec![t]);
        // The last is how a pattern with many large values is searched.
        for off in singly.chain([vec![Technique::Relabelling, Technique::LargeFirst]]) {
            let search = off.iter().copied().fold(Searcher::default(), Searcher::without);
            assert_eq!(times_found(search, &unit, &period), 1, "{unit}, without {off:?}");
        }
    }
}

#[test]
fn a_known_period_has_exactly_one_numbered_unit() {
    for period in known().filter(|period| period.len() < 24) {
        let owner = owner(&period, None);
        let Block { peak, depth, size, .. } = *owner.block;
        let same =
            (0..size).filter(|&index| Some(&prefix::nth(peak, depth, index)) == owner.prefix.get());
        assert_eq!(same.count(), 1, "{owner}");
        assert_eq!(times_found(Searcher::default(), &owner, &period), 1, "{owner}");
    }
}
