//! Rechecks the rows of the octal reports.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::audit::{Audit, Check, expect};
use super::plain_sequence::PlainSequence;
use crate::error::Result;
use crate::octal::{Game, Space, Summary, definition};
use crate::report::kind::{OCTAL_CENSUS, OCTAL_HISTOGRAM, OCTAL_PERIOD, OCTAL_PLAY, OCTAL_STATS};
use crate::report::{Row, Table, or_blank};

/// A class is compared with its code on this many heaps.
const CLASS_HEAPS: usize = 60;

pub(super) fn verify(table: &Table, audit: &mut Audit) -> Result<()> {
    let kind = table.kind();
    table.require(&kind.keys().map(|key| kind.columns[key].name).collect_vec())?;
    let mut games = Vec::new();
    for (_, rows) in table.rows().into_group_map_by(|row| row.text("code")) {
        let game: Game = rows[0].text("code").parse().map_err(|cause| rows[0].error(cause))?;
        let needed = rows.iter().map(|&row| last_heap(&game, row)).fold_ok(0, u64::max)?;
        let needed = if *kind == OCTAL_PERIOD {
            needed.saturating_mul(3).saturating_add(300)
        } else {
            needed
        };
        games.push((needed, rows[0].line(), game, rows));
    }
    // The cheap games first, so that the budget confirms as many rows as it can.
    games.sort_by_key(|&(needed, line, ..)| (needed, line));
    let mut short = Vec::new();
    for (i, (needed, _, game, rows)) in games.iter().enumerate() {
        let plain = PlainSequence::new(game, *needed, games.len() - i, audit);
        if plain.value(*needed).is_none() {
            short.push(plain.values.len());
        }
        match kind {
            _ if *kind == OCTAL_CENSUS => {
                rows.iter().for_each(|&row| census(game, &plain, row, audit))
            }
            _ if *kind == OCTAL_HISTOGRAM || *kind == OCTAL_STATS => {
                ranges(game, &plain, rows, audit)
            }
            _ if *kind == OCTAL_PLAY => rows.iter().for_each(|&row| play(game, &plain, row, audit)),
            _ => rows.iter().for_each(|&row| value(&plain, row, audit)),
        }
    }
    audit.checked("values from the rules, and periods by the Guy-Smith test on those values");
    if let Some((least, most)) = short.iter().minmax().into_option() {
        let reach = [least, most].into_iter().dedup().join(" to ");
        audit.did_not_check(format_args!(
            "{} game(s) past their first {reach} heaps, for want of budget",
            short.len()
        ));
    }
    if *kind == OCTAL_STATS {
        audit.did_not_check("that the mask is the best one, as --mask may have chosen it");
    }
    audit.did_not_check("that no row is missing");
    Ok(())
}

/// The last heap that a row depends on.
fn last_heap(game: &Game, row: Row) -> Result<u64> {
    let claimed = row.number("period").zip(row.number("preperiod"));
    let proof_heap = claimed
        .map(|(period, preperiod)| game.proof_heap(crate::octal::Period { period, preperiod }));
    let heap = proof_heap.or(row.number("heap")).or(row.list("position").into_iter().max());
    if row.get("min_heap").is_some() {
        row.required("min_heap")?;
    }
    heap.map_or_else(
        || row.required(if row.get("heap").is_some() { "heap" } else { "max_heap" }),
        Ok,
    )
}

fn census(game: &Game, plain: &PlainSequence, row: Row, audit: &mut Audit) {
    let max_heap = row.number("max_heap").unwrap_or(u64::MAX);
    let period = plain.period.filter(|&period| game.proof_heap(period) <= max_heap);
    let heaps = period.map_or(max_heap.saturating_add(1), |p| p.preperiod + p.period);
    let reached = last_heap(game, row).is_ok_and(|heap| plain.value(heap).is_some());
    if plain.value(heaps - 1).is_none() {
        let check = class(game, row).and_then(|()| match reached {
            true => Err("the heaps that would prove this period do not".to_owned()),
            false => unfinished(game, plain, row),
        });
        return audit.record_partly(row, check);
    }
    let values =
        (0..heaps).filter_map(|heap| plain.value(heap)).map(|value| value as u16).collect_vec();
    let summary = Summary::of(&values);
    let check = expect(row, "status", if period.is_some() { "periodic" } else { "open" })
        .and(expect(row, "period", or_blank(period.map(|p| p.period))))
        .and(expect(row, "preperiod", or_blank(period.map(|p| p.preperiod))))
        .and(expect(row, "max_value", summary.max_value))
        .and(expect(row, "digest", summary.digest()))
        .and_then(|()| class(game, row));
    audit.record(row, check);
}

/// What the first heaps alone can refute in a census row.
fn unfinished(game: &Game, plain: &PlainSequence, row: Row) -> Check {
    let g = &plain.values;
    if let Some(heap) =
        row.number("max_value").and_then(|most| g.iter().position(|&v| u64::from(v) > most))
    {
        return Err(format!("heap {heap} has value {}, above max_value", g[heap]));
    }
    let Some((period, preperiod)) = row.number("period").zip(row.number("preperiod")) else {
        return expect(row, "status", "open");
    };
    let proof_heap = last_heap(game, row).unwrap_or(u64::MAX);
    if period == 0 || row.number("max_heap").is_some_and(|max_heap| max_heap < proof_heap) {
        return Err("max_heap is too small to prove this period".to_owned());
    }
    let mut pairs = (preperiod..)
        .map_while(|n| Some((n, plain.value(n)?, plain.value(n.checked_add(period)?)?)));
    match pairs.find(|(_, value, later)| value != later) {
        Some((heap, ..)) => Err(format!("the period fails at heap {heap}")),
        None => expect(row, "status", "periodic"),
    }
}

