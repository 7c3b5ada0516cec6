//! What the commands of `octal` and of `heap` share: ranges of heaps, and the writing of their rows.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashSet;
use itertools::Itertools;

use super::{Common, fail_after, old_table, tell};
use crate::heap::{Game, Pattern};
use crate::kinds::{Games, OctalPeriod, OctalValues, Play};
use crate::table::{Kind, Line, Writer};
use crate::{Control, Error, Result, number};

const MOST_ROWS: u64 = 100_000_000_000;

#[derive(clap::Args)]
pub(super) struct Heaps {
    /// The first heap
    #[arg(long, value_name = "M", default_value = "0", value_parser = number::count)]
    min_heap: u64,

    /// The last heap
    #[arg(long, value_name = "N", value_parser = number::count)]
    max_heap: u64,
}

impl Heaps {
    pub(super) fn range(&self) -> Result<RangeInclusive<u64>> {
        let heaps = self.min_heap..=self.max_heap;
        crate::octal::check_heaps(&heaps).map(|()| heaps)
    }

    /// The same, if each is to have a row. `instead` names the commands for more.
    pub(super) fn listed(&self, instead: &str) -> Result<RangeInclusive<u64>> {
        match (self.range()?, self.max_heap.saturating_sub(self.min_heap).saturating_add(1)) {
            (heaps, ..=MOST_ROWS) => Ok(heaps),
            (_, rows) => Err(Error::Invalid(format!(
                "that is {rows} rows, and the most is {MOST_ROWS}: try {instead}"
            ))),
        }
    }
}

/// A row for each of some consecutive heaps of one game.
pub(super) struct Listing<K> {
    pub(super) writer: Writer<K>,
    line: Line<K>,
}

impl Listing<OctalValues> {
    pub(super) fn of_values(common: &Common, code: Game, heap: u64) -> Result<Self> {
        Ok(Self {
            writer: common.writer()?,
            line: Line::new(&OctalValues { code, heap, value: 0 }),
        })
    }

    pub(super) fn add(&mut self, first: u64, values: &[impl Copy + Into<u64>]) -> Result<()> {
        values.iter().zip(first..).try_for_each(|(&value, heap)| {
            self.line.count_up(OctalValues::heap, heap);
            self.line.set(OctalValues::value, &value.into());
            self.writer.line(&self.line)
        })
    }
}

impl Listing<OctalPeriod> {
    pub(super) fn of_solution(common: &Common, code: Game) -> Result<Self> {
        let row = OctalPeriod { code, heap: 0, value: 0, role: OctalPeriod::role_of(false, true) };
        Ok(Self { writer: common.writer()?, line: Line::new(&row) })
    }

    pub(super) fn add<T: Copy + Into<u64>>(
        &mut self,
        (pattern, cycle): (Pattern, &[T]),
        first: u64,
        values: &[T],
    ) -> Result<()> {
        values.iter().zip(first..).try_for_each(|(&value, heap)| {
            if heap <= pattern.preperiod {
                let follows = pattern.carry(cycle, heap) == i128::from(value.into());
                let role = OctalPeriod::role_of(heap < pattern.preperiod, follows);
                self.line.set(OctalPeriod::role, &role);
            }
            self.line.count_up(OctalPeriod::heap, heap);
            self.line.set(OctalPeriod::value, &value.into());
            self.writer.line(&self.line)
        })
    }
}

/// Flags of the commands that play a sum.
#[derive(clap::Args)]
pub(super) struct PlayFlags {
    /// List at most this many winning moves
    #[arg(long, value_name = "COUNT", default_value = "100", value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) max_moves: u32,
}

impl PlayFlags {
    /// A row for each of the `moves` that is asked for. A lost position gets one row, with no move.
    pub(super) fn write(
        &self,
        common: &Common,
        (mut writer, control): (Writer<Play>, &Control),
        (code, position, value): (Games, Vec<u64>, u64),
        mut moves: impl Iterator<Item = String>,
    ) -> Result<()> {
        let winner = Play::winner_of(value);
        let mut line = Line::new(&Play { code, position, r#move: String::new(), value, winner });
        for r#move in
            moves.by_ref().take(self.max_moves as usize).chain((value == 0).then(String::new))
        {
            if control.cancel.load(Relaxed) {
                return Err(Error::Cancelled);
            }
            line.set(Play::r#move, &r#move);
            writer.line(&line)?;
        }
        writer.finish()?;
        if moves.next().is_some() {
            common.say(format_args!(
                "there are more winning moves than --max-moves {}",
                self.max_moves
            ));
        }
        Ok(())
    }
}

/// Finishes a report that has rows for the `written` games, and names those that hit a limit. Such a
/// game keeps any row that it has in the file that is replaced. If no game has a new row, there is no
/// report.
pub(super) fn finish<K: Kind>(
    mut writer: Writer<K>,
    (written, common): (impl Iterator<Item: Display>, &Common),
    omissions: &[impl Clone + Into<Error>],
    control: &Control,
) -> Result<()> {
    let is_stop = |error: &Error| matches!(error, Error::OutOfMemory(_));
    // The last cause gives the status, and more memory is what a user can do something about.
    let causes = omissions.iter().cloned().map(Into::into).sorted_by_key(is_stop).collect_vec();
    let written: HashSet<_> =
        written.take_while(|_| !causes.is_empty()).map(|it| it.to_string()).collect();
    let file = common
        .out
        .as_deref()
        .filter(|file| !written.is_empty() && control.shard.is_none() && file.is_file());
    if let Some(old) = file.map(old_table::read_report).transpose()?.flatten()
        && old.table.schema() == K::SCHEMA
    {
        let mut kept = old.table.typed::<K>().iter().filter(|row| !written.contains(row.cell(0)));
        kept.try_for_each(|row| writer.copy(row))?;
    }
    if !written.is_empty() || causes.is_empty() || control.shard.is_some() {
        causes.iter().for_each(|cause| writer.note_omission(&cause.to_string()));
        writer.finish()?;
    }
    if control.shard.is_none() || causes.iter().any(is_stop) {
        return fail_after(causes);
    }
    // This shard has done all it can. Failing would stop the others, so that is left to `merge`.
    causes.iter().for_each(|cause| tell(format_args!("warning: {cause}")));
    Ok(())
}
