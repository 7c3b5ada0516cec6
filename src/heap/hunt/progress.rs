//! What the values so far show about a distinct game: enough for the rows of all its codes.

use serde::{Deserialize, Serialize};

use crate::heap::entry::Entry;
use crate::heap::grundy::{Finding, ShiftRow, Summary};
use crate::rules::{Game, Pattern};

/// What a checkpoint keeps of a round.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct GameProgress {
    /// The last heap of the distinct game that was looked at.
    pub(super) depth: u64,
    /// The time that it took to get there from heap 0.
    pub(super) seconds: f64,
    /// The time to reach a heap grows about as this power of it.
    pub(super) growth: f64,
    pub(super) rows: Vec<ShiftRow>,
}

pub(super) fn is_solved(progress: &Option<GameProgress>) -> bool {
    progress.iter().flat_map(|progress| &progress.rows).any(|row| row.finding.period.is_some())
}

impl GameProgress {
    /// What a solved row says about the `codes` of its game, if it speaks for them all.
    pub(super) fn from_stored(entry: &Entry, codes: &[Game]) -> Option<Self> {
        let summary = Summary { max_value: entry.max_value, crc32: entry.digest };
        let finding = Finding {
            period: entry.period,
            summary,
            quotient: entry.quotient,
            ..Finding::default()
        };
        let solved =
            ShiftRow { shift: entry.game.shift(), max_heap: entry.max_heap, finding, rarity: None };
        let rows = codes.iter().map(|code| moved(&solved, code)).collect::<Option<_>>()?;
        Some(Self { depth: entry.period?.cycle_end(), seconds: 0.0, growth: 1.0, rows })
    }

    /// The same progress for these `codes`, if it speaks for them all. It may be from a hunt of other codes of the game.
    pub(super) fn for_codes(&self, codes: &[Game]) -> Option<Self> {
        let row = |code: &Game| {
            let is_own = |row: &&ShiftRow| {
                let period = row.finding.period.filter(|pattern| pattern.saltus == 0);
                row.shift == code.shift()
                    && period.is_none_or(|it| code.proof_heap(it) == row.max_heap)
            };
            let own = self.rows.iter().find(is_own).copied();
            own.or_else(|| self.rows.iter().find_map(|row| moved(row, code)))
        };
        Some(Self { rows: codes.iter().map(row).collect::<Option<_>>()?, ..*self })
    }
}

/// The row of a code from the solved row of another, which differs only in its first zeros. `None` if the cycle may
/// reach back into those, as it does only in the easiest games.
fn moved(solved: &ShiftRow, code: &Game) -> Option<ShiftRow> {
    let (pattern, from, shift) = (solved.finding.period?, solved.shift, code.shift());
    (shift == from || pattern.preperiod > from).then_some(())?;
    let period = Pattern { preperiod: pattern.preperiod + shift - from, ..pattern };
    let Finding { mut summary, quotient, .. } = solved.finding;
    if shift != from && !code.is_misere() {
        summary = summary.shifted(pattern.cycle_end() - from, from, shift);
    }
    let finding = Finding { period: Some(period), summary, quotient, ..Finding::default() };
    let max_heap = if pattern.saltus == 0 { code.proof_heap(period) } else { solved.max_heap };
    Some(ShiftRow { shift, max_heap, finding, rarity: None })
}
