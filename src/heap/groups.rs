//! Sorts the codes of a list into distinct games, each of which is computed once.

use hashbrown::HashMap;
use rayon::prelude::*;

use crate::Result;
use crate::rules::{Game, GameList};

const GAMES_PER_POLL: usize = 1 << 10;

/// The codes of one distinct game, by class. The classes and their members are in the order of the list.
pub(super) struct Group {
    /// The code that is computed.
    pub(super) game: Game,
    pub(super) classes: Vec<Class>,
}

/// The codes that have one standard form.
pub(super) struct Class {
    pub(super) standard: Game,
    pub(super) members: Vec<Member>,
}

#[derive(Clone)]
pub(super) struct Member {
    /// Its place in the list.
    pub(super) number: usize,
    pub(super) game: Game,
    /// Its values are this many zeros, and then those of the standard form.
    pub(super) shift: u64,
}

impl Group {
    pub(super) fn members(&self) -> impl Iterator<Item = &Member> {
        self.classes.iter().flat_map(|class| &class.members)
    }
}

/// The groups of a list, in eight bytes a code.
pub(super) struct Groups<'a> {
    list: &'a GameList,
    /// The checksum of each code's distinct game in the high half, and its number in the low half.
    sorted: Vec<u64>,
}

impl<'a> Groups<'a> {
    /// Millions of codes take seconds, so it gives up with the first error of `poll`.
    pub(super) fn new(list: &'a GameList, poll: &(dyn Fn() -> Result<()> + Sync)) -> Result<Self> {
        let mut sorted = vec![0; list.len()];
        sorted.par_chunks_mut(GAMES_PER_POLL).enumerate().try_for_each(|(chunk, entries)| {
            for (number, entry) in (chunk * GAMES_PER_POLL..).zip(entries) {
                let name = list.game(number).distinct_game().to_string();
                *entry = u64::from(crc32fast::hash(name.as_bytes())) << 32 | number as u64;
            }
            poll()
        })?;
        sorted.par_sort_unstable();
        Ok(Self { list, sorted })
    }

    /// The number of groups, or a few less.
    pub(super) fn rough_count(&self) -> usize {
        self.by_checksum().count()
    }

    /// In the order of their checksums, which spreads the hard ones evenly. Shards rely on that order.
    pub(super) fn iter(&self) -> impl Iterator<Item = Group> {
        self.by_checksum().flat_map(|entries| {
            let members = entries.iter().map(|&entry| entry as u32 as usize).map(|number| {
                let game = self.list.game(number);
                let (standard, shift) = game.standard_form();
                (standard, Member { number, game, shift })
            });
            let classes = gather(members)
                .map(|(standard, members)| (standard.reduced(), Class { standard, members }));
            gather(classes).map(|(game, classes)| Group { game, classes })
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
