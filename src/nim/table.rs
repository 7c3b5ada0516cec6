//! The values of all positions within bounds, cut into blocks that can be computed in any order.

use std::convert::Infallible;
use std::fmt;
use std::ops::{Range, RangeInclusive};

use itertools::{Itertools, iproduct};

use super::algebra::BUDGET;
use super::error::{Error, within};
use super::positions::Positions;
use super::prepare::{Scope, prepare};
use super::solver::Solver;
use super::{Game, Grid, Rules};
use crate::Control;
use crate::batch::{Batch, Context, Job};

const MAX_ROWS: u128 = 100_000_000_000;
const MAX_PLAYER_COUNTS: u64 = 1000;
/// The piles in all the rows of a full block. Shards and checkpoints depend on it.
const BLOCK_PILES: u64 = 1 << 16;

/// Refuses a report that is too large ever to write.
pub(crate) fn check_rows(rows: u128) -> Result<(), Error> {
    if rows > MAX_ROWS { Err(Error::TooManyRows(rows)) } else { Ok(()) }
}

pub(crate) fn check_player_counts(counts: u128) -> Result<u128, Error> {
    let counts = u64::try_from(counts).unwrap_or(u64::MAX);
    within("the length of the list of players", 1..=MAX_PLAYER_COUNTS, counts).map(u128::from)
}

/// What a table covers. Each list of ranges ascends, and no range is empty.
#[derive(Clone)]
pub(crate) struct Extent {
    pub(crate) piles: Vec<RangeInclusive<u64>>,
    pub(crate) passes: Vec<RangeInclusive<u64>>,
    pub(crate) max_pile: u64,
}

impl Extent {
    /// The number of rows, with so many different numbers of players.
    pub(crate) fn rows(&self, game: Game, player_counts: u128) -> Result<u128, Error> {
        within("the largest pile", 1..=u64::MAX, self.max_pile)?;
        let mut positions = 0;
        for piles in self.pile_counts() {
            positions += u128::from(self.positions(game, Grid::check_piles(piles)?).count());
        }
        let passes = self.passes.iter().map(|span| u128::from(span.end() - span.start()) + 1);
        let rows = positions.saturating_mul(passes.sum()).saturating_mul(player_counts);
        check_rows(rows)?;
        check_player_counts(player_counts)?;
        Ok(rows)
    }

    fn pile_counts(&self) -> impl Iterator<Item = u64> + Clone {
        self.piles.iter().cloned().flatten()
    }

    fn positions(&self, game: Game, piles: u64) -> Positions {
        Positions { game, piles, max_pile: self.max_pile }
    }
}

/// The values of all positions up to a size of pile.
///
/// ```
/// use mexhunt::Control;
/// use mexhunt::nim::{Alliance, Game, Rules, Table};
///
/// let rules = Rules::new(Game::Small, Alliance::standard(3)?);
/// let mut wins = Vec::new();
/// Table::new(&rules, 0, 2..=2, 2..=2, 3)?.run(&Control::default(), |entry| {
///     wins.extend((entry.value == 0).then(|| entry.position.to_vec()));
///     Ok(())
/// })?;
/// assert_eq!(wins, [[3, 3]]);
/// # Ok::<(), mexhunt::Error>(())
/// ```
pub struct Table {
    extent: Extent,
    rows: u128,
    first_player: u64,
    games: Vec<(Rules, Box<dyn Solver>)>,
}

/// A row of a [`Table`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// The game and its players.
    pub rules: &'a Rules,
    /// The passes that are left.
    pub passes: u64,
    /// The piles.
    pub position: &'a [u64],
    /// The seat, counted from the player to move, of the player who will be unable to move.
    pub value: u64,
    /// How many of the first piles are known to be those of the row before. If any are, so are the
    /// rules and the passes.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) unchanged: usize,
}

/// Consecutive rows of a table: for each number of passes, the positions at `ranks`.
struct Block<'a> {
    rules: &'a Rules,
    passes: RangeInclusive<u64>,
    ranks: Range<u64>,
    positions: Positions,
    first_player: u64,
    solver: &'a dyn Solver,
}

