//! `pitfall new`.

mod answers;
mod interview;
mod known;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use self::answers::Answers;
use self::interview::Interview;
use super::check;
use super::console::Console;
use super::context::Context;
use super::exit::Exit;
use super::input::read_output;
use super::output::Output;
use super::terminal::{self, Terminal};
use crate::base::refusal::refuse;
use crate::base::{date, files};
use crate::check::Verdict;
use crate::entry::{EntryId, EntryPath};
use crate::finding::render;
use crate::plan::{self, NewEntry, NewFile, Suggestion};
use crate::registry::Registry;
use crate::{advice, intake, text};

/// Start an entry, from a command's output, from flags or by answering questions
#[derive(clap::Args)]
#[command(after_help = "\
It asks unless you give --from, --last, or --title and --category. What you leave out becomes a placeholder.

Examples:
  make 2>&1 | pitfall new --from -
  pitfall new --last
  pitfall new --title 'Shallow clone hides the merge base' --category git --symptom 'fatal: no merge base'")]
pub struct Args {
    /// Take the error, and propose a title, category and tags, from a command's output; - is standard input
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// The same, from the last unknown error that `pitfall run` or the hook kept
    #[arg(long, conflicts_with = "from")]
    last: bool,
    #[command(flatten)]
    answers: Answers,
    #[command(flatten)]
    output: Output,
}

/// The JSON form of the result, which is a contract.
#[derive(Serialize)]
struct Record<'a> {
    id: &'a EntryId,
    path: &'a EntryPath,
    findings: Vec<render::json::Record<'a>>,
    /// The entries that have this error already.
    known: &'a [EntryId],
}

/// Where most of the entry comes from.
#[derive(Clone, Copy)]
enum Way<'a> {
    Flags,
    Output(&'a str),
    Interview(&'a Terminal),
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let Self {
            from,
            last,
            mut answers,
            output,
        } = self;
        let console = context.console;
        let root = context.root()?;
        let registry = Arc::new(context.registry()?);
        let from = from.or(take_standard_input(&mut answers.symptoms));
        let printed = match from {
            Some(file) => Some(read_output(&file, console)?),
            None => last.then(advice::last_unknown).transpose()?,
        };
        let terminal = Terminal::open(console);
        let way = match (&printed, &terminal) {
            (Some(printed), _) => Way::Output(printed),
            _ if answers.has_name() => Way::Flags,
            (None, Some(terminal)) if std::io::stdin().is_terminal() => Way::Interview(terminal),
            _ => refuse!(
                "give --title and --category, or a command's output with --from, \
                 or run this in a terminal to be asked"
            ),
        };
        // A script that gives flags, or reads JSON, expects no questions.
        let is_scripted = matches!(way, Way::Flags) || output.is_json();
        let person = terminal.as_ref().filter(|_| !is_scripted);

        let error = way.error(&answers)?;
        let suggested = way.suggestion(&error, &answers, &registry)?;
        let known = known::tell(&error, &registry, console)?;
        if let Some(person) = person
            && !known.is_empty()
            && !person.confirm("Start another entry anyway?", false)?
        {
            refuse!("nothing was written, since the error is known");
        }
        if let Way::Interview(terminal) = way {
            let interview = Interview {
                terminal,
                console,
                registry: &registry,
                suggested: &suggested,
            };
            interview.complete(&mut answers)?;
        }

        let mut entry = answers.into_entry(suggested);
        // Flags can be given again, but answers or piped output would be lost to a refusal.
        let can_be_refused = matches!(way, Way::Flags);
        let is_repeat = !known.is_empty() && person.is_none();
        if !can_be_refused && !is_repeat && registry.by_path(&entry.path()?).is_some() {
            entry.name_suffix = Some(entry.id.short().to_owned());
        }
        let file = NewFile::plan(&entry, &registry, date::today()?)?;
        if can_be_refused {
            require_passing(&file.verdict)?;
        }
        warn_of_category(&file.path, &registry, console);
        files::refuse_links(&root, &file.path)?;
        files::create(&root.join(&file.path), file.markdown.as_bytes())?;

        if output.is_json() {
            console.json(Record {
                id: &entry.id,
                path: &file.path,
                findings: render::json::findings(&file.verdict.findings),
                known: &known,
            })?;
        } else {
            console.print(&format!("{}\n", file.path))?;
            if let Some(person) = person
                && offer_editor(person, &root.join(&file.path), console)?
            {
                return check::Args::of_file(root.join(&file.path)).run(context);
            }
            if is_repeat {
                console.note("It was written all the same. If it is the known problem, delete it.");
            }
            tell_next_step(&entry, &file, console);
        }
        Ok(Exit::findings_if(!file.verdict.passes()))
    }
}

