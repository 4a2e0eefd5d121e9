//! The rules, and the two questions that they answer: what is wrong with this registry, and what
//! does this change do?

mod change;
mod dates;
pub mod fix;
mod hidden;
mod history;
mod identity;
mod levels;
mod lifecycle;
mod links;
mod location;
mod lost_text;
mod rules;
mod schema;
mod secrets;
mod shell;
mod subject;
mod supersession;
mod unfinished;
mod verdict;

pub use change::Change;
pub use history::ADVICE;
pub use levels::Options;
pub use location::is_reserved;
pub use rules::{entry, reason_to_withhold, registry, selection};
pub use verdict::Verdict;
