//! Where a registry's workflows get pitfall from.

use std::str::FromStr;

use crate::base::object_id::CommitSha;
use crate::github::RepoName;

/// Stands in the workflows until their owner says where the action lives. No commit has this id.
pub(super) const PLACEHOLDER: &str = "OWNER/pitfall@0000000000000000000000000000000000000000";
/// How the manual writes it, which may be copied as it stands.
pub(super) const EXAMPLE: &str = "OWNER/pitfall@COMMIT";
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

    /// The action that a workflow gets pitfall from, if a step can be told to be that one.
    pub(super) fn used_by(workflow: &str) -> Option<Self> {
        let mut actions = workflow.lines().filter_map(Self::on_line);
        actions.find(|action| action.0 == LOCAL || action.repository().contains("pitfall"))
    }

    /// The workflow with this action in place of another source or version of pitfall.
    pub(super) fn put_into(&self, workflow: &str) -> String {
        let own = Self::used_by(workflow).map(|own| own.repository());
        let is_pitfall = |old: &Self| {
            let repository = old.repository();
            repository == self.repository() || Some(repository) == own
        };
        let edit = |line: &str| match Self::on_line(line).filter(is_pitfall) {
            Some(old) => line.replacen(&old.0, &self.0, 1),
            None => line.to_owned(),
        };
        workflow.split_inclusive('\n').map(edit).collect()
    }

    fn on_line(line: &str) -> Option<Self> {
        let value = line.trim_start_matches([' ', '-']).strip_prefix("uses:")?;
        let word = value.split_whitespace().next()?;
        word.trim_matches(['"', '\'']).parse().ok()
    }

    /// Its `OWNER/REPO`, in lower case.
    fn repository(&self) -> String {
        let name = self.0.split('@').next().unwrap_or_default();
        name.to_ascii_lowercase()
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
