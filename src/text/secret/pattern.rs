//! The dialect of regular expression that credentials are described in.

use regex::Regex;

/// Compiles a pattern in which `\w` and `\b` know only ASCII. `\w` must stand inside brackets.
///
/// Tokens are ASCII, and Unicode word classes are slow to compile and to match.
pub(super) fn compile(pattern: &str) -> Regex {
    let pattern = pattern
        .replace(r"\w", "[:word:]")
        .replace(r"\b", r"(?-u:\b)");
    Regex::new(&pattern).expect("the patterns in this folder are valid")
}
