//! A census: the patterns of many games, with one work unit for each.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::finding::{Finding, Outlook};
use super::{Game, Pattern, Status};
use crate::batch::{Batch, Context, Job, Saved};
use crate::octal::spelling::describe;
use crate::{Control, Error, Result, memory};

const MOST_DIGITS: u32 = 5;
/// About what a census keeps for each game, and for its entry.
const BYTES_PER_GAME: u64 = 150;
const BYTES_PER_ENTRY: u64 = 450;

/// A search for the patterns of many games, each up to one bound or to its proof.
#[derive(Clone, Debug)]
pub struct Census {
    games: Vec<Game>,
    /// If they are all the hexadecimal codes of so many.
    digits: Option<u32>,
    max_heap: u64,
}

/// What a [`Census`] found.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// Each with the place of its game among all those of the census.
    pub(crate) numbered: Vec<(usize, Entry)>,
    omissions: Vec<Error>,
}

/// What the heaps up to a bound show about one game: a row of a census.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The game.
    pub game: Game,
    /// Whether the pattern is proved.
    pub status: Status,
    /// There is one unless the game is open.
    pub pattern: Option<Pattern>,
    /// If an apparent pattern is known to be false, a heap by which it fails.
    pub fails_by: Option<u64>,
    /// The largest value up to the bound.
    pub max_value: u64,
    /// The bound.
    pub max_heap: u64,
    /// A CRC-32 of the values from heap 0 to the bound, or to the end of a proved first cycle.
    pub digest: u32,
}

impl Census {
    /// Every hexadecimal code that has 0 before its point, and at most `digits` after it.
    ///
    /// # Errors
    ///
    /// Unless there are 1 to 5 digits.
    pub fn of_codes(digits: u32, max_heap: u64) -> Result<Self> {
        if !(1..=MOST_DIGITS).contains(&digits) {
            return Err(Error::Invalid(format!("a census has 1 to {MOST_DIGITS} digits")));
        }
        let code = |number: u32| format!("0.{number:0width$X}", width = digits as usize).parse();
        let count = 16u32.pow(digits);
        memory::require(BYTES_PER_GAME * u64::from(count), format_args!("{count} codes"))?;
        let games = (0..count).map(code).try_collect()?;
        Ok(Self { games, digits: Some(digits), max_heap })
    }

    /// These games, in this order. One that is given twice is taken once.
    pub fn of_games(games: impl IntoIterator<Item = Game>, max_heap: u64) -> Self {
        Self { games: games.into_iter().unique().collect(), digits: None, max_heap }
    }

    /// Takes the census. It keeps a checkpoint, which serves any bound, and takes shards.
    pub fn run(&self, control: &Control) -> Result<Findings> {
        let mut findings = Findings::default();
        let title = format!("games to heap {}", self.max_heap);
        let mut batch = Batch::sharded(control, &self.question())?;
        let rows = self.games.len() / batch.shards();
        batch.set_aside(BYTES_PER_ENTRY * rows as u64, format_args!("the rows of {rows} games"))?;
        batch.run(&title, &Work(self), |number, outcome| {
            findings.omissions.extend(outcome.limit.clone());
            findings.numbered.extend(outcome.entry(&self.games[number]).map(|it| (number, it)));
            Ok(())
        })?;
        Ok(findings)
    }

    /// The command, without its bound.
    pub(crate) fn question(&self) -> String {
        match self.digits {
            Some(digits) => format!("heap census --digits {digits}"),
            None => format!("heap solve {}", describe(&self.games)),
        }
    }
}

impl Findings {
    /// The games that were settled or taken to the bound, in the order of the census.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.numbered.iter().map(|(_, entry)| entry)
    }

    /// Why the other games have no entry. Each names its game.
    pub fn omissions(&self) -> &[Error] {
        &self.omissions
    }
}

/// What a checkpoint keeps of one game.
#[derive(Serialize, Deserialize)]
struct Outcome {
    max_heap: u64,
    finding: Option<Finding>,
    /// Why there is no finding. Such an outcome is not saved.
    #[serde(skip)]
    limit: Option<Error>,
}

