//! A Breadcrumb report as an observation.

use url::Url;

use super::names;
use super::report::{Dimensions, Friction, Report};
use crate::intake::clean::{clean, percent_decode, words};
use crate::intake::observation::Observation;

/// How many segments of the page's path serve as hints.
const MAX_PATH_HINTS: usize = 5;

/// Everything of the observation but its fingerprint and key. `page` is already redacted.
pub(super) fn observe(report: &Report, origin: &Url, page: &Url) -> Observation {
    let host = clean(origin.host_str().unwrap_or_default());
    let path = path_segments(page);
    let mut hints = vec![host.clone()];
    hints.extend(path.iter().take(MAX_PATH_HINTS).cloned());
    let agent = &report.agent;
    let mut observation = Observation {
        origin: "a Breadcrumb 0.1 report".into(),
        title: names::title(&report.friction[0], &host, &path),
        subjects: subjects(report, &host, &path),
        hints,
        tags: tags(report),
        summary: clean(&report.outcome.summary),
        agent: clean(&format!("{} {}", agent.runtime, agent.runtime_version)),
        model: clean(&agent.model),
        host,
        ..Observation::default()
    };
    observation.add_link(page.as_str());
    add_overview(&mut observation, report, page);
    for friction in &report.friction {
        add_friction(&mut observation, friction);
    }
    add_ratings(&mut observation, &report.dimensions);
    observation.add_fact("Metrics", metrics(report));
    observation
}

fn path_segments(page: &Url) -> Vec<String> {
    page.path()
        .split('/')
        .map(|segment| clean(&percent_decode(segment)))
        .filter(|segment| !segment.is_empty())
        .collect()
}

fn subjects(report: &Report, host: &str, path: &[String]) -> Vec<String> {
    let mut subjects = vec![clean(&report.target.provider)];
    subjects.extend(names::site_name(host, path).map(str::to_owned));
    subjects.retain(|name| !name.is_empty());
    subjects
}

fn tags(report: &Report) -> Vec<String> {
    let mut tags = vec![words(&report.target.kind)];
    tags.extend(report.friction.iter().map(|friction| words(&friction.kind)));
    tags.push(words(&report.task.category));
    tags.retain(|tag| tag != "other");
    tags
}

fn add_overview(observation: &mut Observation, report: &Report, page: &Url) {
    let Report {
        target,
        task,
        outcome,
        ..
    } = report;
    let product = clean(&format!(
        "{} {} {}",
        target.kind, target.provider, target.version
    ));
    observation.add_fact("Target", format!("{page} ({product})"));
    observation.add_fact(
        "Task",
        with_detail(&words(&task.category), &task.description),
    );
    let status = format!(
        "{}, with confidence {}",
        words(&outcome.status),
        outcome.confidence
    );
    observation.add_fact("Outcome", with_detail(&status, &outcome.summary));
    observation.add_fact("Blamed on", words(&report.attribution));
}

fn add_friction(observation: &mut Observation, friction: &Friction) {
    observation.add_symptom(&friction.summary);
    if let Some(resource) = &friction.resource {
        observation.add_link(resource);
    }
    let kind = words(&friction.kind);
    let name = match &friction.concept {
        Some(concept) => format!("{kind} ({})", words(concept)),
        None => kind,
    };
    observation.add_fact("Friction", with_detail(&name, &friction.summary));
}

fn add_ratings(observation: &mut Observation, dimensions: &Dimensions) {
    for (label, rating) in [
        ("Discoverability", &dimensions.discoverability),
        ("Comprehensibility", &dimensions.comprehensibility),
        ("Executability", &dimensions.executability),
        ("Verifiability", &dimensions.verifiability),
    ] {
        observation.add_fact(label, with_detail(&rating.status, &rating.summary));
    }
}

fn metrics(report: &Report) -> String {
    let counts: Vec<String> = report
        .metrics
        .iter()
        .map(|(name, count)| format!("{} {count}", words(name)))
        .collect();
    counts.join(", ")
}

fn with_detail(name: &str, detail: &str) -> String {
    let detail = clean(detail);
    if detail.is_empty() {
        name.to_owned()
    } else {
        format!("{name}. {detail}")
    }
}
