//! The search against brute force.

use itertools::Itertools;

use super::{Searcher, Technique};
use crate::pure::{Problem, brute_force};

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
    let expected = brute_force(7, None).collect_vec();
    for off in Technique::ALL.iter().powerset() {
        let search = off.iter().fold(Searcher::default(), |search, &&it| search.without(it));
        assert_eq!(Problem::new(7, None).unwrap().periods(search), expected, "without {off:?}");
    }
}
