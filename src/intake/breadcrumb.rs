//! Breadcrumb 0.1 reports, and the protocol's fingerprint.

use serde_json::Value;
use url::Url;

use super::clean::{clean, clean_url, words};
use super::fingerprint::Fingerprint;
use super::format::{Format, items_of, text_of};
use super::observation::{Item, Observation};
use crate::base::json_documents::Document;
use crate::base::{digest, embed, limits};
use crate::registry::policy::config::Intake;
use crate::registry::policy::schema::{Embedded, Schema};
use crate::text::{self, quote, secret};

pub const SCHEMA_TEXT: &str = embed!("schemas/breadcrumb-report-0.1.schema.json");
static SCHEMA: Embedded = Embedded::new(|| Schema::embedded(SCHEMA_TEXT));

pub(super) const FORMAT: Format = Format {
    name: "Breadcrumb 0.1",
    clue: "\"friction\"",
    recognises: |value| {
        ["event_type", "friction", "attribution"]
            .iter()
            .any(|key| value.get(key).is_some())
    },
    read: |document, policy| read(document, policy).map(|reading| vec![reading]),
};

pub(super) fn check_size_and_version(document: &Document) -> Result<(), String> {
    let report = &document.value;
    if document.bytes > limits::REPORT.bytes {
        return Err(format!("the report is larger than {}", limits::REPORT));
    }
    if let Some(version) = report["schema_version"]
        .as_str()
        .filter(|&version| version != "0.1")
    {
        return Err(format!(
            "unknown Breadcrumb version {}; only 0.1 is read",
            quote(version)
        ));
    }
    Ok(())
}

pub(super) fn read(document: &Document, policy: &Intake) -> Result<Item, String> {
    let report = &document.value;
    check_size_and_version(document)?;
    SCHEMA.require(report)?;
    if let Some((flag, _)) = report["privacy"]
        .as_object()
        .into_iter()
        .flatten()
        .find(|(_, value)| **value == true)
    {
        return Err(format!(
            "`privacy.{flag}` is true, and drafts are public; send the report without that material"
        ));
    }
    let origin = origin(text_of(&report["target"]["origin"])).ok_or(
        "`target.origin` must be http or https and a host, with no login, path, query or fragment",
    )?;
    let page = Url::parse(text_of(&report["target"]["uri"]))
        .map_err(|_| "`target.uri` is not an address that a browser could open")?;
    let (fingerprint, issue_key) = fingerprint(report, &origin, &page, str::to_owned);
    if let Some(claimed) = report.get("deduplication")
        && let Some((key, _)) = [("dedupe_hash", &fingerprint), ("issue_key", &issue_key)]
            .into_iter()
            .find(|(key, computed)| claimed[key] != **computed)
    {
        return Err(format!(
            "`deduplication.{key}` is not what the report's content gives (the hash is {fingerprint}); correct it, or leave `deduplication` out"
        ));
    }
    let shown_page = Url::parse(&clean_url(page.as_str())).unwrap_or_else(|_| origin.clone());
    let (_, issue_key) = self::fingerprint(report, &origin, &shown_page, secret::mask);
    let observation = Observation {
        fingerprint: Fingerprint::new(fingerprint),
        issue_key,
        ..observe(report, &origin, &shown_page)
    };
    Ok(Item::new(observation, skip(report, &origin, policy)))
}

fn origin(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok()?;
    let is_bare = url.username().is_empty()
        && url.password().is_none()
        && url.path() == "/"
        && url.query().is_none_or(str::is_empty)
        && url.fragment().is_none_or(str::is_empty);
    (matches!(url.scheme(), "http" | "https") && is_bare).then_some(url)
}

/// Whether the configuration takes reports about this report's origin.
pub fn is_accepted_origin(report: &Value, policy: &Intake) -> bool {
    let site = |text: &str| Url::parse(text).ok().map(|url| url.origin());
    policy.origins.is_empty()
        || policy
            .origins
            .iter()
            .any(|listed| site(listed) == site(text_of(&report["target"]["origin"])))
}

