//! The log at the end of an entry's body, which says who tried the entry and with what result.
//!
//! ```text
//! ## Confirmations
//!
//! - 2026-03-04: reproduced by `octocat`
//! - 2026-05-06: not reproduced on git 2.47 by `hubot`
//! ```
//!
//! This is a stored format, so its spelling is fixed.

use crate::base::date::{self, Date};

/// The heading that starts the log.
pub const HEADING: &str = "## Confirmations";

/// One dated line of the log.
pub struct Confirmation<'a> {
    pub date: Date,
    /// What follows the date and its colon.
    pub result: &'a str,
}

impl<'a> Confirmation<'a> {
    /// Reads a line of the log. `None` for the heading, and for whatever else somebody put there.
    pub fn parse(line: &'a str) -> Option<Self> {
        let (day, result) = line.strip_prefix("- ")?.split_once(": ")?;
        Some(Self {
            date: date::parse(day)?,
            result,
        })
    }

    /// Whether the line says that the problem was seen.
    pub fn is_reproduction(&self) -> bool {
        self.result.starts_with("reproduced by")
    }

    /// Who saw the problem, if the line is a reproduction and names them in backticks.
    pub fn reproduced_by(&self) -> Option<&'a str> {
        let name = self.result.split('`').nth(1);
        name.filter(|_| self.is_reproduction())
    }
}

/// Where the log starts in a body, or the body's end if it has none.
///
/// The heading only starts a log if it is the last one, so that new lines can be appended.
pub(super) fn start(body: &str) -> usize {
    let Some(start) = body.rfind(HEADING) else {
        return body.len();
    };
    let starts_a_line = start == 0 || body[..start].ends_with('\n');
    let is_last_heading = !body[start + HEADING.len()..].contains("\n#");
    if starts_a_line && is_last_heading {
        start
    } else {
        body.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_last_section_is_the_log() {
        assert_eq!(start("Text\n## Confirmations\n- x\n"), "Text\n".len());
        for body in [
            "## Confirmations\n\n## More\n",
            "See ## Confirmations\n",
            "Text\n",
        ] {
            assert_eq!(start(body), body.len(), "a log was found in {body:?}");
        }
    }

    #[test]
    fn a_refutation_is_no_reproduction() {
        let is_reproduction = |line| Confirmation::parse(line).unwrap().is_reproduction();
        assert!(is_reproduction("- 2026-03-04: reproduced by `a`"));
        assert!(!is_reproduction("- 2026-03-04: not reproduced on x by `a`"));
    }
}
