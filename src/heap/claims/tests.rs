//! True rows never conflict, whatever their codes and bounds, and a changed cell is noticed.

use super::claim::{Cells, Column};
use super::*;
use crate::{Control, heap, octal};

/// The rows of all the codes of 3 digits, and of some games of `heap`, at several bounds.
fn true_claims() -> Vec<Claim> {
    let (control, mut claims) = (Control::default(), Vec::new());
    for bound in [0, 1, 2, 3, 5, 8, 9, 10, 11, 40, 41, 175, 176, 177, 600] {
        let census = octal::Census::of_codes(3, &[0, 4], bound).unwrap().run(&control).unwrap();
        claims.extend(census.entries().map(|entry| Claim::of_entry(&entry, "a census")));
        let games = ["0.3F", "0.28", "0.8", "0.B1", "4.[3]", "S(2,4,7)", "all-but(2,3,7)", "0.0C!"];
        let census =
            heap::Census::of_games(games.map(|game| game.parse().unwrap()), bound).unwrap();
        let findings = census.run(&control).unwrap();
        claims.extend(findings.entries().map(|entry| Claim::of_entry(&entry, "a census")));
    }
    claims
}

#[test]
fn true_rows_agree_and_are_confirmed() {
    let claims = true_claims();
    assert_eq!(claims.iter().find_map(Claim::absurdity), None);
    let given = Given::agreeing(claims).unwrap();
    given.recheck(&Control::default(), |_| true).unwrap();
    given.refuse_faults().unwrap();
    let unconfirmed = (0..given.claims.len()).find(|&number| !given.is_confirmed(number));
    assert_eq!(unconfirmed.map(|number| given.claims[number].describe(Column::Status)), None);
}

#[test]
fn a_changed_cell_conflicts_with_the_true_row_of_another_code() {
    // The shifts of these codes are 0, 1 and 2.
    let row = |code: &str, bound| {
        let census = octal::Census::of_games([code.parse().unwrap()], bound).unwrap();
        let entry = census.run(&Control::default()).unwrap().entries().next().unwrap();
        Claim::of_entry(&entry, "a census")
    };
    let changed = |code, bound, change: fn(&mut Cells)| {
        let mut claim = row(code, bound);
        change(&mut claim.cells);
        claim
    };
    let (periodic, open) = (row("0.137", 1000), row("0.137", 100));
    for (truth, claim, column) in [
        (&periodic, changed("0.07", 500, |it| it.period = Some(17)), Column::Period),
        (&periodic, changed("0.4", 500, |it| it.preperiod = Some(53)), Column::Preperiod),
        (&periodic, changed("0.4", 500, |it| it.preperiod = Some(1)), Column::Preperiod),
        (&periodic, changed("0.4", 500, |it| it.max_value = Some(8)), Column::MaxValue),
        (&periodic, changed("0.4", 500, |it| it.digest = Some(0)), Column::Digest),
        (&periodic, changed("0.4", 175, |it| it.max_heap = Some(176)), Column::Status),
        (&periodic, changed("0.4", 150, |it| it.max_value = Some(8)), Column::MaxValue),
        (&open, changed("0.4", 102, |it| it.digest = Some(0)), Column::Digest),
        (&open, changed("0.07", 50, |it| it.max_value = Some(10)), Column::MaxValue),
    ] {
        assert_eq!([truth.conflict(&claim), claim.conflict(truth)], [Some(column); 2]);
    }
}
