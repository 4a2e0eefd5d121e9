//! Finding the entry for an error. One ranker serves the command line, the bot, the site and MCP.

mod filter;
mod index;
mod method;
#[cfg(feature = "semantic")]
mod model;
mod ranker;
pub mod replay;
mod similar;
pub mod tokens;
#[cfg(feature = "semantic")]
mod vectors;

pub use filter::Filter;
pub use index::{Index, SCORING, Scoring, phrases};
pub use method::{DEFAULT_MODEL, Method};
pub use ranker::{Hit, Ranker};
pub use similar::{Near, Neighbours, similar_entries};
