//! The hook that an agent's host runs after each shell command.
//!
//! It only ever adds a few lines to what the agent reads. It never blocks or approves anything, and
//! when in doubt it says nothing.

mod command;
mod event;
mod host;
mod message;
mod payload;

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use self::command::Suspicion;
use crate::advice::{self, Adviser, Diagnosis, WatchedCommand};
use crate::base::date;
use crate::matcher::Output;
use crate::sources::Reach;

/// The reply to a host's event, if there is anything to say. `root` is the one registry to read,
/// in place of those that apply in the command's folder.
pub fn reply(payload: &str, root: Option<&Path>) -> Result<Option<Value>> {
    let Some(event) = payload::read(payload) else {
        return Ok(None);
    };
    let today = date::today()?;
    let folder = event.folder()?;
    let watched = WatchedCommand::new(&folder, &[&event.command]);
    if event.has_surely_succeeded() {
        watched.record_success(today);
        return Ok(None);
    }
    let suspicion = Suspicion::of(&event);
    let mut failures = Output::read(&event.output).lines;
    failures.retain(|line| suspicion.is_own_failure(line));
    if failures.is_empty() {
        return Ok(None);
    }

    let reach = root.map_or(Reach::Around(folder), |root| Reach::Only(root.to_owned()));
    let briefs = match Adviser::open(&reach, today)?.diagnose(&event.output)? {
        Diagnosis::Known(briefs) => briefs,
        Diagnosis::Withheld => return Ok(None),
        Diagnosis::Unknown => {
            advice::keep_unknown(&event.output, today)?;
            return Ok(None);
        }
    };
    for brief in briefs {
        let is_failure = failures.iter().any(|line| line.number == brief.line);
        let is_news = || {
            event
                .conversation
                .as_ref()
                .is_none_or(|it| advice::is_first_mention(it, &brief.id))
        };
        if is_failure && is_news() {
            watched.record_advice(&brief, today);
            return Ok(Some(
                event
                    .host
                    .reply(&event.name, message::of(&brief, event.host)),
            ));
        }
    }
    Ok(None)
}
