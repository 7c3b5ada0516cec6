//! `mexhunt pure find`.

use std::path::Path;
use std::time::Duration;

use hashbrown::HashSet;
use itertools::Itertools;

use super::search::{Filters, SearchArgs};
use crate::cli::options::Common;
use crate::cli::{Ending, progress, quantity, tell};
use crate::reports::pure::PureList;
use crate::reports::{Format, Hints, Report};
use crate::table::{Kind, Output, Writer};
use crate::{Control, Error, Result, number};

/// Find some pure periods of each length, and print each at once
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt pure find --length 20..40 --counterexamples
  mexhunt pure find --length 30 --last-value 4 --first 10 --time-limit 5m

Which periods it finds may differ from run to run. If a length has too few, it says so.")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    search: SearchArgs,

    /// Find this many periods of each length
    #[arg(long, value_name = "N", default_value = "1", value_parser = number::count)]
    first: u64,

    #[command(flatten)]
    filters: Filters,

    /// Stop with status 3 after this long, such as 10m, and add the rows so far to those of --out
    #[arg(long, value_name = "TIME", value_parser = quantity::duration)]
    time_limit: Option<Duration>,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        let (enumeration, _) = self.filters.apply(self.search.enumeration()?);
        let output = common.output()?;
        let (file, style) = (output.replaced().map(Path::to_owned), common.style_for(&output));
        let mut writer = Writer::for_sample(output, &style)?;
        writer.make_room_for(&PureList::new(&vec![0; self.search.longest()]));
        let control = self.time_limit.into_iter().fold(common.control()?, Control::time_limit);
        let (mut last_found, mut found) = (0, Vec::new());
        let searched = enumeration.find(&control, self.first, |problem, period| {
            let length = problem.length();
            let Some(period) = period else {
                let which =
                    if last_found == length { "no more such periods" } else { "no such period" };
                tell(format_args!("length {length} has {which}: the search was exhaustive"));
                return Ok(());
            };
            last_found = length;
            found.extend(file.is_some().then(|| period.to_vec()));
            progress::aside(|| writer.row(&PureList::new(period)).and_then(|()| writer.flush()))
        });
        match (&searched, file.filter(|file| file.metadata().is_ok_and(|old| old.len() > 0))) {
            (Err(error), _) if !error.is_interruption() => {}
            (Err(_), Some(file)) => finish_with_old_rows(writer, &file, &found)?,
            _ => writer.finish()?,
        }
        searched.map(|()| Ending::Done)
    }
}

/// Ends a run that was stopped, and has written the periods that it `found`, so that the file loses no row.
fn finish_with_old_rows(
    mut writer: Writer<PureList>,
    file: &Path,
    found: &[Vec<u64>],
) -> Result<()> {
    let old = match periods_in(file) {
        Ok(old) => old,
        Err(cause) => {
            tell(format_args!(
                "{} is left as it was, and the rows of this run go to stdout: {cause}",
                file.display()
            ));
            let mut stdout = Writer::for_sample(Output::open(None)?, &Format::Csv.into())?;
            found.iter().try_for_each(|period| stdout.row(&PureList::new(period)))?;
            return stdout.finish();
        }
    };
    let is_found: HashSet<_> = found.iter().collect();
    let others = old.iter().filter(|period| !is_found.contains(period)).collect_vec();
    // With nothing to add, the file stays as it is, and a whole list does not become a sample.
    if found.len() + others.len() == old.len() {
        return Ok(());
    }
    others.into_iter().try_for_each(|period| writer.row(&PureList::new(period)))?;
    writer.finish()
}

/// The different sequences of a list.
fn periods_in(file: &Path) -> Result<Vec<Vec<u64>>> {
    let table = Report::read(file, &Hints::default())?.table;
    if table.schema() != PureList::SCHEMA {
        return Err(Error::invalid("it is no list of pure periods"));
    }
    let rows = table.typed().require(PureList::sequence)?.iter();
    let periods = rows.map(|row| match row.required(PureList::sequence)? {
        period if period.is_empty() => Err(row.error("the sequence is empty")),
        period => Ok(period),
    });
    periods.process_results(|periods| periods.unique().collect())
}
