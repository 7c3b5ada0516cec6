//! Reads a game in any of the literature's spellings, and prints it in one.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::Error;
use super::game::{Game, MAX_VALUE, Rule};

/// The most heaps that `couples:N` and `split:…` may exempt from the rules.
const MAX_PRESCRIBED: usize = 1_000_000;
pub(crate) const LONGEST_TITLE: usize = 30;
pub(crate) const POINTS: [char; 4] = ['.', ',', '·', '⋅'];

/// Names, without their case and punctuation.
const NAMES: [(&str, &str); 10] = [
    ("kayles", "0.77"),
    ("dawsonschess", "0.137"),
    ("dawsonchess", "0.137"),
    ("dawsonskayles", "0.07"),
    ("dawsonkayles", "0.07"),
    ("officers", "0.6"),
    ("shelovesme", "4.0"),
    ("shelovesmeshelovesmenot", "4.0"),
    ("couples", "couples:2"),
    ("couplesareforever", "couples:2"),
];

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let refuse = |cause: String| Error::Spelling(format!("`{text}` is not a game: {cause}"));
        if text.starts_with(|c: char| c.is_ascii_digit() || POINTS.contains(&c)) {
            return match text {
                "4!" | "4!." | "4!.0" => Ok(Self(Rule::Grundy)),
                _ => Self::trimmed(digits(text).map_err(refuse)?).checked(),
            };
        }
        let lower = text.to_lowercase();
        match lower.split_once(':') {
            Some(("couples", largest)) => couples(largest).map(Self).map_err(refuse),
            Some(("split", values)) => split(values).map(Self).map_err(refuse),
            _ => match lower.replace(|c: char| !c.is_alphanumeric(), "").as_str() {
                "grundy" | "grundys" | "grundysgame" => Ok(Self(Rule::Grundy)),
                "treblecross" => Ok(Self(Rule::Treblecross)),
                name => match NAMES.iter().find(|(known, _)| *known == name) {
                    Some((_, code)) => code.parse(),
                    None => Err(refuse(
                        "try a code such as 0.07, kayles, dawsons-chess, dawsons-kayles, \
                         treblecross, officers, she-loves-me, grundy, couples, couples:N or \
                         split:2,3,3,2,1; `mexhunt heap` takes other games"
                            .to_owned(),
                    )),
                },
            },
        }
    }
}

fn digits(code: &str) -> Result<Vec<u8>, String> {
    let (lead, rest) = code.split_once(POINTS).unwrap_or((code, ""));
    if let Some(bad) = lead.chars().chain(rest.chars()).find(|c| !c.is_digit(8)) {
        let is_wider = bad.is_ascii_alphanumeric() || "![".contains(bad);
        let hint = if is_wider { "; `mexhunt heap` takes other codes" } else { "" };
        return Err(format!("`{bad}` is not an octal digit{hint}"));
    }
    let lead = match lead {
        "" if rest.is_empty() => return Err("it has no digits".to_owned()),
        "" | "0" => 0,
        "4" => 4,
        _ if lead == code => return Err(format!("a code needs its point, as in 0.{code}")),
        _ => return Err("the digit before the point is 0 or 4".to_owned()),
    };
    Ok([lead].into_iter().chain(rest.bytes().map(|digit| digit - b'0')).collect())
}

fn couples(largest: &str) -> Result<Rule, String> {
    match largest.trim().parse() {
        Ok(largest @ 1..=MAX_PRESCRIBED) => Ok(Rule::Couples(largest)),
        _ => Err(format!("N in couples:N is a number from 1 to {MAX_PRESCRIBED}")),
    }
}

fn split(values: &str) -> Result<Rule, String> {
    let values = values.split(',').flat_map(|part| part.trim().split(' '));
    match values.map(str::parse::<u16>).collect::<Result<Vec<_>, _>>() {
        Ok(values) if values.len() <= MAX_PRESCRIBED && values.iter().all(|&v| v <= MAX_VALUE) => {
            Ok(Rule::Split(values))
        }
        _ => Err(format!("split: takes 1 to {MAX_PRESCRIBED} values, each from 0 to {MAX_VALUE}")),
    }
}

/// The games by name, or by a checksum of their names if there are many. Checkpoints hold this.
pub(crate) fn describe(games: &[impl fmt::Display]) -> String {
    const LONGEST: usize = 120;
    match games.iter().join(" ") {
        names if names.len() <= LONGEST => names,
        names => format!(
            "({} games with checksum {:08x})",
            games.len(),
            crc32fast::hash(names.as_bytes())
        ),
    }
}

/// The number of games in such a description, which flags may follow.
#[cfg(feature = "reports")]
pub(crate) fn count_described(text: &str) -> Option<usize> {
    match text.strip_prefix('(') {
        Some(counted) => counted.split(' ').next()?.parse().ok(),
        None => Some(text.split_whitespace().take_while(|word| !word.starts_with("--")).count()),
    }
}

impl Game {
    /// The name for a title.
    pub(crate) fn short_name(&self) -> String {
        abridge(&self.to_string(), LONGEST_TITLE)
    }
}

/// A name, with a long list of digits or values cut short.
pub(crate) fn abridge(name: &str, length: usize) -> String {
    match name.chars().count() > length {
        true => name.chars().take(length - 3).chain("...".chars()).collect(),
        false => name.to_owned(),
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Rule::Octal(digits) if digits.len() == 1 => write!(f, "{}.0", digits[0]),
            Rule::Octal(digits) => write!(f, "{}.{}", digits[0], digits[1..].iter().format("")),
            Rule::Treblecross => f.write_str("treblecross"),
            Rule::Grundy => f.write_str("grundy"),
            Rule::Couples(2) => f.write_str("couples"),
            Rule::Couples(largest) => write!(f, "couples:{largest}"),
            Rule::Split(values) => write!(f, "split:{}", values.iter().format(",")),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn usual_spellings() {
        for (canonical, spellings) in [
            ("0.07", &["0.07", ".07", "·07", "0·07", "0,07", "0.070", "Dawson's Kayles"][..]),
            ("4.0", &["4", "4.", "4.00", "she-loves-me"]),
            ("0.0", &["0", "0.", ".0"]),
            ("0.77", &["Kayles"]),
            ("0.137", &["dawsons-chess"]),
            ("treblecross", &["Treble cross"]),
            ("0.6", &["OFFICERS"]),
            ("grundy", &["4!.0", "Grundy's game"]),
            ("couples", &["couples:2", "Couples-are-Forever"]),
            ("split:2,3,1", &["split:2, 3, 1", "split:2 3 1"]),
        ] {
            for spelling in spellings {
                assert_eq!(spelling.parse::<Game>().unwrap().to_string(), canonical);
            }
        }
    }

    #[test]
    fn refusals_name_the_cause() {
        for (text, cause) in [
            ("0.8", "`8` is not an octal digit"),
            ("77", "as in 0.77"),
            ("2.7", "0 or 4"),
            (".", "no digits"),
            ("couples:0", "from 1 to"),
            ("split:1,40000", "from 0 to 32767"),
            ("chess", "try a code"),
            (&format!("0.{}", "7".repeat(256)), "at most 255 digits"),
        ] {
            let message = text.parse::<Game>().unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn what_parses_prints_as_the_same_game(text in "(split:|couples:|[04]?[.,·])?[0-8,é!]{0,5}") {
            if let Ok(game) = text.parse::<Game>() {
                prop_assert_eq!(game.to_string().parse::<Game>().unwrap(), game);
            }
        }
    }
}
