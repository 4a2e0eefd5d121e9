//! Following a script down to its calls: pipelines, redirections, words and sentences.

use super::expand::{self, Piece, Pieces};
use super::powershell::{self, Statement};
use super::prose;
use super::redirect::{Redirections, Target};
use super::walker::Walker;
use crate::shell::event::Event;
use crate::shell::lex::{self, Command, LITERAL_DOLLAR, Mode, Redirect, Script, Word};
use crate::shell::taint::{self, FILE, SOCKET};

/// The text that is being followed: the passage, or a string that it runs.
struct Source<'a> {
    text: &'a str,
    mode: Mode,
    heredocs: &'a [Word],
}

/// What came of the commands in a sentence.
#[derive(Default)]
struct Sentence {
    /// The output of a command that reaches the sentence's end.
    output: String,
    /// The offset at which each command ends.
    command_ends: Vec<usize>,
}

impl Walker<'_> {
    /// Lexes and follows `text`.
    pub fn text(&mut self, text: &str, mode: Mode, input: &str) -> String {
        let lexed = lex::lex(text, mode);
        let source = Source {
            text,
            mode,
            heredocs: &lexed.heredocs,
        };
        let output = self.script(&lexed.script, &source, input);
        if let Some(at) = lexed.too_deep {
            self.machine.blame(at..at);
            self.machine.give_up();
        }
        output
    }

    fn script(&mut self, script: &Script, source: &Source, input: &str) -> String {
        let mut input = taint::bounded(input);
        let mut output = String::new();
        let mut just_defined: Option<&str> = None;
        for pipeline in script {
            let printed = match just_defined {
                Some(name) => {
                    let outer = self.function.replace(name.to_owned());
                    let printed = self.pipeline(pipeline, source, &input);
                    self.function = outer;
                    printed
                }
                None => self.pipeline(pipeline, source, &input),
            };
            just_defined = pipeline.last().and_then(Command::defined_function);
            if !output.is_empty() && !printed.is_empty() {
                output.push('\n');
            }
            output.push_str(&taint::bounded(&printed));
            // The first command may have read the known text, but a download goes on coming.
            if !input.is_empty() {
                input = taint::of(&input);
            }
        }
        output
    }

    fn pipeline(&mut self, commands: &[Command], source: &Source, input: &str) -> String {
        let mut stream = input.to_owned();
        let mut start = commands.first().map_or(0, |first| first.span.start);
        for command in commands {
            stream = self.command(command, source, &stream, &mut start);
        }
        self.machine.emit(Event::Pipeline {
            commands,
            text: source.text,
            function: self.function.as_deref(),
        });
        stream
    }

    /// Follows one stage of a pipeline. `start` is where the pipeline begins, which in prose is
    /// known only once its first command is found.
    fn command(
        &mut self,
        command: &Command,
        source: &Source,
        piped: &str,
        start: &mut usize,
    ) -> String {
        let words = &command.words;
        let group_output = command
            .group
            .as_ref()
            .map(|group| self.script(group, source, piped));
        let values: Vec<String> = words
            .iter()
            .map(|word| self.expand(word, source, piped))
            .collect();
        let Redirections { input, mut targets } = self.redirections(command, source);
        let input = input.as_deref().unwrap_or(piped);
        targets.retain(|target| {
            !target.follows_arrow(source.text)
                || values
                    .first()
                    .is_some_and(|first| prose::starts_command(first))
        });

        self.machine.blame(*start..command.span.end);
        for (word, value) in words.iter().zip(&values) {
            powershell::apply_method(&mut self.machine, word, value, source.text);
        }
        let output = match (source.mode, group_output) {
            (Mode::Prose, _) => {
                let sentence = self.sentence(words, &values, input, start);
                targets.retain(|target| target.follows_command(&sentence.command_ends));
                sentence.output
            }
            (Mode::Code, Some(output)) => output + &taint::of(&values.concat()),
            (Mode::Code, None) => self.statement(words, values, input),
        };

        self.machine.blame(*start..command.span.end);
        if input.contains(SOCKET) && matches!(&words[..], [only] if only.text == "exec") {
            self.machine.state.socket_open = true;
        }
        self.write_targets(&targets, source, output)
    }

    /// Expands a command's redirections, and reads its input.
    fn redirections<'c>(&mut self, command: &'c Command, source: &Source) -> Redirections<'c> {
        let mut redirections = Redirections::default();
        for redirect in &command.redirects {
            match redirect {
                Redirect::Read(word) => {
                    let path = self.expand(word, source, "");
                    let text = self.machine.state.read(&path);
                    // Copying a descriptor changes nothing, unless it is a connection's.
                    if !path.starts_with('&') || text.contains(SOCKET) {
                        redirections.input = Some(text);
                    }
                }
                Redirect::HereString(word) => {
                    redirections.input = Some(self.expand(word, source, ""))
                }
                Redirect::Heredoc(index) => {
                    redirections.input = Some(self.expand(&source.heredocs[*index], source, ""))
                }
                Redirect::Write(word) => {
                    let path = self.expand(word, source, "");
                    redirections.targets.push(Target { word, path });
                }
            }
        }
        redirections
    }

    /// Writes a command's output to its targets, and returns what is left for the pipe.
    fn write_targets(&mut self, targets: &[Target], source: &Source, output: String) -> String {
        for target in targets {
            if let Some(script) = target.script() {
                self.nested(target.word.span.len(), |walker| {
                    walker.script(script, source, &output)
                });
            }
            let path = match source.mode {
                Mode::Code => &target.path,
                Mode::Prose => target.path.trim_end_matches(['.', ',']),
            };
            self.machine.write(path, &output);
        }
        if targets
            .iter()
            .any(|target| target.diverts_output(source.text))
        {
            return String::new();
        }
        output
    }

    /// The value of `word`, with its variables and substitutions filled in.
    fn expand(&mut self, word: &Word, source: &Source, input: &str) -> String {
        if word.text.is_ascii() && !word.text.contains('$') {
            return word.text.clone();
        }
        let mut value = String::with_capacity(word.text.len());
        for piece in Pieces::new(word) {
            match piece {
                Piece::Text(text) => value.push_str(text),
                Piece::Variable(variable) => {
                    value.push_str(&variable.value(&mut self.machine, input))
                }
                Piece::Output(script) => {
                    value.push_str(self.script(script, source, input).trim_end())
                }
                Piece::OutputFile(script) => {
                    value.push(FILE);
                    value.push_str(self.script(script, source, input).trim_end());
                }
            }
        }
        powershell::taint_result(word, &mut value);
        if value.contains(LITERAL_DOLLAR) {
            value = value.replace(LITERAL_DOLLAR, "$");
        }
        value
    }

    /// Follows a run of words in code, given their expanded `values`.
    fn statement(&mut self, words: &[Word], values: Vec<String>, input: &str) -> String {
        match Statement::parse(words, &values, self.machine.state) {
            None => self.call(&expand::split_fields(words, values), input),
            Some(Statement::Expression(value)) => value.to_owned(),
            Some(Statement::AssignValue { name, value }) => {
                powershell::assign(&mut self.machine, name, value);
                String::new()
            }
            Some(Statement::AssignOutput { name, command }) => {
                let value = self.call(command, "");
                powershell::assign(&mut self.machine, name, &value);
                String::new()
            }
        }
    }

    /// Follows each command in a run of words in prose, and moves `start` to the last of them.
    fn sentence(
        &mut self,
        words: &[Word],
        values: &[String],
        input: &str,
        start: &mut usize,
    ) -> Sentence {
        let mut sentence = Sentence::default();
        let mut at = 0;
        while at < words.len() {
            // Whatever text is piped into is a command, whether or not its name is known.
            let input = if at == 0 { input } else { "" };
            if input.is_empty() {
                if !prose::starts_command_at(values, at) {
                    sentence.output = self.quotation(&words[at], &values[at]);
                    at += 1;
                    continue;
                }
                *start = words[at].span.start;
            }
            let command = prose::take_command(&words[at..], &values[at..]);
            at += command.len();
            let end = words[at - 1].span.end;
            self.machine.blame(*start..end);
            sentence.output = self.call(&command, input);
            sentence.command_ends.push(end);
        }
        sentence
    }

    /// Follows `word` as more prose, if it is a quoted phrase.
    fn quotation(&mut self, word: &Word, value: &str) -> String {
        if !word.quoted || !value.contains(' ') {
            return String::new();
        }
        self.machine.blame(word.span.clone());
        self.nested(value.len(), |walker| walker.text(value, Mode::Prose, ""))
    }
}
