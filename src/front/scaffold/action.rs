//! Where a registry's workflows get pitfall from.

use std::str::FromStr;

use crate::base::object_id::CommitSha;
use crate::github::RepoName;

/// Stands in the workflows until their owner says where the action lives. No commit has this id.
pub(super) const PLACEHOLDER: &str = "OWNER/pitfall@0000000000000000000000000000000000000000";
/// The action in the repository itself, which is how this project runs its own.
const LOCAL: &str = "./";

/// The value of a workflow step's `uses`.
#[derive(Clone)]
pub struct Action(String);

impl Action {
    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it names code that cannot change behind the registry's back.
    pub(super) fn is_pinned(&self) -> bool {
        match self.0.split_once('@') {
            Some((_, revision)) => CommitSha::parse(revision).is_some(),
            None => true,
        }
    }
}

impl Default for Action {
    /// The release that this binary was built for, if it was.
    fn default() -> Self {
        Self(
            option_env!("PITFALL_ACTION")
                .unwrap_or(PLACEHOLDER)
                .to_owned(),
        )
    }
}

impl FromStr for Action {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_valid = match text.split_once('@') {
            Some((repo, revision)) => repo.parse::<RepoName>().is_ok() && is_revision(revision),
            None => text == LOCAL,
        };
        if is_valid {
            Ok(Self(text.to_owned()))
        } else {
            Err("write it as OWNER/REPO@REF")
        }
    }
}

fn is_revision(name: &str) -> bool {
    !name.is_empty()
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte))
}
