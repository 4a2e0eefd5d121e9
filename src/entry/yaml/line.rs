//! Recognising the parts of one line of YAML, without a parser.

use crate::base::source::Span;

/// Web pages and word processors put this in the place of a space.
pub(super) const NO_BREAK_SPACE: char = '\u{a0}';

/// The length of `key` in a line that starts `key:`.
pub fn key_length(line: &str) -> Option<usize> {
    let (key, rest) = split_at_colon(line)?;
    (rest.is_empty() || rest.starts_with([' ', '\t'])).then_some(key.len())
}

/// The length of `key` in a line that starts `key:` and a no-break space, which YAML does not take
/// for a space.
pub(super) fn glued_key_length(line: &str) -> Option<usize> {
    let (key, rest) = split_at_colon(line)?;
    rest.starts_with(NO_BREAK_SPACE).then_some(key.len())
}

/// The word that starts a line, and what follows its colon.
fn split_at_colon(line: &str) -> Option<(&str, &str)> {
    let is_in_key = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let (key, rest) = line.split_at(line.bytes().take_while(is_in_key).count());
    let rest = rest.strip_prefix(':')?;
    (!key.is_empty()).then_some((key, rest))
}

/// What follows `key: ` or `- ` on a line, or else all of it, without the white space around.
pub(super) fn value_span(file: &str, line: Span) -> Span {
    let whole = file[line.clone()].trim_end();
    let content = whole.trim_start();
    let value = match key_length(content) {
        Some(length) => &content[length + ":".len()..],
        None => content.strip_prefix("- ").unwrap_or(content),
    };
    let end = line.start + whole.len();
    end - value.trim_start().len()..end
}

/// Whether the text is the drive that starts a Windows path, such as `C:`.
///
/// A label such as `Plan B:` looks the same, so only the usual letters count.
pub fn is_drive(text: &str) -> bool {
    matches!(
        text.trim_start_matches(['`', '\'', '(']).as_bytes(),
        [b'C'..=b'Z' | b'c' | b'd', b':']
    )
}
