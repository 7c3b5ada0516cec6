//! A hunt: a census with no bound, which spends its time where a proof is likeliest for the cost.
//!
//! Threads take the distinct games from a schedule, one *round* at a time. A round about doubles the game's
//! heaps, and records its progress, from which the rows of all its codes follow.

mod distinct;
mod given;
mod paused;
mod priority;
mod progress;
mod results;
mod round;
mod schedule;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::claims::Given;
use super::entry::HuntRow;
use super::grundy::Reach;
use crate::base::memory;
use crate::batch::{Batch, Question};
use crate::rules::{Game, GameList, Notation};
use crate::{Control, Error, Progress, Result};
use priority::Priorities;
use progress::is_solved;
pub use results::HuntResults;
use results::{LIST_LABEL, START_LABEL};

/// About what a hunt keeps for each code, with its share of its distinct game.
const BYTES_PER_CODE: u64 = 48;
/// So many codes are sorted into distinct games whatever the time limit is.
const FEW_CODES: usize = 1 << 17;
/// About what a distinct game takes besides, once it has had a round.
const BYTES_PER_GAME: u64 = 900;

/// A search for the periods of many games, for as long as its [`Control`] allows.
///
/// ```
/// use std::time::Duration;
/// use mexhunt::{Control, octal::Hunt};
///
/// let control = Control::default().time_limit(Duration::from_secs(60));
/// let results = Hunt::of_games(["0.563".parse()?])?.run(&control, |_| ())?;
/// let row = results.entries().next().unwrap();
/// assert_eq!((row.game.to_string(), row.entry.period.unwrap().period), ("0.56".into(), 144));
/// # Ok::<(), mexhunt::Error>(())
/// ```
#[derive(Clone)]
pub struct Hunt {
    games: GameList,
    notation: Notation,
    /// The rows of the tables that it starts from.
    pub(crate) given: Arc<Given>,
    /// The distinct games that are hunted however far others have taken them.
    named: HashSet<Game>,
}

impl Hunt {
    /// Every octal code that has one of these `leads` before its point, and at most `digits` after it.
    ///
    /// # Errors
    ///
    /// Unless there are 1 to 7 digits, and the leads are 0, 4 or both.
    pub fn of_codes(digits: u32, leads: &[u8]) -> Result<Self> {
        Self::of_codes_in(Notation::Octal, digits, leads)
    }

    /// The same, but in the notation of `heap` the codes are hexadecimal, and have at most 5 digits. In that of `misere`
    /// they have at most 6.
    pub fn of_codes_in(notation: Notation, digits: u32, leads: &[u8]) -> Result<Self> {
        let games = GameList::codes(notation, digits, notation.most_digits(7), leads)?;
        Ok(Self { games, notation, given: Arc::default(), named: HashSet::new() })
    }

    /// These games, however far others have taken them. If they are all octal, it is a hunt of `octal`, and if
    /// they are all in misère play, one of `misere`.
    ///
    /// # Errors
    ///
    /// If the standard form of a code has more than 255 digits, or only some games are in misère play.
    pub fn of_games(games: impl IntoIterator<Item = Game>) -> Result<Self> {
        let games = Vec::from_iter(games);
        Self::of_games_in(Notation::of(&games), games)
    }

    /// The same, as this command [takes](Notation::take) the games.
    pub fn of_games_in(notation: Notation, games: impl IntoIterator<Item = Game>) -> Result<Self> {
        Self {
            games: GameList::Listed(Vec::new()),
            notation,
            given: Arc::default(),
            named: HashSet::new(),
        }
        .and_games(games)
    }

    /// Adds more games, with the same errors.
    pub fn and_games(mut self, games: impl IntoIterator<Item = Game>) -> Result<Self> {
        let games = self.notation.take_all(games)?;
        self.named.extend(games.iter().map(Game::distinct_game));
        self.and_unnamed(games)
    }

