//! Writing the files that make a repository a registry. None is ever overwritten.

mod action;
mod pointer;

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use url::Url;

pub use self::action::Action;
use crate::base::{embed, files};
use crate::git::Git;
use crate::snapshot::layout::CONFIG_PATHS;

/// Each file's path, and its text with `__ACTION__` and `__BRANCH__` still to be filled in.
const FILES: &[(&str, &str)] = &[
    (
        "pitfalls/README.md",
        "Each entry is `<category>/<slug>.md`. `pitfall new` starts one.\n",
    ),
    (".github/pitfall.yml", embed!("templates/init/pitfall.yml")),
    (
        ".github/workflows/pitfall-check.yml",
        embed!("templates/init/pitfall-check.yml"),
    ),
    (
        ".github/workflows/pitfall-review.yml",
        embed!("templates/init/pitfall-review.yml"),
    ),
    (
        ".github/workflows/pitfall-bot.yml",
        embed!("templates/init/pitfall-bot.yml"),
    ),
    (
        ".github/workflows/pitfall-pages.yml",
        embed!("templates/init/pitfall-pages.yml"),
    ),
    (
        ".github/ISSUE_TEMPLATE/pitfall-report.yml",
        embed!("templates/init/report-form.yml"),
    ),
    (
        ".github/pull_request_template.md",
        embed!("templates/init/pull-request.md"),
    ),
    ("CONTRIBUTING.md", embed!("templates/init/contributing.md")),
];

/// What has to be set on GitHub's own pages.
const SETTINGS: &[&str] = &[
    "Settings > Actions > General: switch on \"Allow GitHub Actions to create and approve pull requests\".",
    "Settings > General: keep Issues on, and allow squash merging.",
    "Settings > Rules: once these files are on the default branch, require the `pitfall` status there.",
    "Settings > Pages: set the source to GitHub Actions, or delete pitfall-pages.yml.",
];

/// The choices that go into a new registry's files.
pub struct Scaffold {
    pub action: Action,
    /// The `pitfall serve` that agents should be pointed at.
    pub endpoint: Option<Url>,
    /// The sites that it takes reports about.
    pub origins: Vec<Url>,
}

/// What was written, and what is left to do. Its JSON form is a contract.
#[derive(Default, Serialize)]
pub struct Written {
    pub created: Vec<&'static str>,
    /// The files that were there already.
    pub kept: Vec<&'static str>,
    pub next: Vec<String>,
}

impl Scaffold {
    /// Writes the files that `root` lacks.
    pub fn write(&self, root: &Path) -> Result<Written> {
        let mut written = Written::default();
        for (path, text) in self.files(root)? {
            if exists(root, path) {
                written.kept.push(path);
            } else {
                files::refuse_links(root, path)?;
                files::replace(&root.join(path), text.as_bytes())?;
                written.created.push(path);
            }
        }
        written.next = self.repairs(root, &written);
        written
            .next
            .extend(SETTINGS.iter().map(|&setting| setting.to_owned()));
        Ok(written)
    }

    fn files(&self, root: &Path) -> Result<Vec<(&'static str, String)>> {
        let branch = Git::open(root).ok().and_then(|git| git.default_branch());
        // A JSON string is a YAML one too, whatever the name holds.
        let branch = serde_json::to_string(branch.as_deref().unwrap_or("main"))?;
        let mut files = Vec::new();
        for (path, template) in FILES {
            files.push((
                *path,
                template
                    .replace("__ACTION__", self.action.as_str())
                    .replace("__BRANCH__", &branch),
            ));
        }
        if let Some(endpoint) = &self.endpoint {
            files.push((pointer::PATH, pointer::text(endpoint, &self.origins)?));
        }
        Ok(files)
    }

    /// What would keep the workflows from running, each as a step to take.
    fn repairs(&self, root: &Path, written: &Written) -> Vec<String> {
        let mut steps = Vec::new();
        if !Git::folder_of(root).is_empty() {
            steps.push("GitHub reads workflows only at the top of a repository. Run `pitfall init` there instead.".to_owned());
        }
        let mut workflows = written
            .created
            .iter()
            .chain(&written.kept)
            .filter(|path| is_workflow(path));
        if workflows.any(|path| has_placeholder(&root.join(path))) {
            steps.push(format!(
                "In .github/workflows, replace {} with the repository and commit that pitfall comes from.",
                action::PLACEHOLDER
            ));
        } else if !self.action.is_pinned() && written.created.iter().any(|path| is_workflow(path)) {
            steps.push(format!(
                "In .github/workflows, pin {} to a commit id of all 40 digits. A tag can move, and GitHub refuses a short id.",
                self.action.as_str()
            ));
        }
        steps
    }
}

/// The configuration exists under either of its names, since a second would hide the first.
fn exists(root: &Path, path: &str) -> bool {
    let names = if CONFIG_PATHS.contains(&path) {
        &CONFIG_PATHS[..]
    } else {
        &[path]
    };
    names
        .iter()
        .any(|name| root.join(name).symlink_metadata().is_ok())
}

fn is_workflow(path: &str) -> bool {
    path.starts_with(".github/workflows/")
}

fn has_placeholder(workflow: &Path) -> bool {
    std::fs::read_to_string(workflow).is_ok_and(|text| text.contains(action::PLACEHOLDER))
}
