//! The values and the pattern of any heap game, from whichever checker suits it.

use super::Auditor;
use super::errand::Desk;
use super::evidence::Evidence;
use crate::check::heap::Pattern;
use crate::check::inquiry::Claim;
use crate::check::{game, heap};
use crate::error::{Error, Result};

pub(super) fn account_for_patterns(auditor: &mut Auditor) {
    auditor.checked("values by the independent checker, and patterns by its own proofs");
    auditor.did_not_check("that no row is missing");
}

/// Gives the checker the bytes that it may hold, and a way to pay for its steps.
pub(super) fn within_means<T>(
    desk: &mut Desk,
    work: impl FnOnce(usize, &mut dyn FnMut(u64) -> bool) -> T,
) -> T {
    let bytes = desk.context.least_memory().try_into().unwrap_or(usize::MAX);
    work(bytes, &mut |steps| desk.spend(steps))
}

/// What one of the checkers has found out about a game.
pub(super) enum Facts {
    Octal(game::Game, Box<Evidence>),
    Heap(heap::Game, heap::Knowledge),
}

impl Facts {
    /// As far as `max_heap`, or to a proof.
    pub(super) fn gather(code: &str, max_heap: u64, desk: &mut Desk) -> Result<Self> {
        if let Some(game) = game::Game::parse(code) {
            desk.context.relabel(&format!("{code} to heap {max_heap}"));
            let evidence = Evidence::gather(&game, Claim::Open { max_heap }, &[], desk)?;
            return Ok(Self::Octal(game, evidence.into()));
        }
        let game = heap::Game::parse(code).map_err(Error::Invalid)?;
        let knowledge =
            within_means(desk, |bytes, spend| heap::learn(&game, max_heap, bytes, spend));
        let heaps = knowledge.heaps();
        if desk.outcome.cut_at.is_some() {
            desk.outcome.heaps = Some(heaps);
        } else if knowledge.proved().is_none() && heaps <= max_heap {
            desk.outcome.gap = Some(format!("{code}: only {heaps} values fit in memory"));
        }
        Ok(Self::Heap(game, knowledge))
    }

    pub(super) fn value(&self, heap: u64) -> Option<u64> {
        match self {
            Self::Octal(_, evidence) => evidence.value(heap),
            Self::Heap(_, knowledge) => knowledge.value(heap),
        }
    }

    pub(super) fn proved(&self) -> Option<Pattern> {
        match self {
            Self::Octal(_, evidence) => evidence.period().map(|it| Pattern {
                period: it.period,
                saltus: 0,
                preperiod: it.preperiod,
            }),
            Self::Heap(_, knowledge) => knowledge.proved(),
        }
    }

    pub(super) fn is_move(&self, heap: u64, leaves: &[u64]) -> bool {
        match self {
            Self::Octal(game, _) => game.is_move(heap, leaves),
            Self::Heap(game, _) => game.is_move(heap, leaves),
        }
    }
}
