//! Tests of false hints and bad evidence, which must leave a claim unsettled.

use super::super::claim::{PeriodClaim, Verdict};
use super::super::test_values::game;
use super::test_claims::{Engine, open, periodic, start};
use super::test_values::plain_guess;
use super::{Evidence, Hints, Plan, State};

/// A true claim for 0.356, whose proof heap is 14,916.
const SOLUTION: PeriodClaim = PeriodClaim::Periodic { period: 142, preperiod: 7315 };

fn engine() -> Engine {
    Engine::new("0.356", 16_000, 2000)
}

/// Why the evidence does not chain.
fn fault(plan: &Plan, evidence: &[Evidence]) -> String {
    let conclusion = plan.conclude(evidence);
    match conclusion.verdict {
        Verdict::Unsettled(reason) if !conclusion.is_chained => reason,
        _ => panic!("{conclusion:?}"),
    }
}

#[test]
fn one_false_value_in_a_state_breaks_the_chain() {
    for claim in [SOLUTION, open(12_000)] {
        for (heap, change) in [(3999, 1), (3999, 4), (3800, 3), (4000 - 555, 4), (3999, 0x8000)] {
            let mut engine = engine();
            engine.values[heap] ^= change;
            let plan = engine.plan(claim);
            assert!(fault(&plan, &engine.check(&plan).0).starts_with("stretch 2, from heap 7000"));
        }
    }
}

#[test]
fn a_false_continuation_whose_stretches_all_pass_breaks_the_chain() {
    let mut engine = engine();
    engine.values.drain(3000..3100);
    // The states now agree with a cycle that starts 100 heaps too soon.
    for claim in [periodic(142, 7215), SOLUTION] {
        let plan = engine.plan(claim);
        let (evidence, _) = engine.check(&plan);
        assert!(evidence.iter().all(|evidence| evidence.failure().is_none()));
        let expected = "stretch 2, from heap 7000, does not start as the one before it ends";
        assert_eq!(fault(&plan, &evidence), expected);
    }
}

#[test]
fn a_rare_heap_that_the_engine_missed_fails_its_stretch() {
    for (name, last_rare, missed) in [("0.0115", 6856, 23_185), ("0.16", 3604, 13_932)] {
        let mut engine = Engine::new(name, 32_000, 4000);
        engine.hints.last_rare = last_rare;
        let plan = engine.plan(open(31_999));
        let start = start(&plan);
        engine.values.truncate(missed);
        while engine.values.len() < 32_000 {
            let heap = engine.values.len() as u64;
            engine.values.push(plain_guess(&plan, &start, &engine.values, heap));
        }
        let reason = fault(&plan, &engine.check(&plan).0);
        assert!(reason.contains(&format!("failed: heap {missed} is rare")), "{reason}");
    }
}

#[test]
fn a_false_state_to_look_for_leaves_an_open_claim_unsettled() {
    // The claim is false, and a window that never occurs must not pass for one that occurs late.
    let mut engine = engine();
    engine.hints.heaps = vec![4000, 15_000];
    let plan = engine.plan(open(15_999));
    let (honest, _) = engine.check(&plan);
    engine.values[14_999] ^= 4;
    let (evidence, _) = engine.check(&plan);
    let conclusion = plan.conclude(&evidence);
    assert_eq!(conclusion.verdict, Verdict::Unsettled("the state at heap 15000 is false".into()));
    assert!(conclusion.is_chained);
    assert!(fault(&plan, &[evidence[0].clone(), honest[1].clone()]).contains("another window"));
}

#[test]
fn a_false_space_or_last_rare_heap_has_no_start() {
    let Engine { hints, .. } = engine();
    let cases = [
        (Hints { mask: hints.mask ^ 4, ..hints.clone() }, "heap 43 is not rare"),
        (Hints { mask: 0, ..hints.clone() }, "heap 44 is rare"),
        (Hints { last_rare: 44, ..hints.clone() }, "heap 44 is not rare"),
        (Hints { last_rare: 0, ..hints.clone() }, "heap 3 is rare"),
    ];
    for (hints, expected) in cases {
        let plan = Plan::with_depth(&game("0.356"), SOLUTION, &hints, 3000).unwrap();
        let reason = plan.start(&mut |_| true).unwrap().err().unwrap();
        assert!(reason.starts_with(expected), "{reason}");
    }
}

#[test]
fn evidence_must_be_complete_single_and_of_this_plan() {
    let engine = engine();
    let plan = engine.plan(SOLUTION);
    let (evidence, _) = engine.check(&plan);
    let last = evidence.len() - 1;
    assert!(fault(&plan, &[]).ends_with("is missing"));
    for stretch in 0..=last {
        let mut changed = evidence.clone();
        changed.remove(stretch);
        assert!(fault(&plan, &changed).ends_with("is missing"));
        changed.push(evidence[(stretch + 1) % evidence.len()].clone());
        assert!(fault(&plan, &changed).ends_with("is given twice"));
    }

    let change = |change: fn(&mut Engine)| {
        let mut engine = engine.clone();
        change(&mut engine);
        engine
    };
    let others = [
        (engine.clone(), periodic(143, 7314)),
        (engine.clone(), open(14_916)),
        (change(|engine| engine.name = "0.357"), SOLUTION),
        (change(|engine| engine.depth += 1), SOLUTION),
        (change(|engine| engine.hints.mask |= 0x8000), SOLUTION),
        (change(|engine| engine.hints.last_rare += 1), SOLUTION),
        (change(|engine| engine.hints.heaps[2] += 1), SOLUTION),
    ];
    for (other, claim) in others {
        assert!(fault(&other.plan(claim), &evidence).contains("of another game"));
    }
    // A state that the claim does not need is no part of the plan.
    let longer = change(|engine| engine.hints.heaps.push(u64::MAX)).plan(SOLUTION);
    assert!(matches!(longer.conclude(&evidence).verdict, Verdict::True { .. }));
}

