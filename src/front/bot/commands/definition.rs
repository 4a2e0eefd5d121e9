//! What a comment command is made of.

use anyhow::Result;

use crate::front::bot::amendment::Verb;
use crate::front::bot::arguments::Arguments;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;

/// A comment command: how it is written, and what carries it out.
pub(super) struct Command {
    pub usage: Usage,
    pub handler: Handler,
}

/// What carries a command out. Its author has been authorised by then.
#[derive(Clone, Copy)]
pub(super) enum Handler {
    /// A function that gives the answer as Markdown, or refuses.
    Run(fn(&mut Session, Arguments) -> Result<String>),
    /// An edit of the pull request's entry, made together with those next to it.
    Amend(Verb),
    /// Names a merged entry, for the amendments that follow.
    Edit,
    /// A confirmation, proposed together with the comment's others.
    Confirm,
    /// The list of all commands.
    Help,
}

/// The answer to a batch of commands, as Markdown.
pub(in crate::front::bot) enum Answer {
    Done(String),
    /// The commands were not carried out, and this says why.
    NotDone(String),
}
