//! The parts of the search that can be switched off.

/// A part of the search that changes how long it takes, and never what it finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Technique {
    /// A position cannot take a value that is one of its options.
    Exclusion,
    /// A position cannot exceed a value that none of its splits can supply.
    Support,
    /// A position cannot need more values than it has useful splits.
    Counting,
    /// With no split to spare, every useful split must supply a needed value.
    Hall,
    /// The only split that can supply a needed value must supply it.
    Witness,
    /// Give up on a sequence once a multiplier is seen to map it to a greater one.
    Multipliers,
    /// Search once for all the sequences that differ by a linear relabelling or a shift of the values.
    Relabelling,
    /// Decide the values from 8 upwards before the others, unless they are many.
    LargeFirst,
    /// Branch on the positions that took part in recent failures.
    Activity,
    /// Use the CPU's vector instructions.
    Simd,
}

impl Technique {
    /// Every technique.
    pub const ALL: &[Self] = &[
        Self::Exclusion,
        Self::Support,
        Self::Counting,
        Self::Hall,
        Self::Witness,
        Self::Multipliers,
        Self::Relabelling,
        Self::LargeFirst,
        Self::Activity,
        Self::Simd,
    ];

    /// The name that the command line and the documentation use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exclusion => "exclusion",
            Self::Support => "support",
            Self::Counting => "counting",
            Self::Hall => "hall",
            Self::Witness => "witness",
            Self::Multipliers => "multipliers",
            Self::Relabelling => "relabelling",
            Self::LargeFirst => "large-first",
            Self::Activity => "activity",
            Self::Simd => "simd",
        }
    }
}
