//! The steps in an entry's life, as checked plans: supersede, retire, verify and refute.

mod editor;
mod step;

use std::sync::Arc;

use anyhow::Result;

use self::editor::Editor;
pub use self::step::{PullReference, Step};
use super::branch;
use super::marker::{Purpose, StepKind};
use super::proposal::Plan;
use crate::base::date::Date;
use crate::base::refusal::refuse;
use crate::check::Options;
use crate::entry::Field;
use crate::registry::Registry;
use crate::{text, view};

const MAX_NAME_CHARS: usize = 60;
const MAX_SLUG_CHARS: usize = 100;

/// Somebody's request for a step in an entry's life.
#[derive(Clone, Debug)]
pub struct Request {
    /// Any name that `Registry::find` takes.
    pub entry: String,
    pub step: Step,
    /// Who asks: a login, or a name.
    pub by: String,
}

impl Request {
    /// The request that a pull request was opened for, so that it can be planned again on a newer
    /// base. `None` for a pull request with another purpose.
    pub fn from_purpose(purpose: &Purpose, pull: PullReference) -> Option<Self> {
        let Purpose::Lifecycle {
            step,
            entry,
            argument,
            by,
        } = purpose
        else {
            return None;
        };
        let step = match step {
            StepKind::Supersede => Step::Supersede {
                successor: argument.clone(),
            },
            StepKind::Retire => Step::Retire,
            StepKind::Verify => Step::Verify { pull: Some(pull) },
            StepKind::Refute => Step::Refute {
                model: argument.clone(),
            },
        };
        Some(Self {
            entry: entry.to_string(),
            step,
            by: by.clone(),
        })
    }

    /// Plans the step, or refuses it with the reason.
    pub fn plan(&self, registry: &Arc<Registry>, today: Date) -> Result<Plan> {
        let entry = registry.find(&self.entry)?;
        let by = text::excerpt(self.by.trim_start_matches('@'), MAX_NAME_CHARS).replace('`', "'");
        let taken = Editor {
            entry,
            today,
            by: &by,
        }
        .take(&self.step)?;
        let edited = entry.apply(&taken.edits)?;

        let kind = self.step.kind();
        // Everybody's confirmation counts, so each person's has a branch of its own.
        let person = if kind == StepKind::Verify {
            by.to_lowercase()
        } else {
            String::new()
        };
        let identity = format!("{}|{}|{person}", entry.id(), taken.argument.to_lowercase());
        let title = format!(
            "{} {}",
            self.step.verb(),
            text::shorten(entry.slug(), MAX_SLUG_CHARS)
        );
        let body = format!(
            "{} asked to {} {}. {}",
            text::code_span(&by),
            kind.name(),
            text::code_span(view::label(entry, today)),
            taken.effect
        );
        let plan = Plan {
            path: entry.path().clone(),
            markdown: edited.source.text.clone(),
            branch: branch::of_step(kind.name(), &identity),
            title: text::without_directives(&title),
            body: text::without_directives(&body),
            purpose: Purpose::Lifecycle {
                step: kind,
                entry: entry.id().clone(),
                argument: taken.argument,
                by,
            },
            is_draft: false,
            labels: Vec::new(),
        };
        plan.checked(
            registry,
            Options {
                today,
                draft: false,
            },
        )
    }

    /// Checks a confirmation that is written straight into a work tree, where no pull request will
    /// supply its own number later. It gives a warning if the one that was named goes unused.
    pub fn check_named_pull(&self, registry: &Registry) -> Result<Option<&'static str>> {
        let lists_pulls = registry.find(&self.entry)?.has(Field::VerificationPrs);
        match self.step {
            Step::Verify { pull: None } if lists_pulls => refuse!(
                "this entry counts pull requests in `verification_prs`; open yours, then give it with --pr OWNER/NAME#NUMBER"
            ),
            Step::Verify { pull: Some(_) } if !lists_pulls => Ok(Some(
                "this entry has no `verification_prs`, so --pr is not recorded",
            )),
            _ => Ok(None),
        }
    }
}
