//! What showed a report to be the problem of an entry or a draft.

use serde::{Deserialize, Serialize};

use crate::intake::Observation;
use crate::registry::policy::config::Routing;

/// What a report was matched by. Its JSON form is a contract.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Matched {
    pub by: Routing,
    /// The report's line, if it was matched by its error.
    pub line: Option<String>,
    /// The symptom that is that line, unless its entry is withheld.
    pub symptom: Option<String>,
}

impl Matched {
    pub(super) fn error(line: &str, symptom: &str) -> Self {
        Self {
            by: Routing::Error,
            line: Some(line.to_owned()),
            symptom: Some(symptom.to_owned()),
        }
    }

    /// For a report that has the very words of the one that a draft was made from.
    pub(super) fn wording(report: &Observation) -> Self {
        let line = report.symptoms.first().unwrap_or(&report.summary);
        Self::error(line, line)
    }

    pub(super) fn fingerprint() -> Self {
        Self {
            by: Routing::Fingerprint,
            line: None,
            symptom: None,
        }
    }
}
