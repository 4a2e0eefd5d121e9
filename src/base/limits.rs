//! The largest inputs that are read. Anything larger is refused before the work is done.

use std::fmt;

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// The size of an entry's file.
pub const ENTRY: Limit = Limit::new("entry", MIB);

/// The size of an entry's frontmatter.
pub const FRONTMATTER: Limit = Limit::new("frontmatter", 64 * KIB);

/// The size of a report.
pub const REPORT: Limit = Limit::new("report", MIB);

/// The size of any other file, such as the configuration or an event's payload.
pub const DOCUMENT: Limit = Limit::new("document", 16 * MIB);

/// The size of the text that is searched for, which may be a whole log.
pub const QUERY: Limit = Limit::new("query", 64 * MIB);

/// How many values one JSON document may hold.
pub const JSON_VALUES: usize = 500_000;

/// How many of those may be lists or objects, which take the most memory.
pub const JSON_CONTAINERS: usize = 100_000;

/// How many JSON documents of one file are read.
pub const JSON_DOCUMENTS: usize = 100_000;

/// How deeply YAML may nest.
pub const YAML_DEPTH: usize = 16;

/// How deeply Markdown may nest.
pub const MARKDOWN_DEPTH: usize = 100;

/// The largest size of one kind of input. It displays as `the entry limit of 1 MiB`.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    name: &'static str,
    /// The largest size that is allowed.
    pub bytes: usize,
}

impl Limit {
    const fn new(name: &'static str, bytes: usize) -> Self {
        Self { name, bytes }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, bytes } = *self;
        if bytes >= MIB {
            write!(f, "the {name} limit of {} MiB", bytes / MIB)
        } else {
            write!(f, "the {name} limit of {} KiB", bytes / KIB)
        }
    }
}
