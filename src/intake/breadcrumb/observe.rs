//! A Breadcrumb report as an observation.

use url::Url;

use super::names;
use super::report::{Dimensions, Friction, Rating, Report};
use crate::intake::clean::{clean, clean_lines, percent_decode, words};
use crate::intake::observation::Observation;
use crate::intake::{headline, language, symptoms};
use crate::matcher;

/// How many segments of the page's path serve as hints.
const MAX_PATH_HINTS: usize = 5;

/// Everything of the observation but its fingerprint and key. `page` is already redacted.
pub(super) fn observe(report: &Report, origin: &Url, page: &Url) -> Observation {
    let host = clean(origin.host_str().unwrap_or_default());
    let path = path_segments(page);
    let mut hints = vec![host.clone()];
    hints.extend(path.iter().take(MAX_PATH_HINTS).cloned());
    let agent = &report.agent;
    let obstacles: Vec<String> = report
        .friction
        .iter()
        .map(|friction| clean_lines(&friction.summary))
        .collect();
    let asides = asides(report);
    let symptoms = symptoms::find(&obstacles, &asides);
    let subjects = subjects(report, &host, &path);
    let texts = || obstacles.iter().chain(&asides).map(String::as_str);
    let language = language::of(texts().chain([page.as_str()]));
    let mut observation = Observation {
        origin: "a Breadcrumb 0.1 report".into(),
        title: headline::of(&symptoms, subjects.first().unwrap_or(&host)),
        hints,
        tags: tags(report, &subjects, language),
        language: language.map(str::to_owned),
        version: clean(&report.target.version),
        remedy: remedy(report, texts(), &symptoms),
        subjects,
        symptoms,
        obstacles,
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
    for (label, rating) in ratings(&report.dimensions) {
        observation.add_score(label, with_detail(&rating.status, &rating.summary));
    }
    observation.add_score("Metrics", metrics(report));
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
    if let Some(product) = names::product_name(host, path) {
        subjects.insert(0, product.to_owned());
    }
    subjects.retain(|name| !name.is_empty());
    subjects
}

/// What the sender says fixed it. What the error itself advises is no such claim.
fn remedy<'a>(
    report: &Report,
    texts: impl Iterator<Item = &'a str>,
    symptoms: &[String],
) -> Option<String> {
    let is_quoted = |sentence: &str| {
        symptoms
            .first()
            .is_some_and(|symptom| symptom.starts_with(sentence.trim_end_matches('.')))
    };
    let mut sentences = texts.flat_map(str::lines).flat_map(matcher::sentences);
    if let Some(sentence) =
        sentences.find(|sentence| matcher::is_remedy(sentence) && !is_quoted(sentence))
    {
        return Some(clean(sentence));
    }
    let summary = clean(&report.outcome.summary);
    (report.outcome.status.starts_with("success") && matcher::is_change(&summary))
        .then_some(summary)
}

/// The texts beside the frictions in which a sender may quote the error.
fn asides(report: &Report) -> Vec<String> {
    let mut texts = vec![clean_lines(&report.outcome.summary)];
    texts.extend(ratings(&report.dimensions).map(|(_, rating)| clean_lines(&rating.summary)));
    texts
}

/// The tool and the language, which people search by. The kind of friction makes up for lack of them.
fn tags(report: &Report, subjects: &[String], language: Option<&str>) -> Vec<String> {
    let mut tags = subjects.to_vec();
    // A provider's site is often its name and a suffix, as djangoproject.com is.
    tags.dedup_by(|site, provider| site.to_lowercase().starts_with(&provider.to_lowercase()));
    tags.extend(language.map(str::to_owned));
    if tags.is_empty() {
        tags.extend(report.friction.iter().map(|friction| words(&friction.kind)));
        tags.retain(|tag| tag != "other");
    }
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
    observation.add_score("Outcome", status);
    observation.add_score("Blamed on", words(&report.attribution));
}

fn add_friction(observation: &mut Observation, friction: &Friction) {
    if let Some(resource) = &friction.resource {
        observation.add_link(resource);
    }
    let kind = words(&friction.kind);
    let name = match &friction.concept {
        Some(concept) => format!("{kind} ({})", words(concept)),
        None => kind,
    };
    // Output of several lines gets a block of its own.
    let detail = if friction.summary.trim().contains('\n') {
        ""
    } else {
        &friction.summary
    };
    observation.add_fact("Friction", with_detail(&name, detail));
}

fn ratings(dimensions: &Dimensions) -> [(&'static str, &Rating); 4] {
    [
        ("Discoverability", &dimensions.discoverability),
        ("Comprehensibility", &dimensions.comprehensibility),
        ("Executability", &dimensions.executability),
        ("Verifiability", &dimensions.verifiability),
    ]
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
