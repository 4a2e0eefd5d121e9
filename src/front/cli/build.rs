//! `pitfall build`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Context, Exit, Output, web_address};
use crate::base::date;
use crate::front::site::Site;
use crate::{registry, text};

/// Write the JSON API and the site
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  pitfall build --out _site --base-url https://OWNER.github.io/NAME"
)]
pub struct Args {
    /// The folder to write into; files that pitfall did not write are left alone
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Where the site will be, for the links in the feed and llms.txt
    #[arg(long, value_name = "URL", value_parser = web_address)]
    base_url: Option<url::Url>,
    /// The site's name
    #[arg(long, default_value = "Pitfalls")]
    title: String,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let entries = context.root()?.join(registry::FOLDER).canonicalize()?;
        let existing = std::path::absolute(&self.out)?
            .ancestors()
            .find_map(|folder| folder.canonicalize().ok());
        ensure!(
            existing.is_none_or(|folder| !folder.starts_with(&entries)),
            "--out is inside pitfalls/; give a folder outside it"
        );
        let base_url = self
            .base_url
            .map(|url| url.as_str().trim_end_matches('/').to_owned());
        let site = Site {
            registry: Arc::new(context.registry()?),
            title: text::excerpt(&self.title, 100),
            base_url,
            today: date::today()?,
        };
        let (files, entries) = (site.build(&self.out)?, site.registry.entries.len());
        if self.output.is_json() {
            context.console.json(
                json!({"entries": entries, "files": files, "out": self.out.to_string_lossy()}),
            )?;
        } else {
            context.console.print(&format!(
                "Wrote {} for {} to {}.\n",
                text::count(files, "file"),
                text::count(entries, "entry"),
                self.out.display()
            ))?;
        }
        Ok(Exit::Done)
    }
}
