//! The command line: arguments in, text and an exit code out.

mod bot;
mod build;
mod check;
mod console;
mod explain;
mod ingest;
mod init;
mod lifecycle;
mod manual;
mod mcp;
mod new;
mod read;
mod receipt;
mod replay;
mod search;
mod serve;
mod spool;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use clap::{Parser, Subcommand, ValueEnum};
use console::Console;

use crate::base::limits::{self, Limit};
use crate::base::refusal::Refusal;
use crate::base::{encoding, files};
use crate::registry::{self, Registry};
use crate::text::secret;

/// Keeps a Git registry of pitfalls trustworthy and growing.
#[derive(Parser)]
#[command(name = "pitfall", version, after_help = AFTER_HELP)]
struct Cli {
    /// The registry's folder [default: the nearest one upward that holds pitfalls/]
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
  pitfall check --base origin/main       Judge this branch as a pull request
  pitfall ingest report.json --dry-run   Show the draft that a report would become
  make 2>&1 | pitfall search -           Find the entry for an error

Exit codes: 0 clean or done, 1 findings or refused input, 2 could not run.";

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Explain(explain::Args),
    New(new::Args),
    List(read::List),
    Show(read::Show),
    Chain(read::Chain),
    Supersede(lifecycle::Supersede),
    Verify(lifecycle::Verify),
    Refute(lifecycle::Refute),
    Retire(lifecycle::Retire),
    Stale(lifecycle::Stale),
    Search(search::Args),
    Replay(replay::Args),
    Ingest(ingest::Args),
    Bot(bot::Args),
    Init(init::Args),
    Serve(serve::Args),
    Spool(spool::Args),
    Receipt(receipt::Args),
    Build(build::Args),
    Mcp(mcp::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done = 0,
    Findings = 1,
    Failed = 2,
}

impl Exit {
    fn findings_if(found: bool) -> Self {
        if found { Self::Findings } else { Self::Done }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Human,
    Json,
}

#[derive(clap::Args)]
struct Output {
    /// How to print the result
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

impl Output {
    fn is_json(&self) -> bool {
        self.format == Format::Json
    }
}

/// What every command is given.
struct Context {
    root: Option<PathBuf>,
    console: Console,
}

impl Context {
    fn root(&self) -> Result<PathBuf> {
        let root = self.root_or_here()?;
        let place = if self.root.is_some() {
            format!("in {}", root.display())
        } else {
            "here or above".to_owned()
        };
        ensure!(
            holds_registry(&root),
            "there is no pitfalls/ folder {place}; give the registry with --root, or start one with `pitfall init`"
        );
        Ok(root)
    }

    /// For commands that can do without entries on disk.
    fn root_or_here(&self) -> Result<PathBuf> {
        if let Some(root) = &self.root {
            ensure!(root.is_dir(), "--root {} is not a folder", root.display());
            return Ok(root.clone());
        }
        let here =
            std::env::current_dir().context("cannot tell the current folder; give --root")?;
        Ok(here
            .ancestors()
            .find(|folder| holds_registry(folder))
            .unwrap_or(&here)
            .to_owned())
    }

    fn registry(&self) -> Result<Registry> {
        Registry::load(&self.root()?)
    }

    /// Warns of each policy file whose encoding is a guess.
    ///
    /// A file that cannot be read is left for the command that needs it to report.
    fn warn_of_policy_encodings(&self) {
        let warnings = self
            .root_or_here()
            .and_then(|root| crate::registry::policy::encoding_warnings(&root));
        for warning in warnings.unwrap_or_default() {
            self.console.note(&format!("warning: {warning}"));
        }
    }

    /// The text of the file at `path`, after a warning if its encoding had to be guessed.
    fn text_of(&self, path: &Path, decoded: encoding::Decoded) -> String {
        if let Some(guess) = decoded.guess {
            let name = if path == Path::new("-") {
                "standard input".into()
            } else {
                path.to_string_lossy()
            };
            self.console.note(&format!("warning: {name} is {guess}"));
        }
        decoded.text
    }
}

/// A file that the user named, where `-` is standard input. `None` when it is over the limit.
fn read_named(path: &Path, limit: Limit) -> Result<Option<Vec<u8>>> {
    if path == Path::new("-") {
        return files::read_within(std::io::stdin().lock(), limit)
            .context("cannot read standard input");
    }
    let bytes = std::fs::File::open(path).and_then(|file| files::read_within(file, limit));
    bytes.with_context(|| format!("cannot read {}", path.display()))
}

/// As `read_named`, for JSON. The inner error is why the file is invalid.
fn read_document(context: &Context, path: &Path) -> Result<Result<String, String>> {
    let too_large = || format!("the file is larger than {}; split it", limits::DOCUMENT);
    Ok(read_named(path, limits::DOCUMENT)?
        .ok_or_else(too_large)
        .map(|bytes| context.text_of(path, encoding::decode_document(bytes))))
}

fn web_address(text: &str) -> Result<url::Url, String> {
    let url = url::Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| "write the whole address, from `https://` on".to_owned())
}

fn holds_registry(folder: &Path) -> bool {
    folder
        .join(registry::FOLDER)
        .symlink_metadata()
        .is_ok_and(|found| !found.is_file())
}

pub fn run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if secret::find(&error.to_string()).is_empty() => error.exit(),
        Err(error) => {
            Console::new(clap::ColorChoice::Never).note(error.to_string().trim_end());
            return ExitCode::from(Exit::Failed as u8);
        }
    };
    let context = Context {
        root: cli.root,
        console: Console::new(cli.color),
    };
    context.warn_of_policy_encodings();
    let result = match cli.command {
        Command::Check(args) => args.run(&context),
        Command::Explain(args) => args.run(&context),
        Command::New(args) => args.run(&context),
        Command::List(args) => args.run(&context),
        Command::Show(args) => args.run(&context),
        Command::Chain(args) => args.run(&context),
        Command::Supersede(args) => args.run(&context),
        Command::Verify(args) => args.run(&context),
        Command::Refute(args) => args.run(&context),
        Command::Retire(args) => args.run(&context),
        Command::Stale(args) => args.run(&context),
        Command::Search(args) => args.run(&context),
        Command::Replay(args) => args.run(&context),
        Command::Ingest(args) => args.run(&context),
        Command::Bot(args) => args.run(&context),
        Command::Init(args) => args.run(&context),
        Command::Serve(args) => args.run(&context),
        Command::Spool(args) => args.run(&context),
        Command::Receipt(args) => args.run(&context),
        Command::Build(args) => args.run(&context),
        Command::Mcp(args) => args.run(&context),
        Command::Completions(args) => args.run(&context),
        Command::Man(args) => args.run(&context),
    };
    let exit = result.unwrap_or_else(|error| {
        context.console.note(&format!("error: {error:#}"));
        if error.is::<Refusal>() {
            Exit::Findings
        } else {
            Exit::Failed
        }
    });
    ExitCode::from(exit as u8)
}
