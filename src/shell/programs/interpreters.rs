//! Programs that run other text, and which of their input, arguments or files is the code.

use super::batch;
use super::outcome::{Outcome, Step};
use crate::shell::args::{Args, Parameter, program_name};
use crate::shell::call::{Call, Channel};
use crate::shell::event::Event;
use crate::shell::languages::{Language, is_shell, language};
use crate::shell::machine::Machine;
use crate::shell::taint::{self, DECODED, FILE, SHELL, UNKNOWN, UNREAD};

/// The parameters from `$0` to `$9`.
const POSITIONAL_PARAMETERS: usize = 10;

const COMMAND: Parameter = Parameter::new("command", "c");
const ENCODED_COMMAND: Parameter = Parameter::new("encodedcommand", "e");
const SCRIPT_FILE: Parameter = Parameter::new("file", "f");
const JAR: Parameter = Parameter::new("jar", "jar");

/// PowerShell's own parameters whose value is not code.
const POWERSHELL_SETTINGS: &[Parameter] = &[
    Parameter::new("executionpolicy", "ex"),
    Parameter::new("ep", "ep"),
    Parameter::new("windowstyle", "w"),
    Parameter::new("inputformat", "inp"),
    Parameter::new("outputformat", "o"),
    Parameter::new("version", "v"),
    Parameter::new("workingdirectory", "wo"),
    Parameter::new("wd", "wd"),
    Parameter::new("configurationname", "con"),
    Parameter::new("settingsfile", "set"),
];

/// The outcome of `call`, if it is a program that runs text.
pub fn model<'a>(machine: &mut Machine, call: &Call<'a>) -> Option<Outcome<'a>> {
    let Call {
        name, args, input, ..
    } = *call;
    Some(match name {
        _ if is_shell(name) => shell(machine, call),
        "eval" => Outcome::runs(Step::script(args.join(" "), Channel::Argument, input)),
        "trap" => Outcome::runs(Step::script(args.first()?, Channel::Argument, "")),
        "source" => source(machine, call),
        "iex" | "invoke-expression" => invoke_expression(call),
        "pwsh" | "powershell" => powershell(machine, call),
        "cmd" => cmd(call),
        "su" | "runuser" | "flock" | "script" | "sg" | "vagrant" | "nix-shell" => {
            command_option(call)?
        }
        "at" | "batch" | "crontab" => Outcome::runs(Step::stdin(input)),
        "xargs" | "parallel" => batch::xargs(machine, call),
        "find" => batch::find(call),
        "java" => script_file(machine, JAR.value(args)?, input),
        "uv" => {
            let mut run_args = call.words().skip_while(|&word| word != "run").skip(1);
            let path = run_args.find(|word| !word.starts_with("--"))?;
            script_file(machine, path, input)
        }
        "start-process" | "saps" | "start" | "invoke-item" | "msiexec" => {
            let path = call.words().find(|word| !word.starts_with(['-', '/']))?;
            script_file(machine, path, input)
        }
        _ => match language(name) {
            Some(language) => other_language(machine, call, language),
            None => unknown_wrapper(call)?,
        },
    })
}

fn is_stdin(path: &str) -> bool {
    matches!(path, "-" | "/dev/stdin" | "/dev/fd/0" | "/proc/self/fd/0")
}

/// A Unix shell, whose code is the value of `-c`, a file or standard input.
fn shell<'a>(machine: &mut Machine, call: &Call<'a>) -> Outcome<'a> {
    let args = Args::leading(call.args, &["o", "O", "rcfile", "init-file"]);
    if args.has(&["n", "version", "help", "no-execute"]) {
        return Outcome::prints("");
    }
    match args.operands.first() {
        Some(&code) if args.has(&["c", "command"]) => {
            let parameters = &call.args[args.first_operand + 1..];
            for (position, value) in parameters.iter().take(POSITIONAL_PARAMETERS).enumerate() {
                machine.assign(&position.to_string(), value);
            }
            // Under `xargs`, the argument itself came down a pipe.
            let channel = if call.channel == Channel::Pipe {
                Channel::Pipe
            } else {
                Channel::Argument
            };
            Outcome::runs(Step::script(code, channel, call.input))
        }
        Some(path) if !args.has(&["s"]) && !is_stdin(path) => {
            script_file(machine, path, call.input)
        }
        _ => Outcome::runs_and_prints([Step::stdin(call.input)], SHELL),
    }
}

/// Running whatever `path` names.
fn script_file<'a>(machine: &mut Machine, path: &str, input: &'a str) -> Outcome<'a> {
    if let Some(code) = path.strip_prefix(FILE) {
        return Outcome::runs(Step::script(code, Channel::Argument, input));
    }
    if is_stdin(path) {
        return Outcome::runs(Step::stdin(input));
    }
    if path.starts_with("http://") || path.starts_with("https://") {
        machine.emit(Event::RunAddress);
        return Outcome::prints(taint::of(input));
    }
    // Jenkins writes `sh 'commands'`.
    if path.contains(' ') {
        return Outcome::runs(Step::script(path, Channel::Argument, input));
    }
    let known = machine.state.file(path);
    let step = known.map(|code| Step::script(code, Channel::File, ""));
    Outcome::runs_and_prints(step, taint::of(input))
}

