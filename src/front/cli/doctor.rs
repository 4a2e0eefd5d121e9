//! `pitfall doctor`.

use anyhow::{Context as _, Result};

use super::context::Context;
use super::exit::Exit;
use super::output::Output;
use crate::front::scaffold::doctor::{self, Checkup, State};
use crate::git::Git;
use crate::github::{Client, RegistryName};
use crate::receipt::journal::Journal;
use crate::registry::policy::Policy;
use crate::text;

/// Check a repository's settings on GitHub, and say what to change
#[derive(clap::Args)]
#[command(after_help = "\
It only reads. An administrator's token sees the most.

Example:
  GITHUB_TOKEN=$(gh auth token) pitfall doctor")]
pub struct Args {
    /// The registry on GitHub [default: GITHUB_REPOSITORY, or else the remote `origin`]
    #[arg(long, value_name = "OWNER/NAME[/FOLDER]")]
    repo: Option<RegistryName>,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let root = context.root_or_here()?;
        let mut name = match self.repo {
            Some(name) => name,
            None => std::env::var("GITHUB_REPOSITORY")
                .ok()
                .or_else(|| Git::open(&root).ok()?.origin())
                .and_then(|name| name.parse().ok())
                .context(
                    "cannot tell which repository on GitHub this is; give --repo OWNER/NAME",
                )?,
        };
        if name.prefix.is_top() && context.root().is_ok() {
            name.prefix = Git::prefix_of(&root);
        }
        // A broken configuration is one of the things to be told of.
        let policy = Policy::from_folder(&root);
        let settings = policy
            .map(|policy| policy.config.github)
            .unwrap_or_default();
        let title = name.to_string();
        let checkup = doctor::examine(&Client::connect(name, &settings, Journal::default())?)?;
        if self.output.is_json() {
            context.console.json(&checkup)?;
        } else {
            context.console.print(&page(&title, &checkup))?;
        }
        Ok(Exit::findings_if(checkup.count(State::Problem) > 0))
    }
}

fn page(repository: &str, checkup: &Checkup) -> String {
    let mut page = String::new();
    for check in &checkup.checks {
        let state = format!("{:?}", check.state).to_lowercase();
        let subject = format!("{:?}", check.subject);
        page += &format!(
            "{state:8} {subject:10} {}\n",
            text::one_line(&check.message)
        );
        if let Some(fix) = &check.fix {
            page += &format!("{:19} {fix}\n", "");
        }
    }
    page + &format!(
        "\n{repository}: {}, {}, and {} that this token cannot see.\n",
        text::count(checkup.count(State::Problem), "problem"),
        text::count(checkup.count(State::Warning), "warning"),
        text::count(checkup.count(State::Unknown), "setting"),
    )
}
