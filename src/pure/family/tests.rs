//! The finite check against long members, and the notation.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::Control;
use crate::pure::options;

fn family(pattern: &str) -> Family {
    pattern.parse().unwrap()
}

#[test]
fn every_notation_of_a_pattern_gives_one_family() {
    for pattern in [
        "1 (3 0)^n 3 0 1^2",
        "1,(3,0)^(n+1),1,1",
        "[1 {3 0}^{n + 1} (1)^2]",
        "1 (3 0)ⁿ 3 0 1 1 5^0",
    ] {
        assert_eq!(family(pattern).to_string(), "1 (3 0)^n 3 0 1 1");
    }
    assert_eq!(family("(2^2n 3)^2").to_string(), "(2 2)^n 3 (2 2)^n 3");
    for (pattern, cause) in [
        ("2 3 3 2 1", "needs an exponent n"),
        ("(2^n 3)^n", "inside another"),
        ("2^m", "`m` is not an exponent"),
        ("2^n^2", "must follow a value"),
        ("()^n", "must follow a value"),
        ("(2^n", "not closed"),
        ("2^n)", "none is open"),
        ("2^n 1^99999999999999", "at most 10000 values"),
        ("2^n 1^700", "more than 5000 values"),
    ] {
        let message = pattern.parse::<Family>().unwrap_err().to_string();
        assert!(message.contains(cause), "{pattern}: {message}");
    }
}

#[test]
fn a_decision_names_the_least_failure_from_any_start() {
    let alternate = family("3 7 1 5 2 6 3 2 2 6 2^n 6 2 2 3 2 2 3 1 5 3 1");
    let failures = [0, 4, 7, 10, u32::MAX].map(|from| alternate.decide(from).first_failure);
    assert_eq!(failures, [Some(0), Some(5), Some(9), None, None]);
    assert!(alternate.is_surely_primitive() && !family("(0 1)^n").is_surely_primitive());
    assert_eq!(family("2^n").decide(u32::MAX).first_failure, Some(u32::MAX.into()));
}

#[test]
fn the_known_families_are_discovered_once_from_their_members() {
    let known = ["2^n 3 3 2^n 1", "3 7 1 5 2 6 3 2 2 6 2^n 6 2 2 3 2 2 3 1 5 3 1"].map(family);
    let periods = [known[0].member(1), known[0].member(2), known[1].member(4)];
    let found = Family::discover(&periods, &Control::default()).unwrap();
    for (known, from) in known.into_iter().zip([1, 10]) {
        let alike = found.iter().filter(|(family, _)| family.member(70) == known.member(70));
        assert_eq!(alike.collect_vec(), [&(known, from)]);
    }
    assert!(found.iter().all(|(family, from)| is_pure_period(&family.member(*from as usize + 90))));
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    /// This is the theorem itself, which holds whether or not the members are periods.
    #[test]
    fn past_the_threshold_a_cycle_more_changes_no_options(
        pattern in "([0-7] ){0,2}(\\(([0-7] ){1,3}\\)\\^n ([0-7] ){0,2}){1,2}",
        past in 0..3usize,
    ) {
        let family = family(&pattern);
        let positions = |n| {
            let member = family.member(n);
            let options = |j| options(&member, j).fold(0u8, |set, option| set | 1 << option);
            let all: BTreeSet<_> = (1..=member.len()).map(|j| (member[j - 1], options(j))).collect();
            (all, options(member.len()))
        };
        let n = family.threshold() + past;
        prop_assert_eq!(positions(n), positions(n + family.cycle()));
    }

    #[test]
    fn no_text_makes_the_notation_panic(text in "[0-2n()^+ ,{}ⁿ]{0,12}") {
        if let Ok(family) = text.parse::<Family>() {
            prop_assert_eq!(family.to_string().parse::<Family>(), Ok(family));
        }
    }
}
