//! Brings a cell back to the spelling that mexhunt writes, and orders cells.

use std::borrow::Cow;
use std::cmp::Ordering;

use itertools::Itertools;

use super::kind::Type;
use crate::octal::Game;

/// What people type where there is nothing to say.
const BLANKS: [&str; 9] = ["-", "–", "—", "?", "na", "n/a", "#n/a", "null", "nan"];
const THOUSANDS_MARKS: [char; 8] = [',', '.', ' ', '_', '\'', '’', '\u{a0}', '\u{202f}'];

/// The canonical spelling of a cell, or the reason why it has none.
pub(super) fn normalise(cell: Type, text: &str) -> Result<Cow<'_, str>, String> {
    if cell == Type::Number && is_plain_number(text) {
        return Ok(text.into());
    }
    // Spreadsheets and `format::inert` guard text with a leading quote, or as ="text".
    let text = text.trim();
    let guarded = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let text = guarded.or(text.strip_prefix('\'')).unwrap_or(text);
    if text.is_empty() || (cell != Type::Text && stands_for_blank(text)) {
        return Ok("".into());
    }
    Ok(match cell {
        Type::Number => whole_number(text)?.to_string().into(),
        Type::List if text.split(' ').all(is_plain_number) => text.into(),
        Type::List => list(text)?.into(),
        Type::Code => code(text)?.into(),
        Type::Flag => flag(text)?.into(),
        Type::Word => text.split_whitespace().join(" ").to_lowercase().into(),
        Type::Text => text.into(),
    })
}

pub(crate) fn stands_for_blank(text: &str) -> bool {
    BLANKS.iter().any(|blank| text.eq_ignore_ascii_case(blank))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_plain_number(text: &str) -> bool {
    is_digits(text) && text.len() < 20 && (text.len() == 1 || !text.starts_with('0'))
}

/// A whole number as a spreadsheet or a paper prints it: `12`, `12.0`, `1,798,261`, `5E+07`.
pub(crate) fn whole_number(text: &str) -> Result<u64, String> {
    let not_whole = || format!("`{text}` is not a whole number");
    let unsigned = text.strip_prefix('+').unwrap_or(text);
    let digits = if let Some((mantissa, exponent)) = unsigned.split_once(['e', 'E']) {
        let (whole, fraction) = shift_point(mantissa, exponent).ok_or_else(not_whole)?;
        let shown = mantissa.trim_end_matches('0').bytes().filter(u8::is_ascii_digit).count();
        if fraction.bytes().any(|digit| digit != b'0') {
            return Err(not_whole());
        } else if shown > 2 && mantissa.len() <= whole.len() {
            return Err(format!("`{text}` looks rounded: save the column with all its digits"));
        }
        whole
    } else {
        match unsigned.rsplit_once(['.', ',']) {
            Some((whole, "000")) if is_plain_number(whole) && whole.len() <= 3 && whole != "0" => {
                return Err(format!("`{text}` may mean {whole} or {whole}000: write one of them"));
            }
            Some((whole, "0" | "00")) => ungroup(whole),
            Some((whole, zeros)) if is_digits(whole) && zeros.bytes().all(|d| d == b'0') => {
                Some(whole.to_owned())
            }
            _ => ungroup(unsigned),
        }
        .ok_or_else(not_whole)?
    };
    digits.parse().map_err(|_| format!("`{text}` is too large"))
}

/// The digits of a number, without the marks between its thousands.
fn ungroup(text: &str) -> Option<String> {
    let Some(mark) = text.chars().find(|c| THOUSANDS_MARKS.contains(c)) else {
        return is_digits(text).then(|| text.to_owned());
    };
    let groups = text.split(mark).collect_vec();
    let leads = groups[0].len() <= 3 && !groups[0].starts_with('0');
    let grouped = groups.iter().all(|g| is_digits(g)) && groups[1..].iter().all(|g| g.len() == 3);
    (leads && grouped).then(|| groups.concat())
}

/// The digits before and after the point of `mantissa` times ten to the `exponent`.
fn shift_point(mantissa: &str, exponent: &str) -> Option<(String, String)> {
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let point = whole.len() as isize + isize::from(exponent.parse::<i8>().ok()?);
    let before = "0".repeat((1 - point).max(0) as usize);
    let after = "0".repeat((point - digits.len() as isize).max(0) as usize);
    let padded = is_digits(&digits).then(|| before + &digits + &after)?;
    let (whole, fraction) = padded.split_at(point.max(1) as usize);
    Some((whole.to_owned(), fraction.to_owned()))
}

fn list(text: &str) -> Result<String, String> {
    let bare = text.trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
    // A spreadsheet takes a list of one item for a number.
    let bare = bare.strip_suffix(".0").or(bare.strip_suffix(".00")).unwrap_or(bare);
    let items = bare.split(|c: char| c == ',' || c.is_whitespace()).filter(|i| !i.is_empty());
    let numbers: Result<Vec<u64>, _> = items.map(str::parse).collect();
    numbers.map(super::spaced).map_err(|_| format!("`{text}` is not a list of whole numbers"))
}

fn code(text: &str) -> Result<String, String> {
    let scientific = text.split_once(['e', 'E']).and_then(|(m, e)| shift_point(m, e));
    let game = match scientific {
        Some((whole, fraction)) => format!("{whole}.{fraction}").parse::<Game>(),
        None => text.parse(),
    };
    game.map(|game| game.to_string()).map_err(|cause| cause.to_string())
}

fn flag(text: &str) -> Result<&'static str, String> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "y" | "t" | "1" | "wahr" | "vrai" | "verdadero" => Ok("true"),
        "false" | "no" | "n" | "f" | "0" | "falsch" | "faux" | "falso" => Ok("false"),
        _ => Err(format!("`{text}` is neither true nor false")),
    }
}

