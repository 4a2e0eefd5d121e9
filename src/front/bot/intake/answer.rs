//! What the author of an issue is told about its reports, as Markdown.

use super::recourse::Recourse;
use crate::base::date::Date;
use crate::finding::render::github::{inert, sentence};
use crate::front::bot::issue_report::NOT_LINE;
use crate::front::bot::links;
use crate::plan::draft::Relation;
use crate::publish::{Cap, Delivery, Outcome, Remote};
use crate::registry::Registry;
use crate::text::{self, code_block, code_span};
use crate::view::EntryView;

const MAX_FIX_CHARS: usize = 4000;
const MAX_LINE_CHARS: usize = 400;
const MAX_TITLE_CHARS: usize = 80;
/// From this length on, a report is answered by its first paragraph alone.
const MAX_DETAILED_BYTES: usize = 12_000;
/// Leaves space in the comment for a marker that lists every problem of the largest issue.
const MAX_TEXT_BYTES: usize = 40_000;
const PARAGRAPH_BREAK: &str = "\n\n";
const LEFT_OUT: &str = "More reports were dealt with than this comment can list.";
pub(super) const CREDENTIAL_WARNING: &str = "> [!WARNING]\n> This issue seems to hold a credential. It was kept out of any draft, but it is public here, so revoke it.";

/// The part of an answer that is about the reports that have been dealt with. It grows from run to run.
#[derive(Default)]
pub(super) struct Answer {
    text: String,
}

/// Why reports wait.
#[derive(Clone)]
pub(super) enum Wait {
    Cap(Cap),
    /// The issue has had its share of this run.
    TooMany,
    Failure(String),
}

impl Answer {
    /// The answer that an earlier run left, whose last paragraph says what waits.
    pub(super) fn resume(text: &str) -> Self {
        let text = text.replace("\r\n", "\n");
        let settled = text.trim().rsplit_once(PARAGRAPH_BREAK);
        Self {
            text: settled.map_or("", |(settled, _)| settled).to_owned(),
        }
    }

    /// Adds paragraphs, as far as they fit.
    pub(super) fn add(&mut self, paragraphs: &str) {
        let first = paragraphs.split(PARAGRAPH_BREAK).next().unwrap_or_default();
        let kept = if self.text.len() < MAX_DETAILED_BYTES {
            paragraphs
        } else if self.text.len() + first.len() < MAX_TEXT_BYTES {
            first
        } else {
            LEFT_OUT
        };
        if !self.text.contains(kept) {
            self.text = self.ending_with(kept);
        }
    }

    /// The whole text, with one more paragraph.
    pub(super) fn ending_with(&self, paragraph: &str) -> String {
        let text = format!("{}{PARAGRAPH_BREAK}{paragraph}", self.text);
        text.trim().to_owned()
    }
}

/// Says which of an issue's problems an answer is to.
pub(super) fn titled(title: &str, answer: &str) -> String {
    let title = code_span(&text::excerpt(title, MAX_TITLE_CHARS));
    format!("**{title}**: {answer}")
}

/// The answer to a report that was routed.
pub(super) fn to_routed(
    delivery: &Delivery,
    remote: &Remote,
    today: Date,
    recourse: Recourse,
) -> String {
    if let Some(answer) = with_entry(delivery, remote, today, recourse) {
        return answer;
    }
    let pull = delivery.pull_request.as_deref().unwrap_or_default();
    let mut matched = matched_by(delivery);
    if let Some(draft) = &delivery.pull {
        matched += &format!(
            "{PARAGRAPH_BREAK}{}",
            recourse.against_draft(draft.number.0)
        );
    }
    match delivery.outcome {
        Outcome::Drafted => {
            let mut twins = delivery.twins.iter();
            let doubt = if twins.any(|twin| twin.relation == Relation::Regression) {
                "\n\nAn entry calls this fixed in your version, so the draft raises it as a possible regression."
            } else {
                ""
            };
            format!("Thank you. This is now a draft entry: {pull}{doubt}")
        }
        Outcome::Duplicate => {
            format!(
                "Thank you. This has a draft entry already, where your report is counted: {pull}{matched}"
            )
        }
        Outcome::Known | Outcome::Rejected => {
            let reason = inert(&delivery.reason);
            format!("This was reported before, and {reason}: {pull}{matched}")
        }
        Outcome::Skipped | Outcome::Invalid | Outcome::Failed => to_turned_down(delivery),
    }
}

