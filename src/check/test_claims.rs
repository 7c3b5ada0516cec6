//! Tests of periods and of verdicts.

use super::claim::{PeriodClaim, Verdict};
use super::claim_check::ClaimCheck;
use super::crc;
use super::period::least_period;
use super::test_values::{AMPLE, by_definition, computed, game, game_names};

fn periodic(period: u64, preperiod: u64) -> PeriodClaim {
    PeriodClaim::Periodic { period, preperiod }
}

fn open(max_heap: u64) -> PeriodClaim {
    PeriodClaim::Open { max_heap }
}

fn verdict(text: &str, claim: PeriodClaim, bytes: usize) -> Verdict {
    ClaimCheck::new(&game(text), claim, bytes).advance(u64::MAX, |_, _| {}).unwrap()
}

fn refutation(text: &str, claim: PeriodClaim, bytes: usize) -> String {
    match verdict(text, claim, bytes) {
        Verdict::False(reason) => reason,
        Verdict::Proves { period, preperiod } => format!("{period} from {preperiod} is proved"),
        other => panic!("{text} {claim:?} is {other:?}"),
    }
}

fn is_true(text: &str, claim: PeriodClaim, bytes: usize) -> bool {
    matches!(verdict(text, claim, bytes), Verdict::True { .. })
}

#[test]
fn crc_has_its_check_value() {
    assert_eq!(crc::extend(crc::extend(0, b"1234"), b"56789"), 0xcbf4_3926);
}

#[test]
fn least_period_is_that_of_trying_them_all() {
    for text in game_names() {
        let (game, all) = (game(&text), by_definition(&text, 200));
        for g in (0..40).chain([101, 167, 168, 200]).map(|heaps| &all[..heaps]) {
            let preperiod = |p: usize| (0..g.len() - p).rfind(|&n| g[n] != g[n + p]);
            let mut pairs =
                (1..g.len()).map(|p| (p as u64, preperiod(p).map_or(0, |n| n as u64 + 1)));
            let proved = pairs.find(|&(p, v)| game.proof_heap(p, v) < g.len() as u64);
            assert_eq!(least_period(&game, g), proved, "{text} {}", g.len());
        }
    }
}

#[test]
fn published_rows_are_true() {
    let rows = [
        ("0.77", periodic(12, 71), 8, 0x3396_d09e),
        ("0.07", periodic(34, 53), 9, 0xeab4_5648),
        ("couples:4", periodic(5, 24), 5, 0x00cd_d6cd),
        ("0.0", periodic(1, 0), 0, 0x41d9_12ff),
        ("0.156", periodic(349, 3479), 23, 0x9d59_fca5),
        ("0.6", open(10_000), 248, 0x774b_7f54),
    ];
    for (text, claim, max_value, digest) in rows {
        assert_eq!(verdict(text, claim, AMPLE), Verdict::True { max_value, digest }, "{text}");
    }
}

#[test]
fn near_misses_are_false_and_never_true() {
    for text in game_names() {
        let values = computed(&game(&text), AMPLE, 400);
        let Some((p, v)) = least_period(&game(&text), &values) else { continue };
        let proof = game(&text).proof_heap(p, v);
        assert!(is_true(&text, periodic(p, v), AMPLE) && is_true(&text, open(proof - 1), AMPLE));
        let cramped = verdict(&text, periodic(p, v), 60);
        assert!(matches!(cramped, Verdict::True { .. } | Verdict::Unsettled(_)), "{text}");
        let periods = [2 * p, 3 * p, 35 * p, p + 1, p / 2, p / 3].map(|p| periodic(p, v));
        let others = [periodic(p, v + 1), periodic(p, v.wrapping_sub(1)), open(proof)];
        for claim in periods.into_iter().chain(others) {
            refutation(&text, claim, AMPLE);
            assert!(claim == periodic(p, u64::MAX) || !is_true(&text, claim, 60), "{text}");
        }
    }
}

#[test]
fn each_test_of_a_cycle_can_fail() {
    assert_eq!(refutation("0.77", periodic(6, 71), AMPLE), "the period fails at heap 77");
    assert!(refutation("0.77", periodic(12, 72), AMPLE).starts_with("heap 71 is no exception"));
    assert!(refutation("0.77", periodic(24, 71), AMPLE).ends_with("length 12"));
    // These patterns hold until the end of their tests is near.
    assert_eq!(refutation("couples:999", periodic(1, 0), AMPLE), "the period fails at heap 1000");
    assert_eq!(refutation("0.4", periodic(1, 0), AMPLE), "the period fails at heap 3");
}

