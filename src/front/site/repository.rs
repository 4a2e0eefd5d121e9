//! The links from the site to its repository, by which readers report, confirm and correct.

use std::path::Path;

use anyhow::{Result, bail};
use serde::Serialize;
use url::Url;

use crate::entry::EntryPath;
use crate::entry::path::FOLDER;
use crate::finding::render::github::file_url;
use crate::git::Git;
use crate::github::RegistryName;
use crate::snapshot::Prefix;
use crate::text;
use crate::view::EntryView;

/// The form "Report an error", as `init` names it.
const ERROR_FORM: &str = "pitfall-error.yml";
const MAX_TITLE_LENGTH: usize = 120;

/// A registry's place on GitHub. Templates get it as `site.repository`.
#[derive(Serialize)]
pub struct Repository {
    address: String,
    /// The issue form for errors, if the repository has it.
    form: Option<&'static str>,
    #[serde(skip)]
    prefix: Prefix,
    #[serde(skip)]
    default_branch: Option<String>,
}

/// The addresses at which a reader can answer an entry.
#[derive(Serialize)]
pub(super) struct Feedback {
    worked: String,
    wrong: String,
    edit: String,
}

impl Repository {
    /// The repository of this name, or else the workflow's, for the registry that is at `root`.
    pub fn find(name: Option<RegistryName>, root: &Path) -> Result<Option<Self>> {
        let name = match name {
            Some(name) => Some(name),
            None => RegistryName::of_workflow()?,
        };
        let Some(name) = name else {
            return Ok(None);
        };
        let address = name.repo.web_address();
        let is_web =
            |url: Url| matches!(url.scheme(), "http" | "https") && !url.authority().contains('@');
        if !Url::parse(&address).is_ok_and(is_web) {
            bail!(
                "GITHUB_SERVER_URL must be an http or https address without a login, such as https://HOST"
            );
        }
        let git = Git::open(root).ok();
        let top = git.as_ref().map_or(root, Git::top);
        let has_form = top
            .join(".github/ISSUE_TEMPLATE")
            .join(ERROR_FORM)
            .is_file();
        let prefix = match &git {
            Some(git) if name.prefix.is_top() => git.prefix.clone(),
            _ => name.prefix,
        };
        Ok(Some(Self {
            address,
            form: has_form.then_some(ERROR_FORM),
            prefix,
            default_branch: git.as_ref().and_then(Git::default_branch),
        }))
    }

    /// The links for one entry.
    pub(super) fn feedback(&self, entry: &EntryView) -> Feedback {
        let id = entry.id();
        let title = text::excerpt(entry.title(), MAX_TITLE_LENGTH);
        let path = self.prefix.join(entry.path().as_str());
        let file = file_url(&self.files_address(), &path);
        let complaint = format!(
            "About {file}\n\n**What is wrong, and with which versions?**\n\n\n\n---\n\
             A maintainer can comment `/pitfall edit {id}` with `/pitfall set` lines under it, \
             or `/pitfall retire {id}` with a reason."
        );
        Feedback {
            worked: self.new_issue(
                &format!("This worked: {title}"),
                &format!("/pitfall verify {id}"),
            ),
            wrong: self.new_issue(&format!("This is wrong: {title}"), &complaint),
            // GitHub's editor needs a branch. The file's own page has a button that leads there.
            edit: match &self.default_branch {
                Some(branch) => file_url(&self.address, &format!("edit/{branch}/{path}")),
                None => file,
            },
        }
    }

    /// Where a relative link in this entry leads on GitHub, if that is a file of the repository
    /// outside the entries' folder. An entry that has no page here gets no link.
    pub(super) fn follow(&self, from: &EntryPath, link: &str) -> Option<String> {
        let top = self.files_address();
        let target = match link.strip_prefix('/') {
            Some(from_top) => Url::parse(&format!("{top}/")).ok()?.join(from_top),
            None => Url::parse(&file_url(&top, &self.prefix.join(from.as_str())))
                .ok()?
                .join(link),
        };
        let target = String::from(target.ok()?);
        let entries = file_url(&top, &self.prefix.join(FOLDER)) + "/";
        (target.starts_with(&format!("{top}/")) && !target.starts_with(&entries)).then_some(target)
    }

    /// The address under which the default branch's files are shown.
    fn files_address(&self) -> String {
        format!("{}/blob/HEAD", self.address)
    }

    fn new_issue(&self, title: &str, body: &str) -> String {
        let query = url::form_urlencoded::Serializer::new(String::new())
            .append_pair("title", title)
            .append_pair("body", body)
            .finish();
        format!("{}/issues/new?{query}", self.address)
    }
}