impl Outcome {
    fn entry(&self, game: &Game) -> Option<Entry> {
        Some(Entry::new(game.clone(), self.finding?, self.max_heap))
    }
}

impl Entry {
    fn new(game: Game, Finding { outlook, summary }: Finding, max_heap: u64) -> Self {
        let (status, pattern, fails_by) = match outlook {
            Outlook::Proved(pattern) => (Status::of_proved(pattern), Some(pattern), None),
            Outlook::Apparent(pattern, fails_by) => (Status::Apparent, Some(pattern), fails_by),
            Outlook::Open => (Status::Open, None, None),
        };
        let (max_value, digest) = (summary.max_value, summary.crc32);
        Self { game, status, pattern, fails_by, max_value, max_heap, digest }
    }

    /// The entry of one game, for a work unit.
    pub(crate) fn compute(game: &Game, max_heap: u64, context: &Context) -> Result<Self> {
        Ok(Self::new(game.clone(), Finding::compute(game, max_heap, context)?, max_heap))
    }
}

impl From<&crate::octal::Entry> for Entry {
    fn from(entry: &crate::octal::Entry) -> Self {
        Self::new(entry.game.clone().into(), entry.clone().into(), entry.max_heap)
    }
}

/// A unit's label is this and its game.
const LABEL: &str = "game ";

struct Work<'a>(&'a Census);

impl Job for Work<'_> {
    type Unit = usize;
    type Outcome = Outcome;

    fn units(&self) -> impl Iterator<Item = usize> {
        0..self.0.games.len()
    }

    fn label(&self, &number: &usize) -> String {
        format!("{LABEL}{}", self.0.games[number])
    }

    /// With no saltus, nothing but the bound changes after a proof.
    fn reuse(&self, _: &usize, saved: Saved<Outcome>) -> Option<Outcome> {
        let (outcome, max_heap) = (saved.result, self.0.max_heap);
        let is_periodic = outcome.finding?.outlook.proved().is_some_and(|it| it.saltus == 0);
        let serves = outcome.max_heap == max_heap || is_periodic && outcome.max_heap < max_heap;
        serves.then_some(Outcome { max_heap, ..outcome })
    }

    fn is_final(&self, outcome: &Outcome) -> bool {
        outcome.finding.is_some()
    }

    fn run(&self, &number: &usize, context: &Context) -> Result<Outcome> {
        let (game, max_heap) = (&self.0.games[number], self.0.max_heap);
        match Finding::compute(game, max_heap, context) {
            Ok(finding) => Ok(Outcome { max_heap, finding: Some(finding), limit: None }),
            Err(error) if matches!(error, Error::OutOfMemory(_)) || error == game.overflow() => {
                Ok(Outcome { max_heap, finding: None, limit: Some(error) })
            }
            Err(error) => Err(error),
        }
    }
}

/// What the checkpoint of a census holds.
#[cfg(feature = "reports")]
pub(crate) struct Held {
    /// How many games the question has.
    pub(crate) games: usize,
    /// The deepest entry of each game that has one, in the order of their names.
    pub(crate) entries: Vec<Entry>,
}

#[cfg(feature = "reports")]
impl Held {
    pub(crate) fn read(archive: &crate::batch::Archive) -> Result<Self> {
        let mut entries = std::collections::BTreeMap::<String, Entry>::new();
        archive.for_each_outcome(&mut |Saved::<Outcome> { unit, result, .. }| {
            let game = unit.strip_prefix(LABEL).and_then(|game| game.parse().ok());
            let entry = game.and_then(|game| result.entry(&game));
            let entry = entry.ok_or_else(|| archive.unknown(&unit))?;
            if entries.get(&unit).is_none_or(|old| old.max_heap < entry.max_heap) {
                entries.insert(unit, entry);
            }
            Ok(())
        })?;
        let games = match archive.question.strip_prefix("heap solve ") {
            Some(games) => crate::octal::spelling::count_described(games),
            None => archive.flag("--digits").and_then(|it| 16usize.checked_pow(it.parse().ok()?)),
        };
        let games = games.ok_or_else(|| archive.unknown(&archive.question))?;
        Ok(Self { games, entries: entries.into_values().collect() })
    }
}
