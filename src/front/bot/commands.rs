//! The comment commands: the table of them, and the one way in, where permission is decided.
//!
//! To add one, write a file that defines its [`Command`], and list that in [`COMMANDS`].

mod acknowledge;
mod amend;
mod check;
mod close;
mod definition;
mod draft;
mod duplicate;
mod edit;
mod help;
mod merge;
mod propose;
mod ready;
mod reject_sender;
mod reopen;
mod reproduce;
mod search;
mod split;

use anyhow::Result;

pub(super) use self::definition::Answer;
use self::definition::{Command, Handler};
use super::amendment::Amendment;
use super::arguments::{Arguments, split_first_word};
use super::permission;
use super::session::Session;
use super::syntax::{self, Line, PREFIX};
use super::usage::Echo;
use crate::base::refusal::refuse;
use crate::text::{self, quote};

/// Every command, in the order in which `/pitfall help` lists them.
const COMMANDS: &[Command] = &[
    help::HELP,
    search::SEARCH,
    draft::DRAFT,
    check::CHECK,
    reproduce::REPRODUCE,
    amend::SET,
    amend::UNSET,
    amend::ADD,
    amend::REMOVE,
    ready::READY,
    merge::MERGE,
    close::REJECT,
    reject_sender::REJECT_SENDER,
    duplicate::DUPLICATE,
    split::SPLIT,
    reopen::REOPEN,
    edit::EDIT,
    propose::SUPERSEDE,
    propose::RETIRE,
    propose::RESTORE,
    propose::VERIFY,
    propose::REFUTE,
    acknowledge::ACK_UNSAFE,
];

/// The lines of a comment that get an answer.
///
/// A command in the middle of a line gets one only if it exists, and the comment has no other.
pub(super) fn in_comment(comment: &str) -> Vec<Line> {
    let lines = syntax::parse(comment).into_iter();
    let (misplaced, lines): (Vec<Line>, Vec<Line>) = lines.partition(|line| line.is_misplaced);
    if !lines.is_empty() {
        return lines;
    }
    let mut misplaced = misplaced.into_iter();
    Vec::from_iter(misplaced.find(|line| command_of(line).is_some()))
}

/// The lines of a new issue that get an answer: the `verify` that it starts with, as the site's
/// "This worked" writes it. Any other command there may be a quotation, and is left alone.
pub(super) fn in_new_issue(text: &str) -> Vec<Line> {
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    let mut lines = syntax::parse(first_line);
    lines.retain(|line| !line.is_misplaced && matches!(handler_of(line), Some(Handler::Confirm)));
    lines
}

/// Whether one of the lines is `/pitfall reproduce`.
pub(super) fn asks_to_reproduce(lines: &[Line]) -> bool {
    let mut commands = lines.iter().filter_map(command_of);
    commands.any(|command| command.usage.name == reproduce::REPRODUCE.usage.name)
}

/// Divides a comment's lines into the batches that are carried out and answered as one.
///
/// Amendments that follow each other make one commit, or one pull request if `edit` leads them.
/// Confirmations make one pull request, in the place of the last of them. Any other line stands alone.
pub(super) fn batches(lines: &[Line]) -> Vec<Vec<Line>> {
    let mut batches: Vec<Vec<Line>> = Vec::new();
    let is_continued = |first: &Line, second: &Line| {
        matches!(handler_of(first), Some(Handler::Amend(_) | Handler::Edit))
            && matches!(handler_of(second), Some(Handler::Amend(_)))
    };
    let is_confirmation = |line: &Line| matches!(handler_of(line), Some(Handler::Confirm));
    for run in lines.chunk_by(is_continued) {
        let mut batch = Vec::new();
        if is_confirmation(&run[0])
            && let Some(earlier) = batches.iter().position(|batch| is_confirmation(&batch[0]))
        {
            batch = batches.remove(earlier);
        }
        batch.extend_from_slice(run);
        batches.push(batch);
    }
    batches
}

