//! The top of the tree, which decides all about the large values and hands the rest to a [`Walk`].
//!
//! A value of 8 or more needs nearly every one of its splits. Once all such values are placed, the
//! cover rules bite from the first small value on, and not only near the leaves.

use super::node::Node;
use super::propagate::Propagator;
use super::relaxation::Relaxation;
use super::ring::Ring;
use super::sets::{Sets, members};
use super::tree::{Propose, Task};
use super::walk::{Start, Walk};
use super::{Stopped, Technique, leader};
use crate::base::simd::lanes::Lanes;
use crate::pure::relabelling::SMALL_VALUES;

pub(super) struct Placement<L, const PLANES: usize> {
    propagator: Propagator<PLANES>,
    walk: Walk<L>,
}

/// What is to be done at a node.
enum Step {
    /// One child has these values at a position, and another has the rest of its domain.
    Split {
        position: usize,
        values: u64,
    },
    Fail,
    Walk,
}

impl<L: Lanes, const PLANES: usize> Placement<L, PLANES> {
    pub fn new(task: &Task, relaxation: Relaxation) -> Self {
        let propagator = Propagator::new(task.search, task.unit.length(), relaxation);
        Self { propagator, walk: Walk::new(task, relaxation) }
    }

    pub fn run(&mut self, task: &mut Task, start: &Start, propose: Propose) -> Result<(), Stopped> {
        L::enter(
            #[inline(always)]
            || self.descend(task, start, propose),
        )
    }

    #[inline(always)]
    fn descend(&mut self, task: &mut Task, start: &Start, propose: Propose) -> Result<(), Stopped> {
        let (k, mut stack) = (task.unit.length(), vec![start.node::<L, PLANES>()]);
        let mut ring = Ring::new(k);
        while let Some(mut node) = stack.pop() {
            task.count_node()?;
            if self.propagator.propagate(&mut node).is_err() {
                continue;
            }
            ring.write(node.domains);
            let mut domains = ring.to_array();
            match leader::narrow(task.unit, &mut node.rivals, &mut domains) {
                Err(_) => continue,
                Ok(true) => {
                    stack.push(Node { domains: Sets::from_slice(&domains), ..node });
                    continue;
                }
                Ok(false) => ring.write(node.options),
            }
            match next_step(task, &domains[..k], &|j| ring.get(j)) {
                Step::Fail => {}
                Step::Split { position, values } => {
                    stack.push(node.with_domain(position, domains[position] & !values));
                    stack.push(node.with_domain(position, domains[position] & values));
                }
                Step::Walk => {
                    let (options, open, span) = (ring.to_array(), node.open, node.span);
                    self.walk.run(
                        task,
                        &Start { domains, options, open, span, rivals: 0 },
                        propose,
                    )?;
                }
            }
        }
        Ok(())
    }
}

/// First where the large values stand, then what they are, and then which splits supply the large options.
/// No relabelling in use moves any value that this decides.
fn next_step(task: &Task, domains: &[u64], options: &dyn Fn(usize) -> u64) -> Step {
    let k = domains.len();
    let order = task.unit.reading_order().iter().copied();
    let undecided = order.filter(|&p| domains[p] > SMALL_VALUES && !domains[p].is_power_of_two());
    let is_mixed = |p: usize| domains[p] & SMALL_VALUES != 0;
    let places_first = task.search.uses(Technique::LargeFirst);
    let urgency =
        |&p: &usize| if is_mixed(p) == places_first { 0 } else { domains[p].count_ones() };
    if let Some(position) = undecided.min_by_key(urgency) {
        let greatest = 1 << domains[position].ilog2();
        return Step::Split {
            position,
            values: if is_mixed(position) { !SMALL_VALUES } else { greatest },
        };
    }
    // Of the large options that are still needed, the one that the fewest splits can supply.
    let large = || (0..k).filter(|&p| domains[p] > SMALL_VALUES);
    let (mut step, mut fewest) = (Step::Walk, usize::MAX);
    for j in large() {
        for needed in members((domains[j] - 1) & !SMALL_VALUES & !options(j)) {
            let ends =
                large().map(|p| ((j + k - p) % k, 1 << (domains[p].ilog2() as usize ^ needed)));
            let mut able = ends.filter(|&(q, value)| domains[q] & value != 0);
            let Some((position, values)) = able.next() else { return Step::Fail };
            let count = able.count();
            if count < fewest {
                (step, fewest) = (Step::Split { position, values }, count);
            }
        }
    }
    step
}
