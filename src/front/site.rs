//! The published form of a registry: a JSON API, pages for people, and the data for their search.
//!
//! The same entries on the same day give the same bytes.

mod api;
mod assets;
mod build;
mod catalog;
mod evidence;
mod file;
mod folder;
mod groups;
mod html;
mod ledger;
mod pages;
mod repository;
mod search_data;
mod sources;
mod stats;

pub use build::{Built, build, ensure_outside_entries};
pub use catalog::Settings;
pub use repository::Repository;
