//! Keeps a Git registry of pitfalls trustworthy and growing.
//!
//! The supported interface is the command line and its JSON. This library only holds the binary's code.
//!
//! The modules are listed in layers, and each imports only from those listed before it.

// Text, bytes and time.
mod date;
mod digest;
mod limits;
mod link;
mod refusal;
mod rule;
mod source;

mod encoding;
mod invisible;
mod journal;
mod marker;
mod secret;

mod files;
mod markdown;
mod shell;
mod text;

// One file.
mod fetch;
mod finding;
mod git;
mod wording;

mod yaml;

mod frontmatter;
mod schema;

mod config;
mod entry;

mod edit;
mod github;
mod intake;
mod policy;

// The registry, and what is derived from it without any I/O.
mod registry;

mod check;
mod render;
mod stale;

mod plan;
mod search;

mod baseline;
mod replay;
mod site;

mod change;
mod draft;

// Acting on plans.
mod remote;

mod publish;
mod receipt;

mod bot;
mod mcp;
mod scaffold;
mod spool;

mod serve;

// Not part of any released build.
#[cfg(any(test, fuzzing))]
pub mod invariants;

// The only module that prints.
mod cli;

/// Runs the command line of this process, and gives its exit code.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
