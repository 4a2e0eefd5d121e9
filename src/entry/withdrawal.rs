//! The note in a withdrawn entry's body, which says why, and what restoring the entry goes back to.
//!
//! ```text
//! ## Withdrawn
//!
//! - Reason: The fix corrupts the index.
//! - Earlier status: fixed-upstream
//! ```
//!
//! This is a stored format, so its spelling is fixed.

use std::fmt;

use super::status::Status;
use crate::base::source;

/// The length of the longest reason. Readers get it with every mention of the entry.
pub const MAX_REASON_CHARS: usize = 300;

const HEADING: &str = "## Withdrawn";
const REASON: &str = "- Reason: ";
const EARLIER_STATUS: &str = "- Earlier status: ";

/// What the note says. It is displayed as its section of Markdown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Note<'a> {
    /// One line of Markdown.
    pub reason: Option<&'a str>,
    /// The status that the entry had, unless it was active.
    pub earlier_status: Option<Status>,
}

impl<'a> Note<'a> {
    /// A body's note, and the body without it.
    pub fn split(body: &'a str) -> Option<(Self, String)> {
        let headings = source::lines(body).filter(|(_, line)| line.trim_end() == HEADING);
        let (start, _) = headings.last()?;
        let section = &body[start + HEADING.len()..];
        let mut note = Self::default();
        let mut rest = "";
        for (at, line) in source::lines(section) {
            let status = line.strip_prefix(EARLIER_STATUS).map(str::trim);
            if let Some(reason) = line.strip_prefix(REASON) {
                note.reason = Some(reason.trim());
            } else if let Some(status) = status.and_then(Status::from_name) {
                note.earlier_status = Some(status);
            } else if !line.trim().is_empty() {
                rest = &section[at..];
                break;
            }
        }
        (!note.is_empty()).then(|| (note, format!("{}{rest}", &body[..start])))
    }

    /// Whether there is nothing to write down.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for Note<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADING}")?;
        if let Some(reason) = self.reason {
            write!(f, "\n{REASON}{reason}")?;
        }
        if let Some(status) = self.earlier_status {
            write!(f, "\n{EARLIER_STATUS}{}", status.name())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_is_read_back_and_leaves_the_text_around_it() {
        let note = Note {
            reason: Some("It is `wrong`."),
            earlier_status: Some(Status::FixedUpstream),
        };
        for line_end in ["\n", "\r\n"] {
            let body = format!("Before\n\n{note}\n\n## After\n").replace('\n', line_end);
            let rest = "Before\n\n## After\n".replace('\n', line_end);
            assert_eq!(Note::split(&body), Some((note, rest)));
        }
    }

    #[test]
    fn an_author_s_own_section_of_that_name_is_no_note() {
        assert_eq!(Note::split("## Withdrawn\n\nThe package was.\n"), None);
    }
}
