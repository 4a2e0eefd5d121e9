//! The rules, and the two questions that they answer: what is wrong with this registry, and what
//! does this change do?

mod change;
pub mod fix;
mod levels;
mod placeholder;
mod revision;
mod rules;
mod selection;
mod subject;
mod values;
mod verdict;

pub use change::Change;
pub use levels::Options;
pub use placeholder::{SAMPLE_CAUSE, SAMPLE_FIX};
#[cfg(any(test, fuzzing))]
pub use rules::entry;
pub use rules::reproduction::can_fail;
pub use rules::{reason_to_withhold, registry};
pub use selection::Selection;
pub use verdict::Verdict;
