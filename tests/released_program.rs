//! A program written against version 0.1.0. It names every public item with its exact type, builds
//! and matches what a caller could, and must never be edited to suit a later version.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::AtomicBool;

use mexhunt::{nim, octal, pure};
use serde::Serialize;
use serde::de::DeserializeOwned;

type Outcome = Result<(), Box<dyn Error>>;

/// Fails to compile unless each type has the traits.
macro_rules! implement {
    ($traits:tt: $($type:ty),+) => { $(implement!(@ $traits $type);)+ };
    (@ [$($traits:tt)+] $type:ty) => {
        const _: fn() = || {
            fn has<T: Debug + Send + Sync + Unpin + $($traits)+>() {}
            has::<$type>();
        };
    };
}

implement!([Clone + UnwindSafe + RefUnwindSafe]: pure::Units, pure::Unit, octal::Solution,
    nim::Grid, nim::Solution, nim::State, nim::Rules, nim::Alliance);
implement!([Clone + Eq]: octal::Move, nim::Alliance, nim::Cell, nim::Rules, nim::Move);
implement!([Clone + Eq + Hash]: octal::Game, nim::Position);
implement!([Copy + Eq]: nim::Game, nim::Theorem, pure::Stopped);
implement!([Copy + Eq + Hash]: pure::Question, pure::Technique);
implement!([Copy + Eq + Default]: pure::Search, pure::Counts);
implement!([Copy + Eq + Serialize + DeserializeOwned]: pure::Counts, octal::Period);
implement!([Clone + Eq + Error]: pure::Error, pure::Stopped, octal::Error, nim::Error);
implement!([Display]: pure::Unit, octal::Game, nim::Game, nim::Alliance, nim::Move, nim::Theorem);
implement!([Sized]: nim::Analysis);

#[test]
fn pure_periods() -> Outcome {
    let listed: Result<Vec<Vec<u64>>, pure::Error> = pure::periods(5usize);
    let period: &[u64] = &listed?[1];
    let tests: [fn(&[u64]) -> bool; 3] =
        [pure::is_pure_period, pure::is_primitive, pure::conjecture_holds];
    assert!(tests.iter().all(|test| test(period)));
    assert_eq!(pure::first_failure(&[0, 2]), Some(2usize));
    assert_eq!(pure::mex(pure::options(period, 2usize).clone()), 3u64);
    assert_eq!(pure::orbit(period), [vec![2u64, 3, 3, 2, 1], vec![3, 2, 2, 3, 1]]);
    assert_eq!(pure::brute_force(5usize, Some(3u64)).collect::<Vec<Vec<u64>>>(), pure::periods(5)?);
    assert_eq!(pure::periods(pure::MAX_LENGTH + 1), Err(pure::Error::Length(65usize)));

    let question = pure::Question::new(11usize, Some(5u64))?;
    assert_eq!((question.length(), question.value_limit()), (11usize, Some(5u64)));
    let search = pure::Search::default().without(pure::Technique::Hall);
    assert_eq!(question.periods(search).len(), 51);
    let (units, mut total): (pure::Units, _) = (question.units(), pure::Counts::default());
    assert!(units.get(units.count()).is_none());
    for unit in units.iter() {
        let mut counts = pure::Counts::default();
        let note = |orbit: &[Vec<u64>]| counts.add_orbit(orbit);
        let outcome: Result<(), pure::Stopped> = search.run(&unit, &AtomicBool::new(false), note);
        outcome?;
        total += counts;
    }
    let pure::Counts { periods, primitive, orbits, counterexamples, max_value, .. } = total;
    assert_eq!([periods, primitive, orbits, counterexamples], [51u64, 50, 11, 0]);
    assert_eq!(max_value, Some(5u64));
    let json = r#"{"periods":51,"primitive":50,"orbits":11,"counterexamples":0,"max_value":5}"#;
    assert_eq!(serde_json::from_str::<pure::Counts>(json)?, total);

    use pure::Technique::*;
    let techniques = [Exclusion, Support, Counting, Hall, Witness];
    let more = [Multipliers, Relabelling, LargeFirst, Activity, Simd];
    let all: &'static [pure::Technique] = pure::Technique::ALL;
    assert!(techniques.iter().chain(&more).all(|technique| all.contains(technique)));
    assert_eq!(LargeFirst.name(), "large-first");
    Ok(())
}

