//! What the checkpoint of a census holds.

use hashbrown::HashMap;
use itertools::Itertools;

use super::pass::Outcome;
use super::{Entry, Roster};
use crate::Result;
use crate::batch::{Archive, Saved};
use crate::octal::sequence::Extent;
use crate::octal::{Game, spelling, spoilt};

pub(crate) struct Held {
    /// How many codes the question has.
    pub(crate) codes: usize,
    /// The deepest entry of each code that has one, in ascending order.
    pub(crate) entries: Vec<Entry>,
    /// The last heap in each snapshot, with its class, the deepest first.
    pub(crate) snapshots: Vec<(u64, String)>,
}

impl Held {
    pub(crate) fn read(archive: &Archive) -> Result<Self> {
        let mut entries = HashMap::<String, Entry>::new();
        let game = |text: &str| text.parse::<Game>().map_err(|_| archive.unknown(text));
        let class = |label: &str| label.split(' ').nth(1).unwrap_or(label).to_owned();
        let mut bound = 0;
        archive.for_each_outcome(&mut |saved: Saved<Outcome>| {
            if spoilt::is_suspect(&game(&class(&saved.unit))?, &saved) {
                return Ok(());
            }
            let Outcome { max_heap, games, left_at, .. } = saved.result;
            bound = bound.max(max_heap);
            for (code, finding) in games {
                let entry = Entry::new(game(&code)?, finding, left_at.unwrap_or(max_heap));
                if entries.get(&code).is_none_or(|old| old.reach() < entry.reach()) {
                    entries.insert(code, entry);
                }
            }
            Ok(())
        })?;
        // A period from the cheap pass holds at the census's own bound too.
        let periodic = entries.values_mut().filter(|entry| entry.period.is_some());
        periodic.for_each(|entry| entry.max_heap = bound);
        let mut snapshots = Vec::new();
        for saved in archive.snapshots::<Extent>()? {
            snapshots.push((saved.result.shown.saturating_sub(1), class(&saved.unit)));
        }
        snapshots.sort_unstable_by(|a, b| b.cmp(a));
        let entries = entries.into_iter().sorted_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(Self {
            codes: count_codes(archive).ok_or_else(|| archive.unknown(&archive.question))?,
            entries: entries.map(|(_, entry)| entry).collect(),
            snapshots,
        })
    }
}

fn count_codes(archive: &Archive) -> Option<usize> {
    let Some(digits) = archive.flag("--digits") else {
        return spelling::count_described(archive.question.strip_prefix("octal solve ")?);
    };
    let leads: Vec<u8> =
        archive.flag("--lead")?.split(',').map(str::parse::<u8>).try_collect().ok()?;
    Some(Roster::codes(digits.parse().ok()?, super::MOST_DIGITS, &leads).ok()?.len())
}
