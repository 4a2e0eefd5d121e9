//! `find` and `xargs`, which run a command on many items.

use super::outcome::{Outcome, Step};
use crate::shell::args::Args;
use crate::shell::call::{Call, Channel};
use crate::shell::machine::Machine;
use crate::shell::paths::is_credential;
use crate::shell::taint::{TREE, UNKNOWN};

/// How much of its input `xargs` is taken to read.
const MAX_ITEM_BYTES: usize = 1024;
/// How many of the starting points of `find` are followed.
const MAX_ROOTS: usize = 8;

/// The options of `xargs` and `parallel` that take a value.
const XARGS_VALUED: &[&str] = &[
    "I",
    "n",
    "P",
    "d",
    "L",
    "s",
    "E",
    "a",
    "j",
    "delimiter",
    "max-args",
    "max-procs",
    "arg-file",
];

/// The tests with which `find` picks out some files rather than all.
#[rustfmt::skip]
const FIND_FILTERS: &[&str] = &[
    "-name", "-iname", "-path", "-ipath", "-wholename", "-regex", "-iregex", "-mtime", "-mmin",
    "-atime", "-amin", "-ctime", "-cmin", "-newer", "-size", "-empty", "-user", "-group", "-uid",
    "-gid", "-nouser", "-nogroup", "-perm", "-lname", "-xtype", "-inum", "-samefile",
];

/// `xargs`, which puts its input into a command's arguments.
pub fn xargs<'a>(machine: &mut Machine, call: &Call<'a>) -> Outcome<'a> {
    let args = Args::leading(call.args, XARGS_VALUED);
    let command = &call.args[args.first_operand..];
    if command.is_empty() {
        return Outcome::prints(call.input);
    }
    let items = &call.input[..call.input.floor_char_boundary(MAX_ITEM_BYTES)];
    let slot = match args.value(&["I"]) {
        None | Some("") => "{}",
        Some(slot) => slot,
    };
    let words = if command.iter().any(|word| word.contains(slot)) {
        fill_template(machine, command, slot, items.trim())
    } else {
        let items = items.split_whitespace().map(str::to_owned);
        command.iter().cloned().chain(items).collect()
    };
    Outcome::runs(Step::Command {
        words,
        channel: Channel::Pipe,
        input: "",
    })
}

/// `words` with `item` in place of each `slot`, or no words if there is not the fuel for that.
pub fn fill_template(
    machine: &mut Machine,
    words: &[String],
    slot: &str,
    item: &str,
) -> Vec<String> {
    let filled_length = |word: &String| word.len() + word.matches(slot).count() * item.len();
    if !machine.spend(words.iter().map(filled_length).sum()) {
        return Vec::new();
    }
    words.iter().map(|word| word.replace(slot, item)).collect()
}

/// `find`, with its `-delete` and `-exec`.
pub fn find<'a>(call: &Call<'a>) -> Outcome<'a> {
    let options = call
        .words()
        .take_while(|word| matches!(*word, "-H" | "-L" | "-P" | "-x"));
    let args = &call.args[options.count()..];
    let root_count = args
        .iter()
        .take_while(|word| !word.starts_with(['-', '!']))
        .count();
    let (roots, expression) = args.split_at(root_count);
    let found = found_items(roots, expression);

    let mut steps = Vec::new();
    if expression.iter().any(|word| word == "-delete") {
        let mut words = vec!["rm".to_owned()];
        words.extend_from_slice(&found);
        steps.push(Step::Command {
            words,
            channel: call.channel,
            input: "",
        });
    }
    let Some(words) = exec_template(expression) else {
        return Outcome::runs_and_prints(steps, found.join("\n"));
    };
    steps.extend(found.into_iter().map(|item| Step::Template { words, item }));
    Outcome {
        steps,
        output: None,
    }
}

/// What `find` lists. Without a filter that is everything under its roots. With one it is unknown,
/// unless the search is for a credential.
fn found_items(roots: &[String], expression: &[String]) -> Vec<String> {
    if (0..expression.len()).any(|at| is_filter(expression, at)) {
        let mut names = expression
            .iter()
            .chain(roots)
            .map(|word| word.trim_matches('*'));
        return match names.find(|name| is_credential(name)) {
            Some(name) => vec![name.to_owned()],
            None => vec![UNKNOWN.into()],
        };
    }
    if roots.is_empty() {
        return vec![format!("{TREE}.")];
    }
    roots
        .iter()
        .take(MAX_ROOTS)
        .map(|root| format!("{TREE}{root}"))
        .collect()
}

/// Whether the word at `at` is a test that leaves out most files, as `! -name x` does not.
fn is_filter(expression: &[String], at: usize) -> bool {
    let matches_all = expression.get(at + 1).is_some_and(|pattern| pattern == "*");
    let is_negated = at > 0 && matches!(expression[at - 1].as_str(), "!" | "-not");
    FIND_FILTERS.contains(&expression[at].as_str()) && !matches_all && !is_negated
}

/// The command after the first `-exec`.
fn exec_template(expression: &[String]) -> Option<&[String]> {
    let at = expression
        .iter()
        .position(|word| matches!(word.as_str(), "-exec" | "-execdir" | "-ok"))?;
    expression[at + 1..]
        .split(|word| word == ";" || word == "+")
        .next()
}
