//! The games of a census, and their grouping into work units.

use hashbrown::HashMap;
use rayon::prelude::*;

use super::class::{Class, Family, Member};
use crate::Result;
use crate::octal::Game;

const GAMES_PER_POLL: usize = 1 << 10;

/// The games of a census, by number.
#[derive(Clone, Debug)]
pub(super) enum Roster {
    /// Every code with one of these leads and this many digits, in ascending order.
    Codes {
        leads: Vec<u8>,
        digits: u32,
    },
    Listed(Vec<Game>),
}

impl Roster {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Codes { leads, digits } => leads.len() << (3 * digits),
            Self::Listed(games) => games.len(),
        }
    }

    pub(super) fn game(&self, number: usize) -> Game {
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

/// What goes into one work unit, and so how the games are split among shards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grouping {
    /// One class, as in version 0.1.0. A shard that it began is finished in this way.
    ByClass,
    /// All the classes that have one reduced code.
    ByGame,
}

/// A roster grouped into families, in eight bytes a game.
pub(super) struct Families<'a> {
    roster: &'a Roster,
    grouping: Grouping,
    /// The checksum of each game's key in the high half, and its number in the low half.
    sorted: Vec<u64>,
}

impl Grouping {
    /// What the standard forms of one family have in common.
    fn key(self, standard: &Game) -> Game {
        if self == Self::ByGame { standard.reduced() } else { standard.clone() }
    }
}

impl<'a> Families<'a> {
    /// Millions of games take seconds, so it gives up with the first error of `poll`.
    pub(super) fn new(
        roster: &'a Roster,
        grouping: Grouping,
        poll: impl Fn() -> Result<()> + Sync,
    ) -> Result<Self> {
        let mut sorted = vec![0; roster.len()];
        sorted.par_chunks_mut(GAMES_PER_POLL).enumerate().try_for_each(|(chunk, entries)| {
            for (number, entry) in (chunk * GAMES_PER_POLL..).zip(entries) {
                let key = grouping.key(&roster.game(number).standard_form().0).to_string();
                *entry = u64::from(crc32fast::hash(key.as_bytes())) << 32 | number as u64;
            }
            poll()
        })?;
        sorted.par_sort_unstable();
        Ok(Self { roster, grouping, sorted })
    }

    /// The number of families, or a few less.
    pub(super) fn rough_count(&self) -> usize {
        self.by_checksum().count()
    }

    /// The families in the order of their checksums, which spreads the hard ones evenly.
    pub(super) fn iter(&self) -> impl Iterator<Item = Family> {
        self.by_checksum().flat_map(|entries| {
            let members = entries.iter().map(|&entry| {
                let (number, game) =
                    (entry as u32 as usize, self.roster.game(entry as u32 as usize));
                let (standard, shift) = game.standard_form();
                (standard, Member { number, game, shift })
            });
            let classes = gather(members).map(|(standard, members)| {
                (self.grouping.key(&standard), Class { standard, members })
            });
            gather(classes).map(|(key, classes)| Family {
                reduced: if self.grouping == Grouping::ByGame { key } else { key.reduced() },
                classes,
            })
        })
    }

    fn by_checksum(&self) -> impl Iterator<Item = &[u64]> {
        self.sorted.chunk_by(|a, b| a >> 32 == b >> 32)
    }
}

/// The items that have each game, in the order in which the games first come.
fn gather<T>(items: impl Iterator<Item = (Game, T)>) -> impl Iterator<Item = (Game, Vec<T>)> {
    let (mut groups, mut places) = (Vec::<(Game, Vec<T>)>::new(), HashMap::new());
    for (game, item) in items {
        let place = *places.entry(game.clone()).or_insert(groups.len());
        groups.extend((place == groups.len()).then(|| (game, Vec::new())));
        groups[place].1.push(item);
    }
    groups.into_iter()
}
