//! The definition of a pure period, and of the properties that reports name.
//!
//! This is the oracle for the search, and shares nothing with it. A slice holds a_1 … a_k.

/// The options of a position, counted from 1: a_i xor a_(position - i) for i = 1 … k, in that
/// order, with indices taken modulo k.
pub fn options(sequence: &[u64], position: usize) -> impl Iterator<Item = u64> + Clone {
    // The values before the position pair off from both ends, and so do the rest.
    let k = sequence.len().max(1);
    let (before, rest) = sequence.split_at((position % k + k - 1) % k);
    let [before, rest] = [before, rest].map(|part| part.iter().zip(part.iter().rev()));
    before.chain(rest).map(|(a, b)| a ^ b)
}

/// The least value that is not among `values`.
pub fn mex(values: impl Iterator<Item = u64> + Clone) -> u64 {
    let mut least = 0;
    while values.clone().any(|value| value == least) {
        least += 1;
    }
    least
}

/// The first position, counted from 1, whose value is not the mex of its options.
pub fn first_failure(sequence: &[u64]) -> Option<usize> {
    (1..=sequence.len()).find(|&j| sequence[j - 1] != mex(options(sequence, j)))
}

/// Whether the sequence has a value, and each of its values is the mex of its options.
pub fn is_pure_period(sequence: &[u64]) -> bool {
    !sequence.is_empty() && first_failure(sequence).is_none()
}

/// Whether the sequence is not a repetition of a shorter one.
pub fn is_primitive(sequence: &[u64]) -> bool {
    let k = sequence.len();
    !(1..k).any(|p| k.is_multiple_of(p) && sequence[p..] == sequence[..k - p])
}

/// Whether the sequence is a palindrome followed by 1, as the conjecture says every period is.
pub fn conjecture_holds(sequence: &[u64]) -> bool {
    matches!(sequence, [body @ .., 1] if body.iter().eq(body.iter().rev()))
}
