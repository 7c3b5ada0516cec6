//! The reports on the values of one game.

use super::code::{Games, Mask};
use crate::heap;
use crate::octal::{Game, Occurrences, Statistics};
use crate::table::{Change, Kind, Row, Rows, Word, contradictions, kind, spaced};

kind! {
    /// The value of one heap.
    OctalValues "octal values" {
        key code: heap::Game | "game",
        key heap: u64 | "n" | "size" | "heapsize",
        fact value: u64 | "g" | "gn" | "an" | "sg" | "nimvalue" | "nimber" | "grundy" | "grundyvalue",
    }
}

impl Kind for OctalValues {
    const IS_SEQUENCE: bool = true;
}

kind! {
    /// One heap of a whole solution.
    OctalPeriod "octal period" {
        key code: heap::Game | "game",
        key heap: u64 | "n" | "size" | "heapsize",
        fact value: u64 | "g" | "gn" | "an" | "sg" | "nimvalue" | "nimber" | "grundy" | "grundyvalue",
        fact role: Word,
    }
}

const EXCEPTION: &str = "exception";
const REGULAR: &str = "regular";

impl OctalPeriod {
    /// A heap before the cycle is regular if it has the value that the cycle, carried back, gives it.
    pub(crate) fn role_of(is_before_cycle: bool, follows_cycle: bool) -> Word {
        Word::of(match (is_before_cycle, follows_cycle) {
            (false, _) => "cycle",
            (true, true) => REGULAR,
            (true, false) => EXCEPTION,
        })
    }

    /// Stored reports may have no role `regular`, and then call every heap before the cycle an exception.
    pub(crate) fn tells_regular_heaps(rows: Rows<Self>) -> bool {
        rows.iter().any(|row| row.text(Self::role) == Some(REGULAR))
    }
}

impl Kind for OctalPeriod {
    /// One report may not [tell](Self::tells_regular_heaps) the regular heaps.
    fn compare(old: Row<Self>, new: Row<Self>) -> Vec<(Change, usize)> {
        let roles = [old, new].map(|row| row.text(Self::role));
        let is_before_cycle = roles.iter().all(|role| matches!(*role, Some(EXCEPTION | REGULAR)));
        let explain = |(change, column)| match column == Self::role.index && is_before_cycle {
            true => (Change::Unexplained, column),
            false => (change, column),
        };
        contradictions(old, new).map(explain).collect()
    }
}

kind! {
    /// How often one value occurs in a range of heaps.
    Histogram "octal histogram" {
        key code: Game | "game",
        key min_heap: u64,
        key max_heap: u64,
        key value: u64,
        fact count: u64,
        fact first_heap: Option<u64>,
        fact last_heap: Option<u64>,
    }
}

impl Histogram {
    pub(crate) fn new(
        game: &Game,
        (min_heap, max_heap): (u64, u64),
        value: u32,
        at: Occurrences,
    ) -> Self {
        let (code, value) = (game.clone(), value.into());
        Self {
            code,
            min_heap,
            max_heap,
            value,
            count: at.count,
            first_heap: at.first(),
            last_heap: at.last(),
        }
    }
}

impl Kind for Histogram {}

kind! {
    /// The largest value, the zeros and the rare heaps in a range.
    Stats "octal stats" {
        key code: Game | "game",
        key min_heap: u64,
        key max_heap: u64,
        fact max_value: u64,
        fact max_value_heap: u64,
        fact zeros: u64,
        fact last_zero: Option<u64>,
        fact mask: Mask,
        fact parity: bool,
        fact rare_heaps: u64,
        fact last_rare_heap: Option<u64>,
    }
}

impl Stats {
    pub(crate) fn new(found: Statistics, (min_heap, max_heap): (u64, u64)) -> Self {
        Self {
            code: found.game,
            min_heap,
            max_heap,
            max_value: found.max_value.into(),
            max_value_heap: found.max_value_heap,
            zeros: found.zeros.count,
            last_zero: found.zeros.last(),
            mask: Mask(found.mask),
            parity: found.parity,
            rare_heaps: found.rare.count,
            last_rare_heap: found.rare.last(),
        }
    }
}

impl Kind for Stats {
    /// The mask and the parity are choices, and the rare heaps are facts only about that choice.
    fn compare(old: Row<Self>, new: Row<Self>) -> Vec<(Change, usize)> {
        let space = [Self::mask.index, Self::parity.index];
        let rare = [Self::rare_heaps.index, Self::last_rare_heap.index];
        let unequal: Vec<_> = contradictions(old, new).collect();
        let is_other_space = unequal.iter().any(|(_, column)| space.contains(column));
        let is_named = [old, new].iter().all(|row| row.text(Self::mask).is_some());
        let explain = |(change, column)| match (space.contains(&column), rare.contains(&column)) {
            (_, true) if is_other_space => None,
            (true, _) => Some((Change::Unexplained, column)),
            (_, true) if !is_named => Some((Change::Unexplained, column)),
            _ => Some((change, column)),
        };
        unequal.into_iter().filter_map(explain).collect()
    }
}

kind! {
    /// A winning move in a sum of heaps, or the lack of any.
    Play "octal play" {
        key code: Games | "game",
        key position: Vec<u64>,
        key r#move: String,
        fact value: u64,
        fact winner: Word,
    }
}

impl Play {
    pub(crate) fn winner_of(value: u64) -> Word {
        Word::of(if value == 0 { "previous" } else { "next" })
    }

    /// `5 -> 1 3`, or `5 -> 0` if nothing is left, or `8 -> cell 2` for each of the `cells` of a board.
    /// In a sum of different games it is `0.77: 5 -> 1 3`.
    pub(crate) fn spell_moves(
        game: Option<&heap::Game>,
        heap: u64,
        leaves: &[u64],
        cells: &[u64],
    ) -> Vec<String> {
        let game = game.map_or_else(String::new, |game| format!("{game}: "));
        match (leaves, cells) {
            ([], []) => vec![format!("{game}{heap} -> 0")],
            (_, []) => vec![format!("{game}{heap} -> {}", spaced(leaves))],
            _ => cells.iter().map(|cell| format!("{game}{heap} -> cell {cell}")).collect(),
        }
    }

    pub(crate) fn parse_move(text: &str) -> Option<(Option<&str>, u64, Left)> {
        let (game, text) = text.split_once(": ").map_or((None, text), |(a, b)| (Some(a), b));
        let (heap, left) = text.split_once("->")?;
        let leaves =
            left.split_whitespace().filter(|&part| part != "0").map(|part| part.parse().ok());
        let left = match left.trim().strip_prefix("cell ") {
            Some(cell) => Left::Cell(cell.parse().ok()?),
            None => Left::Heaps(leaves.collect::<Option<_>>()?),
        };
        Some((game, heap.trim().parse().ok()?, left))
    }
}

/// What follows the arrow of a move.
pub(crate) enum Left {
    Heaps(Vec<u64>),
    /// The cell of a board that is marked.
    Cell(u64),
}

impl Kind for Play {}
