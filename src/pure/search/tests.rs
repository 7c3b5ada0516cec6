//! The search against brute force.

use itertools::Itertools;

use super::{Cube, Searcher, Technique, patterns};
use crate::pure::{Problem, Unit, brute_force};

#[test]
fn search_equals_brute_force() {
    let uncapped = (1..=8).map(|k| (k, None));
    let capped = [(5, 0), (9, 3), (10, 2), (10, 3), (12, 2), (17, 1)];
    for (k, limit) in uncapped.chain(capped.map(|(k, limit)| (k, Some(limit)))) {
        let expected = brute_force(k, limit).collect_vec();
        for search in [Searcher::default(), Searcher::default().without(Technique::Simd)] {
            assert_eq!(Problem::new(k, limit).unwrap().periods(search), expected, "{k}, {limit:?}");
        }
    }
}

#[test]
fn no_combination_of_techniques_changes_the_periods() {
    for k in [6, 7] {
        let expected = brute_force(k, None).collect_vec();
        for off in Technique::ALL.iter().powerset() {
            let search = off.iter().fold(Searcher::default(), |search, &&it| search.without(it));
            assert_eq!(Problem::new(k, None).unwrap().periods(search), expected, "without {off:?}");
        }
    }
}

#[test]
fn large_values_are_pooled_unless_they_are_many_or_nearly_a_subgroup() {
    let pays = |large: &[usize]| {
        let domain = |p| if large.contains(&p) { 0x7f00 } else { 0xff };
        patterns::pooling_pays(&(0..27).map(domain).collect_vec())
    };
    assert!(pays(&[0, 9, 18]) && pays(&[0, 1, 2, 3, 4, 5, 6, 26]));
    assert!(!pays(&[0, 3, 6, 9, 12, 15, 21, 24]) && !pays(&(0..11).collect_vec()));
}

/// The orbits of a unit, from searches that take turns, each for a moment, with the cubes as text in between.
fn in_turns(unit: &Unit, searches: &[Searcher]) -> (Vec<Vec<u64>>, usize) {
    let (mut cubes, mut found) = (vec![Cube::whole(searches[0], unit)], Vec::new());
    for (turn, search) in searches.iter().cycle().enumerate() {
        let mut polls = 0..2;
        let (mut goes_on, mut visit) =
            (|| polls.next().is_some(), |orbit: &[Vec<u64>]| found.push(orbit[0].clone()));
        if search.run_while(unit, &mut cubes, &mut goes_on, &mut visit).is_ok() {
            return (found.into_iter().sorted().collect(), turn);
        }
        cubes = serde_json::from_str(&serde_json::to_string(&cubes).unwrap()).unwrap();
    }
    unreachable!()
}

fn orbits(unit: &Unit) -> Vec<Vec<u64>> {
    let mut found = Vec::new();
    Searcher::default().run(unit, &false.into(), |orbit| found.push(orbit[0].clone())).unwrap();
    found.into_iter().sorted().collect()
}

#[test]
fn pieces_and_stops_lose_no_period_and_repeat_none() {
    let (usual, plain) = (Searcher::default(), Searcher::default().without(Technique::Relabelling));
    let units = Problem::new(20, None).unwrap().units();
    for (has_large, step) in [(false, 23), (true, 1)] {
        let (mut periods, mut stops) = (0, 0);
        for unit in units.with_large(has_large).step_by(step) {
            let (expected, mut all) = (orbits(&unit), Vec::new());
            for piece in unit.pieces().filter(|_| !expected.is_empty()) {
                let (found, turns) = in_turns(&piece, &[usual]);
                // Without relabellings a piece is slow, so the first with a period stands for the others.
                if periods == 0 && all.is_empty() && !found.is_empty() {
                    assert_eq!(in_turns(&piece, &[plain, usual]).0, found, "{piece}");
                    assert_eq!(in_turns(&piece, &[usual, plain]).0, found, "{piece}");
                }
                all.extend(found);
                stops += turns;
            }
            assert_eq!(all.into_iter().sorted().collect_vec(), expected, "{unit}");
            periods += expected.len();
        }
        assert!(periods > 10 && stops > 50, "{periods}, {stops}");
    }
}
