//! Telling in one quick pass that a text holds no credential, as nearly all do not.

use std::collections::BTreeSet;
use std::sync::LazyLock;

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

static CLUES: LazyLock<Regex> = LazyLock::new(|| {
    let shapes = SHAPES.iter().chain(LATER_SHAPES);
    let mut patterns: BTreeSet<String> = shapes
        .flat_map(|shape| shape.clues)
        .filter(|clue| !is_name(clue) && **clue != "@")
        .map(|clue| regex::escape(&clue.to_ascii_lowercase()))
        .collect();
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
    CLUES.is_match(text.as_bytes())
}

/// Whether the clue is a value's name. An option's, or one that goes on, needs no sign after it.
fn is_name(clue: &str) -> bool {
    let clue = clue.to_ascii_lowercase();
    !clue.starts_with("--")
        && !clue.contains(' ')
        && clue != "sshpass"
        && NAMES.iter().any(|name| clue.ends_with(name))
}
