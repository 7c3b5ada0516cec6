//! Finds rows by key, and refuses a key that is repeated.

use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::rows::too_large;
use super::{Row, Rows, Table};
use crate::{Error, Result};

/// Finds a table's rows by some of their key columns.
pub(super) struct Index<'a> {
    table: Rows<'a>,
    keys: Vec<usize>,
    hasher: DefaultHashBuilder,
    rows: HashTable<usize>,
}

impl<'a> Index<'a> {
    pub(super) fn new(table: Rows<'a>, keys: Vec<usize>) -> Result<Self> {
        let hasher = DefaultHashBuilder::default();
        let mut index = Self { table, keys, hasher, rows: HashTable::new() };
        let (mut rows, rehash) = (HashTable::new(), |&other: &usize| index.hash(table.row(other)));
        rows.try_reserve(table.iter().len(), rehash)
            .map_err(|_| too_large(table.table().name()))?;
        for row in table.iter() {
            match rows.entry(index.hash(row), |&other| index.matches(row, other), rehash) {
                Entry::Vacant(slot) => drop(slot.insert(row.index)),
                Entry::Occupied(slot) => return Err(index.repeated(table.row(*slot.get()), row)),
            }
        }
        index.rows = rows;
        Ok(index)
    }

    fn repeated(&self, first: Row, second: Row) -> Error {
        match self.table.table().schema.keys().find(|&key| first.cell(key) != second.cell(key)) {
            None => second.error(format_args!(
                "the key {} is repeated from line {}",
                second.key(),
                first.line()
            )),
            Some(key) => second.error(format_args!(
                "only `{}` tells this row from line {}, and the other file lacks that column",
                self.table.table().schema.columns[key].name,
                first.line()
            )),
        }
    }

    fn hash(&self, row: Row) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        self.keys.iter().for_each(|&key| row.cell(key).hash(&mut hasher));
        hasher.finish()
    }

    fn matches(&self, row: Row, own: usize) -> bool {
        self.keys.iter().all(|&key| row.cell(key) == self.table.row(own).cell(key))
    }

    /// The row with the same key as `row`, which may come from another table of the same kind.
    pub(super) fn find(&self, row: Row) -> Option<Row<'a>> {
        let found = self.rows.find(self.hash(row), |&own| self.matches(row, own));
        found.map(|&own| self.table.row(own))
    }
}

impl Table {
    /// Refuses a table in which two rows have the same key.
    pub(crate) fn require_unique_keys(&self) -> Result<()> {
        Index::new(self.untyped(), self.schema.keys().filter(|&key| self.has(key)).collect())
            .map(drop)
    }
}
