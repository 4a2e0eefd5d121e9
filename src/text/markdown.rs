//! What a Markdown text holds, with offsets: code, prose, HTML, links, and what is never rendered.
//!
//! An agent gets the source and a reviewer the rendered page. So each part of the source ends up
//! either in a [`Passage`], which is rendered, or in an [`Aside`], which is not.

mod aside;
mod diagram;
mod entities;
mod html;
mod inline;
mod outline;
mod parse;
mod passage;
mod sentence;
mod unrendered;
mod walk;

pub use aside::{Aside, Place};
pub use html::Tag;
pub use outline::Outline;
pub use parse::{DIALECT, outline};
pub use passage::Passage;
