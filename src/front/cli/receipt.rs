//! `pitfall receipt`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::{Context, Exit, Output, read_document};
use crate::base::digest;
use crate::base::refusal::{Refusal, refuse};
use crate::intake::execution_receipt;

/// Work with execution receipts
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Check a receipt's shape and digests
    #[command(
        after_help = "A match shows that the receipt is intact, not who wrote it.\n\nExample:\n  pitfall receipt verify receipt.json"
    )]
    Verify {
        /// The receipt, or - for standard input
        file: PathBuf,
        #[command(flatten)]
        output: Output,
    },
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let Action::Verify { file, output } = self.action;
        let name = file.display();
        let text = read_document(&file)?.map_err(|reason| Refusal(format!("{name}: {reason}")))?;
        let document = match &crate::base::json_documents::documents(&text)[..] {
            [(_, Ok(document))] => document.value.clone(),
            [(line, Err(reason)), ..] => refuse!("{name}:{line}: {reason}"),
            _ => refuse!("{name} must hold exactly one receipt"),
        };
        if let Err(reason) = execution_receipt::validate(&document) {
            refuse!("{name} is not a valid receipt: {reason}");
        }
        let form = execution_receipt::digest_form(&document);
        let is_ours = document["producer"]
            .as_str()
            .is_some_and(|producer| producer.starts_with("pitfall "));
        let plan_matches = is_ours.then(|| {
            document["inputDigest"] == format!("sha256:{}", digest::of_json(&document["plan"]))
        });
        let (status, detail) = match (form, plan_matches) {
            (Some(_), Some(false)) => ("altered", "`inputDigest` does not match the plan".to_owned()),
            (Some(form), _) => ("verified", format!("`outputDigest` matches, as {form}")),
            (None, _) if is_ours => ("altered", "`outputDigest` does not match the receipt".to_owned()),
            (None, _) => ("unverified", "`outputDigest` matches no known form; it was altered, or its writer hashes another way".to_owned()),
        };
        if output.is_json() {
            context
                .console
                .json(json!({"status": status, "form": form, "detail": detail}))?;
        } else {
            context
                .console
                .print(&format!("{name}: {status}: {detail}\n"))?;
        }
        Ok(Exit::findings_if(status != "verified"))
    }
}
