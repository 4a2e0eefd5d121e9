//! The ways in: the command line, and the bot, servers and site that it starts.
//!
//! A front turns its own kind of request into calls on the layers below, and words the answer.
//! Policy lives in those layers, so that every front gives the same answer to the same question.

mod bot;
pub mod cli;
mod hook;
mod install;
mod mcp;
mod run;
mod scaffold;
mod serve;
mod site;

#[cfg(any(test, fuzzing))]
pub use bot::{count_commands, read_issue};
