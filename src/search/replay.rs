//! Whether search got better or worse: judged queries, run on a baseline and on a candidate.
//!
//! The metrics, the verdicts and the document are those of GNO's Retrieval Trace Replay 1.0.

mod case;
mod document;
mod fingerprints;
mod finished;
mod judgment;
mod metrics;
mod summary;
mod verdict;

pub use case::{Case, DEFAULT_DEPTH, run};
pub use document::Document;
pub use finished::Finished;
pub use judgment::{JUDGMENTS, Judgment, judgments};
pub use summary::{Row, Summary};
pub use verdict::Verdict;
