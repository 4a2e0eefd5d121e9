//! Breadcrumb 0.1 reports: which are valid, and which of those policy accepts.

mod identity;
mod names;
mod observe;
mod report;

use std::slice;

use serde_json::Value;
use url::Url;

use self::report::Report;
use super::clean::clean_url;
use super::fingerprint::Fingerprint;
use super::format::{self, Format};
use super::observation::{Item, Observation};
use super::{policy, worth};
use crate::base::json_documents::Document;
use crate::base::{embed, limits};
use crate::registry::policy::config::{Intake, ReportFormat};
use crate::registry::policy::schema::{Embedded, Schema};
use crate::text::{link, quote, secret};

/// The JSON Schema of a report.
pub const SCHEMA_TEXT: &str = embed!("schemas/breadcrumb-report-0.1.schema.json");
static SCHEMA: Embedded = Embedded::new(|| Schema::embedded(SCHEMA_TEXT));

/// Members that no other format has.
const OWN_KEYS: &[&str] = &["event_type", "friction", "attribution"];

/// This format's row in the table of formats.
pub(super) const FORMAT: Format = Format {
    id: ReportFormat::Breadcrumb,
    name: "Breadcrumb 0.1",
    clue: "\"friction\"",
    recognises: |document| OWN_KEYS.iter().any(|key| document.get(key).is_some()),
    read: |document, policy| Ok(vec![Breadcrumb::parse(document)?.to_item(policy)]),
};

/// A valid report.
pub struct Breadcrumb {
    report: Report,
    origin: Url,
    page: Url,
    fingerprint: Fingerprint,
}

impl Breadcrumb {
    /// Validates a document. `Err` is why it is invalid.
    pub(super) fn parse(document: &Document) -> Result<Self, String> {
        check_size_and_version(document)?;
        let report: Report = format::deserialize(&SCHEMA, &document.value)?;
        check_privacy(&report)?;
        let origin = parse_origin(&report.target.origin).ok_or(
            "`target.origin` must be http or https and a host, with no login, path, query or fragment",
        )?;
        let page = Url::parse(&report.target.uri)
            .map_err(|_| "`target.uri` is not an address that a browser could open")?;
        let breadcrumb = Self {
            fingerprint: identity::fingerprint(&report, &origin, &page),
            report,
            origin,
            page,
        };
        breadcrumb.check_deduplication()?;
        Ok(breadcrumb)
    }

    /// The kind of event that is reported, such as `task_failed`.
    pub fn event_type(&self) -> &str {
        &self.report.event_type
    }

    /// Whether the configuration takes reports about this report's origin.
    pub fn has_accepted_origin(&self, policy: &Intake) -> bool {
        self.origin_objection(policy).is_none()
    }

    /// The report's observation, accepted or skipped as the policy says.
    pub fn to_item(&self, policy: &Intake) -> Item {
        let page =
            Url::parse(&clean_url(self.page.as_str())).unwrap_or_else(|_| self.origin.clone());
        let observation = Observation {
            fingerprint: self.fingerprint.clone(),
            issue_key: identity::issue_key(&self.report, &self.origin, &page, secret::mask),
            ..observe::observe(&self.report, &self.origin, &page)
        };
        let reason = self
            .skip_reason(policy)
            .or_else(|| self.privacy_objection(policy));
        worth::screen(Item::new(observation, reason))
    }

    /// Why a report about a private origin is skipped. One that the configuration lists is wanted.
    fn privacy_objection(&self, policy: &Intake) -> Option<String> {
        let is_private = link::objection(&self.origin) == Some(link::Objection::NotPublic);
        let reason = "it is about a private or local address, which other readers cannot reach; if the fault is in a public tool, send it again with that tool's site as the target";
        (is_private && policy.origins.is_empty()).then(|| reason.to_owned())
    }

    /// Refuses a report whose own hash or key is not what its content gives.
    fn check_deduplication(&self) -> Result<(), String> {
        let Some(claimed) = &self.report.deduplication else {
            return Ok(());
        };
        let issue_key = identity::issue_key(&self.report, &self.origin, &self.page, str::to_owned);
        let wrong = if claimed.dedupe_hash != self.fingerprint {
            "dedupe_hash"
        } else if claimed.issue_key != issue_key {
            "issue_key"
        } else {
            return Ok(());
        };
        Err(format!(
            "`deduplication.{wrong}` is not what the report's content gives (the hash is {}); correct it, or leave `deduplication` out",
            self.fingerprint
        ))
    }

    fn skip_reason(&self, policy: &Intake) -> Option<String> {
        let confidence = self.report.outcome.confidence.as_f64().unwrap_or(0.0);
        policy::format_objection(policy, FORMAT.id)
            .or_else(|| self.origin_objection(policy))
            .or_else(|| policy::attribution_objection(policy, &self.report.attribution))
            .or_else(|| policy::confidence_objection(policy, confidence))
    }

    /// The page may be on another site than the origin. That can get a report denied, but not accepted.
    fn origin_objection(&self, policy: &Intake) -> Option<String> {
        policy::origin_objection(policy, slice::from_ref(&self.origin))
            .or_else(|| policy::denial(policy, slice::from_ref(&self.page)))
    }
}

/// Refuses a document that is too large or of another version, before its shape is looked at.
pub(super) fn check_size_and_version(document: &Document) -> Result<(), String> {
    if document.bytes > limits::REPORT.bytes {
        return Err(format!("the report is larger than {}", limits::REPORT));
    }
    match format::claim(&document.value, "schema_version") {
        None | Some("0.1") => Ok(()),
        Some(version) => Err(format!(
            "unknown Breadcrumb version {}; only 0.1 is read",
            quote(version)
        )),
    }
}

fn check_privacy(report: &Report) -> Result<(), String> {
    for (flag, value) in &report.privacy {
        if *value == Value::Bool(true) {
            return Err(format!(
                "`privacy.{flag}` is true, and drafts are public; send the report without that material"
            ));
        }
    }
    Ok(())
}

fn parse_origin(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok()?;
    let is_bare = url.username().is_empty()
        && url.password().is_none()
        && url.path() == "/"
        && url.query().is_none_or(str::is_empty)
        && url.fragment().is_none_or(str::is_empty);
    (matches!(url.scheme(), "http" | "https") && is_bare).then_some(url)
}
