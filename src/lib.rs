//! Exhaustive search in combinatorial game theory.

pub mod nim;
pub mod octal;
pub mod pure;
