//! Checks a Git registry of pitfalls, and turns agents' reports into draft pull requests.
//!
//! The supported interface is the command line and its JSON. This library only holds the binary's
//! code. `docs/architecture.md` says what each module is for, and which may import which.

mod advice;
mod base;
mod check;
mod entry;
mod finding;
mod front;
mod git;
mod github;
mod intake;
mod matcher;
mod plan;
mod publish;
mod receipt;
mod registry;
mod reproduce;
mod sandbox;
mod search;
mod shell;
mod snapshot;
mod sources;
mod text;
mod view;

// For the property tests and the fuzz targets. It is not part of any released build.
#[cfg(any(test, fuzzing))]
pub mod invariants;

/// Runs the command line of this process, and gives its exit code.
pub fn run() -> std::process::ExitCode {
    front::cli::run()
}
