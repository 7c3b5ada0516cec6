//! Searches one length after another, until a pure period breaks the conjecture.

use mexhunt::pure::{self, Error};

fn main() -> Result<(), Error> {
    for length in 1..=pure::MAX_LENGTH {
        let periods = pure::periods(length)?;
        println!("length {length}: {} pure periods", periods.len());
        if let Some(period) = periods.iter().find(|period| !pure::conjecture_holds(period)) {
            println!("{period:?} is not a palindrome followed by 1");
            break;
        }
    }
    Ok(())
}
