//! Assay runtime drift reports v0.2, which compare recordings of one task under two runtimes.
//!
//! Each row gives one item. Most differences are noise, whatever their label, and are skipped.

mod difference;
mod files;
mod observe;
mod report;

use serde_json::Value;
use url::Url;

use self::difference::Difference;
use self::report::{Dimension, InputArchive, RenderKind, Report, Row};
use super::format::{self, Format};
use super::observation::Item;
use super::policy;
use crate::base::{embed, json};
use crate::registry::policy::config::{Intake, ReportFormat};
use crate::registry::policy::schema::{Embedded, Schema};
use crate::text::quote;

const VERSION: &str = "assay.runner.runtime_drift.v0.2";
static SCHEMA: Embedded =
    Embedded::new(|| Schema::embedded(embed!("schemas/runtime-drift-0.2.schema.json")));

/// A real report has seven. Each row may be compared with another, so the number is bounded.
const MAX_ROWS: usize = 64;

/// This format's row in the table of formats.
pub(super) const FORMAT: Format = Format {
    id: ReportFormat::Drift,
    name: "Assay runtime drift v0.2",
    clue: "runtime_drift.v",
    recognises,
    read: |document, policy| read(&document.value, policy),
};

fn recognises(document: &Value) -> bool {
    format::claim(document, "schema")
        .is_some_and(|schema| schema.starts_with("assay.") && schema.contains("runtime_drift"))
}

fn read(document: &Value, policy: &Intake) -> Result<Vec<Item>, String> {
    let version = format::claim(document, "schema").unwrap_or_default();
    if version != VERSION {
        return Err(format!(
            "unknown drift report version {}; only {VERSION} is read, so run the comparison again",
            quote(version)
        ));
    }
    let report: Report = format::deserialize(&SCHEMA, &json::with_whole_numbers(document))?;
    let rows = &report.rows;
    if rows.len() > MAX_ROWS {
        return Err(format!(
            "the report has {} rows, over the limit of {MAX_ROWS}",
            rows.len()
        ));
    }
    if rows.is_empty() {
        return Ok(vec![Item::skipped("the report has no rows".into())]);
    }
    if let Some(reason) = reason_to_distrust(&report) {
        return Ok(rows.iter().map(|row| skip(row, reason)).collect());
    }
    Ok(rows
        .iter()
        .map(|row| read_row(&report, row, policy))
        .collect())
}

/// Why nothing in the report can be relied on.
fn reason_to_distrust(report: &Report) -> Option<&'static str> {
    let provenance = &report.provenance;
    let runtime_a = report.archive_a.runtime().to_lowercase();
    let runtime_b = report.archive_b.runtime().to_lowercase();
    if provenance.render_metadata.kind == RenderKind::SyntheticFixture {
        Some("the report is a synthetic fixture")
    } else if runtime_a.is_empty() || runtime_b.is_empty() {
        Some("a recording does not name its runtime")
    } else if runtime_a == runtime_b {
        Some("both recordings are of the same runtime")
    } else if !provenance
        .input_archives
        .iter()
        .all(InputArchive::is_complete)
    {
        Some("a recording dropped events or was incomplete")
    } else {
        None
    }
}

fn read_row(report: &Report, row: &Row, policy: &Intake) -> Item {
    let difference = match Difference::of(report, row) {
        Ok(difference) => difference,
        Err(reason) => return skip(row, reason),
    };
    match policy::origin_objection(policy, &addresses(report, &difference)) {
        Some(reason) => skip(row, &reason),
        None => Item::Accepted(observe::observe(report, row, &difference)),
    }
}

/// The addresses that a draft of the difference would name: the hosts that differ, and the run.
fn addresses(report: &Report, difference: &Difference) -> Vec<Url> {
    let mut addresses = Vec::new();
    if difference.dimension == Dimension::Endpoints {
        let hosts = difference.sides.iter().flat_map(|side| &side.values);
        addresses.extend(hosts.map(|host| format!("https://{host}")));
    }
    addresses.extend(report.provenance.render_metadata.source_run_url.clone());
    addresses
        .iter()
        .filter_map(|address| Url::parse(address).ok())
        .collect()
}

fn skip(row: &Row, reason: &str) -> Item {
    Item::skipped(format!("row {}: {reason}", quote(&row.dimension)))
}
