//! Decoding the escapes that can stand inside a credential: Markdown's, JSON's, HTML's and a link's.

use crate::base::source::Span;

/// The signs of credentials that Markdown, JSON or a shell may put a backslash before.
const ESCAPED_SIGNS: &[u8] = b"_-./+=:@#!$&*";

/// How a character is written by its number: what comes before, the radix, the number of digits if
/// it is fixed, and otherwise a `;` ends them.
const NUMERIC: &[(&str, u32, Option<usize>)] = &[
    (r"\u", 16, Some(4)),
    (r"\x", 16, Some(2)),
    ("%", 16, Some(2)),
    ("&#x", 16, None),
    ("&#X", 16, None),
    ("&#", 10, None),
];

const NAMED: &[(&str, u8)] = &[("&lowbar;", b'_'), ("&quot;", b'"'), ("&amp;", b'&')];

/// The most digits in a numeric entity.
const MAX_DIGITS: usize = 8;

/// A text with its escapes decoded, and the way back.
pub(super) struct Unescaped {
    pub text: String,
    /// For each escape, the offset after it in `text` and in the original.
    ends: Vec<(usize, usize)>,
}

impl Unescaped {
    /// Decodes `written`, if it has any escape.
    pub fn new(written: &str) -> Option<Self> {
        let mut text = String::new();
        let mut ends = Vec::new();
        let mut from = 0;
        for at in memchr::memchr3_iter(b'\\', b'%', b'&', written.as_bytes()) {
            if at >= from
                && let Some((byte, length)) = escape(&written[at..])
            {
                text.push_str(&written[from..at]);
                text.push(char::from(byte));
                from = at + length;
                ends.push((text.len(), from));
            }
        }
        if ends.is_empty() {
            return None;
        }
        text.push_str(&written[from..]);
        Some(Self { text, ends })
    }

    /// Where a stretch of `text` is written.
    pub fn origin(&self, span: &Span) -> Span {
        self.written_offset(span.start)..self.written_offset(span.end)
    }

    fn written_offset(&self, offset: usize) -> usize {
        let earlier = &self.ends[..self.ends.partition_point(|&(end, _)| end <= offset)];
        let (end, written_end) = earlier.last().copied().unwrap_or_default();
        written_end + offset - end
    }
}

/// The ASCII character that `text` starts by escaping, and the escape's length.
fn escape(text: &str) -> Option<(u8, usize)> {
    if let [b'\\', sign, ..] = text.as_bytes()
        && ESCAPED_SIGNS.contains(sign)
    {
        return Some((*sign, 2));
    }
    if let Some((name, sign)) = NAMED.iter().find(|(name, _)| text.starts_with(name)) {
        return Some((*sign, name.len()));
    }
    let &(prefix, radix, fixed) = NUMERIC.iter().find(|(it, ..)| text.starts_with(it))?;
    let rest = &text[prefix.len()..];
    let digits = fixed.or_else(|| rest.bytes().take(MAX_DIGITS).position(|it| it == b';'))?;
    let byte = u8::from_str_radix(rest.get(..digits)?, radix).ok()?;
    let length = prefix.len() + digits + usize::from(fixed.is_none());
    (byte.is_ascii_graphic() || byte == b' ').then_some((byte, length))
}
