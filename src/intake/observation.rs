//! The one redacted form that reports of every format are read into.

use serde::{Deserialize, Serialize};
use url::Url;

use super::clean::{clean, clean_lines, clean_url};
use super::fingerprint::Fingerprint;
use crate::base::digest;
use crate::matcher;
use crate::text::link;

/// What came of reading one part of the input.
#[derive(Clone, Debug)]
pub enum Item {
    /// A problem to make a draft of.
    Accepted(Observation),
    /// A valid report of which policy makes no draft, and why.
    Skipped {
        observation: Observation,
        reason: String,
    },
    /// Input that is not a valid report, and why.
    Invalid(String),
}

impl Item {
    /// The observation as accepted, unless there is a reason to skip it.
    pub(super) fn new(observation: Observation, skip_reason: Option<String>) -> Self {
        match skip_reason {
            Some(reason) => Self::Skipped {
                observation,
                reason,
            },
            None => Self::Accepted(observation),
        }
    }

    /// A skipped item in which there was nothing to observe.
    pub(super) fn skipped(reason: String) -> Self {
        Self::Skipped {
            observation: Observation::default(),
            reason,
        }
    }
}

/// One problem that somebody saw. Every text in it has been through `clean`.
///
/// The spool stores this as JSON, so a new field needs a default.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Observation {
    /// Completes "made from …", as in `a Breadcrumb 0.1 report`.
    pub origin: String,
    /// What makes two reports the same problem. Every format must set it, or all of its reports
    /// would share one draft.
    pub fingerprint: Fingerprint,
    /// A readable name for the problem, as in `receipt:deterministic:ts2769`.
    pub issue_key: String,
    pub title: String,
    pub host: String,
    /// Names for what the problem is in, best first. They choose the category.
    pub subjects: Vec<String>,
    /// Words that may only confirm an existing category, such as those of an address's path.
    pub hints: Vec<String>,
    pub tags: Vec<String>,
    pub symptoms: Vec<String>,
    /// The sender's account of the whole.
    pub summary: String,
    /// The sender's guess at the cause.
    pub guess: Option<String>,
    pub links: Vec<String>,
    pub agent: String,
    pub model: String,
    /// Labelled lines for the draft's evidence.
    pub facts: Vec<(String, String)>,
    /// What the evidence must not be taken to show.
    pub caveats: Vec<String>,
}

impl Observation {
    /// What was seen, in the sender's words.
    pub fn account(&self) -> String {
        let mut lines = Vec::new();
        if !self.summary.is_empty() && !self.symptoms.contains(&self.summary) {
            lines.push(self.summary.clone());
        }
        lines.extend(self.symptoms.iter().map(|symptom| format!("- {symptom}")));
        lines.join("\n")
    }

    /// A short digest of the account, which tells two reports with one fingerprint apart.
    pub fn wording_key(&self) -> String {
        digest::hex(self.account())[..10].to_owned()
    }

    /// Adds a cleaned symptom or, for whole output, its error lines.
    pub(super) fn add_symptom(&mut self, text: &str) {
        match matcher::error_lines(&clean_lines(text)) {
            Some(lines) => self.symptoms.extend(lines.iter().map(|line| clean(line))),
            None => self.symptoms.push(clean(text)),
        }
    }

    /// Adds a cleaned fact, unless nothing is left of it.
    pub(super) fn add_fact(&mut self, label: &str, value: impl AsRef<str>) {
        let value = clean(value.as_ref());
        if !value.is_empty() {
            self.facts.push((label.to_owned(), value));
        }
    }

    /// Adds a cleaned link, if a reader could follow it.
    pub(super) fn add_link(&mut self, address: &str) {
        let Ok(url) = Url::parse(&clean_url(address)) else {
            return;
        };
        if link::objection(&url).is_some() {
            return;
        }
        let address = link::strict(&url);
        if is_well_formed(&address) && !self.links.contains(&address) {
            self.links.push(address);
        }
    }
}

/// Whether the address has at most one `#`, and two hex digits after every `%`.
fn is_well_formed(address: &str) -> bool {
    address.matches('#').count() <= 1 && address.split('%').skip(1).all(starts_with_hex_pair)
}

fn starts_with_hex_pair(text: &str) -> bool {
    matches!(text.as_bytes(), [a, b, ..] if a.is_ascii_hexdigit() && b.is_ascii_hexdigit())
}
