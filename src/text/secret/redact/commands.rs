//! Logins and passwords as commands and links take them.

use super::rule::{Found, Replacement, Rule, redact_if};
use super::values::{VALUE, is_harmless, is_placeholder, without_closers};
use super::words::{is_listed, is_number, is_personal, words};

/// A pattern for a command's flags and their arguments, and for the hosts between them.
const OPTIONS: &str = r"(?: +-[^\s]+(?: +[^\s|;&-][^\s]*)?| +[^\s]*[.:$][^\s]+){0,8}?";

/// The commands whose `-u` takes a login.
const HTTP_CLIENTS: &[&str] = &["curl", "wget", "http", "xh"];

/// The commands whose `-u` takes a user and a group.
const CONTAINER_TOOLS: &[&str] = &["docker", "podman", "nerdctl", "compose", "buildah"];

/// The rules, in the order that they apply.
pub(super) fn rules() -> Vec<Rule> {
    let after = |command: &str, flag: &str| format!(r"\b(?:{command}){OPTIONS} +{flag}{VALUE}");
    vec![
        Rule::new(&["@"], r#"://([^\s/"'`]+@)"#, link_login),
        Rule::new(
            &["-u", "-proxy-user", "--auth"],
            r#"(?:^|[\s"'`])(?:-u *|--(?:user|proxy-user|auth)[ =]+)["']?([^\s:"'`]+:[^\s"'`]*)"#,
            login,
        ),
        Rule::new(&["login"], after("login", "-p[ =]*"), password),
        Rule::new(
            &["login"],
            after("login", "(?:-u|--username)[ =]+"),
            account,
        ),
        Rule::new(
            &["mysql", "mariadb", "7z"],
            after("(?:mysql|mariadb)[a-z-]*|7z [a-z]", "-p"),
            password,
        ),
        Rule::new(
            &["sshpass", "mongo"],
            after("sshpass|mongo(?:sh|dump|restore)?", "-p *"),
            password,
        ),
        Rule::new(&["redis-cli"], after("redis-cli", "-a +"), password),
        Rule::new(
            &["sqlcmd", "zip", "mosquitto"],
            after("sqlcmd|(?:un)?zip|mosquitto_[ps]ub", "-P +"),
            password,
        ),
        Rule::new(&["ldap"], after("ldap[a-z]+", "-w +"), password),
        Rule::new(
            &[" pass:"],
            r#"-pass(?:in|out|word)? pass:([^\s"'`]+)"#,
            password,
        ),
    ]
}

/// A link loses its login. An `@` that starts a version or a digest, or is in the query, ends none.
fn link_login(found: &Found) -> Option<Replacement> {
    let user = found.value.split(':').next().unwrap_or_default();
    let is_web = found.before.ends_with("http") || found.before.ends_with("https");
    let host = found
        .after
        .split(['/', ':', ' '])
        .next()
        .unwrap_or_default();
    let is_version =
        host == "sha256" || (host.split('.').count() == 3 && host.split('.').all(is_number));
    let names_a_package = is_version && !is_web && !found.value.contains(':');
    let stays = user == "git@" || user.contains(['?', '#']) || names_a_package;
    (!stays).then(|| Replacement::of(found.value, ""))
}

/// `-u a:b` is a login, unless it is a user and a group.
fn login(found: &Found) -> Option<Replacement> {
    let (user, second) = found.value.split_once(':')?;
    if is_placeholder(second) && !second.is_empty() || second.starts_with(['/', '\\']) {
        return None;
    }
    let command = words(found.before)
        .rev()
        .find(|word| is_listed(HTTP_CLIENTS, word) || is_listed(CONTAINER_TOOLS, word));
    let is_login = match command {
        Some(command) if is_listed(HTTP_CLIENTS, command) => true,
        Some(_) => user == second && is_personal(user),
        None => is_personal(user) || is_personal(second.trim_end_matches([',', '.', ')', ':'])),
    };
    redact_if(is_login, found.value)
}

fn password(found: &Found) -> Option<Replacement> {
    let value = without_closers(found.value);
    redact_if(!value.starts_with('-') && !is_harmless(value), value)
}

/// Registries ask for fixed names such as `AWS` and `__token__`.
fn account(found: &Found) -> Option<Replacement> {
    let name = without_closers(found.value);
    let is_fixed = name == "AWS" || name.starts_with(['_', '-']) || name.ends_with("token");
    redact_if(is_personal(name) && !is_fixed && !is_harmless(name), name)
}
