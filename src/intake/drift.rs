//! Assay runtime drift reports v0.2. Most differences between two recordings are noise, whatever their label.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::clean::clean;
use super::fingerprint::Fingerprint;
use super::format::{Format, items_of, text_of};
use super::observation::{Item, Observation};
use crate::base::{digest, embed};
use crate::registry::policy::schema::{Embedded, Schema};
use crate::text::{self, quote};

const VERSION: &str = "assay.runner.runtime_drift.v0.2";
static SCHEMA: Embedded =
    Embedded::new(|| Schema::embedded(embed!("schemas/runtime-drift-0.2.schema.json")));

pub(super) const FORMAT: Format = Format {
    name: "Assay runtime drift v0.2",
    clue: "runtime_drift.v",
    recognises: |value| {
        text_of(&value["schema"]).starts_with("assay.")
            && text_of(&value["schema"]).contains("runtime_drift")
    },
    read: |document, _| read(&document.value),
};

const ORDER: &str = "tool_invocation_order";
const MAX_ITEMS: usize = 10;
/// A real report has seven. Each row may be compared with another, so the number is bounded.
const MAX_ROWS: usize = 64;

/// One recording's part in a row: its runtime, its manifest, and what only it shows.
struct Side {
    runtime: String,
    manifest: String,
    items: Vec<String>,
}

/// Gives what is lasting about a value, or nothing for noise.
type Sieve<'a> = Box<dyn Fn(&str) -> Option<String> + 'a>;

fn read(report: &Value) -> Result<Vec<Item>, String> {
    if report["schema"] != VERSION {
        return Err(format!(
            "unknown drift report version {}; only {VERSION} is read, so run the comparison again",
            quote(text_of(&report["schema"]))
        ));
    }
    SCHEMA.require(report)?;
    let (rows, doubt) = (items_of(&report["rows"]), doubt(report));
    if rows.len() > MAX_ROWS {
        return Err(format!(
            "the report has {} rows, over the limit of {MAX_ROWS}",
            rows.len()
        ));
    } else if rows.is_empty() {
        return Ok(vec![Item::skipped("the report has no rows".into())]);
    }
    let reading = |row: &Value| match doubt.map_or_else(|| sides(report, row), Err) {
        Ok(sides) => Item::Accepted(observe(report, row, &sides)),
        Err(why) => Item::skipped(format!("row {}: {why}", quote(text_of(&row["dimension"])))),
    };
    Ok(rows.iter().map(reading).collect())
}

/// Why nothing in the report can be relied on.
fn doubt(report: &Value) -> Option<&'static str> {
    let [a, b] = ["archive_a", "archive_b"]
        .map(|side| clean(text_of(&report[side]["runtime_label"])).to_lowercase());
    let is_healthy = |archive: &Value| {
        let health = &archive["observation_health"];
        health["ringbuf_drops"] == 0
            && health["kernel_layer"] == "complete"
            && health["cgroup_correlation"] == "clean"
    };
    match () {
        () if report["provenance"]["render_metadata"]["kind"] == "synthetic_fixture" => {
            Some("the report is a synthetic fixture")
        }
        () if a.is_empty() || b.is_empty() => Some("a recording does not name its runtime"),
        () if a == b => Some("both recordings are of the same runtime"),
        () if !items_of(&report["provenance"]["input_archives"])
            .iter()
            .all(is_healthy) =>
        {
            Some("a recording dropped events or was incomplete")
        }
        () => None,
    }
}

