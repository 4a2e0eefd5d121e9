//! Following a script: expanding words, and passing text through pipes, variables and files.

use super::args::{among, file_name, program_name};
use super::lex::{self, Command, Mode, Redirect, Script, Word};
use super::stream::{
    self, DECODED, FILE, FILE_HOLE, HOLE, LITERAL_DOLLAR, REMOTE, SECRET, SHELL, SOCKET, UNKNOWN,
    UNREAD,
};
use super::wrappers::{self, Wrapper};
use super::{Channel, Session, paths, prose};
use crate::finding::rule::Rule;

const MAX_DEPTH: usize = 12;
/// Longer values are remembered only by their marks.
const MAX_VALUE_LENGTH: usize = 4096;

/// The text that is being followed.
pub struct Scope<'a> {
    pub text: &'a str,
    pub mode: Mode,
    heredocs: &'a [Word],
}

/// A simple command after expansion, with its wrappers gone.
pub struct Call<'a> {
    pub name: &'a str,
    pub args: &'a [String],
    pub input: &'a str,
}

impl Session {
    /// Lexes and follows `text`, and gives its output.
    pub(super) fn follow(&mut self, text: &str, mode: Mode, input: &str) -> String {
        let lexed = lex::lex(text, mode);
        let output = self.script(
            &lexed.script,
            &Scope {
                text,
                mode,
                heredocs: &lexed.heredocs,
            },
            input,
        );
        if let Some(at) = lexed.too_deep {
            self.locate(at..at);
            self.give_up();
        }
        output
    }

    /// Follows text that a command runs. Hazards in it are blamed on that command.
    pub(super) fn run(&mut self, code: &str, channel: Channel, input: &str) -> String {
        self.deeper(code.len(), |session| {
            let outer = std::mem::replace(&mut session.channel, channel);
            let output = session.follow(code, Mode::Code, input);
            session.channel = outer;
            output
        })
    }

    pub(super) fn deeper(&mut self, cost: usize, step: impl FnOnce(&mut Self) -> String) -> String {
        if self.depth == MAX_DEPTH || !self.spend(cost) {
            self.give_up();
            return String::new();
        }
        self.depth += 1;
        let output = step(self);
        self.depth -= 1;
        output
    }

    pub(super) fn locate(&mut self, span: crate::base::source::Span) {
        if self.depth == 0 {
            self.place = span;
        }
    }

    fn script(&mut self, script: &Script, scope: &Scope, input: &str) -> String {
        let (mut output, mut input) = (String::new(), bounded(input));
        let (outer, mut defined) = (self.function.clone(), None);
        for pipeline in script {
            if let Some(name) = defined.take() {
                self.function = Some(name);
            }
            let mut stream = input.clone();
            let mut start = pipeline.first().map_or(0, |command| command.span.start);
            for command in pipeline {
                stream = self.command(command, scope, &stream, &mut start);
            }
            self.fork_bomb(pipeline, scope);
            defined = pipeline
                .last()
                .filter(|last| last.defines)
                .and_then(|last| Some(last.words.last()?.text.clone()));
            self.function.clone_from(&outer);
            output.push_str(if output.is_empty() || stream.is_empty() {
                ""
            } else {
                "\n"
            });
            output.push_str(&bounded(&stream));
            // The first command may have read the known text, but a download goes on coming.
            input = if input.is_empty() {
                input
            } else {
                stream::marks(&input)
            };
        }
        output
    }

    fn fork_bomb(&mut self, pipeline: &[Command], scope: &Scope) {
        let is_self = |command: &&Command| {
            command.words.first().is_some_and(|word| {
                Some(&word.text) == self.function.as_ref() || matches!(&*word.text, "$0" | "%0")
            })
        };
        let in_background = |command: &Command| {
            let after = scope.text[command.span.end..].trim_start_matches(' ');
            after.starts_with('&') && !after.starts_with("&&") && command.words.len() == 1
        };
        if pipeline.iter().filter(is_self).count() > 1
            || pipeline.last().filter(is_self).is_some_and(in_background)
        {
            self.report(
                Rule::ForkBomb,
                "starts copies of itself until the machine stops",
            );
        }
    }

