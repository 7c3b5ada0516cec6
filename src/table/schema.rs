//! The columns of a kind of report, and the forms that choose among them.

use std::marker::PhantomData;

use super::cell::{Cell, ColumnType, normalise};

/// One form of a kind, for code that serves all kinds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schema {
    /// The command that writes it.
    pub(crate) name: &'static str,
    pub(crate) kind: &'static str,
    /// All those of the kind.
    pub(crate) columns: &'static [Column],
    /// A bit for each column that this form leaves out, and for each that a file must have to be taken for it.
    pub(super) lacks: u32,
    pub(super) needs: u32,
    /// The default cells of the columns that it leaves out, by their names.
    pub(super) implied: &'static [(&'static str, &'static str)],
    /// In bytes.
    pub(super) longest_line: usize,
    /// Whether its last two columns are an index and a term, so that they make its b-file.
    pub(super) is_sequence: bool,
    /// Whether another form is preferred when the headers of a file suit both.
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
    pub(crate) column_type: ColumnType,
    pub(super) may_be_blank: bool,
    pub(super) normalise: fn(&str, &mut String) -> Result<(), String>,
    pub(super) agree: fn(&str, &str) -> bool,
    pub(super) doubt: fn(&str) -> Option<&'static str>,
}

/// A column of the kind `K`, whose cells have the type `T`.
pub(crate) struct Field<K, T> {
    pub(crate) index: usize,
    types: PhantomData<fn(K) -> T>,
}

/// What `kind!` writes for a type.
pub(crate) trait Layout: Sized + 'static {
    const NAME: &'static str;
    const COLUMNS: &'static [Column];

    /// The canonical cells of this row.
    fn cells(&self) -> Vec<String>;
}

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
            column_type: T::TYPE,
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

    /// How many columns it has, if they are the first of its kind.
    #[cfg(feature = "cli")]
    pub(super) fn leading_columns(&self) -> Option<usize> {
        let count = self.columns.len() - self.lacks.count_ones() as usize;
        (self.lacks.trailing_zeros() as usize >= count).then_some(count)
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
