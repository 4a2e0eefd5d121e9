//! What a reader sees of the HTML in a Markdown text.

#[rustfmt::skip]
const VISIBLE_ELEMENTS: &[&str] = &[
    "a", "abbr", "b", "blockquote", "br", "caption", "center", "cite", "code", "dd", "del",
    "details", "div", "dl", "dt", "em", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "i", "img", "ins",
    "kbd", "li", "mark", "ol", "p", "picture", "pre", "q", "s", "samp", "small", "source", "span",
    "strike", "strong", "sub", "summary", "sup", "table", "tbody", "td", "tfoot", "th", "thead",
    "tr", "tt", "u", "ul", "var", "wbr",
];

/// The entities that a browser shows as signs that a shell acts on.
const SHELL_ENTITIES: &[(&str, &str)] = &[
    ("&#124;", "|"),
    ("&#x7c;", "|"),
    ("&#x7C;", "|"),
    ("&vert;", "|"),
    ("&gt;", ">"),
    ("&lt;", "<"),
    ("&amp;", "&"),
];

/// Whether GitHub renders this element and shows what is inside it.
pub fn is_visible_element(name: &str) -> bool {
    VISIBLE_ELEMENTS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name))
}

/// The text that a reader would copy from this HTML, padded so that every offset is kept.
pub(super) fn visible_text(html: &str) -> String {
    let mut text = blank_tags(html);
    for (entity, sign) in SHELL_ENTITIES {
        let width = entity.len();
        text = text.replace(entity, &format!("{sign:>width$}"));
    }
    text
}

/// Real tags become spaces, and a placeholder such as `<url>` becomes a word.
fn blank_tags(html: &str) -> String {
    let mut text = String::with_capacity(html.len());
    let mut parts = html.split('<');
    text.push_str(parts.next().unwrap_or_default());
    for part in parts {
        if let Some((tag, rest)) = part.split_once('>')
            && let Some(name) = element_name(tag)
        {
            let filler = if is_visible_element(name) { ' ' } else { '_' };
            text.extend(std::iter::repeat_n(filler, tag.len() + "<>".len()));
            text.push_str(rest);
        } else {
            text.push('<');
            text.push_str(part);
        }
    }
    text
}

/// The name in what stands between `<` and `>`. `None` if that is not a tag.
fn element_name(tag: &str) -> Option<&str> {
    if !tag.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/') {
        return None;
    }
    tag.trim_start_matches('/').split([' ', '/', '\n']).next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn visible_text_keeps_every_offset() {
        assert_eq!(
            visible_text("<b>cat <file> &gt; a < b"),
            "   cat ______    > a < b"
        );
    }
}
