//! `report_friction`.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::front::mcp::tool::{Access, Context, Tool};
use crate::intake::{self, Document};

#[derive(Deserialize, JsonSchema)]
pub(super) struct ReportFriction {
    /// a Breadcrumb 0.1 report; a refusal names each field that is missing or wrong
    #[schemars(extend("type" = "object"))]
    report: Value,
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
        writer.propose(
            settings,
            catalog,
            self.dry_run.unwrap_or(false),
            |publisher| {
                let item =
                    intake::read_breadcrumb(&document, &publisher.registry().policy.config.intake);
                Ok(publisher.submit_all(&[item], |_| {}).remove(0))
            },
        )
    }
}
