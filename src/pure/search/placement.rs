//! Decides the large values, once it is known where they stand, and hands the rest to a [`Walk`].
//!
//! A value of 8 or more needs nearly every one of its splits. Once all such values are placed, the
//! cover rules bite from the first small value on, and not only near the leaves. But if over a third of the values
//! are large, they depend too much on the small ones, and all positions are treated alike.

use super::activity::Activity;
use super::context::{Propose, UnitContext};
use super::cube::Cube;
use super::node::Node;
use super::propagate::Propagator;
use super::relaxation::Relaxation;
use super::ring::Ring;
use super::sets::members;
use super::span::Span;
use super::walk::{Start, Walk};
use super::{Stopped, Technique};
use crate::base::simd::lanes::Lanes;
use crate::pure::relabelling::SMALL_VALUES;

pub(super) struct Placement<L, const PLANES: usize> {
    propagator: Propagator<PLANES>,
    activity: Activity,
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
    pub fn new(context: &UnitContext) -> Self {
        let propagator = Propagator::new(context.search, context.unit.length(), Relaxation::None);
        Self {
            propagator,
            activity: Activity::new(context.search),
            walk: Walk::new(context, Relaxation::None),
        }
    }

    /// No domain has both small and large values.
    pub fn run(
        &mut self,
        context: &mut UnitContext,
        domains: &[u64],
        propose: Propose,
    ) -> Result<(), Stopped> {
        let start = &Start::new(domains, Span::ALL, 0);
        let large = domains.iter().filter(|&&domain| domain > SMALL_VALUES).count();
        let is_large_first =
            context.search.uses(Technique::LargeFirst) && 3 * large <= domains.len();
        L::enter(
            #[inline(always)]
            || {
                let mut stack = vec![start.node()];
                let ending = self.descend(context, &mut stack, is_large_first, propose);
                for node in stack {
                    context.cubes.push(Cube::exact(node.domains_of(domains.len())));
                }
                ending
            },
        )
    }

    #[inline(always)]
    fn descend(
        &mut self,
        context: &mut UnitContext,
        stack: &mut Vec<Node<L, PLANES>>,
        is_large_first: bool,
        propose: Propose,
    ) -> Result<(), Stopped> {
        let (k, mut ring) = (context.unit.length(), Ring::new(context.unit.length()));
        while let Some(mut node) = stack.pop() {
            if context.count_node().is_err() {
                stack.push(node);
                return Err(Stopped);
            }
            let was_open = node.open;
            if self.propagator.propagate(&mut node).is_err() {
                self.activity.bump(was_open & !node.open);
                continue;
            }
            ring.write(node.domains);
            if !is_large_first
                && let Some(p) = self.activity.choose(node.open, node.domains.sizes())
            {
                node.branch_on_value(p, ring.get(p), Relaxation::None, stack);
                continue;
            }
            let domains = ring.to_array();
            ring.write(node.options);
            match next_step(context, &domains[..k], &|j| ring.get(j)) {
                Step::Fail => {}
                Step::Split { position, values } => {
                    stack.push(node.with_domain(position, domains[position] & !values));
                    stack.push(node.with_domain(position, domains[position] & values));
                }
                Step::Walk => {
                    let (options, open, span) = (ring.to_array(), node.open, node.span);
                    self.walk.run(
                        context,
                        &Start { domains, options, open, span, live_images: 0 },
                        propose,
                    )?;
                }
            }
        }
        Ok(())
    }
}

/// First what the large values are, and then which splits supply the large options.
fn next_step(context: &UnitContext, domains: &[u64], options: &dyn Fn(usize) -> u64) -> Step {
    let k = domains.len();
    let order = context.unit.reading_order().iter().copied();
    let undecided = order.filter(|&p| domains[p] > SMALL_VALUES && !domains[p].is_power_of_two());
    if let Some(position) = undecided.min_by_key(|&p| domains[p].count_ones()) {
        return Step::Split { position, values: 1 << domains[position].ilog2() };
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
