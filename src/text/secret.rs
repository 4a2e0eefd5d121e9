//! Credentials in text: finding the certain ones in entries, and masking them wherever it is shown.

mod detect;
mod escapes;
pub mod frozen;
mod heuristics;
mod later_shapes;
mod mask;
mod pattern;
mod redact;
mod samples;
mod scan;
mod shapes;
mod sieve;

pub use detect::find;
pub use mask::{mask, mask_span};
pub use redact::{REDACTED, anonymise, redact};
pub use scan::Secret;
