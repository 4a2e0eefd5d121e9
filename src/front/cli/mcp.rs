//! `pitfall mcp`.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::context::Context;
use super::exit::Exit;
use super::input::web_address;
use crate::front::mcp::{self, Settings};
use crate::github::RegistryName;

/// Serve the registry to an agent over MCP, on standard input and output
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pitfall --root path/to/registry mcp
  pitfall mcp --url https://OWNER.github.io/NAME --repo OWNER/NAME --allow-writes")]
pub struct Args {
    /// Read this published site instead of a checkout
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
        ensure!(
            !self.allow_writes || self.url.is_none() || self.repo.is_some(),
            "with --url, --allow-writes needs --repo OWNER/NAME"
        );
        mcp::run(Settings {
            root: context.root_unless(self.url.is_some())?,
            url: self.url,
            cache_time: Duration::from_secs(self.cache_seconds.into()),
            repo: self.repo,
            allow_writes: self.allow_writes,
        })?;
        Ok(Exit::Done)
    }
}
