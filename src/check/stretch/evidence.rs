//! What the check of one stretch found, and the line of text in which reports store it.
//!
//! The line ends with its CRC, which catches damage. Nothing can catch a forgery short of checking
//! the stretch again, so evidence is as trustworthy as the machine and the file that it comes from.

use super::super::crc;
use super::digest::Digest;
use std::str::FromStr;

/// The first word of a line. Its number is that of the layout.
const LAYOUT: &str = "stretch1";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Evidence {
    /// The `id` of its plan.
    pub(super) plan: Digest,
    pub(super) stretch: usize,
    /// The findings, or why the stretch could not be verified.
    pub(super) findings: Result<Findings, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Findings {
    /// The first values, as this stretch's process computed them.
    pub(super) first: Digest,
    /// The values that were held before the stretch's first heap, and after its last.
    pub(super) entry: Digest,
    pub(super) exit: Digest,
    pub(super) max_value: u16,
    /// The CRC of the stretch's share of the values in the claim's digest.
    pub(super) crc: u32,
    /// For a periodic claim, the compared windows that end in this stretch, in order.
    pub(super) compared: Vec<Digest>,
    /// For an open claim, the window that was looked for.
    pub(super) sought: Option<Digest>,
    /// The first heaps of its first two occurrences that end in this stretch.
    pub(super) occurrences: Vec<u64>,
    /// For the last stretch of an open claim, the longest repeat if it is settled.
    pub(super) repeat: Option<(u64, u64)>,
}

impl Evidence {
    /// Why the stretch could not be verified, if so. The claim is then sure to be unsettled.
    pub(crate) fn failure(&self) -> Option<&str> {
        self.findings.as_ref().err().map(String::as_str)
    }

    /// One line, with no commas or quotes.
    pub(crate) fn to_text(&self) -> String {
        let findings = match &self.findings {
            Ok(findings) => findings.to_text(),
            Err(reason) => format!("failed {reason}"),
        };
        let line = format!("{LAYOUT} {} {} {findings}", self.plan, self.stretch);
        format!("{line} {:08x}", crc::extend(0, line.as_bytes()))
    }

    /// Reads what `to_text` wrote. None if the text is damaged, or has another layout.
    pub(crate) fn from_text(text: &str) -> Option<Self> {
        let mut words = text.rsplit_once(' ')?.0.splitn(4, ' ').skip(1);
        let (plan, stretch) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        let rest = words.next()?;
        let findings = match rest.strip_prefix("failed ") {
            Some(reason) => Err(reason.into()),
            None => Ok(Findings::from_text(rest)?),
        };
        // This comparison tests the layout and the CRC too.
        Some(Self { plan, stretch, findings }).filter(|evidence| evidence.to_text() == text)
    }
}

impl Findings {
    fn to_text(&self) -> String {
        let Self { first, entry, exit, max_value, crc, .. } = self;
        let repeat = self.repeat.iter().flat_map(|&(period, length)| [period, length]);
        let lists =
            [list(&self.compared), list(self.sought), list(&self.occurrences), list(repeat)];
        format!("{first} {entry} {exit} {max_value} {crc} {}", lists.join(" "))
    }

    fn from_text(text: &str) -> Option<Self> {
        let words: Vec<&str> = text.split(' ').collect();
        let [first, entry, exit, max_value, crc, compared, sought, occurrences, repeat] =
            words.try_into().ok()?;
        Some(Self {
            first: first.parse().ok()?,
            entry: entry.parse().ok()?,
            exit: exit.parse().ok()?,
            max_value: max_value.parse().ok()?,
            crc: crc.parse().ok()?,
            compared: items(compared)?,
            sought: items(sought)?.pop(),
            occurrences: items(occurrences)?,
            repeat: <[u64; 2]>::try_from(items(repeat)?).ok().map(Into::into),
        })
    }
}

/// The items with slashes between them, or a dash if there are none.
fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { "-".into() } else { items.join("/") }
}

fn items<T: FromStr>(list: &str) -> Option<Vec<T>> {
    list.split('/').filter(|&item| item != "-").map(|item| item.parse().ok()).collect()
}
