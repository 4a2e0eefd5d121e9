//! `/pitfall set`, `unset`, `add` and `remove`.

use anyhow::Result;

use super::definition::{Answer, Command, Handler};
use crate::base::refusal::refuse;
use crate::front::bot::amendment::{self, Amended, Amendment, Verb};
use crate::front::bot::review::Review;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;
use crate::plan::FileChange;
use crate::plan::draft::TITLE_START;
use crate::snapshot::Prefix;
use crate::{git, text};

pub(super) const SET: Command = Command {
    usage: Usage::new(
        "set",
        "FIELD VALUE",
        "Set a field, the body or the slug; prose runs to the next command",
    )
    .echoing_words(2),
    handler: Handler::Amend(Verb::Set),
};

pub(super) const UNSET: Command = Command {
    usage: Usage::new("unset", "FIELD", "Remove a field").guarded_like(&["set", "remove"]),
    handler: Handler::Amend(Verb::Unset),
};

pub(super) const ADD: Command = Command {
    usage: Usage::new(
        "add",
        "FIELD VALUE",
        "Add to a list, such as tags or symptoms",
    )
    .echoing_words(2),
    handler: Handler::Amend(Verb::Add),
};

pub(super) const REMOVE: Command = Command {
    usage: Usage::new("remove", "FIELD VALUE", "Remove from a list").echoing_words(2),
    handler: Handler::Amend(Verb::Remove),
};

/// How often to start again after somebody else has pushed first.
const MAX_ATTEMPTS: usize = 3;

/// Makes the amendments in one commit.
pub(super) fn amend(session: &mut Session, amendments: &[Amendment]) -> Result<Answer> {
    let requested_by = session.requested_by();
    let pull = session.open_pull()?;
    for _ in 0..MAX_ATTEMPTS {
        if let Some(answer) = pull.commit(|review| attempt(review, amendments, &requested_by))? {
            return Ok(answer);
        }
        // The pull request's own record can lag behind a push, so the branch is asked.
        let review = &mut pull.review;
        if let Some(tip) = review.remote.client().tip(&review.pull.head.name)? {
            review.pull.head.sha = tip;
        }
        review.reload()?;
    }
    refuse!("the branch kept moving; comment again once the pushes have stopped")
}

/// Amends the commit under review. `None` when somebody else pushed first.
fn attempt(
    review: &mut Review,
    amendments: &[Amendment],
    requested_by: &str,
) -> Result<Option<Answer>> {
    let mut all = amendment::plan_change(&review.change, amendments, review.run.today)?;
    let stored = stored(&all);
    all.retain(Amended::is_changed);
    if all.is_empty() {
        let answer = format!("The entry says so already.{stored}");
        return Ok(Some(Answer::Done(answer)));
    }
    if !review.can_push() {
        let prefix = &review.remote.client().prefix;
        return Ok(Some(Answer::NotDone(as_patch(&all, prefix)?)));
    }

    let subjects: Vec<String> = all.iter().map(Amended::subject).collect();
    let message = format!("{}\n\n{requested_by}\n", subjects.join("; "));
    let files: Vec<FileChange> = all.iter().flat_map(Amended::files).collect();
    let title = new_title(review, &all);
    if !review.push(&message, &files)? {
        return Ok(None);
    }
    if let Some(title) = title {
        review.run.try_write("renamed the pull request", || {
            let client = review.remote.client();
            client.rename_pull(review.pull.number, &title)
        });
        review.pull.title = title;
    }
    let answer = format!("Committed as `{}`.{stored}", review.head().short());
    Ok(Some(Answer::Done(answer)))
}

/// The paragraphs that show what was stored, each after an empty line.
fn stored(all: &[Amended]) -> String {
    let mut paragraphs = Vec::new();
    for amended in all {
        if all.len() > 1 && amended.is_changed() {
            paragraphs.push(format!("**In {}:**", text::code_span(amended.old.slug())));
        }
        paragraphs.extend(amended.stored());
    }
    let paragraphs = paragraphs.iter();
    paragraphs.map(|text| format!("\n\n{text}")).collect()
}

fn as_patch(all: &[Amended], prefix: &Prefix) -> Result<String> {
    let mut patch = String::new();
    for amended in all {
        patch += &git::patch(&amended.old, &amended.new, prefix)?;
    }
    Ok(format!(
        "The bot cannot push to this branch, but its author can apply this with `git apply`.\n\n{}",
        text::code_block(&patch, "diff")
    ))
}

/// The pull request's title, if the entry that it is about has a new one.
fn new_title(review: &Review, all: &[Amended]) -> Option<String> {
    let is_about_one = review.change.entries().count() == 1;
    let amended = all.iter().find(|one| one.new.title() != one.old.title())?;
    let old = text::without_directives(&text::plain(amended.old.title()));
    let new = text::without_directives(&text::plain(amended.new.title()));
    if !old.is_empty() && review.pull.title.contains(&old) {
        return Some(review.pull.title.replacen(&old, &new, 1));
    }
    let is_new = review.change.base().by_id(amended.old.id()).is_none();
    let start = if is_new {
        TITLE_START
    } else {
        "Edit pitfall: "
    };
    is_about_one.then(|| format!("{start}{new}"))
}
