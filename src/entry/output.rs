//! A tool's whole output, as an entry's body keeps it.

use crate::text;

/// A section that holds the output, without its terminal escapes.
pub fn output_section(output: &str) -> String {
    let plain = anstream::adapter::strip_str(output).to_string();
    format!(
        "## Output\n\n{}",
        text::code_block(plain.trim_matches(['\r', '\n']), "text")
    )
}
