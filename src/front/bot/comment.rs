//! Carrying out one comment's commands in order, and answering them in one reply.

use anyhow::Result;

use super::commands::{self, Answer};
use super::connection::Connection;
use super::event::PostedComment;
use super::queue;
use super::session::Session;
use super::syntax::Line;
use crate::base::refusal::Refusal;
use crate::finding::render::github::{inert, sentence};
use crate::github::{CommentId, Reaction};
use crate::plan::marker::{Marker, Reply};
use crate::publish::Thread;
use crate::text;

const MAX_COMMANDS: usize = 20;
const MAX_ECHO_CHARS: usize = 60;

/// What has come of a comment's commands so far.
#[derive(Default)]
struct Progress {
    /// The paragraphs of the reply.
    answers: Vec<String>,
    /// How many batches have been carried out, in this run or an earlier one.
    done: usize,
    /// Whether a batch was not carried out, which stops those after it.
    is_stopped: bool,
    /// The cause, if it was no fault of the command's, so that another run may do better.
    failure: Option<anyhow::Error>,
}

/// Carries out a comment's commands, unless an earlier run has.
pub(super) fn answer(
    connection: &Connection,
    posted: &PostedComment,
    lines: &[Line],
) -> Result<()> {
    let thread = Thread::load(&connection.client, posted.number)?;
    let Some(done) = batches_done(&thread, posted.comment.id) else {
        connection
            .run
            .note("The comment has been answered already.");
        return Ok(());
    };
    let mut session = Session::new(connection, posted, thread);
    let mut progress = Progress {
        done,
        ..Progress::default()
    };
    let batches = commands::batches(&lines[..lines.len().min(MAX_COMMANDS)]);
    for batch in batches.iter().skip(done) {
        let answer = progress.carry_out(&mut session, batch);
        progress.answers.push(format!("{}: {answer}", echo(batch)));
    }
    if lines.len() > MAX_COMMANDS {
        progress.answers.push(format!(
            "Only the first {MAX_COMMANDS} commands of a comment are read."
        ));
    }

    let published = session.publish_review();
    reply(&mut session, posted.comment.id, &progress)?;
    if posted.comment.is_opening() {
        // An issue that says more than its command is left for a person to read.
        if !progress.is_stopped && posted.comment.text().trim().lines().count() == 1 {
            connection.run.try_write("closed the issue", || {
                connection.client.close_issue(posted.number)
            });
        }
    } else if session
        .loaded_pull()
        .is_none_or(|pull| pull.review.pull.is_open())
    {
        let reaction = if progress.is_stopped {
            Reaction::Confused
        } else {
            Reaction::ThumbsUp
        };
        connection.run.try_write("reacted to the comment", || {
            connection.client.react(posted.comment.id, reaction)
        });
    }
    if progress.failure.is_none() && session.has_outdated_queue() {
        queue::refresh_after_command(connection);
    }
    match progress.failure {
        Some(failure) => Err(failure),
        None => published,
    }
}

/// How many of a comment's batches were carried out by runs that failed part-way, and must not be
/// carried out again. `None` when a run has answered the comment in full.
fn batches_done(thread: &Thread, comment: CommentId) -> Option<usize> {
    let mut done = 0;
    for own in thread.own() {
        if let Marker::Reply(reply) = &own.marker
            && reply.comment == comment.0
        {
            done = done.max(reply.failed_after?);
        }
    }
    Some(done)
}

impl Progress {
    /// Carries a batch out, and gives its answer.
    fn carry_out(&mut self, session: &mut Session, batch: &[Line]) -> String {
        // A later command may count on an earlier one, as `merge` does on `set`.
        if self.is_stopped {
            return "Not done, because of the command before it.".to_owned();
        }
        let why = match commands::carry_out(session, batch) {
            Ok(Answer::Done(answer)) => {
                self.done += 1;
                return answer;
            }
            Ok(Answer::NotDone(why)) => why,
            Err(error) => {
                let why = inert(&sentence(&format!("{error:#}")));
                if !error.is::<Refusal>() {
                    self.failure = Some(error);
                }
                why
            }
        };
        self.is_stopped = true;
        format!("**Not done.** {why}")
    }
}

/// The commands of a batch, as its answer repeats them.
fn echo(batch: &[Line]) -> String {
    let echoes = batch
        .iter()
        .map(|line| text::code_span(&text::excerpt(&commands::echo(line), MAX_ECHO_CHARS)));
    echoes.collect::<Vec<_>>().join(", ")
}

/// Posts the reply, unless it would only repeat an earlier run's word of the same failure.
fn reply(session: &mut Session, comment: CommentId, progress: &Progress) -> Result<()> {
    let accepted = session.loaded_pull().map(|pull| pull.accepted());
    let marker = Marker::Reply(Reply {
        comment: comment.0,
        failed_after: progress.failure.is_some().then_some(progress.done),
        acknowledged: accepted.unwrap_or_default().to_vec(),
    });
    if session.thread.own().iter().any(|own| own.marker == marker) {
        return Ok(());
    }
    let text = progress.answers.join("\n\n");
    let run = session.connection.run;
    run.write(&format!("replied:\n{text}"), || {
        session.thread.post(marker, &text)
    })?;
    Ok(())
}
