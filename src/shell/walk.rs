//! Following a passage as a shell would: command by command, passing text through pipes, variables
//! and files, and into the code that commands run.
//!
//! [`walker`] is the recursion. The other files answer its questions about one word or command.

mod expand;
mod powershell;
mod prose;
mod redirect;
mod walker;
mod wrappers;

pub use walker::passage;
