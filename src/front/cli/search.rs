//! `pitfall search`.

use std::fmt::Write;
use std::io::IsTerminal;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde_json::json;

use super::read::label;
use super::{Context, Exit, Output, read_named};
use crate::base::refusal::refuse;
use crate::base::{date, encoding, limits};
use crate::registry::Registry;
use crate::search::{self, Filter, Method, Ranker};
use crate::text;

/// Find the entry for an error
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pitfall search 'fatal: no merge base'
  make 2>&1 | pitfall search -")]
pub struct Args {
    /// The error or a description; - or none reads it from standard input
    #[arg(allow_hyphen_values = true)]
    query: Option<String>,
    #[arg(hide = true)]
    more_words: Vec<String>,
    /// How to rank
    #[arg(long, value_enum, default_value = "bm25")]
    ranker: Method,
    /// The most hits to show
    #[arg(long, value_name = "N", default_value_t = 5, alias = "top-k", value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    /// Only this category
    #[arg(long)]
    category: Option<String>,
    /// Only entries with this tag
    #[arg(long)]
    tag: Option<String>,
    /// Leave out entries that are about other models than this one
    #[arg(long)]
    model: Option<String>,
    #[command(flatten)]
    embedding: Embedding,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub struct Embedding {
    /// For `vector` and `hybrid`: a model on Hugging Face, or a folder that holds one
    #[arg(long, value_name = "NAME|DIR", env = "PITFALL_EMBEDDING_MODEL", default_value = search::DEFAULT_MODEL)]
    embedding_model: String,
}

impl Embedding {
    pub(super) fn ranker(
        &self,
        context: &Context,
        registry: Arc<Registry>,
        method: Method,
    ) -> Result<Ranker> {
        Ranker::new(
            registry,
            date::today()?,
            method,
            &self.embedding_model,
            &|line| context.console.note(line),
        )
    }
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let words: Vec<&str> = self
            .query
            .iter()
            .chain(&self.more_words)
            .map(String::as_str)
            .collect();
        let query = match words[..] {
            [] if std::io::stdin().is_terminal() => {
                bail!("give the error to search for, in quotes, or pipe it in")
            }
            [] | ["-"] => piped_query(context)?,
            // An error can start with a dash, as in `-bash: …`, but a single such word is a misspelt option.
            [word, ..]
                if word.starts_with('-')
                    && !word.split('=').next().unwrap_or(word).contains([' ', ':'])
                    && std::env::args_os().all(|arg| arg != "--") =>
            {
                bail!(
                    "there is no option {}; see --help, or put `--` before it to search for it",
                    text::quote(word)
                )
            }
            _ => words.join(" "),
        };
        if query.trim().is_empty() {
            refuse!("the query is empty; if you piped a command in, add `2>&1` to it");
        }
        let (registry, today) = (Arc::new(context.registry()?), date::today()?);
        self.category
            .iter()
            .try_for_each(|name| registry.require_category(name))?;
        let ranker = self
            .embedding
            .ranker(context, registry.clone(), self.ranker)?;
        let hits = ranker.search(
            &query,
            &Filter {
                category: self.category,
                tag: self.tag,
                model: self.model,
            },
            self.limit as usize,
        )?;
        // The process is about to end, and the system frees a large index faster.
        std::mem::forget(ranker);
        if self.output.is_json() {
            let records: Vec<_> = hits
                .iter()
                .map(|hit| crate::view::legacy::hit_record(hit, &registry, today))
                .collect();
            return context
                .console
                .json(json!({"hits": records}))
                .map(|()| Exit::Done);
        }
        let mut page = match () {
            () if hits.iter().any(|hit| hit.is_strong) => String::new(),
            () if hits.is_empty() => "Nothing known matches.\n".to_owned(),
            () => "Nothing known matches. These are guesses:\n\n".to_owned(),
        };
        for hit in &hits {
            let entry = &registry.entries[hit.entry];
            writeln!(page, "{:7}{}", hit.confidence(), label(entry))?;
            let matched = hit.symptom.as_ref().map_or_else(
                || hit.terms.join(", "),
                |symptom| text::excerpt(symptom, 100),
            );
            let via = hit
                .via
                .map(|old| format!("replaces: {}", label(&registry.entries[old])));
            let fix = hit
                .is_strong
                .then(|| format!("fix: {}", entry.fix().trim()));
            let notices = crate::view::legacy::notices(&registry, hit.entry, today)
                .into_iter()
                .map(|notice| format!("! {notice}"));
            let details = [
                Some(entry.path().to_string()),
                (!matched.is_empty()).then(|| format!("matched: {matched}")),
                via,
            ];
            for detail in details.into_iter().flatten().chain(notices).chain(fix) {
                page.extend(detail.lines().map(|line| format!("       {line}\n")));
            }
        }
        context.console.print(&page).map(|()| Exit::Done)
    }
}

fn piped_query(context: &Context) -> Result<String> {
    match read_named("-".as_ref(), limits::QUERY)? {
        Some(bytes) => Ok(context.text_of("-".as_ref(), encoding::decode_document(bytes))),
        None => refuse!(
            "the query is larger than {}; give the lines around the error, as `tail -n 200` would",
            limits::QUERY
        ),
    }
}
