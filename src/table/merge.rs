//! Joins the reports of all the shards of a job into the report of the whole.

use std::cmp::Ordering;
use std::path::PathBuf;

use itertools::Itertools;

use super::manifest::{Contents, Manifest};
use super::{Kind, Row, Schema, Table, cell};
use crate::{Error, Result};

/// The most missing shards that a message names.
const NAMED: usize = 20;

/// The whole table from those of its shards, all of the kind `K`, and why any rows are missing.
pub(crate) fn merge<K: Kind>(
    tables: &[Table],
    manifests: &[Manifest],
) -> Result<(Table, Vec<String>)> {
    // Shards of different releases may differ in their last columns.
    let widest = tables.iter().map(Table::schema).max_by_key(|form| form.own_columns().count());
    merge_by(widest.unwrap_or(K::FORMS[0]), tables, manifests, |shares| {
        Ok(K::merge(&shares.iter().map(|row| row.as_kind()).collect_vec())?.cells())
    })
}

/// `join` gives the cells of a row of which several shards have a share.
fn merge_by(
    schema: &'static Schema,
    tables: &[Table],
    manifests: &[Manifest],
    join: fn(&[Row]) -> Result<Vec<String>>,
) -> Result<(Table, Vec<String>)> {
    let by_key = |a: Row, b: Row| {
        let order =
            |key: usize| cell::order(schema.columns[key].column_type, a.cell(key), b.cell(key));
        schema.keys().map(order).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    };
    let mut rows = Vec::new();
    for (table, manifest) in tables.iter().zip(manifests) {
        check_contents(table, manifest)?;
        let placed = table.untyped().iter().enumerate();
        rows.extend(placed.map(|(i, row)| (manifest.places.get(i), row)));
    }
    rows.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| by_key(a.1, b.1)));

    let mut whole = Table::new("the merged report", schema);
    for same_key in rows.chunk_by(|a, b| by_key(a.1, b.1).is_eq()) {
        match same_key {
            [(_, row)] => whole.push(row.cells()),
            _ => whole.push(join(&same_key.iter().map(|&(_, row)| row).collect_vec())?),
        }
    }
    Ok((whole, manifests.iter().flat_map(|manifest| manifest.omissions.clone()).collect()))
}

impl Manifest {
    /// The manifests of these reports, which must be all the shards of one job.
    pub(crate) fn load_all(files: &[PathBuf]) -> Result<Vec<Self>> {
        let manifests: Vec<_> = files.iter().map(|file| Self::load_beside(file)).try_collect()?;
        check_complete(files, &manifests).map(|()| manifests)
    }
}

fn check_complete(files: &[PathBuf], manifests: &[Manifest]) -> Result<()> {
    let Some(first) = manifests.first() else { return Err(Error::invalid("no shards were given")) };
    let mut holders = vec![None; first.shard.count];
    for (file, manifest) in files.iter().zip(manifests) {
        let (name, shard) = (file.display(), manifest.shard);
        let (command, model) = (manifest.command(), files[0].display());
        if command != first.command() || shard.count != first.shard.count {
            return Err(Error::Invalid(format!(
                "mismatched shards: {name} is shard {shard} of `{command}`, but {model} is shard {} of `{}`",
                first.shard,
                first.command()
            )));
        } else if manifest.scheme != first.scheme {
            return Err(Error::Invalid(format!(
                "mismatched shards: {name} is cut by {}, but {model} by {}; run the shards of the older mexhunt \
                 again, from their checkpoints if they have any",
                manifest.scheme, first.scheme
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
    let named = missing.iter().take(NAMED).map(|i| format!("{i}/{}", holders.len())).join(", ");
    let rest = if missing.len() > NAMED {
        format!(" and {} more", missing.len() - NAMED)
    } else {
        "".into()
    };
    Err(Error::Invalid(format!("missing shards of `{}`: {named}{rest}", first.command())))
}

fn check_contents(table: &Table, manifest: &Manifest) -> Result<()> {
    let (name, mut contents) = (table.name(), Contents::default());
    table.untyped().iter().for_each(|row| contents.add(table.schema.select(row.cells())));
    contents.add_evidence(&manifest.evidence);
    if contents != manifest.contents {
        return Err(Error::Invalid(format!(
            "{name} does not hold the rows that {name}.shard describes: run shard {} again",
            manifest.shard
        )));
    }
    Ok(())
}
