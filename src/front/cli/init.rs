//! `pitfall init`.

use std::path::Path;

use anyhow::Result;
use url::Url;

use super::context::Context;
use super::exit::Exit;
use super::input::web_address;
use super::output::Output;
use crate::front::scaffold::{Action, Scaffold, Written};

/// Start a registry in this repository, or in a folder of it
#[derive(clap::Args)]
#[command(after_help = "\
It is safe to run again. A file that is there is kept; only --action changes one, where it names pitfall.

Examples:
  pitfall init --action OWNER/pitfall@COMMIT
  pitfall --root docs/kb init --action OWNER/pitfall@COMMIT")]
pub struct Args {
    /// Where the workflows get pitfall from; pin it to a full commit id [default: this release]
    #[arg(long, value_name = "OWNER/REPO@REF")]
    action: Option<Action>,
    /// Also write .breadcrumb.json, pointing agents at this `pitfall serve`
    #[arg(long, value_name = "URL", value_parser = web_address)]
    endpoint: Option<Url>,
    /// Take reports only about this site; repeat for more [default: any site]
    #[arg(long = "origin", value_name = "URL", value_parser = web_address)]
    origins: Vec<Url>,
    /// Publish the entries on GitHub Pages, even if that replaces the repository's own site
    #[arg(long)]
    pages: bool,
    /// Run entries' reproductions on GitHub: weekly, and on `/pitfall reproduce`
    #[arg(long)]
    reproduce: bool,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let scaffold = Scaffold {
            action: self.action,
            endpoint: self.endpoint,
            origins: self.origins,
            pages: self.pages,
            reproduce: self.reproduce,
        };
        let written = scaffold.write(context.root.as_deref().unwrap_or(Path::new(".")))?;
        if self.output.is_json() {
            context.console.json(written)?;
        } else {
            context.console.print(&page(&written))?;
        }
        Ok(Exit::Done)
    }
}

fn page(written: &Written) -> String {
    let mut page = String::new();
    if !written.folder.is_empty() {
        page += &format!(
            "The registry is in {}. These paths start at the top of the repository.\n\n",
            written.folder
        );
    }
    for path in &written.created {
        page += &format!("created {path}\n");
    }
    for path in &written.kept {
        let is_updated = written.updated.contains(path);
        let verb = if is_updated { "updated" } else { "kept" };
        page += &format!("{verb:7} {path}\n");
    }
    page += "\nLeft to do:\n";
    for (number, step) in (1..).zip(&written.next) {
        page += &format!("  {number}. {step}\n");
    }
    page
}
