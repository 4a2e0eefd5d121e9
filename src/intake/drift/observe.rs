//! A difference between two runtimes as an observation.

use super::difference::{Difference, Side};
use super::report::{Classification, Dimension, Report, Row};
use crate::intake::clean::clean;
use crate::intake::observation::Observation;
use crate::text;

/// How many values a symptom names before it counts the rest.
const MAX_LISTED: usize = 10;
const MAX_NON_CLAIMS: usize = 30;

/// What no comparison of two recordings shows.
const CAVEATS: &[&str] = &[
    "why the two differ: the label is only what remains when other explanations fail, and runtime and model often change together",
    "that the other runtime never does this, since a recording can miss things",
    "that the difference is harmful, acceptable, or the same on another machine",
];
const TOOL_CAVEAT: &str = "more than the agent said of itself: the kernel did not measure this, and the model may simply vary";

/// The observation of the difference found in `row`.
pub(super) fn observe(report: &Report, row: &Row, difference: &Difference) -> Observation {
    let [a, b] = &difference.sides;
    let noun = noun(difference.dimension);
    let mut observation = Observation {
        origin: "an Assay runtime drift report v0.2".into(),
        fingerprint: difference.fingerprint.clone(),
        is_fingerprint_exact: true,
        issue_key: format!(
            "drift:{}:{}:{}",
            row.dimension,
            text::slug(&a.runtime, 40),
            text::slug(&b.runtime, 40)
        ),
        subjects: vec!["agent-runtimes".into()],
        tags: vec![
            "runtime drift".into(),
            a.runtime.clone(),
            b.runtime.clone(),
            noun.into(),
        ],
        caveats: caveats(report, row, difference.dimension),
        ..Observation::default()
    };
    for (side, other) in [(a, b), (b, a)] {
        if !side.values.is_empty() {
            observation.hints.push(side.runtime.clone());
            observation
                .symptoms
                .push(symptom(difference.dimension, side, other));
        }
    }
    observation.title = match &observation.symptoms[..] {
        [only] => text::shorten(only, 120),
        _ => format!(
            "Different {noun} seen under {} and {}",
            a.runtime, b.runtime
        ),
    };
    add_evidence(&mut observation, report, row, difference);
    observation
}

fn noun(dimension: Dimension) -> &'static str {
    match dimension {
        Dimension::Programs => "programs",
        Dimension::Endpoints => "hosts",
        Dimension::Paths | Dimension::FileOperations => "files",
        Dimension::ToolOrder => "tool order",
        Dimension::Tools => "tools",
    }
}

fn symptom(dimension: Dimension, side: &Side, other: &Side) -> String {
    let (verb, separator) = match dimension {
        Dimension::Programs => ("starting", ", "),
        Dimension::Endpoints => ("contacting", ", "),
        Dimension::Paths | Dimension::FileOperations => ("touching", ", "),
        Dimension::ToolOrder => ("calling", ", then "),
        Dimension::Tools => ("using", ", "),
    };
    let (listed, rest) = side.values.split_at(side.values.len().min(MAX_LISTED));
    let mut symptom = format!(
        "Seen under {}, and not under {}: {verb} {}",
        side.runtime,
        other.runtime,
        listed.join(separator)
    );
    if !rest.is_empty() {
        symptom += &format!(" and {} more", rest.len());
    }
    symptom
}

fn add_evidence(
    observation: &mut Observation,
    report: &Report,
    row: &Row,
    difference: &Difference,
) {
    let label = row.classification.as_str();
    let source = text::shorten(&clean(&row.source), 200);
    observation.add_fact(
        "Row",
        format!("{}, labelled {label}, from {source}", row.dimension),
    );
    for side in &difference.sides {
        observation.add_fact(
            "Manifest",
            format!("{} under {}", side.manifest, side.runtime),
        );
    }
    observation.add_fact("Summary, counted again", recount(report));
    if let Some(run) = &report.provenance.render_metadata.source_run_url {
        observation.add_link(run);
    }
}

/// The number of rows under each label, and a remark if the report's own summary disagrees.
fn recount(report: &Report) -> String {
    let Report { rows, summary, .. } = report;
    let mut agrees = summary.dimensions_checked == rows.len().into();
    let mut counts = Vec::new();
    for (label, claimed) in [
        (Classification::TaskInduced, &summary.task_induced),
        (Classification::ProviderInduced, &summary.provider_induced),
        (Classification::RuntimeInduced, &summary.runtime_induced),
        (Classification::Inconclusive, &summary.inconclusive),
    ] {
        let count = rows
            .iter()
            .filter(|row| row.classification == label)
            .count();
        agrees &= *claimed == count.into();
        counts.push(format!("{count} {}", label.as_str()));
    }
    let mut recount = format!("{}: {}", text::count(rows.len(), "row"), counts.join(", "));
    if !agrees {
        recount += " (the report's own summary differs)";
    }
    recount
}

fn caveats(report: &Report, row: &Row, dimension: Dimension) -> Vec<String> {
    let mut caveats: Vec<String> = CAVEATS.iter().map(|&caveat| caveat.to_owned()).collect();
    if matches!(dimension, Dimension::Tools | Dimension::ToolOrder) {
        caveats.push(TOOL_CAVEAT.to_owned());
    }
    let non_claims = non_claims(report, row);
    if !non_claims.is_empty() {
        caveats.push(format!(
            "anything that the report's own non-claims rule out: {}",
            non_claims.join(", ")
        ));
    }
    caveats
}

/// The report's codes for what it does not claim, sorted.
fn non_claims(report: &Report, row: &Row) -> Vec<String> {
    let lists = [
        &row.projection.non_claims,
        &report.taxonomy.non_claims,
        &report.provenance.non_claims,
    ];
    let mut codes: Vec<String> = lists
        .into_iter()
        .flatten()
        .take(MAX_NON_CLAIMS)
        .map(|code| text::shorten(&clean(code), 80))
        .collect();
    codes.sort();
    codes.dedup();
    codes
}
