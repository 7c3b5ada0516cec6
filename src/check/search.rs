//! An exhaustive search for the pure periods of one length.
//!
//! Each position has a set of *candidates* for its value, and is *known* when one is left. Six
//! rules strike out candidates that cannot be right. When they do no more, the search tries each
//! candidate of one position in turn. What it finds is checked against the definition, so all that
//! a reader must confirm is that no rule strikes out a value of a period that is sought.
//!
//! For u coprime to k, j -> u·j maps the splits of each position onto those of its image, and so
//! maps periods to periods. Only the lexicographically greatest of each orbit is sought, and then
//! its whole orbit is reported.
//!
//! Here position j has the index j - 1.

use std::collections::VecDeque;

use super::pure::{first_failure, multipliers, orbit};

/// The greatest length. Its values are at most 32, so that their xors are below 64.
pub(crate) const MAX_LENGTH: usize = 64;
/// About how many pieces a long search is cut into.
const PIECES: usize = 2000;
/// About how many steps pass between calls of the callback. A step is one look at a split.
const STEPS_PER_CALL: u64 = 1_000_000;

/// A set of numbers below 64, in which bit x stands for x.
type Set = u64;

fn members(mut set: Set) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let least = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1;
        Some(least)
    })
}

/// The only member of a set, if it has just one.
fn known(set: Set) -> Option<u32> {
    (set != 0 && set & (set - 1) == 0).then(|| set.trailing_zeros())
}

/// The numbers from 0 to `top`.
fn up_to(top: u32) -> Set {
    Set::MAX >> 63_u32.saturating_sub(top)
}

/// Every x xor y, for x in one set and y in the other.
fn xors(xs: Set, ys: Set) -> Set {
    members(xs).fold(0, |all, x| all | xor_each(x, ys))
}

/// Every x xor y, for y in the set.
pub(super) fn xor_each(x: u32, ys: Set) -> Set {
    /// The answers for each x below 8, and each set of numbers below 8.
    static SMALL: [[u8; 256]; 8] = {
        let (mut table, mut i) = ([[0; 256]; 8], 0);
        while i < 8 * 256 * 8 {
            let (x, ys, y) = (i / 8 / 256, i / 8 % 256, i % 8);
            table[x][ys] |= ((ys >> y) as u8 & 1) << (x ^ y);
            i += 1;
        }
        table
    };
    match u16::try_from(ys) {
        // The three low bits of x act within each byte of the set, and the next one swaps the bytes.
        Ok(ys) if x < 16 => {
            let bytes = ys.to_le_bytes().map(|byte| SMALL[x as usize % 8][usize::from(byte)]);
            u16::from_le_bytes(bytes).rotate_left(x & 8).into()
        }
        _ => members(ys).fold(0, |all, y| all | 1 << (x ^ y)),
    }
}

/// A part of a search: the candidates of each position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Piece(Vec<Set>);

/// Cuts up the search for the periods of this length with no value above `limit`, always in the
/// same way. Each period comes from exactly one piece. None unless the length is from 1 to
/// `MAX_LENGTH`.
pub(crate) fn pieces(length: usize, limit: Option<u64>) -> Option<Vec<Piece>> {
    if !(1..=MAX_LENGTH).contains(&length) {
        return None;
    }
    // A position has at most ceil(k/2) different options, which bounds their mex: only an even
    // position of an even length has one split more, and two of its splits give 0.
    let top = limit.unwrap_or(u64::MAX).min(length.div_ceil(2) as u64) as u32;
    let mut rules = Rules::new(length);
    let (mut pieces, mut queue) = (Vec::new(), VecDeque::from([Piece(vec![up_to(top); length])]));
    while pieces.len() + queue.len() < PIECES {
        let Some(piece) = queue.pop_front() else { break };
        match rules.branches(&piece) {
            Some(branches) => queue.extend(branches),
            None => pieces.push(piece),
        }
    }
    pieces.extend(queue);
    Some(pieces)
}

/// All the periods that come from one piece, in whole orbits. `go_on` is told the steps spent since
/// it was last called, now and then and at the end. If it says false before the end, the result is
/// None.
pub(crate) fn search(piece: &Piece, mut go_on: impl FnMut(u64) -> bool) -> Option<Vec<Vec<u64>>> {
    let mut rules = Rules::new(piece.0.len());
    let (mut periods, mut stack) = (Vec::new(), vec![piece.clone()]);
    while let Some(piece) = stack.pop() {
        if rules.steps >= STEPS_PER_CALL && !go_on(std::mem::take(&mut rules.steps)) {
            return None;
        }
        if let Some(branches) = rules.branches(&piece) {
            stack.extend(branches);
            continue;
        }
        let sequence: Vec<u64> = piece.0.iter().map(|set| set.trailing_zeros().into()).collect();
        let orbit = orbit(&sequence);
        if first_failure(&sequence).is_none() && orbit.last() == Some(&sequence) {
            periods.extend(orbit);
        }
    }
    go_on(rules.steps);
    Some(periods)
}

struct Rules {
    /// For each position, the pairs of different positions that add up to it.
    splits: Vec<Vec<(usize, usize)>>,
    /// For each position, whether it is twice some position, and so has the option 0.
    is_double: Vec<bool>,
    /// For each multiplier u, the pairs of positions j and u·j that differ, in order of j.
    images: Vec<Vec<(usize, usize)>>,
    /// The open splits of the position in hand, each with the options that it could give.
    open: Vec<(usize, usize, Set)>,
    steps: u64,
}

