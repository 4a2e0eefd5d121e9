//! The members of a Breadcrumb report that are used. Its schema says which values each may have.
//!
//! A number is kept as a [`Number`], since a draft shows it as the sender wrote it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Number, Value};

use crate::intake::fingerprint::Fingerprint;

/// A whole report.
#[derive(Deserialize)]
pub(super) struct Report {
    pub event_type: String,
    pub target: Target,
    pub task: Task,
    pub outcome: Outcome,
    pub dimensions: Dimensions,
    /// Never empty.
    pub friction: Vec<Friction>,
    /// Sorted by name, so that the sender's order does not change the draft.
    pub metrics: BTreeMap<String, Number>,
    pub agent: Agent,
    /// Flags for private material in the report, in the sender's order.
    pub privacy: Map<String, Value>,
    pub attribution: String,
    pub deduplication: Option<Deduplication>,
}

/// What the agent was using.
#[derive(Deserialize)]
pub(super) struct Target {
    #[serde(rename = "type")]
    pub kind: String,
    pub origin: String,
    pub uri: String,
    #[serde(default)]
    pub provider: String,
    #[serde(default)]
    pub version: String,
}

/// What the agent was trying to do.
#[derive(Deserialize)]
pub(super) struct Task {
    pub category: String,
    #[serde(default)]
    pub description: String,
}

/// How the task ended.
#[derive(Deserialize)]
pub(super) struct Outcome {
    pub status: String,
    pub confidence: Number,
    pub summary: String,
}

/// The four respects in which the agent rates the target.
#[derive(Deserialize)]
pub(super) struct Dimensions {
    pub discoverability: Rating,
    pub comprehensibility: Rating,
    pub executability: Rating,
    pub verifiability: Rating,
}

/// The agent's rating in one dimension.
#[derive(Deserialize)]
pub(super) struct Rating {
    pub status: String,
    #[serde(default)]
    pub summary: String,
}

/// One obstacle that the agent met.
#[derive(Deserialize)]
pub(super) struct Friction {
    #[serde(rename = "type")]
    pub kind: String,
    pub resource: Option<String>,
    pub concept: Option<String>,
    pub summary: String,
}

/// The sender.
#[derive(Deserialize)]
pub(super) struct Agent {
    pub runtime: String,
    #[serde(default)]
    pub runtime_version: String,
    #[serde(default)]
    pub model: String,
}

/// The hash and key as the sender computed them.
#[derive(Deserialize)]
pub(super) struct Deduplication {
    pub dedupe_hash: Fingerprint,
    pub issue_key: String,
}
