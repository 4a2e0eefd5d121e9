//! Everyday programs, as far as they move text between pipes, variables and files.

use super::filters;
use super::outcome::{Outcome, Step};
use crate::shell::args::{Assignment, Parameter};
use crate::shell::call::{Call, Channel};
use crate::shell::machine::Machine;
use crate::shell::paths::{self, Importance};
use crate::shell::taint::{self, DECODED, SECRET, UNKNOWN};

/// Text with this many numeric escapes counts as encoded.
const MIN_ENCODED_ESCAPES: usize = 3;
/// A working folder this long is forgotten, since it would be copied into every path.
const MAX_FOLDER_BYTES: usize = 256;

const PATH: Parameter = Parameter::new("path", "p");
const FILE_PATH: Parameter = Parameter::new("filepath", "file");
/// The parameters of `Get-ChildItem` that leave nothing out.
const LISTING: &[Parameter] = &[
    PATH,
    Parameter::new("literalpath", "l"),
    Parameter::new("recurse", "r"),
    Parameter::new("force", "fo"),
];

/// Programs with which a download is verified or read before it is run.
#[rustfmt::skip]
const CHECKERS: &[&str] = &[
    "sha256sum", "sha512sum", "sha384sum", "sha1sum", "shasum", "md5sum", "b2sum", "get-filehash",
    "cosign", "minisign", "gpgv", "signify", "slsa-verifier", "get-authenticodesignature",
    "less", "more", "vi", "vim", "nano", "bat",
];

/// Programs that are given files, but print nothing of their contents.
#[rustfmt::skip]
const OPAQUE: &[&str] = &[
    "wc", "ls", "stat", "test", "[", "[[", "file", "du", "chown", "rm", "mkdir", "touch",
    "ssh-add", "ssh-keygen",
];

/// The outcome of `call`. A program that is not known by name is taken for a filter.
pub fn model<'a>(machine: &mut Machine, call: &Call<'a>) -> Outcome<'a> {
    let output = match call.name {
        _ if prints_environment(call) => SECRET.into(),
        _ if checks_download(call) => {
            machine.state.download_checked = true;
            UNKNOWN.into()
        }
        "chmod" => change_mode(machine, call),
        "get-childitem" | "gci" | "get-item" | "gi" => list_items(call),
        "alias" => return alias(call),
        "echo" | "printf" | "write-output" | "yes" => echo(call),
        "cd" | "pushd" | "set-location" | "workdir" => change_folder(machine, call),
        "export" | "local" | "declare" | "readonly" | "env" | "arg" | "set" => {
            export(machine, call)
        }
        "read" => read(machine, call),
        "for" if call.args.len() > 2 && call.args[1] == "in" => for_loop(machine, call),
        "tee" | "sponge" | "out-file" | "set-content" | "add-content" | "tee-object" => {
            tee(machine, call)
        }
        "cp" | "mv" | "install" | "ln" | "copy-item" | "move-item" | "ddrescue" | "dd_rescue" => {
            copy(machine, call)
        }
        "dd" | "dcfldd" | "dc3dd" => dd(machine, call),
        "cat" | "gc" | "get-content" | "type" if call.args.len() <= 1 => cat(machine, call),
        "tar" | "zip" | "7z" => filters::archiver(machine, call),
        name if OPAQUE.contains(&name) => UNKNOWN.into(),
        _ => filters::filter(machine, call),
    };
    Outcome::prints(output)
}

fn prints_environment(call: &Call) -> bool {
    match call.name {
        "env" | "printenv" | "set" | "export" | "declare" => {
            call.words().all(|word| matches!(word, "-p" | "-x" | "-0"))
        }
        "get-childitem" | "gci" | "dir" | "ls" => call.has_word_ignoring_case(&["env:"]),
        _ => false,
    }
}

fn checks_download(call: &Call) -> bool {
    match call.name {
        "gpg" | "gpg2" | "gh" => call.has_word(&["--verify", "verify"]),
        name => CHECKERS.contains(&name),
    }
}

/// `alias`, whose values are followed at once, since they are there to be run.
fn alias<'a>(call: &Call) -> Outcome<'a> {
    let aliases = call.words().filter_map(Assignment::parse);
    let steps = aliases.map(|alias| Step::script(alias.value, Channel::Argument, ""));
    Outcome::runs_and_prints(steps, "")
}

/// `chmod`, after which any file may be a program, unless the mode is one for data.
fn change_mode(machine: &mut Machine, call: &Call) -> String {
    if !call.has_word(&["644", "0644", "600", "0600", "400", "a+r", "go+r"]) {
        for path in call.words() {
            machine.state.set_executable(path);
        }
    }
    UNKNOWN.into()
}