/// In the order of the runtimes' names, so that swapping A and B changes nothing.
fn sides(report: &Value, row: &Value) -> Result<[Side; 2], &'static str> {
    let dimension = text_of(&row["dimension"]);
    match text_of(&row["classification"]) {
        "task-induced" => return Err("the task explains it, or nothing differs"),
        "inconclusive" => return Err("it is inconclusive"),
        "provider-induced" if dimension != "network_endpoints" => {
            return Err("only host names can be put down to a provider");
        }
        _ => {}
    }
    let is_files = matches!(
        dimension,
        "filesystem_paths_touched" | "kernel_file_operations"
    );
    let values = if is_files && row["projection"]["status"] == "applied" {
        &row["projection"]
    } else {
        row
    };
    let list = |key: &str| items_of(&values[key]).iter().map(text_of);
    let (noise, kept): (&str, Sieve) = match dimension {
        ORDER | "sdk_tool_events" | "mcp_tool_surface" => {
            ("nothing differs", Box::new(|item| Some(item.to_owned())))
        }
        "process_execs" => (
            "the same programs ran, from other folders",
            Box::new(|path| path.rsplit('/').next().map(str::to_owned)),
        ),
        "network_endpoints" => (
            "no public host name differs, and IP addresses and local sockets are short-lived",
            Box::new(host_name),
        ),
        _ if is_files => (
            "only files in run, work and package folders differ, or those of another row",
            lasting_files(report, row),
        ),
        _ => return Err("this kind of row is not known"),
    };
    let side = |archive: &str, own: &str, other: &str| {
        let mut items: Vec<String> = list(own).filter_map(&kept).collect();
        if dimension != ORDER {
            let elsewhere: FxHashSet<String> = list(other)
                .chain(list("in_both"))
                .filter_map(&kept)
                .collect();
            items.retain(|item| !elsewhere.contains(item));
            items.sort();
            items.dedup();
        }
        let items = items
            .iter()
            .map(|item| text::shorten(&clean(item), 120))
            .collect();
        Side {
            runtime: text::shorten(&clean(text_of(&report[archive]["runtime_label"])), 40),
            manifest: text_of(&report[archive]["manifest_digest"]).into(),
            items,
        }
    };
    let mut sides = [
        side("archive_a", "only_in_a", "only_in_b"),
        side("archive_b", "only_in_b", "only_in_a"),
    ];
    sides.sort_by(|a, b| a.runtime.cmp(&b.runtime));
    if sides[0].items == sides[1].items {
        Err(noise)
    } else {
        Ok(sides)
    }
}

fn host_name(endpoint: &str) -> Option<String> {
    let host = endpoint
        .rsplit_once(':')
        .map_or(endpoint, |(host, _)| host)
        .trim_end_matches('.');
    matches!(url::Host::parse(host), Ok(url::Host::Domain(_)) if host.contains('.'))
        .then(|| host.to_lowercase())
}

fn lasting_files<'a>(report: &'a Value, row: &'a Value) -> Sieve<'a> {
    const PASSING: &str = "node_modules site-packages dist-packages .venv venv __pycache__ dist tmp _work work workdir workspace proc sys dev run lib lib64";
    let path = |value: &'a str| value.find('/').map_or(value, |at| &value[at..]);
    let runs: Vec<&str> = ["archive_a", "archive_b"]
        .iter()
        .filter_map(|side| report[side]["run_id"].as_str())
        .filter(|id| id.len() > 3)
        .collect();
    // The folders of the task's declared files are where it works.
    let declared = items_of(&row["projection"]["mappings"])
        .iter()
        .filter_map(|mapping| path(text_of(&mapping["raw_value"])).rsplit_once('/'));
    let work: FxHashSet<&str> = declared.map(|(folder, _)| folder).collect();
    let operations = items_of(&report["rows"]).iter().find(|other| {
        other["dimension"] == "kernel_file_operations" && other["dimension"] != row["dimension"]
    });
    let told: FxHashSet<&str> = operations
        .into_iter()
        .flat_map(|other| [&other["only_in_a"], &other["only_in_b"]])
        .flat_map(items_of)
        .map(|item| path(text_of(item)))
        .collect();
    Box::new(move |value| {
        let (operation, file) = value.split_at(value.find('/')?);
        let is_passing = !(operation.is_empty() || operation.ends_with(':'))
            || told.contains(file)
            || runs.iter().any(|run| file.contains(run))
            || file
                .split('/')
                .any(|folder| PASSING.split(' ').any(|known| known == folder))
            || file
                .match_indices('/')
                .skip(1)
                .take(32)
                .any(|(at, _)| work.contains(&file[..at]));
        (!is_passing).then(|| value.to_owned())
    })
}

