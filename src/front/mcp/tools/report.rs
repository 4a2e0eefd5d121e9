//! `report_friction`.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::front::mcp::tool::{Access, Context, Tool};
use crate::intake::{self, Document};
use crate::publish::Outcome;

#[derive(Deserialize, JsonSchema)]
pub(super) struct ReportFriction {
    /// a Breadcrumb 0.1 report; a refusal names each field that is missing or wrong
    #[schemars(extend("type" = "object"))]
    report: Value,
    /// ids of entries that were offered for this report and are not your problem
    not: Option<Vec<String>>,
    /// only show what would be proposed
    dry_run: Option<bool>,
}

impl Tool for ReportFriction {
    const NAME: &str = "report_friction";
    const DESCRIPTION: &str =
        "Report a problem whose cause or fix you do not know, for a maintainer to complete.";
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
        let not_entries = self.not.unwrap_or_default();
        let mut proposal = writer.propose(
            settings,
            catalog,
            self.dry_run.unwrap_or(false),
            |publisher| {
                for name in &not_entries {
                    publisher.registry().find(name)?;
                }
                let mut item =
                    intake::read_breadcrumb(&document, &publisher.registry().policy.config.intake);
                item.dispute(&not_entries);
                Ok(publisher.submit_all(&[item], |_| {}).remove(0))
            },
        )?;
        if proposal.outcome == Outcome::Known {
            proposal.note =
                Some("If this entry is not your problem, call again with its id in `not`.");
        }
        Ok(proposal)
    }
}
