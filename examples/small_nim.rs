//! Plays out a position of Small Nim, then prints the whole solution for the same three players.

use mexhunt::nim::{Alliance, Analysis, Error, Game, Rules, Solution};

fn main() -> Result<(), Error> {
    let rules = Rules::new(Game::Small, Alliance::standard(3)?);
    let position = rules.position([2, 2, 5], 5, 0)?;
    let analysis = Analysis::new(&rules, &position)?;
    println!("{:?} with 5 passes: player {} wins", position.piles(), analysis.winner());
    for (player, played) in (0..3).cycle().zip(analysis.line()?) {
        println!("  player {player}: {played}");
    }

    for (number, state) in Solution::new(3)?.states().iter().enumerate() {
        let values: Vec<_> = (0..6).map(|passes| state.value(passes)).collect();
        println!("state {number}: values {values:?} and so on, next {:?}", state.next());
    }
    Ok(())
}
