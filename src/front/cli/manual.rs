//! `pitfall completions` and `pitfall man`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context as _, Result};

use super::context::Context;
use super::exit::Exit;
use crate::base::files;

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
    out: Option<PathBuf>,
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
            write_pages(program, &folder)
                .with_context(|| format!("cannot write into {}", folder.display()))?;
        } else {
            let mut page = Vec::new();
            clap_mangen::Man::new(program).render(&mut page)?;
            context.console.verbatim(&String::from_utf8_lossy(&page))?;
        }
        Ok(Exit::Done)
    }
}

/// Writes a page for every command, unless somebody else's file has the name of one.
fn write_pages(program: clap::Command, folder: &Path) -> Result<()> {
    let made = tempfile::tempdir()?;
    clap_mangen::generate_to(program, &made)?;
    let mut pages = Vec::new();
    for page in fs::read_dir(&made)? {
        let page = page?;
        let path = folder.join(page.file_name());
        files::ensure_replaceable(&path, "a manual page", |file| {
            io::read_to_string(file).is_ok_and(|text| text.contains("\n.TH pitfall"))
        })?;
        pages.push((path, fs::read(page.path())?));
    }
    pages
        .iter()
        .try_for_each(|(path, page)| files::replace(path, page))
}