fn observe(report: &Value, row: &Value, sides: &[Side; 2]) -> Observation {
    let dimension = text_of(&row["dimension"]);
    let (verb, noun) = match dimension {
        "process_execs" => ("starting", "programs"),
        "network_endpoints" => ("contacting", "hosts"),
        "filesystem_paths_touched" | "kernel_file_operations" => ("touching", "files"),
        ORDER => ("calling", "tool order"),
        _ => ("using", "tools"),
    };
    let listed = |side: &Side| {
        let more = side
            .items
            .len()
            .checked_sub(MAX_ITEMS)
            .filter(|&more| more > 0)
            .map(|more| format!(" and {more} more"));
        side.items[..side.items.len().min(MAX_ITEMS)].join(if dimension == ORDER {
            ", then "
        } else {
            ", "
        }) + &more.unwrap_or_default()
    };
    let [a, b] = sides;
    let showing = [(a, b), (b, a)]
        .into_iter()
        .filter(|(side, _)| !side.items.is_empty());
    let symptoms: Vec<String> = showing
        .map(|(side, other)| {
            format!(
                "Seen under {}, and not under {}: {verb} {}",
                side.runtime,
                other.runtime,
                listed(side)
            )
        })
        .collect();
    let mut seen = Observation {
        origin: "an Assay runtime drift report v0.2".into(),
        fingerprint: Fingerprint::sha256(&digest::of_json(&json!([
            "drift-0.2",
            dimension,
            a.runtime,
            a.items,
            b.runtime,
            b.items
        ]))),
        issue_key: format!(
            "drift:{dimension}:{}:{}",
            text::slug(&a.runtime, 40),
            text::slug(&b.runtime, 40)
        ),
        title: match &symptoms[..] {
            [only] => text::shorten(only, 120),
            _ => format!(
                "Different {noun} seen under {} and {}",
                a.runtime, b.runtime
            ),
        },
        subjects: vec!["agent-runtimes".into()],
        hints: sides
            .iter()
            .filter(|side| !side.items.is_empty())
            .map(|side| side.runtime.clone())
            .collect(),
        tags: vec![
            "runtime drift".into(),
            a.runtime.clone(),
            b.runtime.clone(),
            noun.into(),
        ],
        symptoms,
        caveats: caveats(report, row),
        ..Observation::default()
    };
    seen.add_fact(
        "Row",
        format!(
            "{dimension}, labelled {}, from {}",
            text_of(&row["classification"]),
            text::shorten(&clean(text_of(&row["source"])), 200)
        ),
    );
    sides.iter().for_each(|side| {
        seen.add_fact(
            "Manifest",
            format!("{} under {}", side.manifest, side.runtime),
        )
    });
    seen.add_fact("Summary, counted again", summary(report));
    seen.add_link(text_of(
        &report["provenance"]["render_metadata"]["source_run_url"],
    ));
    seen
}

fn summary(report: &Value) -> String {
    let rows = items_of(&report["rows"]);
    let counts = [
        "task-induced",
        "provider-induced",
        "runtime-induced",
        "inconclusive",
    ]
    .map(|label| {
        (
            label,
            rows.iter()
                .filter(|row| row["classification"] == label)
                .count(),
        )
    });
    let agrees = report["summary"]["dimensions_checked"] == rows.len()
        && counts
            .iter()
            .all(|(label, count)| report["summary"][label.replace('-', "_")] == *count);
    let parts = counts
        .map(|(label, count)| format!("{count} {label}"))
        .join(", ");
    format!(
        "{}: {parts}{}",
        text::count(rows.len(), "row"),
        if agrees {
            ""
        } else {
            " (the report's own summary differs)"
        }
    )
}

fn caveats(report: &Value, row: &Value) -> Vec<String> {
    let mut caveats: Vec<String> = [
        "why the two differ: the label is only what remains when other explanations fail, and runtime and model often change together",
        "that the other runtime never does this, since a recording can miss things",
        "that the difference is harmful, acceptable, or the same on another machine",
    ]
    .map(str::to_owned)
    .into();
    if text_of(&row["dimension"]).contains("tool") {
        caveats.push("more than the agent said of itself: the kernel did not measure this, and the model may simply vary".into());
    }
    let mut codes: Vec<String> = [
        &row["projection"],
        &report["taxonomy"],
        &report["provenance"],
    ]
    .iter()
    .flat_map(|part| items_of(&part["non_claims"]))
    .take(30)
    .map(|code| text::shorten(&clean(text_of(code)), 80))
    .collect();
    codes.sort();
    codes.dedup();
    caveats.extend((!codes.is_empty()).then(|| {
        format!(
            "anything that the report's own non-claims rule out: {}",
            codes.join(", ")
        )
    }));
    caveats
}