/// `source` and `.`
fn source<'a>(machine: &mut Machine, call: &Call<'a>) -> Outcome<'a> {
    match call.args.first() {
        // PowerShell's `. { … }` gives the block's output.
        Some(block) if block.starts_with(UNREAD) => Outcome::prints(block),
        Some(path) => script_file(machine, path, call.input),
        // In fish, it reads its input.
        None => Outcome::runs(Step::stdin(call.input)),
    }
}

/// PowerShell's `Invoke-Expression`, whose code is its arguments or else its input.
fn invoke_expression<'a>(call: &Call) -> Outcome<'a> {
    let words: Vec<&str> = call.words().filter(|word| !COMMAND.matches(word)).collect();
    let mut code = if words.is_empty() {
        call.input.to_owned()
    } else {
        words.join(" ")
    };
    // The download may be anywhere in an expression, and not where a command's name would be.
    if code.contains(UNREAD) {
        code = taint::of(&code);
    }
    Outcome::runs(Step::script(code, Channel::PowerShell, ""))
}

/// PowerShell itself, whose code is encoded, a file, the rest of its arguments or its input.
fn powershell<'a>(machine: &mut Machine, call: &Call<'a>) -> Outcome<'a> {
    let mut at = 0;
    while let Some(word) = call.args.get(at) {
        if ENCODED_COMMAND.matches(word) || word.eq_ignore_ascii_case("-ec") {
            machine.emit(Event::RunUnread {
                code: &String::from(DECODED),
                channel: Channel::PowerShell,
            });
            return Outcome::prints(UNKNOWN);
        }
        if SCRIPT_FILE.matches(word) {
            return match call.args.get(at + 1) {
                Some(path) => script_file(machine, path, call.input),
                None => Outcome::prints(""),
            };
        }
        if !word.starts_with('-') {
            let code = call.args[at..].join(" ");
            return Outcome::runs(Step::script(code, Channel::PowerShell, call.input));
        }
        let takes_value = POWERSHELL_SETTINGS
            .iter()
            .any(|setting| setting.matches(word));
        at += if takes_value { 2 } else { 1 };
    }
    Outcome::runs_and_prints([Step::script(call.input, Channel::PowerShell, "")], SHELL)
}

/// Windows' `cmd`, whose code follows `/c` or `/k`, or else is its input.
fn cmd<'a>(call: &Call<'a>) -> Outcome<'a> {
    let switch = call
        .words()
        .position(|word| matches!(word, "/c" | "/C" | "/k" | "/K"));
    Outcome::runs(match switch {
        Some(at) => Step::script(call.args[at + 1..].join(" "), Channel::Argument, call.input),
        None => Step::stdin(call.input),
    })
}

/// A program such as `su`, which hands the value of an option to a shell.
fn command_option<'a>(call: &Call<'a>) -> Option<Outcome<'a>> {
    const OPTIONS: &[&str] = &["c", "command", "run"];
    let step = match call.parse(OPTIONS).value(OPTIONS) {
        Some(code) => Step::script(code, Channel::Argument, call.input),
        None if call.name == "su" => Step::stdin(call.input),
        None => return None,
    };
    Some(Outcome::runs(step))
}

/// A wrapper that is not known by name, such as `retry 3 sh -c '…'`.
fn unknown_wrapper<'a>(call: &Call<'a>) -> Option<Outcome<'a>> {
    // These only print or search for their arguments.
    if matches!(call.name, "echo" | "printf" | "grep" | "rg" | "man" | "git") {
        return None;
    }
    let starts_shell = |pair: &[String]| {
        matches!(pair[1].as_str(), "-c" | "-lc" | "-ec") && is_shell(&program_name(&pair[0]))
    };
    let at = call.args.windows(2).position(starts_shell)?;
    Some(Outcome::runs(Step::Command {
        words: call.args[at..].to_vec(),
        channel: call.channel,
        input: call.input,
    }))
}

/// An interpreter such as Python. Its input is the program only if nothing else is.
fn other_language<'a>(machine: &mut Machine, call: &Call<'a>, language: &Language) -> Outcome<'a> {
    let input = call.input;
    let args = Args::leading(own_arguments(call.args), language.valued);
    let (code, channel) = match (args.value(language.inline), args.operands.first()) {
        (Some(code), _) => (code.to_owned(), Channel::Argument),
        (None, _) if args.has(language.inert) => {
            let mut output = taint::of(input);
            if args.value(&["m"]) == Some("base64") {
                output.push(DECODED);
            }
            return Outcome::prints(output);
        }
        (None, Some(path)) if path.starts_with(FILE) => {
            (machine.state.read(path), Channel::Argument)
        }
        (None, Some(path)) if path.contains("://") => return script_file(machine, path, ""),
        (None, Some(path)) if !is_stdin(path) => (machine.state.read(path), Channel::File),
        (None, _) => (input.to_owned(), Channel::Pipe),
    };
    if code
        .trim_start_matches([' ', '\n', UNKNOWN])
        .starts_with(UNREAD)
    {
        machine.emit(Event::RunUnread {
            code: &code,
            channel,
        });
        return Outcome::prints(taint::of(input));
    }
    Outcome::runs(Step::Program { code, input })
}

/// An interpreter's arguments without the verb of `deno run`. What follows `--` is left out too: in
/// `php -- --flag` it belongs to a program that comes on standard input.
fn own_arguments(args: &[String]) -> &[String] {
    let args = match args {
        [verb, rest @ ..] if verb == "run" => rest,
        _ => args,
    };
    let end = args.iter().position(|word| word == "--");
    &args[..end.unwrap_or(args.len())]
}
