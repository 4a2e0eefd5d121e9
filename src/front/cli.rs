//! The command line: arguments in, text and an exit code out.

mod bot;
mod build;
mod chain;
mod changes;
mod check;
mod console;
mod context;
mod doctor;
mod edit;
mod exit;
mod explain;
mod help;
mod hook;
mod ingest;
mod init;
mod input;
mod install;
mod label;
mod lifecycle;
mod list;
mod manual;
mod mcp;
mod new;
mod output;
mod receipt;
mod rename_category;
mod replay;
mod reproduce;
mod run;
mod search;
mod serve;
mod show;
mod source;
mod spool;
mod stale;
mod stats;
mod terminal;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::console::Console;
use self::context::Context;
use self::exit::Exit;

use crate::text::secret;

/// Write, check and search a Git registry of pitfalls: errors, each with its cause and fix.
#[derive(Parser)]
#[command(name = "pitfall", version, after_help = AFTER_HELP)]
struct Cli {
    /// The registry's folder [default: the nearest one upward that holds pitfalls/, or the repository's only one]
    #[arg(
        long,
        global = true,
        value_name = "DIR",
        help_heading = "Global options"
    )]
    root: Option<PathBuf>,
    /// When to use colour; `auto` follows the terminal, NO_COLOR and CLICOLOR_FORCE
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Global options"
    )]
    color: clap::ColorChoice,
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  pitfall run -- make                    # Run a command, and get the fix if its error is known
  make 2>&1 | pitfall new --from -       # Start an entry for an error
  pitfall check --base origin/main       # Check this branch as a pull request
  pitfall ingest report.json --dry-run   # Show the draft that a report would become

Exit codes: 0 clean or done, 1 findings or refused input, 2 could not run.";

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Explain(explain::Args),
    New(new::Args),
    List(list::Args),
    Show(show::Args),
    Chain(chain::Args),
    Edit(edit::Args),
    Supersede(lifecycle::Supersede),
    Verify(lifecycle::Verify),
    Refute(lifecycle::Refute),
    Retire(lifecycle::Retire),
    #[command(alias = "unretire")]
    Restore(lifecycle::Restore),
    RenameCategory(rename_category::Args),
    Stale(stale::Args),
    Reproduce(reproduce::Args),
    Search(search::Args),
    Source(source::Args),
    Run(run::Args),
    Hook(hook::Args),
    Stats(stats::Args),
    Replay(replay::Args),
    Ingest(ingest::Args),
    Bot(bot::Args),
    Init(init::Args),
    Install(install::Args),
    Doctor(doctor::Args),
    Serve(serve::Args),
    Spool(spool::Args),
    Receipt(receipt::Args),
    Build(build::Args),
    Mcp(mcp::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// Runs the command line of this process, and gives its exit code.
pub fn run() -> ExitCode {
    let matches = help::with_groups(Cli::command()).try_get_matches();
    let cli = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(error) if secret::find(&error.to_string()).is_empty() => error.exit(),
        // clap quotes the argument that it could not use, so this goes through the masking console.
        Err(error) => {
            Console::new(clap::ColorChoice::Never).note(error.to_string().trim_end());
            return Exit::Failed.into();
        }
    };
    let context = Context {
        root: cli.root,
        console: Console::new(cli.color),
    };
    // These two speak only of a known error.
    if !matches!(cli.command, Command::Run(_) | Command::Hook(_)) {
        context.warn_of_policy_files();
    }
    match run_command(cli.command, &context) {
        Ok(exit) => exit.into(),
        Err(error) => {
            context.console.note(&format!("error: {error:#}"));
            Exit::of_error(&error).into()
        }
    }
}

fn run_command(command: Command, context: &Context) -> Result<Exit> {
    match command {
        Command::Check(args) => args.run(context),
        Command::Explain(args) => args.run(context),
        Command::New(args) => args.run(context),
        Command::List(args) => args.run(context),
        Command::Show(args) => args.run(context),
        Command::Chain(args) => args.run(context),
        Command::Edit(args) => args.run(context),
        Command::Supersede(args) => args.run(context),
        Command::Verify(args) => args.run(context),
        Command::Refute(args) => args.run(context),
        Command::Retire(args) => args.run(context),
        Command::Restore(args) => args.run(context),
        Command::RenameCategory(args) => args.run(context),
        Command::Stale(args) => args.run(context),
        Command::Reproduce(args) => args.run(context),
        Command::Search(args) => args.run(context),
        Command::Source(args) => args.run(context),
        Command::Run(args) => args.run(context),
        Command::Hook(args) => Ok(args.run(context)),
        Command::Stats(args) => args.run(context),
        Command::Replay(args) => args.run(context),
        Command::Ingest(args) => args.run(context),
        Command::Bot(args) => args.run(context),
        Command::Init(args) => args.run(context),
        Command::Install(args) => args.run(context),
        Command::Doctor(args) => args.run(context),
        Command::Serve(args) => args.run(context),
        Command::Spool(args) => args.run(context),
        Command::Receipt(args) => args.run(context),
        Command::Build(args) => args.run(context),
        Command::Mcp(args) => args.run(context),
        Command::Completions(args) => args.run(context, Cli::command()),
        Command::Man(args) => args.run(context, Cli::command()),
    }
}
