//! Joins the reports of all the shards of a job into the report of the whole.

use std::cmp::Ordering;
use std::path::PathBuf;

use itertools::Itertools;

use super::kind::{Kind, PURE_COUNT};
use super::shard::{Contents, Manifest};
use super::{Format, Output, Report, Row, Table, cell, or_blank};
use crate::error::{Error, Result};

pub(crate) fn merge(files: &[PathBuf], output: Output, format: Option<Format>) -> Result<()> {
    let manifests: Vec<_> = files.iter().map(|file| Manifest::load_beside(file)).try_collect()?;
    check_complete(files, &manifests)?;
    let tables: Vec<_> = files.iter().zip(&manifests).map(load).try_collect()?;
    let kind = tables.first().ok_or_else(|| Error::invalid("no shards were given"))?.kind();
    if let Some(other) = tables.iter().find(|table| table.kind() != kind) {
        return Err(Error::Invalid(format!("{} is another kind of report", other.name())));
    }

    let mut rows = Vec::new();
    for (table, manifest) in tables.iter().zip(&manifests) {
        rows.extend(table.rows().enumerate().map(|(i, row)| (manifest.places.get(i), row)));
    }
    rows.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| by_key(kind, &a.1, &b.1)));

    let mut report = Report::new(kind, output, format)?;
    for same_key in rows.chunk_by(|a, b| by_key(kind, &a.1, &b.1).is_eq()) {
        match same_key {
            [(_, row)] => report.row(&row.cells().collect_vec())?,
            [(_, first), (_, second), ..] if *kind != PURE_COUNT => {
                return Err(second.error(format_args!("this row is also at {}", first.place())));
            }
            _ => report.row(&add_up(&same_key.iter().map(|(_, row)| *row).collect_vec())?)?,
        }
    }
    report.finish()
}

fn check_complete(files: &[PathBuf], manifests: &[Manifest]) -> Result<()> {
    let Some(first) = manifests.first() else { return Ok(()) };
    let mut holders = vec![None; first.shard.count];
    for (file, manifest) in files.iter().zip(manifests) {
        let (name, shard) = (file.display(), manifest.shard);
        if manifest.question != first.question || shard.count != first.shard.count {
            return Err(Error::Invalid(format!(
                "mismatched shards: {name} is shard {shard} of `{}`, but {} is shard {} of `{}`",
                manifest.question,
                files[0].display(),
                first.shard,
                first.question
            )));
        }
        if let Some(earlier) = holders[shard.index].replace(file) {
            let earlier = earlier.display();
            return Err(Error::Invalid(format!("shard {shard} is repeated: {earlier} and {name}")));
        }
    }
    let missing = holders.iter().positions(Option::is_none).collect_vec();
    if missing.is_empty() {
        return Ok(());
    }
    let named = missing.iter().take(20).map(|i| format!("{i}/{}", holders.len())).join(", ");
    let rest =
        if missing.len() > 20 { format!(" and {} more", missing.len() - 20) } else { "".into() };
    Err(Error::Invalid(format!("missing shards of `{}`: {named}{rest}", first.question)))
}

fn load((file, manifest): (&PathBuf, &Manifest)) -> Result<Table> {
    let table = Table::read(file)?;
    let mut contents = Contents::default();
    table.rows().for_each(|row| contents.add(row.cells()));
    if contents != manifest.contents {
        let name = table.name();
        return Err(Error::Invalid(format!(
            "{name} does not hold the rows that {name}.shard describes: run shard {} again",
            manifest.shard
        )));
    }
    Ok(table)
}

fn by_key(kind: &Kind, a: &Row, b: &Row) -> Ordering {
    let order = |key: usize| cell::compare(kind.columns[key].cell, a.cell(key), b.cell(key));
    kind.keys().map(order).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

/// Every shard of `pure count` has a row for each length, with its share of the counts.
fn add_up(shares: &[Row]) -> Result<Vec<String>> {
    let total = |column: &super::kind::Column| {
        let mut numbers = shares.iter().filter_map(|row| row.number(column.name));
        match column.name {
            name if column.is_key => Ok(shares[0].text(name).to_owned()),
            "max_value" => Ok(or_blank(numbers.max())),
            _ => numbers
                .try_fold(0, u64::checked_add)
                .map(|sum| sum.to_string())
                .ok_or_else(|| shares[0].error("the counts add up to more than 2^64")),
        }
    };
    PURE_COUNT.columns.iter().map(total).collect()
}
