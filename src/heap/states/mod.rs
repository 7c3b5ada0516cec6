//! The states of long octal games at chosen heaps, from which the checker verifies a game in stretches.

#[cfg(feature = "reports")]
mod file;
mod list;

use std::io::Write;
use std::path::Path;

use itertools::Itertools;

use super::grundy::octal::{Driver, tuning};
use super::grundy::{self, Goal, Halt, Solver};
use crate::base::atomic_file::AtomicFile;
use crate::batch::Context;
use crate::rules::Game;
use crate::{Control, Error, Result};
#[cfg(feature = "reports")]
pub(crate) use file::StateFile;
pub(crate) use list::StateList;
use list::{FORMAT, MOST_STATES};

/// A stretch first guesses 2^20 heaps, and so a shorter one than this would waste most of its time.
const SHORTEST_STRETCH: u64 = 1 << 21;
/// A stretch is at least this many times as long as a state.
const STRETCH_PER_STATE: u64 = 8;
/// Otherwise a game has at least this many, to share among threads.
const STRETCHES: u64 = 64;
/// And each takes about this many steps, which is some twenty seconds, if a heap takes one for each rare heap and so
/// many more.
const STEPS_PER_STRETCH: u64 = 1 << 34;
const STEPS_PER_HEAP: u64 = 16;

/// A request for the states of some octal games. With [`Control::states`], a verification uses all its threads and
/// shards on each of them.
#[derive(Clone, Debug)]
pub struct States {
    /// Each with its bound.
    games: Vec<(Game, u64)>,
    every: Option<u64>,
}

impl States {
    /// For claims about each game up to a heap. That of a period is its [proof heap](Game::proof_heap).
    ///
    /// # Errors
    ///
    /// If a game is not octal.
    pub fn of(games: impl IntoIterator<Item = (Game, u64)>) -> Result<Self> {
        let games = games.into_iter().into_grouping_map().max().into_iter();
        let games = games.sorted_by_cached_key(|(game, _)| game.to_string()).collect_vec();
        match games.iter().find(|(game, _)| !game.is_octal()) {
            Some((game, _)) => {
                Err(Error::Invalid(format!("{} is not an octal game", game.short_name())))
            }
            None => Ok(Self { games, every: None }),
        }
    }

    /// Leaves a state at each multiple of this heap, or further apart if states are long. By default a stretch takes
    /// some twenty seconds.
    #[must_use]
    pub fn every(self, heaps: u64) -> Self {
        Self { every: Some(heaps), ..self }
    }

    /// Writes a file for each game into the folder, and gives the games with their numbers of states. One that is too
    /// short, or whose rare heaps keep coming, has none. It keeps a checkpoint.
    pub fn write(&self, folder: impl AsRef<Path>, control: &Control) -> Result<Vec<(Game, u64)>> {
        let folder = folder.as_ref();
        std::fs::create_dir_all(folder).map_err(Error::file("create", folder))?;
        let games = self.games.iter().map(|(game, _)| game.clone()).collect_vec();
        // The codes of a distinct game share its snapshot, and so take turns.
        let groups = self.games.iter().into_group_map_by(|(game, _)| game.distinct_game());
        let tasks = groups.into_values().map(|codes| {
            let weight = codes.iter().map(|&&(_, max_heap)| max_heap as f64).sum();
            let work = move |context: &Context| {
                let write = |(game, max_heap): &(Game, u64)| {
                    let count = self.write_one(game, *max_heap, folder, context);
                    Ok((game.clone(), count.map_err(|halt| halt.error(game))?))
                };
                codes.into_iter().map(write).collect::<Result<Vec<_>>>()
            };
            (weight, work)
        });
        let counts = grundy::values_batch(&games, control)?.run_all("states", tasks)?;
        Ok(counts
            .into_iter()
            .flatten()
            .sorted_by_cached_key(|(game, _)| game.to_string())
            .collect())
    }

    fn write_one(
        &self,
        game: &Game,
        max_heap: u64,
        folder: &Path,
        context: &Context,
    ) -> std::result::Result<u64, Halt> {
        if max_heap < 2 * self.every.unwrap_or(SHORTEST_STRETCH).min(SHORTEST_STRETCH) {
            return Ok(0);
        }
        let (source, zeros) = grundy::source(game, context)?;
        let mut driver = Driver::open(&source, tuning(context), max_heap, context)?;
        driver.advance(Goal::heap(max_heap), context)?;
        driver.save(context)?;
        let Some(list) = self.list(game, max_heap, &driver, zeros) else { return Ok(0) };

        // Only now is it known how long a state must be, so the values are gone through again.
        let path = list::path_in(folder, &game.to_string());
        let failure = Error::file("write", &path);
        let mut file = AtomicFile::open(&path).map_err(&failure)?;
        let header = serde_json::to_string(&list).map_err(Error::invalid)?;
        writeln!(file.file(), "{header}").map_err(&failure)?;
        let mut bytes = Vec::new();
        let mut keep = |first: u64, values: &[u16]| {
            let (mut heap, end) = (zeros + first, zeros + first + values.len() as u64);
            while heap < end {
                let next = (heap / list.every + 1) * list.every;
                let [from, to] =
                    [next - list.width(), next].map(|it| it.clamp(heap, end) - zeros - first);
                bytes.extend(
                    values[from as usize..to as usize].iter().flat_map(|it| it.to_le_bytes()),
                );
                if next <= end {
                    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
                    file.file().write_all(&std::mem::take(&mut bytes)).map_err(&failure)?;
                }
                heap = next;
            }
            Ok(())
        };
        driver.read(0..list.count * list.every - zeros, context, &mut keep)?;
        file.commit().map_err(failure)?;
        Ok(list.count)
    }

    /// For a code that has so many zeros before the values of the driver. It needs a state in its second half.
    fn list(&self, game: &Game, max_heap: u64, driver: &Driver, zeros: u64) -> Option<StateList> {
        let (space, rare) = driver.sequence.rare_heaps();
        let is_rare = |&heap: &u64| space.is_rare(0, heap + zeros % 2);
        let last_rare_heap = match rare.last() {
            Some(&(heap, _)) => zeros + u64::from(heap),
            None => (1..=zeros).rfind(is_rare).unwrap_or(0),
        };
        let (mask, parity) = (space.mask, space.phase.is_some());
        let usual =
            (STEPS_PER_STRETCH / (rare.len() as u64 + STEPS_PER_HEAP)).min(max_heap / STRETCHES);
        let least =
            (STRETCH_PER_STATE * (last_rare_heap + list::MARGIN)).max(max_heap / MOST_STATES + 1);
        let every = self.every.unwrap_or(usual.max(SHORTEST_STRETCH)).max(least);
        let (game, count) = (game.clone(), max_heap / every);
        (count >= 2).then_some(StateList {
            format: FORMAT,
            game,
            mask,
            parity,
            last_rare_heap,
            every,
            count,
        })
    }
}
