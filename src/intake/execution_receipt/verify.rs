//! Whether a receipt's digests match what it holds. A match shows that it is intact, not who wrote it.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::document;
use crate::base::digest;
use crate::intake::format::or_none;

/// The result of checking a receipt's digests. Its JSON is a contract.
#[derive(Serialize)]
pub struct Verification {
    pub status: Integrity,
    /// The form in which `outputDigest` matches, if any does.
    pub form: Option<DigestForm>,
    /// The reason for the status, in words.
    pub detail: String,
}

impl Verification {
    /// Whether every digest that could be checked matches.
    pub fn is_verified(&self) -> bool {
        self.status == Integrity::Verified
    }
}

/// What the digests show.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Integrity {
    Verified,
    /// This tool wrote the receipt, so a digest that does not match proves a change.
    Altered,
    /// Another tool wrote the receipt, and may hash it in a way of its own.
    Unverified,
}

impl fmt::Display for Integrity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Verified => "verified",
            Self::Altered => "altered",
            Self::Unverified => "unverified",
        })
    }
}

/// A way of writing `receipt` out to take its digest. The format names none, and these two are in use.
#[derive(Clone, Copy)]
pub enum DigestForm {
    Canonical,
    SortedAndIndented,
}

impl fmt::Display for DigestForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Canonical => "RFC 8785",
            Self::SortedAndIndented => "sorted and indented JSON",
        })
    }
}

impl Serialize for DigestForm {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A receipt's digests, and the parts that they cover with every member kept.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Digested {
    #[serde(default, deserialize_with = "or_none")]
    producer: Option<String>,
    input_digest: String,
    output_digest: String,
    #[serde(default)]
    plan: Value,
    receipt: Value,
}

/// Checks a receipt's shape, and then its digests. `Err` is why it is not a valid receipt.
pub fn verify(json: &Value) -> Result<Verification, String> {
    let parts: Digested = document::parse(json)?;
    let is_ours = parts
        .producer
        .is_some_and(|producer| producer.starts_with("pitfall "));
    let form = matching_form(parts.receipt, &parts.output_digest);
    let (status, detail) = match form {
        // Only this tool's receipts are known to carry the plan that `inputDigest` covers.
        Some(_) if is_ours && parts.input_digest != digest_of(&parts.plan) => {
            (Integrity::Altered, "`inputDigest` does not match the plan".to_owned())
        }
        Some(form) => (Integrity::Verified, format!("`outputDigest` matches, as {form}")),
        None if is_ours => (Integrity::Altered, "`outputDigest` does not match the receipt".to_owned()),
        None => (
            Integrity::Unverified,
            "`outputDigest` matches no known form; it was altered, or its writer hashes another way".to_owned(),
        ),
    };
    Ok(Verification {
        status,
        form,
        detail,
    })
}

/// The digest of a part of a receipt, as this tool writes it: over the RFC 8785 form.
pub fn digest_of(part: &Value) -> String {
    format!("sha256:{}", digest::of_json(part))
}

fn matching_form(mut receipt: Value, claimed: &str) -> Option<DigestForm> {
    if claimed == digest_of(&receipt) {
        return Some(DigestForm::Canonical);
    }
    receipt.sort_all_objects();
    let indented = format!("sha256:{}", digest::hex(format!("{receipt:#}\n")));
    (claimed == indented).then_some(DigestForm::SortedAndIndented)
}
