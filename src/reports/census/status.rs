//! The status of a census or a hunt.

use hashbrown::HashMap;
use itertools::Itertools;

use super::Census;
use super::diff::hardest_first;
use crate::Result;
use crate::batch::CheckpointReader;
use crate::heap::census::SavedCensus;
use crate::heap::{Entry, Game, HuntResults, Notation, Pattern, Status};
use crate::reports::subject::{NAMED, StatusSummary};
use crate::rules::MAX_DIGITS;

pub(crate) fn of_census(
    checkpoint: &CheckpointReader,
    notation: Notation,
    codes: usize,
) -> Result<StatusSummary> {
    let SavedCensus { entries, snapshots } = SavedCensus::read(checkpoint)?;
    // The checkpoint may have served other lists of games.
    let (codes, share) =
        (codes.max(entries.len()), checkpoint.shard().map_or("", |_| ", in this shard"));
    let mut done = vec![format!("{} of {codes} codes have a row{share}", entries.len())];
    let games = distinct_games(entries.iter().cloned());
    // A row needs a few more heaps if its code has a shift.
    let is_behind =
        |entry: &Entry, heap: u64| entry.reach() < (false, heap.saturating_sub(MAX_DIGITS as u64));
    let is_ahead = |(heap, game): &&(u64, Game)| {
        games.get(&game.distinct_game()).is_none_or(|it| is_behind(it, *heap))
    };
    let ahead = snapshots.iter().filter(is_ahead).take(NAMED);
    done.extend(ahead.map(|(heap, game)| format!("{} has reached heap {heap}", game.short_name())));
    let found = describe_games(notation, games);
    let rows = move || {
        Ok(StatusSummary::table(
            Some(Census::form(notation, false)),
            entries.into_iter().map(Census::from),
        ))
    };
    Ok(StatusSummary { done, found, rows: Box::new(rows) })
}

pub(crate) fn of_hunt(results: HuntResults) -> StatusSummary {
    let (games, notation) =
        (results.distinct().map(|row| row.entry).collect_vec(), results.notation());
    let seen = distinct_games(games.iter().filter(|entry| entry.max_heap > 0).cloned());
    let done = vec![format!("{} of {} distinct games have a row", seen.len(), games.len())];
    let rows = move || {
        let seen = results.entries().filter(|row| row.entry.max_heap > 0);
        Ok(StatusSummary::table(Some(Census::form(notation, true)), seen.map(Census::from)))
    };
    StatusSummary { done, found: describe_games(notation, seen), rows: Box::new(rows) }
}

/// For each, its first entry that is solved, or else its deepest.
fn distinct_games(entries: impl Iterator<Item = Entry>) -> HashMap<Game, Entry> {
    let mut games = HashMap::<Game, Entry>::new();
    for entry in entries {
        let known = games.entry(entry.game.distinct_game()).or_insert_with(|| entry.clone());
        if known.period.is_none() && entry.reach() > known.reach() {
            *known = entry;
        }
    }
    games
}

/// How many are solved and open, and the hardest that are solved.
fn describe_games(notation: Notation, games: HashMap<Game, Entry>) -> Vec<String> {
    let open = games.values().filter(|entry| entry.period.is_none());
    let bounds = match open.map(|entry| entry.max_heap).minmax().into_option() {
        None => String::new(),
        Some((least, most)) if least == most => format!(" at heap {most}"),
        Some((least, most)) => format!(" at heaps {least} to {most}"),
    };
    let counts = count_statuses(notation, games.values().map(Entry::status)).replacen(
        ' ',
        " distinct games ",
        1,
    );
    let mut solved = games.into_values().filter_map(|it| Some((it.game, it.period?))).collect_vec();
    hardest_first(&mut solved);
    let hardest =
        solved.iter().take(NAMED).map(|(game, pattern)| describe_solution(game, *pattern));
    [counts + &bounds].into_iter().chain(hardest).collect()
}

/// Such as `2 periodic, 0 arithmetic, 1 apparent, 5 open`. An octal game has only the first status or the last.
pub(crate) fn count_statuses(notation: Notation, statuses: impl Iterator<Item = Status>) -> String {
    let counts = statuses.counts();
    let is_shown = |status: &&Status| {
        notation == Notation::Heap || matches!(status, Status::Periodic | Status::Open)
    };
    Status::ALL
        .iter()
        .filter(is_shown)
        .map(|status| format!("{} {status}", counts.get(status).unwrap_or(&0)))
        .join(", ")
}

pub(crate) fn describe_solution(
    game: &Game,
    Pattern { period, saltus, preperiod }: Pattern,
) -> String {
    let saltus = if saltus > 0 { format!(", saltus {saltus}") } else { String::new() };
    format!("{game} has period {period}{saltus} and preperiod {preperiod}")
}
