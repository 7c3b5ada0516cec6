//! The *kernels*: the engine's inner loops, each with a version for every back end.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx512;
mod portable;

pub use crate::simd::Backend;

/// Heaps that share a vector.
pub const LANES: usize = 8;
/// Ranks are below this. It is itself the rank of a heap that offers no common option.
pub const BLANK: u16 = 256;
/// Heaps that [`Backend::mark_plane`] marks at once.
pub const STRIPE: usize = 256;
/// The values in a set of [`Targets`].
pub const TARGETS: usize = 8;
/// The words of a bitmap that [`Backend::cover`] makes at once.
pub const COVER_WORDS: usize = 31;

/// Thirty-two ranks, as one bit each, for each of eight heaps.
pub type Word = [u32; LANES];

macro_rules! dispatch {
    ($backend:expr, $function:ident $(::<$size:ident>)? ($($argument:expr),*)) => {
        match $backend {
            Backend::Portable => portable::$function$(::<$size>)?($($argument),*),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(avx2) => avx2.$function$(::<$size>)?($($argument),*),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(avx512) => avx512.$function$(::<$size>)?($($argument),*),
        }
    };
}

/// A heap has the option `xor` ^ (the rank of the heap `distance` before it).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lag {
    /// How far back the other heap is.
    pub distance: u32,
    /// A rank below [`BLANK`].
    pub xor: u32,
}

/// Lags with their least and greatest distance, so that one bounds check serves them all.
#[derive(Clone, Debug)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub struct Lags {
    lags: Vec<Lag>,
    nearest: usize,
    reach: usize,
}

impl FromIterator<Lag> for Lags {
    fn from_iter<I: IntoIterator<Item = Lag>>(lags: I) -> Self {
        let lags: Vec<_> = lags.into_iter().collect();
        let distances = lags.iter().map(|lag| lag.distance as usize);
        let nearest = distances.clone().min().unwrap_or(usize::MAX);
        Self { nearest, reach: distances.max().unwrap_or(0), lags }
    }
}

/// Eight values that are scanned for together.
#[derive(Clone, Debug)]
pub struct Targets {
    values: [u16; TARGETS],
    /// For each of the three lowest hexadecimal digits: which values have which digit, a bit each.
    digits: [[u8; 16]; 3],
}

impl Targets {
    /// The set of these values.
    pub fn new(values: [u16; TARGETS]) -> Self {
        let mut targets = Self { values, digits: [[0; 16]; 3] };
        (0..TARGETS).for_each(|slot| targets.toggle(slot));
        targets
    }

    /// The least of the values.
    #[inline]
    pub fn least(&self) -> u16 {
        self.values.into_iter().fold(u16::MAX, u16::min)
    }

    /// Where one of the values is. Branches would be mispredicted, so there are none.
    #[inline]
    pub fn slot_of(&self, value: u16) -> usize {
        let slots = (0..TARGETS as u16)
            .zip(self.values)
            .map(|(slot, other)| if other == value { slot } else { 0 });
        slots.fold(0, u16::max).into()
    }

    /// Replaces one value.
    #[inline]
    pub fn set(&mut self, slot: usize, value: u16) {
        self.toggle(slot);
        self.values[slot] = value;
        self.toggle(slot);
    }

    #[inline(always)]
    fn contains(&self, value: u16) -> bool {
        self.values.iter().fold(false, |found, &other| found | (other == value))
    }

    #[inline]
    fn toggle(&mut self, slot: usize) {
        for (place, digits) in self.digits.iter_mut().enumerate() {
            digits[usize::from(self.values[slot] >> (4 * place) & 15)] ^= 1 << slot;
        }
    }
}

impl Backend {
    /// Adds the options that `lags` give to the heaps from `ranks[at]` on, eight heaps a block.
    /// Options of 32 `W` and above are left out.
    #[inline]
    pub fn mark<const W: usize>(
        self,
        ranks: &[u16],
        at: usize,
        lags: &Lags,
        blocks: &mut [[Word; W]],
    ) {
        dispatch!(self, mark::<W>(ranks, at, lags, blocks));
    }

    /// Whether [`Backend::mark_plane`] is the faster way to mark.
    pub fn has_shuffles(self) -> bool {
        self != Self::Portable
    }

    /// Like [`Backend::mark`], for the heaps from `plane[at]` on and the low four bits of ranks.
    /// A byte of the plane is such a rank, or 0x80 for none. Option 8 i + j is bit j of `marks[i]`.
    #[inline]
    pub fn mark_plane(self, plane: &[u8], at: usize, lags: &Lags, marks: &mut [[u8; STRIPE]; 2]) {
        dispatch!(self, mark_plane(plane, at, lags, marks));
    }

    /// The last index at which `a` ^ `b` is `target`. The slices have one length.
    #[inline]
    pub fn find_xor(self, a: &[u16], b: &[u16], target: u16) -> Option<usize> {
        dispatch!(self, find_xor(a, b, target))
    }

    /// The last index at which `a` ^ `b` is one of `targets`. The slices have one length.
    #[inline]
    pub fn find_any_xor(self, a: &[u16], b: &[u16], targets: &Targets) -> Option<usize> {
        dispatch!(self, find_any_xor(a, b, targets))
    }

    /// Adds `step` to `counts` wherever `a` ^ `b` is `target`. The slices have one length.
    pub fn count_xor(self, a: &[u16], b: &[u16], target: u16, step: i16, counts: &mut [i16]) {
        dispatch!(self, count_xor(a, b, target, step, counts));
    }

