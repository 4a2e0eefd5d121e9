//! `pitfall supersede`, `verify`, `refute`, `retire` and `restore`.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::changes::Changes;
use super::context::Context;
use super::exit::Exit;
use crate::base::date;
use crate::git::Git;
use crate::github::RepoName;
use crate::plan::lifecycle::{self, Planned, PullReference, Request, Step};
use crate::registry::Registry;
use crate::sources::{Library, Reach};
use crate::view::EntryView;

/// Send an entry's readers to a newer one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall supersede 3f2b8c1e 7a1c9e2d")]
pub struct Supersede {
    /// The entry that is out of date. One from a source is copied into this registry
    old: String,
    /// The entry that replaces it
    new: String,
    #[command(flatten)]
    options: Options,
}

/// Record that you reproduced these entries
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall verify 3f2b8c1e 7a1c9e2d --by YOUR-LOGIN")]
pub struct Verify {
    /// Each an id, the start of one, or a file name
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    /// Your pull request, for an entry that lists them in `verification_prs`
    #[arg(long, value_name = "OWNER/NAME#NUMBER", value_parser = pull_request)]
    pr: Option<PullReference>,
    #[command(flatten)]
    options: Options,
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
    options: Options,
}

/// Withdraw an entry's advice, and keep its file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall retire 3f2b8c1e 'The fix corrupts the index.'")]
pub struct Retire {
    /// An id, the start of one, or a file name
    id: String,
    /// Why, as readers will be told
    reason: Vec<String>,
    /// The same, as an option
    #[arg(long = "reason", value_name = "REASON", conflicts_with = "reason")]
    named_reason: Option<String>,
    #[command(flatten)]
    options: Options,
}

/// Undo `retire` or `supersede`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall restore 3f2b8c1e")]
pub struct Restore {
    /// An id, the start of one, or a file name
    id: String,
    #[command(flatten)]
    options: Options,
}

/// The options that every step takes.
#[derive(clap::Args)]
struct Options {
    /// Your GitHub login [default: Git's github.user or user.name, else your account's name]
    #[arg(long, value_name = "LOGIN")]
    by: Option<String>,
    #[command(flatten)]
    changes: Changes,
}

impl Supersede {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        self.options.take_step(
            context,
            vec![self.old],
            Step::Supersede {
                successor: self.new,
            },
        )
    }
}

impl Verify {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        self.options
            .take_step(context, self.ids, Step::Verify { pull: self.pr })
    }
}

impl Refute {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let model = self.model.or(self.named_model).unwrap_or_default();
        self.options
            .take_step(context, vec![self.id], Step::Refute { model })
    }
}

impl Retire {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let reason = self.named_reason.unwrap_or_else(|| self.reason.join(" "));
        self.options
            .take_step(context, vec![self.id], Step::Retire { reason })
    }
}

impl Restore {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        self.options
            .take_step(context, vec![self.id], Step::Restore)
    }
}

impl Options {
    fn take_step(self, context: &Context, entries: Vec<String>, step: Step) -> Result<Exit> {
        let root = context.root()?;
        let _lock = context.lock()?;
        let registry = Arc::new(context.registry()?);
        let request = Request {
            entries,
            step,
            by: self.author(&root),
        };
        let with_copy = with_copy_from_source(context, &registry, &request)?;
        let planned_from = with_copy.map_or_else(|| registry.clone(), Arc::new);
        if let Some(warning) = request.check_named_pull(&planned_from)? {
            context.console.note(&format!("warning: {warning}"));
        }
        let Planned { plan, remarks } = request.plan(&planned_from, date::today()?)?;
        self.changes
            .make(context, &registry, &plan.files(), &remarks)
    }

    /// Who takes the step: the first of `--by`, Git's user and the account that has a name.
    fn author(&self, root: &Path) -> String {
        let names = [
            self.by.clone(),
            Git::open(root).ok().and_then(|git| git.user()),
            std::env::var("USER").ok(),
            std::env::var("USERNAME").ok(),
        ];
        match names.into_iter().flatten().next() {
            Some(name) if !name.trim().is_empty() => name,
            _ => "anonymous".to_owned(),
        }
    }
}

/// The registry with a copy of the entry to supersede, if only one of its sources has that entry.
fn with_copy_from_source(
    context: &Context,
    registry: &Registry,
    request: &Request,
) -> Result<Option<Registry>> {
    let (Step::Supersede { .. }, [old]) = (&request.step, &request.entries[..]) else {
        return Ok(None);
    };
    if registry.find(old).is_ok() {
        return Ok(None);
    }
    let today = date::today()?;
    let all = Library::open(&Reach::Around(context.root()?.canonicalize()?), today)?.registry()?;
    let foreign = EntryView::require(all.find(old)?, today)?;
    lifecycle::with_copy(registry, &foreign).map(Some)
}

fn pull_request(text: &str) -> Result<PullReference, &'static str> {
    if let Some((repo, number)) = text.split_once('#')
        && let Ok(repo) = repo.parse::<RepoName>()
        && let Ok(number) = number.parse()
    {
        return Ok(PullReference {
            repo: repo.to_string(),
            number,
        });
    }
    Err("write it as OWNER/NAME#NUMBER")
}
