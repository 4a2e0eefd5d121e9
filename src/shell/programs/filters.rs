//! Programs whose output is not known, beyond the taint that it carries.

use crate::shell::call::Call;
use crate::shell::machine::Machine;
use crate::shell::state::State;
use crate::shell::taint::{self, DECODED, FILE, SECRET};

/// Commands that print a credential: the program, and the arguments that it starts with.
const SECRET_COMMANDS: &[(&str, &[&str])] = &[
    ("gh", &["auth", "token"]),
    ("aws", &["configure", "export-credentials"]),
    ("aws", &["configure", "get", "aws_secret_access_key"]),
    ("aws", &["secretsmanager", "get-secret-value"]),
    ("gcloud", &["auth", "print-access-token"]),
    ("kubectl", &["get", "secret"]),
    ("kubectl", &["get", "secrets"]),
    ("kubectl", &["config", "view", "--raw"]),
    ("security", &["dump-keychain"]),
    ("security", &["find-generic-password"]),
    ("security", &["find-internet-password"]),
];

/// Words in the names of variables that hold a credential.
const SECRET_WORDS: &[&str] = &["TOKEN", "SECRET", "KEY", "PASSWORD"];

/// The options that commonly name an output file.
const OUTPUT_OPTIONS: &[&str] = &["-out", "-o", "--output"];

const ARCHIVE_EXTENSIONS: &[&str] = &[".tar", ".tgz", ".zip", ".7z"];

/// Any program that has no model of its own.
pub fn filter(machine: &mut Machine, call: &Call) -> String {
    let mut output = passed_taint(machine.state, call.args, call.input);
    if decodes(call) {
        output.push(DECODED);
    }
    if prints_secret(call) {
        output.push(SECRET);
    }
    if output.contains([DECODED, SECRET])
        && let Some(path) = output_file(call)
    {
        machine.write(path, &output);
    }
    output
}

/// An archiver. An archive that holds a secret is a secret itself.
pub fn archiver(machine: &mut Machine, call: &Call) -> String {
    let output = passed_taint(machine.state, call.args, call.input);
    let is_archive = |word: &&str| {
        ARCHIVE_EXTENSIONS
            .iter()
            .any(|extension| word.contains(extension))
    };
    if output.contains(SECRET)
        && let Some(archive) = call.words().find(is_archive)
    {
        machine.write(archive, &output);
    }
    output
}

/// The taint that a filter passes on from its input, its arguments, and the files that they name.
pub fn passed_taint(state: &State, args: &[String], input: &str) -> String {
    let mut marks: String = taint::origins(input).collect();
    for word in args {
        marks.extend(taint::origins(word));
        // Until a file has been written, only a credential's path could matter.
        let may_be_path = state.has_files() || word.contains(['/', '.', '_', FILE]);
        if may_be_path && !word.starts_with('-') {
            marks.extend(taint::origins(&state.read(word)));
        }
    }
    taint::of(&marks)
}

fn output_file<'a>(call: &Call<'a>) -> Option<&'a str> {
    OUTPUT_OPTIONS
        .iter()
        .find_map(|option| call.words().skip_while(|word| word != option).nth(1))
}

/// Whether the output is text that a reviewer saw only in an encoded form.
fn decodes(call: &Call) -> bool {
    match call.name {
        "base64" | "base32" | "basenc" | "gbase64" => call.parse(&["w"]).has(&["d", "D", "decode"]),
        "xxd" => call.has_flag(&["r"]),
        "openssl" => call.has_word(&["-d"]) && call.has_word(&["base64", "enc", "-base64", "-a"]),
        "certutil" => call.has_word(&["-decode", "-decodehex"]),
        "uudecode" | "b64decode" | "rev" => true,
        // These are the spellings of ROT13.
        "tr" => call.has_word(&["N-ZA-Mn-za-m", "n-za-mN-ZA-M", "n-za-m"]),
        _ => false,
    }
}

fn prints_secret(call: &Call) -> bool {
    match call.name {
        "gpg" => call.has_word_starting("--export-secret"),
        "printenv" => call
            .words()
            .any(|name| SECRET_WORDS.iter().any(|word| name.contains(word))),
        name => SECRET_COMMANDS.iter().any(|&(program, start)| {
            program == name
                && call
                    .args
                    .get(..start.len())
                    .is_some_and(|given| given == start)
        }),
    }
}