    /// The union of stretches of `bitmap`, each a fixed number of bits long.
    ///
    /// For each `s`, and each `offset` in `offsets[s]`, a stretch starts `s` bits before the
    /// byte `offset + 8`.
    pub fn cover(self, bitmap: &[u8], offsets: &[Vec<u32>; 8]) -> [u64; COVER_WORDS] {
        dispatch!(self, cover(bitmap, offsets))
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn check_mark<const W: usize>(ranks: &[u16], lags: &[Lag], blocks: usize) {
        let mut expected = vec![[[0; LANES]; W]; blocks];
        for (heap, lag) in itertools::iproduct!(0..LANES * blocks, lags) {
            let option = (ranks[100 + heap - lag.distance as usize] as u32 ^ lag.xor) as usize;
            if option < 32 * W {
                expected[heap / LANES][option / 32][heap % LANES] |= 1 << (option % 32);
            }
        }
        for backend in Backend::available() {
            let mut marks = vec![[[0; LANES]; W]; blocks];
            let (first, second) = lags.split_at(lags.len() / 2);
            backend.mark(ranks, 100, &first.iter().copied().collect(), &mut marks);
            backend.mark(ranks, 100, &second.iter().copied().collect(), &mut marks);
            assert_eq!(marks, expected, "{backend:?}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn mark_gives_every_option(
            ranks in vec(prop_oneof![0..40u16, 0..BLANK, Just(BLANK)], 200),
            lags in vec((1..=100u32, prop_oneof![0..32u32, 0..256u32]), 0..30),
            blocks in 0..12usize,
        ) {
            let lags: Vec<_> = lags.iter().map(|&(distance, xor)| Lag { distance, xor }).collect();
            check_mark::<1>(&ranks, &lags, blocks);
            check_mark::<2>(&ranks, &lags, blocks);
            check_mark::<3>(&ranks, &lags, blocks);
            check_mark::<5>(&ranks, &lags, blocks);
            check_mark::<8>(&ranks, &lags, blocks);
        }

        #[test]
        fn mark_plane_gives_every_option(
            plane in vec(prop_oneof![0..16u8, Just(0x80)], 100 + STRIPE),
            lags in vec((0..=100u32, 0..256u32), 0..12),
        ) {
            let options = |heap: usize| {
                let sources = lags.iter().map(|&(distance, xor)| (plane[100 + heap - distance as usize], xor));
                sources.filter(|&(rank, _)| rank < 16).fold(0u16, |set, (rank, xor)| set | 1 << (u32::from(rank) ^ xor & 15))
            };
            let expected = [0, 1].map(|byte| std::array::from_fn(|heap| options(heap).to_le_bytes()[byte]));
            for backend in Backend::available() {
                let mut marks = [[0; STRIPE]; 2];
                for some in lags.chunks(5) {
                    backend.mark_plane(&plane, 100, &some.iter().map(|&(distance, xor)| Lag { distance, xor }).collect(), &mut marks);
                }
                prop_assert_eq!(marks, expected);
            }
        }

        #[test]
        fn scans_see_every_match(pairs in vec((0..128u16, 0..128u16), 0..400), high: u16) {
            let (a, b): (Vec<_>, Vec<_>) = pairs.iter().map(|&(a, b)| (a ^ high, b)).unzip();
            for (backend, low) in itertools::iproduct!(Backend::available(), 0..128) {
                let is_match = |&(a, b): &(u16, u16)| a ^ b == low;
                prop_assert_eq!(backend.find_xor(&a, &b, low ^ high), pairs.iter().rposition(is_match));
                let mut counts = vec![1; pairs.len()];
                backend.count_xor(&a, &b, low ^ high, -1, &mut counts);
                prop_assert!(counts.iter().map(|&count| count == 0).eq(pairs.iter().map(is_match)));
            }
        }

        #[test]
        fn a_scan_for_many_values_sees_each(
            pairs in vec((0..1024u16, 0..1024u16), 0..400),
            lows in prop::array::uniform8(0..1024u16),
            (high, stray) in (0..64u16, 0..8usize),
        ) {
            let (a, b): (Vec<_>, Vec<_>) = pairs.iter().map(|&(a, b)| (a ^ high << 10, b)).unzip();
            let mut targets = Targets::new(lows.map(|low| low ^ high << 10));
            // This one agrees with possible options in its three lowest digits only.
            targets.set(stray, targets.values[stray] ^ 0x9000);
            let expected = a.iter().zip(&b).rposition(|(a, b)| targets.values.contains(&(a ^ b)));
            for backend in Backend::available() {
                prop_assert_eq!(backend.find_any_xor(&a, &b, &targets), expected);
            }
        }

        #[test]
        fn cover_unites_shifted_stretches(
            ones in vec(0..4800usize, 0..600),
            offsets in prop::array::uniform8(vec(0..=344u32, 0..3)),
        ) {
            let mut bitmap = [0u8; 600];
            ones.iter().for_each(|one| bitmap[one / 8] |= 1 << (one % 8));
            let mut expected = [0u64; COVER_WORDS];
            for (bit, shift) in itertools::iproduct!(0..64 * COVER_WORDS, 0..8) {
                for &offset in &offsets[shift] {
                    let source = 8 * (offset as usize + 8) - shift + bit;
                    expected[bit / 64] |= u64::from(bitmap[source / 8] >> (source % 8) & 1) << (bit % 64);
                }
            }
            for backend in Backend::available() {
                prop_assert_eq!(backend.cover(&bitmap, &offsets), expected);
            }
        }
    }
}
