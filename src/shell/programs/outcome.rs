//! What a program's model hands back to the walk.

use crate::shell::call::Channel;

/// Something that a program runs. `input` is what that gets on its standard input.
pub enum Step<'a> {
    /// Shell code.
    Script {
        code: String,
        channel: Channel,
        input: &'a str,
    },
    /// Shell code on another machine, where paths are not relative to the folder here.
    RemoteScript {
        code: String,
        channel: Channel,
        input: &'a str,
    },
    /// A command whose words are expanded already.
    Command {
        words: Vec<String>,
        channel: Channel,
        input: &'a str,
    },
    /// A command with `item` in place of each `{}`.
    Template { words: &'a [String], item: String },
    /// A program in another language.
    Program { code: String, input: &'a str },
    /// The arguments of `awk`, of which one is a program.
    Awk { code: String, input: &'a str },
}

impl<'a> Step<'a> {
    /// Runs shell code.
    pub fn script(code: impl Into<String>, channel: Channel, input: &'a str) -> Self {
        let code = code.into();
        Self::Script {
            code,
            channel,
            input,
        }
    }

    /// Runs standard input as shell code, which leaves that code no input of its own.
    pub fn stdin(input: &str) -> Self {
        Self::script(input, Channel::Pipe, "")
    }
}

/// What a program runs, and what it prints.
pub struct Outcome<'a> {
    pub steps: Vec<Step<'a>>,
    /// The program's output, or `None` if it is the last step's.
    pub output: Option<String>,
}

impl<'a> Outcome<'a> {
    /// Runs nothing, and prints `output`.
    pub fn prints(output: impl Into<String>) -> Self {
        Self {
            steps: Vec::new(),
            output: Some(output.into()),
        }
    }

    /// Runs one step, and prints what that prints.
    pub fn runs(step: Step<'a>) -> Self {
        Self {
            steps: vec![step],
            output: None,
        }
    }

    /// Runs these steps, but prints `output` whatever they print.
    pub fn runs_and_prints(
        steps: impl IntoIterator<Item = Step<'a>>,
        output: impl Into<String>,
    ) -> Self {
        Self {
            steps: steps.into_iter().collect(),
            output: Some(output.into()),
        }
    }
}
