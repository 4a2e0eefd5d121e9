//! The steps in an entry's life after its merge, as checked plans.

mod adoption;
mod editor;
mod rewrite;
mod step;
mod trials;
mod withdrawal;

use std::sync::Arc;

use anyhow::Result;

pub use self::adoption::with_copy;
use self::editor::{Editor, TakenStep};
pub use self::rewrite::Rewrite;
pub use self::step::{PullReference, Step};
use super::branch;
use super::files::FileChange;
use super::marker::Purpose;
use super::proposal::Plan;
use crate::base::date::Date;
use crate::base::refusal::refuse;
use crate::check::{Change, Options};
use crate::entry::{EntryId, Field};
use crate::registry::{EntryRef, Registry};
use crate::{text, view};

const MAX_NAME_CHARS: usize = 60;
const MAX_SLUG_CHARS: usize = 100;
/// How many entries one request may name. The review downloads each of them.
const MAX_ENTRIES: usize = 100;

/// Somebody's request for a step in the life of one entry or, for a confirmation, of several.
#[derive(Clone, Debug)]
pub struct Request {
    /// Any names that `Registry::find` takes.
    pub entries: Vec<String>,
    pub step: Step,
    /// Who asks: a login, or a name.
    pub by: String,
}

/// A request's plan, with what else whoever asked should know.
pub struct Planned {
    pub plan: Plan,
    /// Worded as refusals are, such as why an entry was left out.
    pub remarks: Vec<String>,
}

impl Request {
    /// The request that a pull request was opened for, so that it can be planned again on a newer
    /// base. `None` for a pull request with another purpose.
    pub fn from_purpose(purpose: &Purpose, pull: PullReference, change: &Change) -> Option<Self> {
        let Purpose::Lifecycle {
            step,
            entry,
            others,
            argument,
            by,
        } = purpose
        else {
            return None;
        };
        let on_branch = change.entries().find(|changed| changed.id() == entry);
        let entries = std::iter::once(entry).chain(others);
        Some(Self {
            entries: entries.map(EntryId::to_string).collect(),
            step: Step::from_marker(*step, argument, pull, on_branch.as_deref())?,
            by: by.clone(),
        })
    }

    /// Plans the step, or refuses it with the reason. Entries that cannot take it are left out, as
    /// long as one can.
    pub fn plan(&self, registry: &Arc<Registry>, today: Date) -> Result<Planned> {
        let draft = false;
        self.plan_with(registry, Options { today, draft })
    }

    /// As `plan`, where the result may be checked as a draft.
    pub fn plan_with(&self, registry: &Arc<Registry>, options: Options) -> Result<Planned> {
        let today = options.today;
        let entries = self.find_entries(registry)?;
        let by = text::excerpt(self.by.trim_start_matches('@'), MAX_NAME_CHARS).replace('`', "'");
        let mut taken = Vec::new();
        let mut refusals = Vec::new();
        for &entry in &entries {
            let by = by.as_str();
            match self.take(&Editor { entry, today, by }) {
                Ok(step) => taken.push(step),
                Err(error) => refusals.push(format!("{error:#}")),
            }
        }
        let Some(first) = taken.first() else {
            refuse!("{}", refusals.join(". "));
        };

        let kind = self.step.kind();
        let ids: Vec<EntryId> = entries.iter().map(|entry| entry.id().clone()).collect();
        let names: Vec<&str> = ids.iter().map(EntryId::as_str).collect();
        let plan = Plan {
            path: first.new.path().clone(),
            markdown: first.new.source.text.clone(),
            other_files: other_files(&taken),
            branch: branch::of_step(
                kind.name(),
                &format!("{}|{}", names.join(","), first.identity),
            ),
            title: text::without_directives(&self.title(&taken)),
            body: text::without_directives(&self.description(&taken, &by, today)),
            purpose: Purpose::Lifecycle {
                step: kind,
                entry: ids[0].clone(),
                others: ids[1..].to_vec(),
                argument: first.argument.clone(),
                by,
            },
            is_draft: false,
            labels: Vec::new(),
        };
        let left_out = refusals.iter().map(|why| format!("left out: {why}"));
        let remarks = taken.into_iter().filter_map(|step| step.remark);
        Ok(Planned {
            plan: plan.checked(registry, options)?,
            remarks: left_out.chain(remarks).collect(),
        })
    }

