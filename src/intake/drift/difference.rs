//! What differs in a row once its noise is gone. Fingerprints derive from this, so none of it may change.

use rustc_hash::FxHashSet;
use serde_json::json;
use url::Host;

use super::files::FileFilter;
use super::report::{Archive, Classification, Dimension, ProjectionStatus, Report, Row, Values};
use crate::base::digest;
use crate::intake::clean::clean;
use crate::intake::fingerprint::Fingerprint;
use crate::text::{
    self,
    secret::{REDACTED, frozen},
};

const MAX_RUNTIME_LENGTH: usize = 40;
const MAX_VALUE_LENGTH: usize = 120;

/// A difference between the runtimes that would be seen again.
pub(super) struct Difference {
    pub dimension: Dimension,
    /// In the order of the runtimes' names, so that swapping A and B changes nothing.
    pub sides: [Side; 2],
    pub fingerprint: Fingerprint,
}

/// One recording's part in a difference.
pub(super) struct Side {
    pub runtime: String,
    pub manifest: String,
    /// What only this recording shows.
    pub values: Vec<String>,
}

impl Difference {
    /// The difference in a row. `Err` is why there is none worth a draft.
    pub fn of(report: &Report, row: &Row) -> Result<Self, &'static str> {
        check_classification(row)?;
        let dimension = row
            .known_dimension()
            .ok_or("this kind of row is not known")?;
        let mut values = without_noise(report, row, dimension);
        if dimension != Dimension::ToolOrder {
            values = exclusive(&values);
        }
        let mut sides = Side::both(report, &values, clean);
        if dimension == Dimension::Endpoints {
            // Nothing is left of a private host's name.
            for side in &mut sides {
                side.values.retain(|host| host != REDACTED);
            }
        }
        if sides[0].values == sides[1].values {
            return Err(why_only_noise(dimension));
        }
        let fingerprint = fingerprint(row, &Side::both(report, &values, frozen::line));
        Ok(Self {
            dimension,
            sides,
            fingerprint,
        })
    }
}

fn fingerprint(row: &Row, [a, b]: &[Side; 2]) -> Fingerprint {
    let parts = json!([
        "drift-0.2",
        row.dimension,
        a.runtime,
        a.values,
        b.runtime,
        b.values
    ]);
    Fingerprint::sha256(&digest::of_json(&parts))
}

impl Side {
    /// Both sides in the order of their runtimes' names, with every text passed through `redact`.
    fn both(report: &Report, values: &Values, redact: fn(&str) -> String) -> [Self; 2] {
        let mut sides = [
            Self::new(&report.archive_a, &values.only_in_a, redact),
            Self::new(&report.archive_b, &values.only_in_b, redact),
        ];
        sides.sort_by(|a, b| a.runtime.cmp(&b.runtime));
        sides
    }

    fn new(archive: &Archive, values: &[String], redact: fn(&str) -> String) -> Self {
        Self {
            runtime: text::shorten(&redact(archive.label()), MAX_RUNTIME_LENGTH),
            manifest: archive.manifest_digest.clone(),
            values: values
                .iter()
                .map(|value| text::shorten(&redact(value), MAX_VALUE_LENGTH))
                .collect(),
        }
    }
}

fn check_classification(row: &Row) -> Result<(), &'static str> {
    match row.classification {
        Classification::TaskInduced => Err("the task explains it, or nothing differs"),
        Classification::Inconclusive => Err("it is inconclusive"),
        Classification::ProviderInduced if row.known_dimension() != Some(Dimension::Endpoints) => {
            Err("only host names can be put down to a provider")
        }
        Classification::ProviderInduced | Classification::RuntimeInduced => Ok(()),
    }
}

/// The row's values, each cut down to the part that another run would show too.
fn without_noise(report: &Report, row: &Row, dimension: Dimension) -> Values {
    match dimension {
        Dimension::Tools | Dimension::ToolOrder => {
            filter_map(&row.values, |tool| Some(tool.to_owned()))
        }
        Dimension::Programs => filter_map(&row.values, program_name),
        Dimension::Endpoints => filter_map(&row.values, host_name),
        Dimension::Paths | Dimension::FileOperations => {
            let values = match row.projection.status {
                ProjectionStatus::Applied => &row.projection.values,
                ProjectionStatus::NotApplied => &row.values,
            };
            let filter = FileFilter::new(report, row);
            filter_map(values, |file| filter.keeps(file).then(|| file.to_owned()))
        }
    }
}

fn why_only_noise(dimension: Dimension) -> &'static str {
    match dimension {
        Dimension::Tools | Dimension::ToolOrder => "nothing differs",
        Dimension::Programs => "the same programs ran, from other folders",
        Dimension::Endpoints => {
            "no public host name differs, and IP addresses and local sockets are short-lived"
        }
        Dimension::Paths | Dimension::FileOperations => {
            "only files in run, work and package folders differ, or those of another row"
        }
    }
}

fn filter_map(values: &Values, keep: impl Fn(&str) -> Option<String>) -> Values {
    let apply = |list: &[String]| list.iter().filter_map(|value| keep(value)).collect();
    Values {
        only_in_a: apply(&values.only_in_a),
        only_in_b: apply(&values.only_in_b),
        in_both: apply(&values.in_both),
    }
}

/// The values that are still one recording's alone, since cutting them down can make two equal.
fn exclusive(values: &Values) -> Values {
    Values {
        only_in_a: sorted_without(&values.only_in_a, &values.only_in_b, &values.in_both),
        only_in_b: sorted_without(&values.only_in_b, &values.only_in_a, &values.in_both),
        in_both: Vec::new(),
    }
}

fn sorted_without(own: &[String], other: &[String], shared: &[String]) -> Vec<String> {
    let elsewhere: FxHashSet<&String> = other.iter().chain(shared).collect();
    let mut values = own.to_vec();
    values.retain(|value| !elsewhere.contains(value));
    values.sort();
    values.dedup();
    values
}

fn program_name(path: &str) -> Option<String> {
    path.rsplit('/').next().map(str::to_owned)
}

/// The public host name in `host:port`. An IP address or a local socket has none.
fn host_name(endpoint: &str) -> Option<String> {
    let host = endpoint.rsplit_once(':').map_or(endpoint, |(host, _)| host);
    let host = host.trim_end_matches('.');
    let is_public = host.contains('.') && matches!(Host::parse(host), Ok(Host::Domain(_)));
    is_public.then(|| host.to_lowercase())
}
