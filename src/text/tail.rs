//! The end of a program's output, fit to show.

use super::escape::harmless;
use super::layout::shorten;
use super::terminal::strip_escapes;

/// The last lines of an output, harmless to print and each shortened.
///
/// Masking comes before shortening, since a secret that has been cut is not recognised.
pub fn last_lines(output: &str, max_lines: usize, max_line_chars: usize) -> String {
    let masked = harmless(&strip_escapes(output).replace("\r\n", "\n"));
    let lines: Vec<&str> = masked.trim_end().lines().collect();
    let last = &lines[lines.len().saturating_sub(max_lines)..];
    let shortened = last.iter().map(|line| shorten(line, max_line_chars));
    shortened.collect::<Vec<_>>().join("\n")
}