#[test]
fn damaged_evidence_is_refused_and_forgeries_do_not_panic() {
    let engine = engine();
    let plan = engine.plan(SOLUTION);
    let (evidence, _) = engine.check(&plan);
    let text = evidence[2].to_text();
    for index in 0..text.len() {
        let mut bytes = text.clone().into_bytes();
        bytes[index] ^= 1;
        assert_eq!(Evidence::from_text(str::from_utf8(&bytes).unwrap()), None);
        assert_eq!(Evidence::from_text(&text[..index]), None);
    }
    let forged = |forge: fn(&mut Evidence)| {
        let mut evidence = evidence.clone();
        forge(&mut evidence[2]);
        fault(&plan, &evidence)
    };
    assert!(forged(|it| it.stretch = usize::MAX).contains("of another game"));
    assert!(forged(|it| it.findings.as_mut().unwrap().compared.clear()).contains("lacks"));
    assert!(forged(|it| it.findings.as_mut().unwrap().first = it.plan).contains("first values"));
}

#[test]
fn stored_evidence_stays_readable() {
    let text = "stretch1 3b6d98c229898735257ea8a0db12dd0c 0 12397454e081519a2065caab615d7f4e \
        e3b0c44298fc1c149afbf4c8996fb924 991b338e7a50cef9b2e04ef4b974f3c3 19 2216558511 \
        c0c89153acad5ab513000de14843293f/5a0abfcec0a2552d4c3da4af55c29b1e/\
        d6f6e9e320039624c08ad49491ed68db/19b0d3825c28a023f6d82c5a85b9e19e/\
        a229af983641391f6189fc136805f322/5a0abfcec0a2552d4c3da4af55c29b1e - - - 2777c4e6";
    let mut engine = engine();
    engine.hints.heaps.clear();
    assert_eq!(engine.check(&engine.plan(SOLUTION)).0, [Evidence::from_text(text).unwrap()]);
}

#[test]
fn a_stretch_fails_without_its_state_or_start() {
    let engine = engine();
    let plan = engine.plan(SOLUTION);
    let (start, other) = (start(&plan), start(&engine.plan(open(9999))));
    let failure = |start, stretch, state: Option<State>| {
        let evidence =
            plan.check(start, stretch, &|_| state.clone(), &mut |_| true, &mut |_, _| {});
        evidence.unwrap().failure().unwrap().to_owned()
    };
    let state = |latest| Some(State { heap: 2000, latest });
    assert_eq!(failure(&start, 1, None), "the state at heap 2000 is missing");
    assert_eq!(failure(&start, 1, engine.state(4000)), "the state at heap 2000 is missing");
    assert_eq!(failure(&start, 1, state(vec![1; 554])), "the state at heap 2000 is too short");
    assert!(failure(&start, 1, state(vec![u16::MAX; 9999])).contains("a value above"));
    assert!(failure(&start, usize::MAX, None).contains("another plan"));
    assert!(failure(&other, 1, engine.state(2000)).contains("another plan"));
}

#[test]
fn work_stops_when_told() {
    let mut engine = engine();
    engine.hints.heaps.clear();
    let endless = engine.plan(periodic(142, 1 << 42));
    assert!(
        endless.check(&start(&endless), 0, &|_| None, &mut |_| false, &mut |_, _| {}).is_none()
    );
    engine.depth = 1 << 28;
    assert!(engine.plan(periodic(142, 1 << 42)).start(&mut |_| false).is_none());
}

#[test]
fn useless_hints_and_absurd_claims_have_no_plan() {
    const MAX: u64 = u64::MAX;
    let Engine { hints, .. } = engine();
    let refusal = |name, claim, hints: &Hints, depth| {
        Plan::with_depth(&game(name), claim, hints, depth).err().unwrap()
    };
    for claim in [periodic(MAX, MAX), periodic(1, MAX), periodic(1 << 43, 0), open(MAX)] {
        assert!(refusal("0.356", claim, &hints, 0).contains("range"));
    }
    assert!(refusal("0.356", periodic(0, 7315), &hints, 0).contains("period is 0"));
    assert!(refusal("0.356", open(0), &hints, 0).contains("too soon"));
    assert!(refusal("0.356", periodic(100, 300), &hints, 0).contains("first cycle"));
    assert!(refusal("0.356", SOLUTION, &hints, usize::MAX).contains("too soon"));
    assert!(refusal("0.356", open(99_999), &hints, 0).contains("second half"));
    assert!(refusal("couples:9999", SOLUTION, &hints, 0).contains("no moves"));
    let cases = [
        (Hints { last_rare: MAX, ..hints.clone() }, "too soon"),
        (Hints { has_parity: true, ..hints.clone() }, "parity"),
        (Hints { heaps: vec![4000, 4000], ..hints.clone() }, "ascending"),
    ];
    for (hints, expected) in cases {
        assert!(refusal("0.356", SOLUTION, &hints, 0).contains(expected));
    }
}

#[test]
fn witnesses_are_sought_well_past_an_early_or_a_late_last_rare_heap() {
    for (last_rare, least) in [(1000, 1 << 20), (48_399_022, 2 * 48_399_022)] {
        let hints = Hints { mask: 0xfffe, has_parity: false, last_rare, heaps: vec![700_000_000] };
        assert!(Plan::new(&game("grundy"), open(800_000_000), &hints).unwrap().held() > least);
    }
}
