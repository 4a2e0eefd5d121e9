//! Findings as a Markdown list, for a comment or a step's summary.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashSet;

use super::wording::{inert, sentence};
use crate::finding::list::{errors_first, listed, tally};
use crate::finding::problem::{Finding, MAX_PATH_CHARS};
use crate::finding::rule::{Rule, Severity};
use crate::text::{self, secret};

const ENCODED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.');

/// GitHub drops a step's summary that is over 1 MiB.
const MAX_SUMMARY_BYTES: usize = 900_000;
const MAX_MESSAGE_CHARS: usize = 500;
const MAX_LINK_TEXT_CHARS: usize = 32;

/// A line of this length or more is not shown with its fix.
const LONG_LINE_BYTES: usize = 400;

/// A step's summary of checking this many entries: a heading with the counts, and the list.
pub fn summary(findings: &[Finding], entries: usize) -> String {
    let problems = tally(findings);
    let entries = text::count(entries, "entry");
    let list = markdown(findings, None, MAX_SUMMARY_BYTES);
    format!("### pitfall: {problems} in {entries}\n\n{list}")
}

/// The address of a file under `base`, such as `https://github.com/o/r/blob/SHA`.
pub fn file_url(base: &str, path: &str) -> String {
    let path = secret::mask(path);
    format!("{base}/{}", utf8_percent_encode(&path, ENCODED_IN_PATH))
}

/// A list of the findings that fit in `max_bytes`, which then says how many it leaves out.
///
/// With `files_url`, which is a base for [`file_url`], each place is a link.
pub fn markdown(findings: &[Finding], files_url: Option<&str>, max_bytes: usize) -> String {
    let paths_with_secrets: FxHashSet<&str> = findings
        .iter()
        .filter(|finding| finding.rule == Rule::Secret)
        .map(Finding::path)
        .collect();
    let mut list = String::new();
    let mut left_out = findings.len();
    for finding in listed(errors_first(findings)) {
        let mut item = item(finding, files_url);
        if !paths_with_secrets.contains(finding.path())
            && let Some(line) = fixed_line(finding)
        {
            item.push_str(&indented_code(&line));
        }
        if list.len() + item.len() > max_bytes {
            break;
        }
        list.push_str(&item);
        left_out -= 1;
    }
    if left_out > 0 {
        let rest = text::count(left_out, "more finding");
        list += &format!("- {rest} left out; run `pitfall check` to see all.\n");
    }
    list
}

fn item(finding: &Finding, files_url: Option<&str>) -> String {
    let level = match finding.severity {
        Severity::Error => "**Error**",
        Severity::Warning => "Warning",
    };
    let place = place(finding, files_url);
    let rule = finding.rule;
    let message = inert(&text::shorten(&finding.message, MAX_MESSAGE_CHARS));
    let help = inert(&sentence(&finding.help));
    format!("- {level} at {place} ({rule}): {message}. {help}\n")
}

fn place(finding: &Finding, files_url: Option<&str>) -> String {
    let path = finding.path();
    let line = finding.position().line;
    let Some(base) = files_url else {
        let path = text::excerpt(path, MAX_PATH_CHARS);
        return text::code_span(&format!("{path}:{line}"));
    };
    // The link holds the whole path, so its text can be short.
    let name = path.rsplit('/').next().unwrap_or_default();
    let name = text::excerpt(name, MAX_LINK_TEXT_CHARS);
    let label = text::code_span(&format!("{name}:{line}"));
    format!("[{label}]({}?plain=1#L{line})", file_url(base, path))
}

/// The line as the finding's fix would leave it, if the fix replaces part of one short line.
fn fixed_line(finding: &Finding) -> Option<String> {
    let fix = finding.fix.as_ref()?;
    let source = &finding.source;
    let line = source.line(source.position(fix.span.start).line);
    let is_inside_line = line.start <= fix.span.start && fix.span.end <= line.end;
    if fix.span.is_empty() || !is_inside_line || line.len() >= LONG_LINE_BYTES {
        return None;
    }
    let before = &source.text[line.start..fix.span.start];
    let after = &source.text[fix.span.end..line.end];
    Some(format!("{before}{}{after}", fix.replacement))
}

/// A code block that belongs to the list item above it.
fn indented_code(yaml: &str) -> String {
    let block = text::code_block(yaml, "yaml");
    block.lines().map(|line| format!("  {line}\n")).collect()
}
