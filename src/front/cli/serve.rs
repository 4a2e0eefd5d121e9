//! `pitfall serve`.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::context::Context;
use super::exit::Exit;
use super::input::web_address;
use crate::front::serve::{self, Settings, Tokens};
use crate::github::RegistryName;

/// Take Breadcrumb reports over HTTP, and publish them as drafts
#[derive(clap::Args)]
#[command(after_help = "\
To ask senders for a bearer token, list the tokens in PITFALL_SERVE_TOKENS, with commas between.

Example:
  pitfall serve --spool reports.db --repo OWNER/NAME")]
pub struct Args {
    /// The address to listen on; port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8787", value_parser = socket_address)]
    listen: SocketAddr,
    /// The SQLite file that keeps accepted reports; it is made if absent
    #[arg(long, value_name = "FILE")]
    spool: PathBuf,
    /// Open draft pull requests here, instead of committing to local branches
    #[arg(long, value_name = "OWNER/NAME[/FOLDER]")]
    repo: Option<RegistryName>,
    /// Write an execution receipt into this folder for each attempt to publish
    #[arg(long, value_name = "DIR")]
    receipts: Option<PathBuf>,
    /// The address that senders use, for the manifest
    #[arg(long, value_name = "URL", value_parser = web_address)]
    public_url: Option<url::Url>,
    /// Take the client's address from X-Forwarded-For; only behind a proxy that sets it
    #[arg(long)]
    trust_proxy: bool,
    /// Connections served at once
    #[arg(long, value_name = "N", default_value_t = 512, value_parser = clap::value_parser!(u16).range(1..))]
    max_connections: u16,
    /// Refuse reports once the spool holds this much
    #[arg(long, value_name = "MIB", default_value_t = 1024)]
    max_spool_mib: u32,
    /// How often to look for newly merged entries, or whether a waiting report can have a draft
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    refresh_seconds: u32,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let settings = Settings {
            tokens: Tokens::from_environment()?,
            root: context.root_unless(self.repo.is_some())?,
            listen: self.listen,
            spool: self.spool,
            max_spool_bytes: i64::from(self.max_spool_mib) << 20,
            repo: self.repo,
            receipts: self.receipts,
            public_url: self.public_url,
            trust_proxy: self.trust_proxy,
            max_connections: self.max_connections.into(),
            refresh: Duration::from_secs(self.refresh_seconds.into()),
        };
        let console = context.console;
        serve::run(settings, move |line| console.note(line))?;
        Ok(Exit::Done)
    }
}

fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    let first = text
        .to_socket_addrs()
        .ok()
        .and_then(|mut addresses| addresses.next());
    first.ok_or("write it as HOST:PORT, such as 127.0.0.1:8787")
}
