//! Solves Dawson's Kayles, and finds a winning move in a sum with a huge heap.

use mexhunt::octal::{Error, Game, Solution};

fn main() -> Result<(), Error> {
    let game: Game = "dawsons-kayles".parse()?;
    let solution = Solution::new(&game, 10_000)?;
    if let Some(proved) = solution.period() {
        println!("{game} has period {} from heap {}", proved.period, proved.preperiod);
    }

    let heaps = [7, 12, 10u64.pow(18)];
    match solution.winning_moves(&heaps)?.next() {
        Some(best) => println!("in {heaps:?}, turn {} into {:?}", best.heap, best.leaves),
        None => println!("{heaps:?} is lost for the player to move"),
    }
    Ok(())
}
