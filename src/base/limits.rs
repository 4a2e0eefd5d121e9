//! The largest inputs that are read. Anything larger is refused before the work is done.

use std::fmt;

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    name: &'static str,
    pub bytes: usize,
}

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

pub const ENTRY: Limit = Limit {
    name: "entry",
    bytes: MIB,
};
pub const FRONTMATTER: Limit = Limit {
    name: "frontmatter",
    bytes: 64 * KIB,
};
pub const REPORT: Limit = Limit {
    name: "report",
    bytes: MIB,
};
pub const DOCUMENT: Limit = Limit {
    name: "document",
    bytes: 16 * MIB,
};
pub const QUERY: Limit = Limit {
    name: "query",
    bytes: 256 * KIB,
};
pub const YAML_DEPTH: usize = 16;
pub const MARKDOWN_DEPTH: usize = 100;

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (amount, unit) = if self.bytes >= MIB {
            (self.bytes / MIB, "MiB")
        } else {
            (self.bytes / KIB, "KiB")
        };
        write!(f, "the {} limit of {amount} {unit}", self.name)
    }
}
