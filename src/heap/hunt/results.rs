//! The rows of a hunt, from what is known of each distinct game.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::distinct::DistinctGame;
use super::given::GivenRows;
use super::progress::{GameProgress, is_solved};
use crate::base::control::Shard;
use crate::heap::claims::Given;
use crate::heap::entry::HuntRow;
use crate::heap::groups::Groups;
use crate::rules::{GameList, Notation};
use crate::{Error, Result};

/// The label under which a checkpoint lists the codes.
pub(super) const LIST_LABEL: &str = "codes";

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
        checkpoint.for_each_outcome::<GameProgress>(&mut |saved| {
            if let Some(&place) = places.get(&saved.unit) {
                results.progress[place] =
                    Some(saved.result).filter(|it| results.games[place].fits(it));
            }
            Ok(())
        })?;
        Ok(results)
    }

    /// Takes note of how the work ended. Only a failure is an error.
    pub(super) fn end(&mut self, ending: Result<()>) -> Result<()> {
        let games = || self.games.iter().zip(&self.progress);
        let open = games().filter(|(_, progress)| !is_solved(progress)).count();
        let unseen = games()
            .filter(|(game, progress)| progress.is_none() && game.stored.max_heap == 0)
            .count();
        self.was_cancelled = ending == Err(Error::Cancelled);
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