/// The answer to a request for a draft that has been made already.
pub(super) fn to_own_draft(delivery: &Delivery) -> String {
    let pull = delivery.pull_request.as_deref().unwrap_or_default();
    match delivery.outcome {
        Outcome::Duplicate => format!("This report has its draft already: {pull}"),
        Outcome::Rejected => format!(
            "This report had a draft, and {}: {pull}\n\nIf you disagree, say why there. A maintainer can reopen it.",
            inert(&delivery.reason)
        ),
        _ => format!("This report's draft has been merged: {pull}"),
    }
}

/// The answer to a report that is skipped or invalid.
pub(super) fn to_turned_down(delivery: &Delivery) -> String {
    let reason = inert(&delivery.reason);
    if delivery.outcome == Outcome::Skipped {
        return format!("No draft was made, because {reason}.");
    }
    format!(
        "This report could not be used. {}\n\nEdit the issue, and it is tried again.",
        sentence(&reason)
    )
}

/// The answer to a report that an entry covers.
fn with_entry(
    delivery: &Delivery,
    remote: &Remote,
    today: Date,
    recourse: Recourse,
) -> Option<String> {
    if delivery.outcome != Outcome::Known {
        return None;
    }
    let entry = remote.registry.by_path(delivery.path.as_ref()?)?;
    let (known, name) = match EntryView::of(entry, today) {
        Ok(entry) => {
            let fix = code_block(&text::shorten(entry.fix().trim(), MAX_FIX_CHARS), "text");
            let link = links::to_entry(remote, &entry);
            let known = format!("This is known: {link}\n\nIts fix:\n\n{fix}");
            (known, entry.id().short().to_owned())
        }
        Err(withheld) => {
            let link = links::to_withheld(remote, &withheld);
            let name = withheld.path.as_str().to_owned();
            (format!("This is known, in {link}"), name)
        }
    };
    Some(format!(
        "{known}{}\n\n{}",
        matched_by(delivery),
        recourse.against_entry(&name)
    ))
}

/// The paragraphs that say what a report was matched by, each after a break.
fn matched_by(delivery: &Delivery) -> String {
    match delivery.matched.as_ref().map(|matched| &matched.line) {
        Some(Some(line)) => {
            let line = code_block(&text::excerpt(line, MAX_LINE_CHARS), "text");
            format!("\n\nIt was matched by this line of your report:\n\n{line}")
        }
        Some(None) => {
            "\n\nIt was matched because it is about the same page and the same kind of trouble, not by the words of an error.".to_owned()
        }
        None => String::new(),
    }
}

/// What to say if a `Not:` line names no entry.
pub(super) fn to_not_line(name: &str, registry: &Registry) -> Option<String> {
    let refusal = registry.find(name).err()?;
    let why = inert(&refusal.to_string());
    Some(format!("A `{NOT_LINE}` line had no effect, because {why}"))
}

/// The one paragraph about the reports that wait.
pub(super) fn to_waiting(count: usize, is_only_report: bool, wait: &Wait, share: usize) -> String {
    let cause = match wait {
        Wait::Cap(Cap::Sender) => format!(
            "One sender can open {} a day here.",
            text::count(share, "draft")
        ),
        Wait::Cap(_) => "Many drafts are waiting for review.".to_owned(),
        Wait::TooMany => "There was more to do than fits in one run.".to_owned(),
        Wait::Failure(why) => format!("Publishing failed. {}", sentence(&inert(why))),
    };
    let waits = match count {
        1 if is_only_report => "This report waits here, and is".to_owned(),
        1 => "One report waits here, and is".to_owned(),
        _ => format!("{count} reports wait here, and are"),
    };
    format!(
        "{cause} {waits} taken up later as long as this issue is open. There is no need to send anything again."
    )
}
