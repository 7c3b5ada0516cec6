//! The claims, tables and figures of the two papers, each computed afresh.
//!
//! A published figure appears here only as the expectation that a computed one is compared with.

mod claim;
mod couples;
mod grundy;
mod nim;
mod octal;
mod pure;
mod splitting;

use serde::{Deserialize, Serialize};

use crate::batch::{Context, Job};
use crate::error::Result;
use crate::report::kind::Kind;
pub(crate) use claim::{Claim, Verdict};

/// One computation, and the names of all that comes from it.
pub(crate) struct Topic {
    pub(crate) name: &'static str,
    /// Roughly, in seconds. Below [`QUICK`], `--quick` includes the topic.
    pub(crate) cost: f64,
    pub(crate) claims: &'static [&'static str],
    pub(crate) tables: &'static [(&'static str, &'static Kind)],
    pub(crate) figures: &'static [&'static str],
    compute: fn(&Context) -> Result<Findings>,
}

pub(crate) const QUICK: f64 = 10.0;

/// In the order of the papers.
pub(crate) static TOPICS: [&Topic; 10] = [
    &splitting::SHE_LOVES_ME,
    &couples::START,
    &couples::LONG,
    &splitting::UNSPLITTABLE,
    &grundy::START,
    &grundy::LONG,
    &octal::LIST,
    &octal::SOLVED_SINCE,
    &pure::PERIODS,
    &nim::THEOREMS,
];

/// What a topic computed, in the order in which it names them.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Findings {
    pub(crate) claims: Vec<Claim>,
    pub(crate) tables: Vec<Vec<Vec<String>>>,
    /// As SVG.
    pub(crate) figures: Vec<String>,
}

fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Vec<Vec<String>> {
    rows.into_iter().map(Vec::from).collect()
}

impl Topic {
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        let tables = self.tables.iter().map(|&(name, _)| name);
        self.claims.iter().copied().chain(tables).chain(self.figures.iter().copied())
    }
}

/// Some of the topics, as a job.
pub(crate) struct Reproduction(pub(crate) Vec<&'static Topic>);

impl Job for Reproduction {
    type Unit = usize;
    type Outcome = Findings;

    /// The costly ones first, so that the cores finish together.
    fn units(&self) -> impl Iterator<Item = usize> {
        let mut order: Vec<_> = (0..self.0.len()).collect();
        order.sort_by(|&a, &b| self.0[b].cost.total_cmp(&self.0[a].cost));
        order.into_iter()
    }

    fn label(&self, &topic: &usize) -> String {
        self.0[topic].name.to_owned()
    }

    fn weight(&self, &topic: &usize) -> f64 {
        self.0[topic].cost
    }

    fn run(&self, &topic: &usize, context: &Context) -> Result<Findings> {
        let topic = self.0[topic];
        let findings = (topic.compute)(context)?;
        debug_assert_eq!(
            [findings.claims.len(), findings.tables.len(), findings.figures.len()],
            [topic.claims.len(), topic.tables.len(), topic.figures.len()]
        );
        Ok(findings)
    }
}
