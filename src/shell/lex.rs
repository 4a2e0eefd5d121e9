//! A lexer for POSIX shell that tolerates PowerShell, prompts, logs and prose. It never fails and never rereads.

use rustc_hash::FxHashMap;

use super::stream::{FILE_HOLE, HOLE, LITERAL_DOLLAR};
use super::wrappers::prompt_length;
use crate::base::source::{self, Span};

const MAX_DEPTH: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Code,
    Prose,
}

pub type Script = Vec<Pipeline>;
pub type Pipeline = Vec<Command>;

#[derive(Default)]
pub struct Command {
    pub span: Span,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    /// The inside of `( … )` or `{ … }`.
    pub group: Option<Script>,
    /// `name()`, whose body comes next.
    pub defines: bool,
}

#[derive(Default)]
pub struct Word {
    pub span: Span,
    /// Without quotes, and with a hole for each of `inner`.
    pub text: String,
    pub inner: Vec<Script>,
    pub quoted: bool,
}

pub enum Redirect {
    Read(Word),
    Write(Word),
    Text(Word),
    /// An index into `Lexed::heredocs`, since the body comes after the command.
    Heredoc(usize),
}

pub struct Lexed {
    pub script: Script,
    pub heredocs: Vec<Word>,
    /// Where nesting passed the limit. Deeper brackets were read as separators.
    pub too_deep: Option<usize>,
}

pub fn lex(text: &str, mode: Mode) -> Lexed {
    let mut lexer = Lexer {
        text,
        mode,
        at: 0,
        depth: 0,
        in_array: false,
        heredocs: Vec::new(),
        pending: Vec::new(),
        lines: None,
        too_deep: None,
    };
    let script = lexer.script(None);
    Lexed {
        script,
        heredocs: lexer.heredocs,
        too_deep: lexer.too_deep,
    }
}

struct Lexer<'a> {
    /// Shortened while a heredoc's body is read.
    text: &'a str,
    mode: Mode,
    at: usize,
    depth: usize,
    /// Inside `["sh", "-c", "…"]`, where commas and brackets separate words.
    in_array: bool,
    heredocs: Vec<Word>,
    pending: Vec<(usize, Word)>,
    /// Offsets of each distinct line, to find a heredoc's end without searching.
    lines: Option<FxHashMap<&'a str, Vec<usize>>>,
    too_deep: Option<usize>,
}

