//! Takes a census with a progress line and a time limit, and looks closer at its hardest solved game.

use std::time::Duration;

use mexhunt::octal::{Census, Stats};
use mexhunt::{Control, Result};

fn main() -> Result<()> {
    let control = Control::default().time_limit(Duration::from_secs(600)).on_progress(|progress| {
        eprint!("\r{}: {:3.0}% ", progress.task, 100.0 * progress.fraction)
    });
    let findings = Census::of_codes(3, &[0, 4], 20_000)?.run(&control)?;
    let solved = findings.entries().filter_map(|entry| Some((entry.period?, entry.game)));
    let Some((proved, game)) = solved.max_by_key(|(proved, _)| proved.preperiod) else {
        return Ok(());
    };

    let statistics = Stats::new([game.clone()], 0..=proved.preperiod)?.run(&control)?.remove(0)?;
    println!("\n{game} has period {} from heap {}", proved.period, proved.preperiod);
    println!(
        "under the mask {:#x}, {} heaps before that are rare",
        statistics.mask, statistics.rare.count
    );
    Ok(())
}