impl Way<'_> {
    /// The error, as its author has it.
    fn error(self, answers: &Answers) -> Result<String> {
        match self {
            Self::Output(printed) => Ok(printed.to_owned()),
            Self::Interview(terminal) if answers.symptoms.is_empty() => {
                terminal.lines("Paste the error, or all that the command printed.")
            }
            Self::Flags | Self::Interview(_) => Ok(answers.symptoms.join("\n")),
        }
    }

    fn suggestion(self, error: &str, answers: &Answers, registry: &Registry) -> Result<Suggestion> {
        if matches!(self, Self::Flags) {
            return Ok(Suggestion::default());
        }
        let seen = intake::observe_output(error, &answers.symptoms);
        let mut suggested = Suggestion::of(&seen, registry);
        match self {
            Self::Output(_) if error.trim().is_empty() => {
                refuse!("the output is empty; if you piped a command in, add `2>&1` to it")
            }
            Self::Output(_) if suggested.symptoms.is_empty() && answers.symptoms.is_empty() => {
                refuse!(
                    "no error was found in the output; add `2>&1` to the command, \
                     or name the line with --symptom"
                )
            }
            // Output that is given as a symptom is kept in the body already.
            Self::Interview(_) if !answers.symptoms.is_empty() => suggested.output.clear(),
            _ => {}
        }
        Ok(suggested)
    }
}

/// `--symptom -` is another way to say `--from -`.
fn take_standard_input(symptoms: &mut Vec<String>) -> Option<PathBuf> {
    let dashes = symptoms.extract_if(.., |symptom| symptom == "-");
    dashes.last().map(PathBuf::from)
}

/// Refuses an entry with errors. Their help speaks of the file's fields, so the flag is named too.
fn require_passing(verdict: &Verdict) -> Result<()> {
    let is_dangerous = verdict
        .errors()
        .any(|error| error.rule.is_dangerous_shell());
    match plan::require_passing(verdict) {
        Err(refusal) if is_dangerous => {
            refuse!("{refusal}; to set that from here, add --fix-unsafe")
        }
        result => result,
    }
}

fn warn_of_category(path: &EntryPath, registry: &Registry, console: Console) {
    let category = path.category();
    if let Some(meant) = registry.category_meant_by(category) {
        console.note(&format!(
            "warning: `{category}` is a new category; did you mean `{meant}`?"
        ));
    }
}

/// Whether the person has an editor, wanted the file opened in it, and is done with it.
fn offer_editor(person: &Terminal, file: &Path, console: Console) -> Result<bool> {
    let Some(editor) = terminal::chosen_editor() else {
        return Ok(false);
    };
    let name = text::quote(&editor);
    if !person.confirm(&format!("Open it in {name}?"), true)? {
        return Ok(false);
    }
    let edited = person.edit(&editor, file);
    if let Err(error) = &edited {
        console.note(&format!(
            "warning: cannot edit with {name}: {error}; open the file yourself"
        ));
    }
    Ok(edited.is_ok())
}

fn tell_next_step(entry: &NewEntry, file: &NewFile, console: Console) {
    for error in file.verdict.errors() {
        console.note(&format!("error: {}", error.sentence()));
    }
    let check = format!("run `pitfall check {}`", file.path);
    console.note(&if !file.verdict.passes() {
        format!("Next: fix that in the file, and {check}.")
    } else if !entry.is_complete() {
        format!("Next: replace each placeholder, which starts with TODO, and {check}.")
    } else if entry.body.is_empty() {
        format!("Next: name the tool's version under the fields, {check}, and open a pull request.")
    } else {
        format!("Next: {check}, and open a pull request.")
    });
}
