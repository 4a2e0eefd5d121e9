//! `confirm_pitfall` and `refute_pitfall`.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::step::Subject;
use crate::advice::history::{self, Event};
use crate::front::mcp::tool::{Access, Context, Tool};
use crate::plan::lifecycle::Step;
use crate::view::EntryView;

#[derive(Deserialize, JsonSchema)]
pub(super) struct ConfirmPitfall {
    #[serde(flatten)]
    subject: Subject,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct RefutePitfall {
    #[serde(flatten)]
    subject: Subject,
    /// the model or version that you tried
    #[schemars(length(min = 1, max = 100))]
    model_version: String,
}

impl Tool for ConfirmPitfall {
    const NAME: &str = "confirm_pitfall";
    const DESCRIPTION: &str =
        "Record that you ran into this entry's problem yourself. One account counts once.";
    const ACCESS: Access = Access::Proposes;

    fn call(self, context: &mut Context) -> Result<impl Serialize> {
        let catalog = context.catalog;
        // The history is this machine's own, so it counts whether or not a proposal can be made.
        if !self.subject.is_dry_run()
            && let Ok(entry) = catalog.registry().find(&self.subject.id)
            && EntryView::of(entry, catalog.today).is_ok()
            && context.confirmed.insert(entry.id().clone())
        {
            let id = entry.id().clone();
            history::record(Event::Helped { id }, catalog.today);
        }
        let step = Step::Verify { pull: None };
        self.subject.propose(context, |_| Ok(step))
    }
}

impl Tool for RefutePitfall {
    const NAME: &str = "refute_pitfall";
    const DESCRIPTION: &str = "Record that you tried this entry and it did not reproduce.";
    const ACCESS: Access = Access::Proposes;

    fn call(self, context: &mut Context) -> Result<impl Serialize> {
        let model = self.model_version;
        self.subject
            .propose(context, |_| Ok(Step::Refute { model }))
    }
}
