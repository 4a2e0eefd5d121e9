//! `pitfall search`.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde::Serialize;

use super::console::Console;
use super::context::Context;
use super::exit::Exit;
use super::input::{read_named, text_of};
use super::label;
use super::output::Output;
use crate::base::refusal::refuse;
use crate::base::{date, encoding, limits};
use crate::registry::Registry;
use crate::search::{self, Filter, Method, Ranker};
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

const MAX_SYMPTOM_CHARS: usize = 100;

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
        let registry = Arc::new(context.registry()?);
        let ranker = self
            .embedding
            .ranker(context, registry.clone(), self.ranker)?;
        let filter = Filter {
            category: self.category,
            tag: self.tag,
            model: self.model,
        };
        let hits = ranker.search(&query, &filter, self.limit as usize)?;
        // The process is about to end, and the system frees a large index faster.
        std::mem::forget(ranker);

        let answer = Answer::new(&registry, hits, date::today()?);
        if self.output.is_json() {
            context.console.json(Found {
                hits: answer.hits.iter().map(HitView::record).collect(),
                withheld: answer.withheld.iter().map(|hit| &hit.entry).collect(),
            })?;
        } else {
            context.console.print(&page(&answer))?;
        }
        Ok(Exit::Done)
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
            [] | ["-"] => piped_query(console),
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

fn piped_query(console: Console) -> Result<String> {
    let stdin = Path::new("-");
    match read_named(stdin, limits::QUERY)? {
        Some(bytes) => Ok(text_of(stdin, encoding::decode_document(bytes), console)),
        None => refuse!(
            "the query is larger than {}; give the lines around the error, as `tail -n 200` would",
            limits::QUERY
        ),
    }
}

fn page(answer: &Answer) -> String {
    let mut page = String::from(match answer.conclusion() {
        Conclusion::Known => "",
        Conclusion::KnownButWithheld => {
            "An entry matches, but is withheld. Any others are guesses.\n\n"
        }
        Conclusion::Guesses => "Nothing known matches. These are guesses:\n\n",
        Conclusion::Nothing => "Nothing known matches.\n",
    });
    for hit in answer
        .withheld
        .iter()
        .filter(|hit| hit.confidence == Confidence::Strong)
    {
        page += &format!(
            "{:7}{}\n       ! {}\n",
            hit.confidence.name(),
            hit.entry.path,
            hit.entry
        );
    }
    for hit in &answer.hits {
        page += &format!(
            "{:7}{}\n",
            hit.confidence.name(),
            label::of_view(&hit.entry)
        );
        for line in details(hit).iter().flat_map(|detail| detail.lines()) {
            page += &format!("       {line}\n");
        }
    }
    page
}

/// What stands under a hit's title. A guess does not get its fix printed.
fn details(hit: &HitView) -> Vec<String> {
    let mut details = vec![hit.entry.path().to_string()];
    let matched = match &hit.matched.symptom {
        Some(symptom) => text::excerpt(symptom, MAX_SYMPTOM_CHARS),
        None => hit.matched.terms.join(", "),
    };
    if !matched.is_empty() {
        details.push(format!("matched: {matched}"));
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
    if hit.confidence == Confidence::Strong {
        details.push(format!("fix: {}", hit.entry.fix().trim()));
    }
    details
}
