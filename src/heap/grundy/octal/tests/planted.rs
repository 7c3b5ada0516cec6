//! Faults that are planted in the engine, and that the independent checker must catch.

use super::*;
use crate::Control;
use crate::reports::Report;

/// What `verify` says of the row that an engine with this tuning gives.
fn fault_in(name: &str, max_heap: u64, tuning: Tuning, values: Vec<u16>) -> Option<String> {
    let mut sequence = Sequence::from_values(&game(name), tuning, values);
    while sequence.known() <= max_heap && sequence.period().is_none() {
        sequence.step(max_heap + 1, 1, |_, _| ()).unwrap();
    }
    let finding = Member { number: 0, game: game(name), shift: 0 }.finding(&sequence, max_heap);
    let row = crate::kinds::Census::from(Entry::new(game(name), finding, max_heap));
    let audit = Report::of("planted", [row]).verify_strictly(&Control::default()).unwrap();
    assert_ne!(audit.confirms_all(), audit.found_fault());
    audit.false_rows.into_iter().next().map(|(_, why)| why)
}

#[test]
fn an_engine_that_trusts_its_guesses_is_caught() {
    // The last rare heap of this game, 23,185, comes long after the one before.
    let sound = Tuning::default();
    assert_eq!(fault_in("0.11107", 100_000, sound, Vec::new()), None);
    let faulty = Tuning { trusts_guesses: true, ..sound };
    assert!(fault_in("0.11107", 100_000, faulty, Vec::new()).is_some());
}

#[test]
fn one_wrong_value_far_into_an_open_game_is_caught() {
    let (mut values, _) = run(&game("0.106"), Tuning::default(), 400_000, 1, false);
    assert_eq!(fault_in("0.106", 400_000, Tuning::default(), values.clone()), None);
    values[399_000] = values[398_998];
    let fault = fault_in("0.106", 400_000, Tuning::default(), values);
    assert!(fault.is_some_and(|why| why.contains("digest")));
}
