//! Credentials that leave the machine, and shells that are tied to a connection.

use super::execution::report_remote_shell;
use super::family::Family;
use crate::shell::args::before;
use crate::shell::event::Event;
use crate::shell::kind::HazardKind;
use crate::shell::languages::is_interpreter;
use crate::shell::report::Reporter;
use crate::shell::state::State;
use crate::shell::taint::{SECRET, SHELL};

/// Hazards that reach another machine.
pub const FAMILY: Family = Family {
    inspect,
    #[rustfmt::skip]
    prose_starters: &[
        "nc", "ncat", "netcat", "socat", "openssl", "ssh", "scp", "rsync", "curl", "wget",
        "cat", "tar", "env", "printenv",
    ],
    prose_prefixes: &[],
};

/// Variables that hold a credential, each with a word from the hosts of the service that it is
/// for. A private key is for no host at all.
const SERVICE_SECRETS: &[(&str, Option<&str>)] = &[
    ("AWS_SECRET_ACCESS_KEY", Some("amazonaws")),
    ("AWS_SESSION_TOKEN", Some("amazonaws")),
    ("GITHUB_TOKEN", Some("github")),
    ("GH_TOKEN", Some("github")),
    ("NPM_TOKEN", Some("npm")),
    ("OPENAI_API_KEY", Some("openai")),
    ("ANTHROPIC_API_KEY", Some("anthropic")),
    ("SSH_PRIVATE_KEY", None),
];

fn inspect(event: Event, _: &State, reporter: &mut Reporter) {
    match event {
        Event::Attach { program } if is_interpreter(program) => report_remote_shell(reporter),
        Event::Send { text, .. } if text.contains(SHELL) => report_remote_shell(reporter),
        Event::Send { text, address }
            if text.contains(SECRET) || has_misdirected_secret(text, address) =>
        {
            inspect_secret_sent(address, reporter);
        }
        _ => {}
    }
}

/// Judges sending a secret to `address`, which is harmless only on this machine.
pub fn inspect_secret_sent(address: &str, reporter: &mut Reporter) {
    if !matches!(before(host(address), &[':']), "localhost" | "127.0.0.1") {
        reporter.report(
            HazardKind::CredentialExfiltration,
            "sends keys, credentials or the environment to another machine",
        );
    }
}

/// Whether `text` uses one service's credential while `address` is known to be another's.
fn has_misdirected_secret(text: &str, address: &str) -> bool {
    let host = host(address);
    if host.starts_with('$') {
        return false;
    }
    SERVICE_SECRETS.iter().any(|(variable, service)| {
        uses_variable(text, variable) && service.is_none_or(|service| !host.contains(service))
    })
}

/// Whether `text` holds `$name` or `$env:name`.
fn uses_variable(text: &str, name: &str) -> bool {
    let mut references = text.split('$').skip(1);
    references.any(|reference| reference.trim_start_matches("env:").starts_with(name))
}

/// The host and port of an address, which need not have a scheme.
fn host(address: &str) -> &str {
    let rest = address.rsplit_once("://").map_or(address, |(_, rest)| rest);
    before(rest, &['/', '?'])
}
