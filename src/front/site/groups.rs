//! Categories and tags: how common each is, and what its files are called.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::base::digest;
use crate::entry::path::is_slug;
use crate::text;

const MAX_FILE_STEM_BYTES: usize = 100;
const MAX_SLUG_LENGTH: usize = 60;

/// A category or tag as a file's name, without an extension.
///
/// A registry's own schema may allow any text. A name that has to be changed gets a digest, so
/// that two such names do not share a file.
pub(super) fn file_stem(name: &str) -> String {
    if is_slug(name) && name.len() <= MAX_FILE_STEM_BYTES {
        return name.to_owned();
    }
    let slug = text::slug(name, MAX_SLUG_LENGTH);
    format!("{slug}-{}", &digest::hex(name)[..8])
}

/// How often each name occurs, in alphabetical order. An empty name is not counted.
pub(super) fn counts<'a>(names: impl Iterator<Item = &'a str>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    for name in names.filter(|name| !name.is_empty()) {
        *counts.entry(name).or_default() += 1;
    }
    counts
}

/// As [`counts`], with the commonest name first.
pub(super) fn commonest<'a>(names: impl Iterator<Item = &'a str>) -> Vec<(&'a str, usize)> {
    let mut counts: Vec<_> = counts(names).into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}
