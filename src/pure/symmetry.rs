//! The multipliers j -> u·j, for u coprime to the length. They map periods to periods, because they
//! map the splits of j onto the splits of u·j.

use crate::base::cycle::gcd;

/// The u in 1 … length that are coprime to the length.
pub(super) fn multipliers(length: usize) -> impl Iterator<Item = usize> {
    (1..=length).filter(move |&u| gcd(u, length) == 1)
}

/// The sequence a_u, a_2u, … a_ku.
fn image(sequence: &[u64], u: usize) -> Vec<u64> {
    let k = sequence.len();
    (1..=k).map(|j| sequence[(u * j - 1) % k]).collect()
}

/// The different images of a sequence under the multipliers, in ascending order.
pub fn orbit(sequence: &[u64]) -> Vec<Vec<u64>> {
    let mut images: Vec<_> = multipliers(sequence.len()).map(|u| image(sequence, u)).collect();
    images.sort_unstable();
    images.dedup();
    images
}
