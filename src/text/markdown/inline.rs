//! A paragraph or a table's row as an agent gets it, with the signs that rendering drops.

use super::passage::Passage;
use crate::base::source::{self, Span};

/// A stretch of prose, and the code spans in it.
#[derive(Default)]
pub(super) struct Run {
    span: Option<Span>,
    code_spans: Vec<Span>,
}

impl Run {
    /// Takes in more of the source.
    pub fn extend(&mut self, span: Span) {
        let run = self.span.get_or_insert(span.clone());
        run.end = run.end.max(span.end);
    }

    /// Takes in a code span, with its backticks.
    pub fn add_code(&mut self, span: Span) {
        self.extend(span.clone());
        self.code_spans.push(span);
    }

    /// Ends the run. Gives it as it is written, if that could say what its rendered parts do not.
    pub fn finish(&mut self, text: &str, is_row: bool) -> Option<Passage> {
        let span = self.span.take()?;
        let passage = self
            .differs(text, &span)
            .then(|| self.as_written(text, span, is_row));
        self.code_spans.clear();
        passage
    }

    fn differs(&self, text: &str, span: &Span) -> bool {
        let written = &text[span.clone()];
        memchr::memchr3(b'|', b'\\', b'<', written.as_bytes()).is_some()
            || written.contains("/*")
            || self.code_spans.iter().any(|code| is_glued(text, code))
    }

    /// A code span has been read as code, so here it is only a word, unless it runs into the prose.
    fn as_written(&self, text: &str, span: Span, is_row: bool) -> Passage {
        let mut passage = Passage::default();
        let mut from = span.start;
        for code in &self.code_spans {
            push_prose(&mut passage, text, from..code.start);
            let is_piped = text[..code.start].trim_end().ends_with('|')
                || text[code.end..].trim_start().starts_with('|');
            let is_joined = is_glued(text, code) || (is_piped && !is_row);
            let words = if is_joined { &text[code.clone()] } else { "_" };
            passage.push(words.trim_matches('`'), code.clone());
            from = code.end;
        }
        push_prose(&mut passage, text, from..span.end);
        passage
    }
}

/// Whether a code span goes on with a word that starts before it.
fn is_glued(text: &str, code: &Span) -> bool {
    text[..code.start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
}

/// Appends prose without the `>` of a block quote, which is no redirection.
fn push_prose(passage: &mut Passage, text: &str, span: Span) {
    let mut start = span.start;
    for line in text[span.clone()].split_inclusive('\n') {
        let kept = if start == span.start {
            line
        } else {
            line.trim_start_matches(['>', ' ', '\t'])
        };
        passage.push(
            kept,
            source::shift(line.len() - kept.len()..line.len(), start),
        );
        start += line.len();
    }
}
