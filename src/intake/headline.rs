//! A draft's title, from its first symptom.

use std::sync::LazyLock;

use regex::Regex;

use crate::matcher;
use crate::text;

const MAX_CHARS: usize = 120;
/// A shorter title needs its tool's name to mean anything in a list.
const MIN_CHARS_ALONE: usize = 25;

/// What takes room in a title and tells no reader anything, each with what takes its place.
static CLUTTER: LazyLock<[(Regex, &str); 6]> = LazyLock::new(|| {
    [
        // An API's message, inside the body of its answer.
        (
            r#"^.*?\{.*?["']message["']: *(?:"((?:[^"\\]|\\.){20,})"|'([^']{20,})').*"#,
            "$1$2",
        ),
        // Labels that say only that it is an error.
        (
            r"^(?:(?:remote|(?i:error|fatal)): +|npm (?:error|ERR!) +)+",
            "",
        ),
        // A class's package.
        (r"^(?:[a-z_][\w$]*\.)+([A-Z]\w*:)", "$1"),
        // A place, in brackets.
        (r" \([~/][^()\s]*\)", ""),
        // A pointer to a page.
        (
            r"(?:[.,] | - | )(?:See|Learn more|Read more|More info|For more)\b.*://.*",
            "",
        ),
        // The folders of a path.
        (r#"(^|[\s'"`])(?:~|\.{0,2})/(?:[^\s/'"`]+/){2,}"#, "$1…/"),
    ]
    .map(|(pattern, replacement)| (Regex::new(pattern).expect("a valid pattern"), replacement))
});

/// The title for a problem with these symptoms, in the tool or on the site called `subject`.
pub(super) fn of(symptoms: &[String], subject: &str) -> String {
    let Some(first) = symptoms.first() else {
        return format!("A problem with {subject}");
    };
    let mut line = first.clone();
    for (clutter, replacement) in CLUTTER.iter() {
        line = clutter.replace_all(&line, *replacement).into_owned();
    }
    let title = whole_sentences(&line);
    if title.chars().count() < MIN_CHARS_ALONE {
        return text::shorten(&format!("{title} (reported for {subject})"), MAX_CHARS);
    }
    text::shorten(&title, MAX_CHARS)
}

/// The first sentence, and those after it that fit.
fn whole_sentences(line: &str) -> String {
    let mut title = String::new();
    for sentence in matcher::sentences(line) {
        if !title.is_empty() {
            if title.chars().count() + sentence.chars().count() >= MAX_CHARS {
                break;
            }
            title.push(' ');
        }
        title += sentence;
    }
    title.trim_end_matches('.').to_owned()
}
