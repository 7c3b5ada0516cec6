//! Which column a header names, or was meant to name.

use itertools::Itertools;

use crate::table::{Column, Schema};

/// With one letter changed, a name this short is often another word, as `rule` is beside `role`.
const SHORT_NAME: usize = 4;
/// A name this long can still be told with two mistakes in it.
const LONG_NAME: usize = 8;

/// How well some headers suit a schema.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    pub(super) has_key: bool,
    /// The columns that they name, and those among them that have their own name and no alias.
    pub(super) named: usize,
    pub(super) exact: usize,
}

/// `Max Heap`, `max-heap` and `maxHeap` all name `max_heap`.
pub(super) fn letters(header: &str) -> String {
    header.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Where a column is among the letters of some headers, and whether it is there by its own name.
pub(super) fn places(column: &Column, headers: &[String]) -> (Vec<usize>, bool) {
    let is =
        |name: &str, header: &str| name.chars().filter(|c| c.is_alphanumeric()).eq(header.chars());
    match headers.iter().positions(|header| is(column.name, header)).collect_vec() {
        own if !own.is_empty() => (own, true),
        _ => (
            headers
                .iter()
                .positions(|header| column.aliases.iter().any(|alias| is(alias, header)))
                .collect(),
            false,
        ),
    }
}

/// Headers that lack one that the form needs do not suit it at all.
pub(super) fn fit(schema: &Schema, headers: &[String]) -> Fit {
    let has =
        |column: &Column| headers.iter().any(|header| letters(header) == letters(column.name));
    if schema.needed().all(has) { likeness(schema, headers) } else { Fit::default() }
}

fn likeness(schema: &Schema, headers: &[String]) -> Fit {
    let (headers, mut fit) =
        (headers.iter().map(|header| letters(header)).collect_vec(), Fit::default());
    for column in schema.own_columns() {
        if let (places, is_exact) = places(column, &headers)
            && !places.is_empty()
        {
            fit.has_key |= column.is_key;
            fit.named += 1;
            fit.exact += usize::from(is_exact);
        }
    }
    fit
}

/// A header that no schema knows, with the column that it nearly names. That is a column which the
/// headers lack, of a schema that suits them as well as any. One whose needs they do not meet must suit them better.
pub(super) fn misspelling<'a>(
    headers: &'a [String],
    schemas: &[&Schema],
) -> Option<(&'a str, &'static str)> {
    let best = schemas.iter().map(|schema| fit(schema, headers)).max()?.named;
    let suited = schemas
        .iter()
        .filter(|it| fit(it, headers).named == best || likeness(it, headers).named > best);
    let names = headers.iter().map(|header| letters(header)).collect_vec();
    let lacking = suited.flat_map(|schema| schema.own_columns());
    let lacking = lacking.filter(|column| places(column, &names).0.is_empty()).collect_vec();
    let columns = schemas.iter().flat_map(|schema| schema.columns);
    let known = columns.flat_map(|column| places(column, &names).0).collect_vec();
    (0..headers.len()).filter(|place| !known.contains(place)).find_map(|place| {
        let near = |column: &&Column| Some((mistakes(&names[place], column.name)?, column.name));
        Some((headers[place].as_str(), lacking.iter().filter_map(near).min()?.1))
    })
}

/// How many letters are added, dropped, changed or swapped, unless the header is more likely another word.
fn mistakes(header: &str, name: &str) -> Option<usize> {
    let name = letters(name);
    let count = strsim::osa_distance(header, &name);
    let starts_alike = |length| header.get(..length) == name.get(..length);
    let is_near = match count {
        // `name` is not `game`, nor `rarity` `parity`.
        1 if strsim::hamming(header, &name) == Ok(1) => name.len() > SHORT_NAME && starts_alike(1),
        1 => true,
        // `min_value` is not `max_value`.
        2 => name.len() >= LONG_NAME && starts_alike(2),
        _ => false,
    };
    is_near.then_some(count)
}
