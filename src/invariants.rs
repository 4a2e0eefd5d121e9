//! What must hold for any input. The property tests and the fuzz targets both call these; a panic is a failure.

#[cfg(test)]
mod properties;

use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};

use crate::base::embed;
use crate::check::{self, Options};
use crate::entry::edit::{self, Edit};
use crate::entry::{Entry, yaml};
use crate::finding::render;
use crate::front;
use crate::intake;
use crate::plan::draft;
use crate::registry::Registry;
use crate::registry::policy::Policy;
use crate::search::tokens;
use crate::shell::Session;
use crate::text::secret;

const PATH: &str = "pitfalls/git/a.md";
const OPTIONS: Options = Options {
    today: jiff::civil::date(2026, 6, 1),
    draft: true,
};

static EMPTY: LazyLock<Arc<Registry>> = LazyLock::new(|| {
    let empty = crate::snapshot::Snapshot::default();
    let policy = Policy::of(&empty).expect("the default policy");
    Arc::new(Registry::new(empty, Arc::new(policy)))
});

fn path() -> crate::entry::EntryPath {
    crate::entry::EntryPath::parse(PATH).expect("a valid path")
}

/// Any file is judged and rendered, and mending it twice is mending it once.
pub fn entry(bytes: &[u8]) {
    let mend = |entry: &Entry| {
        let findings = check::entry(entry, &EMPTY.policy, OPTIONS);
        assert_eq!(
            render::human::findings(&findings, false).is_empty(),
            findings.is_empty()
        );
        assert!(!render::github::markdown(&findings, None, 10_000).contains('\x1b'));
        check::fix::apply(entry, &findings, &EMPTY.policy, OPTIONS).map(|fixed| fixed.text)
    };
    let entry = Entry::read(path(), bytes.to_vec());
    yaml::compare_parsers(&entry.source.text[entry.front.yaml.clone()]);
    if let Some(mended) = mend(&entry) {
        assert_eq!(mend(&Entry::parse(path(), &*mended)), None, "{mended:?}");
    }
    let value = entry.body().chars().take(200).collect::<String>();
    for edit in [
        Edit::set("fix", &*value),
        Edit::Add("tags".into(), value.into()),
        Edit::Remove("tags".into(), "git".into()),
        Edit::Log("seen".into()),
    ] {
        if let Ok(text) = edit::apply(&entry, &[edit]) {
            assert_eq!(Entry::parse(path(), text).title(), entry.title());
        }
    }
}

/// Every hazard lies inside the text.
pub fn shell(text: &str) {
    let mut session = Session::default();
    for hazard in [session.code(text), session.prose(text)].concat() {
        assert!(
            hazard.span.start <= hazard.span.end && hazard.span.end <= text.len(),
            "{hazard:?}"
        );
    }
}

/// No command survives being quoted.
pub fn commands(comment: &str) {
    assert!(front::count_commands(comment) <= comment.matches("/pitfall").count());
    let quoted: String = comment
        .split(['\n', '\r'])
        .map(|line| format!("> {line}\n"))
        .collect();
    assert_eq!(front::count_commands(&quoted), 0);
}

/// Any input is read or refused, and a valid report holding this text anywhere gives a draft or a refusal.
///
/// Says whether it gave a draft.
pub fn report(text: &str) -> bool {
    let cut = |most: usize| text.chars().take(most).collect::<String>();
    let name: String = text
        .chars()
        .filter(|c| matches!(c, 'a'..='z' | '0'..='9' | '_' | ':' | '-'))
        .take(100)
        .collect();
    let name = if name.is_empty() { "_" } else { &name };
    let address = format!(
        "https://docs.example.com/{}",
        percent_encoding::utf8_percent_encode(&cut(100), percent_encoding::NON_ALPHANUMERIC)
    );
    let mut report: Value =
        serde_json::from_str(embed!("examples/breadcrumb.json")).expect("the example is JSON");
    let prose = if text.is_empty() {
        " ".to_owned()
    } else {
        cut(1000)
    };
    report["friction"] = json!([{"type": "other", "summary": prose, "resource": address}, {"type": "broken_example", "concept": name, "summary": "Fails."}]);
    (report["task"], report["agent"]) = (
        json!({"category": name, "description": cut(500)}),
        json!({"runtime": cut(100), "model": cut(100)}),
    );
    (
        report["target"]["uri"],
        report["target"]["provider"],
        report["outcome"]["summary"],
    ) = (address.into(), cut(100).into(), prose.into());

    let readings = |text: &str| {
        intake::read_all(text, &EMPTY.policy.config.intake)
            .into_iter()
            .map(|(_, reading)| reading)
    };
    let made = |observation: intake::Observation| match draft::plan(
        &observation,
        &EMPTY,
        &[],
        OPTIONS.today,
    ) {
        Ok(plan) => {
            let (path, markdown) = plan.entry();
            let entry = Entry::parse(
                crate::entry::EntryPath::parse(path).expect("an entry's path"),
                markdown,
            );
            assert!(
                check::entry(&entry, &EMPTY.policy, OPTIONS)
                    .iter()
                    .all(|finding| !finding.is_error())
            );
            assert!(secret::find(markdown).is_empty() && secret::find(&plan.body).is_empty());
            assert!(
                plan.body.len() < crate::github::MAX_BYTES && plan.title.chars().count() <= 256
            );
            assert!(
                !format!("{}{}", plan.message(), plan.body)
                    .to_lowercase()
                    .contains("[skip ci]")
            );
            let theirs: Value = serde_yaml::from_str(&markdown[entry.front.yaml.clone()])
                .expect("other readers take it");
            assert_eq!(
                theirs,
                EMPTY.policy.schema.read(&entry.front.root, &mut |_, _| {})
            );
            true
        }
        Err(error) => {
            assert!(error.is::<crate::base::refusal::Refusal>(), "{error:#}");
            false
        }
    };
    for item in readings(text) {
        if let intake::Item::Accepted(observation) = item {
            made(observation);
        }
    }
    readings(&report.to_string()).all(|item| match item {
        intake::Item::Accepted(observation) | intake::Item::Skipped { observation, .. } => {
            made(observation)
        }
        intake::Item::Invalid(reason) => panic!("the report is invalid: {reason}"),
    })
}

/// Terms are never empty, and case changes no plain word's.
pub fn search_terms(query: &str) {
    tokens::query_words(query, |word, _| {
        assert!(tokens::terms(word).iter().all(|term| !term.is_empty()));
        if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
            assert_eq!(tokens::terms(word), tokens::terms(&word.to_uppercase()));
        }
    });
}
