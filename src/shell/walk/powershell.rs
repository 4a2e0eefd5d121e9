//! The parts of PowerShell that look like no command: assignments, expressions and .NET calls.

use crate::shell::args::before;
use crate::shell::call::{Call, Channel};
use crate::shell::event::Event;
use crate::shell::lex::Word;
use crate::shell::machine::Machine;
use crate::shell::state::State;
use crate::shell::taint::{DECODED, REMOTE, UNREAD};

/// The .NET methods whose result is tainted, in lower case.
const TAINTING_METHODS: &[(&str, char)] = &[
    (".downloadstring", REMOTE),
    (".downloaddata", REMOTE),
    ("::frombase64string", DECODED),
];

/// A statement that starts with no program.
pub enum Statement<'a> {
    /// `$name = 'value'`
    AssignValue { name: &'a str, value: &'a str },
    /// `$name = command`
    AssignOutput {
        name: &'a str,
        command: &'a [String],
    },
    /// A variable, a string or a .NET call, which stands for its value.
    Expression(&'a str),
}

impl<'a> Statement<'a> {
    /// The statement that `words` make, given their expanded `values`, unless they are a command.
    pub fn parse(words: &'a [Word], values: &'a [String], state: &State) -> Option<Self> {
        let first = words.first()?;
        if let Some(name) = first.text.strip_prefix('$') {
            if values.get(1).is_some_and(|operator| operator == "=") {
                return Some(if words.get(2).is_some_and(is_value) {
                    Self::AssignValue {
                        name,
                        value: &values[2],
                    }
                } else {
                    Self::AssignOutput {
                        name,
                        command: &values[2..],
                    }
                });
            }
            if state.is_powershell_variable(before(name, &['.'])) {
                return Some(Self::Expression(&values[0]));
            }
        }
        let is_static_call = first.text.starts_with('[') && first.text.contains("]::");
        let is_string = first.quoted && values[0].contains(' ');
        if words.len() == 1 && (is_static_call || is_string) {
            return Some(Self::Expression(&values[0]));
        }
        None
    }
}

/// Whether `word` is a value, rather than a program's name.
fn is_value(word: &Word) -> bool {
    word.quoted || !word.substitutions.is_empty() || word.text.starts_with('$')
}

/// Sets a variable, and remembers that it is PowerShell's.
pub fn assign(machine: &mut Machine, name: &str, value: &str) {
    machine.assign(name, value);
    machine.state.declare_powershell_variable(name);
}

/// Marks `value` if `word` is a .NET call that downloads or decodes. To the lexer such a call is
/// one word, with its arguments as a substitution.
pub fn taint_result(word: &Word, value: &mut String) {
    if word.substitutions.is_empty() {
        return;
    }
    let text = word.text.to_ascii_lowercase();
    for &(method, mark) in TAINTING_METHODS {
        if text.contains(method) {
            value.insert(0, mark);
        }
    }
}

/// Applies the effect of `word`, if it is a .NET call that runs code or saves a download. `source`
/// is the text that the word's span points into.
pub fn apply_method(machine: &mut Machine, word: &Word, value: &str, source: &str) {
    if word.substitutions.is_empty() || word.quoted {
        return;
    }
    let text = word.text.to_ascii_lowercase();
    let runs_code = text.contains("scriptblock]::create") || text.contains(".invokescript");
    if runs_code && value.contains(UNREAD) {
        machine.emit(Event::RunUnread {
            code: value,
            channel: Channel::PowerShell,
        });
    } else if let Some(folder) = deleted_tree(&text, &source[word.span.clone()], machine.state) {
        machine.emit(Event::Call(&Call {
            name: "remove-item",
            args: &["-Recurse".to_owned(), folder],
            input: "",
            channel: Channel::PowerShell,
        }));
    } else if text.contains(".downloadfile") {
        let path = last_argument(&source[word.span.clone()], machine.state).to_owned();
        machine.write(&path, &String::from(REMOTE));
    }
}

/// The folder that a .NET or COM call deletes with all that is in it. `method` is the call in lower
/// case without its arguments, and `call` is as it is written.
fn deleted_tree(method: &str, call: &str, state: &State) -> Option<String> {
    let is_recursive = method.contains("directory]::delete") && call.contains(',');
    if !is_recursive && !method.contains("::deletedirectory") && !method.contains(".deletefolder") {
        return None;
    }
    let (_, arguments) = call.rsplit_once('(')?;
    Some(argument_value(before(arguments, &[',']), state).to_owned())
}

/// The value of the last argument in the text of a method call.
fn last_argument<'a>(call: &'a str, state: &'a State) -> &'a str {
    let argument = call.rsplit_once(',').map_or(call, |(_, last)| last);
    argument_value(argument, state)
}

/// The value of a method's argument, which is a string or a variable.
fn argument_value<'a>(argument: &'a str, state: &'a State) -> &'a str {
    let argument = argument.trim_matches([' ', '"', '\'', ')']);
    let known = argument
        .strip_prefix('$')
        .and_then(|name| state.variable(name));
    known.unwrap_or(argument)
}
