//! Propagation: the order in which the rules run, and what they share.

use super::Search;
use super::node::{Conflict, Node};
use super::relaxation::Relaxation;
use super::ring::{Mirror, Ring};
use super::sets::{Relation, Sets};
use crate::simd::lanes::{Lanes, MAX_LANES};

/// Narrows domains. Values fit in `PLANES` planes, and the options they demand in `DEMANDED`.
pub(super) struct Propagator<const PLANES: usize, const DEMANDED: usize> {
    pub search: Search,
    /// A bit for each position.
    pub positions: u64,
    /// Entry p is 2p modulo the length.
    pub doubles: [u8; MAX_LANES],
    /// From a value to the options that it demands.
    pub demands: Relation<PLANES>,
    /// From a value to the options that it can do without.
    pub spares: Relation<PLANES>,
    /// From an option to the values that demand it.
    pub demanded_by: Relation<PLANES>,
    // Scratch space, which each rule fills before it reads.
    pub ring: Ring<PLANES>,
    pub mirror: Mirror<PLANES>,
    pub ranks: Ring<1>,
}

impl<const PLANES: usize, const DEMANDED: usize> Propagator<PLANES, DEMANDED> {
    pub fn new(search: Search, length: usize, relaxation: Relaxation) -> Self {
        Self {
            search,
            positions: u64::MAX >> (64 - length),
            doubles: std::array::from_fn(|p| (2 * p % length) as u8),
            demands: Relation::new(|value, option| option < relaxation.demand(value)),
            spares: Relation::new(|value, option| option >= relaxation.demand(value)),
            demanded_by: Relation::new(|option, value| option < relaxation.demand(value)),
            ring: Ring::new(length),
            mirror: Mirror::new(length),
            ranks: Ring::new(length),
        }
    }

    /// Runs the rules until they fix no more positions. Going on while they merely narrow domains
    /// saves a few nodes and no time.
    #[inline(always)]
    pub fn propagate<L: Lanes>(&mut self, node: &mut Node<L, PLANES>) -> Result<(), Conflict> {
        let mut covered = false;
        loop {
            self.check(node.domains)?;
            let fixed = node.domains.without_least(L::splat(0xff)).is_empty();
            if fixed.bits() & node.open != 0 {
                self.close(node, fixed);
                covered = false;
            } else if covered {
                return Ok(());
            } else {
                let supply = self.supply(node, fixed);
                let domains = self.bound(node.domains, &supply);
                self.check(domains)?;
                node.domains = self.force(node.domains, domains, &supply);
                covered = true;
            }
        }
    }

    #[inline(always)]
    fn check<L: Lanes>(&self, domains: Sets<L, PLANES>) -> Result<(), Conflict> {
        if domains.is_empty().bits() & self.positions == 0 { Ok(()) } else { Err(Conflict) }
    }
}
