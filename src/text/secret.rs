//! Credentials in text: finding the certain ones in entries, and masking them wherever it is shown.

pub mod frozen;
mod heuristics;
mod mask;
mod pattern;
mod redact;
mod scan;
mod shapes;

pub use mask::{mask, mask_span};
pub use redact::{REDACTED, anonymise, redact};
pub use scan::{Secret, find};