/// Carries out one batch.
pub(super) fn carry_out(session: &mut Session, batch: &[Line]) -> Result<Answer> {
    let mut amendments = Vec::new();
    let mut edited = None;
    let mut confirmed = Vec::new();
    for line in batch {
        let command = authorised_command(session, line)?;
        let arguments = Arguments::new(&command.usage, line);
        match command.handler {
            Handler::Run(run) => return run(session, arguments).map(Answer::Done),
            Handler::Help => {
                return help::list(COMMANDS, &session.connection.config).map(Answer::Done);
            }
            Handler::Amend(verb) => amendments.push(Amendment::parse(verb, arguments)?),
            Handler::Edit => edited = Some(arguments),
            Handler::Confirm => confirmed.extend(arguments.list()?),
        }
    }
    if let Some(entry) = edited {
        return edit::edit(session, entry, &amendments).map(Answer::Done);
    }
    if !confirmed.is_empty() {
        return propose::verify(session, &confirmed).map(Answer::Done);
    }
    amend::amend(session, &amendments)
}

/// As much of a line as its answer repeats.
pub(super) fn echo(line: &Line) -> String {
    match command_of(line).map(|command| command.usage.echo) {
        Some(Echo::Words(count)) => {
            let words: Vec<&str> = line.text.split_whitespace().take(count).collect();
            words.join(" ").trim_end_matches(':').to_owned()
        }
        Some(Echo::WholeLine) | None => line.text.clone(),
    }
}

/// The command that a line names, if the comment's author may give it.
fn authorised_command(session: &mut Session, line: &Line) -> Result<&'static Command> {
    if line.is_hidden {
        refuse!(
            "an HTML tag in the command above hides this one from readers; put that tag in backticks"
        );
    }
    let Some(command) = command_of(line) else {
        let (name, _) = split_first_word(&line.text);
        let advice = match command_meant_by(name) {
            Some(meant) => format!("did you mean `{PREFIX} {meant}`?"),
            None => format!("`{PREFIX} help` lists them"),
        };
        refuse!("there is no command {}; {advice}", quote(name));
    };
    if line.is_misplaced {
        refuse!(
            "a command has to start its line; if you meant one, comment `{}` on a line of its own",
            command.usage.synopsis()
        );
    }
    let needed = command.usage.role(&session.connection.config);
    if !session.author_has(needed)? {
        if session.connection.denies(&session.author()) {
            refuse!(
                "this registry does not take commands from this account; ask its maintainers why"
            );
        }
        refuse!("{}", permission::refusal(needed));
    }
    Ok(command)
}

fn command_of(line: &Line) -> Option<&'static Command> {
    let (name, _) = split_first_word(&line.text);
    COMMANDS
        .iter()
        .find(|command| command.usage.name.eq_ignore_ascii_case(name))
}

/// The command that an unknown name is another word for, or a misspelling of.
fn command_meant_by(name: &str) -> Option<&'static str> {
    let usages = || COMMANDS.iter().map(|command| &command.usage);
    let name = name.to_lowercase();
    match usages().find(|usage| usage.mistaken_names.contains(&name.as_str())) {
        Some(usage) => Some(usage.name),
        None => text::closest(&name, usages().map(|usage| usage.name)),
    }
}

/// What would carry a line out. A hidden line has nothing, so it is refused by itself.
fn handler_of(line: &Line) -> Option<Handler> {
    let command = command_of(line).filter(|_| !line.is_hidden)?;
    Some(command.handler)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::registry::policy::config::Config;

    #[test]
    fn the_configuration_can_set_the_role_of_every_command() {
        for command in COMMANDS {
            let name = command.usage.name;
            let text = format!("version: 1\nbot:\n  commands:\n    {name}: admin\n");
            let parsed = Config::parse("pitfall.yml", text);
            assert!(
                parsed.is_ok(),
                "add `{name}` to the commands in schemas/config.schema.json"
            );
        }
    }
}
