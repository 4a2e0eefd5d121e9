//! Findings as text for a terminal, as JSON, for GitHub and as SARIF. Nothing here prints.

pub mod github;
pub mod human;
pub mod json;
pub mod sarif;
