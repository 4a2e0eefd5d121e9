//! A position in the text, and the moves that need no knowledge of commands.

use super::syntax::{LITERAL_DOLLAR, Word};

/// Text copied from web pages has this where a space is meant.
pub const NO_BREAK_SPACE: &str = "\u{a0}";
/// The first byte of [`NO_BREAK_SPACE`].
pub const NO_BREAK_SPACE_START: u8 = NO_BREAK_SPACE.as_bytes()[0];

/// A position in a text.
pub struct Cursor<'a> {
    /// The text, which is cut short while a heredoc's body is read.
    pub text: &'a str,
    /// The offset of the next byte.
    pub at: usize,
}

impl<'a> Cursor<'a> {
    /// The next byte.
    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// The byte after the next.
    pub fn peek_second(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at + 1).copied()
    }

    /// The text that has been read.
    pub fn before(&self) -> &'a str {
        &self.text[..self.at]
    }

    /// The text that is left.
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The text after the next byte, which must be ASCII.
    pub fn after_next(&self) -> &'a str {
        &self.text[self.at + 1..]
    }

    /// Moves to the start of `rest`, which must be an ending of the text.
    pub fn skip_to(&mut self, rest: &str) {
        self.at = self.text.len() - rest.len();
    }

    /// Moves past `token` if it is next, and says whether it was.
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        if found {
            self.at += token.len();
        }
        found
    }

    /// Moves to the line break, or to the end of the text.
    pub fn skip_line(&mut self) {
        let rest = self.rest().as_bytes();
        self.at += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
    }

    /// Moves past spaces and line continuations.
    pub fn skip_blanks(&mut self) {
        loop {
            match self.peek() {
                Some(b' ' | b'\t' | b'\r') => self.at += 1,
                Some(NO_BREAK_SPACE_START) if self.eat(NO_BREAK_SPACE) => {}
                Some(b'\\' | b'`' | b'^') if self.eat_continuation() => {}
                _ => return,
            }
        }
    }

    /// Moves to the next line if the next byte continues this one, and says whether it does. A
    /// backslash can anywhere, and PowerShell's backtick or cmd's caret only after a space.
    pub fn eat_continuation(&mut self) -> bool {
        if self.peek() != Some(b'\\') && !self.before().ends_with(' ') {
            return false;
        }
        let line_end = self.after_next().trim_start_matches([' ', '\r']);
        let Some(next_line) = line_end.strip_prefix('\n') else {
            return false;
        };
        self.skip_to(next_line);
        true
    }

    /// Adds to `word` everything before the next byte that `is_special`.
    pub fn copy_until(&mut self, word: &mut Word, is_special: impl Fn(u8) -> bool) {
        let rest = self.rest();
        let length = rest.bytes().position(is_special).unwrap_or(rest.len());
        word.text.push_str(&rest[..length]);
        self.at += length;
    }

    /// Adds the next character to `word`.
    pub fn copy_char(&mut self, word: &mut Word) {
        if let Some(c) = self.rest().chars().next() {
            word.text.push(c);
            self.at += c.len_utf8();
        }
    }

    /// Moves past a backslash, and adds the character that it escapes to `word`.
    pub fn copy_escaped(&mut self, word: &mut Word) {
        self.at += 1;
        if self.eat("$") {
            word.text.push_str(LITERAL_DOLLAR);
        } else {
            self.copy_char(word);
        }
    }
}