/// The order of two canonical cells. Numbers go by size, also inside lists.
pub(super) fn compare(cell: Type, a: &str, b: &str) -> Ordering {
    fn by_size(list: &str) -> impl Iterator<Item = (usize, &str)> {
        list.split(' ').map(|number| (number.len(), number))
    }
    match cell {
        Type::Number | Type::List => by_size(a).cmp(by_size(b)),
        _ => a.cmp(b),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn spreadsheet_spellings_come_back() {
        for (cell, text, canonical) in [
            (Type::Code, "0,07", "0.07"),
            (Type::Code, "4", "4.0"),
            (Type::Code, "0", "0.0"),
            (Type::Code, "7e-05", "0.00007"),
            (Type::Code, "1,37E-01", "0.137"),
            (Type::Code, "Treblecross", "0.007"),
            (Type::Flag, "TRUE", "true"),
            (Type::Number, " 12.0", "12"),
            (Type::Number, "1,798,261", "1798261"),
            (Type::Number, "1.798.261,00", "1798261"),
            (Type::Number, "50,000,000", "50000000"),
            (Type::Number, "5E+07", "50000000"),
            (Type::Number, "5.00E+07", "50000000"),
            (Type::Number, "1.6384E+04", "16384"),
            (Type::List, "(0, 1,  2)", "0 1 2"),
        ] {
            assert_eq!(normalise(cell, text).as_deref(), Ok(canonical), "{text}");
        }
    }

    #[test]
    fn doubtful_numbers_are_refused() {
        for text in ["1.000", "1.5", "-3", "3.28226E+11", "1,23,456", "0.123", "1e30", "1e-1"] {
            assert!(normalise(Type::Number, text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn a_canonical_cell_stays_as_it_is(text in "[0-9eE.,+ ·_()-]{0,12}|\\PC{0,8}") {
            for cell in [Type::Number, Type::List, Type::Code, Type::Flag] {
                if let Ok(canonical) = normalise(cell, &text) {
                    prop_assert_eq!(normalise(cell, &canonical), Ok(canonical.clone()));
                }
            }
        }

        #[test]
        fn lists_are_ordered_as_numbers(a: Vec<u16>, b: Vec<u16>) {
            let spelt = [&a, &b].map(crate::report::spaced);
            prop_assert_eq!(compare(Type::List, &spelt[0], &spelt[1]), a.cmp(&b));
        }
    }
}
