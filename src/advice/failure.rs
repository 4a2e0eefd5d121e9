//! Keeping an error that has no entry, so that one can be written for it later.

use std::path::PathBuf;

use anyhow::Result;

use super::history::{self, Event};
use crate::base::date::Date;
use crate::base::refusal::refuse;
use crate::base::{digest, files, home, limits};
use crate::matcher::{Output, Signature};
use crate::{intake, text};

/// How many lines are kept on either side of the error.
const NEARBY_LINES: usize = 100;
const MAX_ERROR_CHARS: usize = 200;

/// Keeps the part of an output around its error, redacted, and counts that error.
pub fn keep_unknown(output: &str, today: Date) -> Result<()> {
    let read = Output::read(output);
    let errors = read.errors();
    let lines: Vec<&str> = output.lines().collect();
    let centre = errors.first().map_or(lines.len(), |error| error.number);
    let nearby = lines
        .iter()
        .take(centre + NEARBY_LINES)
        .skip(centre.saturating_sub(NEARBY_LINES));
    let kept = intake::anonymise(&nearby.copied().collect::<Vec<_>>().join("\n"));

    home::create_private(&home::state()?)?;
    files::replace_quickly(&path()?, (kept.trim_end().to_owned() + "\n").as_bytes())?;
    if let Some(error) = Output::read(&kept).errors().first() {
        let signature = digest::hex(Signature::of(&error.text).to_string());
        let event = Event::Unknown {
            signature: format!("{signature:.16}"),
            error: text::excerpt(&error.text, MAX_ERROR_CHARS),
        };
        history::record(event, today);
    }
    Ok(())
}

/// The output that was kept last.
pub fn last_unknown() -> Result<String> {
    let path = path()?;
    if !path.exists() {
        refuse!(
            "no unknown error has been kept; run the failing command as `pitfall run -- COMMAND` first, \
             and see that it may write {}",
            path.display()
        );
    }
    Ok(files::read_text(&path, limits::QUERY)?.text)
}

fn path() -> Result<PathBuf> {
    Ok(home::state()?.join("last-error-v1.txt"))
}
