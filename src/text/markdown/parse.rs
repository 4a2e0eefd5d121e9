//! Reading a Markdown text into its outline, with the parser only where one is needed.

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::outline::Outline;
use super::passage::Passage;
use super::walk::Walk;
use crate::base::limits;

/// The extensions that GitHub has and that change what is code, text or hidden.
pub const DIALECT: Options = Options::ENABLE_TABLES.union(Options::ENABLE_FOOTNOTES);

/// The outline of a Markdown text, as GitHub would render it.
pub fn outline(text: &str) -> Outline {
    if !is_plain_sentence(text) {
        return parse(text);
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

/// Whether the text is one line with no markup, as many a field is.
fn is_plain_sentence(text: &str) -> bool {
    let bytes = text.as_bytes();
    if !bytes.first().is_some_and(u8::is_ascii_alphabetic) || text.ends_with(' ') {
        return false;
    }
    // Without an early exit this is vectorised.
    if bytes.iter().fold(false, |any, &byte| any | is_markup(byte)) {
        return false;
    }
    // An underscore that follows a letter or a digit cannot open emphasis.
    memchr::memchr_iter(b'_', bytes).all(|at| bytes[at - 1].is_ascii_alphanumeric())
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
