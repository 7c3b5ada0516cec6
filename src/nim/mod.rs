//! Multi-player Nim with passes.
