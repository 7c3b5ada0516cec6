//! The rows of a hunt, from what is known of each distinct game.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::distinct::DistinctGame;
use super::given::GivenRows;
use super::progress::{GameProgress, is_solved};
use crate::base::control::Shard;
use crate::heap::claims::{Claim, Given};
use crate::heap::entry::HuntRow;
use crate::heap::gains::Gains;
use crate::heap::groups::Groups;
use crate::rules::{Game, GameList, Notation};
use crate::{Error, Result};

/// The label under which a checkpoint lists the codes.
pub(super) const LIST_LABEL: &str = "codes";
/// The label under which it has the rows that the latest run began with.
pub(super) const START_LABEL: &str = "start";

/// What a [`Hunt`](crate::heap::Hunt) found.
pub struct HuntResults {
    list: GameList,
    notation: Notation,
    given: GivenRows,
    /// The distinct games of this shard, and what is known of each.
    pub(super) games: Vec<DistinctGame>,
    pub(super) progress: Vec<Option<GameProgress>>,
    /// For each code, its place among those. It has none if it belongs to another shard.
    pub(super) places: Vec<Option<u32>>,
    /// The deepest row of each distinct game that had one when the run began.
    pub(super) start: Vec<HuntRow>,
    /// The places of the games that were left to others.
    left_alone: Vec<usize>,
    was_cancelled: bool,
    shortfall: Option<String>,
}

impl HuntResults {
    /// The results before any search: only the given rows. It ends with the first error of `poll`.
    pub(super) fn new(
        list: GameList,
        notation: Notation,
        given: &Arc<Given>,
        shard: Option<Shard>,
        poll: &(dyn Fn() -> Result<()> + Sync),
    ) -> Result<Self> {
        let (given, Shard { index, count }) =
            (GivenRows::new(given.clone()), shard.unwrap_or(Shard::WHOLE));
        let (mut games, mut progress, mut places) =
            (Vec::new(), Vec::new(), vec![None; list.len()]);
        for group in Groups::new(&list, poll)?.iter().skip(index).step_by(count) {
            poll()?;
            group.members().for_each(|member| places[member.number] = Some(games.len() as u32));
            let (game, known) = DistinctGame::new(&group, &given);
            games.push(game);
            progress.push(known);
        }
        Ok(Self {
            list,
            notation,
            given,
            games,
            progress,
            places,
            start: Vec::new(),
            left_alone: Vec::new(),
            was_cancelled: false,
            shortfall: None,
        })
    }

    /// What the checkpoint of a hunt holds. If the hunt has only just begun, it has no games.
    #[cfg(feature = "reports")]
    pub(crate) fn saved(
        checkpoint: &crate::batch::CheckpointReader,
        notation: Notation,
    ) -> Result<Self> {
        let list = match checkpoint.snapshot(LIST_LABEL)? {
            Some(GameList::Codes { notation, leads, digits }) => {
                GameList::codes(notation, digits, 7, &leads)?
            }
            list => list.unwrap_or(GameList::Listed(Vec::new())),
        };
        let mut results =
            Self::new(list, notation, &Arc::default(), checkpoint.shard(), &|| Ok(()))?;
        let places: hashbrown::HashMap<_, usize> =
            results.games.iter().map(DistinctGame::label).zip(0..).collect();
        checkpoint.for_each_labelled::<GameProgress>("game ", &mut |saved| {
            if let Some(&place) = places.get(&saved.unit) {
                results.progress[place] = saved.result.for_codes(&results.games[place].codes);
            }
            Ok(())
        })?;
        match checkpoint.snapshot(START_LABEL)? {
            Some(start) => results.start = start,
            None => results.begin(),
        }
        Ok(results)
    }

    /// Takes note of what is known before the work.
    pub(super) fn begin(&mut self) {
        let games = self.games.iter().zip(&self.progress);
        let deepest = games.filter_map(|(game, it)| {
            game.best_rows(it).min_by_key(|row| Reverse(row.entry.game_reach()))
        });
        self.start = deepest.collect();
    }

