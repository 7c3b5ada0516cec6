//! What a kind of report is: one type, whose fields are the columns of a row.
//!
//! A kind may have several *forms*, each with some of its columns. So `octal census` and `heap hunt` write
//! two forms of one kind, and their rows can be compared and merged.

use super::read::LONGEST_LINE;
use super::{Change, Layout, Row, Schema};
use crate::Result;

/// A kind that `reports` lists, and so can recognise, check and draw. Only that list implements it,
/// apart from the few kinds that are never read back.
pub(crate) trait Listed {}

/// The rules of a kind. The defaults suit rows that have one right answer and come from one shard.
pub(crate) trait Kind: Layout + Listed {
    /// The most bytes in a line of its files.
    const LONGEST_LINE: usize = LONGEST_LINE;
    /// The form that has every column.
    const SCHEMA: &'static Schema = &Schema {
        name: Self::NAME,
        kind: Self::NAME,
        columns: Self::COLUMNS,
        lacks: 0,
        needs: 0,
        implied: &[],
        longest_line: Self::LONGEST_LINE,
        is_sequence: false,
        has_low_priority: false,
    };
    /// The forms that a file can have. The first is written unless another is asked for.
    const FORMS: &'static [&'static Schema] = &[Self::SCHEMA];

    /// What it means that two rows with one key differ, with the index of each column to be shown.
    fn compare(old: Row<Self>, new: Row<Self>) -> Vec<(Change, usize)> {
        contradictions(old, new).collect()
    }

    /// How a difference shows one of the row's cells.
    fn shown(row: Row<'_, Self>, column: usize) -> &str {
        row.cell(column)
    }

    /// Whether a row that the other report lacks refutes a conjecture.
    fn is_counterexample(_row: Row<Self>) -> bool {
        false
    }

    /// Joins the rows, two or more, that different shards have for one key.
    fn merge(shares: &[Row<Self>]) -> Result<Self> {
        Err(shares[1].error(format_args!("this row is also at {}", shares[0].place())))
    }
}

/// Declares a kind: a struct for one row, and a typed [`Field`](super::Field) for each column, so that
/// `row.get(Census::period)` is checked by the compiler.
///
/// Each line is a role, the column's name and type, and any aliases, each after a bar. The role is `key`, `fact`,
/// or `detail` for a column that `diff` does not compare.
macro_rules! kind {
    ($(#[$attribute:meta])* $kind:ident $name:literal {
        $($role:ident $field:ident: $cell:ty $(| $alias:literal)*,)+
    }) => {
        $(#[$attribute])*
        pub(crate) struct $kind {
            $(pub(crate) $field: $cell,)+
        }

        const _: () = {
            use $crate::table::{Column, Field, Layout};

            #[allow(non_camel_case_types)]
            enum Place { $($field,)+ }

            // Not every column is read by name.
            #[allow(non_upper_case_globals, dead_code)]
            impl $kind {
                $(pub(crate) const $field: Field<Self, $cell> = Field::at(Place::$field as usize);)+
            }

            impl Layout for $kind {
                const NAME: &str = $name;
                const COLUMNS: &[Column] =
                    &[$(Column::$role::<$cell>(stringify!($field), &[$($alias),*]),)+];

                fn cells(&self) -> Vec<String> {
                    vec![$($crate::table::Cell::to_text(&self.$field),)+]
                }
            }
        };
    };
}
pub(crate) use kind;

/// The facts that both rows state, and on which they disagree.
pub(crate) fn contradictions<K: Kind>(
    old: Row<K>,
    new: Row<K>,
) -> impl Iterator<Item = (Change, usize)> {
    let disagree = move |&column: &usize| {
        let cells = old.known(column).zip(new.known(column));
        cells.is_some_and(|(a, b)| a != b && !(K::COLUMNS[column].agree)(a, b))
    };
    let facts = (0..K::COLUMNS.len()).filter(|&column| K::COLUMNS[column].is_fact);
    facts.filter(disagree).map(|column| (Change::Contradiction, column))
}
