//! The values in JSON, TOML, YAML, XML and their like. Nothing is parsed, since a block is seldom a
//! whole document: a value is known by what stands before it.

use super::escapes::{unescape, without_entities};
use crate::base::byte_set::ByteSet;
use crate::base::source::{self, Span};

/// Parts of the keys whose values are commands to refuse or to search for.
#[rustfmt::skip]
const REFUSING_KEYS: &[&str] = &[
    "deny", "denied", "blocked", "blocklist", "blacklist", "forbid", "disallow", "banned", "pattern",
    "regex",
];

/// The bytes that start or end a string, a list, a key or a comment.
static SIGNS: ByteSet = ByteSet::of(b"\\#:=[]\"'");

/// How much of a key is read.
const MAX_KEY_BYTES: usize = 64;

/// A value that may be a command line.
pub struct Value {
    /// Where it is written.
    pub span: Span,
    /// The value, decoded.
    pub text: String,
}

/// The values in `text` that have several words.
pub fn values(text: &str) -> Vec<Value> {
    // A value follows one of these signs.
    if !text.contains([':', '=', '<', '"', '\'']) {
        return Vec::new();
    }
    let mut values = Strings::new(text).read();
    values.extend(plain_values(text));
    // A substitution's output is the value, and is not run.
    values.retain(|value| {
        let text = value.text.trim();
        text.contains([' ', '\t']) && !text.starts_with(['$', '`', '('])
    });
    values
}

/// Reads the quoted values, and the lists of them that spell a command word by word.
struct Strings<'a> {
    text: &'a str,
    values: Vec<Value>,
    /// The key that the values being read belong to.
    key: &'a str,
    /// The last value of a `command`, which a list of `args` continues.
    program: String,
    /// The open list's items so far, joined.
    list: Option<Value>,
}

impl<'a> Strings<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            values: Vec::new(),
            key: "",
            program: String::new(),
            list: None,
        }
    }

    fn read(mut self) -> Vec<Value> {
        let bytes = self.text.as_bytes();
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            if !SIGNS.has(byte) {
                at += 1;
                continue;
            }
            let previous = at.checked_sub(1).map_or(b' ', |before| bytes[before]);
            match byte {
                b'\\' => at += 1,
                b'#' if previous.is_ascii_whitespace() => {
                    at += memchr::memchr(b'\n', &bytes[at..]).unwrap_or(bytes.len());
                }
                b':' | b'=' => self.key = key_before(&self.text[..at]),
                b'[' => self.open_list(at),
                b']' => self.values.extend(self.list.take()),
                b'"' | b'\'' if !previous.is_ascii_alphanumeric() => at = self.string(at) - 1,
                _ => {}
            }
            at += 1;
        }
        self.values
    }

    fn open_list(&mut self, at: usize) {
        let text = match self.key {
            "args" => std::mem::take(&mut self.program),
            _ => String::new(),
        };
        self.list = Some(Value { span: at..at, text });
    }

    /// Reads the string that opens at `start`, and returns where to go on.
    fn string(&mut self, start: usize) -> usize {
        let Some((inside, end)) = quoted(self.text, start) else {
            return start + 1;
        };
        let is_key = self.text[end..].starts_with(':');
        let is_one_word = !inside.contains([' ', '\t', '\\']);
        let may_be_joined = self.list.is_some() || self.key == "command";
        if is_key || (is_one_word && !may_be_joined) || !self.is_value_after(&self.text[..start]) {
            return end;
        }
        let text = if self.text[start..].starts_with('"') {
            without_entities(&unescape(inside))
        } else {
            inside.to_owned()
        };
        if self.key == "command" {
            self.program.clone_from(&text);
        }
        if let Some(list) = &mut self.list {
            list.span.end = end;
            list.text
                .push_str(&format!(" '{}'", text.replace('\'', "")));
        }
        let span = start..end;
        self.values.push(Value { span, text });
        end
    }

    /// Whether a string after `before` is a setting's value, rather than a program's argument.
    fn is_value_after(&self, before: &str) -> bool {
        let before = before.trim_end();
        let is_assigned = before.ends_with([':', '=']) && !before.ends_with("==");
        let is_item = self.list.is_some() && before.ends_with(['[', ',']);
        let is_value = is_assigned || is_item || before.ends_with("=>") || before.ends_with(" -");
        is_value && !self.key.starts_with('-') && !is_refusing(self.key)
    }
}

/// The inside of the string that opens at `start`, and the offset after it. Only three quotation
/// marks span lines.
fn quoted(text: &str, start: usize) -> Option<(&str, usize)> {
    let rest = &text[start..];
    let is_long = rest.starts_with(r#"""""#) || rest.starts_with("'''");
    let (mark, rest) = rest.split_at(if is_long { 3 } else { 1 });
    let bytes = rest.as_bytes();
    let mut at = 0;
    while !bytes.get(at..)?.starts_with(mark.as_bytes()) {
        match bytes.get(at)? {
            b'\n' if !is_long => return None,
            b'\\' if mark.starts_with('"') => at += 2,
            _ => at += 1,
        }
    }
    Some((&rest[..at], start + at + 2 * mark.len()))
}

/// The key that `text` ends with, which may be empty.
fn key_before(text: &str) -> &str {
    let text = text.trim_end_matches([' ', '"', '\'']);
    let key = text.bytes().rev().take(MAX_KEY_BYTES);
    &text[text.len() - key.take_while(|&byte| is_key_byte(byte)).count()..]
}

fn is_key_byte(byte: u8) -> bool {
    static KEY: ByteSet = ByteSet::alphanumeric_and(b"_-.");
    KEY.has(byte)
}

fn is_refusing(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    REFUSING_KEYS.iter().any(|part| key.contains(part))
}

/// The values without quotes: `key: value`, `key = value`, `<key>value</key>` and folded lines.
fn plain_values(text: &str) -> Vec<Value> {
    let mut values = Vec::new();
    let mut lines = source::lines(text).peekable();
    while let Some((at, line)) = lines.next() {
        let Some(written) = after_key(line).or_else(|| in_element(line)) else {
            continue;
        };
        let mut span = at + indentation(line)..at + line.len();
        let mut text = without_entities(written);
        if matches!(written, ">" | ">-" | ">+") {
            text.clear();
            let depth = indentation(line);
            while let Some((at, line)) = lines.next_if(|(_, next)| indentation(next) > depth) {
                span.end = at + line.len();
                text.push_str(line);
            }
        }
        values.push(Value { span, text });
    }
    values
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The unquoted value of the key that `line` starts with. A capitalised word before a colon starts
/// a sentence instead.
fn after_key(line: &str) -> Option<&str> {
    let line = line.trim_start_matches([' ', '\t', '-']);
    let (key, rest) = line.split_at(line.bytes().take_while(|&byte| is_key_byte(byte)).count());
    let value = match rest.strip_prefix(": ") {
        Some(value) if !key.starts_with(char::is_uppercase) => value,
        _ => rest.trim_start().strip_prefix('=')?,
    };
    let value = value.trim();
    let is_plain = !key.is_empty() && !value.starts_with(['"', '\'', '[', '{']);
    (is_plain && !is_refusing(key)).then_some(value)
}

/// The text of the innermost XML element that closes first on `line`.
fn in_element(line: &str) -> Option<&str> {
    if !line.trim_start().starts_with('<') {
        return None;
    }
    let (opened, _) = line.split_once("</")?;
    let (_, element) = opened.rsplit_once('<')?;
    element.split_once('>').map(|(_, text)| text)
}
