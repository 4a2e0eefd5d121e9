//! A draft's title, from its symptoms.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::pattern::compile;
use crate::matcher::{self, Gist};
use crate::text;

const MAX_CHARS: usize = 120;
/// A shorter title needs its tool's name to mean anything in a list.
const MIN_CHARS_ALONE: usize = 25;
/// Less of a message's start than this does not say what it is about.
const MIN_START_CHARS: usize = 35;
/// A shorter first clause only sets the scene.
const MIN_CLAUSE_CHARS: usize = 70;

/// What takes room in any title and tells no reader anything, each with what takes its place.
static CLUTTER: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    compile_all(&[
        // An API's message, inside the body of its answer.
        (
            r#"^.*?\{.*?["'](?:message|msg)["']: *(?:"((?:[^"\\]|\\.){20,})"|'([^']{20,})').*"#,
            "$1$2",
        ),
        // Labels that say only that it is an error.
        (
            r"^(?:(?:remote|[EW]|(?i:error|fatal)): +|npm (?:error|ERR!) +|! +|\[\d+\] )+",
            "",
        ),
        // A class's package.
        (r"^(?:[a-z_][\w$]*\.)+([A-Z]\w*:)", "$1"),
        // A place, in brackets.
        (r" \([~/][^()\s]*\)", ""),
        // A pointer to a page.
        (
            r"(?:[.,] | - | )(?:[Ss]ee|Learn more|Read more|More info|For more)\b.*(?:://|README|docs).*",
            "",
        ),
        // The folders of a path.
        (
            r#"(^|[\s'"`])(?:~|\.{0,2}|[A-Z]:)[/\\](?:[^\s/\\'"`]+[/\\]){2,}\b"#,
            "$1…/",
        ),
    ])
});

/// What goes, in this order, only while a title is too long.
static DISPENSABLE: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    compile_all(&[
        // Addresses, and the folders of a relative path.
        (r#"\w+://[^\s'"`)]+"#, "…"),
        (r#"[^\s/'"`]+/(?:[^\s/'"`]+/)+"#, "…/"),
        // Asides.
        (r" \([^()]*\)", ""),
        // Classes' packages.
        (r"\b(?:[a-z_][\w$]*\.){3,}([A-Z])", "$1"),
    ])
});

/// A label that names the error: a class or a code.
static NAME: LazyLock<Regex> =
    LazyLock::new(|| compile(r"^\w*(?:Error|Exception|[A-Z]\d{3,})\S*: "));

/// The place in one's own files that a message starts with, as `Makefile:7: *** ` is.
static OWN_PLACE: LazyLock<Regex> =
    LazyLock::new(|| compile(r"^[^\s:]+:(?:\d+(?::\d+)?|\(\S+\)): (?:\*+ |error: )?"));

/// Where a sentence could end, though it goes on.
static JOINT: LazyLock<Regex> =
    LazyLock::new(|| compile(r"; |, (?:and|but|so|though|which|while) | because "));

