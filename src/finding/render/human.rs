//! Findings as a compiler shows them: the source line, an underline and a hint.

use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Padding, Renderer, Snippet};
use rayon::prelude::*;

use crate::base::source::{Position, Span};
use crate::finding::list::listed;
use crate::finding::problem::Finding;
use crate::finding::rule::{Rule, Severity};
use crate::text::{self, invisible, secret};

/// How much of a long line is kept before the start of the problem.
const MAX_BYTES_BEFORE: usize = 60;

/// How much of a long line is kept from the start of the problem on.
const MAX_BYTES_AFTER: usize = 110;

const MAX_PATH_CHARS: usize = 300;

/// Wide enough that the renderer leaves an excerpt as it was cut here.
const TERMINAL_WIDTH: usize = 400;

/// The text for a terminal, with a blank line after each finding.
pub fn findings(findings: &[Finding], colour: bool) -> String {
    let renderer = if colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    let renderer = renderer.term_width(TERMINAL_WIDTH);
    let files: Vec<&[Finding]> = findings
        .chunk_by(|a, b| Arc::ptr_eq(&a.source, &b.source))
        .collect();
    files
        .into_par_iter()
        .map(|findings| render_file(findings, &renderer))
        .collect()
}

fn render_file(findings: &[Finding], renderer: &Renderer) -> String {
    let masked = masked_source(findings);
    listed(findings)
        .map(|finding| render_finding(finding, &masked, renderer) + "\n\n")
        .collect()
}

/// The text of the one file that these findings are in, with its secrets masked.
fn masked_source(findings: &[Finding]) -> String {
    let Some(first) = findings.first() else {
        return String::new();
    };
    let mut text = secret::mask(&first.source.text);
    // The rule also finds secrets that show only once YAML's escapes are decoded.
    for finding in findings {
        if finding.rule == Rule::Secret {
            secret::mask_span(&mut text, finding.span.clone());
        }
    }
    text
}

fn render_finding(finding: &Finding, masked: &str, renderer: &Renderer) -> String {
    let path = text::excerpt(finding.path(), MAX_PATH_CHARS);
    if finding.span == (0..0) {
        return render_at(Origin::path(&path).into(), finding, renderer);
    }
    let Position { line, column } = finding.position();
    let excerpt = Excerpt::new(masked, finding.source.line(line), &finding.span);
    let snippet = Snippet::source(&excerpt.text)
        .path(&path)
        .line_start(line)
        .annotation(AnnotationKind::Primary.span(excerpt.underline.clone()));
    let rendered = render_at(snippet.into(), finding, renderer);

    // The renderer counts columns in the excerpt, and an editor needs those of the file.
    let in_excerpt = format!("{path}:{line}:{}", excerpt.column());
    let in_file = format!("{path}:{line}:{column}");
    rendered.replacen(&in_excerpt, &in_file, 1)
}

/// The finding's message above `place`, and its help below.
fn render_at<'a>(place: Element<'a>, finding: &'a Finding, renderer: &Renderer) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let mut help = finding.help.clone();
    if finding.fix.is_some() {
        help.push_str(" (`--fix` does this)");
    }
    let group = level
        .primary_title(&finding.message)
        .id(finding.rule.id())
        .element(place)
        .element(Padding)
        .element(Level::HELP.message(help));
    renderer.render(&[group])
}

/// The part of a line around a problem, with invisible characters spelled out.
struct Excerpt {
    text: String,
    /// Where the problem is in `text`.
    underline: Span,
}

impl Excerpt {
    fn new(file: &str, line: Span, problem: &Span) -> Self {
        let start = problem.start.clamp(line.start, line.end);
        let from = file.ceil_char_boundary(start.saturating_sub(MAX_BYTES_BEFORE).max(line.start));
        let to = file.floor_char_boundary((start + MAX_BYTES_AFTER).min(line.end));
        let end = file.floor_char_boundary(problem.end.clamp(start, to.max(start)));
        let start = file.floor_char_boundary(start);

        let mut text = String::new();
        if from > line.start {
            text.push('…');
        }
        text.push_str(&invisible::reveal(&file[from..start]));
        let underline_start = text.len();
        text.push_str(&invisible::reveal(&file[start..end]));
        let underline = underline_start..text.len();
        text.push_str(&invisible::reveal(&file[end..to.max(end)]));
        if to < line.end {
            text.push('…');
        }
        Self { text, underline }
    }

    /// The column of `text` where the underline starts.
    fn column(&self) -> usize {
        self.text[..self.underline.start].chars().count() + 1
    }
}
