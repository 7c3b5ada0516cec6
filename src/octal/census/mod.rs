//! A census: the periods of many games, with each distinct game computed once.

mod class;
#[cfg(feature = "reports")]
mod held;
mod pass;
mod roster;

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::sequence::Sequence;
use super::{Error, Game, Omission, Period, pace, spelling};
use crate::batch::{Batch, Context};
use crate::claims::{Claim, Given};
use crate::{Control, Result};
#[cfg(test)]
pub(super) use class::Class;
pub(super) use class::{Family, Finding, Member};
#[cfg(feature = "reports")]
pub(crate) use held::Held;
use pass::Ledger;
pub(super) use roster::Roster;
use roster::{Families, Grouping};

const MOST_DIGITS: u32 = 8;
/// About what a census keeps for each game until it ends.
const BYTES_PER_GAME: u64 = 64;

/// A search for the periods of many games, each up to one bound or to its proof.
///
/// ```
/// use mexhunt::Control;
/// use mexhunt::octal::Census;
///
/// let findings = Census::of_codes(3, &[0], 1000)?.run(&Control::default())?;
/// let entry = findings.entries().find(|entry| entry.game.to_string() == "0.055").unwrap();
/// assert_eq!(entry.period.unwrap().period, 148);
/// # Ok::<(), mexhunt::Error>(())
/// ```
#[derive(Clone)]
pub struct Census {
    roster: Roster,
    max_heap: u64,
    max_rare: Option<u64>,
    /// Rows about its games, which are compared with what it computes.
    given: Arc<Given>,
}

/// What a [`Census`] found.
pub struct Findings {
    census: Census,
    ledger: Ledger,
    grouping: Grouping,
}

/// What the heaps up to a bound show about one game: a row of a census.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The game.
    pub game: Game,
    /// Its standard form: G_game(n + shift) = G_class(n).
    pub class: Game,
    /// How many heaps of value 0 come before the values of the class.
    pub shift: u64,
    /// The period, if the heaps up to the bound prove one.
    pub period: Option<Period>,
    /// The largest value up to the bound.
    pub max_value: u32,
    /// The bound.
    pub max_heap: u64,
    /// The CRC-32 of the values as 16-bit little-endian numbers, from heap 0 to the bound, or to the
    /// end of the first cycle.
    pub digest: u32,
}

impl Census {
    /// Every code that has one of these `leads` before its point, and at most `digits` after it.
    ///
    /// # Errors
    ///
    /// Unless there are 1 to 8 digits, and the leads are 0, 4 or both.
    pub fn of_codes(digits: u32, leads: &[u8], max_heap: u64) -> Result<Self> {
        Ok(Self::of(Roster::codes(digits, MOST_DIGITS, leads)?, max_heap))
    }

    /// These games, in this order. One that is given twice is taken once.
    ///
    /// # Errors
    ///
    /// If the standard form of a code has more than 255 digits.
    pub fn of_games(games: impl IntoIterator<Item = Game>, max_heap: u64) -> Result<Self> {
        let roster = Roster::Listed(games.into_iter().unique().collect());
        Ok(Self::of(roster.checked(MOST_DIGITS)?, max_heap))
    }

    fn of(roster: Roster, max_heap: u64) -> Self {
        Self { roster, max_heap, max_rare: None, given: Arc::default() }
    }

