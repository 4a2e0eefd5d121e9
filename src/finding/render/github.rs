//! Workflow annotations, and Markdown for the step summary and for comments.

mod annotations;
mod markdown;
mod wording;

pub use annotations::{annotations, notice};
pub use markdown::{file_url, markdown, summary};
pub use wording::{inert, sentence};
