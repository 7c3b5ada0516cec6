//! The games of a census, and their grouping into work units.

use hashbrown::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::class::{Class, Family, Member};
use crate::octal::Game;
use crate::octal::game::Rule;
use crate::{Error, Result};

const GAMES_PER_POLL: usize = 1 << 10;

/// The games of a census, by number.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::octal) enum Roster {
    /// Every code with one of these leads and this many digits, in ascending order.
    Codes {
        leads: Vec<u8>,
        digits: u32,
    },
    Listed(#[serde(with = "spelt")] Vec<Game>),
}

/// Games as a checkpoint holds them.
mod spelt {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::octal::Game;

    pub(super) fn serialize<S: Serializer>(games: &[Game], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(games.iter().map(Game::to_string))
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<Game>, D::Error> {
        Vec::<String>::deserialize(from)?
            .iter()
            .map(|it| it.parse().map_err(Error::custom))
            .collect()
    }
}

impl Roster {
    pub(in crate::octal) fn codes(digits: u32, most_digits: u32, leads: &[u8]) -> Result<Self> {
        let leads = leads.iter().copied().sorted_unstable().dedup().collect();
        Self::Codes { leads, digits }.checked(most_digits)
    }

    /// Refuses too many codes, and a game that the engine cannot take.
    pub(in crate::octal) fn checked(self, most_digits: u32) -> Result<Self> {
        match &self {
            Self::Listed(games) => {
                games.iter().try_for_each(|game| game.standard_form().0.checked().map(drop))?;
            }
            Self::Codes { leads, digits } => {
                if !(1..=most_digits).contains(digits) || !matches!(leads[..], [0] | [4] | [0, 4]) {
                    return Err(Error::Invalid(format!(
                        "the codes have 1 to {most_digits} digits, and their leads are 0, 4 or both"
                    )));
                }
            }
        }
        Ok(self)
    }

    /// These games and some more, in ascending order, and each once.
    pub(in crate::octal) fn joined(self, mut games: Vec<Game>) -> Result<Self> {
        if let Self::Codes { leads, digits } = &self {
            games.retain(|game| match &game.0 {
                Rule::Octal(code) => !leads.contains(&code[0]) || code.len() > 1 + *digits as usize,
                _ => true,
            });
        }
        if games.is_empty() {
            return Ok(self);
        }
        games.extend((0..self.len()).map(|number| self.game(number)));
        games.sort_by_cached_key(Game::to_string);
        games.dedup();
        Self::Listed(games).checked(0)
    }

    pub(in crate::octal) fn distinct_games(
        &self,
        poll: &(dyn Fn() -> Result<()> + Sync),
    ) -> Result<Families<'_>> {
        Families::new(self, Grouping::ByGame, poll)
    }

    pub(in crate::octal) fn len(&self) -> usize {
        match self {
            Self::Codes { leads, digits } => leads.len() << (3 * digits),
            Self::Listed(games) => games.len(),
        }
    }

    pub(in crate::octal) fn game(&self, number: usize) -> Game {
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
pub(in crate::octal) struct Families<'a> {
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
        poll: &(dyn Fn() -> Result<()> + Sync),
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
    pub(in crate::octal) fn iter(&self) -> impl Iterator<Item = Family> {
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
