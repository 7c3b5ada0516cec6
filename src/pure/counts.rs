//! Counts of periods, which add up over units.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::{conjecture_holds, is_primitive};

/// How many periods of each kind have been seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// All periods, repetitions of shorter ones included.
    pub periods: u64,
    /// Those that repeat no shorter period.
    pub primitive: u64,
    /// Their orbits under the multipliers.
    pub orbits: u64,
    /// Those that are not a palindrome followed by 1.
    pub counterexamples: u64,
    /// The largest value in any of them, if there is one.
    pub max_value: Option<u64>,
}

impl Counts {
    /// Counts the periods of one whole orbit.
    pub fn add_orbit(&mut self, orbit: &[Vec<u64>]) {
        self.orbits += 1;
        for period in orbit {
            self.periods += 1;
            self.primitive += u64::from(is_primitive(period));
            self.counterexamples += u64::from(!conjecture_holds(period));
            self.max_value = self.max_value.max(period.iter().copied().max());
        }
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.periods += other.periods;
        self.primitive += other.primitive;
        self.orbits += other.orbits;
        self.counterexamples += other.counterexamples;
        self.max_value = self.max_value.max(other.max_value);
    }
}