impl<'a> Lexer<'a> {
    fn peek(&self, ahead: usize) -> Option<u8> {
        self.text.as_bytes().get(self.at + ahead).copied()
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn script(&mut self, closer: Option<u8>) -> Script {
        let (mut script, mut pipeline) = (Script::new(), Pipeline::new());
        loop {
            let command = self.command(closer);
            let is_empty =
                command.words.is_empty() && command.redirects.is_empty() && command.group.is_none();
            let defines = command.defines;
            if !is_empty {
                pipeline.push(command);
            }
            let next = self.peek(0);
            let continues = match next {
                _ if defines => false,
                Some(b'|') => !self.eat("||") && (self.eat("|&") || self.eat("|")),
                Some(b'\n') => {
                    self.at += 1;
                    self.read_heredocs();
                    is_empty
                        || self
                            .rest()
                            .trim_start_matches([' ', '\t'])
                            .starts_with("| ")
                }
                Some(_) => {
                    self.at += 1;
                    false
                }
                None => false,
            };
            if !continues && !pipeline.is_empty() {
                script.push(std::mem::take(&mut pipeline));
            }
            if !defines && (next.is_none() || next == closer) {
                return script;
            }
        }
    }

    /// The script after an opening bracket, which has been consumed.
    fn nested(&mut self, closer: u8) -> Script {
        if self.depth == MAX_DEPTH {
            self.too_deep.get_or_insert(self.at);
            return Script::new();
        }
        self.depth += 1;
        let in_array = std::mem::take(&mut self.in_array);
        let script = self.script(Some(closer));
        self.in_array = in_array;
        self.depth -= 1;
        script
    }

    /// Stops before the separator that ends the command.
    fn command(&mut self, closer: Option<u8>) -> Command {
        if self.at == 0 || self.text.as_bytes()[self.at - 1] == b'\n' {
            self.at += prompt_length(self.rest());
        }
        self.in_array = false;
        self.skip_blanks();
        let mut command = Command {
            span: self.at..self.at,
            ..Command::default()
        };
        while let Some(byte) = self.peek(0) {
            let first = command.words.is_empty() && command.group.is_none();
            let alone = self.peek(1).is_none_or(|next| next.is_ascii_whitespace());
            match byte {
                b'\n' | b';' | b'|' | b')' => break,
                b'&' if self.peek(1) != Some(b'>') => break,
                b'`' | b'}' if closer == Some(byte) => break,
                b'#' if self.mode == Mode::Code => {
                    self.at +=
                        memchr::memchr(b'\n', self.rest().as_bytes()).unwrap_or(self.rest().len());
                    break;
                }
                b'(' | b'{' if first && (byte == b'(' || self.peek(1) != Some(b'}')) => {
                    self.at += 1;
                    command.group = Some(self.nested(if byte == b'(' { b')' } else { b'}' }));
                }
                b'(' if self.ends_definition(&command) => {
                    command.defines = true;
                    break;
                }
                b'{' if command.words.len() == 2 && command.words[0].text == "function" => {
                    command.defines = true;
                    break;
                }
                b'{' if alone => {
                    let start = self.at;
                    self.at += 1;
                    let inner = vec![self.nested(b'}')];
                    command.words.push(Word {
                        span: start..self.at,
                        text: HOLE.into(),
                        inner,
                        quoted: false,
                    });
                }
                b'[' if !self.in_array
                    && self.rest()[1..]
                        .trim_start_matches(' ')
                        .starts_with(['"', '\''])
                    && self.peek(1) != Some(b' ') =>
                {
                    self.in_array = true;
                    self.at += 1;
                }
                b',' | b']' if self.in_array => self.at += 1,
                _ if self.redirect(&mut command, closer) => {}
                _ => match self.word(closer) {
                    // A sign that starts nothing, as the `&` of `&>(…)`, is passed over, so every round moves on.
                    word if word.span.is_empty() => {
                        self.at = self.text.ceil_char_boundary(self.at + 1)
                    }
                    word => command.words.push(word),
                },
            }
            command.span.end = self.at;
            self.skip_blanks();
        }
        command
    }

    /// Consumes the `()` of `name()` when a body follows.
    fn ends_definition(&mut self, command: &Command) -> bool {
        let after = self.rest()[1..].trim_start_matches(' ').strip_prefix(')');
        let body = after
            .map(str::trim_start)
            .filter(|body| body.starts_with(['{', '(']) && !command.words.is_empty());
        body.inspect(|body| self.at = self.text.len() - body.len())
            .is_some()
    }

    fn skip_blanks(&mut self) {
        loop {
            match self.peek(0) {
                Some(b' ' | b'\t' | b'\r') => self.at += 1,
                Some(0xC2) if self.eat("\u{a0}") => {}
                Some(b'\\' | b'`' | b'^') if self.continuation() => {}
                _ => return,
            }
        }
    }

    /// A line continued with `\`, or with PowerShell's backtick or cmd's caret after a space.
    fn continuation(&mut self) -> bool {
        let after = self.rest()[1..]
            .trim_start_matches([' ', '\r'])
            .strip_prefix('\n');
        let is_mark = self.peek(0) == Some(b'\\') || self.text[..self.at].ends_with(' ');
        after
            .filter(|_| is_mark)
            .inspect(|after| self.at = self.text.len() - after.len())
            .is_some()
    }

    fn redirect(&mut self, command: &mut Command, closer: Option<u8>) -> bool {
        let descriptor = usize::from(
            self.peek(0)
                .is_some_and(|byte| byte.is_ascii_digit() || byte == b'&'),
        );
        let rest = &self.rest()[descriptor..];
        if !rest.starts_with(['<', '>'])
            || rest[1..].starts_with('(')
            || placeholder_length(rest).is_some()
        {
            return false;
        }
        let operators = ["<<<", "<<-", "<<", "<>", "<&", "<", ">>", ">&", ">|", ">"];
        let operator = operators
            .into_iter()
            .find(|operator| rest.starts_with(operator))
            .unwrap_or(">");
        self.at += descriptor + operator.len();
        self.skip_blanks();
        let mut target = self.word(closer);
        if operator.ends_with('&')
            && target
                .text
                .bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b'-')
        {
            target.text.insert(0, '&');
        }
        command.redirects.push(match operator {
            "<<<" => Redirect::Text(target),
            "<<" | "<<-" => {
                self.pending.push((self.heredocs.len(), target));
                self.heredocs.push(Word::default());
                Redirect::Heredoc(self.heredocs.len() - 1)
            }
            "<" | "<&" | "<>" => Redirect::Read(target),
            _ => Redirect::Write(target),
        });
        true
    }

