//! The rows of a census, which may differ and both be true when one looked at more heaps.

use std::cmp::Ordering;

use super::code::Class;
use crate::octal::{Entry, Game, Period};
use crate::table::Change::{self, Contradiction, Progress, Regress, Unexplained};
use crate::table::{Kind, Row, Word, contradictions, kind};

kind! {
    /// What the heaps up to a bound show about one game.
    Census "octal census" {
        key code: Game | "game",
        fact class: Class,
        fact shift: u64,
        fact status: Word,
        fact period: Option<u64>,
        fact preperiod: Option<u64>,
        fact max_value: u64,
        fact max_heap: u64,
        fact digest: Word,
    }
}

const OPEN: &str = "open";
const PERIODIC: &str = "periodic";

impl From<Entry> for Census {
    fn from(entry: Entry) -> Self {
        Self {
            class: Class::from(&entry.class),
            code: entry.game,
            shift: entry.shift,
            status: Self::status_of(entry.period),
            period: entry.period.map(|proved| proved.period),
            preperiod: entry.period.map(|proved| proved.preperiod),
            max_value: entry.max_value.into(),
            max_heap: entry.max_heap,
            digest: Self::digest_of(entry.digest),
        }
    }
}

impl Census {
    pub(crate) fn status_of(period: Option<Period>) -> Word {
        Word::of(if period.is_some() { PERIODIC } else { OPEN })
    }

    /// The letter keeps a spreadsheet from reading the digest as a number.
    pub(crate) fn digest_of(crc32: u32) -> Word {
        Word(format!("x{crc32:08x}"))
    }

    /// Whether the row says that its game has a period, by its status or by giving one.
    pub(crate) fn is_periodic(row: Row<Self>) -> bool {
        row.text(Self::status) == Some(PERIODIC) || row.get(Self::period).flatten().is_some()
    }

    /// Whether it says that its bound proves none. A period of `?` does not say that.
    pub(crate) fn is_open(row: Row<Self>) -> bool {
        row.text(Self::status).map_or(row.text(Self::period) == Some(""), |status| status == OPEN)
    }

    pub(crate) fn claimed_period(row: Row<Self>) -> Option<Period> {
        Some(Period { period: row.get(Self::period)??, preperiod: row.get(Self::preperiod)?? })
    }

    /// A table with no status shows it by giving a period or not.
    fn status_word(row: Row<'_, Self>) -> &str {
        match row.text(Self::status) {
            Some(status) => status,
            None if !row.has(Self::period) => "",
            None if Self::is_periodic(row) => PERIODIC,
            None => OPEN,
        }
    }

    /// A contradiction if the open row went far enough to have proved the other row's period.
    fn missed_proof(open: Row<Self>, periodic: Row<Self>, otherwise: Change) -> Change {
        let claim = periodic.get(Self::code).zip(Self::claimed_period(periodic));
        let needed =
            claim.map(|(game, period)| game.proof_heap(period)).or(periodic.get(Self::max_heap));
        match (needed, open.get(Self::max_heap)) {
            (Some(needed), Some(reached)) if reached >= needed && Self::is_open(open) => {
                Contradiction
            }
            _ => otherwise,
        }
    }
}

impl Kind for Census {
    /// Differences that follow from another one are left out.
    fn compare(old: Row<Self>, new: Row<Self>) -> Vec<(Change, usize)> {
        let growth = |field| old.get(field).zip(new.get(field)).map(|(a, b): (u64, u64)| b.cmp(&a));
        let bounds = growth(Self::max_heap);
        // Whether the new row has seen more of the sequence than the old. A period shows all of it.
        let (reach, status_change) = match (Self::status_word(old), Self::status_word(new)) {
            (PERIODIC, PERIODIC) => (Some(Ordering::Equal), None),
            (OPEN, PERIODIC) => {
                (Some(Ordering::Greater), Some(Self::missed_proof(old, new, Progress)))
            }
            (PERIODIC, OPEN) => (Some(Ordering::Less), Some(Self::missed_proof(new, old, Regress))),
            (a, b) => (bounds, (a != b && !a.is_empty() && !b.is_empty()).then_some(Contradiction)),
        };
        let forwards = |order| if order == Some(Ordering::Greater) { Progress } else { Regress };
        let explain = |column: usize| {
            let is_period = [Self::period.index, Self::preperiod.index].contains(&column);
            let (is_digest, is_max_value) =
                (column == Self::digest.index, column == Self::max_value.index);
            if column == Self::status.index || is_period && status_change.is_some() {
                None
            } else if column == Self::max_heap.index {
                status_change.is_none().then(|| forwards(bounds))
            } else if [old, new].iter().any(|row| row.cell(column).is_empty())
                || (is_digest || is_max_value) && reach.is_none()
            {
                Some(Unexplained)
            } else if is_digest && reach != Some(Ordering::Equal) {
                None
            } else if is_max_value && reach == growth(Self::max_value) {
                Some(forwards(reach))
            } else {
                Some(Contradiction)
            }
        };
        let others =
            contradictions(old, new).filter_map(|(_, column)| Some((explain(column)?, column)));
        status_change.map(|change| (change, Self::status.index)).into_iter().chain(others).collect()
    }

    fn shown(row: Row<'_, Self>, column: usize) -> &str {
        if column == Self::status.index { Self::status_word(row) } else { row.cell(column) }
    }
}
