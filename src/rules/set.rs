//! Finite sets as they are written: in full, or briefly for a row.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use itertools::Itertools;

use super::game::{Game, Rule};

const LARGEST_MEMBER: usize = 10_000_000;
const MOST_MEMBERS: usize = 1_000_000;
/// A row lists a set with no more members than this.
const MOST_LISTED: usize = 100;
/// It gives a larger one by its progressions, if there are no more than this.
const MOST_PROGRESSIONS: usize = 8;

/// The members, in ascending order. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Set {
    members: Arc<[usize]>,
    /// What stands for a large set in a row. Each of a million rows may need it.
    brief: Option<Arc<str>>,
}

impl Set {
    fn new(members: Arc<[usize]>) -> Self {
        let by_checksum = || {
            let checksum = crc32fast::hash(members.iter().join(",").as_bytes());
            format!("{} members to {} x{checksum:08x}", members.len(), members[members.len() - 1])
        };
        let brief = || progressions(&members).unwrap_or_else(by_checksum).into();
        Self { brief: (members.len() > MOST_LISTED).then(brief), members }
    }
}

impl Deref for Set {
    type Target = [usize];

    fn deref(&self) -> &[usize] {
        &self.members
    }
}

fn member(number: u64) -> Result<usize, String> {
    match usize::try_from(number) {
        Ok(member @ 1..=LARGEST_MEMBER) => Ok(member),
        _ => Err(no_member(number)),
    }
}

fn no_member(text: impl std::fmt::Display) -> String {
    format!("a member is a number from 1 to {LARGEST_MEMBER}, and `{text}` is not")
}

/// From numbers, ranges such as `1..9`, and progressions such as `1..100:3`.
pub(super) fn parse(text: &str) -> Result<Set, String> {
    // A first 0 would be a sign of thousands that were set apart.
    let number = |text: &str| match text.parse() {
        Ok(number) if !text.starts_with('0') => member(number),
        _ => Err(no_member(text)),
    };
    let mut set = BTreeSet::new();
    for item in text.split([',', ' ']).filter(|item| !item.is_empty()) {
        let (first, rest) = item.split_once("..").unwrap_or((item, item));
        let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
        let range = number(first)?..=number(last)?;
        if range.is_empty() {
            return Err(format!("the range {item} runs backwards"));
        }
        set.extend(range.step_by(number(step)?).take(MOST_MEMBERS + 1));
        if set.len() > MOST_MEMBERS {
            break;
        }
    }
    checked(set)
}

fn checked(set: BTreeSet<usize>) -> Result<Set, String> {
    match set.len() {
        0 => Err("its set is empty".to_owned()),
        1..=MOST_MEMBERS => Ok(Set::new(set.into_iter().collect())),
        _ => Err(format!("a set has at most {MOST_MEMBERS} members")),
    }
}

impl Game {
    /// The game in which a move takes one of these numbers of counters.
    ///
    /// # Errors
    ///
    /// Unless there are 1 to a million of them, each from 1 to 10^7.
    pub fn subtraction(members: impl IntoIterator<Item = u64>) -> crate::Result<Self> {
        let set = members.into_iter().map(member).try_collect().and_then(checked);
        Ok(Self { rule: Rule::Subtraction(set.map_err(crate::Error::Invalid)?), is_misere: false })
    }
}

#[cfg(feature = "reports")]
impl Game {
    /// The name for a row, if its set is too large to list: `S(1..89998:3)`, or else
    /// `S(1229 members to 9973 x0a1b2c3d)` with the CRC-32 of the list in its full name.
    pub(crate) fn brief_name(&self) -> Option<String> {
        let (Rule::Subtraction(set) | Rule::AllBut(set) | Rule::Passing(set, _)) = &self.rule
        else {
            return None;
        };
        let inside = set.brief.as_ref()?;
        Some(self.with_set(Set::new([1].into())).to_string().replace("(1)", &format!("({inside})")))
    }

    /// The game of such a name with a checksum. Its rows can be compared, but nothing can be computed.
    pub(crate) fn unlisted(name: &str) -> Option<Self> {
        let (start, inside) = name.strip_suffix(')')?.split_once('(')?;
        let (count, "members", "to", largest, checksum) = inside.split(' ').collect_tuple()? else {
            return None;
        };
        count
            .parse::<usize>()
            .ok()
            .zip(u32::from_str_radix(checksum.strip_prefix('x')?, 16).ok())?;
        let model: Self = format!("{start}({largest})").parse().ok()?;
        let (is_misere, name) = (model.is_misere, name.trim_start_matches(super::MISERE).into());
        Some(Self { rule: Rule::Unlisted(name, model.in_normal_play().into()), is_misere })
    }

    /// The same sort of game, with the members of another.
    pub(crate) fn with_members_of(&self, other: &Self) -> Self {
        match &other.rule {
            Rule::Subtraction(set) => self.with_set(set.clone()),
            _ => self.clone(),
        }
    }

    fn with_set(&self, set: Set) -> Self {
        let rule = match &self.rule {
            Rule::AllBut(_) => Rule::AllBut(set),
            Rule::Passing(_, passes) => Rule::Passing(set, *passes),
            _ => Rule::Subtraction(set),
        };
        Self { rule, is_misere: self.is_misere }
    }
}

/// `None` if there would be too many.
fn progressions(mut rest: &[usize]) -> Option<String> {
    let mut items = Vec::new();
    while let [first, others @ ..] = rest {
        let step = others.first().map_or(1, |second| second - first);
        let steps = rest.windows(2).take_while(|pair| pair[1] - pair[0] == step).count();
        let (item, count) = match (steps, step) {
            (0 | 1, _) => (first.to_string(), 1),
            (_, 1) => (format!("{first}..{}", rest[steps]), steps + 1),
            _ => (format!("{first}..{}:{step}", rest[steps]), steps + 1),
        };
        (items.len() < MOST_PROGRESSIONS).then(|| items.push(item))?;
        rest = &rest[count..];
    }
    Some(items.join(","))
}
