//! All the entries of one version of a registry. Loading never stops at a bad file.

mod layout;
pub mod mermaid;
pub mod policy;
pub mod record;
pub mod standing;
mod supersession;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use layout::Item;
pub use layout::{FOLDER, is_entry_path, is_slug};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
pub use supersession::End;

use crate::base::files::Content;
use crate::base::refusal::refuse;
use crate::entry::Entry;
use crate::finding::Finding;
use crate::registry::policy::Policy;
use crate::text::{self, quote};

pub struct Registry {
    pub policy: Arc<Policy>,
    /// Sorted by path. Two versions of a registry share the entries that did not change.
    pub entries: Vec<Arc<Entry>>,
    /// Findings about files that are no entries.
    pub strays: Vec<Finding>,
    /// The first entry with each id.
    by_id: FxHashMap<uuid::Uuid, usize>,
    ends: OnceLock<Vec<End>>,
}

impl Registry {
    /// Under the folder's own policy, which is compiled while the entries are read.
    pub fn load(root: &Path) -> Result<Self> {
        let (policy, items) = rayon::join(|| Policy::from_folder(root), || layout::walk(root));
        Ok(Self::assemble(Arc::new(policy?), items?))
    }

    pub fn from_folder(root: &Path, policy: Arc<Policy>) -> Result<Self> {
        Ok(Self::assemble(policy, layout::walk(root)?))
    }

    pub fn from_files(files: Vec<(String, Content)>, policy: Arc<Policy>) -> Self {
        Self::assemble(
            policy,
            files
                .into_par_iter()
                .filter_map(|(path, content)| layout::item(path, content))
                .collect(),
        )
    }

    /// This registry with some files replaced, added or (for `None`) deleted.
    pub fn with(&self, changes: Vec<(String, Option<Content>)>) -> Self {
        let changed: FxHashSet<String> = changes.iter().map(|(path, _)| path.clone()).collect();
        let entries = self
            .entries
            .iter()
            .filter(|entry| !changed.contains(entry.path()))
            .cloned()
            .map(Item::Entry);
        let strays = self
            .strays
            .iter()
            .filter(|stray| !changed.contains(stray.path()))
            .map(|stray| Item::Stray(Box::new(stray.clone())));
        let new: Vec<Item> = changes
            .into_par_iter()
            .filter_map(|(path, content)| layout::item(path, content?))
            .collect();
        Self::assemble(
            self.policy.clone(),
            entries.chain(strays).chain(new).collect(),
        )
    }

    /// The same files under other rules.
    pub fn under(&self, policy: Arc<Policy>) -> Self {
        Self {
            policy,
            ..self.with(Vec::new())
        }
    }

    fn assemble(policy: Arc<Policy>, items: Vec<Item>) -> Self {
        let (mut entries, mut strays) = (Vec::with_capacity(items.len()), Vec::new());
        for item in items {
            match item {
                Item::Entry(entry) => entries.push(entry),
                Item::Stray(finding) => strays.push(*finding),
            }
        }
        entries.sort_by(|a, b| a.path().cmp(b.path()));
        let ids: Vec<_> = entries
            .par_iter()
            .map(|entry| uuid::Uuid::try_parse(entry.id()).ok())
            .collect();
        let by_id = ids
            .into_iter()
            .enumerate()
            .rev()
            .filter_map(|(index, id)| Some((id?, index)))
            .collect();
        Self {
            policy,
            entries,
            strays,
            by_id,
            ends: OnceLock::new(),
        }
    }

    /// The position of the entry with this id, in either case.
    pub fn index_of(&self, id: &str) -> Option<usize> {
        match uuid::Uuid::try_parse(id) {
            Ok(id) => self.by_id.get(&id).copied(),
            Err(_) => None,
        }
    }

    pub fn by_id(&self, id: &str) -> Option<&Arc<Entry>> {
        self.index_of(id).map(|index| &self.entries[index])
    }

    pub fn by_path(&self, path: &str) -> Option<&Arc<Entry>> {
        self.entries
            .binary_search_by(|entry| entry.path().cmp(path))
            .ok()
            .map(|index| &self.entries[index])
    }

    /// Whether this very version of the entry is here.
    pub fn holds(&self, entry: &Arc<Entry>) -> bool {
        self.by_path(entry.path())
            .is_some_and(|own| Arc::ptr_eq(own, entry))
    }

    /// Finds an entry by id, slug, `category/slug`, path, or a unique start of its id.
    pub fn find(&self, name: &str) -> Result<usize> {
        if let Some(index) = self.index_of(name) {
            return Ok(index);
        }
        let lower = name.to_lowercase().replace('\\', "/");
        let ending = format!(
            "/{}.md",
            lower.trim_start_matches("./").trim_end_matches(".md")
        );
        let matching = |test: &dyn Fn(&Entry) -> bool| {
            (0..self.entries.len())
                .filter(|&index| test(&self.entries[index]))
                .collect::<Vec<_>>()
        };
        let mut found =
            matching(&|entry| entry.path().ends_with(&ending) || entry.path() == &ending[1..]);
        if found.is_empty() && !lower.is_empty() {
            found = matching(&|entry| entry.id().starts_with(&lower));
        }
        match found[..] {
            [index] => Ok(index),
            [] => match text::closest(&lower, self.entries.iter().map(|entry| entry.slug())) {
                Some(slug) => refuse!("no entry is called {}; did you mean `{slug}`?", quote(name)),
                None => refuse!(
                    "no entry is called {}; give an id, the start of one, or a file name",
                    quote(name)
                ),
            },
            _ => {
                let paths: Vec<_> = found
                    .iter()
                    .take(5)
                    .map(|&index| self.entries[index].path())
                    .collect();
                refuse!(
                    "{} could be {} entries ({}); give more of it",
                    quote(name),
                    found.len(),
                    paths.join(", ")
                )
            }
        }
    }

    /// Each category with its number of entries, in order.
    pub fn categories(&self) -> Vec<(&str, usize)> {
        let mut categories: Vec<_> = self
            .entries
            .chunk_by(|a, b| a.folder() == b.folder())
            .map(|run| (run[0].folder(), run.len()))
            .collect();
        categories.sort_unstable();
        categories
    }

    pub fn require_category(&self, name: &str) -> Result<()> {
        let names: Vec<&str> = self
            .categories()
            .into_iter()
            .map(|(name, _)| name)
            .collect();
        match text::closest(name, names.iter().copied()) {
            _ if names.contains(&name) => Ok(()),
            Some(meant) => refuse!(
                "there is no category {}; did you mean `{meant}`?",
                quote(name)
            ),
            None => {
                refuse!(
                    "there is no category {}; there are: {}",
                    quote(name),
                    text::shorten(&names.join(", "), 400)
                )
            }
        }
    }
}
