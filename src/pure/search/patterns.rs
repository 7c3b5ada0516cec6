//! Patterns: the ways to say of each position only whether its value is small or large.
//!
//! A large value needs the eight small ones as options, and a split with one large end supplies none of
//! them. So only a few of its splits may be such, which leaves few patterns.

use super::context::UnitContext;
use super::cube::Cube;
use super::leader;
use crate::pure::relabelling::{SMALL, SMALL_VALUES};

/// Decides one more position of a cube, and adds the two results to the context's. If none is left, it gives the
/// pattern, unless no leader could have that. Each of its domains is all small or all large.
pub(super) fn step(context: &mut UnitContext, mut cube: Cube) -> Option<Vec<u64>> {
    let Cube { domains, live_images, .. } = &mut cube;
    if !keep_enough_splits(domains)
        || leader::narrow(context.unit, live_images, domains).is_err()
        || !context.unit.may_own(domains)
    {
        return None;
    }
    let is_mixed = |&&p: &&usize| domains[p] > SMALL_VALUES && domains[p] & SMALL_VALUES != 0;
    let Some(&p) = context.unit.reading_order().iter().find(is_mixed) else {
        return keep_enough_splits(domains).then_some(cube.domains);
    };
    for values in [SMALL_VALUES, !SMALL_VALUES] {
        let mut child = cube.clone();
        child.domains[p] &= values;
        context.cubes.push(child);
    }
    None
}

/// Whether it is quicker to find a pattern's small values first. That leaves each split of two large values free, which
/// lets too much pass if there are many. The bounds are from timings at lengths up to 30.
pub(super) fn pooling_pays(pattern: &[u64]) -> bool {
    let k = pattern.len();
    let large: Vec<usize> = (0..k).filter(|&p| pattern[p] > SMALL_VALUES).collect();
    let count = large.len();
    let mixed_splits =
        |j: &usize| large.iter().filter(|&p| pattern[(j + k - p) % k] <= SMALL_VALUES).count();
    // If the large positions are nearly a subgroup, such as the multiples of 3, few of their splits have one small end.
    let is_near_subgroup = || 3 * large.iter().map(mixed_splits).sum::<usize>() < count * count;
    count <= k / 4 || k >= 25 && count <= k / 3 + 1 && !is_near_subgroup()
}

/// Makes small each position that has too few splits left for a large value. False if one cannot be.
fn keep_enough_splits(domains: &mut [u64]) -> bool {
    let k = domains.len();
    // Bit p stands for a large position p, and bits k - q and 2k - q for a small position q.
    let (mut large, mut small) = (0u64, 0u128);
    for (p, &domain) in domains.iter().enumerate() {
        large |= u64::from(domain & SMALL_VALUES == 0) << p;
        small |= u128::from(domain <= SMALL_VALUES) << ((k - p) % k);
    }
    small |= small << k;
    for (j, domain) in domains.iter_mut().enumerate() {
        let mixed_splits = (large & (small >> (k - j)) as u64).count_ones() as usize;
        // No position has more different options than half its length, rounded up.
        if mixed_splits + SMALL > k.div_ceil(2) {
            *domain &= SMALL_VALUES;
        }
    }
    !domains.contains(&0)
}