    /// Checks a confirmation that is written straight into a work tree, where no pull request will
    /// supply its own number later. It gives a warning if the one that was named goes unused.
    pub fn check_named_pull(&self, registry: &Registry) -> Result<Option<&'static str>> {
        let entries = self.find_entries(registry)?;
        let listing = entries
            .iter()
            .find(|entry| entry.has(Field::VerificationPrs));
        match (&self.step, listing) {
            (Step::Verify { pull: None }, Some(entry)) => refuse!(
                "{} counts pull requests in `verification_prs`; open yours, then give it with --pr OWNER/NAME#NUMBER",
                text::quote(entry.slug())
            ),
            (Step::Verify { pull: Some(_) }, None) => Ok(Some(
                "--pr is recorded only in an entry that has `verification_prs`",
            )),
            _ => Ok(None),
        }
    }

    /// Each named entry once, sorted, so that the order of the names makes no other request.
    fn find_entries<'r>(&self, registry: &'r Registry) -> Result<Vec<EntryRef<'r>>> {
        if self.entries.len() > MAX_ENTRIES {
            refuse!("name at most {MAX_ENTRIES} entries at a time");
        }
        let found = self.entries.iter().map(|name| registry.find(name));
        let mut entries = found.collect::<Result<Vec<_>>>()?;
        entries.sort_by_key(|entry| (entry.entry().id().as_str(), entry.index()));
        entries.dedup();
        Ok(entries)
    }

    /// What the step does to one entry, or why the entry cannot take it.
    fn take<'r>(&self, editor: &Editor<'r, '_>) -> Result<TakenStep<'r>> {
        match &self.step {
            Step::Edit(rewrite) => rewrite.take(editor),
            Step::Supersede { successor } => withdrawal::supersede(editor, successor),
            Step::Retire { reason } => withdrawal::retire(editor, &text::one_line(reason)),
            Step::Restore => withdrawal::restore(editor),
            Step::Verify { pull } => trials::verify(editor, pull.as_ref()),
            Step::Refute { model } => trials::refute(editor, &text::one_line(model)),
        }
    }

    fn title(&self, taken: &[TakenStep]) -> String {
        let subject = match taken {
            [step] => text::shorten(step.old.slug(), MAX_SLUG_CHARS),
            _ => text::count(taken.len(), "entry"),
        };
        format!("{} {subject}", self.step.verb())
    }

    /// Who did or proposes what, and what merging it does.
    fn description(&self, taken: &[TakenStep], by: &str, today: Date) -> String {
        let label = |step: &TakenStep| text::code_span(view::label(step.old, today));
        let opening = format!("{} {}", text::code_span(by), self.step.deed());
        if let [step] = taken {
            return format!("{opening} {}. {}", label(step), step.effect);
        }
        let mut description = format!("{opening} each of these entries.\n");
        for step in taken {
            description += &format!("\n- {}. {}", label(step), step.effect);
        }
        description
    }
}

/// The files that the steps change, besides the first entry's new one.
fn other_files(taken: &[TakenStep]) -> Vec<FileChange> {
    let written = taken.iter().skip(1);
    let written =
        written.map(|step| FileChange::write(step.new.path().clone(), &step.new.source.text));
    let moved = taken
        .iter()
        .filter(|step| step.new.path() != step.old.path());
    let deleted = moved.map(|step| FileChange::delete(step.old.path().clone()));
    written.chain(deleted).collect()
}
