//! The grammar of scripts, commands and redirections.

use super::cursor::Cursor;
use super::heredoc::LineIndex;
use super::heuristics::placeholder_length;
use super::prompt::prompt_length;
use super::syntax::{Command, HOLE, LITERAL_DOLLAR, Lexed, Mode, Pipeline, Redirect, Script, Word};
use crate::base::source;

/// How deep brackets may nest, which bounds the stack.
pub const MAX_NESTING: usize = 40;

/// The redirection operators, each before any that it starts with.
const REDIRECTIONS: &[&str] = &["<<<", "<<-", "<<", "<>", "<&", "<", ">>", ">&", ">|", ">"];

/// Lexes any text.
pub fn lex(text: &str, mode: Mode) -> Lexed {
    let mut lexer = Lexer {
        cursor: Cursor { text, at: 0 },
        mode,
        nesting: 0,
        too_deep: None,
        in_array: false,
        heredocs: Vec::new(),
        delimiters: Vec::new(),
        lines: None,
    };
    let script = lexer.script(None);
    Lexed {
        script,
        heredocs: lexer.heredocs,
        too_deep: lexer.too_deep,
    }
}

/// A heredoc whose body starts on the next line.
struct Delimiter {
    /// Its place in `Lexer::heredocs`.
    index: usize,
    word: Word,
}

/// A recursive descent. A `closer` argument is the bracket that ends the enclosing script.
pub struct Lexer<'a> {
    pub cursor: Cursor<'a>,
    pub mode: Mode,
    /// How many brackets are open.
    nesting: usize,
    too_deep: Option<usize>,
    /// Whether this is inside `["sh", "-c", "…"]`, where commas and brackets separate words.
    pub in_array: bool,
    heredocs: Vec<Word>,
    delimiters: Vec<Delimiter>,
    /// Built at the first heredoc.
    lines: Option<LineIndex<'a>>,
}

