//! Histograms and statistics of games over a range of heaps: one work unit a game.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::pace::{Pace, limit_of, restore, tuning};
use super::sequence::{Sequence, Snapshot};
use super::space::Space;
use super::tally::{Occurrences, Tally};
use super::{Game, Omission, check_heaps, spelling, spoilt};
use crate::batch::{Batch, Context, Job, Saved};
use crate::claims::Given;
use crate::{Control, Error, Result};

/// Each value that occurs among `heaps`, in ascending order. It keeps a checkpoint.
///
/// Once a period is proved, any number of heaps is counted at once.
pub fn histogram(
    game: &Game,
    heaps: RangeInclusive<u64>,
    control: &Control,
) -> Result<Vec<(u32, Occurrences)>> {
    check_heaps(&heaps)?;
    let question = format!("octal histogram {game} --min-heap {}", heaps.start());
    let job =
        Tallies { games: std::slice::from_ref(game), heaps: &heaps, given: &Given::default() };
    let mut histogram = Vec::new();
    Batch::saving(control, &question)?.run(&game.short_name(), &job, |_, outcome| {
        histogram
            .extend(outcome.into_tally(game)?.histogram().map(|(value, at)| (value.into(), at)));
        Ok(())
    })?;
    Ok(histogram)
}

/// A request for the [`Statistics`] of some games, over one range of heaps.
///
/// ```
/// use mexhunt::Control;
/// use mexhunt::octal::Stats;
///
/// let found = Stats::new(["officers".parse()?], 0..=100_000)?.run(&Control::default())?;
/// let officers = found[0].clone()?;
/// assert_eq!((officers.mask, officers.rare.count, officers.rare.last()), (0x1ee, 1584, Some(20_627)));
/// # Ok::<(), mexhunt::Error>(())
/// ```
#[derive(Clone)]
pub struct Stats {
    games: Vec<Game>,
    heaps: RangeInclusive<u64>,
    /// The mask, and whether the heap's parity counts, if the caller chose them.
    chosen: Option<(u16, bool)>,
    /// Rows about its games, which are compared with what it computes.
    given: Arc<Given>,
}

impl fmt::Debug for Stats {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} --max-heap {}", self.question(), self.heaps.end())
    }
}

/// The largest value, the zeros and the rare heaps of one game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The game.
    pub game: Game,
    /// The largest value.
    pub max_value: u32,
    /// The first heap that has it.
    pub max_value_heap: u64,
    /// The heaps of value 0.
    pub zeros: Occurrences,
    /// A value is rare when it has an even number of these bits.
    pub mask: u16,
    /// Whether the heap's parity counts as one more bit.
    pub parity: bool,
    /// The heaps with a rare value.
    pub rare: Occurrences,
}

impl Stats {
    /// A game that is given twice is taken once. Each gets the mask with the fewest rare heaps.
    pub fn new(games: impl IntoIterator<Item = Game>, heaps: RangeInclusive<u64>) -> Result<Self> {
        check_heaps(&heaps)?;
        Ok(Self {
            games: games.into_iter().unique().collect(),
            heaps,
            chosen: None,
            given: Arc::default(),
        })
    }

    #[cfg(feature = "cli")]
    pub(crate) fn comparing_with(self, given: Arc<Given>) -> Self {
        Self { given, ..self }
    }

    /// Uses this mask for every game, with or without the heap's parity.
    ///
    /// # Errors
    ///
    /// If `parity` is asked of a game that splits at both odd and even places, or never.
    pub fn mask(self, mask: u16, parity: bool) -> Result<Self> {
        match self.games.iter().find(|game| parity && game.phase().is_none()) {
            Some(game) => Err(Error::Invalid(format!(
                "the heap's parity needs splitting digits at places of one parity, which {game} lacks"
            ))),
            None => Ok(Self { chosen: Some((mask, parity)), ..self }),
        }
    }

    /// Each game's statistics, or the limit that it hit. It keeps a checkpoint, and takes shards.
    pub fn run(&self, control: &Control) -> Result<Vec<std::result::Result<Statistics, Omission>>> {
        let mut found = Vec::new();
        let job = Tallies { games: &self.games, heaps: &self.heaps, given: &self.given };
        Batch::sharded(control, &self.question())?.run("stats", &job, |number, outcome| {
            let game = &self.games[number];
            found.push(
                outcome.into_tally(game).map(|tally| Statistics::new(game, &tally, self.chosen)),
            );
            Ok(())
        })?;
        Ok(found)
    }

    pub(crate) fn question(&self) -> String {
        format!("octal stats {} --min-heap {}", spelling::describe(&self.games), self.heaps.start())
    }
}

impl Statistics {
    /// Without a `chosen` mask and parity, it takes the best.
    pub(crate) fn new(game: &Game, tally: &Tally, chosen: Option<(u16, bool)>) -> Self {
        let space = match chosen {
            Some((mask, parity)) => Space { mask, phase: game.phase().filter(|_| parity) },
            None => tally.sparsest_space(game),
        };
        let (max_value, largest) = tally.histogram().next_back().unwrap_or_default();
        Self {
            game: game.clone(),
            max_value: max_value.into(),
            max_value_heap: largest.first_heap,
            zeros: tally.of(0),
            mask: space.mask,
            parity: space.phase.is_some(),
            rare: tally.rare(space),
        }
    }
}

struct Tallies<'a> {
    games: &'a [Game],
    heaps: &'a RangeInclusive<u64>,
    given: &'a Given,
}

#[derive(Serialize, Deserialize)]
struct Outcome {
    max_heap: u64,
    tally: Tally,
    /// Why the tally stops short. Such an outcome is not saved.
    #[serde(skip)]
    limit: Option<super::Error>,
}

