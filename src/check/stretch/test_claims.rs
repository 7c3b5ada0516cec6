//! Tests of the verdicts from true hints, against `ClaimCheck`.

use super::super::claim::{PeriodClaim, Verdict};
use super::super::claim_check::ClaimCheck;
use super::super::crc;
use super::super::space::Space;
use super::super::test_values::{AMPLE, computed, game};
use super::plan::middle;
use super::{Conclusion, Evidence, Hints, Plan, Start, State};

pub(super) fn periodic(period: u64, preperiod: u64) -> PeriodClaim {
    PeriodClaim::Periodic { period, preperiod }
}

pub(super) fn open(max_heap: u64) -> PeriodClaim {
    PeriodClaim::Open { max_heap }
}

/// Stands in for an engine: it has some values, and makes hints and states of them.
#[derive(Clone)]
pub(super) struct Engine {
    pub(super) name: &'static str,
    pub(super) values: Vec<u16>,
    pub(super) hints: Hints,
    pub(super) depth: usize,
}

impl Engine {
    /// The true values of so many heaps, with a state at each multiple of `spacing`.
    pub(super) fn new(name: &'static str, heaps: usize, spacing: usize) -> Self {
        let values = computed(&game(name), AMPLE, heaps);
        let width = (usize::from(*values.iter().max().unwrap()) + 1).next_power_of_two();
        let space = Space::best(&game(name), &values, width, heaps);
        let is_rare = |&heap: &u64| !space.is_common(values[heap as usize], heap);
        let hints = Hints {
            mask: space.mask,
            has_parity: space.phase.is_some(),
            last_rare: (1..heaps as u64).rfind(is_rare).unwrap(),
            heaps: (0..=heaps as u64).step_by(spacing).collect(),
        };
        Self { name, values, hints, depth: 3000 }
    }

    pub(super) fn plan(&self, claim: PeriodClaim) -> Plan {
        Plan::with_depth(&game(self.name), claim, &self.hints, self.depth).unwrap()
    }

    pub(super) fn state(&self, heap: u64) -> Option<State> {
        let first = heap.checked_sub(self.hints.last_rare + 512)?;
        Some(State { heap, latest: self.values.get(first as usize..heap as usize)?.to_vec() })
    }

    /// The evidence of all stretches, by way of its text, and the values that they showed.
    pub(super) fn check(&self, plan: &Plan) -> (Vec<Evidence>, Vec<u16>) {
        let (start, mut shown) = (start(plan), Vec::new());
        let check = |stretch| {
            let mut next = plan.heaps(stretch).start;
            let mut visit = |first, values: &[u16]| {
                assert_eq!(first, next);
                next += values.len() as u64;
                shown.extend_from_slice(values);
            };
            let state_at = |heap| self.state(heap);
            let evidence = plan.check(&start, stretch, &state_at, &mut |_| true, &mut visit);
            let text = evidence.as_ref().unwrap().to_text();
            assert!(!text.contains([',', '"', '\'', '\n']));
            assert_eq!(Evidence::from_text(&text), evidence);
            evidence.unwrap()
        };
        ((0..plan.stretches()).map(check).collect(), shown)
    }

    /// The conclusion on a claim whose stretches must chain, and show this engine's values.
    fn conclusion(&self, claim: PeriodClaim) -> Conclusion {
        let plan = self.plan(claim);
        let (mut evidence, shown) = self.check(&plan);
        evidence.reverse();
        let conclusion = plan.conclude(&evidence);
        assert!(conclusion.is_chained, "{} {claim:?} {conclusion:?}", self.name);
        let needed = ClaimCheck::new(&game(self.name), claim, 0).heaps_needed();
        assert!(shown == self.values[..needed as usize], "{} {claim:?}", self.name);
        conclusion
    }

    /// Asserts that the claim is confirmed just as `ClaimCheck` confirms it. Gives both repeats.
    fn confirm(&self, claim: PeriodClaim) -> [Option<(u64, u64)>; 2] {
        let mut plain = ClaimCheck::new(&game(self.name), claim, AMPLE);
        let Conclusion { verdict, repeat, .. } = self.conclusion(claim);
        assert!(matches!(verdict, Verdict::True { .. }), "{} {claim:?} {verdict:?}", self.name);
        assert_eq!(Some(verdict), plain.advance(u64::MAX, |_, _| {}), "{}", self.name);
        [repeat, plain.repeat()]
    }

    fn refutation(&self, claim: PeriodClaim) -> String {
        match self.conclusion(claim).verdict {
            Verdict::False(reason) => reason,
            other => panic!("{} {claim:?} is {other:?}", self.name),
        }
    }
}

pub(super) fn start(plan: &Plan) -> Start {
    plan.start(&mut |_| true).unwrap().unwrap()
}