#[test]
fn octal_games() -> Outcome {
    let game: Result<octal::Game, octal::Error> = "kayles".parse();
    let game = game?;
    let solution = octal::Solution::new(&game, 1000u64)?;
    let proved = octal::Period { period: 12u64, preperiod: 71u64 };
    assert_eq!((solution.period(), game.proof_heap(proved)), (Some(proved), 167u64));
    assert_eq!(serde_json::to_string(&proved)?, r#"{"period":12,"preperiod":71}"#);
    assert_eq!(solution.value(u64::MAX), Some(8u32));
    assert_eq!(solution.sum_value(&[3u64, 5, 8]), Ok(6u32));
    let octal::Move { heap, leaves, .. } = solution.winning_moves(&[3, 5, 8])?.next().unwrap();
    assert_eq!((heap, leaves), (5u64, vec![1u64, 3]));

    let open = octal::Solution::new(&"split:1,2".parse()?, 3)?;
    assert_eq!(open.sum_value(&[4]), Err(octal::Error::Unknown { heap: 4u64 }));
    assert!(matches!(open.winning_moves(&[1]), Err(octal::Error::NoMoves)));
    assert!(matches!("0.8".parse::<octal::Game>(), Err(octal::Error::Spelling(String { .. }))));
    for limit in [octal::Error::ValueTooLarge { heap: 77 }, octal::Error::OutOfMemory { heap: 77 }]
    {
        assert!(limit.to_string().contains("77"));
    }
    Ok(())
}

#[test]
fn nim_for_many_players() -> Outcome {
    let alliance = nim::Alliance::from_rows(vec![vec![0u64, 1, 2]; 3])?;
    assert_eq!((alliance.players(), &alliance), (3u64, &nim::Alliance::standard(3u64)?));
    let game: Result<nim::Game, String> = "small".parse();
    assert!(![nim::Game::Last, nim::Game::Nim].contains(&game?));
    let rules = nim::Rules::new(nim::Game::Small, alliance);
    let position: nim::Position = rules.position([5u64, 2, 2], 5u64, 0u64)?;
    assert_eq!(position.piles(), &[2u64, 2, 5]);
    let analysis = nim::Analysis::new(&rules, &position)?;
    assert_eq!((analysis.value(), analysis.winner()), (0u64, 0u64));
    let line: Vec<nim::Move> = analysis.line()?;
    assert_eq!(analysis.best_moves(), [nim::Move::Lower { pile: 2u64, to: 0..=0 }]);
    let lowered: Option<RangeInclusive<u64>> = match line[2].clone() {
        nim::Move::Lower { pile: _, to } => Some(to),
        nim::Move::Pass => None,
    };
    assert_eq!(lowered, Some(0..=0));

    let solution = nim::Solution::new(3u64)?;
    assert_eq!((solution.players(), solution.threshold()), (3u64, 3u64));
    let state: &nim::State = &solution.states()[7];
    assert_eq!([state.value(5u64), state.preperiod(), state.period()], [0u64, 0, 3]);
    assert_eq!((state.next(), state.example()), (&[4usize, 8][..], &[2u64, 2, 3][..]));

    let mut grid = nim::Grid::new(4u64)?;
    for (piles, expected) in [(2u64, nim::Theorem::Four), (3, nim::Theorem::Six)] {
        grid.set_piles(piles)?;
        let nim::Cell { values, theorem, holds, .. } = grid.cell(2u64);
        assert_eq!((theorem, holds), (Some(expected), true));
        assert!(grid.states().all(|state: &nim::State| values.contains(&state.value(2))));
    }

    let Err(nim::Error::OutOfRange { what, least, greatest, given, .. }) = nim::Alliance::li(1)
    else {
        panic!("one player is too few")
    };
    assert!(what.contains("players") && (least, given) == (2u64, 1u64) && greatest > least);
    let Err(nim::Error::NotPermutation { player, last, cause, .. }) =
        nim::Alliance::from_rows(vec![vec![0, 1], vec![1, 1]])
    else {
        panic!("the second row repeats a seat")
    };
    assert!((player, last) == (1usize, 1usize) && !String::is_empty(&cause));
    let limits = [nim::Error::LineTooLong(9usize), nim::Error::TooManyRows(9u128)];
    assert!(!limits.contains(&nim::Error::TooHard));
    Ok(())
}
