//! `pitfall replay`.

use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;

use super::search::Embedding;
use super::{Context, Exit, Output};
use crate::base::refusal::Refusal;
use crate::base::{date, files, limits};
use crate::git::Git;
use crate::registry::Registry;
use crate::search::replay::document::{self, Row};
use crate::search::replay::{self, Metrics, Verdict};
use crate::search::{Method, Ranker};
use crate::text;

/// Tell whether search got better or worse on judged queries
#[derive(clap::Args)]
#[command(after_help = "\
The baseline is always bm25. A regression in any query exits 1.

Examples:
  pitfall replay judgments.jsonl --candidate bm25 --base origin/main
  pitfall replay replay-from-gno.json")]
pub struct Args {
    /// JSON Lines of `query` and `expected_ids`, or a finished replay to summarise
    judgments: PathBuf,
    /// The ranker to try on the work tree
    #[arg(long, value_enum, default_value = "bm25")]
    candidate: Method,
    /// Run the baseline on the entries of this commit
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// How many results count
    #[arg(long, value_name = "K", default_value_t = replay::DEFAULT_DEPTH as u16, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    limit: u16,
    #[command(flatten)]
    embedding: Embedding,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let (name, text) = (
            self.judgments.display().to_string(),
            context.text_of(
                &self.judgments,
                files::read_text(&self.judgments, limits::DOCUMENT)?,
            ),
        );
        let (mut document, queries) = match serde_json::from_str::<Value>(&text) {
            Ok(document) if document.get("exportId").is_some() => (document, Vec::new()),
            _ => self.replay(context, &replay::judgments(&name, &text)?)?,
        };
        let rows =
            document::read(&mut document).map_err(|reason| Refusal(format!("{name}: {reason}")))?;
        if self.output.is_json() {
            context.console.document(&document)
        } else {
            context.console.print(&table(&document, &rows, &queries)?)
        }?;
        // Judgments that name no entry would otherwise pass for ever.
        let has_slip = !queries.is_empty() && document["verdict"] == "unreplayable";
        Ok(Exit::findings_if(
            has_slip || rows.iter().any(|row| row.verdict() == Verdict::Regressed),
        ))
    }

    fn replay(
        &self,
        context: &Context,
        judgments: &[replay::Judgment],
    ) -> Result<(Value, Vec<String>)> {
        let (head, today) = (Arc::new(context.registry()?), date::today()?);
        let base = match &self.base {
            None => head.clone(),
            Some(revision) => {
                let git = Git::open(&context.root()?)?;
                Arc::new(Registry::new(
                    git.snapshot(&git.resolve(revision)?)?,
                    head.policy.clone(),
                ))
            }
        };
        let (baseline, candidate) = (
            Ranker::lexical(base, today),
            self.embedding.ranker(context, head, self.candidate)?,
        );
        let cases = replay::run(judgments, &baseline, &candidate, self.limit.into())?;
        for id in cases.iter().filter_map(replay::Case::unknown_id) {
            context.console.note(&format!(
                "error: {} expects {}, which names no entry; correct it",
                self.judgments.display(),
                text::quote(id)
            ));
        }
        Ok((
            document::write(&cases, &baseline, &candidate, self.limit.into()),
            judgments
                .iter()
                .map(|judgment| judgment.query.clone())
                .collect(),
        ))
    }
}

/// A replay made elsewhere holds no queries, so its cases go by their ids.
fn table(document: &Value, rows: &[Row], queries: &[String]) -> Result<String> {
    let mut moved: Vec<(usize, &Row)> = rows
        .iter()
        .enumerate()
        .filter(|(_, row)| row.verdict() != Verdict::Unchanged)
        .collect();
    moved.sort_by_key(|(_, row)| row.verdict());
    let mut table = if moved.is_empty() {
        String::new()
    } else {
        format!(
            "{:13} {:9} {:13} {:13} {:13} query\n",
            "verdict", "place", "recall", "nDCG", "MRR"
        )
    };
    for (position, row) in &moved {
        let first = |rank: fn(&document::Qrel) -> Option<u64>| {
            row.qrels
                .iter()
                .filter(|qrel| qrel.relevance > 0)
                .filter_map(rank)
                .min()
                .map_or("-".to_owned(), |place| place.to_string())
        };
        let change = |metric: fn(&Metrics) -> f64| {
            format!(
                "{:.2} -> {:.2}",
                metric(&row.metrics.baseline),
                metric(&row.metrics.candidate)
            )
        };
        let place = format!(
            "{} -> {}",
            first(|qrel| qrel.baseline_rank),
            first(|qrel| qrel.candidate_rank)
        );
        let (verdict, query) = (
            format!("{:?}", row.verdict()).to_lowercase(),
            text::excerpt(queries.get(*position).unwrap_or(&row.case_id), 56),
        );
        writeln!(
            table,
            "{verdict:13} {place:9} {:13} {:13} {:13} {query}",
            change(|metrics| metrics.recall_at_k),
            change(|metrics| metrics.ndcg_at_k),
            change(|metrics| metrics.mrr)
        )?;
    }
    let reason = document["reason"]
        .as_str()
        .map(|reason| format!(" ({reason})"))
        .unwrap_or_default();
    let word = |key: &str| document[key].as_str().unwrap_or_default().replace('_', " ");
    Ok(format!(
        "{table}{} of {} moved. Verdict: {}{reason}. Recommendation: {}.\n",
        moved
            .iter()
            .filter(|(_, row)| row.verdict() != Verdict::Unreplayable)
            .count(),
        text::count(rows.len(), "query"),
        word("verdict"),
        word("recommendation")
    ))
}
