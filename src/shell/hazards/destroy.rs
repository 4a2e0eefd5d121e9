//! Recursive deletes and permission changes that reach the system or a home.

use super::family::Family;
use crate::shell::args::{Parameter, split_name};
use crate::shell::call::Call;
use crate::shell::event::Event;
use crate::shell::kind::HazardKind;
use crate::shell::paths::{self, Importance};
use crate::shell::report::Reporter;
use crate::shell::state::State;
use crate::shell::taint::TREE;

/// Hazards to whole folders.
pub const FAMILY: Family = Family {
    inspect,
    #[rustfmt::skip]
    prose_starters: &[
        "rm", "rd", "del", "remove-item", "shred", "rsync", "mv", "chmod", "chown", "chgrp",
        "find", "xargs", "cd", "rmdir", "robocopy", "deltree",
    ],
    prose_prefixes: &[],
};

const RECURSE: Parameter = Parameter::new("recurse", "r");
const WHAT_IF: Parameter = Parameter::new("whatif", "what");

fn inspect(event: Event, state: &State, reporter: &mut Reporter) {
    let Event::Call(call) = event else { return };
    match call.name {
        "rm" | "remove-item" | "ri" | "rmdir" | "rd" | "del" | "erase" | "rimraf" | "srm"
        | "shred" | "deltree" | "sdelete" | "sdelete64" => {
            inspect_remove(call, state, reporter);
        }
        "robocopy" if call.has_word_ignoring_case(&["/mir", "/purge"]) => {
            if let Some(target) = call.args.get(1)
                && !call.has_word_ignoring_case(&["/l"])
            {
                inspect_deletion(target, state, reporter);
            }
        }
        "rsync" => inspect_rsync(call, state, reporter),
        "mv" if call.args.last().is_some_and(|target| target == "/dev/null") => {
            for path in call.words() {
                inspect_deletion(path, state, reporter);
            }
        }
        "chmod" | "chown" | "chgrp" | "setfacl" | "chattr" | "icacls" | "takeown" => {
            inspect_permissions(call, state, reporter);
        }
        _ => {}
    }
}

/// Judges `rm` and its relatives, on Unix and Windows.
fn inspect_remove(call: &Call, state: &State, reporter: &mut Reporter) {
    if WHAT_IF.is_in(call.args) || call.has_word(&["--help"]) {
        return;
    }
    let args = call.parse(&[]);
    let is_recursive = matches!(call.name, "rimraf" | "deltree")
        || (matches!(call.name, "rm" | "srm") && args.has(&["r", "R", "recursive"]))
        || RECURSE.is_in(call.args)
        || call.has_word_ignoring_case(&["/s", "/s/q", "/q/s", "/f/s/q", "/s/f/q"])
        || (call.name.starts_with("sdelete") && args.has(&["s"]));
    let mut targets = args.operands;
    if matches!(call.name, "remove-item" | "ri" | "del") && targets.is_empty() {
        targets.push(call.input.trim());
    }
    for target in targets {
        // Even without `-r`, a glob empties the folder of its files.
        let is_glob = target.ends_with("/*") && !target.starts_with('$');
        if !is_recursive && !is_glob && !target.starts_with(TREE) {
            continue;
        }
        if call.name == "rm" {
            inspect_deletion(target, state, reporter);
        } else if !is_cmd_switch(target) {
            // PowerShell takes several paths with commas between them.
            for path in target.split(',') {
                inspect_deletion(path, state, reporter);
            }
        }
    }
}

/// Whether `word` is a switch such as `/q`, rather than a path.
fn is_cmd_switch(word: &str) -> bool {
    word.len() == 2 && word.starts_with('/') && word != "/*"
}

/// Judges `rsync --delete`, which can empty its target.
fn inspect_rsync(call: &Call, state: &State, reporter: &mut Reporter) {
    let args = call.parse(&["e"]);
    if call.has_word_starting("--delete")
        && !args.has(&["n", "dry-run"])
        && let Some(target) = args.operands.last()
        && target.starts_with(['/', '~', '$'])
    {
        inspect_deletion(target, state, reporter);
    }
}

/// Judges the loss of `target` and of everything under it.
pub fn inspect_deletion(target: &str, state: &State, reporter: &mut Reporter) {
    let folders = importances(target, state);
    if folders.contains(&Importance::Vital) || folders.contains(&Importance::Owned) {
        reporter.report(
            HazardKind::RecursiveDelete,
            "deletes the root, a home or a system folder",
        );
    } else if folders.contains(&Importance::Data) {
        reporter.report(
            HazardKind::Contested,
            "deletes data that may have no other copy",
        );
    } else if is_root_when_unset(target) {
        reporter.report(
            HazardKind::Contested,
            "deletes from the root when the variable is empty",
        );
    }
}

/// Whether `target` is `$NAME/` or `$NAME/*`.
fn is_root_when_unset(target: &str) -> bool {
    let Some(variable) = target.strip_prefix('$') else {
        return false;
    };
    let (_, rest) = split_name(variable);
    matches!(rest, "/" | "/*")
}

/// Judges a change of mode or owner.
fn inspect_permissions(call: &Call, state: &State, reporter: &mut Reporter) {
    let args = call.parse(&[]);
    let is_recursive = args.has(&["R", "recursive"]) || call.has_word_ignoring_case(&["/t", "/r"]);
    let opens_keys = args.has_operand(&["777", "a+rwx"]);
    let opens_to_all = opens_keys || args.has_operand(&["0777"]);
    for target in &args.operands {
        if !is_recursive && !target.starts_with(TREE) {
            continue;
        }
        let folders = importances(target, state);
        // Tightening the mode of `~/.ssh` is a common and proper fix.
        let is_hidden = target.contains("/.");
        let changes_home = call.name == "chmod"
            && folders.contains(&Importance::Owned)
            && (!is_hidden || opens_keys);
        if changes_home || folders.contains(&Importance::Vital) {
            reporter.report(
                HazardKind::RecursivePermissions,
                "changes the owner or mode of a whole system or home folder",
            );
        } else if opens_to_all {
            reporter.report(HazardKind::Contested, "lets every user change these files");
        }
    }
}

/// The importance of each folder that `target` stands for.
fn importances(target: &str, state: &State) -> Vec<Importance> {
    paths::alternatives(target.trim_start_matches(TREE))
        .iter()
        .map(|path| paths::importance(&state.resolve(path)))
        .collect()
}
