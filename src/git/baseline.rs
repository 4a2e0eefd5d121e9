//! The work tree beside the commit that it branched from. Only files that differ are read twice.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::base::limits;
use crate::check::{self, Options};
use crate::finding::{self, Finding};
use crate::git::{Git, Revision};
use crate::registry::Registry;
use crate::registry::policy::{Policy, config, schema};
use crate::{registry, search};

pub struct Baseline {
    pub base: Arc<Registry>,
    /// Under the base's policy, so that a change cannot loosen its own check.
    pub head: Arc<Registry>,
    /// The policy file that changed, and the policy that the change proposes.
    pub proposed: Option<(String, Result<Arc<Policy>>)>,
}

impl Baseline {
    pub fn load(root: &Path, revision: &str) -> Result<Self> {
        let git = Git::open(root)?;
        let base = git.merge_base(revision)?;
        let policy = Arc::new(policy_at(&git, revision, base, root)?);
        let old_files = move || -> Result<Vec<_>> {
            let watched = [&[registry::FOLDER, schema::ENTRY_PATH], &config::PATHS[..]].concat();
            let old = |path: String| {
                git.read(base, &path, limits::ENTRY)
                    .map(|content| (path, content))
            };
            git.changed_since(base, &watched)?
                .into_iter()
                .map(old)
                .collect()
        };
        let (old_files, head) = rayon::join(old_files, || Registry::from_folder(root, policy));
        let (old_files, head) = (old_files?, head?);
        let proposed = old_files
            .iter()
            .find(|(path, _)| Policy::governs(path))
            .map(|(path, _)| (path.clone(), Policy::from_folder(root).map(Arc::new)));
        let mut base = head.with(old_files);
        // Git was not asked about misspelt folders, so what is in one counts as new.
        base.strays
            .retain(|stray| stray.path().split('/').next() == Some(registry::FOLDER));
        Ok(Self {
            base: Arc::new(base),
            head: Arc::new(head),
            proposed,
        })
    }

    pub fn findings(&self, options: Options) -> Vec<Finding> {
        let mut findings = check::change(&self.base, &self.head, options);
        if let Some((path, policy)) = &self.proposed {
            findings.extend(check::policy_change(&self.head, policy, path, options));
        }
        findings.extend(check::grade(
            search::similar_entries(&self.base, &self.head),
            &self.head.policy,
            options,
        ));
        finding::sort(&mut findings);
        findings
    }
}

/// From the tip, so that branching from an old commit does not bring back its looser rules.
///
/// A change that mends a broken policy has to be able to pass, so the defaults stand in for the file that is broken.
fn policy_at(git: &Git, revision: &str, base: Revision, root: &Path) -> Result<Policy> {
    let tip = git.revision(revision)?;
    let without = |left_out: &[&str]| {
        Policy::load(|path| {
            if left_out.contains(&path) {
                Ok(None)
            } else {
                git.read(tip, path, limits::DOCUMENT)
            }
        })
    };
    without(&[]).or_else(|error| {
        let is_mended = |paths: &&[&str]| {
            git.changed_since(base, paths)
                .is_ok_and(|changed| !changed.is_empty())
                && Policy::from_folder(root).is_ok()
        };
        let mended = [&config::PATHS[..], &[schema::ENTRY_PATH]]
            .into_iter()
            .filter(is_mended);
        mended
            .flat_map(without)
            .next()
            .ok_or_else(|| error.context(format!("in {revision}")))
    })
}
