//! Cuts the heaps of a claim into stretches.
//!
//! A *window* is a run of `window` consecutive values, which is enough to give the next value if
//! that is common: see `guess`. A state supplies one window. To prove that a heap is common may
//! take `depth` more values, so a stretch first guesses that many from its state, and verifies only
//! the heaps after them. The stretch before it verifies the state and those guesses.

use super::super::buffer::HORIZON;
use super::super::claim::PeriodClaim;
use super::super::cycle::prime_factors;
use super::super::game::Game;
use super::super::space::Space;
use super::digest::Digest;
use super::latest::MOST_SURPLUS;
use std::ops::Range;

const LEAST_DEPTH: usize = 1 << 20;
/// A window's length is the last rare heap plus this, which must be well above the last place.
const MARGIN: u64 = 512;

/// The values of the heaps from `heap - latest.len()` to below `heap`, as someone claims them. Only
/// the last `last_rare + 512` are read.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) heap: u64,
    pub(crate) latest: Vec<u16>,
}

/// What someone claims of a game's sparse space.
#[derive(Clone, Debug)]
pub(crate) struct Hints {
    pub(crate) mask: u16,
    pub(crate) has_parity: bool,
    pub(crate) last_rare: u64,
    /// The heaps at which a state can be had, in ascending order. Those of no use are ignored.
    pub(crate) heaps: Vec<u64>,
}

/// How a claim is checked. It is the same on every machine.
pub(crate) struct Plan {
    pub(super) game: Game,
    pub(super) claim: PeriodClaim,
    pub(super) space: Space,
    pub(super) last_rare: u64,
    pub(super) window: usize,
    pub(super) depth: usize,
    /// The first heap of each stretch, and then the number of heaps that the claim needs.
    bounds: Vec<u64>,
    /// For a periodic claim, the first heaps of the windows that are compared, in ascending order.
    pub(super) compared: Vec<u64>,
    /// For an open claim, the heap of the state whose window is looked for among all the values.
    pub(super) sought: Option<u64>,
    /// A digest of all the above, which ties evidence to this plan.
    pub(super) id: Digest,
}

impl Plan {
    /// The plan, or why these hints are of no use for this claim. An open claim needs a state whose
    /// window lies in the second half of its heaps.
    pub(crate) fn new(game: &Game, claim: PeriodClaim, hints: &Hints) -> Result<Self, String> {
        // The largest values of Grundy's game have witnesses only well past its last rare heap.
        let window = usize::try_from(hints.last_rare.saturating_add(MARGIN)).unwrap_or(usize::MAX);
        Self::with_depth(game, claim, hints, window.max(LEAST_DEPTH))
    }

    /// A plan that tries splits whose smaller part is up to `depth` more than the last rare heap.
    pub(crate) fn with_depth(
        game: &Game,
        claim: PeriodClaim,
        hints: &Hints,
        depth: usize,
    ) -> Result<Self, String> {
        let &Hints { mask, has_parity, last_rare, ref heaps } = hints;
        let space = Space { mask, phase: game.phase().filter(|_| has_parity) };
        let window = last_rare.saturating_add(MARGIN);
        let held = window.saturating_add(depth as u64);
        let last_heap = match claim {
            PeriodClaim::Periodic { period: 0, .. } => return Err("the period is 0".into()),
            PeriodClaim::Periodic { period, preperiod } => game.proof_heap(period, preperiod),
            PeriodClaim::Open { max_heap } => max_heap,
        };
        require(last_heap < HORIZON, "the claim is beyond the checker's range")?;
        require(held <= last_heap, "the claim ends too soon after the last rare heap")?;
        require(isize::try_from(4 * held).is_ok(), "a stretch does not fit in memory")?;
        require(game.last_place() <= MARGIN / 2, "the code has too many digits")?;
        require(game.given(window).is_none(), "too many heaps have no moves")?;
        require(space.phase.is_some() == has_parity, "a heap's parity cannot count in this game")?;
        require(heaps.is_sorted_by(|a, b| a < b), "the states are not in ascending order")?;

        let end = last_heap + 1;
        let joins = heaps.iter().map(|heap| heap.saturating_add(depth as u64));
        let joins = joins.filter(|&join| held < join && join < end);
        let bounds: Vec<u64> = [0].into_iter().chain(joins).chain([end]).collect();
        let (compared, sought) = match claim {
            PeriodClaim::Periodic { period, preperiod } => {
                let fits = preperiod + period + window <= end;
                require(fits, "the first cycle ends too soon after the last rare heap")?;
                (compared_windows(period, preperiod), None)
            }
            PeriodClaim::Open { max_heap } => {
                let useful = middle(game, max_heap) + window..=end;
                let sought = heaps.iter().copied().find(|heap| useful.contains(heap));
                require(sought.is_some(), "no state lies in the second half of the heaps")?;
                (Vec::new(), sought)
            }
        };

        // Stored evidence depends on these bytes.
        let [a, b] = match claim {
            PeriodClaim::Periodic { period, preperiod } => [period, preperiod],
            PeriodClaim::Open { max_heap } => [0, max_heap],
        };
        let sizes = [a, b, mask.into(), has_parity.into(), last_rare, held, sought.unwrap_or(0)];
        let numbers = sizes.iter().chain(&bounds).flat_map(|number| number.to_le_bytes());
        let id = Digest::of_bytes(format!("{game} ").bytes().chain(numbers).collect());
        let (game, window) = (game.clone(), window as usize);
        Ok(Self { game, claim, space, last_rare, window, depth, bounds, compared, sought, id })
    }

