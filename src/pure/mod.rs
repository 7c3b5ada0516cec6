//! Pure periods of splitting games.
//!
//! A *pure period* is a sequence a_1 … a_k in which each a_j is the mex of its options
//! a_i xor a_(j-i), for i = 1 … k, with indices modulo k. Caines, Gates, Guy and Nowakowski asked
//! whether every one is a palindrome followed by 1. The shortest that are not have length 18.
//!
//! ```
//! use mexhunt::pure;
//!
//! assert_eq!(pure::periods(5)?, [[1, 1, 1, 1, 1], [2, 3, 3, 2, 1], [3, 2, 2, 3, 1]]);
//!
//! let counterexample = [0, 1, 2, 1, 6, 5, 1, 2, 1, 2, 1, 5, 3, 1, 5, 3, 0, 1];
//! assert!(pure::is_pure_period(&counterexample));
//! assert!(!pure::conjecture_holds(&counterexample));
//! # Ok::<(), pure::Error>(())
//! ```
//!
//! An [`Enumeration`] runs a long search on all cores, with progress and a checkpoint. For a scheduler
//! of your own, a search is cut into [`Units`], which can run in any order:
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//! use mexhunt::pure::{Counts, Problem, Searcher};
//!
//! let stop = AtomicBool::new(false);
//! let mut counts = Counts::default();
//! for unit in Problem::new(11, None)?.units().iter() {
//!     Searcher::default().run(&unit, &stop, |orbit| counts.add_orbit(orbit))?;
//! }
//! assert_eq!((counts.periods, counts.counterexamples), (51, 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod brute_force;
mod cnf;
mod counts;
mod definition;
mod enumeration;
mod family;
mod periods;
mod problem;
mod relabelling;
mod sample;
#[cfg(feature = "reports")]
mod saved;
mod search;
mod symmetry;
mod unit;
mod work;

pub use brute_force::brute_force;
pub use cnf::Cnf;
pub use counts::Counts;
pub use definition::{conjecture_holds, first_failure, is_primitive, is_pure_period, mex, options};
pub use enumeration::Enumeration;
#[cfg(feature = "cli")]
pub(crate) use family::sequence;
pub use family::{Decision, Family};
pub use periods::periods;
pub use problem::{Error, MAX_LENGTH, Problem};
#[cfg(feature = "reports")]
pub(crate) use saved::SavedLength;
pub use search::{Searcher, Stopped, Technique};
pub use symmetry::orbit;
pub use unit::{Unit, Units};
