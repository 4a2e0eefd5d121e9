//! Reading a Markdown text into its outline, with the parser only where one is needed.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::outline::Outline;
use super::passage::Passage;
use super::walk::Walk;
use crate::base::limits;

/// The extensions that GitHub has and that change what is code, text or hidden.
pub const DIALECT: Options = Options::ENABLE_TABLES.union(Options::ENABLE_FOOTNOTES);

/// The outline of a Markdown text, as GitHub would render it.
pub fn outline(text: &str) -> Outline {
    if !is_plain_sentence(text) {
        return with_code_spans(text).unwrap_or_else(|| parse(text));
    }
    let mut passage = Passage::default();
    passage.push(text, 0..text.len());
    Outline {
        passages: vec![passage],
        ..Outline::default()
    }
}

fn parse(text: &str) -> Outline {
    let mut walk = Walk::new(text);
    let mut events = Parser::new_ext(text, DIALECT).into_offset_iter();
    while let Some((event, span)) = events.next() {
        if let Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) = &event
            && let Some(definition) = events.reference_definitions().get(id)
        {
            walk.unrendered.use_definition(definition.span.start);
        }
        walk.step(event, span.clone());
        if walk.depth > limits::MARKDOWN_DEPTH {
            return Outline {
                too_deep: Some(span.start..span.start),
                ..Outline::default()
            };
        }
    }
    walk.finish()
}

/// The outline of one line whose only markup is code spans between single backticks, as most fixes
/// are. Setting the parser up would take longer than reading it.
fn with_code_spans(text: &str) -> Option<Outline> {
    let starts_as_prose = text.starts_with(|c: char| c.is_ascii_alphabetic());
    if !starts_as_prose || text.ends_with(' ') || text.contains("``") {
        return None;
    }
    let mut walk = Walk::new(text);
    walk.step(Event::Start(Tag::Paragraph), 0..text.len());
    let mut start = 0;
    for (index, part) in text.split('`').enumerate() {
        let end = start + part.len();
        let is_code = index % 2 == 1;
        if is_code {
            let is_as_written = part.trim() == part && part.bytes().all(|byte| byte >= b' ');
            if end == text.len() || !is_as_written {
                return None;
            }
            walk.step(Event::Code(part.into()), start - 1..end + 1);
        } else if has_markup(part) {
            return None;
        } else if !part.is_empty() {
            walk.step(Event::Text(part.into()), start..end);
        }
        start = end + 1;
    }
    walk.step(Event::End(TagEnd::Paragraph), 0..text.len());
    Some(walk.finish())
}

/// Whether the text is one line with no markup, as many a field is.
fn is_plain_sentence(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic()) && !text.ends_with(' ') && !has_markup(text)
}

fn has_markup(text: &str) -> bool {
    let bytes = text.as_bytes();
    // Without an early exit this is vectorised.
    if bytes.iter().fold(false, |any, &byte| any | is_markup(byte)) {
        return true;
    }
    // An underscore that follows a letter or a digit cannot open emphasis.
    memchr::memchr_iter(b'_', bytes).any(|at| at == 0 || !bytes[at - 1].is_ascii_alphanumeric())
}

fn is_markup(byte: u8) -> bool {
    (byte < b' ') | matches!(byte, b'`' | b'*' | b'[' | b'<' | b'&' | b'\\')
}

#[cfg(test)]
mod tests {
    use proptest::strategy::{Strategy, ValueTree};
    use proptest::test_runner::TestRunner;

    use super::*;

    #[test]
    fn every_word_is_rendered_or_an_aside() {
        let mut runner = TestRunner::deterministic();
        let signs =
            r#"[\[\]()<>!"`|*\n é]|\]\(|\]: |\[\^|<!--|-->|<b x=|```|\n\n|\n\|-\|\n|&amp;|\n> "#;
        let strategy = format!("({signs}){{0,8}} word ({signs}){{0,8}}");
        let strategy = proptest::string::string_regex(&strategy).unwrap();
        for _ in 0..5000 {
            let text = strategy.new_tree(&mut runner).unwrap().current();
            let outline = parse(&text);
            let passages = outline.passages.iter().map(|passage| &passage.text);
            let asides = outline.asides.iter().map(|aside| &aside.text);
            let is_found = passages.chain(asides).any(|part| part.contains("word"));
            // The first word after a fence is the block's language.
            assert!(is_found || text.contains("```"), "{text:?} loses its word");
        }
    }

    #[test]
    fn a_sentence_with_code_spans_is_what_the_parser_would_give() {
        let summary = |outline: &Outline| {
            let passages = outline.passages.iter().chain(&outline.rereadings);
            let passages: Vec<_> = passages
                .map(|it| (it.is_code, it.text.clone(), it.origin(0..it.text.len())))
                .collect();
            let others = outline.asides.len() + outline.tags.len() + outline.links.len();
            (passages, others)
        };
        let mut runner = TestRunner::deterministic();
        let strategy = "a([ -~é]|[a_ `]|`[ -~]{1,4}`){0,8}";
        let mut compared = 0;
        for _ in 0..5000 {
            let text = strategy.new_tree(&mut runner).unwrap().current();
            if let Some(outline) = with_code_spans(&text) {
                assert_eq!(summary(&outline), summary(&parse(&text)), "{text:?}");
                compared += usize::from(text.contains('`'));
            }
        }
        assert!(compared > 500, "only {compared} have a code span");
    }

    #[test]
    fn a_plain_sentence_is_what_the_parser_would_give() {
        let mut runner = TestRunner::deterministic();
        let strategy = "a([ -~é]|[a_ ]){0,8}";
        let plain: Vec<String> = (0..5000)
            .map(|_| strategy.new_tree(&mut runner).unwrap().current())
            .filter(|text| is_plain_sentence(text))
            .collect();
        assert!(plain.len() > 1000, "only {} are plain", plain.len());
        for text in plain {
            let outline = parse(&text);
            let passages: Vec<_> = outline.passages.iter().map(|each| &each.text).collect();
            assert_eq!(passages, [&text]);
            assert!(outline.tags.is_empty(), "{text:?} has HTML");
            assert!(outline.links.is_empty(), "{text:?} has a link");
            assert!(outline.asides.is_empty(), "{text:?} has an aside");
        }
    }
}
