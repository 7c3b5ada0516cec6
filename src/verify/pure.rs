//! Rechecks the reports on pure periods.

use itertools::Itertools;

use super::trial::Trial;
use super::{Auditor, Verify};
use crate::error::Result;
use crate::kinds::{PureCheck, PureCount, PureList};
use crate::pure::{self, MAX_LENGTH, brute_force};
use crate::table::{Row, Rows};

/// About how many times the definition goes through the options of a position.
const PASSES: u64 = 4;

fn account_for_sequences(auditor: &mut Auditor) {
    auditor.checked("each sequence against the definition of a pure period");
    auditor.did_not_check("that the list is complete");
}

impl Verify for PureList {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        for row in rows.require(Self::sequence)?.iter() {
            let sequence = row.required(Self::sequence)?;
            if !auditor.spend((sequence.len() as u64).saturating_pow(2).saturating_mul(PASSES)) {
                continue;
            }
            let failure = pure::first_failure(&sequence).or(sequence.is_empty().then_some(1));
            let check = failure
                .map_or(Ok(()), |j| Err(format!("position {j} is not the mex of its options")));
            let truth = Self::new(&sequence);
            let trial = Trial::of(row)
                .test(check)
                .expect(Self::length, truth.length)
                .expect(Self::max_value, truth.max_value)
                .expect(Self::primitive, truth.primitive)
                .expect(Self::conjecture, truth.conjecture);
            auditor.record(trial);
        }
        account_for_sequences(auditor);
        Ok(())
    }
}

impl Verify for PureCheck {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        for row in rows.require(Self::sequence)?.iter() {
            let (sequence, position) =
                (row.required(Self::sequence)?, row.required(Self::position)?);
            let (length, trial) = (sequence.len() as u64, Trial::of(row));
            if !(1..=length).contains(&position) {
                auditor.record(trial.test(Err("there is no such position".to_owned())));
            } else if auditor.spend(length.saturating_pow(2)) {
                let Self { value, options, mex, .. } = Self::new(&sequence, position as usize);
                auditor.record(
                    trial
                        .expect(Self::value, value)
                        .expect(Self::options, options)
                        .expect(Self::mex, mex),
                );
            }
        }
        account_for_sequences(auditor);
        Ok(())
    }
}

impl Verify for PureCount {
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()> {
        for row in rows.require(Self::length)?.iter() {
            let (length, limit) =
                (row.required(Self::length)?, row.get(Self::value_limit).flatten());
            let largest = limit.unwrap_or(u64::MAX).min(length / 2 + 1);
            let cost =
                || (largest + 1).saturating_pow(length as u32).saturating_mul(PASSES * length);
            let trial = match length <= MAX_LENGTH as u64 && auditor.spend(cost()) {
                true => try_counts(row, &brute_force(length as usize, limit).collect_vec()),
                false => try_consistency(row, largest),
            };
            auditor.record(trial);
        }
        auditor.checked("counts by trying every sequence, where the budget allows");
        auditor
            .did_not_check("longer counts, beyond their consistency: `pure cnf` serves for that");
        Ok(())
    }
}

fn try_counts<'a>(row: Row<'a, PureCount>, periods: &[Vec<u64>]) -> Trial<'a, PureCount> {
    let count =
        |test: fn(&[u64]) -> bool| periods.iter().filter(|period| test(period)).count() as u64;
    Trial::of(row)
        .expect(PureCount::periods, periods.len() as u64)
        .expect(PureCount::primitive, count(pure::is_primitive))
        .expect(PureCount::orbits, count(|period| pure::orbit(period)[0] == period))
        .expect(PureCount::counterexamples, count(|period| !pure::conjecture_holds(period)))
        .expect(PureCount::max_value, periods.iter().flatten().copied().max())
}

/// Invented counts can be consistent, so this can refute a row but confirms none of it.
fn try_consistency(row: Row<PureCount>, largest: u64) -> Trial<PureCount> {
    let parts = [PureCount::primitive, PureCount::orbits, PureCount::counterexamples];
    let excess = parts.into_iter().find(|&part| {
        row.get(part).zip(row.get(PureCount::periods)).is_some_and(|(part, all)| part > all)
    });
    Trial::of(row).refute(match excess {
        Some(part) => Err(format!("{} exceeds periods", part.name())),
        None if row.get(PureCount::max_value).flatten() > Some(largest) => {
            Err(format!("no value can exceed {largest}"))
        }
        None => Ok(()),
    })
}
