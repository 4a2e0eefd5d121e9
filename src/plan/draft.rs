//! An observation as a plan for a draft entry. What a report cannot know is left as a gap.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use crate::base::date::Date;
use crate::check::Options;
use crate::entry::Reference;
use crate::intake::Observation;
use crate::plan::marker::Marker;
use crate::plan::{self, FileChange, Plan};
use crate::registry::Registry;
use crate::shell::is_dangerous;
use crate::text;
use crate::text::{secret, templates};

const WITHHELD: &str = "(left out: it quotes a dangerous command)";
/// Keeps the frontmatter and the pull request's body under their limits in any script.
const MAX_BYTES: usize = 30_000;

pub fn branch(fingerprint: &str) -> String {
    format!("{}report-{}", plan::BRANCHES, short(fingerprint, 20))
}

fn short(fingerprint: &str, digits: usize) -> String {
    fingerprint
        .trim_start_matches("sha256:")
        .chars()
        .take(digits)
        .collect()
}

/// The entries that reports have become.
pub struct Covered(FxHashMap<String, usize>);

impl Covered {
    pub fn new(registry: &Registry) -> Self {
        let mut entries = FxHashMap::default();
        for (index, entry) in registry
            .entries
            .iter()
            .enumerate()
            .filter(|(_, entry)| entry.body().contains("Fingerprint: "))
        {
            let lines = entry
                .body()
                .lines()
                .filter_map(|line| line.strip_prefix("- Fingerprint: "));
            entries.extend(
                lines.map(|fingerprint| (fingerprint.trim().trim_matches('`').to_owned(), index)),
            );
        }
        Self(entries)
    }

    /// The id is derived from the fingerprint, so an entry is found even after its evidence was deleted.
    pub fn entry(&self, registry: &Registry, fingerprint: &str) -> Option<usize> {
        self.0
            .get(fingerprint)
            .copied()
            .or_else(|| registry.index_of(&plan::id_from(fingerprint)))
    }
}

pub fn plan(
    report: &Observation,
    registry: &std::sync::Arc<Registry>,
    closest: &[Reference],
    today: Date,
) -> Result<Plan> {
    let mut withheld = false;
    let mut safe = |text: &str| {
        if !is_dangerous(text) {
            return Some(text.to_owned());
        }
        withheld = true;
        without_dangers(text)
    };
    let title = text::shorten(
        &safe(&report.title).unwrap_or_else(|| {
            format!("Reported problem {}", short(report.fingerprint.as_str(), 8))
        }),
        120,
    );
    let mut symptoms = within_budget(distinct(
        report.symptoms.iter().filter_map(|symptom| safe(symptom)),
    ));
    if symptoms.is_empty() {
        symptoms.push(title.clone());
    }
    let facts: Vec<_> = report
        .facts
        .iter()
        .map(|(label, value)| (label, safe(value).unwrap_or(WITHHELD.into())))
        .collect();
    let root_cause = match report.guess.as_deref().and_then(&mut safe) {
        Some(guess) => {
            format!(
                "TODO: confirm or replace the sender's guess: {}",
                templates::prose(&text::shorten(&guess, 1000))
            )
        }
        None => "TODO: say why this happens. The report does not.".to_owned(),
    };
    let category = category(report, registry);
    let tags = distinct(
        report
            .tags
            .iter()
            .map(|tag| text::slug(tag, 40))
            .filter(|tag| tag.len() > 1),
    );
    let fields = json!({
        "id": plan::id_from(report.fingerprint.as_str()),
        "title": title,
        "category": category,
        "tags": if tags.is_empty() { vec![category.clone()] } else { tags.into_iter().take(6).collect() },
        "symptoms": symptoms,
        "root_cause": root_cause,
        "fix": "TODO: say what to do about it. The report does not.",
        "agent": safe(&report.agent),
        "model_version": safe(&report.model),
        "verified_count": 0,
        "created": today.to_string(),
        "links": report.links.iter().take(10).collect::<Vec<_>>(),
    });
    let body = templates::render("draft-entry.md", &json!({"report": report, "facts": facts}))?;
    // The digits keep two reports with one title apart, also while both are only branches.
    let path = format!(
        "pitfalls/{category}/{}-{}.md",
        text::slug(&title, 60),
        short(report.fingerprint.as_str(), 6)
    );
    let taken = registry.by_path(&path).map(|_| {
        path.replace(
            ".md",
            &format!("{}.md", &short(report.fingerprint.as_str(), 20)[6..]),
        )
    });
    let entry = plan::compose(&fields, &body, &registry.policy.schema);
    let files = vec![FileChange::write(taken.unwrap_or(path), entry)];
    plan::vet(registry, &files, Options { today, draft: true })?;

    let context = json!({"report": report, "account": account(report, MAX_BYTES), "withheld": withheld, "closest": closest});
    Ok(Plan {
        files,
        branch: branch(report.fingerprint.as_str()),
        title: text::without_directives(&format!("Add pitfall: {}", text::plain(&title))),
        body: text::without_directives(&templates::render("draft-pull-request.md", &context)?),
        marker: Marker::new("report")
            .with("fingerprint", report.fingerprint.hex())
            .with("seen", report.wording_key()),
        draft: true,
    })
}

/// The sentences that hold no dangerous command, since one of them may be the error itself.
fn without_dangers(text: &str) -> Option<String> {
    let kept: String = text
        .split_inclusive(". ")
        .filter(|sentence| !is_dangerous(sentence))
        .collect();
    Some(kept.trim_end().to_owned()).filter(|kept| kept.len() >= 20 && !is_dangerous(kept))
}

