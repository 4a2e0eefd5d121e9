//! Telling text that stands in for something unwritten from text that is meant.

/// Words that mark unwritten text.
const MARKERS: &[&str] = &["TODO", "TBD", "FIXME", "TBA"];

/// Words after a marker that make it the subject, as in "TODO comments fail the linter".
const TOPICS: &[&str] = &[
    "comment", "marker", "list", "item", "note", "tag", "app", "line", "is", "in",
];

/// What people type to get past a required field.
const FILLERS: &[&str] = &["...", "…", "?", "??", "???", "xxx", "wip", "n/a"];

/// What this tool's own examples have in the place of a cause and a fix. People paste them as they are.
pub const SAMPLE_CAUSE: &str = "Why it happens.";
pub const SAMPLE_FIX: &str = "What to do about it.";

/// Whether the text opens with a marker such as `TODO`, and is not about that marker.
pub(super) fn is_marker(text: &str) -> bool {
    let (word, rest) = split_first_word(undecorated(text));
    if !is_among(word, MARKERS) {
        return false;
    }
    let next = rest.split_whitespace().next().unwrap_or_default();
    let is_topic = TOPICS.contains(&next) || TOPICS.contains(&next.trim_end_matches('s'));
    // As in `todo!()` or `TODO.md`.
    let is_name = rest.starts_with(['!', '.', '_']) && rest.len() > 3;
    let is_upper_case = word.bytes().all(|byte| byte.is_ascii_uppercase());
    let stands_out = is_upper_case || rest.is_empty() || rest.starts_with(':');
    stands_out && !is_topic && !is_name
}

/// Whether the text is a marker, or a filler such as `...` or `<describe the fix>`.
///
/// This is for an author's own words. In quoted output a filler can be the real thing.
pub(super) fn is_marker_or_filler(text: &str) -> bool {
    is_marker(text) || is_filler(undecorated(text))
}

fn is_filler(text: &str) -> bool {
    let (word, rest) = split_first_word(text);
    let is_lorem_ipsum = word.eq_ignore_ascii_case("lorem") && rest.starts_with(" ipsum");
    let is_prompt = is_enclosed(text, "<", ">") && !text.contains(['=', '/', ':']);
    let is_sample = [SAMPLE_CAUSE, SAMPLE_FIX].iter().any(|sample| {
        sample
            .trim_end_matches('.')
            .eq_ignore_ascii_case(text.trim_end_matches('.'))
    });
    is_among(text, FILLERS)
        || is_sample
        || is_lorem_ipsum
        || is_prompt
        || is_enclosed(text, "{{", "}}")
}

/// Whether the text is one pair of brackets with whatever is between them.
fn is_enclosed(text: &str, opener: &str, closer: &str) -> bool {
    text.starts_with(opener) && text.find(closer) == Some(text.len() - closer.len())
}

/// The text without the brackets or emphasis that open it.
fn undecorated(text: &str) -> &str {
    text.trim().trim_start_matches(['[', '(', '*', '_'])
}

fn split_first_word(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count())
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}
