//! What is written `name@place`: e-mail addresses, logins and shell prompts, but not versions or units.

use std::net::Ipv4Addr;
use std::sync::LazyLock;

use regex::Regex;

use super::rule::{Found, REDACTED, Replacement, Rule, redact_if};
use super::words::{
    FILE_EXTENSIONS, ends_near, is_common_domain, is_listed, is_number, is_personal,
};
use crate::text::secret::pattern::compile;

/// The kinds of systemd unit, as in `getty@tty1.service`.
#[rustfmt::skip]
const UNIT_TYPES: &[&str] = &[
    "automount", "device", "mount", "path", "scope", "service", "slice", "socket", "swap", "target", "timer",
];

/// The domains in the names of SSH's algorithms, as in `aes128-gcm@openssh.com`.
const ALGORITHM_DOMAINS: &[&str] = &["openssh.com", "libssh.org"];

/// What package managers take after an `@`, in the place of a version.
#[rustfmt::skip]
const RELEASE_NAMES: &[&str] = &[
    "alpha", "beta", "canary", "catalog", "file", "github", "latest", "link", "main", "master", "next",
    "nightly", "npm", "patch", "portal", "rc", "sha256", "stable", "workspace",
];

/// The commands that take `user@host`.
const REMOTE_COMMANDS: &[&str] = &["ssh", "scp", "sftp", "rsync", "mosh"];

/// What follows `user@host` in the prompts of bash, zsh, fish and Git Bash, and in SSH's messages.
static AFTER_LOGIN: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"^(?:: ?[~/]|:[^\s]*[$#%>](?:\s|$)|[$#%>](?:\s|$)| ~| (?:MINGW|MSYS|UCRT|CLANG)|\)-\[",
        r"| [^\s]+(?: \([^\s]+\))?(?:\] ?[$#%]| [$#%]|>)(?:\s|$)|'s password|\.\(none\)|: Permission denied \()"
    ))
});

/// The rules, in the order that they apply.
pub(super) fn rules() -> Vec<Rule> {
    let pattern =
        r"((?:[\p{L}\w.+-]|\b'\b)+(?:@|%40|㉿)[\p{L}0-9][\p{L}\w-]*(?:\.[\p{L}0-9][\p{L}\w-]*)*)";
    vec![Rule::new(&["@", "%40", "㉿"], pattern, address)]
}

fn address(found: &Found) -> Option<Replacement> {
    let (user, place) = ["@", "%40", "㉿"]
        .iter()
        .find_map(|at| found.value.split_once(at))?;
    if user == "git" || is_listed(ALGORITHM_DOMAINS, place) || names_a_file_or_unit(place) {
        return None;
    }
    if is_mail_domain(found, place) {
        return redact_if(true, found.value);
    }
    // A private address is left to the rules for hosts.
    let is_ip_address = place
        .parse::<Ipv4Addr>()
        .is_ok_and(|address| address.octets()[0] >= 10);
    if is_ip_address || place == "localhost" || place == REDACTED {
        return redact_if(is_personal(user), user);
    }
    let is_login = AFTER_LOGIN.is_match(found.after) || follows_remote_command(found.before);
    redact_if(is_login && !is_version(place), found.value)
}

fn names_a_file_or_unit(place: &str) -> bool {
    let name = place.strip_suffix(".d").unwrap_or(place);
    name.rsplit_once('.').is_some_and(|(_, ending)| {
        is_listed(UNIT_TYPES, ending) || is_listed(FILE_EXTENSIONS, ending)
    })
}

/// With an unusual ending, a version or a repository's branch is likelier than a domain.
fn is_mail_domain(found: &Found, place: &str) -> bool {
    let Some((name, last_label)) = place.rsplit_once('.') else {
        return false;
    };
    let ending = last_label.split(['-', '_']).next().unwrap_or(last_label);
    if ending.len() < 2 || !ending.chars().all(char::is_alphabetic) {
        return false;
    }
    if is_common_domain(ending) && ending != "rc" {
        return !(is_version(place)
            && name.contains('.')
            && name.split('.').take(2).all(is_number));
    }
    !is_version(place) && !found.before.ends_with('/')
}

fn is_version(place: &str) -> bool {
    let first = place.split(['.', '-']).next().unwrap_or(place);
    is_number(first.trim_start_matches('v')) || is_listed(RELEASE_NAMES, first)
}

/// Whether the text ends in such a command and its arguments.
fn follows_remote_command(before: &str) -> bool {
    let arguments = before.split(' ').rev().take(6);
    let mut commands = arguments.map(|word| word.trim_start_matches(['`', '"', '\'']));
    commands.any(|word| REMOTE_COMMANDS.contains(&word)) || ends_near(before, 2, &["logged", "ssh"])
}
