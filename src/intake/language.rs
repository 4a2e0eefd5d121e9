//! The programming language that a report points to, for its tags and its category.

use std::sync::LazyLock;

use regex::RegexSet;

/// Each language with its files, its tools and the forms of its errors. The first that shows wins.
const LANGUAGES: &[(&str, &str)] = &[
    (
        "typescript",
        r"\bTS\d{4,5}\b|\w\.tsx?\b|\btsconfig\b|(?i:\btypescript)",
    ),
    (
        "python",
        r"\w\.py\b|site-packages|Traceback \(|__init__|\b(?:pip3?|pypi|poetry)\b|(?i:\bpython)|\b(?:ModuleNotFound|Import|Attribute|Key|Value)Error\b|\b[a-z_]+\.(?:errors|exc|exceptions)\.[A-Z]",
    ),
    (
        "rust",
        r"\w\.rs:|\bE0\d{3}\b|(?i:\bcargo\b)|\brust(?:c|up|-lang)\b",
    ),
    (
        "go",
        r"\w\.go:|\bgo\.(?:mod|sum|dev)\b|\bgoroutine\b|\bgolang\b|^go: ",
    ),
    (
        "java",
        r"\bjava(?:x|c)?\b|(?i:\b(?:maven|gradle)\b)|\bmvn\b|\bspringframework\b",
    ),
    (
        "ruby",
        r"\w\.rb\b|\bGemfile\b|(?i:\b(?:ruby|rails|bundler)\b)",
    ),
    (
        "dotnet",
        r"\b(?:CS|NU|MSB|NETSDK)\d{4}\b|\w\.cs(?:proj)?\b|\bdotnet\b|\bSystem\.\w*Exception",
    ),
    ("php", r"(?i:\bphp\b)|\bcomposer\.json\b"),
    (
        "javascript",
        r"\bnode_modules\b|\bnode:|\b(?:npm|npx|pnpm|yarn|nodejs|webpack)\b|\w\.[cm]?jsx?\b|\bReferenceError\b|is not a function|\bERR_[A-Z_]{5}",
    ),
];

/// The language of the first text that shows one.
pub(super) fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Option<&'static str> {
    static SIGNS: LazyLock<RegexSet> = LazyLock::new(|| {
        RegexSet::new(LANGUAGES.iter().map(|(_, signs)| signs)).expect("valid patterns")
    });
    let position = texts
        .into_iter()
        .find_map(|text| SIGNS.matches(text).iter().next())?;
    Some(LANGUAGES[position].0)
}