/// Games with their least periods and preperiods. The parity counts in the first three.
const SOLVED: [(&str, u64, u64); 8] = [
    ("0.0506", 240, 4119),
    ("0.0704", 4, 3200),
    ("0.1704", 6642, 1613),
    ("0.356", 142, 7315),
    ("0.7146", 16_193, 3994),
    ("0.3776", 442, 3255),
    ("4.3044", 72, 10_000),
    ("4.7266", 5, 6424),
];

#[test]
fn crcs_join() {
    let bytes: Vec<u8> = (0..1000_u32).map(|n| (n * n % 251) as u8).collect();
    for (first, second) in (0..=1000).step_by(25).map(|cut| bytes.split_at(cut)) {
        let joined = crc::join(crc::extend(0, first), crc::extend(0, second), second.len() as u64);
        assert_eq!(joined, bytes.iter().fold(0, |crc, &byte| crc::extend(crc, &[byte])));
    }
}

#[test]
fn periods_are_confirmed_and_near_misses_refuted() {
    for (name, p, v) in SOLVED {
        let engine = Engine::new(name, game(name).proof_heap(2 * p, v) as usize + 1, 1501);
        assert!(engine.plan(periodic(p, v)).stretches() > 1);
        assert_eq!(engine.confirm(periodic(p, v)), [None, None]);
        assert!(engine.refutation(periodic(2 * p, v)).ends_with(&format!("length {p}")));
        assert!(engine.refutation(periodic(p, v + 1)).contains("is no exception"));
        for (p, v) in [(p, v - 1), (p / 2, v), (p + 1, v), (p + v, 0)] {
            assert!(engine.refutation(periodic(p, v)).starts_with("the period fails"));
        }
    }
}

#[test]
fn open_claims_are_confirmed() {
    let games = [
        ("0.104", 20_000),
        ("0.167", 20_000),
        ("4.404", 20_000),
        ("couples", 45_000),
        ("grundy", 76_000),
    ];
    for (name, heaps) in games {
        Engine::new(name, heaps, heaps / 8).confirm(open(heaps as u64 - 1));
    }
}

#[test]
fn a_late_largest_value_is_common_if_the_mask_has_its_bit() {
    // Heap 22,778 is the first with the value 64.
    let mut engine = Engine::new("0.56", 30_000, 5000);
    engine.hints.mask |= 0xff00;
    engine.confirm(open(29_999));
    engine.hints.mask &= !64;
    let plan = engine.plan(open(29_999));
    assert!(engine.check(&plan).0[3].failure().unwrap().starts_with("heap 22778 is rare"));
}

#[test]
fn open_claims_near_the_proof_heap_are_settled_by_a_state_at_the_middle() {
    for (name, p, v) in SOLVED {
        let proof = game(name).proof_heap(p, v);
        let mut engine = Engine::new(name, (proof + 2 * p + 4000) as usize, 1501);
        assert!(engine.refutation(open(proof + 2 * p)).starts_with(&format!("the period {p} ")));
        // With other states they may be unsettled, but are never judged wrongly.
        assert!(!matches!(engine.conclusion(open(proof - 1)).verdict, Verdict::False(_)));
        assert!(!matches!(engine.conclusion(open(proof)).verdict, Verdict::True { .. }));

        let window = engine.hints.last_rare + 512;
        engine.hints.heaps = vec![middle(&game(name), proof - 1) + window];
        engine.confirm(open(proof - 1));
        engine.hints.heaps = vec![middle(&game(name), proof) + window];
        assert_eq!(
            engine.refutation(open(proof)),
            format!("the period {p} holds from heap {v}, and is proved")
        );
        // This window first occurs one heap before the middle.
        engine.hints.heaps[0] += p - 1;
        assert!(matches!(engine.conclusion(open(proof)).verdict, Verdict::Unsettled(_)));
    }
}

#[test]
fn witnesses_and_the_longest_repeat_need_enough_depth() {
    let mut engine = Engine::new("0.106", 1_300_000, 100_000);
    assert_eq!(engine.conclusion(open(199_999)).repeat, None);
    // At this depth, one of the later heaps has a witness that is not held.
    let plan = engine.plan(open(1_299_999));
    let reason = "heap 1238638 is rare or needs two parts above 4611";
    assert_eq!(engine.check(&plan).0[12].failure(), Some(reason));
    engine.depth = 1 << 20;
    let [repeat, expected] = engine.confirm(open(1_299_999));
    assert!(repeat == expected && repeat.is_some());
    // This repeat begins at heap 7,457, long before the values that are held.
    let engine = Engine { depth: 1 << 20, ..Engine::new("0.356", 1_100_000, 600_000) };
    assert_eq!(engine.conclusion(open(1_099_999)).repeat, None);
}
