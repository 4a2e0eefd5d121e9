//! The one redacted form that reports of every format are read into.

use serde::{Deserialize, Serialize};
use url::Url;

use super::clean::{clean, clean_url};
use super::fingerprint::Fingerprint;
use crate::base::digest;
use crate::matcher::Problem;
use crate::text::link;

const KEY_DIGITS: usize = 8;

/// What came of reading one part of the input.
#[derive(Clone, Debug)]
pub enum Item {
    /// A problem to make a draft of.
    Accepted(Observation),
    /// A valid report of which policy makes no draft, and why.
    Skipped {
        observation: Observation,
        reason: String,
        ground: Ground,
    },
    /// Input that is not a valid report, and why.
    Invalid(String),
}

/// On what ground a report is skipped, which decides who can overrule that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ground {
    /// Its words seem to be of no use to a reader. Its sender may know better.
    Wording,
    /// The registry does not want such reports. Only a maintainer can make an exception.
    Policy,
    /// It holds nothing to make a draft of.
    Empty,
}

impl Item {
    /// The observation as accepted, unless there is a reason to skip it.
    pub(super) fn new(observation: Observation, skip_reason: Option<String>) -> Self {
        match skip_reason {
            Some(reason) => Self::Skipped {
                observation,
                reason,
                ground: Ground::Policy,
            },
            None => Self::Accepted(observation),
        }
    }

    /// Records that the sender says these entries are not their problem.
    pub fn dispute(&mut self, entries: &[String]) {
        if let Self::Accepted(observation) = self {
            observation.not_entries.extend_from_slice(entries);
        }
    }

    /// A skipped item in which there was nothing to observe.
    pub(super) fn skipped(reason: String) -> Self {
        Self::Skipped {
            observation: Observation::default(),
            reason,
            ground: Ground::Empty,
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
    /// The format's own name for the problem. Every format must set it.
    pub fingerprint: Fingerprint,
    /// Whether the fingerprint alone says which problem this is, as where it was measured and has
    /// no error's words.
    pub is_fingerprint_exact: bool,
    /// A readable name for the problem, as in `receipt:deterministic:ts2769`.
    pub issue_key: String,
    pub title: String,
    pub host: String,
    /// Names for what the problem is in, best first. They choose the category.
    pub subjects: Vec<String>,
    /// Words that may only confirm an existing category, such as those of an address's path.
    pub hints: Vec<String>,
    pub tags: Vec<String>,
    /// The error's lines or, where there is no error, what was seen. The first says most.
    pub symptoms: Vec<String>,
    /// The sender's own words for each obstacle, with their line breaks, if they are more than the symptoms.
    pub obstacles: Vec<String>,
    /// The programming language that the report points to.
    pub language: Option<String>,
    /// The version of the product in which it was seen.
    pub version: String,
    /// What the sender says fixed it.
    pub remedy: Option<String>,
    /// The sender's account of the whole.
    pub summary: String,
    /// Labelled texts of the sender, whole and with their line breaks, for a reviewer.
    pub notes: Vec<(String, String)>,
    /// The sender's guess at the cause.
    pub guess: Option<String>,
    pub links: Vec<String>,
    pub agent: String,
    pub model: String,
    /// Labelled lines for the entry's evidence.
    pub facts: Vec<(String, String)>,
    /// Labelled lines that help a reviewer and no later reader, such as ratings and metrics.
    pub scores: Vec<(String, String)>,
    /// What the evidence must not be taken to show.
    pub caveats: Vec<String>,
    /// Who sent it, where the front knows: a login, or a digest that names nobody. It is published.
    pub sender: String,
    /// The ids, whole or short, of entries that the sender says are not their problem.
    pub not_entries: Vec<String>,
    /// The numbers of the drafts that are said not to be its problem.
    pub not_drafts: Vec<u64>,
}

impl Observation {
    /// Sets the fingerprint of a report in which nothing but its words says which problem it is.
    pub(super) fn identify_by_words(&mut self) {
        let identity = self.problem().identity();
        self.fingerprint = Fingerprint::of(&format!("written\n{identity}"));
        self.issue_key = format!("written:{:.12}", self.fingerprint.hex());
    }

    /// What was seen, in the sender's words.
    pub fn account(&self) -> String {
        let told = if self.obstacles.is_empty() {
            &self.symptoms
        } else {
            &self.obstacles
        };
        let mut lines = Vec::new();
        if !self.summary.is_empty() && !told.contains(&self.summary) {
            lines.push(self.summary.clone());
        }
        lines.extend(
            told.iter()
                .map(|text| format!("- {}", text.replace('\n', "\n  "))),
        );
        for (label, note) in &self.notes {
            lines.push(format!("\n{label}:\n{note}"));
        }
        lines.join("\n")
    }

    /// A short digest of the account, which tells two reports with one fingerprint apart.
    pub fn wording_key(&self) -> String {
        digest::hex(self.account())[..10].to_owned()
    }

    /// Short digests of the whole report and of its sender, with a full stop between, so that sending
    /// it again counts once. The agent stands in for a sender who is not known.
    pub fn report_key(&self) -> String {
        let mut parts = vec![self.account()];
        parts.extend(
            self.facts
                .iter()
                .chain(&self.scores)
                .map(|(_, value)| value.clone()),
        );
        let sender = if self.sender.is_empty() {
            &self.agent
        } else {
            &self.sender
        };
        format!(
            "{:.KEY_DIGITS$}.{:.KEY_DIGITS$}",
            digest::hex(parts.join("\n")),
            digest::hex(sender)
        )
    }

    /// The problem, for comparing with others.
    pub fn problem(&self) -> Problem {
        Problem::new(self.symptoms.iter().map(String::as_str))
    }

    /// A digest that two reports share only if they are sure to end up in one place.
    pub fn problem_key(&self) -> Fingerprint {
        let mut parts = vec![self.fingerprint.to_string()];
        if !self.is_fingerprint_exact {
            parts.extend([self.problem().identity(), self.version.clone()]);
        }
        parts.extend(self.not_entries.iter().cloned());
        parts.extend(self.not_drafts.iter().map(|number| format!("#{number}")));
        Fingerprint::of(&parts.join("\n"))
    }

    /// Adds a cleaned score, unless nothing is left of it.
    pub(super) fn add_score(&mut self, label: &str, value: impl AsRef<str>) {
        self.scores.extend(labelled(label, value.as_ref()));
    }

    /// Adds a cleaned fact, unless nothing is left of it.
    pub(super) fn add_fact(&mut self, label: &str, value: impl AsRef<str>) {
        self.facts.extend(labelled(label, value.as_ref()));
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

fn labelled(label: &str, value: &str) -> Option<(String, String)> {
    let value = clean(value);
    (!value.is_empty()).then(|| (label.to_owned(), value))
}

/// Whether the address has at most one `#`, and two hex digits after every `%`.
fn is_well_formed(address: &str) -> bool {
    address.matches('#').count() <= 1 && address.split('%').skip(1).all(starts_with_hex_pair)
}

fn starts_with_hex_pair(text: &str) -> bool {
    matches!(text.as_bytes(), [a, b, ..] if a.is_ascii_hexdigit() && b.is_ascii_hexdigit())
}
