//! The depth-first walk over one unit's search tree.

use std::sync::atomic::{AtomicBool, Ordering};

use super::activity::Activity;
use super::node::Node;
use super::propagate::Propagator;
use super::relaxation::{self, Relaxation};
use super::ring::Ring;
use super::sets::Sets;
use super::{Search, Stopped, Technique, leader};
use crate::pure::Unit;
use crate::pure::relabelling::Relabelling;
use crate::simd::lanes::{Lanes, Routine};

pub(super) struct Tree<'a> {
    search: Search,
    unit: &'a Unit,
    relaxation: Relaxation,
    group: Vec<Relabelling>,
    stop: &'a AtomicBool,
    /// Receives a_1 … a_k for each sequence that no rule refutes.
    propose: &'a mut dyn FnMut(&[u64]),
}

impl Routine for Tree<'_> {
    type Output = Result<(), Stopped>;

    /// Picks the narrowest vectors that hold the unit.
    fn run<Short: Lanes, Long: Lanes>(self) -> Self::Output {
        match (self.unit.length() <= Short::COUNT, self.unit.largest_value()) {
            (true, ..8) => self.enter::<Short, 1, 1>(),
            (true, 8) => self.enter::<Short, 2, 1>(),
            (true, 9..16) => self.enter::<Short, 2, 2>(),
            (false, ..8) => self.enter::<Long, 1, 1>(),
            _ => self.enter::<Long, 5, 5>(),
        }
    }
}

impl<'a> Tree<'a> {
    pub fn new(
        search: Search,
        unit: &'a Unit,
        stop: &'a AtomicBool,
        propose: &'a mut dyn FnMut(&[u64]),
    ) -> Self {
        let relaxation = Relaxation::choose(search, unit);
        Self { search, unit, relaxation, group: relaxation.group(), stop, propose }
    }

    fn enter<L: Lanes, const PLANES: usize, const DEMANDED: usize>(self) -> Result<(), Stopped> {
        L::enter(
            #[inline(always)]
            || self.walk::<L, PLANES, DEMANDED>(),
        )
    }

    #[inline(always)]
    fn walk<L: Lanes, const PLANES: usize, const DEMANDED: usize>(mut self) -> Result<(), Stopped> {
        let (search, unit, k) = (self.search, self.unit, self.unit.length());
        let mut propagator = Propagator::<PLANES, DEMANDED>::new(search, k, self.relaxation);
        let mut activity = Activity::new();
        let mut domains = Ring::new(k);

        let mut stack = self.roots::<L, PLANES>();
        while let Some(mut node) = stack.pop() {
            if self.stop.load(Ordering::Relaxed) {
                return Err(Stopped);
            }
            let was_open = node.open;
            if propagator.propagate(&mut node).is_err() {
                if search.uses(Technique::Activity) {
                    activity.bump(was_open & !node.open);
                }
                continue;
            }
            domains.write(node.domains);

            let large = node.possibly_large();
            let near_root = large != 0 || node.open.count_ones() as usize > k / 2;
            if near_root && node.rivals != 0 {
                let (mut rivals, mut narrowed) = (node.rivals, domains.to_array());
                let Ok(changed) = leader::narrow(unit, &mut rivals, &mut narrowed) else {
                    continue;
                };
                node.rivals = rivals;
                if changed {
                    stack.push(Node { domains: Sets::from_slice(&narrowed[..k]), ..node });
                    continue;
                }
            }

            if large != 0 && search.uses(Technique::LargeFirst) {
                let first = unit.reading_order().iter().find(|&p| large >> p & 1 == 1);
                let &p = first.expect("the reading order has every position");
                node.branch_on_size(p, domains.get(p), &mut stack);
            } else if let Some(p) = activity.choose(node.open, node.domains.sizes()) {
                node.branch_on_value(p, domains.get(p), self.relaxation, &mut stack);
            } else {
                let values = domains.to_array();
                domains.write(node.options);
                self.leaf(&values[..k], &domains.to_array()[..k]);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn roots<L: Lanes, const PLANES: usize>(&self) -> Vec<Node<L, PLANES>> {
        let k = self.unit.length();
        // The split p + p gives the option 0, whatever a_p is.
        let mut zeros = vec![0; k];
        (0..k).for_each(|p| zeros[2 * p % k] = 1);
        let options = Sets::from_slice(&zeros);
        let open = u64::MAX >> (64 - k);
        let breaks_symmetry = self.search.uses(Technique::Multipliers);
        let rivals = if breaks_symmetry { leader::all_rivals(self.unit) } else { 0 };

        let (roots, span) = self.relaxation.roots(self.unit);
        let mut nodes = Vec::new();
        for domains in roots {
            let domains = Sets::from_slice(&domains).without(options);
            nodes.push(Node { domains, options, open, span, rivals });
        }
        nodes
    }

    #[inline(never)]
    fn leaf(&mut self, domains: &[u64], options: &[u64]) {
        let values: Vec<_> = domains.iter().map(|domain| domain.ilog2() as usize).collect();
        for mut candidate in relaxation::candidates(&self.group, &values, options) {
            // Position 0 is a_k.
            candidate.rotate_left(1);
            (self.propose)(&candidate);
        }
    }
}