/// `dedupe_hash` and `issue_key`. `shown` is applied to the names that the sender chose.
fn fingerprint(
    report: &Value,
    origin: &Url,
    page: &Url,
    shown: fn(&str) -> String,
) -> (String, String) {
    let site = origin.origin().ascii_serialization();
    let path = Some(page.path().trim_end_matches('/'))
        .filter(|path| !path.is_empty())
        .unwrap_or("/")
        .to_lowercase();
    let (category, frictions) = (
        shown(text_of(&report["task"]["category"])),
        items_of(&report["friction"]),
    );
    let item = |friction: &Value| {
        format!(
            "{}:{}",
            text_of(&friction["type"]),
            friction["concept"].as_str().unwrap_or("general")
        )
    };
    let mut items: Vec<String> = frictions.iter().map(item).collect();
    items.sort();
    let hash = digest::hex(format!("0.1|{site}|{path}|{category}|{}", items.join("|")));

    let host = site.split_once("://").map_or("", |(_, host)| host);
    let first = &report["friction"][0];
    let mut key = format!(
        "{host}:{}:{}:{}",
        key_part(&category),
        text_of(&first["type"]),
        key_part(&first["concept"].as_str().map_or(path, shown))
    );
    key.truncate(500);
    (format!("sha256:{hash}"), key)
}

fn key_part(text: &str) -> String {
    let text = text
        .strip_prefix("https://")
        .or(text.strip_prefix("http://"))
        .unwrap_or(text);
    let kept = text.split(|c: char| !matches!(c, 'a'..='z' | '0'..='9' | ':' | '.' | '/' | '-'));
    kept.filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}

fn skip(report: &Value, origin: &Url, policy: &Intake) -> Option<String> {
    let (attribution, confidence) = (
        text_of(&report["attribution"]),
        report["outcome"]["confidence"].as_f64().unwrap_or(0.0),
    );
    if !policy
        .attributions
        .iter()
        .any(|accepted| accepted == attribution)
    {
        Some(format!(
            "the sender blames `{attribution}`, which is not in `intake.attributions`"
        ))
    } else if confidence < policy.min_confidence {
        Some(format!(
            "the confidence of {confidence} is below `intake.min_confidence` ({})",
            policy.min_confidence
        ))
    } else {
        (!is_accepted_origin(report, policy)).then(|| {
            format!(
                "{} is not in `intake.origins`",
                quote(&origin.origin().ascii_serialization())
            )
        })
    }
}