    /// Takes note of how the work ended. Only a failure is an error.
    pub(super) fn end(&mut self, left_alone: Vec<usize>, ending: Result<()>) -> Result<()> {
        let games = || self.games.iter().zip(&self.progress);
        let open = games().filter(|(_, progress)| !is_solved(progress)).count() - left_alone.len();
        let unseen = games()
            .filter(|(game, progress)| {
                progress.is_none() && game.given.as_ref().is_none_or(|row| row.entry.max_heap == 0)
            })
            .count();
        self.was_cancelled = ending == Err(Error::Cancelled);
        self.left_alone = left_alone;
        self.start.retain(|row| !self.given.given.has_refuted(&Claim::of_row(row, "")));
        self.shortfall = match ending {
            Ok(()) if open > 0 => Some(format!(
                "the hunt ended early, since each of its {open} open games outgrew the memory or the values"
            )),
            Err(Error::TimeLimit) if unseen > 0 => Some(format!(
                "the time was too short to look at {unseen} of the {} distinct games, which are open at heap 0",
                self.games.len()
            )),
            Ok(()) | Err(Error::TimeLimit | Error::Cancelled) => None,
            Err(failure) => return Err(failure),
        };
        Ok(())
    }

    /// A row for each code, in ascending order. A game that was not reached is open at heap 0.
    pub fn entries(&self) -> impl Iterator<Item = HuntRow> {
        (0..self.places.len()).filter_map(|number| self.row(number))
    }

    /// The row of each distinct game's least code, in ascending order.
    pub fn distinct(&self) -> impl Iterator<Item = HuntRow> {
        let numbers = self.games.iter().map(|game| game.first.number).sorted_unstable();
        numbers.filter_map(|number| self.row(number))
    }

    /// What this run has added to the given rows and to the checkpoint.
    pub fn gains(&self) -> Gains {
        Gains::between(self.start.iter().cloned(), self.known_rows())
    }

    /// One or two rows of each distinct game that has any, among which is its deepest.
    pub(crate) fn known_rows(&self) -> impl Iterator<Item = HuntRow> {
        let found =
            self.games.iter().zip(&self.progress).filter(|(_, progress)| progress.is_some());
        found
            .map(|(game, progress)| game.row(game.first.game.clone(), progress))
            .chain(self.start.iter().cloned())
    }

    /// The least code of each game that got no time, since others have taken it further than this hunt could.
    pub fn left_to_others(&self) -> impl Iterator<Item = &Game> {
        self.left_alone
            .iter()
            .map(|&place| &self.games[place].first)
            .sorted_by_key(|it| it.number)
            .map(|it| &it.game)
    }

    /// How many distinct games it has.
    #[cfg(feature = "reports")]
    pub(crate) fn count(&self) -> usize {
        self.games.len()
    }

    /// The command whose columns its report has.
    pub fn notation(&self) -> Notation {
        self.notation
    }

    /// Whether it was the flag of [`Control::cancel_on`](crate::Control::cancel_on) that ended the hunt.
    pub fn was_cancelled(&self) -> bool {
        self.was_cancelled
    }

    /// Why the hunt did less than it was asked to: the time was too short to look at every game, or all
    /// the open games hit a limit before the time was up.
    pub fn shortfall(&self) -> Option<&str> {
        self.shortfall.as_deref()
    }

    /// What is wrong with each given row that the hunt found false. Its own rows take their places.
    pub fn false_rows(&self) -> impl Iterator<Item = &str> {
        self.given.given.faults()
    }

    fn row(&self, number: usize) -> Option<HuntRow> {
        let place = self.places[number]? as usize;
        let own = self.games[place].row(self.list.game(number), &self.progress[place]);
        let knows_more = |given: &HuntRow| {
            given.entry.period.is_some() || given.entry.reach() > own.entry.reach()
        };
        Some(match self.given.row(&own.entry.game).filter(knows_more) {
            Some(given) => HuntRow { game: own.game, ..given },
            None => own,
        })
    }
}

impl fmt::Debug for HuntResults {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("HuntResults")
            .field("distinct games", &self.games.len())
            .finish_non_exhaustive()
    }
}
