//! Propagation: the order in which the rules run, and what they share.

use super::Searcher;
use super::node::{Conflict, Node};
use super::relaxation::Relaxation;
use super::ring::{Mirror, Ring};
use super::sets::{Relation, Sets, members};
use crate::base::simd::lanes::{Lanes, MAX_LANES};

/// Narrows domains whose values fit in `PLANES` planes.
pub(super) struct Propagator<const PLANES: usize> {
    pub search: Searcher,
    length: usize,
    /// A bit for each position whose values fit.
    positions: u64,
    /// All ones at each other position, which wants every value of the first plane.
    pub large: [u8; MAX_LANES],
    /// How many splits of each position may supply any value, and the most that one has.
    pub free_splits: [u8; MAX_LANES],
    pub most_free_splits: u8,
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

impl<const PLANES: usize> Propagator<PLANES> {
    pub fn new(search: Searcher, length: usize, relaxation: Relaxation) -> Self {
        Self {
            search,
            length,
            large: [0; MAX_LANES],
            free_splits: [0; MAX_LANES],
            most_free_splits: 0,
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

    /// Says which positions have values that are too large for the planes, and which of those values are
    /// unknown. A split of two unknown ones may supply anything.
    pub fn set_large(&mut self, large: u64, unknown: u64) {
        self.positions = u64::MAX >> (64 - self.length) & !large;
        self.large = std::array::from_fn(|p| if large >> p & 1 == 1 { 0xff } else { 0 });
        self.free_splits.fill(0);
        for p in members(unknown) {
            members(unknown)
                .take_while(|&q| q < p)
                .for_each(|q| self.free_splits[(p + q) % self.length] += 1);
        }
        self.most_free_splits = self.free_splits.into_iter().max().unwrap_or(0);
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
                let domains = self.bound(node.domains, &supply)?;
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