    pub(crate) fn stretches(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The heaps that a stretch verifies. There are none if the plan has no such stretch.
    pub(crate) fn heaps(&self, stretch: usize) -> Range<u64> {
        match self.bounds.get(stretch..) {
            Some(&[first, end, ..]) => first..end,
            _ => 0..0,
        }
    }

    /// Roughly the memory for the `Start`, and that for each running stretch.
    pub(crate) fn bytes(&self) -> (u64, u64) {
        const TABLES: u64 = 16 << 20;
        let held = self.held() as u64;
        let sought = self.sought.map_or(0, |_| self.window as u64);
        (4 * held + TABLES, 2 * (held + held.min(MOST_SURPLUS as u64) + sought) + TABLES)
    }

    /// The number of first values that are held, and of latest values.
    pub(super) fn held(&self) -> usize {
        self.window + self.depth
    }

    /// The game's places for the moves that leave `parts` heaps, as distances in a run of values.
    pub(super) fn places(&self, parts: usize) -> Vec<usize> {
        self.game.places(parts).into_iter().map(|place| place as usize).collect()
    }

    /// The first heaps of the compared windows whose last heap is one of `heaps`.
    pub(super) fn compared_within(&self, heaps: Range<u64>) -> impl Iterator<Item = u64> {
        let ends_within = move |first: &u64| heaps.contains(&(first + self.window as u64 - 1));
        self.compared.iter().copied().filter(ends_within)
    }

    /// How many of `heaps`, from the first on, count towards the digest of a true claim.
    pub(super) fn digested(&self, heaps: Range<u64>) -> u64 {
        let end = match self.claim {
            PeriodClaim::Periodic { period, preperiod } => heaps.end.min(preperiod + period),
            PeriodClaim::Open { .. } => heaps.end,
        };
        end.saturating_sub(heaps.start)
    }
}

/// A period p with preperiod v has a proof heap of at least 2(v + p) + t - 1, where t is the last
/// place. So if it is proved by `max_heap`, then v + p is at most this heap.
pub(super) fn middle(game: &Game, max_heap: u64) -> u64 {
    (max_heap + 1).saturating_sub(game.last_place()) / 2
}

/// The first heaps of the windows that `conclude` needs for a periodic claim.
fn compared_windows(p: u64, v: u64) -> Vec<u64> {
    let mut heaps = vec![v, v + p];
    heaps.extend(v.checked_sub(1).into_iter().flat_map(|before| [before, before + p]));
    heaps.extend(prime_factors(p).iter().map(|q| v + p / q));
    heaps.sort_unstable();
    heaps.dedup();
    heaps
}

pub(super) fn require(condition: bool, otherwise: &str) -> Result<(), String> {
    if condition { Ok(()) } else { Err(otherwise.into()) }
}
