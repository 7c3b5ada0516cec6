//! The depth-first walk over the small values, once it is known where the large ones stand.
//!
//! Nearly all the search's time is spent here, and so a domain is one byte. A large position is closed,
//! has an empty domain, and wants all eight small values.

use super::activity::Activity;
use super::context::{Propose, UnitContext};
use super::cube::{Cube, Stage};
use super::node::Node;
use super::propagate::Propagator;
use super::relaxation::{self, Relaxation};
use super::ring::Ring;
use super::sets::{Sets, members};
use super::span::Span;
use super::{Stopped, Technique, leader};
use crate::base::simd::lanes::{Lanes, MAX_LANES};
use crate::pure::relabelling::SMALL_VALUES;

/// How long a trial walk lasts, in polls.
const TRIAL_POLLS: usize = 12;

/// A [`Node`] as plain bit sets, which suit any vectors.
pub(super) struct Start {
    pub domains: [u64; MAX_LANES],
    pub options: [u64; MAX_LANES],
    pub open: u64,
    pub span: Span,
    pub live_images: u64,
}

impl Start {
    /// With no position closed.
    pub fn new(given: &[u64], span: Span, live_images: u64) -> Self {
        let (k, mut domains, mut options) = (given.len(), [0; MAX_LANES], [0; MAX_LANES]);
        // The split p + p gives the option 0, whatever a_p is.
        (0..k).for_each(|p| options[2 * p % k] = 1);
        (0..k).for_each(|p| domains[p] = given[p] & !options[p]);
        Self { domains, options, open: u64::MAX >> (64 - k), span, live_images }
    }

    /// Values that the planes cannot hold are left out.
    #[inline(always)]
    pub fn node<L: Lanes, const PLANES: usize>(&self) -> Node<L, PLANES> {
        let (domains, options) = (Sets::from_slice(&self.domains), Sets::from_slice(&self.options));
        Node { domains, options, open: self.open, span: self.span, live_images: self.live_images }
    }
}

pub(super) struct Walk<L> {
    pub relaxation: Relaxation,
    propagator: Propagator<1>,
    activity: Activity,
    stack: Vec<Node<L, 1>>,
}

impl<L: Lanes> Walk<L> {
    pub fn new(context: &UnitContext, relaxation: Relaxation) -> Self {
        let propagator = Propagator::new(context.search, context.unit.length(), relaxation);
        Self { relaxation, propagator, activity: Activity::new(context.search), stack: Vec::new() }
    }

    /// No domain of the start has both small and large values. Large positions that are open have no
    /// particular values yet, and are proposed with their largest.
    pub fn run(
        &mut self,
        context: &mut UnitContext,
        start: &Start,
        propose: Propose,
    ) -> Result<(), Stopped> {
        let positions = 0..context.unit.length();
        let large = positions.map(|p| u64::from(start.domains[p] > SMALL_VALUES) << p).sum();
        self.propagator.set_large(large, large & start.open);
        L::enter(
            #[inline(always)]
            || self.descend(context, start, large, propose),
        )
    }

    /// If nothing is decided yet, walks a little and drops the result. Activity can then guide the first decisions,
    /// which matter most.
    pub fn warm_up(&mut self, context: &UnitContext, start: &Start) {
        let is_decided = |domain: &u64| (domain & SMALL_VALUES).is_power_of_two();
        if context.search.uses(Technique::Activity) && !start.domains.iter().any(is_decided) {
            let (mut polls, mut rest) = (0..TRIAL_POLLS, Vec::new());
            let mut goes_on = || polls.next().is_some();
            let mut trial = UnitContext::new(context.search, context.unit, &mut rest, &mut goes_on);
            self.run(&mut trial, start, &mut |_| ()).unwrap_or(());
        }
    }

    #[inline(always)]
    fn descend(
        &mut self,
        context: &mut UnitContext,
        start: &Start,
        large: u64,
        propose: Propose,
    ) -> Result<(), Stopped> {
        let (k, mut domains) = (context.unit.length(), Ring::new(context.unit.length()));
        self.stack.push(Node { open: start.open & !large, ..start.node() });
        while let Some(mut node) = self.stack.pop() {
            if context.count_node().is_err() {
                self.stack.push(node);
                self.put_back(context, start, large);
                return Err(Stopped);
            }
            let was_open = node.open;
            if self.propagator.propagate(&mut node).is_err() {
                self.activity.bump(was_open & !node.open);
                continue;
            }
            domains.write(node.domains);

            let is_near_root = node.open.count_ones() as usize > k / 2;
            if is_near_root && node.live_images != 0 {
                let mut narrowed = domains.to_array();
                let Ok(changed) =
                    leader::narrow(context.unit, &mut node.live_images, &mut narrowed)
                else {
                    continue;
                };
                if changed {
                    self.stack.push(Node { domains: Sets::from_slice(&narrowed), ..node });
                    continue;
                }
            }

            if let Some(p) = self.activity.choose(node.open, node.domains.sizes()) {
                node.branch_on_value(p, domains.get(p), self.relaxation, &mut self.stack);
            } else {
                let mut values = domains.to_array();
                members(large).for_each(|p| values[p] = start.domains[p]);
                domains.write(node.options);
                self.leaf(&values[..k], &domains.to_array()[..k], propose);
            }
        }
        Ok(())
    }

    /// Turns the nodes that wait into cubes.
    #[inline(always)]
    fn put_back(&mut self, context: &mut UnitContext, start: &Start, large: u64) {
        for node in self.stack.drain(..) {
            let mut domains = node.domains_of(context.unit.length());
            members(large).for_each(|p| domains[p] = start.domains[p]);
            let stage = match self.relaxation {
                Relaxation::None if large != 0 => Stage::Exact,
                relaxation => Stage::Near { relaxation, span: node.span },
            };
            context.cubes.push(Cube { domains, live_images: node.live_images, stage });
        }
    }

    #[inline(never)]
    fn leaf(&self, domains: &[u64], options: &[u64], propose: Propose) {
        let values = domains.iter().map(|domain| domain.ilog2() as usize);
        let small = |(&options, free): (&u64, u8)| if free > 0 { u8::MAX } else { options as u8 };
        let options = options.iter().zip(self.propagator.free_splits).map(small);
        relaxation::candidates(self.relaxation, values, options).into_iter().for_each(propose);
    }
}
