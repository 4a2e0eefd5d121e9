//! `pitfall stale`.

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Exit;
use super::label;
use super::output::Output;
use crate::base::date;
use crate::entry::{EntryId, EntryPath};
use crate::registry::policy::config;
use crate::registry::standing;
use crate::{text, view};

/// List the entries that need verifying again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall stale --days 90")]
pub struct Args {
    /// The age in days that counts as stale [default: `stale.days`, or 180]
    #[arg(long)]
    days: Option<u32>,
    #[command(flatten)]
    output: Output,
}

/// The JSON form of the result, which is a contract.
#[derive(Serialize)]
struct Listing<'a> {
    entries: Vec<Record<'a>>,
}

#[derive(Serialize)]
struct Record<'a> {
    id: &'a EntryId,
    title: &'a str,
    path: &'a EntryPath,
    reason: String,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let registry = context.registry()?;
        let today = date::today()?;
        let configured = &registry.policy.config.stale;
        let settings = config::Stale {
            days: self.days.unwrap_or(configured.days),
            ..*configured
        };
        let stale = standing::stale_entries(&registry, &settings, today);

        if self.output.is_json() {
            let records = stale.iter().map(|(entry, staleness)| Record {
                id: entry.id(),
                title: view::label(*entry, today),
                path: entry.path(),
                reason: staleness.to_string(),
            });
            context.console.json(Listing {
                entries: records.collect(),
            })?;
        } else {
            let mut page = String::new();
            for (entry, staleness) in &stale {
                page += &format!("{}  [{staleness}]\n", label::of(*entry, today));
            }
            page += &format!(
                "{} of {} to verify again.\n",
                stale.len(),
                text::count(registry.len(), "entry")
            );
            context.console.print(&page)?;
        }
        Ok(Exit::Done)
    }
}
