//! The pure-period search against the definition and known figures.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use itertools::Itertools;
use mexhunt::pure::{self, Counts, Error, Problem, Searcher, Technique};

fn problem(length: usize, value_limit: Option<u64>) -> Problem {
    Problem::new(length, value_limit).unwrap()
}

fn count(problem: Problem) -> Counts {
    let stop = AtomicBool::new(false);
    let mut total = Counts::default();
    for unit in problem.units().iter() {
        let mut counts = Counts::default();
        Searcher::default().run(&unit, &stop, |orbit| counts.add_orbit(orbit)).unwrap();
        total += counts;
    }
    total
}

fn without<'a>(techniques: impl IntoIterator<Item = &'a Technique>) -> Searcher {
    techniques.into_iter().fold(Searcher::default(), |search, &technique| search.without(technique))
}

#[test]
fn counts_are_the_known_ones() {
    // The paper's to length 10. It has 50 at length 11.
    let known = [1, 2, 1, 2, 3, 6, 7, 18, 13, 58, 51, 134, 135, 450, 251, 1410, 847];
    for (k, periods) in (1..).zip(known) {
        let counts = count(problem(k, None));
        assert_eq!((counts.periods, counts.counterexamples), (periods, 0), "length {k}");
    }
}

#[test]
fn the_conjecture_fails_at_length_18() {
    let periods = problem(18, Some(7)).periods(Searcher::default());
    let failures = periods.iter().filter(|period| !pure::conjecture_holds(period)).collect_vec();
    assert_eq!((periods.len(), failures.len()), (3942, 156));
    assert_eq!(failures.iter().filter(|period| period[17] == 2).count(), 60);
    assert_eq!(failures[0], &[0, 1, 2, 1, 6, 5, 1, 2, 1, 2, 1, 5, 3, 1, 5, 3, 0, 1]);
}

#[test]
fn no_single_technique_changes_the_periods() {
    for (k, limit) in [(11, None), (12, None), (13, None), (14, Some(6)), (15, Some(4))] {
        let expected = problem(k, limit).periods(Searcher::default());
        for technique in Technique::ALL {
            let found = problem(k, limit).periods(without([technique]));
            assert_eq!(found, expected, "length {k} without {}", technique.name());
        }
    }
}

/// Lengths this short hold no period with a large value, but they do have units that look for one.
#[test]
fn large_values_are_refuted_with_and_without_their_techniques() {
    let plain = without(&[Technique::Relabelling, Technique::LargeFirst]);
    assert_eq!(problem(17, None).periods(plain), pure::periods(17).unwrap());
}

#[test]
fn a_limit_keeps_exactly_the_periods_within_it() {
    for k in 11..=15 {
        let all = pure::periods(k).unwrap();
        for limit in (0..=8).chain([u64::MAX]) {
            let within = all.iter().filter(|period| period.iter().all(|&v| v <= limit));
            let found = problem(k, Some(limit)).periods(Searcher::default());
            assert_eq!(found, within.cloned().collect_vec(), "length {k}, limit {limit}");
        }
    }
}

#[test]
fn long_lengths_hold_the_repetitions_of_their_divisors() {
    for (k, limit) in [(32, 2), (33, 3), (34, 2), (63, 1), (64, 1)] {
        let periods = problem(k, Some(limit)).periods(Searcher::default());
        let repeated = periods.iter().filter(|period| !pure::is_primitive(period)).cloned();
        let expected: BTreeSet<_> = (1..k)
            .filter(|d| k % d == 0)
            .flat_map(|d| problem(d, Some(limit)).periods(Searcher::default()))
            .map(|period| period.repeat(k / period.len()))
            .collect();
        assert_eq!(repeated.collect::<BTreeSet<_>>(), expected, "length {k}");
    }
}

#[test]
fn counts_describe_the_list() {
    for k in [1, 12, 15] {
        let periods = pure::periods(k).unwrap();
        let counts = count(problem(k, None));
        let orbits = periods.iter().map(|period| pure::orbit(period)).unique();
        let primitive = periods.iter().filter(|period| pure::is_primitive(period));
        assert_eq!(counts.orbits, orbits.count() as u64);
        assert_eq!(counts.primitive, primitive.count() as u64);
        assert_eq!(counts.max_value, periods.iter().flatten().copied().max());
    }
    assert_eq!(count(problem(4, Some(0))), Counts::default());
}

#[test]
fn units_have_distinct_labels_and_one_order() {
    let units = problem(18, None).units();
    let labels = units.iter().map(|unit| unit.to_string()).collect_vec();
    assert!(labels.iter().all_unique());
    assert_eq!(labels, (0..).map_while(|i| Some(units.get(i)?.to_string())).collect_vec());
    assert_eq!(labels.len(), units.count());
}

/// Stored checkpoints and shards rely on these.
#[test]
fn units_keep_their_meaning() {
    let units = problem(18, None).units();
    let label = |index| units.get(index).unwrap().to_string();
    assert_eq!(label(6), "length 18, peak 2-3 at 1, halves 18:0 17:0 2:0 16:0 3:0");
    assert_eq!(
        label(units.count() - 1),
        "length 18, peak 8+ at 18, large 1:1 17:0 2:0 16:0 3:0 15:0"
    );

    let stop = AtomicBool::new(false);
    let period = vec![2, 2, 2, 2, 3, 3, 2, 2, 2, 2, 1];
    let mut owners = Vec::new();
    for unit in problem(11, Some(5)).units().iter() {
        let note = |orbit: &[_]| owners.extend(orbit.contains(&period).then(|| unit.to_string()));
        Searcher::default().run(&unit, &stop, note).unwrap();
    }
    assert_eq!(owners, ["length 11, values to 5, peak 2-3 at 1, halves 11:0 10:1 2:1"]);
}

#[test]
fn a_raised_flag_stops_an_endless_unit() {
    let units = problem(64, None).units();
    let stop = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(std::time::Duration::from_millis(50));
            stop.store(true, Ordering::Relaxed);
        });
        let mut large = (units.count() / 2..).map_while(|index| units.get(index));
        assert!(large.any(|unit| Searcher::default().run(&unit, &stop, |_| ()).is_err()));
    });
}

#[test]
fn impossible_lengths_are_refused() {
    assert_eq!(pure::periods(0), Err(Error::Length(0)));
    assert_eq!(Problem::new(65, Some(1)), Err(Error::Length(65)));
}