fn observe(report: &Value, origin: &Url, page: &Url) -> Observation {
    let (target, agent, frictions) = (
        &report["target"],
        &report["agent"],
        items_of(&report["friction"]),
    );
    let host = clean(origin.host_str().unwrap_or_default());
    let path: Vec<String> = page
        .path()
        .split('/')
        .map(|part| clean(&percent_encoding::percent_decode_str(part).decode_utf8_lossy()))
        .filter(|part| !part.is_empty())
        .collect();
    let joined = |parts: &[&Value]| {
        clean(
            &parts
                .iter()
                .map(|part| text_of(part))
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    let mut seen = Observation {
        origin: "a Breadcrumb 0.1 report".into(),
        title: title(&report["friction"][0], &host, &path),
        subjects: [clean(text_of(&target["provider"])), site_name(&host, &path)]
            .into_iter()
            .filter(|name| !name.is_empty())
            .collect(),
        hints: [host.clone()]
            .into_iter()
            .chain(path.iter().take(5).cloned())
            .collect(),
        tags: [&target["type"]]
            .into_iter()
            .chain(frictions.iter().map(|friction| &friction["type"]))
            .chain([&report["task"]["category"]])
            .map(|name| words(text_of(name)))
            .filter(|tag| tag != "other")
            .collect(),
        symptoms: frictions
            .iter()
            .map(|friction| clean(text_of(&friction["summary"])))
            .collect(),
        summary: clean(text_of(&report["outcome"]["summary"])),
        agent: joined(&[&agent["runtime"], &agent["runtime_version"]]),
        model: clean(text_of(&agent["model"])),
        host,
        ..Observation::default()
    };
    seen.add_link(page.as_str());
    seen.add_fact(
        "Target",
        format!(
            "{page} ({})",
            joined(&[&target["type"], &target["provider"], &target["version"]])
        ),
    );
    seen.add_fact(
        "Task",
        labelled(
            words(text_of(&report["task"]["category"])),
            &report["task"]["description"],
        ),
    );
    let outcome = &report["outcome"];
    seen.add_fact(
        "Outcome",
        labelled(
            format!(
                "{}, with confidence {}",
                words(text_of(&outcome["status"])),
                outcome["confidence"]
            ),
            &outcome["summary"],
        ),
    );
    seen.add_fact("Blamed on", words(text_of(&report["attribution"])));
    for friction in frictions {
        seen.add_link(text_of(&friction["resource"]));
        let concept = friction["concept"]
            .as_str()
            .map(|concept| format!(" ({})", words(concept)))
            .unwrap_or_default();
        seen.add_fact(
            "Friction",
            labelled(
                words(text_of(&friction["type"])) + &concept,
                &friction["summary"],
            ),
        );
    }
    for name in [
        "Discoverability",
        "Comprehensibility",
        "Executability",
        "Verifiability",
    ] {
        let dimension = &report["dimensions"][name.to_lowercase()];
        seen.add_fact(
            name,
            labelled(
                text_of(&dimension["status"]).to_owned(),
                &dimension["summary"],
            ),
        );
    }
    let metrics = report["metrics"].as_object().into_iter().flatten();
    let mut metrics: Vec<String> = metrics
        .map(|(name, count)| format!("{} {count}", words(name)))
        .collect();
    // The order of a JSON object's keys means nothing, so it must not change the draft.
    metrics.sort();
    seen.add_fact("Metrics", metrics.join(", "));
    seen
}

fn labelled(label: String, detail: &Value) -> String {
    match clean(text_of(detail)) {
        detail if detail.is_empty() => label,
        detail => format!("{label}. {detail}"),
    }
}

/// Made of the report's names where it gives a concept, since a summary is often vague or long.
fn title(friction: &Value, host: &str, path: &[String]) -> String {
    let summary = clean(text_of(&friction["summary"]));
    let sentence = summary
        .split(". ")
        .next()
        .unwrap_or_default()
        .trim_end_matches('.');
    let is_title = (20..=90).contains(&sentence.chars().count())
        && !sentence.contains(secret::REDACTED)
        && !sentence.contains("://");
    if friction["concept"].is_null() && is_title {
        return format!(
            "{}: {sentence}",
            text::shorten(host.trim_start_matches("www."), 28)
        );
    }
    let page = path[path.len().saturating_sub(2)..].join(" ");
    let page = [".html", ".htm", ".md"]
        .iter()
        .find_map(|extension| page.strip_suffix(extension))
        .unwrap_or(&page);
    let topic = words(&text::slug(
        &clean(friction["concept"].as_str().unwrap_or(page)),
        60,
    ));
    let (kind, joint) = match text_of(&friction["type"]) {
        "other" => ("friction", "with"),
        kind @ ("missing_information"
        | "conflicting_information"
        | "stale_documentation"
        | "ambiguous_instruction") => (kind, "about"),
        kind @ "poor_discoverability" => (kind, "of"),
        kind => (kind, "in"),
    };
    let kind = kind[..1].to_uppercase() + &words(kind)[1..];
    let site = text::shorten(host, 50);
    if topic.is_empty() {
        format!("{kind} on {site}")
    } else {
        format!("{kind} {joint} {topic} on {site}")
    }
}

/// What people call the site: `stripe` for docs.stripe.com, or the project's name on a host shared by many.
fn site_name(host: &str, path: &[String]) -> String {
    let labels: Vec<&str> = host
        .trim_start_matches("www.")
        .trim_end_matches('.')
        .rsplit('.')
        .collect();
    let name = match labels[..] {
        _ if host.starts_with('[') || host.parse::<std::net::Ipv4Addr>().is_ok() => "",
        ["com", "github" | "gitlab", ..]
        | ["org", "codeberg" | "bitbucket" | "pypi", ..]
        | ["com", "npmjs", ..]
            if path.len() > 1 =>
        {
            &path[1]
        }
        ["rs", "docs"] if !path.is_empty() => &path[0],
        [
            _,
            "github" | "gitlab" | "readthedocs" | "netlify" | "vercel" | "pages",
            name,
            ..,
        ] if labels[0] != "com" => name,
        [
            country,
            "co" | "com" | "org" | "ac" | "gov" | "net",
            name,
            ..,
        ] if country.len() == 2 => name,
        [_, name, ..] => name,
        _ => "",
    };
    name.to_owned()
}
