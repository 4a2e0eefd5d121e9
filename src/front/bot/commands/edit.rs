//! `/pitfall edit`, which opens a pull request with the amendments under it.

use anyhow::Result;

use super::definition::{Command, Handler};
use super::propose;
use crate::base::refusal::refuse;
use crate::front::bot::amendment::{Amended, Amendment};
use crate::front::bot::arguments::{Arguments, entry_name};
use crate::front::bot::session::Session;
use crate::front::bot::usage::Usage;
use crate::plan::lifecycle::{Rewrite, Step};

pub(super) const EDIT: Command = Command {
    usage: Usage::new(
        "edit",
        "ID",
        "Propose the set, unset, add and remove lines under it for a merged entry",
    )
    .guarded_like(&["retire", "supersede"])
    .mistaken_for(&["update", "change", "amend"]),
    handler: Handler::Edit,
};

/// Proposes amendments to the entry that `edit` names.
pub(super) fn edit(
    session: &mut Session,
    arguments: Arguments,
    amendments: &[Amendment],
) -> Result<String> {
    if amendments.is_empty() {
        refuse!(
            "say what to change on the lines under `/pitfall edit ID`, each as a command, such as `/pitfall set fix TEXT`"
        );
    }
    let [name] = arguments.words()?;
    let today = session.connection.run.today;
    let registry = session.remote()?.registry.clone();
    let entry = registry.find(entry_name(name)?)?;
    let amended = Amended::plan(entry, &registry, amendments, today)?;
    let mut paragraphs = amended.stored();
    let answer = if amended.is_changed() {
        let step = Step::Edit(Rewrite::new(entry, amended.new, today));
        propose::propose(session, &[name], step)?
    } else {
        "The entry says so already.".to_owned()
    };
    paragraphs.insert(0, answer);
    Ok(paragraphs.join("\n\n"))
}