impl Table {
    /// The positions with these numbers of piles and passes, no pile above `max_pile`, and
    /// `first_player` to move.
    pub fn new(
        rules: &Rules,
        first_player: u64,
        piles: RangeInclusive<u64>,
        passes: RangeInclusive<u64>,
        max_pile: u64,
    ) -> Result<Self, Error> {
        let [piles, passes] =
            [piles, passes].map(|span| Vec::from_iter(Some(span).filter(|span| !span.is_empty())));
        Self::for_each_of(vec![rules.clone()], first_player, Extent { piles, passes, max_pile })
    }

    /// Shows `visit` the rows in order of piles, passes and position, in constant memory. It keeps a
    /// checkpoint, and takes shards.
    pub fn run(
        &self,
        control: &Control,
        mut visit: impl FnMut(Entry) -> crate::Result<()>,
    ) -> crate::Result<()> {
        Batch::sharded(control, self.question())?.run(
            "nim table",
            &Blocks(self),
            |block, values| {
                let (rules, mut row) = (block.rules, 0);
                block.passes.clone().try_for_each(|passes| {
                    block.try_for_each_position(|position, unchanged| {
                        row += 1;
                        visit(Entry { rules, passes, position, value: values[row - 1], unchanged })
                    })
                })
            },
        )
    }

    pub(crate) fn question(&self) -> crate::batch::Question {
        let Rules { game, alliance } = &self.games[0].0;
        let (game, alliance) = (game.to_string(), alliance.to_string());
        crate::batch::Question::NimTable {
            game,
            alliance,
            first_player: self.first_player,
            max_pile: self.extent.max_pile,
        }
    }

    /// `rules` holds one game, with ascending numbers of players, and is not empty.
    pub(crate) fn for_each_of(
        rules: Vec<Rules>,
        first_player: u64,
        extent: Extent,
    ) -> Result<Self, Error> {
        for each in &rules {
            each.alliance.check_mover(first_player)?;
        }
        let rows = extent.rows(rules[0].game, rules.len() as u128)?;
        let last = |spans: &[RangeInclusive<u64>]| spans.last().map_or(0, |span| *span.end());
        let scope = Scope::Within { max_piles: last(&extent.piles), max_pile: extent.max_pile };
        let share = BUDGET / rules.len() as u64;
        let solve =
            |rules| prepare(&rules, scope, last(&extent.passes), share).map(|it| (rules, it));
        let games = rules.into_iter().map(solve).try_collect()?;
        Ok(Self { extent, rows, first_player, games })
    }

    fn blocks(&self) -> impl Iterator<Item = Block<'_>> {
        let sections = iproduct!(self.extent.pile_counts(), &self.games, &self.extent.passes);
        sections.flat_map(move |(piles, (rules, solver), passes)| {
            let positions = self.extent.positions(rules.game, piles);
            let (count, full) = (positions.count(), BLOCK_PILES / piles);
            let cuts = iproduct!(cut(passes, (full / count).max(1)), cut(&(0..=count - 1), full));
            cuts.map(move |(passes, ranks)| Block {
                rules,
                passes,
                ranks: *ranks.start()..ranks.end() + 1,
                positions,
                first_player: self.first_player,
                solver: solver.as_ref(),
            })
        })
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Table")
            .field("question", &self.question())
            .field("rows", &self.rows)
            .finish()
    }
}

/// A table's work units are its blocks.
struct Blocks<'a>(&'a Table);

impl<'a> Job for Blocks<'a> {
    type Unit = Block<'a>;
    type Outcome = Vec<u64>;

    // Writing is slower than computing, so a wider window would only fill memory.
    const WINDOW: usize = 8;

    fn units(&self) -> impl Iterator<Item = Block<'a>> {
        self.0.blocks()
    }

    fn label(&self, block: &Block) -> String {
        let (piles, players) = (block.piles(), block.rules.players());
        let (passes, ranks) = (&block.passes, &block.ranks);
        format!("{piles} piles, {players} players, passes {passes:?}, positions {ranks:?}")
    }

    fn run(&self, block: &Block, _: &Context) -> crate::Result<Vec<u64>> {
        Ok(block.values())
    }

    fn reuse(&self, block: &Block, saved: Vec<u64>) -> Option<Vec<u64>> {
        Some(saved).filter(|values| values.len() as u64 == block.rows())
    }

    fn weight(&self, block: &Block) -> f64 {
        block.rows() as f64
    }

    fn total_weight(&self) -> f64 {
        self.0.rows as f64
    }
}

