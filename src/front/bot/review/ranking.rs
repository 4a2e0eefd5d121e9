//! Whether a change makes search worse for the queries that the registry has judged.

use anyhow::Result;
use serde::Serialize;

use super::state::Review;
use crate::base::{files, limits};
use crate::search::Ranker;
use crate::search::replay::{self, DEFAULT_DEPTH, JUDGMENTS, Verdict};
use crate::text;

const MAX_LISTED: usize = 5;
const MAX_QUERY_CHARS: usize = 80;

/// A judged query whose right answer ranks lower after the change.
#[derive(Serialize)]
pub(super) struct Regression {
    query: String,
    /// Completes "its answer …".
    movement: String,
}

/// The first few regressions, by the default branch's judgments.
pub(super) fn regressions(review: &Review) -> Result<Vec<Regression>> {
    let path = review.run.root.join(JUDGMENTS);
    if !path.is_file() || review.change.entries().next().is_none() {
        return Ok(Vec::new());
    }
    let decoded = files::read_text(&path, limits::DOCUMENT)?;
    if let Some(guess) = decoded.guess {
        review.run.note(format!("Warning: {JUDGMENTS} is {guess}"));
    }
    let judgments = replay::judgments(JUDGMENTS, &decoded.text)?;
    let before = Ranker::lexical(review.change.base().clone(), review.run.today);
    let after = Ranker::lexical(review.change.head().clone(), review.run.today);
    let mut regressions = Vec::new();
    for case in replay::run(&judgments, &before, &after, DEFAULT_DEPTH)? {
        if case.verdict() == Verdict::Regressed && regressions.len() < MAX_LISTED {
            let query = text::excerpt(&case.judgment.query, MAX_QUERY_CHARS);
            regressions.push(Regression {
                query,
                movement: case.movement(),
            });
        }
    }
    Ok(regressions)
}
