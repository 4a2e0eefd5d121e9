//! `report_friction`.

use anyhow::Result;
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::report_schema;
use crate::base::refusal::refuse;
use crate::front::mcp::catalog::Catalog;
use crate::front::mcp::tool::{Access, Context, Tool};
use crate::front::mcp::writer::Proposal;
use crate::intake::{self, Document, Item};
use crate::publish::{Delivery, Known, Outcome};
use crate::registry::Registry;

#[derive(Deserialize, JsonSchema)]
pub(super) struct ReportFriction {
    #[schemars(extend("type" = "object"))]
    report: Value,
    /// ids of entries that were offered for this report and are not your problem
    #[schemars(length(max = 10))]
    not: Option<Vec<String>>,
    /// only show what would be proposed
    dry_run: Option<bool>,
}

impl Tool for ReportFriction {
    const NAME: &str = "report_friction";
    const DESCRIPTION: &str = "Report a problem whose cause or fix you do not know, for a maintainer to complete. \
        If an entry has the same error, you get its fix instead.";
    const ACCESS: Access = Access::Proposes;

    fn describe_further(schema: &mut JsonObject) {
        schema["properties"]["report"] = report_schema::REPORT.clone();
    }

    fn call(self, context: &mut Context) -> Result<impl Serialize> {
        let Context {
            settings,
            catalog,
            writer,
            ..
        } = context;
        let missing = report_schema::missing(&self.report);
        if missing.len() > 1 {
            refuse!(
                "the report must be in Breadcrumb 0.1, and lacks {}; this tool's schema gives their values",
                missing.join(", ")
            );
        }
        let is_dry_run = self.dry_run.unwrap_or(false);
        let mut sender = String::new();
        if !is_dry_run && let Some(account) = writer.account()? {
            sender = account.to_string();
        }
        let first = catalog.entries.first();
        let mut proposal = match self.answer_from_another_source(catalog) {
            Some(known) => Proposal::new(known, is_dry_run || !settings.allow_writes, settings)?,
            None => writer.propose(settings, catalog, first, is_dry_run, |publisher| {
                let mut item = self.read(publisher.registry(), catalog)?;
                if let Item::Accepted(report) = &mut item {
                    report.sender = sender;
                }
                Ok(publisher.submit_all(&[item], |_| {}).remove(0))
            })?,
        };
        if proposal.outcome == Outcome::Known {
            proposal.note =
                Some("If this entry is not your problem, call again with its id or path in `not`.");
        }
        Ok(proposal)
    }
}

impl ReportFriction {
    /// The report as this registry takes it.
    fn read(&self, registry: &Registry, catalog: &Catalog) -> Result<Item> {
        let document = Document {
            bytes: self.report.to_string().len(),
            value: self.report.clone(),
        };
        let mut item = intake::read_breadcrumb(&document, &registry.policy.config.intake);
        for name in self.not.iter().flatten() {
            let read = catalog.registry().find(name);
            let entry = read.or_else(|_| registry.find(name))?;
            item.dispute(&[entry.id().to_string()]);
        }
        Ok(item)
    }

    /// The fix, if several sources are read and one has it. A destination knows only its own entries.
    fn answer_from_another_source(&self, catalog: &Catalog) -> Option<Delivery> {
        let entries = &catalog.entries;
        if entries.members.len() < 2 {
            return None;
        }
        // An entry that only the destination has yet may be named in `not`.
        let Ok(Item::Accepted(report)) = self.read(entries.first(), catalog) else {
            return None;
        };
        let known = Known::new(entries.reviewed.clone(), catalog.today);
        known.answer(&report).map(|found| {
            let delivery = Delivery::known(found.entry, catalog.today);
            delivery.matched_by(found.matched).of(&report)
        })
    }
}