/// Consecutive parts of `span`, each of at most `length` numbers.
fn cut(
    span: &RangeInclusive<u64>,
    length: u64,
) -> impl Iterator<Item = RangeInclusive<u64>> + Clone + use<> {
    let last = *span.end();
    let part = move |first: u64| first..=first.saturating_add(length - 1).min(last);
    span.clone().step_by(length as usize).map(part)
}

impl Block<'_> {
    fn piles(&self) -> u64 {
        self.positions.piles
    }

    fn rows(&self) -> u64 {
        (self.passes.end() - self.passes.start() + 1) * (self.ranks.end - self.ranks.start)
    }

    /// The value in each row.
    fn values(&self) -> Vec<u64> {
        let mut values = Vec::with_capacity(self.rows() as usize);
        for passes in self.passes.clone() {
            let Ok(()) = self.try_for_each_position(|piles, _| {
                values.push(self.solver.evaluate(
                    self.rules.game,
                    piles,
                    passes,
                    self.first_player,
                ));
                Ok::<_, Infallible>(())
            });
        }
        values
    }

    /// Shows `visit` each position, with the first place that differs from the position before.
    fn try_for_each_position<E>(
        &self,
        visit: impl FnMut(&[u64], usize) -> Result<(), E>,
    ) -> Result<(), E> {
        self.positions.try_for_each(self.ranks.clone(), visit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nim::{Alliance, definition};

    /// Checks each row against the game tree, and the order and number of the rows.
    fn check(game: Game, alliances: Vec<Alliance>, first_player: u64, extent: Extent) {
        let rules = alliances.into_iter().map(|each| Rules::new(game, each)).collect_vec();
        let mut searches = rules.iter().map(definition::GameTree::new).collect_vec();
        let mut keys = Vec::new();
        for block in
            Table::for_each_of(rules.clone(), first_player, extent.clone()).unwrap().blocks()
        {
            let search = &mut searches[rules.iter().position(|each| each == block.rules).unwrap()];
            let mut values = block.values().into_iter();
            for passes in block.passes.clone() {
                let checked = block.try_for_each_position(|piles, _| {
                    let position = block.rules.position(piles.to_vec(), passes, first_player)?;
                    assert_eq!(values.next(), Some(search.value(&position, &mut { u64::MAX })?));
                    keys.push((piles.len(), block.rules.players(), passes, position.piles));
                    Ok::<_, Error>(())
                });
                checked.unwrap();
            }
        }
        assert!(keys.is_sorted_by(|a, b| a < b));
        assert_eq!(extent.rows(game, rules.len() as u128), Ok(keys.len() as u128));
    }

    #[test]
    fn small_nim_agrees_with_the_game_tree() {
        let alliances = (3..=8).map(Alliance::standard).try_collect().unwrap();
        let extent = Extent { piles: vec![1..=6], passes: vec![0..=16], max_pile: 6 };
        check(Game::Small, alliances, 0, extent);
    }

    #[test]
    fn every_game_agrees_with_the_game_tree() {
        let matrix = Alliance::from_rows(vec![vec![0, 2, 1], vec![1, 0, 2], vec![2, 1, 0]]);
        let alliances = [Alliance::li(2), matrix, Alliance::standard(4)].map(Result::unwrap);
        let extent = Extent { piles: vec![1..=2, 4..=4], passes: vec![0..=3, 9..=9], max_pile: 5 };
        for game in [Game::Small, Game::Last, Game::Nim] {
            check(game, alliances.to_vec(), 1, extent.clone());
        }
    }

    #[test]
    fn no_row_is_lost_between_blocks() {
        let alliance = || vec![Alliance::standard(3).unwrap()];
        let many_positions = Extent { piles: vec![7..=7], passes: vec![1..=2], max_pile: 4 };
        check(Game::Last, alliance(), 0, many_positions);
        let many_passes = Extent { piles: vec![4..=4], passes: vec![0..=1200], max_pile: 3 };
        check(Game::Small, alliance(), 0, many_passes);
    }
}
