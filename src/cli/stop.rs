//! What a run that stops early says, and whether it asks to be run again.

use std::fs::{self, File};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use super::{Common, progress, tell};
use crate::batch::UNFINISHED;
use crate::reports::Status;
use crate::{Control, Error};

/// Reading more of a checkpoint than this would keep a stopped run from ending soon.
const SUMMARISED_BYTES: u64 = 100_000_000;

/// Tells of a run that a signal, its time limit or a lack of memory has stopped.
pub(super) fn report(error: &Error, common: &Common) {
    let cause = match error {
        Error::Cancelled => "stopped by a signal".to_owned(),
        Error::OutOfMemory(_) => {
            format!("{error}, so it needs a larger --memory, or a larger machine")
        }
        _ => error.to_string(),
    };
    let Some(control) = common.long_run.get() else { return tell(cause) };
    let folder = control.checkpoint.as_deref();
    if let Some(folder) = folder.filter(|_| should_run_again(error, control)) {
        let path = folder.join(UNFINISHED);
        if let Err(cause) = File::options().create(true).append(true).open(&path) {
            tell(format_args!("warning: {}", Error::file("write", &path)(cause)));
        }
    }
    tell(format_args!("{cause}; {}", advice(error, control)));
    if !common.quiet {
        summary(folder).iter().flat_map(|text| text.lines()).for_each(tell);
    }
}

/// A run that saved nothing new, or that lacked memory, would only end in the same way again.
fn should_run_again(error: &Error, control: &Control) -> bool {
    error.is_interruption() && control.has_saved.load(Relaxed)
}

fn advice(error: &Error, control: &Control) -> String {
    let Some(folder) = control.checkpoint.as_deref().map(Path::display) else {
        return "nothing was saved: --checkpoint DIR lets a run continue".to_owned();
    };
    let nothing_new = format!("nothing new was saved in {folder}");
    match error {
        _ if should_run_again(error, control) => {
            format!("the work is saved in {folder}: run the same command again to continue")
        }
        Error::TimeLimit => format!("{nothing_new}: it needs a longer --time-limit to get further"),
        Error::Cancelled => format!("{nothing_new}: it needs a longer run to get further"),
        _ if control.has_saved.load(Relaxed) => format!("the work so far is saved in {folder}"),
        _ => nothing_new,
    }
}

/// What the run has found, or with no checkpoint how far it got.
fn summary(folder: Option<&Path>) -> Option<String> {
    let Some(folder) = folder else {
        return progress::reached().map(|part| format!("done: {part}"));
    };
    let files = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    let journals = files.filter(|path| {
        path.ends_with("units") || path.extension().is_some_and(|ending| ending == "pages")
    });
    let bytes: u64 = journals.filter_map(|path| Some(path.metadata().ok()?.len())).sum();
    match bytes > SUMMARISED_BYTES {
        true => Some(format!("`mexhunt status {}` says what it holds", folder.display())),
        false => Status::read(folder).ok().map(|status| status.to_string()),
    }
}
