//! What is known of a command's output, in as few words as will do.

use anyhow::Result;

use crate::base::date::Date;
use crate::entry::{EntryId, SandboxRun};
use crate::search::MatchFinder;
use crate::sources::{Library, Reach};
use crate::text;
use crate::view::{Answer, Conclusion, Confidence, HitView, Notice};

/// One output seldom holds more known errors than this.
const MAX_ENTRIES: usize = 3;
const MAX_TITLE_CHARS: usize = 120;

/// Whether an output's error is a known one.
pub enum Diagnosis {
    /// The best entry for each line that has one, best first.
    Known(Vec<Brief>),
    /// It has an entry, which may not be shown.
    Withheld,
    Unknown,
}

/// An entry that is the very error. Its texts are harmless to print.
pub struct Brief {
    pub id: EntryId,
    pub title: String,
    /// The source that it is in, if several are read.
    pub source: Option<String>,
    pub is_unsafe: bool,
    pub notices: Vec<Notice>,
    pub reproduced: Option<SandboxRun>,
    /// The number of the output's line that it explains, from 1.
    pub line: usize,
    fix: String,
}

/// The entries that can be read from one place, ready for an output.
pub struct Adviser {
    finder: MatchFinder<Library>,
    today: Date,
}

impl Adviser {
    pub fn open(reach: &Reach, today: Date) -> Result<Self> {
        let library = Library::open_with_lessons(reach, today)?;
        let finder = MatchFinder::new(library, today)?;
        Ok(Self { finder, today })
    }

    /// Indexes the entries now, which spares the first lookup the wait.
    pub fn prepare(&self) -> Result<()> {
        self.finder.prepare().map(drop)
    }

    pub fn diagnose(&self, output: &str) -> Result<Diagnosis> {
        let Some(found) = self.finder.find(output, MAX_ENTRIES)? else {
            return Ok(Diagnosis::Unknown);
        };
        let answer = Answer::new(&found.registry, found.hits, self.today);
        Ok(Diagnosis::from(&answer))
    }
}

impl From<&Answer<'_>> for Diagnosis {
    fn from(answer: &Answer) -> Self {
        match answer.conclusion() {
            Conclusion::Known => {}
            Conclusion::KnownButWithheld => return Self::Withheld,
            Conclusion::Guesses | Conclusion::Nothing => return Self::Unknown,
        }
        let mut briefs: Vec<Brief> = Vec::new();
        for hit in &answer.hits {
            let brief = Brief::of(hit);
            let is_new = briefs.iter().all(|better| better.line != brief.line);
            if hit.confidence == Confidence::Strong && is_new {
                briefs.push(brief);
            }
        }
        Self::Known(briefs)
    }
}

impl Brief {
    fn of(hit: &HitView) -> Self {
        let entry = &hit.entry;
        Self {
            id: entry.id().clone(),
            title: text::excerpt(entry.title(), MAX_TITLE_CHARS),
            source: entry.source().map(str::to_owned),
            is_unsafe: entry.is_unsafe(),
            notices: entry.notices(),
            reproduced: entry.reproduced(),
            line: hit.matched.line.as_ref().map_or(0, |line| line.number),
            fix: text::harmless(entry.fix().trim()),
        }
    }

    /// The fix or, if it is longer than this, as many whole sentences as fit and a mark. Half a
    /// command could do harm, so code is never cut.
    pub fn fix(&self, max_chars: usize) -> String {
        let Some((limit, _)) = self.fix.char_indices().nth(max_chars) else {
            return self.fix.clone();
        };
        match last_sentence_end(&self.fix[..limit]) {
            Some(end) => format!("{} [The entry says more; read it first.]", &self.fix[..end]),
            None => "[It is too long to give here; read the entry.]".to_owned(),
        }
    }

    /// The command that prints the whole entry.
    pub fn command_to_read(&self) -> String {
        // Any id but a UUID is the author's own text, and need not be one word to a shell.
        match self.id.uuid() {
            Some(uuid) => format!("pitfall show {:.8}", uuid.to_string()),
            None => format!(
                "pitfall show {}",
                shell_words::quote(&text::excerpt(self.id.as_str(), MAX_TITLE_CHARS))
            ),
        }
    }
}

/// Where the last whole sentence of some Markdown ends, outside code.
pub fn last_sentence_end(markdown: &str) -> Option<usize> {
    let mut open_ticks = 0;
    let mut end = None;
    let mut at = 0;
    while at < markdown.len() {
        let rest = &markdown.as_bytes()[at..];
        let ticks = rest.iter().take_while(|&&byte| byte == b'`').count();
        if open_ticks == 0 {
            open_ticks = ticks;
        } else if ticks == open_ticks {
            open_ticks = 0;
        }
        let follows_word = markdown.as_bytes()[..at]
            .last()
            .is_some_and(|byte| !b" ./".contains(byte));
        if open_ticks == 0 && follows_word && matches!(rest, [b'.', b' ' | b'\n', ..]) {
            end = Some(at + 1);
        }
        at += ticks.max(1);
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_does_not_end_inside_code_or_at_a_path() {
        for (markdown, kept) in [
            ("Stop it. Run `rm a. b` and", Some("Stop it.")),
            (
                "Run ``a ` b. c`` first. Then",
                Some("Run ``a ` b. c`` first."),
            ),
            ("Run this:\n```\necho done.\nrm", None),
            ("Run git add . and é", None),
        ] {
            let end = last_sentence_end(markdown);
            assert_eq!(end.map(|end| &markdown[..end]), kept);
        }
    }
}
