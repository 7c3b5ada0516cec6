//! Tests of pure periods and of the search for them.

use super::pure::{conjecture_holds, first_failure, is_primitive, mex, options, orbit};
use super::search::{MAX_LENGTH, pieces, search, xor_each};

fn found(length: usize, limit: Option<u64>) -> Vec<Vec<u64>> {
    let pieces = pieces(length, limit).unwrap();
    let mut periods: Vec<_> = pieces.iter().flat_map(|p| search(p, |_| true).unwrap()).collect();
    periods.sort_unstable();
    periods
}

/// The periods among all sequences with values up to `top`, in lexicographic order.
fn by_brute_force(length: u32, top: u64) -> Vec<Vec<u64>> {
    let base = top + 1;
    let digits = |n: u64| (0..length).rev().map(|place| n / base.pow(place) % base).collect();
    (0..base.pow(length)).map(digits).filter(|s: &Vec<u64>| first_failure(s).is_none()).collect()
}

#[test]
fn the_definition_accepts_a_counterexample() {
    let mut sequence = [0, 1, 4, 1, 4, 2, 1, 2, 1, 2, 1, 2, 5, 1, 2, 6, 0, 2];
    assert_eq!(first_failure(&sequence), None);
    assert_eq!(options(&sequence, 1), [1, 2, 3, 5, 7]);
    assert_eq!(options(&sequence, 18), [0, 1, 6, 7]);
    assert!(is_primitive(&sequence) && !conjecture_holds(&sequence));
    assert_eq!(orbit(&sequence).len(), 6);
    sequence[0] = u64::MAX;
    assert_eq!(first_failure(&sequence), Some(1));
}

#[test]
fn small_cases_of_the_definition() {
    assert_eq!(
        [&[][..], &[0], &[1], &[0, 2]].map(first_failure),
        [Some(1), Some(1), None, Some(2)]
    );
    assert_eq!([&[][..], &[1, 0, 0], &[0, 2, u64::MAX]].map(mex), [0, 2, 1]);
    assert_eq!([&[1][..], &[0, 1, 0], &[0, 1, 0, 1]].map(is_primitive), [true, true, false]);
    assert_eq!([&[1][..], &[2, 2, 1], &[2, 3, 1]].map(conjecture_holds), [true, true, false]);
    assert_eq!(orbit(&[3, 2, 2, 3, 1]), [[2, 3, 3, 2, 1], [3, 2, 2, 3, 1]]);
    assert_eq!((options(&[], 1), options(&[1], usize::MAX)), (vec![], vec![0]));
}

#[test]
fn the_table_of_xors_agrees_with_the_definition() {
    for (x, ys) in (0..18).flat_map(|x| (0..1 << 17).map(move |ys: u64| (x, ys))) {
        let plain: u64 = (0..17).map(|y| (ys >> y & 1) << (x ^ y)).sum();
        assert_eq!(xor_each(x, ys), plain, "{x}, {ys:b}");
    }
}

#[test]
fn the_search_agrees_with_brute_force() {
    // The first of these try one value more than the proved bound.
    for length in 1..=6_u32 {
        let top = u64::from(length.div_ceil(2)) + 1;
        assert_eq!(found(length as usize, None), by_brute_force(length, top));
    }
    for (length, top) in [(4, 0), (7, 4), (8, 3), (10, 2), (14, 1)] {
        assert_eq!(found(length as usize, Some(top)), by_brute_force(length, top));
    }
}

#[test]
fn the_search_gives_the_published_counts() {
    assert_eq!([10, 11, 12, 13].map(|length| found(length, None).len()), [58, 51, 134, 135]);
}

#[test]
fn a_hopeless_search_can_be_stopped() {
    assert_eq!((pieces(0, None), pieces(MAX_LENGTH + 1, None)), (None, None));
    let pieces = pieces(MAX_LENGTH, Some(u64::MAX)).unwrap();
    assert!((1000..3000).contains(&pieces.len()));
    let stop = |steps: u64| {
        assert!((1_000_000..2_000_000).contains(&steps));
        false
    };
    assert_eq!(search(&pieces[pieces.len() / 2], stop), None);
}
