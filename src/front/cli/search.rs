//! `pitfall search`.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde::Serialize;

use super::console::Console;
use super::context::Context;
use super::exit::Exit;
use super::input::read_output;
use super::label;
use super::output::Output;
use crate::base::date;
use crate::base::refusal::refuse;
use crate::registry::Registry;
use crate::search::{self, Filter, Hit, Method, Ranker};
use crate::text;
use crate::view::{Answer, Conclusion, Confidence, HitRecord, HitView, Withheld};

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
    /// Show only entries that are this very error, and exit 1 if there is none
    #[arg(long)]
    strong: bool,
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

/// The option that chooses the model for searching by meaning.
#[derive(clap::Args)]
pub struct Embedding {
    /// For `vector` and `hybrid`: a model on Hugging Face, or a folder that holds one
    #[arg(long, value_name = "NAME|DIR", env = "PITFALL_EMBEDDING_MODEL", default_value = search::DEFAULT_MODEL)]
    embedding_model: String,
}

/// The JSON form of the result, which is a contract.
#[derive(Serialize)]
struct Found<'a> {
    hits: Vec<HitRecord<'a>>,
    withheld: Vec<&'a Withheld>,
}

const WRITE_IT: &str = "To start an entry for it: COMMAND 2>&1 | pitfall new --from -\n";
const MAX_LINE_CHARS: usize = 160;
/// How many guesses people are shown. Few are worth reading.
const MAX_GUESSES: usize = 3;

impl Embedding {
    /// A ranker that uses this model, if its method needs one.
    pub(super) fn ranker(
        &self,
        context: &Context,
        registry: Arc<Registry>,
        method: Method,
    ) -> Result<Ranker> {
        let show_progress = |line: &str| context.console.note(line);
        Ranker::new(
            registry,
            date::today()?,
            method,
            &self.embedding_model,
            &show_progress,
        )
    }
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let query = self.query(context.console)?;
        if query.trim().is_empty() {
            refuse!("the query is empty; if you piped a command in, add `2>&1` to it");
        }
        let (registry, hits) = self.search(context, &query)?;
        let mut answer = Answer::new(&registry, hits, date::today()?);
        if self.strong {
            answer.keep_strong();
        }
        if self.output.is_json() {
            context.console.json(Found {
                hits: answer.hits.iter().map(HitView::record).collect(),
                withheld: answer.withheld.iter().map(|hit| &hit.entry).collect(),
            })?;
        } else {
            context.console.print(&page(&answer))?;
        }
        Ok(Exit::findings_if(self.strong && answer.hits.is_empty()))
    }

    /// The hits, and a registry that holds their entries.
    fn search(&self, context: &Context, query: &str) -> Result<(Arc<Registry>, Vec<Hit>)> {
        let filter = Filter {
            category: self.category.clone(),
            tag: self.tag.clone(),
            model: self.model.clone(),
        };
        let limit = self.limit as usize;
        let library = context.library_with_lessons()?;
        if self.ranker == Method::Bm25 && filter.is_empty() {
            let found = search::look_up(&library, query, date::today()?, limit)?;
            return Ok((Arc::new(found.registry), found.hits));
        }
        let ranker = self
            .embedding
            .ranker(context, Arc::new(library.registry()?), self.ranker)?;
        let hits = ranker.search(query, &filter, limit)?;
        Ok((ranker.registry, hits))
    }

    fn query(&self, console: Console) -> Result<String> {
        let words: Vec<&str> = self
            .query
            .iter()
            .chain(&self.more_words)
            .map(String::as_str)
            .collect();
        match words[..] {
            [] if std::io::stdin().is_terminal() => {
                bail!("give the error to search for, in quotes, or pipe it in")
            }
            [] | ["-"] => read_output(Path::new("-"), console),
            [first, ..] if is_misspelt_option(first) => {
                bail!(
                    "there is no option {}; see --help, or put `--` before it to search for it",
                    text::quote(first)
                )
            }
            _ => Ok(words.join(" ")),
        }
    }
}

/// An error can start with a dash, as `-bash: …` does, but a single such word is meant as an option.
fn is_misspelt_option(word: &str) -> bool {
    let name = word.split('=').next().unwrap_or(word);
    name.starts_with('-')
        && !name.contains([' ', ':'])
        && std::env::args_os().all(|argument| argument != "--")
}

/// Matches in full or, if there are none, a few guesses in short.
fn page(answer: &Answer) -> String {
    match answer.conclusion() {
        Conclusion::Known => matches(answer),
        Conclusion::KnownButWithheld => {
            format!("An entry matches, but is withheld.\n\n{}", matches(answer))
        }
        Conclusion::Guesses => format!(
            "Nothing known matches. These entries share some words, but may be other problems:\n\n{}\n{WRITE_IT}",
            guesses(answer)
        ),
        Conclusion::Nothing => format!("Nothing known matches.\n{WRITE_IT}"),
    }
}

/// The entries that are the very error, each with its fix.
pub(super) fn matches(answer: &Answer) -> String {
    let mut page = String::new();
    for hit in answer
        .withheld
        .iter()
        .filter(|hit| hit.confidence == Confidence::Strong)
    {
        page += &item("strong", &hit.entry.path, &[format!("! {}", hit.entry)]);
    }
    for hit in answer
        .hits
        .iter()
        .filter(|hit| hit.confidence == Confidence::Strong)
    {
        page += &item("strong", &label::of_view(&hit.entry), &details(hit));
    }
    page
}

fn guesses(answer: &Answer) -> String {
    let best = answer.hits.iter().take(MAX_GUESSES);
    best.map(|hit| item("guess", &label::with_source(&hit.entry), &doubts(hit)))
        .collect()
}

fn item(confidence: &str, title: &str, details: &[String]) -> String {
    let mut item = format!("{confidence:7}{title}\n");
    for line in details.iter().flat_map(|detail| detail.lines()) {
        item += &format!("       {line}\n");
    }
    item
}

/// What stands under a match.
fn details(hit: &HitView) -> Vec<String> {
    let mut details = vec![label::place(&hit.entry)];
    if let Some(line) = &hit.matched.line {
        details.push(format!(
            "line {}: {}",
            line.number,
            text::excerpt(&line.text, MAX_LINE_CHARS)
        ));
    }
    match &hit.replaced {
        Some(Ok(old)) => details.push(format!("replaces: {}", label::of_view(old))),
        Some(Err(old)) => details.push(format!("replaces: {}", label::of_withheld(old))),
        None => {}
    }
    details.extend(
        hit.entry
            .notices()
            .iter()
            .map(|notice| format!("! {notice}")),
    );
    details.push(format!("fix: {}", hit.entry.fix().trim()));
    details.extend(hit.entry.reproduced().map(|run| run.to_string()));
    details
}

/// Why a guess that comes close is no match.
fn doubts(hit: &HitView) -> Vec<String> {
    if hit.entry.status().is_withdrawn() {
        return hit
            .entry
            .notices()
            .iter()
            .map(|notice| format!("! {notice}"))
            .collect();
    }
    match (&hit.matched.line, &hit.matched.reason) {
        (Some(line), Some(reason)) => vec![format!("close to line {}, but {reason}", line.number)],
        _ => Vec::new(),
    }
}
