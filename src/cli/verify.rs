//! `mexhunt verify`

use std::path::PathBuf;

use itertools::Itertools;

use super::input::{HintFlags, warned};
use super::long_run::ShardedRun;
use super::{Common, Ending, destination, tell};
use crate::heap::StateFile;
use crate::reports::verdicts::Verdicts;
use crate::reports::{Report, Verification};
use crate::table::{Kind, Writer};
use crate::verify::{NO_BUDGET, Request, Verifier};
use crate::{Control, Error, Result, number};

/// The steps that are spent unless `--strict` or `--budget` says otherwise.
const BUDGET: u64 = 4_000_000_000;

/// Recheck a report with the independent checker, and none of the fast code
///
/// The exit status is 0 if every claim is confirmed, 1 if one is false, and otherwise 3. With --format, or a name such
/// as --out verdicts.csv, it writes a row for each claim, and `merge` joins such shards.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt verify census.csv --budget 20G
  mexhunt verify counts.csv --strict --checkpoint checked --time-limit 8h
  mexhunt verify tonight.csv --since last-night.csv
  mexhunt verify long.csv --strict --states states --shard 0/8 --out part-0.csv
  mexhunt verify b002188.txt --game grundy")]
pub(super) struct Args {
    /// A report, a table with a report's key columns and some of the others, pasted values, or the rows of diff
    file: PathBuf,

    /// Check only the rows that say more than those of this report
    #[arg(long, value_name = "OLD", conflicts_with = "complete")]
    since: Option<PathBuf>,

    /// Spend as many steps as it takes
    #[arg(long)]
    strict: bool,

    /// Spend at most this many steps, each about one option of one position [default: 4G, or none with --strict]
    #[arg(long, value_name = "STEPS", value_parser = number::count)]
    budget: Option<u64>,

    /// Search a list of pure periods for missing ones, even if it is typed or has only counterexamples
    #[arg(long)]
    complete: bool,

    /// Take a list of pure periods as a selection, from which any may be missing
    #[arg(long, conflicts_with = "complete")]
    sample: bool,

    /// Check long octal games in stretches, on all threads and shards, from the folder that `octal states` wrote
    #[arg(long, value_name = "DIR")]
    states: Option<PathBuf>,

    #[command(flatten)]
    hints: HintFlags,
    #[command(flatten)]
    long: ShardedRun,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<Ending> {
        let (is_report, output) = (common.chosen_format().is_some(), self.long.output(common)?);
        if !is_report && common.has_view() {
            return Err(Error::invalid("only a report of verdicts has columns: give --format too"));
        }
        self.since
            .iter()
            .chain([&self.file])
            .try_for_each(|file| destination::spare(&output, file))?;
        let report = match &self.since {
            Some(old) => {
                let (old, new) = Report::read_pair(old, &self.file, &self.hints.hints())?;
                warned(new).since(&warned(old))?
            }
            None => warned(Report::read_claims(&self.file, &self.hints.hints())?),
        };
        let request = Request {
            budget: self.budget.unwrap_or(if self.strict { NO_BUDGET } else { BUDGET }),
            is_complete: (self.complete || self.sample).then_some(self.complete),
            is_merged: is_report,
        };
        let check = |control| {
            report.verification(request, &self.states.iter().fold(control, Control::states))
        };
        let (verification, written) = if is_report {
            let command = (Verifier::question(&report.table), self.arguments()?);
            let (writer, control) = self.long.start(common, Verdicts::SCHEMA, output, command)?;
            let verification = check(control)?;
            let written = write_verdicts(writer, &report, &verification);
            verification.to_string().lines().for_each(|line| common.say(line));
            (verification, written)
        } else {
            let (verification, mut output) = (check(self.long.control(common)?)?, output);
            let written = output.put(verification.to_string()).and_then(|()| output.commit());
            (verification, written)
        };
        // The verdict stands even if nobody reads to the end.
        written.or_else(|error| if error == Error::ClosedPipe { Ok(()) } else { Err(error) })?;
        match verification.stop.clone() {
            _ if verification.found_fault() => {
                if !verification.missing_rows.is_empty() {
                    common.say("if the file is only a selection of the periods, give --sample");
                }
                Ok(Ending::Differs)
            }
            Some(stop) => Err(stop),
            None if verification.confirms_all() => Ok(Ending::Done),
            None => {
                tell(format_args!(
                    "not every claim is confirmed: {}",
                    remedy(&verification, &report)
                ));
                Ok(Ending::Stopped)
            }
        }
    }

    /// What else the shards must agree on, since it decides how the work is dealt.
    fn arguments(&self) -> Result<String> {
        let flags = [(self.complete, " --complete"), (self.sample, " --sample")];
        let mut text = String::from_iter(flags.iter().filter(|it| it.0).map(|it| it.1));
        if let Some(folder) = &self.states {
            let checksum =
                StateFile::all_in(folder)?.iter().fold(0, |all, file| all ^ file.list.checksum());
            text += &format!(" --states (with checksum {checksum:08x})");
        }
        Ok(text)
    }
}

fn write_verdicts(
    mut writer: Writer<Verdicts>,
    report: &Report,
    verification: &Verification,
) -> Result<()> {
    for (place, row) in Verdicts::all(&report.table, verification) {
        writer.place_next_row(place);
        writer.row(&row)?;
    }
    let evidence = verification.evidence.clone().unwrap_or_default();
    writer.attach(serde_json::to_value(evidence).map_err(Error::invalid)?);
    writer.finish()
}

/// What would settle the rest of a report in which nothing was found false.
fn remedy(verification: &Verification, report: &Report) -> String {
    if report.rows().len() == 0 {
        "the file has no rows".to_owned()
    } else if verification.lacked_steps {
        format!("to finish, run `{}`", command_without_budget())
    } else if verification.lacked_memory {
        "the rest needs a larger --memory, or a larger machine".to_owned()
    } else if report.table.before.is_some() {
        "a diff leaves out most cells; `mexhunt verify NEW --since OLD` checks whole rows"
            .to_owned()
    } else if verification.partly_confirmed + verification.unchecked == 0
        && !verification.unknown_columns.is_empty()
    {
        let columns =
            verification.unknown_columns.iter().map(|name| format!("`{name}`")).join(", ");
        format!("what {columns} says is not known; rename it `note` if it claims nothing")
    } else {
        "the rest is past the checker's limits, or its rows say too little to be tested".to_owned()
    }
}

/// The command that is running, with `--strict` in place of its budget.
fn command_without_budget() -> String {
    let mut words =
        std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect_vec();
    if let Some(place) = words.iter().position(|word| word == "--budget") {
        words.drain(place..place + 2);
    }
    words.retain(|word| word != "--strict" && !word.starts_with("--budget="));
    let verb = words.iter().position(|word| word == "verify").unwrap_or(0);
    words.insert(verb + 1, "--strict".to_owned());
    shell_words::join(words)
}
