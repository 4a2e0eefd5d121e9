//! Following a call into the code that it runs, in shell or in another language.

use super::walker::Walker;
use super::wrappers::{self, Prefix};
use crate::base::source;
use crate::shell::args::program_name;
use crate::shell::call::{Call, Channel};
use crate::shell::event::Event;
use crate::shell::foreign::{self, LineReader, Snippet};
use crate::shell::lex::Mode;
use crate::shell::programs::{self, Outcome, Step};
use crate::shell::taint::{self, REMOTE, UNKNOWN, UNREAD};
use crate::shell::vocabulary;

/// The endings with which Windows runs a file by its bare name.
const WINDOWS_EXECUTABLES: &[&str] = &[".exe", ".ps1", ".bat", ".cmd"];

impl Walker<'_> {
    /// Follows a command whose words are expanded, through its wrappers.
    pub fn call(&mut self, mut words: &[String], input: &str) -> String {
        while let Some(prefix) = wrappers::prefix(words) {
            match prefix {
                Prefix::Assignment(assignment) => {
                    self.machine.assign(assignment.name, assignment.value);
                    words = &words[1..];
                }
                Prefix::Command(command) => words = command,
                Prefix::ExecStart { program } => {
                    let mut command = words.to_vec();
                    command[0] = program.to_owned();
                    return self.run_command(&command, self.channel, input);
                }
                Prefix::Line(line) => return self.run_script(line, Channel::Argument, input),
                Prefix::Stdin => return self.run_script(input, Channel::Pipe, ""),
            }
        }
        match words {
            [] => String::new(),
            [program, args @ ..] => self.program(program, args, input),
        }
    }

    /// Follows a call of the real program.
    fn program(&mut self, program: &str, args: &[String], input: &str) -> String {
        let channel = self.channel;
        let without_other_marks =
            program.trim_start_matches(|c: char| !c.is_ascii() && !UNREAD.contains(&c));
        if without_other_marks.starts_with(UNREAD) {
            self.machine.emit(Event::RunUnread {
                code: program,
                channel,
            });
            return UNKNOWN.into();
        }
        let is_path = program.contains(['/', '\\'])
            || WINDOWS_EXECUTABLES.iter().any(|end| program.ends_with(end));
        if is_path && let Some(code) = self.machine.state.executable(program).map(str::to_owned) {
            self.run_script(&code, Channel::File, "");
        }
        let name = program_name(if program == "." { "source" } else { program });
        let call = Call {
            name: &name,
            args,
            input,
            channel,
        };
        if vocabulary::is_known(&name) {
            self.machine.emit(Event::Call(&call));
        }
        let Outcome { steps, output } = programs::model(&mut self.machine, &call);
        let mut last_output = String::new();
        for step in steps {
            last_output = self.step(step);
        }
        output.unwrap_or(last_output)
    }

    /// Follows something that a program runs.
    fn step(&mut self, step: Step) -> String {
        match step {
            Step::Script {
                code,
                channel,
                input,
            } => self.run_script(&code, channel, input),
            Step::RemoteScript {
                code,
                channel,
                input,
            } => {
                let folder = self.machine.state.folder.take();
                let output = self.run_script(&code, channel, input);
                self.machine.state.folder = folder;
                output
            }
            Step::Command {
                words,
                channel,
                input,
            } => self.run_command(&words, channel, input),
            Step::Template { words, item } => {
                let words = programs::fill_template(&mut self.machine, words, "{}", &item);
                self.nested(0, |walker| walker.call(&words, ""))
            }
            Step::Program { code, input } => {
                let marks = self.nested(code.len(), |walker| walker.foreign_program(&code, input));
                taint::of(input) + &marks
            }
            Step::Awk { code, input } => self.foreign_program(&code, input),
        }
    }

    /// Follows shell code that a command runs.
    fn run_script(&mut self, code: &str, channel: Channel, input: &str) -> String {
        let outer = std::mem::replace(&mut self.channel, channel);
        let output = self.nested(code.len(), |walker| walker.text(code, Mode::Code, input));
        self.channel = outer;
        output
    }

    /// Follows a command that another command runs.
    fn run_command(&mut self, words: &[String], channel: Channel, input: &str) -> String {
        let outer = std::mem::replace(&mut self.channel, channel);
        let output = self.nested(words.len(), |walker| walker.call(words, input));
        self.channel = outer;
        output
    }

    /// Follows a whole program in another language.
    fn foreign_program(&mut self, code: &str, input: &str) -> String {
        let mut program = Snippet::program(code, input);
        program.is_run = self.machine.is_nested();
        self.shell_out(&program);
        self.machine.emit(Event::Program(&program));
        for path in program.downloads() {
            self.machine.write(path, &String::from(REMOTE));
        }
        self.machine.state.download_checked |= program.computes_checksum();
        program.taint
    }

    /// Follows the passage line by line, in case it is in another language.
    pub fn foreign_lines(&mut self, text: &str) {
        if !foreign::is_worth_reading(text) {
            return;
        }
        let mut reader = LineReader::default();
        for (at, line) in source::lines(text) {
            let end = at + line.len();
            self.machine.blame(end - line.trim_start().len()..end);
            let line = &reader.read(line);
            self.shell_out(line);
            self.machine.emit(Event::ProgramLine {
                line,
                connected: reader.connected,
            });
        }
    }

    /// Follows the shell command that code in another language runs, if there is one.
    fn shell_out(&mut self, snippet: &Snippet) {
        if let Some(line) = snippet.command_line() {
            self.run_script(&line, Channel::Argument, "");
        }
    }
}