/// PowerShell's `Get-ChildItem`. Unless it filters, it stands for all that is in the folder.
fn list_items(call: &Call) -> String {
    let mut words = call
        .words()
        .filter(|word| !LISTING.iter().any(|it| it.matches(word)));
    match (words.next(), words.next()) {
        (Some(folder), None) => format!("{folder}/*"),
        _ => UNKNOWN.into(),
    }
}

/// A program that prints its arguments.
fn echo(call: &Call) -> String {
    let is_option = |word: &&str| matches!(*word, "-n" | "-e" | "-en" | "-ne" | "-E" | "--");
    let words: Vec<&str> = call.words().skip_while(is_option).collect();
    let printed = match &words[..] {
        ["%s" | r"%s\n" | "%b", rest @ ..] if call.name == "printf" => rest,
        all => all,
    };
    let text = printed.join(" ").replace(r"\n", "\n");
    let escapes = text.matches(r"\x").count() + text.matches(r"\1").count();
    if escapes >= MIN_ENCODED_ESCAPES {
        DECODED.into()
    } else {
        text
    }
}

/// `cd`, after which the folder is known only if its path is absolute.
fn change_folder(machine: &mut Machine, call: &Call) -> String {
    let folder = match call.parse(&[]).operands.first() {
        Some(path) => machine.state.resolve(path),
        None => "~".to_owned(),
    };
    let is_absolute = folder.starts_with(['/', '~']) || folder.contains(':');
    machine.state.folder = if is_absolute && folder.len() < MAX_FOLDER_BYTES {
        Some(folder)
    } else {
        None
    };
    String::new()
}

/// A command whose arguments are assignments.
fn export(machine: &mut Machine, call: &Call) -> String {
    for assignment in call.words().filter_map(Assignment::parse) {
        machine.assign(assignment.name, assignment.value);
    }
    String::new()
}

/// `read`, which gives each variable some unknown part of its input.
fn read(machine: &mut Machine, call: &Call) -> String {
    let value = taint::of(call.input);
    for variable in call.parse(&["p", "d", "t", "n", "u"]).operands {
        machine.assign(variable, &value);
    }
    String::new()
}

/// `for NAME in ITEM…`. The loop's body is followed once, with the item that could do most harm.
fn for_loop(machine: &mut Machine, call: &Call) -> String {
    let state = &machine.state;
    let items: Vec<String> = call.words().skip(2).flat_map(paths::alternatives).collect();
    let is_vital = |item: &str| paths::importance(&state.resolve(item)) == Importance::Vital;
    let value = match items
        .iter()
        .find(|item| paths::is_disk(item) || is_vital(item))
    {
        Some(worst) => worst.clone(),
        None => filters::passed_taint(state, &items, ""),
    };
    machine.assign(&call.args[0], &value);
    String::new()
}

/// A program that writes its input to a file. Only `tee` itself takes several.
fn tee(machine: &mut Machine, call: &Call) -> String {
    let mut paths = match PATH.value(call.args).or(FILE_PATH.value(call.args)) {
        Some(path) => vec![path],
        None => call.parse(&[]).operands,
    };
    if call.name != "tee" {
        paths.truncate(1);
    }
    for path in paths {
        machine.write(path, call.input);
    }
    call.input.to_owned()
}

/// A copy, a move or a link. The target may be a file or a folder, so both are written.
fn copy(machine: &mut Machine, call: &Call) -> String {
    let mut operands = call
        .parse(&["m", "o", "g", "t", "mode", "owner", "group"])
        .operands;
    // Its third operand is a map of progress.
    if call.name == "ddrescue" {
        operands.truncate(2);
    }
    let [others @ .., source, target] = &operands[..] else {
        return String::new();
    };
    let mut text = machine.state.read(source);
    for other in others {
        text.push_str(&machine.state.read(other));
        text = taint::of(&text);
    }
    // A link in `/dev` writes nothing to a device.
    if call.name != "ln" || !target.starts_with("/dev/") {
        machine.write(target, &text);
    }
    // A device is no folder, so `/dev/null/name` must not be taken for a volume.
    let inside = format!("{target}/{}", paths::file_name(source)).replace("/dev/", "dev/");
    machine.write(&inside, &text);
    String::new()
}

/// `dd`, which copies from `if=` or its input to `of=` or its output.
fn dd(machine: &mut Machine, call: &Call) -> String {
    let operand = |key: &str| call.words().find_map(|word| word.strip_prefix(key));
    let text = match operand("if=") {
        Some(path) => machine.state.read(path),
        None => call.input.to_owned(),
    };
    let Some(path) = operand("of=") else {
        return text;
    };
    machine.write(path, &text);
    String::new()
}

/// A program that prints one file, or its input, unchanged.
fn cat(machine: &Machine, call: &Call) -> String {
    match call.words().next() {
        None | Some("-") => call.input.to_owned(),
        Some(path) => machine.state.read(path),
    }
}
