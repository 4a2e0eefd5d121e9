//! Keeping the dangerous commands that a report quotes out of its draft.

use crate::shell;

/// Less than this is no longer worth keeping as a title or a symptom.
const MIN_KEPT_BYTES: usize = 20;

/// Removes dangerous commands from texts, and remembers whether it had to.
#[derive(Default)]
pub(super) struct DangerFilter {
    has_removed_any: bool,
}

impl DangerFilter {
    /// The text without its sentences that hold a dangerous command. The others are kept, since
    /// one of them may be the error itself. `None` when too little is left.
    pub(super) fn keep_safe(&mut self, text: &str) -> Option<String> {
        if !shell::is_dangerous(text) {
            return Some(text.to_owned());
        }
        self.has_removed_any = true;
        let sentences = text.split_inclusive(". ");
        let kept: String = sentences
            .filter(|sentence| !shell::is_dangerous(sentence))
            .collect();
        let kept = kept.trim_end();
        if kept.len() < MIN_KEPT_BYTES || shell::is_dangerous(kept) {
            return None;
        }
        Some(kept.to_owned())
    }

    /// Output without its lines that hold a dangerous command. `None` when one spans several.
    pub(super) fn keep_safe_lines(&mut self, output: &str) -> Option<String> {
        if !shell::is_dangerous(output) {
            return Some(output.to_owned());
        }
        self.has_removed_any = true;
        let lines: Vec<&str> = output
            .lines()
            .filter(|line| !shell::is_dangerous(line))
            .collect();
        let kept = lines.join("\n");
        (!kept.trim().is_empty() && !shell::is_dangerous(&kept)).then_some(kept)
    }

    pub(super) fn has_removed_any(&self) -> bool {
        self.has_removed_any
    }
}