/// The same for every retry of one submission.
pub fn submission_id(given: &Value) -> String {
    plan::id_from(&json!([given["category"], given["title"], given["symptoms"]]).to_string())
}

/// A whole entry that an agent offers. What fails the check is refused rather than changed.
pub fn submission(given: &Value, registry: &std::sync::Arc<Registry>, today: Date) -> Result<Plan> {
    let (id, text) = (submission_id(given), |key: &str| {
        given[key].as_str().unwrap_or_default()
    });
    let mut fields = json!({"id": id});
    for key in [
        "title",
        "category",
        "tags",
        "symptoms",
        "root_cause",
        "fix",
        "fix_code",
        "fix_unsafe",
        "severity",
        "applies_to",
        "agent",
        "model_version",
        "links",
    ] {
        fields[key] = given[key].clone();
    }
    // Symptoms are pasted from somebody's terminal.
    for symptom in fields["symptoms"].as_array_mut().into_iter().flatten() {
        *symptom = secret::anonymise(symptom.as_str().unwrap_or_default()).into();
    }
    (
        fields["_aliases"],
        fields["verified_count"],
        fields["created"],
    ) = (given["aliases"].clone(), 0.into(), today.to_string().into());
    let named = |key: &str| {
        Some(text::slug(text(key), 60))
            .filter(|slug| !slug.is_empty())
            .unwrap_or_else(|| "entry".to_owned())
    };
    let path = format!(
        "pitfalls/{}/{}-{}.md",
        named("category"),
        named("title"),
        &id[..6]
    );
    let files = vec![FileChange::write(
        path,
        plan::compose(&fields, text("body"), &registry.policy.schema),
    )];
    plan::vet(
        registry,
        &files,
        Options {
            today,
            draft: false,
        },
    )?;
    Ok(Plan {
        files,
        branch: format!("{}submit-{}", plan::BRANCHES, &id.replace('-', "")[..20]),
        title: text::without_directives(&format!("Add pitfall: {}", text::plain(text("title")))),
        body: "An agent submitted this entry. It passes the check, but nobody else has reproduced it yet.".to_owned(),
        marker: Marker::new("submission").with("entry", id),
        draft: true,
    })
}

/// The sender's words, wrapped for a code block and cut to `most` bytes.
pub fn account(report: &Observation, most: usize) -> String {
    let account = text::without_directives(&report.account());
    let kept = &account[..account.floor_char_boundary(most)];
    let wrapped: Vec<String> = kept
        .lines()
        .map(|line| text::wrap(line, 90, if line.starts_with("- ") { "  " } else { "" }))
        .collect();
    wrapped.join("\n")
        + if kept.len() < account.len() {
            "\n(the rest is left out)"
        } else {
            ""
        }
}

fn distinct(items: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = FxHashSet::default();
    items
        .filter(|item| !item.is_empty() && seen.insert(item.clone()))
        .collect()
}

/// The evidence in the body still has those that do not fit.
fn within_budget(symptoms: Vec<String>) -> Vec<String> {
    let mut total = 0;
    let fits = |symptom: &String| {
        total += symptom.len();
        total <= MAX_BYTES
    };
    symptoms
        .into_iter()
        .map(|symptom| text::shorten(&symptom, 1000))
        .take_while(fits)
        .collect()
}

fn category(report: &Observation, registry: &Registry) -> String {
    let intake = &registry.policy.config.intake;
    let covers = |host: &str| {
        report
            .host
            .strip_suffix(&host.to_lowercase())
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    if let Some((_, category)) = intake
        .categories
        .iter()
        .filter(|(host, _)| covers(host))
        .max_by_key(|(host, _)| host.len())
    {
        return category.clone();
    }
    let words = |names: &[String]| -> FxHashSet<String> {
        names
            .iter()
            .flat_map(|name| {
                text::slug(name, 200)
                    .split('-')
                    .map(str::to_owned)
                    .collect::<Vec<_>>()
            })
            .collect()
    };
    let (subjects, hints) = (words(&report.subjects), words(&report.hints));
    // `openai-api` is named by `openai`, but nothing is named by `api` alone.
    let fit = |name: &str| {
        let parts: Vec<&str> = name
            .split('-')
            .filter(|part| {
                !["api", "sdk", "cli", "docs", "com", "org", "dev", "www"].contains(part)
            })
            .collect();
        let is_named = !parts.is_empty()
            && parts
                .iter()
                .all(|part| subjects.contains(*part) || hints.contains(*part));
        let in_subject = parts
            .iter()
            .filter(|part| subjects.contains(**part))
            .count();
        (is_named && crate::registry::is_slug(name)).then_some((parts.len(), in_subject))
    };
    let existing = registry
        .categories()
        .into_iter()
        .filter_map(
            |crate::registry::Category {
                 name,
                 entries: count,
             }| Some((fit(name)?, count, name)),
        )
        .max();
    let own = report
        .subjects
        .iter()
        .map(|name| text::slug(name, 40))
        .find(|name| name.len() > 1 && !crate::check::is_reserved(name) && name != "redacted");
    existing
        .map(|(.., name)| name.to_owned())
        .or(intake.default_category.clone())
        .or(own)
        .unwrap_or_else(|| "uncategorized".to_owned())
}