impl Outcome {
    fn into_tally(self, game: &Game) -> std::result::Result<Tally, Omission> {
        self.limit.map_or(Ok(self.tally), |cause| Err(Omission { game: game.clone(), cause }))
    }
}

/// What a snapshot holds. The tally covers every heap that the sequence has shown.
#[derive(Serialize, Deserialize)]
struct State<S = Snapshot> {
    sequence: S,
    tally: Tally,
}

/// The counts that a checkpoint holds for one game, to the last heap that it has reached.
#[cfg(feature = "reports")]
pub(crate) struct HeldTally {
    pub(crate) game: Game,
    pub(crate) heaps: (u64, u64),
    pub(crate) tally: Tally,
    pub(crate) is_finished: bool,
}

#[cfg(feature = "reports")]
impl HeldTally {
    /// With the number of games in the question.
    pub(crate) fn read_all(archive: &crate::batch::Archive) -> Result<(Vec<Self>, usize)> {
        let unknown = || archive.unknown(&archive.question);
        let first: u64 =
            archive.flag("--min-heap").and_then(|it| it.parse().ok()).ok_or_else(unknown)?;
        let mut by_game = std::collections::BTreeMap::<String, Self>::new();
        let mut add = |saved: Saved<Outcome>, is_finished| {
            let name = saved.unit.split(' ').next().unwrap_or("").to_owned();
            let game = name.parse().map_err(|_| archive.unknown(&saved.unit))?;
            let last = saved.result.max_heap;
            let is_deeper = by_game.get(&name).is_none_or(|old| old.heaps.1 < last);
            if is_deeper && first <= last && !spoilt::is_suspect(&game, &saved) {
                let tally = saved.result.tally;
                by_game.insert(name, Self { game, heaps: (first, last), tally, is_finished });
            }
            Ok(())
        };
        archive.for_each_outcome(&mut |saved| add(saved, true))?;
        for Saved { unit, writer, result } in
            archive.snapshots::<State<super::sequence::Extent>>()?
        {
            if let Some(max_heap) = result.sequence.shown.checked_sub(1) {
                let result = Outcome { max_heap, tally: result.tally, limit: None };
                add(Saved { unit, writer, result }, false)?;
            }
        }
        let games = archive.question.splitn(3, ' ').nth(2).and_then(spelling::count_described);
        Ok((by_game.into_values().collect(), games.ok_or_else(unknown)?))
    }
}

impl Tallies<'_> {
    fn load(
        &self,
        game: &Game,
        context: &Context,
        notice: &spoilt::Notice,
    ) -> Result<(Sequence, Tally)> {
        if let Some(saved) = context.snapshot::<State>()? {
            let is_suspect = spoilt::is_suspect(game, &saved);
            let (sequence, tally) = (
                restore(context, game, tuning(context), saved.result.sequence)?,
                saved.result.tally,
            );
            if !is_suspect
                || spoilt::has_sound_values(&sequence)
                    && spoilt::has_sound_tally(&sequence, &tally, self.heaps)
            {
                return Ok((sequence, tally));
            }
            notice.give(context);
            context.discard_snapshot()?;
        }
        Ok((Sequence::new(game, tuning(context)), Tally::default()))
    }
}

impl Job for Tallies<'_> {
    type Unit = usize;
    type Outcome = Outcome;

    fn units(&self) -> impl Iterator<Item = usize> {
        0..self.games.len()
    }

    fn label(&self, &game: &usize) -> String {
        format!("{} from heap {}", self.games[game], self.heaps.start())
    }

    fn reuse(&self, &game: &usize, saved: Saved<Outcome>) -> Option<Outcome> {
        let is_trusted = !spoilt::is_suspect(&self.games[game], &saved);
        Some(saved.result).filter(|saved| is_trusted && saved.max_heap == *self.heaps.end())
    }

    fn is_final(&self, outcome: &Outcome) -> bool {
        outcome.limit.is_none()
    }

    fn run(&self, unit: &usize, context: &Context) -> Result<Outcome> {
        let (game, label, max_heap) = (&self.games[*unit], self.label(unit), *self.heaps.end());
        let (declined, notice) = (context.outcomes::<Outcome>(&label)?, spoilt::Notice::default());
        let (mut sequence, mut tally) = match self.load(game, context, &notice) {
            Err(Error::OutOfMemory(_)) => {
                let limit = Some(super::Error::OutOfMemory { heap: 0 });
                return Ok(Outcome { max_heap, tally: Tally::default(), limit });
            }
            loaded => loaded?,
        };
        // A tally past the bound cannot be wound back, and must not be overwritten.
        if sequence.shown() > max_heap + 1 {
            context.relabel(&format!("{label} to heap {max_heap}"));
            (sequence, tally) = self.load(game, context, &notice)?;
        }
        let state = |sequence: &Sequence, tally: &Tally| State {
            sequence: sequence.snapshot(),
            tally: tally.clone(),
        };
        let pace = Pace::new(context, &sequence, max_heap + 1);
        let mut count = || {
            while pace.goes_on(&sequence, || state(&sequence, &tally))? {
                pace.step(&mut sequence, |heap, values| tally.add(heap, values, self.heaps))?;
            }
            Ok(())
        };
        let limit = limit_of(count())?;
        pace.save(&sequence, || state(&sequence, &tally))?;
        self.given.compare_with_values(&sequence, 0);
        tally.add_cycles(&sequence, self.heaps, || context.poll())?;
        let is_refuted = |old: &Outcome| old.max_heap == max_heap && old.tally != tally;
        if limit.is_none() && declined.iter().any(|saved| is_refuted(&saved.result)) {
            notice.give(context);
        }
        Ok(Outcome { max_heap, tally, limit })
    }
}
