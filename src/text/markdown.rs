//! What a Markdown text holds, with offsets: code, prose, HTML, links, and what is never rendered.

mod definitions;
mod html;
mod outline;
mod parse;
mod passage;
mod walk;

pub use html::is_visible_element;
pub use outline::{Outline, Unseen};
pub use parse::{DIALECT, outline};
