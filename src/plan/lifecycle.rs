//! The steps in an entry's life, as checked plans: supersede, retire, verify and refute.

use anyhow::Result;
use serde_json::json;

use crate::base::date::Date;
use crate::base::digest;
use crate::base::refusal::refuse;
use crate::check::Options;
use crate::entry::edit::{self, Edit};
use crate::entry::{Entry, Status};
use crate::plan::marker::Marker;
use crate::plan::{self, FileChange, Plan};
use crate::registry::Registry;
use crate::text::{self, quote, templates};

#[derive(Clone, Debug)]
pub struct Request {
    /// Any name that `Registry::find` takes.
    pub entry: String,
    pub step: Step,
    /// A login, or a name.
    pub by: String,
}

#[derive(Clone, Debug)]
pub enum Step {
    Supersede {
        successor: String,
    },
    Retire,
    /// `pull` is the repository and number of the pull request that carries the confirmation, once known.
    Verify {
        pull: Option<(String, u64)>,
    },
    Refute {
        model: String,
    },
}

impl Request {
    /// The request that a pull request's marker records, so that it can be planned again on a newer base.
    pub fn from_marker(marker: &Marker, pull: (String, u64)) -> Option<Self> {
        let argument = marker.get("argument").unwrap_or_default().to_owned();
        let step = match marker.kind.as_str() {
            "supersede" => Step::Supersede {
                successor: argument,
            },
            "retire" => Step::Retire,
            "verify" => Step::Verify { pull: Some(pull) },
            "refute" => Step::Refute { model: argument },
            _ => return None,
        };
        Some(Self {
            entry: marker.get("entry")?.to_owned(),
            step,
            by: marker.get("by")?.to_owned(),
        })
    }

    pub fn plan(&self, registry: &std::sync::Arc<Registry>, today: Date) -> Result<Plan> {
        let entry = &registry.entries[registry.find_index(&self.entry)?];
        let by = text::excerpt(self.by.trim_start_matches('@'), 60).replace('`', "'");
        let editor = Editor {
            registry,
            entry,
            today,
            by: &by,
        };
        let (verb, argument, sentence, mut edits) = match &self.step {
            Step::Supersede { successor } => {
                let successor = &registry.entries[registry.find_index(successor)?];
                let sentence = format!(
                    "Readers of this entry are sent to {}.",
                    text::code_span(successor.title())
                );
                (
                    "Supersede",
                    successor.id().to_string(),
                    sentence,
                    editor.supersede(successor)?,
                )
            }
            Step::Retire => (
                "Retire",
                String::new(),
                "The entry stays, marked as withdrawn.".to_owned(),
                editor.retire()?,
            ),
            Step::Verify { pull } => (
                "Verify",
                String::new(),
                "They reproduced the problem.".to_owned(),
                editor.verify(pull.as_ref())?,
            ),
            Step::Refute { model } => {
                let model = text::one_line(model);
                (
                    "Refute",
                    model.clone(),
                    format!(
                        "They could not reproduce it on {}.",
                        text::code_span(&model)
                    ),
                    editor.refute(&model)?,
                )
            }
        };
        edits.retain(|edit| !matches!(edit, Edit::Set(key, _) | Edit::Add(key, _) if !registry.policy.schema.has(key)));
        let files = vec![FileChange::write(
            entry.path().as_str(),
            edit::apply(entry, &edits)?,
        )];
        plan::vet(
            registry,
            &files,
            Options {
                today,
                draft: false,
            },
        )?;

        let kind = verb.to_lowercase();
        let asker = if matches!(self.step, Step::Verify { .. }) {
            by.to_lowercase()
        } else {
            String::new()
        };
        let key = digest::hex(format!(
            "{}|{}|{asker}",
            entry.id(),
            argument.to_lowercase()
        ));
        Ok(Plan {
            files,
            branch: format!("{}{kind}-{}", plan::BRANCHES, &key[..16]),
            title: text::without_directives(&format!(
                "{verb} {}",
                text::shorten(entry.slug(), 100)
            )),
            body: text::without_directives(&format!(
                "{} asked to {kind} {}. {sentence}",
                text::code_span(&by),
                text::code_span(entry.title())
            )),
            marker: Marker::new(&kind)
                .with("entry", entry.id())
                .with("argument", argument)
                .with("by", &by),
            draft: false,
        })
    }
}

struct Editor<'a> {
    registry: &'a Registry,
    entry: &'a Entry,
    today: Date,
    by: &'a str,
}

