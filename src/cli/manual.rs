//! `mexhunt completions` and `man`

use clap::CommandFactory;

use super::{Cli, Common};
use crate::{Error, Result};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mexhunt completions bash > ~/.local/share/bash-completion/completions/mexhunt"
)]
pub(super) struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let (mut output, mut script) = (common.output()?, Vec::new());
        clap_complete::generate(self.shell, &mut Cli::command(), "mexhunt", &mut script);
        output.put(script)?;
        output.commit()
    }
}

/// Print the main man page, or write all of them into the folder that --out names
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mexhunt man | man -l -\n  mexhunt man --out ~/.local/share/man/man1"
)]
pub(super) struct Man {}

impl Man {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        if let Some(folder) = &common.out {
            let written = std::fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), folder));
            return written.map_err(Error::file("write into", folder));
        }
        let mut output = common.output()?;
        clap_mangen::Man::new(Cli::command())
            .render(&mut output)
            .map_err(|cause| output.failure(cause))?;
        output.commit()
    }
}