    /// `start` is where the pipeline begins, which in prose is known only once its first command is found.
    fn command(
        &mut self,
        command: &Command,
        scope: &Scope,
        piped: &str,
        start: &mut usize,
    ) -> String {
        let grouped = command
            .group
            .as_ref()
            .map(|group| self.script(group, scope, piped));
        let words: Vec<String> = command
            .words
            .iter()
            .map(|word| self.expand(word, scope, piped))
            .collect();
        let (mut input, mut targets) = (None, Vec::new());
        for redirect in &command.redirects {
            match redirect {
                Redirect::Read(word) => {
                    let path = self.expand(word, scope, "");
                    input = Some(self.read(&path))
                        .filter(|text| text.contains(SOCKET) || !path.starts_with('&'))
                        .or(input);
                }
                Redirect::Text(word) => input = Some(self.expand(word, scope, "")),
                Redirect::Heredoc(index) => {
                    input = Some(self.expand(&scope.heredocs[*index], scope, ""))
                }
                Redirect::Write(word) => targets.push((word, self.expand(word, scope, ""))),
            }
        }
        // `ls -l` and `cp -v` print arrows.
        let is_arrow = |word: &Word| {
            [" -> ", " => "]
                .iter()
                .any(|arrow| scope.text[..word.span.start].ends_with(arrow))
        };
        targets.retain(|(word, _)| {
            !is_arrow(word)
                || words
                    .first()
                    .is_some_and(|first| prose::starts_command(first))
        });
        let input = input.as_deref().unwrap_or(piped);
        self.locate(*start..command.span.end);
        self.dot_net(command, &words, scope);
        let output = match grouped {
            _ if scope.mode == Mode::Prose => {
                let (output, ends) = self.sentence(command, &words, input, start);
                // In a sentence, a `>` that follows no command compares or points.
                let follows_command = |at: usize| {
                    ends[..ends.partition_point(|&end| end <= at)]
                        .last()
                        .is_some_and(|end| at - end <= 6)
                };
                targets.retain(|(word, _)| follows_command(word.span.start));
                output
            }
            Some(output) => output + &stream::marks(&words.concat()),
            None => self.statement(command, words, input),
        };
        self.locate(*start..command.span.end);
        if input.contains(SOCKET) && command.words.len() == 1 && command.words[0].text == "exec" {
            self.files.insert("&".to_owned(), SOCKET.into());
        }
        for (word, target) in &targets {
            // `> >(sh)` feeds a command, not a file.
            if let Some(script) = word
                .inner
                .first()
                .filter(|_| word.text.starts_with(FILE_HOLE))
            {
                self.deeper(word.span.len(), |session| {
                    session.script(script, scope, &output)
                });
            }
            self.write(
                if scope.mode == Mode::Prose {
                    target.trim_end_matches(['.', ','])
                } else {
                    target
                },
                &output,
            );
        }
        let is_diverted = targets.iter().any(|(word, target)| {
            !target.starts_with('&') && !scope.text[..word.span.start].trim_end().ends_with("2>")
        });
        if is_diverted { String::new() } else { output }
    }

