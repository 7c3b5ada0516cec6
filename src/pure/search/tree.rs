//! The depth-first walk over one unit's search tree.

use std::sync::atomic::{AtomicBool, Ordering};

use super::activity::Activity;
use super::leader::Leader;
use super::low_bit::{Demand, Span};
use super::node::Node;
use super::propagate::Propagator;
use super::ring::Ring;
use super::sets::{Sets, members};
use super::{Search, Stopped, Technique};
use crate::pure::Unit;
use crate::pure::lanes::{Kernel, Lanes, MAX_LANES};

pub(super) struct Tree<'a> {
    pub search: Search,
    pub unit: &'a Unit,
    pub demand: Demand,
    pub stop: &'a AtomicBool,
    /// Receives a_1 … a_k for each assignment that no rule refutes.
    pub leaf: &'a mut dyn FnMut(&[u64]),
}

impl Kernel for Tree<'_> {
    type Output = Result<(), Stopped>;

    /// Picks the narrowest vectors that hold the unit.
    #[inline(always)]
    fn run<Short: Lanes, Long: Lanes>(self) -> Self::Output {
        let largest = self.unit.largest_value();
        let planes = largest / 8 + 1;
        let demanded = self.demand.of(largest).div_ceil(8);
        match (self.unit.length() <= Short::COUNT, planes, demanded) {
            (true, 1, _) => self.walk::<Short, 1, 1>(),
            (true, 2, 1) => self.walk::<Short, 2, 1>(),
            (true, 2, _) => self.walk::<Short, 2, 2>(),
            (false, 1, _) => self.walk::<Long, 1, 1>(),
            _ => self.walk::<Long, 5, 5>(),
        }
    }
}

impl Tree<'_> {
    #[inline(always)]
    pub fn walk<L: Lanes, const PLANES: usize, const DEMANDED: usize>(self) -> Result<(), Stopped> {
        let k = self.unit.length();
        let mut propagator = Propagator::<PLANES, DEMANDED>::new(self.search, k, self.demand);
        let leader = Leader::new(self.unit);
        let mut activity = Activity::new();
        let mut domains = Ring::new(k);
        let mut scalars = [0; MAX_LANES];
        let scalars = &mut scalars[..k];

        let mut stack = vec![self.root::<L, PLANES>()];
        while let Some(mut node) = stack.pop() {
            if self.stop.load(Ordering::Relaxed) {
                return Err(Stopped);
            }
            let was_open = node.open;
            if propagator.propagate(&mut node).is_err() {
                if self.search.uses(Technique::Activity) {
                    activity.bump(was_open & !node.open);
                }
                continue;
            }
            domains.write(node.domains);

            let near_root = node.open.count_ones() as usize > k / 2;
            if near_root && self.search.uses(Technique::Multipliers) {
                (0..k).for_each(|p| scalars[p] = domains.get(p));
                let Ok(narrowed) = leader.narrow(scalars) else {
                    continue;
                };
                if narrowed {
                    stack.push(Node { domains: Sets::from_slice(scalars), ..node });
                    continue;
                }
            }

            let Some(p) = activity.choose(node.open, node.domains.sizes()) else {
                (0..k).for_each(|i| scalars[i] = domains.get(i + 1).ilog2().into());
                (self.leaf)(scalars);
                continue;
            };
            let lane = L::indices().equals(L::splat(p as u8));
            for value in members(domains.get(p)) {
                if let Some(span) = node.span.after(value) {
                    let decision = Sets::splat(1 << value).inside(lane);
                    stack.push(Node {
                        domains: node.domains.outside(lane).or(decision),
                        span,
                        ..node
                    });
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn root<L: Lanes, const PLANES: usize>(&self) -> Node<L, PLANES> {
        let k = self.unit.length();
        // The split p + p gives the option 0, whatever a_p is.
        let mut options = vec![0; k];
        (0..k).for_each(|p| options[2 * p % k] = 1);
        let domains: Vec<u64> = (0..k).map(|p| self.unit.values_at(p) & !options[p]).collect();
        Node {
            domains: Sets::from_slice(&domains),
            options: Sets::from_slice(&options),
            open: u64::MAX >> (64 - k),
            span: Span::at_root(self.demand),
        }
    }
}
