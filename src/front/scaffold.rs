//! Writing the files that make a repository a registry. None is ever overwritten.
//!
//! What GitHub reads goes to the top of the repository, and the rest into the registry's folder.

mod action;
pub mod doctor;
mod existing;
mod place;
mod pointer;
mod steps;

use std::path::Path;

use anyhow::{Result, ensure};
use serde::Serialize;
use url::Url;

pub use self::action::Action;
use self::existing::{PAGES, REPRODUCE};
use self::place::Place;
use crate::base::{embed, files};
use crate::entry::path::FOLDER;
use crate::snapshot::layout::CONFIG_PATHS;

/// Keeps an empty folder in Git. Other tools take any Markdown file in there for an entry.
const KEEP: &str = "pitfalls/.gitkeep";
const CONFIG: &str = CONFIG_PATHS[0];
const PULL_TEMPLATE: &str = ".github/pull_request_template.md";
const GUIDE: &str = "CONTRIBUTING.md";

/// Each file's path, and its text with names such as `__ACTION__` still to be filled in.
const FILES: &[(&str, &str)] = &[
    (KEEP, ""),
    (CONFIG, embed!("templates/init/pitfall.yml")),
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
        ".github/workflows/pitfall-cache.yml",
        embed!("templates/init/pitfall-cache.yml"),
    ),
    (PAGES, embed!("templates/init/pitfall-pages.yml")),
    (REPRODUCE, embed!("templates/init/pitfall-reproduce.yml")),
    (
        ".github/ISSUE_TEMPLATE/pitfall-report.yml",
        embed!("templates/init/report-form.yml"),
    ),
    (
        ".github/ISSUE_TEMPLATE/pitfall-error.yml",
        embed!("templates/init/error-form.yml"),
    ),
    (PULL_TEMPLATE, embed!("templates/init/pull-request.md")),
    (GUIDE, embed!("templates/init/contributing.md")),
];

/// The choices that go into a new registry's files.
pub struct Scaffold {
    /// Where the workflows get pitfall from, if that was said.
    pub action: Option<Action>,
    /// The `pitfall serve` that agents should be pointed at.
    pub endpoint: Option<Url>,
    /// The only sites to take reports about.
    pub origins: Vec<Url>,
    /// Whether to publish the site even where that may replace another.
    pub pages: bool,
    /// Whether to run entries' reproductions on GitHub.
    pub reproduce: bool,
}

/// What was written, and what is left to do. Its JSON form is a contract.
///
/// The paths start at the top of the repository.
#[derive(Default, Serialize)]
pub struct Written {
    /// The registry's folder, which is empty at the top.
    pub folder: String,
    pub created: Vec<String>,
    /// The files that were there already.
    pub kept: Vec<String>,
    /// Those of them that now name the action that was asked for.
    pub updated: Vec<String>,
    pub next: Vec<String>,
}

/// A file's path from the top of the repository, and its text.
type File = (String, String);

impl Scaffold {
    /// Writes the files that a registry at `root` lacks. A refusal comes before the first write.
    pub fn write(&self, root: &Path) -> Result<Written> {
        let place = Place::of(root)?;
        let wanted = self.files(&place)?;
        let mut written = Written {
            folder: place.prefix.folder().to_owned(),
            ..Written::default()
        };
        let mut writes = Vec::new();
        for (path, text) in &wanted {
            let Some(kept) = existing::counterpart(&place, path) else {
                writes.push((path, text.clone()));
                written.created.push(path.clone());
                continue;
            };
            if let Some(text) = self.updated_workflow(&place, path)? {
                writes.push((path, text));
                written.updated.push(path.clone());
            }
            written.kept.push(kept);
        }
        place.refuse_left_out(wanted.iter().map(|(path, _)| path.as_str()))?;
        for (path, _) in &writes {
            refuse_obstacles(&place.top, path)?;
        }
        for (path, text) in writes {
            files::replace(&place.top.join(path), text.as_bytes())?;
        }
        written.next = self.next_steps(&place, &wanted);
        Ok(written)
    }

