//! The tags in raw HTML, and what each keeps from being seen.

use std::sync::LazyLock;

use regex::Regex;

use super::aside::{Aside, Place};
use super::entities;
use crate::base::pattern::compile;
use crate::base::source::Span;

/// The elements that GitHub renders within a line.
#[rustfmt::skip]
const INLINE_ELEMENTS: &[&str] = &[
    "a", "abbr", "b", "bdo", "big", "cite", "code", "del", "dfn", "em", "font", "i", "img", "ins",
    "kbd", "mark", "picture", "q", "rt", "ruby", "s", "samp", "small", "source", "span", "strike",
    "strong", "sub", "sup", "time", "tt", "u", "var", "wbr",
];

/// The elements that GitHub renders on lines of their own.
#[rustfmt::skip]
const BLOCK_ELEMENTS: &[&str] = &[
    "blockquote", "br", "caption", "center", "dd", "details", "div", "dl", "dt", "figcaption",
    "figure", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "li", "ol", "p", "pre", "section", "summary",
    "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul",
];

/// Elements whose contents are not rendered as text.
#[rustfmt::skip]
const HIDING_ELEMENTS: &[&str] = &[
    "script", "style", "template", "noscript", "iframe", "object", "embed", "svg", "math",
    "textarea", "select", "dialog", "datalist", "noembed", "noframes", "rp", "video", "audio",
    "canvas",
];

/// How the comments start that formatters, linters and generators read.
#[rustfmt::skip]
const TOOLS: &[&str] = &[
    "markdownlint", "prettier", "vale", "cspell", "spell-checker", "textlint", "eslint", "dprint",
    "lint", "remark", "mdformat", "deno-fmt", "rumdl", "lychee", "markdown-link-check", "toc",
];

static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| compile(r#"([^\s=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?"#));

/// A style that takes text off the page, or makes it too small or too faint to read.
static HIDING_STYLE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"display:none|visibility:|opacity:|clip|text-indent:|position:(absolute|fixed)|transform:",
        r"|(^|;)(color:(transparent|white|#fff)|(font-size|(max-)?(height|width)):[01]([a-z%;]|$))",
        r"|font-size:0?\.[0-4]|/\*|\\",
    );
    compile(pattern)
});

/// An opening tag, a closing tag or a comment.
pub struct Tag {
    /// Where it is in the text, with its angle brackets.
    pub span: Span,
    /// In lower case, and empty for a comment.
    pub name: String,
    pub is_closing: bool,
    /// Whether its `>` is missing, so that a browser takes what follows for part of it.
    pub is_unfinished: bool,
    /// An attribute that hides the element or runs a script.
    pub hiding_attribute: Option<String>,
    /// Whether the next thing is its closing tag.
    pub(super) is_empty: bool,
}

impl Tag {
    /// Whether it opens an element whose contents are not rendered.
    pub fn hides_contents(&self) -> bool {
        let may_be_empty = matches!(&*self.name, "video" | "audio");
        !self.is_closing
            && HIDING_ELEMENTS.contains(&&*self.name)
            && !(may_be_empty && self.is_empty)
    }

    /// Whether it is none that GitHub knows, such as `<branch>`.
    pub fn is_unknown(&self) -> bool {
        let mut known = [INLINE_ELEMENTS, BLOCK_ELEMENTS, HIDING_ELEMENTS].into_iter();
        !self.name.is_empty() && !known.any(|names| names.contains(&&*self.name))
    }

    /// Whether a line ends here.
    pub(super) fn breaks_line(&self) -> bool {
        BLOCK_ELEMENTS.contains(&&*self.name)
    }
}

/// The tags in some HTML, each with its asides. One that is never closed runs to the end.
pub(super) fn tags(html: &str) -> Vec<(Tag, Vec<Aside>)> {
    let mut tags = Vec::new();
    let mut at = 0;
    while let Some(offset) = html[at..].find('<') {
        let start = at + offset;
        at = start + 1;
        let rest = &html[at..];
        if !rest.starts_with(|c: char| c.is_ascii_alphabetic() || "!?/".contains(c)) {
            continue;
        }
        let inside = &rest[..inside_length(rest)];
        at = (at + inside.len() + 1).min(html.len());
        let (mut tag, asides) = read(start..at, inside);
        tag.is_unfinished = inside.len() == rest.len();
        tags.push((tag, asides));
    }
    tags
}

