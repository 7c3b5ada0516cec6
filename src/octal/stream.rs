//! Values handed over as they are found, so that a caller need not keep them.

use std::ops::{Range, RangeInclusive};

use itertools::Itertools;

use super::pace::{drive, drive_to_limit, refuse, tuning};
use super::sequence::Sequence;
use super::tuning::Tuning;
use super::{Error, Game, Period, check_heaps};
use crate::batch::{Batch, Context};
use crate::{Control, Result};

/// Values that come from a cycle, or from a replay, are handed over this many at a time.
const STRETCH: u64 = 1 << 14;

/// Shows `visit` the values of `heaps` in order, in stretches that come with their first heap.
///
/// A sparse game needs only bounded memory, and beyond a proof the values come from the cycle.
/// `visit` runs on a worker thread, and its first error ends the work.
///
/// ```
/// use mexhunt::{Control, octal};
///
/// let mut zeros = 0;
/// octal::stream_values(&"officers".parse()?, 0..=50_000, &Control::default(), |_, values| {
///     zeros += values.iter().filter(|&&value| value == 0).count();
///     Ok(())
/// })?;
/// assert_eq!(zeros, 14);
/// # Ok::<(), mexhunt::Error>(())
/// ```
pub fn stream_values(
    game: &Game,
    heaps: RangeInclusive<u64>,
    control: &Control,
    visit: impl FnMut(u64, &[u16]) -> Result<()> + Send,
) -> Result<()> {
    check_heaps(&heaps)?;
    let work = |context: &Context| stream_within(context, tuning(context), game, heaps, visit);
    Batch::plain(control)?.run_one(&game.short_name(), work)
}

/// [`stream_values`], for a work unit.
pub(crate) fn stream_within(
    context: &Context,
    tuning: Tuning,
    game: &Game,
    heaps: RangeInclusive<u64>,
    visit: impl FnMut(u64, &[u16]) -> Result<()> + Send,
) -> Result<()> {
    refuse(game, stream_to_limit(context, tuning, game, heaps, visit)?)
}

/// The same, but it gives any limit that the game hit.
pub(crate) fn stream_to_limit(
    context: &Context,
    tuning: Tuning,
    game: &Game,
    heaps: RangeInclusive<u64>,
    mut visit: impl FnMut(u64, &[u16]) -> Result<()> + Send,
) -> Result<Option<Error>> {
    let (first, last) = heaps.into_inner();
    let mut sequence = Sequence::new(game, tuning);
    let limit = drive_to_limit(context, &mut sequence, last, |heap, values| {
        match first.saturating_sub(heap) {
            skipped if skipped < values.len() as u64 => {
                visit(heap + skipped, &values[skipped as usize..])
            }
            _ => Ok(()),
        }
    })?;
    if limit.is_some() {
        return Ok(limit);
    }
    let rest = sequence.known().max(first);
    in_stretches(context, rest..last + 1, sequence.cycle_from(rest), |heap, values| {
        context.reached((heap - first) as f64 / (last + 1 - first) as f64);
        visit(heap, values)
    })?;
    Ok(None)
}

/// Looks for a period up to `max_heap`. If there is one, it then shows `visit` that period and the
/// values from heap 0 to the end of its first cycle, as [`stream_values`] does.
pub fn stream_solution(
    game: &Game,
    max_heap: u64,
    control: &Control,
    mut visit: impl FnMut(Period, u64, &[u16]) -> Result<()> + Send,
) -> Result<Option<Period>> {
    with_period(game, max_heap, control, |context, sequence, period| {
        let show = |heap, values: &[u16]| visit(period, heap, values);
        in_stretches(context, 0..period.cycle_end(), sequence.values(0), show)
    })
}

/// As [`stream_solution`], but the period comes with the values of its first cycle.
#[cfg(feature = "cli")]
pub(crate) fn stream_with_cycle(
    game: &Game,
    max_heap: u64,
    control: &Control,
    mut visit: impl FnMut((Period, &[u16]), u64, &[u16]) -> Result<()> + Send,
) -> Result<Option<Period>> {
    with_period(game, max_heap, control, |context, sequence, period| {
        crate::memory::require(2 * period.period, "the cycle")?;
        let (mut cycle, start) = (Vec::with_capacity(period.period as usize), period.preperiod);
        in_stretches(context, start..period.cycle_end(), sequence.values(start), |_, values| {
            cycle.extend(values);
            Ok(())
        })?;
        let show = |heap, values: &[u16]| visit((period, &cycle), heap, values);
        in_stretches(context, 0..period.cycle_end(), sequence.values(0), show)
    })
}

/// Calls `work` if the heaps up to `max_heap` prove a period.
fn with_period(
    game: &Game,
    max_heap: u64,
    control: &Control,
    work: impl FnOnce(&Context, &Sequence, Period) -> Result<()> + Send,
) -> Result<Option<Period>> {
    Batch::plain(control)?.run_one(&game.short_name(), |context| {
        let mut sequence = Sequence::new(game, tuning(context));
        drive(context, &mut sequence, max_heap, |_, _| Ok(()))?;
        let proved = sequence.period().filter(|&period| game.proof_heap(period) <= max_heap);
        proved.map(|period| work(context, &sequence, period).map(|()| period)).transpose()
    })
}

fn in_stretches(
    context: &Context,
    heaps: Range<u64>,
    mut values: impl Iterator<Item = u16>,
    mut visit: impl FnMut(u64, &[u16]) -> Result<()>,
) -> Result<()> {
    heaps.clone().step_by(STRETCH as usize).try_for_each(|heap| {
        context.poll()?;
        visit(heap, &values.by_ref().take(STRETCH.min(heaps.end - heap) as usize).collect_vec())
    })
}
