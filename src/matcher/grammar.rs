//! The patterns and words by which output is read.
//!
//! They describe conventions that many tools share, and plain English. The site hands them to the
//! browser, so each pattern must mean the same to JavaScript: ASCII classes, and no flags inside.

use regex_automata::meta::Regex;
use regex_automata::util::syntax;
use serde::Serialize;

/// Everything that the matcher knows about how errors are written.
#[derive(Serialize)]
pub struct Grammar {
    /// A terminal's escape sequence, also as logs spell it out.
    pub escape: Pattern,
    /// What a CI service or a container runtime puts before each line.
    pub prefix: Pattern,
    /// A stack frame, an excerpt of source code, or an echoed command.
    pub frame: Pattern,
    /// A frame that is followed by its source code, indented further.
    pub frame_with_source: Pattern,
    /// A line that says that a whole run failed, and not why.
    pub failure: Pattern,
    /// A line that says that a whole run succeeded.
    pub success: Pattern,
    /// A label below that of an error.
    pub warning: Pattern,
    /// A count of no errors, or a test that passed.
    pub harmless: Pattern,
    /// A label that says "error".
    pub error_label: Pattern,
    /// An exception's class, an error code or a level, where capitals tell it from prose.
    pub error_name: Pattern,
    /// The words in which English says that something is wrong.
    pub complaint: Pattern,
    /// One value in quotes, or one run of other characters.
    pub chunk: Pattern,
    /// A path, an address, or a place such as `Makefile:2:`.
    pub path: Pattern,
    /// One token within a chunk.
    pub atom: Pattern,
    /// A number, a version, a time, a hash or an id.
    pub volatile: Pattern,
    /// What people write in place of a value.
    pub placeholder: Pattern,
    /// A code that stands for one error, such as `E0277`.
    pub code: Pattern,
    /// A code that stands for a kind of failure, such as `ENOENT`.
    pub errno: Pattern,
    /// An exception's class.
    pub class: Pattern,
    /// What shows that a symptom was copied from a tool: a label, a program's name or a place.
    pub copied: Pattern,
    /// The end of a sentence that another follows.
    pub sentence_end: Pattern,
    /// Words that hold a sentence together, and labels that tools use interchangeably.
    pub filler: &'static [&'static str],
    /// Words that errors of every kind use.
    pub common: &'static [&'static str],
    /// Words that turn a sentence's meaning round.
    pub negations: &'static [&'static str],
    /// Words after which a number is a code.
    pub before_status: &'static [&'static str],
}

/// A regular expression's source.
#[derive(Clone, Copy, Serialize)]
pub struct Pattern {
    source: &'static str,
    ignores_case: bool,
}

