//! What a move may do, in each game.

use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::set::Set;
use super::{InfiniteSet, Passes};

/// A game played on heaps of counters. The last player to move wins, unless the play is misère.
///
/// It is parsed from any usual notation, and displayed in one: a code (`0.07`, `0.3F`, `4.[3]`, `0.0C!`),
/// a set (`S(1,3,4)`, `all-but(4,9)`), a name (`kayles`, `grundy`, `lasker`, `subtract-a-prime`), `cut(1,6)`,
/// `couples:N` or `split:2,3,3,2,1`. In misère play its name starts with `misere:`, and with a pass `pass:`.
///
/// ```
/// let game: mexhunt::heap::Game = "Dawson's Kayles".parse()?;
/// assert_eq!(game.to_string(), "0.07");
/// # Ok::<(), mexhunt::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, SerializeDisplay, DeserializeFromStr)]
pub struct Game {
    pub(super) rule: Rule,
    pub(super) is_misere: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Rule {
    /// The digits from place 0, with no needless ones at the end, and then any that repeat for ever.
    Code {
        head: Box<[Digit]>,
        tail: Box<[Digit]>,
    },
    /// Mark a cell of a board, and win with three marks in a row. A heap is an empty board.
    Treblecross,
    /// Split any heap above this size.
    Couples(usize),
    /// Heaps 1, 2, … have these values, and every larger heap may be split.
    Split(Box<[u16]>),
    /// Make one of these numbers of cuts in a heap. One of them is too large for a digit.
    Cuts(Set),
    Subtraction(Set),
    AllBut(Set),
    Passing(Set, Passes),
    Infinite(InfiniteSet),
    /// The name of a large set whose members are not at hand, and a game of its sort with only the largest.
    #[cfg_attr(not(feature = "reports"), expect(dead_code))]
    Unlisted(Box<str>, Box<Game>),
}

/// All that a solver needs to know about the moves. In the last four, a move leaves one heap or none.
#[derive(Clone, Copy)]
pub(crate) enum Structure<'a> {
    Digits {
        head: &'a [Digit],
        tail: &'a [Digit],
    },
    /// A move takes nothing, and makes one of these numbers of cuts.
    Cuts(&'a [usize]),
    /// A move takes one of these numbers of counters.
    FiniteSet(&'a [usize]),
    /// The same, or it is a pass.
    Passing(&'a [usize], Passes),
    /// A move takes any positive number but these.
    CofiniteSet(&'a [usize]),
    /// A move takes a member of a set that has no period.
    InfiniteSet(InfiniteSet),
}

/// The most digits after a code's point.
pub(crate) const MAX_DIGITS: usize = 255;
/// The most cuts in a move.
pub(super) const MOST_CUTS: usize = u128::BITS as usize - 2;

/// What taking some number of counters may leave. Each heap that is left is a *part*.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Digit {
    /// Bit k allows k parts.
    pub(crate) bits: u8,
    /// Whether the parts must all differ. It is false unless there can be two.
    pub(crate) unequal: bool,
}

impl Digit {
    pub(super) const NOTHING: u8 = 1;
    pub(super) const ONE_HEAP: u8 = 2;
    pub(super) const TWO_HEAPS: u8 = 4;
    /// The one digit of Grundy's game.
    pub(super) const UNEQUAL_SPLIT: Self = Self { bits: Self::TWO_HEAPS, unequal: true };

    pub(super) const fn new(bits: u8) -> Self {
        Self { bits, unequal: false }
    }

    pub(crate) fn allows(self, parts: usize) -> bool {
        self.bits >> parts & 1 == 1
    }

    pub(crate) fn parts(self) -> impl Iterator<Item = usize> {
        (0..u8::BITS as usize).filter(move |&parts| self.allows(parts))
    }
}

/// A number of counters that a move may take.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) taken: u64,
    /// Bit k allows k parts.
    bits: u128,
    /// Whether the parts must all differ.
    pub(crate) unequal: bool,
    /// Whether it is in the tail, and so comes again after each length of the tail.
    pub(crate) repeats: bool,
}

impl Place {
    pub(crate) fn allows(self, parts: usize) -> bool {
        self.bits >> parts & 1 == 1
    }

    pub(crate) fn most_parts(self) -> usize {
        self.bits.ilog2() as usize
    }

    pub(crate) fn parts(self) -> impl Iterator<Item = usize> {
        (0..=self.most_parts()).filter(move |&parts| self.allows(parts))
    }
}

impl Game {
    pub(crate) fn structure(&self) -> Structure<'_> {
        // Whoever marks within two cells of a mark loses at once. So a move of Treblecross uses up five
        // cells, or fewer near an end.
        const TREBLECROSS: [Digit; 6] = [
            Digit::new(0),
            Digit::new(1),
            Digit::new(1),
            Digit::new(3),
            Digit::new(3),
            Digit::new(7),
        ];
        const SPLIT: [Digit; 1] = [Digit::new(Digit::TWO_HEAPS)];
        match &self.rule {
            Rule::Code { head, tail } => Structure::Digits { head, tail },
            Rule::Treblecross => Structure::Digits { head: &TREBLECROSS, tail: &[] },
            Rule::Couples(_) | Rule::Split(_) => Structure::Digits { head: &SPLIT, tail: &[] },
            Rule::Subtraction(set) => Structure::FiniteSet(set),
            Rule::AllBut(set) => Structure::CofiniteSet(set),
            Rule::Cuts(cuts) => Structure::Cuts(cuts),
            Rule::Passing(set, passes) => Structure::Passing(set, *passes),
            Rule::Infinite(set) => Structure::InfiniteSet(*set),
            Rule::Unlisted(_, model) => model.structure(),
        }
    }

    /// Refuses a game whose moves are not known.
    pub(crate) fn check_listed(&self) -> crate::Result<()> {
        match &self.rule {
            Rule::Unlisted(name, _) => Err(crate::Error::Invalid(format!(
                "{name} does not list its members: name the game too, as S(@FILE)"
            ))),
            _ => Ok(()),
        }
    }

    /// The least heap whose value the moves decide.
    pub(crate) fn first_free_heap(&self) -> usize {
        match &self.rule {
            Rule::Couples(largest) => largest + 1,
            Rule::Split(values) => values.len() + 1,
            _ => 1,
        }
    }

    /// The values of the heaps below that one.
    pub(crate) fn prescribed(&self) -> Vec<u16> {
        match &self.rule {
            Rule::Split(values) => [&[0], &values[..]].concat(),
            _ => vec![0; self.first_free_heap()],
        }
    }

    /// The code with these digits from place 0, and no tail.
    pub(super) fn of_bits(bits: &[u8]) -> Self {
        let length = bits.iter().rposition(|&bits| bits != 0).unwrap_or(0) + 1;
        let head = bits[..length].iter().copied().map(Digit::new).collect();
        Self { rule: Rule::Code { head, tail: Box::default() }, is_misere: false }
    }

    /// The same, in the play of this game.
    pub(super) fn with_bits(&self, bits: &[u8]) -> Self {
        Self { is_misere: self.is_misere, ..Self::of_bits(bits) }
    }

    /// The digits from place 0 up to any tail. A game that is given by a set has none.
    pub(crate) fn digits(&self) -> &[Digit] {
        if let Structure::Digits { head, .. } = self.structure() { head } else { &[] }
    }

    /// Whether `octal` takes it: its play is normal, and it has an octal code or only splits a heap in two.
    pub fn is_octal(&self) -> bool {
        !self.is_misere && self.has_octal_moves()
    }

    pub(super) fn has_octal_moves(&self) -> bool {
        let Structure::Digits { head, tail: [] } = self.structure() else { return false };
        head == [Digit::UNEQUAL_SPLIT] || head.iter().all(|digit| digit.bits < 8 && !digit.unequal)
    }

    /// Whether its digits are octal, and are all of the rules.
    pub(super) fn has_octal_code(&self) -> bool {
        matches!(self.rule, Rule::Code { .. } | Rule::Treblecross)
            && self.has_octal_moves()
            && !self.digits()[0].unequal
    }

    /// The bits of those digits.
    pub(super) fn octal_code(&self) -> Option<Vec<u8>> {
        self.has_octal_code().then(|| self.digits().iter().map(|digit| digit.bits).collect())
    }

    /// The first place of the tail, and its length.
    pub(crate) fn tail(&self) -> Option<(u64, u64)> {
        match self.structure() {
            Structure::Digits { head, tail: tail @ [_, ..] } => {
                Some((head.len() as u64, tail.len() as u64))
            }
            Structure::CofiniteSet(set) => Some((set[set.len() - 1] as u64 + 1, 1)),
            _ => None,
        }
    }

    /// The moves but a pass, in ascending order, with only the first `span` places of a tail. Those of an infinite
    /// set never end.
    pub(crate) fn places(&self, span: u64) -> impl Iterator<Item = Place> {
        let take = |taken| (taken, u128::from(Digit::NOTHING | Digit::ONE_HEAP), false);
        let places: Box<dyn Iterator<Item = (u64, u128, bool)>> = match self.structure() {
            Structure::Digits { head, tail } => {
                let digits = (0..).zip(head.iter().chain(tail.iter().cycle()));
                Box::new(digits.map(|(taken, digit)| (taken, digit.bits.into(), digit.unequal)))
            }
            Structure::Cuts(cuts) => {
                Box::new([(0, cuts.iter().map(|cuts| 2u128 << cuts).sum(), false)].into_iter())
            }
            Structure::FiniteSet(set) | Structure::Passing(set, _) => {
                Box::new(set.iter().map(move |&it| take(it as u64)))
            }
            Structure::CofiniteSet(set) => {
                let others = (1..).filter(|taken| set.binary_search(taken).is_err());
                Box::new(others.map(move |taken| take(taken as u64)))
            }
            Structure::InfiniteSet(set) => Box::new(set.members().map(take)),
        };
        let start = self.tail().map_or(u64::MAX, |(start, _)| start);
        places
            .take_while(move |&(taken, ..)| taken < start.saturating_add(span))
            .filter(|&(_, bits, _)| bits != 0)
            .map(move |(taken, bits, unequal)| Place {
                taken,
                bits,
                unequal,
                repeats: taken >= start,
            })
    }

    /// How many consecutive values decide all the later ones, in a game with a finite or cofinite set and no pass.
    pub(crate) fn window(&self) -> Option<usize> {
        match self.structure() {
            Structure::FiniteSet(set) => set.last().copied(),
            Structure::CofiniteSet(set) => set.last().map(|largest| 2 * largest),
            _ => None,
        }
    }

    /// Refuses a heap that cannot be played out.
    pub(crate) fn check_playable(&self, heap: u64) -> crate::Result<()> {
        Err(crate::Error::invalid(match self.rule {
            Rule::Split(_) => "a split: game prescribes values, not moves, so it cannot be played",
            Rule::Treblecross if matches!(heap, 1 | 2) => {
                "a board of Treblecross has at least 3 cells"
            }
            _ => return Ok(()),
        }))
    }
}
