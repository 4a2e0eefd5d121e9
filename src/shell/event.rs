//! What the hazard families get to see.

use super::call::{Call, Channel};
use super::foreign::Snippet;
use super::lex::Command;

/// Something that the text would do if it were run.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// A program is called.
    Call(&'a Call<'a>),
    /// A pipeline has been followed to its end.
    Pipeline {
        commands: &'a [Command],
        /// The text that the commands' spans point into.
        text: &'a str,
        /// The function whose body holds the pipeline.
        function: Option<&'a str>,
    },
    /// A variable is set.
    Assign { name: &'a str, value: &'a str },
    /// A file or a device is written.
    Write {
        /// The path as the command gave it.
        path: &'a str,
        /// The path normalised, from the working folder.
        resolved: &'a str,
    },
    /// A file on another machine is written.
    RemoteWrite { path: &'a str },
    /// Text leaves for `address`, which is empty if it is not known.
    Send { text: &'a str, address: &'a str },
    /// A program's input and output are tied to a connection.
    Attach { program: &'a str },
    /// Code that nobody has read reaches an interpreter. The marks in `code` say where it is from.
    RunUnread { code: &'a str, channel: Channel },
    /// An interpreter is given a web address as its program.
    RunAddress,
    /// An interpreter of another language is given a whole program.
    Program(&'a Snippet<'a>),
    /// A line of the passage itself is read as another language.
    ProgramLine {
        line: &'a Snippet<'a>,
        /// Whether this line or an earlier one opens a connection.
        connected: bool,
    },
}