impl Lexer<'_> {
    /// Reads pipelines up to and including `closer`, or to the end of the text.
    fn script(&mut self, closer: Option<u8>) -> Script {
        let mut script = Script::new();
        let mut pipeline = Pipeline::new();
        loop {
            let command = self.command(closer);
            if command.defines_function {
                pipeline.push(command);
                script.push(std::mem::take(&mut pipeline));
                continue;
            }
            let separator = self.cursor.peek();
            let pipeline_continues = self.separator(&command);
            if !command.is_empty() {
                pipeline.push(command);
            }
            if !pipeline_continues && !pipeline.is_empty() {
                script.push(std::mem::take(&mut pipeline));
            }
            if separator.is_none() || separator == closer {
                return script;
            }
        }
    }

    /// Reads the separator after `command`, and says whether the pipeline goes on. It does over a
    /// line break if the pipe ends this line or starts the next.
    fn separator(&mut self, command: &Command) -> bool {
        if self.cursor.eat("||") {
            return false;
        }
        if self.cursor.eat("|&") || self.cursor.eat("|") {
            return true;
        }
        if self.cursor.eat("\n") {
            self.heredoc_bodies();
            return command.is_empty()
                || self
                    .cursor
                    .rest()
                    .trim_start_matches([' ', '\t'])
                    .starts_with("| ");
        }
        if self.cursor.peek().is_some() {
            self.cursor.at += 1;
        }
        false
    }

    /// Reads `opener`, which is next, and the script up to `closer`.
    pub fn bracketed(&mut self, opener: &str, closer: u8) -> Script {
        self.cursor.at += opener.len();
        if self.nesting == MAX_NESTING {
            self.too_deep.get_or_insert(self.cursor.at);
            return Script::new();
        }
        self.nesting += 1;
        let in_array = std::mem::take(&mut self.in_array);
        let script = self.script(Some(closer));
        self.in_array = in_array;
        self.nesting -= 1;
        script
    }

    /// Reads a command, and stops before the separator that ends it.
    fn command(&mut self, closer: Option<u8>) -> Command {
        if self.cursor.at == 0 || self.cursor.before().ends_with('\n') {
            self.cursor.at += prompt_length(self.cursor.rest());
        }
        self.in_array = false;
        self.cursor.skip_blanks();
        let mut command = Command {
            span: self.cursor.at..self.cursor.at,
            ..Command::default()
        };
        while let Some(byte) = self.cursor.peek() {
            let second = self.cursor.peek_second();
            let is_first = command.words.is_empty() && command.group.is_none();
            match byte {
                b'\n' | b';' | b'|' | b')' => break,
                b'&' if second != Some(b'>') => break,
                b'`' | b'}' if closer == Some(byte) => break,
                b'#' if self.mode == Mode::Code => {
                    self.cursor.skip_line();
                    break;
                }
                b'(' if is_first => command.group = Some(self.bracketed("(", b')')),
                b'{' if is_first && second != Some(b'}') => {
                    command.group = Some(self.bracketed("{", b'}'))
                }
                b'(' | b'{' if self.eat_function_header(&command) => {
                    command.defines_function = true;
                    break;
                }
                b'{' if second.is_none_or(|next| next.is_ascii_whitespace()) => {
                    command.words.push(self.block())
                }
                b'[' if !self.in_array && matches!(second, Some(b'"' | b'\'')) => {
                    self.in_array = true;
                    self.cursor.at += 1;
                }
                b',' | b']' if self.in_array => self.cursor.at += 1,
                _ => self.redirect_or_word(&mut command, closer),
            }
            command.span.end = self.cursor.at;
            self.cursor.skip_blanks();
        }
        command
    }

    /// Says whether `command` is `function name` before `{`, or `name` before `()` and a body. If
    /// so, moves to the body.
    fn eat_function_header(&mut self, command: &Command) -> bool {
        if self.cursor.peek() == Some(b'{') {
            return matches!(&command.words[..], [keyword, _] if keyword.text == "function");
        }
        let Some(after) = self
            .cursor
            .after_next()
            .trim_start_matches(' ')
            .strip_prefix(')')
        else {
            return false;
        };
        let body = after.trim_start();
        if command.words.is_empty() || !body.starts_with(['{', '(']) {
            return false;
        }
        self.cursor.skip_to(body);
        true
    }

    /// Reads a `{ … }` among a command's arguments, as PowerShell has, as a substitution.
    fn block(&mut self) -> Word {
        let start = self.cursor.at;
        let mut word = Word::default();
        self.substitution(&mut word, "{", b'}', HOLE);
        word.span = start..self.cursor.at;
        word
    }

    /// Adds the next redirection or word to `command`. Always moves on, so that lexing ends.
    fn redirect_or_word(&mut self, command: &mut Command, closer: Option<u8>) {
        if let Some(redirect) = self.redirect(closer) {
            command.redirects.push(redirect);
            return;
        }
        let word = self.word(closer);
        if word.span.is_empty() {
            // This sign starts nothing, like the `&` of `&>(…)`.
            self.cursor.at = self.cursor.text.ceil_char_boundary(self.cursor.at + 1);
        } else {
            command.words.push(word);
        }
    }

    /// Reads a redirection, if one is next.
    fn redirect(&mut self, closer: Option<u8>) -> Option<Redirect> {
        let rest = self.cursor.rest();
        let rest = rest
            .strip_prefix(|c: char| c.is_ascii_digit() || c == '&')
            .unwrap_or(rest);
        if !rest.starts_with(['<', '>'])
            || rest[1..].starts_with('(')
            || placeholder_length(rest).is_some()
        {
            return None;
        }
        let operator = *REDIRECTIONS
            .iter()
            .find(|operator| rest.starts_with(**operator))?;
        self.cursor.skip_to(&rest[operator.len()..]);
        self.cursor.skip_blanks();
        let mut target = self.word(closer);
        if operator.ends_with('&')
            && target
                .text
                .bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b'-')
        {
            target.text.insert(0, '&');
        }
        Some(match operator {
            "<<<" => Redirect::HereString(target),
            "<<" | "<<-" => {
                let index = self.heredocs.len();
                self.heredocs.push(Word::default());
                self.delimiters.push(Delimiter {
                    index,
                    word: target,
                });
                Redirect::Heredoc(index)
            }
            "<" | "<&" | "<>" => Redirect::Read(target),
            _ => Redirect::Write(target),
        })
    }

    /// Reads the bodies of the heredocs that the last line opened.
    fn heredoc_bodies(&mut self) {
        for delimiter in std::mem::take(&mut self.delimiters) {
            if let Some(body) = self.heredoc_body(&delimiter.word) {
                self.heredocs[delimiter.index] = body;
            }
        }
    }

    /// Reads one body and its closing line. Without that line it is no heredoc, as in `1 << 3`, and
    /// what follows stays code.
    fn heredoc_body(&mut self, delimiter: &Word) -> Option<Word> {
        let Cursor { text, at: start } = self.cursor;
        let lines = self.lines.get_or_insert_with(|| LineIndex::new(text));
        let end = lines.find(&delimiter.text, start)?;
        // A heredoc inside another's body cannot end after that one does.
        if end >= text.len() {
            return None;
        }
        let mut body = Word {
            span: start..end,
            quoted: true,
            ..Word::default()
        };
        if delimiter.quoted {
            body.text = text[start..end].replace('$', LITERAL_DOLLAR);
        } else {
            self.cursor.text = &text[..end];
            self.interpolated(&mut body, None);
            self.cursor.text = text;
        }
        self.cursor.at = source::next_line(text, end);
        Some(body)
    }
}
