//! Bringing the fix to a command that failed, unasked, and remembering on this machine how that went.
//!
//! Nobody asked a question here, so there are no guesses: either an entry is the very error, or
//! nothing is said.

mod brief;
mod failure;
pub mod history;
mod marks;
mod stats;

pub use brief::{Adviser, Brief, Diagnosis, last_sentence_end};
pub use failure::{keep_unknown, last_unknown};
pub use marks::{WatchedCommand, is_first_mention};
pub use stats::Stats;
