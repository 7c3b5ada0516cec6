//! The sequences that `pure check` and `pure family --discover` are given.

use std::io::{IsTerminal, stdin};
use std::path::Path;

use crate::cli::options::Common;
use crate::reports::pure::PureList;
use crate::table::Output;
use crate::table::read::Text;
use crate::{Error, Result, pure};

/// One sequence in the `words` of the command line, or else those of a file or of stdin. It also opens
/// the output, which may not replace that file.
pub(super) fn sequences(
    words: &[String],
    file: Option<&Path>,
    common: &Common,
) -> Result<(Vec<Vec<u64>>, Output)> {
    let file = match file {
        Some(file) => file,
        None if !words.is_empty() && words != ["-"] => {
            return Ok((vec![pure::sequence(&words.join(" "))?], common.output()?));
        }
        None if words.is_empty() && stdin().is_terminal() => {
            return Err(Error::invalid("give the values, or --file FILE"));
        }
        None => Path::new("-"),
    };
    let output = common.output_sparing([file])?;
    Ok((Text::read(file)?.sequences(PureList::sequence, pure::sequence)?, output))
}
