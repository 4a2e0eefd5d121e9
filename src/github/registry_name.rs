//! Which registry on GitHub is meant: a repository, and perhaps a folder of it.

use std::fmt;
use std::str::FromStr;

use anyhow::anyhow;

use super::environment;
use super::names::RepoName;
use crate::snapshot::Prefix;

/// `OWNER/NAME` or `OWNER/NAME/FOLDER`, the way that a workflow names an action.
#[derive(Clone, Debug)]
pub struct RegistryName {
    pub repo: RepoName,
    pub prefix: Prefix,
}

impl RegistryName {
    /// The repository that `GITHUB_REPOSITORY` names, if it is set.
    pub fn of_workflow() -> anyhow::Result<Option<Self>> {
        let name = environment::variable("GITHUB_REPOSITORY").map(|name| name.parse());
        name.transpose()
            .map_err(|cause| anyhow!("in GITHUB_REPOSITORY, {cause}"))
    }
}

impl FromStr for RegistryName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (repo, folder) = match text.match_indices('/').nth(1) {
            Some((slash, _)) => (&text[..slash], &text[slash + 1..]),
            None => (text, ""),
        };
        Ok(Self {
            repo: repo.parse().map_err(|error| format!("{error}"))?,
            prefix: folder.parse()?,
        })
    }
}

impl fmt::Display for RegistryName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.prefix.is_top() {
            self.repo.fmt(f)
        } else {
            write!(f, "{}/{}", self.repo, self.prefix.folder())
        }
    }
}
