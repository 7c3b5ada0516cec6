//! A hunt: a census with no bound, which spends its time where a proof is likeliest for the cost.
//!
//! Each distinct game is a [`Quarry`]. Threads take them from a schedule, one *stint* at a time.
//! A stint about doubles the game's heaps, and leaves a [`Look`], from which its rows follow.

mod given;
mod look;
mod quarry;
mod schedule;
mod stint;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::census::{Entry, Roster};
use super::{Game, Rarity, spelling};
use crate::batch::Batch;
use crate::claims::Given;
use crate::control::Shard;
use crate::{Control, Error, Progress, Result};
use given::GivenRows;
use look::Look;
use quarry::Quarry;

/// A hunt holds a few hundred bytes for each distinct game.
const MOST_DIGITS: u32 = 7;
/// About what it keeps for each code, with its share of that.
const BYTES_PER_CODE: u64 = 48;
/// So many codes are sorted into distinct games whatever the time limit is.
const FEW_CODES: usize = 1 << 17;
/// About what a distinct game takes besides, once it has had a look.
const BYTES_PER_LOOK: u64 = 300;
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
    /// The rows of the tables that it starts from.
    pub(crate) given: Arc<Given>,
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
    given: GivenRows,
    /// The distinct games of this shard, and what is known of each.
    quarries: Vec<Quarry>,
    looks: Vec<Option<Look>>,
    /// For each code, its place among those. It has none if it belongs to another shard.
    places: Vec<Option<u32>>,
    was_cancelled: bool,
    shortfall: Option<String>,
}

impl Hunt {
    /// Every code that has one of these `leads` before its point, and at most `digits` after it.
    ///
    /// # Errors
    ///
    /// Unless there are 1 to 7 digits, and the leads are 0, 4 or both.
    pub fn of_codes(digits: u32, leads: &[u8]) -> Result<Self> {
        Ok(Self { roster: Roster::codes(digits, MOST_DIGITS, leads)?, given: Arc::default() })
    }

    /// These games.
    ///
    /// # Errors
    ///
    /// If the standard form of a code has more than 255 digits.
    pub fn of_games(games: impl IntoIterator<Item = Game>) -> Result<Self> {
        Self { roster: Roster::Listed(Vec::new()), given: Arc::default() }.and_games(games)
    }

    /// Adds more games, with the same error.
    pub fn and_games(self, games: impl IntoIterator<Item = Game>) -> Result<Self> {
        Ok(Self { roster: self.roster.joined(games.into_iter().collect())?, ..self })
    }

