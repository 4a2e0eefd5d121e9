//! `pitfall completions` and `pitfall man`.

use anyhow::{Context as _, Result};

use super::context::Context;
use super::exit::Exit;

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
    pub(super) fn run(self, context: &Context, mut program: clap::Command) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "pitfall", &mut script);
        context
            .console
            .verbatim(&String::from_utf8_lossy(&script))?;
        Ok(Exit::Done)
    }
}

impl Man {
    pub(super) fn run(self, context: &Context, program: clap::Command) -> Result<Exit> {
        if let Some(folder) = self.out {
            std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(program, &folder))
                .with_context(|| format!("cannot write into {}", folder.display()))?;
        } else {
            let mut page = Vec::new();
            clap_mangen::Man::new(program).render(&mut page)?;
            context.console.verbatim(&String::from_utf8_lossy(&page))?;
        }
        Ok(Exit::Done)
    }
}
