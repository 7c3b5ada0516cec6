//! The codes of a census, their classes, and the row that each code gets from its class.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::sequence::Sequence;
use super::summary::Summary;
use super::{Error, Game, Period};

/// The games of a census, by number.
pub(crate) enum Roster {
    /// Every code with one of these leads and this many digits, in ascending order.
    Codes {
        leads: Vec<u8>,
        digits: u32,
    },
    Listed(Vec<Game>),
}

impl Roster {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Codes { leads, digits } => leads.len() << (3 * digits),
            Self::Listed(games) => games.len(),
        }
    }

    pub(crate) fn game(&self, number: usize) -> Game {
        match self {
            Self::Listed(games) => games[number].clone(),
            Self::Codes { leads, digits } => {
                let after_point = (0..*digits).rev().map(|place| (number >> (3 * place) & 7) as u8);
                Game::trimmed(
                    [leads[number >> (3 * digits)]].into_iter().chain(after_point).collect(),
                )
            }
        }
    }
}

/// The games that share a standard form, each with its number in the roster and its shift.
pub(crate) struct Class {
    pub(crate) standard: Game,
    pub(crate) members: Vec<(usize, Game, usize)>,
}

/// A roster grouped into classes, in eight bytes a game.
pub(crate) struct Classes {
    roster: Roster,
    /// The checksum of each game's standard form, and its number.
    sorted: Vec<(u32, u32)>,
}

impl Classes {
    pub(crate) fn new(roster: Roster) -> Result<Self, Error> {
        let entry = |number| {
            let (standard, _) = roster.game(number).standard_form()?;
            Ok((crc32fast::hash(standard.to_string().as_bytes()), number as u32))
        };
        let mut sorted: Vec<_> = (0..roster.len()).map(entry).try_collect()?;
        sorted.sort_unstable();
        Ok(Self { roster, sorted })
    }

    pub(crate) fn roster(&self) -> &Roster {
        &self.roster
    }

    /// The classes in the order of their checksums, which spreads the hard ones evenly.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Class> {
        self.sorted.chunk_by(|a, b| a.0 == b.0).flat_map(|same_checksum| {
            let mut classes = Vec::<Class>::new();
            for &(_, number) in same_checksum {
                let game = self.roster.game(number as usize);
                // `new` has seen that every game has a standard form.
                let Ok((standard, shift)) = game.standard_form() else { continue };
                let member = (number as usize, game, shift);
                match classes.iter_mut().find(|class| class.standard == standard) {
                    Some(class) => class.members.push(member),
                    None => classes.push(Class { standard, members: vec![member] }),
                }
            }
            classes
        })
    }
}

/// What the heaps up to some bound show about one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub(crate) period: Option<Period>,
    /// Of the heaps up to the bound, or to the end of the first cycle.
    #[serde(flatten)]
    pub(crate) summary: Summary,
}

impl Class {
    /// How many values of the standard form settle every member up to `max_heap`. A standard form
    /// can have more digits than its member, and so need more heaps for the same proof.
    pub(crate) fn horizon(&self, max_heap: u64) -> u64 {
        let shift = self.members.iter().map(|&(_, _, shift)| shift as u64).max().unwrap_or(0);
        max_heap.saturating_add(1 + shift)
    }

    /// Each member's finding, given the standard form's sequence up to its horizon or its proof.
    pub(crate) fn findings(&self, sequence: &Sequence, max_heap: u64) -> Vec<Finding> {
        let finding = |(_, game, shift): &(usize, Game, usize)| {
            let period = sequence.period().map(|period| shifted(period, *shift, sequence));
            let period = period.filter(|&period| game.proof_heap(period) <= max_heap);
            let heaps = period.map_or(max_heap.saturating_add(1), |p| p.preperiod + p.period);
            let zeros = heaps.min(*shift as u64);
            let summary =
                summary(sequence, heaps - zeros).after_zeros(zeros as usize, heaps - zeros);
            Finding { period, summary }
        };
        self.members.iter().map(finding).collect()
    }
}

/// The period of `shift` zeros followed by the sequence. The zeros may continue its cycle.
fn shifted(Period { period, preperiod }: Period, shift: usize, sequence: &Sequence) -> Period {
    let fits = |back: &u64| sequence.values((period - back % period) % period).next() == Some(0);
    let joined = if preperiod == 0 { (1..=shift as u64).take_while(fits).count() } else { 0 };
    Period { period, preperiod: preperiod + (shift - joined) as u64 }
}

/// A member can be open a few heaps after its standard form is proved: the cycle supplies those.
fn summary(sequence: &Sequence, heaps: u64) -> Summary {
    let known = sequence.known();
    let mut summary = sequence.summary(heaps.min(known));
    summary.extend_from(sequence.cycle_from(known).take(heaps.saturating_sub(known) as usize));
    summary
}
