//! An entry's advice as it follows a command's output: in a terminal, and in GitHub Actions.

use crate::advice::Brief;
use crate::finding::render::github;
use crate::text;

const MAX_FIX_CHARS: usize = 800;
const LABEL: &str = "pitfall: ";

/// A few lines for standard error.
pub fn lines(brief: &Brief) -> String {
    let details = details(brief).replace('\n', &format!("\n{}", " ".repeat(LABEL.len())));
    format!("{LABEL}{details}")
}

/// The workflow command that shows the advice on the run's page.
pub fn annotation(brief: &Brief) -> String {
    github::notice("pitfall: a known error", &details(brief))
}

/// The advice for the job's summary, in which an entry's words are only text.
pub fn summary(brief: &Brief) -> String {
    format!(
        "### pitfall knows this error\n\n{}\n",
        text::code_block(&details(brief), "text")
    )
}

fn details(brief: &Brief) -> String {
    let mut lines = vec![brief.title.clone()];
    lines.extend(
        brief
            .notices
            .iter()
            .map(|notice| format!("Warning: {notice}")),
    );
    // The indentation keeps an entry's lines from passing for ours.
    lines.push(format!(
        "Fix: {}",
        brief.fix(MAX_FIX_CHARS).replace('\n', "\n  ")
    ));
    lines.extend(brief.reproduced.as_ref().map(ToString::to_string));
    let source = brief.source.as_ref().map(|name| format!("  (from {name})"));
    lines.push(format!(
        "More: {}{}",
        brief.command_to_read(),
        source.unwrap_or_default()
    ));
    lines.join("\n")
}
