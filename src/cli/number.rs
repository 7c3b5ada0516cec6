//! Counts, ranges, durations and sizes, as people type them.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use itertools::Itertools;

/// A count: `50000000`, `50_000_000`, `50M`, `5e7` or `2^26`.
pub(crate) fn count(text: &str) -> Result<u64, String> {
    let bare = text.trim().replace('_', "").to_lowercase();
    let suffix = |(letter, zeros)| Some((bare.strip_suffix(letter)?, zeros));
    let suffixed =
        [('k', "3"), ('m', "6"), ('g', "9"), ('b', "9"), ('t', "12")].into_iter().find_map(suffix);
    let value = match bare.split_once('^') {
        Some((base, exponent)) => power(base, exponent),
        None => {
            let (mantissa, exponent) = suffixed.or(bare.split_once('e')).unwrap_or((&bare, "0"));
            scaled(mantissa, exponent)
        }
    };
    match value.map(u64::try_from) {
        Some(Ok(value)) => Ok(value),
        Some(Err(_)) => Err(format!("`{text}` is too large: a count is below 2^64")),
        None => Err(format!("`{text}` is not a count, such as 500, 50M, 5e7 or 2^26")),
    }
}

/// Digits as a number, which saturates so that a huge count is told from a malformed one.
fn digits(text: &str) -> Option<u128> {
    let valid = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    valid.then(|| text.parse().unwrap_or(u128::MAX))
}

fn power(base: &str, exponent: &str) -> Option<u128> {
    Some(digits(base)?.saturating_pow(digits(exponent)?.min(200) as u32))
}

/// `mantissa` times ten to the `exponent`, if that is whole.
fn scaled(mantissa: &str, exponent: &str) -> Option<u128> {
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    // `1.000` is a thousand to some and one to others.
    let zeros = digits(exponent.trim_start_matches('+'))?.checked_sub(fraction.len() as u128)?;
    Some(digits(&[whole, fraction].concat())?.saturating_mul(power("10", &zeros.to_string())?))
}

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

/// The canonical spelling: equal sets give equal text.
impl fmt::Display for Ranges {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let spell = |range: &RangeInclusive<u64>| {
            [range.start(), range.end()].into_iter().dedup().join("..")
        };
        self.0.iter().map(spell).format(",").fmt(f)
    }
}

/// A duration: `90` (seconds), `500ms`, `45s`, `20m`, `1h30m` or `2d`.
pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    let malformed = || format!("`{text}` is not a duration, such as 45s, 20m, 8h or 1d12h");
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let (mut rest, mut seconds) = (text.trim(), 0.0);
    loop {
        let (number, tail) = rest.split_at(rest.find(|c| !is_numeric(c)).unwrap_or(rest.len()));
        let (unit, tail) = tail.split_at(tail.find(is_numeric).unwrap_or(tail.len()));
        let unit = match unit.trim() {
            "" if number == text.trim() => 1.0,
            "ms" => 0.001,
            "s" => 1.0,
            "m" | "min" => 60.0,
            "h" => 3600.0,
            "d" => 86_400.0,
            _ => return Err(malformed()),
        };
        seconds += unit * number.parse::<f64>().map_err(|_| malformed())?;
        rest = tail;
        if rest.is_empty() {
            return Duration::try_from_secs_f64(seconds).map_err(|_| malformed());
        }
    }
}

/// A number of bytes: a count such as `300M` or `8G`, which may end in `B`, or `512MiB`.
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
    fn counts() {
        for text in ["50000000", "50_000_000", "50M", "5e7", "0.05G", "5E+7", "50000k"] {
            assert_eq!(count(text), Ok(50_000_000), "{text}");
        }
        assert_eq!(count("2^26"), Ok(1 << 26));
        for text in ["", "-1", "1.5", "1.000", "2^64", "1e20", "5x", "M", "1e", "2^", "9^999999"] {
            assert!(count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn durations_and_sizes() {
        for (text, millis) in [("90", 90_000), ("1h30m", 5_400_000), ("0.5s", 500), ("20ms", 20)] {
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