    /// Without its closing line it is no heredoc (`1 << 3`), and what follows stays code.
    fn read_heredocs(&mut self) {
        for (index, delimiter) in std::mem::take(&mut self.pending) {
            let text = self.text;
            let lines = self.lines.get_or_insert_with(|| {
                let mut lines = FxHashMap::<_, Vec<_>>::default();
                source::lines(text)
                    .for_each(|(at, line)| lines.entry(line.trim()).or_default().push(at));
                lines
            });
            let later = |offsets: &Vec<usize>| {
                offsets
                    .get(offsets.partition_point(|&at| at < self.at))
                    .copied()
            };
            let end = lines.get(delimiter.text.as_str()).and_then(later);
            let Some(end) = end.filter(|&end| end < text.len() && !delimiter.text.is_empty())
            else {
                continue;
            };
            let mut body = Word {
                span: self.at..end,
                quoted: true,
                ..Word::default()
            };
            if delimiter.quoted {
                body.text = text[self.at..end].replace('$', LITERAL_DOLLAR);
            } else {
                self.text = &text[..end];
                self.interpolated(&mut body, None);
                self.text = text;
            }
            self.heredocs[index] = body;
            self.at = source::next_line(text, end);
        }
    }

    fn word(&mut self, closer: Option<u8>) -> Word {
        let mut word = Word {
            span: self.at..self.at,
            ..Word::default()
        };
        let mut braces = 0_usize;
        loop {
            let ordinary = self
                .rest()
                .bytes()
                .take_while(|&byte| !SPECIAL[usize::from(byte)])
                .count();
            word.text.push_str(&self.rest()[..ordinary]);
            self.at += ordinary;
            let Some(byte) = self.peek(0) else { break };
            match byte {
                b' ' | b'\t' | b'\r' | b'\n' | b';' | b'|' | b'&' | b')' => break,
                0xC2 if self.rest().starts_with('\u{a0}') => break,
                b',' | b']' if self.in_array => break,
                b'`' | b'}' if closer == Some(byte) && braces == 0 => break,
                b'<' | b'>' if self.peek(1) == Some(b'(') => {
                    self.hole(&mut word, 2, b')', FILE_HOLE)
                }
                b'<' | b'>' => match placeholder_length(self.rest()) {
                    Some(length) => {
                        word.text.push('_');
                        self.at += length;
                    }
                    None => break,
                },
                b'(' if !word.text.is_empty()
                    && (self.rest().starts_with("()") || self.rest().starts_with("( )")) =>
                {
                    break;
                }
                b'(' => self.hole(&mut word, 1, b')', HOLE),
                b'$' if self.peek(1) == Some(b'(') => self.hole(&mut word, 2, b')', HOLE),
                b'$' if self.peek(1) == Some(b'\'') => self.at += 1,
                b'`' if self.rest()[1..].contains('`') => self.hole(&mut word, 1, b'`', HOLE),
                b'\'' | b'"' => self.quotation(&mut word, byte),
                b'\\' if is_windows_path(&word.text) || self.rest().starts_with(r"\\.\") => {
                    self.keep(&mut word)
                }
                b'\\' if self.continuation() => {}
                b'\\' => {
                    self.at += 1;
                    self.keep_literally(&mut word);
                }
                _ => {
                    braces = (braces + usize::from(byte == b'{'))
                        .saturating_sub(usize::from(byte == b'}'));
                    self.keep(&mut word);
                }
            }
        }
        word.span.end = self.at;
        word
    }

    fn keep(&mut self, word: &mut Word) {
        if let Some(c) = self.rest().chars().next() {
            word.text.push(c);
            self.at += c.len_utf8();
        }
    }

