//! The search of one unit: which walks it needs, and how wide their vectors are.

use super::context::{Propose, Task};
use super::patterns::for_each_pattern;
use super::placement::Placement;
use super::relaxation::{Relaxation, Span};
use super::walk::{Start, Walk};
use super::{Search, Stopped};
use crate::base::simd::lanes::{Lanes, Routine};
use crate::pure::Unit;
use crate::pure::relabelling::{SMALL, SMALL_VALUES};
use crate::pure::unit::Peak;

/// Pooling pays in a pattern with at most one large value for so many positions.
const POSITIONS_PER_POOLED: usize = 4;

pub(super) struct Tree<'a> {
    task: Task<'a>,
    propose: Propose<'a>,
}

impl Routine for Tree<'_> {
    type Output = Result<(), Stopped>;

    /// Picks the narrowest vectors that hold the unit.
    fn run<Short: Lanes, Long: Lanes>(self) -> Self::Output {
        let unit = self.task.unit;
        match (unit.length() <= Short::COUNT, unit.largest_value()) {
            (true, ..16) => self.search::<Short, 2>(),
            _ => self.search::<Long, 5>(),
        }
    }
}

impl<'a> Tree<'a> {
    pub fn new(
        search: Search,
        unit: &'a Unit,
        goes_on: &'a mut dyn FnMut() -> bool,
        propose: Propose<'a>,
    ) -> Self {
        Self { task: Task::new(search, unit, goes_on), propose }
    }

    fn search<L: Lanes, const PLANES: usize>(self) -> Result<(), Stopped> {
        let Self { mut task, propose } = self;
        let (relaxation, rivals) = (Relaxation::choose(task.search, task.unit), task.rivals());
        match task.unit.peak() {
            Peak::Small { .. } => {
                let start = Start::new(&task.unit.domains(), relaxation.fixed(), rivals);
                Walk::<L>::new(&task, relaxation).run(&mut task, &start, propose)
            }
            Peak::Pooled => pooled::<L, PLANES>(&mut task, relaxation, propose),
        }
    }
}

/// Searches once for all the large values, for each way to place them.
///
/// The small values are found first, up to all relabellings, with each split of two large values free to
/// supply any one. The few solutions are then completed exactly. If many values are large, that leaves
/// too much free, and the pattern is searched exactly from the start.
fn pooled<L: Lanes, const PLANES: usize>(
    task: &mut Task,
    relaxation: Relaxation,
    propose: Propose,
) -> Result<(), Stopped> {
    let mut relaxed = Walk::<L>::new(task, relaxation);
    let mut exact = Placement::<L, PLANES>::new(task);
    for_each_pattern(task, &mut |task, pattern| {
        let large = pattern.iter().filter(|&&domain| domain > SMALL_VALUES).count();
        let mut roots = Vec::new();
        if relaxation == Relaxation::None || large > pattern.len() / POSITIONS_PER_POOLED {
            roots.push(pattern.to_vec());
        } else {
            relaxed.run(task, &Start::new(pattern, Span::of_fixed(pattern), 0), &mut |values| {
                let domain = |(value, &large): (u64, &u64)| {
                    if value < SMALL as u64 { 1 << value } else { large }
                };
                roots.push(values.into_iter().zip(pattern).map(domain).collect());
            })?;
        }
        roots.iter().try_for_each(|domains| exact.run(task, domains, propose))
    })
}
