//! One way in which a document breaks its schema.

use rustc_hash::FxHashSet;

use crate::base::source::Span;
use crate::entry::yaml::Node;

/// A value that breaks the schema, explained in plain words.
#[derive(Debug)]
pub struct Violation {
    /// Keys and list positions from the root. For a missing or unknown key, those of the mapping.
    pub path: Vec<String>,
    pub breach: Breach,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: String,
}

impl Violation {
    /// The place in the YAML that the checked value was read from.
    pub fn span(&self, root: &Node) -> Span {
        let node = root.at(&self.path).unwrap_or(root);
        match &self.breach {
            Breach::Unknown { key, .. } => match node.pair(key) {
                Some(pair) => pair.key_span.clone(),
                None => node.span.clone(),
            },
            Breach::Missing(_) => node.span.start..node.span.start,
            _ => node.span.clone(),
        }
    }
}

/// The kind of a violation, as far as it decides where to point and what fix to offer.
#[derive(Debug, PartialEq, Eq)]
pub enum Breach {
    /// The mapping lacks this required key.
    Missing(String),
    /// The mapping has a key that it may not have, perhaps as a misspelling of `meant`.
    Unknown { key: String, meant: Option<String> },
    /// The value must be text.
    NotText,
    /// The value must be a list.
    NotList,
    /// The value must be a number, or true or false.
    NotBare,
    /// The value would be one of the choices, but for the white space around it.
    StraySpace,
    /// The value must be a day, as `YYYY-MM-DD`.
    NotDate,
    /// The value must be an entry's id.
    NotId,
    /// The value must be a name in lower case with hyphens.
    NotSlug,
    /// The value must be an address.
    NotLink,
    /// Anything else.
    Other,
}

/// The violations without those that only repeat another.
pub(super) fn one_for_each_mistake(mut violations: Vec<Violation>) -> Vec<Violation> {
    remove_misspelt_keys(&mut violations);
    violations.dedup_by(|later, earlier| adds_nothing(later, earlier));
    violations
}

/// A misspelt key is reported as unknown, and not also as missing.
fn remove_misspelt_keys(violations: &mut Vec<Violation>) {
    let mut misspelt = FxHashSet::default();
    for violation in violations.iter() {
        if let Breach::Unknown { meant, .. } = &violation.breach
            && let Some(key) = meant
        {
            misspelt.insert((violation.path.clone(), key.clone()));
        }
    }
    violations.retain(|violation| match &violation.breach {
        Breach::Missing(key) => !misspelt.contains(&(violation.path.clone(), key.clone())),
        _ => true,
    });
}

/// Whether `later` is a general complaint about a value that `earlier` already rejects.
fn adds_nothing(later: &Violation, earlier: &Violation) -> bool {
    let is_about_a_key = matches!(earlier.breach, Breach::Missing(_) | Breach::Unknown { .. });
    later.path == earlier.path && later.breach == Breach::Other && !is_about_a_key
}
