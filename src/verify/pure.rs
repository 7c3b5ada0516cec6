//! Rechecks the rows of the reports on pure periods.

use itertools::Itertools;

use super::audit::{Audit, Check, expect};
use crate::error::Result;
use crate::pure::{self, brute_force};
use crate::report::kind::{PURE_CHECK, PURE_COUNT};
use crate::report::{Row, Table, or_blank, spaced};

pub(super) fn verify(table: &Table, audit: &mut Audit) -> Result<()> {
    if *table.kind() == PURE_COUNT {
        table.require(&["length"])?;
        table.rows().try_for_each(|row| counts(row, audit))?;
        audit.checked("counts by trying every sequence, where the budget allows");
        audit.did_not_check("longer counts, beyond their consistency: `pure cnf` serves for that");
        return Ok(());
    }
    table.require(&["sequence"])?;
    for row in table.rows() {
        let sequence = row.list("sequence");
        let length = sequence.len() as u64;
        if *table.kind() == PURE_CHECK {
            let position = row.required("position")?;
            if audit.spend(length.saturating_mul(length)) {
                audit.record(row, options(row, &sequence, position));
            }
        } else if audit.spend(length.saturating_pow(2).saturating_mul(4)) {
            audit.record(row, period(row, &sequence));
        }
    }
    audit.checked("each sequence against the definition of a pure period");
    audit.did_not_check("that the list is complete");
    Ok(())
}

fn period(row: Row, sequence: &[u64]) -> Check {
    if !pure::is_pure_period(sequence) {
        let position = pure::first_failure(sequence).unwrap_or(1);
        return Err(format!("position {position} is not the mex of its options"));
    }
    expect(row, "length", sequence.len())
        .and(expect(row, "max_value", or_blank(sequence.iter().max())))
        .and(expect(row, "primitive", pure::is_primitive(sequence)))
        .and(expect(
            row,
            "conjecture",
            if pure::conjecture_holds(sequence) { "holds" } else { "fails" },
        ))
}

fn options(row: Row, sequence: &[u64], position: u64) -> Check {
    let value =
        (1..).zip(sequence).find(|&(j, _)| j == position).ok_or("there is no such position")?.1;
    let options = pure::options(sequence, position as usize);
    expect(row, "value", value)
        .and(expect(row, "options", spaced(options.clone().sorted().dedup())))
        .and(expect(row, "mex", pure::mex(options)))
}

fn counts(row: Row, audit: &mut Audit) -> Result<()> {
    let (length, limit) = (row.required("length")?, row.number("value_limit"));
    let largest = limit.unwrap_or(u64::MAX).min(length / 2 + 1);
    let sequences = (largest + 1).saturating_pow(length.min(64) as u32);
    if length > 64 || !audit.spend(sequences.saturating_mul(4 * length)) {
        let exceeds = |column: &&str| {
            row.number(column).zip(row.number("periods")).is_some_and(|(part, all)| part > all)
        };
        let check = match ["primitive", "orbits", "counterexamples"].into_iter().find(exceeds) {
            Some(column) => Err(format!("{column} exceeds periods")),
            None if row.number("max_value") > Some(largest) => {
                Err(format!("no value can exceed {largest}"))
            }
            None => Ok(()),
        };
        audit.record_partly(row, check);
        return Ok(());
    }
    let periods = brute_force(length as usize, limit).collect_vec();
    let count = |test: fn(&[u64]) -> bool| periods.iter().filter(|period| test(period)).count();
    let check = expect(row, "periods", periods.len())
        .and(expect(row, "primitive", count(pure::is_primitive)))
        .and(expect(row, "orbits", count(|period| pure::orbit(period)[0] == period)))
        .and(expect(row, "counterexamples", count(|period| !pure::conjecture_holds(period))))
        .and(expect(row, "max_value", or_blank(periods.iter().flatten().max())));
    audit.record(row, check);
    Ok(())
}
