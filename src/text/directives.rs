//! Breaking the phrases that GitHub acts on in a commit message or a log.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::pattern::compile;

/// Each named group is one kind of directive.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"(?i)\[(?<skip>skip[ -](?:ci|actions)|(?:ci|actions) skip|no ci)\]",
        r"|(?<trailer>skip-checks|co-authored-by):",
        r"|(?<reference>#[0-9]|gh-[0-9]|@[a-z0-9])",
        r"|(?:www\.|redirect\.)?github\.com",
        r"(?<path>/[^\s/]+/[^\s/]+/(?:issues|pull|discussions|commit)/)",
    );
    compile(pattern)
});

/// Breaks the phrases that GitHub acts on in a commit message, where code spans do not protect.
///
/// A squash merge can copy a pull request's title and body into one.
pub fn without_directives(text: &str) -> String {
    DIRECTIVE.replace_all(text, break_directive).into_owned()
}

/// Puts mentions and references together again, and with them whatever only looks like a broken one.
pub fn with_references(text: &str) -> String {
    static BROKEN: LazyLock<Regex> =
        LazyLock::new(|| compile(r"(?i)(#|gh-) ([0-9])|(@) ([a-z0-9])"));
    BROKEN.replace_all(text, "$1$2$3$4").into_owned()
}

fn break_directive(directive: &Captures) -> String {
    if let Some(phrase) = directive.name("skip") {
        return format!("({})", phrase.as_str());
    }
    if let Some(trailer) = directive.name("trailer") {
        return format!("{} -", trailer.as_str());
    }
    if let Some(path) = directive.name("path") {
        // A link by way of this host leaves no note on the page that it leads to.
        return format!("redirect.github.com{}", path.as_str());
    }
    let reference = &directive["reference"];
    let last_char = reference.floor_char_boundary(reference.len() - 1);
    let (sign, first) = reference.split_at(last_char);
    format!("{sign} {first}")
}

/// Breaks what an Actions runner would take for a command in a log.
pub fn without_workflow_commands(text: &str) -> String {
    let mut log = String::with_capacity(text.len());
    for line in text.replace("##[", "## [").split_inclusive(['\n', '\r']) {
        if line.trim_start().starts_with("::") {
            log.push_str(&line.replacen("::", ": :", 1));
        } else {
            log.push_str(line);
        }
    }
    log
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directives_are_broken() {
        assert_eq!(
            without_directives("@team fixes #3, GH-4 [Skip CI] https://github.com/a/b/issues/5"),
            "@ team fixes # 3, GH- 4 (Skip CI) https://redirect.github.com/a/b/issues/5"
        );
    }

    #[test]
    fn a_mention_may_start_with_a_letter_that_folds_to_ascii() {
        assert_eq!(without_directives("@\u{212a}im"), "@ \u{212a}im");
    }

    #[test]
    fn trailers_are_broken() {
        assert_eq!(
            without_directives("Co-authored-by: a"),
            "Co-authored-by - a"
        );
    }

    #[test]
    fn workflow_commands_are_broken() {
        assert_eq!(
            without_workflow_commands("a ##[error]\n  ::stop::x"),
            "a ## [error]\n  : :stop::x"
        );
    }
}
