//! `submit_pitfall`.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::front::mcp::tool::{Access, Context, Tool};
use crate::plan::Submission;
use crate::publish::{Delivery, Outcome};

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
        } = context;
        let mut proposal = writer.propose(
            settings,
            catalog,
            self.dry_run.unwrap_or(false),
            |publisher| {
                let registry = publisher.registry().clone();
                match registry.by_id(&self.submission.id()) {
                    Some(entry) => Ok(Delivery::known(entry, catalog.today)),
                    None => publisher.submit_plan(&self.submission.plan(&registry, catalog.today)?),
                }
            },
        )?;
        if proposal.outcome == Outcome::Duplicate {
            proposal.note =
                Some("The earlier draft is unchanged. To correct its text, edit it on its branch.");
        }
        Ok(proposal)
    }
}
