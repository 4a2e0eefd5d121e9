//! The top-level `--help`, which lists the commands by who uses them.

use clap::Command;

/// Each heading, with the names of its commands. A test holds this to clap's own list.
pub(super) const GROUPS: [(&str, &[&str]); 4] = [
    (
        "Commands for teams that use a registry",
        &[
            "source", "run", "search", "show", "list", "chain", "install", "hook", "mcp", "stats",
        ],
    ),
    (
        "Commands for contributors",
        &[
            "new",
            "check",
            "explain",
            "edit",
            "reproduce",
            "verify",
            "refute",
            "supersede",
            "retire",
            "restore",
        ],
    ),
    (
        "Commands for maintainers",
        &[
            "init",
            "doctor",
            "ingest",
            "bot",
            "stale",
            "rename-category",
            "replay",
            "build",
            "serve",
            "spool",
            "receipt",
        ],
    ),
    ("Commands for anyone", &["completions", "man", "help"]),
];

/// The summary of `help`, which clap adds to its list only as it parses.
const ABOUT_HELP: &str = "Print this message, or the help of a command";

/// Gives the program a help page with its commands in groups, which clap cannot do by itself.
pub(super) fn with_groups(program: Command) -> Command {
    let header = program.get_styles().get_header();
    let literal = program.get_styles().get_literal();
    let names = GROUPS.iter().flat_map(|(_, names)| *names);
    let width = names.map(|name| name.len()).max().unwrap_or(0);

    let mut page = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (heading, names) in GROUPS {
        page += &format!("\n{header}{heading}:{header:#}\n");
        for name in names {
            let about = program.find_subcommand(name).and_then(Command::get_about);
            let about = about.map_or_else(|| ABOUT_HELP.to_owned(), ToString::to_string);
            page += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
    }
    page += &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    program.help_template(page)
}
