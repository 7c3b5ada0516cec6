//! Tests of guesses and witnesses, against the definition.

use super::super::test_values::{by_definition, game};
use super::digest::Digest;
use super::guess::Guesser;
use super::latest::Latest;
use super::meter::Meter;
use super::test_claims::periodic;
use super::witness::Witnesses;
use super::{Hints, Plan, Start};

/// The guess for `heap`, one move at a time, from the values just below it.
pub(super) fn plain_guess(plan: &Plan, start: &Start, below: &[u16], heap: u64) -> u16 {
    let back = |distance: usize| below[below.len() - distance];
    let mut options: Vec<u16> = plan.places(1).into_iter().map(back).collect();
    for place in plan.places(2) {
        options.extend(start.rare.iter().map(|&(part, value)| value ^ back(place + part)));
    }
    (0..).find(|&value| plan.space.is_common(value, heap) && !options.contains(&value)).unwrap()
}

/// A plan that holds 512 + `depth` values, whatever the game's rare heaps are.
fn any_plan(name: &str, mask: u16, has_parity: bool, last_rare: u64, depth: usize) -> Plan {
    let hints = Hints { mask, has_parity, last_rare, heaps: Vec::new() };
    Plan::with_depth(&game(name), periodic(1, 99_999), &hints, depth).unwrap()
}

fn any_start(first: &[u16], rare: Vec<(usize, u16)>) -> Start {
    Start { plan: Digest::default(), digest: Digest::default(), first: first.to_vec(), rare }
}

#[test]
fn guesses_are_the_least_common_values_that_no_move_gives() {
    let mut seed = 1_u64;
    let mut random = |bound: u16| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 48) as u16 % bound
    };
    let longest = format!("4.{}7", "0".repeat(254));
    let games =
        [("0.6", false), ("0.7206", false), ("0.726", true), ("4.26", true), (&longest, false)];
    let mut widened = 0;
    for (name, has_parity) in games {
        for (width, parts) in [(2, 3), (16, 40), (128, 700), (256, 2500), (2048, 30)] {
            let plan =
                any_plan(name, random(width) | 0xfff0 | width | 1, has_parity, parts as u64, 0);
            let rare: Vec<_> = (1..=parts).map(|part| (part, random(width))).collect();
            let start = any_start(&[width - 1], rare);
            let state: Vec<u16> = (0..plan.window).map(|_| random(width)).collect();
            let first = 10_000 + u64::from(random(8));
            let mut latest = Latest::new(first, state);
            let mut guesser = Guesser::new(&plan, &start, &latest);
            Meter::run(&mut |_| true, |meter| guesser.extend(&mut latest, first + 40, meter))
                .unwrap()
                .unwrap();
            for heap in first..first + 40 {
                let expected = plain_guess(&plan, &start, latest.below(heap, plan.window), heap);
                assert_eq!(latest.below(heap + 1, 1), [expected], "{name} {width} {heap}");
            }
            widened +=
                usize::from(width >= 128 && latest.last(40).iter().any(|&value| value >= width));
        }
    }
    assert!(widened > 2, "{widened}");
}

#[test]
fn a_value_is_proved_exactly_if_no_rare_value_below_it_lacks_a_move() {
    // With the mask 0 and no parity, every value is rare. Among the heaps that are raised is 1,222,
    // to which Grundy's game gives the value 0: only its equal parts would be a witness of 0.
    let spaces = [
        ("grundy", 0, false),
        ("0.6", 0, false),
        ("0.7206", 0, false),
        ("0.33", 0, false),
        ("0.126", 5, true),
        ("0.106", 0xd, true),
    ];
    for (name, mask, has_parity) in spaces {
        let (plan, values) = (any_plan(name, mask, has_parity, 0, 500), by_definition(name, 1300));
        let start = any_start(&values[..plan.held()], Vec::new());
        let witnesses = Witnesses::new(&plan, &start);
        let prove = |values: Vec<u16>| {
            let latest = Latest::new(1300, values);
            Meter::run(&mut |_| true, |meter| witnesses.prove(&latest, 1300 - plan.held(), meter))
                .unwrap()
        };
        assert_eq!(prove(values.clone()), Ok(()), "{name}");
        let is_rare = |&heap: &usize| !plan.space.is_common(values[heap], heap as u64);
        for heap in (plan.held()..1300).step_by(7).filter(is_rare) {
            let mut raised = values.clone();
            raised[heap] += 1;
            assert!(
                prove(raised).unwrap_err().starts_with(&format!("heap {heap} is rare")),
                "{name}"
            );
        }
    }
}