/// How far it is to the `>` that ends a tag. One in a quoted value does not.
fn inside_length(rest: &str) -> usize {
    if rest.starts_with("!--") {
        return rest.find("-->").map_or(rest.len(), |at| at + "--".len());
    }
    let mut quote = None;
    let mut follows_equals = false;
    for (at, c) in rest.char_indices() {
        match quote {
            Some(open) if open == c => quote = None,
            None if c == '>' => return at,
            None if follows_equals && matches!(c, '"' | '\'') => quote = Some(c),
            _ => {}
        }
        follows_equals = c == '=' || (follows_equals && c.is_whitespace());
    }
    rest.len()
}

fn read(span: Span, inside: &str) -> (Tag, Vec<Aside>) {
    let mut tag = Tag {
        span: span.clone(),
        name: String::new(),
        is_closing: inside.starts_with('/'),
        is_unfinished: false,
        hiding_attribute: None,
        is_empty: false,
    };
    let text = inside.strip_prefix('/').unwrap_or(inside);
    // A browser takes whatever does not start with a letter for a comment.
    if !text.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return (tag, vec![comment(span, text)]);
    }
    let name_length = text.find(|c: char| c.is_whitespace() || c == '/');
    let (name, attributes) = text.split_at(name_length.unwrap_or(text.len()));
    tag.name = name.to_ascii_lowercase();
    let mut asides = read_attributes(&mut tag, attributes);
    if tag.is_unknown() && !attributes.contains('=') {
        asides = vec![Aside::new(span, Place::Other, text)];
    }
    (tag, asides)
}

fn comment(span: Span, inside: &str) -> Aside {
    let text = inside.trim_matches(|c: char| c.is_whitespace() || "!?-".contains(c));
    let first = text.split_whitespace().next().unwrap_or_default();
    let is_tool = |tool: &&str| first.to_ascii_lowercase().starts_with(tool);
    if TOOLS.iter().any(is_tool) && !text.contains(['|', '/']) && first.len() < 40 {
        Aside::new(span, Place::Directive, &text[first.len()..])
    } else {
        Aside::new(span, Place::Comment, text)
    }
}

fn read_attributes(tag: &mut Tag, attributes: &str) -> Vec<Aside> {
    let mut asides = Vec::new();
    if attributes.is_empty() {
        return asides;
    }
    // These are taken together, so that a sentence cannot be spread over several.
    let mut others = Vec::new();
    let mut seen = Vec::new();
    for found in ATTRIBUTE.captures_iter(attributes) {
        let name = found[1].trim_start_matches('/').to_ascii_lowercase();
        let value = found.iter().skip(2).flatten().next();
        let value = value.unwrap_or(found.get_match()).as_str();
        if hides(&name, value) && (found[0].contains('=') || name == "hidden") {
            tag.hiding_attribute = Some(found[0].to_owned());
        }
        let place = match &*name {
            // A browser drops an attribute that is repeated.
            _ if seen.contains(&name) => Place::Attributes,
            "alt" => Place::Description,
            "title" | "aria-label" | "style" => Place::Title,
            "href" | "src" | "srcset" | "id" | "name" => Place::Destination,
            _ => Place::Attributes,
        };
        if place == Place::Attributes {
            others.push(value);
        } else {
            asides.push(Aside::new(tag.span.clone(), place, value));
            seen.push(name);
        }
    }
    asides.push(Aside::new(
        tag.span.clone(),
        Place::Attributes,
        &others.join(" "),
    ));
    asides
}

fn hides(name: &str, value: &str) -> bool {
    let mut value = entities::decode(value).to_ascii_lowercase();
    value.retain(|c| !c.is_whitespace());
    match name {
        "hidden" | "popover" | "srcdoc" => true,
        "style" => HIDING_STYLE.is_match(&value),
        "color" => HIDING_STYLE.is_match(&format!("color:{value}")),
        _ => name.starts_with("on") || value.starts_with("javascript:"),
    }
}