impl Rules {
    fn new(k: usize) -> Self {
        let partner = |j: usize, i: usize| (j + k - i - 1) % k;
        let splits = |j| (0..k).map(|i| (i, partner(j, i))).filter(|(a, b)| a < b).collect();
        let image =
            |u| (0..k).map(|j| (j, (u * (j + 1) - 1) % k)).filter(|(a, b)| a != b).collect();
        Self {
            splits: (0..k).map(splits).collect(),
            is_double: (0..k).map(|j| (0..k).any(|i| partner(j, i) == i)).collect(),
            images: multipliers(k).into_iter().map(image).collect(),
            open: Vec::new(),
            steps: 0,
        }
    }

    /// A piece for each candidate of one unknown position, unless the rules refute it. None if
    /// every position is known. Position 1 goes first, for rule 6, and then one with fewest
    /// candidates.
    fn branches(&mut self, Piece(sets): &Piece) -> Option<Vec<Piece>> {
        let unknown = (0..sets.len()).filter(|&j| known(sets[j]).is_none());
        let j = unknown.min_by_key(|&j| (j != 0, sets[j].count_ones()))?;
        let branch = |value: u32| {
            let mut sets = sets.clone();
            sets[j] = 1 << value;
            self.narrow(&mut sets).map(|()| Piece(sets))
        };
        Some(members(sets[j]).filter_map(branch).collect())
    }

    /// Applies the rules until they change nothing. None if some position has no candidate left.
    fn narrow(&mut self, sets: &mut [Set]) -> Option<()> {
        loop {
            let before = sets.to_vec();
            self.keep_greatest(sets)?;
            (0..sets.len()).try_for_each(|j| self.narrow_at(j, sets))?;
            if *sets == before {
                return Some(());
            }
        }
    }

    /// Rules 1 to 5, which say that the value at `j` is the mex of its options. Sets only shrink,
    /// so whatever is worked out from them here stays true as they do.
    fn narrow_at(&mut self, j: usize, sets: &mut [Set]) -> Option<()> {
        // A split with both ends known gives a *sure* option, and any other is *open*.
        let mut sure = Set::from(self.is_double[j]);
        // The options that at least one open split could give, and that at least two could.
        let (mut once, mut twice) = (0, 0);
        let value = known(sets[j]);
        self.open.clear();
        self.steps += self.splits[j].len() as u64;
        for &(a, b) in &self.splits[j] {
            let (x, other) = match (known(sets[a]), known(sets[b])) {
                (Some(x), Some(y)) => {
                    sure |= 1 << (x ^ y);
                    continue;
                }
                (Some(x), None) => (Some(x), b),
                (None, y) => (y, a),
            };
            let mut possible = Set::MAX;
            if let Some(x) = x {
                // Rule 1: the value at j is no option, so the other end does not make it one.
                if let Some(value) = value {
                    keep(&mut sets[other], !(1 << (x ^ value)))?;
                }
                possible = xor_each(x, sets[other]);
            }
            (once, twice) = (once | possible, twice | (once & possible));
            self.open.push((a, b, possible));
        }

        // Rule 2: the value is no sure option.
        keep(&mut sets[j], !sure)?;
        // Rule 3: the value is at most the first number that cannot be an option. And since n open
        // splits give at most n more options, it is at most the (n + 1)th that is not sure.
        let out_of_reach = members(!sure).nth(self.open.len()).unwrap_or(64);
        keep(&mut sets[j], up_to((sure | once).trailing_ones().min(out_of_reach)))?;

        // Every number below the least candidate is an option. These must come from open splits.
        let needed = (up_to(sets[j].trailing_zeros()) >> 1) & !sure;
        let none_to_spare = needed.count_ones() as usize == self.open.len();
        for &(a, b, possible) in &self.open {
            let only_here = needed & possible & !twice;
            let must_give = if only_here != 0 {
                // Rule 4: a split gives the needed option that no other can. It cannot give two.
                1 << known(only_here)?
            } else if none_to_spare {
                // Rule 5: with as many needed options as open splits, each gives a needed one.
                needed
            } else {
                continue;
            };
            for (end, other) in [(a, b), (b, a)] {
                let allowed = xors(must_give, sets[other]);
                keep(&mut sets[end], allowed)?;
            }
        }
        Some(())
    }

    /// Rule 6: the period that is sought is no less than its image under u. So if a_uj = a_j at
    /// every position before j, then a_uj is at most a_j, and hence at most the greatest candidate
    /// at j.
    fn keep_greatest(&self, sets: &mut [Set]) -> Option<()> {
        for pairs in &self.images {
            for &(j, image) in pairs {
                let allowed = up_to(sets[j].checked_ilog2()?);
                keep(&mut sets[image], allowed)?;
                if known(sets[j]).is_none() || sets[image] != sets[j] {
                    break;
                }
            }
        }
        Some(())
    }
}

/// Strikes out the candidates that are not `allowed`. None if that leaves none.
fn keep(set: &mut Set, allowed: Set) -> Option<()> {
    *set &= allowed;
    (*set != 0).then_some(())
}
