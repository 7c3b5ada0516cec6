//! `mexhunt reproduce`

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Common, Verdict};
use crate::error::{Error, Result};
use crate::papers::{self, Claim, Findings, QUICK, Reproduction, TOPICS, Topic};
use crate::report::diff::{Change, compare};
use crate::report::kind::{CLAIMS, Kind, Type, fact, key};
use crate::report::{Format, Output, Report, Table, cells, printable, replace_file};

const DEFAULT_FOLDER: &str = "reproduced";
/// Beyond this many characters, the summary gives a claim's note in place of its two sides.
const SUMMARY_WIDTH: usize = 70;

static NAMES: Kind = Kind {
    name: "names",
    columns: &[key("name", Type::Word), fact("sort", Type::Word), fact("quick", Type::Flag)],
};

/// Recompute the claims, tables and figures of the two papers
///
/// With no NAME it writes them all into the folder that --out names, by default `reproduced`.
/// The exit status is 1 if a result agrees neither with its paper nor with a known correction.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt reproduce
  mexhunt reproduce pure-counts --format latex
  mexhunt reproduce --quick --check results/papers")]
pub(super) struct Args {
    /// Only these claims, tables or figures; without --out they are printed
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    /// Leave out the computations that take more than a few seconds
    #[arg(long, conflicts_with = "names")]
    quick: bool,

    /// Write nothing, and compare the claims and tables with those stored in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "out")]
    check: Option<PathBuf>,

    /// List the names
    #[arg(long, conflicts_with_all = ["names", "quick", "check"])]
    list: bool,
}

/// What was asked for, by name.
#[derive(Default)]
struct Results {
    claims: Vec<(&'static str, Claim)>,
    /// The claims are the first of these, if there are any.
    tables: Vec<(&'static str, &'static Kind, Vec<Vec<String>>)>,
    figures: Vec<(&'static str, String)>,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<Verdict> {
        if self.list {
            return list(common).map(|()| Verdict::Done);
        }
        if let Some(name) = self
            .names
            .iter()
            .find(|name| !TOPICS.iter().any(|t| t.names().any(|known| known == *name)))
        {
            return Err(Error::Invalid(format!(
                "nothing is named `{name}`: see `mexhunt reproduce --list`"
            )));
        }
        let writes_all = self.names.is_empty() && self.check.is_none();
        let folder = common.out.clone().or(writes_all.then(|| DEFAULT_FOLDER.into()));
        if let Some(folder) = &folder {
            std::fs::create_dir_all(folder).map_err(Error::file("create the folder", folder))?;
            Output::open(Some(&folder.join("claims.csv")))?;
        }
        if let Some(stored) = &self.check {
            std::fs::read_dir(stored).map_err(Error::file("read", stored))?;
        }

        let results = self.compute(common)?;
        let mut differs =
            results.claims.iter().any(|(_, claim)| claim.verdict == papers::Verdict::Mismatch);
        let lines = if let Some(stored) = &self.check {
            let stale = results.compare(stored, self.quick || !self.names.is_empty())?;
            differs |= !stale.is_empty();
            let verdict = format!(
                "{} tables checked against {}: {} differences",
                results.tables.len(),
                stored.display(),
                stale.len()
            );
            [results.summary(), stale, vec![verdict]].concat()
        } else if let Some(folder) = folder {
            results.write(&folder)?;
            let (tables, figures) = (results.tables.len(), results.figures.len());
            [
                results.summary(),
                vec![format!(
                    "Wrote {tables} tables and {figures} figures to {}",
                    folder.display()
                )],
            ]
            .concat()
        } else {
            results.print(common)?;
            Vec::new()
        };
        let mut output = Output::open(None)?;
        lines.iter().try_for_each(|line| output.put(printable(line) + "\n"))?;
        output.commit()?;
        Ok(if differs { Verdict::Differs } else { Verdict::Done })
    }

    fn wants(&self, name: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|wanted| wanted == name)
    }

