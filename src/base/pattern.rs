//! Regular expressions that are written in the source.

use regex::Regex;

/// Compiles one. A mistake in it is a bug, which the first test to use it finds.
pub fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a pattern written in the source")
}
