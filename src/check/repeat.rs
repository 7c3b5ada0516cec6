//! The longest run at the end of some values that has occurred before.

/// A repeat is sought among this many of the last values.
pub(super) const WINDOW: usize = 1 << 20;

/// Its period, which is the least that gives the longest repeat within the window, and its whole length. Both are 0 if
/// the last value is new there.
pub(super) fn longest_repeat(values: &[u16]) -> (u64, u64) {
    let back = |distance: usize| values[values.len() - 1 - distance];
    let count = values.len().min(WINDOW);
    // This is the Z-algorithm, from the end. `lengths[p]` values equal those p before them, and of the periods so far,
    // `furthest` has the repeat that reaches furthest back.
    let (mut lengths, mut furthest, mut best) = (vec![0; count], 0, 0);
    for period in 1..count {
        let covered = (furthest + lengths[furthest]).saturating_sub(period);
        let mut length = covered.min(lengths[period - furthest]);
        while period + length < count && back(length) == back(period + length) {
            length += 1;
        }
        lengths[period] = length;
        if period + length > furthest + lengths[furthest] {
            furthest = period;
        }
        if length > lengths[best] {
            best = period;
        }
    }
    let agreeing =
        (best..values.len()).take_while(|&far| best > 0 && back(far) == back(far - best));
    (best as u64, agreeing.count() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_sequence_of_bits_has_the_repeat_that_trying_all_gives() {
        for bits in 2..1u32 << 13 {
            let values: Vec<u16> =
                (0..bits.ilog2()).map(|place| (bits >> place & 1) as u16).collect();
            let length = |p: usize| {
                (p..values.len()).rev().take_while(|&n| values[n] == values[n - p]).count()
            };
            let best =
                (1..values.len()).rev().filter(|&p| length(p) > 0).max_by_key(|&p| length(p));
            assert_eq!(
                longest_repeat(&values),
                best.map_or((0, 0), |p| (p as u64, length(p) as u64))
            );
        }
    }
}
