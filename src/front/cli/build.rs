//! `pitfall build`.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Exit;
use super::input::web_address;
use super::output::Output;
use crate::base::date;
use crate::entry::{EntryId, EntryPath};
use crate::front::site::{self, Built, Repository, Settings};
use crate::github::RegistryName;
use crate::text;

const MAX_TITLE_LENGTH: usize = 100;

/// Write the JSON API and the site
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  pitfall build --out _site --repo OWNER/NAME --base-url https://OWNER.github.io/NAME"
)]
pub struct Args {
    /// The folder to write into; files that pitfall did not write are left alone
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Where the site will be, for the links in the feed, llms.txt and 404.html
    #[arg(long, value_name = "URL", value_parser = web_address)]
    base_url: Option<url::Url>,
    /// The repository where readers report errors and confirm or edit entries [default: GITHUB_REPOSITORY]
    #[arg(long, value_name = "OWNER/NAME")]
    repo: Option<RegistryName>,
    /// The site's name
    #[arg(long, default_value = "Pitfalls")]
    title: String,
    #[command(flatten)]
    output: Output,
}

/// The JSON output, which is a contract.
#[derive(Serialize)]
struct Summary<'a> {
    entries: usize,
    files: usize,
    out: Cow<'a, str>,
    withheld: Vec<WithheldRecord<'a>>,
}

#[derive(Serialize)]
struct WithheldRecord<'a> {
    id: Option<&'a EntryId>,
    path: &'a EntryPath,
    reason: String,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        site::ensure_outside_entries(&context.root()?, &self.out)?;
        let built = site::build(&context.registry()?, self.settings(context)?, &self.out)?;
        for entry in &built.withheld {
            context
                .console
                .note(&format!("warning: {}: {entry}", entry.path));
        }
        if self.output.is_json() {
            context
                .console
                .json(serde_json::to_value(self.summary(&built))?)?;
        } else {
            context.console.print(&format!(
                "Wrote {} for {} to {}.\n",
                text::count(built.files, "file"),
                text::count(built.entries, "entry"),
                self.out.display()
            ))?;
        }
        Ok(Exit::Done)
    }

    fn settings(&self, context: &Context) -> Result<Settings> {
        let base_url = self.base_url.as_ref();
        Ok(Settings {
            title: text::excerpt(&self.title, MAX_TITLE_LENGTH),
            base_url: base_url.map(|url| url.as_str().trim_end_matches('/').to_owned()),
            repository: Repository::find(self.repo.clone(), &context.root()?)?,
            today: date::today()?,
        })
    }

    fn summary<'a>(&'a self, built: &'a Built) -> Summary<'a> {
        let withheld = built.withheld.iter().map(|entry| WithheldRecord {
            id: entry.id.as_ref(),
            path: &entry.path,
            reason: entry.to_string(),
        });
        Summary {
            entries: built.entries,
            files: built.files,
            out: self.out.to_string_lossy(),
            withheld: withheld.collect(),
        }
    }
}