    fn compute(&self, common: &Common) -> Result<Results> {
        let is_wanted = |topic: &&Topic| {
            topic.names().any(|name| self.wants(name)) && (!self.quick || topic.cost < QUICK)
        };
        let job = Reproduction(TOPICS.into_iter().filter(is_wanted).collect());
        let mut found = Vec::<(usize, Findings)>::new();
        common.batch()?.run("the papers", &job, |topic, findings| {
            found.push((topic, findings));
            Ok(())
        })?;
        let mut results = Results::default();
        for (topic, Findings { claims, tables, figures }) in
            found.into_iter().sorted_by_key(|found| found.0)
        {
            let topic = job.0[topic];
            results.claims.extend(
                topic.claims.iter().copied().zip(claims).filter(|claim| self.wants(claim.0)),
            );
            let tables =
                topic.tables.iter().zip(tables).map(|(&(name, kind), rows)| (name, kind, rows));
            results.tables.extend(tables.filter(|table| self.wants(table.0)));
            results.figures.extend(
                topic.figures.iter().copied().zip(figures).filter(|figure| self.wants(figure.0)),
            );
        }
        let row = |(name, claim): &(&str, Claim)| {
            cells![name, claim.published, claim.computed, claim.verdict.name(), claim.note].into()
        };
        if !results.claims.is_empty() {
            results.tables.insert(0, ("claims", &CLAIMS, results.claims.iter().map(row).collect()));
        }
        Ok(results)
    }
}

fn list(common: &Common) -> Result<()> {
    let mut report = common.report(&NAMES)?;
    for topic in TOPICS {
        let sorts = [
            ("claim", topic.claims.len()),
            ("table", topic.tables.len()),
            ("figure", topic.figures.len()),
        ];
        let sorts = sorts.into_iter().flat_map(|(sort, count)| std::iter::repeat_n(sort, count));
        topic
            .names()
            .zip(sorts)
            .try_for_each(|(name, sort)| report.row(&cells![name, sort, topic.cost < QUICK]))?;
    }
    report.finish()
}

fn write_rows(mut report: Report, rows: &[Vec<String>]) -> Result<()> {
    rows.iter().try_for_each(|row| report.row(row))?;
    report.finish()
}

impl Results {
    fn write(&self, folder: &Path) -> Result<()> {
        for ((name, kind, rows), (ending, format)) in
            self.tables.iter().cartesian_product([("csv", Format::Csv), ("tex", Format::Latex)])
        {
            let output = Output::open(Some(&folder.join(format!("{name}.{ending}"))))?;
            write_rows(Report::new(kind, output, Some(format))?, rows)?;
        }
        self.figures.iter().try_for_each(|(name, svg)| {
            replace_file(&folder.join(format!("{name}.svg")), svg.as_bytes())
        })
    }

    fn print(&self, common: &Common) -> Result<()> {
        for (_, kind, rows) in &self.tables {
            write_rows(common.report(kind)?, rows)?;
        }
        let mut output = common.output()?;
        self.figures.iter().try_for_each(|(_, svg)| output.put(svg))?;
        output.commit()
    }

    /// A line for each difference from the stored tables.
    fn compare(&self, folder: &Path, is_partial: bool) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        for (name, kind, rows) in &self.tables {
            let path = folder.join(format!("{name}.csv"));
            if !path.exists() {
                lines.push(format!("{name}.csv: missing"));
                continue;
            }
            let (stored, fresh) =
                (Table::read_as(&path, kind)?, Table::from_rows(name, kind, rows)?);
            stored.require(&kind.columns.iter().map(|column| column.name).collect_vec())?;
            let differences = compare(&stored, &fresh)?.differences.into_iter();
            let was_skipped = |change| is_partial && **kind == CLAIMS && change == Change::OnlyOld;
            let differences = differences.filter(|difference| !was_skipped(difference.change));
            lines.extend(differences.map(|difference| {
                format!("{name}.csv: {}: {difference}", difference.change.name())
            }));
        }
        Ok(lines)
    }

    fn summary(&self) -> Vec<String> {
        let with = |verdict| self.claims.iter().filter(move |(_, claim)| claim.verdict == verdict);
        let mut lines = Vec::new();
        for verdict in
            [papers::Verdict::Superseded, papers::Verdict::Erratum, papers::Verdict::Mismatch]
        {
            lines.extend(with(verdict).map(|(name, Claim { published, computed, note, .. })| {
                let both = format!("published: {published}; computed: {computed}");
                let is_shown = verdict == papers::Verdict::Mismatch || both.len() <= SUMMARY_WIDTH;
                let detail = if is_shown { &both } else { note };
                format!("{:<11} {name:<27} {detail}", verdict.name())
            }));
        }
        let counts = papers::Verdict::ALL
            .map(|verdict| format!("{} {}", with(verdict).count(), verdict.name()));
        lines.push(format!("{} claims: {}", self.claims.len(), counts.join(", ")));
        lines
    }
}
