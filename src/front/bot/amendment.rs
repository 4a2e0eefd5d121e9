//! From a maintainer's `set`, `unset`, `add` and `remove` to a checked edit of entries.
//!
//! Nothing here knows of pull requests or of GitHub. [`Amended::plan`] applies amendments to one
//! entry, and [`plan_change`] applies them to the entries of a change and checks the result.

mod amended;
mod change;
mod edits;
mod request;
mod stored;
mod value;

pub use amended::Amended;
pub(super) use change::{plan_change, require_no_new_error};
pub use request::{Amendment, Verb};
