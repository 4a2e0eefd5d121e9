//! Findings as a compiler shows them: the source line, an underline and a hint.

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Padding, Renderer, Snippet};
use rayon::prelude::*;

use crate::finding::Finding;
use crate::text;
use crate::text::invisible;

/// Bytes of a long line that are kept before and after the start of the problem.
const BEFORE: usize = 60;
const AFTER: usize = 110;

pub fn findings(findings: &[Finding], colour: bool) -> String {
    let renderer = if colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    }
    .term_width(400);
    let file = |file: &[Finding]| -> String {
        let masked = super::masked(file);
        file.iter()
            .map(|finding| one(finding, &masked, &renderer) + "\n\n")
            .collect()
    };
    super::by_file(findings)
        .collect::<Vec<_>>()
        .into_par_iter()
        .map(file)
        .collect()
}

fn one(finding: &Finding, masked: &str, renderer: &Renderer) -> String {
    let level = if finding.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let path = text::excerpt(finding.path(), 300);
    let (mut elements, mut header) = (Vec::<Element>::new(), None);
    if finding.span == (0..0) {
        elements.push(Origin::path(&path).into());
    } else {
        let position = finding.position();
        let line = finding.source.line(position.line);
        let start = finding.span.start.clamp(line.start, line.end);
        let from = masked.ceil_char_boundary(start.saturating_sub(BEFORE).max(line.start));
        let to = masked.floor_char_boundary((start + AFTER).min(line.end));
        let (start, end) = (
            masked.floor_char_boundary(start),
            masked.floor_char_boundary(finding.span.end.clamp(start, to.max(start))),
        );
        let cut = |is_cut: bool| if is_cut { "…" } else { "" };
        let before = format!(
            "{}{}",
            cut(from > line.start),
            invisible::reveal(&masked[from..start])
        );
        let marked = invisible::reveal(&masked[start..end]);
        let shown = format!(
            "{before}{marked}{}{}",
            invisible::reveal(&masked[end..to.max(end)]),
            cut(to < line.end)
        );
        let place = |column: usize| format!("{path}:{}:{column}", position.line);
        header = Some((place(before.chars().count() + 1), place(position.column)));
        let underline = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
        elements.push(
            Snippet::source(shown)
                .path(&path)
                .line_start(position.line)
                .annotation(underline)
                .into(),
        );
    }
    elements.push(Padding.into());
    let fixable = if finding.fix.is_some() {
        " (`--fix` does this)"
    } else {
        ""
    };
    elements.push(
        Level::HELP
            .message(format!("{}{fixable}", finding.help))
            .into(),
    );
    let text = renderer.render(&[level
        .primary_title(&finding.message)
        .id(finding.rule.id())
        .elements(elements)]);
    // The renderer counts columns in the excerpt, and an editor needs those of the file.
    match header {
        Some((in_excerpt, in_file)) => text.replacen(&in_excerpt, &in_file, 1),
        None => text,
    }
}
