//! `/pitfall search`.

use anyhow::Result;

use super::definition::{Command, Handler};
use crate::front::bot::arguments::Arguments;
use crate::front::bot::links;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;
use crate::search::{Filter, Ranker};
use crate::view::{Answer, Conclusion, Confidence};

pub(super) const SEARCH: Command = Command {
    usage: Usage::new("search", "TEXT", "Find the entries for an error")
        .for_anyone()
        .echoing_words(1),
    handler: Handler::Run(search),
};

const MAX_HITS: usize = 5;
const MAX_LISTED: usize = 3;

fn search(session: &mut Session, arguments: Arguments) -> Result<String> {
    let query = arguments.value()?;
    let today = session.connection.run.today;
    let remote = session.remote()?;
    let hits = Ranker::lexical(remote.registry.clone(), today).search(
        &query,
        &Filter::default(),
        MAX_HITS,
    )?;
    let answer = Answer::new(&remote.registry, hits, today);
    let (heading, listed) = match answer.conclusion() {
        Conclusion::Known => ("These entries match.", Confidence::Strong),
        Conclusion::KnownButWithheld => (
            "An entry matches, but may not be shown.",
            Confidence::Strong,
        ),
        Conclusion::Guesses => (
            "Nothing known matches. These are guesses.",
            Confidence::Weak,
        ),
        Conclusion::Nothing => ("Nothing known matches.", Confidence::Strong),
    };

    let mut text = format!("{heading}\n");
    for hit in answer
        .hits
        .iter()
        .filter(|hit| hit.confidence == listed)
        .take(MAX_LISTED)
    {
        text += &format!("\n- {}", links::to_entry(remote, &hit.entry));
    }
    for hit in answer
        .withheld
        .iter()
        .filter(|hit| hit.confidence == Confidence::Strong)
    {
        text += &format!("\n- {}", links::to_withheld(remote, &hit.entry));
    }
    Ok(text)
}
