//! Which addresses an entry may point its readers at.

use url::{Host, Url};

#[derive(Debug, PartialEq, Eq)]
pub enum Objection {
    NotWeb,
    HasLogin,
    NotPublic,
}

/// Judged from the text alone: no name is ever looked up.
pub fn objection(url: &Url) -> Option<Objection> {
    if !matches!(url.scheme(), "http" | "https") {
        return Some(Objection::NotWeb);
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Some(Objection::HasLogin);
    }
    let is_public = match url.host() {
        Some(Host::Domain(name)) => {
            name.trim_end_matches('.')
                .rsplit_once('.')
                .is_some_and(|(_, top)| {
                    ![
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
                    ]
                    .contains(&top)
                })
        }
        Some(Host::Ipv4(address)) => {
            let [first, second, ..] = address.octets();
            let is_shared = first == 100 && (64..128).contains(&second);
            !(address.is_private()
                || address.is_loopback()
                || address.is_link_local()
                || is_shared
                || first == 0
                || first >= 224)
        }
        // Global unicast is 2000::/3.
        Some(Host::Ipv6(address)) => address.segments()[0] >> 13 == 1,
        None => false,
    };
    (!is_public).then_some(Objection::NotPublic)
}

/// The address with everything percent-encoded that JSON Schema's `uri` format demands.
pub fn strict(url: &Url) -> String {
    const UNSAFE: &percent_encoding::AsciiSet = &percent_encoding::CONTROLS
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
    let (site, rest) = url
        .as_str()
        .split_at(url[..url::Position::BeforePath].len());
    format!(
        "{site}{}",
        percent_encoding::utf8_percent_encode(rest, UNSAFE)
    )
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
        assert_eq!(
            objection(&"https://docs.example.com/a".parse().unwrap()),
            None
        );
    }
}
