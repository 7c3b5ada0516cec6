//! The games of a census, and their grouping into classes.

use rayon::prelude::*;

use super::class::{Class, Member};
use crate::Result;
use crate::octal::Game;

const GAMES_PER_POLL: usize = 1 << 14;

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

/// A roster grouped into classes, in eight bytes a game.
pub(super) struct Classes<'a> {
    roster: &'a Roster,
    /// The checksum of each game's standard form in the high half, and its number in the low half.
    sorted: Vec<u64>,
}

impl<'a> Classes<'a> {
    /// Millions of games take seconds, so it gives up with the first error of `poll`.
    pub(super) fn new(roster: &'a Roster, poll: impl Fn() -> Result<()> + Sync) -> Result<Self> {
        let mut sorted = vec![0; roster.len()];
        sorted.par_chunks_mut(GAMES_PER_POLL).enumerate().try_for_each(|(chunk, keys)| {
            for (number, key) in (chunk * GAMES_PER_POLL..).zip(keys) {
                let standard = roster.game(number).standard_form().0.to_string();
                *key = u64::from(crc32fast::hash(standard.as_bytes())) << 32 | number as u64;
            }
            poll()
        })?;
        sorted.par_sort_unstable();
        Ok(Self { roster, sorted })
    }

    /// The number of classes, or a few less.
    pub(super) fn rough_count(&self) -> usize {
        self.by_checksum().count()
    }

    /// The classes in the order of their checksums, which spreads the hard ones evenly.
    pub(super) fn iter(&self) -> impl Iterator<Item = Class> {
        self.by_checksum().flat_map(|keys| {
            let mut classes = Vec::<Class>::new();
            for number in keys.iter().map(|&key| key as u32 as usize) {
                let game = self.roster.game(number);
                let (standard, shift) = game.standard_form();
                let member = Member { number, game, shift };
                match classes.iter_mut().find(|class| class.standard == standard) {
                    Some(class) => class.members.push(member),
                    None => classes.push(Class { standard, members: vec![member] }),
                }
            }
            classes
        })
    }

    fn by_checksum(&self) -> impl Iterator<Item = &[u64]> {
        self.sorted.chunk_by(|a, b| a >> 32 == b >> 32)
    }
}
