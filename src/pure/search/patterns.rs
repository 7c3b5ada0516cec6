//! Patterns: the ways to say of each position only whether its value is small or large.
//!
//! A large value needs the eight small ones as options, and a split with one large end supplies none of
//! them. So only a few of its splits may be such, which leaves few patterns.

use super::context::UnitContext;
use super::{Stopped, leader};
use crate::pure::relabelling::{SMALL, SMALL_VALUES};

/// Takes the domains of a pattern, each of which is all small or all large.
type Visit<'a> = &'a mut dyn FnMut(&mut UnitContext, &[u64]) -> Result<(), Stopped>;

/// Shows `visit` each pattern that a leader in the unit could have.
pub(super) fn for_each_pattern(context: &mut UnitContext, visit: Visit) -> Result<(), Stopped> {
    let mut stack = vec![(context.unit.domains(), context.live_images())];
    while let Some((mut domains, mut live_images)) = stack.pop() {
        context.count_node()?;
        if !keep_enough_splits(&mut domains)
            || leader::narrow(context.unit, &mut live_images, &mut domains).is_err()
        {
            continue;
        }
        let is_mixed = |&&p: &&usize| domains[p] > SMALL_VALUES && domains[p] & SMALL_VALUES != 0;
        let Some(&p) = context.unit.reading_order().iter().find(is_mixed) else {
            if keep_enough_splits(&mut domains) {
                visit(context, &domains)?;
            }
            continue;
        };
        for values in [SMALL_VALUES, !SMALL_VALUES] {
            let mut child = domains.clone();
            child[p] &= values;
            stack.push((child, live_images));
        }
    }
    Ok(())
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
