//! The rules of octal games and of the named splitting games, and their notation.

use std::fmt;

/// The most digits that a code may have after its point.
const MOST_DIGITS: usize = 255;
/// Its heap n is an empty board of n cells. Each move is one of `after_cell`.
const TREBLECROSS: &str = "treblecross";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Game {
    /// d0, d1, ..., with no trailing zero after d0. A named game has the digits of 4.0.
    digits: Vec<u8>,
    kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Octal,
    /// The parts of a split must differ.
    Grundy,
    /// Heaps up to this one have no move.
    Couples(u64),
    /// Heaps 1, 2, ... have these values in place of moves.
    Split(Vec<u16>),
}

impl Game {
    /// Reads the notation of reports: `0.07`, `treblecross`, `grundy`, `couples`, `couples:4` or
    /// `split:2,3,1`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let kind = match text.split_once(':') {
            Some(("couples", last)) => Kind::Couples(number(last)?),
            Some(("split", list)) => {
                Kind::Split(list.split(',').map(number::<u16>).collect::<Option<_>>()?)
            }
            None if text == "couples" => Kind::Couples(2),
            None if text == "grundy" => Kind::Grundy,
            None if text == TREBLECROSS => return Self::parse_code("0.11337"),
            _ => return Self::parse_code(text),
        };
        Some(Self { digits: vec![4], kind })
    }

    fn parse_code(text: &str) -> Option<Self> {
        let (lead, rest) = text.split_once('.')?;
        let valid = matches!(lead, "0" | "4")
            && (1..=MOST_DIGITS).contains(&rest.len())
            && rest.bytes().all(|byte| matches!(byte, b'0'..=b'7'));
        valid.then(|| Self::octal(lead.bytes().chain(rest.bytes()).map(|d| d - b'0').collect()))
    }

    pub(super) fn octal(mut digits: Vec<u8>) -> Self {
        while digits.len() > 1 && digits.last() == Some(&0) {
            digits.pop();
        }
        Self { digits, kind: Kind::Octal }
    }

    /// The digits from d0 on, unless this is a named game.
    pub(super) fn code(&self) -> Option<&[u8]> {
        (self.kind == Kind::Octal).then_some(&self.digits)
    }

    /// The most counters that a move takes.
    pub(super) fn last_place(&self) -> u64 {
        self.digits.len() as u64 - 1
    }

    // The next three functions are the rules. Everything else asks them.

    /// The value of a heap that has no moves whatever the digits say.
    pub(super) fn given(&self, heap: u64) -> Option<u16> {
        match &self.kind {
            _ if heap == 0 => Some(0),
            Kind::Couples(last) if heap <= *last => Some(0),
            Kind::Split(values) => values.get(usize::try_from(heap - 1).ok()?).copied(),
            _ => None,
        }
    }

    /// The numbers of counters that a move may take if it leaves `parts` non-empty heaps.
    pub(super) fn places(&self, parts: usize) -> Vec<u64> {
        let allows = |digit: u8| parts <= 2 && (digit >> parts) & 1 == 1;
        (0..).zip(&self.digits).filter(|&(_, &d)| allows(d)).map(|(place, _)| place).collect()
    }

    /// Whether a move may leave two equal heaps.
    pub(super) fn allows_equal_parts(&self) -> bool {
        self.kind != Kind::Grundy
    }

    /// Whether one move turns `heap` into the heaps `leaves`, none of which may be empty.
    pub(crate) fn is_move(&self, heap: u64, leaves: &[u64]) -> bool {
        let taken = leaves.iter().try_fold(heap, |rest, &part| rest.checked_sub(part));
        self.given(heap).is_none()
            && !leaves.contains(&0)
            && taken.is_some_and(|taken| self.places(leaves.len()).contains(&taken))
            && (self.allows_equal_parts() || !matches!(leaves, [a, b] if a == b))
    }

    /// The parity, 0 or 1, that all splitting places share. None if they differ, or there are none.
    pub(crate) fn phase(&self) -> Option<u64> {
        let places = self.places(2);
        let phase = places.first()? % 2;
        places.iter().all(|place| place % 2 == phase).then_some(phase)
    }

    /// The test of Guy and Smith: if G(n + period) = G(n) from n = preperiod until n + period is
    /// this heap, then it holds for ever. See "Proving a period" in `docs/octal-algorithms.md`.
    /// A heap beyond `u64::MAX` is given as `u64::MAX`.
    pub(crate) fn proof_heap(&self, period: u64, preperiod: u64) -> u64 {
        // A split leaves no empty heap, so the theorem needs a preperiod of at least 1.
        let (p, v) = (u128::from(period), u128::from(preperiod.max(1)));
        let limit = match &self.kind {
            Kind::Octal => 2 * v + p + u128::from(self.last_place()),
            Kind::Grundy => 2 * v + 2 * p,
            Kind::Couples(last) => (2 * v + p).max(u128::from(*last) + 1),
            Kind::Split(values) => (2 * v + p).max(values.len() as u128 + 1),
        };
        u64::try_from(limit + p - 1).unwrap_or(u64::MAX)
    }
}

/// The heaps that are left when a cell of a board is marked, if the game has boards and this one has
/// that cell. The two cells on each side of a mark are lost too: to mark one lets the other player win.
pub(crate) fn after_cell(game: &str, board: u64, cell: u64) -> Option<Vec<u64>> {
    let sides = [cell.checked_sub(1)?, board.checked_sub(cell)?];
    let stretches = sides.into_iter().filter(|&side| side > 2).map(|side| side - 2);
    (game == TREBLECROSS && board >= 3).then(|| stretches.collect())
}

/// A number in decimal digits, with no sign.
fn number<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

impl fmt::Display for Game {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.kind {
            Kind::Octal => {
                let rest: String = self.digits[1..].iter().map(|d| char::from(b'0' + d)).collect();
                write!(out, "{}.{rest:0<1}", self.digits[0])
            }
            Kind::Grundy => write!(out, "grundy"),
            Kind::Couples(2) => write!(out, "couples"),
            Kind::Couples(last) => write!(out, "couples:{last}"),
            Kind::Split(values) => {
                let values: Vec<String> = values.iter().map(u16::to_string).collect();
                write!(out, "split:{}", values.join(","))
            }
        }
    }
}
