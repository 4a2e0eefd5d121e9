//! `pitfall init`.

use std::path::Path;

use anyhow::Result;
use url::Url;

use super::context::Context;
use super::exit::Exit;
use super::input::web_address;
use super::output::Output;
use crate::front::scaffold::{Action, Scaffold, Written};

/// Make a repository a registry. Nothing is overwritten
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall init --action OWNER/pitfall@COMMIT")]
pub struct Args {
    /// Where the workflows get pitfall from; pin it to a full commit id [default: this release]
    #[arg(long, value_name = "OWNER/REPO@REF")]
    action: Option<Action>,
    /// Also write .breadcrumb.json, pointing agents at this `pitfall serve`
    #[arg(long, value_name = "URL", value_parser = web_address)]
    endpoint: Option<Url>,
    /// A site that the endpoint takes reports about; repeat for more [default: the endpoint's own]
    #[arg(long = "origin", value_name = "URL", value_parser = web_address, requires = "endpoint")]
    origins: Vec<Url>,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let scaffold = Scaffold {
            action: self.action.unwrap_or_default(),
            endpoint: self.endpoint,
            origins: self.origins,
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
    for path in &written.created {
        page += &format!("created {path}\n");
    }
    for path in &written.kept {
        page += &format!("kept    {path}\n");
    }
    page += "\nLeft to do:\n";
    for (number, step) in (1..).zip(&written.next) {
        page += &format!("  {number}. {step}\n");
    }
    page
}
