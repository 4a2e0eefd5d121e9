//! An entry or a draft that may be the same problem as a new draft.

use serde::{Deserialize, Serialize};

use crate::entry::EntryId;
use crate::registry::policy::config::Labels;

/// Something for a new draft's reviewer to compare it with. Its JSON form is a contract.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Twin {
    pub relation: Relation,
    pub title: String,
    /// Its id, if it is an entry.
    pub entry: Option<EntryId>,
    /// The version in which that entry calls the problem fixed.
    pub fixed_in: Option<String>,
    /// Its branch, if it is a draft.
    pub branch: Option<String>,
    /// The number of that draft's pull request.
    pub number: Option<u64>,
}

/// Why a twin did not settle the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    /// Its error is close, but not surely the same.
    Close,
    /// It has the error, and calls it fixed in the report's version.
    Regression,
    /// It has the error, and the sender says that it is not their problem.
    Disputed,
    /// It had the error, and has been retired.
    Retired,
}

impl Twin {
    /// A twin that is yet to be told which entry or draft it is.
    pub fn new(relation: Relation, title: &str) -> Self {
        Self {
            relation,
            title: title.to_owned(),
            entry: None,
            fixed_in: None,
            branch: None,
            number: None,
        }
    }

    /// The labels that these twins give a draft.
    pub(super) fn labels(twins: &[Self], names: &Labels) -> Vec<String> {
        let has = |relation| twins.iter().any(|twin| twin.relation == relation);
        let mut labels = Vec::new();
        if has(Relation::Close) || has(Relation::Disputed) {
            labels.push(names.twin.clone());
        }
        if has(Relation::Regression) {
            labels.push(names.regression.clone());
        }
        labels
    }
}
