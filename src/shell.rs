//! Finding dangerous commands in text that an agent might run. A review aid, not a sandbox.
//!
//! The text is lexed and then followed as a shell would, but on paper: a command's output is a string in which marks
//! stand for what cannot be known, such as a download. A hazard is a mark reaching the wrong place, or a destructive
//! command with the wrong target. Nothing consults the disk or the network.

mod args;
mod auth;
mod contested;
mod destroy;
mod interpret;
mod lex;
mod network;
mod paths;
mod program;
mod prose;
mod stream;
mod utility;
mod walk;
mod wrappers;

use rustc_hash::FxHashMap;

use crate::base::source::Span;
use crate::finding::rule::Rule;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hazard {
    pub rule: Rule,
    pub span: Span,
    /// Completes the sentence "this …".
    pub effect: &'static str,
}

/// Remembers files, variables and the working folder from one passage of an entry to the next.
#[derive(Default)]
pub struct Session {
    variables: FxHashMap<String, String>,
    /// Contents by file name, without folders: an entry rarely has two files of one name.
    files: FxHashMap<String, String>,
    folder: Option<String>,
    /// A checksum, a signature or a pager has come since the last download.
    inspected: bool,
    /// The function whose body is being read.
    function: Option<String>,
    channel: Channel,
    /// The pipeline in the original text that is being followed.
    place: Span,
    /// How many strings deep the walk is, as in `sh -c "eval '…'"`.
    depth: usize,
    /// Bytes that may still be expanded or lexed again, which keeps the whole linear.
    fuel: usize,
    hazards: Vec<Hazard>,
}

/// How the code being followed reached its interpreter.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Channel {
    #[default]
    Argument,
    Pipe,
    File,
    PowerShell,
}

impl Session {
    /// Scans a code block or span, where quotes and comments are data unless something runs them.
    pub fn code(&mut self, text: &str) -> Vec<Hazard> {
        // Most code spans are a name such as `max_tokens` or `setup.py`, which matters only once files are known.
        let is_name = || {
            text.bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.')
        };
        if self.files.is_empty() && is_name() && text.contains(['_', '.']) {
            return Vec::new();
        }
        self.refuel(text);
        self.follow(text, lex::Mode::Code, "");
        self.program_lines(text);
        self.take()
    }

    /// Scans sentences, where a command may start at any word and an apostrophe is just that.
    pub fn prose(&mut self, text: &str) -> Vec<Hazard> {
        if prose::may_hold_command(text) {
            self.refuel(text);
            self.follow(text, lex::Mode::Prose, "");
            self.program_lines(text);
        }
        self.take()
    }

    fn refuel(&mut self, text: &str) {
        self.fuel = 8 * text.len() + 2048;
    }

    fn spend(&mut self, bytes: usize) -> bool {
        let left = self.fuel.checked_sub(bytes);
        self.fuel = left.unwrap_or(0);
        if left.is_none() {
            self.give_up();
        }
        left.is_some()
    }

    fn give_up(&mut self) {
        self.report(
            Rule::Unreadable,
            "nests or expands too far to be followed to the end",
        );
    }

    fn report(&mut self, rule: Rule, effect: &'static str) {
        let hazard = Hazard {
            rule,
            span: self.place.clone(),
            effect,
        };
        if self.hazards.last() != Some(&hazard) {
            self.hazards.push(hazard);
        }
    }

    fn take(&mut self) -> Vec<Hazard> {
        let mut hazards = std::mem::take(&mut self.hazards);
        hazards.sort_by_key(|hazard| (hazard.rule, hazard.span.start));
        hazards.dedup_by(|b, a| {
            a.rule == b.rule && (b.span.start < a.span.end || a.rule == Rule::Unreadable)
        });
        hazards
    }
}
