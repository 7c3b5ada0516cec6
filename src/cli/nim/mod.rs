//! `mexhunt nim`

mod grid;
mod row_memory;
mod solve;
mod subtraction;
mod table;
mod value;

use std::path::{Path, PathBuf};

use super::Common;
use super::quantity::Ranges;
use crate::nim::{self, Alliance, Game, Play, Rules, Solution, memory};
use crate::table::read::{Numbers, Text};
use crate::{Error, Result, number};

/// Nim for any number of players, with passes and alliances
#[derive(clap::Subcommand)]
#[command(after_help = "\
Example:
  mexhunt nim value --players 3 --passes 1 2 5 5

The value of a position is the seat, counted from the player to move, of the player who will be \
unable to move. Play is misere unless --play or --alliance says otherwise.")]
pub(super) enum Command {
    Value(value::Args),
    Table(table::Args),
    Grid(grid::Args),
    Solve(solve::Args),
    Subtraction(subtraction::Args),
}

impl Command {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        match self {
            Self::Value(args) => args.run(common),
            Self::Table(args) => args.run(common),
            Self::Grid(args) => args.run(common),
            Self::Solve(args) => args.run(common),
            Self::Subtraction(args) => args.run(common),
        }
    }
}

/// The bytes that a line of a file of numbers takes when it is read, and those for each of its characters.
const LINE_BYTES: usize = 112;
const CHARACTER_BYTES: usize = 12;

fn numbers(file: &Path, common: &Common) -> Result<Numbers> {
    let text = Text::read(file)?;
    let lines = text.text.lines().count();
    memory::require(1, lines * LINE_BYTES + text.text.len() * CHARACTER_BYTES)?;
    let numbers = Numbers::read(text)?;
    numbers.notes.iter().for_each(|note| common.say(format_args!("note: {note}")));
    Ok(numbers)
}

fn alliance(numbers: &Numbers) -> Result<Alliance> {
    let rows = numbers.matrix();
    // The matrix and its inverse are copied for each solver, and written in each row.
    memory::require(rows.iter().map(Vec::len).sum(), 16 * size_of::<u64>())?;
    Alliance::from_rows(rows).map_err(|cause| match cause {
        nim::Error::NotPermutation { player, .. } => numbers.error(player, cause),
        _ => Error::Invalid(format!("{} must have a row for each player: {cause}", numbers.name())),
    })
}

/// The flags that choose a game other than Small Nim with the standard matrix.
#[derive(clap::Args)]
struct Variant {
    /// The pile that a move lowers: `small` (the smallest), `last` (the last) or `nim` (any)
    #[arg(long, default_value = "small")]
    game: Game,

    #[command(flatten)]
    player_args: PlayerArgs,
}

impl Variant {
    /// The rules for each number of players.
    fn rules(&self, players: Option<&Ranges>, common: &Common) -> Result<Vec<Rules>> {
        let alliances = self.player_args.alliances(players, common)?.into_iter();
        Ok(alliances.map(|alliance| Rules::new(self.game, alliance)).collect())
    }

    /// The same, for the commands that solve them. All are checked before any is solved.
    fn rules_to_solve(&self, players: Option<&Ranges>, common: &Common) -> Result<Vec<Rules>> {
        for players in players.iter().flat_map(|players| players.iter()) {
            Solution::check_players(players)?;
        }
        self.rules(players, common)
    }
}

/// The flags about the players.
#[derive(clap::Args)]
struct PlayerArgs {
    /// `normal`: whoever moves last wins; `misere`: whoever cannot move wins [default: misere]
    #[arg(long)]
    play: Option<Play>,

    /// The players' preferences: `standard`, `li`, a file with a matrix, or rows as in "0 1/1 0"
    /// [default: standard, or li in normal play]
    #[arg(long, value_name = "FILE")]
    alliance: Option<PathBuf>,

    /// The player to move, counted from 0
    #[arg(long, value_name = "I", default_value = "0", value_parser = number::count)]
    first_player: u64,
}

impl PlayerArgs {
    /// The file that `--alliance` names, if it may be one.
    fn file(&self) -> Option<&Path> {
        self.alliance.as_deref().filter(|name| Alliance::preset(&name.to_string_lossy()).is_none())
    }

    /// The alliance for each number of players. A matrix brings its own number.
    fn alliances(&self, players: Option<&Ranges>, common: &Common) -> Result<Vec<Alliance>> {
        let alliances = self.read(players, common)?;
        self.play.map_or(Ok(()), |play| play.check(&alliances[0]))?;
        alliances[0].check_mover(self.first_player)?;
        Ok(alliances)
    }

    fn read(&self, players: Option<&Ranges>, common: &Common) -> Result<Vec<Alliance>> {
        let each = |alliance: &dyn Fn(u64) -> std::result::Result<Alliance, nim::Error>| {
            let players = players.ok_or_else(|| Error::invalid("--players is needed"))?;
            players.iter().map(|players| Ok(alliance(players)?)).collect()
        };
        let Some(path) = &self.alliance else {
            return each(&|players| self.play.unwrap_or(Play::Misere).alliance(players));
        };
        let name = path.to_string_lossy();
        if let Some(preset) = Alliance::preset(&name) {
            return each(&preset);
        }
        let alliance = if path.exists() || path == Path::new("-") {
            alliance(&numbers(path, common)?)?
        } else if name.contains('/') && !name.contains(char::is_alphabetic) {
            alliance(&Numbers::read(Text {
                name: "--alliance".into(),
                text: name.replace('/', "\n"),
            })?)?
        } else {
            return Err(Error::Invalid(format!(
                "--alliance {name} is not a file, and the presets are `standard` and `li`"
            )));
        };
        let size = alliance.players();
        match players {
            Some(players) if !players.iter().eq([size]) => Err(Error::Invalid(format!(
                "the alliance matrix is for {size} players, but --players is {players}"
            ))),
            _ => Ok(vec![alliance]),
        }
    }
}
