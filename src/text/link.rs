//! Which addresses an entry may point its readers at.

use std::net::Ipv4Addr;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use url::{Host, Position, Url};

/// The top-level domains that only a private network resolves.
const PRIVATE_DOMAINS: &[&str] = &[
    "localhost",
    "local",
    "localdomain",
    "internal",
    "intranet",
    "lan",
    "home",
    "corp",
    "arpa",
    "svc",
];

/// What a browser takes as it is after the host, but a URI cannot hold there.
const NOT_IN_URI: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}')
    .add(b'[')
    .add(b']');

/// A reason not to link to an address.
#[derive(Debug, PartialEq, Eq)]
pub enum Objection {
    /// The scheme is neither `http` nor `https`.
    NotWeb,
    /// It holds a user's name or a password.
    HasLogin,
    /// The host is on a private network, or is the reader's own machine.
    NotPublic,
}

/// What is wrong with linking to this address, if anything. No name is ever looked up.
pub fn objection(url: &Url) -> Option<Objection> {
    if !matches!(url.scheme(), "http" | "https") {
        return Some(Objection::NotWeb);
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Some(Objection::HasLogin);
    }
    if !url.host().is_some_and(is_public) {
        return Some(Objection::NotPublic);
    }
    None
}

/// Whether the address is on this host or a subdomain of it, under any scheme and port.
pub fn is_on_domain(url: &Url, domain: &str) -> bool {
    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    let domain = domain.trim_end_matches('.').to_ascii_lowercase();
    host.strip_suffix(&domain)
        .is_some_and(|subdomains| subdomains.is_empty() || subdomains.ends_with('.'))
}

fn is_public(host: Host<&str>) -> bool {
    match host {
        Host::Domain(name) => is_public_domain(name),
        Host::Ipv4(address) => is_public_ipv4(address),
        // Global unicast is 2000::/3.
        Host::Ipv6(address) => address.segments()[0] >> 13 == 1,
    }
}

fn is_public_domain(name: &str) -> bool {
    match name.trim_end_matches('.').rsplit_once('.') {
        Some((_, top_level)) => !PRIVATE_DOMAINS.contains(&top_level),
        None => false,
    }
}

fn is_public_ipv4(address: Ipv4Addr) -> bool {
    let [first, second, ..] = address.octets();
    let is_carrier_nat = first == 100 && (64..128).contains(&second);
    let is_reserved = first == 0 || first >= 224;
    let is_local = address.is_private() || address.is_loopback() || address.is_link_local();
    !(is_local || is_carrier_nat || is_reserved)
}

/// The address with everything percent-encoded that JSON Schema's `uri` format demands.
pub fn strict(url: &Url) -> String {
    let site = &url[..Position::BeforePath];
    let rest = utf8_percent_encode(&url[Position::BeforePath..], NOT_IN_URI);
    format!("{site}{rest}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn private_addresses_are_known_in_any_spelling() {
        for host in [
            "localhost",
            "wiki",
            "db.internal.",
            "127.1",
            "0x7f000001",
            "10.0.0.8",
            "169.254.0.1",
            "[::1]",
            "[::ffff:10.0.0.1]",
        ] {
            assert_eq!(
                objection(&format!("http://{host}/").parse().unwrap()),
                Some(Objection::NotPublic),
                "{host}"
            );
        }
    }

    #[test]
    fn a_public_address_is_allowed() {
        assert_eq!(
            objection(&"https://docs.example.com/a".parse().unwrap()),
            None
        );
    }
}
