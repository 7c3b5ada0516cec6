//! The rows that the checkpoint of a table holds.

use std::collections::BTreeMap;
use std::convert::Infallible;

use hashbrown::HashMap;
use itertools::Itertools;
use serde::de::IgnoredAny;

use super::positions::Positions;
use super::{Alliance, Entry, Grid, Rules};
use crate::Result;
use crate::batch::{CheckpointReader, Question, Saved};

/// The numbers in a block's label: its piles, its players, its first and last passes, and the first
/// of its positions and the one after them.
type Label = [u64; 6];

fn label(checkpoint: &CheckpointReader, text: &str) -> Result<Label> {
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
    numbers.collect_array().ok_or_else(|| checkpoint.unknown(text))
}

/// How many rows there are. Runs with other passes cut their blocks in other ways, so blocks may overlap.
pub(crate) fn count_saved(checkpoint: &CheckpointReader) -> Result<u64> {
    let mut spans = HashMap::<_, Vec<_>>::new();
    checkpoint.for_each_outcome(&mut |saved: Saved<IgnoredAny>| {
        let [piles, players, first, last, start, end] = label(checkpoint, &saved.unit)?;
        spans.entry([piles, players, start, end]).or_default().push([first, last]);
        Ok(())
    })?;
    let rows = spans.into_iter().map(|([.., start, end], passes)| {
        let passes = passes.into_iter().sorted_unstable();
        let passes = passes
            .coalesce(|a, b| if b[0] <= a[1] { Ok([a[0], a[1].max(b[1])]) } else { Err((a, b)) });
        passes.map(|[first, last]| (last - first + 1) * (end - start)).sum::<u64>()
    });
    Ok(rows.sum())
}

/// Shows `visit` each row, in the order of a table, with the first player.
pub(crate) fn for_each_saved(
    checkpoint: &CheckpointReader,
    visit: &mut dyn FnMut(Entry, u64),
) -> Result<()> {
    let mut runs = BTreeMap::new();
    checkpoint.for_each_outcome(&mut |saved: Saved<Vec<u64>>| {
        let [piles, players, first, last, start, end] = label(checkpoint, &saved.unit)?;
        let values = saved.result.chunks_exact(end.saturating_sub(start).max(1) as usize);
        for (passes, values) in (first..=last).zip(values) {
            runs.insert([piles, players, passes, start], values.to_vec());
        }
        Ok(())
    })?;
    let unknown = || checkpoint.unknown(checkpoint.question());
    let &Question::NimTable { ref game, ref alliance, first_player, max_pile } =
        checkpoint.question()
    else {
        return Err(unknown());
    };
    let game = game.parse().map_err(|_| unknown())?;
    for ([piles, players, passes, start], values) in runs {
        let rules =
            &Rules::new(game, Alliance::printed_as(alliance, players).map_err(|_| unknown())?);
        let positions = Positions { game, piles: Grid::check_piles(piles)?, max_pile };
        let (ranks, mut values) = (start..start + values.len() as u64, values.into_iter());
        let Ok(()) = positions.try_for_each(ranks, |position, _| {
            let entry = |value| Entry { rules, passes, position, value, unchanged: 0 };
            values.next().into_iter().for_each(|value| visit(entry(value), first_player));
            Ok::<_, Infallible>(())
        });
    }
    Ok(())
}
