//! Exhaustive search in combinatorial game theory.
//!
//! This is the library behind the `mexhunt` command. Each module is one subject, and every answer
//! is exact: a period is reported only when it is proved.
//!
//! # [`pure`]: pure periods of splitting games
//!
//! Up to length 17, every pure period is a palindrome followed by 1. At length 18 some are not.
//!
//! ```
//! use mexhunt::pure;
//!
//! let periods = pure::periods(11)?;
//! assert_eq!(periods.len(), 51);
//! assert!(periods.iter().all(|period| pure::conjecture_holds(period)));
//!
//! let longer = [0, 1, 4, 1, 4, 2, 1, 2, 1, 2, 1, 2, 5, 1, 2, 6, 0, 2];
//! assert!(pure::is_pure_period(&longer) && !pure::conjecture_holds(&longer));
//! # Ok::<(), pure::Error>(())
//! ```
//!
//! # [`octal`]: octal games and their relatives
//!
//! ```
//! use mexhunt::octal::{Period, Solution};
//!
//! let solution = Solution::new(&"0.156".parse()?, 10_000)?;
//! assert_eq!(solution.period(), Some(Period { period: 349, preperiod: 3479 }));
//!
//! // Officers is open, so only the heaps that were computed have values.
//! let officers = Solution::new(&"officers".parse()?, 30_000)?;
//! assert_eq!((officers.value(20_627), officers.value(30_001)), (Some(277), None));
//! # Ok::<(), mexhunt::octal::Error>(())
//! ```
//!
//! # [`heap`]: hexadecimal, subtraction and other take-and-break games
//!
//! ```
//! use mexhunt::{Control, heap::Census};
//!
//! let findings = Census::of_games(["0.28".parse()?], 1000).run(&Control::default())?;
//! let entry = findings.entries().next().unwrap();
//! assert!(entry.status.is_proved() && entry.pattern.unwrap().saltus == 16);
//! # Ok::<(), mexhunt::Error>(())
//! ```
//!
//! # [`nim`]: Nim for many players, with passes
//!
//! ```
//! use mexhunt::nim::{Alliance, Analysis, Game, Rules};
//!
//! // Three players, piles of 2, 2 and 5, five passes, and player 0 to move.
//! let rules = Rules::new(Game::Small, Alliance::standard(3)?);
//! let position = rules.position([2, 2, 5], 5, 0)?;
//! assert_eq!(Analysis::new(&rules, &position)?.winner(), 0);
//! # Ok::<(), mexhunt::nim::Error>(())
//! ```
//!
//! # Long work
//!
//! Whatever the command computes, a program can compute too. Each long call takes a [`Control`],
//! which sets its threads, memory, time limit and checkpoint, hears of its progress, and cancels it.
//!
//! ```
//! use std::time::Duration;
//! use mexhunt::Control;
//! use mexhunt::octal::Census;
//!
//! let control = Control::default()
//!     .threads(2)
//!     .time_limit(Duration::from_secs(600))
//!     .on_progress(|progress| eprintln!("{}: {:.0}%", progress.task, 100.0 * progress.fraction));
//! let findings = Census::of_codes(3, &[0], 4096)?.run(&control)?;
//! let solved = findings.entries().filter(|entry| entry.period.is_some()).count();
//! assert!(solved > 256);
//! # Ok::<(), mexhunt::Error>(())
//! ```
//!
//! | Command | Library |
//! | --- | --- |
//! | `pure count`, `list`, `find` | [`pure::Survey`] |
//! | `pure family` | [`pure::Family`] |
//! | `pure check`, `cnf` | [`pure::first_failure`], [`pure::Cnf`] |
//! | `octal census`, `solve` | [`octal::Census`] |
//! | `octal hunt` | [`octal::Hunt`] |
//! | `octal values`, `period` | [`octal::stream_values`], [`octal::stream_solution`] |
//! | `octal histogram`, `stats` | [`octal::histogram`], [`octal::Stats`] |
//! | `octal play` | [`octal::Solution`], which can also be [extended](octal::Solution::extend) |
//! | `heap census`, `solve` | [`heap::Census`] |
//! | `heap values`, `period`, `play` | [`heap::stream_values`], [`heap::play`] |
//! | `nim value`, `table`, `grid`, `solve` | [`nim::Analysis`], [`nim::Table`], [`nim::Grid`], [`nim::Solution`] |
//! | `nim subtraction` | [`nim::Subtraction`] |
//! | `status`, `diff`, `verify`, `merge`, `plot` | the module `reports` |
//! | `reproduce` | the module `papers` |
//!
//! The folder `examples` has short programs for each subject.
//!
//! # Features
//!
//! `cli`, the default, builds the command, and implies `reports`, which builds the modules `reports`
//! and `papers`. With neither, there is only the mathematics.

pub mod heap;
pub mod nim;
pub mod octal;
#[cfg(feature = "reports")]
pub mod papers;
pub mod pure;
#[cfg(feature = "reports")]
pub mod reports;

mod batch;
#[cfg(feature = "reports")]
mod check;
mod claims;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod control;
mod cycle;
mod draft;
mod error;
#[cfg(feature = "reports")]
mod kinds;
mod memory;
#[cfg(feature = "reports")]
mod number;
#[cfg(feature = "reports")]
mod plot;
mod simd;
#[cfg(feature = "reports")]
mod table;
#[cfg(feature = "reports")]
mod verify;

pub use control::{Control, Progress};
pub use error::{Error, Result};

/// Settings for a property test that tries the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1999), failure_persistence: None, ..Config::default() }
}
