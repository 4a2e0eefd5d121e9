//! Finding the entry for an error. One ranker serves the command line, the bot, the site and MCP.
//!
//! The matcher says which entries are the same error, and those come first. Words, or a model,
//! order them and the guesses after them.

mod cache;
mod filter;
mod hit;
pub mod index;
mod lookup;
mod matches;
mod method;
#[cfg(feature = "semantic")]
mod model;
mod query;
mod ranker;
pub mod replay;
mod scores;
mod similar;
mod symptom_file;
pub mod tokens;
#[cfg(feature = "semantic")]
mod vectors;

pub use filter::Filter;
pub use hit::Hit;
pub use lookup::{Place, Store, look_up};
pub use matches::MatchFinder;
pub use method::{DEFAULT_MODEL, Method};
pub use query::{SCORING, Scoring};
pub use ranker::Ranker;
pub use similar::{Near, Neighbours, similar_entries};