/// The grammar. Any change to it is a new version of signatures.
pub const GRAMMAR: Grammar = Grammar {
    escape: exact(r"(?:\x1b|\\x1b|\\u001b|\\033|\\e|\^\[)\[[0-9;?]*[A-Za-z]"),
    prefix: exact(concat!(
        r"^(?:[^\t]+\t[^\t]+\t)?(?:\[|[^\x00-\x7f]+)?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.,]*Z?\]? ?",
        r"|^\[\d\d:\d\d:\d\d[\d.]*\]:? ?|^#\d+ \d+\.\d+ |^[a-z][\w.-]*[-_]\d+ +\| ",
    )),
    frame: exact(concat!(
        r"^(?:Traceback \(|goroutine \d|at \S.*(?:\)|:\d+|\])\s*\{?$|from \S+:\d+|#\d+ +0x",
        r"|\d+: +\S+::|\S+\.go:\d+ \+0x|\.\.\. \d+ more|\d* *\||-+> |[\^~ ]+$|(?:raise|throw) |[$+] )",
    )),
    frame_with_source: exact(r#"^File "[^"]*", line \d+"#),
    failure: any_case(concat!(
        r"\bexit(?:ed)?(?: with)?(?: code| status| value)?:? [1-9]|non-zero|\bbuild (?:fail|has been stopped)",
        r"|\*\*\* .*\berror \d|(?:^|[\s(])(?:1 (?:previous )?(?:error|failure)|[1-9]\d* (?:previous )?(?:errors|failed|failing|failures))\b|##\[error\]",
    )),
    success: any_case(concat!(
        r"\bexit(?:ed)?(?: with)?(?: code| status)?:? 0\b|^ok\b|\b(?:build|job|finished:|result:) (?:succe|ok\b)",
        r"|\b\d+ pass(?:ed|ing)\b|^cleaning up orphan processes",
    )),
    warning: any_case(r"^\W*(?:\w+ )?(?:warn|warning|info|debug|notice|deprecat\w+)\b|warning:"),
    harmless: any_case(r"\b(?:0|no) (?:errors?|fail\w+)\b|\.\.\. (?:ok|skipped)\b"),
    error_label: any_case(concat!(
        r#"(?:^|[\s\[(:."'`])(?:error|fatal|panic|exception)(?:\[\w+\]| \w*\d+)?[:\]]|^\W*(?:\w+ )?error "#,
        r"|\bpanicked at\b|\bsegmentation fault\b|: \*\*\* ",
    )),
    error_name: exact(concat!(
        r"[A-Za-z](?:Error|Exception)(?:[:\]]|$| \[| \()|\b(?:ERROR|FATAL|SEVERE|FAIL|FAILED|FAILURE)\b",
        r"|\bERR[!_]|^E(?::|  )",
    )),
    complaint: any_case(concat!(
        r"n't\b|\b(?:no|not|cannot|unable|errors?|exception|fail(?:s|ed|ure)?|bad|invalid|illegal|unknown",
        r"|un[a-z]{3,}ed|missing|denied|refused|rejected|forbidden|already|too|out of|exceed(?:s|ed)|expected",
        r"|must|required|timed out|timeout|killed|abort(?:ed|ing)|conflict|corrupt(?:ed)?|broken|mismatch)\b",
    )),
    chunk: exact(
        r#"\B['"`]([^\s'"`]+(?: [^\s'"`]+){0,2})['"`]\B|(?:<[A-Za-z][\w .-]*>|\b'\b|[^\s'"`])+"#,
    ),
    path: exact(concat!(
        r"^\W*(?:[~.]*/[\w.<@]|[A-Za-z]:\\)|://|/.*/|[\w>][/\\].*\.\w|>/|\\.*\\",
        r"|\w/[\w.-]+[:@]\w|^[A-Za-z][\w.-]*:\d+(?::\d+)?:$",
    )),
    atom: exact(concat!(
        r"<[A-Za-z][\w .-]*>(?:\.\w+)?|\.\.\.|[A-Z]{2,5}-\d{3,}\b|\[\[\w*|\]\]|&&|\|\||\?\.|\?\?|<<<|\\[a-z0]\b",
        r"|(?:\w|[^\x00-\x7f])+(?:(?:\.|-\d)(?:\w|[^\x00-\x7f])*\w|-\d|'[a-z]+)*(?:\+\+|#\B)?",
    )),
    volatile: exact(r"^v?\d|^[0-9a-f]{7,}(?:-|$)|\d{6}|\d\w*[A-Za-z]\w*\d\w*[A-Za-z]\w*\d|^\w{60}"),
    placeholder: exact(r"^(?:<.*|\.\.\.|[B-HJ-Zb-hj-z]|[XN][XN.]+|xxx+|REDACTED)$"),
    code: exact(r"^(?:[A-Z]{1,6}-?\d{3,6}|ERR_[A-Z0-9_]+|0x[8Cc][0-9A-Fa-f]{7})$"),
    errno: exact(r"^(?:E[A-QS-Z][A-Z_]{2,}|ER[A-QS-Z][A-Z]+|SIG[A-Z]{3,4})$"),
    class: exact(r"(?:^|\.)_?[A-Z]\w*(?:Error|Exception|Warning)$"),
    copied: any_case(r"^\S+: |(?:error|fatal|exception|warning)\b\S*:|^\W*(?:\w+ )?err(?:or)?\b"),
    sentence_end: exact(r"[.!?] +[A-Z]"),
    filler: &[
        "a", "an", "and", "any", "are", "as", "at", "be", "because", "been", "but", "by", "can",
        "could", "did", "do", "does", "err", "error", "fatal", "for", "from", "had", "has", "have",
        "i", "if", "in", "into", "is", "it", "its", "of", "on", "or", "please", "so", "such",
        "than", "that", "the", "them", "there", "this", "to", "warn", "warning", "was", "we",
        "were", "when", "while", "will", "with", "would", "you", "your",
    ],
    common: &[
        "bad",
        "build",
        "code",
        "command",
        "denied",
        "directory",
        "errno",
        "exception",
        "exit",
        "fail",
        "failed",
        "failure",
        "file",
        "find",
        "found",
        "invalid",
        "line",
        "missing",
        "never",
        "no",
        "none",
        "not",
        "occurred",
        "permission",
        "problem",
        "process",
        "something",
        "status",
        "test",
        "unable",
        "unexpected",
        "unknown",
        "went",
        "without",
        "work",
        "wrong",
    ],
    negations: &["never", "no", "none", "not", "without"],
    before_status: &["code", "error", "http", "signal", "status"],
};

const fn exact(source: &'static str) -> Pattern {
    Pattern {
        source,
        ignores_case: false,
    }
}

const fn any_case(source: &'static str) -> Pattern {
    Pattern {
        source,
        ignores_case: true,
    }
}

impl Pattern {
    /// The pattern over bytes, where classes are ASCII as they are in JavaScript.
    pub(super) fn compile(self) -> Regex {
        let dialect = syntax::Config::new()
            .unicode(false)
            .utf8(false)
            .case_insensitive(self.ignores_case);
        // Lines are short, so a search for literals would cost more to build than it could save.
        let engines = Regex::config().auto_prefilter(false).onepass(false);
        let built = Regex::builder()
            .syntax(dialect)
            .configure(engines)
            .build(self.source);
        built.expect("the grammar's patterns are valid")
    }
}

/// The compiled form of one of the grammar's patterns, made at its first use.
macro_rules! pattern {
    ($name:ident) => {{
        static COMPILED: std::sync::LazyLock<regex_automata::meta::Regex> =
            std::sync::LazyLock::new(|| $crate::matcher::grammar::GRAMMAR.$name.compile());
        &*COMPILED
    }};
}
pub(super) use pattern;
