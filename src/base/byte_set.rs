//! Sets of ASCII characters, for the tests that `check` makes of every word of every entry.
//!
//! `str::contains` with a list of characters decodes the text and compares each with each. A table
//! is several times quicker.

/// A set of bytes, built when the program is compiled.
pub struct ByteSet([bool; 256]);

impl ByteSet {
    /// The set of these bytes.
    pub const fn of(bytes: &[u8]) -> Self {
        Self([false; 256]).and(bytes)
    }

    /// ASCII's letters and digits, and these bytes.
    pub const fn alphanumeric_and(bytes: &[u8]) -> Self {
        Self::of(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789").and(bytes)
    }

    const fn and(mut self, bytes: &[u8]) -> Self {
        let mut index = 0;
        while index < bytes.len() {
            self.0[bytes[index] as usize] = true;
            index += 1;
        }
        self
    }

    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    /// Whether some byte of the text is in the set.
    pub fn occurs_in(&self, text: &str) -> bool {
        text.bytes().any(|byte| self.has(byte))
    }

    /// The text without the set's characters at its ends.
    pub fn trim<'a>(&self, text: &'a str) -> &'a str {
        let is_member = |byte: &u8| byte.is_ascii() && self.has(*byte);
        let rest = &text[text.bytes().take_while(is_member).count()..];
        &rest[..rest.len() - rest.bytes().rev().take_while(is_member).count()]
    }

    /// Whether every byte of the text is in the set.
    pub fn covers(&self, text: &str) -> bool {
        text.bytes().all(|byte| self.has(byte))
    }
}
