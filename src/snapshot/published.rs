//! Taking a snapshot of a published site, by way of a copy in the cache.
//!
//! The copy is as untrusted as the site, so its entries are checked like any others.

mod copy;
mod download;

pub use copy::{Reading, download, read};
pub use download::SOURCES_MANIFEST;
