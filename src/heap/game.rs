//! The rules of the games, and their moves in one form.

use super::Pattern;
use crate::{Error, octal};

/// A game played on heaps of counters, in which the last player to move wins.
///
/// It is parsed from a code (`0.3F`, `4.[3]`, `0.0C!`), a set (`S(1,3,4)`, `all-but(4,9)`), a name
/// (`nim`, `lasker`, `subtract-a-square`), or any spelling of an [`octal::Game`].
///
/// ```
/// let game: mexhunt::heap::Game = "0.37[7337]".parse()?;
/// assert_eq!(game.to_string(), "0.[3773]");
/// # Ok::<(), mexhunt::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game(pub(super) Rule);

/// Sets are in ascending order, and are not empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Rule {
    /// Any game that the octal engine takes.
    Octal(octal::Game),
    /// The digits from place 0, and then those that repeat for ever, if any.
    Code {
        head: Vec<Digit>,
        tail: Vec<Digit>,
    },
    Subtraction(Vec<usize>),
    AllBut(Vec<usize>),
    Squares,
}

/// The most heaps that a move leaves. Each is a *part*.
pub(super) const MOST_PARTS: usize = 4;

/// What taking some number of counters may leave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Digit {
    /// Bit k allows k parts.
    pub(super) bits: u8,
    /// Whether the parts must all differ. It is false unless there can be two.
    pub(super) unequal: bool,
}

impl Digit {
    /// One heap, or nothing.
    const TAKE: Self = Self { bits: 3, unequal: false };

    pub(super) fn allows(self, parts: usize) -> bool {
        self.bits >> parts & 1 == 1
    }

    pub(super) fn parts(self) -> impl Iterator<Item = usize> {
        (0..=MOST_PARTS).filter(move |&parts| self.allows(parts))
    }
}

/// A number of counters that a move may take.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) taken: u64,
    pub(super) digit: Digit,
    /// Whether it is in the tail, and so comes again after each length of the tail.
    pub(super) repeats: bool,
}

impl From<octal::Game> for Game {
    fn from(game: octal::Game) -> Self {
        Self(Rule::Octal(game))
    }
}

impl Game {
    pub(crate) fn as_octal(&self) -> Option<&octal::Game> {
        if let Rule::Octal(game) = &self.0 { Some(game) } else { None }
    }

    /// The first place of the tail, and its length.
    pub(super) fn tail(&self) -> Option<(u64, u64)> {
        match &self.0 {
            Rule::Code { head, tail } if !tail.is_empty() => {
                Some((head.len() as u64, tail.len() as u64))
            }
            Rule::AllBut(set) => Some((set[set.len() - 1] as u64 + 1, 1)),
            _ => None,
        }
    }

    /// The moves, in ascending order, with only the first `span` places of a tail.
    /// In subtract-a-square they never end.
    pub(super) fn places(&self, span: u64) -> impl Iterator<Item = Place> {
        let digits: Box<dyn Iterator<Item = (u64, Digit)>> = match &self.0 {
            Rule::Octal(game) => {
                let unequal = game.has_unequal_parts();
                Box::new((0..).zip(game.digits().iter().map(move |&bits| Digit { bits, unequal })))
            }
            Rule::Code { head, tail } => {
                Box::new((0..).zip(head.iter().chain(tail.iter().cycle()).copied()))
            }
            Rule::Subtraction(set) => Box::new(set.iter().map(|&it| (it as u64, Digit::TAKE))),
            Rule::AllBut(set) => {
                let others = (1..).filter(|taken| set.binary_search(taken).is_err());
                Box::new(others.map(|taken| (taken as u64, Digit::TAKE)))
            }
            Rule::Squares => {
                Box::new((1..=u32::MAX.into()).map(|root: u64| (root * root, Digit::TAKE)))
            }
        };
        let start = self.tail().map_or(u64::MAX, |(start, _)| start);
        digits
            .take_while(move |&(taken, _)| taken < start.saturating_add(span))
            .filter(|(_, digit)| digit.bits != 0)
            .map(move |(taken, digit)| Place { taken, digit, repeats: taken >= start })
    }

    /// The values of the first heaps, from heap 0, which no move decides.
    pub(super) fn prescribed(&self) -> Vec<u64> {
        let values = self.as_octal().map_or(vec![0], octal::Game::prescribed);
        values.into_iter().map(u64::from).collect()
    }

    /// How many consecutive values decide all the later ones, in a subtraction or all-but game.
    pub(crate) fn window(&self) -> Option<usize> {
        match &self.0 {
            Rule::Subtraction(set) => set.last().copied(),
            Rule::AllBut(set) => set.last().map(|largest| 2 * largest),
            _ => None,
        }
    }

    /// The least bound at which the row of a game that has this pattern is no longer open.
    pub(crate) fn first_sight(&self, pattern: Pattern) -> u64 {
        let Pattern { period, preperiod, .. } = pattern;
        match (self.as_octal(), self.window()) {
            (Some(game), _) => game.proof_heap(octal::Period { period, preperiod }),
            (_, Some(window)) => pattern.cycle_end().saturating_add(window as u64 - 1),
            _ => pattern.apparent_from(),
        }
    }

    /// The least bound at which it can be called proved.
    pub(crate) fn least_bound_of_proof(&self, pattern: Pattern) -> u64 {
        match self.0 {
            Rule::Code { .. } if pattern.saltus == 0 => {
                pattern.proof_heap(self).max(self.first_sight(pattern))
            }
            Rule::Squares => u64::MAX,
            _ => self.first_sight(pattern),
        }
    }

    /// What all the codes of one distinct game have in common. Only octal codes are ever found to be alike.
    pub(crate) fn distinct_game(&self) -> Self {
        self.as_octal().map_or_else(|| self.clone(), |game| game.distinct_game().into())
    }

    /// About how long the heaps up to this one take at worst, in splits of the octal engine.
    pub(crate) fn rough_cost(&self, max_heap: u64) -> f64 {
        let heaps = max_heap as f64;
        let of_parts = |digit: &Digit| match digit.parts().max().unwrap_or(0) {
            parts @ 3.. if digit.unequal => heaps.powi(parts as i32) / 2.0,
            3.. => heaps.powi(3) / 64.0,
            _ => 0.0,
        };
        match &self.0 {
            Rule::Octal(_) => heaps * heaps,
            Rule::Code { head, tail } => {
                head.iter().chain(tail).map(of_parts).fold(10.0 * heaps * heaps, f64::max)
            }
            Rule::Subtraction(set) | Rule::AllBut(set) => 200.0 * heaps * set.len() as f64,
            Rule::Squares => 20.0 * heaps.powf(1.5),
        }
    }

    pub(super) fn out_of_memory(&self, heap: u64) -> Error {
        let cause = octal::Error::OutOfMemory { heap };
        Error::OutOfMemory(format!("{}: {cause}", self.short_name()))
    }

    pub(super) fn overflow(&self) -> Error {
        Error::Invalid(format!("{}: a value of such heaps is 2^64 or more", self.short_name()))
    }
}
