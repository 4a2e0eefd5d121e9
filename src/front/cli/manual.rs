//! `pitfall completions` and `pitfall man`.

use anyhow::Result;
use clap::CommandFactory;

use super::{Cli, Context, Exit};

/// Print a shell's completions
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  pitfall completions bash > ~/.local/share/bash-completion/completions/pitfall"
)]
pub struct Completions {
    shell: clap_complete::Shell,
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall man | man -l -")]
pub struct Man {
    /// Write a page for every command into this folder instead
    #[arg(long, value_name = "DIR")]
    out: Option<std::path::PathBuf>,
}

impl Completions {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "pitfall", &mut script);
        context
            .console
            .raw(&String::from_utf8_lossy(&script))
            .map(|()| Exit::Done)
    }
}

impl Man {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        if let Some(folder) = self.out {
            let write = std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder));
            return anyhow::Context::with_context(write, || {
                format!("cannot write into {}", folder.display())
            })
            .map(|()| Exit::Done);
        }
        let mut page = Vec::new();
        clap_mangen::Man::new(Cli::command()).render(&mut page)?;
        context
            .console
            .raw(&String::from_utf8_lossy(&page))
            .map(|()| Exit::Done)
    }
}
