//! What the parts of the search of one unit share.

use super::cube::Cube;
use super::{Searcher, Stopped};
use crate::pure::Unit;

/// The caller is asked whether to go on after so many nodes.
const NODES_PER_POLL: u32 = 256;

pub(super) struct UnitContext<'a> {
    pub search: Searcher,
    pub unit: &'a Unit,
    /// What is left of the unit, besides the cube at hand. A search that is stopped puts the rest of that here too.
    pub cubes: &'a mut Vec<Cube>,
    goes_on: &'a mut dyn FnMut() -> bool,
    nodes: u32,
}

impl<'a> UnitContext<'a> {
    pub fn new(
        search: Searcher,
        unit: &'a Unit,
        cubes: &'a mut Vec<Cube>,
        goes_on: &'a mut dyn FnMut() -> bool,
    ) -> Self {
        Self { search, unit, cubes, goes_on, nodes: 0 }
    }

    #[inline(always)]
    pub fn count_node(&mut self) -> Result<(), Stopped> {
        let is_due = self.nodes.is_multiple_of(NODES_PER_POLL);
        self.nodes = self.nodes.wrapping_add(1);
        if is_due && !(self.goes_on)() { Err(Stopped) } else { Ok(()) }
    }
}

/// Receives the values of each sequence that no rule refutes, from position 0.
pub(super) type Propose<'a> = &'a mut dyn FnMut(Vec<u64>);