fn compile_all(rules: &[(&str, &'static str)]) -> Vec<(Regex, &'static str)> {
    let compiled = |&(pattern, replacement): &(&str, &'static str)| (compile(pattern), replacement);
    rules.iter().map(compiled).collect()
}

/// The title for a problem with these symptoms, in the tool or on the site called `subject`.
pub(super) fn of(symptoms: &[String], subject: &str) -> String {
    match from_symptoms(symptoms) {
        None => format!("A problem with {subject}"),
        Some(title) if title.chars().count() < MIN_CHARS_ALONE => {
            text::shorten(&format!("{title} (reported for {subject})"), MAX_CHARS)
        }
        Some(title) => title,
    }
}

/// The title for an error that its author met in this tool. It is empty without symptoms.
pub(super) fn of_own_error(symptoms: &[String], tool: Option<&str>) -> String {
    let title = from_symptoms(symptoms).map(|title| OWN_PLACE.replace(&title, "").into_owned());
    match (title, tool) {
        (None, _) => String::new(),
        (Some(title), _) if title.chars().count() >= MIN_CHARS_ALONE => title,
        (Some(title), Some(tool)) if !title.starts_with(tool) => format!("{tool} fails: {title}"),
        (Some(title), _) => format!("A command fails: {title}"),
    }
}

fn from_symptoms(symptoms: &[String]) -> Option<String> {
    let (first, others) = symptoms.split_first()?;
    let line = without_clutter(first);
    let heading = others.iter().find(|other| matcher::is_announcement(other));
    let title = heading.and_then(|heading| under_heading(&without_clutter(heading), &line));
    Some(title.unwrap_or_else(|| fitted(&line)))
}

fn without_clutter(symptom: &str) -> String {
    let mut line = symptom.to_owned();
    for (clutter, replacement) in CLUTTER.iter() {
        line = clutter.replace_all(&line, *replacement).into_owned();
    }
    line
}

/// What failed and why, if both fit.
fn under_heading(heading: &str, line: &str) -> Option<String> {
    let heading = matcher::sentences(heading)[0].trim_end_matches(['.', ':']);
    let reason = matcher::sentences(line)[0].trim_end_matches('.');
    let gist = Gist::of(line);
    let first_clause = reason
        .split(": ")
        .next()
        .filter(|_| gist.lead_in.is_empty());
    let titles = [reason, gist.message, first_clause.unwrap_or(reason)]
        .map(|reason| format!("{heading}: {reason}"));
    titles.into_iter().find(|title| fits(title))
}

/// As much of a line as fits, giving up its message last.
fn fitted(line: &str) -> String {
    let whole = whole_sentences(line);
    if let [opening, reason, ..] = matcher::sentences(line)[..]
        && whole.len() < opening.len()
        && !matcher::states_a_fault(opening)
    {
        let is_heading = matcher::is_announcement(opening);
        if let Some(title) = under_heading(opening, reason).filter(|_| is_heading) {
            return title;
        }
        if matcher::states_a_fault(reason) && (is_heading || !opening.contains(": ")) {
            return fitted(reason);
        }
    }
    if fits(&whole) {
        return whole;
    }
    let gist = Gist::of(line);
    let name = NAME.find(gist.lead_in).map_or("", |name| name.as_str());
    let mut message = gist.message.to_owned();
    let mut rules = DISPENSABLE.iter();
    loop {
        for start in [gist.lead_in, name, ""] {
            let title = format!("{start}{message}");
            if fits(&title) && !start.ends_with('(') {
                return title;
            }
        }
        let Some((dispensable, replacement)) = rules.next() else {
            return cut(&message);
        };
        message = dispensable.replace_all(&message, *replacement).into_owned();
    }
}

/// A message's first clauses or, if not even one fits, its start and its last clause.
fn cut(message: &str) -> String {
    let joints: Vec<usize> = JOINT
        .find_iter(message)
        .map(|joint| joint.start())
        .collect();
    let mut starts = joints.iter().rev().map(|&joint| &message[..joint]);
    if let Some(start) = starts.find(|start| fits(start)) {
        let is_enough = start.chars().count() >= MIN_CLAUSE_CHARS
            && !message[start.len()..].starts_with(", but");
        return if is_enough {
            start.to_owned()
        } else {
            text::shorten(message, MAX_CHARS)
        };
    }
    if let Some(joint) = joints.last().copied().or(message.rfind(": ")) {
        let (start, end) = message.split_at(joint);
        let room = MAX_CHARS.saturating_sub(end.chars().count());
        if room >= MIN_START_CHARS {
            return format!("{}{end}", text::shorten(start, room));
        }
    }
    text::shorten(message, MAX_CHARS)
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

fn fits(title: &str) -> bool {
    title.chars().count() <= MAX_CHARS
}
