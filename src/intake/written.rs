//! A report in a person's own words: the fields of a form, or an ordinary issue.

use super::clean::{clean, clean_lines};
use super::observation::{Item, Observation};
use super::{headline, language, policy, symptoms, worth};
use crate::matcher;
use crate::registry::policy::config::{Intake, ReportFormat};
use crate::text;

const ORIGIN: &str = "a person's report";
/// Of longer output, a draft keeps only so many lines before its error, and so many from it on.
const LINES_BEFORE: usize = 25;
const LINES_FROM: usize = 15;
const MAX_LINE_CHARS: usize = 400;
/// So much of a symptom's start is enough to find its line again.
const LOCATING_CHARS: usize = 30;
const MAX_NOTE_CHARS: usize = 4000;
const MAX_VERSION_CHARS: usize = 100;
const MAX_TITLE_CHARS: usize = 120;

/// What a person wrote, as they wrote it. Any part may be empty.
#[derive(Default)]
pub struct WrittenReport {
    /// Their own heading for it.
    pub title: String,
    /// The output and the paragraphs that may hold the error.
    pub passages: Vec<String>,
    /// The tool and its version, as in `pip 24.0`.
    pub version: String,
    pub cause: String,
    pub fix: String,
}

impl WrittenReport {
    /// Everything that was written under the title.
    pub fn text(&self) -> String {
        let passages = self.passages.iter();
        let parts = passages.chain([&self.version, &self.cause, &self.fix]);
        parts.map(String::as_str).collect::<Vec<_>>().join("\n\n")
    }

    /// The report's observation, accepted or skipped as the policy says.
    pub fn to_item(&self, policy: &Intake) -> Item {
        let objection = policy::format_objection(policy, ReportFormat::Written);
        worth::screen(Item::new(self.observe(), objection))
    }

    fn observe(&self) -> Observation {
        let title = clean(&self.title);
        let passages: Vec<String> = self.passages.iter().map(|text| clean_lines(text)).collect();
        let (with_errors, others): (Vec<String>, Vec<String>) = passages
            .into_iter()
            .partition(|passage| !matcher::quoted_errors(passage).is_empty());
        let has_error = !with_errors.is_empty();
        let (obstacles, remarks) = if has_error {
            (with_errors, others)
        } else {
            (others, Vec::new())
        };
        let mut symptoms = symptoms::find(&obstacles, std::slice::from_ref(&title));
        if !symptoms.iter().any(|symptom| worth::is_specific(symptom)) && !title.is_empty() {
            symptoms = vec![title.clone()];
        }

        let version = text::shorten(&clean(&self.version), MAX_VERSION_CHARS);
        let texts = obstacles.iter().chain([&version, &title]);
        let language = language::of(texts.map(String::as_str));
        let names = tool_in(&version)
            .into_iter()
            .chain(language.map(str::to_owned));
        let subjects: Vec<String> = names.collect();
        let mut observation = Observation {
            origin: ORIGIN.to_owned(),
            title: if has_error || !worth::is_specific(&title) {
                headline::of(&symptoms, subjects.first().map_or("a tool", String::as_str))
            } else {
                text::shorten(&title, MAX_TITLE_CHARS)
            },
            tags: subjects.clone(),
            language: language.map(str::to_owned),
            obstacles: obstacles
                .iter()
                .map(|text| around(text, &symptoms))
                .collect(),
            guess: on_one_line(&self.cause),
            remedy: on_one_line(&self.fix),
            summary: Some(title)
                .filter(|title| worth::is_specific(title))
                .unwrap_or_default(),
            subjects,
            symptoms,
            ..Observation::default()
        };
        observation.add_fact("Seen with", &version);
        observation.version = version;
        for (label, note) in [
            ("They also wrote", remarks.join("\n\n")),
            ("Why it happens", clean_lines(&self.cause)),
            ("What fixed it", clean_lines(&self.fix)),
        ] {
            if !note.trim().is_empty() {
                let note = text::shorten(note.trim(), MAX_NOTE_CHARS);
                observation.notes.push((label.to_owned(), note));
            }
        }
        observation.identify_by_words();
        observation
    }
}

/// A field's Markdown on one line, with each line of a code block as code. `None` if it is empty.
fn on_one_line(markdown: &str) -> Option<String> {
    let mut is_in_code = false;
    let mut parts = Vec::new();
    for line in clean_lines(markdown).lines() {
        if line.trim_start().starts_with("```") {
            is_in_code = !is_in_code;
        } else if is_in_code && !line.trim().is_empty() {
            parts.push(text::code_span(line));
        } else {
            parts.push(line.to_owned());
        }
    }
    Some(clean(&parts.join(" "))).filter(|line| !line.is_empty())
}

/// The tool's name in a text such as `pip 24.0 on Ubuntu`: the words before its version.
fn tool_in(version: &str) -> Option<String> {
    let is_number = |word: &str| {
        let word = word.trim_start_matches(['v', 'V']);
        word.starts_with(|c: char| c.is_ascii_digit())
    };
    let words = version.split([' ', '=', '@', ',', '(']);
    let name: Vec<&str> = words
        .filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("version"))
        .take_while(|word| !is_number(word))
        .collect();
    (1..=2).contains(&name.len()).then(|| name.join(" "))
}

/// The lines of some output that are near the first of the symptoms that it shows.
fn around(output: &str, symptoms: &[String]) -> String {
    let lines: Vec<&str> = output.trim_matches('\n').lines().collect();
    let line_of = |symptom: &String| {
        let start: String = symptom.chars().take(LOCATING_CHARS).collect();
        let mut lines = lines.iter();
        lines.position(|line| text::one_line(line).contains(&start))
    };
    let error = symptoms.iter().find_map(line_of).unwrap_or(0);
    let length = LINES_BEFORE + LINES_FROM;
    let latest_start = lines.len().saturating_sub(length);
    let start = error.saturating_sub(LINES_BEFORE).min(latest_start);
    let kept = lines[start..].iter().take(length);
    let kept: Vec<String> = kept
        .map(|line| text::shorten(line, MAX_LINE_CHARS))
        .collect();
    kept.join("\n")
}
