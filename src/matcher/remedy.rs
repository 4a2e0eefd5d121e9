//! The sentences in which somebody says what made their problem go away.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::pattern::compile;

static REMEDY: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"(?i)\b(?:(?:fix|solv|resolv|clear|unblock|restor)e[ds] (?:it|this|that|the \w+|by)\b|got (?:me |us )?(?:past|around)|worked around",
        r"|(?:work(?:ed|s)|ran|passed|green|succeeded|started|loaded|built|came up|went (?:through|away)|found)\b(?: \S+){0,4}? (?:after|once)\b",
        r"|made it (?:work|pass|go)|did the trick|(?:fix|solution|workaround)(?: is| was|:)|was the fix|ing .* (?:worked|helped)\W*$)",
    ))
});

static DENIAL: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"(?i)\b(?:nothing|neither|none of|no (?:fix|solution|workaround|effect|change)|never|still|did(?: not|n't)|fail(?:s|ed|ing))\b",
    )
});

/// A sentence that starts with a change that its teller made.
static CHANGE: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"^(?:(?:I|We) )?(?i:added|bumped|changed|disabled|downgraded|enabled|installed|moved|passed|pinned|raised",
        r"|rebuilt|removed|renamed|replaced|set|switched|updated|upgraded|used) ",
    ))
});

/// Whether a sentence says what fixed the problem.
pub fn is_remedy(sentence: &str) -> bool {
    REMEDY.is_match(sentence) && !DENIAL.is_match(sentence)
}

/// Whether a sentence tells of a change. In the summary of a task that succeeded, that was the fix.
pub fn is_change(sentence: &str) -> bool {
    CHANGE.is_match(sentence) && !DENIAL.is_match(sentence)
}
