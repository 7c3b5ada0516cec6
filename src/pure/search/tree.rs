//! The search of one unit: which walks it needs, and how wide their vectors are.

use super::context::{Propose, UnitContext};
use super::patterns::for_each_pattern;
use super::placement::Placement;
use super::relaxation::{Relaxation, Span};
use super::walk::{Start, Walk};
use super::{Searcher, Stopped};
use crate::base::simd::lanes::{Lanes, Routine};
use crate::pure::Unit;
use crate::pure::relabelling::{SMALL, SMALL_VALUES};
use crate::pure::unit::Peak;

/// Pooling pays in a pattern with at most one large value for so many positions.
const POSITIONS_PER_POOLED: usize = 4;

pub(super) struct Tree<'a> {
    context: UnitContext<'a>,
    propose: Propose<'a>,
}

impl Routine for Tree<'_> {
    type Output = Result<(), Stopped>;

    /// Picks the narrowest vectors that hold the unit.
    fn run<Short: Lanes, Long: Lanes>(self) -> Self::Output {
        let unit = self.context.unit;
        match (unit.length() <= Short::COUNT, unit.largest_value()) {
            (true, ..16) => self.search::<Short, 2>(),
            _ => self.search::<Long, 5>(),
        }
    }
}

impl<'a> Tree<'a> {
    pub fn new(
        search: Searcher,
        unit: &'a Unit,
        goes_on: &'a mut dyn FnMut() -> bool,
        propose: Propose<'a>,
    ) -> Self {
        Self { context: UnitContext::new(search, unit, goes_on), propose }
    }

    fn search<L: Lanes, const PLANES: usize>(self) -> Result<(), Stopped> {
        let Self { mut context, propose } = self;
        let (relaxation, live_images) =
            (Relaxation::choose(context.search, context.unit), context.live_images());
        match context.unit.peak() {
            Peak::Small { .. } => {
                let start = Start::new(&context.unit.domains(), relaxation.fixed(), live_images);
                Walk::<L>::new(&context, relaxation).run(&mut context, &start, propose)
            }
            Peak::Pooled => pooled::<L, PLANES>(&mut context, relaxation, propose),
        }
    }
}

/// Searches once for all the large values, for each way to place them.
///
/// The small values are found first, up to all relabellings, with each split of two large values free to
/// supply any one. The few solutions are then completed exactly. If many values are large, that leaves
/// too much free, and the pattern is searched exactly from the start.
fn pooled<L: Lanes, const PLANES: usize>(
    context: &mut UnitContext,
    relaxation: Relaxation,
    propose: Propose,
) -> Result<(), Stopped> {
    let mut relaxed = Walk::<L>::new(context, relaxation);
    let mut exact = Placement::<L, PLANES>::new(context);
    for_each_pattern(context, &mut |context, pattern| {
        let large = pattern.iter().filter(|&&domain| domain > SMALL_VALUES).count();
        let mut roots = Vec::new();
        if relaxation == Relaxation::None || large > pattern.len() / POSITIONS_PER_POOLED {
            roots.push(pattern.to_vec());
        } else {
            relaxed.run(
                context,
                &Start::new(pattern, Span::of_fixed(pattern), 0),
                &mut |values| {
                    let domain = |(value, &large): (u64, &u64)| {
                        if value < SMALL as u64 { 1 << value } else { large }
                    };
                    roots.push(values.into_iter().zip(pattern).map(domain).collect());
                },
            )?;
        }
        roots.iter().try_for_each(|domains| exact.run(context, domains, propose))
    })
}
