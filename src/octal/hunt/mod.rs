//! A hunt: a census with no bound, which spends its time where a proof is likeliest for the cost.
//!
//! Each distinct game is a [`Quarry`]. Threads take them from a schedule, one *stint* at a time.
//! A stint about doubles the game's heaps, and leaves a [`Look`], from which its rows follow.

mod look;
mod quarry;
mod schedule;
mod stint;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use hashbrown::HashMap;
use itertools::Itertools;

use super::census::{Entry, Roster};
use super::{Game, spelling};
use crate::batch::Batch;
use crate::control::Shard;
use crate::{Control, Error, Progress, Result};
use look::Look;
pub use look::Rarity;
use quarry::Quarry;

/// A hunt holds a few hundred bytes for each distinct game.
const MOST_DIGITS: u32 = 7;
/// The label under which a checkpoint lists the codes.
const ROSTER: &str = "codes";

/// A search for the periods of many games, for as long as its [`Control`] allows.
///
/// ```
/// use std::time::Duration;
/// use mexhunt::{Control, octal::Hunt};
///
/// let control = Control::default().time_limit(Duration::from_secs(60));
/// let haul = Hunt::of_games(["0.563".parse()?])?.run(&control, |_| ())?;
/// let row = haul.entries().next().unwrap();
/// assert_eq!((row.game.to_string(), row.entry.period.unwrap().period), ("0.56".into(), 144));
/// # Ok::<(), mexhunt::Error>(())
/// ```
#[derive(Clone)]
pub struct Hunt {
    roster: Roster,
    /// The rows of a table that it starts from, by code.
    stored: Arc<HashMap<Game, Sighting>>,
}

/// A row of a hunt.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sighting {
    /// What a census gives at this row's own bound.
    pub entry: Entry,
    /// The least code of the hunt, without its idle moves, that is proved to have the same
    /// values up to a shift.
    pub game: Game,
    /// The rare heaps up to the bound, unless they were not counted.
    pub rarity: Option<Rarity>,
}

/// What a [`Hunt`] found.
pub struct Haul {
    hunt: Hunt,
    /// The distinct games of this shard, and what is known of each.
    quarries: Vec<Quarry>,
    looks: Vec<Option<Look>>,
    /// For each code, its place among those. It has none if it belongs to another shard.
    places: Vec<Option<u32>>,
    was_cancelled: bool,
}

impl Hunt {
    /// Every code that has one of these `leads` before its point, and at most `digits` after it.
    ///
    /// # Errors
    ///
    /// Unless there are 1 to 7 digits, and the leads are 0, 4 or both.
    pub fn of_codes(digits: u32, leads: &[u8]) -> Result<Self> {
        Ok(Self { roster: Roster::codes(digits, MOST_DIGITS, leads)?, stored: Arc::default() })
    }

    /// These games.
    ///
    /// # Errors
    ///
    /// If the standard form of a code has more than 255 digits.
    pub fn of_games(games: impl IntoIterator<Item = Game>) -> Result<Self> {
        Self { roster: Roster::Listed(Vec::new()), stored: Arc::default() }.and_games(games)
    }

    /// Adds more games, with the same error.
    pub fn and_games(self, games: impl IntoIterator<Item = Game>) -> Result<Self> {
        Ok(Self { roster: self.roster.joined(games.into_iter().collect())?, ..self })
    }

    /// Takes these rows as true. Their codes are among the games.
    #[cfg(feature = "reports")]
    pub(crate) fn knowing(self, rows: Vec<Sighting>) -> Self {
        let by_code = rows.into_iter().map(|row| (row.entry.game.clone(), row));
        Self { stored: Arc::new(by_code.collect()), ..self }
    }

