//! A two-way grid: one column's cells become headings, and another's fill the squares.

use hashbrown::HashMap;
use itertools::Itertools;

use super::sink::{Sink, refuse_repeats};
use crate::table::cell::order;
use crate::table::style::{Heading, Pick};
use crate::table::{Column, Format, Output, Style};
use crate::{Error, Result};

/// A grid waits in memory for its last row.
const MOST_SQUARES: usize = 1_000_000;

pub(super) struct Pivot {
    labels: Vec<Pick>,
    /// Whether a label that is the same in all rows is left out.
    drops_constants: bool,
    across: Pick,
    content: Pick,
    /// The place of each row's labels, and of each heading, in order of appearance.
    rows: HashMap<Vec<String>, usize>,
    headings: HashMap<String, usize>,
    squares: HashMap<[usize; 2], String>,
    output: Output,
    style: Style,
}

impl Pivot {
    /// The last of the `chosen` columns fills the squares, and the others label the rows. By default those
    /// are the first column that is no key, and the keys. The `marks` are always among the labels.
    pub(super) fn new(
        columns: &[Column],
        (across, mut chosen, marks): (Pick, Vec<Pick>, Vec<Pick>),
        output: Output,
        style: &Style,
    ) -> Result<Self> {
        if matches!(style.format, Format::Bfile) {
            return Err(Error::invalid("a b-file is no grid: leave out --across"));
        }
        chosen.retain(|pick| pick.0 != across.0);
        refuse_repeats(chosen.iter().chain([&across]).map(|pick| &pick.1))?;
        let pick = |place: usize| (place, style.view.heading(&columns[place]));
        let mut others = (0..columns.len()).filter(|&place| place != across.0);
        let content = chosen.pop();
        let drops_constants = chosen.is_empty() && marks.is_empty();
        if chosen.is_empty() {
            chosen.extend(others.clone().filter(|&place| columns[place].is_key).map(pick));
        }
        let content = content.or_else(|| others.find(|&place| !columns[place].is_key).map(pick));
        Ok(Self {
            labels: marks.into_iter().chain(chosen).collect(),
            drops_constants,
            across,
            content: content.ok_or_else(|| Error::invalid("no column is left to fill the grid"))?,
            rows: HashMap::new(),
            headings: HashMap::new(),
            squares: HashMap::new(),
            output,
            style: style.clone(),
        })
    }

    pub(super) fn add(&mut self, cells: &[&str]) -> Result<()> {
        let labels = self.labels.iter().map(|pick| cells[pick.0].to_owned()).collect();
        let (heading, content) = (cells[self.across.0], cells[self.content.0]);
        let (rows, headings) = (self.rows.len(), self.headings.len());
        let row = *self.rows.entry(labels).or_insert(rows);
        let column = *self.headings.entry_ref(heading).or_insert(headings);
        if self.rows.len() * self.headings.len() > MOST_SQUARES {
            return Err(Error::Invalid(format!("a grid has at most {MOST_SQUARES} squares")));
        }
        match self.squares.insert([row, column], content.to_owned()) {
            Some(other) if other != content => {
                let picks = self.labels.iter().chain([&self.across]);
                let square = picks.map(|(place, it)| format!("{}={}", it.text, cells[*place]));
                Err(Error::Invalid(format!(
                    "the square {} would hold both `{other}` and `{content}`: add to --columns the \
                     column that tells them apart",
                    square.format(", ")
                )))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn finish(self) -> Result<Output> {
        let Self { labels, across: (_, across), content: (_, content), rows, squares, .. } = self;
        let varies = |&label: &usize| !rows.keys().map(|row| &row[label]).all_equal();
        let mut shown = (0..labels.len()).filter(varies).collect_vec();
        if shown.is_empty() || !self.drops_constants {
            shown = (0..labels.len()).collect();
        }
        let mut columns = Vec::from_iter(self.headings);
        columns.sort_unstable_by(|a, b| order(across.column_type, &a.0, &b.0));

        let mut headings = shown.iter().map(|&label| labels[label].1.clone()).collect_vec();
        if let Some(corner) = headings.last_mut().filter(|_| self.style.format != Format::Jsonl) {
            corner.text = format!("{} \\ {}", corner.text, across.text);
        }
        headings.extend(columns.iter().map(|(text, _)| Heading::new(text, content.column_type)));
        let mut sink = Sink::new(headings, self.output, &self.style)?;
        let mut rows = Vec::from_iter(rows);
        rows.sort_unstable_by_key(|&(_, row)| row);
        for (labels, row) in rows {
            let square = |&(_, column): &_| squares.get(&[row, column]).map_or("", String::as_str);
            let labels = shown.iter().map(|&label| labels[label].as_str());
            sink.write(labels.chain(columns.iter().map(square)))?;
        }
        sink.finish()
    }
}