    /// Every file that the registry should have.
    fn files(&self, place: &Place) -> Result<Vec<File>> {
        let action = self.action.clone().or_else(|| action_in_use(place));
        let action = action.unwrap_or_default();
        let branch = place.branch_in_yaml();
        let paths = match place.prefix.folder() {
            "" => String::new(),
            folder => format!("    paths: [\"{folder}/**\", \"{PAGES}\"]\n"),
        };
        let mut files = Vec::new();
        for &(name, template) in FILES.iter().filter(|(name, _)| self.wants(place, name)) {
            let text = template
                .replace("__ACTION__", action.as_str())
                .replace("__BRANCH__", &branch)
                .replace("    # __PATHS__\n", &paths)
                .replace("__PITFALL__", &place.command());
            files.push(match name {
                CONFIG => (place.prefix.join(name), self.with_origins(text)?),
                KEEP | GUIDE => (place.prefix.join(name), text),
                _ => (name.to_owned(), text),
            });
        }
        if let Some(endpoint) = &self.endpoint {
            let text = pointer::text(endpoint, &self.origins)?;
            files.push((pointer::PATH.to_owned(), text));
        }
        Ok(files)
    }

    /// A larger repository's pull requests and its Pages site are not the registry's to take over.
    fn wants(&self, place: &Place, name: &str) -> bool {
        let is_there = || existing::counterpart(place, &place.prefix.join(name)).is_some();
        match name {
            KEEP => is_there() || place.names_in(&place.prefix.join(FOLDER)).is_empty(),
            PULL_TEMPLATE => place.prefix.is_top(),
            PAGES if self.pages || place.top.join(PAGES).exists() => true,
            PAGES => place.prefix.is_top() && !deploys_pages(place),
            REPRODUCE => self.reproduce || place.top.join(REPRODUCE).exists(),
            _ => true,
        }
    }

    fn origin_names(&self) -> Vec<String> {
        let origins = self.origins.iter().map(Url::origin);
        origins.map(|origin| origin.ascii_serialization()).collect()
    }

    /// The configuration with `intake.origins` set, if any was given.
    fn with_origins(&self, config: String) -> Result<String> {
        if self.origins.is_empty() {
            return Ok(config);
        }
        let setting = format!(
            "  origins: {}",
            serde_json::to_string(&self.origin_names())?
        );
        Ok(config
            .replace("# intake:", "intake:")
            .replace("#   origins: []", &setting))
    }

    /// The new text of a workflow that is there already, if it gets pitfall from somewhere else.
    fn updated_workflow(&self, place: &Place, path: &str) -> Result<Option<String>> {
        let Some(old) = place.text_of(path).filter(|_| is_workflow(path)) else {
            return Ok(None);
        };
        existing::refuse_second_registry(place, path, &old)?;
        let new = self.action.as_ref().map(|action| action.put_into(&old));
        Ok(new.filter(|new| *new != old))
    }

    fn next_steps(&self, place: &Place, wanted: &[File]) -> Vec<String> {
        let mut next = Vec::new();
        for (path, text) in wanted {
            if is_workflow(path) {
                next.extend(steps::for_action(place, self.action.as_ref(), path));
            } else if path == pointer::PATH && place.text_of(path).as_ref() != Some(text) {
                next.push(format!(
                    "{path} was there already, and differs. To replace it, delete it and run this again."
                ));
            }
        }
        next.dedup();
        next.extend(steps::for_differing_workflows(place, wanted));
        next.extend(steps::for_origins(place, &self.origin_names()));
        next.extend(steps::for_misplaced_workflows(place));
        let has_pages = wanted.iter().any(|(path, _)| path == PAGES);
        if has_pages {
            next.extend(steps::for_default_branch(place));
        }
        next.extend(steps::on_github(place, has_pages));
        next
    }
}

fn is_workflow(path: &str) -> bool {
    path.starts_with(existing::WORKFLOWS)
}

/// The action that an earlier run was given, so that a workflow added later agrees with the others.
fn action_in_use(place: &Place) -> Option<Action> {
    let mut workflows = FILES.iter().filter(|(path, _)| is_workflow(path));
    workflows.find_map(|(path, _)| Action::used_by(&place.text_of(path)?))
}

fn deploys_pages(place: &Place) -> bool {
    let deploys = |text: &String| text.contains("deploy-pages") || text.contains("gh-pages");
    existing::workflows(place).iter().any(deploys)
}

/// Refuses a path on whose way is a link or a file.
fn refuse_obstacles(top: &Path, path: &str) -> Result<()> {
    files::refuse_links(top, path)?;
    for folder in Path::new(path).ancestors().skip(1) {
        ensure!(
            !top.join(folder).is_file(),
            "{} is a file, and {path} needs a folder there; move it away",
            folder.display()
        );
    }
    Ok(())
}
