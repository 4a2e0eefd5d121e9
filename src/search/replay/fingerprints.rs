//! Digests of what a ranking depends on, by which a reader of a replay tells what differed.

use anyhow::Result;
use serde::Serialize;

use crate::base::digest;
use crate::entry::{EntryId, EntryPath};
use crate::search::{Method, Ranker, SCORING, Scoring};

const CONTRACT: &str = "retrieval-trace-v1";

/// The candidate's way of searching.
#[derive(Serialize)]
pub(super) struct CandidateOptions {
    id: &'static str,
    #[serde(rename = "type")]
    method: Method,
    limit: usize,
}

/// The fingerprints of the three runs that the format knows.
#[derive(Clone, Serialize)]
pub(super) struct Fingerprints {
    /// The baseline.
    original: RunFingerprints,
    /// The candidate, without its options.
    current: RunFingerprints,
    candidate: RunFingerprints,
}

#[derive(Clone, Serialize)]
struct RunFingerprints {
    pipeline: String,
    model: String,
    config: String,
    index: String,
}

#[derive(Serialize)]
struct Pipeline<'a> {
    contract: &'static str,
    pipeline: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    options: Option<&'a CandidateOptions>,
}

#[derive(Serialize)]
struct Config {
    version: &'static str,
    scoring: Scoring,
    /// The days and the refutations that make an entry stale.
    stale: (u32, usize),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Index<'a> {
    index_name: &'static str,
    snapshots: [Collection<'a>; 1],
}

#[derive(Serialize)]
struct Collection<'a> {
    collection: &'static str,
    value: Vec<EntryVersion<'a>>,
}

/// An entry's id and path, and the digest of its text.
#[derive(Serialize)]
struct EntryVersion<'a>(&'a EntryId, &'a EntryPath, String);

impl CandidateOptions {
    /// The options of a search by `method` for `limit` results.
    pub fn new(method: Method, limit: usize) -> Self {
        let id = match method {
            Method::Bm25 => "pitfall-bm25",
            Method::Vector => "pitfall-vector",
            Method::Hybrid => "pitfall-hybrid",
        };
        Self { id, method, limit }
    }
}

impl Fingerprints {
    /// The fingerprints of a replay of `candidate` against `baseline`.
    pub fn new(baseline: &Ranker, candidate: &Ranker, options: &CandidateOptions) -> Result<Self> {
        Ok(Self {
            original: RunFingerprints::new(baseline, "bm25", None)?,
            current: RunFingerprints::new(candidate, "retrieval-replay-current", None)?,
            candidate: RunFingerprints::new(
                candidate,
                "retrieval-replay-candidate",
                Some(options),
            )?,
        })
    }
}

impl RunFingerprints {
    fn new(
        ranker: &Ranker,
        pipeline: &'static str,
        options: Option<&CandidateOptions>,
    ) -> Result<Self> {
        let pipeline = Pipeline {
            contract: CONTRACT,
            pipeline,
            options,
        };
        let stale = &ranker.registry.policy.config.stale;
        let config = Config {
            version: env!("CARGO_PKG_VERSION"),
            scoring: SCORING,
            stale: (stale.days, stale.refutations),
        };
        Ok(Self {
            pipeline: digest_of(&pipeline)?,
            model: digest_of(&ranker.models())?,
            config: digest_of(&config)?,
            index: digest_of(&index(ranker))?,
        })
    }
}

fn index(ranker: &Ranker) -> Index<'_> {
    let mut versions = Vec::new();
    for entry in ranker.registry.entries() {
        let entry = entry.entry();
        // Git may check a file out with either line end.
        let text = entry.source.text.replace("\r\n", "\n");
        versions.push(EntryVersion(entry.id(), entry.path(), digest::hex(text)));
    }
    Index {
        index_name: "default",
        snapshots: [Collection {
            collection: "pitfalls",
            value: versions,
        }],
    }
}

/// The digest of a value's canonical JSON.
pub(super) fn digest_of(value: &impl Serialize) -> Result<String> {
    Ok(digest::of_json(&serde_json::to_value(value)?))
}