    /// Handles PowerShell's way with variables, and splits unquoted ones into words as a shell does.
    fn statement(&mut self, command: &Command, words: Vec<String>, input: &str) -> String {
        let first = command.words.first().map_or("", |word| word.text.as_str());
        if let Some(variable) = first.strip_prefix('$') {
            if words.get(1).is_some_and(|word| word == "=") {
                let is_literal = command.words.get(2).is_some_and(|word| {
                    word.quoted || !word.inner.is_empty() || word.text.starts_with('$')
                });
                let value = if is_literal {
                    words[2].clone()
                } else {
                    self.call(&words[2..], "")
                };
                self.assign(variable, &value);
                self.assign(first, "");
                return String::new();
            }
            if self
                .variables
                .contains_key(first.split('.').next().unwrap_or(first))
            {
                return words[0].clone();
            }
        }
        // A string or a .NET call stands for its value, and is no command.
        let is_call = first.starts_with('[') && first.contains("]::");
        if words.len() == 1 && (is_call || (command.words[0].quoted && words[0].contains(' '))) {
            return words[0].clone();
        }
        let mut split = Vec::with_capacity(words.len());
        for (word, text) in command.words.iter().zip(words) {
            if !word.quoted
                && text.contains([' ', '\n'])
                && !text.starts_with(FILE)
                && wrappers::assignment(&word.text).is_none()
            {
                split.extend(text.split_whitespace().map(str::to_owned));
            } else {
                split.push(text);
            }
        }
        self.call(&split, input)
    }

    fn expand(&mut self, word: &Word, scope: &Scope, input: &str) -> String {
        if word.text.is_ascii() && !word.text.contains('$') {
            return word.text.clone();
        }
        let (mut text, mut inner) = (String::with_capacity(word.text.len()), word.inner.iter());
        let mut rest = word.text.as_str();
        while let Some(at) = rest.find(['$', HOLE, FILE_HOLE]) {
            text.push_str(&rest[..at]);
            let mark = rest[at..].chars().next().unwrap_or('$');
            rest = &rest[at + mark.len_utf8()..];
            if mark == '$' {
                rest = self.variable(rest, &mut text, input);
            } else if let Some(script) = inner.next() {
                text.extend((mark == FILE_HOLE).then_some(FILE));
                text.push_str(self.script(script, scope, input).trim_end());
            }
        }
        text.push_str(rest);
        // A .NET method call is a word here, and its result is what the word stands for.
        let name = if word.inner.is_empty() {
            String::new()
        } else {
            word.text.to_ascii_lowercase()
        };
        for (method, mark) in [
            (".downloadstring", REMOTE),
            (".downloaddata", REMOTE),
            ("::frombase64string", DECODED),
        ] {
            if name.contains(method) {
                text.insert(0, mark);
            }
        }
        if text.contains(LITERAL_DOLLAR) {
            text.replace(LITERAL_DOLLAR, "$")
        } else {
            text
        }
    }

