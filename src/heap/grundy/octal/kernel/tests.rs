//! Each kernel, on every back end, against what its documentation says.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

fn check_mark<const W: usize>(ranks: &[u16], lags: &[Lag], blocks: usize) {
    let mut expected = vec![[[0; LANES]; W]; blocks];
    for (heap, lag) in itertools::iproduct!(0..LANES * blocks, lags) {
        let option = (ranks[100 + heap - lag.distance as usize] as u32 ^ lag.xor) as usize;
        if option < 32 * W {
            expected[heap / LANES][option / 32][heap % LANES] |= 1 << (option % 32);
        }
    }
    for backend in Backend::available() {
        let mut marks = vec![[[0; LANES]; W]; blocks];
        let (first, second) = lags.split_at(lags.len() / 2);
        backend.mark(ranks, 100, &first.iter().copied().collect(), &mut marks);
        backend.mark(ranks, 100, &second.iter().copied().collect(), &mut marks);
        assert_eq!(marks, expected, "{backend:?}");
    }
}

fn check_settle<const W: usize>(mexes: &[usize], lags: &[(u32, u32)], bound: usize) {
    let lags = lags.iter().map(|&(distance, xor)| Lag { distance, xor }).collect_vec();
    let has = |marks: &[[Word; W]], heap: usize, option: usize| {
        marks[heap / LANES][option / 32][heap % LANES] >> (option % 32) & 1 == 1
    };
    let give = |marks: &mut [[Word; W]], heap: usize, option: usize| {
        if option < 32 * W {
            marks[heap / LANES][option / 32][heap % LANES] |= 1 << (option % 32);
        }
    };
    let mut before = vec![[[0; LANES]; W]; 2 * GROUP / LANES];
    for (heap, mex) in mexes.iter().enumerate() {
        (0..mex % (32 * W)).for_each(|option| give(&mut before, heap, option));
    }
    let (mut after, mut expected, bound) = (before.clone(), Vec::new(), 32 * W - bound);
    for heap in 0..GROUP {
        let Some(rank) = (0..bound).find(|&option| !has(&after, heap, option)) else { break };
        expected.push(rank as u16);
        for lag in &lags {
            give(&mut after, heap + lag.distance as usize, rank ^ lag.xor as usize);
        }
    }
    expected.truncate(expected.len() / LANES * LANES);
    let near = Near::new(&lags.into_iter().collect(), W);
    for backend in Backend::available() {
        let (mut marks, mut ranks) = (before.clone(), [0; GROUP]);
        let settled = backend.settle(&near, bound, &mut marks, &mut ranks);
        assert_eq!(ranks[..settled], expected, "{backend:?}");
        if settled == GROUP {
            assert_eq!(marks[GROUP / LANES..], after[GROUP / LANES..], "{backend:?}");
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn settle_takes_each_mex_and_passes_on_its_options(
        mexes in vec(prop_oneof![9 => 0..20usize, 1 => 0..256usize], 2 * GROUP),
        lags in vec((1..GROUP as u32, prop_oneof![0..16u32, 0..256u32]), 0..20),
        bound in 0..4usize,
    ) {
        check_settle::<1>(&mexes, &lags, bound);
        check_settle::<2>(&mexes, &lags, bound);
        check_settle::<3>(&mexes, &lags, bound);
        check_settle::<5>(&mexes, &lags, bound);
        check_settle::<8>(&mexes, &lags, bound);
    }

    #[test]
    fn mark_gives_every_option(
        ranks in vec(prop_oneof![0..40u16, 0..BLANK, Just(BLANK)], 200),
        lags in vec((1..=100u32, prop_oneof![0..32u32, 0..256u32]), 0..30),
        blocks in 0..12usize,
    ) {
        let lags: Vec<_> = lags.iter().map(|&(distance, xor)| Lag { distance, xor }).collect();
        check_mark::<1>(&ranks, &lags, blocks);
        check_mark::<2>(&ranks, &lags, blocks);
        check_mark::<3>(&ranks, &lags, blocks);
        check_mark::<5>(&ranks, &lags, blocks);
        check_mark::<8>(&ranks, &lags, blocks);
    }

    #[test]
    fn mark_plane_gives_every_option(
        plane in vec(prop_oneof![0..16u8, Just(0x80)], 100 + STRIPE),
        lags in vec((0..=100u32, 0..256u32), 0..12),
    ) {
        let options = |heap: usize| {
            let sources = lags.iter().map(|&(distance, xor)| (plane[100 + heap - distance as usize], xor));
            sources.filter(|&(rank, _)| rank < 16).fold(0u16, |set, (rank, xor)| set | 1 << (u32::from(rank) ^ xor & 15))
        };
        let expected = [0, 1].map(|byte| std::array::from_fn(|heap| options(heap).to_le_bytes()[byte]));
        for backend in Backend::available() {
            let mut marks = [[0; STRIPE]; 2];
            for some in lags.chunks(5) {
                backend.mark_plane(&plane, 100, &some.iter().map(|&(distance, xor)| Lag { distance, xor }).collect(), &mut marks);
            }
            prop_assert_eq!(marks, expected);
        }
    }

    #[test]
    fn scans_see_every_match(pairs in vec((0..128u16, 0..128u16), 0..400), high: u16) {
        let (a, b): (Vec<_>, Vec<_>) = pairs.iter().map(|&(a, b)| (a ^ high, b)).unzip();
        for (backend, low) in itertools::iproduct!(Backend::available(), 0..128) {
            let is_match = |&(a, b): &(u16, u16)| a ^ b == low;
            prop_assert_eq!(backend.find_xor(&a, &b, low ^ high), pairs.iter().rposition(is_match));
            let mut counts = vec![1; pairs.len()];
            backend.count_xor(&a, &b, low ^ high, -1, &mut counts);
            prop_assert!(counts.iter().map(|&count| count == 0).eq(pairs.iter().map(is_match)));
        }
    }

    #[test]
    fn collect_takes_the_stamped_values(stamps in vec(254..=255u8, 320), before: [u64; 5]) {
        let mut expected = before;
        stamps.iter().positions(|&mark| mark == 255).for_each(|value| expected[value / 64] |= 1 << (value % 64));
        for backend in Backend::available() {
            let mut found = before;
            backend.collect(&stamps, 255, &mut found);
            prop_assert_eq!(found, expected);
        }
    }

    #[test]
    fn sift_lists_every_new_value(
        (bits, last) in (0..=15usize, 0..1usize << 15),
        values in vec(any::<u16>(), 2 * CHUNK + TILE),
        sets in vec(any::<u64>(), 512),
        (shift, start, end) in (0..TILE, 0..100usize, 0..=CHUNK),
        is_nearly_full: bool,
    ) {
        let (bound, values) = (1usize << bits, values.iter().map(|value| value % (1 << bits)).collect_vec());
        let fuller = |&set: &u64| if is_nearly_full { set | set.rotate_left(7) | set.rotate_left(29) } else { set };
        let found = sets.iter().map(fuller).take(bound.max(BAND) / 64).collect_vec();
        let (b, a) = values.split_at(CHUNK);
        for backend in Backend::available() {
            let horizon = (last % bound + 1).next_multiple_of(backend.horizon_step());
            let is_new = |&xor: &u16| usize::from(xor) < horizon && found[usize::from(xor) / 64] >> (xor % 64) & 1 == 0;
            let expected = (start..end).map(|i| a[shift + i] ^ b[i]).filter(is_new).sorted().collect_vec();
            let (mut larger, mut smaller, mut new) = (Strip::EMPTY, Strip::EMPTY, Strip::EMPTY);
            backend.fill(&mut larger, a);
            backend.fill(&mut smaller, b);
            let count = backend.sift(Pairs::new(&larger, shift, &smaller, start..end), &found, horizon, &mut new);
            prop_assert_eq!(&new.values()[..count].iter().copied().sorted().collect_vec(), &expected);
        }
    }

    #[test]
    fn cover_unites_shifted_stretches(
        ones in vec(0..4800usize, 0..600),
        offsets in prop::array::uniform8(vec(0..=344u32, 0..3)),
    ) {
        let mut bitmap = [0u8; 600];
        ones.iter().for_each(|one| bitmap[one / 8] |= 1 << (one % 8));
        let mut expected = [0u64; COVER_WORDS];
        for (bit, shift) in itertools::iproduct!(0..64 * COVER_WORDS, 0..8) {
            for &offset in &offsets[shift] {
                let source = 8 * (offset as usize + 8) - shift + bit;
                expected[bit / 64] |= u64::from(bitmap[source / 8] >> (source % 8) & 1) << (bit % 64);
            }
        }
        for backend in Backend::available() {
            prop_assert_eq!(backend.cover(&bitmap, &offsets), expected);
        }
    }
}
