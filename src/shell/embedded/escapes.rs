//! The escapes of quoted values in JSON, TOML, YAML and XML.

/// XML's own entities. The ampersand is last, so that nothing is decoded twice.
const ENTITIES: &[(&str, &str)] = &[
    ("&quot;", "\""),
    ("&apos;", "'"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&#124;", "|"),
    ("&amp;", "&"),
];

/// The value that is written as `text` between double quotes. A backslash that escapes nothing is
/// kept, as in a Windows path.
pub fn unescape(text: &str) -> String {
    let mut value = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        value.push_str(before);
        let (c, length) = escape(after).unwrap_or(('\\', 0));
        value.push(c);
        rest = &after[length..];
    }
    value + rest
}

/// The character that `text` stands for after a backslash, and how many bytes spell it.
fn escape(text: &str) -> Option<(char, usize)> {
    let digits = match text.chars().next()? {
        'n' => return Some(('\n', 1)),
        't' => return Some(('\t', 1)),
        c @ ('"' | '\\' | '/' | ' ') => return Some((c, 1)),
        'x' => 2,
        'u' => 4,
        'U' => 8,
        _ => return None,
    };
    let code = u32::from_str_radix(text.get(1..=digits)?, 16).ok()?;
    Some((char::from_u32(code)?, 1 + digits))
}

/// The value that is written as `text` in XML.
pub fn without_entities(text: &str) -> String {
    let mut value = text.to_owned();
    if text.contains('&') {
        for (entity, sign) in ENTITIES {
            value = value.replace(entity, sign);
        }
    }
    value
}