    /// The same, for the games of rows. They may be left to others, and must be in the hunt's play.
    pub(crate) fn and_unnamed(self, games: Vec<Game>) -> Result<Self> {
        games.iter().try_for_each(|game| self.notation.admit(game))?;
        Ok(Self { games: self.games.joined(games)?, ..self })
    }

    /// Hunts until every game is solved, the time is up or the work is cancelled, none of which is an
    /// error once the hunt has begun. It keeps a checkpoint, and takes shards.
    ///
    /// A game that was not named gets no time, if the time is too short to take it past its published bound.
    /// `announce` gets a row of each distinct game as its period is proved, on any thread.
    ///
    /// # Errors
    ///
    /// If a row that it starts from is cheap to compute again and is false, or contradicts the checkpoint or a
    /// snapshot. The clock starts after those rows are checked.
    pub fn run(
        &self,
        control: &Control,
        announce: impl Fn(&HuntRow) + Sync,
    ) -> Result<HuntResults> {
        let (given, codes) = (&self.given, self.games.len());
        given.recheck(control, |_| true)?;
        given.refuse_faults()?;
        let stored = given.tied_snapshots(control, self.games.has_game())?.into_iter();
        let stored: HashMap<_, _> =
            stored.map(|it| (it.game, (it.max_heap + 1, it.milliseconds))).collect();
        let control = with_progress_by_the_clock(control);
        let mut batch = Batch::saving(&control, self.question(), control.shard)?;
        memory::require(BYTES_PER_CODE * codes as u64, format_args!("{codes} codes"))?;
        batch.save_snapshot(LIST_LABEL, &self.games)?;
        let poll = || if codes > FEW_CODES { batch.poll() } else { Ok(()) };
        let begin =
            || HuntResults::new(self.games.clone(), self.notation, given, control.shard, &poll);
        let mut results = batch.prepare(begin).inspect_err(|stop| {
            if *stop == Error::TimeLimit {
                control
                    .warn(format_args!("the time was too short to sort {codes} codes into games"));
            }
        })?;
        batch.set_aside(
            BYTES_PER_GAME * results.games.len() as u64,
            format_args!("{codes} codes"),
        )?;
        for (game, progress) in results.games.iter_mut().zip(&mut results.progress) {
            let reach = batch
                .latest_outcome(&Reach::label(&game.game))?
                .map(|it: Reach| (it.heaps, it.milliseconds));
            let deepest = reach.max(stored.get(&game.game).copied());
            game.saved = deepest.map(|(heaps, milliseconds)| (heaps, milliseconds as f64 / 1e3));
            game.published.take_if(|_| self.named.contains(&game.game));
            let saved = batch.latest_outcome(&game.label())?.and_then(|saved| game.take_up(saved));
            game.compare(&saved, given, "the checkpoint");
            if !is_solved(progress) {
                *progress = saved;
            }
        }
        given.refuse_faults()?;
        given.unchecked_periods().iter().for_each(|warning| control.warn(warning));
        results.begin();
        batch.save_snapshot(START_LABEL, &results.start)?;
        let rules = (&**given, Priorities::under(&control));
        let (left_alone, ending) =
            round::run_all(&batch, rules, &results.games, &mut results.progress, &announce);
        results.end(left_alone, ending)?;
        given.faults().for_each(|fault| control.warn(fault));
        Ok(results)
    }

    pub(crate) fn question(&self) -> Question {
        Question::Hunt { notation: self.notation, games: (&self.games).into() }
    }
}

/// A hunt's work has no end, so its progress is the part of its time that has gone.
fn with_progress_by_the_clock(control: &Control) -> Control {
    let (Some(observer), limit) = (control.observer.clone(), control.time_limit) else {
        return control.clone();
    };
    control.clone().on_progress(move |progress| {
        let remaining = limit.map(|limit| limit.saturating_sub(progress.elapsed));
        let fraction = limit.map_or(0.0, |limit| progress.elapsed.div_duration_f64(limit).min(1.0));
        observer(&Progress { fraction, remaining, ..progress.clone() });
    })
}

impl fmt::Debug for Hunt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} (from {} stored rows)", self.question(), self.given.claims().len())
    }
}