    /// Hunts until every game is solved, the time is up or the work is cancelled, none of which is an
    /// error. It keeps a checkpoint, and takes shards.
    ///
    /// `announce` gets a row of each distinct game as its period is proved, on any thread.
    pub fn run(&self, control: &Control, announce: impl Fn(&Sighting) + Sync) -> Result<Haul> {
        let control = with_progress_by_the_clock(control);
        let batch = Batch::of_own_shard(&control, &self.question())?;
        batch.save_snapshot(ROSTER, &self.roster)?;
        let mut haul = batch.prepare(|| self.nothing_yet(control.shard))?;
        for (quarry, look) in haul.quarries.iter().zip(&mut haul.looks) {
            if !look.as_ref().is_some_and(Look::is_periodic) {
                *look = batch.latest_outcome(&quarry.label())?.filter(|look| quarry.fits(look));
            }
        }
        match stint::run_all(&batch, &haul.quarries, &mut haul.looks, &announce) {
            Ok(()) | Err(Error::TimeLimit) => Ok(haul),
            Err(Error::Cancelled) => Ok(Haul { was_cancelled: true, ..haul }),
            Err(failure) => Err(failure),
        }
    }

    /// The command, without its time and its stored rows.
    pub(crate) fn question(&self) -> String {
        match &self.roster {
            Roster::Codes { leads, digits } => {
                format!("octal hunt --digits {digits} --lead {}", leads.iter().join(","))
            }
            Roster::Listed(games) => format!("octal hunt {}", spelling::describe(games)),
        }
    }

    /// The haul that the stored rows alone make.
    fn nothing_yet(&self, shard: Option<Shard>) -> Result<Haul> {
        let Shard { index, count } = shard.unwrap_or(Shard::WHOLE);
        let (mut quarries, mut looks) = (Vec::new(), Vec::new());
        let mut places = vec![None; self.roster.len()];
        for family in self.roster.distinct_games()?.iter().skip(index).step_by(count) {
            let place = Some(quarries.len() as u32);
            family.members().for_each(|member| places[member.number] = place);
            let (quarry, look) = Quarry::new(&family, &self.stored);
            quarries.push(quarry);
            looks.push(look);
        }
        Ok(Haul { hunt: self.clone(), quarries, looks, places, was_cancelled: false })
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

impl Haul {
    /// A row for each code, in ascending order. A game that was not reached is open at heap 0.
    pub fn entries(&self) -> impl Iterator<Item = Sighting> {
        (0..self.places.len()).filter_map(|number| self.row(number))
    }

    /// The row of each distinct game's least code, in ascending order.
    pub fn distinct(&self) -> impl Iterator<Item = Sighting> {
        let mut numbers = self.quarries.iter().map(|quarry| quarry.first.number).collect_vec();
        numbers.sort_unstable();
        numbers.into_iter().filter_map(|number| self.row(number))
    }

    /// Whether it was the flag of [`Control::cancel_on`] that ended the hunt.
    pub fn was_cancelled(&self) -> bool {
        self.was_cancelled
    }

    fn row(&self, number: usize) -> Option<Sighting> {
        let place = self.places[number]? as usize;
        let own = self.quarries[place].row(self.hunt.roster.game(number), &self.looks[place]);
        let knows_more = |stored: &&Sighting| {
            stored.entry.period.is_some()
                || own.entry.period.is_none() && stored.entry.max_heap > own.entry.max_heap
        };
        Some(match self.hunt.stored.get(&own.entry.game).filter(knows_more) {
            Some(stored) => Sighting { game: own.game, ..stored.clone() },
            None => own,
        })
    }

    /// What the checkpoint of a hunt holds, unless the hunt has only just begun.
    #[cfg(feature = "reports")]
    pub(crate) fn held(archive: &crate::batch::Archive) -> Result<Option<Self>> {
        let Some(roster) = archive.snapshot::<Roster>(ROSTER)? else { return Ok(None) };
        let hunt = Hunt { roster: roster.checked(MOST_DIGITS)?, stored: Arc::default() };
        let mut haul = hunt.nothing_yet(archive.shard)?;
        let places: HashMap<_, _> = haul.quarries.iter().map(Quarry::label).zip(0..).collect();
        archive.for_each_outcome(&mut |saved: crate::batch::Saved<Look>| {
            if let Some(&place) = places.get(&saved.unit) {
                let quarry: &Quarry = &haul.quarries[place];
                haul.looks[place] = Some(saved.result).filter(|look| quarry.fits(look));
            }
            Ok(())
        })?;
        Ok(Some(haul))
    }
}

impl fmt::Debug for Hunt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} (from {} stored rows)", self.question(), self.stored.len())
    }
}

impl fmt::Debug for Haul {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Haul").field("hunt", &self.hunt).finish_non_exhaustive()
    }
}
