//! What a kind of report is: one type, whose fields are the columns of a row.
//!
//! A kind may have several *forms*, each with some of its columns. So `octal census` and `heap hunt` write
//! two forms of one kind, and their rows can be compared and merged.

use std::marker::PhantomData;

use super::cell::{Cell, ColumnType, normalise};
use super::read::LONGEST_LINE;
use super::{Change, Row, contradictions};
use crate::Result;

/// One form of a kind, for code that serves all kinds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schema {
    /// The command that writes it.
    pub(crate) name: &'static str,
    pub(crate) kind: &'static str,
    /// All those of the kind.
    pub(crate) columns: &'static [Column],
    /// A bit for each column that this form leaves out, and for each that a file must have to be taken for it.
    lacks: u32,
    needs: u32,
    /// The cells that go without saying in the columns that it leaves out, by their names.
    implied: &'static [(&'static str, &'static str)],
    /// In bytes.
    pub(super) longest_line: usize,
    /// Whether its last two columns are an index and a term, so that they make its b-file.
    pub(super) is_sequence: bool,
    /// Whether a table is of some other form, if its headers suit that one as well.
    pub(super) has_low_priority: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub(crate) name: &'static str,
    /// Other headers that mean this column, unless the file has one with its own name.
    pub(super) aliases: &'static [&'static str],
    pub(crate) is_key: bool,
    /// Whether two rows with one key must agree in it.
    pub(super) is_fact: bool,
    pub(crate) sort: ColumnType,
    pub(super) may_be_blank: bool,
    pub(super) normalise: fn(&str, &mut String) -> std::result::Result<(), String>,
    pub(super) agree: fn(&str, &str) -> bool,
    pub(super) doubt: fn(&str) -> Option<&'static str>,
}

/// A column of the kind `K`, whose cells have the type `T`.
pub(crate) struct Field<K, T> {
    pub(crate) index: usize,
    types: PhantomData<fn(K) -> T>,
}

/// What [`kind!`] writes for a type.
pub(crate) trait Layout: Sized + 'static {
    const NAME: &'static str;
    const COLUMNS: &'static [Column];

    /// The canonical cells of this row.
    fn cells(&self) -> Vec<String>;
}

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

/// Declares a kind: a struct for one row, and a typed [`Field`] for each column, so that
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
                    vec![$($crate::table::Cell::spelt(&self.$field),)+]
                }
            }
        };
    };
}
pub(crate) use kind;

impl Column {
    pub(crate) const fn key<T: Cell>(name: &'static str, aliases: &'static [&'static str]) -> Self {
        Self { is_key: true, ..Self::detail::<T>(name, aliases) }
    }

    pub(crate) const fn detail<T: Cell>(
        name: &'static str,
        aliases: &'static [&'static str],
    ) -> Self {
        Self { is_fact: false, ..Self::fact::<T>(name, aliases) }
    }

    pub(crate) const fn fact<T: Cell>(
        name: &'static str,
        aliases: &'static [&'static str],
    ) -> Self {
        Self {
            // A keyword is written as `r#move`.
            name: if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name },
            aliases,
            is_key: false,
            is_fact: true,
            sort: T::SORT,
            may_be_blank: T::MAY_BE_BLANK,
            normalise: normalise::<T>,
            agree: T::agree,
            doubt: T::doubt,
        }
    }
}

impl Schema {
    /// Another form, without the columns at these places.
    pub(crate) const fn form(self, name: &'static str, without: &[usize]) -> Self {
        Self { name, lacks: self.lacks | bits(without), needs: 0, has_low_priority: false, ..self }
    }

    pub(crate) const fn needing(self, places: &[usize]) -> Self {
        Self { needs: bits(places), ..self }
    }

    pub(crate) const fn implying(self, implied: &'static [(&'static str, &'static str)]) -> Self {
        Self { implied, ..self }
    }

    pub(crate) const fn of_a_sequence(self) -> Self {
        Self { is_sequence: true, ..self }
    }

    pub(crate) const fn with_low_priority(self) -> Self {
        Self { has_low_priority: true, ..self }
    }

    pub(crate) fn has(&self, column: usize) -> bool {
        self.lacks >> column & 1 == 0
    }

    pub(super) fn needed(&self) -> impl Iterator<Item = &'static Column> {
        self.columns
            .iter()
            .zip(0..)
            .filter(|(_, place)| self.needs >> place & 1 == 1)
            .map(|it| it.0)
    }

    pub(super) fn implied(&self, column: usize) -> Option<&'static str> {
        self.implied.iter().find(|(name, _)| *name == self.columns[column].name).map(|it| it.1)
    }

    /// Of one item for each column of the kind, those of this form.
    #[inline]
    pub(crate) fn select<I: IntoIterator>(
        &self,
        items: I,
    ) -> impl Iterator<Item = I::Item> + Clone + use<I>
    where
        I::IntoIter: Clone,
    {
        let mut lacks = self.lacks << 1;
        items.into_iter().filter(move |_| {
            lacks >>= 1;
            lacks & 1 == 0
        })
    }

    pub(crate) fn own_columns(&self) -> impl Iterator<Item = &'static Column> + Clone + use<> {
        self.select(self.columns)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(|&column| self.columns[column].is_key)
    }
}

const fn bits(places: &[usize]) -> u32 {
    match places {
        [] => 0,
        [place, others @ ..] => 1 << *place | bits(others),
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl<K: Layout, T> Field<K, T> {
    pub(crate) const fn at(index: usize) -> Self {
        Self { index, types: PhantomData }
    }

    pub(crate) fn name(self) -> &'static str {
        K::COLUMNS[self.index].name
    }
}

impl<K, T> Clone for Field<K, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, T> Copy for Field<K, T> {}
