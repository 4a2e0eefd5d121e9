//! A problem in a file, as plain data, and the renderers that show it.

mod list;
mod problem;
pub mod render;
pub mod rule;

pub use list::{errors_first, listed, sort, tally};
pub use problem::{Finding, Fix};
