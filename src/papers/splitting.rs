//! She-loves-me, and the games in which small heaps may not be split.

use std::iter::repeat_n;

use itertools::{Itertools, chain};

use super::{PaperClaim, Topic, TopicResults};
use crate::Result;
use crate::batch::Context;
use crate::heap::{Pattern, Solution};
use crate::table::spaced;

pub(super) static SHE_LOVES_ME: Topic = Topic {
    cost: 0.1,
    claims: &["she-loves-me-rule"],
    tables: &[],
    figures: &[],
    compute: she_loves_me,
};

pub(super) static UNSPLITTABLE: Topic = Topic {
    cost: 0.1,
    claims: &["unsplittable-odd", "unsplittable-period", "unsplittable-preperiod"],
    tables: &[],
    figures: &[],
    compute: unsplittable,
};

pub(super) fn solve(game: &str, max_heap: u64) -> Result<Solution> {
    Solution::new(&game.parse()?, max_heap)
}

fn she_loves_me(_: &Context) -> Result<TopicResults> {
    const PUBLISHED: &str = "the next player wins iff an even number of heaps are odd";
    const CORRECTED: &str = "the next player wins iff an odd number of heaps are even";
    let solution = solve("4.0", 100)?;
    let positions =
        (1..=5).flat_map(|heaps| (2..=10).combinations_with_replacement(heaps)).collect_vec();
    // The first position that breaks the rule "so many heaps, modulo 2, have this parity".
    let exception = |parity: u64, count: usize| {
        positions.iter().find(|heaps| {
            let predicted = heaps.iter().filter(|&heap| heap % 2 == parity).count() % 2 == count;
            solution.sum_value(heaps).map(|value| value != 0) != Ok(predicted)
        })
    };
    let (computed, note) = match (exception(1, 0), exception(0, 1)) {
        (None, _) => (PUBLISHED, String::new()),
        (Some(heaps), corrected) => (
            if corrected.is_none() { CORRECTED } else { "neither rule holds" },
            format!(
                "heaps {} break the published rule; {} positions were tried",
                spaced(heaps),
                positions.len()
            ),
        ),
    };
    let claim = PaperClaim::compare(PUBLISHED, computed).erratum(CORRECTED).note(note);
    Ok(TopicResults { claims: vec![claim], ..TopicResults::default() })
}

/// The values before the cycle, from heap 1, and one cycle, when heaps 1 to `n` may not be split.
fn shape(n: u64) -> Result<[Vec<u64>; 2]> {
    let solution = solve(&format!("couples:{n}"), 10_000)?;
    let Some(Pattern { period, preperiod, .. }) = solution.period() else {
        return Ok([vec![], vec![]]);
    };
    let start = preperiod.max(1);
    Ok([1..start, start..start + period]
        .map(|heaps| heaps.filter_map(|heap| solution.value(heap)).collect()))
}

/// Values with their runs shortened: `0x4 1..5`.
fn runs(values: impl IntoIterator<Item = u64>) -> String {
    let stretches =
        values.into_iter().map(|value| (value, value, 1)).coalesce(|a, b| match (a, b.0) {
            ((0, _, count), 0) => Ok((0, 0, count + 1)),
            ((first @ 1.., last, _), next) if next == last + 1 => Ok((first, next, 1)),
            _ => Err((a, b)),
        });
    spaced(stretches.map(|(first, last, count)| match count {
        1 => [first, last].iter().dedup().join(".."),
        _ => format!("0x{count}"),
    }))
}

fn unsplittable(_: &Context) -> Result<TopicResults> {
    let for_each = |sizes: &[u64], text: &dyn Fn(u64) -> Result<String>| {
        sizes
            .iter()
            .map(|&n| Ok(format!("n={n}: {}", text(n)?)))
            .process_results(|mut all| all.join("; ")) as Result<String>
    };
    let zeros = |count: u64| repeat_n(0, count as usize);
    let whole = |[before, cycle]: [Vec<u64>; 2]| {
        format!("{} ({})", runs(before), runs(cycle)).trim().to_owned()
    };
    let (odd, powers) = ([1, 3, 5, 7, 9], [4, 12, 28]);
    let claims = vec![
        PaperClaim::compare(
            for_each(&odd, &|n| Ok(whole([zeros(n - 1).collect(), (0..=n).collect()])))?,
            for_each(&odd, &|n| shape(n).map(whole))?,
        )
        .note("the cycle is in brackets, and 0x4 is four zeros"),
        PaperClaim::compare(
            for_each(&powers, &|n| Ok(runs(chain([n + 1], 1..=n))))?,
            for_each(&powers, &|n| shape(n).map(|[_, cycle]| runs(cycle)))?,
        ),
        PaperClaim::compare(
            for_each(&powers, &|n| Ok(runs(chain!(zeros(n), 1..=n, 1..=n + 1, 1..n, [0]))))?,
            for_each(&powers, &|n| shape(n).map(|[before, _]| runs(before)))?,
        )
        .erratum(for_each(&powers, &|n| {
            Ok(runs(chain!(zeros(n), 1..=n, [0], 1..=n + 1, 1..=n + 1, 1..n, [0])))
        })?)
        .note("G(2n + 1) = 0, and 1..n+1 comes twice; perhaps a fault of the scan"),
    ];
    Ok(TopicResults { claims, ..TopicResults::default() })
}
