//! Credentials in HTTP headers, whether as sent or as a program or a command quotes them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::rule::{Found, REDACTED, Replacement, Rule, redact_if};
use super::values::{SEPARATOR, is_harmless, is_placeholder, looks_generated, without_closers};
use super::words::is_listed;

/// A pattern for the common ways to authenticate.
const SCHEME: &str =
    r"(?i-u:bearer|basic|token|negotiate|ntlm|oauth|api-?key|key|bot|jwt|dpop|ssws|digest)";

/// A pattern for the quote that may open a value.
const QUOTE: &str = r#"(?:b?\\*["'`])?"#;

/// What `Set-Cookie` says about a cookie, which often explains the error.
const COOKIE_ATTRIBUTES: &[&str] = &[
    "domain", "expires", "max-age", "path", "priority", "samesite",
];

/// The rules, in the order that they apply.
pub(super) fn rules() -> Vec<Rule> {
    let separator = format!(r#"(?:{SEPARATOR}|["'], *)"#);
    let authorization = format!("(?i-u:authorization){separator}{QUOTE}");
    let token = r#"([^\s"'`,;]+)"#;
    let parameter = r#"[\w-]+=(?:\\*"[^"\n]*"|[^\s"',=][^\s"',]*)"#;
    let cookie_header =
        format!(r"(?:(?i-u:cookies?){separator}|--cookie +|\bcurl [^\n|]*?-b +){QUOTE}");
    vec![
        Rule::new(
            &["authorization"],
            format!(r"{authorization}[\w-]+ +({parameter}(?:, *{parameter})+)"),
            |found| redact_if(true, found.value),
        ),
        Rule::new(
            &["authorization"],
            format!("{authorization}(?<scheme>{SCHEME} +)?{token}"),
            authorisation,
        ),
        Rule::new(
            &["authorization"],
            format!("{authorization}[A-Za-z-]+ +{token}"),
            generated,
        ),
        Rule::new(&["bearer "], r"\b(?i-u:bearer) +([\w.~+/=-]+)", generated),
        Rule::new(
            &["basic "],
            r"\bBasic +([A-Za-z0-9+/]{8,}=*)",
            encoded_login,
        ),
        Rule::new(
            &["cookie", "curl "],
            format!("{cookie_header}({})", cookie_list()),
            cookies,
        ),
        Rule::new(
            &["cookie"],
            format!(r"(?i-u:cookies?){separator}\{{([^{{}}\n]+)\}}"),
            cookie_map,
        ),
        Rule::new(
            &["cookie"],
            format!(r#"(?i-u:cookie){separator}{QUOTE}{token}"#),
            nameless_cookie,
        ),
        Rule::new(&["<cookie "], r"<Cookie [^\s=]+=(\S+)", |found| {
            redact_if(true, found.value)
        }),
    ]
}

/// A pattern for cookies and their attributes, from one header or from several in a list.
fn cookie_list() -> String {
    let date = r"[A-Za-z]{3,9}, [\w -]{9,11} [0-9:]{8} GMT";
    let pair = format!(r#"[\w.%$\[\]-]+=(?:{date}|\\*"[^\s";,]+"|[^\s;"'`]*)"#);
    let nameless = r"(?:[\w-]+; *){0,3}";
    let flag = r"(?i-u:secure|httponly|partitioned)";
    format!(r#"{nameless}{pair}(?:(?:; *{nameless}|,? |\\*["'], *\\*["']){pair}|; *{flag})*"#)
}

fn authorisation(found: &Found) -> Option<Replacement> {
    let value = without_closers(found.value);
    let has_scheme = !found.group("scheme").is_empty();
    let is_whole_string = found.lead.ends_with(['"', '\''])
        && !found.after.starts_with(' ')
        && !found.lead.contains(',');
    let is_scheme = value.starts_with("AWS4-");
    let is_credential = has_scheme || is_whole_string || looks_generated(value);
    redact_if(is_credential && !is_scheme && !is_harmless(value), value)
}

fn generated(found: &Found) -> Option<Replacement> {
    let value = without_closers(found.value);
    redact_if(looks_generated(value) && !is_harmless(value), value)
}

fn encoded_login(found: &Found) -> Option<Replacement> {
    let login = STANDARD_NO_PAD
        .decode(found.value.trim_end_matches('='))
        .ok()?;
    redact_if(login.is_ascii() && login.contains(&b':'), found.value)
}

/// Every cookie keeps its name and loses its value.
fn cookies(found: &Found) -> Option<Replacement> {
    let redacted: String = found
        .value
        .split_inclusive([';', ' '])
        .map(cookie)
        .collect();
    Some(Replacement::of(found.value, redacted))
}

/// One `name=value` without its value, in whatever punctuation surrounds it.
fn cookie(part: &str) -> String {
    let Some((name, rest)) = part.split_once('=') else {
        return part.to_owned();
    };
    let unquoted = rest.trim_start_matches(['\\', '"']);
    let value = unquoted.trim_end_matches([';', ' ', ',', '"', '\'', '\\', ')', ']', '}']);
    if value.is_empty() || is_placeholder(value) || is_listed(COOKIE_ATTRIBUTES, name) {
        return part.to_owned();
    }
    let opening = &rest[..rest.len() - unquoted.len()];
    format!("{name}={opening}{REDACTED}{}", &unquoted[value.len()..])
}

/// A program's table of cookies has its names in quotes, unlike a table of options.
fn cookie_map(found: &Found) -> Option<Replacement> {
    redact_if(
        found.value.trim_start().starts_with(['"', '\'', '\\']),
        found.value,
    )
}

fn nameless_cookie(found: &Found) -> Option<Replacement> {
    if found.value.contains('=') {
        return None;
    }
    generated(found)
}
