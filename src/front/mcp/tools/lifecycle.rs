//! `confirm_pitfall` and `refute_pitfall`.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::front::mcp::tool::{Access, Context, Tool};
use crate::front::mcp::writer::Proposal;
use crate::plan::Plan;
use crate::plan::lifecycle::{Request, Step};
use crate::view::EntryView;

#[derive(Deserialize, JsonSchema)]
pub(super) struct ConfirmPitfall {
    #[serde(flatten)]
    trial: Trial,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct RefutePitfall {
    #[serde(flatten)]
    trial: Trial,
    /// the model or version that you tried
    #[schemars(length(min = 1, max = 100))]
    model_version: String,
}

/// Which entry was tried, and by whom.
#[derive(Deserialize, JsonSchema)]
struct Trial {
    /// an entry's id, the start of one, or its file name
    #[schemars(length(min = 1, max = 300))]
    id: String,
    /// your name
    #[schemars(length(max = 100))]
    agent: Option<String>,
    /// only show what would be proposed
    dry_run: Option<bool>,
}

impl Tool for ConfirmPitfall {
    const NAME: &str = "confirm_pitfall";
    const DESCRIPTION: &str =
        "Record that you ran into this entry's problem yourself. One account counts once.";
    const ACCESS: Access = Access::Proposes;

    fn call(self, context: &mut Context) -> Result<impl Serialize> {
        self.trial.propose(Step::Verify { pull: None }, context)
    }
}

impl Tool for RefutePitfall {
    const NAME: &str = "refute_pitfall";
    const DESCRIPTION: &str = "Record that you tried this entry and it did not reproduce.";
    const ACCESS: Access = Access::Proposes;

    fn call(self, context: &mut Context) -> Result<impl Serialize> {
        self.trial.propose(
            Step::Refute {
                model: self.model_version,
            },
            context,
        )
    }
}

impl Trial {
    fn propose(self, step: Step, context: &mut Context) -> Result<Proposal> {
        let Context {
            settings,
            catalog,
            writer,
        } = context;
        let is_dry_run = self.dry_run.unwrap_or(false);
        let mut by = self.agent.unwrap_or_else(|| "an agent".to_owned());
        // On GitHub a confirmation is the account's, whatever the agent calls itself.
        if !is_dry_run && let Some(account) = writer.account()? {
            by = account.to_string();
        }
        let request = Request {
            entries: vec![self.id.clone()],
            step,
            by,
        };
        writer.propose(settings, catalog, is_dry_run, |publisher| {
            let registry = publisher.registry().clone();
            // The result holds the edited entry's whole text.
            EntryView::require(registry.find(&self.id)?, catalog.today)?;
            let plan = Plan {
                is_draft: true,
                ..request.plan(&registry, catalog.today)?.plan
            };
            publisher.submit_step(&plan, || Ok(false))
        })
    }
}
