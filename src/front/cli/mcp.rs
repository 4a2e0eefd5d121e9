//! `pitfall mcp`.

use std::time::Duration;

use anyhow::Result;

use super::context::{Context, current_folder};
use super::exit::Exit;
use super::input::web_address;
use crate::front::mcp::{self, Settings};
use crate::github::RegistryName;
use crate::sources::Reach;

/// Serve the registry and the sources to an agent over MCP, on standard input and output
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pitfall mcp
  pitfall --root path/to/registry mcp
  pitfall mcp --url https://OWNER.github.io/NAME --repo OWNER/NAME --allow-writes")]
pub struct Args {
    /// Read this published site instead of the sources, after any --root
    #[arg(long, value_parser = web_address)]
    url: Option<url::Url>,
    /// How long a site's copy is used before it is fetched again
    #[arg(long, value_name = "SECONDS", default_value_t = 3600)]
    cache_seconds: u32,
    /// Let the writing tools open draft pull requests, or local branches without --repo
    #[arg(long)]
    allow_writes: bool,
    /// Where pull requests go
    #[arg(long, value_name = "OWNER/NAME[/FOLDER]")]
    repo: Option<RegistryName>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let has_site = self.url.is_some();
        let root = context.root_unless(has_site || context.root.is_none())?;
        let reach = match (&context.root, has_site) {
            (Some(_), _) => context.root().ok().map(Reach::Only),
            (None, true) => None,
            (None, false) => Some(Reach::Around(current_folder()?)),
        };
        mcp::run(Settings {
            root,
            reach,
            url: self.url,
            cache_time: Duration::from_secs(self.cache_seconds.into()),
            repo: self.repo,
            allow_writes: self.allow_writes,
        })?;
        Ok(Exit::Done)
    }
}
