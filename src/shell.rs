//! Finding dangerous commands in text that an agent might run. A review aid, not a sandbox.
//!
//! The text is followed as a shell would follow it, but on paper: nothing is run, and nothing
//! consults the disk or the network. A command's output is a string in which [`taint`] marks stand
//! for what cannot be known, such as a download. A hazard is a mark that reaches the wrong place,
//! or a destructive command with the wrong target.
//!
//! Each stage uses only those after it:
//!
//! 1. [`session`] is the way in, and carries the [`state`] from one passage to the next.
//!    [`quiet`] tells the passages that need not be followed, by the [`vocabulary`] of programs.
//!    [`embedded`] finds the commands that a code block holds in settings and sentences.
//! 2. [`walk`] takes the commands that [`lex`] finds in order, and expands their words.
//! 3. [`programs`] says what each well-known program reads, writes, sends, runs and prints.
//! 4. [`machine`] applies those effects to the state, and announces each as an [`event`].
//! 5. [`hazards`] has one file for each family, which looks at events and reports the dangerous.

mod args;
mod call;
mod clues;
mod commands;
mod embedded;
mod event;
mod foreign;
mod hazards;
mod kind;
mod languages;
mod lex;
mod machine;
mod paths;
mod programs;
mod quiet;
mod report;
mod session;
mod state;
mod taint;
mod vocabulary;
mod walk;

pub use args::Args;
pub use commands::{Invocation, can_fail, pipelines};
pub use kind::HazardKind;
pub use paths::is_credential;
pub use report::Hazard;
pub use session::{Session, is_dangerous, is_only_words};
