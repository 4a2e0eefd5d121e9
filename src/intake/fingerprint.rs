//! The identity of a reported problem.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::digest;

/// A digest of what a report is about, such as `sha256:3f2b…`.
///
/// The id and the branch of the first draft with a fingerprint are derived from it.
/// The default is empty, for an item that was skipped before it had any.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Fingerprint(String);

impl Fingerprint {
    /// A fingerprint from its written form, prefix included.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// The fingerprint of a text.
    pub fn of(text: &str) -> Self {
        Self::sha256(&digest::hex(text))
    }

    /// The fingerprint with these digits of a SHA-256 digest.
    pub(super) fn sha256(hex: &str) -> Self {
        Self(format!("sha256:{hex}"))
    }

    /// The written form, prefix included.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The digits, without any `prefix:`.
    pub fn hex(&self) -> &str {
        self.0.rsplit_once(':').map_or(&self.0, |(_, hex)| hex)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
