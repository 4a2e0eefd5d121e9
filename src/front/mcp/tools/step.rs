//! Proposing a step in the life of one entry, in the one registry that can take it.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::refusal::refuse;
use crate::front::mcp::catalog::Catalog;
use crate::front::mcp::tool::Context;
use crate::front::mcp::writer::Proposal;
use crate::plan::Plan;
use crate::plan::lifecycle::{Request, Step};
use crate::registry::{Caveat, EntryRef, Registry};
use crate::text::quote;
use crate::view::EntryView;

/// Which entry is meant, and by whom.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Subject {
    /// an entry's id, the start of one, or its file name
    #[schemars(length(min = 1, max = 300))]
    pub id: String,
    /// your name
    #[schemars(length(max = 100))]
    agent: Option<String>,
    /// only show what would be proposed
    dry_run: Option<bool>,
}

impl Subject {
    pub(super) fn is_dry_run(&self) -> bool {
        self.dry_run.unwrap_or(false)
    }

    /// Proposes the step that `step_for` gives for the entry as its registry has it now.
    pub(super) fn propose(
        &self,
        context: &mut Context,
        step_for: impl FnOnce(EntryRef) -> Result<Step>,
    ) -> Result<Proposal> {
        let Context {
            settings,
            catalog,
            writer,
            ..
        } = context;
        let mut by = self.agent.clone().unwrap_or_else(|| "an agent".to_owned());
        // On GitHub a confirmation is the account's, whatever the agent calls itself.
        if !self.is_dry_run()
            && let Some(account) = writer.account()?
        {
            by = account.to_string();
        }
        let read = catalog.registry().find(&self.id).ok();
        let home = catalog.entries.home_of(read);
        writer.propose(settings, catalog, home, self.is_dry_run(), |publisher| {
            let registry = publisher.registry().clone();
            let entry = self.find_in(&registry, catalog)?;
            // The result holds the edited entry's whole text.
            EntryView::require(entry, catalog.today)?;
            let request = Request {
                entries: vec![entry.path().to_string()],
                step: step_for(entry)?,
                by,
            };
            let plan = Plan {
                is_draft: true,
                ..request.plan(&registry, catalog.today)?.plan
            };
            publisher.submit_step(&plan, || Ok(false))
        })
    }

    /// The destination's version of the entry that a lookup gives for this name. Two sources may
    /// have a file of one name, so only the id tells.
    fn find_in<'r>(&self, destination: &'r Registry, catalog: &Catalog) -> Result<EntryRef<'r>> {
        let read = match catalog.registry().find(&self.id) {
            Ok(read) => read,
            Err(error) if catalog.entries.members.len() > 1 => return Err(error),
            // It may have been merged since the copy was made.
            Err(_) => return destination.find(&self.id),
        };
        let Some(origin) = read.origin() else {
            return destination.find(&self.id);
        };
        let at_its_path = destination.by_path(read.path());
        let same = at_its_path.filter(|entry| entry.id() == read.id());
        if let Some(entry) = same.or_else(|| destination.by_id(read.id())) {
            return Ok(entry);
        }
        let name = quote(&self.id);
        if origin.caveat == Some(Caveat::Unreviewed) {
            refuse!("{name} is not merged yet; to change it, edit it on its branch");
        }
        refuse!(
            "{name} is from the source `{}`, and is not in the registry that this server writes to; \
             that takes a server whose --repo or --root names that source",
            origin.name
        )
    }
}