    /// Ends a game once every mask gives it more rare heaps than this, since it is then costly to take
    /// further. The bound of its entry is the last power of two at which it had few enough.
    #[must_use]
    pub fn max_rare(self, most: u64) -> Self {
        Self { max_rare: Some(most), ..self }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn comparing_with(self, given: Arc<Given>) -> Self {
        Self { given, ..self }
    }

    /// Takes the census. It keeps a checkpoint, which serves any bound, and takes shards.
    pub fn run(&self, control: &Control) -> Result<Findings> {
        let (mut batch, games) = (Batch::sharded(control, &self.question())?, self.roster.len());
        batch
            .set_aside(BYTES_PER_GAME * games as u64, format_args!("the rows of {games} codes"))?;
        let is_old_shard = batch.shards() > 1 && batch.was_begun_by_first_release();
        let grouping = if is_old_shard { Grouping::ByClass } else { Grouping::ByGame };
        let families = batch.prepare(|| Families::new(&self.roster, grouping, &|| batch.poll()))?;
        let ledger = pass::run_passes(self, &families, &batch)?;
        let findings = Findings { ledger, census: self.clone(), grouping };
        // Some rows may have come from the checkpoint, with no values.
        for entry in findings.entries().take_while(|_| !self.given.claims().is_empty()) {
            self.given.compare_with_row(&Claim::of_entry(&(&entry).into(), "this run"));
        }
        Ok(findings)
    }

    /// The command, without its bound.
    pub(crate) fn question(&self) -> String {
        let filter = self
            .max_rare
            .map_or_else(String::new, |most| format!(" --max-rare {most} --keep-dense"));
        match &self.roster {
            Roster::Codes { leads, digits } => {
                format!("octal census --digits {digits} --lead {}{filter}", leads.iter().join(","))
            }
            Roster::Listed(games) => format!("octal solve {}{filter}", spelling::describe(games)),
        }
    }
}

impl Findings {
    /// The games that were settled or taken to the bound, in the order of the census.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.numbered_entries().map(|(_, entry)| entry)
    }

    /// The games that hit a limit, and so have no entry.
    pub fn omissions(&self) -> &[Omission] {
        &self.ledger.omissions
    }

    /// What a shard's manifest adds to the command, so that shards which were split in different ways
    /// are not merged.
    #[cfg(feature = "cli")]
    pub(crate) fn split(&self) -> &'static str {
        if self.grouping == Grouping::ByGame { " (split by game)" } else { "" }
    }

    /// Each entry with the place of its game among all the games of the census.
    pub(crate) fn numbered_entries(&self) -> impl Iterator<Item = (usize, Entry)> {
        let Census { roster, max_heap, .. } = &self.census;
        self.ledger.findings().map(|(number, finding)| {
            let bound = self.ledger.left_at.get(&number).unwrap_or(max_heap);
            (number, Entry::new(roster.game(number), finding, *bound))
        })
    }
}

impl fmt::Debug for Census {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} --max-heap {}", self.question(), self.max_heap)
    }
}

impl fmt::Debug for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Findings")
            .field("census", &self.census)
            .field("grouping", &self.grouping)
            .finish_non_exhaustive()
    }
}

impl Entry {
    pub(super) fn new(game: Game, Finding { period, summary }: Finding, max_heap: u64) -> Self {
        let (class, shift) = game.standard_form();
        let (max_value, digest) = (summary.max_value.into(), summary.crc32);
        Self { game, class, shift: shift as u64, period, max_value, max_heap, digest }
    }

    /// Orders the entries of one game by how much they know.
    #[cfg(feature = "reports")]
    pub(crate) fn reach(&self) -> (bool, u64) {
        (self.period.is_some(), self.max_heap)
    }

    /// The entry of one game, or the limit that it hit, for a work unit. It keeps snapshots, if the
    /// context has a checkpoint.
    pub(crate) fn compute(
        context: &Context,
        game: &Game,
        max_heap: u64,
    ) -> Result<std::result::Result<Self, Error>> {
        let mut sequence = match context.snapshot()? {
            Some(saved) => pace::restore(context, game, pace::tuning(context), saved.result)?,
            None => Sequence::new(game, pace::tuning(context)),
        };
        if let Some(limit) = pace::drive_to_limit(context, &mut sequence, max_heap, |_, _| Ok(()))?
        {
            return Ok(Err(limit));
        }
        let member = Member { number: 0, game: game.clone(), shift: 0 };
        let finding = member.finding(&sequence, max_heap);
        Ok(Ok(Self::new(member.game, finding, max_heap)))
    }
}
