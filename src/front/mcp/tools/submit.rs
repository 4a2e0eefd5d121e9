//! `submit_pitfall`.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::front::mcp::tool::{Access, Context, Tool};
use crate::plan::{Plan, Submission};
use crate::publish::{Delivery, Outcome};
use crate::sources::lessons;

#[derive(Deserialize, JsonSchema)]
pub(super) struct SubmitPitfall {
    #[serde(flatten)]
    submission: Submission,
    /// only show what would be proposed
    dry_run: Option<bool>,
}

impl Tool for SubmitPitfall {
    const NAME: &str = "submit_pitfall";
    const DESCRIPTION: &str =
        "Propose a new entry for a trap whose cause and fix you have confirmed. Search first.";
    const ACCESS: Access = Access::Proposes;

    fn call(self, context: &mut Context) -> Result<impl Serialize> {
        let Context {
            settings,
            catalog,
            writer,
            ..
        } = context;
        let is_dry_run = self.dry_run.unwrap_or(false);
        let first = catalog.entries.first();
        let mut planned = None;
        let mut proposal = writer.propose(settings, catalog, first, is_dry_run, |publisher| {
            let registry = publisher.registry().clone();
            if let Some(entry) = registry.by_id(&self.submission.id()) {
                return Ok(Delivery::known(entry, catalog.today));
            }
            let plan = self.submission.plan(&registry, catalog.today)?;
            publisher.submit_plan(planned.insert(plan))
        })?;
        if proposal.outcome == Outcome::Duplicate {
            proposal.note =
                Some("The earlier draft is unchanged. To correct its text, edit it on its branch.");
        }
        if let Some(plan) = planned.filter(|_| !proposal.preview)
            && update_lesson(&plan, proposal.outcome).is_err()
        {
            proposal.note = Some(
                "This machine's unreviewed entries could not be updated, so lookups here do not show this yet.",
            );
        }
        Ok(proposal)
    }
}

/// Has this machine's lookups find an entry for as long as its draft is open.
fn update_lesson(plan: &Plan, outcome: Outcome) -> Result<()> {
    match outcome {
        // A retry leaves the draft's text as it was, and so the lesson's too.
        Outcome::Duplicate if lessons::has(&plan.path) => Ok(()),
        Outcome::Drafted | Outcome::Duplicate => lessons::keep(&plan.path, &plan.markdown),
        Outcome::Rejected => lessons::forget(&plan.path),
        _ => Ok(()),
    }
}
