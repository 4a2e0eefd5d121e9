//! What a command printed as it failed, read as a report is.

use super::clean::clean_lines;
use super::observation::Observation;
use super::{headline, language, symptoms, tool};
use crate::matcher::Output;
use crate::text;

/// How much output is kept as evidence, and how much of that comes before the error.
const MAX_LINES: usize = 40;
const LINES_BEFORE_ERROR: usize = 25;
const MAX_LINE_CHARS: usize = 400;
/// Their traps are filed together.
const SHELLS: &[&str] = &["bash", "dash", "fish", "sh", "zsh"];

/// The problem in a command's output, without personal details. Its one obstacle is the part of
/// the output around the error.
///
/// It has no symptoms if the output shows no failure, unless its author has `chosen` some.
pub fn observe(output: &str, chosen: &[String]) -> Observation {
    let output = clean_lines(output);
    let read = Output::read(&output);
    let symptoms = if !chosen.is_empty() {
        symptoms::find(chosen, &[])
    } else if read.lines.is_empty() {
        Vec::new()
    } else {
        symptoms::find(&[without_source(&output)], &[])
    };
    let is_lead = |text: &str| symptoms.first().is_some_and(|lead| text.contains(lead));
    let lead = read.lines.iter().find(|line| is_lead(&line.text));
    let lead = lead.or(read.errors().first().copied());
    let excerpt = excerpt(&output, lead.map_or(0, |line| line.number));

    let tool = tool::of(&excerpt);
    let language = language::of([excerpt.as_str(), tool.unwrap_or_default()]);
    let mut subjects: Vec<String> = tool.into_iter().chain(language).map(Into::into).collect();
    subjects.extend(
        tool.filter(|tool| SHELLS.contains(tool))
            .map(|_| "shell".into()),
    );
    subjects.dedup();
    Observation {
        title: headline::of_own_error(&symptoms, subjects.first().map(String::as_str)),
        tags: subjects.clone(),
        language: language.map(str::to_owned),
        version: tool::version(&excerpt).unwrap_or_default().to_owned(),
        subjects,
        symptoms,
        obstacles: vec![excerpt],
        ..Observation::default()
    }
}

/// The output without the lines that a `^` points at. They are the author's code, and no message.
fn without_source(output: &str) -> String {
    let is_pointer = |line: &str| line.contains('^') && line.chars().all(|c| " \t^~".contains(c));
    let below = output.lines().skip(1).chain([""]);
    let kept = output
        .lines()
        .zip(below)
        .filter(|(_, below)| !is_pointer(below));
    kept.map(|(line, _)| format!("{line}\n")).collect()
}

/// The lines around the one with this number, with a mark where others are left out.
fn excerpt(output: &str, number: usize) -> String {
    let total = output.trim_end().lines().count();
    let start = number
        .saturating_sub(LINES_BEFORE_ERROR)
        .min(total.saturating_sub(MAX_LINES));
    let end = total.min(start + MAX_LINES);
    let left_out =
        |count| (count > 0).then(|| format!("[{} left out]", text::count(count, "line")));
    let kept = output.lines().take(end).skip(start);
    let kept = kept.map(|line| text::shorten(line.trim_end(), MAX_LINE_CHARS));
    let lines: Vec<String> = left_out(start)
        .into_iter()
        .chain(kept)
        .chain(left_out(total - end))
        .collect();
    lines.join("\n")
}
