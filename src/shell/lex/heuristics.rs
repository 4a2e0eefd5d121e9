//! Guesses at when a sign does not mean what it would to a POSIX shell.

use super::cursor::Cursor;
use super::syntax::Mode;

/// The longest name of a placeholder.
const MAX_PLACEHOLDER_BYTES: usize = 60;
/// The longest `%NAME%` that starts a Windows path.
const MAX_CMD_VARIABLE_BYTES: usize = 20;

/// Whether a backslash after this much of a word separates folders, rather than escapes.
pub fn is_windows_path(start: &str) -> bool {
    match start.as_bytes() {
        [drive, b':'] | [drive, b':', b'\\', ..] if drive.is_ascii_alphabetic() => true,
        [b'%', letter, ..] if letter.is_ascii_alphabetic() => {
            let head = start.bytes().take(MAX_CMD_VARIABLE_BYTES);
            head.filter(|&byte| byte == b'%').count() == 2
        }
        b"." | b".." | b"~" | b"$HOME" => true,
        _ => {
            let is_environment = start
                .get(.."$env:".len())
                .is_some_and(|head| head.eq_ignore_ascii_case("$env:"));
            is_environment
                || [".\\", "~\\", "\\", "$HOME\\"]
                    .iter()
                    .any(|prefix| start.starts_with(prefix))
        }
    }
}

/// The length of a placeholder such as `<your-token>` at the start of `text`. It is not two
/// redirections.
pub fn placeholder_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('<')?;
    let length = inside
        .bytes()
        .take(MAX_PLACEHOLDER_BYTES)
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"-_ ".contains(byte))
        .count();
    let (name, after) = inside.split_at(length);
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic()) && !name.ends_with(' ');
    if is_name && after.starts_with('>') {
        Some(length + "<>".len())
    } else {
        None
    }
}

/// The text between the quotation mark at the cursor and the next like it. There is none if the
/// mark never closes, or if it looks like an apostrophe or other punctuation.
pub fn quoted_text<'a>(cursor: &Cursor<'a>, mark: u8, mode: Mode) -> Option<&'a str> {
    let rest = cursor.after_next();
    let length = memchr::memchr(mark, rest.as_bytes())?;
    let inside = &rest[..length];
    let after = &rest[length + 1..];
    let is_single = mark == b'\'';
    let is_in_word = cursor.before().ends_with(char::is_alphanumeric);
    let is_punctuation = match mode {
        Mode::Code => {
            is_single
                && is_in_word
                && inside.starts_with(char::is_alphabetic)
                && inside.contains('\n')
        }
        Mode::Prose => {
            is_in_word
                || inside.contains('\n')
                || (is_single && after.starts_with(char::is_alphanumeric))
        }
    };
    if is_punctuation { None } else { Some(inside) }
}

/// Whether the backtick at the cursor, inside double quotes, closes before they or the line do.
/// Otherwise it is PowerShell's escape.
pub fn backtick_closes(cursor: &Cursor) -> bool {
    let mut rest = cursor.after_next().bytes();
    rest.find(|byte| b"`\"\n".contains(byte)) == Some(b'`')
}