    /// Hunts until every game is solved, the time is up or the work is cancelled, none of which is an
    /// error once the hunt has begun. It keeps a checkpoint, and takes shards.
    ///
    /// `announce` gets a row of each distinct game as its period is proved, on any thread.
    ///
    /// # Errors
    ///
    /// If a row that it starts from is cheap to compute again and is false, or contradicts the checkpoint.
    /// The clock starts after those rows are checked.
    pub fn run(&self, control: &Control, announce: impl Fn(&Sighting) + Sync) -> Result<Haul> {
        let (given, codes) = (&self.given, self.roster.len());
        given.recheck(control, |_| true)?;
        given.refuse_faults()?;
        let control = with_progress_by_the_clock(control);
        let mut batch = Batch::of_own_shard(&control, &self.question())?;
        crate::memory::require(BYTES_PER_CODE * codes as u64, format_args!("{codes} codes"))?;
        batch.save_snapshot(ROSTER, &self.roster)?;
        let poll = || if codes > FEW_CODES { batch.poll() } else { Ok(()) };
        let mut haul =
            batch.prepare(|| self.nothing_yet(control.shard, &poll)).inspect_err(|stop| {
                if *stop == Error::TimeLimit {
                    control.warn(format_args!(
                        "the time was too short to sort {codes} codes into games"
                    ));
                }
            })?;
        batch.set_aside(BYTES_PER_LOOK * haul.looks.len() as u64, format_args!("{codes} codes"))?;
        for (quarry, look) in haul.quarries.iter().zip(&mut haul.looks) {
            let saved = batch.latest_outcome(&quarry.label())?.filter(|look| quarry.fits(look));
            quarry.compare(&saved, given, "the checkpoint");
            if !look.as_ref().is_some_and(Look::is_periodic) {
                *look = saved;
            }
        }
        given.refuse_faults()?;
        given.unchecked_periods().iter().for_each(|warning| control.warn(warning));
        match stint::run_all(&batch, given, &haul.quarries, &mut haul.looks, &announce) {
            Ok(()) => haul.shortfall = haul.open_games(),
            Err(Error::TimeLimit) => haul.shortfall = haul.unseen_games(),
            Err(Error::Cancelled) => haul.was_cancelled = true,
            Err(failure) => return Err(failure),
        }
        given.faults().for_each(|fault| control.warn(fault));
        Ok(haul)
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

    /// The results before any search: only the given rows. It ends with the first error of `poll`.
    fn nothing_yet(
        &self,
        shard: Option<Shard>,
        poll: &(dyn Fn() -> Result<()> + Sync),
    ) -> Result<Haul> {
        let given = GivenRows::new(self.given.clone());
        let Shard { index, count } = shard.unwrap_or(Shard::WHOLE);
        let (mut quarries, mut looks) = (Vec::new(), Vec::new());
        let mut places = vec![None; self.roster.len()];
        for family in self.roster.distinct_games(poll)?.iter().skip(index).step_by(count) {
            poll()?;
            let place = Some(quarries.len() as u32);
            family.members().for_each(|member| places[member.number] = place);
            let (quarry, look) = Quarry::new(&family, &given);
            quarries.push(quarry);
            looks.push(look);
        }
        Ok(Haul {
            hunt: self.clone(),
            given,
            quarries,
            looks,
            places,
            was_cancelled: false,
            shortfall: None,
        })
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

    /// Why the hunt did less than it was asked to: the time was too short to look at every game, or all
    /// the open games hit a limit before the time was up.
    pub fn shortfall(&self) -> Option<&str> {
        self.shortfall.as_deref()
    }

    /// What is wrong with each given row that the hunt found false. Its own rows take their places.
    pub fn false_rows(&self) -> impl Iterator<Item = &str> {
        self.hunt.given.faults()
    }

    /// For a hunt that has ended by itself.
    fn open_games(&self) -> Option<String> {
        let open =
            self.looks.iter().filter(|look| !look.as_ref().is_some_and(Look::is_periodic)).count();
        (open > 0).then(|| {
            format!("the hunt ended early, since each of its {open} open games outgrew the memory or the values")
        })
    }

    fn unseen_games(&self) -> Option<String> {
        let games = self.quarries.iter().zip(&self.looks);
        let unseen = games.filter(|(quarry, look)| look.is_none() && quarry.stored.max_heap == 0);
        let (unseen, all) = (unseen.count(), self.quarries.len());
        (unseen > 0).then(|| {
            format!("the time was too short to look at {unseen} of the {all} distinct games, which are open at heap 0")
        })
    }

    fn row(&self, number: usize) -> Option<Sighting> {
        let place = self.places[number]? as usize;
        let own = self.quarries[place].row(self.hunt.roster.game(number), &self.looks[place]);
        let knows_more = |given: &Sighting| {
            given.entry.period.is_some()
                || own.entry.period.is_none() && given.entry.max_heap > own.entry.max_heap
        };
        Some(match self.given.row(&own.entry.game).filter(knows_more) {
            Some(given) => Sighting { game: own.game, ..given },
            None => own,
        })
    }

    /// What the checkpoint of a hunt holds, unless the hunt has only just begun.
    #[cfg(feature = "reports")]
    pub(crate) fn held(archive: &crate::batch::Archive) -> Result<Option<Self>> {
        let Some(roster) = archive.snapshot::<Roster>(ROSTER)? else { return Ok(None) };
        let hunt = Hunt { roster: roster.checked(MOST_DIGITS)?, given: Arc::default() };
        let mut haul = hunt.nothing_yet(archive.shard, &|| Ok(()))?;
        let places: hashbrown::HashMap<_, _> =
            haul.quarries.iter().map(Quarry::label).zip(0..).collect();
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
        write!(f, "{} (from {} stored rows)", self.question(), self.given.claims().len())
    }
}

impl fmt::Debug for Haul {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Haul").field("hunt", &self.hunt).finish_non_exhaustive()
    }
}
