//! `report_friction`.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::front::mcp::tool::{Access, Context, Tool};
use crate::intake::{self, Document, Item};
use crate::publish::Outcome;

#[derive(Deserialize, JsonSchema)]
pub(super) struct ReportFriction {
    /// a Breadcrumb 0.1 report; a refusal names each field that is missing or wrong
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

    fn call(self, context: &mut Context) -> Result<impl Serialize> {
        let Context {
            settings,
            catalog,
            writer,
        } = context;
        let document = Document {
            bytes: self.report.to_string().len(),
            value: self.report,
        };
        let is_dry_run = self.dry_run.unwrap_or(false);
        let mut sender = String::new();
        if !is_dry_run && let Some(account) = writer.account()? {
            sender = account.to_string();
        }
        let mut proposal = writer.propose(settings, catalog, is_dry_run, |publisher| {
            let registry = publisher.registry();
            let mut item = intake::read_breadcrumb(&document, &registry.policy.config.intake);
            for name in self.not.iter().flatten() {
                item.dispute(&[registry.find(name)?.id().to_string()]);
            }
            if let Item::Accepted(report) = &mut item {
                report.sender = sender;
            }
            Ok(publisher.submit_all(&[item], |_| {}).remove(0))
        })?;
        if proposal.outcome == Outcome::Known {
            proposal.note =
                Some("If this entry is not your problem, call again with its id or path in `not`.");
        }
        Ok(proposal)
    }
}
