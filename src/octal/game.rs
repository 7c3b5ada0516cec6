//! The rules of the heap games.

use itertools::Itertools;

use super::{Error, Period};

/// A game played on heaps of counters, in which the last player to move wins.
///
/// It is parsed from any usual spelling, and displayed in one: an octal code (`0.07`, `.07`, `4.`),
/// a name (`kayles`), `treblecross`, `grundy`, `couples`, `couples:N`, or `split:2,3,3,2,1`.
///
/// ```
/// let game: mexhunt::octal::Game = "Dawson's Kayles".parse()?;
/// assert_eq!(game.to_string(), "0.07");
/// # Ok::<(), mexhunt::octal::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game(pub(super) Rule);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Rule {
    /// The digits d0, d1, …, with no zeros at the end.
    Octal(Vec<u8>),
    /// Mark a cell of a board, and win with three marks in a row. A heap is an empty board.
    Treblecross,
    /// Split a heap into two unequal heaps.
    Grundy,
    /// Split any heap above this size.
    Couples(usize),
    /// Heaps 1, 2, … have these values, and every larger heap is split.
    Split(Vec<u16>),
}

/// The bits of an octal digit: what a move may leave.
pub(super) const NOTHING: u8 = 1;
pub(super) const ONE_HEAP: u8 = 2;
pub(super) const TWO_HEAPS: u8 = 4;

/// The largest value of a heap. The mex of options up to it still fits 16 bits.
pub(super) const MAX_VALUE: u16 = (1 << 15) - 1;
/// The most digits after a code's point.
pub(crate) const MAX_DIGITS: usize = 255;

/// Every game's moves in one form. All of the product works from these, apart from the oracle in
/// `definition`, which reads the rules for itself.
#[derive(Clone, Debug)]
pub(super) struct Moves {
    /// The values of the first heaps, from heap 0, which no move decides.
    pub(super) prescribed: Vec<u16>,
    /// How many counters may be taken to leave nothing, one heap, and two heaps.
    pub(super) clear: Vec<usize>,
    pub(super) take: Vec<usize>,
    pub(super) split: Vec<usize>,
    pub(super) unequal: bool,
    /// The most counters that a move takes.
    pub(super) longest: usize,
}

impl Moves {
    /// The largest that the smaller part can be when `total` counters are split.
    pub(super) fn smaller_part(&self, total: u64) -> u64 {
        total.saturating_sub(self.unequal.into()) / 2
    }
}

impl Game {
    pub(super) fn trimmed(mut digits: Vec<u8>) -> Self {
        digits.truncate(digits.iter().rposition(|&digit| digit != 0).unwrap_or(0) + 1);
        Self(Rule::Octal(digits))
    }

    /// Refuses a code that is too long for the engine.
    pub(super) fn checked(self) -> Result<Self, Error> {
        match self.digits().len() <= MAX_DIGITS + 1 {
            true => Ok(self),
            false => Err(Error::Spelling(format!(
                "a code, and its standard form, may have at most {MAX_DIGITS} digits"
            ))),
        }
    }

    /// What taking 0, 1, 2, … counters may leave.
    pub(crate) fn digits(&self) -> &[u8] {
        match &self.0 {
            Rule::Octal(digits) => digits,
            // Whoever marks within two cells of a mark loses at once, so a move uses up five cells,
            // or fewer at an end.
            Rule::Treblecross => &[0, 1, 1, 3, 3, 7],
            Rule::Grundy | Rule::Couples(_) | Rule::Split(_) => &[TWO_HEAPS],
        }
    }

    /// The least heap whose value the moves decide.
    fn first_free_heap(&self) -> usize {
        match &self.0 {
            Rule::Octal(_) | Rule::Treblecross | Rule::Grundy => 1,
            Rule::Couples(largest) => largest + 1,
            Rule::Split(values) => values.len() + 1,
        }
    }

    /// The values of the first heaps, from heap 0, which no move decides.
    pub(crate) fn prescribed(&self) -> Vec<u16> {
        match &self.0 {
            Rule::Split(values) => [&[0], values.as_slice()].concat(),
            _ => vec![0; self.first_free_heap()],
        }
    }

    pub(crate) fn has_unequal_parts(&self) -> bool {
        self.0 == Rule::Grundy
    }

    pub(super) fn moves(&self) -> Moves {
        let digits = self.digits();
        let places = |bit| (0..digits.len()).filter(|&place| digits[place] & bit != 0).collect();
        Moves {
            prescribed: self.prescribed(),
            clear: places(NOTHING),
            take: places(ONE_HEAP),
            split: places(TWO_HEAPS),
            unequal: self.has_unequal_parts(),
            longest: digits.len() - 1,
        }
    }

    /// The digits, if they are all the rules.
    pub(super) fn code(&self) -> Option<&[u8]> {
        matches!(self.0, Rule::Octal(_) | Rule::Treblecross).then(|| self.digits())
    }

    /// Refuses a heap that cannot be played out.
    pub(crate) fn check_playable(&self, heap: u64) -> Result<(), Error> {
        match self.0 {
            Rule::Split(_) => Err(Error::NoMoves),
            Rule::Treblecross if matches!(heap, 1 | 2) => Err(Error::ShortBoard),
            _ => Ok(()),
        }
    }

    /// In Treblecross, the cells whose marking leaves these stretches of a board, the shorter first.
    pub(crate) fn cells(&self, board: u64, leaves: &[u64]) -> Vec<u64> {
        if self.0 != Rule::Treblecross {
            return Vec::new();
        }
        let (shorter, longer) = match *leaves {
            [] => (0, 0),
            [longer] => (0, longer),
            [shorter, longer, ..] => (shorter, longer),
        };
        let sides = |cell: u64| [cell.saturating_sub(3), (board - cell).saturating_sub(2)];
        let left =
            (shorter + 1..=board.min(shorter + 3)).filter(|&cell| sides(cell) == [shorter, longer]);
        left.flat_map(|cell| [cell, board - cell + 1]).sorted_unstable().dedup().collect()
    }

    /// The heap up to which the values must follow `period` to prove that they always do.
    ///
    /// For an octal code this is the test of Guy and Smith. `docs/octal-algorithms.md` proves it
    /// for each family.
    pub fn proof_heap(&self, period: Period) -> u64 {
        // Heap 0 cannot be a part of a split, so the argument needs a preperiod of at least 1.
        let (v, p) = (u128::from(period.preperiod.max(1)), u128::from(period.period));
        let unequal = if self.0 == Rule::Grundy { p } else { 0 };
        let compared = 2 * v + p + unequal + self.digits().len() as u128 - 1;
        let compared = compared.max(self.first_free_heap() as u128);
        u64::try_from(compared + p - 1).unwrap_or(u64::MAX)
    }
}
