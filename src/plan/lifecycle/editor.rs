//! The edits that each step makes to an entry, and when a step is refused.

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use super::step::{PullReference, Step};
use crate::base::date::Date;
use crate::base::refusal::refuse;
use crate::entry::edit::Edit;
use crate::entry::yaml::Node;
use crate::entry::{Field, Status};
use crate::registry::EntryRef;
use crate::snapshot::layout::SCHEMA_PATH;
use crate::text::{self, quote, templates};
use crate::view;

const MAX_MODEL_LENGTH: usize = 100;

/// Works out a step's edits for one entry, on one day, at one person's request.
pub(super) struct Editor<'a> {
    pub entry: EntryRef<'a>,
    pub today: Date,
    pub by: &'a str,
}

/// What a step comes to.
pub(super) struct TakenStep {
    pub edits: Vec<Edit>,
    /// The step's argument in its settled form: the successor's id, the model, or nothing.
    pub argument: String,
    /// A sentence for the pull request.
    pub effect: String,
}

/// An item of `verification_prs`.
#[derive(Serialize)]
struct Verification<'a> {
    repo: &'a str,
    number: u64,
    verifier: &'a str,
    verified_at: Date,
}

impl Editor<'_> {
    /// The edits for a step, or why the entry cannot take it.
    pub(super) fn take(&self, step: &Step) -> Result<TakenStep> {
        match step {
            Step::Supersede { successor } => self.supersede(self.entry.registry().find(successor)?),
            Step::Retire => self.retire(),
            Step::Verify { pull } => self.verify(pull.as_ref()),
            Step::Refute { model } => self.refute(&text::one_line(model)),
        }
    }

    fn supersede(&self, successor: EntryRef) -> Result<TakenStep> {
        self.require_field(Field::SupersededBy)?;
        // An entry whose chain leads to nothing live may be pointed somewhere else.
        if !self.entry.live().status().is_withdrawn() {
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
        let mut edits = Vec::new();
        edits.extend(self.set(Field::Status, Status::Superseded.name()));
        edits.extend(self.set(Field::SupersededBy, successor.id().as_str()));
        edits.extend(self.set_to_today(Field::Updated));
        let title = text::code_span(view::label(successor, self.today));
        let effect = format!("Readers of this entry are sent to {title}.");
        Ok(TakenStep {
            edits,
            argument: successor.id().to_string(),
            effect,
        })
    }

    fn retire(&self) -> Result<TakenStep> {
        self.require_field(Field::Status)?;
        self.require_live()?;
        let mut edits = Vec::new();
        edits.extend(self.set(Field::Status, Status::Retired.name()));
        edits.extend(self.set_to_today(Field::Updated));
        let effect = "The entry stays, marked as withdrawn.".to_owned();
        Ok(TakenStep {
            edits,
            argument: String::new(),
            effect,
        })
    }

    fn verify(&self, pull: Option<&PullReference>) -> Result<TakenStep> {
        self.require_live()?;
        let result = format!("reproduced by `{}`", self.by);
        if self.is_listed_as_verifier() || self.is_logged(&result) {
            refuse!(
                "{} has already confirmed {}, and each person counts once",
                quote(self.by),
                quote(self.entry.slug())
            );
        }
        let mut edits = Vec::new();
        // Where the count is derived from a list of pull requests, it can rise only with a record.
        let lists_pulls = self.entry.has(Field::VerificationPrs);
        if !lists_pulls || pull.is_some() {
            let count = self.entry.verified_count().saturating_add(1);
            edits.extend(self.set(Field::VerifiedCount, count));
        }
        edits.extend(self.set_to_today(Field::LastVerified));
        edits.push(self.log(&result));
        if let Some(pull) = pull
            && lists_pulls
            && self.allows(Field::VerificationPrs)
        {
            let record = Verification {
                repo: &pull.repo,
                number: pull.number,
                verifier: self.by,
                verified_at: self.today,
            };
            edits.push(Edit::add(
                Field::VerificationPrs,
                serde_json::to_value(record)?,
            ));
        }
        if self.entry.status() == Status::Stale {
            edits.extend(self.set(Field::Status, Status::Active.name()));
        }
        let effect = "They reproduced the problem.".to_owned();
        Ok(TakenStep {
            edits,
            argument: String::new(),
            effect,
        })
    }

    fn refute(&self, model: &str) -> Result<TakenStep> {
        self.require_field(Field::NotReproducedOn)?;
        self.require_live()?;
        if model.is_empty() || model.len() > MAX_MODEL_LENGTH {
            refuse!(
                "name the model or version that you tried, in at most {MAX_MODEL_LENGTH} characters"
            );
        }
        if self
            .entry
            .list(Field::NotReproducedOn)
            .any(|known| known.eq_ignore_ascii_case(model))
        {
            refuse!(
                "{} is already recorded as not reproduced on {}",
                quote(self.entry.slug()),
                quote(model)
            );
        }
        // With a colon, the model's name could make the line read as a reproduction.
        let logged_model = templates::prose(&model.replace(':', " "));
        let edits = vec![
            Edit::add(Field::NotReproducedOn, model),
            self.log(&format!(
                "not reproduced on {logged_model} by `{}`",
                self.by
            )),
        ];
        let effect = format!("They could not reproduce it on {}.", text::code_span(model));
        Ok(TakenStep {
            edits,
            argument: model.to_owned(),
            effect,
        })
    }

    fn is_listed_as_verifier(&self) -> bool {
        let records = self
            .entry
            .node(Field::VerificationPrs)
            .map(Node::items)
            .unwrap_or_default();
        let mut verifiers = records
            .iter()
            .filter_map(|record| record.get("verifier")?.text());
        verifiers.any(|name| name.trim_start_matches('@').eq_ignore_ascii_case(self.by))
    }

    fn is_logged(&self, result: &str) -> bool {
        self.entry
            .log()
            .to_lowercase()
            .contains(&format!(": {}", result.to_lowercase()))
    }

    fn log(&self, result: &str) -> Edit {
        Edit::log(format!("{}: {result}", self.today))
    }

    /// The edit that sets a field, unless the registry's schema lacks the field.
    fn set(&self, field: Field, value: impl Into<Value>) -> Option<Edit> {
        self.allows(field).then(|| Edit::set(field, value))
    }

    fn set_to_today(&self, field: Field) -> Option<Edit> {
        // The author's today may be ahead of UTC, and no date may be before `created`.
        let day = self
            .entry
            .created()
            .map_or(self.today, |created| created.max(self.today));
        self.set(field, day.to_string())
    }

    fn allows(&self, field: Field) -> bool {
        self.entry.registry().policy.schema.has(field.key())
    }

    fn require_field(&self, field: Field) -> Result<()> {
        if !self.allows(field) {
            refuse!("this registry's schema has no `{field}` field; add it to {SCHEMA_PATH} first");
        }
        Ok(())
    }

    /// Refuses a withdrawn entry, and says which to use instead.
    fn require_live(&self) -> Result<()> {
        let name = quote(self.entry.slug());
        let live = self.entry.live();
        match self.entry.status() {
            Status::Active | Status::FixedUpstream | Status::Stale => Ok(()),
            Status::Retired => refuse!("{name} is already retired"),
            Status::Superseded if live.status().is_withdrawn() => refuse!(
                "{name} is superseded, but by no live entry; supersede it again, or remove its `superseded_by`"
            ),
            Status::Superseded => {
                refuse!(
                    "{name} is already superseded by {}; use that entry",
                    quote(live.slug())
                )
            }
        }
    }
}
