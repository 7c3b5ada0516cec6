//! `mexhunt nim table`

use super::Variant;
use crate::batch::{Context, Job};
use crate::cli::Common;
use crate::cli::number::{self, Ranges};
use crate::cli::options::ShardedRun;
use crate::error::Result;
use crate::nim::{Block, Extent, Table};
use crate::report::{Report, cells, kind};

/// The value of every position up to a size of pile
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mexhunt nim table --piles 1..6 --players 3..8 --passes 0..16 --max-pile 6
  mexhunt nim table --piles 1..8 --players 3..9 --passes 0..20 --max-pile 30 --count
  mexhunt nim table --game nim --alliance li --players 2 --passes 1 --piles 3 --max-pile 20")]
pub(in crate::cli) struct Args {
    /// The numbers of piles
    #[arg(long, value_name = "RANGE")]
    piles: Ranges,

    /// The numbers of players, unless an alliance matrix gives one
    #[arg(long, value_name = "RANGE")]
    players: Option<Ranges>,

    /// The numbers of passes
    #[arg(long, value_name = "RANGE", default_value = "0")]
    passes: Ranges,

    /// The largest size of a pile
    #[arg(long, value_name = "X", value_parser = number::count)]
    max_pile: u64,

    /// Print the number of rows, and no table
    #[arg(long, conflicts_with_all = ["out", "shard"])]
    count: bool,

    #[command(flatten)]
    variant: Variant,

    #[command(flatten)]
    run: ShardedRun,
}

impl Args {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let Self { piles, players, passes, max_pile, variant, .. } = &self;
        let (game, first_player) = (variant.game, variant.first_player);
        let extent = Extent {
            piles: piles.spans().into(),
            passes: passes.spans().into(),
            max_pile: *max_pile,
        };
        let rows = extent.rows(game, players.as_ref().map_or(1, Ranges::count))?;
        let rules = variant.rules(players.as_ref(), common)?;
        if self.count {
            let mut output = common.output()?;
            output.put(format!("{rows}\n"))?;
            return output.commit();
        }

        let question = format!(
            "nim table --game {game} --alliance '{}' --first-player {first_player} \
             --max-pile {max_pile}",
            rules[0].alliance
        );
        let players = players.clone().unwrap_or(rules[0].players().into());
        let bounds = format!("--piles {piles} --players {players} --passes {passes}");
        let table = Table::new(rules, first_player, extent)?;
        let (mut report, batch) = self.run.start(common, &kind::NIM_TABLE, &question, &bounds)?;
        common.say(format_args!("rows in the whole table: {rows}"));
        batch.run("nim table", &Tabulation { table: &table, rows }, |block, values| {
            write(&mut report, &block, first_player, &values)
        })?;
        report.finish()
    }
}

struct Tabulation<'a> {
    table: &'a Table,
    rows: u128,
}

impl<'a> Job for Tabulation<'a> {
    type Unit = Block<'a>;
    type Outcome = Vec<u64>;

    // Writing is slower than computing, so a wider window would only fill memory.
    const WINDOW: usize = 8;

    fn units(&self) -> impl Iterator<Item = Block<'a>> {
        self.table.blocks()
    }

    fn label(&self, block: &Block) -> String {
        let (piles, players) = (block.piles(), block.rules.players());
        let (passes, ranks) = (&block.passes, &block.ranks);
        format!("{piles} piles, {players} players, passes {passes:?}, positions {ranks:?}")
    }

    fn run(&self, block: &Block, _context: &Context) -> Result<Vec<u64>> {
        Ok(block.values())
    }

    fn reuse(&self, block: &Block, saved: Vec<u64>) -> Option<Vec<u64>> {
        (saved.len() as u64 == block.rows()).then_some(saved)
    }

    fn weight(&self, block: &Block) -> f64 {
        block.rows() as f64
    }

    fn total_weight(&self) -> f64 {
        self.rows as f64
    }
}

/// Neighbouring rows differ in little more than their last pile, so only that is spelt again.
fn write(report: &mut Report, block: &Block, first_player: u64, values: &[u64]) -> Result<()> {
    let rules = block.rules;
    let [game, alliance, first_player, piles, players] =
        cells![rules.game, rules.alliance, first_player, block.piles(), rules.players()];
    let mut digits = itoa::Buffer::new();
    let mut text = String::new();
    // Where the text of each pile starts, the space before it included.
    let mut starts = vec![0; block.piles() as usize];
    let positions = (block.ranks.end - block.ranks.start) as usize;
    for (passes, values) in block.passes.clone().zip(values.chunks(positions)) {
        let (passes, mut row) = (passes.to_string(), 0);
        block.try_for_each_position(|position, changed| {
            text.truncate(starts[changed]);
            for (start, &pile) in starts[changed..].iter_mut().zip(&position[changed..]) {
                *start = text.len();
                text.push(' ');
                text.push_str(digits.format(pile));
            }
            let value = digits.format(values[row]);
            row += 1;
            report.row(&[
                &game,
                &alliance,
                &first_player,
                &piles,
                &players,
                &passes,
                &text[1..],
                value,
            ])
        })?;
    }
    Ok(())
}
