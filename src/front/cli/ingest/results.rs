//! What `pitfall ingest` prints, and how it exits.

use std::collections::BTreeMap;

use serde::Serialize;

use super::inputs::Inputs;
use crate::front::cli::exit::Exit;
use crate::plan::draft::{Relation, Twin};
use crate::publish::{Delivery, Outcome};
use crate::text;

/// What became of each item. Its JSON form is a contract.
#[derive(Serialize)]
pub(super) struct Results {
    results: Vec<ItemResult>,
}

#[derive(Serialize)]
struct ItemResult {
    #[serde(flatten)]
    delivery: Delivery,
    source: String,
}

impl Results {
    /// Joins the inputs with their deliveries, which are in the same order.
    pub(super) fn new(inputs: Inputs, deliveries: Vec<Delivery>) -> Self {
        let mut results = Vec::new();
        for (origin, mut delivery) in inputs.origins.into_iter().zip(deliveries) {
            if origin.is_unread {
                delivery.outcome = Outcome::Failed;
            }
            results.push(ItemResult {
                delivery,
                source: origin.source,
            });
        }
        Self { results }
    }

    /// The exit for the worst outcome.
    pub(super) fn exit(&self) -> Exit {
        let exits = self
            .results
            .iter()
            .map(|result| match result.delivery.outcome {
                Outcome::Failed => Exit::Failed,
                Outcome::Invalid => Exit::Findings,
                Outcome::Drafted
                | Outcome::Duplicate
                | Outcome::Known
                | Outcome::Rejected
                | Outcome::Skipped => Exit::Done,
            });
        exits.max().unwrap_or(Exit::Done)
    }

    /// Each result for people, and a line that sums them up.
    pub(super) fn to_text(&self, is_dry_run: bool) -> String {
        let mut page = String::new();
        let mut counts = BTreeMap::<Outcome, usize>::new();
        for result in &self.results {
            *counts.entry(result.delivery.outcome).or_default() += 1;
            page += &result.to_text(is_dry_run);
        }
        page += &text::count(self.results.len(), "result");
        for (outcome, count) in counts {
            page += &format!(", {count} {outcome}");
        }
        page += ".";
        if is_dry_run {
            page += " Nothing was changed.";
        } else if let Some(branch) = self.first_new_local_branch() {
            page += &format!(" Next: `git switch {branch}`, and replace each TODO.");
        }
        page + "\n"
    }

    fn first_new_local_branch(&self) -> Option<&str> {
        let first = self
            .results
            .iter()
            .find(|result| result.delivery.outcome == Outcome::Drafted)?;
        first.local_branch()
    }
}

impl ItemResult {
    fn to_text(&self, is_dry_run: bool) -> String {
        let delivery = &self.delivery;
        let mut text = format!(
            "{:9} {}: {}\n",
            delivery.outcome, self.source, delivery.reason
        );
        let details = [
            delivery.path.as_ref().map(ToString::to_string),
            delivery.pull_request.clone(),
            self.local_branch()
                .map(|branch| format!("on branch {branch}")),
        ];
        for detail in details.into_iter().flatten().chain(explanations(delivery)) {
            text += &format!("{:9} {detail}\n", "");
        }
        if is_dry_run && let Some(markdown) = &delivery.markdown {
            text += &format!("\n{markdown}\n");
        }
        text
    }

    /// The branch, unless a pull request is the better thing to name.
    fn local_branch(&self) -> Option<&str> {
        match self.delivery.pull_request {
            None => self.delivery.branch.as_deref(),
            Some(_) => None,
        }
    }
}

/// The lines that say what a report was matched by, what to do about it, and what it may be a twin of.
fn explanations(delivery: &Delivery) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(matched) = &delivery.matched {
        lines.push(match &matched.line {
            Some(line) => format!("matched by its error: {line}"),
            None => "matched by its fingerprint".to_owned(),
        });
    }
    if let (Some(advice), Some(entry)) = (&delivery.advice, &delivery.entry) {
        lines.extend(
            advice
                .notices
                .iter()
                .map(|notice| format!("note: {notice}")),
        );
        lines.extend(
            format!("fix: {}", advice.fix.trim())
                .lines()
                .map(str::to_owned),
        );
        lines.push(format!(
            "Not your problem? Run this again with `--not {}`.",
            entry.id.short()
        ));
    }
    lines.extend(delivery.twins.iter().map(describe));
    lines.iter().map(|line| text::harmless(line)).collect()
}

fn describe(twin: &Twin) -> String {
    let relation = match twin.relation {
        Relation::Close | Relation::Disputed => "may be the same as",
        Relation::Regression => "may be a regression of",
        Relation::Retired => "was the error of the retired",
    };
    let name = match (&twin.entry, twin.number, &twin.branch) {
        (Some(id), ..) => format!("entry {}", id.short()),
        (None, Some(number), _) => format!("draft #{number}"),
        (None, None, branch) => format!("draft on {}", branch.as_deref().unwrap_or_default()),
    };
    format!("{relation} {name}: {}", twin.title)
}
