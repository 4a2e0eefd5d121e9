//! Holds the current binary to every release under `tests/fixtures/releases/`, and so to two promises:
//!
//! 1. A program written against a release keeps working. Adding is free, and so is rewording.
//! 2. What users stored with a release opens whole.
//!
//! A release's folder holds the requests as well as the answers, so the scripts here can grow without touching it.
//! Never record a release again. Where one gave a wrong result, correct that value by hand, and say why in the commit.
//!
//! To pin a new release, run this on its commit, and commit the new folder:
//!
//! ```sh
//! PITFALL_RECORD_RELEASE=$(git rev-parse --short HEAD) cargo test --test it release::record
//! ```

mod arguments;
mod bot;
mod commands;
mod config;
mod entries;
mod environment;
mod exchange;
mod fixture;
mod flags;
pub mod mcp;
mod receipt;
mod record;
mod reports;
mod repository;
mod routes;
mod shape;
mod site;
mod spool;
