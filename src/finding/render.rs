//! Findings as text for a terminal or an editor, as JSON, for GitHub and as SARIF. Nothing here prints.

pub mod concise;
pub mod github;
pub mod human;
pub mod json;
pub mod sarif;
