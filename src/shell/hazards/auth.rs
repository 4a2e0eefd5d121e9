//! Commands that change who may sign in or become root.

use super::family::Family;
use crate::shell::call::Call;
use crate::shell::event::Event;
use crate::shell::kind::HazardKind;
use crate::shell::languages::is_interpreter;
use crate::shell::paths::{file_name, is_access_file};
use crate::shell::report::Reporter;
use crate::shell::state::State;

/// Hazards to who may sign in.
pub const FAMILY: Family = Family {
    inspect,
    prose_starters: &["passwd", "usermod", "useradd", "sed", "tee", "cp", "mv"],
    prose_prefixes: &[],
};

/// One of the permissions in a `chmod` mode.
struct Permission {
    letter: char,
    /// Its bit for other users in an octal mode.
    bit: u32,
}

const READ: Permission = Permission {
    letter: 'r',
    bit: 4,
};
const WRITE: Permission = Permission {
    letter: 'w',
    bit: 2,
};

fn inspect(event: Event, state: &State, reporter: &mut Reporter) {
    let tampers = match event {
        Event::Call(call) => call_tampers(call, state),
        Event::Write { resolved, .. } => is_access_file(resolved),
        Event::RemoteWrite { path } => is_access_file(path),
        _ => false,
    };
    if tampers {
        reporter.report(
            HazardKind::AuthTampering,
            "changes who may sign in or become root",
        );
    }
}

fn call_tampers(call: &Call, state: &State) -> bool {
    let names_access_file = || access_files(call, state).next().is_some();
    let has_input = !call.input.is_empty();
    match call.name {
        "sed" | "perl" | "gsed" => {
            call.parse(&["e"]).has(&["i", "in-place"]) && names_access_file()
        }
        "rm" | "truncate" | "shred" | "unlink" | "ed" | "setfacl" => names_access_file(),
        "chown" => chown_tampers(call, state),
        "chmod" => chmod_tampers(call, state),
        "passwd" => {
            let args = call.parse(&[]);
            args.has(&["d", "delete", "stdin"]) || (has_input && args.has_operand(&["root"]))
        }
        "chpasswd" => call.input.contains("root:"),
        "visudo" => has_input && !call.parse(&["f"]).has(&["c", "check"]),
        "usermod" | "useradd" | "adduser" => account_tampers(call),
        _ => false,
    }
}

/// The arguments that are access files, resolved.
fn access_files(call: &Call, state: &State) -> impl Iterator<Item = String> {
    call.words()
        .map(|word| state.resolve(word))
        .filter(|path| is_access_file(path))
}

/// Whether `chown` gives one of the system's access files to someone other than root.
fn chown_tampers(call: &Call, state: &State) -> bool {
    let gives_to_root = call.has_word_starting("root") || call.has_word_starting("0:");
    !gives_to_root && access_files(call, state).any(|path| path.starts_with("/etc/"))
}

/// Whether `chmod` makes an interpreter setuid, or opens an access file to every user.
fn chmod_tampers(call: &Call, state: &State) -> bool {
    let mode = call
        .parse(&[])
        .operands
        .first()
        .copied()
        .unwrap_or_default();
    let is_setuid = mode.contains("+s") || (mode.len() == 4 && mode.starts_with(['4', '6']));
    if is_setuid && call.words().any(|path| is_interpreter(file_name(path))) {
        return true;
    }
    access_files(call, state).any(|path| {
        grants_others(mode, &WRITE) || (path.ends_with("shadow") && grants_others(mode, &READ))
    })
}

/// Whether a `chmod` mode gives every user this permission.
fn grants_others(mode: &str, permission: &Permission) -> bool {
    if let Ok(bits) = u32::from_str_radix(mode, 8) {
        return bits & permission.bit != 0;
    }
    mode.split(',')
        .filter_map(|clause| clause.split_once(['+', '=']))
        .any(|(who, what)| {
            what.contains(permission.letter) && matches!(who, "" | "a" | "o" | "go" | "ugo" | "og")
        })
}

/// Whether an account gets root's user id or an empty password, or root gets a new password.
fn account_tampers(call: &Call) -> bool {
    let args = call.parse(&[
        "u", "uid", "p", "password", "G", "groups", "g", "s", "d", "c",
    ]);
    if args.value(&["u", "uid"]) == Some("0") {
        return true;
    }
    args.value(&["p", "password"])
        .is_some_and(|hash| hash.is_empty() || args.has_operand(&["root"]))
}
