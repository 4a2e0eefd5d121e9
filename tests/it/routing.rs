//! Where a report goes: to an entry, to a draft, to a new one, or nowhere.

mod drafts;
mod entries;
mod outages;
mod skips;
mod wording;

use serde_json::{Value, json};

use crate::support::{Sandbox, example};

const CONFIG: &str = ".github/pitfall.yml";
const ERROR: &str = "SpoolError: the volume does not allow snapshots";
const OTHER_ERROR: &str = "TypeError: widget.flush is not a function";

/// A report from this page of a site, which gives it its fingerprint, with this as its obstacle.
fn told(page: &str, obstacle: &str) -> Value {
    let mut report = example("breadcrumb");
    report["target"]["uri"] = format!("https://docs.example.com/{page}").into();
    report["friction"] = json!([{"type": "other", "summary": obstacle}]);
    report
}

/// A registry with these entries, in a Git repository.
fn committed(entries: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with(entries);
    sandbox.commit();
    sandbox
}

/// The one result of a report, in a run of its own.
fn send(sandbox: &Sandbox, report: Value) -> Value {
    sandbox.ingest(report, &[]).remove(0)
}
