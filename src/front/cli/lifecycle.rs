//! `pitfall supersede`, `verify`, `refute`, `retire` and `stale`.

use anyhow::Result;
use serde_json::json;

use super::read::label;
use super::{Context, Exit, Output};
use crate::base::refusal::refuse;
use crate::base::{date, files};
use crate::git::Git;
use crate::plan::lifecycle::{Request, Step};
use crate::registry::policy::config;
use crate::registry::standing;
use crate::text;

/// Send an entry's readers to a newer one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall supersede 3f2b8c1e 7a1c9e2d")]
pub struct Supersede {
    /// The entry that is out of date
    old: String,
    /// The entry that replaces it
    new: String,
    #[command(flatten)]
    how: How,
}

/// Record that you reproduced an entry
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall verify 3f2b8c1e --by YOUR-LOGIN")]
pub struct Verify {
    /// An id, the start of one, or a file name
    id: String,
    /// Your pull request, for an entry that lists them in `verification_prs`
    #[arg(long, value_name = "OWNER/NAME#NUMBER", value_parser = pull_request)]
    pr: Option<(String, u64)>,
    #[command(flatten)]
    how: How,
}

/// Record that an entry did not reproduce on a model or version
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall refute 3f2b8c1e 'git 2.47'")]
pub struct Refute {
    /// An id, the start of one, or a file name
    id: String,
    /// The model or version that you tried
    #[arg(required_unless_present = "named_model")]
    model: Option<String>,
    /// The same, as an option
    #[arg(long = "model", value_name = "MODEL", conflicts_with = "model")]
    named_model: Option<String>,
    #[command(flatten)]
    how: How,
}

/// Withdraw an entry's advice, and keep its file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall retire 3f2b8c1e")]
pub struct Retire {
    /// An id, the start of one, or a file name
    id: String,
    #[command(flatten)]
    how: How,
}

/// List the entries that need verifying again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall stale --days 90")]
pub struct Stale {
    /// The age in days that counts as stale [default: `stale.days`, or 180]
    #[arg(long)]
    days: Option<u32>,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
struct How {
    /// Your GitHub login [default: Git's github.user or user.name, else your account's name]
    #[arg(long, value_name = "LOGIN")]
    by: Option<String>,
    /// Print the edited entry, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    output: Output,
}

fn pull_request(text: &str) -> Result<(String, u64), String> {
    let parsed = text.split_once('#').and_then(|(repo, number)| {
        Some((
            repo.parse::<crate::github::RepoName>().ok()?.to_string(),
            number.parse().ok()?,
        ))
    });
    parsed.ok_or_else(|| "write it as OWNER/NAME#NUMBER".to_owned())
}

impl Supersede {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        self.how.apply(
            context,
            self.old,
            Step::Supersede {
                successor: self.new,
            },
        )
    }
}

impl Verify {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        self.how
            .apply(context, self.id, Step::Verify { pull: self.pr })
    }
}

impl Refute {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        self.how.apply(
            context,
            self.id,
            Step::Refute {
                model: self.model.or(self.named_model).unwrap_or_default(),
            },
        )
    }
}

impl Retire {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        self.how.apply(context, self.id, Step::Retire)
    }
}

impl How {
    fn apply(self, context: &Context, entry: String, step: Step) -> Result<Exit> {
        let (root, registry) = (context.root()?, std::sync::Arc::new(context.registry()?));
        match (
            &step,
            registry.entries[registry.find_index(&entry)?].node("verification_prs"),
        ) {
            (Step::Verify { pull: None }, Some(_)) => refuse!(
                "this entry counts pull requests in `verification_prs`; open yours, then give it with --pr OWNER/NAME#NUMBER"
            ),
            (Step::Verify { pull: Some(_) }, None) => {
                context
                    .console
                    .note("warning: this entry has no `verification_prs`, so --pr is not recorded");
            }
            _ => {}
        }
        let account = || {
            ["USER", "USERNAME"]
                .into_iter()
                .find_map(|name| std::env::var(name).ok())
        };
        let by = self
            .by
            .or_else(|| Git::open(&root).ok()?.user())
            .or_else(account)
            .filter(|name| !name.trim().is_empty());
        let plan = Request {
            entry,
            step,
            by: by.unwrap_or_else(|| "anonymous".to_owned()),
        }
        .plan(&registry, date::today()?)?;
        let (path, markdown) = plan.entry();
        if !self.dry_run {
            files::replace(&root.join(path), markdown.as_bytes())?;
        }
        match (self.output.is_json(), self.dry_run) {
            (true, _) => context
                .console
                .json(json!({"id": plan.marker.get("entry"), "path": path, "markdown": markdown, "written": !self.dry_run}))?,
            (false, true) => context.console.print(markdown)?,
            (false, false) => context.console.print(&format!("Changed {path}.\n"))?,
        }
        Ok(Exit::Done)
    }
}

impl Stale {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let registry = context.registry()?;
        let configured = &registry.policy.config.stale;
        let stale = standing::stale_entries(
            &registry,
            &config::Stale {
                days: self.days.unwrap_or(configured.days),
                ..*configured
            },
            date::today()?,
        );
        if self.output.is_json() {
            let records = stale
                .iter()
                .map(|(entry, reason)| json!({"id": entry.id(), "title": entry.title(), "path": entry.path(), "reason": reason.to_string()}));
            context
                .console
                .json(json!({"entries": records.collect::<Vec<_>>()}))?;
        } else {
            let lines: String = stale
                .iter()
                .map(|(entry, reason)| format!("{}  [{reason}]\n", label(entry)))
                .collect();
            context.console.print(&format!(
                "{lines}{} of {} to verify again.\n",
                stale.len(),
                text::count(registry.entries.len(), "entry")
            ))?;
        }
        Ok(Exit::Done)
    }
}
