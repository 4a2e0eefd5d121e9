//! `/pitfall set`, `add` and `remove`.

use anyhow::Result;

use super::definition::{Answer, Command, Handler};
use crate::base::refusal::refuse;
use crate::front::bot::amendment::{Amended, Amendment, Verb};
use crate::front::bot::review::Review;
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;
use crate::{git, text};

pub(super) const SET: Command = Command {
    usage: Usage::new(
        "set",
        "FIELD VALUE",
        "Set a field; a long value can follow in a code block",
    )
    .echoing_words(2),
    handler: Handler::Amend(Verb::Set),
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
    let amended = Amended::plan(&review.change, amendments, review.run.today)?;
    if amended.keys.is_empty() && !amended.is_moved() {
        return Ok(Some(Answer::Done("The entry says so already.".to_owned())));
    }
    if !review.can_push() {
        let patch = text::code_block(&git::patch(&amended.old, &amended.new)?, "diff");
        let advice =
            "The bot cannot push to this branch, but its author can apply this with `git apply`.";
        return Ok(Some(Answer::NotDone(format!("{advice}\n\n{patch}"))));
    }

    let subject = match amended.keys.as_slice() {
        [] => format!("Move {} to its category", amended.old.slug()),
        keys => format!("Change {} in {}", keys.join(", "), amended.old.slug()),
    };
    let subject = text::without_directives(&text::plain(&subject));
    let new_path = amended
        .is_moved()
        .then(|| text::code_span(amended.new.path()));
    let files = amended.files();
    if !review.push(&format!("{subject}\n\n{requested_by}\n"), &files)? {
        return Ok(None);
    }
    let mut answer = format!("Committed as `{}`.", review.head().short());
    if let Some(path) = new_path {
        answer += &format!(" The file is now {path}.");
    }
    Ok(Some(Answer::Done(answer)))
}
