//! Tests the vector operations on sets against plain bit sets, on every back end and width.

use itertools::{Itertools, iproduct};
use proptest::prelude::*;

use super::ring::{Mirror, Ring};
use super::sets::{Relation, Sets, members};
use crate::base::simd::Backend;
use crate::base::simd::lanes::{Lanes, MAX_LANES, Routine};

#[derive(Clone, Debug)]
struct Case {
    sets: Vec<u64>,
    other: u64,
    position: usize,
}

impl Routine for Case {
    type Output = ();

    fn run<Short: Lanes, Long: Lanes>(self) {
        self.check::<Short, 1>();
        self.check::<Short, 2>();
        self.check::<Long, 1>();
        self.check::<Long, 5>();
    }
}

impl Case {
    fn check<L: Lanes, const PLANES: usize>(&self) {
        let all = (1 << (8 * PLANES)) - 1;
        let plain = self.sets.iter().take(L::COUNT).map(|set| set & all).collect_vec();
        let (k, other) = (plain.len(), self.other & all);
        let p = self.position % k;
        let sets = Sets::<L, PLANES>::from_slice(&plain);
        let same = |found: Sets<L, PLANES>, expected: &dyn Fn(usize) -> u64| {
            let mut ring = Ring::new(k);
            ring.write(found);
            assert_eq!(ring.to_array()[..k], (0..k).map(expected).collect_vec());
        };

        same(sets.nim_sums(other), &|j| {
            iproduct!(members(plain[j]), members(other).collect_vec())
                .fold(0, |sums, (a, b)| sums | 1 << (a ^ b))
                & all
        });
        let below = Relation::new(|value, smaller| smaller < value);
        same(sets.image(&below), &|j| (1 << plain[j].checked_ilog2().unwrap_or(0)) - 1);
        let later = L::indices().exceeds(L::splat(p as u8));
        same(sets.without_least(later), &|j| plain[j] & plain[j].wrapping_sub(u64::from(j > p)));

        let mut sizes = [0; MAX_LANES];
        sets.sizes().store(&mut sizes);
        let occupied = sets.is_empty().not().bits();
        for (j, set) in plain.iter().enumerate() {
            assert_eq!(
                (u32::from(sizes[j]), occupied >> j & 1 == 1),
                (set.count_ones(), *set != 0)
            );
        }

        let (mut ring, mut mirror) = (Ring::new(k), Mirror::new(k));
        ring.write(sets);
        mirror.write(sets);
        same(ring.plus(p), &|j| plain[(j + p) % k]);
        same(ring.minus(p), &|j| plain[(j + k - p) % k]);
        same(mirror.partners(p), &|q| plain[(p + k - q) % k]);
    }
}

/// Mostly sparse sets, whose nim-sums are not simply everything.
fn set() -> impl Strategy<Value = u64> {
    prop::collection::vec(any::<u64>(), 1..6).prop_map(|words| words.iter().fold(!0, |a, b| a & b))
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn vectors_agree_with_bit_sets(
        sets in prop::collection::vec(set(), 1..=MAX_LANES),
        other in set(),
        position in 0..MAX_LANES,
    ) {
        let case = Case { sets, other, position };
        Backend::available().into_iter().for_each(|backend| backend.run(case.clone()));
    }
}
