//! Telling in one quick pass that a text holds no credential, as nearly all do not.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use regex_automata::meta::Regex;
use regex_automata::util::syntax;

use super::later_shapes::LATER_SHAPES;
use super::shapes::SHAPES;

/// The ends of the clues that are everyday words. Each names a value, and says nothing unless one
/// is assigned to it.
const NAMES: &[&str] = &["pass", "assword", "pwd", "ecret", "token", "key"];

/// What stands between one of those and its value: the rest of the name, and a sign.
const ASSIGNMENT: &str = r#"(?:word|wd|phrase|_base)?\\?["']?\]? *(?:[=:>]|value=)"#;

/// An `@` says nothing outside a link.
const LOGIN_IN_LINK: &str = r"://[^\n@]*@";

/// How many bytes a process searches clue by clue. That is slower than [`CLUES`], but the hook
/// reads only one entry, and compiling the pattern would be a tenth of its time.
const UNCOMPILED_BYTES: usize = 16 * 1024;
/// What a search counts for at least, however short its text.
const MIN_COUNTED_BYTES: usize = 256;

/// The clues that count wherever they stand, in lower case.
static LITERALS: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let shapes = SHAPES.iter().chain(LATER_SHAPES);
    shapes
        .flat_map(|shape| shape.clues)
        .filter(|clue| !is_name(clue) && **clue != "@")
        .map(|clue| clue.to_ascii_lowercase())
        .collect()
});

static CLUES: LazyLock<Regex> = LazyLock::new(|| {
    let mut patterns: BTreeSet<String> = LITERALS.iter().map(|clue| regex::escape(clue)).collect();
    patterns.insert(format!("(?:{}){ASSIGNMENT}", NAMES.join("|")));
    patterns.insert(LOGIN_IN_LINK.to_owned());
    let any = Vec::from_iter(patterns).join("|");
    // In any case, the clues are far too many for a search for literals to help.
    let engines = Regex::config().auto_prefilter(false).onepass(false);
    let dialect = syntax::Config::new()
        .unicode(false)
        .utf8(false)
        .case_insensitive(true);
    let built = Regex::builder()
        .syntax(dialect)
        .configure(engines)
        .build(&any);
    built.expect("escaped clues, and patterns in the source")
});

/// Whether the text has a clue to some shape, in a place where it could lead to one.
pub(super) fn may_hold_secret(text: &str) -> bool {
    if is_within_first_bytes(text) && !has_rough_clue(text) {
        return false;
    }
    CLUES.is_match(text.as_bytes())
}

/// Counts the text towards [`UNCOMPILED_BYTES`], and says whether it fitted.
fn is_within_first_bytes(text: &str) -> bool {
    static SEARCHED: AtomicUsize = AtomicUsize::new(0);
    let cost = text.len().max(MIN_COUNTED_BYTES);
    SEARCHED.load(Ordering::Relaxed) < UNCOMPILED_BYTES
        && SEARCHED.fetch_add(cost, Ordering::Relaxed) + cost <= UNCOMPILED_BYTES
}

/// True of every text that [`CLUES`] matches, and of some more.
fn has_rough_clue(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let is_followed = |start: &str, signs: &[char]| {
        let mut rests = text.lines().filter_map(|line| line.split_once(start));
        rests.any(|(_, rest)| rest.contains(signs))
    };
    LITERALS.iter().any(|clue| text.contains(clue))
        || NAMES.iter().any(|name| is_followed(name, &['=', ':', '>']))
        || is_followed("://", &['@'])
}

/// Whether the clue is a value's name. An option's, or one that goes on, needs no sign after it.
fn is_name(clue: &str) -> bool {
    let clue = clue.to_ascii_lowercase();
    !clue.starts_with("--")
        && !clue.contains(' ')
        && clue != "sshpass"
        && NAMES.iter().any(|name| clue.ends_with(name))
}

#[cfg(test)]
mod tests {
    use proptest::strategy::{Strategy, ValueTree};
    use proptest::test_runner::TestRunner;

    use super::*;

    #[test]
    fn the_rough_search_misses_nothing_that_the_pattern_finds() {
        let parts = r#"(PASS|word|Token|secret|key|pwd|_base|value|://|[=:>@"'\] \n\ré]){1,7}"#;
        let mut runner = TestRunner::deterministic();
        let made = (0..5000).map(|_| parts.new_tree(&mut runner).unwrap().current());
        let texts = made.chain(LITERALS.iter().map(|clue| clue.to_uppercase()));
        let matched: Vec<String> = texts.filter(|text| CLUES.is_match(text)).collect();
        assert!(matched.len() > 400, "only {}", matched.len());
        for text in matched {
            assert!(has_rough_clue(&text), "{text:?}");
        }
    }
}
