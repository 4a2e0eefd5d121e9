//! HTML's character references, such as `&quot;` and `&#x7C;`.

use web_atoms::NAMED_ENTITIES;

use crate::base::source::Span;

/// The entities in a text, each with what a browser shows for it.
pub(super) fn find(text: &str) -> impl Iterator<Item = (Span, String)> {
    text.match_indices('&').filter_map(|(start, _)| {
        let rest = &text[start + 1..];
        let (length, shown) = numeric(rest).or_else(|| named(rest))?;
        Some((start..start + 1 + length, shown))
    })
}

/// The text with its entities decoded.
pub(super) fn decode(text: &str) -> String {
    let mut decoded = String::with_capacity(text.len());
    let mut from = 0;
    for (span, shown) in find(text) {
        decoded.push_str(&text[from..span.start]);
        decoded.push_str(&shown);
        from = span.end;
    }
    decoded + &text[from..]
}

/// The length and the character of the number that `text` starts with. Its `;` may be missing.
fn numeric(text: &str) -> Option<(usize, String)> {
    let number = text.strip_prefix('#')?;
    let (digits, radix) = match number.strip_prefix(['x', 'X']) {
        Some(digits) => (digits, 16),
        None => (number, 10),
    };
    let after = digits.trim_start_matches(|c: char| c.is_digit(radix));
    let code = u32::from_str_radix(&digits[..digits.len() - after.len()], radix).ok()?;
    let rest = after.strip_prefix(';').unwrap_or(after);
    Some((text.len() - rest.len(), char::from_u32(code)?.into()))
}

/// The length and the characters of the name that `text` starts with.
fn named(text: &str) -> Option<(usize, String)> {
    let name = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let length = name + usize::from(text[name..].starts_with(';'));
    // The table has zeros for what is only the start of a name.
    let &(first, second) = NAMED_ENTITIES.get(&text[..length])?;
    let codes = [first, second].into_iter().filter(|&code| code != 0);
    let shown: String = codes.filter_map(char::from_u32).collect();
    (!shown.is_empty()).then_some((length, shown))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entities_are_decoded_as_a_browser_would() {
        assert_eq!(decode("&quot;&#124&#X7c;&verbar;&gt é"), "\"|||> é");
        assert_eq!(decode("R&D &#; &#xD800; &am &"), "R&D &#; &#xD800; &am &");
    }
}
