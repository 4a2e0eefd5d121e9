//! Reports of any format, read into one redacted form that the rest of the tool works from.

pub mod breadcrumb;
mod drift;
pub mod execution_receipt;

pub use crate::base::json_documents::Document;
use crate::base::json_documents::documents;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::digest;
use crate::registry::policy::config::Intake;
use crate::text::{self, invisible, link, quote, secret};

/// To add a format, write a file that gives one of these, and list it here.
const FORMATS: &[Format] = &[breadcrumb::FORMAT, execution_receipt::FORMAT, drift::FORMAT];

struct Format {
    name: &'static str,
    /// Text that marks a document as meant for this format, even when it is not valid JSON.
    clue: &'static str,
    /// Whether the document means to be of this format, in any version.
    recognises: fn(&Value) -> bool,
    /// `Err` is why the document is invalid.
    read: fn(&Document, &Intake) -> Result<Vec<Reading>, String>,
}

/// One problem that somebody saw. Every text in it has been through `clean`.
///
/// The spool stores this as JSON, so a new field needs a default.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Observation {
    /// Completes "made from …", as in `a Breadcrumb 0.1 report`.
    pub origin: String,
    pub fingerprint: String,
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
    pub facts: Vec<(String, String)>,
    /// What the evidence must not be taken to show.
    pub caveats: Vec<String>,
}

impl Observation {
    /// What was seen, in the sender's words.
    pub fn account(&self) -> String {
        let summary = Some(&self.summary)
            .filter(|summary| !summary.is_empty() && !self.symptoms.contains(summary));
        summary
            .into_iter()
            .cloned()
            .chain(self.symptoms.iter().map(|symptom| format!("- {symptom}")))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// Tells two reports with one fingerprint apart by their words.
    pub fn wording_key(&self) -> String {
        digest::hex(self.account())[..10].to_owned()
    }

    fn fact(&mut self, label: impl Into<String>, value: impl AsRef<str>) {
        let value = clean(value.as_ref());
        if !value.is_empty() {
            self.facts.push((label.into(), value));
        }
    }

    /// Keeps the address only if a reader could follow it.
    fn link(&mut self, address: &str) {
        let public = url::Url::parse(&clean_url(address))
            .ok()
            .filter(|url| link::objection(url).is_none());
        if let Some(address) = public
            .map(|url| link::strict(&url))
            .filter(|address| is_strict(address) && !self.links.contains(address))
        {
            self.links.push(address);
        }
    }
}

fn is_strict(address: &str) -> bool {
    let is_escape = |rest: &str| {
        rest.as_bytes()
            .get(..2)
            .is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit))
    };
    address.matches('#').count() <= 1 && address.split('%').skip(1).all(is_escape)
}

pub struct Reading {
    pub observation: Observation,
    /// Why policy makes no draft of it.
    pub skip: Option<String>,
}

/// Whether some JSON in an issue is meant as a report, rather than as an example of something else.
pub fn resembles_report(text: &str) -> bool {
    FORMATS.iter().any(|format| text.contains(format.clue))
}

impl Reading {
    fn skipped(reason: String) -> Self {
        Self {
            observation: Observation::default(),
            skip: Some(reason),
        }
    }
}

/// Everything in a file's text, each with the line that it starts on. `Err` is why an item is invalid.
pub fn read_all(text: &str, policy: &Intake) -> Vec<(usize, Result<Reading, String>)> {
    let mut items = Vec::new();
    for (line, document) in documents(text) {
        match document.and_then(|document| read(&document, policy)) {
            Ok(readings) => items.extend(readings.into_iter().map(|reading| (line, Ok(reading)))),
            Err(reason) => items.push((line, Err(reason))),
        }
    }
    if text.trim().is_empty() {
        items.push((
            1,
            Err("it is empty, where a report in JSON was expected".to_owned()),
        ));
    }
    items
}

fn format_of(value: &Value) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.recognises)(value))
}

fn read(document: &Document, policy: &Intake) -> Result<Vec<Reading>, String> {
    let Some(format) = format_of(&document.value) else {
        let known: Vec<&str> = FORMATS.iter().map(|format| format.name).collect();
        let claim = ["schema", "$schema", "schemaVersion", "schema_version"]
            .iter()
            .find_map(|key| document.value[key].as_str());
        let claim = claim
            .map(|claim| format!(" (it says {})", quote(claim)))
            .unwrap_or_default();
        return Err(format!(
            "unknown format{claim}; these are read: {}",
            known.join(", ")
        ));
    };
    (format.read)(document, policy).map_err(|reason| secret::redact(&reason))
}

/// On one line, without invisible characters, credentials, e-mail addresses or home folders.
pub fn clean(text: &str) -> String {
    // Invisible characters go first, since one inside a token would hide it.
    let visible = text::one_line(&invisible::strip(text));
    text::one_line(&invisible::strip(&secret::redact(&visible)))
}

/// As `clean`, also where percent-encoding hides what an address carries.
fn clean_url(address: &str) -> String {
    let Ok(mut url) = url::Url::parse(address) else {
        return clean(address);
    };
    let _ = (url.set_username(""), url.set_password(None));
    let is_sensitive = |part: &str| {
        let decoded = percent_encoding::percent_decode_str(part).decode_utf8_lossy();
        secret::redact(&decoded) != decoded
    };
    let parameters = |text: &str| {
        let parameter = |pair: &str| match pair.split_once('=') {
            _ if !is_sensitive(&format!("?{pair}")) => pair.to_owned(),
            Some((name, _)) if !is_sensitive(name) => format!("{name}={}", secret::REDACTED),
            _ => secret::REDACTED.to_owned(),
        };
        text.split('&').map(parameter).collect::<Vec<_>>().join("&")
    };
    let path: Vec<&str> = url
        .path()
        .split('/')
        .map(|part| {
            if is_sensitive(part) {
                secret::REDACTED
            } else {
                part
            }
        })
        .collect();
    let (path, query, fragment) = (
        path.join("/"),
        url.query().map(parameters),
        url.fragment().map(parameters),
    );
    url.set_path(&path);
    url.set_query(query.as_deref());
    url.set_fragment(fragment.as_deref());
    clean(url.as_str())
}

/// `stale_documentation` as words.
fn words(name: &str) -> String {
    text::one_line(&clean(name).replace(['_', '-', ':'], " "))
}

/// The text of a member, or nothing.
fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items_of(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
