//! Workflow annotations, and Markdown for the step summary and for comments.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::finding::rule::{Rule, Severity};
use crate::finding::{self, Finding};
use crate::text;
use crate::text::secret;

/// GitHub shows this many annotations of each kind for a step, and drops the rest without a word.
const MAX_ANNOTATIONS: usize = 10;
const PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.');

pub fn errors_first(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    let of = move |errors: bool| {
        findings
            .iter()
            .filter(move |finding| finding.is_error() == errors)
    };
    of(true).chain(of(false))
}

/// `folder` leads from the top of the repository, where GitHub looks for files, to the registry.
pub fn annotations(findings: &[Finding], folder: &str) -> String {
    let mut lines = Vec::new();
    for severity in [Severity::Error, Severity::Warning] {
        lines.extend(
            findings
                .iter()
                .filter(|finding| finding.severity == severity)
                .take(MAX_ANNOTATIONS)
                .map(|finding| annotation(finding, folder)),
        );
    }
    if findings.len() > lines.len() {
        let rest = text::count(findings.len() - lines.len(), "more finding");
        lines.push(format!("::notice title=pitfall::{rest} did not fit here; see the job's summary, or run `pitfall check`\n"));
    }
    lines.concat()
}

fn annotation(finding: &Finding, folder: &str) -> String {
    let data = |text: &str| {
        text.replace("##[", "## [")
            .replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    let (start, end) = (
        finding.position(),
        finding.source.position(finding.span.end),
    );
    let file = data(&text::harmless(&format!("{folder}{}", finding.path())))
        .replace(':', "%3A")
        .replace(',', "%2C");
    let end_column = if end.line == start.line {
        format!(",endColumn={}", end.column)
    } else {
        String::new()
    };
    let message = data(&format!(
        "{}\n{}",
        text::shorten(&finding.message, 1000),
        text::shorten(&finding.help, 300)
    ));
    format!(
        "::{} file={file},line={},col={}{end_column},title={}::{message}\n",
        finding.severity, start.line, start.column, finding.rule
    )
}

pub fn summary(findings: &[Finding], entries: usize) -> String {
    let heading = format!(
        "### pitfall: {} in {}\n\n",
        finding::tally(findings),
        text::count(entries, "entry")
    );
    heading + &markdown(findings, None, 900_000)
}

/// The address of a file under `base`, such as `https://github.com/o/r/blob/SHA`.
pub fn file_url(base: &str, path: &str) -> String {
    format!("{base}/{}", utf8_percent_encode(&secret::mask(path), PATH))
}

/// A list of at most `budget` bytes that says what it leaves out. With `files`, each place is a link.
pub fn markdown(findings: &[Finding], files: Option<&str>, budget: usize) -> String {
    let with_secrets: rustc_hash::FxHashSet<&str> = findings
        .iter()
        .filter(|finding| finding.rule == Rule::Secret)
        .map(Finding::path)
        .collect();
    let mut list = String::new();
    for (shown, finding) in errors_first(findings).enumerate() {
        let line = finding.position().line;
        let place = match files {
            // The link holds the whole path, so its text can be short.
            Some(base) => {
                let name = text::excerpt(finding.path().rsplit('/').next().unwrap_or_default(), 32);
                format!(
                    "[{}]({}?plain=1#L{line})",
                    text::code_span(&format!("{name}:{line}")),
                    file_url(base, finding.path())
                )
            }
            None => text::code_span(&format!("{}:{line}", text::excerpt(finding.path(), 200))),
        };
        let level = if finding.is_error() {
            "**Error**"
        } else {
            "Warning"
        };
        let message = inert(&text::shorten(&finding.message, 500));
        let mut item = format!(
            "- {level} at {place} ({}): {message}. {}\n",
            finding.rule,
            inert(&sentence(&finding.help))
        );
        if let Some(mended) =
            mended_line(finding).filter(|_| !with_secrets.contains(finding.path()))
        {
            item.extend(
                text::code_block(&mended, "yaml")
                    .lines()
                    .map(|line| format!("  {line}\n")),
            );
        }
        if list.len() + item.len() > budget {
            return list
                + &format!(
                    "- {} left out; run `pitfall check` to see all.\n",
                    text::count(findings.len() - shown, "more finding")
                );
        }
        list += &item;
    }
    list
}

/// With a capital and a full stop.
pub fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    let is_path = words
        .split(' ')
        .next()
        .is_some_and(|first| first.contains(['/', '_', '.']));
    let first: String = letters
        .next()
        .map(|first| {
            if is_path {
                first
            } else {
                first.to_ascii_uppercase()
            }
        })
        .into_iter()
        .collect();
    format!(
        "{first}{}{}",
        letters.as_str(),
        if words.ends_with(['.', '?']) { "" } else { "." }
    )
}

/// A message as Markdown that can do nothing: its quoted parts stay code, and any other odd word becomes code.
pub fn inert(message: &str) -> String {
    let word = |word: &str| {
        let is_plain = word
            .chars()
            .all(|c| c.is_alphanumeric() || ".,;:()'\"?-+=%…".contains(c))
            && !word.to_lowercase().contains("gh-")
            && !word.contains("www.");
        let bare = word
            .trim_start_matches('(')
            .trim_end_matches([',', ';', ':', ')', '.']);
        if is_plain {
            word.to_owned()
        } else {
            word.replacen(bare, &text::code_span(bare), 1)
        }
    };
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.split(' ').map(word).collect::<Vec<_>>().join(" "),
        _ => text::code_span(part),
    };
    let mut inert = String::new();
    for part in text::one_line(&text::harmless(message))
        .split('`')
        .enumerate()
        .map(part)
    {
        // Two spans that touch would join their backticks, and neither would close.
        inert.extend([
            if inert.ends_with('`') && part.starts_with('`') {
                " "
            } else {
                ""
            },
            &part,
        ]);
    }
    inert
}

fn mended_line(finding: &Finding) -> Option<String> {
    let (fix, file) = (finding.fix.as_ref()?, &finding.source.text);
    let line = finding
        .source
        .line(finding.source.position(fix.span.start).line);
    let fits = !fix.span.is_empty()
        && line.start <= fix.span.start
        && fix.span.end <= line.end
        && line.len() < 400;
    fits.then(|| {
        format!(
            "{}{}{}",
            &file[line.start..fix.span.start],
            fix.replacement,
            &file[fix.span.end..line.end]
        )
    })
}
