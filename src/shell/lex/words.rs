//! The grammar of words: quotes, escapes, and the substitutions that hold scripts of their own.

use super::cursor::{NO_BREAK_SPACE, NO_BREAK_SPACE_START};
use super::heuristics::{backtick_closes, is_windows_path, placeholder_length, quoted_text};
use super::lexer::Lexer;
use super::syntax::{FILE_HOLE, HOLE, LITERAL_DOLLAR, Word};
use crate::base::byte_set::ByteSet;

/// How the paths of Windows' devices start.
const DEVICE_PREFIXES: &[&str] = &[r"\\.\", r"\\?\Device\", r"\\?\"];

impl Lexer<'_> {
    /// Reads a word, which is empty if none is next.
    pub fn word(&mut self, closer: Option<u8>) -> Word {
        let start = self.cursor.at;
        let mut word = Word::default();
        let mut open_braces = 0_usize;
        loop {
            self.cursor.copy_until(&mut word, is_special);
            let Some(byte) = self.cursor.peek() else {
                break;
            };
            let second = self.cursor.peek_second();
            let rest = self.cursor.rest();
            match byte {
                b' ' | b'\t' | b'\r' | b'\n' | b';' | b'|' | b'&' | b')' => break,
                NO_BREAK_SPACE_START if rest.starts_with(NO_BREAK_SPACE) => break,
                b',' | b']' if self.in_array => break,
                b'`' | b'}' if closer == Some(byte) && open_braces == 0 => break,
                b'<' | b'>' if second == Some(b'(') => {
                    self.substitution(&mut word, &rest[..2], b')', FILE_HOLE)
                }
                b'<' | b'>' => {
                    let Some(length) = placeholder_length(rest) else {
                        break;
                    };
                    word.text.push('_');
                    self.cursor.at += length;
                }
                b'(' if !word.text.is_empty()
                    && (rest.starts_with("()") || rest.starts_with("( )")) =>
                {
                    break;
                }
                b'(' => self.substitution(&mut word, "(", b')', HOLE),
                b'$' if second == Some(b'(') => self.substitution(&mut word, "$(", b')', HOLE),
                b'$' if second == Some(b'\'') => self.cursor.at += 1,
                b'`' if rest[1..].contains('`') => self.substitution(&mut word, "`", b'`', HOLE),
                b'\'' | b'"' => self.quotation(&mut word, byte),
                b'\\' => self.backslash(&mut word),
                b'{' => {
                    open_braces += 1;
                    self.cursor.copy_char(&mut word);
                }
                b'}' => {
                    open_braces = open_braces.saturating_sub(1);
                    self.cursor.copy_char(&mut word);
                }
                _ => self.cursor.copy_char(&mut word),
            }
        }
        word.span = start..self.cursor.at;
        word
    }

    /// Reads a backslash outside quotes, which separates folders, continues the line or escapes.
    fn backslash(&mut self, word: &mut Word) {
        if let Some(device) = DEVICE_PREFIXES
            .iter()
            .find(|it| self.cursor.rest().starts_with(**it))
        {
            word.text.push_str(device);
            self.cursor.at += device.len();
        } else if is_windows_path(&word.text) {
            self.cursor.copy_char(word);
        } else if !self.cursor.eat_continuation() {
            self.cursor.copy_escaped(word);
        }
    }

    /// Reads a bracketed script, and leaves `hole` for it in `word`.
    pub fn substitution(&mut self, word: &mut Word, opener: &str, closer: u8, hole: char) {
        word.substitutions.push(self.bracketed(opener, closer));
        word.text.push(hole);
    }

    /// Reads what the quotation mark at the cursor starts, or only the mark if it starts nothing.
    fn quotation(&mut self, word: &mut Word, mark: u8) {
        let Some(inside) = quoted_text(&self.cursor, mark, self.mode) else {
            self.cursor.copy_char(word);
            return;
        };
        word.quoted = true;
        self.cursor.at += 1;
        if mark == b'"' {
            self.interpolated(word, Some(mark));
        } else {
            word.text.push_str(&inside.replace('$', LITERAL_DOLLAR));
            self.cursor.at += inside.len() + 1;
        }
    }

    /// Reads the inside of double quotes or of a heredoc, where substitutions still run.
    pub fn interpolated(&mut self, word: &mut Word, closer: Option<u8>) {
        loop {
            self.cursor
                .copy_until(word, |byte| matches!(byte, b'"' | b'$' | b'`' | b'\\'));
            let Some(byte) = self.cursor.peek() else {
                return;
            };
            if Some(byte) == closer {
                self.cursor.at += 1;
                return;
            }
            match (byte, self.cursor.peek_second()) {
                (b'$', Some(b'(')) => self.substitution(word, "$(", b')', HOLE),
                (b'`', _) if backtick_closes(&self.cursor) => {
                    self.substitution(word, "`", b'`', HOLE)
                }
                (b'\\', Some(b'\n')) => self.cursor.at += 2,
                (b'\\', Some(b'"' | b'\\' | b'$' | b'`')) if !is_windows_path(&word.text) => {
                    self.cursor.copy_escaped(word)
                }
                _ => self.cursor.copy_char(word),
            }
        }
    }
}

/// Whether `byte` may mean something in a word. Runs of other bytes are copied whole. The last
/// is [`NO_BREAK_SPACE_START`].
fn is_special(byte: u8) -> bool {
    static SPECIAL: ByteSet = ByteSet::of(b" \t\r\n;|&(){}<>$`'\"\\,]\xc2");
    SPECIAL.has(byte)
}
