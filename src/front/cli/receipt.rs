//! `pitfall receipt`.

use std::path::PathBuf;

use anyhow::Result;

use super::context::Context;
use super::exit::Exit;
use super::input::read_document;
use super::output::Output;
use crate::base::json_documents::documents;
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
        let text = read_document(&file, context.console)?
            .map_err(|reason| Refusal(format!("{name}: {reason}")))?;
        let documents: Vec<_> = documents(&text).take(2).collect();
        let document = match &documents[..] {
            [(_, Ok(document))] => document,
            [(line, Err(reason)), ..] | [_, (line, Err(reason))] => {
                refuse!("{name}:{line}: {reason}")
            }
            _ => refuse!("{name} must hold exactly one receipt"),
        };
        let verification = execution_receipt::verify(&document.value)
            .map_err(|reason| Refusal(format!("{name} is not a valid receipt: {reason}")))?;
        if output.is_json() {
            context.console.json(serde_json::to_value(&verification)?)?;
        } else {
            let line = format!("{name}: {}: {}\n", verification.status, verification.detail);
            context.console.print(&line)?;
        }
        Ok(Exit::findings_if(!verification.is_verified()))
    }
}
