//! `pitfall replay`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::context::Context;
use super::exit::Exit;
use super::input::text_of;
use super::output::Output;
use super::search::Embedding;
use crate::base::{date, files, limits};
use crate::git::Git;
use crate::registry::Registry;
use crate::search::replay::{self, Case, Document, Finished, Judgment, Row, Summary, Verdict};
use crate::search::{Method, Ranker};
use crate::text;

const MAX_QUERY_LENGTH: usize = 56;
const HEADINGS: [&str; 6] = ["verdict", "place", "recall", "nDCG", "MRR", "query"];

/// Tell whether search got better or worse on queries whose right answers are known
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
        let name = self.judgments.display().to_string();
        let decoded = files::read_text(&self.judgments, limits::DOCUMENT)?;
        let text = text_of(&self.judgments, decoded, context.console);
        match Finished::parse(&name, &text)? {
            Some(finished) => self.summarise(context, &finished),
            None => self.replay(context, &replay::judgments(&name, &text)?),
        }
    }

    fn summarise(&self, context: &Context, finished: &Finished) -> Result<Exit> {
        if self.output.is_json() {
            context.console.document(&finished.document)?;
        } else {
            context.console.print(&report(&finished.summary))?;
        }
        let regressed = finished.summary.count(Verdict::Regressed);
        Ok(Exit::findings_if(regressed > 0))
    }

    fn replay(&self, context: &Context, judgments: &[Judgment]) -> Result<Exit> {
        let head = Arc::new(context.registry()?);
        let baseline = Ranker::lexical(self.base_registry(context, &head)?, date::today()?);
        let candidate = self.embedding.ranker(context, head, self.candidate)?;
        let depth = self.limit.into();
        let cases = replay::run(judgments, &baseline, &candidate, depth)?;
        for id in cases.iter().filter_map(Case::unknown_id) {
            context.console.note(&format!(
                "error: {} expects {}, which names no entry; correct it",
                self.judgments.display(),
                text::quote(id)
            ));
        }
        let summary = Summary::of(&cases);
        if self.output.is_json() {
            let document = Document::new(&cases, &baseline, &candidate, depth)?;
            context.console.document(&serde_json::to_value(document)?)?;
        } else {
            context.console.print(&report(&summary))?;
        }
        // Unreplayable fails too, or judgments that name no entry would pass for ever.
        let fails = matches!(
            summary.conclusion.verdict,
            Verdict::Regressed | Verdict::Unreplayable
        );
        Ok(Exit::findings_if(fails))
    }

    /// The entries of `--base` under the work tree's policy, or else the work tree itself.
    fn base_registry(&self, context: &Context, head: &Arc<Registry>) -> Result<Arc<Registry>> {
        let Some(revision) = &self.base else {
            return Ok(head.clone());
        };
        let git = Git::open(&context.root()?)?;
        let snapshot = git.snapshot(&git.resolve(revision)?)?;
        Ok(Arc::new(Registry::new(snapshot, head.policy.clone())))
    }
}

/// A table of the cases that are not unchanged, worst first, and then the conclusion.
fn report(summary: &Summary) -> String {
    let mut rows: Vec<&Row> = summary.rows.iter().collect();
    rows.retain(|row| row.verdict != Verdict::Unchanged);
    rows.sort_by_key(|row| row.verdict);

    let mut report = String::new();
    if !rows.is_empty() {
        report += &table_line(HEADINGS.map(str::to_owned));
    }
    for row in rows {
        report += &table_line(cells(row));
    }
    report + &conclusion_line(summary)
}

fn table_line([verdict, place, recall, ndcg, mrr, query]: [String; 6]) -> String {
    format!("{verdict:13} {place:9} {recall:13} {ndcg:13} {mrr:13} {query}\n")
}

fn cells(row: &Row) -> [String; 6] {
    let place = |rank: Option<usize>| rank.map_or("-".to_owned(), |rank| rank.to_string());
    let change = |before: f64, after: f64| format!("{before:.2} -> {after:.2}");
    let before = &row.baseline;
    let after = &row.candidate;
    [
        row.verdict.to_string(),
        format!(
            "{} -> {}",
            place(before.first_rank),
            place(after.first_rank)
        ),
        change(before.metrics.recall_at_k, after.metrics.recall_at_k),
        change(before.metrics.ndcg_at_k, after.metrics.ndcg_at_k),
        change(before.metrics.mrr, after.metrics.mrr),
        text::excerpt(&row.label, MAX_QUERY_LENGTH),
    ]
}

fn conclusion_line(summary: &Summary) -> String {
    let moved = summary.count(Verdict::Regressed) + summary.count(Verdict::Improved);
    let queries = text::count(summary.rows.len(), "query");
    let conclusion = &summary.conclusion;
    let verdict = match &conclusion.reason {
        Some(reason) => format!("{} ({reason})", conclusion.verdict),
        None => conclusion.verdict.to_string(),
    };
    let recommendation = conclusion.recommendation;
    format!("{moved} of {queries} moved. Verdict: {verdict}. Recommendation: {recommendation}.\n")
}
