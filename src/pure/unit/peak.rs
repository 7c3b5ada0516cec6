//! The largest value of a period, and how it decides what a unit may look at.
//!
//! A unit must not tell apart sequences that the search treats as one. So under a small peak it
//! sees only halves of values. Under a pooled peak it sees only which values are large.

use std::fmt;
use std::ops::RangeInclusive;

use crate::pure::MAX_LENGTH;
use crate::pure::relabelling::SMALL;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::pure) enum Peak {
    /// The largest value is 2·half or 2·half + 1, and below 8.
    Small { half: usize },
    /// The largest value is at least 8, and all such values have one grade.
    Pooled,
}

impl Peak {
    /// The peaks that cover the largest values from 0 to `largest`.
    pub fn up_to(largest: usize) -> impl Iterator<Item = Self> + Clone {
        let small = (0..=largest.min(SMALL - 1) / 2).map(|half| Self::Small { half });
        small.chain((largest >= SMALL).then_some(Self::Pooled))
    }

    pub fn is_large(self) -> bool {
        self == Self::Pooled
    }

    /// The values that have the same *grade* as this one. Leaders are compared by grades first.
    pub fn grade(self, value: usize) -> RangeInclusive<usize> {
        match self {
            Self::Small { .. } => value & !1..=value | 1,
            Self::Pooled if value < SMALL => 0..=SMALL - 1,
            Self::Pooled => SMALL..=MAX_LENGTH / 2,
        }
    }

    /// The values of the top grade.
    pub fn values(self) -> RangeInclusive<usize> {
        match self {
            Self::Small { half } => self.grade(2 * half),
            Self::Pooled => self.grade(SMALL),
        }
    }
}

impl fmt::Display for Peak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Small { half } => write!(f, "{}-{}", 2 * half, 2 * half + 1),
            Self::Pooled => write!(f, "{SMALL}+"),
        }
    }
}
