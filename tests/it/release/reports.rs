//! The reports that a release is recorded with. Each has an error of its own, so none can be taken for another.

use serde_json::{Value, json};

use crate::support::text;

/// A problem that an agent met.
pub struct Problem {
    concept: &'static str,
    error: &'static str,
}

/// The problem behind an entry of the recorded registry.
pub const KNOWN: Problem = Problem {
    concept: "webhook_signature",
    error: "SignatureVerificationError: webhook payload must be provided as a raw Buffer",
};
/// A problem that no entry covers.
pub const INSTALLER: Problem = Problem {
    concept: "cli_install",
    error: "shipctl: /lib/libc.so.6: version GLIBC_2.38 not found (required by shipctl)",
};
/// A problem that no entry covers.
pub const CURSOR: Problem = Problem {
    concept: "pagination",
    error: "InvalidCursorError: starting_after cannot be combined with sort=updated_at",
};
/// A problem that no entry covers.
pub const UPLOAD: Problem = Problem {
    concept: "multipart_upload",
    error: "EntityTooSmall: each part except the last must be at least 5 MiB",
};
/// A problem that no entry covers.
pub const MIGRATION: Problem = Problem {
    concept: "schema_migration",
    error: "ERROR: CREATE INDEX CONCURRENTLY cannot run inside a transaction block",
};
/// A problem that no entry covers.
pub const TIME_ZONE: Problem = Problem {
    concept: "scheduling",
    error: "zoneinfo.ZoneInfoNotFoundError: No time zone found with key Europe/Kyiv",
};
/// A problem that no entry covers.
pub const CERTIFICATE: Problem = Problem {
    concept: "mutual_tls",
    error: "x509: certificate relies on legacy Common Name field, use SANs instead",
};

impl Problem {
    /// Its Breadcrumb 0.1 report.
    pub fn report(&self) -> Value {
        let topic = self.concept.replace('_', " ");
        json!({
            "schema_version": "0.1",
            "event_type": "task_failed",
            "target": {
                "type": "documentation",
                "origin": "https://docs.example.com",
                "uri": format!("https://docs.example.com/guides/{}", self.concept),
            },
            "task": {"category": "project_setup", "description": format!("Follow the guide to {topic}.")},
            "outcome": {"status": "failure", "confidence": 0.9, "summary": format!("The {topic} example stops early.")},
            "dimensions": {
                "discoverability": {"status": "good"},
                "comprehensibility": {"status": "good"},
                "executability": {"status": "blocked"},
                "verifiability": {"status": "unknown"},
            },
            "friction": [{"type": "broken_example", "concept": self.concept, "summary": self.error}],
            "metrics": {"command_calls": 4, "command_failures": 2, "retries": 1},
            "agent": {"runtime": "example-agent"},
            "privacy": {"user_prompt_included": false, "file_contents_included": false, "screenshots_included": false},
            "attribution": "external_interface_failure",
        })
    }

    /// Its report, with the value at one JSON pointer replaced.
    pub fn report_with(&self, pointer: &str, value: impl Into<Value>) -> Value {
        let mut report = self.report();
        *report.pointer_mut(pointer).unwrap() = value.into();
        report
    }
}

/// The same error and fingerprint, as another sender tells it.
pub fn retold(report: &Value, summary: &str) -> Value {
    let mut report = report.clone();
    report["outcome"]["summary"] = summary.into();
    report
}

/// The error that a report quotes.
pub fn error_of(report: &Value) -> &str {
    text(&report["friction"][0]["summary"])
}
