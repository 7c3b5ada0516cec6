//! The folder of snapshots that goes with a table: one compressed file for each distinct game.
//! `docs/long-runs.md` specifies the format.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::packed::Packed;
use super::sequence::Sequence;
use super::snapshot::Snapshot;
use crate::base::atomic_file::replace_file;
use crate::base::memory;
use crate::heap::grundy::summary::Summary;
use crate::rules::Game;
use crate::{Control, Error, Result};

const FORMAT: u32 = 1;
const ENDING: &str = ".snapshot.gz";
/// A header is far shorter than this.
const LONGEST_HEADER: u64 = 1 << 12;

/// The first line of a file: the row that it belongs to, with the distinct game as its code.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Header {
    format: u32,
    pub(crate) game: Game,
    pub(crate) max_heap: u64,
    #[serde(flatten)]
    pub(crate) summary: Summary,
    /// The processor time that it saves.
    pub(crate) milliseconds: u64,
    /// How many bytes the second line has, and how many values follow that.
    bytes: u64,
    values: u64,
}

impl Header {
    pub(super) fn new(sequence: &Sequence, max_heap: u64, milliseconds: u64) -> Self {
        let (game, summary) = (sequence.game().clone(), sequence.summary(max_heap + 1));
        Self { format: FORMAT, game, max_heap, summary, milliseconds, bytes: 0, values: 0 }
    }
}

/// The file of one game.
pub(crate) struct Stored {
    game: Game,
    path: PathBuf,
}

impl Stored {
    /// Where it would be. A game whose name cannot be that of a file has none.
    pub(crate) fn of(folder: &Path, game: &Game) -> Option<Self> {
        let name = game.to_string();
        let is_plain =
            name.len() < 100 && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '.');
        (is_plain && game.is_octal())
            .then(|| Self { game: game.clone(), path: folder.join(name + ENDING) })
    }

    /// Those in a folder, in the order of their names.
    pub(crate) fn all_in(folder: &Path) -> Result<Vec<Self>> {
        if folder.join("question").exists() {
            return Err(Error::Invalid(format!(
                "{} is a checkpoint, and not a folder of snapshots: give it to --checkpoint",
                folder.display()
            )));
        }
        let entries = fs::read_dir(folder).map_err(Error::file("read the snapshots in", folder))?;
        let stored = |entry: fs::DirEntry| {
            let game: Game = entry.file_name().to_str()?.strip_suffix(ENDING)?.parse().ok()?;
            Self::of(folder, &game).filter(|it| it.path == entry.path())
        };
        let mut all: Vec<_> = entries.flatten().filter_map(stored).collect();
        all.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(all)
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn refuse(&self, cause: impl std::fmt::Display) -> Error {
        let name = self.path.display();
        Error::Invalid(format!(
            "the snapshot {name} is refused: {cause}; restore it, or delete it to redo its work"
        ))
    }

    /// The files of the `wanted` games in the control's folder, with their headers. It refuses any that is damaged.
    pub(crate) fn checked(
        control: &Control,
        wanted: impl Fn(&Game) -> bool,
    ) -> Result<Vec<(Self, Header)>> {
        let all = control.snapshots.as_deref().map_or(Ok(Vec::new()), Self::all_in)?.into_iter();
        all.filter(|it| wanted(&it.game)).map(|it| it.check().map(|header| (it, header))).collect()
    }

    /// Its header, once the whole file has passed its checksum.
    fn check(&self) -> Result<Header> {
        let (header, mut rest) = self.open()?;
        io::copy(&mut rest, &mut io::sink()).map_err(|cause| self.damaged(cause)).map(|_| header)
    }

    fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        self.refuse(format_args!("it is damaged ({cause})"))
    }

    /// Its header, and what follows that.
    pub(super) fn open(&self) -> Result<(Header, impl BufRead + use<>)> {
        let file = File::open(&self.path).map_err(Error::file("read", &self.path))?;
        let mut text = BufReader::new(GzDecoder::new(file));
        let line: serde_json::Value = self.line(&mut text, LONGEST_HEADER)?;
        if line["format"] != FORMAT {
            return Err(self
                .refuse(format_args!("this mexhunt cannot read its format, {}", line["format"])));
        }
        match serde_json::from_value::<Header>(line).map_err(|cause| self.damaged(cause))? {
            header if header.game == self.game => Ok((header, text)),
            header => Err(self.refuse(format_args!("it is of {}", header.game.short_name()))),
        }
    }

    fn line<T: DeserializeOwned>(&self, text: &mut impl BufRead, most: u64) -> Result<T> {
        let mut line = String::new();
        text.take(most).read_line(&mut line).map_err(|cause| self.damaged(cause))?;
        serde_json::from_str(&line).map_err(|cause| self.damaged(cause))
    }

    /// What follows the header.
    pub(super) fn read(&self, header: &Header, mut text: impl BufRead) -> Result<Snapshot> {
        let size = header.bytes.saturating_add(header.values.saturating_mul(2));
        memory::require(size.saturating_mul(3), format_args!("reading {}", self.path.display()))?;
        let (mut snapshot, mut bytes): (Snapshot, _) =
            (self.line(&mut text, header.bytes)?, Vec::new());
        text.take(2 * header.values + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| self.damaged(cause))?;
        if bytes.len() as u64 != 2 * header.values || snapshot.pages > 0 {
            return Err(self.damaged("it has another length than it says"));
        }
        let (low, high) = bytes.split_at(bytes.len() / 2);
        snapshot.first = Packed(
            low.iter().zip(high).map(|(&low, &high)| u16::from_le_bytes([low, high])).collect(),
        );
        Ok(snapshot)
    }

    /// Saves a sequence that has just passed the bound of its row, unless it is too large for the time that it saves.
    pub(crate) fn write(&self, sequence: &Sequence, header: Header) -> Result<bool> {
        let mut snapshot =
            sequence.brief_snapshot(usize::MAX).unwrap_or_else(|| sequence.snapshot(0));
        let Packed(values) = std::mem::replace(&mut snapshot.first, Packed(Vec::new()));
        let state =
            serde_json::to_string(&Snapshot { milliseconds: header.milliseconds, ..snapshot })
                .map_err(Error::invalid)?
                + "\n";
        // The state is mostly values too, with eight characters for three.
        if !is_worth_its_size((state.len() / 8 * 3 + values.len()) as u64, header.milliseconds) {
            return Ok(false);
        }
        let header = Header { bytes: state.len() as u64, values: values.len() as u64, ..header };
        let mut file = GzEncoder::new(Vec::new(), Compression::default());
        // The high bytes are nearly all alike, and so they compress far better apart from the low ones.
        let plane =
            |byte: usize| values.iter().map(|value| value.to_le_bytes()[byte]).collect::<Vec<_>>();
        let header = serde_json::to_string(&header).map_err(Error::invalid)? + "\n";
        let written = [header.into_bytes(), state.into_bytes(), plane(0), plane(1)]
            .iter()
            .try_for_each(|part| file.write_all(part));
        let bytes =
            written.and_then(|()| file.finish()).map_err(Error::file("write", &self.path))?;
        replace_file(&self.path, &bytes).map(|()| true)
    }
}

/// A value takes about a byte, and a game needs all of them back to its last rare heap, which may be very late.
fn is_worth_its_size(bytes: u64, milliseconds: u64) -> bool {
    const SMALL: u64 = 1_000_000;
    const BYTES_PER_MILLISECOND: u64 = 50;
    bytes <= SMALL.max(milliseconds.saturating_mul(BYTES_PER_MILLISECOND))
}
