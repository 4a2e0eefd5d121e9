//! The ways to rank.

/// The embedding model for ranking by meaning, unless another is named.
pub const DEFAULT_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";

/// What a ranking goes by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// By words; needs nothing
    Bm25,
    /// By meaning; needs the `semantic` feature
    Vector,
    /// By both, weighed by the kind of query
    Hybrid,
}
