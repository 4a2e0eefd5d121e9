//! The names and addresses of private networks, as opposed to files, modules and versions that resemble them.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::rule::{Found, REDACTED, Replacement, Rule, redact_if};
use super::words::{FILE_EXTENSIONS, ends_near, is_common_domain, is_listed, is_number};

/// The endings that only private hosts have.
const PRIVATE_SUFFIXES: &[&str] = &[
    ".home.arpa",
    ".cluster.local",
    ".localdomain",
    ".intranet",
    ".ts.net",
];

/// The last labels of private hosts, which files and modules have too.
const PRIVATE_ENDINGS: &[&str] = &["local", "internal", "corp", "lan", "svc", "intra"];

/// The last labels that are a private host's only where nothing but a host can stand.
const RARE_ENDINGS: &[&str] = &["home", "private", "consul"];

/// The labels that mark the private part of a public domain.
const PRIVATE_LABELS: &[&str] = &["corp", "internal", "intranet", "intra", "lan"];

/// Names that are the same on every machine, and so tell about the error and not the sender.
const WELL_KNOWN_HOSTS: &[&str] = &[
    "cluster.local",
    "gateway.docker.internal",
    "host.containers.internal",
    "host.docker.internal",
    "host.lima.internal",
    "host.minikube.internal",
    "kubernetes.default.svc",
    "kubernetes.default.svc.cluster.local",
    "kubernetes.docker.internal",
    "localhost.localdomain",
    "metadata.google.internal",
    "svc.cluster.local",
];

/// How the names of packages and objects start.
#[rustfmt::skip]
const CODE_ROOTS: &[&str] = &[
    "akka", "android", "androidx", "args", "cats", "com", "dagger", "google", "io", "java", "javax", "jdk", "kotlin",
    "kotlinx", "net", "okhttp3", "options", "org", "retrofit2", "rx", "scala", "self", "sun", "system", "this",
    "torch", "window",
];

/// How the names of files and objects start that end in `.local`.
#[rustfmt::skip]
const LOCAL_ROOTS: &[&str] = &[
    "asgiref", "browser", "chrome", "claude", "compose", "config", "django", "docker-compose", "dockerfile", "env",
    "eventlet", "fabric", "gevent", "jail", "makefile", "moment", "rc", "settings", "storage", "threading",
    "werkzeug",
];

/// The words after which a dotted name is a host's.
#[rustfmt::skip]
const HOST_WORDS: &[&str] = &[
    "again", "connect", "connecting", "curl", "dial", "dns", "econnrefused", "enotfound", "getaddrinfo", "host",
    "hostname", "lookup", "nslookup", "ping", "server", "ssh", "unknownhostexception",
];

/// The words after which a dotted name is a file's or a module's.
#[rustfmt::skip]
const CODE_WORDS: &[&str] = &[
    "attribute", "class", "file", "import", "module", "named", "namespace", "option", "package", "property",
];

/// The words after which four numbers are a version.
const VERSION_WORDS: &[&str] = &["version", "release", "build", "driver", "sdk"];

/// The private ranges themselves, which are the same everywhere.
const RANGES: &[&str] = &[
    "10.0.0.0/8",
    "172.16.0.0/12",
    "192.168.0.0/16",
    "100.64.0.0/10",
];

/// The rules, in the order that they apply.
pub(super) fn rules() -> Vec<Rule> {
    let name_clues = &[
        ".local", "intern", "corp", "lan", ".svc", "intra", ".home", ".private", ".consul",
        ".ts.net",
    ];
    let ipv6 = r"(?i-u:f[cd][0-9a-f]{2}|fe80):[0-9A-Fa-f:]*[0-9A-Fa-f]";
    vec![
        Rule::new(name_clues, r"[\w][\w-]*(?:\.[\w][\w-]*)+", host_name),
        Rule::new(
            &["10.", "172.", "192.168.", "100."],
            r"(?:%2[Ff]|%3[Dd])?([0-9]+(?:\.[0-9]+){3,})",
            ipv4,
        ),
        Rule::new(
            &["ip-1"],
            r"\bip-(?:10|172|192)(?:-[0-9]{1,3}){3}\b",
            |found| redact_if(true, found.value),
        ),
        Rule::new(
            &["fc", "fd", "fe80"],
            format!(r"\[{ipv6}\]|\b{ipv6}"),
            ipv6_address,
        ),
    ]
}