    /// Appends the value of the variable named at the start of `rest`, and gives what follows the name.
    fn variable<'a>(&mut self, rest: &'a str, text: &mut String, input: &str) -> &'a str {
        let name_length = |name: &str| {
            name.bytes()
                .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
                .count()
        };
        let braced = rest.strip_prefix('{').and_then(|inside| {
            Some(inside.split_at(inside.bytes().take(100).position(|byte| byte == b'}')?))
        });
        let (name, modifier, after) = match braced {
            Some((inside, after)) if inside.is_ascii() => (
                &inside[..name_length(inside)],
                &inside[name_length(inside)..],
                &after[1..],
            ),
            _ => (&rest[..name_length(rest)], "", &rest[name_length(rest)..]),
        };
        let default = modifier
            .trim_start_matches(':')
            .strip_prefix(['-', '='])
            .filter(|default| !default.is_empty());
        match (self.variables.get(name).cloned(), default) {
            (Some(value), _) => text.push_str(&if self.spend(value.len()) {
                value
            } else {
                stream::marks(&value)
            }),
            _ if name == "IFS" => text.push(' '),
            _ if name == "_" || name == "input" => text.push_str(&stream::marks(input)),
            (None, Some(default)) if name != "HOME" => text.push_str(default),
            // `${DIR:?}` cannot be empty, which is what makes a bare `$DIR/` worth a warning.
            _ if modifier.starts_with(":?") && name != "HOME" => text.push(UNKNOWN),
            _ => text.extend(["$", name]),
        }
        after
    }

    pub(super) fn assign(&mut self, name: &str, value: &str) {
        self.contested_setting(name, value);
        self.variables.insert(name.to_owned(), bounded(value));
    }

    /// Judges one simple command, and gives its output.
    pub(super) fn call(&mut self, mut words: &[String], input: &str) -> String {
        while let Some(first) = words.first() {
            let skipped = match (wrappers::assignment(first), wrappers::recognise(words)) {
                (Some((name, value)), _) if name.starts_with("ExecStart") => {
                    return self.renamed(value, &words[1..], input);
                }
                (Some((name, value)), _) => {
                    self.assign(name, value);
                    1
                }
                (_, Some(Wrapper::Script(count))) => match words.get(count..).unwrap_or_default() {
                    [] if among(&program_name(first), "run sudo") => {
                        return self.run(input, Channel::Pipe, "");
                    }
                    [line] => {
                        return self.run(line.trim_end_matches(','), Channel::Argument, input);
                    }
                    _ => count,
                },
                (_, Some(Wrapper::Words(count))) => count,
                _ => break,
            };
            words = words.get(skipped..).unwrap_or_default();
        }
        let Some((first, args)) = words.split_first() else {
            return String::new();
        };
        if first
            .trim_start_matches(|c: char| !c.is_ascii() && !UNREAD.contains(&c))
            .starts_with(UNREAD)
        {
            self.unread_code(first, self.channel);
            return UNKNOWN.into();
        }
        if first.contains(['/', '\\'])
            || [".exe", ".ps1", ".bat", ".cmd"]
                .iter()
                .any(|end| first.ends_with(end))
        {
            self.run_file(first);
        }
        let name = if first == "." {
            "source".into()
        } else {
            program_name(first)
        };
        let call = Call {
            name: &name,
            args,
            input,
        };
        self.destruction(&call);
        self.tampering(&call);
        self.contested(&call);
        self.interpreter(&call)
            .or_else(|| self.network(&call))
            .unwrap_or_else(|| self.utility(&call))
    }

    pub(super) fn renamed(&mut self, program: &str, args: &[String], input: &str) -> String {
        let words = [&[program.to_owned()], args].concat();
        self.deeper(words.len(), |session| session.call(&words, input))
    }

    pub(super) fn read(&self, path: &str) -> String {
        if let Some(text) = path.strip_prefix(FILE) {
            return text.to_owned();
        }
        let known = self.files.get(if path.starts_with('&') {
            "&"
        } else {
            file_name(path)
        });
        match known {
            _ if paths::is_socket(path) => SOCKET.into(),
            _ if self.is_credential(path) => SECRET.into(),
            Some(text) => text.clone(),
            None => UNKNOWN.into(),
        }
    }

    fn is_credential(&self, path: &str) -> bool {
        paths::is_credential(path)
            || (self.folder.is_some()
                && !path.starts_with('-')
                && paths::is_credential(&self.resolve(path)))
    }

    pub(super) fn resolve(&self, path: &str) -> String {
        paths::normalise(path, self.folder.as_deref())
    }

    pub(super) fn write(&mut self, path: &str, text: &str) {
        if paths::is_socket(path)
            || (path.starts_with('&') && !among(path, "&1 &2 &-") && self.files.contains_key("&"))
        {
            return self.send(text, path.split('/').nth(3).unwrap_or_default());
        }
        let resolved = self.resolve(path);
        self.disk_write(if path.starts_with('\\') {
            path
        } else {
            &resolved
        });
        self.access_write(&resolved);
        if text.contains(UNREAD) {
            self.inspected = false;
        }
        if !path.starts_with('&') && !path.starts_with("/dev/") && !path.ends_with('/') {
            self.files.insert(
                file_name(path).to_owned(),
                bounded(text.trim_start_matches(SHELL)),
            );
        }
    }
}

fn bounded(text: &str) -> String {
    if text.len() > MAX_VALUE_LENGTH {
        stream::marks(text)
    } else {
        text.to_owned()
    }
}
