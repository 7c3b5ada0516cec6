//! Relabellings: the invertible linear maps on the values below 8.
//!
//! They keep nim-sums, and so keep exclusion. They do not keep the order of the values, on which
//! the mex depends.

/// Values below this are *small*, and the others are *large*.
pub(super) const SMALL: usize = 8;
/// All the small values, as a bit set.
pub(super) const SMALL_VALUES: u64 = (1 << SMALL) - 1;
/// Their seven subspaces of four values.
const SUBSPACES: [u8; 7] = [0x0f, 0x33, 0x55, 0x69, 0x99, 0xa5, 0xc3];

#[derive(Clone, Copy)]
pub(super) struct Relabelling([u8; SMALL]);

impl Relabelling {
    /// A large value stays, since in a near period it only marks its position as large.
    pub fn apply(self, value: usize) -> usize {
        self.0.get(value).map_or(value, |&image| image.into())
    }

    fn inverse(self) -> Self {
        let mut inverse = [0; SMALL];
        for (value, image) in (0..).zip(self.0) {
            inverse[usize::from(image)] = value;
        }
        Self(inverse)
    }
}

/// A group of relabellings: the values that may become 1, 2 and 4, as bit sets.
#[derive(Clone, Copy)]
pub(super) struct Group([u8; 3]);

impl Group {
    pub const IDENTITY: Self = Self([1 << 1, 1 << 2, 1 << 4]);
    /// The four that change only the lowest bit.
    pub const KEEPING_HALVES: Self = Self([1 << 1, 0b11 << 2, 0b11 << 4]);
    /// All 168 of them.
    pub const ALL: Self = Self([u8::MAX; 3]);

    /// Visits the members after which each value has all smaller ones among its `options`, a bit set for each.
    pub fn for_each_valid(self, options: &[u8; SMALL], visit: &mut impl FnMut(Relabelling)) {
        let Self([one, two, four]) = self;
        for lower in lower_halves(options) {
            extend(&mut [0; SMALL], 1, &[one & lower, two & lower, four & !lower], options, visit);
        }
    }
}

/// The subspaces that may become 0 to 3: each of the other four values has all of theirs among its `options`.
pub(super) fn lower_halves(options: &[u8; SMALL]) -> impl Iterator<Item = u8> {
    SUBSPACES.into_iter().filter(|&lower| {
        let lacked = |value: usize| if lower >> value & 1 == 1 { 0 } else { !options[value] };
        (0..SMALL).fold(0, |all, value| all | lacked(value)) & lower == 0
    })
}

/// `order` starts with the values that become 0, 1, …, which are the subspace `earlier`. Each choice doubles that.
fn extend(
    order: &mut [u8; SMALL],
    earlier: u8,
    choices: &[u8],
    options: &[u8; SMALL],
    visit: &mut impl FnMut(Relabelling),
) {
    let [next, later @ ..] = choices else { return visit(Relabelling(*order).inverse()) };
    let size = earlier.count_ones() as usize;
    for base in (1..SMALL as u8).filter(|base| (next & !earlier) >> base & 1 == 1) {
        let place = |earlier: u8, index: usize| {
            let value = order[index] ^ base;
            order[size + index] = value;
            (earlier & !options[usize::from(value)] == 0).then_some(earlier | 1 << value)
        };
        if let Some(earlier) = (0..size).try_fold(earlier, place) {
            extend(order, earlier, later, options, visit);
        }
    }
}
