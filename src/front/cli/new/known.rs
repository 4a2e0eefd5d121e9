//! Telling the author of a new entry that its error has one already.

use std::sync::Arc;

use anyhow::Result;

use crate::base::date;
use crate::entry::EntryId;
use crate::front::cli::console::Console;
use crate::front::cli::search;
use crate::registry::Registry;
use crate::search::{Filter, Ranker};
use crate::view::{Answer, Conclusion};

const MAX_ENTRIES: usize = 3;

/// Shows the entries that have this very error, with their fixes, and gives their ids.
pub(super) fn tell(
    error: &str,
    registry: &Arc<Registry>,
    console: Console,
) -> Result<Vec<EntryId>> {
    let today = date::today()?;
    let ranker = Ranker::lexical(registry.clone(), today);
    // Search refuses a text without words, which is no known error.
    let hits = ranker.search(error, &Filter::default(), MAX_ENTRIES);
    let mut answer = Answer::new(registry, hits.unwrap_or_default(), today);
    answer.keep_strong();
    if answer.conclusion() == Conclusion::Nothing {
        return Ok(Vec::new());
    }
    console.note(&format!(
        "This error is already known:\n\n{}\n\
         If that is your problem, confirm it with `pitfall verify ID`; it needs no second entry.",
        search::matches(&answer)
    ));
    let shown = answer.hits.iter().map(|hit| hit.entry.id().clone());
    let withheld = answer
        .withheld
        .iter()
        .filter_map(|hit| hit.entry.id.clone());
    Ok(shown.chain(withheld).collect())
}
