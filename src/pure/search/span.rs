//! What the decisions so far leave of the group of relabellings and shifts.

use serde::{Deserialize, Serialize};

use crate::pure::relabelling::SMALL;

/// The maps that keep every decision are those relabellings that fix `values`, each with the shift that puts the
/// `origin` back. So at an odd position they act on the value xor the origin.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Span {
    /// A subspace of the small values, as a bit set.
    values: u8,
    /// The value of the first odd position that was decided. Until then, every shift is left. An odd length has no
    /// shifts, and the origin 0.
    origin: Option<u8>,
}

impl Span {
    /// No map but the identity is left.
    pub const ALL: Self = Self { values: u8::MAX, origin: Some(0) };

    /// Before any decision, for a group that fixes the values in this subspace.
    pub fn new(values: u8, length: usize) -> Self {
        Self { values, origin: (length % 2 == 1).then_some(0) }
    }

    /// The span after a decision for `value` at position p.
    #[inline(always)]
    pub fn with(self, p: usize, value: usize) -> Self {
        if value >= SMALL {
            return self;
        }
        let Some(origin) = self.origin_at(p) else {
            return Self { origin: Some(value as u8), ..self };
        };
        Self { values: self.values | xor_each(self.values, value ^ origin), ..self }
    }

    /// One value of each class that the maps cannot tell apart at position p. `outside` gives those for the
    /// values outside a subspace, under the relabellings that fix it.
    #[inline(always)]
    pub fn representatives(self, p: usize, outside: impl Fn(u8) -> u8) -> u8 {
        match self.origin_at(p) {
            // A shift moves even the values that every relabelling fixes.
            None => outside(0),
            Some(origin) => xor_each(self.values | outside(self.values), origin),
        }
    }

    #[inline(always)]
    fn origin_at(self, p: usize) -> Option<usize> {
        if p.is_multiple_of(2) { Some(0) } else { self.origin.map(usize::from) }
    }
}

/// Each member of a set of small values, xor one value.
#[inline(always)]
pub(super) fn xor_each(set: u8, value: usize) -> u8 {
    let swap = |set: u8, (bit, lower): (usize, u8)| {
        let distance = value & bit;
        (set & lower) << distance | (set & !lower) >> distance
    };
    [(1, 0b0101_0101), (2, 0b0011_0011), (4, 0b0000_1111)].into_iter().fold(set, swap)
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::super::relaxation::Relaxation;
    use super::super::sets::members;
    use super::*;

    #[test]
    fn the_representatives_give_one_sequence_of_each_class() {
        let orders = [[0, 1, 2, 3], [1, 3, 0, 2], [2, 0, 3, 1], [1, 0, 2, 4], [1, 3, 5, 0]];
        for (relaxation, length, order) in
            iproduct!([Relaxation::LowBit, Relaxation::Linear], [6, 7], orders)
        {
            let mut nodes = vec![(Vec::new(), relaxation.first_span(&vec![0xff; length]))];
            for p in order {
                let children = |(values, span): &(Vec<usize>, Span)| {
                    let child = |value| ([&values[..], &[value]].concat(), span.with(p, value));
                    members(relaxation.representatives(*span, p)).map(child).collect_vec()
                };
                nodes = nodes.iter().flat_map(children).collect();
            }
            let mut group = Vec::new();
            relaxation.group().for_each_valid(&[u8::MAX; SMALL], &mut |map| group.push(map));
            assert_eq!(group.len(), if relaxation == Relaxation::Linear { 168 } else { 4 });
            let classes = nodes.iter().flat_map(|(values, _)| {
                let images = iproduct!(&group, relaxation.shifts(length)).map(|(map, shift)| {
                    values
                        .iter()
                        .zip(order)
                        .map(|(&value, p)| map.apply(value) ^ (p % 2 * shift))
                        .collect_vec()
                });
                images.unique().collect_vec()
            });
            let all = order.iter().map(|_| 0..SMALL).multi_cartesian_product();
            assert!(classes.sorted().eq(all), "{length}, {order:?}");
        }
    }

    #[test]
    fn a_set_is_xored_member_by_member() {
        for (set, value) in iproduct!(0..=u8::MAX, 0..SMALL) {
            let expected: u8 = members(set.into()).map(|member| 1 << (member ^ value)).sum();
            assert_eq!(xor_each(set, value), expected);
        }
    }
}
