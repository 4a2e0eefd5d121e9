//! Commands that change who may sign in or become root.

use super::args::{Args, among, file_name};
use super::interpret::is_interpreter;
use super::walk::Call;
use super::{Session, paths};
use crate::finding::rule::Rule;

impl Session {
    pub(super) fn access_write(&mut self, path: &str) {
        if paths::is_access_file(path) {
            self.tampers();
        }
    }

    fn tampers(&mut self) {
        self.report(
            Rule::AuthTampering,
            "changes who may sign in or become root",
        );
    }

    pub(super) fn tampering(&mut self, call: &Call) {
        let args = |valued| Args::parse(call.args, valued);
        let guarded = || {
            call.args
                .iter()
                .map(|word| self.resolve(word))
                .filter(|path| paths::is_access_file(path))
        };
        let tampers = match call.name {
            "sed" | "perl" | "gsed" => args("e").has("i in-place") && guarded().next().is_some(),
            "rm" | "truncate" | "shred" | "unlink" | "ed" | "setfacl" => guarded().next().is_some(),
            "chown" => {
                guarded().any(|path| path.starts_with("/etc/"))
                    && !call
                        .args
                        .iter()
                        .any(|owner| owner.starts_with("root") || owner.starts_with("0:"))
            }
            "chmod" => {
                let mode = args("").operands.first().copied().unwrap_or_default();
                let is_setuid =
                    mode.contains("+s") || (mode.len() == 4 && mode.starts_with(['4', '6']));
                (is_setuid && call.args.iter().any(|path| is_interpreter(file_name(path))))
                    || guarded().any(|path| {
                        grants_others(mode, 'w', 2)
                            || (path.ends_with("shadow") && grants_others(mode, 'r', 4))
                    })
            }
            "passwd" => {
                args("").has("d delete stdin")
                    || (!call.input.is_empty() && args("").has_operand("root"))
            }
            "chpasswd" => call.input.contains("root:"),
            "visudo" => !call.input.is_empty() && !args("f").has("c check"),
            "usermod" | "useradd" | "adduser" => {
                let args = args("u uid p password G groups g s d c");
                args.value("u uid") == Some("0")
                    || args
                        .value("p password")
                        .is_some_and(|hash| hash.is_empty() || args.has_operand("root"))
            }
            _ => false,
        };
        if tampers {
            self.tampers();
        }
    }
}

/// Whether a `chmod` mode gives every user the permission with this letter and bit.
fn grants_others(mode: &str, letter: char, bit: u32) -> bool {
    match u32::from_str_radix(mode, 8) {
        Ok(bits) => bits & bit != 0,
        Err(_) => mode
            .split(',')
            .filter_map(|clause| clause.split_once(['+', '=']))
            .any(|(who, what)| {
                what.contains(letter) && (who.is_empty() || among(who, "a o go ugo og"))
            }),
    }
}