#[test]
fn a_period_may_be_longer_than_the_memory() {
    // With no splits, a few values are enough. This game has a cycle of 40 zeros and 40 ones.
    let text = format!("0.{}3", "0".repeat(39));
    assert!(is_true(&text, periodic(80, 0), 0));
    assert!(refutation(&text, periodic(240, 0), 0).ends_with("length 80"));
    assert!(refutation(&text, periodic(120, 0), 0).starts_with("the period fails"));
    // The 16,193 values of this cycle would take 32 kB.
    let expected = Verdict::True { max_value: 24, digest: 0xfeb0_1b07 };
    assert_eq!(verdict("0.7146", periodic(16_193, 3994), 30_000), expected);
}

#[test]
fn absurd_claims_end() {
    const MAX: u64 = u64::MAX;
    let claims = [(0, 0), (0, MAX), (MAX, MAX), (MAX - 58, 0), (12 << 40, 71), (12, MAX)];
    for claim in claims.map(|(p, v)| periodic(p, v)).into_iter().chain([open(MAX)]) {
        refutation("0.77", claim, 1 << 20);
        assert!(matches!(verdict("0.006", claim, 999), Verdict::False(_) | Verdict::Unsettled(_)));
    }
    assert!(is_true("0.77", open(0), 0));
    assert!(matches!(verdict("0.104", open(9999), 9999), Verdict::Unsettled(_)));
    assert!(is_true(&format!("couples:{MAX}"), open(999), AMPLE));
}

#[test]
fn a_check_resumes_exactly_and_shows_each_value_once() {
    let long = format!("0.{}3", "0".repeat(39));
    let cases = [
        ("0.156", periodic(349, 3479), 9000, 20_000),
        ("0.77", periodic(24, 71), AMPLE, 1),
        ("0.6", open(500), AMPLE, 999),
        ("0.6", open(500), 500, 999),
        (&long, periodic(80, 0), 0, 1),
        ("0.7146", periodic(16_193, 3994), 30_000, 299_999),
    ];
    for (text, claim, bytes, steps) in cases {
        let game = game(text);
        let [mut whole, mut cut] = [(); 2].map(|()| ClaimCheck::new(&game, claim, bytes));
        let (expected, mut shown) = (whole.advance(u64::MAX, |_, _| {}), Vec::new());
        assert!(!cut.is_tested());
        let mut show = |first, values: &[u16]| {
            assert_eq!(first, shown.len() as u64);
            shown.extend_from_slice(values);
        };
        while cut.advance(steps, &mut show).is_none() {
            cut = ClaimCheck::restore(&game, claim, &cut.save()).unwrap();
        }
        assert_eq!((cut.advance(1, |_, _| {}), cut.steps()), (expected, whole.steps()));
        assert_eq!(shown, computed(&game, AMPLE, cut.heaps_done() as usize));
        assert_eq!(Some(&cut.max_value()), shown.iter().max());
        assert!(cut.is_tested() && cut.heaps_done() <= cut.heaps_needed());
    }
}

#[test]
fn a_period_is_untested_until_a_value_should_recur() {
    let mut check = ClaimCheck::new(&game("0.77"), periodic(12, 71), AMPLE);
    while check.advance(1, |_, _| {}).is_none() {
        assert_eq!(check.is_tested(), check.heaps_done() > 82);
    }
    assert_eq!((check.heaps_done(), check.heaps_needed()), (168, 168));
}

#[test]
fn bad_data_are_refused_and_forgeries_do_not_panic() {
    for (text, claim, bytes) in [("0.77", periodic(12, 71), 500), ("0.0003", periodic(8, 0), 0)] {
        let (other, game) = (game("0.7"), game(text));
        let mut check = ClaimCheck::new(&game, claim, bytes);
        while check.heaps_done() + 3 < check.heaps_needed() {
            assert_eq!(check.advance(1, |_, _| {}), None);
        }
        let data = check.save();
        assert!(ClaimCheck::restore(&other, claim, &data).is_none());
        assert!(ClaimCheck::restore(&game, open(5), &data).is_none());
        for index in 0..data.len() {
            assert!(ClaimCheck::restore(&game, claim, &data[..index]).is_none());
            for change in [1, 0x10, 0xff] {
                let mut data = data.clone();
                data[index] ^= change;
                assert!(ClaimCheck::restore(&game, claim, &data).is_none());
                data.truncate(data.len() - 4);
                data.extend(crc::extend(0, &data).to_le_bytes());
                if let Some(mut forged) = ClaimCheck::restore(&game, claim, &data) {
                    forged.advance(9999, |_, _| {});
                }
            }
        }
    }
}
