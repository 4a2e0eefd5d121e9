//! Asking for what the flags of `pitfall new` left out.
//!
//! A slip is asked about again at once, rather than refused after the last answer.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::answers::Answers;
use crate::front::cli::console::Console;
use crate::front::cli::terminal::Terminal;
use crate::plan::Suggestion;
use crate::registry::Registry;
use crate::text;

const TITLE_CHARS: RangeInclusive<usize> = 10..=120;
/// The shortest category or tag.
const MIN_NAME_LENGTH: usize = 2;
const MAX_NAME_LENGTH: usize = 60;
const MAX_CATEGORY_LIST_CHARS: usize = 200;

/// The questions that follow the error, each with what that error suggests.
pub(super) struct Interview<'a> {
    pub terminal: &'a Terminal,
    pub console: Console,
    pub registry: &'a Registry,
    pub suggested: &'a Suggestion,
}

impl Interview<'_> {
    /// Asks for each answer that is missing.
    pub(super) fn complete(&self, answers: &mut Answers) -> Result<()> {
        for symptom in &self.suggested.symptoms {
            self.console.note(&format!("Symptom: {symptom}"));
        }
        let title = answers.title.take().unwrap_or_default();
        answers.title = Some(self.title(title)?);
        let category = answers.category.take().unwrap_or_default();
        answers.category = Some(self.category(category)?);
        if answers.tags.is_empty() {
            answers.tags = self.tags()?;
        }
        if answers.tool_version.is_none() {
            let proposal = &self.suggested.tool_version;
            answers.tool_version = Some(self.terminal.line("The tool and its version", proposal)?);
        }
        if answers.root_cause.is_none() {
            answers.root_cause = Some(self.terminal.lines("Why does it happen, if you know?")?);
        }
        if answers.fix.is_none() {
            answers.fix = Some(self.terminal.lines("What fixes it, if you know?")?);
        }
        Ok(())
    }

    fn title(&self, mut title: String) -> Result<String> {
        while !TITLE_CHARS.contains(&title.chars().count()) {
            if !title.is_empty() {
                let length = text::count(title.chars().count(), "character");
                self.console
                    .note(&format!("That has {length}; a title needs 10 to 120."));
            }
            title = self.terminal.line("Title", &self.suggested.title)?;
        }
        Ok(title)
    }

    fn category(&self, mut category: String) -> Result<String> {
        let categories = self.registry.categories();
        let names: Vec<&str> = categories.iter().map(|category| category.name).collect();
        let names = text::shorten(&names.join(", "), MAX_CATEGORY_LIST_CHARS);
        while as_name(&category).is_none() {
            if !names.is_empty() {
                self.console.note(&format!("Categories so far: {names}"));
            }
            category = self.terminal.line("Category", &self.suggested.category)?;
        }
        Ok(category)
    }

    fn tags(&self) -> Result<Vec<String>> {
        let proposal = self.suggested.tags.join(", ");
        let answer = self.terminal.line("Tags, with commas between", &proposal)?;
        Ok(answer.split(',').filter_map(as_name).collect())
    }
}

/// An answer as the name of a category or a tag, if enough of it is left.
fn as_name(answer: &str) -> Option<String> {
    let name = text::slug(answer, MAX_NAME_LENGTH);
    (name.len() >= MIN_NAME_LENGTH).then_some(name)
}
