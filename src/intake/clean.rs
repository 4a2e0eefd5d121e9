//! Making a sender's text fit to publish.

use std::borrow::Cow;

use url::Url;

use crate::text::{self, invisible, secret, terminal};

/// The text on one line, without escapes, invisible characters, credentials, personal details or private hosts.
pub fn clean(text: &str) -> String {
    // Some secrets are known by their lines, and others only once the lines are joined.
    let joined = text::one_line(&clean_lines(text));
    text::one_line(&clean_lines(&joined))
}

/// The text cleaned as by [`clean`], but with its line breaks and indentation.
///
/// A secret may span lines, so output has to pass through here before its lines are parted.
pub fn clean_lines(text: &str) -> String {
    // A progress bar redraws its line after a carriage return.
    let lines = text.replace("\r\n", "\n").replace('\r', "\n");
    // What cannot be seen goes first, since it would hide a token that it stands in.
    let visible = invisible::strip(&terminal::strip_escapes(&lines));
    invisible::strip(&secret::redact(&visible))
}

/// A name such as `stale_documentation` as cleaned words.
pub(super) fn words(name: &str) -> String {
    text::one_line(&clean(name).replace(['_', '-', ':'], " "))
}

/// An address cleaned as by [`clean`], also where percent-encoding hides what it carries.
pub(super) fn clean_url(address: &str) -> String {
    let Ok(mut url) = Url::parse(address) else {
        return clean(address);
    };
    // These fail only for an address that cannot have a login.
    let _ = url.set_username("");
    let _ = url.set_password(None);
    let path = redact_path(url.path());
    let query = url.query().map(redact_parameters);
    let fragment = url.fragment().map(redact_parameters);
    url.set_path(&path);
    url.set_query(query.as_deref());
    url.set_fragment(fragment.as_deref());
    clean(url.as_str())
}

/// A part of an address with its `%xx` escapes decoded.
pub(super) fn percent_decode(part: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(part).decode_utf8_lossy()
}

fn redact_path(path: &str) -> String {
    let mut segments: Vec<&str> = path.split('/').collect();
    for segment in &mut segments {
        if is_sensitive(segment) {
            *segment = secret::REDACTED;
        }
    }
    segments.join("/")
}

fn redact_parameters(parameters: &str) -> String {
    let redacted: Vec<String> = parameters.split('&').map(redact_parameter).collect();
    redacted.join("&")
}

fn redact_parameter(pair: &str) -> String {
    if !is_sensitive(&format!("?{pair}")) {
        return pair.to_owned();
    }
    match pair.split_once('=') {
        Some((name, _)) if !is_sensitive(name) => format!("{name}={}", secret::REDACTED),
        _ => secret::REDACTED.to_owned(),
    }
}

fn is_sensitive(part: &str) -> bool {
    let decoded = percent_decode(part);
    secret::redact(&decoded) != decoded
}

#[cfg(test)]
mod tests;
