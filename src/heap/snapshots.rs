//! Brings a folder of snapshots up to date with some tables and a checkpoint.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::claims::{Claim, Given};
use super::entry::HuntRow;
use super::gains::deepest_of_each_game;
use super::grundy::octal::{Driver, Header, Stored, tuning};
use super::grundy::{self, Goal, Halt, Reach, Repeat, Solver};
use crate::batch::{Batch, Context, Games, Question};
use crate::rules::Game;
use crate::{Control, Error, Result};

/// A game with no recorded time is computed if its row foretells this part of the least time.
const DOUBTFUL: f64 = 0.5;

/// A request for the snapshots of the open octal games in some tables, each at the bound of its deepest row.
/// [`Control::snapshots`] starts from them.
#[derive(Clone, Default)]
pub struct Snapshots {
    pub(crate) given: Arc<Given>,
}

/// What [`Snapshots::refresh`] did.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Refreshed {
    /// The snapshots that are new, or deeper than they were.
    pub written: usize,
    /// Those of games that are now solved.
    pub removed: usize,
    /// How many the folder now has.
    pub count: usize,
    /// Their size in all.
    pub bytes: u64,
}

impl Snapshots {
    /// Gives the folder a snapshot of each game that takes at least so long from heap 0, unless that is over a megabyte
    /// and saves less than a second for each 50 kB, and removes those of solved games. It takes the values from the control's checkpoint or from the folder, and computes what those lack.
    ///
    /// # Errors
    ///
    /// If a row is found false, or the checkpoint has gone far past one.
    pub fn refresh(
        &self,
        folder: impl AsRef<Path>,
        least: Duration,
        control: &Control,
    ) -> Result<Refreshed> {
        let (folder, mut refreshed) = (folder.as_ref(), Refreshed::default());
        fs::create_dir_all(folder).map_err(Error::file("create", folder))?;
        let control = control.clone().snapshots(folder);
        let rows = deepest_of_each_game(self.given.claims().iter().filter_map(Claim::row));
        let headers = self.given.tied_snapshots(&control, |game| rows.contains_key(game))?;
        let games = rows.keys().cloned().sorted_by_cached_key(Game::to_string).collect_vec();
        let batch =
            Batch::saving(&control, Question::Values { games: Games::listed(&games) }, None)?;
        let mut tasks = Vec::new();
        for (game, file) in games.iter().filter_map(|game| Some((game, Stored::of(folder, game)?)))
        {
            let (row, header) = (&rows[game], headers.iter().find(|header| header.game == *game));
            if row.entry.period.is_some() {
                if header.is_some() {
                    fs::remove_file(file.path()).map_err(Error::file("remove", file.path()))?;
                    refreshed.removed += 1;
                }
                continue;
            }
            let seconds = seconds_to(row, header, batch.latest_outcome(&Reach::label(game))?);
            if seconds >= least.as_secs_f64()
                && header.is_none_or(|it| it.max_heap < row.entry.depth())
            {
                let work = move |context: &Context| {
                    self.store(&file, row, least, context).map_err(|it| it.error(game))
                };
                tasks.push((seconds, work));
            }
        }
        refreshed.written =
            batch.run_all("snapshots", tasks)?.into_iter().filter(|&is_written| is_written).count();
        let files = Stored::all_in(folder)?;
        let bytes = files
            .iter()
            .filter_map(|file| file.path().metadata().ok())
            .map(|file| file.len())
            .sum();
        Ok(Refreshed { count: files.len(), bytes, ..refreshed })
    }

    /// Whether the game took long enough to be written.
    fn store(
        &self,
        file: &Stored,
        row: &HuntRow,
        least: Duration,
        context: &Context,
    ) -> std::result::Result<bool, Halt> {
        let (game, max_heap) = (file.game(), row.entry.depth());
        grundy::source(game, context)?;
        let mut driver = Driver::open(game, tuning(context), max_heap, context)?;
        if driver.heaps() >= max_heap + Repeat::WINDOW {
            return Err(Halt::Abort(Error::Invalid(format!(
                "the checkpoint has taken {} far past heap {}: give a table with its latest row",
                row.entry.game, row.entry.max_heap
            ))));
        }
        driver.advance(
            Goal { shift: row.entry.game.shift(), ..Goal::heap(row.entry.max_heap) },
            context,
        )?;
        driver.save(context)?;
        self.given.compare_with_values(&driver, game, max_heap);
        self.given.refuse_faults()?;
        if driver.seconds() < least.as_secs_f64() || driver.pattern(game).is_some() {
            return Ok(false);
        }
        let header = driver.header(max_heap);
        if let Some(conflict) = self.given.conflict_with(&header) {
            return Err(Halt::Abort(Error::Invalid(format!("a row is false: {conflict}"))));
        }
        Ok(file.write(&driver.sequence, header)?)
    }
}

/// About the most that a row's heaps may take, from what was recorded if that is nearly all of them.
fn seconds_to(row: &HuntRow, header: Option<&Header>, reach: Option<Reach>) -> f64 {
    let (foretold, growth) = row.cost().unwrap_or((f64::INFINITY, 2.0));
    let recorded = [
        header.map(|it| (it.max_heap, it.milliseconds)),
        reach.map(|it| (it.heaps, it.milliseconds)),
    ];
    match recorded.into_iter().flatten().max().filter(|&(heaps, _)| heaps > row.entry.depth() / 2) {
        Some((heaps, milliseconds)) => {
            milliseconds as f64 / 1e3 * (row.entry.depth() as f64 / heaps as f64).powf(growth)
        }
        None => foretold / DOUBTFUL,
    }
}

impl std::fmt::Debug for Snapshots {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "the snapshots for {} rows", self.given.claims().len())
    }
}