impl Editor<'_> {
    fn dated(&self, key: &str) -> Edit {
        // The author's "today" may be ahead of UTC.
        Edit::set(
            key,
            self.entry
                .created()
                .map_or(self.today, |created| created.max(self.today))
                .to_string(),
        )
    }

    fn require(&self, key: &str) -> Result<()> {
        if !self.registry.policy.schema.has(key) {
            refuse!(
                "this registry's schema has no `{key}` field; add it to schemas/pitfall.schema.json first"
            );
        }
        Ok(())
    }

    fn require_live(&self) -> Result<()> {
        let name = quote(self.entry.slug());
        match (self.entry.status(), self.live_end()) {
            (Status::Superseded, Some(live)) => {
                refuse!(
                    "{name} is already superseded by {}; use that entry",
                    quote(live.slug())
                )
            }
            (Status::Superseded, None) => {
                refuse!(
                    "{name} is superseded, but by no live entry; supersede it again, or remove its `superseded_by`"
                )
            }
            (Status::Retired, _) => refuse!("{name} is already retired"),
            _ => Ok(()),
        }
    }

    fn live_end(&self) -> Option<&Entry> {
        let end =
            &self.registry.entries[self.registry.live(self.registry.index_of(self.entry.id())?)];
        (!matches!(end.status(), Status::Superseded | Status::Retired)).then_some(end)
    }

    fn supersede(&self, successor: &Entry) -> Result<Vec<Edit>> {
        self.require("superseded_by")?;
        if self.live_end().is_some() {
            self.require_live()?;
        }
        if let Some(problem) = successor.problems.first() {
            refuse!(
                "the newer entry has to be mended first: {}",
                problem.sentence()
            );
        }
        if successor.status() == Status::Retired {
            refuse!(
                "{} is retired, so it cannot replace anything",
                quote(successor.slug())
            );
        }
        Ok(vec![
            Edit::set("status", Status::Superseded.name()),
            Edit::set("superseded_by", successor.id().as_str()),
            self.dated("updated"),
        ])
    }

    fn retire(&self) -> Result<Vec<Edit>> {
        self.require("status")?;
        self.require_live()?;
        Ok(vec![
            Edit::set("status", Status::Retired.name()),
            self.dated("updated"),
        ])
    }

    fn verify(&self, pull: Option<&(String, u64)>) -> Result<Vec<Edit>> {
        self.require_live()?;
        let line = format!("reproduced by `{}`", self.by);
        let records = self.entry.node("verification_prs").map(|list| list.items());
        let is_listed = records
            .into_iter()
            .flatten()
            .filter_map(|record| record.get("verifier")?.text())
            .any(|name| name.trim_start_matches('@').eq_ignore_ascii_case(self.by));
        if is_listed
            || self
                .entry
                .log()
                .to_lowercase()
                .contains(&format!(": {}", line.to_lowercase()))
        {
            refuse!(
                "{} has already confirmed {}, and each person counts once",
                quote(self.by),
                quote(self.entry.slug())
            );
        }
        let mut edits = vec![
            self.dated("last_verified"),
            Edit::Log(format!("{}: {line}", self.today)),
        ];
        // Where the count is derived from a list of pull requests, it can rise only with a record.
        if let (Some(_), Some((repo, number))) = (records, pull) {
            let record = json!({"repo": repo, "number": number, "verifier": self.by, "verified_at": self.today.to_string()});
            edits.push(Edit::Add("verification_prs".into(), record));
        }
        if records.is_none() || pull.is_some() {
            edits.insert(
                0,
                Edit::set(
                    "verified_count",
                    self.entry.verified_count().saturating_add(1),
                ),
            );
        }
        if self.entry.status() == Status::Stale {
            edits.push(Edit::set("status", Status::Active.name()));
        }
        Ok(edits)
    }

    fn refute(&self, model: &str) -> Result<Vec<Edit>> {
        self.require("not_reproduced_on")?;
        self.require_live()?;
        if model.is_empty() || model.len() > 100 {
            refuse!("name the model or version that you tried, in at most 100 characters");
        }
        if self
            .entry
            .list("not_reproduced_on")
            .any(|known| known.eq_ignore_ascii_case(model))
        {
            refuse!(
                "{} is already recorded as not reproduced on {}",
                quote(self.entry.slug()),
                quote(model)
            );
        }
        let line = format!(
            "{}: not reproduced on {} by `{}`",
            self.today,
            templates::prose(&model.replace(':', " ")),
            self.by
        );
        Ok(vec![
            Edit::Add("not_reproduced_on".into(), model.into()),
            Edit::Log(line),
        ])
    }
}
