//! The *row* of a position: its values for 0, 1, 2, … passes, held as a preperiod and a cycle.

/// One *column* for each number of passes, with a value for each seat that may be to move.
///
/// The period and the preperiod are the least possible, so equal rows compare equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Row {
    seats: usize,
    preperiod: usize,
    period: usize,
    values: Box<[u32]>,
}

impl Row {
    /// The row in which the columns of `values` after the first `preperiod` repeat for ever.
    pub(super) fn new(seats: usize, mut preperiod: usize, mut values: Vec<u32>) -> Self {
        let cycle = &values[preperiod * seats..];
        let columns = cycle.len() / seats;
        let repeats_after = |period: &usize| {
            columns.is_multiple_of(*period) && cycle.starts_with(&cycle[period * seats..])
        };
        let period = (1..columns).find(repeats_after).unwrap_or(columns);
        let column = |passes: usize| &values[passes * seats..][..seats];
        while preperiod > 0 && column(preperiod - 1) == column(preperiod - 1 + period) {
            preperiod -= 1;
        }
        values.truncate((preperiod + period) * seats);
        Self { seats, preperiod, period, values: values.into() }
    }

    pub(super) fn preperiod(&self) -> usize {
        self.preperiod
    }

    pub(super) fn period(&self) -> usize {
        self.period
    }

    /// The columns of the preperiod and of one cycle.
    pub(super) fn values(&self) -> &[u32] {
        &self.values
    }

    /// The columns for 0, 1, 2, … passes, without end.
    pub(super) fn columns(&self) -> impl Iterator<Item = &[u32]> {
        let (preperiod, cycle) = self.values.split_at(self.preperiod * self.seats);
        preperiod.chunks(self.seats).chain(cycle.chunks(self.seats).cycle())
    }

    /// The values for one mover alone.
    pub(super) fn for_mover(&self, mover: u64) -> Self {
        let seat = mover as usize % self.seats;
        Self::new(1, self.preperiod, self.values.chunks(self.seats).map(|it| it[seat]).collect())
    }

    pub(super) fn value(&self, passes: u64, mover: u64) -> u64 {
        let column =
            crate::base::cycle::fold(passes, self.preperiod as u64, self.period as u64) as usize;
        self.values[column * self.seats + mover as usize % self.seats].into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_has_one_form() {
        let row = Row::new(1, 3, vec![7, 1, 2, 1, 2, 1, 2]);
        assert_eq!((row.preperiod(), row.period(), row.values()), (1, 2, &[7, 1, 2][..]));
        assert_eq!([0, 1, 2, u64::MAX].map(|passes| row.value(passes, 0)), [7, 1, 2, 1]);
    }

    #[test]
    fn a_period_is_a_whole_number_of_columns() {
        assert_eq!(Row::new(2, 0, vec![0, 1, 2, 0, 1, 2]).period(), 3);
    }
}
