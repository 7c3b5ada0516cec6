//! Octal games, and other games in which a move takes from a heap or splits it in two.
//!
//! These are the items of [`heap`](crate::heap), which takes any heap game and chooses the fast engine for
//! an octal one.
//!
//! ```
//! use mexhunt::octal::{Game, Pattern, Solution};
//!
//! let dawson: Game = "0.07".parse()?;
//! let solution = Solution::new(&dawson, 1000)?;
//! assert_eq!(solution.period(), Some(Pattern::ordinary(34, 53)));
//!
//! let first = solution.winning_moves(&[4])?.next().unwrap();
//! assert_eq!(first.leaves, [1, 1]);
//! # Ok::<(), mexhunt::octal::Error>(())
//! ```

pub use crate::Error;
#[doc(no_inline)]
pub use crate::heap::*;
