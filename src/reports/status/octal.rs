//! The status of the runs on octal games.

use hashbrown::HashMap;
use itertools::Itertools;

use super::{Account, NAME};
use crate::Result;
use crate::batch::Archive;
use crate::kinds;
use crate::octal::{Entry, Game, Haul, Held, HeldTally, Period, Statistics};
use crate::reports::Report;
use crate::reports::censuses::hardest_first;

/// A summary names this many games of each sort.
const NAMED: usize = 5;

pub(super) fn census(archive: &Archive) -> Result<Account> {
    let Held { codes, entries, snapshots } = Held::read(archive)?;
    // The checkpoint may have served other lists of games.
    let codes = codes.max(entries.len());
    let share = archive.shard.map_or("", |_| ", in this shard");
    let mut done = vec![format!("{} of {codes} codes have a row{share}", entries.len())];
    let deepest = entries.iter().map(|entry| (entry.class.to_string(), entry.reach()));
    let deepest = deepest.into_grouping_map().max();
    let is_ahead = |(heap, class): &&(u64, String)| {
        deepest.get(class).is_none_or(|&row| row.1 < *heap && !row.0)
    };
    let ahead = snapshots.iter().filter(is_ahead).take(NAMED);
    done.extend(ahead.map(|(heap, class)| format!("the class {class} has reached heap {heap}")));
    let found = describe_games(entries.iter().cloned());
    let rows = move || Ok(Report::of(NAME, entries.into_iter().map(kinds::Census::from)));
    Ok(Account { done, found, rows: Box::new(rows) })
}

pub(super) fn hunt(archive: &Archive) -> Result<Account> {
    Ok(haul(Haul::held(archive)?))
}

pub(super) fn haul(haul: Option<Haul>) -> Account {
    let games = haul.iter().flat_map(Haul::distinct).map(|row| row.entry).collect_vec();
    let seen = games.iter().filter(|entry| entry.max_heap > 0).cloned().collect_vec();
    let done = vec![format!("{} of {} distinct games have a row", seen.len(), games.len())];
    let rows = move || {
        let seen = haul.iter().flat_map(Haul::entries).filter(|row| row.entry.max_heap > 0);
        Ok(Report::of(NAME, seen.map(kinds::Hunt::from)))
    };
    Account { done, found: describe_games(seen.into_iter()), rows: Box::new(rows) }
}

/// How many distinct games are periodic and open, and the hardest that are solved. The entries are in
/// ascending order.
fn describe_games(entries: impl Iterator<Item = Entry>) -> Vec<String> {
    let mut games = HashMap::<Game, Entry>::new();
    for entry in entries {
        let known = games.entry(entry.game.distinct_game()).or_insert_with(|| entry.clone());
        if known.period.is_none() && entry.reach() > known.reach() {
            *known = entry;
        }
    }
    let open = games.values().filter(|entry| entry.period.is_none());
    let bounds = match open.map(|entry| entry.max_heap).minmax().into_option() {
        None => String::new(),
        Some((least, most)) if least == most => format!(" at heap {most}"),
        Some((least, most)) => format!(" at heaps {least} to {most}"),
    };
    let all = games.len();
    let mut solved = games.into_values().filter_map(|it| Some((it.game, it.period?))).collect_vec();
    hardest_first(&mut solved);
    let (periodic, open) = (solved.len(), all - solved.len());
    let counts = format!("{periodic} distinct games periodic, {open} open{bounds}");
    let hardest = solved.iter().take(NAMED).map(|(game, period)| describe_solution(game, *period));
    [counts].into_iter().chain(hardest).collect()
}

pub(crate) fn describe_solution(game: &Game, Period { period, preperiod }: Period) -> String {
    format!("{game} has period {period} and preperiod {preperiod}")
}

/// For `stats` or `histogram`. A game that is not finished has the rows of the heaps so far.
pub(super) fn tallies(archive: &Archive, verb: &str) -> Result<Account> {
    let (held, games) = HeldTally::read_all(archive)?;
    let finished = held.iter().filter(|game| game.is_finished).count();
    let stats = held.iter().map(|it| (Statistics::new(&it.game, &it.tally, None), it.heaps));
    let stats = stats.collect_vec();
    let found =
        stats.iter().take(NAMED).map(|(Statistics { game, max_value, rare, .. }, heaps)| {
            let (game, last, rare) = (game.short_name(), heaps.1, rare.count);
            format!("{game} to heap {last} has values up to {max_value}, and {rare} rare heaps")
        });
    let (found, is_stats) = (found.collect(), verb == "stats");
    let rows = move || {
        let counts = held.iter().flat_map(|HeldTally { game, heaps, tally, .. }| {
            let row = |(value, at): (u16, _)| kinds::Histogram::new(game, *heaps, value.into(), at);
            tally.histogram().map(row)
        });
        let stats = stats.into_iter().map(|(found, heaps)| kinds::Stats::new(found, heaps));
        Ok(if is_stats { Report::of(NAME, stats) } else { Report::of(NAME, counts) })
    };
    let done = vec![format!("{finished} of {} games", games.max(finished))];
    Ok(Account { done, found, rows: Box::new(rows) })
}
