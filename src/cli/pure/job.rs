//! The search as a batch job, and the flags that `pure list` and `pure count` share.
//!
//! Both commands leave the same kind of outcome, so either can continue the other's checkpoint.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::{Deserialize, Serialize};

use crate::batch::{Batch, Context, Job};
use crate::cli::number::{self, Ranges};
use crate::cli::options::{Common, ShardedRun};
use crate::error::Result;
use crate::pure::{self, Counts, Question, Search, Technique, Unit, Units};
use crate::report::Report;
use crate::report::kind::Kind;

#[derive(clap::Args)]
pub(super) struct SearchArgs {
    /// The lengths to search, each from 1 to 64
    #[arg(long, value_name = "RANGE")]
    length: Ranges,

    /// Search only the periods with no value above this [default: no limit]
    #[arg(long, value_name = "V", value_parser = number::count)]
    max_value: Option<u64>,

    /// Switch off a technique, which changes only the time taken
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = technique())]
    without: Vec<Technique>,

    #[command(flatten)]
    run: ShardedRun,
}

fn technique() -> impl TypedValueParser<Value = Technique> {
    let all = || Technique::ALL.iter().copied();
    let named =
        move |name: String| all().find(|technique| technique.name() == name).ok_or("unknown");
    PossibleValuesParser::new(all().map(Technique::name)).try_map(named)
}

impl SearchArgs {
    pub(super) fn questions(&self) -> Result<Vec<Question>> {
        // Name the end of a range that is too long, and not the first length past the limit.
        super::question(self.length.greatest(), None)?;
        self.length.iter().map(|length| super::question(length, self.max_value)).collect()
    }

    /// Opens the report and the batch. Shards must agree on `flags`, and checkpoints need not.
    pub(super) fn start(
        &self,
        common: &Common,
        kind: &'static Kind,
        flags: &str,
    ) -> Result<(Report, Batch)> {
        let limit = self.max_value.map_or_else(String::new, |v| format!(" --max-value {v}"));
        let command = kind.name.trim_start_matches("pure ");
        let bounds = format!("{command} --length {}{flags}", self.length);
        self.run.start(common, kind, &format!("pure{limit}"), &bounds)
    }

    /// Searches one length, and hands over what each unit found.
    pub(super) fn search(
        &self,
        batch: &Batch,
        question: Question,
        keep: Keep,
        mut deliver: impl FnMut(Found),
    ) -> Result<()> {
        let search = self.without.iter().copied().fold(Search::default(), Search::without);
        let job = SearchJob { units: question.units(), search, keep };
        batch.run(&format!("length {}", question.length()), &job, |_, found| {
            found.into_iter().for_each(&mut deliver);
            Ok(())
        })
    }
}

/// Which orbits are remembered, beyond being counted.
#[derive(Clone, Copy)]
pub(super) enum Keep {
    Nothing,
    Counterexamples,
    Everything,
}

impl Keep {
    /// The multipliers keep the conjecture, so one member speaks for an orbit.
    fn wants(self, period: &[u64]) -> bool {
        match self {
            Self::Nothing => false,
            Self::Counterexamples => !pure::conjecture_holds(period),
            Self::Everything => true,
        }
    }

    fn periods(self, counts: &Counts) -> u64 {
        match self {
            Self::Nothing => 0,
            Self::Counterexamples => counts.counterexamples,
            Self::Everything => counts.periods,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Found {
    pub(super) counts: Counts,
    /// The least member of each orbit that was kept.
    pub(super) representatives: Vec<Vec<u64>>,
}

struct SearchJob {
    units: Units,
    search: Search,
    keep: Keep,
}

impl Job for SearchJob {
    type Unit = Unit;
    /// Most units hold no period.
    type Outcome = Option<Found>;

    fn units(&self) -> impl Iterator<Item = Unit> {
        self.units.iter()
    }

    fn label(&self, unit: &Unit) -> String {
        unit.to_string()
    }

    fn run(&self, unit: &Unit, context: &Context) -> Result<Option<Found>> {
        let mut found = Found::default();
        let note = |orbit: &[Vec<u64>]| {
            found.counts.add_orbit(orbit);
            if self.keep.wants(&orbit[0]) {
                found.representatives.push(orbit[0].clone());
            }
        };
        self.search.run(unit, context.stop_flag(), note).map_err(|_| context.interruption())?;
        Ok((found.counts.periods > 0).then_some(found))
    }

    /// A unit runs again only if it counted periods that are now to be listed, and did not keep them.
    fn reuse(&self, _: &Unit, saved: Option<Found>) -> Option<Option<Found>> {
        let Some(mut found) = saved else { return Some(None) };
        found
            .representatives
            .retain(|period| self.keep.wants(period) && pure::is_pure_period(period));
        let kept: usize =
            found.representatives.iter().map(|period| pure::orbit(period).len()).sum();
        (kept as u64 == self.keep.periods(&found.counts)).then_some(Some(found))
    }

    fn total_weight(&self) -> f64 {
        self.units.count() as f64
    }
}
