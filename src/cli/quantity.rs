//! Ranges, durations and sizes, as people type them.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use fundu::{CustomDurationParser, CustomTimeUnit, TimeUnit};
use itertools::Itertools;

use crate::number::count;

/// A set of counts: `7`, `1..18` or `3,5,9..12`. Never empty, and never expanded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ranges(Vec<RangeInclusive<u64>>);

impl Ranges {
    /// The members in ascending order, each once.
    pub(crate) fn iter(&self) -> impl Iterator<Item = u64> + Clone + '_ {
        self.0.iter().cloned().flatten()
    }

    /// The runs of consecutive members, in ascending order.
    pub(crate) fn spans(&self) -> &[RangeInclusive<u64>] {
        &self.0
    }

    pub(crate) fn greatest(&self) -> u64 {
        *self.0[self.0.len() - 1].end()
    }

    pub(crate) fn count(&self) -> u128 {
        self.0.iter().map(|range| u128::from(range.end() - range.start()) + 1).sum()
    }
}

impl From<u64> for Ranges {
    fn from(member: u64) -> Self {
        Self(vec![member..=member])
    }
}

impl FromStr for Ranges {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range = |part: &str| {
            let (first, last) = part.split_once("..").unwrap_or((part, part));
            match (count(first)?, count(last.trim_start_matches('='))?) {
                (first, last) if first <= last => Ok((first, last)),
                (first, last) => Err(format!("`{part}` runs backwards: write {last}..{first}")),
            }
        };
        let ranges: Vec<_> = text.split(',').map(range).try_collect()?;
        let joined =
            ranges.into_iter().sorted().coalesce(|a, b| match b.0 <= a.1.saturating_add(1) {
                true => Ok((a.0, a.1.max(b.1))),
                false => Err((a, b)),
            });
        Ok(Self(joined.map(|(first, last)| first..=last).collect()))
    }
}

/// The canonical form: equal sets give equal text.
impl fmt::Display for Ranges {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let to_text = |range: &RangeInclusive<u64>| {
            [range.start(), range.end()].into_iter().dedup().join("..")
        };
        self.0.iter().map(to_text).format(",").fmt(f)
    }
}

/// A duration: `90` (seconds), `500ms`, `45s`, `20m`, `1h30m` or `2d`.
pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    const UNITS: [CustomTimeUnit; 5] = [
        CustomTimeUnit::with_default(TimeUnit::MilliSecond, &["ms"]),
        CustomTimeUnit::with_default(TimeUnit::Second, &["s"]),
        CustomTimeUnit::with_default(TimeUnit::Minute, &["m", "min"]),
        CustomTimeUnit::with_default(TimeUnit::Hour, &["h"]),
        CustomTimeUnit::with_default(TimeUnit::Day, &["d"]),
    ];
    let parser = CustomDurationParser::builder().time_units(&UNITS).parse_multiple(None);
    let parser = parser.allow_time_unit_delimiter().disable_exponent().disable_infinity().build();
    // The parser would take the 30 of `1h30` for seconds, and a person for minutes.
    let is_clear = text.trim().ends_with(char::is_alphabetic) || text.trim().parse::<f64>().is_ok();
    let parsed = parser.parse(text.trim()).ok().filter(|_| is_clear);
    parsed
        .and_then(|duration| duration.try_into().ok())
        .ok_or_else(|| format!("`{text}` is not a duration, such as 45s, 20m, 8h or 1d12h"))
}

/// A number of bytes: a count such as `300M` or `8G`, which may end in `B`, or `512MiB`. The crates
/// for sizes do not read counts such as `2^30`.
pub(crate) fn bytes(text: &str) -> Result<u64, String> {
    let lower = text.to_lowercase();
    let binary = |(unit, size)| count(lower.strip_suffix(unit)?).ok()?.checked_mul(size);
    [("kib", 1 << 10), ("mib", 1 << 20), ("gib", 1 << 30), ("tib", 1 << 40)]
        .into_iter()
        .find_map(binary)
        .or_else(|| count(lower.strip_suffix('b').unwrap_or(&lower)).ok())
        .ok_or_else(|| format!("`{text}` is not a size, such as 300M or 8G"))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn durations_and_sizes() {
        for (text, millis) in [
            ("90", 90_000),
            ("1h30m", 5_400_000),
            ("0.5s", 500),
            ("20ms", 20),
            (".5", 500),
            (" 1 min 2.s", 62_000),
        ] {
            assert_eq!(duration(text), Ok(Duration::from_millis(millis)));
        }
        for text in ["", "h", "8x", "1h30", "-1s"] {
            assert!(duration(text).is_err(), "{text}");
        }
        assert_eq!([bytes("300MB"), bytes("2GiB")], [Ok(300_000_000), Ok(2 << 30)]);
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn ranges_hold_what_was_typed(parts in prop::collection::vec((0..40u64, 0..6u64), 1..5)) {
            let typed = parts.iter().map(|(first, more)| format!("{first}..{}", first + more)).join(",");
            let expected: BTreeSet<_> = parts.iter().flat_map(|&(a, more)| a..=a + more).collect();
            let ranges: Ranges = typed.parse().unwrap();
            prop_assert_eq!(ranges.count(), expected.len() as u128);
            prop_assert!(ranges.iter().eq(expected));
            prop_assert_eq!(ranges.to_string().parse(), Ok(ranges));
        }

        #[test]
        fn any_text_gives_a_value_or_a_message(text in "[0-9.,^e_Mhms+é-]{0,24}") {
            let errors = [count(&text).err(), duration(&text).err(), bytes(&text).err()];
            for error in errors.into_iter().chain([text.parse::<Ranges>().err()]).flatten() {
                prop_assert!(error.starts_with('`'));
            }
        }
    }
}
