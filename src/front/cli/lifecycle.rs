//! `pitfall supersede`, `verify`, `refute` and `retire`.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Exit;
use super::output::Output;
use crate::base::{date, files};
use crate::entry::{EntryId, EntryPath};
use crate::git::Git;
use crate::github::RepoName;
use crate::plan::lifecycle::{PullReference, Request, Step};
use crate::registry::Registry;

/// Send an entry's readers to a newer one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall supersede 3f2b8c1e 7a1c9e2d")]
pub struct Supersede {
    /// The entry that is out of date
    old: String,
    /// The entry that replaces it
    new: String,
    #[command(flatten)]
    options: Options,
}

/// Record that you reproduced an entry
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall verify 3f2b8c1e --by YOUR-LOGIN")]
pub struct Verify {
    /// An id, the start of one, or a file name
    id: String,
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
#[command(after_help = "Example:\n  pitfall retire 3f2b8c1e")]
pub struct Retire {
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
    /// Print the edited entry, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    output: Output,
}

/// The JSON form of the result, which is a contract.
#[derive(Serialize)]
struct Record<'a> {
    id: &'a EntryId,
    path: &'a EntryPath,
    markdown: &'a str,
    written: bool,
}

impl Supersede {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        self.options.take_step(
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
        self.options
            .take_step(context, self.id, Step::Verify { pull: self.pr })
    }
}

impl Refute {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let model = self.model.or(self.named_model).unwrap_or_default();
        self.options
            .take_step(context, self.id, Step::Refute { model })
    }
}

impl Retire {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        self.options.take_step(context, self.id, Step::Retire)
    }
}

impl Options {
    fn take_step(self, context: &Context, entry: String, step: Step) -> Result<Exit> {
        let root = context.root()?;
        let registry = Arc::new(Registry::load(&root)?);
        let request = Request {
            entry,
            step,
            by: self.author(&root),
        };
        if let Some(warning) = request.check_named_pull(&registry)? {
            context.console.note(&format!("warning: {warning}"));
        }
        let plan = request.plan(&registry, date::today()?)?;
        if !self.dry_run {
            files::replace(&root.join(&plan.path), plan.markdown.as_bytes())?;
        }

        if self.output.is_json() {
            let id = registry.find(&request.entry)?.entry().id();
            context.console.json(Record {
                id,
                path: &plan.path,
                markdown: &plan.markdown,
                written: !self.dry_run,
            })?;
        } else if self.dry_run {
            context.console.print(&plan.markdown)?;
        } else {
            context
                .console
                .print(&format!("Changed {}.\n", plan.path))?;
        }
        Ok(Exit::Done)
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