fn host_name(found: &Found) -> Option<Replacement> {
    let name = found.value.to_ascii_lowercase();
    if WELL_KNOWN_HOSTS.contains(&name.as_str()) {
        return None;
    }
    if PRIVATE_SUFFIXES.iter().any(|suffix| name.ends_with(suffix)) {
        return redact_if(true, found.value);
    }
    let labels: Vec<&str> = name.split('.').collect();
    let ending = labels.last()?;
    let is_in_link = found.before.ends_with("//") || found.before.ends_with('@');
    let is_private = PRIVATE_ENDINGS.contains(ending)
        || (RARE_ENDINGS.contains(ending) && (is_in_link || has_port(found)))
        || (has_private_label(&labels) && (is_common_domain(ending) || is_in_link));
    let is_host = is_in_link || has_port(found) || ends_near(found.before, 1, HOST_WORDS);
    redact_if(
        is_private && (is_host || !is_code(found, &labels)),
        found.value,
    )
}

/// Whether a label below the registered domain is private, as in `git.corp.example.com`.
fn has_private_label(labels: &[&str]) -> bool {
    let subdomains = &labels[..labels.len().saturating_sub(2)];
    let mut parts = subdomains.iter().flat_map(|label| label.split('-'));
    parts.any(|part| PRIVATE_LABELS.contains(&part))
}

/// A file's name is followed by a line's number too, but that is seldom as high as a port's.
fn has_port(found: &Found) -> bool {
    let Some(rest) = found.after.strip_prefix(':') else {
        return false;
    };
    let digits = rest
        .split(|c: char| !c.is_ascii_digit())
        .next()
        .unwrap_or_default();
    let is_port = matches!(digits, "22" | "80" | "443") || digits.len() >= 4;
    is_port && !found.before.ends_with('.')
}

fn is_code(found: &Found, labels: &[&str]) -> bool {
    let is_dotfile = found.before.ends_with('.')
        && !found.before.ends_with("*.")
        && !found.before.ends_with("..");
    let is_in_path = found.before.ends_with(['/', '\\']) && !found.before.ends_with("\\\\");
    let has_extension = labels[1..]
        .iter()
        .any(|label| is_listed(FILE_EXTENSIONS, label));
    // A folder named for a host, as in `certs.d/registry.corp.example.com`, has more labels than a file.
    let is_file = is_dotfile || has_extension || (is_in_path && labels.len() == 2);
    let is_module = CODE_ROOTS.contains(&labels[0])
        || found.value.contains('_')
        || found.after.starts_with('(');
    let is_local_variant = labels.ends_with(&["local"]) && LOCAL_ROOTS.contains(&labels[0]);
    is_file || is_module || is_local_variant || ends_near(found.before, 1, CODE_WORDS)
}

fn ipv4(found: &Found) -> Option<Replacement> {
    let address: Ipv4Addr = found.value.parse().ok()?;
    let [first, second, ..] = address.octets();
    let is_carrier_nat = first == 100 && (64..128).contains(&second);
    let is_range = RANGES.iter().any(|range| {
        range
            .strip_prefix(found.value)
            .is_some_and(|mask| found.after.starts_with(mask))
    });
    let is_version = first == 10 && stands_as_version(found);
    redact_if(
        (address.is_private() || is_carrier_nat) && !is_range && !is_version,
        found.value,
    )
}

/// Whether the numbers follow a package's name, a comparison or a word such as `version`.
fn stands_as_version(found: &Found) -> bool {
    let before = found.before;
    let follows_name = before.strip_suffix('-').is_some_and(|name| {
        let last_part = name.rsplit(['.', ' ']).next().unwrap_or_default();
        !last_part.is_empty() && !is_number(last_part) && last_part != REDACTED
    });
    let follows_operator = ["==", ">=", "<=", "~=", " v"]
        .iter()
        .any(|operator| before.ends_with(operator));
    follows_name || follows_operator || ends_near(before, 1, VERSION_WORDS)
}

fn ipv6_address(found: &Found) -> Option<Replacement> {
    let address = found.value.trim_matches(['[', ']']);
    redact_if(address.parse::<Ipv6Addr>().is_ok(), found.value)
}
