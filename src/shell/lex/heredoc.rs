//! Finding the line that closes a heredoc.

use rustc_hash::FxHashMap;

use crate::base::source;

/// The offsets of each distinct line. Searching afresh for every delimiter would take quadratic
/// time on text with many heredocs that never close.
pub struct LineIndex<'a> {
    offsets: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> LineIndex<'a> {
    /// Indexes the lines of `text`, without their indentation.
    pub fn new(text: &'a str) -> Self {
        let mut offsets = FxHashMap::<_, Vec<_>>::default();
        for (at, line) in source::lines(text) {
            offsets.entry(line.trim()).or_default().push(at);
        }
        Self { offsets }
    }

    /// The offset of the first line at or after `from` that holds only `delimiter`.
    pub fn find(&self, delimiter: &str, from: usize) -> Option<usize> {
        if delimiter.is_empty() {
            return None;
        }
        let offsets = self.offsets.get(delimiter)?;
        offsets
            .get(offsets.partition_point(|&at| at < from))
            .copied()
    }
}
