//! The rows of a hunt: those of a census, and then the distinct game and its rare heaps.

use super::Census;
use super::code::{Class, Mask};
use crate::octal::{Game, Sighting};
use crate::table::{Kind, Word, kind};

kind! {
    /// What the heaps up to its own bound show about one code. The last four cells may all be blank.
    Hunt "octal hunt" {
        key code: Game,
        fact class: Class,
        fact shift: u64,
        fact status: Word,
        fact period: Option<u64>,
        fact preperiod: Option<u64>,
        fact max_value: u64,
        fact max_heap: u64,
        fact digest: Word,
        fact game: Class,
        fact mask: Option<Mask>,
        fact parity: Option<bool>,
        fact rare_heaps: Option<u64>,
        fact last_rare_heap: Option<u64>,
    }
}

/// Hunts are compared as censuses, and so need no rules of their own.
impl Kind for Hunt {}

impl From<Sighting> for Hunt {
    fn from(Sighting { entry, game, rarity }: Sighting) -> Self {
        let Census { code, class, shift, status, period, preperiod, max_value, max_heap, digest } =
            entry.into();
        Self {
            code,
            class,
            shift,
            status,
            period,
            preperiod,
            max_value,
            max_heap,
            digest,
            game: Class::from(&game),
            mask: rarity.map(|rarity| Mask(rarity.mask)),
            parity: rarity.map(|rarity| rarity.parity),
            rare_heaps: rarity.map(|rarity| rarity.rare_heaps),
            last_rare_heap: rarity.and_then(|rarity| rarity.last_rare_heap),
        }
    }
}
