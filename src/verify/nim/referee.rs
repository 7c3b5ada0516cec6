//! Puts one row about Nim to the game tree.

use super::within_memory;
use crate::error::Result;
use crate::kinds::NimTable;
use crate::nim::definition::GameTree;
use crate::nim::{Error, Move, Play, Position, Rules};
use crate::table::{Field, Kind, Row, spaced};
use crate::verify::NO_BUDGET;
use crate::verify::errand::Desk;
use crate::verify::trial::{Check, Trial};

/// The columns in which a kind answers a question about one position.
pub(super) struct Answers<K> {
    pub(super) value: Field<K, u64>,
    pub(super) winner: Field<K, u64>,
    pub(super) best_moves: Field<K, String>,
    pub(super) line: Option<Field<K, String>>,
    pub(super) play: Field<K, Play>,
}

/// Shows `try_row` each row, with the steps that are left. It takes those that it spends, and fails if
/// it reaches a limit.
pub(super) fn try_each<'t, K: Kind>(
    rows: &[Row<'t, K>],
    desk: &mut Desk,
    mut try_row: impl FnMut(Row<'t, K>, &mut u64) -> Result<Attempt<Trial<'t, K>>>,
) -> Result<()> {
    for &row in rows {
        let allowed = desk.steps_left();
        let mut left = allowed;
        match try_row(row, &mut left)? {
            Ok(trial) => desk.record(trial),
            lack @ Err(Error::OutOfMemory) => drop(within_memory(lack, desk)),
            Err(_) if desk.allowance != NO_BUDGET || allowed == 0 => desk.give_up(),
            Err(_) => {}
        }
        desk.outcome.steps += allowed - left;
    }
    Ok(())
}

/// What the game tree gives, unless the steps or the memory run out.
type Attempt<T> = std::result::Result<T, Error>;

/// The game tree of one set of rules.
pub(super) struct Referee<'a> {
    rules: &'a Rules,
    tree: GameTree<'a>,
}

impl<'a> Referee<'a> {
    pub(super) fn new(rules: &'a Rules) -> Self {
        Self { rules, tree: GameTree::new(rules) }
    }

    pub(super) fn position<'t, K: Kind>(
        &mut self,
        row: Row<'t, K>,
        answers: &Answers<K>,
        position: Position,
        budget: &mut u64,
    ) -> Attempt<Trial<'t, K>> {
        let value = self.tree.value(&position, budget)?;
        let (players, alliance) = (self.rules.players(), &self.rules.alliance);
        let stuck = position.mover + value;
        let winner = if alliance.last_mover_wins() { stuck + players - 1 } else { stuck };
        // The number of piles and the play are part of the question, so that they are right confirms nothing.
        let piles = position.piles.len() as u64;
        let mut trial = Trial::of(row)
            .refute(Trial::of(row.narrow()).expect(NimTable::piles, piles).check)
            .refute(Trial::of(row).expect(answers.play, alliance.play()).check)
            .expect(answers.value, value)
            .expect(answers.winner, winner % players);
        if row.text(answers.best_moves).is_some() {
            let best = self.tree.best_options(&position, budget)?.into_iter();
            trial =
                trial.expect(answers.best_moves, spaced(Move::runs(best.map(|(best, _)| best))));
        }
        if let Some(line) = answers.line.and_then(|line| row.text(line)) {
            trial = trial.test(self.line(line, position, budget)?);
        }
        Ok(trial)
    }

    fn line(&mut self, line: &str, mut position: Position, budget: &mut u64) -> Attempt<Check> {
        for (number, played) in (1..).zip(line.split_whitespace()) {
            let best = self.tree.best_options(&position, budget)?;
            match best.into_iter().find(|(best, _)| best.to_string() == played) {
                Some((_, next)) => position = next,
                None => return Ok(Err(format!("move {number}, {played}, is not a best move"))),
            }
        }
        Ok(position.piles.is_empty().then_some(()).ok_or("the line stops early".to_owned()))
    }
}
