//! What a shard hands to `merge` about the claims whose work all the shards share.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::task::TaskOutcome;
use crate::table::{Row, Schema, Table};

/// Its JSON form is a promise to later versions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Evidence {
    /// The form of the report that is checked.
    pub(crate) report: String,
    /// The cells that it gives in each shared row, by the names of their columns.
    rows: Vec<BTreeMap<String, String>>,
    /// What was found, by the labels of the tasks.
    pub(super) parts: BTreeMap<String, TaskOutcome>,
    /// Where the states of each game stand, which decides its stretches.
    pub(super) states: BTreeMap<String, crate::heap::StateList>,
}

impl Evidence {
    pub(super) fn of(table: &Table) -> Self {
        Self { report: table.schema().name.to_owned(), ..Self::default() }
    }

    pub(super) fn add_row(&mut self, row: Row) {
        self.rows
            .push(row.given().map(|(name, cell)| (name.to_owned(), cell.to_owned())).collect());
    }

    /// All the shards share the same rows, and have different parts.
    pub(crate) fn join(mut self, other: Self) -> Self {
        self.parts.extend(other.parts);
        self
    }

    /// The shared rows, if there are any.
    pub(crate) fn table(&self, schema: &'static Schema) -> Option<Table> {
        let names: Vec<_> = self.rows.first()?.keys().map(String::as_str).collect();
        let mut table = Table::with_columns("the shards", schema, &names);
        for row in &self.rows {
            table.push(schema.columns.iter().map(|it| row.get(it.name).map_or("", String::as_str)));
        }
        Some(table)
    }
}