    fn keep_literally(&mut self, word: &mut Word) {
        if self.eat("$") {
            word.text.push_str(LITERAL_DOLLAR)
        } else {
            self.keep(word)
        }
    }

    fn hole(&mut self, word: &mut Word, opener: usize, closer: u8, hole: char) {
        self.at += opener;
        let inner = self.nested(closer);
        word.inner.push(inner);
        word.text.push(hole);
    }

    fn quotation(&mut self, word: &mut Word, mark: u8) {
        let inside = &self.rest()[1..];
        let Some(length) = memchr::memchr(mark, inside.as_bytes()) else {
            return self.keep(word);
        };
        let in_word = self.text[..self.at].ends_with(char::is_alphanumeric);
        let spans_lines = || inside[..length].contains('\n');
        let is_punctuation = match self.mode {
            Mode::Code => {
                mark == b'\'' && in_word && inside.starts_with(char::is_alphabetic) && spans_lines()
            }
            Mode::Prose => {
                in_word
                    || spans_lines()
                    || (mark == b'\'' && inside[length + 1..].starts_with(char::is_alphanumeric))
            }
        };
        if is_punctuation {
            return self.keep(word);
        }
        word.quoted = true;
        self.at += 1;
        if mark == b'"' {
            self.interpolated(word, Some(mark));
        } else {
            word.text
                .push_str(&inside[..length].replace('$', LITERAL_DOLLAR));
            self.at += length + 1;
        }
    }

    /// The inside of double quotes or of a heredoc, where substitutions still run.
    fn interpolated(&mut self, word: &mut Word, closer: Option<u8>) {
        loop {
            let ordinary = self
                .rest()
                .bytes()
                .take_while(|byte| !b"\"$`\\".contains(byte))
                .count();
            word.text.push_str(&self.rest()[..ordinary]);
            self.at += ordinary;
            let Some(byte) = self.peek(0) else { return };
            match (byte, self.peek(1)) {
                _ if Some(byte) == closer => return self.at += 1,
                (b'$', Some(b'(')) => self.hole(word, 2, b')', HOLE),
                (b'`', _)
                    if self.rest()[1..]
                        .bytes()
                        .find(|next| b"`\"\n".contains(next))
                        == Some(b'`') =>
                {
                    self.hole(word, 1, b'`', HOLE);
                }
                (b'\\', Some(b'\n')) => self.at += 2,
                (b'\\', Some(b'"' | b'\\' | b'$' | b'`')) if !is_windows_path(&word.text) => {
                    self.at += 1;
                    self.keep_literally(word);
                }
                _ => self.keep(word),
            }
        }
    }
}

const SPECIAL: [bool; 256] = {
    let (mut table, bytes, mut index) = ([false; 256], b" \t\r\n;|&(){}<>$`'\"\\,]\xC2", 0);
    while index < bytes.len() {
        table[bytes[index] as usize] = true;
        index += 1;
    }
    table
};

/// Whether a backslash after this much of a word separates folders, rather than escapes.
fn is_windows_path(start: &str) -> bool {
    let bytes = start.as_bytes();
    (bytes.first().is_some_and(u8::is_ascii_alphabetic)
        && bytes.get(1) == Some(&b':')
        && matches!(bytes.get(2), None | Some(b'\\')))
        || bytes
            .get(..5)
            .is_some_and(|prefix| prefix.eq_ignore_ascii_case(b"$env:"))
        || [".\\", "~\\", "\\", "$HOME\\"]
            .iter()
            .any(|prefix| start.starts_with(prefix))
        || matches!(start, "." | ".." | "~" | "$HOME")
        || (start.starts_with('%')
            && bytes.get(1).is_some_and(u8::is_ascii_alphabetic)
            && bytes.iter().take(20).filter(|&&b| b == b'%').count() == 2)
}

/// The length of a placeholder such as `<your-token>`, which is not two redirections.
fn placeholder_length(text: &str) -> Option<usize> {
    let inside = text
        .strip_prefix('<')
        .filter(|inside| inside.starts_with(|c: char| c.is_ascii_alphabetic()))?;
    let length = inside
        .bytes()
        .take(60)
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"-_ ".contains(byte))
        .count();
    (inside[length..].starts_with('>') && !inside[..length].ends_with(' ')).then_some(length + 2)
}