fn class(game: &Game, row: Row) -> Check {
    let (class, shift) = game.standard_form().map_err(|cause| cause.to_string())?;
    expect(row, "class", &class).and(expect(row, "shift", shift))?;
    match definition::values(game, shift + CLASS_HEAPS)[shift..]
        == definition::values(&class, CLASS_HEAPS)
    {
        true => Ok(()),
        false => Err("its class has other values".to_owned()),
    }
}

fn value(plain: &PlainSequence, row: Row, audit: &mut Audit) {
    let Some((heap, value)) = row.number("heap").and_then(|heap| Some((heap, plain.value(heap)?)))
    else {
        return;
    };
    let check = expect(row, "value", value);
    match plain.period {
        Some(p) if heap < p.preperiod => {
            audit.record(row, check.and(expect(row, "role", "exception")))
        }
        Some(_) => audit.record(row, check.and(expect(row, "role", "cycle"))),
        None if row.get("role").is_some() => audit.record_partly(row, check),
        None => audit.record(row, check),
    }
}

/// The count, the first heap and the last heap of each value, at even and at odd heaps.
type Seen = BTreeMap<(u32, u64), (u64, u64, u64)>;

fn ranges(game: &Game, plain: &PlainSequence, rows: &[Row], audit: &mut Audit) {
    let bounds = |row: &&Row| ["min_heap", "max_heap"].map(|bound| row.number(bound).unwrap_or(0));
    for ([first, last], rows) in
        rows.iter().into_group_map_by(bounds).into_iter().sorted_by_key(|group| group.0)
    {
        if plain.value(last).is_none() || !audit.spend(last.saturating_sub(first)) {
            continue;
        }
        let mut seen = Seen::new();
        for (heap, value) in (first..=last).filter_map(|heap| Some((heap, plain.value(heap)?))) {
            let (count, _, latest) = seen.entry((value, heap % 2)).or_insert((0, heap, heap));
            (*count, *latest) = (*count + 1, heap);
        }
        for &row in rows {
            audit.record(
                row,
                if row.get("value").is_some() {
                    histogram(&seen, row)
                } else {
                    stats(game, &seen, row)
                },
            );
        }
    }
}

/// The count, the first and the last of the heaps whose value and parity are wanted.
fn gather(seen: &Seen, is_wanted: impl Fn(u32, u64) -> bool) -> (u64, String, String) {
    let wanted = seen
        .iter()
        .filter(|&(&(value, parity), _)| is_wanted(value, parity))
        .map(|(_, heaps)| heaps)
        .collect_vec();
    let (first, last) =
        (wanted.iter().map(|heaps| heaps.1).min(), wanted.iter().map(|heaps| heaps.2).max());
    (wanted.iter().map(|heaps| heaps.0).sum(), or_blank(first), or_blank(last))
}

fn histogram(seen: &Seen, row: Row) -> Check {
    let (count, first, last) = gather(seen, |value, _| Some(value.into()) == row.number("value"));
    expect(row, "count", count).and(expect(row, "first_heap", first)).and(expect(
        row,
        "last_heap",
        last,
    ))
}

fn stats(game: &Game, seen: &Seen, row: Row) -> Check {
    let largest = seen.keys().map(|&(value, _)| value).max();
    let (zeros, _, last_zero) = gather(seen, |value, _| value == 0);
    expect(row, "max_value", or_blank(largest))
        .and(expect(row, "max_value_heap", gather(seen, |value, _| Some(value) == largest).1))
        .and(expect(row, "zeros", zeros))
        .and(expect(row, "last_zero", last_zero))?;
    if ["rare_heaps", "last_rare_heap"].iter().all(|column| row.get(column).is_none()) {
        return Ok(());
    }
    let mask = u32::from(Space::parse_mask(row.text("mask"))?);
    let phase = match row.text("parity") {
        "true" => Some(game.phase().ok_or("the heap's parity cannot count in this game")?),
        _ => None,
    };
    let ones = |value: u32, parity| {
        u64::from((value & mask).count_ones()) + phase.map_or(0, |phase| parity + u64::from(phase))
    };
    let (rare, _, last_rare) = gather(seen, |value, parity| ones(value, parity) % 2 == 0);
    expect(row, "rare_heaps", rare).and(expect(row, "last_rare_heap", last_rare))
}

fn play(game: &Game, plain: &PlainSequence, row: Row, audit: &mut Audit) {
    let sum = |heaps: &[u64]| heaps.iter().try_fold(0, |sum, &heap| Some(sum ^ plain.value(heap)?));
    let position = row.list("position");
    let Some(value) = sum(&position) else { return };
    let wins = |text: &str| {
        let (heap, leaves) = text.split_once("->")?;
        let heap: u64 = heap.trim().parse().ok()?;
        let leaves: Vec<u64> = leaves
            .split_whitespace()
            .filter(|&part| part != "0")
            .map(str::parse)
            .try_collect()
            .ok()?;
        let is_legal = position.contains(&heap) && definition::is_move(game, heap, &leaves);
        Some(is_legal && value ^ sum(&[heap])? == sum(&leaves)?)
    };
    let winning_move = match row.text("move") {
        "" if value == 0 => Ok(()),
        text if wins(text) == Some(true) => Ok(()),
        text => Err(format!("`{text}` is not a winning move")),
    };
    let winner = if value == 0 { "previous" } else { "next" };
    audit.record(
        row,
        expect(row, "value", value).and(expect(row, "winner", winner)).and(winning_move),
    );
}
