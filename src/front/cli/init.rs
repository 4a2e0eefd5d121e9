//! `pitfall init`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;
use url::Url;

use super::{Context, Exit, Output, web_address};
use crate::base::files;
use crate::front::scaffold;
use crate::git::Git;
use crate::github::RepoName;
use crate::registry::policy::config;

/// Make a repository a registry. Nothing is overwritten
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pitfall init --action OWNER/pitfall@COMMIT")]
pub struct Args {
    /// Where the workflows get pitfall from; pin it to a full commit id [default: this release]
    #[arg(long, value_name = "OWNER/REPO@REF", value_parser = action)]
    action: Option<String>,
    /// Also write .breadcrumb.json, pointing agents at this `pitfall serve`
    #[arg(long, value_name = "URL", value_parser = web_address)]
    endpoint: Option<Url>,
    /// A site that the endpoint takes reports about; repeat for more [default: the endpoint's own]
    #[arg(long = "origin", value_name = "URL", value_parser = web_address, requires = "endpoint")]
    origins: Vec<Url>,
    #[command(flatten)]
    output: Output,
}

fn action(text: &str) -> Result<String, String> {
    let is_ref = |name: &str| {
        !name.is_empty()
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte))
    };
    let is_valid = text == "./"
        || text
            .split_once('@')
            .is_some_and(|(repo, name)| repo.parse::<RepoName>().is_ok() && is_ref(name));
    if is_valid {
        Ok(text.to_owned())
    } else {
        Err("write it as OWNER/REPO@REF".to_owned())
    }
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let root = context.root.clone().unwrap_or_else(|| PathBuf::from("."));
        let action = self
            .action
            .as_deref()
            .or(option_env!("PITFALL_ACTION"))
            .unwrap_or(scaffold::UNKNOWN_ACTION);
        let branch = Git::open(&root)
            .ok()
            .and_then(|git| git.default_branch())
            .unwrap_or_else(|| "main".to_owned());
        let mut wanted = scaffold::files(action, &branch);
        wanted.extend(self.endpoint.map(|endpoint| {
            (
                ".breadcrumb.json",
                scaffold::breadcrumb_pointer(&endpoint, &self.origins),
            )
        }));
        let (mut created, mut kept) = (Vec::new(), Vec::new());
        for (path, text) in wanted {
            // A second spelling of the configuration's name would hide the first.
            let spellings = if config::PATHS.contains(&path) {
                &config::PATHS[..]
            } else {
                &[path]
            };
            if spellings
                .iter()
                .any(|path| root.join(path).symlink_metadata().is_ok())
            {
                kept.push(path);
            } else {
                files::refuse_links(&root, path)?;
                files::replace(&root.join(path), text.as_bytes())?;
                created.push(path);
            }
        }
        let mut steps = mistakes(&root, action, &created, &kept);
        steps.extend(scaffold::SETTINGS.iter().map(|&setting| setting.to_owned()));
        if self.output.is_json() {
            context
                .console
                .json(json!({"created": created, "kept": kept, "next": steps}))?;
        } else {
            let lines = created
                .iter()
                .map(|path| format!("created {path}\n"))
                .chain(kept.iter().map(|path| format!("kept    {path}\n")));
            let steps: String = steps
                .iter()
                .zip(1..)
                .map(|(step, number)| format!("  {number}. {step}\n"))
                .collect();
            context.console.print(&format!(
                "{}\nLeft to do:\n{steps}",
                lines.collect::<String>()
            ))?;
        }
        Ok(Exit::Done)
    }
}

/// What would keep the workflows from running, each as a step to take.
fn mistakes(root: &Path, action: &str, created: &[&str], kept: &[&str]) -> Vec<String> {
    let is_workflow = |path: &&&str| path.contains("/workflows/");
    let has_placeholder = |path: &&str| {
        std::fs::read_to_string(root.join(path))
            .is_ok_and(|text| text.contains(scaffold::UNKNOWN_ACTION))
    };
    let is_pinned = action.split_once('@').is_none_or(|(_, name)| {
        name.len() >= 40 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
    });
    let mut steps = Vec::new();
    if !Git::folder_of(root).is_empty() {
        steps.push("GitHub reads workflows only at the top of a repository. Run `pitfall init` there instead.".to_owned());
    }
    if created
        .iter()
        .chain(kept)
        .filter(is_workflow)
        .any(has_placeholder)
    {
        steps.push(format!(
            "In .github/workflows, replace {} with the repository and commit that pitfall comes from.",
            scaffold::UNKNOWN_ACTION
        ));
    } else if !is_pinned && created.iter().any(|path| is_workflow(&path)) {
        steps.push(format!(
            "In .github/workflows, pin {action} to a commit id of all 40 digits. A tag can move, and GitHub refuses a short id."
        ));
    }
    steps
}
