//! `pitfall run`.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;

use anyhow::Result;

use super::check::step_summary;
use super::context::{Context, current_folder};
use super::exit::Exit;
use crate::advice::{self, Adviser, Diagnosis, WatchedCommand};
use crate::base::date;
use crate::front::run::{self, Finished, report};
use crate::text;

/// The exit codes with which a shell says that a command is missing, or cannot be run.
const NOT_FOUND: i32 = 127;
const NOT_EXECUTABLE: i32 = 126;

/// Run a command and, if it fails with a known error, show the fix
#[derive(clap::Args)]
#[command(after_help = "\
The command's output, signals and exit code pass through unchanged. The advice goes to standard error.
An unknown error is kept on this machine, redacted, for `pitfall new --last`.

Examples:
  pitfall run -- npm ci
  pitfall run -- sh -c 'make && make test'")]
pub struct Args {
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    words: Vec<OsString>,
}

impl Args {
    /// Ends the process as the command ended.
    pub(super) fn run(self, context: &Context) -> ! {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        let finished = run::run(command).unwrap_or_else(|error| {
            let program = text::quote(&self.words[0].to_string_lossy());
            let mut message = format!("pitfall: cannot run {program}: {error}");
            if program.contains(' ') {
                message += "; for a line of shell, use `pitfall run -- sh -c 'LINE'`";
            }
            context.console.note(&message);
            let is_missing = error.kind() == ErrorKind::NotFound;
            std::process::exit(if is_missing {
                NOT_FOUND
            } else {
                NOT_EXECUTABLE
            })
        });
        if let Some(error) = finished.write_failure() {
            context.console.note(&format!(
                "pitfall: cannot pass the command's output on: {error}"
            ));
            if !run::has_failed(finished.status) {
                std::process::exit(Exit::Failed as i32);
            }
        }
        // Whatever goes wrong with the lookup, the command's result stands.
        let looked_up = catch_unwind(AssertUnwindSafe(|| self.follow_up(context, &finished)));
        if let Ok(Err(error)) = looked_up
            && !finished.status.success()
        {
            tell(
                context,
                &finished,
                &format!("pitfall: this error was not looked up: {error:#}"),
            );
        }
        run::exit_like(finished.status)
    }

    fn follow_up(&self, context: &Context, finished: &Finished) -> Result<()> {
        let today = date::today()?;
        let watched = WatchedCommand::new(&current_folder()?, &self.words);
        if finished.status.success() {
            watched.record_success(today);
        }
        if !run::has_failed(finished.status) {
            return Ok(());
        }
        let output = finished.output();
        if output.trim().is_empty() {
            return Ok(());
        }
        let adviser = context
            .reach()
            .and_then(|reach| Adviser::open(&reach, today));
        let diagnosis = adviser.and_then(|adviser| adviser.diagnose(&output));
        if let Ok(Diagnosis::Known(briefs)) = &diagnosis
            && let Some(brief) = briefs.first()
        {
            watched.record_advice(brief, today);
            tell(context, finished, &format!("\n{}", report::lines(brief)));
            if context.console.in_workflow {
                context
                    .console
                    .command_to_runner(&report::annotation(brief));
                step_summary(context, &report::summary(brief));
            }
            return Ok(());
        }
        if !matches!(diagnosis, Ok(Diagnosis::Withheld)) {
            // An error that cannot be kept is no reason to add to the command's output.
            let _ = advice::keep_unknown(&output, today);
        }
        diagnosis.map(drop)
    }
}

/// Prints on standard error, after any line that the command left unfinished.
fn tell(context: &Context, finished: &Finished, words: &str) {
    let line_end = if finished.ends_within_line() {
        "\n"
    } else {
        ""
    };
    context.console.note(&format!("{line_end}{words}"));
}
